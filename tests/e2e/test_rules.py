"""Rule files through the commands, with the example of docs/rule-files.md."""

import json
import re

import pytest
from harness import ROOT, data_path, marathon, write

PAGE = (ROOT / "docs/rule-files.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def solve(game, *words):
    return json.loads(marathon("solve", game, *words, "--format", "json").stdout)


def test_treblecross_has_its_known_winners():
    """The first player loses exactly where the octal game 0.007 on length + 2 has the value 0."""
    write("treblecross.rules", block("ini"))
    values = [0, 0, 0]
    for heap in range(3, 15):
        options = {values[left] ^ values[heap - 3 - left] for left in range(heap - 2)}
        values.append(min(set(range(heap)) - options))
    for length in range(3, 13):
        found = solve(f"rules:file=treblecross.rules,length={length}")
        assert found["value"] == (1 if values[length + 2] else -1), length


@pytest.mark.parametrize("agent", ["bfs", "astar"])
def test_puzzles_are_solved_in_the_fewest_moves(agent):
    found = solve(f"rules:file={ROOT}/conf/rules/hanoi.rules,discs=6", "--agent", agent)
    assert (found["value"], len(found["moves"])) == (1, 2**6 - 1)


@pytest.mark.parametrize("agent", ["bfs", "astar"])
@pytest.mark.parametrize(
    ("name", "length"), [("Frogs", 15), ("MasterMind", 3), ("Puzzle8", 21), ("RiverCrossing", 13)]
)
def test_the_puzzles_of_s3games_are_solved(agent, name, length):
    found = solve(f"rules:file={data_path('s3games/games') / name}", "--agent", agent)
    assert (found["value"], len(found["moves"])) == (1, length)
