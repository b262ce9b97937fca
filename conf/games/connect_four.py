"""Connect Four: drop discs into columns, and be the first with a line of them."""

from marathon.kit import Game, Moves, Site, Squares, field, move, param


class ConnectFour(Game):
    width = param(7, min=1, max=26, help="columns")
    height = param(6, min=1, max=26, help="rows")
    line = param(4, min=2, max=26, help="discs in a line that win")

    endings = {"line": "LineWin"}

    def setup(self) -> None:
        self.board = Squares(self.width, self.height)
        self.landing = field(range(self.width))  # where a disc would come to rest, by column

    def legal(self) -> Moves:
        for site in self.landing:
            if site < len(self.board):
                yield self.drop(site)

    @move
    def drop(self, site: Site) -> None:
        self.board[site] = self.player
        self.landing[self.board.column[site]] += self.width
        if self.board.line(site) >= self.line:
            self.win("line")

    def stuck(self) -> None:
        self.draw("full board")
