"""Checks that includes point down the layers, and that each layer alone uses what is its own."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["cli", "apps", "mpi", "results", "tourney", "engines", "base"]

RESERVED = {
    "cli": r"^int main\(|(?<![\w.>])exit\(",
    "apps": r"#include <(civetweb\.h|xgboost/)",
    "mpi": r"#include <mpi\.h>",
    "results": r"#include <hdf5\.h>",
    "tourney": r"#include <libconfig\.h>",
    "engines": r"#include <\w*intrin\.h>",
}


def faults(path: Path) -> Iterator[str]:
    layer = path.parts[0]
    if layer not in LAYERS:
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'#include "(\w+)/', line)
        if include and include[1] not in LAYERS[LAYERS.index(layer) :]:
            yield f"{path}:{number}: {layer}/ may not include from {include[1]}/"
        for owner, pattern in RESERVED.items():
            if owner != layer and re.search(pattern, line):
                yield f"{path}:{number}: only {owner}/ may use this: {line.strip()}"


if __name__ == "__main__":
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    sys.exit("\n".join(found) or None)
