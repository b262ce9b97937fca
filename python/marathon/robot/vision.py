"""From a picture to the pieces on the board.

Colours find the pieces. A picture of the bare board does the rest: the light is evened out against
it, and whatever is neither a piece nor that board is in the way. So a covered site is never taken
for an empty one.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from .board import Layout, listed
from .camera import CameraError, Picture, load_picture
from .geometry import pitches
from .table import Colour, Table

# In pitches, the distance from a site to its nearest neighbour.
_ON_SITE = 0.3  # from a site to the centre of its piece
_MARGIN = 0.75  # watched around the sites
_HALO = 0.2  # around a piece, for its side and its shadow
_THINNEST = 0.14  # lines, and noise, are thinner

_WORKING_PITCH = 26  # pixels; a larger picture is shrunk
_ALIKE = 15, 8, 7, 0  # how far the bare board may vary, in each of `_shades`
_GAINS = 0.3, 2.5  # light that can be evened out
_MOST_BULK = 2.5  # of any piece
_HEAP = 1.4  # times the usual bulk of its kind: two pieces that overlap

_LOGARITHMS = (100 * np.log1p(np.arange(256) / 24)).astype(np.uint8)
_MIXES = np.array([[1 / 3, 1 / 3, 1 / 3, 0], [-1, 0, 1, 128], [-0.5, 1, -0.5, 128]])


class Patch(NamedTuple):
    """Of one colour; in the picture's pixels."""

    kind: str
    x: float
    y: float
    radius: float  # of its largest inner disc
    bulk: float  # its area over that disc's
    site: int | None = None  # if it is a piece that stands on one


@dataclass
class Sight:
    picture: Picture  # the watched part, with the light evened out
    pieces: Picture  # a mask of it
    obstacles: Picture  # likewise
    layout: Layout = ()
    patches: list[Patch] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # with any, the layout is not to be believed


def disc(diameter: float) -> Picture:
    size = max(3, round(diameter) | 1)
    kernel: Picture = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    return kernel


def around(sites: Picture, pitch: float, shape: tuple[int, ...]) -> Picture:
    """A mask of what is watched: the board, and a margin."""
    mask = np.zeros(shape[:2], np.uint8)
    hull = cv2.convexHull(sites.astype(np.int32))
    cv2.fillConvexPoly(mask, hull, 255)
    cv2.polylines(mask, [hull], True, 255, max(1, round(2 * _MARGIN * pitch)))
    return mask


def to_hsv(picture: Picture) -> Picture:
    hsv: Picture = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV_FULL)
    return hsv


def matching(hsv: Picture, colour: Colour) -> Picture:
    def between(least: float, most: float) -> Picture:
        low = least * 256 / 360, colour.saturation[0] * 255, colour.value[0] * 255
        high = min(255.0, most * 256 / 360), colour.saturation[1] * 255, colour.value[1] * 255
        mask: Picture = cv2.inRange(hsv, np.round(low), np.round(high))
        return mask

    least, most = colour.hue
    return between(least, most) if least < most else between(least, 360) | between(0, most)


