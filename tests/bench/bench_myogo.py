"""MyoGo on one core, with the word list that is built from EDICT."""

from collections.abc import Iterator
from pathlib import Path

from measure import Row, game_rates

SMALL, LARGE = "myogo:size=4,min_len=2,blocks=2", "myogo"
PLAYOUT_TARGET = 1e6


def rows() -> Iterator[Row]:
    if not all(Path("/usr/share/edict", name).exists() for name in ("edict", "kanjidic")):
        yield Row("myogo", "skipped: needs the packages edict and kanjidic")
        return
    small, large = (game_rates(game, seconds=0.2)["playouts_per_second"] for game in (SMALL, LARGE))
    yield Row("myogo 4x4 playouts", f"{small / 1e6:.2f}M/s", "1M/s", small >= PLAYOUT_TARGET)
    yield Row("myogo 5x5 playouts", f"{large / 1e6:.2f}M/s")
    rate = game_rates(SMALL, "uct:prune=true", seconds=0.2)["simulations_per_second"]
    yield Row("myogo 4x4 UCT simulations, pruned", f"{rate / 1e6:.2f}M/s")
