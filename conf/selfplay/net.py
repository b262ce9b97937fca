"""A network with one hidden layer, which gives priors and a value."""

from __future__ import annotations

from typing import Any

import marathon
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = dict[str, Array]
HIDDEN = 96


def first_weights(inputs: int, moves: int) -> Weights:
    normal = np.random.default_rng(0).normal
    weights = {
        "inner": normal(0, inputs**-0.5, (inputs, HIDDEN)),
        "inner_bias": np.zeros(HIDDEN),
        "outer": normal(0, 0.01, (HIDDEN, moves + 1)),
        "outer_bias": np.zeros(moves + 1),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def forward(weights: Weights, observations: Array, legal: Array) -> tuple[Array, Array, Array]:
    """The hidden layer, the priors and the values."""
    inputs = observations.reshape(len(legal), -1)
    hidden = np.maximum(inputs @ weights["inner"] + weights["inner_bias"], 0)
    outputs = hidden @ weights["outer"] + weights["outer_bias"]
    logits = np.where(legal, outputs[:, :-1], -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return hidden, odds / odds.sum(axis=1, keepdims=True), np.tanh(outputs[:, -1])


def gradients(weights: Weights, data: dict[str, Array]) -> Weights:
    """Of the policy's cross entropy, plus half the value's squared error."""
    hidden, priors, values = forward(weights, data["observations"], data["legal"])
    value_slopes = (values - data["payoffs"]) * (1 - values**2)
    outer = np.column_stack([priors - data["policies"], value_slopes]) / len(values)
    inner = outer @ weights["outer"].T * (hidden > 0)
    return {
        "inner": data["observations"].reshape(len(values), -1).T @ inner,
        "inner_bias": inner.sum(axis=0),
        "outer": hidden.T @ outer,
        "outer_bias": outer.sum(axis=0),
    }


class Net(marathon.Evaluator):
    def __init__(self) -> None:
        if self.weights:
            self.layers = dict(np.load(self.weights))
        else:
            self.layers = first_weights(int(np.prod(self.tensor_shape)), self.move_numbers)

    def evaluate(self, observations: Array, legal: Array) -> tuple[Array, Array]:
        return forward(self.layers, observations, legal)[1:]
