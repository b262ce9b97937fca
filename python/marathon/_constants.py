"""Notices a game that keeps something outside its state, as in a dict, an object or a global.

Searches copy only the state, so such a thing would be shared by all the lines that they try. Compiled
code cannot change one, which leaves plain Python to watch.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from types import ModuleType
from typing import Any

from ._layout import Layout
from ._rows import NONE, Part, Row, Table

_SCALARS = (int, float, str, bytes, type(None))
_FIRST_LOOKS, _LATER_LOOKS_APART = 16, 1024


def _content(value: Any, seen: set[int]) -> Any:
    """A copy that can be compared. Of boards and the like, it has the rows that lie in no state."""
    if isinstance(value, _SCALARS):
        return repr(value) if isinstance(value, float) else value
    if id(value) in seen or callable(value) or isinstance(value, ModuleType):
        return None
    seen = seen | {id(value)}
    if isinstance(value, Row):
        return list(value) if value.offset == NONE else None
    if isinstance(value, Part):
        return [_content(item, seen) for item in vars(value).values() if isinstance(item, Row)]
    if hasattr(value, "tobytes"):
        return value.tobytes()
    if isinstance(value, Mapping):
        return [(key, _content(item, seen)) for key, item in value.items()]
    if isinstance(value, Iterable) and isinstance(value, Sized):
        return [_content(item, seen) for item in value]
    return _content(getattr(value, "__dict__", None), seen)


class ConstantWatch:
    """Looks after each of the first moves, and then now and then, since constants may be large."""

    _setups = 0  # another variant's may rightly fill a global

    def __init__(self, layout: Layout) -> None:
        ConstantWatch._setups += 1
        self._game = layout.game
        self._contents: dict[str, Any] = {}
        self._setups_seen = self._looks = 0
        self._changed = ""

    def _take(self) -> dict[str, Any]:
        own = type(self._game).__mro__[1]
        named = {**own.legal.__globals__}  # type: ignore[attr-defined]
        for members in (*map(vars, reversed(own.__mro__)), vars(self._game)):
            named.update({f"self.{name}": value for name, value in members.items()})
        return {
            name: _content(value, set())
            for name, value in named.items()
            if "__" not in name
            and name != "self._fields"
            and not (isinstance(value, Table) and set(map(type, value)) <= {int})
        }

    def before_step(self) -> None:
        if self._setups_seen != ConstantWatch._setups:
            self._setups_seen, self._contents = ConstantWatch._setups, self._take()

    def after_step(self) -> None:
        self._looks += 1
        is_power_of_two = self._looks & self._looks - 1 == 0
        if self._looks <= _FIRST_LOOKS or is_power_of_two or self._looks % _LATER_LOOKS_APART == 0:
            for name, content in self._take().items():
                if content != self._contents.get(name):
                    self._changed = name
        if self._changed:
            raise ValueError(
                f"{self._changed} has changed in play, but only boards, decks and fields are part of "
                "the state; keep it in a field, or use functools.cache for a memo"
            )
