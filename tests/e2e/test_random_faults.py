"""Seeded faults at random moments, among short trials and long ones. MARATHON_FAULTS and
MARATHON_FAULT_SEED make the long test of docs/reference/resilience.md."""

import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

from harness import BUILD, assert_same_results, marathon, table, wait_until, write
from machines import Network, start_ssh
from running import Run, files, is_worker, send, status, trials_done
from slow_agent import SlowAgent

CONFIG = """
plugins = ["%s"]; trials = %d; measured = 50; games = ("connect4", "reversi:size=6");
agents = ("slow:seconds=0.15", "uct:playouts=100", "random");
"""

HERE = ["worker", "frozen worker", "rank", "frozen rank", "master", "launcher", "supervisor", "all"]
AFAR = ["cut link", "remote worker", "remote rank", "flickering link"]


class Ordeal:
    """One experiment, which is started again whenever a fault has ended its run."""

    def __init__(self, folder, env):
        self.rng = random.Random(int(os.environ.get("MARATHON_FAULT_SEED", 1)))
        self.slow = SlowAgent(BUILD, folder)
        self.slow.log.unlink()
        self.env, self.runs, self.stored = {"MARATHON_REFRESH": "0.3", **env}, [], 0
        self.struck, self.checkpoints_seen = Counter(), 0
        write("a.cfg", CONFIG % (self.slow.plugin, 1e7))

    def start(self):
        return Run("run", "a.cfg", "--workers", self.rng.randint(1, 3), "--patience", 2, env=self.env)

    def supervisor(self):
        return self.runs[-1].pid

    def victims(self, fault):
        run = self.runs[-1]
        ranks, workers = run.ranks(), run.workers()
        return {
            "worker": self.rng.sample(workers, min(1, len(workers))),
            "rank": [ranks[1]] if 1 in ranks else [],
            "master": [ranks[0]] if 0 in ranks else [],
            "launcher": [pid for pid in run.launchers() if pid != self.supervisor()],
            "supervisor": [self.supervisor()],
            "all": list(run.processes()),
        }[fault]

    def strike(self, fault):
        """False if there was nothing to strike just then."""
        victims = self.victims(fault.removeprefix("frozen "))
        for pid in victims:
            send(pid, signal.SIGSTOP if "frozen" in fault else signal.SIGKILL)
        return bool(victims)

    def keep_running(self):
        if self.runs and self.runs[-1].process.poll() is None:
            return True
        assert not self.runs or self.runs[-1].process.returncode not in (0, 2), self.runs[-1].output()
        self.runs.append(self.start())
        return True

    def stop(self):
        send(self.supervisor(), signal.SIGTERM)
        self.runs[-1].process.wait(60)

    def suffer(self, fault):
        if self.rng.random() < 0.7:
            self.slow.gate.touch()
        else:
            self.slow.gate.unlink(missing_ok=True)
        self.keep_running()
        if self.rng.random() < 0.75:
            wait_until(lambda: self.keep_running() and "Workers:" in status("a.h5"), "it plays")
        time.sleep(self.rng.uniform(0, 2.5 if self.slow.gate.exists() else 0.3))
        self.stored = max(self.stored, trials_done("a.h5"))
        wait_until(lambda: self.keep_running() and self.strike(fault), f"there is a {fault} to strike")
        self.struck[fault] += 1
        if fault in ["supervisor", "all"]:
            self.runs[-1].process.wait()
            self.checkpoints_seen += "Under way" in status("a.h5")

    def endure(self, kinds, usual_count):
        faults = [kinds[i % len(kinds)] for i in range(int(os.environ.get("MARATHON_FAULTS", usual_count)))]
        self.rng.shuffle(faults)
        try:
            for fault in faults:
                self.suffer(fault)
            if self.runs[-1].process.poll() is None:
                self.stop()
            for run in self.runs:
                assert "was removed" not in run.finish(None)
        finally:
            print(f"Struck {dict(self.struck)}; {self.checkpoints_seen} killed runs had saved trials")
            for run in self.runs:
                run.kill_all()

    def assert_no_harm(self, run_to_end):
        """The run is made to end a little beyond where its faults left it."""
        self.slow.gate.unlink(missing_ok=True)
        run_to_end("run", "a.cfg", "--for", "0.01s", code=85)
        matches, waiting = table("a.h5", "matches"), table("a.h5", "run/waiting")
        assert matches.trials.sum() + (waiting.trials.sum() if len(waiting) else 0) >= self.stored
        write("a.cfg", CONFIG % (self.slow.plugin, matches.trials.max() // 2 * 2 + 100))
        run_to_end("run", "a.cfg")
        marathon("run", "a.cfg", "-o", "unbroken.h5", timeout=180 + 5 * self.struck.total())
        assert_same_results("a.h5", "unbroken.h5")
        assert files() == ["a.h5", "unbroken.h5"]


class OrdealOnTwoHosts(Ordeal):
    def __init__(self, lab):
        super().__init__(lab.folder, {})
        self.lab = lab
        write("lab.txt", "localhost 1\nnode1 2\n")

    def start(self):
        head = self.lab.head
        words = ["run", "a.cfg", "--hosts", "lab.txt", "--patience", 2]
        run = Run(*words, prefix=head.prefix(), env={**head.env, **self.env})
        wait_until(lambda: len(run.processes()) > 1 or run.process.poll() is not None, "it has started")
        return run

    def supervisor(self):
        """The child of nsenter."""
        run = self.runs[-1]
        return next((pid for pid in run.processes() if parent_of(pid) == run.pid), run.pid)

    def strike(self, fault):
        if fault not in AFAR:
            return super().strike(fault)
        said = status("a.h5")
        if "Workers:" in said and "node1" not in said:  # it was left out after an earlier fault
            self.stop()
        processes = self.lab.node1.processes("marathon")
        workers = [pid for pid in processes if is_worker(pid)]
        if "node1" not in said or not workers:
            return False
        if "link" in fault:
            self.cut_link(fault == "cut link")
        else:
            victim = self.rng.choice(workers) if "worker" in fault else parent_of(workers[0])
            if victim not in processes:
                return False
            send(victim, signal.SIGKILL)
        return True

    def cut_link(self, until_noticed):
        run = self.runs[-1]
        launches = run.output().count("launching again")
        self.lab.head.shell("ip link set to-node1 down")
        if until_noticed:
            wait_until(
                lambda: run.output().count("launching again") > launches or run.process.poll() is not None,
                "the cut is noticed",
            )
        time.sleep(self.rng.uniform(0, 1))
        self.lab.head.shell("ip link set to-node1 up; ip neighbour flush all")


def parent_of(pid):
    try:
        return int(Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[1])
    except OSError:
        return None


def test_random_faults_on_one_machine_change_no_result(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    ordeal = Ordeal(tmp_path, {"TMPDIR": str(scratch)})
    ordeal.endure(HERE, len(HERE))
    ordeal.assert_no_harm(lambda *words, **options: marathon(*words, env=ordeal.env, **options))
    assert not list(scratch.iterdir())


def test_random_faults_on_two_hosts_change_no_result(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("lab")) as lab:
        start_ssh(lab)
        ordeal = OrdealOnTwoHosts(lab)
        ordeal.endure(AFAR + HERE, len(AFAR))
        ordeal.assert_no_harm(lab.head.marathon)
        lab.assert_nothing_is_left()
