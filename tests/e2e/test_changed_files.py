"""Files that are damaged, added to, moved or removed, between runs and during one."""

import os
import random
import shutil
import signal
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import ROOT, assert_same_results, marathon, table, wait_until, write
from running import Run, assert_consistent, trials_done, wait_for_play

CONFIG = """games = "nim"; agents = ("random", "greedy", "mc:playouts=2"); trials = %d; measured = 10;"""
ENDLESS = """games = "connect4"; agents = "uct:playouts=2000"; pairing = "self_play"; trials = 1e6;
    measured = 0;"""


def run(config, *words, code=0):
    return marathon("run", write("a.cfg", config), "--workers", 0, *words, code=code)


def flip(column, where=0.5, chunk=0):
    """Flips a bit among the stored bytes of a column."""
    with h5py.File("a.h5") as file:
        dataset = file[column].id
        info = dataset.get_chunk_info(chunk) if file[column].chunks else None
        start = info.byte_offset if info else dataset.get_offset()
        size = info.size if info else dataset.get_storage_size()
    flip_at(start + int(where * size))


def flip_at(offset):
    content = bytearray(Path("a.h5").read_bytes())
    content[offset] ^= 1
    Path("a.h5").write_bytes(content)


@pytest.mark.parametrize("trials, column, chunk", [(20, "result", 0), (30000, "length", 1)])
def test_damaged_rows_of_a_repeatable_match_are_played_again(trials, column, chunk):
    run(CONFIG % trials)
    shutil.copy("a.h5", "whole.h5")
    flip(f"trials/{column}", chunk=chunk)
    assert "are damaged" in marathon("merge", "a.h5", "whole.h5", "-o", "merged.h5").stderr
    assert_same_results("merged.h5", "whole.h5")
    assert "a run plays those trials again" in run(CONFIG % trials).stderr
    assert_same_results("a.h5", "whole.h5")


def test_a_match_that_cannot_be_repeated_is_named_and_keeps_its_tallies():
    shutil.copy(ROOT / "conf/external/agent.py", ".")
    config = f"""games = "connect4"; trials = %d; measured = 0; agents = ("random",
        {{ name = "Mine"; algorithm = "external"; command = "{sys.executable}"; arguments = ["agent.py"]; }});"""
    run(config % 4)
    before, moves = table("a.h5", "matches"), table("a.h5", "trials").moves[2]
    flip_at(Path("a.h5").read_bytes().index(moves.encode()))
    assert "trials 0 to 3 of random against Mine on connect4 are damaged" in run(config % 4).stderr
    assert table("a.h5", "matches").equals(before)
    run(config % 6)
    assert list(table("a.h5", "trials").end) == [7, 7, 7, 7, 0, 0]


SEARCHED = """games = ("kuhn", "nim"); agents = ("random", "mc:playouts=2"); trials = %d;
    measured = 2; keep = "search";"""


@pytest.mark.parametrize(
    "column, said",
    [
        ("payoffs/payoff", "plays those trials again"),
        ("trials/searches", "plays those trials again"),
        ("run/trials/times", "times is damaged or missing for 8 trials"),
    ],
)
def test_damage_to_payoffs_searches_or_times_is_named_and_costs_nothing_else(column, said):
    run(SEARCHED % 6, "-o", "whole.h5")
    run(SEARCHED % 4)
    with h5py.File("a.h5", "r+") as file:
        file[column][1] = 7 if column == "payoffs/payoff" else "7"
    assert said in run(SEARCHED % 6).stderr
    assert_same_results("a.h5", "whole.h5")
    assert "damaged" not in run(SEARCHED % 8).stderr


def test_a_column_beside_the_times_goes_with_the_rows_of_the_trials():
    run(SEARCHED % 4)
    with h5py.File("a.h5", "r+") as file:
        file["run/trials/mine"] = np.arange(8)
    marathon("merge", "a.h5", "-o", "merged.h5")
    assert list(table("merged.h5", "run/trials").mine) == list(range(8))
    assert "/run/trials/mine, which was added" in run(SEARCHED % 6).stderr
    assert len(table("a.h5", "run/trials")) == 12


def test_a_file_is_of_format_2_for_as_long_as_any_match_holds_searches():
    def format_of(path):
        with h5py.File(path) as file:
            return file.attrs["format_version"], "trials/searches" in file

    other = (CONFIG % 4).replace("nim", "mnk")
    run(CONFIG % 4 + 'keep = "search";')
    run(other, "-o", "other.h5")
    marathon("merge", "other.h5", "a.h5", "-o", "merged.h5")
    assert format_of("merged.h5") == (2, True)
    run(other)
    assert format_of("a.h5") == (2, True)
    run(CONFIG % 4)
    assert format_of("a.h5") == (1, False)


