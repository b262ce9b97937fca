"""Finds and loads Marathon's library. engines/library/library.h says what each call promises."""

from __future__ import annotations

import ctypes
import os
from ctypes import c_bool, c_char_p, c_int, c_int64, c_uint64, c_void_p

from . import _host


class GameError(RuntimeError):
    """A step of a plugin or a rule file failed, or an agent made no move."""


# The calls that do not return an int, or that take a handle or a 64-bit number. To declare the
# arguments of the rest would double their cost.
_RESULTS = {
    c_void_p: "game_open game_borrow batch_open",
    c_char_p: "version error game_spec game_sites game_table state_pieces state_print state_text",
    c_int64: "state_parse state_draw state_ask",
    c_bool: "error_is_misuse",
}

_loaded: list[ctypes.PyDLL] = []


def folders() -> list[str]:
    """Where the libraries lie: in a wheel, a build, an installation, and a source tree."""
    package = os.path.dirname(os.path.abspath(__file__))
    top = os.path.dirname(os.path.dirname(os.path.realpath(package)))
    return [package, os.path.dirname(os.path.dirname(package)), top, os.path.join(top, "build")]


def load(name: str = "libmarathon.so") -> ctypes.PyDLL:
    """The first call settles which library this process uses."""
    if _loaded:
        return _loaded[0]
    paths = [path for folder in folders() if os.path.exists(path := os.path.join(folder, name))]
    if not paths:
        raise ImportError(f"{name} is missing; run make, or install Marathon with pip")
    library = ctypes.PyDLL(paths[0])
    for result, calls in _RESULTS.items():
        for call in calls.split():
            getattr(library, f"marathon_{call}").restype = result
    library.marathon_game_seed.argtypes = [c_void_p, c_uint64]
    library.marathon_set_interrupt(ctypes.pythonapi.PyErr_CheckSignals)
    _host.install(library)
    _loaded.append(library)
    return library


def failure() -> Exception:
    """That of the last call."""
    library = load()
    kind = ValueError if library.marathon_error_is_misuse() else GameError
    return kind(library.marathon_error().decode("utf-8", "replace"))


def checked(result: int) -> int:
    if result < 0:
        raise failure()
    return result


def text_of(result: bytes | None) -> str:
    if result is None:
        raise failure()
    return result.decode("utf-8", "replace")


def handle_of(result: int | None) -> c_void_p:
    if result is None:
        raise failure()
    return c_void_p(result)


def encoded(text: str | os.PathLike[str]) -> bytes:
    if b"\0" in (result := os.fsencode(text)):
        raise ValueError(f"{text!r} holds a zero byte")
    return result


def whole(number: int, what: str, least: int = 1) -> c_int:
    if not least <= number < 2**31:
        raise ValueError(f"{what} must be from {least} to {2**31 - 1}, not {number}")
    return c_int(number)
