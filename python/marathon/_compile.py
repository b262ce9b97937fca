"""Compiles a game's steps with Numba, once for all the processes and variants that need them.

Numba's cache sees only the file of the function that it stores. So that function is written to a
folder of its own, which is named by a hash of all the code and constants that it can reach.
"""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import functools
import hashlib
import mmap
import os
import shutil
import sys
import tempfile
import types
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._rows import SPARE_CELLS
from ._shape import Rules

_STACK_CELLS = 1 << 24  # of which only those that are used take memory

_WRAPPER = """def step(rules, state, argument, out, number):
    try:
        return enter(rules, state)._step(number, argument, out)
    except Exception:
        return -3
"""

_steps: dict[str, Any] = {}


class NotCompiled(Exception):
    """Its text is the notice: that Numba is missing, or which FILE:LINE it refuses and why."""


@functools.lru_cache(maxsize=None)
def _stack() -> memoryview:
    cells = memoryview(mmap.mmap(-1, 4 * _STACK_CELLS, flags=mmap.MAP_PRIVATE)).cast("i")
    cells[1] = _STACK_CELLS - 2 - SPARE_CELLS
    return cells


def stack_address() -> int:
    """Of the process's stack of passing lists."""
    return ctypes.addressof(ctypes.c_char.from_buffer(_stack()))


@functools.lru_cache(maxsize=None)
def _toolchain() -> bytes:
    import numba

    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("_*.py")))
    return hashlib.sha256(b"".join([f"{numba.__version__} {sys.version}".encode(), *sources])).digest()


def _cache_folders() -> Iterator[Path]:
    """The user's cache, and then one for this process alone."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    yield Path(os.environ.get("MARATHON_CACHE") or os.path.join(home, "marathon"), "games")
    with tempfile.TemporaryDirectory(prefix="marathon-") as folder:
        yield Path(folder)


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Where the file system has no locks each process compiles, and Numba still saves atomically."""
    with open(path, "a") as lock:
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _write(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.{os.uname().nodename}.{os.getpid()}")
    draft.write_text(text, "utf-8")
    draft.replace(path)


def _load(folder: Path, rules: Rules, name: str) -> Any:
    import numba

    from ._binding import Binding
    from ._native import entering
    from ._pipeline import Refusal

    source, refusal = folder / "marathon_steps.py", folder / "refusal.txt"
    if refusal.exists():
        raise NotCompiled(name + refusal.read_text("utf-8", "replace"))
    if not source.exists():
        _write(source, _WRAPPER)
    module = types.ModuleType(f"marathon_steps_{folder.name}")
    sys.modules[module.__name__] = module
    vars(module)["enter"] = entering(Binding(rules.reach, folder.name).type_of(rules.shape))
    exec(compile(_WRAPPER, source, "exec", dont_inherit=True), vars(module))

    def build() -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return numba.cfunc(numba.int64(*[numba.int64] * 5), cache=True)(module.step)
        except Refusal as error:
            _write(refusal, notice := error.explain(name))
            raise NotCompiled(name + notice) from error

    try:
        return build()
    except NotCompiled:
        raise
    except Exception:  # Numba does not check its own files, so a damaged one raises anything
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        return build()


def compiled_step(rules: Rules, name: str) -> int:
    """The address of a python_step that serves every step. `name` is that of the game's file."""
    try:
        key = hashlib.sha256(_toolchain() + rules.digest.encode()).hexdigest()[:24]
    except ImportError as error:
        cause = "is missing" if error.name == "numba" else f"cannot be imported ({error})"
        raise NotCompiled(f"{name}: Numba {cause} in {sys.executable}") from None
    trouble = None
    for cache in _cache_folders() if key not in _steps else ():
        try:
            (cache / key).mkdir(parents=True, exist_ok=True)
            with _locked(cache / key / "lock"):
                _steps[key] = _load(cache / key, rules, name)
            break
        except NotCompiled:
            raise
        except OSError as error:
            trouble = error
        except Exception as error:
            raise NotCompiled(f"{name}: Numba fails: {type(error).__name__}: {error}"[:300]) from error
    if key not in _steps:
        raise NotCompiled(f"{name}: there is no folder to compile it in ({trouble})")
    return int(_steps[key].address)
