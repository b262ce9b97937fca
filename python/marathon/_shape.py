"""What compiled code needs of a game: the functions that it can reach, and its attributes as data.

Parameters, sizes and tables all go into `rules`, an array of 64-bit words. Only their shape is
compiled in, so one compilation serves every variant. Nothing here imports Numba.
"""

from __future__ import annotations

import hashlib
import inspect
import linecache
import os
import struct
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from ._boards import Regions
from ._layout import Cell, Layout
from ._rows import PRIMITIVES, SPARE_CELLS, Part, Row, frozen, word_of

OPERATORS = ("__len__", "__getitem__", "__setitem__", "__contains__")


class Shape(NamedTuple):
    """Of a value in `rules`. By `kind`, its words are:

    int, bool, float  the value; a string is an int
    cell              none; `detail` is its offset in the state
    field             a Row's offset in the state, and its length
    numbers           the address of constant 32-bit numbers, and their count
    list              the address of its items, and their count; `detail` is their shape
    part              those of its attributes; `detail` is its class, and (name, shape) for each
    """

    kind: str
    words: int
    detail: Any = None


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def outer_names(function: FunctionType) -> dict[str, Any]:
    """The globals and the closure that it may use."""
    names = {name for code in _codes(function.__code__) for name in code.co_names}
    found = {name: function.__globals__[name] for name in sorted(names & set(function.__globals__))}
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    return {**found, **dict(zip(function.__code__.co_freevars, cells))}


def _is_library(function: FunctionType) -> bool:
    """Numba knows these by itself, or not at all."""
    package = (function.__module__ or "").split(".")[0]
    path = function.__code__.co_filename
    is_standard = path.startswith(os.path.dirname(os.__file__) + os.sep) and "-packages" not in path
    return is_standard or package in ("numpy", "numba")


class Reach:
    """All that the method `_step` may call, judging by names alone, and a digest of its source."""

    def __init__(self, classes: Iterable[type]) -> None:
        self.classes = list(classes)
        self.names: set[str] = set()
        self.functions: dict[FunctionType, None] = {}
        self.helpers: dict[FunctionType, None] = {}  # those that are no methods
        self.facts: set[str] = set()
        self._files: set[str] = set()
        for name in (*OPERATORS, "cards", "_step"):
            self._add_name(name)

    def _add_name(self, name: str) -> None:
        if name not in self.names:
            self.names.add(name)
            for base in (base for cls in self.classes for base in cls.__mro__):
                if isinstance(vars(base).get(name), FunctionType):
                    self._add_function(vars(base)[name])

    def _add_function(self, function: FunctionType) -> None:
        if function in self.functions:
            return
        self.functions[function] = None
        if (path := function.__code__.co_filename) not in self._files:
            self._files.add(path)
            self.facts.add("".join(linecache.getlines(path)))
        names = sorted({name for code in _codes(function.__code__) for name in code.co_names})
        self._add_value(function.__qualname__, function.__defaults__, names)
        for name, value in outer_names(function).items():
            self._add_value(f"{function.__qualname__} {name}", value, names)
        for name in names:
            self._add_name(name)

    def _add_value(self, label: str, value: Any, names: list[str]) -> None:
        """Numba compiles in a global's value, wherever that came from."""
        if isinstance(value, ModuleType):
            for name in names:
                if name in vars(value) and label.count(".") < 5:
                    self._add_value(f"{label}.{name}", vars(value)[name], names)
        elif isinstance(inner := getattr(value, "py_func", value), FunctionType):
            if inner not in PRIMITIVES and not _is_library(inner):
                self.helpers[inner] = None
                self._add_function(inner)
        elif isinstance(value, type) and hasattr(value, "__members__"):
            self.facts.add(f"{label} {list(value.__members__.items())}")
        elif isinstance(value := frozen(value), (int, float, str, tuple)):
            self.facts.add(f"{label} {value!r}")


class Rules:
    """The addresses in `words` are valid while this lives."""

    def __init__(self, layout: Layout) -> None:
        self.reach = Reach({Row, Regions, type(layout.game), *map(type, layout.parts)})
        self._names = sorted(self.reach.names)
        self._arrays: list[Any] = []
        packed = self._pack(layout.game)
        assert packed
        self.shape, self.words = packed
        facts = "\0".join([*sorted(self.reach.facts), repr(self._outline(self.shape))])
        self.digest = hashlib.sha256(facts.encode("utf-8", "replace")).hexdigest()

    def _outline(self, shape: Shape) -> Any:
        if shape.kind == "part":
            cls, members = shape.detail
            return cls.__name__, [(name, self._outline(member)) for name, member in members]
        return [self._outline(shape.detail)] if shape.kind == "list" else tuple(shape)

    def hold(self, code: str, numbers: Iterable[int]) -> int:
        """The address of an array of those numbers."""
        self._arrays.append(held := array(code, numbers) + array(code, [0]) * SPARE_CELLS)
        return held.buffer_info()[0]

    def _pack(self, value: Any) -> tuple[Shape, list[int]] | None:
        """None for what compiled code cannot use, such as a dict."""
        if isinstance(value, bool):
            return Shape("bool", 1), [value]
        if isinstance(value, str):
            return Shape("int", 1), [word_of(value)]
        if isinstance(value, int):
            return (Shape("int", 1), [value]) if -(2**63) <= value < 2**63 else None
        if isinstance(value, float):
            return Shape("float", 1), list(struct.unpack("q", struct.pack("d", value)))
        if isinstance(value, Row):
            return Shape("field", 2), [value.offset, len(value)]
        if isinstance(value, tuple):
            return self._pack_list(value)
        return self._pack_part(value) if isinstance(value, Part) else None

    def _pack_list(self, items: tuple[Any, ...]) -> tuple[Shape, list[int]] | None:
        kinds = set(map(type, items))
        if kinds == {str}:
            return self._pack_list(tuple(map(word_of, items)))
        if kinds == {int, float}:
            return self._pack_list(tuple(map(float, items)))
        if kinds <= {int, bool} and all(-(2**31) <= item < 2**31 for item in items):
            return Shape("numbers", 2), [self.hold("i", items), len(items)]
        packed = [found for item in items if (found := self._pack(item))]
        if len(packed) < len(items) or len({shape for shape, _ in packed}) > 1:
            return None
        address = self.hold("q", (word for _, words in packed for word in words))
        return Shape("list", 2, packed[0][0]), [address, len(items)]

    def _pack_part(self, part: Part) -> tuple[Shape, list[int]]:
        members, words = [], []
        for name in self._names:
            found = inspect.getattr_static(part, name, None)
            if isinstance(found, Cell):
                members.append((name, Shape("cell", 0, found.offset)))
                continue
            if isinstance(found, cached_property) or hasattr(found, "default"):
                found = getattr(part, name)
            if packed := self._pack(frozen(found)):
                members.append((name, packed[0]))
                words += packed[1]
        return Shape("part", len(words), (type(part), tuple(members))), words
