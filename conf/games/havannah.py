"""Havannah, by Christian Freeling: make a ring, join two corners, or join three sides."""

from marathon.kit import Game, Groups, Hexagon, Moves, Site, move, param


class Havannah(Game):
    size = param(8, min=2, max=13, help="cells along each side")

    endings = {"bridge": "ConnectionWin", "fork": "ConnectionWin", "ring": "PatternWin"}
    concepts = "Region"

    def setup(self) -> None:
        self.board = Hexagon(self.size)
        self.corners = self.board.corners
        self.sides = self.board.sides_without_corners
        self.groups = Groups(self.board, self.corners, self.sides)

    def legal(self) -> Moves:
        for site in self.board.empty():
            yield self.place(site)

    @move
    def place(self, site: Site) -> None:
        self.groups.place(site, self.player)
        if self.groups.touches(site, self.corners) >= 2:
            self.win("bridge")
        elif self.groups.touches(site, self.sides) >= 3:
            self.win("fork")
        elif self.groups.has_ring(site):
            self.win("ring")

    def stuck(self) -> None:
        self.draw("full board")
