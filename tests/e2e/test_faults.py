"""Workers, masters and launchers that die or freeze."""

import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, marathon, table, wait_until, write
from running import Run, assert_consistent, files, mpirun_words, send, status, trials_done, wait_for_play

CONFIG = """
trials = %d; measured = 50; games = ("connect4", "mnk");
agents = ("uct:playouts=200", "mc:playouts=300", "random");
"""


def shared_memory_of(run):
    maps = "".join(Path(f"/proc/{pid}/maps").read_text() for pid in run.ranks().values())
    return set(re.findall(r"/dev/shm/\S+", maps))


@pytest.mark.parametrize("rank", [0, 1])
def test_a_frozen_rank_is_noticed_and_the_run_goes_on(rank):
    with Run("run", write("a.cfg", CONFIG % 1e7), "--workers", 2, "--patience", 2) as run:
        wait_for_play("a.h5")
        assert shared_memory_of(run) == set()
        frozen = run.ranks()[rank]
        send(frozen, signal.SIGSTOP)
        wait_until(lambda: "launching again" in run.output(), "it launches again")
        assert frozen not in run.processes()
        wait_for_play("a.h5", beyond=trials_done("a.h5"))
        send(run.pid, signal.SIGINT)
        run.finish(85)
    assert_consistent("a.h5")


def test_a_frozen_rank_under_a_bare_mpirun_ends_the_launch_with_its_work_kept():
    with Run("run", write("a.cfg", CONFIG % 1e7), "--patience", 2, prefix=mpirun_words(3)) as run:
        wait_for_play("a.h5")
        send(run.ranks()[1], signal.SIGSTOP)
        assert "fell silent" in run.finish(85)
    assert table("a.h5", "matches").trials.sum() > 0 and "stopped" in status("a.h5")


def test_a_slow_trial_is_not_taken_for_a_frozen_one():
    done = marathon("match", "nim:heaps=2", "mc:ms=2500", "random", "--trials", 2, "--patience", 1.5)
    assert "launching again" not in done.stderr


@pytest.fixture
def faulty_plugin():
    source = ROOT / "tests/e2e/mocks/faulty_plugin.c"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{BUILD}/include", source, "-o", "faulty.so"], check=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))


@pytest.mark.parametrize("fault, cause", [("crash", "signal 11"), ("kill", "signal 9"), ("hang", "--move-limit")])
def test_a_trial_that_always_kills_its_worker_fails_its_match_alone(faulty_plugin, fault, cause):
    config = f"""plugins = ["faulty.so"]; trials = 200; games = ("mnk");
        agents = ("faulty:fault={fault}", "random", "greedy");
        pairing = (["faulty", "random"], ["greedy", "random"]);"""
    with Run("run", write("a.cfg", config), "--workers", 2, "--move-limit", 1) as run:
        output = run.finish(1)
    matches = table("a.h5", "matches")
    assert matches.status.tolist() == ["failed", "done"] and matches.trials[1] == 200
    assert "launching again" not in output
    assert cause in output and f"--trial {matches.trials[0]}" in output
    assert_consistent("a.h5")
    if fault == "crash":
        command = re.search(r"marathon (replay \S+ --match \S+ --trial \d+)", output)[1]
        assert "Moves: " in marathon(*command.split()).stdout


def test_the_orphans_of_a_job_are_not_kept_as_zombies():
    script = f'#!/bin/sh\n(true & echo $! >orphan.new)\nmv orphan.new orphan\nexec {mpirun_words(1)[0]} "$@"\n'
    launcher = write("launcher", script).resolve()
    launcher.chmod(0o755)
    with Run("run", write("a.cfg", CONFIG % 1e7), "--workers", 1, env={"MARATHON_MPIRUN": str(launcher)}):
        wait_until(Path("orphan").exists, "there is an orphan")
        orphan = Path("/proc", Path("orphan").read_text().strip())
        wait_until(lambda: not orphan.exists(), "it is reaped", 20)


def test_a_missing_mpirun_is_named_with_the_way_out():
    done = marathon("run", write("a.cfg", CONFIG % 2), env={"MARATHON_MPIRUN": "/no/mpirun"}, code=1)
    assert "/no/mpirun" in done.stderr and "--workers 0" in done.stderr


def test_launches_that_finish_nothing_are_not_repeated_for_ever():
    done = marathon("run", write("a.cfg", CONFIG % 2), env={"MARATHON_MPIRUN": "false"}, code=1)
    assert "giving up" in done.stderr and files() == ["a.h5"]
