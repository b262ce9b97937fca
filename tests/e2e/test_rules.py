"""Rule files through the commands, with the example of docs/reference/rule-files.md."""

import json
import re
import shlex

import pytest
from harness import ROOT, assert_same_results, data_path, marathon, table, write

PAGE = (ROOT / "docs/reference/rule-files.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def solve(game, *words):
    return json.loads(marathon("solve", game, *words, "--format", "json").stdout)


def test_the_commands_of_the_tutorial_work():
    write("treblecross.rules", block("ini"))
    check, perft, _ = (marathon(*shlex.split(line)[2:]) for line in block("console").splitlines())
    assert "warning" not in check.stdout + check.stderr
    assert perft.stdout.split()[-1] == "20"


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


def test_the_tutorial_sweeps_a_parameter_over_mpi():
    write("game/treblecross.rules", block("ini"))
    config = write("game/treblecross.cfg", block("cfg"))
    marathon("run", config, "--workers", 2)
    marathon("run", config, "--workers", 0, "-o", "alone.h5")
    assert_same_results("treblecross.h5", "alone.h5")
    assert list(table("treblecross.h5", "variants").param_length) == [7, 12]
    matches = table("treblecross.h5", "matches")
    assert list(matches.trials) == [20, 20]
    assert (matches.wins_a > matches.wins_b).all()
    assert list(table("treblecross.h5", "inputs").name) == ["treblecross.rules"]


def test_check_gives_line_and_column():
    write("slip.rules", block("ini").replace("$X - 2", "$X - 1 - 1"))
    done = marathon("check", "slip.rules")
    assert 'slip.rules:41:30: warning: "a - b - c" means' in done.stdout + done.stderr
    write("broken.rules", block("ini").replace("3 - PLAYER", "3 -"))
    assert marathon("check", "broken.rules", code=2).stderr.startswith("broken.rules:42:11: ")


def test_a_misspelt_key_is_not_played_in_silence():
    write("slip.rules", block("ini").replace("followup=", "folowup=").replace("text=", "txt="))
    config = write("slip.cfg", block("cfg").replace("treblecross", "slip"))
    match = ["match", "rules:file=slip.rules", "random", "random", "--workers", 0]
    for words in ["check", config], ["run", config, "--workers", 0], match:
        notices = marathon(*words).stderr
        assert notices.count('slip.rules:37:1: warning: [GAME RULES] ignores the key "folowup"') == 1
        assert "other warnings" in notices


def test_an_error_in_play_names_the_file_line_and_moves():
    write("late.rules", block("ini").replace("3 - PLAYER", "PLAYER / 0"))
    done = marathon("match", "rules:file=late.rules", "random", "random", "--workers", 0, code=1)
    assert re.search(r"late\.rules:42:15: division by zero.*moves were:( \d){3}", done.stderr)


def test_an_endless_loop_ends_in_a_message():
    loop = "followup=FORALL($Q, 1, 2000000000, true)"
    write("loop.rules", block("ini").replace("followup=NEXTPLAYER", loop))
    done = marathon("match", "rules:file=loop.rules", "random", "random", "--workers", 0, code=1)
    assert re.search(r"loop\.rules:37:\d+: this goes on too long.*moves were: \d", done.stderr)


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
