"""Answers the core's calls into users' files. engines/python/interpreter.h is the other half."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import itertools
import json
import linecache
import os
import sys
import types
from typing import Any

from . import _params

_LONGEST_TRACEBACK = 1800  # bytes; the core's messages hold 2048

_PACKAGE = os.path.dirname(__file__)
_modules: dict[tuple[str, str], types.ModuleType] = {}
_adapters: dict[int, Any] = {}
_numbers = itertools.count(1)


def _import(name: str, path: str, text: str) -> types.ModuleType:
    """Runs the text that the core has read, since the file may have changed or be on another host."""
    if (name, text) not in _modules:
        module = types.ModuleType(f"marathon_file_{next(_numbers)}")
        module.__file__ = path or name
        vars(module).update(__marathon_name__=name, __marathon_text__=text)
        if path and os.path.dirname(path) not in sys.path:
            sys.path.insert(0, os.path.dirname(path))
        linecache.cache[name] = (len(text), None, text.splitlines(True), name)
        sys.modules[module.__name__] = module
        exec(compile(text.encode(), name, "exec", dont_inherit=True), vars(module))
        _modules[name, text] = module
    return _modules[name, text]


def _find_class(request: dict[str, Any]) -> tuple[Any, type]:
    role = importlib.import_module(f".{request['role']}", __package__)
    with getattr(role, "time_limit", contextlib.nullcontext)():
        module = _import(request["name"], request["path"], request["text"])
    own = {
        item
        for item in vars(module).values()
        if isinstance(item, type)
        and issubclass(item, role.BASE)
        and item.__module__ == module.__name__
    }
    last = [item for item in own if not any(item in other.__mro__[1:] for other in own)]
    if len(last) != 1:
        names = " and ".join(sorted(item.__name__ for item in last)) or "none"
        raise TypeError(f"it must hold one subclass of marathon.{role.BASE.__name__}; it has {names}")
    if missing := sorted(getattr(last[0], "__abstractmethods__", ())):
        raise TypeError(f"{last[0].__name__} has no method {missing[0]}")
    return role, last[0]


def _hint(error: BaseException) -> str:
    import difflib

    if isinstance(error, ImportError):
        return f" (in {sys.executable}; --python names another)"
    name, owner = getattr(error, "name", None), getattr(error, "obj", None)
    if not isinstance(error, AttributeError) or not name or owner is None:
        return ""
    known = [item for item in dir(owner) if not item.startswith("_")]
    hints = [f'did you mean "{close}"?' for close in difflib.get_close_matches(name, known, 1, 0.75)]
    hints += [type(owner)._advice] if hasattr(type(owner), "_advice") else []
    return "".join(f" ({hint})" for hint in hints)


def locate(error: BaseException, name: str) -> str:
    """One line, which begins with the last place in the user's file that the error passed."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == name]
    if isinstance(error, SyntaxError) and error.filename == name:
        return f"{name}:{error.lineno}: {type(error).__name__}: {error.msg}"
    if not lines:
        return f"{name}: {error}"
    return f"{name}:{lines[-1]}: {type(error).__name__}: {error}{_hint(error)}"


def _trace(error: BaseException) -> str:
    """Without this package's own frames, so that it reads alike wherever Marathon is installed."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    shown = [frame for frame in frames if os.path.dirname(frame.filename) != _PACKAGE]
    cause = "".join(traceback.format_exception_only(type(error), error))[: _LONGEST_TRACEBACK // 4]
    steps = traceback.format_list(shown)
    while len("".join([*steps, cause]).encode("utf-8", "replace")) > _LONGEST_TRACEBACK and steps:
        del steps[0]
    return "".join(["Traceback (most recent call last):\n", *steps, cause]).rstrip()


def _serve_file(method: bytes, request: dict[str, Any]) -> tuple[int, str]:
    try:
        role, subclass = _find_class(request)
        if method == b"describe":
            return 0, json.dumps(_params.describe(subclass))
        number = next(_numbers)
        settings = _params.read_settings(subclass, request["settings"])
        _adapters[number] = role.Adapter(subclass, settings, request["data"])
        return 0, str(number)
    except BaseException as error:
        return 1, locate(error, request["name"])


def install(library: ctypes.PyDLL) -> None:
    adapters = _adapters

    def serve(number: int, method: bytes, request: bytes | None) -> int:
        try:
            if request is not None:
                status, reply = _serve_file(method, json.loads(request))
            elif method == b"close":
                getattr(adapters.pop(number), "close", lambda: None)()
                return 0
            elif isinstance(reply := getattr(adapters[number], method.decode())(), str):
                status = 0
            else:
                return 0
        except BaseException as error:
            status, reply = 1, _trace(error)
        library.marathon_reply(reply.encode("utf-8", "replace"))
        return status

    host = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p)(serve)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(host))  # the core may call it until the very end
    library.marathon_set_host(host)
