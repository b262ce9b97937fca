"""A simulated table: its pieces, where an arm's gripper is, and what a camera would see."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from .board import Layout
from .camera import Picture
from .geometry import Array, pitches
from .table import Colour, Pose, Reach, Table
from .vision import matching, to_hsv

Shade = tuple[float, ...]  # blue, green and red

_RADIUS = 0.31  # of a piece, in pitches
_HUES = [0, 130, 220, 52, 290, 180]
_WOODS: list[Shade] = [(152, 168, 180), (90, 140, 180), (110, 80, 60), (50, 50, 50)]
_SKINS: list[Shade] = [(150, 175, 225), (105, 140, 200), (70, 100, 160), (45, 60, 100)]
_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24).view(float).reshape(-1, 2)

# An arm of about an AL5D's size, in centimetres.
_SHOULDER, _UPPER_ARM, _FOREARM, _HAND = 7.0, 14.6, 18.7, 10.0
_NEAR_EDGE, _BOARD_SIZE, _TOUCH, _HOVER = 13.0, 14.0, 1.0, 6.0


def _pose_at(x: float, y: float, height: float) -> Pose:
    """With the hand pointing down."""
    radius, rise = math.hypot(x, y), height + _HAND - _SHOULDER
    span = math.hypot(radius, rise)
    lift = math.acos((_UPPER_ARM**2 + span**2 - _FOREARM**2) / (2 * _UPPER_ARM * span))
    bend = math.acos((_UPPER_ARM**2 + _FOREARM**2 - span**2) / (2 * _UPPER_ARM * _FOREARM))
    shoulder, elbow = math.degrees(math.atan2(rise, radius) + lift) - 90, math.degrees(bend) - 90
    return math.degrees(math.atan2(x, y)), shoulder, elbow, -90 - shoulder - elbow, 0


def _gripper_at(pulses: list[int]) -> tuple[float, float, float]:
    base, shoulder, elbow, wrist = (
        math.radians(turn / 10)
        for turn in (pulses[0] - 1500, pulses[1] - 1500, 1800 - pulses[2], pulses[3] - 1500)
    )
    slopes = math.pi / 2 + shoulder, shoulder + elbow, shoulder + elbow + wrist
    links = list(zip((_UPPER_ARM, _FOREARM, _HAND), slopes))
    radius = sum(length * math.cos(slope) for length, slope in links)
    height = _SHOULDER + sum(length * math.sin(slope) for length, slope in links)
    return radius * math.sin(base), radius * math.cos(base), height


def _shade_of(colour: Colour) -> Shade:
    least, most = colour.hue
    hue = (least + (most - least) % 360 / 2) % 360
    middle = [[[hue, sum(colour.saturation) / 2, sum(colour.value) / 2]]]
    return tuple((255 * cv2.cvtColor(np.array(middle, np.float32), cv2.COLOR_HSV2BGR))[0, 0].tolist())


@dataclass(eq=False)
class Piece:
    kind: str
    at: Array


class Scene:
    """Places are on the table's plane, in pitches. A table that lacks anything is made up anew."""

    def __init__(self, table: Table, seed: int) -> None:
        self.table, self.board = table, table.board
        self._rng = np.random.default_rng(seed)
        try:
            table.check_for_camera()
            table.check_for_arm()
            self.is_made_up = False
        except ValueError:
            if table.path:
                raise
            self.is_made_up = True
        self._size = table.picture or (640, 480)
        given = [table.pixels.get(site, point) for site, point in enumerate(self.board.points)]
        points = np.array(self.board.points if self.is_made_up else given, float)
        pitch = pitches(points).min()
        self.sites = (points - (points.min(0) + points.max(0)) / 2) / pitch
        if self.is_made_up:
            self._make_up_camera()
            self._make_up_arm()
        else:
            self._aim_camera(pitch * _corners(self.sites) + (points.min(0) + points.max(0)) / 2, 2)
        self.shades = {kind: _shade_of(colour) for kind, colour in table.colours.items()}
        self._bare = self._draw_board()
        shape = self._bare.shape
        noise = 4 * self._rng.standard_normal((shape[0] + 64, *shape[1:]), np.float32)
        self._noise = [(0.5 + side.clip(0)).astype(np.uint8) for side in (noise, -noise)]
        self._lamp = self._uneven(0.1)
        self.light: Picture = np.ones_like(self._lamp)
        self.pieces: list[Piece] = []
        self.hand: Array | None = None
        self.arm: Array | None = None  # where the gripper is, while the camera can see it
        self.set_up(self.board.start)

    def _aim_camera(self, pixels: Array, tremble: float) -> None:
        pixels = pixels + self._rng.uniform(-tremble, tremble, (4, 2))
        corners = _corners(self.sites).astype(np.float32)
        self._view = cv2.getPerspectiveTransform(corners, pixels.astype(np.float32))

    def _make_up_camera(self) -> None:
        corners = _corners(self.sites)
        fitted = 0.88 * (np.array(self._size) / np.ptp(corners, axis=0)).min()
        if fitted < 30:
            self._size, fitted = (2 * self._size[0], 2 * self._size[1]), 2 * fitted
        scale = min(fitted, 90)
        lean = self._rng.uniform(0.1, 0.2) * corners[:, 1:] / np.abs(corners).max()
        turned = corners.view(complex) * np.exp(1j * self._rng.uniform(-0.06, 0.06))
        self._aim_camera(scale * turned.view(float) * (0.95 + lean / 2) + np.array(self._size) / 2, 2)
        table = self.table
        table.picture = self._size
        table.pixels = {site: (x, y) for site, (x, y) in enumerate(self._project(self.sites).tolist())}
        area = math.pi * (_RADIUS * scale) ** 2
        if len(self.board.kinds) > len(_HUES):
            raise ValueError(f"the simulator has colours for only {len(_HUES)} kinds of piece")
        table.colours = {
            kind: Colour(((hue - 18) % 360, hue + 18), (0.55, 1), (0.3, 1), (area // 4, area // 0.5))
            for kind, hue in zip(self.board.kinds, _HUES)
        }

    def _make_up_arm(self) -> None:
        width, depth = np.ptp(self.sites, axis=0)
        self._centimetres = min(4.0, _BOARD_SIZE / max(width, depth))
        self._middle = np.array([0, _NEAR_EDGE + self._centimetres * depth / 2])
        table = self.table

        def reach(x: float, y: float) -> Reach:
            return Reach(_pose_at(x, y, _HOVER), _pose_at(x, y, _TOUCH))

        places = self._middle + self._centimetres * self.sites * (1, -1)
        table.poses = {site: reach(x, y) for site, (x, y) in enumerate(places.tolist())}
        table.stocks = {kind: [reach(-14, 4 + 3 * i)] for i, kind in enumerate(self.board.kinds)}
        table.trays = [reach(14, 7)]

    def locate(self, pulses: list[int]) -> tuple[Array | str | None, bool]:
        """Where a pose puts the gripper, and whether it is down among the pieces.

        That is a place, a kind for its stock, "" for the tray, or None for anywhere else. A table that
        was taught by hand fits no formula, so there only its own poses lead anywhere.
        """
        table = self.table
        spots: list[tuple[Array | str, Reach]] = [("", reach) for reach in table.trays]
        spots += [(kind, reach) for kind in table.stocks for reach in table.stocks[kind]]
        if not self.is_made_up:
            spots += [(self.sites[site], reach) for site, reach in table.poses.items()]
        for is_down in True, False:
            gaps = [math.dist(table.pulses(reach[is_down]), pulses) for _, reach in spots]
            if min(gaps) < 15:
                return spots[int(np.argmin(gaps))][0], is_down
        x, y, height = _gripper_at(pulses)
        if not self.is_made_up or height > 2 * _HOVER or pulses == table.pulses(table.home):
            return None, False
        return (np.array([x, y]) - self._middle) / self._centimetres * (1, -1), height < 2 * _TOUCH

    def set_up(self, layout: Layout) -> None:
        self.pieces = []
        for site, kind in enumerate(layout):
            if kind:
                self.put(kind, self.sites[site])

    def put(self, kind: str, at: Array, sloppiness: float = 0.1) -> None:
        self.pieces.append(Piece(kind, at + self._rng.uniform(-sloppiness, sloppiness, 2)))

    def piece_at(self, at: Array) -> Piece | None:
        piece = min(self.pieces, key=lambda piece: math.dist(piece.at, at), default=None)
        return piece if piece and math.dist(piece.at, at) < 0.45 else None

    def nearest_site(self, at: Array) -> int:
        return int(np.linalg.norm(self.sites - at, axis=1).argmin())

    def change_light(self, brightness: float) -> None:
        """Also its tint, and where it falls."""
        tint = 1 + self._rng.uniform(-0.12, 0.12) * np.array([1, 0, -1])
        self.light = (brightness * self._uneven(0.15) * tint).astype(np.float32)

    def _uneven(self, depth: float) -> Picture:
        """A coarse field of gains: a slope, and the pool of a lamp."""
        x, y = np.meshgrid(np.linspace(-1, 1, 16), np.linspace(-1, 1, 12))
        across, down, lamp_x, lamp_y = self._rng.uniform(-1, 1, 4)
        pool = np.exp(-((x - lamp_x) ** 2 + (y - lamp_y) ** 2))
        gains: Picture = 1 + depth * (0.7 * (across * x + down * y) + pool - 0.5)
        return gains[..., None].repeat(3, 2).astype(np.float32)

    def _project(self, places: Array) -> Array:
        pixels: Array = cv2.perspectiveTransform(places[None].astype(float), self._view)[0]
        return pixels

    def _fill(self, picture: Picture, outline: Array, shade: Shade) -> None:
        corners = (16 * (self._project(outline) - 0.5)).astype(np.int32)
        cv2.fillConvexPoly(picture, corners, shade, cv2.LINE_AA, 4)

    def _limb(self, picture: Picture, start: Array, end: Array, width: float, shade: Shade) -> None:
        outline = np.vstack([start + width / 2 * _CIRCLE, end + width / 2 * _CIRCLE])
        self._fill(picture, cv2.convexHull(outline.astype(np.float32))[:, 0], shade)

    def _draw_board(self) -> Picture:
        def is_free(shade: Shade) -> bool:
            hsv = to_hsv(np.array([[shade]], np.uint8))
            return not any(matching(hsv, colour).any() for colour in self.table.colours.values())

        wood = next(filter(is_free, _WOODS), _WOODS[0])
        picture = np.full((self._size[1], self._size[0], 3), 105, np.uint8)
        self._fill(picture, _corners(self.sites), wood)
        for site in self.sites:
            self._fill(picture, site + 0.43 * _CIRCLE, tuple(0.55 * part for part in wood))
            self._fill(picture, site + 0.4 * _CIRCLE, tuple(0.92 * part for part in wood))
        grain = cv2.resize(self._rng.normal(1, 0.02, (160, 12)), self._size)
        picture[:] = (picture * grain[..., None]).clip(0, 255)
        return picture

    def _draw_hand(self, picture: Picture, at: Array) -> None:
        """Its palm or a fingertip is over the place, and its arm comes from any side."""
        way = np.exp(1j * self._rng.uniform(0, 2 * np.pi)) * self._rng.uniform(0.6, 1.2)
        along, across = np.array([way.real, way.imag]), np.array([-way.imag, way.real])
        skin = _SKINS[self._rng.integers(len(_SKINS))]
        palm = at + along * self._rng.uniform(0, 1.6)
        self._limb(picture, palm, palm + 2 * along, 1.1 * abs(way), skin)
        self._limb(picture, palm, palm + 0.3 * along, 1.6 * abs(way), skin)
        for side, length in (-0.6, 1.4), (-0.2, 1.8), (0.2, 1.7), (0.6, 1.5), (1.0, 0.6):
            tip = palm + 1.3 * side * across - length * along
            self._limb(picture, palm + 0.7 * side * across, tip, 0.34 * abs(way), skin)
        sleeve = tuple(self._rng.uniform(20, 230, 3).tolist())
        self._limb(picture, palm + 2.4 * along, palm + 12 * along, 1.5 * abs(way), sleeve)

    def photograph(self) -> Picture:
        picture = self._bare.copy()
        for piece in self.pieces:
            shade = self.shades[piece.kind]
            outline = piece.at + _RADIUS * _CIRCLE
            self._fill(picture, outline + (0.05, 0.07), (95, 100, 105))
            self._fill(picture, outline + (0, 0.04), tuple(0.75 * part for part in shade))
            self._fill(picture, outline, shade)
        if self.arm is not None:
            self._limb(picture, self.arm, np.array([0, self.sites.max() + 3]), 0.9, (35, 35, 35))
        if self.hand is not None:
            self._draw_hand(picture, self.hand)
        gains = self._lamp * self.light
        unit = float(gains.max()) / 255 or 1
        cv2.multiply(picture, cv2.resize((gains / unit).astype(np.uint8), self._size), picture, unit)
        row = self._rng.integers(64)
        up, down = (side[row : row + len(picture)] for side in self._noise)
        cv2.subtract(cv2.add(picture, up, picture), down, picture)
        return picture


def _corners(sites: Array) -> Array:
    (left, top), (right, bottom) = sites.min(0) - 0.9, sites.max(0) + 0.9
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
