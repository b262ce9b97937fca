"""Stopping and going on, changed configs, damaged journals, shards and merging."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pandas as pd
import pytest
from harness import MARATHON, ROOT, assert_same_results, forge, marathon, need, table, wait_until, write
from play_support import guess_plugin
from running import Run, assert_consistent, files, mpirun_words, send, status, trials_done, wait_for_play

SMALL = """
name = "small"; trials = 20; referee = { playouts = 16; };
games = ("connect4", "reversi:size=4");
agents = ("uct:playouts=20", "random", "greedy");
"""
MEDIUM = """
trials = %d; measured = 20; games = ("connect4");
agents = ("uct:playouts=300", "mc:playouts=400", "greedy");
"""
ENDLESS = MEDIUM % 1e7


def run_here(config, output="a.h5", *words, **options):
    return marathon("run", write("a.cfg", config), "-o", output, "--workers", 0, *words, **options)


def assert_like_a_fresh_run(config):
    run_here(config, "fresh.h5", "--fresh")
    assert_same_results("a.h5", "fresh.h5")


def test_each_kind_of_stop_keeps_the_work_and_resuming_ends_equal():
    write("a.cfg", ENDLESS)
    for number, workers in [(signal.SIGINT, 2), (signal.SIGTERM, 0), (signal.SIGUSR1, 1)]:
        stored = trials_done("a.h5")
        with Run("run", "a.cfg", "--workers", workers) as run:
            wait_for_play("a.h5", beyond=stored)
            send(run.pid, number)
            assert "Stopped" in run.finish(85)
        assert files() == ["a.h5"] and trials_done("a.h5") > stored
        assert_consistent("a.h5")
    config = MEDIUM % (table("a.h5", "matches").trials.max() // 2 * 2 + 100)
    marathon("run", write("a.cfg", config), "--workers", 3)
    assert_like_a_fresh_run(config)


@pytest.mark.parametrize("how", ["signal", "limit", "mpirun"])
def test_a_stop_cuts_a_long_search_short(how):
    write("a.cfg", 'games = ("hex"); agents = ("mc:playouts=1e12", "random");')
    words = ["run", "a.cfg"] + ["--for", "2s"] * (how == "limit")
    with Run(*words, prefix=mpirun_words(3) if how == "mpirun" else ()) as run:
        if how != "limit":
            wait_until(lambda: "Workers:" in status("a.h5"), "it plays")
            send(run.pid, signal.SIGUSR1 if how == "mpirun" else signal.SIGINT)
        assert "Stopped with 100 trials left" in run.finish(85, seconds=40)
    with h5py.File("a.h5") as file:
        assert file.attrs["complete"] == 0


def test_the_advice_after_a_stop_does_not_throw_the_work_away():
    told = run_here(ENDLESS, "a.h5", "--fresh", "--for", "0.01s", code=85).stderr
    assert "Run the same command, without --fresh, again" in told
    assert "Run the same command again" in run_here(ENDLESS, "a.h5", "--for", "0.01s", code=85).stderr


def test_a_stopped_run_is_a_fair_sample():
    with Run("run", write("a.cfg", MEDIUM % 20000), "--workers", 2) as run:
        wait_for_play("a.h5", beyond=6000)
        send(run.pid, signal.SIGINT)
        run.finish(85)
    trials = table("a.h5", "matches").trials
    assert trials.min() > trials.max() / 3


def test_a_grown_config_plays_only_what_is_new():
    run_here(SMALL)
    grown = SMALL.replace("20;", "30;").replace('("uct', '("mc:playouts=9", "uct')
    grown = grown.replace('"connect4"', '"mnk", "connect4"')
    told = marathon("check", write("a.cfg", grown), "-o", "a.h5").stdout
    assert "To play: 420 trials of 18 matches" in told and "random against greedy on connect4: 10" in told
    assert "Playing 420 trials" in run_here(grown).stderr
    assert_like_a_fresh_run(grown)


def test_a_finished_run_is_left_alone():
    run_here(SMALL)
    before = os.stat("a.h5")
    assert "Playing" not in run_here(SMALL).stderr
    assert os.stat("a.h5").st_ino == before.st_ino and files() == ["a.h5"]
    assert "Nothing is left" in marathon("check", "a.cfg", "-o", "a.h5").stdout


def test_reordering_changes_no_trial():
    run_here(SMALL)
    reordered = SMALL.replace('"uct:playouts=20", "random", "greedy"', '"greedy", "random", "uct:playouts=20"')
    assert "Playing" not in run_here(reordered).stderr
    assert_like_a_fresh_run(reordered)


def test_results_that_the_config_no_longer_names_are_kept_and_can_return():
    run_here(SMALL)
    before = table("a.h5", "matches").set_index("id")
    run_here(SMALL.replace('"random", ', ""))
    after = table("a.h5", "matches").set_index("id")
    assert after.active.tolist() == [1, 1, 0, 0, 0, 0]
    pd.testing.assert_series_equal(after.wins_a.sort_index(), before.wins_a.sort_index())
    assert_consistent("a.h5")
    assert "Playing" not in run_here(SMALL).stderr
    assert_like_a_fresh_run(SMALL)


@pytest.mark.parametrize(
    "old, new, replayed",
    [
        ("measured = 6;", "measured = 6; referee = { margin = 0.5; };", 36),
        ("measured = 6;", "measured = 10;", 24),
        ("measured = 10;", "measured = 4;", 24),
        ('measured = 6; keep = "summary";', "measured = 6;", 120),
        ("measured = 6;", 'measured = 6; keep = "moves";', 120),
        ('keep = "moves";', 'keep = "summary";', 0),
    ],
)
def test_other_measuring_replays_only_what_it_must(old, new, replayed):
    base = SMALL.replace("referee = { playouts = 16; };", "")
    run_here(base + old)
    told = run_here(base + new).stderr
    assert (f"Playing {replayed} trials" in told) if replayed else ("Playing" not in told)
    assert_like_a_fresh_run(base + new)


def test_trials_by_the_clock_are_measured_again_from_their_moves():
    config = 'games = ("connect4"); agents = ("uct:ms=0.2", "random"); trials = 12; measured = %d;'
    run_here(config % 2)
    before = table("a.h5", "trials")
    marathon("run", write("a.cfg", config % 12), "--workers", 2)
    after = table("a.h5", "trials")
    assert table("a.h5", "matches").reproducible.tolist() == [0]
    assert after.moves.tolist() == before.moves.tolist() and (after.swings >= 0).all()


@pytest.mark.parametrize("change", ["seed = 2;", "opening_plies = 1;", "max_plies = 9;", 'openings = "o";'])
def test_a_change_that_would_mix_unlike_results_is_refused(change):
    base = SMALL.replace(', "reversi:size=4"', "")
    write("o", "4 4\n")
    run_here(base)
    before = Path("a.h5").read_bytes()
    told = run_here(base + change, code=2).stderr
    assert change.split()[0] in told and "--fresh" in told and "-o" in told
    assert Path("a.h5").read_bytes() == before and files() == ["a.h5"]


def test_only_tune_goes_on_with_a_tuning():
    plain = 'games = ("mnk"); agents = ("uct:playouts=5", "random");'
    tuning = plain + "tune = { parameters = { c = [0, 3]; }; trials = 400; rounds = 2; };"
    marathon("tune", write("a.cfg", tuning), "--workers", 0)
    before = Path("a.h5").read_bytes()
    assert "2 of the tuning's 2 rounds, and its confirmation" in marathon("check", "a.cfg", "-o", "a.h5").stdout
    for config in [tuning, plain]:
        assert "go on with marathon tune" in run_here(config, code=2).stderr
    assert Path("a.h5").read_bytes() == before


def test_another_revision_or_a_later_format_is_refused():
    run_here(SMALL)
    forge("a.h5", "variants/revision", 99)
    assert "revision 99 of connect4" in run_here(SMALL, code=2).stderr
    with h5py.File("a.h5", "r+") as file:
        file.attrs["format_version"] = 3
    assert "format 3" in marathon("report", "a.h5", code=2).stderr


def test_an_inactive_match_keeps_the_revision_that_played_it():
    config = 'games = ("mnk"); trials = 2; agents = ("random", "%s");'
    run_here(config % "greedy")
    forge("a.h5", "variants/revision", 99)
    run_here(config % "mc:playouts=1")
    assert table("a.h5", "variants").revision[table("a.h5", "matches").variant[1]] == 99
    assert "revision 99 of mnk" in run_here(config % "greedy", code=2).stderr


@pytest.mark.parametrize("damage", ["torn", "middle", "no file"])
def test_a_damaged_journal_keeps_its_good_records(damage):
    with Run("run", write("a.cfg", ENDLESS), "--workers", 0) as run:
        wait_for_play("a.h5", beyond=300)
        run.kill_all()
    journal = Path("a.h5.journal")
    content, stored = bytearray(journal.read_bytes()), trials_done("a.h5")
    if damage == "torn":
        del content[-5:]
    elif damage == "middle":
        content[len(content) // 2] ^= 0xFF
    else:
        os.remove("a.h5")
    journal.write_bytes(content)
    each = stored // 2 * 2 + 2
    told = marathon("run", write("a.cfg", MEDIUM % each)).stderr
    assert ("dropped" in told) == (damage != "no file")
    played = int(told.split("Playing ")[1].split()[0].replace(",", ""))
    assert 3 * each - stored <= played < 3 * each
    assert files() == ["a.h5"]
    assert_like_a_fresh_run(MEDIUM % each)


def test_a_running_experiment_is_refreshed_read_and_protected():
    with Run("run", write("a.cfg", ENDLESS), "--workers", 1, env={"MARATHON_REFRESH": "0.5"}) as run:
        wait_for_play("a.h5")
        shown = status("a.h5")
        assert all(word in shown for word in ["running", "Rate:", "Time left:", os.uname().nodename])
        with h5py.File("a.h5") as reader:
            held = reader["matches/trials"][:].sum()
            wait_until(lambda: table("a.h5", "matches").trials.sum() > held, "the file is refreshed")
            assert reader["matches/trials"][:].sum() == held
        assert "in use by another run" in marathon("run", "a.cfg", code=2).stderr
        assert "uct" in marathon("report", "a.h5").stdout
        send(run.pid, signal.SIGTERM)
        run.finish(85)
    assert_consistent("a.h5")
    assert "stopped" in status("a.h5") and files() == ["a.h5"]


def test_a_file_system_without_locks_works(tmp_path):
    library = tmp_path / "no_locks.so"
    source = ROOT / "tests/e2e/mocks/no_locks.c"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    env = {"LD_PRELOAD": str(library)}
    with Run("run", write("a.cfg", ENDLESS), "--workers", 1, env=env) as run:
        wait_until(lambda: "Workers:" in marathon("status", "a.h5", env=env, code=None).stdout, "play")
        assert "in use by another run" in marathon("run", "a.cfg", env=env, code=2).stderr
        run.kill_all()
    marathon("run", "a.cfg", "--for", "4s", "--workers", 0, env=env, code=85)
    assert files() == ["a.h5"]


RANDOM = 'games = ("mnk"); agents = ("random"); pairing = "self_play"; measured = 0; trials = 2e6;'


def test_a_full_disk_stops_the_run_and_harms_nothing():
    need(os.geteuid() == 0 and subprocess.run(["unshare", "--mount", "true"]).returncode == 0, "mounts")
    os.mkdir("disk")
    script = """mount -t tmpfs -o size=1m full disk || exit 9
        "$0" run a.cfg -o disk/a.h5 --workers 1; echo "exit $?"
        "$0" run a.cfg -o disk/a.h5 --workers 0; echo "exit $?"; cp disk/* ."""
    write("a.cfg", RANDOM)
    done = subprocess.run(["unshare", "--mount", "sh", "-c", script, MARATHON], capture_output=True, text=True)
    assert done.stdout.split("\n")[:2] == ["exit 1", "exit 1"], done.stderr
    assert done.stderr.count("No space left on device") == 2
    assert trials_done("a.h5") > 0
    run_here(RANDOM)
    assert_like_a_fresh_run(RANDOM)


def test_a_limit_on_file_size_is_a_plain_failure():
    done = subprocess.run(
        [MARATHON, "run", write("a.cfg", RANDOM), "--workers", "0"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600000, 600000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "File too large" in done.stderr


def kill_in_an_export():
    """False if the export was over before the kill came."""
    with Run("run", write("a.cfg", RANDOM), "--workers", 0, "--fresh") as run:
        while run.process.poll() is None and not (os.path.exists("a.h5.journal") and os.path.exists("a.h5.export")):
            time.sleep(0.001)
        run.process.kill()
    return {"a.h5.journal", "a.h5.export"} <= set(files())


def test_an_export_is_safe_to_kill():
    assert any(kill_in_an_export() for _ in range(5)), "no export was killed"
    assert "Playing" not in run_here(RANDOM).stderr
    assert table("a.h5", "matches").trials.tolist() == [2000000] and files() == ["a.h5"]


def test_shards_merge_into_the_whole():
    for part in [1, 2, 3]:
        run_here(SMALL, f"part{part}.h5", "--shard", f"{part}/3")
    played = [table(f"part{part}.h5", "matches").trials > 0 for part in [1, 2, 3]]
    assert (sum(played) == 1).all()
    assert "2 are not done" in marathon("merge", "part3.h5", "part1.h5", "-o", "a.h5").stdout
    assert "--fresh" in marathon("merge", "part2.h5", "-o", "a.h5", code=2).stderr
    marathon("merge", "a.h5", "part2.h5", "part1.h5", "-o", "a.h5")
    assert_like_a_fresh_run(SMALL)


def test_merging_keeps_a_failure_in_the_first_trial():
    config = 'games = ("mnk", "guess:length=20,fails_at=3"); agents = ("uct:playouts=50", "random");'
    plugin = guess_plugin()
    run_here(config, "part1.h5", "--shard", "1/2", plugin)
    run_here(config, "part2.h5", "--shard", "2/2", plugin, code=1)
    marathon("merge", "part1.h5", "part2.h5", "-o", "a.h5")
    matches = table("a.h5", "matches")
    assert matches.status.tolist() == ["done", "failed"] and matches.trials[1] == 0


def test_merging_puts_inactive_matches_last():
    run_here(SMALL, "one.h5")
    run_here(SMALL.replace('"connect4", ', ""), "one.h5")
    run_here(SMALL.replace('"connect4", "reversi:size=4"', '"mnk"'), "two.h5")
    marathon("merge", "one.h5", "two.h5", "-o", "a.h5")
    assert table("a.h5", "matches").active.tolist() == [1] * 6 + [0] * 3
    assert_consistent("a.h5")


def test_merging_counts_shared_trials_once_and_refuses_another_seed():
    run_here(SMALL, "short.h5")
    run_here('trials = 30; referee = { playouts = 16; }; games = ("connect4", "mnk"); agents = ("greedy", "random");', "long.h5")
    marathon("merge", "short.h5", "long.h5", "-o", "a.h5")
    merged, long = table("a.h5", "matches"), table("long.h5", "matches")
    assert merged.trials.tolist() == [20, 20, 30, 20, 20, 20, 30]
    assert merged.wins_b[2] == long.wins_a[0]
    assert_consistent("a.h5")
    run_here(SMALL + "seed = 2;", "other.h5")
    assert "seed" in marathon("merge", "short.h5", "other.h5", "-o", "b.h5", code=2).stderr
    assert not os.path.exists("b.h5")


def test_a_file_and_journal_of_format_1_open_whole_and_go_on():
    for path in (ROOT / "tests/fixtures/format-1").iterdir():
        shutil.copy(path, ".")
    in_file = table("stopped.h5", "matches").trials.sum()
    assert in_file < trials_done("stopped.h5") == int(Path("trials.txt").read_text())
    marathon("run", "stopped.cfg", "--workers", 0)
    marathon("run", "stopped.cfg", "--workers", 0, "-o", "fresh.h5")
    # Its stored trials are not played again for playtesting, which they were measured without.
    assert_same_results("stopped.h5", "fresh.h5", but=["/playtest/tallies"])
