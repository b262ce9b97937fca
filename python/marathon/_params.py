"""The parameters that a user's class declares."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

Value = TypeVar("Value", bool, int, float, str)
Built = TypeVar("Built")

_TAKEN = "name game algorithm together per_game clock clock_margin game_clock seat time_left".split()


class Param:
    """On an instance that was not given a value, it reads as its default."""

    def __init__(self, default: Any, description: dict[str, Any]) -> None:
        self.default = default
        self.description = description

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.default


class Parametrized:
    """A class whose attributes made by `param` can be set in a config."""


def param(
    default: Value,
    *,
    min: float | None = None,
    max: float | None = None,
    choices: Sequence[str] = (),
    help: str = "",
) -> Value:
    """Declares a parameter, whose type is that of its default: bool, int, float or str."""
    kind = type(default)
    if kind not in (bool, int, float, str):
        raise TypeError(f"a default must be a bool, int, float or str, not {kind.__name__}")
    limit = {bool: 1, int: 2**53}.get(kind, sys.float_info.max)
    low, high = -limit if min is None else min, limit if max is None else max
    number = 0.0 if isinstance(default, str) else float(default)
    if kind is not str and not -limit <= low <= number <= high <= limit:
        raise ValueError(f"the default {default} must lie from min to max, and all be finite")
    if choices and (default not in choices or not all(re.fullmatch(r"\S+", c) for c in choices)):
        raise ValueError("choices must be words, and the default one of them")
    description = {
        "type": "choice" if choices else kind.__name__,
        "number": number,
        "text": default if kind is str else "",
        "min": low,
        "max": high,
        "choices": " ".join(choices),
        "help": help,
    }
    return cast(Value, Param(default, description))


def describe(subclass: type) -> list[dict[str, Any]]:
    names = dict.fromkeys(name for base in reversed(subclass.__mro__) for name in vars(base))
    found = {name: item for name in names if isinstance(item := getattr(subclass, name, 0), Param)}
    for name in found:
        if name in _TAKEN:
            raise ValueError(f'the parameter name "{name}" is taken; choose another')
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise ValueError(f'the parameter name "{name}" must be in lower case, as in max_depth')
    return [{"name": name, **item.description} for name, item in found.items()]


def read_settings(subclass: type, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The core gives a choice as its position."""
    choices = {item["name"]: item["choices"].split() for item in describe(subclass)}
    return {key: choices[key][value] if choices[key] else value for key, value in settings.items()}


def build(subclass: type[Built], settings: Mapping[str, Any], **attributes: Any) -> Built:
    """An instance whose `__init__` already finds its parameters and attributes set."""
    instance = subclass.__new__(subclass)
    vars(instance).update(settings, **attributes)
    subclass.__init__(instance)
    return instance
