"""Agents that users write. engines/python/python_agent.c is the other half."""

from __future__ import annotations

import ctypes
import math
import operator
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from ._library import GameError, handle_of, load
from ._params import Parametrized, build
from .model import State, Variant

_library = load()

# By the numbers of enum trial_end.
_ENDS = "rules,capped,resigned,illegal move,timeout,crash,protocol error,,adjudicated,lost on time"
_RESIGNED, _ILLEGAL_MOVE, _UNAVAILABLE = 2, 3, 7


class Ending(NamedTuple):
    """How a trial ended."""

    payoffs: tuple[float, ...]  # by seat
    end: str  # as in `Results.trials`: "rules", "capped", "resigned", ...
    state: State | None  # the last; None in a game that hides anything


class Agent(Parametrized, ABC):
    """Subclass this, and write `choose`. Each trial gets a new instance."""

    RESIGN = -1  # what `choose` returns to give up

    game: Variant
    seat: int
    time_left: float | None = None  # seconds on its clock as `choose` begins, if it has one

    _report: tuple[float, int, int] | None = None

    @abstractmethod
    def choose(self, state: State, rng: random.Random) -> int:
        """Returns one of `state.legal()`. The state is its own copy."""

    def tell(self, state: State, move: int) -> None:
        """Hears of each move, its own too, about to be made in `state`. Not in a game that hides."""

    def finish(self, ending: Ending) -> None:
        """Hears how the trial ended."""

    def report(self, *, value: float = math.nan, playouts: int = 0, nodes: int = 0) -> None:
        """In `choose`: the work done, and the move's value from -1 to 1, for the results."""
        if abs(value) > 1 or not (0 <= playouts < 2**48 and 0 <= nodes < 2**48):
            raise ValueError("value must be from -1 to 1, and playouts and nodes must be counts")
        self._report = float(value), int(playouts), int(nodes)


BASE = Agent


class _Exchange(ctypes.Structure):
    _fields_ = [
        ("variant", ctypes.c_void_p),
        ("state", ctypes.c_void_p),
        ("seed", ctypes.c_uint64),
        ("time_left", ctypes.c_double),
        ("value", ctypes.c_double),
        ("nodes", ctypes.c_int64),
        ("playouts", ctypes.c_int64),
        ("payoffs", ctypes.c_double * 8),
        ("seat", ctypes.c_int32),
        ("player", ctypes.c_int32),
        ("end", ctypes.c_int32),
        ("move", ctypes.c_uint32),
        ("listens", ctypes.c_bool),
    ]


class Adapter:
    """What the core calls."""

    def __init__(self, subclass: type[Agent], settings: Mapping[str, Any], data: int) -> None:
        self.subclass, self.settings = subclass, settings
        self.exchange = _Exchange.from_address(data)
        self.exchange.listens = subclass.tell is not Agent.tell
        variant = ctypes.c_void_p(self.exchange.variant)
        self.game = Variant(handle_of(_library.marathon_game_borrow(variant)))
        self.agent: Agent | None = None
        self.rng = random.Random(0)
        self.is_seeded = False

    def start(self) -> None:
        self.agent, self.is_seeded = None, False
        self.game.seed(0)  # for what it draws before its first turn
        self.agent = build(self.subclass, self.settings, game=self.game, seat=self.exchange.seat)

    def tell(self) -> None:
        assert self.agent is not None
        self.agent.tell(self.game._load(self.exchange.state), self.exchange.move)

    def choose(self) -> None:
        agent, exchange = self.agent, self.exchange
        assert agent is not None
        if not self.is_seeded:  # once, since it costs as much as several moves
            self.rng.seed(exchange.seed)
            self.game.seed(self.rng.getrandbits(64))
            self.is_seeded = True
        if exchange.time_left == exchange.time_left:
            agent.time_left = exchange.time_left
        try:
            answer = agent.choose(self.game._load(exchange.state), self.rng)
        except GameError:
            exchange.end = _UNAVAILABLE
            raise
        if agent._report:
            exchange.value, exchange.playouts, exchange.nodes = agent._report
            agent._report = None
        try:
            move = operator.index(answer)
        except TypeError:
            raise TypeError(f"choose must return one of state.legal(), not {answer!r}") from None
        if 0 <= move < 2**32:
            exchange.move = move
        else:
            exchange.end = _RESIGNED if move == Agent.RESIGN else _ILLEGAL_MOVE

    def finish(self) -> None:
        exchange = self.exchange
        if self.agent is not None and self.subclass.finish is not Agent.finish:
            state = self.game._load(exchange.state) if exchange.state else None
            payoffs = tuple(exchange.payoffs[: self.game.seats])
            self.agent.finish(Ending(payoffs, _ENDS.split(",")[exchange.end], state))

    def close(self) -> None:
        _library.marathon_game_close(self.game._handle)
