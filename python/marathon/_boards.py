"""Boards: sites and their neighbours, the pieces on them, lines, groups and regions.

Methods without a leading underscore are compiled with the game. Tables are made when first used.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ._rows import NONE, Part, Row, Table, copy_cells, count_bits, frozen, keep, reserve, where

EMPTY = NONE  # the owner of a site without a piece
OFF = NONE  # the site beyond the edge
NEUTRAL = 8  # the owner of a piece that is no player's

# As the board is drawn. Hexagons have no N and no S.
N, NE, E, SE, S, SW, W, NW = range(8)
ORTHOGONAL = (N, E, S, W)
DIAGONAL = (NE, SE, SW, NW)

SQUARE, HEXAGON, POINT = range(3)  # enum site_shape
_LONGEST_SIDE = 26  # columns are named by letters
_MOST_REGIONS = 30
_VISITED = -2


def opposite(direction: int) -> int:
    return (direction + 4) % 8


class Regions(Part):
    """Some sets of sites, such as a board's sides."""

    first_mark = NONE  # their place among the marks of Groups

    def __init__(self, board: Board, regions: Iterable[Iterable[int]]) -> None:
        self.members: Sequence[Sequence[int]] = frozen([list(region) for region in regions])
        if len(self.members) > _MOST_REGIONS:
            raise ValueError(f"there may be at most {_MOST_REGIONS} regions in one set")
        masks = Row([0] * len(board))
        for index, region in enumerate(self.members):
            for site in region:
                masks[site] |= 1 << index
        self.masks: Sequence[int] = Table(masks)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Sequence[int]:
        return self.members[index]

    def __contains__(self, site: int) -> bool:
        return self.masks[site] != 0

    def touched_by(self, sites: Iterable[int]) -> int:
        """How many of the regions hold any of these sites."""
        mask = 0
        for site in sites:
            mask |= self.masks[site]
        return count_bits(mask)


