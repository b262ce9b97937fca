"""A fault costs only itself: workers that are lost, slow or starved, and trials that are long."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import pytest
from harness import BUILD, assert_same_results, marathon, need, table, wait_until, write
from running import Run, mpirun, mpirun_words, send, status, trials_done, wait_for_play
from slow_agent import SOURCE, SlowAgent

LONG_RUN = 'games = ("connect4"); agents = ("uct:playouts=200", "random"); trials = 1e7;'


@pytest.fixture
def slow():
    return SlowAgent(BUILD)


def assert_as_if_unbroken(slow):
    slow.gate.unlink(missing_ok=True)
    marathon("run", "slow.cfg", "-o", "unbroken.h5", "--workers", 0)
    assert_same_results("slow.h5", "unbroken.h5")


@pytest.mark.parametrize(
    "ranks, words, number, cause",
    [
        (0, ["--workers", 4], signal.SIGKILL, "was killed by signal 9"),
        (0, ["--workers", 4, "--patience", 3], signal.SIGSTOP, "was stopped for 3 seconds (--patience)"),
        (3, ["--workers-per-rank", 2], signal.SIGKILL, "was killed by signal 9"),
        (1, ["--workers-per-rank", 4], signal.SIGTERM, "was killed by signal 15"),
    ],
)
def test_a_lost_worker_is_replaced_and_no_other_trial_begins_again(slow, ranks, words, number, cause):
    config = slow.config("seconds=0.5,memory=some", trials=8)
    with Run("run", config, *words, prefix=mpirun_words(ranks) if ranks else []) as run:
        wait_until(lambda: slow.has_moved(4, 1), "all four play")
        assert {move.worker for move in slow.moves()} == {"0/4", "1/4", "2/4", "3/4"}
        victim = slow.moves()[0].process
        send(victim, number)
        wait_until(lambda: slow.has_moved(5, 1), "another plays")
        assert len(run.workers()) == 4 and victim not in run.workers()
        slow.hurry()
        assert cause in run.finish()
    assert list(slow.lost_moves()) == [victim] and len(table("slow.h5", "run")) == 1
    assert_as_if_unbroken(slow)


def test_a_worker_that_leaks_is_replaced_between_orders(slow):
    config = slow.config("seconds=0.1,leak=10", trials=8, moves=2)
    limit = ["prlimit", f"--rss={100 << 20}"]
    with Run("run", config, "--workers", 1, prefix=limit) as run:
        assert "takes its place" not in run.finish()
    assert len(slow.moves_by_process()) > 1 and not slow.lost_moves()


def test_a_move_that_outlasts_the_patience_is_not_taken_for_a_fault(slow):
    said = marathon("run", slow.config("seconds=5", trials=2, moves=1), "--workers", 2, "--patience", 2).stderr
    assert "marathon:" not in said and len(slow.moves()) == 2


def test_the_move_limit_holds_in_one_process_too(slow):
    config = slow.config("seconds=1000", trials=2)
    said = marathon("run", config, "--workers", 0, "--move-limit", "1s", code=1).stderr
    assert "no sign of life for 1 seconds (--move-limit), in each of 3 tries" in said


def saved_moves():
    found = re.search(r"saved after (\d+) moves", status("slow.h5"))
    return int(found[1]) if found else 0


@pytest.mark.parametrize("memory", ["none", "unrepeatable"])
@pytest.mark.parametrize("workers", [0, 2])
def test_a_stopped_trial_goes_on_from_its_last_move(slow, memory, workers):
    config = slow.config(f"seconds=0.2,memory={memory}", trials=2)
    with Run("run", config, "--workers", workers) as run:
        wait_until(lambda: slow.has_moved(max(workers, 1), 4), "the trials are under way")
        send(run.pid, signal.SIGINT)
        run.finish(85)
    saved = table("slow.h5", "run/checkpoints")
    assert saved.trial.tolist() == [0, 1][: max(workers, 1)] and saved.moves.sum() == saved_moves()
    slow.hurry()
    marathon("run", config, "--workers", 0)
    assert max(slow.lost_moves().values(), default=0) <= 1  # the move that the stop cut short
    with h5py.File("slow.h5") as file:
        assert "checkpoints" not in file["run"]
    assert_as_if_unbroken(slow)


def test_a_trial_outlives_the_killing_of_everything(slow):
    config = slow.config("seconds=0.25", trials=2)
    with Run("run", config, "--workers", 2) as run:
        journal = Path("slow.h5.journal")
        wait_until(lambda: slow.has_moved(2, 8) and journal.read_bytes().count(b"MRTN") >= 6, "both are saved")
        run.kill_all()
    made = slow.moves_by_process()
    slow.hurry()
    marathon("run", config, "--workers", 0)
    assert all(slow.lost_moves()[process] <= count - 3 for process, count in made.items())
    assert_as_if_unbroken(slow)


def test_an_agent_that_keeps_things_begins_again(slow):
    marathon("run", slow.config("seconds=0.2,memory=some", trials=2), "--workers", 0, "--for", "2s", code=85)
    assert saved_moves() == 0 and slow.moves()
    slow.hurry()
    marathon("run", "slow.cfg", "--workers", 0)
    assert_as_if_unbroken(slow)


def test_a_damaged_checkpoint_costs_only_its_moves(slow):
    marathon("run", slow.config("seconds=0.2", trials=2), "--workers", 0, "--for", "2s", code=85)
    assert saved_moves() > 0
    with h5py.File("slow.h5", "r+") as file:
        records = file["run/checkpoints/record"]
        text = records.asstr()[0]
        records[0] = text[:-20] + ("1" if text[-20] == "0" else "0") + text[-19:]
    assert saved_moves() == 0
    slow.hurry()
    marathon("run", "slow.cfg", "--workers", 0)
    assert_as_if_unbroken(slow)


def test_a_trial_that_advances_is_not_given_up_however_often_its_worker_dies(slow):
    with Run("run", slow.config("seconds=1.1", trials=1), "--workers", 1) as run:
        for earlier in range(4):
            wait_until(lambda: slow.has_moved(earlier + 1, 2), "the trial has been saved further on")
            send(slow.moves()[-1].process, signal.SIGKILL)
        slow.hurry()
        run.finish()


@pytest.mark.parametrize("victim", ["worker", "rank"])
def test_a_run_goes_on_with_the_plugin_that_it_began_with(slow, victim):
    config = slow.config("seconds=0.05", trials=4)
    shutil.copy(slow.plugin, "first.so")
    with Run("run", config, "--workers", 2) as run:
        wait_until(lambda: slow.has_moved(2, 1), "both play")
        slow.plugin.write_bytes(b"half a library")  # in place, as cp does it
        send(run.workers()[0] if victim == "worker" else run.ranks()[1], signal.SIGKILL)
        wait_until(lambda: slow.has_moved(3, 1), "another plays")
        slow.hurry()
        assert run.finish().count("launching again") == (victim == "rank")
    shutil.copy("first.so", slow.plugin)
    assert_as_if_unbroken(slow)


def test_a_plugin_still_finds_the_files_beside_it():
    write("lib/helper.c", "int helper(void) { return 1; }")
    write(
        "lib/own.c",
        f"""#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        int helper(void);
        static int look_around(void)
        {{
            Dl_info own;
            if (!helper() || !dladdr(look_around, &own) || !strstr(own.dli_fname, "/lib/own.so"))
                abort();
            return -1;
        }}
        #define access(...) look_around()
        #include "{SOURCE}"
        """,
    )
    build = ["cc", "-shared", "-fPIC", f"-I{BUILD}/include"]
    subprocess.run([*build, "lib/helper.c", "-o", "lib/libhelper.so"], check=True)
    subprocess.run([*build, "lib/own.c", "-Llib", "-lhelper", "-Wl,-rpath,$ORIGIN", "-o", "lib/own.so"], check=True)
    marathon("match", "mnk", "slow", "random", "--plugin", "lib/own.so", "--trials", 2, "--workers", 1)


def test_the_time_left_holds_for_an_agent_that_uses_no_cpu(slow):
    """Twenty trials of half a second, on two workers."""
    with Run("run", slow.config("seconds=0.25", trials=20, moves=2), "--workers", 2):
        wait_for_play("slow.h5", beyond=5)
        said = status("slow.h5")
    left = 20 - int(re.search(r"Trials: +(\d+)", said)[1])
    seconds = float(re.search(r"Time left: ([\d.]+)s", said)[1])
    rate = float(re.search(r"Rate: +([\d.]+)", said)[1])
    assert 0.1 * left < seconds < 2 * left / rate and trials_done("slow.h5") < 20


def test_workers_that_share_a_cpu_are_warned_of_and_those_that_sleep_are_not(slow):
    one_cpu = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with Run("run", slow.config("seconds=1", trials=4), "--workers", 4, prefix=one_cpu) as asleep:
        wait_until(lambda: slow.has_moved(4, 1), "they play")
        with Run("run", write("a.cfg", LONG_RUN), "--workers", 4, prefix=one_cpu) as busy:
            wait_until(lambda: "warning" in busy.output(), "it warns")
        assert int(re.search(r"the workers get only (\d+)% of the CPU time", busy.output())[1]) < 35
        assert "warning" not in asleep.output()


def test_a_rank_that_is_bound_to_too_few_cpus_warns_at_once():
    need(len(os.sched_getaffinity(0)) > 1, "two CPUs")
    words = ["match", "mnk", "random", "greedy", "--workers-per-rank", 2]
    one_cpu = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with Run(*words, prefix=[*mpirun_words(2), *one_cpu]) as run:
        assert "a rank with 2 workers is bound to 1 CPU. Give mpirun --bind-to none, or srun -c 2" in run.finish()
    assert "warning" not in mpirun(2, *words).stderr


def test_a_lone_rank_uses_all_its_cpus():
    assert mpirun(1, "match", "mnk", "random", "greedy", "--trials", 1000, "-o", "a.h5").returncode == 0
    workers = int(table("a.h5", "run").hosts[0].split()[1])
    assert min(2, len(os.sched_getaffinity(0))) <= workers


def test_workers_per_rank_needs_a_launcher_of_the_users():
    said = marathon("match", "mnk", "random", "greedy", "--workers-per-rank", 2, code=2).stderr
    assert "use --workers" in said
