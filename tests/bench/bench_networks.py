"""puct with an evaluator that answers at once, against uct."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import MARATHON, Row, output

NET = """import marathon, numpy
class Net(marathon.Evaluator):
    values = numpy.zeros(32, "float32")
    def evaluate(self, observations, legal):
        return legal, self.values[:len(legal)]
"""
CONFIG = """games = "connect4"; trials = 40; measured = 0; opening_plies = 2;
agents = ( "puct:evaluator=net.py,batch=32,playouts=10000", "uct:playouts=10000" );
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "net.py").write_text(NET)
        Path(folder, "a.cfg").write_text(CONFIG)
        results = f"{folder}/a.h5"
        words = ["--workers", 1, "--quiet", "--python", sys.executable, "-o", results]
        output(MARATHON, "run", f"{folder}/a.cfg", *words)
        costs = json.loads(output(MARATHON, "report", results, "--table", "cost", "--format", "json"))
    rates = {row["agent"]: 1000 * row["playouts_per_move"] / row["ms_per_move"] for row in costs}
    share = rates["puct"] / rates["uct"]
    measured = f"{rates['puct'] / 1e6:.2f}M/s, {share:.2f} of uct"
    yield Row("puct simulations, in batches of 32", measured, "0.1 of uct", share >= 0.1)