def test_no_flipped_bit_in_what_resuming_reads_goes_unseen():
    run(CONFIG % 20)
    whole, rng = Path("a.h5").read_bytes(), random.Random(1)
    with h5py.File("a.h5") as file:
        columns = [
            f"{group}/{name}"
            for group in ("progress", "tallies", "agents", "variants", "measures")
            for name, column in file[group].items()
            if column.dtype.kind != "O"
        ]
    for column in columns:
        flip(column, rng.random())
        assert f"is damaged: /{column} " in marathon("report", "a.h5", code=2).stderr
        Path("a.h5").write_bytes(whole)
    for text, name in (b"mc:playouts=2\0", "/"), (b'"max_plies"', "settings"):
        flip_at(whole.index(text) + 2)
        assert f"is damaged: {name}" in marathon("report", "a.h5", code=2).stderr
        Path("a.h5").write_bytes(whole)


def add_to(path):
    with h5py.File(path, "r+") as file:
        file.attrs["author"] = "A. N. Other"
        file["matches/score_a"].attrs["checked"] = [1, 2, 3]
        file["notes/deep/matrix"] = np.eye(3)
        file["notes"].attrs["about"] = ["one", "two"]
        file["shortcut"] = h5py.SoftLink("/matches/score_a")
        file["agents/weights"] = np.ones((2, 5))
        file["matches/mine"] = np.arange(len(file["matches/id"]))
        file["matches/mine"].attrs["description"] = "as ours have one"
        file["trials/mine"] = np.arange(len(file["trials/match"]))


def test_what_a_user_added_is_kept_or_named():
    run(CONFIG % 10)
    add_to("a.h5")
    messages = run(CONFIG % 20).stderr
    assert messages.count("is not kept") == 1
    assert "/trials/mine, which was added to the results file, is not kept: the rows" in messages
    with h5py.File("a.h5") as file:
        assert file.attrs["author"] == "A. N. Other"
        assert list(file["matches/score_a"].attrs["checked"]) == [1, 2, 3]
        assert (file["notes/deep/matrix"][:] == np.eye(3)).all()
        assert list(file["notes"].attrs["about"]) == ["one", "two"]
        assert file.get("shortcut", getlink=True).path == "/matches/score_a"
        assert file["agents/weights"].shape == (2, 5)
        assert list(file["matches/mine"]) == [0, 1, 2]
    reordered = (CONFIG % 20).replace('"random", "greedy"', '"greedy", "random"')
    assert "/matches/mine, which was added" in run(reordered).stderr
    run(reordered, "--fresh")
    with h5py.File("a.h5") as file:
        assert "notes" not in file and "author" not in file.attrs


def test_what_was_added_to_a_file_of_the_first_release_is_kept():
    shutil.copy(ROOT / "tests/fixtures/format-1/stopped.h5", "a.h5")
    with h5py.File("a.h5", "r+") as file:
        file["notes/values"] = [1, 2]
        file["matches/mine"] = np.arange(len(file["matches/id"]))
    assert "not kept" not in marathon("merge", "a.h5", "-o", "b.h5").stderr
    with h5py.File("b.h5") as file:
        assert list(file["notes/values"]) == [1, 2] and "mine" in file["matches"]


def test_a_removed_journal_is_written_again():
    with Run("run", write("a.cfg", ENDLESS), "--workers", 1) as running:
        wait_for_play("a.h5", 3)
        played = trials_done("a.h5")
        os.remove("a.h5.journal")
        wait_until(Path("a.h5.journal").exists, "the journal is back")
        os.kill(running.pid, signal.SIGINT)
        assert "a.h5.journal was removed" in running.finish(85)
    assert table("a.h5", "matches").trials[0] >= played
    assert_consistent("a.h5")


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize("victim", ["lock", "folder"])
def test_a_removed_lock_or_a_renamed_folder_stops_the_run_with_that_cause(victim, workers):
    os.mkdir("out")
    with Run("run", write("a.cfg", ENDLESS), "-o", "out/a.h5", "--workers", workers) as running:
        wait_for_play("out/a.h5", 1)
        played = trials_done("out/a.h5")
        os.remove("out/a.h5.lock") if victim == "lock" else os.rename("out", "moved")
        output = running.finish(1)
    assert ("a.h5.lock was removed" if victim == "lock" else "folder out was moved") in output
    assert "launching again" not in output
    assert trials_done("out/a.h5" if victim == "lock" else "moved/a.h5") >= played
