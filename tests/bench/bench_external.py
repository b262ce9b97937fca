"""What a move of an outside engine costs. The engine is `marathon engine GAME random`."""

import tempfile
from functools import partial
from pathlib import Path

import h5py
from measure import MARATHON, Row, usage
from release import against_release, speed_row

CONFIG = """
games = ( "{game}" );
agents = ( {{ algorithm = "external"; protocol = "{protocol}"; command = "{marathon}";
             arguments = ["engine", "{game}", "random", "--protocol", "{protocol}"]; }} );
pairing = "self_play";
trials = {trials};
measured = 0;
"""


def moves_per_second(game, protocol, trials, runner):
    """By the CPU time of a whole run, less the engines'."""
    with tempfile.TemporaryDirectory() as folder:
        config, results = Path(folder, "cost.cfg"), Path(folder, "cost.h5")
        config.write_text(CONFIG.format(marathon=MARATHON, game=game, protocol=protocol, trials=trials))
        seconds = usage(runner, "run", config, "-o", results, "--workers", 0, "--quiet").cpu_seconds
        with h5py.File(results) as file:
            assert not file["trials/end"][:].any(), "an engine forfeited"
            engines = file["run/matches/cpu_a"][0] + file["run/matches/cpu_b"][0]
            return float(file["trials/length"][:].sum() / (seconds - engines))


def microseconds(rate):
    return f"{1e6 / rate:.1f} µs"


def rows():
    for protocol in "ugi", "gtp":
        for game, trials in [("connect4", 1000), ("hex", 200)]:
            speed = against_release(partial(moves_per_second, game, protocol, trials))
            work = f"{game} over {protocol.upper()}"
            yield Row(work, microseconds(speed.rate), "at most 40 µs", 1e6 / speed.rate <= 40)
            yield speed_row("  the same", speed, shown=microseconds)
    uci, ugi = partial(moves_per_second, "chess", "uci", 60), partial(moves_per_second, "hex", "ugi", 200)
    yield speed_row("chess over UCI with searches kept, against hex over UGI", against_release(uci, ugi), 0.5, microseconds)
