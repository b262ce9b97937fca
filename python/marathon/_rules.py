"""What a designer's class is made of: the base class, fields, and kinds of move."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Union, overload

from ._params import Parametrized
from ._rows import NONE, Part, Row, not_whole

# What a move's arguments may be, besides plain numbers.
Site = Annotated[int, "Site"]
Card = Annotated[int, "Card"]
Roll = Annotated[int, "Roll"]
Seat = Annotated[int, "Seat"]
Moves = Iterable[int]

EVERYONE = range(8)
NOBODY = range(0)
OWNER = "owner"  # of a list with an entry for each seat

Viewers = Union[int, str, Iterable[int]]

# How a game ended, for the seat that the rule speaks of.
LOST, DRAWN, WON, SCORED = -1, 0, 1, 2


def mask_of(seen_by: Viewers) -> int:
    seats = [seen_by] if isinstance(seen_by, (int, str)) else list(seen_by)
    if not all(seat in EVERYONE for seat in seats):
        raise ValueError(f"seen_by must be a seat, a list of seats or NOBODY, not {seen_by!r}")
    return sum(1 << int(seat) for seat in set(seats))


class Field(NamedTuple):
    """What `field` hands to the game, which keeps it and shows the rules only its value."""

    rows: list[Row]
    depth: int  # 0 for one value, 1 for a list, 2 for a list of lists
    start: Any
    seen_by: Viewers
    values: range
    holds: Any

    @property
    def starts_unset(self) -> bool:
        """Then -1 stands for NONE, and is no number."""
        starts = [[[self.start]], [self.start], self.start][self.depth]
        return any(NONE in row for row in starts)


@overload
def field(start: str) -> str: ...
@overload
def field(start: int, *, seen_by: Viewers = ..., values: range = ..., holds: Any = ...) -> int: ...
@overload
def field(
    start: Sequence[int], *, seen_by: Viewers = ..., values: range = ..., holds: Any = ...
) -> Row: ...
@overload
def field(
    start: Sequence[Sequence[int]], *, seen_by: Viewers = ..., values: range = ..., holds: Any = ...
) -> Sequence[Row]: ...
def field(
    start: Any, *, seen_by: Viewers = EVERYONE, values: range = range(0), holds: Any = int
) -> Any:
    """Declares, in `setup`, something that changes in play: a whole number, a truth value or a
    word, a list of numbers, or a list of such lists.

    A secret names who sees it, and the `values` that it may hold, each as likely. Besides those it
    may hold NONE or its start, which all see. `holds` is Site or Card, to print it by name.
    """
    if seen_by != EVERYONE and (not isinstance(values, range) or not values or values.step != 1):
        raise ValueError("a secret field needs the values that it may hold, as in values=range(1, 7)")
    if isinstance(start, str):
        return Field([Row([0])], 0, start, EVERYONE, values, holds)
    if not isinstance(start, Iterable):
        return Field([Row([start])], 0, start, seen_by, values, holds)
    if isinstance(start, (Mapping, set)):
        raise not_whole(start)
    items = list(start)
    if items and all(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        return Field([Row(item) for item in items], 2, items, seen_by, values, holds)
    return Field([Row(items)], 1, items, seen_by, values, holds)


class Kind(NamedTuple):
    """A kind of move."""

    effect: Callable[..., None]
    by_chance: bool
    weight: Callable[..., int] | None
    secret: bool | None


_Marker = Callable[[Callable[..., None]], Callable[..., int]]


@overload
def move(effect: Callable[..., None]) -> Callable[..., int]: ...
@overload
def move(*, secret: bool) -> _Marker: ...
def move(effect: Any = None, *, secret: bool | None = None) -> Any:
    """Marks a method as a kind of move that a player makes. Its body is the move's effect.
    Calling it only names the move, for `legal` to yield. `secret` says whether the others miss it,
    where that should not follow from the secret fields that it sets."""
    if effect is None:
        return lambda effect: Kind(effect, False, None, secret)
    return Kind(effect, False, None, secret)


@overload
def chance(effect: Callable[..., None]) -> Callable[..., int]: ...
@overload
def chance(*, weight: Callable[..., int] = ..., secret: bool = ...) -> _Marker: ...
def chance(effect: Any = None, *, weight: Any = None, secret: bool | None = None) -> Any:
    """Like `move`, for chance. Its moves are equally likely, unless their argument is a Roll or
    `weight` is a method with the same arguments."""
    if effect is None:
        return lambda effect: Kind(effect, True, weight, secret)
    return Kind(effect, True, weight, secret)


class Game(Parametrized, Part, ABC):
    """Subclass this, write `setup` and `legal`, and mark each kind of move with `@move`."""

    players: int = 2
    stakes: Sequence[float] | None = None  # the least and the most score, if scores are payoffs
    winning_lead: float | None = None  # the lead in score that counts as a certain win
    endings: Mapping[str, str] = {}  # the concept of each, such as "LineWin"
    concepts: str = ""  # further static concepts
    unused: Sequence[str] = ()  # endings and kinds of move that this variant switches off
    max_number: int = 127  # that a move may have as an argument
    max_moves: int | None = None  # that are legal at once

    player: int = 0  # whose turn it is, also while chance moves
    next_player: int = 0  # set it in a move, unless the turn passes to the next seat
    is_over: bool = False

    # The rest is Marathon's; _layout.py sets it up.
    _fields: dict[str, Field]
    _endings: Sequence[str]
    _kinds: Sequence[str]
    _ending: int
    _subject: int
    _result: int
    _noted: int

    @abstractmethod
    def setup(self) -> None:
        """Declares the board, cards and fields, as they are at the start. All else that it sets is
        a constant. It runs once for each variant, as plain Python."""

    @abstractmethod
    def legal(self) -> Moves:
        """Yields the legal moves, as in `yield self.place(site)`: a player's, or chance's."""

    def stuck(self) -> None:
        """Ends the game when `legal` yields nothing."""

    def score(self, seat: int) -> float:
        """A seat's points now. More is better."""
        return 0.0

    def heuristic(self) -> float:
        """A quick estimate for the first of two players, strictly between -1 and 1."""
        return 0.0

    def win(self, ending: str = "win", seat: int = NONE) -> None:
        """The game is won by `seat`, or else by the player whose turn it is."""
        self._finish(ending, seat, WON)

    def lose(self, ending: str = "loss", seat: int = NONE) -> None:
        """The game is lost by `seat`, or else by the player whose turn it is."""
        self._finish(ending, seat, LOST)

    def draw(self, ending: str = "draw") -> None:
        self._finish(ending, NONE, DRAWN)

    def end(self, ending: str = "end") -> None:
        """The game is over, and the scores decide."""
        self._finish(ending, NONE, SCORED)

    def note(self, kind: str) -> None:
        """Counts the move that is being made as also of this kind, such as "capture"."""
        self._noted |= 1 << self._kinds.index(kind)

    def _finish(self, ending: str, seat: int, result: int) -> None:
        if not NONE <= seat < self.players:
            raise ValueError(f"there is no seat {seat}")
        if ending not in self._endings:
            raise ValueError(f"the ending {ending!r} must be listed in `endings`")
        if not self.is_over:
            self.is_over = True
            self._ending = self._endings.index(ending)
            self._subject = self.player if seat == NONE else seat
            self._result = result

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            if isinstance(value, Field):
                self._fields[name] = value
                value = (value.start, value.rows[0], value.rows)[value.depth]
            elif name in self._fields and self._fields[name].depth:
                raise AttributeError(f"self.{name} is a field; change its entries one by one")
            object.__setattr__(self, name, value)
