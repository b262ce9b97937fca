"""What the benchmarks share. Times are CPU times, and each figure is the best of a few runs."""

import json
import os
import subprocess
from collections import namedtuple
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MARATHON = Path(os.environ.get("MARATHON", ROOT / "build/marathon"))
PROGRAMS = MARATHON.parent / "tests/bench"

# The yardstick's rate on the core where the reference speeds were measured.
REFERENCE_YARDSTICK = 937e6

Row = namedtuple("Row", "work measured target met", defaults=("", None))
Usage = namedtuple("Usage", "cpu_seconds peak_megabytes")


def output(*words, env=None):
    words = [str(word) for word in words]
    return subprocess.check_output(words, text=True, env={**os.environ, **(env or {})})


def usage(*words, env=None):
    """The CPU time of a command with all its processes, and the memory of the largest."""
    words = [str(word) for word in words]
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, env={**os.environ, **(env or {})})
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 85):
        raise subprocess.CalledProcessError(child.returncode, words)
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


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
