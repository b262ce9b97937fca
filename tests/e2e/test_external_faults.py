"""Engines that misbehave, and what is left of them afterwards."""

import shlex
import signal
import sys
from pathlib import Path

import outside
import pytest
from harness import table, wait_until, write
from outside import MOCK, config, entry, events, journal_env, mock, play
from running import Run, send

QUICK = "timeout = 0.15;"


@pytest.mark.parametrize(
    "fault, end, reason",
    [
        ("crash", outside.CRASH, 'code 1 before it sent bestmove; it last wrote "ValueError: the'),
        ("signal", outside.CRASH, "killed by signal 9"),
        ("close", outside.CRASH, "closed its output"),
        ("hang", outside.TIMEOUT, "within 0.15 seconds (timeout)"),
        ("babble", outside.TIMEOUT, "within 0.15 seconds (timeout)"),
        ("endless", outside.PROTOCOL, "a line of over"),
        ("answer=", outside.PROTOCOL, "named no move"),
        ("answer=z9", outside.ILLEGAL_MOVE, '"z9" is not a legal move here'),
        ("garbage", outside.ILLEGAL_MOVE, '"? [2J" is not a legal move'),
    ],
)
def test_a_fault_forfeits_the_trial_with_its_reason(fault, end, reason):
    config(mock(fault, extra=QUICK if end == outside.TIMEOUT else ""))
    assert "Engine forfeited 2 trials" in play().stderr
    trials = table("e.h5", "trials")
    assert trials.end.tolist() == [end, end] and trials.result.tolist() == [-1, -1]
    assert reason in trials.reason[0]
    log = Path(trials.reason[0].split("; see ")[1])
    assert log.parent == Path("engine-logs").resolve() and "marathon: " in log.read_text()


def test_an_engine_is_started_again_after_a_forfeit():
    config(mock("crash", "game=3"), trials=6)
    play()
    assert table("e.h5", "trials").end.tolist() == [0, 0, outside.CRASH] * 2


def test_a_resignation_is_a_real_loss():
    config(mock("answer=resign"))
    play()
    assert table("e.h5", "trials").end.tolist() == [outside.RESIGNED] * 2
    assert table("e.h5", "matches").forfeits_a[0] == 0


def test_repeated_failures_stop_that_match_alone():
    config('"random"', mock("answer=z9", name="Bad"), mock("dribble", name="Good"), trials=40)
    assert "Bad forfeited" in play(workers=2, code=1).stderr
    matches = table("e.h5", "matches")
    assert matches.status.tolist() == ["failed", "done"]
    assert matches.trials[0] < 40 == matches.trials[1] and matches.forfeits_b[1] == 0


def test_standard_error_goes_to_the_log_whatever_its_size():
    config(mock("chatter=200000", extra='logs = "deep/logs";'), path="sub/e.cfg")
    assert "xxx" not in play("sub/e.cfg").stderr
    (log,) = Path("sub/deep/logs").iterdir()
    pid = events("go")[0]["pid"]
    assert log.read_text() == f"[{pid}] {'x' * 200000}\n" * len(events("go"))


def test_an_engine_that_is_edited_during_a_run_makes_no_result():
    write("engine.py", MOCK.read_text() + 'open(__file__, "a").write("# edited")\n')
    config(mock(script="engine.py"))
    assert "engine.py is not the file that the run began with" in play(workers=1, code=1).stderr
    matches = table("e.h5", "matches")
    assert (matches.status[0], matches.trials[0]) == ("failed", 0)


def wrapped(*faults):
    """Behind a script that waits for it, so that it is no child of the worker."""
    words = shlex.join([sys.executable, "-S", str(MOCK), *faults])
    write("wrapper", f"#!/bin/sh\n{words}\nexit\n").chmod(0o755)
    return entry("./wrapper")


def test_an_engine_that_ignores_quit_is_ended():
    with Run("run", config(wrapped("stubborn")), "--workers", 0) as run:
        run.finish()


@pytest.mark.parametrize("number, code", [(signal.SIGKILL, -9), (signal.SIGTERM, 85)])
def test_a_thinking_engine_ends_with_the_run(number, code):
    with Run("run", config(wrapped("hang")), "--workers", 0, env=journal_env()) as run:
        wait_until(lambda: events("go"), "the engine thinks")
        send(run.pid, number)
        run.finish(code, seconds=30)
    assert table("e.h5", "matches").trials[0] == 0


def test_an_engine_ends_with_its_killed_worker():
    with Run("run", config(wrapped("hang")), "--workers", 1, env=journal_env()) as run:
        engine = wait_until(lambda: events("go"), "the engine thinks")[0]["pid"]
        # The supervisor sweeps up orphans on its own host, so it is kept out of this.
        send(run.pid, signal.SIGSTOP)
        send(run.ranks()[1], signal.SIGKILL)
        wait_until(lambda: engine not in run.processes(), "the engine has ended", 10)


def test_a_lost_worker_costs_its_engine_no_forfeit():
    config(mock("think=0.06"), trials=8)
    with Run("run", "e.cfg", "--workers", 1, env=journal_env()) as run:
        wait_until(lambda: events("go"), "the engine thinks")
        send(run.ranks()[1], signal.SIGKILL)
        assert "launching again" in run.finish()
    assert table("e.h5", "trials").end.tolist() == [outside.RULES] * 8


def test_a_slow_engine_is_not_taken_for_a_frozen_worker():
    config(mock("think=2.5", "answer=resign"), games=["mnk"], extra="max_plies = 1;")
    with Run("run", "e.cfg", "--workers", 1, "--patience", 2) as run:
        assert "launching again" not in run.finish()


def most_at_once():
    running = most = 0
    for event in events("start", "end"):
        running += 1 if event["event"] == "start" else -1
        most = max(most, running)
    assert running == 0
    return most


@pytest.mark.parametrize("settings, most", [("", 3), ("max_instances = 2;", 2), ("cores = 2;", 1)])
def test_heavy_engines_do_not_crowd_a_host(settings, most):
    config(mock("think=0.02", extra=settings), games=["mnk", "mnk:width=4"], trials=12)
    play(workers=3)
    assert most_at_once() == most


def test_an_engine_that_does_not_start_again_fails_its_match():
    sabotage = 'import os, sys\nif os.path.exists("crashed"): sys.exit(1)\n'
    crash = MOCK.read_text().replace("raise ValueError(", 'open("crashed", "w"); raise ValueError(')
    write("engine.py", sabotage + crash)
    config(mock("crash", script="engine.py"), trials=6)
    told = play(code=1).stderr
    assert "cannot play" in told and "the weights are missing" in told
    matches = table("e.h5", "matches")
    assert (matches.status[0], matches.trials[0], matches.forfeits_a[0]) == ("failed", 1, 1)
