"""Teaches Numba the rows, tables and parts of _shape.py, and the primitives of _rows.py.

None of them is counted by reference, and each access is a few instructions in place, with one
unsigned comparison that refuses a negative index as well as a large one.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic
from numba.extending import lower_setattr_generic, models, register_model, type_callable

from . import _rows
from ._shape import Shape

I1, I8, I32, I64, I128 = (ir.IntType(bits) for bits in (1, 8, 32, 64, 128))
REAL = ir.DoubleType()
_LANES = 8

# Every value below has these four members. `at` points to its cells or its words. The stack of
# passing lists begins with two cells: how many are in use, and how many there are.
AT, COUNT, STATE, STACK = range(4)
_CELLS = types.CPointer(types.int32)
_MEMBERS = [("at", _CELLS), ("count", types.int64), ("state", _CELLS), ("stack", _CELLS)]
_STACK_HEADER = 2


class RowType(types.IterableType):  # type: ignore[misc]
    """Cells, or items of one shape."""

    def __init__(self, name: str, item: Shape | None = None, dtype: Any = types.int64) -> None:
        self.item = item
        self.dtype = dtype
        super().__init__(name)

    @property
    def iterator_type(self) -> Any:
        return CursorType(self)


class CursorType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.dtype)


class PartType(types.Type):  # type: ignore[misc]
    """Each shape of part gets a subclass of its own, on which its methods are overloaded."""

    members: dict[str, tuple[int, Shape, Any]]  # by name: its first word, shape and type


def lay_out(type_class: type, members: Callable[[Any], Any] = lambda _: _MEMBERS) -> None:
    def __init__(self: Any, manager: Any, numba_type: Any) -> None:
        models.StructModel.__init__(self, manager, numba_type, members(numba_type))

    register_model(type_class)(type("Model", (models.StructModel,), {"__init__": __init__}))


lay_out(RowType)
lay_out(CursorType, lambda cursor: [("row", cursor.row), ("next", types.EphemeralPointer(types.int64))])
FIELD, NUMBERS = RowType("field"), RowType("numbers")  # only a field can be written
SCALARS = {"int": types.int64, "cell": types.int64, "bool": types.boolean, "float": types.float64}
_VALUE = ir.LiteralStructType([I32.as_pointer(), I64, I32.as_pointer(), I32.as_pointer()])


class Emitter:
    """An IR builder, with the steps that the lowerings share."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context = context
        self.builder = builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self.builder, name)

    def require(self, condition: Any) -> None:
        """Plain Python then runs the step again, and says what was wrong."""
        with cgutils.if_unlikely(self.builder, self.not_(condition)):
            self.context.call_conv.return_user_exc(self.builder, IndexError, ())

    def pointer(self, base: Any, index: Any, kind: Any = I32) -> Any:
        base = self.inttoptr(base, kind.as_pointer()) if base.type == I64 else base
        return self.gep(self.bitcast(base, kind.as_pointer()), [index], inbounds=True)

    def constant(self, pointer: Any) -> Any:
        value = self.load(pointer)
        value.set_metadata("invariant.load", self.module.add_metadata([]))
        return value

    def value(self, owner: Any, at: Any, count: Any) -> Any:
        return self.insert_value(self.insert_value(owner, at, AT), count, COUNT)

    def vector_at(self, row: Any, index: Any, lanes: int = _LANES) -> Any:
        cell = self.pointer(self.extract_value(row, AT), index)
        return self.bitcast(cell, ir.VectorType(I32, lanes).as_pointer())

    def spread(self, number: Any, lanes: int = _LANES) -> Any:
        vector = ir.VectorType(I32, lanes)
        first = self.insert_element(vector(ir.Undefined), self.trunc(number, I32), I32(0))
        return self.shuffle_vector(first, first, vector([0] * lanes))

    def store_cell(self, pointer: Any, number: Any) -> None:
        narrow = self.trunc(number, I32)
        self.require(self.icmp_signed("==", self.sext(narrow, I64), number))
        self.store(narrow, pointer)

    def unpack(self, owner: Any, first: Any, shape: Shape) -> Any:
        """The value whose words begin at word `first` of its owner's."""
        state = self.extract_value(owner, STATE)
        if shape.kind == "cell":
            return self.sext(self.load(self.pointer(state, I64(shape.detail))), I64)
        words = self.pointer(self.extract_value(owner, AT), first, I64)
        if shape.kind == "part":
            return self.value(owner, self.pointer(words, I64(0)), I64(0))
        word = self.constant(words)
        if shape.kind in SCALARS:
            convert = {"bool": (self.trunc, I1), "float": (self.bitcast, REAL)}.get(shape.kind)
            return convert[0](word, convert[1]) if convert else word
        at = self.pointer(state, word) if shape.kind == "field" else self.pointer(word, I64(0))
        return self.value(owner, at, self.constant(self.pointer(words, I64(1), I64)))

    def check_index(self, row: Any, index: Any) -> None:
        self.require(self.icmp_unsigned("<", index, self.extract_value(row, COUNT)))

    def item(self, row_type: RowType, row: Any, index: Any) -> Any:
        if row_type.item:
            return self.unpack(row, self.mul(index, I64(row_type.item.words)), row_type.item)
        return self.sext(self.load(self.pointer(self.extract_value(row, AT), index)), I64)

    def reserve(self, owner: Any, size: Any) -> Any:
        stack = self.extract_value(owner, STACK)
        used = self.zext(self.load(stack), I64)
        room = self.sub(self.zext(self.constant(self.pointer(stack, I64(1))), I64), used)
        self.require(self.icmp_unsigned("<=", size, room))
        self.store(self.trunc(self.add(used, size), I32), stack)
        return self.value(owner, self.pointer(stack, self.add(used, I64(_STACK_HEADER))), size)

    def keep(self, row: Any, count: Any) -> Any:
        self.require(self.icmp_unsigned("<=", count, self.extract_value(row, COUNT)))
        stack, at = self.extract_value(row, STACK), self.extract_value(row, AT)
        start = self.lshr(self.sub(self.ptrtoint(at, I64), self.ptrtoint(stack, I64)), I64(2))
        self.store(self.trunc(self.add(start, self.sub(count, I64(_STACK_HEADER))), I32), stack)
        return self.insert_value(row, count, COUNT)

    def copy(self, target: Any, source: Any, count: Any) -> None:
        cgutils.raw_memmove(self.builder, target, source, count, 4)


