"""MyoGo on one core, with the word list that is built from EDICT."""

from collections.abc import Iterator
from pathlib import Path

from measure import Row, game_rate
from release import against_release, speed_row

SMALL, LARGE = "myogo:size=4,min_len=2,blocks=2", "myogo"


def rows() -> Iterator[Row]:
    if not all(Path("/usr/share/edict", name).exists() for name in ("edict", "kanjidic")):
        yield Row("myogo", "skipped: needs the packages edict and kanjidic")
        return
    for work, measure in {
        "myogo 4x4 playouts": game_rate("playouts", SMALL),
        "myogo 5x5 playouts": game_rate("playouts", LARGE),
        "myogo 4x4 UCT simulations, pruned": game_rate("simulations", SMALL, "uct:prune=true"),
    }.items():
        yield speed_row(work, against_release(measure))
