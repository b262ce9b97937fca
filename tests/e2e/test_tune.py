import re

import pytest
from harness import ROOT, assert_same_results, marathon, table, write
from running import mpirun

CONFIG = """
games = ( "mnk", "connect4:width=4,height=4,line=3" );
agents = ( "mc:playouts=5",
           { name = "UCT"; algorithm = "uct"; playouts = 2;
             per_game = ( { game = "mnk"; solver = true; } ); } );
tune = {
  agent = "UCT";
  parameters = { playouts = { from = 1; to = 40; scale = "log"; }; c = [0, 3]; };
  trials = %d;
  rounds = 3;
};
"""
ALONE = ["--workers", 0]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    config = write(folder / "t.cfg", CONFIG % 2400)
    return folder / "t.h5", marathon("tune", config, "-o", folder / "t.h5", *ALONE).stdout


def test_more_playouts_are_found_better_and_the_spec_can_be_pasted(tuned):
    path, printed = tuned
    *_, conclusion, spec = printed.splitlines()
    assert conclusion == "The tuned agent is better."
    assert int(re.search(r"playouts=(\d+)", spec)[1]) >= 25
    marathon("match", "mnk", spec, "random", "--trials", 2, *ALONE)
    assert table(path, "tuning").spec.iloc[-1] == spec


def test_the_history_agrees_with_the_matches(tuned):
    history, matches = table(tuned[0], "tuning"), table(tuned[0], "matches")
    assert list(history.stage) == ["search"] * 3 + ["untuned", "tuned"]
    assert history.trials[:3].sum() == 2400 and history.matches.sum() == len(matches)
    for row in history.itertuples():
        own = matches[row.first_match : row.first_match + row.matches]
        assert (row.trials, row.value) == (own.trials.sum(), pytest.approx(own.score_a.mean()))
    assert history.gain[4] == pytest.approx(history.value[4] - history.value[3])
    assert list(matches.spec_a.str.contains("solver")) == list(matches.variant == 0)
    assert table(tuned[0], "agents").label.is_unique
    answer = f"Its answer, {history.spec[4]}, changes score_a by {history.gain[4]:.3f}"
    assert answer in " ".join(marathon("report", tuned[0]).stdout.split())
    page = marathon("report", tuned[0], "--html", "-").stdout
    assert answer in page and '"tuning":true' in page


def test_the_answer_is_the_same_on_any_ranks(tuned):
    config = write("t.cfg", CONFIG % 2400)
    assert marathon("tune", config, "--workers", 2).stdout == tuned[1]
    assert_same_results("t.h5", tuned[0])
    done = mpirun(3, "tune", config, "--fresh")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1] == tuned[1].splitlines()[-1]
    assert_same_results("t.h5", tuned[0])


def test_a_tuning_goes_on_after_any_stop_and_replays_nothing(tuned):
    config = write("t.cfg", CONFIG % 2400)
    for stops in range(200):
        done = marathon("tune", config, "--for", f"{0.001 + stops / 50}s", *ALONE, code=None)
        assert "Stored matches" not in done.stderr
        if done.returncode != 85:
            break
        assert done.stdout == ""
    assert stops > 0 and (done.returncode, done.stdout) == (0, tuned[1])
    again = marathon("tune", config)
    assert again.stdout == tuned[1] and "Playing" not in again.stderr
    assert_same_results("t.h5", tuned[0])


def test_another_budget_is_not_swayed_by_what_is_stored(tuned):
    write("t.cfg", CONFIG % 4800 + "trials = 120;")
    marathon("tune", "t.cfg", *ALONE)
    write("t.cfg", CONFIG % 2400)
    assert marathon("tune", "t.cfg", *ALONE).stdout == tuned[1]


def test_a_measure_of_a_one_player_game_can_be_minimized():
    config = """
    games = ( "slide:width=2,height=2" ); agents = ( "mc:playouts=20" ); max_plies = 20;
    tune = { parameters = { playouts = [5, 30]; }; minimize = "playouts_a"; trials = 800;
             rounds = 4; };
    """
    printed = marathon("tune", write("t.cfg", config), *ALONE).stdout
    assert printed.endswith("The tuned agent is better.\nmc:playouts=5\n")
    assert "At an end of its range" in printed


def test_run_and_check_take_the_agent_untuned_and_say_so():
    config = write("t.cfg", CONFIG % 2400)
    assert "t.cfg:6: notice: only marathon tune searches" in marathon("check", config).stderr
    assert "only marathon tune searches" in marathon("run", config, *ALONE).stderr
    assert list(table("t.h5", "matches").trials) == [120, 120]


def test_a_config_without_tune_is_refused():
    config = write("t.cfg", 'games = "mnk"; agents = ("uct", "mc");')
    assert "the config has no tune" in marathon("tune", config, code=2).stderr


@pytest.mark.parametrize("name", ["uct", "mcr2", "tetris"])
def test_the_examples_start(name):
    done = marathon("tune", ROOT / f"conf/tune-{name}.cfg", "--for", "0.1s", *ALONE, code=85)
    assert "Round 1 of 12" in done.stderr
