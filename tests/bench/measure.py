"""What the benchmarks share. Times are CPU times, and each figure is the best of a few runs."""

import json
import os
import subprocess
from collections import namedtuple
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
MARATHON = Path(os.environ.get("MARATHON", ROOT / "build/marathon"))
BASE_MARATHON = os.environ.get("BASE_MARATHON")  # the last release
PROGRAMS = MARATHON.parent / "tests/bench"

# The yardstick's rate on the core where the reference speeds were measured.
REFERENCE_YARDSTICK = 937e6

Row = namedtuple("Row", "work measured target met", defaults=("", None))
Usage = namedtuple("Usage", "cpu_seconds peak_megabytes")


def output(*words, env=None):
    words = [str(word) for word in words]
    return subprocess.check_output(words, text=True, env={**os.environ, **(env or {})})


def start(words, **options):
    return subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL, **options)


def finish(child):
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 85):
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def usage(*words):
    """The CPU time of a command with all its processes, and the memory of the largest."""
    return finish(start(words))


def side_by_side(*commands):
    """The CPU time of each command. They share one core, so its drifts in speed fall on all alike."""
    core = {min(os.sched_getaffinity(0))}
    children = [start(words, preexec_fn=lambda: os.sched_setaffinity(0, core)) for words in commands]
    return [finish(child).cpu_seconds for child in children]


def added_time(commands_for, trials):
    """The share of CPU time that the second of `commands_for(trials)` adds to the first, start-up
    aside: the median of three tries."""
    shares = []
    for _ in range(3):
        whole, start_up = side_by_side(*commands_for(trials)), side_by_side(*commands_for(2))
        shares.append((whole[1] - start_up[1]) / (whole[0] - start_up[0]) - 1)
    return median(shares)


def machine_speed():
    """This core's speed now, as a share of the reference core's."""
    return max(float(output(PROGRAMS / "yardstick")) for _ in range(3)) / REFERENCE_YARDSTICK


def game_rates(game, agent=None, seconds=0.3, runs=3, cpu=None):
    """The best of each rate of `marathon bench`, carried to the reference core."""
    words = [MARATHON, "bench", game, "--seconds", seconds, "--format", "json"]
    words += ["--agent", agent] if agent else []
    speed, best = machine_speed(), {}
    for _ in range(runs):
        for key, rate in json.loads(output(*words, env=cpu and {"MARATHON_CPU": cpu})).items():
            if key.endswith("_per_second") and rate is not None:
                best[key] = max(best.get(key, 0), rate)
    speed = max(speed, machine_speed())
    return {key: rate / speed for key, rate in best.items()}