class Board(Part):
    """`board[site]` is the seat that owns the piece there, or EMPTY. Sites are numbered from 0."""

    shape = SQUARE
    concept = ""  # what Marathon cannot tell from the sites
    names: Sequence[str]
    places: Sequence[tuple[float, float]]  # as drawn, with y pointing down
    links: Sequence[tuple[int, int]] = ()  # as drawn
    column: Sequence[int]
    row: Sequence[int]
    _joining: Sequence[int] = range(8)  # the directions in which sites are neighbours

    def __init__(self, names: Sequence[str], kinds: Sequence[str]) -> None:
        if isinstance(kinds, str) or not kinds or any(len(kind.encode()) > 4 for kind in kinds):
            raise ValueError('kinds must list a sign of up to 4 bytes for each, as in ["", "K"]')
        self.names = frozen(list(names))
        self.signs = tuple(kinds)
        self.glyphs: Sequence[Sequence[int]] = frozen([list(kind.encode()) for kind in kinds])
        self.sites: Sequence[int] = frozen(range(len(names)))
        self.owners = Row([EMPTY] * len(names))
        self.kinds = Row([0] * len(names) if len(kinds) > 1 else [])

    def site(self, name: str) -> int:
        """In `setup`: the site of that name."""
        if name not in self.names:
            raise ValueError(f"the board has no site {name!r}")
        return self.names.index(name)

    def regions(self, *regions: Iterable[int]) -> Regions:
        """In `setup`: sets of sites, such as the two sides that a player must connect."""
        return Regions(self, regions)

    def _beside(self, site: int, direction: int) -> int:
        raise NotImplementedError

    @cached_property
    def steps(self) -> Sequence[Sequence[int]]:
        """By direction, and by site plus one, so that a step from OFF stays there."""
        return Table(Table([OFF, *(self._beside(s, way) for s in self.sites)]) for way in range(8))

    def _adjacent(self, directions: Iterable[int]) -> Sequence[Sequence[int]]:
        ways = [self.steps[way][1:] for way in directions]
        return Table(Table(way[site] for way in ways if way[site] != OFF) for site in self.sites)

    @cached_property
    def neighbours(self) -> Sequence[Sequence[int]]:
        """By site: those that join it in a group."""
        return self._adjacent(self._joining)

    @cached_property
    def around(self) -> Sequence[Sequence[int]]:
        """By site: those one step away, diagonals included."""
        return self._adjacent(range(8))

    @cached_property
    def directions(self) -> Sequence[int]:
        return Table(way for way in range(8) if max(self.steps[way]) != OFF)

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, site: int) -> int:
        return self.owners[site]

    def __setitem__(self, site: int, owner: int) -> None:
        if not EMPTY <= owner <= NEUTRAL:
            raise ValueError(f"a site holds a seat's piece, NEUTRAL or EMPTY, not {owner}")
        self.owners[site] = owner
        if owner == EMPTY and len(self.kinds) > 0:
            self.kinds[site] = 0

    def kind(self, site: int) -> int:
        """Of the piece there: a place in the board's `kinds`."""
        return self.kinds[site] if len(self.kinds) > 0 else 0

    def put(self, site: int, owner: int, kind: int) -> None:
        if not 0 <= kind < len(self.glyphs):
            raise ValueError(f"the board has no kind of piece {kind}; list it in kinds=")
        if len(self.kinds) > 0:
            self.kinds[site] = kind
        self[site] = owner

    def move(self, origin: int, target: int) -> None:
        """Carries a piece, which replaces whatever stood on the target."""
        owner, kind = self[origin], self.kind(origin)
        self[origin] = EMPTY
        self.put(target, owner, kind)

    def empty(self) -> Sequence[int]:
        """The sites without a piece."""
        return where(self, self.owners, EMPTY)

    def owned_by(self, owner: int) -> Sequence[int]:
        return where(self, self.owners, owner)

    def is_empty(self, site: int) -> bool:
        """This and the next two are false for OFF."""
        return self.holds(site, EMPTY)

    def holds(self, site: int, owner: int) -> bool:
        return (site != OFF) & (self.owners[site + (site == OFF)] == owner)  # without a branch

    def holds_enemy(self, site: int, seat: int) -> bool:
        owner = self.owners[site + (site == OFF)]
        return (site != OFF) & (owner != seat) & (owner != EMPTY) & (owner != NEUTRAL)

    def step(self, site: int, direction: int) -> int:
        """The next site that way, or OFF."""
        return self.steps[direction][site + 1]

    def ray(self, site: int, direction: int) -> Iterable[int]:
        """The sites that way, as far as the edge."""
        site = self.step(site, direction)
        while site != OFF:
            yield site
            site = self.step(site, direction)

    def run(self, site: int, direction: int, owner: int) -> int:
        """How many sites in a row after `site` are that owner's, or EMPTY."""
        steps = self.steps[direction]
        count = 0
        site = steps[site + 1]
        while site != OFF and self.owners[site] == owner:
            count += 1
            site = steps[site + 1]
        return count

    def line(self, site: int) -> int:
        """The length of the longest straight line of one owner's pieces through this one."""
        owner = self.owners[site]
        longest = 0
        for way in range(4):
            longest = max(longest, self.run(site, way, owner) + self.run(site, way + 4, owner))
        return longest + 1

    def between(self, origin: int, target: int) -> Sequence[int]:
        """The sites between two that lie on a straight line; none if they do not."""
        passed = reserve(self, len(self.owners))
        for way in range(8):
            count = 0
            site = self.step(origin, way)
            while site != OFF and site != target:
                passed[count] = site
                count += 1
                site = self.step(site, way)
            if site != OFF:
                return keep(self, passed, count)
        return keep(self, passed, 0)

    def distance(self, origin: int, target: int) -> int:
        """In steps on the empty board, diagonals included; NONE if there is no way."""
        queue = reserve(self, len(self.owners))
        steps = reserve(self, len(self.owners))
        steps.fill(NONE)
        queue[0], steps[origin] = origin, 0
        done, count = 0, 1
        while done < count and steps[target] == NONE:
            for site in self.around[queue[done]]:
                if steps[site] == NONE:
                    steps[site] = steps[queue[done]] + 1
                    queue[count] = site
                    count += 1
            done += 1
        found = steps[target]
        keep(self, queue, 0)
        return found

    def group(self, site: int) -> Sequence[int]:
        """The sites that are joined to this one by pieces of its owner, or by empty sites."""
        size = len(self.owners)
        owner = self.owners[site]
        group = reserve(self, size + 1)
        left = reserve(self, size)
        copy_cells(left, self.owners, size)
        group[0], left[site] = site, _VISITED
        done, count = 0, 1
        while done < count:
            for other in self.neighbours[group[done]]:
                group[count] = other  # it stays only if it is counted, which saves a branch
                count += left[other] == owner
                left[other] = _VISITED
            done += 1
        return keep(self, group, count)

    def liberties(self, sites: Iterable[int]) -> int:
        """How many empty sites are next to any of these."""
        left = reserve(self, len(self.owners))
        copy_cells(left, self.owners, len(self.owners))
        count = 0
        for site in sites:
            for other in self.neighbours[site]:
                count += left[other] == EMPTY
                left[other] = _VISITED
        keep(self, left, 0)
        return count


