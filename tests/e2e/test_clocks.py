"""Time controls. Engines are either far too slow or have time to spare, so a busy machine is fine."""

import fcntl
import os
import re
import signal
import time
from pathlib import Path

import h5py
import pytest
from engines import LOST_ON_TIME, scripted
from harness import marathon, need, table, wait_until, write
from outside import RULES, config, events, journal_env, mock, play, requests
from running import Run, send

CAPPED = 1


def go_lines(pid=None):
    asked = [event for event in events("request") if event["line"].startswith("go")]
    pids = [pid] if pid else {event["pid"] for event in asked}
    return [event["line"] for event in asked if event["pid"] in pids]


def numbers(line):
    return {name: int(number) for name, number in re.findall(r"(\w+) (\d+)", line)}


def test_each_seat_is_shown_both_clocks_with_odds_increments_and_periods():
    slow = scripted("think=0.05", name="Slow", extra='clock = "2/1:40+1";')
    play(config(slow, scripted(name="Quick"), games=["chess"], extra='clock = "30"; max_plies = 7;'))
    first_trial = [numbers(line) for line in go_lines()[:7]]
    assert table("e.h5", "agents").param_clock.tolist() == ["2/100+1", "30"]
    slow_seat, quick_seat = "wb" if table("e.h5", "trials")["first"][0] == 0 else "bw"
    own = [go for go in first_trial if "movestogo" in go]
    assert [go["movestogo"] for go in own[:3]] == [2, 1, 2]
    assert all(go[slow_seat + "inc"] == 1000 and quick_seat + "inc" not in go for go in first_trial)
    times = [float(ms) for ms in table("e.h5", "run/trials").times[0].split()]
    used = times["wb".index(slow_seat) :: 2]
    assert min(used) >= 50
    expected = [100000, 101000 - used[0], 202000 - used[0] - used[1]]
    assert [go[slow_seat + "time"] for go in own[:3]] == pytest.approx(expected, abs=1.1)
    assert 20000 < first_trial[-1][quick_seat + "time"] < 30000


def test_losses_on_time_are_real_losses_and_never_fail_a_match():
    late = mock("hang", extra='clock = "0.01"; clock_margin = 0;')
    said = play(config(late, trials=24)).stderr
    trials, match = table("e.h5", "trials"), table("e.h5", "matches").iloc[0]
    assert set(trials.end) == {LOST_ON_TIME} and set(trials.result) == {-1} and len(trials) == 24
    assert (match.status, match.forfeits_a, match.lost_on_time_a) == ("done", 0, 1)
    assert "Engine lost 24 trials on time" in said and "forfeit" not in said
    assert "with 10 ms on its clock" in trials.reason[0]
    assert "on time" in marathon("replay", "e.h5", "--match", 0, "--trial", 0).stdout
    assert ",24,0," in marathon("report", "e.h5", "--table", "hosts", "--format", "csv").stdout
    with h5py.File("e.h5") as file:
        assert file.attrs["format_version"] == 2


def test_the_margin_forgives_and_getting_ready_is_free():
    tight = 'clock = "0.001"; clock_margin = 30000; max_plies = 3;'
    play(config(scripted("think=0.02", name="A"), scripted(name="B"), games=["chess"], extra=tight))
    assert set(table("e.h5", "trials").end) == {CAPPED} and "time 1 " in go_lines()[2]
    engines = scripted("setup=0.4", name="A"), scripted(name="B")
    play(config(*engines, games=["chess"], extra='clock = "60"; max_plies = 2;', path="f.cfg"))
    assert table("f.h5", "matches").clock_used_a[0] < 0.4


def test_a_built_in_agent_uses_its_clock_unless_it_has_a_budget():
    agents = '"uct"', '"uct:playouts=1000"', '"uct:playouts=1e9"', '"alphabeta"'
    extra = 'clock = "0.5+0.01"; clock_margin = 30000; max_plies = 4;'
    play(config(*agents, games=["hex"], extra=extra))
    trials, matches = table("e.h5", "trials"), table("e.h5", "matches")
    assert set(trials.end) == {CAPPED} and not matches.reproducible.any()
    counted = {int(word.split("/")[2]) for word in trials.searches[0].split()[1 - trials["first"][0] :: 2]}
    assert counted == {1000}
    assert matches.clock_used_a.min() > 2 * 0.02 and matches.clock_used_b[1:].min() > 2 * 0.02


def test_a_clock_is_part_of_an_agent_however_it_is_spelt():
    def ids(clock, agent='"uct:playouts=2"'):
        marathon("run", config(agent, extra=clock), "--workers", 0, "--fresh")
        return table("e.h5", "matches").id[0]

    assert ids('clock = "60+0.5";') == ids('clock = " 1:00.0 + .50"; clock_margin = 9;')
    assert ids("clock = 60;") != ids('clock = "61";') != ids("") == ids('clock = "None";')
    swept = '{ algorithm = "mc"; playouts = 2; clock = ["none", "9"]; }'
    play(config(swept, '"mc:playouts=2,ms=1"', path="s.cfg"))
    assert [("clock=9" in label) for label in table("s.h5", "agents").label] == [False, True, False]


def test_a_placeholder_named_clock_keeps_its_meaning():
    own = mock("record", "note={clock}", extra='clock = "fast";')
    play(config(own, extra='clock = "100";'))
    assert all("note=fast" in start["words"] for start in events("start"))
    assert all("p1time" in line and "p2time" in line for line in go_lines())