_WHOLE = (types.Integer, types.Boolean)
_REAL = (types.Float, *_WHOLE)


def primitive(function: Any, result: Any, *accepted: Any) -> Callable[[Any], Any]:
    """Gives `function` a compiled form for arguments of those classes. `result` is a type, or makes
    one from the arguments' types, or None to refuse them. Numbers arrive as 64 bits."""

    def infer(*given: Any) -> Any:
        if len(given) != len(accepted) or not all(map(isinstance, given, accepted)):
            return None
        return result if isinstance(result, types.Type) else result(*given)

    arguments = [Parameter(f"a{i}", Parameter.POSITIONAL_OR_KEYWORD) for i in range(len(accepted))]
    setattr(infer, "__signature__", Signature(arguments))
    type_callable(function)(lambda context: infer)

    def register(emit: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            wanted = [{_WHOLE: types.int64, _REAL: types.float64}.get(cls) for cls in accepted]
            values = [
                context.cast(builder, value, given, to) if to else value
                for value, given, to in zip(values, signature.args, wanted)
            ]
            emitter = Emitter(context, builder)
            emitter.types = signature.args  # type: ignore[attr-defined]
            made = emit(emitter, *values)
            return context.get_dummy_value() if made is None else made

        classes = [types.Any if isinstance(cls, tuple) else cls for cls in accepted]
        lower_builtin(function, *classes)(lower)
        return emit

    return register


@primitive(len, types.int64, RowType)
def _length(emit: Any, row: Any) -> Any:
    return emit.extract_value(row, COUNT)


@primitive(bool, types.boolean, RowType)
def _has_any(emit: Any, row: Any) -> Any:
    return emit.icmp_signed("!=", emit.extract_value(row, COUNT), I64(0))


@primitive(operator.getitem, lambda row, index: row.dtype, RowType, _WHOLE)
def _get_item(emit: Any, row: Any, index: Any) -> Any:
    emit.check_index(row, index)
    return emit.item(emit.types[0], row, index)


def _if_field(row: Any, *others: Any) -> Any:
    return types.none if row == FIELD else None


@primitive(operator.setitem, _if_field, RowType, _WHOLE, _WHOLE)
def _set_item(emit: Any, row: Any, index: Any, number: Any) -> None:
    emit.check_index(row, index)
    emit.store_cell(emit.pointer(emit.extract_value(row, AT), index), number)


def iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.row = values[0]
    cursor.next = cgutils.alloca_once_value(builder, I64(0))
    return cursor._getvalue()


def _advance(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    emit = Emitter(context, builder)
    cursor = context.make_helper(builder, signature.args[0], values[0])
    index = emit.load(cursor.next)
    is_valid = emit.icmp_signed("<", index, emit.extract_value(cursor.row, COUNT))
    result.set_valid(is_valid)
    with emit.if_then(is_valid):
        result.yield_(emit.item(signature.args[0].row, cursor.row, index))
        emit.store(emit.add(index, I64(1), flags=["nsw"]), cursor.next)


lower_builtin("getiter", RowType)(iterate)
lower_builtin("iternext", CursorType)(iternext_impl(RefType.UNTRACKED)(_advance))


class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = PartType

    def generic_resolve(self, part: PartType, name: str) -> Any:
        return part.members[name][2] if name in part.members else None


def _get_attribute(context: Any, builder: Any, part: PartType, value: Any, name: str) -> Any:
    first, shape, _ = part.members[name]
    return Emitter(context, builder).unpack(value, I64(first), shape)


def _set_attribute(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    emit, shape = Emitter(context, builder), signature.args[0].members[name][1]
    if shape.kind != "cell":
        return emit.require(I1(0))
    emit.store_cell(emit.pointer(emit.extract_value(values[0], STATE), I64(shape.detail)), values[1])


infer_getattr(_Attributes)
lower_getattr_generic(PartType)(_get_attribute)
lower_setattr_generic(PartType)(_set_attribute)


def entering(game_type: PartType) -> Any:
    """A compiled function from the addresses of `rules` and a state to the game. The first word of
    `rules` is the address of the stack, which it empties."""

    def enter(rules: int, state: int) -> None: ...

    @primitive(enter, game_type, _WHOLE, _WHOLE)
    def _enter(emit: Any, rules: Any, state: Any) -> Any:
        stack = emit.pointer(emit.constant(emit.pointer(rules, I64(0), I64)), I64(0))
        emit.store(I32(0), stack)
        game = emit.insert_value(_VALUE(ir.Undefined), stack, STACK)
        game = emit.insert_value(game, emit.pointer(state, I64(0)), STATE)
        return emit.value(game, emit.pointer(rules, I64(2)), I64(0))

    return enter


def whole(number: int) -> int:
    """Numba would cut a fraction short as it sets an attribute; this refuses one."""
    return number


def yield_each(out: _rows.Row, count: int, items: Any, first: int, limit: int) -> int:
    """`for item in items: yield self.kind(item)`. For a row it uses vectors."""
    for item in items:
        if not 0 <= item < limit:
            raise ValueError
        out[count] = first + item
        count += 1
    return count


primitive(whole, types.int64, _WHOLE)(lambda emit, number: number)
primitive(_rows.count_bits, types.int64, _WHOLE)(lambda emit, mask: emit.ctpop(mask))
primitive(_rows.as_move, types.int64, _WHOLE)(lambda emit, number: number)
primitive(_rows.listed, lambda row: row, RowType)(lambda emit, row: row)
primitive(_rows.reserve, FIELD, PartType, _WHOLE)(Emitter.reserve)
primitive(_rows.keep, NUMBERS, PartType, RowType, _WHOLE)(lambda emit, _, *rest: emit.keep(*rest))


@primitive(_rows.release, types.none, PartType)
def _release(emit: Any, part: Any) -> None:
    emit.store(I32(0), emit.extract_value(part, STACK))


@primitive(_rows.where, NUMBERS, PartType, RowType, _WHOLE)
def _where(emit: Any, part: Any, row: Any, number: Any) -> Any:
    """Compares a block of cells at once, and looks up the places of the matches in each eight."""
    masks = range(1 << _LANES)
    places = b"".join(bytes(i for i in range(_LANES) if m >> i & 1).ljust(_LANES, b"\0") for m in masks)
    table = emit.context.insert_const_bytes(emit.module, places, name="places")
    size = emit.extract_value(row, COUNT)
    found = emit.reserve(part, emit.add(size, I64(_rows.SPARE_CELLS)))
    counter = cgutils.alloca_once_value(emit.builder, I64(0))
    with cgutils.for_range_slice(emit.builder, I64(0), size, I64(_rows.SPARE_CELLS)) as (index, _):
        block = emit.load(emit.vector_at(row, index, _rows.SPARE_CELLS), align=4)
        is_equal = emit.icmp_signed("==", block, emit.spread(number, _rows.SPARE_CELLS))
        left = emit.sub(size, index)
        is_last = emit.icmp_signed("<", left, I64(_rows.SPARE_CELLS))
        inside = emit.select(is_last, emit.sub(emit.shl(I64(1), left), I64(1)), I64(-1))
        matches = emit.and_(emit.bitcast(is_equal, I64), inside)
        count, writes = emit.load(counter), []
        for first in range(0, _rows.SPARE_CELLS, _LANES):
            mask = emit.and_(emit.lshr(matches, I64(first)), I64(255))
            offsets = emit.load(emit.pointer(table, mask, ir.VectorType(I8, _LANES)), align=1)
            start = emit.spread(emit.add(index, I64(first)))
            writes.append((emit.add(emit.zext(offsets, start.type), start), emit.vector_at(found, count)))
            count = emit.add(count, emit.ctpop(mask))
        for write in writes:  # last, so that no load waits to learn where they go
            emit.store(*write, align=4)
        emit.store(count, counter)
    return emit.keep(found, emit.load(counter))


def _if_numbers(out: Any, count: Any, items: Any, *others: Any) -> Any:
    return None if items.item else types.int64


@primitive(yield_each, _if_numbers, RowType, _WHOLE, RowType, _WHOLE, _WHOLE)
def _yield_each(emit: Any, out: Any, count: Any, items: Any, first: Any, limit: Any) -> Any:
    lanes, size = 2 * _LANES, emit.extract_value(items, COUNT)
    emit.check_index(out, emit.add(emit.add(count, size), I64(lanes)))
    zeros = emit.spread(I64(0), lanes)
    largest = cgutils.alloca_once_value(emit.builder, zeros)  # unsigned, so -1 is large
    with cgutils.for_range_slice(emit.builder, I64(0), size, I64(lanes)) as (index, _):
        numbers = emit.load(emit.vector_at(items, index, lanes), align=4)
        left = emit.spread(emit.sub(size, index), lanes)
        real = emit.select(emit.icmp_signed("<", zeros.type(list(range(lanes))), left), numbers, zeros)
        before = emit.load(largest)
        emit.store(emit.select(emit.icmp_unsigned(">", real, before), real, before), largest)
        target = emit.vector_at(out, emit.add(count, index), lanes)
        emit.store(emit.add(numbers, emit.spread(first, lanes)), target, align=4)
    outside = emit.icmp_unsigned(">=", emit.load(largest), emit.spread(limit, lanes))
    emit.require(emit.icmp_signed("==", emit.bitcast(outside, ir.IntType(lanes)), ir.IntType(lanes)(0)))
    return emit.add(count, size)


@primitive(_rows.copy_cells, _if_field, RowType, RowType, _WHOLE)
def _copy_cells(emit: Any, target: Any, source: Any, count: Any) -> None:
    for row in (target, source):
        emit.require(emit.icmp_unsigned("<=", count, emit.extract_value(row, COUNT)))
    emit.copy(emit.extract_value(target, AT), emit.extract_value(source, AT), count)


@primitive(_rows.detached, lambda game, size: game, PartType, _WHOLE)
def _detached(emit: Any, game: Any, size: Any) -> Any:
    copy = emit.extract_value(emit.reserve(game, size), AT)
    emit.copy(copy, emit.extract_value(game, STATE), size)
    return emit.insert_value(game, copy, STATE)


@primitive(_rows.put_cell, types.none, _WHOLE, _WHOLE, _WHOLE)
def _put_cell(emit: Any, address: Any, index: Any, number: Any) -> None:
    emit.store(emit.trunc(number, I32), emit.pointer(address, index))


def _put(emit: Any, address: Any, index: Any, value: Any) -> None:
    emit.store(value, emit.pointer(address, index, value.type), align=1)


primitive(_rows.put_word, types.none, _WHOLE, _WHOLE, _WHOLE)(_put)
primitive(_rows.put_real, types.none, _WHOLE, _WHOLE, _REAL)(_put)


@primitive(_rows.hash_join, types.int64, _WHOLE, _WHOLE)
def _hash_join(emit: Any, hashed: Any, number: Any) -> Any:
    x = emit.add(hashed, emit.mul(I64(0x9E3779B97F4A7C15), emit.add(number, I64(1))))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        x = emit.mul(emit.xor(x, emit.lshr(x, I64(shift))), I64(factor))
    return x


@primitive(_rows.random_below, types.int64, _WHOLE, _WHOLE)
def _random_below(emit: Any, rng: Any, bound: Any) -> Any:
    def rotate(word: Any, bits: int) -> Any:
        return emit.or_(emit.shl(word, I64(bits)), emit.lshr(word, I64(64 - bits)))

    words = [emit.pointer(rng, I64(index), I64) for index in range(4)]
    a, b, c, d = map(emit.load, words)
    drawn = emit.add(rotate(emit.add(a, d), 23), a)
    c, d = emit.xor(c, a), emit.xor(d, b)
    following = emit.xor(a, d), emit.xor(b, c), emit.xor(c, emit.shl(b, I64(17))), rotate(d, 45)
    for word, pointer in zip(following, words):
        emit.store(word, pointer)
    product = emit.mul(emit.zext(drawn, I128), emit.zext(bound, I128))
    return emit.trunc(emit.lshr(product, I128(64)), I64)
