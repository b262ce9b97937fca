"""What the benchmarks share. Times are CPU times."""

import json
import os
import subprocess
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
MARATHON = Path(os.environ.get("MARATHON", ROOT / "build/marathon"))
BASE_MARATHON = Path(os.environ.get("BASE_MARATHON", ROOT / "build/base/865075c/build/marathon"))
PROGRAMS = MARATHON.parent / "tests/bench"

ROUNDS = 3

Row = namedtuple("Row", "work measured target met", defaults=("", None))
Usage = namedtuple("Usage", "cpu_seconds peak_megabytes")


def output(*words, env=None):
    words = [str(word) for word in words]
    return subprocess.check_output(words, text=True, env={**os.environ, **(env or {})})


def start(words):
    return subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL)


def finish(child):
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 85):
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def usage(*words):
    """The CPU time of a command with all its processes, and the memory of the largest."""
    return finish(start(words))


def together(*measures):
    """What each function returns. Their processes take turns on one core, a few milliseconds at a time,
    so that its drifts in speed fall on all alike."""
    core = {min(os.sched_getaffinity(0))}
    with ThreadPoolExecutor(len(measures), initializer=os.sched_setaffinity, initargs=(0, core)) as threads:
        return list(threads.map(lambda measure: measure(), measures))


def side_by_side(*commands):
    """The CPU time of each command."""
    return [used.cpu_seconds for used in together(*(partial(usage, *words) for words in commands))]


def added_time(commands_for, trials):
    """The share of CPU time that the second of `commands_for(trials)` adds to the first, start-up
    aside: the median of three tries."""
    shares = []
    for _ in range(ROUNDS):
        whole, start_up = side_by_side(*commands_for(trials)), side_by_side(*commands_for(2))
        shares.append((whole[1] - start_up[1]) / (whole[0] - start_up[0]) - 1)
    return median(shares)


def game_rates(marathon, game, agent=None, seconds=0.1, cpu=None):
    """The rates of `marathon bench`, by the words before `_per_second` in its JSON."""
    words = [marathon, "bench", game, "--seconds", seconds, "--format", "json"]
    words += ["--agent", agent] if agent else []
    found = json.loads(output(*words, env=cpu and {"MARATHON_CPU": cpu}))
    return {key.removesuffix("_per_second"): rate for key, rate in found.items() if key.endswith("_per_second")}


def game_rate(kind, game, agent=None, **options):
    """One of those rates, as a function of the build."""
    return lambda marathon: game_rates(marathon, game, agent, **options)[kind]
