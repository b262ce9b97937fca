"""A results file's positions as numpy arrays, which `marathon export` makes."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .running import read_file


def pieces(path: Path, rows: int, where: str | Sequence[str]) -> Iterator[dict[str, NDArray[Any]]]:
    with tempfile.TemporaryDirectory() as folder:
        read_file(["export", "--rows", str(rows), "-o", f"{folder}/piece.npz"], path, where)
        for number in range(len(list(Path(folder).iterdir()))):
            with np.load(f"{folder}/piece-{number}.npz") as piece:
                yield dict(piece)
