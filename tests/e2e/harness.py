"""What the end-to-end tests share. Each test runs in an empty folder of its own."""

import importlib
import os
import re
import subprocess
import sys
import time
import zlib
from pathlib import Path

import h5py
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
MARATHON = Path(os.environ.get("MARATHON", ROOT / "build/marathon"))
BUILD = MARATHON.parent

sys.path.insert(0, str(BUILD / "python"))
package = importlib.import_module("marathon")


def as_if_idle(said):
    """Without the warning that a run rightly gives when other tests take its CPUs."""
    return re.sub(r"marathon: warning: on \S+, the workers get only .*\n", "", said)


def marathon(*words, code=0, env=None, stdin=None, timeout=180):
    """Runs the program, and checks its exit code unless `code` is None."""
    done = subprocess.run(
        [MARATHON, *map(str, words)],
        capture_output=True,
        text=True,
        input=stdin or "",
        timeout=timeout,
        env={**os.environ, **(env or {})},
    )
    done.stderr = as_if_idle(done.stderr)
    assert code is None or done.returncode == code, f"exit {done.returncode}\n{done.stderr}"
    return done


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def table(path, group):
    """A group of a results file, read with h5py alone."""
    with h5py.File(path) as file:
        return pd.DataFrame(
            {
                name: column.asstr()[:] if column.dtype.kind in "OS" else column[:]
                for name, column in file[group].items()
                if isinstance(column, h5py.Dataset)
            }
        )


def forge(path, name, value):
    """Changes the first value of a short column, and its checksum with it."""
    with h5py.File(path, "r+") as file:
        column = file[name]
        column[0] = value
        content = b"".join(text + b"\0" for text in column[:]) if column.dtype.kind == "O" else column[:]
        column.attrs.modify("crc32", [zlib.crc32(content)])


def assert_same_results(first, second, but=()):
    """h5diff exits 0 for datasets of different lengths, so its silence is checked too."""
    flags = [word for path in ("/run", *but) for word in ("--exclude-path", path)]
    done = subprocess.run(["h5diff", *flags, first, second], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)
    return value


def need(present, what):
    """Skips a test that lacks a tool or a right. With FULL=1, that is a failure."""
    if not present:
        (pytest.fail if os.environ.get("FULL") else pytest.skip)(f"needs {what}")


def data_path(name):
    """A reference file that is not ours to ship. Skips the test if it is absent."""
    path = Path(os.environ.get("MARATHON_TEST_DATA", ROOT.parent / "shared/data")) / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return path
