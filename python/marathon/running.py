"""Plays an experiment from a script or a notebook."""

from __future__ import annotations

import codecs
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ._library import folders
from .results import Results, load

_BAD_INPUT, _WORK_LEFT = 2, 85


def run(
    config: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    fresh: bool = False,
    quiet: bool = False,
    options: Sequence[str] = (),
) -> Results:
    """Does what `marathon run` does, with this interpreter for Python agents, and loads the results.

    `options` are further words of that command, such as `["--for", "10m"]`. Ctrl-C saves what has
    been played and raises KeyboardInterrupt; the same call then goes on from there.
    """
    path = os.fspath(output or f"{Path(config).stem}.h5")
    words = [_find_program(), "run", "--output", path, "--python", sys.executable, *options]
    words += [] if workers is None else ["--workers", str(workers)]
    words += [flag for flag, is_on in [("--fresh", fresh), ("--quiet", quiet)] if is_on]
    code, said = _watch([*words, "--", os.fspath(config)])
    if code not in (0, _WORK_LEFT):
        raise (ValueError if code == _BAD_INPUT else RuntimeError)(said or f"exit code {code}")
    return load(path)


def read_file(words: Sequence[str], path: Path, where: str | Sequence[str]) -> str:
    """Runs a command that reads some matches of a results file, and returns what it prints."""
    conditions = [where] if isinstance(where, str) else where
    flags = [word for condition in conditions for word in ("--where", condition)]
    command = [_find_program(), *words, *flags, "--", str(path)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        raise (ValueError if done.returncode == 2 else RuntimeError)(done.stderr.strip())
    return done.stdout


def _find_program() -> str:
    """That of this package's build or installation, or else the one on the PATH."""
    _, build, installed, source_build = folders()
    own = [build, source_build]
    if os.path.basename(os.path.dirname(installed)) == "lib":
        own.append(os.path.join(installed, "../../bin"))
    found = shutil.which("marathon", path=os.pathsep.join(own)) or shutil.which("marathon")
    if not found:
        raise FileNotFoundError(
            "marathon.run needs the program `marathon` on the PATH; pip does not install it, "
            "but make install and the .deb do"
        )
    return found


def _watch(words: list[str]) -> tuple[int, str]:
    """Passes on what the program says, since a notebook shows only `sys.stderr`."""
    said = ""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def relay() -> None:
        nonlocal said
        assert child.stdout
        while chunk := os.read(child.stdout.fileno(), 4096):
            text = decoder.decode(chunk)
            said = (said + text)[-4000:]
            sys.stderr.write(text)
            sys.stderr.flush()

    # In a session of its own it gets one SIGINT, from here; a second would end it before it saves.
    with subprocess.Popen(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as child:
        try:
            relay()
        except BaseException:
            child.send_signal(signal.SIGINT)
            try:
                relay()
            except KeyboardInterrupt:
                child.send_signal(signal.SIGINT)
            child.wait()
            raise
    return child.returncode, said.strip()
