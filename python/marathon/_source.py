"""Reads a game's source: its kinds of move, the names of its endings, and some slips."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import re
from collections.abc import Callable, Iterator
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
    stored_in: frozenset[str]  # the fields that it writes an argument to


class Reading(NamedTuple):
    kinds: list[MoveKind]  # chance's come last
    endings: list[str]
    notes: list[str]
    counts_score: bool  # whether it calls `end`


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    return {
        (node.name, min(item.lineno for item in [node, *node.decorator_list])): node
        for node in ast.walk(ast.parse(text.lstrip("\ufeff")))
        if isinstance(node, ast.FunctionDef)
    }


def tree_of(function: Any) -> ast.FunctionDef | None:
    """None for a lambda, or without the source. The tree is shared: change only a copy."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename))
    return _definitions(text).get((code.co_name, code.co_firstlineno))


def _slip(function: Any, line: int, message: str) -> SyntaxError:
    return SyntaxError(message, (function.__code__.co_filename, line, 0, ""))


def _on_self(node: ast.AST) -> str:
    """The `name` of self.name or self.name[i], or else ""."""
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
        return node.attr
    return ""


def _nodes(function: Any) -> list[ast.AST]:
    tree = tree_of(function)
    nodes = ast.walk(tree) if tree else ()
    return sorted(nodes, key=lambda node: getattr(node, "lineno", 0))


def _read_kind(name: str, kind: Kind) -> MoveKind:
    line = kind.effect.__code__.co_firstlineno
    if hasattr(Game, name):
        raise _slip(kind.effect, line, f"marathon.Game has its own `{name}`; rename this move")
    if inspect.isgeneratorfunction(kind.effect):
        raise _slip(kind.effect, line, f"the move `{name}` is an effect, and cannot yield")
    arguments = {}
    for argument in list(inspect.signature(kind.effect).parameters.values())[1:]:
        hint = argument.annotation
        words = [word for word in re.findall(r"\w+", str(hint)) if word in ARGUMENT_TYPES]
        is_simple = argument.kind == argument.POSITIONAL_OR_KEYWORD
        if not words or not is_simple or argument.default is not argument.empty:
            cause = f"say what `{argument.name}` is, as in `{argument.name}: Site`, with no default"
            raise _slip(kind.effect, line, f"{cause}; the types are {', '.join(ARGUMENT_TYPES)}")
        arguments[argument.name] = words[-1]
    stored_in = {
        _on_self(part)
        for node in _nodes(kind.effect)
        if isinstance(node, (ast.Assign, ast.AugAssign))
        and any(getattr(item, "id", "") in arguments for item in ast.walk(node.value))
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        for part in getattr(target, "elts", [target])
    }
    return MoveKind(name, kind.effect, kind.by_chance, kind.weight, arguments, frozenset(stored_in))


def _texts(node: ast.AST) -> Iterator[str]:
    """The strings that an expression plainly gives."""
    if isinstance(node, ast.IfExp):
        yield from _texts(node.body)
        yield from _texts(node.orelse)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value


def _check(function: Any, node: ast.AST, moves: set[str]) -> None:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        if (name := _on_self(node.value.func)) in moves:
            cause = f"self.{name}(...) only names a move, for `legal` to yield"
            raise _slip(function, node.lineno, f"{cause}; put a shared effect in a plain method")
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        if _on_self(node) == "player" and function.__name__ != "setup":
            raise _slip(function, node.lineno, "to say who moves next, set self.next_player")


@functools.lru_cache(maxsize=None)
def read(subclass: type[Game]) -> Reading:
    own = [base for base in reversed(subclass.__mro__) if base not in Game.__mro__]
    members = {name: item for base in own for name, item in vars(base).items()}
    kinds = [_read_kind(name, item) for name, item in members.items() if isinstance(item, Kind)]
    if all(kind.by_chance for kind in kinds):
        raise TypeError(f"{subclass.__name__} has no kind of move; mark a method with @move")
    functions = [getattr(item, "effect", item) for base in own for item in vars(base).values()]
    endings, calls = list(subclass.endings), set()
    notes: list[str] = []
    for function in functions:
        for node in _nodes(function) if isinstance(function, FunctionType) else ():
            _check(function, node, {kind.name for kind in kinds})
            for text in _texts(node):
                word_of(text)  # so that a field that compiled code has set can be printed
            if not isinstance(node, ast.Call):
                continue
            calls.add(called := _on_self(node.func))
            given = node.args[:1] or [item.value for item in node.keywords if item.arg != "seat"]
            if called in _USUAL_ENDINGS:
                endings += _texts(given[0]) if given else [_USUAL_ENDINGS[called]]
            elif called == "note" and given:
                notes += _texts(given[0])
    kinds.sort(key=lambda kind: kind.by_chance)
    return Reading(kinds, list(dict.fromkeys(endings)), list(dict.fromkeys(notes)), "end" in calls)
