"""Finds, in a game's source, the slips that would otherwise play a wrong game without an error."""

from __future__ import annotations

import ast
import inspect
import linecache
from collections.abc import Collection, Iterator
from types import FunctionType
from typing import Any

from ._params import Param
from ._rules import Game
from ._source import MoveKind, functions_of, nodes_of, on_self, slip, texts_of, tree_of_text

_SIGNATURES = {"setup": 1, "legal": 1, "stuck": 1, "heuristic": 1, "score": 2}
_NOT_SET = {
    "player": "to say who moves next, set self.next_player",
    "is_over": "to end the game, call self.win, lose, draw or end",
}
_NOT_SET_IN_SETUP = {"next_player": "to say who moves first, set self.player"}
_SEEDABLE = ("Random", "RandomState", "default_rng")


def _in_method(name: str, node: ast.AST, moves: Collection[str]) -> str:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        if (called := on_self(node.value.func)) in moves:
            cause = f"self.{called}(...) only names a move, for `legal` to yield"
            return f"{cause}; put a shared effect in a plain method"
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        return (_NOT_SET_IN_SETUP if name == "setup" else _NOT_SET).get(on_self(node), "")
    if isinstance(node, ast.Call) and (called := on_self(node.func)) in ("win", "lose") and node.args:
        first = node.args[0]
        is_number = isinstance(first, ast.Constant) and not isinstance(first.value, str)
        if is_number or ast.unparse(first) in ("self.player", "1 - self.player"):
            return f"self.{called} takes the name of an ending; give a seat as seat=..."
    return ""


def _unseeded_calls(tree: ast.AST) -> Iterator[ast.Call]:
    """Those into `random` or `numpy.random`, but for making a generator from a seed."""
    names = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            above = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names.update({item.asname or item.name: above + item.name for item in node.names})
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            head, dot, rest = ast.unparse(node.func).partition(".")
            module, _, function = (names.get(head, "") + dot + rest).rpartition(".")
            is_seeded = function in _SEEDABLE and (node.args or node.keywords)
            if module in ("random", "numpy.random") and not is_seeded:
                yield node


def _words_given(value: ast.AST) -> set[str] | None:
    """None unless the expression gives one of some words that it spells out."""
    if isinstance(value, ast.Call) and getattr(value.func, "id", "") == "field" and value.args:
        return _words_given(value.args[0])
    if isinstance(value, ast.IfExp):
        one, other = _words_given(value.body), _words_given(value.orelse)
        return one | other if one and other else None
    return set(texts_of(value)) or None


def _words_held(subclass: type[Game], trees: Collection[ast.AST]) -> dict[str, set[str]]:
    """For each field and parameter whose values are all known words, those."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    given = {
        target: _words_given(node.value)
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
    }
    held: dict[str, list[set[str] | None]] = {}
    for name in dir(subclass):
        member = getattr(subclass, name, None)
        choices = member.description["choices"].split() if isinstance(member, Param) else []
        held[name] = [set(choices)]
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            held.setdefault(node.attr, []).append(given.get(node))
    fields = {
        getattr(node.targets[0], "attr", "")
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
    }
    return {
        name: {word for words in sets for word in words or ()}
        for name, sets in held.items()
        if all(sets) and (name in fields or hasattr(subclass, name))
    }


def _in_comparison(node: ast.AST, held: dict[str, set[str]]) -> str:
    if isinstance(node, ast.Compare) and isinstance(node.left, ast.Attribute):
        name, other = on_self(node.left), node.comparators[0]
        is_equality = isinstance(node.ops[0], (ast.Eq, ast.NotEq))
        for item in getattr(other, "elts", [other] if is_equality else []):
            for word in texts_of(item):
                if name in held and word not in held[name]:
                    known = ", ".join(map(repr, sorted(held[name])))
                    return f"self.{name} is never {word!r}; it is only ever {known}"
    return ""


def _check_signature(function: Any) -> None:
    count = _SIGNATURES[function.__name__]
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        usual = f"def {function.__name__}({'self, seat' if count > 1 else 'self'})"
        raise slip(function, function.__code__.co_firstlineno, f"write {usual}") from None


def check(subclass: type[Game], kinds: Collection[MoveKind]) -> None:
    """Raises a SyntaxError for the first slip."""
    functions = functions_of(subclass)
    files = {function.__code__.co_filename: function for function in functions}
    trees = {path: tree_of_text("".join(linecache.getlines(path))) for path in files}
    for path, tree in trees.items():
        for call in _unseeded_calls(tree):
            cause = f"{ast.unparse(call.func)} would differ from one process to the next"
            raise slip(files[path], call.lineno, f"{cause}; let `legal` yield moves marked @chance")
    for name in _SIGNATURES:
        if isinstance(method := getattr(subclass, name), FunctionType) and method.__name__ == name:
            _check_signature(method)
    held, moves = _words_held(subclass, trees.values()), {kind.name for kind in kinds}
    for function in functions:
        for node in nodes_of(function):
            if cause := _in_method(function.__name__, node, moves) or _in_comparison(node, held):
                raise slip(function, getattr(node, "lineno"), cause)
