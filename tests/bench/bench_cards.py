"""Games of cards and dice on one core, as ratios to OpenSpiel, carried here by the playouts of `pig`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from measure import MARATHON, Row, game_rate, usage

# OpenSpiel's playouts in the time of one of `pig`, measured in turns on one core.
OPENSPIEL_PER_PIG = {"hearts": 0.0338, "leduc": 0.735, "liars_dice": 0.926}
MEAN_TARGET, MEMORY_TARGET = 15, 1.2


def playouts(game: str) -> float:
    return game_rate("playouts", game, seconds=0.05)(MARATHON)


def ratio_to_pig(game: str) -> float:
    ours, pig = map(max, zip(*((playouts(game), playouts("pig")) for _ in range(5)), strict=True))
    return ours / pig


def peak_megabytes(trials: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "a.cfg")
        config.write_text(f'games = ("leduc:players=4"); agents = ("random"); pairing = "self_play"; trials = {trials};')
        return usage(MARATHON, "run", config, "-o", config.with_suffix(".h5"), "--quiet").peak_megabytes


def rows() -> Iterator[Row]:
    ratios = {game: ratio_to_pig(game) / theirs for game, theirs in OPENSPIEL_PER_PIG.items()}
    for game, ratio in ratios.items():
        yield Row(f"{game} playouts", f"{ratio:.0f}x")
    mean = geometric_mean(ratios.values())
    yield Row("playouts, geometric mean", f"{mean:.1f}x", f"{MEAN_TARGET}x", mean >= MEAN_TARGET)
    small, large = peak_megabytes(2_000_000), peak_megabytes(20_000_000)
    work = "peak memory of 20 million trials of four seats, against 2 million"
    yield Row(work, f"{large / small:.2f}x ({large:.0f} MB)", f"{MEMORY_TARGET}x", large / small <= MEMORY_TARGET)
