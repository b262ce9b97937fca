"""Whole random trials into HDF5, in one process with `measured = 0`, start-up aside."""

import tempfile
from functools import partial
from pathlib import Path

from measure import usage
from release import speed_rows
from ten_games import GAMES

# Each is about a second's work for release 1.0.
TRIALS = {
    "mnk 3x3": 3_000_000,
    "connect4": 2_000_000,
    "hex": 100_000,
    "reversi": 300_000,
    "breakthrough": 300_000,
    "mill": 150_000,
    "mnk 15x15": 100_000,
    "amazons": 80_000,
    "kalah": 800_000,
    "dots": 500_000,
}
TARGETS, MEAN_TARGET = {"hex": 5, "mnk 15x15": 5}, 2.5


def run_seconds(marathon, game, trials):
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "a.cfg")
        config.write_text(f"""games = ("{game}"); agents = ("random"); pairing = "self_play";
            trials = {trials}; measured = 0;""")
        return usage(marathon, "run", config, "-o", config.with_suffix(".h5"), "--workers", 0, "--quiet").cpu_seconds


def trials_per_second(game, trials, marathon):
    return trials / (run_seconds(marathon, game, trials) - run_seconds(marathon, game, 2))


def rows():
    measures = {name: partial(trials_per_second, game, TRIALS[name]) for name, game in GAMES.items()}
    yield from speed_rows("trials", measures, TARGETS, MEAN_TARGET)
