"""Runs each given bench_*.py. Its `rows()` yields a `Row` for each figure that it measures."""

import importlib
import sys
from pathlib import Path

from release import NO_SLOWER


def show(path):
    module = importlib.import_module(Path(path).stem)
    print(f"\n{module.__doc__.strip()}\n")
    print(f"  {'work':<58} {'measured':<34} target")
    missed = 0
    for row in module.rows():
        verdict = {None: "", True: "met", False: "MISSED"}[row.met]
        print(f"  {row.work:<58} {row.measured:<34} {row.target:<16} {verdict}".rstrip(), flush=True)
        missed += row.met is not None and not row.met
    return missed


if __name__ == "__main__":
    print(f'"No slower" is at least {NO_SLOWER} of the last release\'s rate, which allows for noise.')
    print(f"\nTargets missed: {sum(show(path) for path in sys.argv[1:])}")
