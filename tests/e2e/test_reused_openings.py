"""Trials that only repeat earlier ones are no evidence, and honest repeats still are."""

import h5py
import pytest
from harness import assert_same_results, marathon, table, write

FIGURES = ["score_a", "score_a_low", "score_first_high", "elo_low", "los", "p_value", "llr"]
BOOK = [f"{first} {second}" for first in range(1, 5) for second in range(1, 5)]
ENGINE = """#!/usr/bin/python3 -S
import random, sys
for line in sys.stdin:
    command, *words = line.split()
    if command == "position":
        position = line
    elif command == "legal":
        moves = words
    elif command == "go":
        print("bestmove", random.Random(position + sys.argv[1]).choice(moves), flush=True)
    elif command in ("ugi", "isready"):
        print("wants legal\\nugiok" if command == "ugi" else "readyok", flush=True)
"""
FIXED = '({ algorithm = "external"; command = "./fixed.py"; arguments = ["{salt}"]; salt = [1, 2]; })'


def run(name, trials, more='openings = "book.txt";', agents=FIXED, game="connect4:width=4,height=4,line=3"):
    write("fixed.py", ENGINE).chmod(0o755)
    write("book.txt", "\n".join(BOOK))
    config = f'trials = {trials}; measured = 0; keep = "moves"; games = "{game}"; agents = {agents}; {more}'
    return marathon("run", write(f"{name}.cfg", config), "--workers", 0)


def pairs_of(name):
    return [table(f"{name}.h5", "matches")[f"pairs_{i}"][0] for i in range(5)]


def test_a_book_that_comes_again_counts_once():
    once, often = run("once", 32), run("often", 150)
    assert "repeat" not in once.stderr and "rest on the first 32 trials" in often.stderr
    matches = table("often.h5", "matches")
    assert matches.trials[0] == 150 and matches[FIGURES].equals(table("once.h5", "matches")[FIGURES])
    assert table("often.h5", "ratings").equals(table("once.h5", "ratings"))
    assert marathon("report", "often.h5", "--intervals").stdout == marathon("report", "once.h5", "--intervals").stdout
    assert "16 openings run out after 32 of a match's 150 trials" in marathon("check", "often.cfg").stdout
    assert "run out" not in marathon("check", "once.cfg").stdout


@pytest.mark.parametrize("plies", [0, 1, 2])
def test_random_openings_that_coincide_count_once(plies):
    run("a", 100, f"opening_plies = {plies};")
    trials = table("a.h5", "trials")
    trials["opening"] = [tuple(moves.split()[:plies]) for moves in trials.moves]
    points = trials.groupby("opening").head(2).groupby("opening").result.sum() + 2
    assert pairs_of("a") == [(points == i).sum() for i in range(5)]


def test_a_test_that_only_repeats_ends_undecided_alike_everywhere():
    more = 'openings = "book.txt"; stop = { sprt = { elo0 = 0; elo1 = 5; }; };'
    run("a", 20, more)
    run("a", 100000, more)
    run("a", 100000, more)
    match = table("a.h5", "matches").iloc[0]
    assert (match.verdict, match.status, match.trials) == ("undecided", "done", 128)
    marathon("run", "a.cfg", "-o", "b.h5", "--workers", 2)
    assert_same_results("a.h5", "b.h5")


@pytest.mark.parametrize("more", ["", "opening_plies = 1;", "opening_plies = 4;"])
def test_honest_repeats_all_count(more):
    done = run("a", 2000, more, agents='( "random", "mc:playouts=2" )', game="mnk")
    assert table("a.h5", "trials").moves.duplicated().any()
    assert sum(pairs_of("a")) == 1000 and "rest on" not in done.stderr


def test_a_file_that_did_not_watch_its_openings_gets_a_warning():
    for name, agents, warned in ("a", FIXED, True), ("b", '( "random", "mc:playouts=2" )', False):
        run(name, 60, agents=agents)
        with h5py.File(f"{name}.h5", "r+") as file:
            del file["opening_tallies"]
        assert ("60 trials reuse 16 openings" in marathon("report", f"{name}.h5").stderr) == warned
        assert ("80 trials reuse 16 openings" in run(name, 80, agents=agents).stderr) == warned


@pytest.mark.parametrize("game, advice", [("hex:size=5", "opening_plies = 4"), ("hex:size=2", "opening_plies = 1")])
def test_the_advice_fits_the_game(game, advice):
    assert f"Set {advice} " in run("a", 20, "", game=game).stderr
    again = run("b", 20, advice + ";", game=game)
    assert sum(pairs_of("b")) > 1 and "Set opening_plies" not in again.stderr
