"""Distances and the map, on Ludii's table of 1,104 games or a synthetic one of its size."""

import os
import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import ROOT, Row, usage
from release import against_release, seconds, speed_row

DATA = Path(os.environ.get("MARATHON_TEST_DATA", ROOT.parent / "shared/data"))
LUDII = DATA / "ludii/game_concept_matrix_allconcepts_new.csv"


def write_table(path: Path, games: int, concepts: int) -> Path:
    """Twenty families of games. As in Ludii's table, most values are 0."""
    rng = random.Random(1)
    families = [[rng.random() ** 4 for _ in range(concepts)] for _ in range(20)]
    lines = [",".join(["game", *(f"c{i}" for i in range(concepts))])]
    for game in range(games):
        values = [
            (1 if i % 4 else round(rng.expovariate(0.1), 2)) if rng.random() < chance else 0
            for i, chance in enumerate(rng.choice(families))
        ]
        lines.append(",".join(map(str, [f"g{game}", *values])))
    path.write_text("\n".join(lines))
    return path


def timed(work: str, limit: float, *words: object) -> Iterator[Row]:
    speed = against_release(lambda marathon: 1 / usage(marathon, "distance", *words).cpu_seconds)
    yield Row(work, seconds(speed.rate), f"{limit:g} s", 1 / speed.rate <= limit)
    yield speed_row("  the same", speed, shown=seconds)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        table = LUDII if LUDII.exists() else write_table(folder / "games.csv", 1104, 797)
        games = "Ludii's 1,104 games" if LUDII.exists() else "1,104 synthetic games"
        for metric in "cosine", "euclidean", "manhattan", "jaccard", "jensen-shannon":
            yield from timed(f"{metric} matrix of {games}", 1, table, "--metric", metric, "--format", "csv")
        yield from timed(f"map of {games}", 10, table, "--map", folder / "map.svg")
        many = write_table(folder / "many.csv", 10_000, 200)
        yield from timed("map of 10,000 synthetic games", 10, many, "--near", "g0", "--map", folder / "map.svg")
