"""Tournaments: what MPI and the results file cost, and how both scale."""

import os
import signal
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from measure import BASE_MARATHON, MARATHON, Row, added_time, output, together, usage
from release import Speed, against_release, seconds, speed_row

RANDOM = 'games = ("connect4"); agents = ("random"); pairing = "self_play"; trials = %d;'
UCT = 'games = ("connect4"); agents = ("uct:playouts=2000", "uct:playouts=3000"); trials = %d;'


def run(config, *words, marathon=MARATHON):
    name = "a" if marathon == MARATHON else "released"
    Path(f"{name}.cfg").write_text(config)
    return usage(marathon, "run", f"{name}.cfg", "--fresh", "--quiet", *words)


def throughput():
    speed = against_release(lambda marathon: 10e6 / run(RANDOM % 10e6, "--workers", 1, marathon=marathon).cpu_seconds)
    yield speed_row("10 million random connect4 trials, MPI to HDF5", speed)


def overhead():
    def commands(trials):
        Path("a.cfg").write_text(UCT % trials)
        words = [MARATHON, "run", "a.cfg", "--fresh", "--quiet"]
        return [[*words, "-o", f"{workers}.h5", "--workers", workers] for workers in (0, 1)]

    extra = added_time(commands, 400)
    yield Row("a UCT tournament over MPI, against one process", f"{extra:+.1%} CPU", "at most 3%", extra <= 0.03)


def master_of(supervisor):
    ranks = children(children(supervisor)[0])
    is_master = b"OMPI_COMM_WORLD_RANK=0\0"
    return next(pid for pid in ranks if is_master in Path(f"/proc/{pid}/environ").read_bytes())


def status():
    return subprocess.run([MARATHON, "status", "a.h5"], capture_output=True, text=True).stdout


def children(pid):
    return [int(child) for child in output("pgrep", "-P", pid).split()]


def cpu_seconds(pid):
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def idle_master():
    Path("a.cfg").write_text('games = ("hex"); agents = ("mc:playouts=1e11", "random");')
    words = [MARATHON, "run", "a.cfg", "--fresh", "--workers", "1", "--for", "60s"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as supervisor:
        while "Workers:" not in status() and supervisor.poll() is None:
            time.sleep(0.2)
        master = master_of(supervisor.pid)
        before = cpu_seconds(master)
        time.sleep(5)
        share = (cpu_seconds(master) - before) / 5
        supervisor.send_signal(signal.SIGINT)
    yield Row("master's CPU while workers play long trials", f"{share:.2%} of a core", "under 2%", share < 0.02)


def many_trials():
    small, large = run(RANDOM % 10e6), run(RANDOM % 100e6)
    rate = 10 * small.cpu_seconds / large.cpu_seconds
    memory = large.peak_megabytes / small.peak_megabytes
    yield Row("100 million trials against 10 million: rate", f"{rate:.2f}x", "at least 0.9x", rate >= 0.9)
    measured = f"{memory:.2f}x ({large.peak_megabytes:.0f} MB)"
    yield Row("  peak memory", measured, "1.2x, 200 MB", memory <= 1.2 and large.peak_megabytes < 200)
    report = usage(MARATHON, "report", "a.h5").cpu_seconds
    yield Row("  report on that file", f"{report:.2f} s", "2 s", report < 2)


def many_matches():
    # Ten variants of equal cost against one, each with 142 agents.
    config = """games = ({ game = "kalah"; pits = 3; komi = { from = 1; to = %d; step = 1; }; }); trials = 2;
        agents = ({ algorithm = "uct"; playouts = 2; c = { from = 0.01; to = 1.42; step = 0.01; }; });"""
    small, whole = run(config % 1, "--workers", 1), partial(run, config % 10, "--workers", 1)
    large, released = together(whole, partial(whole, marathon=BASE_MARATHON))
    cost, memory = large.cpu_seconds / small.cpu_seconds, large.peak_megabytes / small.peak_megabytes
    work = "100,110 matches against 10,011: time"
    yield Row(work, f"{cost:.1f}x ({large.cpu_seconds:.0f} s)", "at most 12x", cost <= 12)
    yield Row("  peak memory", f"{memory:.1f}x ({large.peak_megabytes:.0f} MB)", "at most 12x", memory <= 12)
    speed = Speed(1 / large.cpu_seconds, released.cpu_seconds / large.cpu_seconds)
    yield speed_row("  those 100,110 matches", speed, shown=seconds)


def many_ranks():
    config = 'games = ("connect4", "hex:size=5"); agents = ("uct:playouts=200", "mc", "random"); trials = 500;'
    run(config, "--workers", 64)
    run(config, "--workers", 0, "-o", "b.h5")
    done = subprocess.run(["h5diff", "--exclude-path", "/run", "a.h5", "b.h5"], capture_output=True)
    same = done.returncode == 0 and not done.stdout
    yield Row("64 real workers against one process", "the same bits" if same else "different", "the same bits", same)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        home = os.getcwd()
        os.chdir(folder)
        try:
            for part in [throughput, overhead, idle_master, many_trials, many_matches, many_ranks]:
                yield from part()
        finally:
            os.chdir(home)
