"""The Python module, and the examples of its docs page."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import h5py
import pandas as pd
import pytest
from harness import ROOT, marathon, need, table, write

FOLDER = ROOT / "python"
SPEC = importlib.util.spec_from_file_location("marathon_module", FOLDER / "marathon/results.py")
module = importlib.util.module_from_spec(SPEC)
sys.dont_write_bytecode = True
SPEC.loader.exec_module(module)

FRAMES = "matches concepts static_concepts trials ratings ratings_overall variants agents".split()
FRAMES += "tallies inputs run tuning".split()


def examples(language):
    page = (ROOT / "docs/reference/python.md").read_text()
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page, re.S | re.M)
    found = [text for kind, text in blocks if kind == language]
    assert found
    return found


def played(config, path="small.h5"):
    path = Path(path)
    marathon("run", write(path.with_suffix(".cfg"), config), "-o", path, "--workers", 0)
    return path


@pytest.fixture(scope="module")
def budgets(tmp_path_factory):
    return played(examples("")[0], tmp_path_factory.mktemp("python") / "budgets.h5")


def run_example(budgets, *words):
    shutil.copy(budgets, ".")
    env = {**os.environ, "PYTHONPATH": str(FOLDER), "MPLBACKEND": "agg"}
    done = subprocess.run(words, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_python_examples_of_the_docs_run(budgets):
    need(importlib.util.find_spec("matplotlib"), "python3-matplotlib")
    assert len(examples("python")[0].splitlines()) <= 10
    printed = run_example(budgets, sys.executable, "-B", "-c", "\n".join(examples("python")))
    assert Path("budgets.png").read_bytes().startswith(b"\x89PNG")
    assert "Budgets on two boards 1 True" in printed
    assert re.search(r"UCT playouts=100 scored \d+\.\d% against random", printed)


def test_the_shell_examples_of_the_docs_run(budgets):
    assert '"UCT playouts=30"' in run_example(budgets, "sh", "-ec", examples("sh")[0])


def test_the_r_example_of_the_docs_reads_every_group(budgets):
    need(shutil.which("Rscript"), "r-bioc-rhdf5")
    script = examples("r")[0] + """
        for (name in c("run", "run/matches", "progress", "tallies"))
          cat(name, nrow(group(name)), anyNA(Filter(is.numeric, group(name))), "\\n")"""
    printed = run_example(budgets, "Rscript", write("example.R", script))
    for name in ["run", "run/matches", "progress", "tallies"]:
        assert f"\n{name} {len(table(budgets, name))} FALSE" in printed


def test_labels_names_and_parameters_are_joined_in(budgets):
    results = module.load(budgets)
    last = results.matches.iloc[-1]
    assert list(last[["variant", "game", "param_width"]]) == ["connect4 width=8", "connect4", 8]
    assert list(last[["agent_a", "name_a", "param_playouts_a"]]) == ["UCT playouts=100", "UCT", 100]
    assert last.algorithm_b == "random" and pd.isna(last.param_playouts_b)
    assert list(results.matches.score_a) == list(table(budgets, "matches").score_a)
    assert list(results.matches.cpu_a) == list(table(budgets, "run/matches").cpu_a)
    assert list(results.concepts.agent_a) == list(results.matches.agent_a)
    assert list(results.static_concepts.variant) == ["connect4 width=7", "connect4 width=8"]
    assert results.ratings_overall.sort_values("elo").agent.iloc[0] == "random"
    assert "swing" in results.matches.attrs["descriptions"]["gr_swing"]
    assert "length" in set(results.tallies.measure)


def test_trials_add_up_to_their_matches(budgets):
    results = module.load(budgets)
    keys = ["variant", "agent_a", "agent_b"]
    wins = results.trials.query("result == 1").groupby(keys, observed=True).size()
    assert dict(wins) == dict(results.matches.query("wins_a > 0").set_index(keys).wins_a)
    assert set(results.trials.end) == {"rules"}
    some = results.trials.query("match in (2, 7)").reset_index(drop=True)
    pd.testing.assert_frame_equal(results.trials_of([2, 7]), some)
    assert (len(results.trials_of(11)), len(results.trials_of([]))) == (40, 0)
    with pytest.raises(IndexError, match="matches 0 to 11, and no 12"):
        results.trials_of(12)


def test_groups_without_rows_give_empty_frames():
    config = 'games = ("slide"); agents = ("random"); trials = 2; keep = "summary"; measured = 0;'
    results = module.load(played(config + "max_plies = 5;"))
    assert all(isinstance(getattr(results, name), pd.DataFrame) for name in FRAMES)
    assert results.trials.empty and {"agent_a", "result", "length"} <= set(results.trials)
    assert results.trials_of(0).empty
    assert results.ratings.empty and {"variant", "agent", "elo_low"} <= set(results.ratings)
    assert results.ratings_overall.empty and results.inputs.empty
    assert results.matches.agent_b.isna().all()


def test_a_parameter_of_both_a_game_and_an_agent_keeps_both_values():
    config = 'games = ("tetris", "mnk"); agents = ("greedy", "random"); trials = 2; measured = 0;'
    path = played(config + "max_plies = 4;")
    with h5py.File(path, "a") as file:
        file["agents/param_width"] = [50.0, 60.0]
    ratings = module.load(path).ratings.query("game == 'mnk'")
    assert (list(ratings.param_width), list(ratings.param_width_agent)) == ([3, 3], [50, 60])


def test_frames_are_of_the_file_that_was_opened(budgets):
    shutil.copy(budgets, "moving.h5")
    with module.load("moving.h5") as results:
        os.replace(
            played('games = ("mnk"); agents = ("random", "greedy"); trials = 2;'), "moving.h5"
        )
        assert len(results.matches) == 12
    assert len(results.matches) == 12
    with pytest.raises(ValueError, match="was closed"):
        results.trials


@pytest.mark.parametrize("ending", [".journal", ".journal.closed"])
def test_a_journal_brings_a_warning(budgets, ending):
    shutil.copy(budgets, "real.h5")
    os.symlink("real.h5", "link.h5")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        module.load("link.h5")
    write("real.h5" + ending, "")
    with pytest.warns(UserWarning, match="link.h5 lags behind"):
        module.load("link.h5")


def test_other_files_are_refused_with_the_cause(budgets):
    with pytest.raises(FileNotFoundError):
        module.load("absent.h5")
    with pytest.raises(ValueError, match="give the .h5 file"):
        module.load(budgets.with_suffix(".cfg"))
    h5py.File("other.h5", "w").close()
    with pytest.raises(ValueError, match="not one of Marathon's"):
        module.load("other.h5")
    with h5py.File(shutil.copy(budgets, "later.h5"), "a") as file:
        file.attrs["format_version"] = 3
    with pytest.raises(ValueError, match="has format 3"):
        module.load("later.h5")
    with pytest.raises(KeyError, match="no group 'match'"):
        module.load(budgets).table("match")
