"""Gives Numba a type for a game's shape, with the translated methods of each part."""

from __future__ import annotations

import functools
import inspect
import itertools
import operator
from types import FunctionType
from typing import Any

from numba import types
from numba.extending import lower_builtin, overload, overload_method

from ._cards import Pile
from ._native import FIELD, NUMBERS, SCALARS, PartType, RowType, iterate, lay_out
from ._native import yield_each
from ._pipeline import JIT_OPTIONS
from ._rows import Row
from ._shape import OPERATORS, Reach, Shape
from ._translate import as_constant, translate

_OPERATIONS = dict(zip(OPERATORS, (len, operator.getitem, operator.setitem, operator.contains)))
_OPTIONS = {"strict": False, "jit_options": JIT_OPTIONS}

_taught: set[FunctionType] = set()


def _teach(register: Any, function: Any, owner: type | None, label: str, on: Any = object) -> None:
    """Has Numba use `function` where the first argument's type is an instance of `on`."""
    translated = functools.lru_cache(maxsize=None)(lambda: translate(function, owner, label))

    def choose(*arguments: Any, **named: Any) -> Any:
        return translated() if on is object or isinstance(arguments[0], on) else None

    # Numba fills in a method's defaults from this signature.
    arguments = [
        item.replace(default=as_constant(item.default), annotation=item.empty)
        for item in inspect.signature(function).parameters.values()
    ]
    setattr(choose, "__signature__", inspect.Signature(arguments))
    register(choose)


def _contains(row: Row, value: int) -> bool:
    for cell in row:
        if cell == value:
            return True
    return False


def _has_any(part: Pile) -> bool:
    return len(part) > 0


def _cards(pile: Pile) -> Any:
    return pile.cards()


def _iterate_pile(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cards = context.compile_internal(builder, _cards, NUMBERS(*signature.args), values)
    return iterate(context, builder, signature, [cards])


for _name in ("count", "index", "fill"):
    _teach(overload_method(RowType, _name, **_OPTIONS), getattr(Row, _name), Row, "row", RowType)
_teach(overload(operator.contains, **_OPTIONS), _contains, None, "row", RowType)
_teach(overload(bool, **_OPTIONS), _has_any, None, "part", PartType)


@overload(yield_each, **_OPTIONS)  # type: ignore[misc]
def _yield_each(out: Any, count: Any, items: Any, first: Any, limit: Any) -> Any:
    return None if items in (FIELD, NUMBERS) else yield_each


class Binding:
    """`label` is unlike that of any game with other code."""

    def __init__(self, reach: Reach, label: str) -> None:
        self.reach = reach
        self.label = label
        self.types: dict[Shape, Any] = {}
        self.numbers = itertools.count()
        for helper in reach.helpers:
            if helper not in _taught:
                _taught.add(helper)
                _teach(overload(helper, **_OPTIONS), helper, None, label)

    def type_of(self, shape: Shape) -> Any:
        if shape.kind not in ("part", "list"):
            return {**SCALARS, "field": FIELD, "numbers": NUMBERS}[shape.kind]
        if shape not in self.types:
            if shape.kind == "part":
                self.types[shape] = self._part_type(*shape.detail)
            else:
                item = self.type_of(shape.detail)
                self.types[shape] = RowType(f"list({item})", shape.detail, item)
        return self.types[shape]

    def _part_type(self, owner: type, members: tuple[tuple[str, Shape], ...]) -> Any:
        firsts = itertools.accumulate((shape.words for _, shape in members), initial=0)
        table = {name: (at, shape, self.type_of(shape)) for at, (name, shape) in zip(firsts, members)}
        if issubclass(owner, Pile):
            traits = {"iterator_type": NUMBERS.iterator_type, "dtype": types.int64}
            cls = type(owner.__name__, (PartType, types.IterableType), {"members": table, **traits})
            lower_builtin("getiter", cls)(_iterate_pile)
        else:
            cls = type(owner.__name__, (PartType,), {"members": table})
        lay_out(cls)
        for name in sorted(self.reach.names - set(table)):
            method = inspect.getattr_static(owner, name, None)
            if not isinstance(method, FunctionType):
                continue
            if name in _OPERATIONS:
                _teach(overload(_OPERATIONS[name], **_OPTIONS), method, owner, self.label, cls)
            else:
                _teach(overload_method(cls, name, **_OPTIONS), method, owner, self.label, cls)
        return cls(f"{owner.__name__}#{self.label}_{next(self.numbers)}")
