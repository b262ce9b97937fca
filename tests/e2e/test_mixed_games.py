"""Reports on experiments that hold games that go by payoffs, alone or beside others."""

import sys

from harness import ROOT, marathon, write


def report(games, pairing, *words):
    config = f"""games = ({games}); agents = ("random", "greedy"); pairing = "{pairing}";
        trials = 40; measured = 0;"""
    marathon("run", write("a.cfg", config), "--workers", 0, "--fresh")
    return " ".join(marathon("report", "a.h5", *words).stdout.split())


def test_a_winner_by_score_is_not_claimed_for_the_games_that_go_by_payoffs():
    scope = "That leaves out the games with stakes or more than two seats."
    assert scope in report('"connect4", "kuhn"', "round_robin")
    assert scope not in report('"connect4"', "round_robin")


def test_the_design_table_says_that_its_usual_band_cannot_judge_stakes():
    note = "A game with stakes has no score_first"
    assert note in report('"nim", "kuhn"', "self_play", "--table", "design")
    assert note not in report('"nim"', "self_play", "--table", "design")


def test_an_agent_that_only_shares_the_lead_is_not_said_to_have_won_every_trial():
    head = "def choose(turn: Turn) -> str:"
    write("illegal.py", (ROOT / "conf/external/agent.py").read_text().replace(head, f"{head}\n    return 'zz'"))
    agents = ("random", "greedy", f"external:command={sys.executable},arguments=illegal.py")
    done = marathon("match", "kuhn:players=3", *agents, "--trials", 3, "--workers", 0)
    said = " ".join(done.stdout.split())
    assert "Note on random, greedy: never ranked behind another" in said
    assert "Note on external: never ranked ahead of another" in said
