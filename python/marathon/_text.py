"""A game's states and moves as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ._boards import EMPTY, HEXAGON, Board, Grid
from ._cards import Pile
from ._layout import Layout
from ._step_functions import CHANCE
from ._rows import HIDDEN, NONE
from ._rules import DRAWN, SCORED, WON, Card, Field, Site

_MARKS = "XOABCDEF#"  # by owner
_SEATS = "First Second Third Fourth Fifth Sixth Seventh Eighth".split()


def _name(layout: Layout, kind: str, value: int) -> str:
    things = layout.board if kind == "Site" else layout.deck if kind == "Card" else None
    return things.names[value] if things is not None and 0 <= value < len(things.names) else str(value)


def _spell(layout: Layout, move: int) -> tuple[str, str]:
    """The short form, which may be that of a move of another kind, and the long one."""
    index, values = layout.numbering.decode(move)
    kind = layout.numbering.kinds[index]
    name, types = kind.name.rstrip("_"), list(kind.arguments.values())
    words = [_name(layout, *argument) for argument in zip(types, values)]
    on_grid = set(types) == {"Site"} and isinstance(layout.board, Grid)
    short = ("" if on_grid else "-").join(words)
    long = f"{name}:{short}" if words else name
    return short if {"Site", "Card", "Roll"} & set(types) else long, long


def move_text(layout: Layout, move: int) -> str:
    short, long = _spell(layout, move)
    numbering, game = layout.numbering, layout.game
    if short == long or len(numbering.kinds) == 1:
        return short
    index = numbering.decode(move)[0]
    own = range(numbering.firsts[index], numbering.firsts[index + 1])
    rivals = (other for other in game._moves.cells[: game._count] if other not in own)
    return long if any(_spell(layout, other)[0].lower() == short.lower() for other in rivals) else short


def _sign(board: Board, site: int) -> str:
    return "." if board[site] == EMPTY else _MARKS[board[site]] + board.signs[board.kind(site)]


def _draw_grid(board: Grid) -> Iterator[str]:
    slanted = board.shape == HEXAGON
    width = 1 + max(map(len, board.signs)) + 1
    width += slanted and width % 2
    letters = (chr(ord("a") + column) for column in range(len(board.grid[0])))
    yield "   " + "".join(letter.ljust(width) for letter in letters)
    rows = list(enumerate(board.grid))
    for row, sites in rows if slanted else reversed(rows):
        cells = "".join((" " if site == NONE else _sign(board, site)).ljust(width) for site in sites)
        yield f"{row + 1:{2 + slanted * (row + 1) * width // 2}} {cells}"


def _draw_graph(board: Board) -> Iterator[str]:
    labels = [f"{board.names[site]}:{_sign(board, site)}" for site in board.sites]
    width = max(map(len, board.names)) + max(map(len, board.signs)) + 3
    xs = sorted({round(x, 2) for x, _ in board.places})
    for y in sorted({round(y, 2) for _, y in board.places}):
        row = {round(x, 2): label for (x, at), label in zip(board.places, labels) if round(at, 2) == y}
        yield "".join(row.get(x, "").ljust(width) for x in xs)


def _show_pile(layout: Layout, pile: Pile) -> str:
    cards = [_name(layout, "Card", card) for card in pile]
    if pile is layout.deck or len(cards) < len(pile):
        return f"{len(pile)} face down"
    return " ".join(cards) or "-"


def _show_field(layout: Layout, field: Field, value: Any) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, int):
        between = " " if all(isinstance(item, int) for item in value) else " | "
        return between.join(_show_field(layout, field, item) for item in value)
    if value == HIDDEN:
        return "?"
    if isinstance(field.start, bool):
        return "yes" if value else "no"
    kind = {Site: "Site", Card: "Card"}.get(field.holds, "")
    return "-" if value == NONE and (kind or field.starts_unset) else _name(layout, kind, value)


def _describe(layout: Layout) -> Iterator[str]:
    game, board = layout.game, layout.board
    if board:
        yield from _draw_grid(board) if isinstance(board, Grid) else _draw_graph(board)
    for name, value in vars(game).items():
        piles = value if isinstance(value, tuple) else [value]
        if not name.startswith("_") and piles and all(isinstance(pile, Pile) for pile in piles):
            yield f"{name}: {' | '.join(_show_pile(layout, pile) for pile in piles)}"
    for name, field in layout.fields.items():
        if not name.startswith("_"):
            yield f"{name}: {_show_field(layout, field, getattr(game, name))}"


def _status(layout: Layout) -> str:
    game = layout.game
    seat = game._subject if game.is_over else game.player
    who = f"{_SEATS[seat]} player" + (f" ({_MARKS[seat]})" if layout.board else "")
    if not game.is_over:
        return "Chance to move" if game._status == CHANCE else f"{who} to move"
    ending = layout.endings[game._ending]
    if game._result == SCORED or game.stakes:
        scores = ", ".join(f"{game.score(seat):g}" for seat in range(game.players))
        return f"Scores: {scores} ({ending})"
    if game._result == DRAWN:
        return f"Draw: {ending}"
    return f"{who} {'wins' if game._result == WON else 'loses'}: {ending}"


def state_text(layout: Layout) -> str:
    """A game's own `__str__` takes the place of all but the last line."""
    is_own = getattr(type(layout.game), "__str__") is not object.__str__
    lines = str(layout.game).splitlines() if is_own else list(_describe(layout))
    return "".join(f"{line.rstrip()}\n" for line in [*lines, _status(layout)])
