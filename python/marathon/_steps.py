"""A game's class as facts and steps. engines/python/game_contract.h says what each step does."""

from __future__ import annotations

import ctypes
import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

from . import _moves, _step_functions, _text
from ._compile import NotCompiled, compiled_step, stack_address
from ._constants import ConstantWatch
from ._layout import Cell, Layout
from ._rows import Part, Row, WrongYield
from ._rules import Game
from ._shape import Rules

__all__ = ["FAILED", "STEPS", "Game", "NotCompiled", "PlainStep", "Steps"]

# Every game has those up to `move_text`. Without `finish` the core plays out step by step, and
# without `hash` it hashes the state's bytes. `finish` must play as playout_loop_finish does.
STEPS = """start player legal apply payoffs print move_text finish hash weight score heuristic pieces
move_facts ending observe resample sees end_name move_kinds""".split()
FAILED = -3

# Takes the state's address, the argument and the address of `out`.
PlainStep = Callable[[int, int, int], int]

_CHANGING = {"start", "apply", "finish", "observe", "resample"}
_TEXT_SIZES = {"print": 1 << 15, "move_text": 96}
_FAMILIES = "Line Connection EliminatePieces NoOwnPieces Fill Reach Scoring NoMoves Pattern".split()
_TAGS = {"pass": _step_functions.PASS, "swap": _step_functions.SWAP}
_LARGEST_MOVE_RANGE = 1 << 16  # since searches keep tables by move


def _overrides(game: Game, method: str) -> bool:
    return getattr(type(game), method) is not getattr(Game, method)


def _payoff_range(game: Game) -> list[float] | None:
    if game.stakes is None:
        return [-1, 1, (2 - game.players) / game.players] if game.players > 2 else None
    if len(game.stakes) not in (2, 3) or not game.stakes[0] < game.stakes[1]:
        raise ValueError("stakes must be the least score and the most, as in stakes = (0, 26)")
    least, most, *even = map(float, game.stakes)
    return [least, most, *(even or [0 if least < 0 < most else (least + most) / 2])]


def _family(concept: str) -> int:
    """By the numbers of enum end_family."""
    name = re.sub(r"(Win|Loss|End)$", "", concept)
    return _FAMILIES.index(name) + 1 if name in _FAMILIES else 0


def _concepts(layout: Layout) -> str | None:
    """None, for unknown, if the game declares none."""
    game = layout.game
    if not game.concepts and not game.endings:
        return None
    ends = [concept for name, concept in game.endings.items() if name not in game.unused]
    implied = [
        *(family for family in ("Line", "Connection") if any(e.startswith(family) for e in ends)),
        layout.board.concept if layout.board else "",
        "Card" if layout.deck is not None else "",
        "DiceD6" if layout.dice and layout.dice.sides == 6 else "",
    ]
    return " ".join(" ".join([*implied, *ends, game.concepts]).split())


def _fields(layout: Layout) -> list[tuple[str, int, int]]:
    """The name, offset and size in bytes of what the state holds, for `marathon check`."""
    members = vars(type(layout.game)).items()
    places = [(name, cell.offset, 1) for name, cell in members if isinstance(cell, Cell)]
    for name, field in layout.fields.items():
        places += [(name, row.offset, len(row)) for row in field.rows if field.depth]
    for name, part in vars(layout.game).items():
        rows = [part, *vars(part).values()] if isinstance(part, Part) else []
        places += [(name, row.offset, len(row)) for row in rows if isinstance(row, Row)]
    return [(f"self.{name}", 4 * offset, 4 * size) for name, offset, size in places]


def _facts(layout: Layout) -> dict[str, Any]:
    game, board, moves = layout.game, layout.board, layout.numbering.range
    if unknown := set(game.unused) - {*layout.endings, *layout.kind_names}:
        raise ValueError(f"`unused` lists {min(unknown)!r}, which is no ending or kind of move")
    if not _overrides(game, "score") and (game.stakes or layout.reading.counts_score):
        raise ValueError("stakes and self.end() need a method score(self, seat)")
    payoff_range = _payoff_range(game)
    spread = payoff_range[1] - payoff_range[0] if payoff_range and game.stakes else None
    facts = {
        "state_size": 4 * len(layout.cells),
        "fields": _fields(layout),
        "max_moves": layout.max_moves,
        "players": game.players,
        "has_chance": any(kind.by_chance for kind in layout.reading.kinds),
        "has_stakes": game.stakes is not None,
        "payoff_range": payoff_range,
        "score_scale": game.winning_lead or spread,
        "move_range": moves if moves <= _LARGEST_MOVE_RANGE else 0,
        "move_tags": _step_functions.ALL_TAGS,
        "tags_are_guessed": True,
        "concepts": _concepts(layout),
        "endings": ["" if name in game.unused else name for name in layout.endings],
        "move_kinds": ["" if name in game.unused else name for name in layout.kind_names],
    }
    if board:
        facts["sites"] = [[*at, board.shape, name] for at, name in zip(board.places, board.names)]
        facts["links"] = [list(link) for link in board.links]
        facts["piece_types"] = game.players * len(board.signs)
    return {name: fact for name, fact in facts.items() if fact is not None}


