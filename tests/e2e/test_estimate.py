"""What `marathon check` says an experiment will cost."""

import re
import sys

from harness import ROOT, marathon, write


def estimate(config):
    """CPU seconds, and megabytes for each worker."""
    said = marathon("check", write("a.cfg", config)).stdout
    found = re.search(r"Estimate: .* (\S+) core-hours.*\nMemory: .* (\d+) MB for each worker", said)
    return 3600 * float(found[1]), int(found[2])


def with_engine(start, trials):
    """Twelve matches, so that each gets a third of a second to be timed."""
    agent = (ROOT / "conf/external/agent.py").read_text()
    write("engine.py", agent.replace("import random\n", f"import random\n{start}\n"))
    return f"""trials = {trials}; measured = 0; games = ("mnk"); pairing = "gauntlet";
        agents = ({{ algorithm = "external"; command = "{sys.executable}"; arguments = ["engine.py"]; }},
                  {{ algorithm = "mc"; playouts = {{ from = 1; to = 12; step = 1; }}; }});"""


def test_the_start_of_an_engine_is_not_taken_for_a_trial():
    """Then 12,000 trials would seem to take 4,000 seconds. They take about 5."""
    seconds, _ = estimate(with_engine("import time; time.sleep(1.5)", 1000))
    assert 0.3 < seconds < 1500


def test_the_memory_of_engines_and_of_searches_counts():
    _, plain = estimate('games = ("mnk"); agents = ("greedy", "random");')
    _, engine = estimate(with_engine('weights = b"x" * 80_000_000', 2).replace("to = 12", "to = 1"))
    _, search = estimate('games = ("hex"); agents = ("minimax:nodes=1e9,memory=30", "random");')
    assert 5 < plain < 25 and 80 < engine - plain < 110 and 10 < search - plain < 45
