"""What a move of an outside engine costs. The engine is `marathon engine GAME random`."""

import tempfile
from pathlib import Path

import h5py
from measure import BASE_MARATHON, MARATHON, Row, usage

CONFIG = """
games = ( "{game}" );
agents = ( {{ algorithm = "external"; protocol = "{protocol}"; command = "{marathon}";
             arguments = ["engine", "{game}", "random", "--protocol", "{protocol}"]; }} );
pairing = "self_play";
trials = {trials};
measured = 0;
"""


def microseconds(folder, runner=MARATHON, **values):
    """The CPU time of a whole run for each move: without the engines', and with it."""
    config, results = folder / "cost.cfg", folder / "cost.h5"
    config.write_text(CONFIG.format(marathon=MARATHON, **values))
    words = ["run", config, "-o", results, "--workers", 0, "--fresh", "--quiet"]
    seconds = usage(runner, *words).cpu_seconds
    with h5py.File(results) as file:
        assert not file["trials/end"][:].any(), "an engine forfeited"
        moves = file["trials/length"][:].sum()
        engines = file["run/matches/cpu_a"][0] + file["run/matches/cpu_b"][0]
    return 1e6 * (seconds - engines) / moves, 1e6 * seconds / moves


def rows():
    with tempfile.TemporaryDirectory() as name:
        for protocol in "ugi", "gtp":
            for game, trials in [("connect4", 1500), ("hex", 300)]:
                values = {"game": game, "protocol": protocol, "trials": trials}
                own, both = min(microseconds(Path(name), **values) for _ in range(3))
                measured = f"{own:.1f} µs; {both:.1f} µs with the engine"
                work = f"{game} over {protocol.upper()}"
                yield Row(work, measured, "at most 40 µs", bool(own <= 40))
        uci = {"game": "chess", "protocol": "uci", "trials": 60}
        ugi = {"game": "hex", "protocol": "ugi", "trials": 200, "runner": BASE_MARATHON}
        turns = [[microseconds(Path(name), **values)[0] for values in (uci, ugi)] for _ in range(3)]
        own, base = map(min, zip(*turns, strict=True))
        measured = f"{own:.1f} µs; {own / base:.2f}× the last release's UGI move"
        yield Row("chess over UCI, with searches kept", measured, "at most 2×", bool(own <= 2 * base))
