"""Marathon from Python: its games, agents of your own, experiments and their results.

>>> state = marathon.game("hex:size=7").start()
>>> results = marathon.run("budgets.cfg")
"""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._library import GameError
    from ._params import param
    from ._rules import Game
    from .agent import Agent, Ending
    from .batch import Batch
    from .evaluator import Evaluator
    from .model import CHANCE, BuiltInAgent, State, Variant, game
    from .results import ENDS, FORMAT_VERSION, Results, load
    from .running import run

__all__ = [
    "Agent",
    "Batch",
    "BuiltInAgent",
    "CHANCE",
    "ENDS",
    "Ending",
    "Evaluator",
    "FORMAT_VERSION",
    "Game",
    "GameError",
    "Results",
    "State",
    "Variant",
    "game",
    "load",
    "param",
    "run",
    "worker_number",
]

# Each part is imported when it is first used: `load` needs no library, and an agent no pandas.
_HOMES = {
    "_library": "GameError",
    "_params": "param",
    "_rules": "Game",
    "agent": "Agent Ending",
    "batch": "Batch",
    "evaluator": "Evaluator",
    "model": "CHANCE BuiltInAgent State Variant game",
    "results": "ENDS FORMAT_VERSION Results load",
    "running": "run",
}


def worker_number() -> int:
    """Which of its host's workers this process is, from 0: a way to choose a GPU."""
    return int(os.environ.get("MARATHON_WORKER", 0))


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(importlib.import_module(f".{home}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
