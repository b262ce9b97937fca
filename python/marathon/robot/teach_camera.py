"""Learns colours and places from pieces that a person puts down one by one."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from .board import Point, listed
from .camera import Camera, CameraError, Picture
from .geometry import Array, pitches, spread_pixels
from .table import Colour, Table
from .vision import Vision, around, disc, matching, regions, to_hsv

_CHANGED = 28  # grey levels
_SLACKS = 1.0, 0.7, 0.5, 0.3, 0.15


class _Piece(NamedTuple):
    centre: Point
    area: float
    pixels: Picture  # of its middle, in one row


class _Unclear(Exception):
    """The step must be done again."""


def _find_new_piece(before: Picture, after: Picture) -> _Piece:
    old, new = (cv2.blur(picture, (3, 3)).astype(np.float32) for picture in (before, after))
    exposure = np.median((old[::8, ::8] + 1) / (new[::8, ::8] + 1), axis=(0, 1))
    changed = (np.abs(new * exposure - old).max(axis=2) > _CHANGED).view(np.uint8)
    found = list(regions(cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(5))))
    found.sort(key=lambda region: -int(region[0].sum()))
    if not found:
        raise _Unclear("I see no new piece")
    part, left, top = found[0]
    depth = cv2.distanceTransform(part, cv2.DIST_L2, 5)
    is_round = math.pi * depth.max() ** 2 >= 0.4 * part.sum()
    if not is_round or sum(region[0].sum() for region in found) > 1.3 * part.sum():
        raise _Unclear("I see more change than one piece. Keep hands and spare pieces out of view")
    rows, columns = np.nonzero(depth > 0.4 * depth.max())
    middle = new[rows + top, columns + left]
    rows, columns = np.nonzero(part)
    own = np.abs(new[rows + top, columns + left] - np.median(middle, axis=0)).max(axis=1) < 2 * _CHANGED
    if own.mean() < 0.4:
        raise _Unclear("I see no piece of one colour")
    centre = left + columns[own].mean() + 0.5, top + rows[own].mean() + 0.5
    return _Piece(centre, float(own.sum()), middle.astype(np.uint8)[None])


def _colour_around(pieces: list[_Piece], slack: Array) -> Colour:
    """`slack` is for the low and the high end of hue, saturation and value."""
    hsv = to_hsv(np.hstack([piece.pixels for piece in pieces]))[0] / np.array([256 / 360, 255, 255])
    hue = math.degrees(np.angle(np.exp(1j * np.radians(hsv[:, 0])).mean()))
    hsv[:, 0] = (hsv[:, 0] - hue + 180) % 360 - 180 + hue
    margins = slack * np.array([22, 0.25, 0.3])
    low = np.percentile(hsv, 3, axis=0) - margins[0]
    high = np.percentile(hsv, 97, axis=0) + margins[1]
    saturation, value = np.median(hsv[:, 1:], axis=0)
    is_black = value < 0.22
    is_grey = is_black or saturation < 0.2 or high[0] - low[0] > 180
    areas = [piece.area for piece in pieces]
    return Colour(
        (0, 360) if is_grey else (round(low[0]) % 360, round(high[0]) % 360),
        (0, 1) if is_black else (max(0, low[1]), min(1, high[1])),
        (max(0, low[2]), min(1, high[2])),
        (round(0.4 * min(areas)), round(2 * max(areas))),
    )


def _choose_colour(kind: str, pieces: dict[str, list[_Piece]], bare: Picture, board: Picture) -> Colour:
    """The widest that keeps well clear of the bare board and the other pieces."""
    others = [piece.pixels for other in pieces if other != kind for piece in pieces[other]]
    hsv = to_hsv(cv2.blur(bare, (3, 3)))

    def is_clear(slack: Array) -> bool:
        wider = _colour_around(pieces[kind], 1.5 * slack)
        thick = disc(0.5 * math.sqrt(wider.size[0]))
        if any(matching(to_hsv(pixels), wider).mean() > 5 for pixels in others):
            return False
        return not cv2.morphologyEx(matching(hsv, wider) & board, cv2.MORPH_OPEN, thick).any()

    slack = next(filter(is_clear, (np.full((2, 3), share) for share in _SLACKS)), None)
    if slack is None:
        raise ValueError(f"the colour of {kind} is too like the board's or another's; use another")
    for end in np.ndindex(2, 3):
        bolder = slack.copy()
        bolder[end] = 1
        if slack[end] < 1 and is_clear(bolder):
            slack = bolder
    return _colour_around(pieces[kind], slack)


def teach_camera(table: Table, camera: Camera, sites: list[int], ask: Callable[[str], str]) -> Picture:
    """Returns the picture of the bare board."""
    board = table.board

    def take(prompt: str) -> Picture:
        while True:
            ask(f"{prompt}, and press Enter.")
            try:
                return camera.take()
            except CameraError as error:
                print(error)

    bare = last = take("Clear the board, keep spare pieces out of view")
    spare = [site for site in range(len(board.names)) if site not in sites]
    layout = [""] * len(board.names)
    pieces: dict[str, list[_Piece]] = {kind: [] for kind in board.kinds}
    centres: list[Point] = []
    for index, site in enumerate([*sites, *spare][: max(len(sites), len(board.kinds))]):
        layout[site] = kind = board.kinds[index % len(board.kinds)]
        while len(centres) == index:
            picture = take(f"Put {kind} on {board.names[site]}")
            try:
                pieces[kind].append(_find_new_piece(last, picture))
                centres.append(pieces[kind][-1].centre)
                last = picture
            except _Unclear as words:
                print(f"{words}.")

    pixels = spread_pixels(np.array(board.points), sites, np.array(centres[: len(sites)]))
    table.picture, table.empty = (bare.shape[1], bare.shape[0]), None
    table.pixels = {site: (round(x, 1), round(y, 1)) for site, (x, y) in enumerate(pixels.tolist())}
    gaps = np.linalg.norm(pixels[sites] - centres[: len(sites)], axis=1)
    size = math.sqrt(max(piece.area for kind in pieces for piece in pieces[kind]))
    is_in_view = ((pixels >= 0) & (pixels < table.picture)).all()
    if not is_in_view or gaps.max() > 0.2 * size:
        raise ValueError("those pieces do not fit this board; was each on the site that was named?")
    region = around(pixels, float(np.median(pitches(pixels))), bare.shape)
    table.colours = {kind: _choose_colour(kind, pieces, bare, region) for kind in pieces if pieces[kind]}
    sight = Vision(table, bare.shape).read(last)
    if sight.doubts or sight.layout != tuple(layout):
        seen = listed(sight.doubts) or board.changes(tuple(layout), sight.layout)
        raise ValueError(f"the pieces cannot be read back: I see {seen}; try other colours or light")
    print(f"The camera now sees {board.contents(sight.layout)}.")
    return bare