def _choose_steps(layout: Layout) -> dict[str, str]:
    """For each step that the game has and that can be compiled, its function in _step_functions.py."""
    game, kinds = layout.game, layout.reading.kinds
    # A secret choice may show in part, as when it wins a round, and `sees` cannot say that.
    chooses_in_secret = any(kind.is_secret(layout.secrets) and not kind.by_chance for kind in kinds)
    optional = {
        "weight": game._is_weighted,
        "score": _overrides(game, "score"),
        "heuristic": _overrides(game, "heuristic"),
        "pieces": bool(layout.board),
        "observe": layout.hides,
        "resample": layout.hides,
        "sees": layout.hides and not chooses_in_secret,
    }
    steps = {name: name for name in STEPS if name not in _TEXT_SIZES and optional.get(name, True)}
    return {**steps, "move_facts": "board_move_facts"} if layout.board else steps


@functools.lru_cache(maxsize=None)
def _dispatcher(steps: tuple[tuple[str, str], ...]) -> Any:
    lines = ["def _step(self, number, argument, out):"]
    for name, function in steps:
        lines += [f"    if number == {STEPS.index(name)}: return {function}(self, argument, out)"]
    return _moves.define([*lines, f"    return {FAILED}"], vars(_step_functions))["_step"]


class Steps:
    """One variant. Making it imports no Numba and compiles nothing, since plans make thousands.

    `facts` is JSON, named as in struct variant. It has state_size and max_moves, and may have
    players, has_chance, has_stakes, score_scale, move_range, move_tags, tags_are_guessed,
    start_hand, piece_types, concepts, and:

        payoff_range  [least, most, even]; leave it out if one or two seats just win, draw or lose
        sites         [[x, y, enum site_shape, name], ...]
        links         [[from, to], ...]
        endings       [name, ...]
        move_kinds    [name, ...]

    `plain` has every step that the game has, by name. They raise what the user's code raises.
    """

    def __init__(self, subclass: type[Game], settings: Mapping[str, Any], name: str, text: str):
        """`name` is the file's in tracebacks, and `text` its source; it may be on no disk here."""
        self._name = name
        self._layout = layout = Layout(subclass, settings)
        self.facts = _facts(layout)
        game, kinds = layout.game, layout.reading.kinds
        rolls = ["Roll" in kind.arguments.values() for kind in kinds]
        least, most, _ = self.facts.get("payoff_range", (-1, 1, 0))
        layout.share(
            _everyone=(1 << game.players) - 1,
            _has_stakes=game.stakes is not None,
            _least=float(least),
            _most=float(most),
            _has_notes=bool(layout.reading.notes),
            _is_weighted=any(rolls) or any(kind.weight for kind in kinds),
            _families=[_family(game.endings.get(ending, "")) for ending in layout.endings],
            _tags=[
                _step_functions.ROLL if is_roll else _TAGS.get(kind.name.rstrip("_"), 0)
                for kind, is_roll in zip(kinds, rolls)
            ],
        )
        self._chosen = _choose_steps(layout)
        self.plain: dict[str, PlainStep] = {
            step: functools.partial(self._run, step) for step in [*self._chosen, *_TEXT_SIZES]
        }
        self._watch = ConstantWatch(layout)
        self._try_start()

    def _try_start(self) -> None:
        """Compiled code would take any number for a move. Other faults are found in their turn."""
        cells = self._layout.cells
        start = cells[:]
        try:
            _step_functions.start(self._layout.game, 0, 0)
        except WrongYield:
            raise
        except Exception:
            pass
        memoryview(cells)[:] = memoryview(start)

    def _run(self, step: str, state: int, argument: int, out: int) -> int:
        layout = self._layout
        own, size = layout.cells.buffer_info()[0], 4 * len(layout.cells)
        ctypes.memmove(own, state, size)
        if step in _TEXT_SIZES:
            text = _text.state_text(layout) if step == "print" else _text.move_text(layout, argument)
            if len(data := text.encode("utf-8", "replace")) >= _TEXT_SIZES[step]:
                raise ValueError(f"{text[:20]!r}... is over {_TEXT_SIZES[step] - 1} bytes long")
            ctypes.memmove(out, data + b"\0", len(data) + 1)
            return len(data)
        self._watch.before_step()
        result: int = getattr(_step_functions, self._chosen[step])(layout.game, argument, out)
        if step in _CHANGING:
            self._watch.after_step()
            ctypes.memmove(state, own, size)
        return result

    def compile(self) -> tuple[int, dict[str, int]]:
        """The address of `rules`, and those of compiled python_steps by name, valid while this
        object lives. A step that is left out runs plain. A compiled one prints nothing when it
        fails, and returns FAILED. Processes that ask at once wait for one of them to compile."""
        in_play = type(self._layout.game)
        in_play._step = _dispatcher(tuple(self._chosen.items()))
        self._rules = rules = Rules(self._layout)
        address = compiled_step(rules, self._name)
        return rules.hold("q", [stack_address(), *rules.words]), dict.fromkeys(self._chosen, address)
