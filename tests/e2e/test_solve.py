"""marathon solve, against published positions."""

import csv
import json

import pytest
from harness import data_path, marathon


def solve(*words, code=0):
    return json.loads(marathon("solve", *words, "--format", "json", code=code).stdout)


def slide(tiles, moves, width):
    """The tiles after the blank has made its moves."""
    steps = {"up": -width, "down": width, "left": -1, "right": 1}
    for move in moves:
        blank = tiles.index(0)
        tiles[blank], tiles[blank + steps[move]] = tiles[blank + steps[move]], 0
    return tiles


@pytest.mark.parametrize(("name", "count"), [("L3_R1", 30), ("L2_R1", 30), ("L2_R2", 8)])
def test_connect4_agrees_with_pons(name, count):
    lines = data_path(f"positions/pons_Test_{name}_first100.txt").read_text().splitlines()
    for line in lines[:count]:
        columns, score = line.split()
        answer = solve("connect4", "--moves", " ".join(columns))
        assert answer["value"] == (int(score) > 0) - (int(score) < 0), line
        after = marathon(
            "solve", "connect4", "--moves", " ".join([*columns, *answer["moves"]]), code=None
        )
        assert f"value   {-answer['value']} " in after.stdout or "is over" in after.stderr, line


def test_fifteen_puzzles_agree_with_korf():
    rows = csv.DictReader(data_path("positions/korf100.csv").read_text().splitlines())
    short = [row for row in rows if int(row["optimal_length"]) <= 47]
    assert len(short) == 17
    for row in short:
        answer = solve(f"slide:width=4,height=4,tiles={row['tiles']}")
        assert (answer["value"], len(answer["moves"])) == (1, int(row["optimal_length"]))
        assert slide([int(tile) for tile in row["tiles"].split()], answer["moves"], 4) == [
            *range(16)
        ]


@pytest.mark.parametrize("agent", ["alphabeta", "uct", "minimax:nodes=1e6"])
def test_tic_tac_toe_is_a_draw_and_an_edge_reply_loses(agent):
    assert solve("mnk", "--agent", agent, "--moves", "b2")["value"] == 0
    answer = solve("mnk", "--agent", agent, "--moves", "b2 b1")
    assert (answer["value"], answer["proven"], len(answer["moves"])) == (1, True, 1)
    assert answer["nodes"] > 0


def test_a_short_win_is_found_in_a_game_too_large_to_search():
    answer = solve("mnk:width=15,height=15,line=5", "--moves", "g8 a1 h8 a3 i8 a5")
    assert answer["value"] == 1
    assert answer["moves"][0] in ("f8", "j8")


@pytest.mark.parametrize("agent", ["bfs", "astar", "idastar", "alphabeta"])
def test_a_puzzle_gets_its_whole_solution(agent):
    assert solve("slide:tiles=1 2 5 3 4 0 6 7 8", "--agent", agent)["moves"] == [
        "up",
        "left",
        "left",
    ]


def test_uct_proves_a_draw():
    answer = solve("mnk", "--agent", "uct", "--moves", "a1")
    assert (answer["value"], answer["moves"]) == (0, ["b2"])
    assert solve("mnk", "--agent", "uct")["value"] == 0


def test_a_solved_puzzle_needs_no_moves():
    answer = solve("slide:tiles=1 0 2 3 4 5 6 7 8", "--moves", "left")
    assert (answer["value"], answer["moves"]) == (1, [])


@pytest.mark.parametrize("agent", ["alphabeta:depth=4", "uct:playouts=500", "mc", "random"])
def test_a_guess_is_never_given_as_a_value(agent):
    answer = solve("connect4", "--agent", agent, code=1)
    assert (answer["value"], answer["proven"]) == (None, False)
    done = marathon("solve", "connect4", "--agent", agent, code=1)
    assert "not proven" in done.stdout
    assert "proved no outcome" in done.stderr


def test_an_outcome_that_depends_on_chance_gets_an_estimate():
    answer = solve("pig:target=6", code=1)
    assert answer["value"] is None
    assert 0 < answer["estimate"] < 1


def test_a_seed_draws_the_scramble():
    assert "--seed" in marathon("solve", "slide", code=2).stderr
    first, again, other = (solve("slide", "--seed", seed)["moves"] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["connect4", "--moves", "4 9"], '"9"'),
        (["mnk", "--moves", "a1 b1 a2 b2 a3"], "the game is over"),
        (["mnk", "--moves", "a1 b1 a2 b2 a3 c3"], "after the end"),
        (["mnk", "--agent", "bfs"], "two players"),
        (["mnk", "--agent", "alphabta"], 'did you mean "alphabeta"'),
        (["mnk", "--seed", "x"], "--seed"),
    ],
)
def test_bad_input_is_named(words, message):
    done = marathon("solve", *words, code=2)
    assert message in done.stderr
    assert done.stdout == ""
