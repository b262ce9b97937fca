"""The forward model: any game of Marathon's, a move at a time."""

from __future__ import annotations

import ctypes
import operator
import os
import weakref
from collections.abc import Iterable
from ctypes import byref, c_double, c_uint32, c_void_p
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from ._library import checked, encoded, failure, handle_of, load, text_of, whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .batch import Batch

CHANCE = -1  # as `State.player`

_library = load()
_apply = _library.marathon_state_apply
_copy = _library.marathon_state_copy
_playouts = _library.marathon_state_playouts

# Places in struct marathon_state, in words, and the values of enum marathon_fact.
_PLAYER, _COUNT, _MOVES = 0, 1, 6
_STATE_BYTES, _SEATS, _HAS_CHANCE, _HIDES, _MOVE_NUMBERS, _PLANES = range(6)
_OVER = 2**32 - 2

_Payoffs = c_double * 8


def game(
    spec: str, *, plugins: Iterable[str | os.PathLike[str]] = (), seed: int | None = None
) -> Variant:
    """Opens a game, such as "hex:size=7". With a seed, all that it draws at random repeats."""
    if isinstance(plugins, (str, os.PathLike)):
        plugins = [plugins]
    paths = [encoded(path) for path in plugins]
    array = (ctypes.c_char_p * (len(paths) + 1))(*paths)
    variant = Variant(handle_of(_library.marathon_game_open(encoded(spec), array)))
    variant.seed(int.from_bytes(os.urandom(8), "little") if seed is None else seed)
    return variant


