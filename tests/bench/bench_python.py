"""The Python package: the forward model, and a tournament of an agent that answers at once."""

import importlib
import sys
import tempfile
import time
from pathlib import Path

import h5py
from measure import MARATHON, PROGRAMS, ROOT, Row, output, usage

sys.path.insert(0, str(MARATHON.parent / "python"))
marathon = importlib.import_module("marathon")

AGENT = """import marathon
class Quick(marathon.Agent):
    def choose(self, state, rng):
        return rng.choice(state.legal())
"""

CONFIG = """
games = ( "connect4" );
agents = ( {{ {entry} }} );
pairing = "self_play";
trials = {trials};
measured = 0;
"""


def seconds_for_each(work):
    began = time.process_time()
    return (lambda count: (time.process_time() - began) / count)(work())


def empty_calls():
    def nothing():
        pass

    for _ in range(100_000):
        nothing(), nothing(), nothing(), nothing(), nothing()
    return 500_000


def single_moves():
    start, count = marathon.game("connect4").start(), 0
    for _ in range(3000):
        state = start.copy()
        while moves := state.legal():
            state.apply(moves[0])
            count += 1
    return count


def batch_moves():
    batch = marathon.game("connect4").batch(4096)
    for _ in range(300):
        batch.legal()
        batch.step(batch.random_numbers())
    return 300 * len(batch)


def microseconds_a_move(folder, entry, trials):
    """Of all the run's processes, start-up aside."""
    spent = []
    for count in 2, trials:
        config, results = folder / "cost.cfg", folder / "cost.h5"
        config.write_text(CONFIG.format(entry=entry, trials=count))
        words = [config, "-o", results, "--workers", 0, "--fresh", "--quiet"]
        spent.append(usage(MARATHON, "run", *words, "--python", sys.executable).cpu_seconds)
    with h5py.File(results) as file:
        assert not file["trials/end"][:].any(), "an agent forfeited"
        return 1e6 * (spent[1] - spent[0]) / file["trials/length"][:].sum()


def best_in_turns(*measures):
    return map(min, zip(*([measure() for measure in measures] for _ in range(3)), strict=True))


def rows():
    call, move = best_in_turns(
        lambda: seconds_for_each(empty_calls), lambda: seconds_for_each(single_moves)
    )
    measured = f"{1e9 * move:.0f} ns; {move / call:.0f} empty calls"
    yield Row("legal and apply on connect4", measured, "at most 25", move <= 25 * call)

    many, in_c = best_in_turns(
        lambda: seconds_for_each(batch_moves), lambda: float(output(PROGRAMS / "move_by_move"))
    )
    measured = f"{1e9 * many:.0f} ns a move; {in_c / many:.2f} of C's rate"
    yield Row("4,096 states at once, with their legal moves", measured, "1/3", many <= 3 * in_c)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "quick.py").write_text(AGENT)
        own_entry = 'algorithm = "python"; file = "quick.py";'
        ugi_entry = f'algorithm = "external"; command = "{sys.executable}"; '
        ugi_entry += f'arguments = ["{ROOT}/conf/external/agent.py"];'
        own, ugi = best_in_turns(
            lambda: microseconds_a_move(folder, own_entry, 6000),
            lambda: microseconds_a_move(folder, ugi_entry, 600),
        )
    measured = f"{own:.1f} µs; {own / ugi:.2f} of the UGI template's"
    yield Row("a move of a Python agent in a tournament", measured, "1/5", bool(5 * own <= ugi))
