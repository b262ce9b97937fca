"""Rows of numbers, and the few primitives that the kit is written in, as plain Python.

_native.py has the compiled form of each. The two must agree in every result and every refusal.
"""

from __future__ import annotations

import ctypes
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Tuple, TypeVar

NONE = -1  # no site, seat or card
HIDDEN = -(2**31)  # what an observation holds in place of a secret
SPARE_CELLS = 64  # compiled code reads whole vectors, so memory goes on this far past any row
MOST_YIELDED = 1 << 14  # by one call of a method

Item = TypeVar("Item")
Owner = TypeVar("Owner")

_WORD = 2**64 - 1
_spellings: dict[int, str] = {}


class Part:
    """A game, or a piece of its equipment: compiled code may use its attributes and methods."""


def _outside(index: Any, size: int) -> Exception:
    if not hasattr(index, "__index__"):
        ways = {"str": "; board.site gives a site by name", "tuple": "; board.at gives a site by place"}
        hint = ways.get(type(index).__name__, "")
        return TypeError(f"an index must be a whole number, not {index!r}{hint}")
    hint = "; a negative index does not count from the end here" if index < 0 else ""
    return IndexError(f"index {index} is not from 0 to {size - 1}{hint}")


def not_whole(value: Any) -> Exception:
    return ValueError(f"a field holds whole numbers of 32 bits, not {value!r}")


def has_items(items: Iterable[Any], other: object) -> bool:
    """What stands in for a list is equal to one with the same items."""
    return isinstance(other, (list, tuple, Row)) and list(items) == list(other)


class Row:
    """A fixed number of cells of a state. Each holds a whole number of 32 bits."""

    __slots__ = ("cells", "offset")
    _advice = "a field keeps its length, so make it long enough, and count its entries in another"

    def __init__(self, values: Iterable[int]) -> None:
        numbers = list(values)
        self.cells = memoryview(array("i", [0]) * len(numbers))
        self.offset = NONE  # in the state, once that is laid out
        for index, value in enumerate(numbers):
            self[index] = value

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[int]:
        return iter(self.cells)

    def __getitem__(self, index: int) -> int:
        try:
            if index >= 0:
                return self.cells[index]
        except (IndexError, TypeError):
            pass
        raise _outside(index, len(self))

    def __setitem__(self, index: int, value: int) -> None:
        self[index]
        try:
            self.cells[index] = value
        except (TypeError, ValueError):
            raise not_whole(value) from None

    def __repr__(self) -> str:
        return repr(self.cells.tolist())

    def __eq__(self, other: object) -> bool:
        return has_items(self, other)

    def count(self, value: int) -> int:
        total = 0
        for cell in self:
            total += cell == value
        return total

    def index(self, value: int) -> int:
        for index in range(len(self)):
            if self[index] == value:
                return index
        raise ValueError(f"{value} is not in the row")

    def fill(self, value: int) -> None:
        for index in range(len(self)):
            self[index] = value


class Memo(Row):
    """A row that follows from the others and the order of the moves, so hashes leave it out."""


class Table(Tuple[Item, ...]):
    """A list that the rules read, but never change."""

    _advice = "this list is a constant; to change one in play, declare it with field()"
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return has_items(self, other)

    def __ne__(self, other: object) -> bool:
        return not has_items(self, other)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or 0 <= index < len(self):
            return tuple.__getitem__(self, index)
        raise _outside(index, len(self))

    def __setitem__(self, index: int, value: Item) -> None:
        raise TypeError(self._advice)


def frozen(value: Any) -> Any:
    """With every list, range and array in it turned into a Table."""
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if type(value) in (list, tuple, range):
        return Table(item if type(item) is int else frozen(item) for item in value)
    return value


def word_of(text: str) -> int:
    """The number that stands for a string in a state, and in compiled code."""
    word = zlib.crc32(text.encode("utf-8", "replace")) >> 2 | 1 << 30 if text else 0
    if _spellings.setdefault(word, text) != text:
        raise ValueError(f"{text!r} and {_spellings[word]!r} get the same number; rename one")
    return word


def spelling_of(word: int) -> str:
    return _spellings.get(word, "?")


# Compiled code takes its passing lists from a stack, which is emptied before each move.


def reserve(part: Part, size: int) -> Row:
    """Room for a passing list, with any content."""
    row = Row(())
    row.cells = memoryview(array("i", [0]) * size)
    return row


def keep(part: Part, row: Row, count: int) -> Sequence[int]:
    """The first cells of a reserved row. Frees the rest, and all that was reserved since."""
    return Table(row.cells[:count])


def release(part: Part) -> None:
    """Frees every passing list."""


class _Move(int):
    pass


class WrongYield(Exception):
    """`legal` has yielded what is no move, or a move twice."""


def as_move(number: int) -> int:
    """Only plain Python can tell a move from another number."""
    return _Move(number)


def listed(moves: Any) -> Sequence[int]:
    """All that `legal` yields. An error is raised at the line that yields it."""
    found: dict[int, None] = {}
    for move in moves:
        if type(move) is not _Move:
            what = f"self.{move.__name__} without calling it" if callable(move) else repr(move)
            moves.throw(WrongYield(f"`legal` yields {what}; name a move as in self.place(site)"))
        if move in found:
            moves.throw(WrongYield("`legal` yields the same move twice"))
        found[move] = None
    return Table(found)


def where(part: Part, row: Row, value: int) -> Sequence[int]:
    """The places in a field's row that hold `value`."""
    return Table(index for index, cell in enumerate(row.cells) if cell == value)


def copy_cells(target: Row, source: Row | Sequence[int], count: int) -> None:
    target.cells[:count] = array("i", list(source)[:count])


def detached(game: Owner, size: int) -> Owner:
    """The game over a copy of its state. A plain game always has one of its own."""
    return game


def put_cell(address: int, index: int, value: int) -> None:
    ctypes.c_int32.from_address(address + 4 * index).value = value


def put_word(address: int, index: int, value: int) -> None:
    ctypes.c_int64.from_address(address + 8 * index).value = value


def put_real(address: int, index: int, value: float) -> None:
    if not hasattr(value, "__float__"):
        raise TypeError(f"`score` and `heuristic` must return a number, not {value!r}")
    ctypes.c_double.from_address(address + 8 * index).value = value


def count_bits(mask: int) -> int:
    return bin(mask & _WORD).count("1")


def hash_join(hashed: int, value: int) -> int:
    """As in base/rng.h, in two's complement."""
    x = (hashed + 0x9E3779B97F4A7C15 * (value + 1)) & _WORD
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _WORD
    return ctypes.c_int64(x ^ x >> 31).value


def random_below(rng: int, bound: int) -> int:
    """rng_below of base/rng.h, on the struct rng at that address."""
    words = (ctypes.c_uint64 * 4).from_address(rng)
    a, b, c, d = words
    total = (a + d) & _WORD
    result = ((total << 23 | total >> 41) + a) & _WORD
    c, d = c ^ a, d ^ b
    words[:] = [a ^ d, b ^ c, (c ^ b << 17) & _WORD, (d << 45 | d >> 19) & _WORD]
    return int(result * bound >> 64)


PRIMITIVES: set[Any] = {reserve, keep, release, as_move, listed, where, copy_cells, detached}
PRIMITIVES |= {put_cell, put_word, put_real, count_bits, hash_join, random_below}
