"""Numbers a game's moves, and writes the methods that name a move and that make one.

Each kind has a range of numbers, in which each argument has some bits. The widths are attributes
of the game, so the same methods serve every variant.
"""

from __future__ import annotations

import hashlib
import linecache
import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ._rows import as_move
from ._source import MoveKind

_WHAT = {
    "Site": "a site of the board",
    "Card": "a card of the deck",
    "Roll": "a roll of the dice",
    "Seat": "a seat",
    "int": "a number from 0 to max_number",
}


class Numbering:
    def __init__(self, kinds: Sequence[MoveKind], limits: Mapping[str, int]) -> None:
        """`limits` says how many values each type of argument has."""
        self.kinds = kinds
        self.bits = {name: (limit - 1).bit_length() for name, limit in limits.items()}
        self.firsts = [0]
        for kind in kinds:
            types = list(kind.arguments.values())
            if lacking := [name for name in types if not limits[name]]:
                raise ValueError(f"`{kind.name}` takes {_WHAT[lacking[0]]}, but setup makes none")
            count = limits[types[0]] << sum(self.bits[name] for name in types[1:]) if types else 1
            self.firsts.append(self.firsts[-1] + count)
        self.range = self.firsts[-1]
        if self.range >= 2**31:
            raise ValueError("the moves have too many arguments to number; split one into two moves")
        self.attributes = {
            "_first_chance": self.firsts[sum(not kind.by_chance for kind in kinds)],
            **{f"_first_{index}": first for index, first in enumerate(self.firsts)},
            **{f"_limit_{name}": limit for name, limit in limits.items()},
            **{f"_bits_{name}": bits for name, bits in self.bits.items()},
        }

    def decode(self, move: int) -> tuple[int, list[int]]:
        """The place of its kind, and its arguments."""
        index = sum(first <= move for first in self.firsts[1:-1])
        rest, arguments = move - self.firsts[index], []
        for name in reversed(self.kinds[index].arguments.values()):
            arguments.append(rest & (1 << self.bits[name]) - 1)
            rest >>= self.bits[name]
        return index, arguments[::-1]


def _namer(index: int, kind: MoveKind) -> list[str]:
    lines = [f"def {kind.name}({', '.join(['self', *kind.arguments])}):"]
    number = "0"
    for argument, name in kind.arguments.items():
        lines += [
            f"    if not 0 <= {argument} < self._limit_{name}:",
            f"        raise ValueError(f'{argument}={{{argument}}} is not {_WHAT[name]}')",
        ]
        number = f"({number} << self._bits_{name} | {argument})"
    return [*lines, f"    return _as_move(self._first_{index} + {number})"]


def _switch(name: str, kinds: Sequence[MoveKind], bodies: Sequence[Sequence[str]]) -> list[str]:
    """A method that runs the body for its move's kind, with the arguments in a0, a1 and so on."""
    lines = [f"def {name}(self, move):"]
    for index, (kind, body) in enumerate(zip(kinds, bodies)):
        lines += [f"    if move < self._first_{index + 1}:"]
        lines += [f"        a0 = move - self._first_{index}"]
        for place, argument in reversed(list(enumerate(kind.arguments.values()))[1:]):
            bits = f"self._bits_{argument}"
            lines += [f"        a0, a{place} = a0 >> {bits}, a0 & (1 << {bits}) - 1"]
        lines += [f"        {line}" for line in body]
    return [*lines, "    raise ValueError(f'`legal` yields {move}, which is no move')"]


def _arguments(kind: MoveKind, of_type: str = "") -> list[str]:
    return [f"a{i}" for i, name in enumerate(kind.arguments.values()) if of_type in ("", name)]


def _making(index: int, kind: MoveKind, secrets: Collection[str]) -> list[str]:
    """Gives a bit for each seat that learns the move's arguments."""
    viewers = ["255"] + [f"self._deck._viewers_of({card})" for card in _arguments(kind, "Card")]
    if kind.is_secret(secrets):
        viewers = ["0"]
    return [f"self._effect_{index}({', '.join(_arguments(kind))})", f"return {' & '.join(viewers)}"]


def _weighing(index: int, kind: MoveKind) -> list[str]:
    if kind.weight:
        return [f"return self._weight_{index}({', '.join(_arguments(kind))})"]
    ways = [f"self._dice.ways[{roll}]" for roll in _arguments(kind, "Roll")]
    return [f"return {' * '.join(['1', *ways])}"]


def _describing(index: int, kind: MoveKind) -> list[str]:
    """Gives the place of the kind, and the sites that the move goes from and to."""
    sites = ["-1", "-1", *_arguments(kind, "Site")[:2]]
    return [f"return {index}, {sites[-2]}, {sites[-1]}"]


def write_methods(kinds: Sequence[MoveKind], secrets: Collection[str]) -> dict[str, Any]:
    """`secrets` names the fields that some seat does not see."""
    numbered = list(enumerate(kinds))
    lines = [line for index, kind in numbered for line in _namer(index, kind)]
    lines += _switch("_make", kinds, [_making(index, kind, secrets) for index, kind in numbered])
    lines += _switch("_weigh", kinds, [_weighing(index, kind) for index, kind in numbered])
    lines += _switch("_describe", kinds, [_describing(index, kind) for index, kind in numbered])
    methods = define(lines, {"_as_move": as_move})
    for index, kind in numbered:
        methods[f"_effect_{index}"] = kind.effect
        if kind.weight:
            methods[f"_weight_{index}"] = kind.weight
        if len(kind.arguments) == 1:
            limit = f"_limit_{next(iter(kind.arguments.values()))}"
            methods[kind.name].numbering = f"_first_{index}", limit
    return methods


def define(lines: Sequence[str], names: Mapping[str, Any]) -> dict[str, Any]:
    """The functions of that source, which can be read again as if it were a file of this package."""
    text = "".join(f"{line}\n" for line in lines)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    path = os.path.join(os.path.dirname(__file__), f"written_{digest}")
    linecache.cache[path] = (len(text), None, text.splitlines(True), path)
    functions: dict[str, Any] = {}
    exec(compile(text, path, "exec"), {"__name__": __name__, **names}, functions)
    return functions
