"""`marathon play` in the terminal, driven through standard input."""

import os
import pty
import re
import shutil
import subprocess

import pytest
from harness import MARATHON, ROOT, marathon
from play_support import guess_plugin

TEMPLATE = f"external:protocol=ugi,command=/usr/bin/python3,arguments={ROOT}/conf/external/agent.py"


def play(game, script, *words, seed=1):
    return marathon("play", game, "--seed", seed, *words, stdin=script)


def histories(done):
    return [line.split()[1:] for line in re.findall(r"^History:.*", done.stdout, re.MULTILINE)]


def play_through(game, *words, by_hint=False):
    """Answers each position with its first legal move, or with the hint. Returns the last line."""
    command = [MARATHON, "play", game, "--seed", "1", *words]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout:
            if line.startswith(("Legal moves:", "Hint:")):
                move = line.split(": ")[1].split()[0].rstrip(",")
                print("hint" if by_hint and line[0] == "L" else move, file=run.stdin, flush=True)
            if "Type new, undo or quit" in line:
                run.stdin.close()
    assert run.returncode == 0
    return line


@pytest.mark.parametrize(
    "game",
    "connect4 mnk hex:size=5,swap=true reversi:size=6 breakthrough mill amazons:size=6 kalah dots"
    f" yavalath nim pig:target=20 tetris rules:file={ROOT}/conf/rules/connect4.rules".split(),
)
def test_every_game_is_played_to_its_end(game):
    last = play_through(game, "--against", "uct:playouts=20", "--seat", "second")
    assert re.match(r"You win\.|uct wins\.|It is a draw\.", last)


def test_hints_solve_a_puzzle_and_win_a_won_game():
    hanoi = f"rules:file={ROOT}/conf/rules/hanoi.rules,discs=3"
    assert play_through(hanoi, by_hint=True).startswith("Solved in 7 moves.")
    assert play_through("slide", by_hint=True).startswith("Solved in")
    nim = ("nim:heaps=2 3 4", "--against", "alphabeta")
    assert play_through(*nim, by_hint=True).startswith("You win.")
    assert play_through(*nim, "--seat", "second", by_hint=True).startswith("alphabeta wins.")


def test_undo_goes_back_to_the_same_dice_and_replies():
    done = play("pig", "roll roll history undo undo history roll roll history undo undo undo")
    first, undone, again = histories(done)
    assert first == again and first.count("roll") >= 2 and undone == []
    assert done.stderr == "stdin:1: you have no move to undo\n"


def test_a_new_game_is_that_of_the_next_seed_in_the_chosen_seat():
    words = ("--against", "random")
    done = play("hex", "history\nsecond history\nnew history", *words)
    alone = [play("hex", "history", *words, "--seat", "second", seed=seed) for seed in (2, 3)]
    assert histories(done) == [[], *(histories(each)[0] for each in alone)]
    assert histories(alone[0]) != histories(alone[1])
    assert "You are the second player. Seed 3." in done.stdout


def test_a_bad_move_drops_its_line_and_play_goes_on():
    done = play("connect4", "# a comment\n9 4\nhnit\n\n1 history\n/quit\n2 history")
    refused, misspelt = done.stderr.splitlines()
    assert refused.startswith('stdin:2: "9" is not a legal move here; the legal moves are 1 2 3')
    assert misspelt.startswith("stdin:3: ") and misspelt.endswith('did you mean "hint"?')
    assert [history[::2] for history in histories(done)] == [["1"]]
    assert done.stdout.endswith("The game was left unfinished.\n")


def test_a_finished_game_takes_no_move_until_an_undo():
    done = play("mnk:width=1,height=1,line=1", "a1\na1\nhint\nundo moves")
    assert "You win." in done.stdout and done.stderr.count("the game is over") == 2
    assert done.stdout.endswith("Legal moves: a1\nThe game was left unfinished.\n")


def test_the_lead_is_the_persons_in_either_seat():
    assert "You lead (1 to 0)" in play("kalah:pits=6,seeds=4", "3").stdout
    second = play("mnk", "", "--seat", "second", "--against", "greedy").stdout
    # After the centre, random play scores 0.5 for the first player.
    assert float(re.search(r"greedy leads \((.*)\)", second)[1]) == pytest.approx(-0.5, abs=0.1)


def test_hidden_moves_are_shown_only_at_the_end():
    words = (guess_plugin(), "--against", "random", "--seat", "second")
    done = play("guess:hidden=true", "a history b history", *words)
    during, after = done.stdout.split("> b\n")
    assert re.findall(r"Said: \[(.*)\]", during) == ["_", "_a_"] and "plays" not in during
    hidden, shown = histories(done)
    assert hidden == ["?", "a", "?"] and f"Said: [{''.join(shown)}]" in after


def test_a_simultaneous_move_is_told_after_its_round():
    done = play("tetris", "O0-a1 history", "--against", "beam", "--seat", "second")
    before, after = done.stdout.split("> O0-a1\n")
    assert "plays" not in before and after.count("beam plays") == 1
    assert len([move for move in histories(done)[0] if move != "?"]) == 2


def test_an_outside_engine_plays_hints_and_follows_an_undo():
    done = play("connect4", "4 4 history hint undo 4 history", "--against", TEMPLATE, "--hint", TEMPLATE)
    first, again = histories(done)
    assert first == again and len(first) == 4 and "Hint: " in done.stdout and not done.stderr


def test_a_terminal_gets_a_prompt_and_ends_on_control_d():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"zz\n\x04")
    done = subprocess.run([MARATHON, "play", "mnk"], stdin=terminal, capture_output=True, text=True)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0 and done.stderr.startswith('"zz" is not a legal move')
    assert done.stdout.endswith("> > \nThe game was left unfinished.\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("slide --against uct", "slide has one player"),
        ("hex --port 8000", "add --web"),
        ("hex --against beam", "beam plays only tetris"),
        ("hex --hint uctt", 'did you mean "uct"'),
        ("hex --seat third", "takes first|second"),
    ],
)
def test_bad_usage_is_explained(words, message):
    assert message in marathon("play", *words.split(), code=2).stderr


def test_the_page_names_its_library_where_it_was_not_built():
    program = shutil.copy(MARATHON, "./marathon")
    done = subprocess.run([program, "play", "hex", "--web"], capture_output=True, text=True)
    assert done.returncode == 1 and "install libcivetweb-dev" in done.stderr
