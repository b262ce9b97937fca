"""A game's class as facts and steps. engines/python/game_contract.h says what each step does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ._params import Parametrized

# Every game has those up to `move_text`. Without `finish` the core plays out step by step, and
# without `hash` it hashes the state's bytes. `finish` must play as playout_loop_finish does.
STEPS = """start player legal apply payoffs print move_text finish hash weight score heuristic pieces
move_facts ending observe resample sees end_name move_kinds""".split()
FAILED = -3

# Takes the state's address, the argument and the address of `out`.
PlainStep = Callable[[int, int, int], int]


class Game(Parametrized):
    """A game's file holds one subclass of this."""


class NotCompiled(Exception):
    """Its text is the notice: that Numba is missing, or which FILE:LINE it refuses and why."""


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
        self.facts: dict[str, Any] = {}
        self.plain: dict[str, PlainStep] = {}

    def compile(self) -> tuple[int, dict[str, int]]:
        """The address of `rules`, and those of compiled python_steps by name, valid while this
        object lives. A step that is left out runs plain. A compiled one prints nothing when it
        fails, and returns FAILED. Processes that ask at once wait for one of them to compile."""
        raise NotCompiled("Numba is missing")
