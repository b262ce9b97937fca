"""Runs a game's `setup`, and lays out all that it declares in one flat state of 32-bit cells.

    | history, noted, count | status, player, ... | the game's fields | memos | legal moves |
                            |<---------- what `hash` reads ---------->|

The legal moves are listed as a move is made, since only they tell who is next: a player, chance
or nobody.
"""

from __future__ import annotations

import difflib
import functools
import inspect
from array import array
from collections.abc import Iterator, Mapping
from typing import Any

from . import _moves, _params, _slips, _source
from ._boards import Board, Graph
from ._cards import Deck, Dice
from ._rows import MOST_YIELDED, NONE, SPARE_CELLS, Memo, Part, Row
from ._rows import frozen, not_whole, spelling_of, word_of
from ._rules import EVERYONE, OWNER, Field, Game, mask_of

UNHASHED = ("_history", "_noted", "_count")
_HEADER = (*UNHASHED, "_status", "player", "next_player", "is_over", "_ending", "_subject", "_result")
_MOST_CELLS = 1 << 18
_MOST_NAMES = 32
_USUAL_MAX_MOVES = 256
_USES_DIRECTIONS = {"step", "ray", "run", "line", "between"}


class Cell:
    """A field of one value, as an attribute of a game."""

    def __init__(self, offset: int, kind: type) -> None:
        self.offset = offset
        self.kind = kind

    def __get__(self, game: Any, owner: type) -> Any:
        if game is None:
            return self
        value = game._cells.cells[self.offset]
        return spelling_of(value) if self.kind is str else value

    def __set__(self, game: Any, value: Any) -> None:
        if self.kind is str and not isinstance(value, str):
            raise ValueError(f"this field holds a word, not {value!r}")
        try:
            game._cells.cells[self.offset] = word_of(value) if self.kind is str else value
        except (TypeError, ValueError):
            raise not_whole(value) from None


def _set_in_play(game: Game, name: str, value: Any) -> None:
    cell = getattr(type(game), name, None)
    if isinstance(cell, Cell):
        return cell.__set__(game, value)
    if name in game._fields:
        raise AttributeError(f"self.{name} is a list; change its entries one by one, or use fill()")
    close = difflib.get_close_matches(name, [*game._fields, "next_player"], 1)
    if close and not hasattr(game, name):
        raise AttributeError(f'there is no field self.{name} (did you mean "{close[0]}"?)')
    raise AttributeError(f"self.{name} cannot change in play; in setup, write self.{name} = field(...)")


def _yield_legal(self: Game) -> Iterator[int]:
    moves = self.legal()
    for move in moves:
        yield move


@functools.lru_cache(maxsize=None)
def _read(subclass: type[Game]) -> _source.Reading:
    reading = _source.read(subclass)
    _slips.check(subclass, reading.kinds)
    return reading


@functools.lru_cache(maxsize=None)
def _class_in_play(
    subclass: type[Game], cells: tuple[tuple[str, type], ...], secrets: frozenset[str]
) -> type:
    members = _moves.write_methods(_read(subclass).kinds, secrets)
    members.update({name: Cell(offset, kind) for offset, (name, kind) in enumerate(cells)})
    yields = inspect.isgeneratorfunction(subclass.legal)
    members.update(__setattr__=_set_in_play, _legal=subclass.legal if yields else _yield_legal)
    return type(subclass.__name__, (subclass,), members)


def _gather(value: Any, found: dict[int, Any]) -> None:
    """Finds the parts and rows in a value, and makes constants of the lists in them."""
    if isinstance(value, Field):
        raise TypeError("a field must be an attribute, as in self.bids = field([0] * self.players)")
    if isinstance(value, (Part, Row)) and id(value) not in found:
        found[id(value)] = value
        for name, item in vars(value).items() if isinstance(value, Part) else ():
            vars(value)[name] = frozen(item)
            _gather(vars(value)[name], found)
    elif isinstance(value, tuple) and value and not isinstance(value[0], (int, float, str)):
        for item in value:
            _gather(item, found)


def _secret_cells(name: str, field: Field, offset: int, players: int) -> Iterator[list[int]]:
    """For each cell: its offset, a bit for each seat that sees it, its least value, and how many
    values it has. `offset` is that of a field of one value."""
    rows = [[offset]]
    if field.depth:
        rows = [list(range(row.offset, row.offset + len(row))) for row in field.rows]
    entries = rows if field.depth == 2 else [[cell] for cell in rows[0]]
    if field.seen_by == OWNER and (not field.depth or len(entries) != players):
        raise ValueError(f"self.{name} is seen by its OWNER, so it needs an entry for each seat")
    for seat, entry in enumerate(entries):
        viewers = 1 << seat if field.seen_by == OWNER else mask_of(field.seen_by)
        for cell in entry:
            yield [cell, viewers, field.values.start, len(field.values)]


