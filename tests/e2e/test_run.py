"""From a config to a results file."""

import os
import pty
import shutil
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import MARATHON, assert_same_results, marathon, need, table, write
from running import assert_consistent, files, mpirun

CONFIG = """
name = "Two boards";
trials = 30;
measured = 10;
opening_plies = 2;
referee = { playouts = 64; margin = 0.25; };
games = ({ game = "connect4"; width = [6, 7]; }, "reversi:size=6");
agents = ({ name = "UCT"; algorithm = "uct"; playouts = [10, 40]; }, "random", "mcr2:playouts=20");
"""

FIXED_COLUMNS = {
    "variants": "spec label game revision param_width param_size",
    "agents": "spec label name algorithm revision param_playouts param_c",
    "matches": """id variant agent_a agent_b spec_a spec_b active status reproducible trials wins_a
        wins_b draws wins_first wins_second capped forfeits_a forfeits_b win_pct_a win_pct_b score_a
        score_a_low score_a_high score_first score_first_low score_first_high length_mean length_sd
        measured swing_mean swing_sd gr_swing gr_board pairs_0 pairs_1 pairs_2 pairs_3 pairs_4 elo
        elo_low elo_high llr verdict""",
    "concepts": "match DurationMoves BranchingFactorAverage",
    "trials": "match trial first result end length swings points_a points_b",
    "ratings": "variant agent elo elo_low elo_high",
    "ratings_overall": "agent elo elo_low elo_high",
    "run/matches": "cpu_a cpu_b",
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    done = marathon("run", write(folder / "boards.cfg", CONFIG), "-o", folder / "boards.h5")
    return folder / "boards.h5", done


def test_a_run_prints_its_tables_and_no_stray_message(played):
    path, done = played
    assert "UCT playouts=40" in done.stdout and "swings" in done.stdout
    messages = [line for line in done.stderr.splitlines() if " of 540 trials" not in line]
    assert [line.split()[0] for line in messages] == ["Playing", "The"]
    assert sorted(entry.name for entry in path.parent.iterdir()) == ["boards.cfg", "boards.h5"]


def test_the_file_has_the_fixed_names_and_describes_every_column(played):
    with h5py.File(played[0]) as file:
        assert (file.attrs["format_version"], file.attrs["complete"], file.attrs["seed"]) == (1, 1, 1)
        assert (file.attrs["name"], file.attrs["config"]) == ("Two boards", CONFIG)
        for group, names in FIXED_COLUMNS.items():
            assert set(names.split()) <= set(file[group])
        lengths = {}

        def check(name, item):
            if isinstance(item, h5py.Dataset):
                assert item.attrs["description"]
                assert lengths.setdefault(item.parent.name, item.shape) == item.shape

        file.visititems(check)
    agents = table(played[0], "agents")
    np.testing.assert_array_equal(agents.param_playouts, [10, 40, np.nan, 20])


def test_matches_agree_with_their_trials(played):
    assert_consistent(played[0])
    matches = table(played[0], "matches")
    for row, trials in table(played[0], "trials").groupby("match"):
        match = matches.loc[row]
        assert (np.diff(trials["first"]) != 0).all()
        assert match.wins_first == (trials.result == 1 - 2 * trials["first"]).sum()
        assert match.length_mean == pytest.approx(trials.length.mean())
        assert match.length_sd == pytest.approx(trials.length.std())
        assert (trials.swings[10:] == -1).all()
        assert match.swing_mean == pytest.approx(trials.swings[:10].mean())
        half_points = (trials.result.to_numpy() + 1).reshape(-1, 2).sum(axis=1)
        assert [match[f"pairs_{k}"] for k in range(5)] == [(half_points == k).sum() for k in range(5)]
        if match.variant == 2:
            assert (np.sign(trials.points_a - trials.points_b) == trials.result).all()


def test_the_tallies_give_the_means(played):
    names, tallies = table(played[0], "measures").name, table(played[0], "tallies")
    lengths = tallies[(names[tallies.measure].to_numpy() == "length") & (tallies.bin == -1)]
    means = (lengths.sum_high * 2.0**64 + lengths.sum_low) / 2**30 / lengths["count"]
    np.testing.assert_allclose(means, table(played[0], "matches").length_mean)


@pytest.mark.parametrize("workers, cpu", [(0, ""), (1, "avx2"), (5, "portable")])
def test_the_same_answer_on_any_number_of_ranks_and_any_processor(played, workers, cpu):
    marathon("run", write("boards.cfg", CONFIG), "--workers", workers, env={"MARATHON_CPU": cpu})
    assert_same_results("boards.h5", played[0])
    launches = table("boards.h5", "run")
    assert launches.ranks.tolist() == [2 if workers else 1]
    assert launches.hosts[0].split()[1] == str(workers or 1)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_bare_mpirun_gives_the_same_answer(played, ranks):
    done = mpirun(ranks, "run", write("boards.cfg", CONFIG))
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Two boards") == 1
    assert_same_results("boards.h5", played[0])
    assert files() == ["boards.h5"]


def test_a_message_appears_once_under_mpirun():
    done = mpirun(3, "run", write("bad.cfg", 'games = ("connect4");\nagents = ("uct:playout=5");\n'))
    assert done.returncode == 2
    assert done.stderr.count('bad.cfg:2: uct has no parameter "playout"') == 1
    assert mpirun(3, "run", "bad.cfg", "--wrokers", 2).stderr.count("no option --wrokers") == 1


def test_tasks_that_would_each_be_a_master_are_refused():
    step = {"SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
    assert "--mpi=pmix" in marathon("run", write("a.cfg", CONFIG), env=step, code=2).stderr
    assert files() == []


def test_match_needs_no_config_and_leaves_no_file():
    done = marathon("match", "mnk", "uct:playouts=200", "random", "--trials", 41)
    assert "42" in done.stderr and "uct beats random" in done.stdout
    assert os.listdir() == []


def test_a_config_is_checked_from_a_pipe():
    config = 'games = ("mnk"); agents = ("random", "greedy"); trials = 2;'
    assert "2 agents, 1 match" in marathon("check", "/dev/stdin", stdin=config).stdout


def test_match_takes_only_a_seed_that_a_config_can_repeat():
    assert "--seed" in marathon("match", "mnk", "greedy", "random", "--seed", -1, code=2).stderr


def test_summary_keeps_no_rows_and_moves_keeps_the_moves():
    base = 'games = ("mnk"); agents = ("random", "greedy"); trials = 6;'
    marathon("run", write("summary.cfg", base + 'keep = "summary";'), "--workers", 0)
    marathon("run", write("moves.cfg", base + 'keep = "moves";'), "--workers", 0)
    with h5py.File("summary.h5") as file:
        assert "trials" not in file
    trials = table("moves.h5", "trials")
    assert [len(moves.split()) for moves in trials.moves] == trials.length.tolist()


def test_many_trials_cross_the_blocks_of_the_file():
    config = 'games = ("mnk"); agents = ("random"); pairing = "self_play"; measured = 0; trials = %d;'
    marathon("run", write("a.cfg", config % 50000), "--workers", 0)
    marathon("run", write("a.cfg", config % 150000), "--workers", 2)
    marathon("run", "a.cfg", "--workers", 0, "-o", "fresh.h5")
    assert_consistent("a.h5")
    assert_same_results("a.h5", "fresh.h5")


@pytest.mark.parametrize(
    "output, cause",
    [("nowhere/a.h5", "No such file"), (".", "a folder"), ("/dev/null", "not a plain file")],
)
def test_an_output_that_cannot_be_written_is_caught_before_play(output, cause):
    done = marathon("run", write("a.cfg", CONFIG), "-o", output, "--fresh", code=2)
    assert cause in done.stderr and "Playing" not in done.stderr


def test_an_output_that_is_a_link_is_written_where_it_leads():
    os.makedirs("scratch")
    os.makedirs("home")
    os.symlink("../scratch/a.h5", "home/a.h5")
    for trials in [2, 4]:
        marathon("match", "mnk", "greedy", "random", "--trials", trials, "-o", "home/a.h5", "--workers", 0)
        assert os.path.islink("home/a.h5") and table("scratch/a.h5", "matches").trials[0] == trials


def test_a_file_that_is_not_this_experiments_is_kept_without_fresh(played):
    config = write("a.cfg", 'games = ("mnk"); agents = ("random", "greedy"); trials = 2;')
    write("notes.h5", "my notes")
    with h5py.File("foreign.h5", "w") as file:
        file["data"] = [1, 2]
    shutil.copy(played[0], "other.h5")
    for name in ["notes.h5", "foreign.h5", "other.h5"]:
        before = Path(name).read_bytes()
        assert "--fresh" in marathon("run", config, "-o", name, code=2).stderr
        assert Path(name).read_bytes() == before
        marathon("run", config, "-o", name, "--fresh", "--workers", 0)
        assert len(table(name, "matches")) == 1
    assert "both the config" in marathon("run", config, "-o", config, "--fresh", code=2).stderr
    assert files() == ["foreign.h5", "notes.h5", "other.h5"]


@pytest.mark.parametrize(
    "words", [["--for", "soon"], ["--shard", "0/2"], ["--workers", "-1"], ["--expect", "H1"]]
)
def test_bad_flags_change_nothing(words):
    assert words[0] in marathon("run", write("a.cfg", CONFIG), *words, code=2).stderr
    assert files() == []


def test_expect_gates_on_the_verdict():
    config = write(
        "a.cfg",
        """games = ("mnk"); agents = ("uct:playouts=100", "random"); trials = 2000;
        stop = { sprt = { elo0 = 0; elo1 = 50; alpha = 0.05; beta = 0.05; }; };""",
    )
    marathon("run", config, "--expect", "H1")
    assert "is H1, not H0" in marathon("run", config, "--expect", "H0", code=3).stderr


def test_a_terminal_gets_a_progress_bar():
    config = write("a.cfg", 'games = ("connect4"); agents = ("uct", "random"); trials = 1e6;')
    ours, theirs = pty.openpty()
    words = [MARATHON, "run", config, "--for", "2s", "--workers", "0"]
    subprocess.run(words, stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": "xterm"})
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "\r[---" in shown and "/s" in shown and " left" in shown


def test_an_ordinary_user_can_run_it():
    need(os.geteuid() == 0, "root, to become another user")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        program = shutil.copy(MARATHON, folder)
        done = subprocess.run(
            [program, "match", "mnk", "greedy", "random", "-o", "a.h5", "--quiet"],
            cwd=folder,
            user=65534,
            group=65534,
            env={"PATH": os.environ["PATH"], "HOME": folder},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert table(Path(folder) / "a.h5", "matches").trials.tolist() == [100]
