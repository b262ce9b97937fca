"""Experiments with very many matches or agents."""

import tempfile
from pathlib import Path

from measure import BASE_MARATHON, MARATHON, Row, usage

POOL = """games = "nim"; trials = 2; measured = 0; pairing = %s;
    agents = ({ algorithm = "uct"; playouts = 3; c = { from = 0.1; to = %s; step = 0.1; }; });"""

MILLION = """games = ({ game = "kalah"; pits = 3; komi = { from = -49; to = 50; step = 1; }; }); trials = 2;
    measured = 0; agents = ({ algorithm = "uct"; playouts = 2; c = { from = 0.01; to = 1.42; step = 0.01; }; });"""


def play(folder, config):
    Path(folder, "a.cfg").write_text(config)
    words = ["run", f"{folder}/a.cfg", "-o", f"{folder}/a.h5", "--fresh", "--quiet", "--workers", 0]
    return usage(MARATHON, *words)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        half, whole = (play(folder, POOL % ("{ random = 4; }", n // 10)).cpu_seconds for n in (1000, 2000))
        measured = f"{whole / half:.1f}x ({whole:.1f} s)"
        yield Row("2,000 agents with 4 opponents each, against 1,000", measured, "at most 3x", whole <= 3 * half)
        peak = play(folder, MILLION).peak_megabytes
        yield Row("a million matches: peak memory", f"{peak:,.0f} MB", "1,500 MB", peak <= 1500)
        status = usage(MARATHON, "status", f"{folder}/a.h5").cpu_seconds
        released = usage(BASE_MARATHON, "status", f"{folder}/a.h5").cpu_seconds
        measured = f"{status / released:.3f}x ({status:.2f} s)"
        yield Row("  status, against the last release", measured, "at most 0.1x", status <= released / 10)
