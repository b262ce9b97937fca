"""Writing files that another program may be reading."""

from __future__ import annotations

import os


def check_writable(path: str) -> None:
    """To be asked before the work whose result would be lost."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise ValueError(f"cannot write {path}: it is no plain file")
    if not path or not os.access(os.path.dirname(path) or ".", os.W_OK):
        raise ValueError(f'cannot write "{path}": its folder is missing, or closed to you')


def replace_file(path: str, content: bytes) -> None:
    """It is the old or the new one at every instant."""
    check_writable(path)
    temporary = f"{path}.{os.getpid()}"
    with open(temporary, "wb") as file:
        file.write(content)
    os.replace(temporary, path)
