"""Runs in the background, and the processes that they start."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from harness import MARATHON, marathon, table, wait_until

# What a user who calls mpirun sets: as root, with more ranks than cores.
MPIRUN_ENV = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def mpirun_words(ranks):
    return [shutil.which("mpirun"), "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]


def mpirun(ranks, *words):
    return subprocess.run(
        [*mpirun_words(ranks), MARATHON, *map(str, words)],
        capture_output=True,
        text=True,
        timeout=180,
        stdin=subprocess.DEVNULL,
        env={**os.environ, **MPIRUN_ENV},
    )


def environment_of(pid):
    try:
        entries = Path(f"/proc/{pid}/environ").read_bytes().decode(errors="replace").split("\0")
    except OSError:
        return {}
    return dict(entry.split("=", 1) for entry in entries if "=" in entry)


def is_worker(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes().endswith(b"\0rank\0--worker\0")


def send(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


class Run:
    """A run in the background. All its processes carry a mark in their environment, so that a test
    finds its own and no others, even once they are orphans."""

    def __init__(self, *words, prefix=(), env=None):
        self.mark = os.urandom(8).hex()
        self.log = Path(f"log-{self.mark}.txt")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*prefix, MARATHON, *map(str, words)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                env={**os.environ, **MPIRUN_ENV, **(env or {}), "TEST_MARK": self.mark},
            )
        self.pid = self.process.pid

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill_all()

    def processes(self):
        pids = sorted(int(entry) for entry in os.listdir("/proc") if entry.isdigit())
        found = {pid: environment_of(pid) for pid in pids}
        return {pid: env for pid, env in found.items() if env.get("TEST_MARK") == self.mark}

    def ranks(self):
        return {
            int(env["OMPI_COMM_WORLD_RANK"]): pid
            for pid, env in reversed(self.processes().items())  # the oldest wins
            if "OMPI_COMM_WORLD_RANK" in env and not is_worker(pid)
        }

    def workers(self):
        return [pid for pid in self.processes() if is_worker(pid)]

    def launchers(self):
        found = self.processes().items()
        return [pid for pid, env in found if pid != self.pid and "OMPI_COMM_WORLD_RANK" not in env]

    def kill_all(self):
        while found := self.processes():
            for pid in found:
                send(pid, signal.SIGKILL)
        self.process.wait()

    def output(self):
        return self.log.read_text()

    def finish(self, code=0, seconds=120):
        """Waits for the end, and checks the exit code and that no process is left."""
        assert code in (self.process.wait(seconds), None), self.output()
        wait_until(lambda: not self.processes(), "all its processes have ended", 10)
        return self.output()


def status(path):
    return marathon("status", path, code=None).stdout


def trials_done(path):
    found = re.search(r"Trials: +([\d,]+) of", status(path))
    return int(found[1].replace(",", "")) if found else 0


def wait_for_play(path, beyond=0):
    """Waits until a master is playing, and has more than so many trials."""
    wait_until(lambda: "Workers:" in status(path) and trials_done(path) > beyond, "trials come in")


def assert_consistent(path):
    """Every counted trial has one row, in order, and the rows add up to the counts."""
    matches, trials = table(path, "matches"), table(path, "trials")
    assert len(trials) == matches.trials.sum()
    for row, own in trials.groupby("match"):
        assert own.trial.tolist() == list(range(matches.trials[row]))
        assert (own.result == 1).sum() == matches.wins_a[row]
        assert (own.result == -1).sum() == matches.wins_b[row]


def files():
    return sorted(path.name for path in Path().iterdir() if ".h5" in path.name)