class Grid(Board):
    """Sites in lettered columns and numbered rows. `column` and `row` count from 0."""

    _offsets: Mapping[int, tuple[int, int]]

    def __init__(self, cells: Sequence[tuple[int, int]], kinds: Sequence[str]) -> None:
        super().__init__([f"{chr(ord('a') + column)}{row + 1}" for column, row in cells], kinds)
        self.column = Table(column for column, _ in cells)
        self.row = Table(row for _, row in cells)
        self._numbers = {cell: site for site, cell in enumerate(cells)}

    @staticmethod
    def _check(*sides: int, longest: int = _LONGEST_SIDE) -> None:
        for side in sides:
            if not 1 <= side <= longest:
                raise ValueError(f"a side of this board has 1 to {longest} sites, not {side}")

    def _beside(self, site: int, direction: int) -> int:
        if direction not in self._offsets:
            return OFF
        across, along = self._offsets[direction]
        return self._numbers.get((self.column[site] + across, self.row[site] + along), OFF)

    def _outline(self) -> Sequence[tuple[int, int]]:
        """The corners, clockwise from the top left."""
        raise NotImplementedError

    @cached_property
    def grid(self) -> Sequence[Sequence[int]]:
        rows, columns = range(max(self.row) + 1), range(max(self.column) + 1)
        return Table(Table(self._numbers.get((c, r), OFF) for c in columns) for r in rows)

    def at(self, column: int, row: int) -> int:
        """The site there, or OFF."""
        if 0 <= row < len(self.grid) and 0 <= column < len(self.grid[row]):
            return self.grid[row][column]
        return OFF

    @cached_property
    def corners(self) -> Regions:
        """Clockwise from the top left."""
        return self.regions(*([self._numbers[corner]] for corner in self._outline()))

    @cached_property
    def sides(self) -> Regions:
        """Clockwise from the top, each with its two corners."""
        outline = list(self._outline())
        sides = []
        for (c, r), (to_c, to_r) in zip(outline, outline[1:] + outline[:1]):
            steps = max(abs(to_c - c), abs(to_r - r), 1)
            across, along = (to_c - c) // steps, (to_r - r) // steps
            sides.append([self._numbers[c + i * across, r + i * along] for i in range(steps + 1)])
        return self.regions(*sides)

    @cached_property
    def sides_without_corners(self) -> Regions:
        return self.regions(*(side[1:-1] for side in self.sides.members))


class Squares(Grid):
    """As in chess, with a1 at the bottom left. With `diagonal`, groups also join at corners. With
    `points`, pieces stand where lines cross, as in Go."""

    _offsets = dict(enumerate([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]))

    def __init__(
        self,
        width: int,
        height: int | None = None,
        *,
        kinds: Sequence[str] = ("",),
        diagonal: bool = False,
        points: bool = False,
    ) -> None:
        self.width, self.height = width, width if height is None else height
        self._check(self.width, self.height)
        cells = [(column, row) for row in range(self.height) for column in range(width)]
        super().__init__(cells, kinds)
        self.places = [(column, self.height - 1 - row) for column, row in cells]
        self._joining = range(8) if diagonal else ORTHOGONAL
        if points:
            self.shape = POINT
            self.links = [(a, b) for a in self.sites for b in self.neighbours[a] if a < b]

    def _outline(self) -> Sequence[tuple[int, int]]:
        right, top = self.width - 1, self.height - 1
        return (0, top), (right, top), (right, 0), (0, 0)


class HexGrid(Grid):
    """Hexagons with a corner at the top. Row 1 is the highest, and columns slant to the right."""

    shape = HEXAGON
    _offsets = {NE: (1, -1), E: (1, 0), SE: (0, 1), SW: (-1, 1), W: (-1, 0), NW: (0, -1)}

    def __init__(self, cells: Sequence[tuple[int, int]], kinds: Sequence[str]) -> None:
        super().__init__(cells, kinds)
        left = min(column + row / 2 for column, row in cells)
        self.places = [(column + row / 2 - left, row * math.sqrt(3) / 2) for column, row in cells]

    def is_ring(self, group: Sequence[int]) -> bool:
        """Whether a whole group goes around any site, whatever stands there."""
        if len(group) < 6:
            return False
        owner = self.owners[group[0]]
        euler = len(group)  # sites less links plus triangles, which is 1 less the holes
        for site in group:
            east = self.holds(self.step(site, E), owner)
            south_east = self.holds(self.step(site, SE), owner)
            south_west = self.holds(self.step(site, SW), owner)
            euler -= int(east | south_west | south_east) + int(east & south_west & (not south_east))
            if east & south_east & south_west:
                if sum(self.owners[other] == owner for other in self.neighbours[site]) == 6:
                    return True
        return euler < 1


