"""A results file's positions as numpy arrays, which `marathon export` makes."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .running import _find_program


def pieces(path: Path, rows: int, where: str | Sequence[str]) -> Iterator[dict[str, NDArray[Any]]]:
    with tempfile.TemporaryDirectory() as folder:
        words = [_find_program(), "export", "--rows", str(rows), "-o", f"{folder}/piece.npz"]
        for condition in [where] if isinstance(where, str) else where:
            words += ["--where", condition]
        done = subprocess.run([*words, "--", str(path)], capture_output=True, text=True)
        if done.returncode != 0:
            raise (ValueError if done.returncode == 2 else RuntimeError)(done.stderr.strip())
        for number in range(len(list(Path(folder).iterdir()))):
            with np.load(f"{folder}/piece-{number}.npz") as piece:
                yield dict(piece)
