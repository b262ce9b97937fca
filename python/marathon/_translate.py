"""Rewrites a function into the Python that Numba compiles well. Lines keep their numbers.

    yield x, in a method      appends to a passing list, which the method returns
    any, all or sum of a      a call to a function with that loop
      generator expression
    "text"                    the number that stands for it
    raise, assert             lose their messages, which plain Python gives when it runs the step again
    a call to itself          counts its depth
"""

from __future__ import annotations

import ast
import copy
import inspect
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from numba import njit

from ._native import whole, yield_each
from ._pipeline import JIT_OPTIONS, Refusal
from ._rows import MOST_YIELDED, SPARE_CELLS, keep, reserve, word_of
from ._shape import outer_names
from ._source import tree_of

_DEEPEST_CALL = 800  # plain Python stops at 1,000

# Each has its first value, what it does with an ITEM, and its result.
_FOLDS = {
    "any": ("pass", "if ITEM: return True", "False"),
    "all": ("pass", "if not ITEM: return False", "True"),
    "sum": ("_total = 0", "_total += ITEM", "_total"),
}


def _fill(template: str, at: ast.AST, **holes: Any) -> list[ast.stmt]:
    """The statements of a template, at the line of `at`, with a node or statements for each hole."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return holes.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> Any:
            hole = holes.get(getattr(node.value, "id", ""))
            return hole if isinstance(hole, list) else self.generic_visit(node)

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    body: list[ast.stmt] = Filler().visit(tree).body
    return body


def _expression(template: str, at: ast.AST, **holes: Any) -> Any:
    statement: Any = _fill(template, at, **holes)[0]
    return statement.value


def _names_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {item.id for node in nodes for item in ast.walk(node) if isinstance(item, ast.Name)}


def as_constant(value: Any) -> Any:
    """Numba takes a global tuple, but no list."""
    if isinstance(value, (list, range)) or type(value) is tuple:
        return tuple(map(as_constant, value))
    return word_of(value) if isinstance(value, str) else value


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, tree: ast.FunctionDef, owner: type | None) -> None:
        self.function = function
        self.owner = owner
        self.arguments = [argument.arg for argument in tree.args.args]
        self.locals = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
        self.lifted: list[ast.stmt] = []
        self.inherited: dict[str, FunctionType] = {}
        self.is_recursive = False
        values = [node.value for node in ast.walk(tree) if isinstance(node, ast.Yield)]
        self.collects = bool(owner) and inspect.isgeneratorfunction(function)
        self.collects &= not any(isinstance(value, ast.Tuple) for value in values)
        self.self = ast.copy_location(ast.Name(self.arguments[0] if owner else "", ast.Load()), tree)

    def refuse(self, node: Any, cause: str) -> Refusal:
        return Refusal(self.function.__code__.co_filename, node.lineno, cause)

    def _method_called(self, node: ast.AST) -> str:
        """The name in self.name(...), or else ""."""
        if self.owner and isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return node.func.attr if getattr(node.func.value, "id", "") == self.self.id else ""
        return ""

    def visit_Constant(self, node: ast.Constant) -> Any:
        if isinstance(node.value, str):
            return ast.copy_location(ast.Constant(word_of(node.value)), node)
        return node

    def _refuse_text(self, node: Any) -> Any:
        for child in ast.iter_child_nodes(node):
            if isinstance(getattr(child, "value", 0), str):
                raise self.refuse(node, "in compiled code, words can only be stored and tested for equality")
        return self.generic_visit(node)

    visit_BinOp = visit_JoinedStr = _refuse_text

    def visit_Compare(self, node: ast.Compare) -> Any:
        is_ordering = any(isinstance(op, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)) for op in node.ops)
        return self._refuse_text(node) if is_ordering else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        return _fill("raise RuntimeError", node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        return _fill("if not TEST: raise RuntimeError", node, TEST=self.visit(node.test))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if not node.value:
            return _fill("pass", node)
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        if isinstance(node.targets[0], ast.Attribute):
            node.value = _expression("_whole(VALUE)", node, VALUE=node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not isinstance(node.target, ast.Attribute):
            return self.generic_visit(node)
        old = ast.Attribute(copy.deepcopy(node.target.value), node.target.attr, ast.Load())
        new = ast.copy_location(ast.BinOp(ast.copy_location(old, node), node.op, node.value), node)
        return self.visit(ast.copy_location(ast.Assign([node.target], new), node))

    def visit_Expr(self, node: ast.Expr) -> Any:
        value: Any = node.value
        if not self.collects or not isinstance(value, (ast.Yield, ast.YieldFrom)):
            return self.generic_visit(node)
        template = "_out[_count] = VALUE; _count += 1"
        if isinstance(value, ast.YieldFrom):
            template = "for _item in VALUE: _out[_count] = _item; _count += 1"
        return _fill(template, node, VALUE=self.visit(value.value or ast.Constant(None)))

    def visit_Return(self, node: ast.Return) -> Any:
        if self.collects:
            return _fill("return _keep(SELF, _out, _count)", node, SELF=self.self)
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        first = getattr(node.body[0], "value", None)
        call: Any = first.value if isinstance(first, ast.Yield) and len(node.body) == 1 else None
        numbering = getattr(getattr(self.owner, self._method_called(call), None), "numbering", None)
        if self.collects and numbering and not node.orelse and isinstance(node.target, ast.Name):
            if [getattr(argument, "id", "") for argument in call.args] == [node.target.id]:
                start, limit = numbering
                template = f"_count = _yield_each(_out, _count, ITEMS, SELF.{start}, SELF.{limit})"
                return _fill(template, node, ITEMS=self.visit(node.iter), SELF=self.self)
        return self.generic_visit(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self.generic_visit(ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    def _lift(self, fold: str, node: Any) -> Any:
        own = _names_in(loop.target for loop in node.generators)
        shared = ", ".join(sorted(_names_in([node]) & self.locals - own))
        self.locals |= own
        self.generic_visit(node)
        first, step, result = _FOLDS[fold]
        body = _fill(step, node, ITEM=node.elt)
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = _fill("if TEST: BODY", node, TEST=test, BODY=body)
            body = _fill("for NAME in ITEMS: BODY", node, NAME=loop.target, ITEMS=loop.iter, BODY=body)
        name = f"_{fold}_{len(self.lifted)}"
        template = f"def {name}({shared}):\n {first}\n BODY\n return {result}"
        self.lifted += _fill(template, node, BODY=body)
        return _expression(f"{name}({shared})", node)

    def visit_Call(self, node: ast.Call) -> Any:
        name = getattr(node.func, "id", "")
        if name in ("print", "breakpoint"):
            raise self.refuse(node, f"{name}() needs plain Python")
        if name in _FOLDS and len(node.args) == 1 and not node.keywords:
            items = node.args[0]
            if not isinstance(items, (ast.GeneratorExp, ast.ListComp)):
                items = _expression("(_item for _item in ITEMS)", node, ITEMS=items)
            return self._lift(name, items)
        method = self._method_called(node)
        callee = getattr(self.owner, method, 0) if method else self.function.__globals__.get(name)
        self.generic_visit(node)
        if callee is self.function:
            self.is_recursive = True
            node.args[:0] = [_expression("_depth + 1", node), *([self.self] if method else [])]
            node.func = _expression("_itself", node)
        elif isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) == "super()":
            above = super(outer_names(self.function)["__class__"], self.owner)
            self.inherited[f"_super_{node.func.attr}"] = getattr(above, node.func.attr)
            node.args[:0] = [self.self]
            node.func = _expression(f"_super_{node.func.attr}", node)
        return node


def translate(function: FunctionType, owner: type | None, label: str) -> FunctionType:
    """`owner` is the class that it is a method of. `label` keeps its symbols apart from those of
    other games, which may come from the cache into the same process."""
    original = tree_of(function)
    if not original:
        code = function.__code__
        raise Refusal(code.co_filename, code.co_firstlineno, "Numba needs a function made with def")
    rewriter = _Rewriter(function, original, owner)
    body = rewriter.visit(ast.Module(copy.deepcopy(original.body), [])).body
    if rewriter.collects:
        template = f"_out = _reserve(SELF, {MOST_YIELDED + SPARE_CELLS}); _count = 0\nBODY\n"
        template += "return _keep(SELF, _out, _count)"
        body = _fill(template, original, SELF=rewriter.self, BODY=body)
    arguments = ", ".join(rewriter.arguments)
    inner = rewriter.lifted
    if rewriter.is_recursive:
        template = f"def _itself(_depth, {arguments}):\n if _depth > {_DEEPEST_CALL}: raise RuntimeError"
        inner += _fill(f"{template}\n BODY", original, BODY=body)
        body = _fill(f"return _itself(int(0), {arguments})", original)
    outer = _fill(f"def _translated({arguments}): BODY", original, BODY=body)

    names = {name: as_constant(value) for name, value in outer_names(function).items()}
    names.update(__name__=__name__, _whole=whole, _reserve=reserve, _keep=keep, _yield_each=yield_each)
    for name, inherited in rewriter.inherited.items():
        names[name] = njit(translate(inherited, owner, label), **JIT_OPTIONS)
    module = ast.fix_missing_locations(ast.Module(inner + outer, []))
    exec(compile(module, function.__code__.co_filename, "exec", dont_inherit=True), names)
    for name in (getattr(node, "name") for node in module.body):
        names[name].__qualname__ = f"{label}.{function.__name__}.{name}"
        if name != "_translated":
            names[name].__defaults__ = as_constant(function.__defaults__) if name == "_itself" else None
            names[name] = njit(names[name], **JIT_OPTIONS)
    translated: FunctionType = names["_translated"]
    translated.__defaults__ = as_constant(function.__defaults__)
    return translated
