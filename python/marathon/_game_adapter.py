"""Hands a game's steps to the core. engines/python/game_link.h is the other half."""

from __future__ import annotations

import contextlib
import ctypes
import json
import linecache
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

from ._host import locate
from ._steps import FAILED, Game, NotCompiled, PlainStep, Steps

BASE = Game

# As in engines/python/step_watch.h.
_ENDLESS, _INTERRUPTED, _SECONDS = FAILED - 1, FAILED - 2, 2
_SETUP_SECONDS = 10

# Without the last argument, since each step has a function of its own.
_STEP = ctypes.CFUNCTYPE(
    ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p
)


class EndlessLoop(BaseException):
    """No Exception, so that the game's own handlers let it pass."""


def _end_step(number: int, frame: FrameType | None) -> None:
    """The core passes this signal on when a plain step has run for too long."""
    while frame and frame.f_code.co_name != "_watched_step":
        frame = frame.f_back
    if frame:
        raise EndlessLoop(f"it is still running after {_SECONDS} seconds")


if threading.current_thread() is threading.main_thread():
    signal.signal(signal.SIGURG, _end_step)


@contextlib.contextmanager
def time_limit() -> Iterator[None]:
    """Ends an endless loop in `setup` or at a file's top level. The core watches only steps."""

    def end_setup(number: int, frame: FrameType | None) -> None:
        raise EndlessLoop(f"it is still running after {_SETUP_SECONDS} seconds")

    if threading.current_thread() is not threading.main_thread() or any(
        signal.getitimer(signal.ITIMER_PROF)  # a profiler's
    ):
        yield
        return
    before = signal.signal(signal.SIGPROF, end_setup)
    signal.setitimer(signal.ITIMER_PROF, _SETUP_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before or signal.SIG_DFL)


class Adapter:
    def __init__(self, subclass: type[Game], settings: Mapping[str, Any], data: int) -> None:
        module = vars(sys.modules[subclass.__module__])
        self._name: str = module["__marathon_name__"]
        text: str = module["__marathon_text__"]
        linecache.cache[self._name] = (len(text), None, text.splitlines(True), self._name)
        with time_limit():
            self._steps = Steps(subclass, settings, self._name, text)
        self._plain = {name: self._callback(step) for name, step in self._steps.plain.items()}
        self._cause = ""
        self._rules, self._notice = 0, ""
        self._compiled: dict[str, int] = {}
        if not os.environ.get("MARATHON_PLAIN"):
            try:
                self._rules, self._compiled = self._steps.compile()
            except NotCompiled as refusal:
                self._notice = str(refusal)

    def _callback(self, step: PlainStep) -> Any:
        def _watched_step(rules: int | None, state: int, argument: int, out: int | None) -> int:
            try:
                return int(step(state, argument, out or 0))
            except KeyboardInterrupt:
                self._cause = f"{self._name}: interrupted"
                return _INTERRUPTED
            except BaseException as error:
                self._cause = locate(error, self._name)
                return _ENDLESS if isinstance(error, EndlessLoop) else FAILED

        return _STEP(_watched_step)

    def link(self) -> str:
        plain = {name: ctypes.cast(f, ctypes.c_void_p).value for name, f in self._plain.items()}
        addresses = {"rules": self._rules, "compiled": self._compiled, "plain": plain}
        return json.dumps({"facts": self._steps.facts, "notice": self._notice, **addresses})

    def cause(self) -> str:
        """Of the last failure of a plain step."""
        return self._cause

    def close(self) -> None:
        self._plain.clear()
