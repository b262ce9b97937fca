"""Hidden cards, stakes and larger tables, through plugins, outside engines and the commands."""

import json
import os
import re
import subprocess
import sys

import pytest
from harness import BUILD, ROOT, marathon, table, write

TRICKS = ROOT / "conf/plugins/tricks.c"
COIN = ROOT / "tests/e2e/mocks/coin_plugin.c"
CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")

# Plays its last legal move, which in Kuhn poker is "bet", and keeps all that it is sent.
LAST_MOVE = """
import sys
with open(sys.argv[1], "a", buffering=1) as log:
    for line in sys.stdin:
        log.write(line)
        words = line.split()
        legal = words if words[0] == "legal" else globals().get("legal")
        replies = {"ugi": "wants player board legal\\nugiok", "isready": "readyok"}
        if words[0] == "go" or words[0] in replies:
            print(replies.get(words[0]) or f"bestmove {legal[-1]}", flush=True)
"""


def build(source, *flags):
    name = f"{source.stem}.so"
    words = ["-std=c11", "-shared", "-fPIC", f"-I{BUILD}/include", *flags, source, "-o", name]
    subprocess.run([os.environ.get("CC", "cc"), *words], check=True)
    return name


def last_mover():
    write("last.py", LAST_MOVE)
    return f"external:command={sys.executable},arguments=last.py heard,outputs=heard"


def run(game, agents, trials, extra=""):
    listed = ", ".join(f'"{agent}"' for agent in agents)
    write("c.cfg", f'games = ("{game}"); agents = ({listed}); trials = {trials}; measured = 0; {extra}')
    return marathon("run", "c.cfg", "--workers", 0)


def entrants():
    return table("c.h5", "entrants").join(table("c.h5", "agents")["algorithm"], on="agent").set_index("algorithm")


def test_always_betting_wins_more_hands_of_kuhn_and_loses_chips_to_the_equilibrium():
    done = run("kuhn", ["cfr", last_mover()], 6000)
    cfr, bettor = entrants().loc["cfr"], entrants().loc["external"]
    assert bettor.win_share > 0.5 > cfr.win_share
    assert cfr.payoff_low > 0.05 and cfr.payoff == pytest.approx(-bettor.payoff)
    assert "cfr wins" in done.stdout


def test_searches_guess_a_hidden_coin_by_its_odds():
    """One resample shows tails 9 times in 10, so trusting it is right 0.9² + 0.1² of the time."""
    right = {"random": 0.5, "uct": 0.82, "alphabeta": 0.82, "greedy": 0.82, "mc": 0.9, "ismcts": 0.9, "cfr": 0.9}
    plugin = build(COIN)
    assert "warning" not in marathon("check", plugin).stdout
    specs = [f"{name}:playouts=100" if name in ("uct", "mc", "ismcts") else name for name in right]
    assert "misled" not in run("coin", specs, 2000, f'plugins = ["{plugin}"];').stderr
    matches = table("c.h5", "matches").join(table("c.h5", "agents")["algorithm"], on="agent_a")
    assert dict(zip(matches.algorithm, matches.wins_a / 2000)) == pytest.approx(right, abs=0.035)


def test_a_plugin_that_hides_but_cannot_resample_is_warned_of():
    plugin = build(COIN, "-DVIEW")
    warning = "Searches will be misled"
    assert warning in marathon("check", plugin).stdout
    assert warning in marathon("play", "coin", "--plugin", plugin).stderr
    assert run("coin", ["uct"], 10, f'plugins = ["{plugin}"];').stderr.count(warning) == 1
    assert warning not in marathon("play", "tetris").stderr