class Variant:
    """A game with its parameters set. `marathon.game` makes one."""

    def __init__(self, handle: c_void_p) -> None:
        if not isinstance(handle, c_void_p):
            raise TypeError("marathon.game(SPEC) opens a game")
        self._handle = handle
        weakref.finalize(self, _library.marathon_game_free, handle).atexit = False
        self._block = c_uint32 * (self._fact(_STATE_BYTES) // 4 + 1)
        self._agents: dict[str, int] = {}
        self.spec = text_of(_library.marathon_game_spec(handle))
        self.seats = self._fact(_SEATS)
        self.has_chance = bool(self._fact(_HAS_CHANCE))
        self.hides = bool(self._fact(_HIDES))
        limits = _Payoffs()
        checked(_library.marathon_game_payoff_range(handle, limits))
        self.payoff_range: tuple[float, float] = (limits[0], limits[1])

    def __repr__(self) -> str:
        return f"marathon.game({self.spec!r})"

    def __deepcopy__(self, _: object) -> Variant:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a game cannot be pickled or copied; pass its spec, and open it again")

    def seed(self, seed: int) -> None:
        """Restarts the stream on which playouts, random moves, resamples and agents draw."""
        _library.marathon_game_seed(self._handle, operator.index(seed) % 2**64)

    def start(self, position: str | None = None) -> State:
        """The first state, or a position in the game's notation, such as a FEN."""
        block = self._block()
        text = None if position is None else encoded(position)
        checked(_library.marathon_state_start(self._handle, text, block))
        return _state(self, block)

    @cached_property
    def move_numbers(self) -> int:
        """Every move's number is below this."""
        return self._fact(_MOVE_NUMBERS)

    @cached_property
    def tensor_shape(self) -> tuple[int, int, int]:
        """Planes, rows and columns."""
        return self._fact(_PLANES), self._fact(_PLANES + 1), self._fact(_PLANES + 2)

    def agent(self, spec: str) -> BuiltInAgent:
        """One of Marathon's agents, such as "uct:playouts=100"."""
        if spec not in self._agents:
            self._agents[spec] = checked(_library.marathon_game_agent(self._handle, encoded(spec)))
        return BuiltInAgent(self, spec)

    def batch(self, count: int, *, max_plies: int = 2500) -> Batch:
        """Many states, which step at once."""
        from .batch import Batch

        return Batch(self, count, max_plies=max_plies)

    def _fact(self, fact: int) -> int:
        return checked(_library.marathon_game_fact(self._handle, fact))

    def _load(self, address: int) -> State:
        block = self._block()
        checked(_library.marathon_state_load(self._handle, c_void_p(address), block))
        return _state(self, block)


class State:
    """A position. Moves are ints whose meaning is the game's; `text` names one."""

    __slots__ = ("_game", "_block")
    _game: Variant
    _block: Any

    def __init__(self) -> None:
        raise TypeError("marathon.game(SPEC).start() makes a state")

    @property
    def game(self) -> Variant:
        return self._game

    @property
    def player(self) -> int:
        """The seat to move, from 0; CHANCE; or -2 once the game is over."""
        player: int = self._block[_PLAYER]
        return player if player < 8 else player - 2**32

    @property
    def is_over(self) -> bool:
        is_over: bool = self._block[_PLAYER] == _OVER
        return is_over

    @property
    def is_chance(self) -> bool:
        return self.player == CHANCE

    def legal(self) -> list[int]:
        """A new list, in a fixed order. It is empty once the game is over."""
        block = self._block
        moves: list[int] = block[_MOVES : _MOVES + block[_COUNT]]
        return moves

    def apply(self, move: int | str) -> None:
        """Makes a legal move, which may be given as text."""
        if type(move) is not int or not 0 <= move <= 0x3FFFFFFF:
            return self._apply_other(move)
        if _apply(self._block, move):
            raise failure()

    def _apply_other(self, move: int | str) -> None:
        checked(_apply(self._block, _move(self.parse(move) if isinstance(move, str) else move)))

    def copy(self) -> State:
        block = self._game._block()
        if _copy(self._block, block):
            raise failure()
        return _state(self._game, block)

    __copy__ = copy

    def __deepcopy__(self, _: object) -> State:
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a state cannot be pickled; pass its moves, and apply them again")

    def __str__(self) -> str:
        return text_of(_library.marathon_state_print(self._block))

    def __repr__(self) -> str:
        turn = {CHANCE: "chance to move", -2: "over", -3: "failed"}.get(self.player)
        return f"<State of {self._game.spec}, {turn or f'seat {self.player} to move'}>"

    def text(self, move: int) -> str:
        """The name of a legal move."""
        return text_of(_library.marathon_state_text(self._block, _move(move)))

    def parse(self, text: str) -> int:
        """The legal move of that name."""
        return checked(_library.marathon_state_parse(self._block, encoded(text)))

    def payoffs(self) -> tuple[float, ...]:
        """What each seat gets from a finished game."""
        payoffs = _Payoffs()
        checked(_library.marathon_state_payoffs(self._block, payoffs))
        return tuple(payoffs[: self._game.seats])

    def playouts(self, count: int = 1) -> tuple[float, ...]:
        """Each seat's mean payoff in so many random games from here. The state stays as it is."""
        means = _Payoffs()
        if _playouts(self._block, whole(count, "count"), means):
            raise failure()
        return tuple(means[: self._game.seats])

    def random_move(self) -> int:
        """A legal move: any alike for a seat, and by its odds for chance."""
        return checked(_library.marathon_state_draw(self._block))

    def odds(self) -> list[float]:
        """The probability that `random_move` gives each legal move."""
        weights = (c_uint32 * self._block[_COUNT])()
        checked(_library.marathon_state_weights(self._block, weights))
        total = sum(weights)
        return [weight / total for weight in weights]

    def key(self, seat: int | None = None) -> int:
        """A 64-bit hash of the state or, with a seat, of all that this seat knows."""
        key = ctypes.c_uint64()
        who = -1 if seat is None else self._seat(seat)
        checked(_library.marathon_state_key(self._block, who, byref(key)))
        return key.value

    def observe(self, seat: int | None = None) -> State:
        """What a seat may see, by default the one to move. With cards blanked, it cannot be played."""
        block = self._game._block()
        checked(_library.marathon_state_observe(self._block, self._seat(seat), block))
        return _state(self._game, block)

    def resample(self, seat: int | None = None) -> State:
        """A state that the seat cannot tell from this one, with what is hidden drawn anew."""
        block = self._game._block()
        checked(_library.marathon_state_resample(self._block, self._seat(seat), block))
        return _state(self._game, block)

    def tensor(self, seat: int | None = None) -> NDArray[np.float32]:
        """What a seat may see, in the game's `tensor_shape`."""
        import numpy as np

        tensor = np.empty(self._game.tensor_shape, np.float32)
        address = c_void_p(tensor.ctypes.data)
        checked(_library.marathon_state_tensor(self._block, self._seat(seat), address))
        return tensor

    def numbers(self) -> list[int]:
        """The number of each of a seat's legal moves, in the order of `legal`."""
        numbers = (ctypes.c_int32 * self._block[_COUNT])()
        checked(_library.marathon_state_numbers(self._block, numbers))
        return list(numbers)

    def _seat(self, seat: int | None) -> int:
        seat = self.player if seat is None else operator.index(seat)
        if not 0 <= seat < self._game.seats:
            raise ValueError(f"name a seat, from 0 to {self._game.seats - 1}")
        return seat


class BuiltInAgent:
    """An agent of Marathon's own. It keeps nothing between calls. `Variant.agent` makes one."""

    def __init__(self, variant: Variant, spec: str) -> None:
        self._variant, self._number = variant, variant._agents[spec]
        self.spec = spec
        self.value = float("nan")  # of its last move, from -1 to 1 for the mover, if it gave one

    def choose(self, state: State) -> int:
        """Its move. It sees only what the seat to move may see."""
        if state.game is not self._variant:
            raise ValueError("the state and the agent must come from one call of marathon.game")
        value = c_double()
        move = checked(_library.marathon_state_ask(state._block, self._number, byref(value)))
        self.value = value.value
        return move


def _state(variant: Variant, block: Any) -> State:
    state = object.__new__(State)
    state._game = variant
    state._block = block
    return state


def _move(move: int) -> c_uint32:
    if not 0 <= operator.index(move) < 2**32:
        raise ValueError(f"{move} is not a legal move here")
    return c_uint32(operator.index(move))
