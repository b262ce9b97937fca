"""Games in Python on one core. Peers are carried here by the playouts of `connect4.rules`."""

import importlib.util
import json
import sys
import tempfile
from collections.abc import Iterator

from measure import MARATHON, ROOT, Row, output

# Each peer's playouts in the time of one of connect4.rules, measured in turns on one core.
GAMES = [
    ("connect_four", "connect4.rules", 1, 6),
    ("havannah", "OpenSpiel", 0.229, 5),
    ("draughts", "Regular Boardgames", 0.513, 1),
    ("draughts", "the same with a move for each jump", 0.585, 1),
]

OPENING = """
import sys, time, marathon, marathon.kit, numba
numba.core.registry.cpu_target.target_context.refresh()  # which imports the rest of Numba
marathon.game("nim")
began = time.process_time()
marathon.game(sys.argv[1]).start().legal()
print(time.process_time() - began)
"""


def playouts(game: str, cache: str) -> float:
    words = [MARATHON, "bench", game, "--seconds", 0.3, "--format", "json", "--python", sys.executable]
    return json.loads(output(*words, env={"MARATHON_CACHE": cache}))["playouts_per_second"]


def opening_time(game: str, cache: str) -> float:
    env = {"MARATHON_CACHE": cache, "PYTHONPATH": str(MARATHON.parent / "python")}
    return float(output(sys.executable, "-c", OPENING, game, env=env))


def rows() -> Iterator[Row]:
    if not importlib.util.find_spec("numba"):
        yield Row("games in Python", "skipped: Numba is absent")
        return
    rule_file = f"rules:file={ROOT}/conf/rules/connect4.rules"
    with tempfile.TemporaryDirectory() as cache:
        first, again = (opening_time(f"python:file={ROOT}/conf/games/draughts.py", cache) for _ in range(2))
        measured = f"{again:.2f} s of {first:.1f} s, {again / first:.3f}"
        yield Row("opening draughts from the cache, against compiling it", measured, "0.2", again <= first / 5)
        for name, peer, peer_share, target in GAMES:
            game = f"python:file={ROOT}/conf/games/{name}.py"
            ours, rules = map(max, zip(*((playouts(game, cache), playouts(rule_file, cache)) for _ in range(3))))
            ratio = ours / (rules * peer_share)
            yield Row(f"{name}, against {peer}", f"{ours:,.0f}/s, {ratio:.2f}x", f"{target}x", ratio >= target)