class Layout:
    """`game` is the designer's object, with its fields in `cells`."""

    def __init__(self, subclass: type[Game], settings: Mapping[str, Any]) -> None:
        self.reading = _read(subclass)
        given = {
            name: type(getattr(subclass, name).default)(value) for name, value in settings.items()
        }
        self.game: Any = _params.build(subclass, given, _fields={})
        game = self.game
        game.setup()
        if type(game.players) is not int or not 1 <= game.players <= len(EVERYONE):
            raise ValueError(f"players must be from 1 to {len(EVERYONE)}, not {game.players!r}")
        if game.player not in range(game.players):
            raise ValueError(f"there is no seat {game.player!r} to move first")
        self.fields: dict[str, Field] = game._fields
        for name in self.fields:
            if hasattr(subclass, name):
                raise ValueError(f"the field `{name}` has the name of a method or a parameter")
        for name in dir(subclass):
            if isinstance(getattr(subclass, name), (Field, Part)):
                raise TypeError(f"`{name}` must be declared in setup, as self.{name}")
        for name in vars(game):
            if any(name == kind.name for kind in self.reading.kinds):
                raise ValueError(f"self.{name} has the name of a move; rename one of them")
        found: dict[int, Any] = {}
        _gather(game, found)
        self.parts = [part for part in found.values() if isinstance(part, Part)]
        self._find_equipment(self.parts)
        self._number_moves()
        self._place([row for row in found.values() if isinstance(row, Row)])

    def _find_equipment(self, parts: list[Any]) -> None:
        decks = [part for part in parts if isinstance(part, Deck)]
        dice = [part for part in parts if isinstance(part, Dice)]
        if len(decks) > 1 or len(dice) > 1:
            raise ValueError("a game has at most one Deck and one Dice")
        self.board = next((part for part in parts if isinstance(part, Board)), None)
        if self.reading.attributes & _USES_DIRECTIONS:
            for graph in (part for part in parts if isinstance(part, Graph)):
                graph.check_directions()
        self.deck = decks[0] if decks else None
        self.dice = dice[0] if dice else None
        self.secrets = {name for name, field in self.fields.items() if field.seen_by != EVERYONE}
        self.hides = bool(self.secrets or decks)

    def _number_moves(self) -> None:
        game, kinds = self.game, self.reading.kinds
        limits = {
            "Site": len(self.board) if self.board else 0,
            "Card": len(self.deck.names) if self.deck is not None else 0,
            "Roll": len(self.dice.ways) if self.dice else 0,
            "Seat": game.players,
            "int": max(game.max_number, 0) + 1,
        }
        self.numbering = _moves.Numbering(kinds, limits)
        usual = max(_USUAL_MAX_MOVES, 2 * limits["Site"], limits["Card"], limits["int"])
        self.max_moves = min(game.max_moves or usual, self.numbering.range)
        if not 1 <= self.max_moves <= MOST_YIELDED:
            raise ValueError(f"max_moves must be from 1 to {MOST_YIELDED}")
        names = [kind.name.rstrip("_") for kind in kinds if not kind.by_chance]
        self.kind_names = names + [name for name in self.reading.notes if name not in names]
        self.endings = list(dict.fromkeys([*game.endings, *self.reading.endings]))
        if not self.endings:
            raise ValueError("the game never ends: no method calls self.win, lose, draw or end")
        if max(len(self.kind_names), len(self.endings)) > _MOST_NAMES:
            raise ValueError(f"a game has at most {_MOST_NAMES} endings, and as many kinds of move")

    def _place(self, rows: list[Row]) -> None:
        game = self.game
        singles = {name: getattr(game, name, 0) for name in _HEADER}
        singles.update({name: getattr(game, name) for name, f in self.fields.items() if not f.depth})
        moves = Row([0] * self.max_moves)
        size = len(singles) + sum(map(len, rows)) + len(moves)
        if size > _MOST_CELLS:
            raise ValueError(f"the state has {size} cells, and the most is {_MOST_CELLS}")
        self.cells = array("i", [0]) * (max(size, size - len(moves) + SPARE_CELLS) + 1 & ~1)
        whole = Row(())
        whole.cells, whole.offset = memoryview(self.cells), 0
        offset = len(singles)
        memos = [row for row in rows if isinstance(row, Memo)]
        for row in [*(row for row in rows if not isinstance(row, Memo)), *memos, moves]:
            view = whole.cells[offset : offset + len(row)]
            view[:] = row.cells
            row.cells, row.offset = view, offset
            offset += len(row)

        kinds = tuple((name, str if isinstance(v, str) else int) for name, v in singles.items())
        game.__class__ = _class_in_play(game.__class__, kinds, frozenset(self.secrets))
        vars(game).update(self.numbering.attributes, _cells=whole, _moves=moves)
        for name, value in singles.items():
            vars(game).pop(name, None)
            setattr(game, name, value)
        secret_cells = [
            cell
            for name, field in self.fields.items()
            if name in self.secrets
            for cell in _secret_cells(
                name, field, NONE if field.depth else list(singles).index(name), game.players
            )
        ]
        deck = Deck("") if self.deck is None else self.deck
        if self.deck is None:  # one without cards, whose rows are empty and so lie anywhere
            deck.sizes = deck.voids = deck.lies_in
            deck.lies_in.offset, deck.viewers = 0, frozen([])
            self.parts.append(deck)
        self.share(
            _start=self.cells,
            _hashed_end=[*memos, moves][0].offset,
            _secrets=[number for cell in secret_cells for number in cell],
            _hides=self.hides,
            _board=self.board,
            _deck=deck,
            _dice=self.dice,
            _endings=self.endings,
            _kinds=self.kind_names,
        )

    def share(self, **constants: Any) -> None:
        """Gives the game constants, for the steps to read."""
        vars(self.game).update({name: frozen(value) for name, value in constants.items()})