def test_the_example_plugin_is_checked_and_plays_its_tournament():
    marathon("init", "tricks")
    plugin = build(TRICKS)
    assert marathon("check", plugin).stdout == "game tricks: passes the conformance checks\n"
    marathon("run", "tricks.cfg", "-o", "c.h5", "--workers", 2)
    assert entrants().payoff.sum() == pytest.approx(4)
    assert entrants().payoff_low["ismcts"] > entrants().payoff_high["random"]
    answer = marathon("solve", "tricks:players=2,cards=1", "--plugin", plugin, "--format", "json")
    assert json.loads(answer.stdout)["payoffs"] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("if (other != seat)", "if (other != seat && other != 1)", "but `observe` shows it"),
        (".resample = tricks_resample,", "", "needs `observe` and `resample`"),
        ("{0, game->cards,", "{0, 1.5,", "but `payoff_range` is from 0 to 1.5"),
    ],
)
def test_check_names_a_fault_of_a_plugin_with_hidden_hands(old, new, message):
    source = TRICKS.read_text()
    assert source.count(old) == 1
    assert message in marathon("check", build(write("bad.c", source.replace(old, new))), code=2).stderr


def test_an_outside_engine_hears_only_of_its_own_cards():
    run("hearts", [last_mover(), "random", "greedy", "mc:playouts=4"], 8)
    assert table("c.h5", "trials").end.eq(0).all()
    turns = open("heard").read().split("position ")[1:]
    assert len(turns) >= 8 * 13
    for turn in turns:
        seat = ["First", "Second", "Third", "Fourth"][int(re.search(r"player (\d)", turn)[1]) - 1]
        assert turn.startswith("hidden\n") and re.findall(r"(\w+) +holds", turn) == [seat]
        assert len(re.findall("passes", turn)) <= 2


def test_a_served_agent_plays_a_larger_table_and_names_the_winner():
    served = f"external:command={BUILD}/marathon,arguments=engine {{variant}} greedy"
    run("pig:players=3,target=10", [served, "random", "greedy"], 6)
    assert table("c.h5", "trials").end.eq(0).all()
    moves = "position startpos moves Q J K bet pass"
    said = marathon("engine", "kuhn:players=3", "ismcts", stdin=f"{moves}\ngo\n{moves} bet\nquery result\n").stdout
    assert "bestmove bet" in said and "response p3win" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("engine hearts ismcts --protocol gtp", "use --protocol ugi"),
        ("bench kuhn --agent external:command=cat,protocol=gtp", "GTP cannot hide moves"),
        ("bench pig:players=3 --agent external:command=cat,protocol=gtp", "GTP has only two seats"),
        ("solve hearts", "try ismcts"),
        ("solve pig:players=3", "no win to prove"),
        ("solve kuhn --moves K", "leave out --moves"),
        ("solve liars_dice --agent alphabeta", "only cfr solves it"),
        ("play kuhn:players=3 --seat fourth", "takes first|second|third"),
        ("play hearts --against alphabeta", "more than two seats"),
    ],
)
def test_what_cannot_be_done_is_refused_in_words(words, message):
    assert message in marathon(*words.split(), code=2).stderr


def test_bench_measures_playouts_and_agents_at_a_table():
    words = ["bench", "hearts", "--seconds", 0.01, "--format", "json"]
    assert json.loads(marathon(*words).stdout)["playouts_per_second"] > 0
    assert json.loads(marathon(*words, "--agent", "ismcts:playouts=5").stdout)["simulations_per_second"] > 0


def test_a_person_is_shown_their_own_cards_and_no_others():
    words = ["play", "hearts", "--seat", "third", "--seed", 2, "--against", "greedy", "--hint", "mc"]
    shown = marathon(*words, stdin="hint history moves board").stdout
    hand = CARD.findall(re.search("Third +holds.*", shown)[0])
    assert len(hand) == 13 and set(CARD.findall(shown)) == set(hand)
    later = marathon(*words, stdin=" ".join(hand[:3]) + " history").stdout
    received = CARD.findall(re.search("Fourth +passes.*", later)[0])
    played = re.findall(r"\(greedy\) plays (..)", later)
    assert set(CARD.findall(later)) == {*hand, *received, *played} and len(received) == 3


def test_the_bids_of_a_round_are_told_when_it_is_over():
    words = ["play", "goofspiel:players=3,cards=3", "--seat", "second", "--seed", 1, "--against", "random"]
    before, after = marathon(*words, stdin="history 3").stdout.split("> 3\n")
    assert "plays" not in before and re.search(r"History: \d \?\n", before)
    assert re.match(r"First \(random\) plays \d.\nThird \(random\) plays \d.\n", after)