@pytest.mark.parametrize("clock", ["0", "fast", "10+", "0/60", "10+-1", "1:2:3", "1e9"])
def test_a_bad_clock_is_refused_where_it_stands(clock):
    said = marathon("check", config('"uct"', extra=f'clock = "{clock}";'), code=2).stderr
    assert "e.cfg:1: clock must be" in said
    assert "clock must be" in marathon("match", "mnk", "uct", "mc", "--clock", clock, code=2).stderr


def test_a_suspended_job_flags_nobody():
    engine = scripted("until=resumed", name="A", extra='clock = "2";')
    config(engine, scripted(name="B"), games=["chess"], extra="max_plies = 2;")
    with Run("run", "e.cfg", "--workers", 0, env=journal_env()) as run:
        wait_until(lambda: any(line != "go" for line in go_lines()), "it is asked for a move")
        for pid in run.processes():
            send(pid, signal.SIGSTOP)
        time.sleep(2.5)
        write("resumed", "")
        for pid in run.processes():
            send(pid, signal.SIGCONT)
        run.finish()
    assert set(table("e.h5", "trials").end) == {CAPPED}


def test_a_stopped_trial_goes_on_with_its_clocks_and_searches():
    engines = [scripted("think=0.2", "scores=cp 7", name=name) for name in "AB"]
    config(*engines, games=["chess"], extra='clock = "1000"; max_plies = 8;')
    with Run("run", "e.cfg", "--workers", 0, env=journal_env()) as run:
        wait_until(lambda: len(go_lines()) >= 4, "some moves are made")
        send(run.pid, signal.SIGTERM)
        run.finish(code=85)
    before = len(go_lines())
    play()
    assert numbers(go_lines()[before])["wtime"] < 999801
    assert set(table("e.h5", "trials").searches) == {" ".join(["7cp/3/40"] * 8)}


@pytest.mark.parametrize(
    "think, ms, words", [(0.2, 5, "far longer than its time"), (0, 5000, "far less than its time")]
)
def test_an_engine_that_ignores_its_limit_gets_a_warning(think, ms, words):
    said = play(config(mock(f"think={think}", extra=f"ms = {ms};"), extra="max_plies = 2;")).stderr
    assert f"Engine took {words}" in said and words in marathon("report", "e.h5").stderr


def test_an_engine_that_keeps_to_its_limit_gets_none():
    config(mock("think=0.4", extra="ms = 1000;"), extra="max_plies = 1;")
    assert "time limit" not in play().stderr


def test_gtp_gets_the_komi_and_the_time_if_it_knows_them():
    def heard(knows, settings):
        Path("journal").unlink(missing_ok=True)
        engine = scripted(f"knows={knows}", protocol="gtp", moves=["pass"] * 9, extra=settings)
        marathon("run", config(engine, games=["go:size=5,komi=0"], extra="max_plies = 2;"),
                 "--workers", 0, "--fresh", env=journal_env())  # fmt: skip
        return {line for line in requests() if re.match("komi|time|boardsize", line)}

    everything = "boardsize,komi,time_settings,time_left"
    assert heard(everything, 'clock = "90+5";') == {
        *["boardsize 5", "komi 0", "time_settings 90 0 0"],
        *["time_left black 90 0", "time_left white 90 0"],
    }
    assert {"time_settings 0 60 25", "time_left black 60 25"} < heard(everything, 'clock = "25/60";')
    assert heard("boardsize", "ms = 3000;") == {"boardsize 5"}
    own = 'ms = 3000; options = ( ("time_settings", "3 3 1") );'
    assert heard("time_settings,time_left", own) == {"time_settings 3 3 1"}


def test_pinned_engines_share_their_workers_core_and_keep_off_one_that_is_taken():
    taken, *free = sorted(os.sched_getaffinity(0))
    need(free, "two cores")
    engines = scripted(name="A"), scripted("x", name="B")
    config(*engines, games=["chess"], extra="pin = true; max_plies = 2;")
    lock = os.open(f"/sys/devices/system/cpu/cpu{taken}", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    play()
    (cpus,) = {tuple(event["cpus"]) for event in events("go")}
    assert len(cpus) == 1 and cpus[0] in free
    everything = scripted(name="A", extra=f"cores = {len(free) + 1};")
    config(everything, engines[1], games=["chess"], extra="pin = true; max_plies = 2;", path="f.cfg")
    assert "too few cores are free" in play("f.cfg").stderr
    os.close(lock)


def test_match_takes_a_clock_a_book_and_a_test():
    book = write("book.txt", "4 4\n3 3\n")
    words = ["--clock", "50+1", "--openings", book, "--sprt", "0,200", "--workers", 0, "-o", "m.h5"]
    assert "H1" in marathon("match", "connect4", "uct:playouts=200", "random", *words).stdout
    trials = table("m.h5", "trials")
    assert set(trials.end) == {RULES} and len(trials) < 100
    assert [moves[:3] for moves in trials.moves[:4]] == ["4 4", "4 4", "3 3", "3 3"]
    for bounds, cause in [("5", "ELO0,ELO1"), ("5,0", "above elo0"), ("0,5,x", "normalized")]:
        assert cause in marathon("match", "mnk", "uct", "mc", "--sprt", bounds, code=2).stderr