class Hexagon(HexGrid):
    """A hexagon of hexagons, with `side` of them along each side."""

    def __init__(self, side: int, *, kinds: Sequence[str] = ("",)) -> None:
        self._check(side, longest=_LONGEST_SIDE // 2)
        self.side = side
        across = range(2 * side - 1)
        rim = side - 1
        super().__init__([(c, r) for r in across for c in across if rim <= c + r <= 3 * rim], kinds)

    def _outline(self) -> Sequence[tuple[int, int]]:
        mid, last = self.side - 1, 2 * self.side - 2
        return (mid, 0), (last, 0), (last, mid), (mid, last), (0, last), (0, mid)


class Rhombus(HexGrid):
    """The board of Hex."""

    def __init__(self, width: int, height: int | None = None, *, kinds: Sequence[str] = ("",)):
        self.width, self.height = width, width if height is None else height
        self._check(self.width, self.height)
        super().__init__([(c, r) for r in range(self.height) for c in range(width)], kinds)

    def _outline(self) -> Sequence[tuple[int, int]]:
        right, bottom = self.width - 1, self.height - 1
        return (0, 0), (right, 0), (right, bottom), (0, bottom)


class Triangle(HexGrid):
    """The board of Y, standing on a corner."""

    concept = "TriangleShape"

    def __init__(self, side: int, *, kinds: Sequence[str] = ("",)) -> None:
        self._check(side)
        self.side = side
        super().__init__([(c, r) for r in range(side) for c in range(side - r)], kinds)

    def _outline(self) -> Sequence[tuple[int, int]]:
        return (0, 0), (self.side - 1, 0), (0, self.side - 1)


class Graph(Board):
    """Named points at (x, y), with y pointing up. Each path is a list of names, or a string of them,
    and links each point to the next. A link has the direction of the compass that is nearest to it."""

    shape = POINT

    def __init__(
        self,
        points: Mapping[str, tuple[float, float]],
        paths: Iterable[str | Sequence[str]],
        *,
        kinds: Sequence[str] = ("",),
    ) -> None:
        if not points or not all(re.fullmatch(r"[a-z0-9]{1,7}", name) for name in points):
            raise ValueError("a point's name has 1 to 7 lower-case letters and digits")
        if len({tuple(place) for place in points.values()}) < len(points):
            raise ValueError("two points lie in the same place")
        super().__init__(list(points), kinds)
        named = [path.split() if isinstance(path, str) else path for path in paths]
        stops = [[self.site(name) for name in path] for path in named]
        pairs = [pair for path in stops for pair in zip(path, path[1:]) if pair[0] != pair[1]]
        self.links = sorted({(min(pair), max(pair)) for pair in pairs})
        given = list(points.values())
        unit = min((math.dist(a, b) for i, a in enumerate(given) for b in given[:i]), default=1)
        left, top = min(x for x, _ in given), max(y for _, y in given)
        self.places = [((x - left) / unit, (top - y) / unit) for x, y in given]

    def _adjacent(self, directions: Iterable[int]) -> Sequence[Sequence[int]]:
        ends = [[a + b - site for a, b in self.links if site in (a, b)] for site in self.sites]
        return Table(map(Table, ends))

    def _way(self, site: int, other: int) -> int:
        (x, y), (to_x, to_y) = self.places[site], self.places[other]
        return round(math.atan2(to_x - x, y - to_y) / (math.pi / 4)) % 8

    def _beside(self, site: int, direction: int) -> int:
        return next((to for to in self.neighbours[site] if self._way(site, to) == direction), OFF)

    def check_directions(self) -> None:
        """Raises unless a step in each direction leads to one point at most."""
        for site in self.sites:
            for other in self.neighbours[site]:
                if (first := self._beside(site, self._way(site, other))) != other:
                    raise ValueError(
                        f"seen from {self.names[site]}, {self.names[first]} and {self.names[other]} lie "
                        "in the same one of the eight directions, so steps and lines are not defined; "
                        "move the points apart, or use `neighbours`"
                    )
