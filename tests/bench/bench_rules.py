"""Rule files: random playouts a second, against S3Games on its own games."""

import csv
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from measure import MARATHON, ROOT, Row, game_rates, usage

DATA = Path(os.environ.get("MARATHON_TEST_DATA", ROOT.parent / "shared/data")) / "s3games"
EACH_TARGET = 100
MEAN_TARGET = 500


def playouts_per_second(path: Path) -> float:
    return game_rates(f"rules:file={path}", seconds=0.1, runs=2)["playouts_per_second"]


def originals() -> Iterator[Row]:
    """S3Games stops a playout after 1000 moves and Marathon after 2500, so Puzzle8, whose playouts
    hardly ever end, does 2.5 times the work for each one that is counted here."""
    ratios = []
    with open(DATA / "random-play.csv", encoding="ascii") as table:
        for row in csv.DictReader(table):
            rate = playouts_per_second(DATA / "games" / row["game"])
            ratios.append(rate / float(row["playouts_per_cpu_s"]))
            measured = f"{rate:,.0f}/s, {ratios[-1]:,.0f}x"
            yield Row(row["game"], measured, f"{EACH_TARGET}x", ratios[-1] >= EACH_TARGET)
    mean = geometric_mean(ratios)
    yield Row("geometric mean", f"{mean:,.0f}x", f"{MEAN_TARGET}x", mean >= MEAN_TARGET)


def rows() -> Iterator[Row]:
    shipped = sorted((ROOT / "conf/rules").glob("*.rules"))
    for path in shipped:
        yield Row(str(path.relative_to(ROOT)), f"{playouts_per_second(path):,.0f}/s")
    if DATA.exists():
        yield from originals()
    else:
        yield Row("the games of S3Games", f"skipped: {DATA} is absent")
    paths = [*shipped, *DATA.glob("games/*")]
    slowest = max(usage(MARATHON, "perft", f"rules:file={path}", 1).cpu_seconds for path in paths)
    yield Row("loading the slowest of these files", f"{slowest:.2f} s", "1 s", slowest < 1)