def regions(mask: Picture) -> Iterator[tuple[Picture, int, int]]:
    """Each 4-connected one as a mask with a blank rim, and where its corner is."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for label, (x, y, width, height, _) in enumerate(boxes[1:count].tolist(), 1):
        part = np.zeros((height + 2, width + 2), np.uint8)
        part[1:-1, 1:-1] = labels[y : y + height, x : x + width] == label
        yield part, x - 1, y - 1


class Vision:
    def __init__(self, table: Table, shape: tuple[int, ...]) -> None:
        table.check_for_camera()
        self._table, self._names = table, table.board.names
        self.sites = np.array([table.pixels[site] for site in range(len(self._names))], float)
        for name, (x, y) in zip(self._names, self.sites):
            if x >= shape[1] or y >= shape[0]:
                raise ValueError(f"{name} lies outside the picture of {shape[1]} by {shape[0]} pixels")
        self.pitches = pitches(self.sites)
        self._plan_view(shape)
        self._bulks: dict[str, float] = {}
        self._bare: Picture | None = None
        self._known = np.zeros_like(self._watched)  # where that shows the board, and not a piece
        if table.empty:
            try:
                empty = load_picture(table.empty)
            except CameraError as error:
                raise ValueError(f"{table.path}: {error}") from None
            if empty.shape != shape:
                raise ValueError(f"{table.empty} and the camera's pictures differ in size")
            self.learn(Sight(self._shrunk(empty), self._known, self._known))

    def _plan_view(self, shape: tuple[int, ...]) -> None:
        pitch = float(np.median(self.pitches))
        self._step = step = max(1, int(self.pitches.min() // _WORKING_PITCH))
        self._corner = np.maximum(self.sites.min(0) - pitch, 0).astype(int)
        end = np.minimum(self.sites.max(0) + pitch, (shape[1], shape[0])).astype(int)
        self._size = width, height = tuple(((end - self._corner) // step).tolist())
        self._pitch = pitch / step
        self._centres = np.minimum((self.sites - self._corner) // step, (width - 1, height - 1))
        self._centres = self._centres.astype(np.int32)
        self._watched = around(self._centres, self._pitch, (height, width))
        between = self._watched.copy()
        for centre in self._centres.tolist():
            cv2.circle(between, centre, round(0.5 * self._pitch), 0, -1)
        rows, columns = np.nonzero(between)
        some = np.random.default_rng(0).permutation(len(rows))[:600]
        self._samples = rows[some], columns[some]
        self._sample_terms = _terms(columns[some] / width, rows[some] / height)
        grid = (np.arange(24) + 0.5) / 24
        self._grid_terms = _terms(*np.meshgrid(grid, grid))
        self._thin, self._halo = disc(_THINNEST * self._pitch), disc(2 * _HALO * self._pitch)

    def _shrunk(self, picture: Picture) -> Picture:
        (x, y), (width, height), step = self._corner, self._size, self._step
        part = picture[y : y + height * step, x : x + width * step]
        small: Picture = cv2.resize(part, self._size, interpolation=cv2.INTER_AREA)
        if step == 1:
            small = cv2.blur(small, (2, 2))
        return small

    def enlarged(self, mask: Picture, shape: tuple[int, ...]) -> Picture:
        """A mask of a sight, as one of the whole picture."""
        whole = np.zeros(shape[:2], np.uint8)
        part = mask.repeat(self._step, 0).repeat(self._step, 1)
        x, y = self._corner
        whole[y : y + part.shape[0], x : x + part.shape[1]] = part
        return whole

    def forget(self) -> None:
        self._bare, self._bulks = None, {}
        self._known = np.zeros_like(self._watched)

    def learn(self, sight: Sight) -> None:
        """Notes the parts of the bare board that a sight shows for the first time, and the shapes."""
        for kind in {patch.kind for patch in sight.patches}:
            bulks = [patch.bulk for patch in sight.patches if patch.kind == kind]
            self._bulks[kind] = float(np.median(bulks))
        fresh = ~(self._known | sight.pieces)
        if self._bare is None:
            self._bare = sight.picture.copy()
        elif not fresh.any():
            return
        cv2.copyTo(sight.picture, fresh, self._bare)
        self._known = self._known | fresh
        self._bare_shades = _shades(self._bare)
        self._bare_bounds = _bounds(self._bare_shades)

    def read(self, picture: Picture) -> Sight:
        blank = np.zeros_like(self._watched)
        sight = Sight(self._shrunk(picture), blank, blank.copy(), ("",) * len(self._names))
        if self._bare is not None and not self._even_out(sight, self._bare):
            sight.doubts.append("light that has changed too much")
            return sight
        hsv = to_hsv(sight.picture)
        for kind, colour in self._table.colours.items():
            self._find(sight, kind, matching(hsv, colour))
        sight.pieces = cv2.dilate(sight.pieces, self._halo)
        if self._bare is not None:
            self._compare(sight)
        self._name_obstacles(sight)
        self._place(sight)
        return sight

    def _even_out(self, sight: Sight, bare: Picture) -> bool:
        """Fits a smooth brightness and one tint, leaving out the samples that fit worst.

        A tint that varied from place to place could explain a hand away.
        """
        ratios = np.log((sight.picture[self._samples] + 2.0) / (bare[self._samples] + 2.0))
        known = self._known[self._samples] > 0
        if known.sum() > 60:
            ratios, terms = ratios[known], self._sample_terms[known]
        else:
            terms = self._sample_terms
        misses = np.abs(ratios - np.median(ratios, axis=0)).max(axis=1)
        for _ in range(4):
            kept = misses <= max(0.06, 1.5 * float(np.median(misses)))
            normal = terms[kept].T @ terms[kept] + 1e-3 * np.eye(terms.shape[1])
            brightness = ratios[kept].mean(axis=1, keepdims=True)
            weights = np.linalg.solve(normal, terms[kept].T @ brightness).repeat(3, axis=1)
            weights[0] += np.median(ratios[kept] - brightness, axis=0)
            misses = np.abs(ratios - terms @ weights).max(axis=1)
        gains = np.exp(terms @ weights)
        if gains.min() < _GAINS[0] or gains.max() > _GAINS[1]:
            return False
        factors = np.exp(-np.clip(self._grid_terms @ weights, -3, 3)).astype(np.float32)
        sight.picture = cv2.multiply(sight.picture, cv2.resize(factors, self._size), dtype=cv2.CV_8U)
        return True

    def _find(self, sight: Sight, kind: str, mask: Picture) -> None:
        """Pieces that touch are told apart by their cores."""
        least, most = self._table.colours[kind].size
        mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, disc(3))
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, self._thin)
        # Of the whole mask, so that the picture's edge is not taken for that of a piece.
        depths = np.pad(cv2.distanceTransform(mask, cv2.DIST_L2, 5).clip(0, sum(mask.shape)), 1)
        for part, left, top in regions(mask):
            depth = part * depths[top + 1 :, left + 1 :][: part.shape[0], : part.shape[1]]
            radius = float(depth.max())
            count, _, _, cores = cv2.connectedComponentsWithStats((depth > 0.7 * radius).view(np.uint8))
            area = cv2.countNonZero(part) / (count - 1)
            if area * self._step**2 < least:
                continue
            rows, columns = np.nonzero(part)
            where = rows + top, columns + left
            bulk = area / (math.pi * radius**2)
            reaches_in = not self._watched[where].all()  # as an arm does, of whatever colour
            if reaches_in or area * self._step**2 > most or bulk > _MOST_BULK:
                covered = np.zeros_like(mask)
                covered[where] = 255
                if covered[self._centres[:, 1], self._centres[:, 0]].any():
                    sight.obstacles |= covered
                continue
            sight.pieces[where] = 255
            for core in cores[1:] if count > 2 else [(columns.mean(), rows.mean())]:
                x, y = self._corner + (np.add(core, (left, top)) + 0.5) * self._step
                sight.patches.append(Patch(kind, x, y, radius * self._step, bulk))

    def _compare(self, sight: Sight) -> None:
        shades = _shades(sight.picture)
        should_be_bare = self._known & self._watched & ~sight.pieces
        changed = ~cv2.inRange(shades, *self._bare_bounds)
        sight.obstacles |= cv2.morphologyEx(changed & should_be_bare, cv2.MORPH_OPEN, self._thin)
        # A hand of the board's own colour still hides its lines.
        hidden = ~cv2.inRange(self._bare_shades, *_bounds(shades)) & should_be_bare
        hidden[cv2.blur(hidden, (3, 3)) < 255 * 1.5 / 9] = 0  # a lone pixel is noise
        sight.obstacles |= cv2.dilate(hidden, disc(3))
        # A piece that has stood there from the first has not left if its place looks the same.
        for x, y in self._centres.tolist():
            if not self._known[y, x] and not sight.pieces[y, x] and not changed[y, x]:
                cv2.circle(sight.obstacles, (x, y), round(_ON_SITE * self._pitch), 255, -1)

    def _name_obstacles(self, sight: Sight) -> None:
        sight.obstacles &= self._watched
        area = cv2.countNonZero(sight.obstacles)
        if area < 0.06 * self._pitch**2:
            sight.obstacles[:] = 0
        elif area > 0.5 * cv2.countNonZero(self._watched):
            sight.doubts.append("a board that looks changed all over, by the light or a cover")
        else:
            gaps = cv2.distanceTransform(~sight.obstacles, cv2.DIST_L2, 3)
            gaps = gaps[self._centres[:, 1], self._centres[:, 0]]
            near = np.nonzero(gaps <= gaps.min() + 0.2 * self._pitch)[0]
            names = listed([self._names[site] for site in near])
            sight.doubts.append(f"a hand, a shadow or something else at {names}")

    def _place(self, sight: Sight) -> None:
        layout = list(sight.layout)
        for index, patch in enumerate(sight.patches):
            gaps = np.linalg.norm(self.sites - (patch.x, patch.y), axis=1)
            site, second = np.argsort(gaps)[:2].tolist()
            name = self._names[site]
            is_on_site = gaps[site] <= _ON_SITE * self.pitches[site]
            is_heap = patch.bulk > _HEAP * self._bulks.get(patch.kind, _MOST_BULK)
            if is_heap or (is_on_site and layout[site]):
                sight.doubts.append(f"two pieces at {name}")
            elif is_on_site:
                layout[site] = patch.kind
                sight.patches[index] = patch._replace(site=site)
            elif gaps[second] < 0.85 * self.pitches[second]:
                pair = " and ".join(self._names[one] for one in sorted((site, second)))
                sight.doubts.append(f"{patch.kind} between {pair}")
            else:
                sight.doubts.append(f"{patch.kind} beside {name}")
        sight.layout = tuple(layout)


def _shades(picture: Picture) -> Picture:
    """Brightness, red against blue, and green against both. A step of each is about 1%."""
    shades: Picture = cv2.transform(cv2.LUT(picture, _LOGARITHMS), _MIXES)
    return shades


def _bounds(shades: Picture) -> tuple[Picture, Picture]:
    """Of what counts as the same, even if the camera has trembled by a pixel."""
    near = np.ones((3, 3), np.uint8)
    low, high = cv2.erode(shades, near), cv2.dilate(shades, near)
    return cv2.subtract(low, _ALIKE), cv2.add(high, _ALIKE)


def _terms(x: Picture, y: Picture) -> Picture:
    """Of a quadratic over the unit square."""
    x, y = 2 * x - 1, 2 * y - 1
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
