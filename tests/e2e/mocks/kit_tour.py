"""A game that uses much of the language, and that goes wrong in the way that `fault` names."""

from marathon.kit import NONE, OWNER, Dice, Game, Graph, N, Roll, Site, chance, field, move, param

PRIZES = [1, 2, 3, 5]
FAULTS = "none negative past overflow constant divide raise recursion site seat weight stuck".split()


def prize(size, most=len(PRIZES)):
    return PRIZES[min(size, most) - 1]


class Base(Game):
    def bonus(self, seat):
        return seat


class Tour(Base):
    players = param(3, min=1, max=8)
    fault = param("none", choices=FAULTS)
    scale = param(0.5)

    def setup(self):
        points = {"a": (0, 0), "b": (1, 0), "c": (2, 0), "d": (1, 1), "e": (1, 2), "f": (2, 1)}
        self.board = Graph(points, ["a b c f", "b d e", "d f"], kinds=["", "♛"])
        self.dice = Dice(2, sides=3)
        self.phase = field("wish")
        self.wishes = field([NONE] * self.players, seen_by=OWNER, values=range(3))
        self.points = field([[0, 0]] * self.players)
        self.seen = field([0] * len(self.board))
        self.costs = [3, 4]
        self.rounds = field(0)

    def legal(self):
        if self.phase == "wish":
            for number in range(3):
                yield self.wish(number)
        elif self.phase == "roll":
            yield from [self.throw(roll) for roll in self.dice.rolls]
        elif self.phase == "toss":
            yield self.toss(0)
            yield self.toss(1)
        elif self.fault != "stuck":
            for site in self.board.sites:
                if self.board.is_empty(site):
                    yield self.put(site + 99 * (self.fault == "site"))  # site
                    yield self.crown(site)
            yield self.pass_()

    def bonus(self, seat):
        return 2 * super().bonus(seat)

    def flood(self, site):
        if self.seen[site] and self.fault != "recursion" or self.board[site] != self.player:
            return 0
        self.seen[site] = 1
        size = 1
        for other in self.board.neighbours[site]:
            size += self.flood(site if self.fault == "recursion" else other)  # recursion
        return size

    def go_wrong(self):
        if self.fault == "negative":
            self.seen[self.rounds - 1] = 1  # negative
        elif self.fault == "past":
            self.rounds = self.costs[self.rounds + 2]  # past
        elif self.fault == "overflow":
            self.rounds += 2**31  # overflow
        elif self.fault == "constant":
            self.scale = 1  # constant
        elif self.fault == "divide":
            self.rounds = 1 // self.rounds  # divide
        elif self.fault == "raise":
            raise KeyError(f"round {self.rounds}")  # raise
        elif self.fault == "seat":
            self.next_player = 9

    @chance
    def wish(self, number: int):
        self.wishes[self.player] = number
        self.next_player = (self.player + 1) % self.players
        if all(wish != NONE for wish in self.wishes):
            self.phase = "roll"

    @chance
    def throw(self, roll: Roll):
        self.points[self.player][0] += roll
        self.phase = "toss"

    def odds(self, side):
        return 0 if self.fault == "weight" else 1 + 2 * side

    @chance(weight=odds)
    def toss(self, side: int):
        self.points[self.player][0] += side
        self.phase = "play"

    def end_turn(self):
        self.go_wrong()
        self.phase = "roll"
        self.rounds += 1
        if self.rounds == 8 or not self.board.empty():
            self.end()

    @move
    def put(self, site: Site):
        self.board[site] = self.player
        self.seen.fill(0)
        assert self.flood(site) == len(self.board.group(site)), "the two ways to flood differ"
        self.points[self.player][1] += prize(self.seen.count(1)) + self.board.line(site)
        self.end_turn()

    @move
    def crown(self, site: Site):
        self.board.put(site, self.player, 1)
        stack = [other for other in self.board.ray(site, N)]
        while stack:
            self.points[self.player][1] += self.board.distance(site, stack.pop())
        self.points[self.player][1] += self.board.liberties(self.board.group(site))
        self.end_turn()

    @move
    def pass_(self):
        self.end_turn()

    def score(self, seat):
        wished = self.is_over and self.wishes[seat] in (1, 2)
        return self.scale * sum(self.points[seat]) + self.bonus(seat) % 3 + wished
