"""English draughts. Captures are forced, and each jump of a chain is a move of its own."""

from marathon.kit import DIAGONAL, EMPTY, NE, NONE, NW, SE, SW
from marathon.kit import Game, Moves, Site, Squares, field, move, param

MAN, KING = 0, 1


class Draughts(Game):
    size = param(8, min=4, max=12, help="squares along each side")
    quiet_moves = param(40, min=1, max=1000, help="moves without a capture that make a draw")

    endings = {"no pieces": "NoOwnPiecesLoss", "blocked": "NoMovesLoss", "no captures": "Draw"}
    concepts = "HopDecision HopCapture PromotionDecision PieceDirection Region"

    def setup(self) -> None:
        self.board = board = Squares(self.size, kinds=["", "K"])
        for site in board.sites:
            row = board.row[site]
            if (row + board.column[site]) % 2 == 0 and abs(2 * row + 1 - self.size) > 2:
                board[site] = 0 if 2 * row < self.size else 1
        self.ways = [[(NW, NE), DIAGONAL], [(SW, SE), DIAGONAL]]  # by seat, and by kind
        self.last_row = [self.size - 1, 0]
        self.jumper = field(NONE, holds=Site)  # a piece that must jump on
        self.quiet = field(0)

    def jumps(self, origin: int) -> Moves:
        board = self.board
        for way in self.ways[self.player][board.kind(origin)]:
            over = board.step(origin, way)
            # & is quicker than `and`, whose branch could not be predicted.
            if board.holds_enemy(over, self.player) & board.is_empty(board.step(over, way)):
                yield self.jump(origin, board.step(over, way))

    def legal(self) -> Moves:
        board = self.board
        if self.jumper != NONE:
            yield from self.jumps(self.jumper)
            return
        pieces = board.owned_by(self.player)
        must_jump = False
        for origin in pieces:
            for jump in self.jumps(origin):
                must_jump = True
                yield jump
        if must_jump:
            return
        for origin in pieces:
            for way in self.ways[self.player][board.kind(origin)]:
                if board.is_empty(board.step(origin, way)):
                    yield self.step(origin, board.step(origin, way))

    def crowns(self, site: int) -> bool:
        if self.board.kind(site) == KING or self.board.row[site] != self.last_row[self.player]:
            return False
        self.board.put(site, self.player, KING)
        self.note("crown")
        return True

    @move
    def step(self, origin: Site, target: Site) -> None:
        self.board.move(origin, target)
        self.crowns(target)
        self.quiet += 1
        if self.quiet == self.quiet_moves:
            self.draw("no captures")

    @move
    def jump(self, origin: Site, target: Site) -> None:
        self.board.move(origin, target)
        self.board[(origin + target) // 2] = EMPTY
        self.quiet = 0
        self.jumper = NONE
        if not self.crowns(target) and any(True for _ in self.jumps(target)):
            self.jumper = target
            self.next_player = self.player

    def stuck(self) -> None:
        self.lose("blocked" if self.board.owned_by(self.player) else "no pieces")
