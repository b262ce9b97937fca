"""The commands that take a game and no config: list, perft and bench."""

import json
import re

import pytest
from harness import marathon


def test_list_names_the_games_and_the_algorithms():
    games, algorithms = marathon("list").stdout.split("Algorithms:")
    assert {"connect4", "mnk", "reversi"} <= set(re.findall(r"^  (\w+) ", games, re.M))
    assert {"random", "uct"} <= set(re.findall(r"^  (\w+) ", algorithms, re.M))


def test_list_gives_each_parameter_with_its_default_help_and_range():
    games = marathon("list", "games").stdout
    assert re.search(r"^  width=7 +columns \(a whole number from 1 to 16\)$", games, re.M)
    assert re.search(r"^  misere=false .*\(true or false\)$", games, re.M)
    assert "playouts=1000" not in games
    assert "playouts=1000" in marathon("list", "algorithms").stdout


def test_list_shows_one_game_or_algorithm():
    assert marathon("list", "Reversi").stdout in marathon("list", "games").stdout
    assert marathon("list", "uct:c=1").stdout.startswith("uct: ")


def test_list_explains_the_concepts():
    lines = dict(line.split(None, 1) for line in marathon("list", "concepts").stdout.splitlines())
    assert {"DurationMoves", "BranchingFactorChangeNumTimesn"} <= set(lines)


def test_list_suggests_a_name():
    assert 'did you mean "games"?' in marathon("list", "gmaes", code=2).stderr


@pytest.mark.parametrize(
    "game, depth, count",
    [("connect4", 7, 823536), ("mnk", 9, 127872), ("mnk", 10, 0), ("reversi", 0, 1)],
)
def test_perft_prints_the_count(game, depth, count):
    assert marathon("perft", game, depth).stdout == f"{count}\n"


def test_perft_divides_the_count_from_a_position():
    text = marathon("perft", "connect4:width=3,height=2", 2, "--moves", "1 1 2", "--divide").stdout
    assert text.splitlines() == ["2 1", "3 2", "3"]


@pytest.mark.parametrize(
    "words, message",
    [
        (["perft", "connect4", "deep"], "DEPTH must be a whole number"),
        (["perft", "conect4", 1], 'did you mean "connect4"?'),
        (["perft", "reversi:size=7", 1], "size must be even"),
        (["perft", "reversi", 1, "--moves", "d3 a1"], 'move 2: "a1" is not a legal move'),
        (["bench", "connect4:width=17"], "from 1 to 16"),
        (["bench", "connect4", "--seconds", 0], "--seconds"),
        (["bench", "connect4", "--agent", "utc"], 'did you mean "uct"?'),
    ],
)
def test_bad_input_names_the_cause(words, message):
    done = marathon(*words, code=2)
    assert message in done.stderr
    assert done.stdout == ""


def bench(*words, env=None):
    done = marathon("bench", *words, "--seconds", 0.01, "--format", "json", env=env)
    return json.loads(done.stdout)


def test_bench_gives_both_rates_of_playouts():
    found = bench("MNK:width=4", env={"MARATHON_CPU": "portable"})
    assert (found["variant"], found["cpu"]) == ("mnk:width=4", "portable")
    assert found["playouts_per_second"] > 0
    assert found["batch_playouts_per_second"] > 0


@pytest.mark.parametrize("game", ["connect4", "pig:target=10"])
def test_bench_counts_the_simulations_of_an_agent(game):
    found = bench(game, "--agent", "uct:playouts=50")
    assert 25 < found["simulations_per_second"] / found["moves_per_second"] < 50.001


def test_bench_counts_the_nodes_of_a_puzzle_search():
    found = bench("slide", "--agent", "astar")
    assert found["nodes_per_second"] > 0
    assert found["simulations_per_second"] == 0


def test_bench_prints_for_people():
    text = marathon("bench", "reversi", "--seconds", 0.01).stdout
    assert re.search(r"\d,\d{3} playouts, one at a time", text)
