"""Reads a game's source: its kinds of move, and the names of its endings."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from types import FunctionType
from typing import Any, NamedTuple

from ._rows import word_of
from ._rules import Game, Kind

ARGUMENT_TYPES = ("Site", "Card", "Roll", "Seat", "int")
_USUAL_ENDINGS = {"win": "win", "lose": "loss", "draw": "draw", "end": "end"}


class MoveKind(NamedTuple):
    name: str
    effect: Callable[..., None]
    by_chance: bool
    weight: Callable[..., int] | None
    arguments: dict[str, str]  # each one's type
    stored_in: frozenset[str]  # the fields that tell of it
    secret: bool | None

    def is_secret(self, secret_fields: Collection[str]) -> bool:
        return not self.stored_in.isdisjoint(secret_fields) if self.secret is None else self.secret


class Reading(NamedTuple):
    kinds: list[MoveKind]  # chance's come last
    endings: list[str]
    notes: list[str]
    counts_score: bool  # whether it calls `end`
    attributes: set[str]  # that it uses of boards and other things than itself


@functools.lru_cache(maxsize=64)
def tree_of_text(text: str) -> ast.Module:
    return ast.parse(text.lstrip("\ufeff"))


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    return {
        (node.name, min(item.lineno for item in [node, *node.decorator_list])): node
        for node in ast.walk(tree_of_text(text))
        if isinstance(node, ast.FunctionDef)
    }


def tree_of(function: Any) -> ast.FunctionDef | None:
    """None for a lambda, or without the source. The tree is shared: change only a copy."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename))
    return _definitions(text).get((code.co_name, code.co_firstlineno))


def slip(function: Any, line: int, message: str) -> SyntaxError:
    return SyntaxError(message, (function.__code__.co_filename, line, 0, ""))


def on_self(node: ast.AST) -> str:
    """The `name` of self.name or self.name[i], or else ""."""
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
        return node.attr
    return ""


def nodes_of(function: Any) -> list[ast.AST]:
    tree = tree_of(function)
    nodes = ast.walk(tree) if tree else ()
    return sorted(nodes, key=lambda node: getattr(node, "lineno", 0))


def _assignments(nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.AST, ast.AST, ast.AST]]:
    """Each with its target and its value. A loop assigns to its variable, and `fill` to its row."""
    for node in nodes:
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For)):
            value = node.iter if isinstance(node, ast.For) else node.value
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from ((node, part, value) for part in getattr(target, "elts", [target]) if value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
            if node.func.attr == "fill":
                yield node, ast.Subscript(node.func.value, ast.Constant(0)), node.args[0]


def _fields_told(
    subclass: type[Game], function: Any, has_arguments: bool, callers: tuple[Any, ...]
) -> Iterator[str]:
    """The fields from which one could tell what move was made: those that it sets, or changes by its
    arguments, also through variables and other methods. Clearing one for a new round tells nothing."""
    nodes, code = nodes_of(function), function.__code__
    carriers = set(code.co_varnames[1 : code.co_argcount] if has_arguments else ())
    aliases: dict[str, str] = {}
    loops = [node for node in nodes if isinstance(node, (ast.For, ast.While))]
    in_loops = {inner for loop in loops for inner in ast.walk(loop)}

    def carries(*parts: ast.AST) -> bool:
        return any(getattr(item, "id", "") in carriers for part in parts for item in ast.walk(part))

    def field_of(node: ast.AST) -> str:
        while isinstance(node, ast.Subscript):
            node = node.value
        return on_self(node) or aliases.get(getattr(node, "id", ""), "")

    for node, target, value in _assignments(nodes):
        if isinstance(target, ast.Name):
            aliases[target.id] = field_of(value)
            carriers |= {target.id} if carries(value) else set()
        elif getattr(value, "id", "") != "NONE":
            if carries(target, value) or (isinstance(node, ast.Assign) and node not in in_loops):
                yield field_of(target)
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        method = getattr(subclass, on_self(call.func), None)
        if isinstance(method, FunctionType) and method not in callers:
            passes = carries(*call.args, *call.keywords)
            yield from _fields_told(subclass, method, passes, (*callers, method))


def _read_kind(subclass: type[Game], name: str, kind: Kind) -> MoveKind:
    line = kind.effect.__code__.co_firstlineno
    if hasattr(Game, name):
        raise slip(kind.effect, line, f"marathon.Game has its own `{name}`; rename this move")
    if inspect.isgeneratorfunction(kind.effect):
        raise slip(kind.effect, line, f"the move `{name}` is an effect, and cannot yield")
    arguments = {}
    for argument in list(inspect.signature(kind.effect).parameters.values())[1:]:
        hint = argument.annotation
        words = [word for word in re.findall(r"\w+", str(hint)) if word in ARGUMENT_TYPES]
        is_simple = argument.kind == argument.POSITIONAL_OR_KEYWORD
        if not words or not is_simple or argument.default is not argument.empty:
            cause = f"say what `{argument.name}` is, as in `{argument.name}: Site`, with no default"
            raise slip(kind.effect, line, f"{cause}; the types are {', '.join(ARGUMENT_TYPES)}")
        arguments[argument.name] = words[-1]
    stored_in = frozenset(_fields_told(subclass, kind.effect, bool(arguments), ()))
    return MoveKind(name, kind.effect, kind.by_chance, kind.weight, arguments, stored_in, kind.secret)


def texts_of(node: ast.AST) -> Iterator[str]:
    """The strings that an expression plainly gives."""
    if isinstance(node, ast.IfExp):
        yield from texts_of(node.body)
        yield from texts_of(node.orelse)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value


def functions_of(subclass: type[Game]) -> list[FunctionType]:
    """The methods and the effects that the designer has written."""
    own = [base for base in reversed(subclass.__mro__) if base not in Game.__mro__]
    items = [getattr(item, "effect", item) for base in own for item in vars(base).values()]
    return [item for item in items if isinstance(item, FunctionType)]


def read(subclass: type[Game]) -> Reading:
    own = [base for base in reversed(subclass.__mro__) if base not in Game.__mro__]
    members = {name: item for base in own for name, item in vars(base).items()}
    kinds = [_read_kind(subclass, *member) for member in members.items() if isinstance(member[1], Kind)]
    if all(kind.by_chance for kind in kinds):
        raise TypeError(f"{subclass.__name__} has no kind of move; mark a method with @move")
    if not isinstance(subclass.endings, Mapping):
        raise TypeError('endings must give each name its concept, as in {"line": "LineWin"}')
    endings, calls = list(subclass.endings), set()
    notes: list[str] = []
    attributes = set()
    for function in functions_of(subclass):
        for node in nodes_of(function):
            if isinstance(node, ast.Attribute) and not on_self(node):
                attributes.add(node.attr)
            for text in texts_of(node):
                word_of(text)  # so that a field that compiled code has set can be printed
            if not isinstance(node, ast.Call):
                continue
            calls.add(called := on_self(node.func))
            given = node.args[:1] or [item.value for item in node.keywords if item.arg != "seat"]
            if called in _USUAL_ENDINGS:
                endings += texts_of(given[0]) if given else [_USUAL_ENDINGS[called]]
            elif called == "note" and given:
                notes += texts_of(given[0])
    kinds.sort(key=lambda kind: kind.by_chance)
    endings, notes = list(dict.fromkeys(endings)), list(dict.fromkeys(notes))
    return Reading(kinds, endings, notes, "end" in calls, attributes)
