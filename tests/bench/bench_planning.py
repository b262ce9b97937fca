"""Planning: CPU time from a config to its list of matches."""

import tempfile
from pathlib import Path

from measure import usage
from release import against_release, program, seconds, speed_row

CONFIGS = {
    "100,000 variants": """
        games = { game = "reversi"; komi = { from = 0; to = 9.9999; step = 1e-4; }; };
        agents = ( "uct", "random" );""",
    "450 agents in a round robin (101,025 matches)": """
        games = "connect4";
        agents = { algorithm = "uct"; playouts = { from = 1; to = 450; step = 1; }; };""",
    "10,000 agents with 20 opponents each": """
        games = "connect4"; pairing = { random = 20; };
        agents = { algorithm = "uct"; playouts = { from = 1; to = 10000; step = 1; }; };""",
}


def rows():
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "large.cfg"
        for work, text in CONFIGS.items():
            config.write_text(text)
            speed = against_release(lambda marathon: 1 / usage(program(marathon, "planning"), config).cpu_seconds)
            yield speed_row(work, speed, shown=seconds)
