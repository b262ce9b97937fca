"""The network that guides `puct`."""

from __future__ import annotations

import ctypes
import io
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._params import Parametrized, build


class Evaluator(Parametrized):
    """Subclass it in a file of its own. These attributes are set before `__init__`."""

    weights: BinaryIO | None
    """The content of the agent's `weights` file, as `numpy.load` and `torch.load` take it."""
    tensor_shape: tuple[int, int, int]
    move_numbers: int

    def evaluate(
        self, observations: NDArray[np.float32], legal: NDArray[np.bool_]
    ) -> tuple[ArrayLike, ArrayLike]:
        """Gives priors in the shape of `legal`, and a value from -1 to 1 for each position's mover.

        The next batch overwrites both arguments.
        """
        raise NotImplementedError("an Evaluator needs evaluate(self, observations, legal)")


BASE = Evaluator


class _Batch(ctypes.Structure):
    """struct puct_batch"""

    _fields_ = [
        ("count", ctypes.c_int32),
        ("capacity", ctypes.c_int32),
        ("shape", ctypes.c_int32 * 3),
        ("move_numbers", ctypes.c_int32),
        ("observations", ctypes.POINTER(ctypes.c_float)),
        ("legal", ctypes.POINTER(ctypes.c_bool)),
        ("priors", ctypes.POINTER(ctypes.c_float)),
        ("values", ctypes.POINTER(ctypes.c_float)),
    ]


class _Data(ctypes.Structure):
    """struct evaluator_data"""

    _fields_ = [
        ("batch", ctypes.c_void_p),
        ("weights", ctypes.c_void_p),
        ("weights_size", ctypes.c_size_t),
    ]


class Adapter:
    """What the core calls."""

    def __init__(self, subclass: type[Evaluator], settings: Mapping[str, Any], data: int) -> None:
        given = _Data.from_address(data)
        batch = self.batch = _Batch.from_address(given.batch)
        view = np.ctypeslib.as_array
        self.observations = view(batch.observations, (batch.capacity, *batch.shape))
        self.legal = view(batch.legal, (batch.capacity, batch.move_numbers))
        self.priors = view(batch.priors, self.legal.shape)
        self.values = view(batch.values, (batch.capacity,))
        weights = given.weights and io.BytesIO(ctypes.string_at(given.weights, given.weights_size))
        self.evaluator = build(
            subclass,
            settings,
            weights=weights,
            tensor_shape=tuple(batch.shape),
            move_numbers=batch.move_numbers,
        )

    def evaluate(self) -> None:
        count = self.batch.count
        legal = self.legal[:count]
        priors, values = map(np.asarray, self.evaluator.evaluate(self.observations[:count], legal))
        if priors.shape != legal.shape or values.size != count:
            raise ValueError(
                f"evaluate must give priors of shape {legal.shape} and {count} values, "
                f"not shapes {priors.shape} and {values.shape}"
            )
        self.priors[:count] = priors
        self.values[:count] = values.ravel()
