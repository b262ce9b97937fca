"""One hand of Oh Hell: bid the tricks that you will take. Each is 1 point, and an exact bid 10."""

from marathon.kit import NONE, Card, Deck, Game, Moves, Seat, chance, field, move, param

BONUS = 10


class OhHell(Game):
    players = param(3, min=3, max=7, help="seats at the table")

    endings = {"last trick": "ScoringWin"}
    concepts = "Phase"

    def setup(self) -> None:
        self.deck = Deck()
        self.hands = self.deck.hands(self.players)
        self.turned = self.deck.pile()  # the card that shows trumps
        self.trick = self.deck.pile()
        self.played = self.deck.pile()
        self.most_tricks = (len(self.deck) - 1) // self.players
        self.stakes = (0, self.most_tricks + BONUS)
        self.tricks = field(0)
        self.dealer = field(NONE)
        self.bids = field([NONE] * self.players)
        self.taken = field([0] * self.players)
        self._trumps = field(NONE)  # a leading underscore keeps a field out of the printed state
        self._led = field(NONE)
        self._best = field(NONE)
        self._taker = field(NONE)

    def legal(self) -> Moves:
        if self.tricks == 0:
            for count in range(1, self.most_tricks + 1):
                yield self.length(count)
        elif self.dealer == NONE:
            for seat in range(self.players):
                yield self.cut(seat)
        elif not self.turned:
            for card in self.deck:
                yield self.deal(card)
        elif self.bids[self.player] == NONE:
            others = sum(bid for bid in self.bids if bid != NONE)
            for count in range(self.tricks + 1):
                if self.player != self.dealer or others + count != self.tricks:
                    yield self.bid(count)
        else:
            for card in self.hands[self.player].following(self._led):
                yield self.play(card)

    @chance
    def length(self, tricks: int) -> None:
        self.tricks = tricks

    @chance
    def cut(self, dealer: Seat) -> None:
        self.dealer = dealer
        self.next_player = (dealer + 1) % self.players

    @chance
    def deal(self, card: Card) -> None:
        if len(self.hands[self.player]) < self.tricks:
            self.hands[self.player].add(card)
            self.next_player = (self.player + 1) % self.players
        else:
            self.turned.add(card)
            self._trumps = self.deck.suit[card]

    @move
    def bid(self, tricks: int) -> None:
        self.bids[self.player] = tricks

    def beats(self, card: int, best: int) -> bool:
        if self.deck.suit[card] == self.deck.suit[best]:
            return self.deck.rank[card] > self.deck.rank[best]
        return self.deck.suit[card] == self._trumps

    @move
    def play(self, card: Card) -> None:
        hand = self.hands[self.player]
        if not self.trick:
            self._led = self.deck.suit[card]
        elif self.deck.suit[card] != self._led:
            hand.lacks(self._led)  # so that nobody's guess at this hand holds that suit
        if not self.trick or self.beats(card, self._best):
            self._best = card
            self._taker = self.player
        self.trick.add(card)
        if len(self.trick) == self.players:
            self.played.take(self.trick)
            self.taken[self._taker] += 1
            self.next_player = self._taker
            self._led = self._best = self._taker = NONE
            if not hand:
                self.end("last trick")

    def score(self, seat: int) -> float:
        is_exact = self.is_over and self.taken[seat] == self.bids[seat]
        return self.taken[seat] + BONUS * is_exact
