"""Design search on 60 Reversi variants (sizes 4, 6 and 8; komi -9.5 to 9.5; random players), and
the Elo by which 20,000 trials of tuning fall short of a simulated optimum."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import h5py
from measure import MARATHON, PROGRAMS, Row, output

CAP, LOW, HIGH, ERROR_RATE = 40_000, 0.45, 0.55, 0.05
GRID = f"""
trials = {CAP}; measured = 0; keep = "summary";
games = ( {{ game = "reversi"; size = [4, 6, 8]; komi = {{ from = -9.5; to = 9.5; step = 1; }}; }} );
agents = ( "random" ); pairing = "self_play";
"""


def play(settings: str) -> dict[str, list]:
    with tempfile.TemporaryDirectory() as folder:
        config, results = Path(folder, "grid.cfg"), Path(folder, "grid.h5")
        config.write_text(GRID + settings)
        words = [MARATHON, "run", config, "-o", results, "--workers", "0", "--quiet"]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        with h5py.File(results) as file:
            matches = file["matches"]
            return {
                "trials": list(matches["trials"][:]),
                "score": list(matches["score_first"][:]),
                "verdict": list(matches["verdict"].asstr()[:]),
            }


def rows() -> Iterator[Row]:
    searched = play(f"design = {{ score_first = [{LOW}, {HIGH}]; }};")
    fixed = play("seed = 2;")
    count = len(fixed["trials"])
    share = sum(searched["trials"]) / sum(fixed["trials"])
    yield Row(f"trials of the design search, against {CAP:,} each", f"{share:.1%}", "33%", share <= 1 / 3)
    opposite = sum(
        verdict == ("outside" if LOW <= score <= HIGH else "inside")
        for verdict, score in zip(searched["verdict"], fixed["score"], strict=True)
    )
    measured = f"{opposite} of {count} ({searched['verdict'].count('undecided')} undecided)"
    yield Row("its verdicts that an independent fixed sample opposes", measured, "5%", opposite <= ERROR_RATE * count)
    for line in output(PROGRAMS / "tuning", 20_000, 10).splitlines():
        start, mean, worst, name = line.split(maxsplit=3)
        yield Row(f"tuning: {name}", f"{mean} Elo (worst {worst}, untuned {start})")
