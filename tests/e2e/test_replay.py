"""`marathon replay` shows the very trial that was played, from nothing but the file."""

import re
from pathlib import Path

import pytest
from harness import marathon, table, write
from play_support import guess_plugin

CONFIG = """
games = ("connect4:width=5,height=4", "pig:target=15", "kalah:pits=3,seeds=2");
agents = ({ name = "Tree"; algorithm = "uct"; playouts = 10; }, "random");
trials = 4;
opening_plies = 1;
"""


def run(name, text):
    config = write(f"{name}.cfg", text)
    marathon("run", config, "--workers", 0)
    config.unlink()
    return f"{name}.h5"


def replay(file, match, trial, *flags):
    return marathon("replay", file, "--match", match, "--trial", trial, *flags).stdout


def test_a_replay_is_the_stored_trial_whatever_was_kept():
    files = [run(keep, CONFIG + f'keep = "{keep}";') for keep in ("moves", "trials", "summary")]
    ids = table(files[0], "matches").id
    for trial in table(files[0], "trials").query("trial >= 2").itertuples():
        shown = replay(files[0], trial.match, trial.trial)
        assert shown == replay(files[1], ids[trial.match], trial.trial)
        assert shown == replay(files[2], trial.match, trial.trial)
        assert f"\nMoves: {trial.moves}\n" in shown
        assert f"\n{['Tree', 'random'][trial.first]} moves first" in shown
        result = {1: "Tree wins", 0: "a draw", -1: "random wins"}[trial.result]
        assert f"\nResult: {result} after {trial.length} move" in shown
        assert shown.count("SWING") == trial.swings
        assert len(re.findall(r"^\d+\. \w+ plays ", shown, re.MULTILINE)) == trial.length


def test_a_puzzle_and_a_capped_trial_say_how_they_ended():
    file = run("puzzle", 'games = ("slide"); agents = ("random"); trials = 2; max_plies = 3;')
    shown = replay(file, 0, 1, "--brief")
    assert "Result: ended after 3 moves, at the ply cap\n" in shown
    assert "lead" not in shown


def test_a_game_that_fails_in_the_referees_playouts_is_shown_without_values():
    """The trial does not come upon twelve b's, and thousands of playouts do."""
    guess_plugin()
    config = """plugins = ["guess.so"]; trials = 2; measured = 0; referee = { playouts = 4096; };
        games = ("guess:length=30,fails_at=12"); agents = ("random"); pairing = "self_play";"""
    done = marathon("replay", run("late", config))
    assert "after 30 moves\n" in done.stdout and "value" not in done.stdout
    assert re.search("the referee cannot value this trial: .*too many b's", done.stderr)


def test_a_replay_needs_the_very_plugin_that_played_and_no_other():
    guess_plugin()
    config = 'plugins = ["guess.so"]; trials = 2; games = ("mnk", "guess"); agents = ("random", "greedy");'
    shown = replay(run("a", config), 1, 0)
    plugin = Path("guess.so")
    plugin.write_bytes(plugin.rename("old.so").read_bytes() + b"rebuilt")
    assert "Result: " in replay("a.h5", 0, 0)
    run("a", config)
    for flags in [[], ["--plugin", plugin]]:
        assert "the same build" in marathon("replay", "a.h5", "--match", 2, *flags, code=2).stderr
    assert replay("a.h5", 2, 0, "--plugin", "old.so") == shown.replace("Match 1", "Match 2").replace(
        "on guess", "on guess (2)"
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--match", 3], "its matches are 0 to 2"),
        (["--match", -1], "no match -1"),
        (["--match", "bcdf"], 'no match with the id "bcdf"'),
        (["--trial", 4], "this match has trials 0 to 3"),
        (["--trial", "last"], "--trial"),
    ],
)
def test_a_trial_that_is_not_there_is_refused(flags, message):
    done = marathon("replay", run("run", CONFIG), *flags, code=2)
    assert message in done.stderr
    assert not done.stdout
