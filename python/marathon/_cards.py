"""Decks, the piles that their cards lie in, and dice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ._rows import HIDDEN, Part, Row, Table, has_items, keep, random_below, reserve, where
from ._rules import EVERYONE, Viewers, mask_of

_MOST_PILES = 32
_MOST_SUITS = 30
_FRESH_DEALS = 8  # that are tried before one is mended


class Pile(Part):
    """A set of cards, without an order. All know how many it holds."""

    _advice = "a pile has no order, so let `legal` yield a move for each card, and use other.add(card)"

    def __init__(self, deck: Deck, number: int) -> None:
        self.number = number
        self.suit: Sequence[int] = deck.suit
        self.lies_in: Row = deck.lies_in  # by card: its pile's number
        self.sizes: Row = deck.sizes  # by pile
        self.voids: Row = deck.voids  # by pile: a bit for each suit that it is known to lack

    def __len__(self) -> int:
        return self.sizes[self.number]

    def __contains__(self, card: int) -> bool:
        return self.lies_in[card] == self.number

    def __iter__(self) -> Iterator[int]:
        return iter(self.cards())

    def __eq__(self, other: object) -> bool:
        return self is other or has_items(self, other)

    def __hash__(self) -> int:
        return self.number

    def cards(self) -> Sequence[int]:
        return where(self, self.lies_in, self.number)

    def add(self, card: int) -> None:
        """Brings a card here, from wherever it lies."""
        self.sizes[self.lies_in[card]] -= 1
        self.sizes[self.number] += 1
        self.lies_in[card] = self.number
        self.voids[self.number] = 0

    def take(self, other: Pile) -> None:
        """Brings here all the cards of another pile."""
        for card in other.cards():
            self.add(card)

    def of_suit(self, suit: int) -> Sequence[int]:
        found = reserve(self, len(self.lies_in) + 1)
        count = 0
        for card in self.cards():
            found[count] = card
            count += self.suit[card] == suit
        return keep(self, found, count)

    def following(self, suit: int) -> Sequence[int]:
        """The cards of that suit; all of them if there is none, or if the suit is NONE."""
        cards = self.of_suit(suit)
        return cards if len(cards) > 0 else self.cards()

    def lacks(self, suit: int) -> None:
        """Tells everyone that it holds none of that suit, until a card is added."""
        if not 0 <= suit < _MOST_SUITS or len(self.of_suit(suit)) > 0:
            raise ValueError(f"the pile does not lack the suit {suit}")
        self.voids[self.number] |= 1 << suit


class Deck(Pile):
    """A card of each rank in each suit, numbered from 0. It is also the face-down pile in which
    they start. `suit[card]` and `rank[card]` count from 0, in the order given."""

    def __init__(self, ranks: Sequence[str] = "23456789TJQKA", suits: Sequence[str] = "CDHS"):
        cards = [(rank, suit) for suit in range(len(suits) or 1) for rank in range(len(ranks))]
        self.names = [f"{ranks[rank]}{suits[suit] if suits else ''}" for rank, suit in cards]
        words = {name.lower() for name in self.names if name.split() == [name]}
        if len(words) < len(cards) or len(suits) > _MOST_SUITS:
            raise ValueError(f"cards need different names without spaces, in up to {_MOST_SUITS} suits")
        self.suit = Table(suit for _, suit in cards)
        self.rank: Sequence[int] = Table(rank for rank, _ in cards)
        self.viewers = [0]  # by pile: a bit for each seat that sees its cards
        self.lies_in = Row([0] * len(cards))
        self.sizes = Row([len(cards)] + [0] * (_MOST_PILES - 1))
        self.voids = Row([0] * _MOST_PILES)
        super().__init__(self, 0)

    def card(self, name: str) -> int:
        """In `setup`: the card of that name."""
        if name not in self.names:
            raise ValueError(f"the deck has no card {name!r}")
        return self.names.index(name)

    def pile(self, seen_by: Viewers = EVERYONE) -> Pile:
        """In `setup`: a new pile, without cards."""
        if len(self.viewers) == _MOST_PILES:
            raise ValueError(f"a deck may have at most {_MOST_PILES - 1} piles")
        self.viewers.append(mask_of(seen_by))
        return Pile(self, len(self.viewers) - 1)

    def hands(self, players: int) -> Sequence[Pile]:
        """In `setup`: a pile for each seat, which it alone sees."""
        return Table([self.pile(seat) for seat in range(players)])

    def _viewers_of(self, card: int) -> int:
        return self.viewers[self.lies_in[card]]

    def _hide(self, seat: int) -> None:
        for card in range(len(self.lies_in)):
            if self.lies_in[card] != HIDDEN and not self._viewers_of(card) >> seat & 1:
                self.lies_in[card] = HIDDEN

    def _fits(self, card: int, pile: int) -> bool:
        return not self.voids[pile] >> self.suit[card] & 1

    def _deal_hidden(self, seat: int, rng: int) -> None:
        """Deals the cards that a seat does not see to the piles that it does not see."""
        cards = self._shuffled(where(self, self.lies_in, HIDDEN), seat, rng)
        for _ in range(_FRESH_DEALS):
            if all(self._fits(card, self.lies_in[card]) for card in cards):
                return
            self._shuffled(cards, seat, rng)
        # Each swap leaves a fitting card in the misfit's place, so the misfit moves on or is gone.
        for first in cards:
            card = first
            while not self._fits(card, self.lies_in[card]):
                other = cards[random_below(rng, len(cards))]
                if self._fits(other, self.lies_in[card]):
                    self._swap(card, other)
        for _ in range(8 * len(cards)):
            card, other = cards[random_below(rng, len(cards))], cards[random_below(rng, len(cards))]
            if self._fits(card, self.lies_in[other]) and self._fits(other, self.lies_in[card]):
                self._swap(card, other)

    def _swap(self, card: int, other: int) -> None:
        self.lies_in[card], self.lies_in[other] = self.lies_in[other], self.lies_in[card]

    def _shuffled(self, cards: Sequence[int], seat: int, rng: int) -> Sequence[int]:
        dealt = 0
        for pile in range(len(self.viewers)):
            for _ in range(0 if self.viewers[pile] >> seat & 1 else self.sizes[pile]):
                self.lies_in[cards[dealt]] = pile
                self._swap(cards[dealt], cards[random_below(rng, dealt + 1)])
                dealt += 1
        return cards


class Dice(Part):
    """Dice that are thrown together. A Roll is their total, and `ways[total]` is its weight."""

    _advice = "to throw dice, let `legal` yield a move marked @chance for each of dice.rolls"

    def __init__(self, count: int = 1, sides: int = 6) -> None:
        if count < 1 or sides < 2 or sides ** min(count, 31) >= 2**31:
            raise ValueError("there must be dice of two or more sides, with fewer than 2**31 throws")
        ways = [1]
        for _ in range(count):
            ways = [sum(ways[max(total - sides, 0) : total]) for total in range(len(ways) + sides)]
        self.sides = sides
        self.ways: Sequence[int] = Table(ways)
        self.rolls: Sequence[int] = Table(range(count, count * sides + 1))
