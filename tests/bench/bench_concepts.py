"""What measuring swings and concepts adds to a tournament."""

import tempfile
from functools import partial
from pathlib import Path

from measure import MARATHON, Row, added_time, usage
from release import against_release, speed_row

CONFIG = """
games = ( "{game}" );
agents = ( "uct:playouts=10000" );
pairing = "self_play";
trials = {trials};
measured = {measured};
referee = {{ clarity = {clarity}; }};
"""


def commands(folder, game, clarity, trials, marathon=MARATHON):
    for name, measured in ("none", 0), ("all", '"all"'):
        config = folder / f"{name}.cfg"
        config.write_text(CONFIG.format(game=game, trials=trials, measured=measured, clarity=clarity))
        yield [marathon, "run", config, "-o", folder / f"{name}.h5", "--workers", 0, "--fresh", "--quiet"]


def measured_rate(game, trials, marathon):
    with tempfile.TemporaryDirectory() as folder:
        _, words = commands(Path(folder), game, "false", trials, marathon)
        return trials / usage(*words).cpu_seconds


def rows():
    with tempfile.TemporaryDirectory() as name:
        for game, trials in [("connect4", 48), ("hex", 12)]:
            added = added_time(partial(commands, Path(name), game, "false"), trials)
            work = f'{game}, uct:playouts=10000, measured = "all" against 0'
            yield Row(work, f"{added:+.1%} CPU time", "under +10%", added < 0.1)
            yield speed_row("  measured trials", against_release(partial(measured_rate, game, trials // 2)))
            added = added_time(partial(commands, Path(name), game, "true"), trials // 2)
            yield Row("  with clarity", f"{added:+.0%} CPU time")
