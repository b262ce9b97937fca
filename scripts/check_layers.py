"""Checks that includes point down the layers, that each layer alone uses what is its own, and that
no two headers define one tag."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top down. A folder's own files are above its subfolders, and a subfolder that is not
# listed is a part of its parent.
LAYERS = {
    "": "cli apps mpi results tourney engines base",
    "apps": "play tspin web engine distance",
    "mpi": "launch master worker link",
    "results": "html records report map replay store analysis",
    "tourney": "tuning plan schedule count design play config concepts model statistics",
    "engines": "library check catalog agents python external games rules play api",
    "engines/rules": "compile interpret parse model",
}

RESERVED = {
    "cli": r"^int main\(|(?<![\w.>])exit\(",
    "apps": r"#include <(civetweb\.h|xgboost/)",
    "base/process.c": r"(?<![\w.>])(v?fork|posix_spawnp?|popen|system|waitpid|waitid)\(",
    "mpi/link": r"#include <mpi\.h>",
    "results/store": r"#include <hdf5\.h>",
    "tourney/config": r"#include <libconfig\.h>",
    "engines": r"#include <\w*intrin\.h>",
}


def height(path: Path) -> list[int]:
    """Places from the top, outermost folder first. Raises ValueError for a folder with no place."""
    folders = path.parent.parts
    return [
        LAYERS[parent].split().index(folder)
        for depth, folder in enumerate(folders)
        if (parent := "/".join(folders[:depth])) in LAYERS
    ]


def faults(path: Path, tags: dict[str, Path]) -> Iterator[str]:
    if path.parts[0] not in LAYERS[""].split():
        return
    try:
        own = height(path)
    except ValueError:
        yield f"{path}: give its folder a place in {__file__}"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'#include "(\w+/.*)"', line)
        if include and height(Path(include[1])) < own:
            yield f"{path}:{number}: {include[1]} is in a layer above this file"
        for owner, pattern in RESERVED.items():
            if not path.is_relative_to(owner) and re.search(pattern, line):
                yield f"{path}:{number}: only {owner} may use this: {line.strip()}"
        tag = re.search(r"\b(?:struct|union|enum) (\w+) \{", line)
        if tag and path.suffix == ".h" and tags.setdefault(tag[1], path) != path:
            yield f"{path}:{number}: {tags[tag[1]]} defines the tag {tag[1]} too"


if __name__ == "__main__":
    defined: dict[str, Path] = {}
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name), defined)]
    sys.exit("\n".join(found) or None)
