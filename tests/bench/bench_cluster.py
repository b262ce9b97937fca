"""Clusters: what a fault costs, how fast many workers start, and how many one master serves."""

import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from measure import MARATHON, PROGRAMS, ROOT, Row, output

sys.path.append(str(ROOT / "tests/e2e"))
from harness import wait_until  # noqa: E402
from running import MPIRUN_ENV, Run, send  # noqa: E402
from slow_agent import SlowAgent  # noqa: E402

MOVE_SECONDS = 0.75  # so 40 moves make a trial of 30 s


def long_trials(memory):
    slow = SlowAgent(MARATHON.parent)
    return slow, ["run", slow.config(f"seconds={MOVE_SECONDS},memory={memory}", trials=8), "--workers", 8]


def killed_worker():
    slow, words = long_trials("some")  # which cannot be saved, so that beginning again would show
    with Run(*words, "--fresh") as run:
        wait_until(lambda: slow.has_moved(8, 10), "all are in the midst of a trial")
        victim = slow.moves()[0].process
        send(victim, signal.SIGKILL)
        wait_until(lambda: slow.has_moved(9, 2), "another plays")
        slow.hurry()
        run.finish()
    others = len(set(slow.lost_moves()) - {victim})
    yield Row("one of 8 workers killed in trials of 30 s", f"{others} other trials begin again", "0", others == 0)


def interrupted(work, interrupt):
    slow, words = long_trials("none")
    with Run(*words, "--fresh") as run:
        wait_until(lambda: slow.has_moved(8, 20), "all are in the midst of a trial")
        interrupt(run, slow)
    slow.hurry()
    with Run(*words) as run:
        run.finish()
    # The move that was under way is in no log, and counts in full.
    seconds = MOVE_SECONDS * (1 + max(slow.lost_moves().values(), default=0))
    return Row(work, f"{seconds:.1f} s of play lost at most", "10 s", seconds <= 10)


def stop(run, slow):
    send(run.pid, signal.SIGINT)
    run.finish(85)


def lose_host(run, slow):
    for pid in [run.ranks()[1], *run.workers()]:
        send(pid, signal.SIGKILL)
    wait_until(lambda: slow.has_moved(16, 1), "the next launch plays")


def lost_play():
    yield interrupted("a stop in trials of 40 slow moves", stop)
    yield interrupted("  a host's rank and workers killed", lose_host)


def seconds_until_all_play(workers):
    slow = SlowAgent(MARATHON.parent)
    config = slow.config("seconds=0.05", trials=4 * workers, moves=80)
    began = time.monotonic()
    with Run("run", config, "--fresh", "--workers", workers) as run:
        wait_until(lambda: slow.has_moved(workers, 1), "all play")
        seconds = time.monotonic() - began - 0.05
        stop(run, slow)
    return seconds


def start_up():
    few, many = map(min, zip(*[(seconds_until_all_play(2), seconds_until_all_play(256)) for _ in range(3)]))
    measured = f"{many / few:.1f}x ({many:.1f} s by the wall clock)"
    yield Row("256 workers on one machine, all playing, against 2", measured, "10x", many <= 10 * few)


def simulate(workers, cheapest, dearest, seconds, message_cost):
    words = [workers, workers // 100, cheapest, dearest, seconds, message_cost]
    return map(float, output(PROGRAMS / "simulate_cluster", *words).split())


def simulated():
    mpirun = "mpirun --oversubscribe --bind-to none --mca btl self,tcp --mca btl_tcp_if_include lo -n 2"
    cost = float(output(*mpirun.split(), PROGRAMS / "message_cost", env=MPIRUN_ENV))
    yield Row("master's cost of a message over TCP", f"{cost * 1e6:.0f} us")
    used, busy, _ = simulate(100000, 0.03, 30, 1200, cost)
    yield Row("simulated: 100,000 workers on 1,000 hosts, time used", f"{used:.1%}", "95%", used >= 0.95)
    yield Row("  the master is busy", f"{busy:.0%}", "under 50%", busy < 0.5)
    used, busy, orders = simulate(3500, 0.001, 0.001, 20, cost)
    measured = f"{used:.1%} used; master {busy:.0%} busy, {orders:,.0f} orders/s"
    yield Row("simulated: 3,500 workers, trials of 1 ms", measured)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        home = Path.cwd()
        os.chdir(folder)
        try:
            for part in [killed_worker, lost_play, start_up, simulated]:
                yield from part()
        finally:
            os.chdir(home)
