"""Rule files: random playouts of those in conf/rules, and of the games of S3Games."""

import os
from collections.abc import Iterator
from pathlib import Path

from measure import MARATHON, ROOT, Row, game_rate, usage
from release import speed_rows

DATA = Path(os.environ.get("MARATHON_TEST_DATA", ROOT.parent / "shared/data")) / "s3games"


def playout_rows(work: str, paths: list[Path]) -> Iterator[Row]:
    return speed_rows(work, {path.stem: game_rate("playouts", f"rules:file={path}", seconds=0.05) for path in paths})


def rows() -> Iterator[Row]:
    shipped, originals = sorted((ROOT / "conf/rules").glob("*.rules")), sorted(DATA.glob("games/*"))
    yield from playout_rows("conf/rules", shipped)
    yield from playout_rows("S3Games", originals) if originals else [Row("S3Games", f"skipped: {DATA} is absent")]
    paths = shipped + originals
    slowest = max(usage(MARATHON, "perft", f"rules:file={path}", 1).cpu_seconds for path in paths)
    yield Row("loading the slowest of these files", f"{slowest:.2f} s", "1 s", slowest < 1)
