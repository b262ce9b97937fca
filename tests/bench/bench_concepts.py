"""What measuring swings and concepts adds to a tournament."""

import tempfile
from pathlib import Path

from measure import MARATHON, Row, usage

CONFIG = """
games = ( "{game}" );
agents = ( "uct:playouts=10000" );
pairing = "self_play";
trials = {trials};
measured = {measured};
"""


def cpu_seconds(folder, **values):
    config = folder / "cost.cfg"
    config.write_text(CONFIG.format(**values))
    words = ["run", config, "-o", folder / "cost.h5", "--workers", 0, "--fresh", "--quiet"]
    return usage(MARATHON, *words).cpu_seconds


def rows():
    with tempfile.TemporaryDirectory() as name:
        for game, trials in [("connect4", 10), ("hex", 2)]:
            # Alternating, so that a busy spell of the machine falls on both alike.
            runs = [
                [cpu_seconds(Path(name), game=game, trials=trials, measured=m) for m in (0, '"all"')]
                for _ in range(5)
            ]
            plain, measured = map(min, zip(*runs, strict=True))
            added = measured / plain - 1
            work = f'{game}, uct:playouts=10000, measured = "all" against 0'
            yield Row(work, f"{added:+.1%} CPU time", "under +10%", added < 0.1)
