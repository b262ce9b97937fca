"""Connection in games whose stones stay where they are put: a union-find, kept in the state."""

from __future__ import annotations

from collections.abc import Sequence

from ._boards import EMPTY, HEXAGON, NEUTRAL, OFF, Board, Regions
from ._rows import NONE, Memo, Part, Row, Table, count_bits

_MOST_NEIGHBOURS = 8
_RING = 1 << 30  # among a group's marks, above those of the regions
_SIX = 0b111111
_PLACES_OF_BITS = Table(Table(i for i in range(8) if mask >> i & 1) for mask in range(256))


class Groups(Part):
    """Answers at once what a stone's group touches, among the regions that are given here. Put
    every stone on the board with `place`, and never move or remove one."""

    def __init__(self, board: Board, *regions: Regions) -> None:
        if any(len(sites) > _MOST_NEIGHBOURS for sites in board.neighbours):
            raise ValueError(f"Groups needs a board with at most {_MOST_NEIGHBOURS} links at a site")
        if 1 << sum(map(len, regions)) > _RING:
            raise ValueError("Groups takes at most 30 regions in all")
        self.owners: Row = board.owners
        self.bits: Sequence[Sequence[int]] = _PLACES_OF_BITS
        self.on_hexagons = board.shape == HEXAGON
        self.beside = board.neighbours
        if self.on_hexagons:  # six in a circle, with the site itself for any that is off the board
            circles = ([board.step(site, way) for way in (1, 2, 3, 5, 6, 7)] for site in board.sites)
            self.beside = Table(
                Table(site if other == OFF else other for other in circle)
                for site, circle in enumerate(circles)
            )
        # With these two, the first neighbour that a stone joins, if any, is found without a branch.
        self.beside_or_itself = Table(Table([site, *self.beside[site]]) for site in board.sites)
        self.after_lowest_bit = Table((mask & -mask).bit_length() for mask in range(256))
        self.inside: Sequence[int] = Table(
            sum(1 << index for index, other in enumerate(self.beside[site]) if other != site)
            for site in board.sites
        )
        self.parents: Row = Memo([NONE] * len(board))
        self.marks: Row = Memo([0] * len(board))  # of the group, at its root
        first = 0
        for some in regions:
            some.first_mark = first
            for site in board.sites:
                self.marks[site] |= some.masks[site] << first
            first += len(some)

    def _root(self, site: int) -> int:
        parents = self.parents
        if parents[site] == NONE:
            raise ValueError(f"site {site} has no stone that was put there by Groups.place")
        site = parents[parents[site]]  # nearly always far enough, which makes the test predictable
        while parents[site] != site:
            site = parents[site]
        return site

    def _own_beside(self, site: int, owner: int) -> int:
        """A bit for each of a site's neighbours that holds that owner's stone."""
        beside, owners = self.beside[site], self.owners
        own = 0
        if self.on_hexagons:  # a loop of known length is unrolled
            for index in range(6):
                own |= int(owners[beside[index]] == owner) << index
            return own & self.inside[site]
        for index in range(len(beside)):
            own |= int(owners[beside[index]] == owner) << index
        return own

    def place(self, site: int, owner: int) -> None:
        """Puts a stone on an empty site."""
        if self.owners[site] != EMPTY or self.parents[site] != NONE or not 0 <= owner <= NEUTRAL:
            raise ValueError("Groups.place needs a seat, and a site that has never held a stone")
        beside, own = self.beside[site], self._own_beside(site, owner)
        self.owners[site] = owner
        self.parents[site] = site
        marks, apart = self.marks[site], own
        if self.on_hexagons:
            following = own & (own << 1 | own >> 5)
            apart = 1 if own == _SIX else own ^ following  # the first stone of each arc
            for index in self.bits[following & (own >> 1 | own << 5)]:
                marks |= _RING * (self._own_beside(beside[index], owner) == _SIX)
        root = self._root(self.beside_or_itself[site][self.after_lowest_bit[apart]])
        marks |= self.marks[root]
        for index in self.bits[apart & apart - 1]:
            other = self._root(beside[index])
            marks |= self.marks[other] | _RING * (other == root)
            self.parents[other] = self.parents[beside[index]] = root
        self.parents[site], self.marks[root] = root, marks

    def joins(self, site: int, other: int) -> bool:
        """Whether the stones on two sites are in one group."""
        return self._root(site) == self._root(other)

    def touches(self, site: int, regions: Regions) -> int:
        """How many of the regions the group of this stone reaches."""
        if regions.first_mark == NONE:
            raise ValueError("these regions were not given to Groups in setup")
        marks = self.marks[self._root(site)] >> regions.first_mark & (1 << len(regions)) - 1
        return count_bits(marks)

    def has_ring(self, site: int) -> bool:
        """On hexagons: whether the group of this stone goes around any site, whatever is there."""
        if not self.on_hexagons:
            raise ValueError("rings need a board of hexagons")
        return self.marks[self._root(site)] >= _RING
