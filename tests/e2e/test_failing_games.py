"""A user's game that fails only where a search or the referee looks ahead."""

import re

import pytest
from harness import ROOT, marathon, table, write
from play_support import guess_plugin

SEARCHES = [
    "uct",
    "uct:leaf_playouts=64",
    "uct:rave=true",
    "uct:mast=true,solver=true",
    "mc",
    "mcr2",
    "minimax",
    "alphabeta",
]


def match(game, *words):
    return marathon("match", game, *words, "--workers", 0, code=1)


def treblecross(old, new):
    page = (ROOT / "docs/reference/rule-files.md").read_text(encoding="utf-8")
    text = re.search(r"```ini\n(.*?)```", page, re.DOTALL)[1]
    assert old in text
    return "rules:file=" + str(write("late.rules", text.replace(old, new)))


@pytest.mark.parametrize("loop", ["none", "one", "many"])
def test_every_search_stops_at_the_first_failures(loop):
    plugin = guess_plugin()
    for agent in SEARCHES:
        game = f"guess:length=20,fails_at=3,loop={loop}"
        told = marathon("solve", game, "--agent", agent, plugin, code=1).stderr
        assert re.search(r"too many b's in [ab]*bbb\b", told), agent
        assert told.count("a step failed") <= 3, agent


def test_failing_playouts_are_not_timed_as_draws():
    words = ["bench", "guess:length=20,fails_at=3", "--seconds", 0.05, guess_plugin()]
    assert "too many b's" in marathon(*words, code=1).stderr


def test_a_match_fails_before_any_move_and_needs_no_failure_step():
    plugin = guess_plugin()
    told = match("guess:length=20,fails_at=3", "uct", "uct", plugin).stderr
    assert "bbb (met while looking ahead)" in told and "the moves were" not in told
    told = match("guess:length=20,fails_at=3,explains=false", "uct", "uct", plugin).stderr
    assert "failed without saying why (met while looking ahead)" in told


@pytest.mark.parametrize("loop", ["none", "one", "many"])
def test_the_referee_fails_a_match_whose_own_moves_are_sound(loop):
    """Two trials do not come upon fifteen b's, and thousands of playouts do."""
    guess_plugin()
    config = f"""plugins = ["guess.so"]; trials = 2; referee = {{ playouts = 4096; }};
        games = ("guess:length=30,fails_at=15,loop={loop}");
        agents = ("random"); pairing = "self_play";"""
    marathon("run", write("unmeasured.cfg", config + "measured = 0;"), "--workers", 0)
    told = marathon("run", write("measured.cfg", config), "--workers", 0, code=1).stderr
    assert "b" * 15 + " (met while looking ahead); the moves were: " in told
    assert told.count("a step failed") <= 2
    assert list(table("measured.h5", "matches").status) == ["failed"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [("PLAYER / 0", "division by zero"), ("FORALL($Q, 1, 2000000000, true)", "goes on too long")],
)
def test_a_rule_file_fails_with_its_place(mistake, message):
    game = treblecross("3 - PLAYER", mistake)
    for words in [["match", game, "uct:playouts=1000000", "mc", "--workers", 0], ["play", game]]:
        told = marathon(*words, code=1, timeout=60).stderr
        assert re.search(rf"late\.rules:42:\d+: .*{message}.*\(met while looking ahead\)", told)
        assert "the moves were" not in told
