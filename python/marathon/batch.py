"""Many states at once, in numpy arrays, for reinforcement learning."""

from __future__ import annotations

import weakref
from ctypes import c_void_p
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import checked, handle_of, load, whole
from .model import State, Variant, _state

_library = load()


class Batch:
    """States in each of which a seat is to move. Moves are given by their numbers.

    Chance moves by itself, and a game that ends starts again. Every array is a new one.
    """

    def __init__(self, variant: Variant, count: int, *, max_plies: int = 2500) -> None:
        sizes = whole(count, "count"), whole(max_plies, "max_plies")
        self._game, self._count = variant, sizes[0].value
        self._handle = handle_of(_library.marathon_batch_open(variant._handle, *sizes))
        weakref.finalize(self, _library.marathon_batch_free, self._handle).atexit = False

    def __len__(self) -> int:
        return self._count

    def __reduce__(self) -> NoReturn:
        raise TypeError("a batch cannot be pickled or copied")

    def __getitem__(self, row: int) -> State:
        """A copy of one state."""
        block = self._game._block()
        checked(_library.marathon_batch_state(self._handle, range(self._count)[row], block))
        return _state(self._game, block)

    def players(self) -> NDArray[np.int8]:
        """The seat to move in each."""
        return self._fill(_library.marathon_batch_players, np.int8)

    def legal(self) -> NDArray[np.bool_]:
        """For each state and move number, whether that is legal."""
        return self._fill(_library.marathon_batch_legal, np.bool_, self._game.move_numbers)

    def tensors(self) -> NDArray[np.float32]:
        """What the seat to move sees of each."""
        return self._fill(_library.marathon_batch_tensors, np.float32, *self._game.tensor_shape)

    def random_numbers(self) -> NDArray[np.int64]:
        """The number of a random legal move for each."""
        return self._fill(_library.marathon_batch_draw, np.int64)

    def step(self, numbers: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Makes a move in each. Gives each seat's payoff, 0 while a game goes on, and which ended."""
        given = np.asarray(numbers)
        if given.shape != (self._count,) or given.dtype.kind not in "iu":
            raise ValueError(f"step takes {self._count} integers, not {given.dtype} {given.shape}")
        given = np.ascontiguousarray(given, np.int64)
        payoffs = np.zeros((self._count, self._game.seats), np.float32)
        ended = np.zeros(self._count, np.bool_)
        checked(_library.marathon_batch_step(self._handle, *map(_address, (given, payoffs, ended))))
        return payoffs, ended

    def _fill(self, call: Any, kind: Any, *shape: int) -> NDArray[Any]:
        array = np.zeros((self._count, *shape), kind)
        checked(call(self._handle, _address(array)))
        return array


def _address(array: NDArray[Any]) -> c_void_p:
    return c_void_p(array.ctypes.data)
