"""Havannah, by Christian Freeling: make a ring, join two corners, or join three sides."""

from marathon.kit import Game, Hexagon, Moves, Site, move, param


class Havannah(Game):
    size = param(8, min=2, max=13, help="cells along each side")

    endings = {"bridge": "ConnectionWin", "fork": "ConnectionWin", "ring": "PatternWin"}
    concepts = "Region"

    def setup(self) -> None:
        self.board = Hexagon(self.size)

    def legal(self) -> Moves:
        for site in self.board.empty():
            yield self.place(site)

    @move
    def place(self, site: Site) -> None:
        self.board[site] = self.player
        group = self.board.group(site)
        if self.board.corners.touched_by(group) >= 2:
            self.win("bridge")
        elif self.board.sides_without_corners.touched_by(group) >= 3:
            self.win("fork")
        elif self.board.is_ring(group):
            self.win("ring")

    def stuck(self) -> None:
        self.draw("full board")
