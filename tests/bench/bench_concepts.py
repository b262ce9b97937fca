"""What measuring swings and concepts adds to a tournament."""

import tempfile
from functools import partial
from pathlib import Path

from measure import MARATHON, Row, added_time

CONFIG = """
games = ( "{game}" );
agents = ( "uct:playouts=10000" );
pairing = "self_play";
trials = {trials};
measured = {measured};
"""


def commands(folder, game, trials):
    for name, measured in ("none", 0), ("all", '"all"'):
        config = folder / f"{name}.cfg"
        config.write_text(CONFIG.format(game=game, trials=trials, measured=measured))
        yield [MARATHON, "run", config, "-o", folder / f"{name}.h5", "--workers", 0, "--fresh", "--quiet"]


def rows():
    with tempfile.TemporaryDirectory() as name:
        for game, trials in [("connect4", 50), ("hex", 12)]:
            added = added_time(partial(commands, Path(name), game), trials)
            work = f'{game}, uct:playouts=10000, measured = "all" against 0'
            yield Row(work, f"{added:+.1%} CPU time", "under +10%", added < 0.1)
