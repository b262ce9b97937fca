"""Tournaments with stakes or more than two seats, held against figures worked out from their trials."""

import io
import itertools
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from browser import chromium
from harness import BUILD, ROOT, assert_same_results, marathon, table, write
from running import Run, trials_done, wait_for_play

sys.path.insert(0, str(ROOT / "python"))
import marathon as module  # noqa: E402

BIDDERS = """( { name = "shy"; algorithm = "bidder"; boldness = 0.1; }, "random",
               { name = "bold"; algorithm = "bidder"; boldness = 0.9; } )"""
STUDENT_39 = 2.022691


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "stakes.so"
    source = ROOT / "tests/e2e/mocks/stakes_plugin.c"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{BUILD}/include", source, "-o", path], check=True)
    return path


def run(text, output="a.h5", plugin=None, code=0, command="run"):
    config = write("a.cfg", (f'plugins = ["{plugin}"];\n' if plugin else "") + text)
    return marathon(command, config, "-o", output, "--workers", 0, code=code)


def report(name, path="a.h5"):
    return pd.read_csv(io.StringIO(marathon("report", path, "--table", name, "--format", "csv").stdout))


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("seats, scale", [(1, 1), (2, 1e-9), (3, 1), (5, 1e11), (8, 1)])
def test_the_tables_follow_from_the_moves(plugin, seats, scale):
    game = f'"bids:players={seats},scale={scale}"'
    settings = f'measured = 3; trials = {40 * seats}; keep = "moves";'
    run(f"games = {game}; agents = {BIDDERS}; {settings}", plugin=plugin)
    trials, rows = table("a.h5", "trials"), table("a.h5", "payoffs")
    assert len(rows) == seats * len(trials) > 0
    said = np.array([moves.split() for moves in trials.moves], dtype=int)
    dealt, bids = said[:, 0::2], said[:, 1::2]
    before = np.pad(bids, ((0, 0), (1, 0)))[:, :seats]
    expected = scale * (dealt * bids - before / 3 + np.arange(seats) / 4)
    np.testing.assert_allclose(rows.payoff, expected[rows.index // seats, rows.seat], rtol=1e-12)
    assert (np.ptp(dealt.reshape(-1, seats, seats), axis=1) == 0).all(), "a rotation shares its deal"

    rows["rotation"] = rows.trial // seats
    assert not rows.duplicated(["match", "rotation", "entrant", "seat"]).any()
    by_trial = rows.groupby(["match", "trial"]).payoff
    is_best = rows.payoff == by_trial.transform("max")
    rows["alone"] = is_best & (is_best.groupby([rows.match, rows.trial]).transform("sum") == 1)
    for group, key in ("seats", "seat"), ("entrants", "entrant"):
        stored = table("a.h5", group)
        samples = rows.groupby(["match", key, "rotation"]).payoff.mean().groupby(["match", key])
        half = STUDENT_39 * samples.sem().to_numpy()
        np.testing.assert_allclose(stored.payoff, samples.mean(), rtol=0, atol=1e-7 * scale)
        np.testing.assert_allclose(stored.payoff_high - stored.payoff, half, rtol=1e-4)
        np.testing.assert_allclose(stored.payoff - stored.payoff_low, half, rtol=1e-4)
        if seats > 1:
            np.testing.assert_allclose(stored.win_share, rows.groupby(["match", key]).alone.mean())
    assert report("payoffs").agent.tolist() == ["bold", "random", "shy"]
    with h5py.File("a.h5") as file:
        assert file.attrs["format_version"] == 2


def test_stakes_rank_by_payoff_whoever_wins_more_hands(plugin):
    """Always betting takes the ante from each hand that folds, and pays double to those that call."""
    agents = '( "bidder:boldness=1", "cfr" )'
    done = run(f'games = "kuhn"; agents = {agents}; trials = 8000; measured = 0;', plugin=plugin)
    match = table("a.h5", "matches").iloc[0]
    assert match.wins_a > match.wins_b and match.payoff_a_high < 0 and match.significant == 1
    assert "cfr wins on kuhn" in done.stdout and "Elo" not in done.stdout
    assert np.isnan([match.elo, match.score_a, match.los]).all() and table("a.h5", "ratings").empty
    assert "repeat each other" not in done.stderr


def test_a_team_is_ranked_by_the_tables_that_it_sits_at(plugin):
    games = 'games = "bids:team=true"; trials = 1500; measured = 0;'
    for pairing in "self_play", "round_robin":
        agents = BIDDERS.replace('"random"', '"random", "bidder"')
        done = run(f'{games} agents = {agents}; pairing = "{pairing}";', f"{pairing}.h5", plugin)
        assert "bold wins on bids" in done.stdout
        assert (table(f"{pairing}.h5", "entrants").win_share == 0).all()


def test_a_forfeit_costs_the_least_payoff_and_pays_all_others_alike(plugin):
    agents = '( "random", "bidder", { name = "cheat"; algorithm = "bidder"; cheats = 0.2; } )'
    done = run(f'games = "bids:players=5"; agents = {agents}; trials = 50;', plugin=plugin)
    rows = module.load("a.h5").payoffs
    forfeited = rows.groupby(["match", "trial"]).quit.transform("sum") == 1
    assert set(rows[rows.quit == 1].agent) == {"cheat"} and set(rows[rows.quit == 1].payoff) == {-1}
    assert set(rows[forfeited & (rows.quit == 0)].payoff) == {1 + 2 / 4}
    counted = rows.groupby(["match", "entrant"]).quit.sum()
    assert counted.tolist() == table("a.h5", "entrants").forfeits.tolist()
    assert "cheat forfeited" in done.stderr
    first = rows[rows.quit == 1].iloc[0]
    shown = marathon("replay", "a.h5", "--match", first.match, "--trial", first.trial).stdout
    assert re.search(r"by forfeit \(illegal move.*\) of cheat", shown)


def test_a_payoff_outside_the_declared_range_fails_the_match(plugin):
    done = run('games = "bids:most=3"; agents = "random"; pairing = "self_play";', plugin=plugin, code=None)
    assert done.returncode != 0 and "the game's payoff_range is -1 to 3" in flat(done.stderr)


MIXED = """games = ( "pig:players=3,target=20", "pig:players=7,target=10", "kuhn", "mnk" );
    agents = ( "random", "mc:playouts=2", "greedy" ); measured = 10; referee = { playouts = 4; };"""


def test_workers_growth_shards_and_the_order_of_agents_change_nothing():
    run(f"trials = 200; {MIXED}", "whole.h5")
    marathon("run", "a.cfg", "-o", "parallel.h5", "--workers", 3)
    assert_same_results("parallel.h5", "whole.h5")
    for shard in 1, 2:
        marathon("run", "a.cfg", "-o", f"{shard}.h5", "--shard", f"{shard}/2", "--workers", 0)
    marathon("merge", "2.h5", "1.h5", "-o", "merged.h5")
    assert_same_results("merged.h5", "whole.h5")
    reordered = MIXED.replace('"random", "mc:playouts=2", "greedy"', '"greedy", "random", "mc:playouts=2"')
    run(f"trials = 50; {reordered}", "grown.h5")
    assert "inactive" not in run(f"trials = 200; {MIXED}", "grown.h5").stderr
    assert_same_results("grown.h5", "whole.h5")


def test_a_run_that_is_killed_inside_rotations_goes_on_to_the_same_file():
    config = """games = "pig:players=7,target=30"; agents = ( "mc:playouts=30", "random" );
                trials = %d; measured = 0;"""
    write("a.cfg", config % 7_000_000)
    done = 0
    for number in signal.SIGKILL, signal.SIGINT:
        with Run("run", "a.cfg", "-o", "a.h5", "--workers", 2) as running:
            wait_for_play("a.h5", done)
            running.process.send_signal(number)
            running.finish(None)
        done = trials_done("a.h5")
    run(config % (done + 70), "whole.h5")
    run(config % (done + 70))
    assert_same_results("a.h5", "whole.h5")


def test_a_file_and_journal_of_format_2_open_whole_and_go_on():
    for path in (ROOT / "tests/fixtures/format-2").iterdir():
        shutil.copy(path, ".")
    assert any(table("stopped.h5", "progress").loose)
    in_file = table("stopped.h5", "matches").trials.sum()
    assert in_file < trials_done("stopped.h5") == int(Path("trials.txt").read_text())
    marathon("run", "stopped.cfg", "--workers", 0)
    marathon("run", "stopped.cfg", "--workers", 0, "-o", "fresh.h5")
    # Its stored trials are not played again for playtesting, which they were measured without.
    assert_same_results("stopped.h5", "fresh.h5", but=["/playtest/tallies"])


def test_swings_and_concepts_follow_all_the_seats():
    run("""games = "pig:players=4,target=25"; agents = "random"; pairing = "self_play";
           trials = 24; measured = "all"; referee = { clarity = true; };""")
    rows, concepts = table("a.h5", "payoffs"), table("a.h5", "concepts").iloc[0]
    scores = (rows.groupby("trial").payoff.rank() - 1) / 3
    by_seat = scores.groupby(rows.seat)
    assert concepts.AdvantageP1 == pytest.approx(by_seat.mean()[0])
    assert concepts.Balance == pytest.approx(1 - np.ptp(by_seat.mean()))
    assert concepts.OutcomeUniformity == pytest.approx(1 - 4 * by_seat.var().mean())
    assert (concepts.Completion, concepts.Drawishness) == (1, 0)
    static = table("a.h5", "static_concepts").iloc[0]
    assert (static.NumPlayers, static.TwoPlayer) == (4, 0)
    changes, drama = [], []
    for trial, swings in enumerate(table("a.h5", "trials").swings):
        shown = marathon("replay", "a.h5", "--trial", trial, "--brief").stdout
        steps = re.findall(r"score ([\d to]+?) +values ([-+\d. ]+?) +lead", shown)
        points = np.array([step[0].split(" to ") for step in steps], dtype=int)
        values = np.array([step[1].split() for step in steps], dtype=float)[:-1]
        leaders = [row.argmax() for row in points if (row == row.max()).sum() == 1]
        assert swings == len(list(itertools.groupby(leaders))) - 1
        winner = rows[(rows.trial == trial) & (rows.payoff == 1)].seat.item()
        drama.append((values.max(axis=1) - values[:, winner]).mean())
        tops = [tuple(row == row.max()) for row in values]
        changes.append(len(list(itertools.groupby(tops))) / len(values))
    assert concepts.LeadChange == pytest.approx(np.mean(changes))
    assert concepts.DramaAverage == pytest.approx(np.mean(drama), abs=0.01)


def test_precision_design_and_tuning_go_by_payoffs(plugin):
    run(f'games = "bids"; agents = {BIDDERS}; trials = 99999; stop = {{ precision = 0.6; }};', plugin=plugin)
    match, entrants = table("a.h5", "matches").iloc[0], table("a.h5", "entrants")
    assert match.verdict == "precise" and match.trials % 3 == 0 and match.trials < 600
    assert (entrants.payoff_high - entrants.payoff_low).max() <= 1.2

    # The last seat gets (seats - 1) / 4 - 1 / 3 more than the first, and the second 1 / 12 less.
    run("""games = ( { game = "bids"; players = [2, 8]; } ); agents = "random"; trials = 40000;
           measured = 0; design = { seat_gap = [0, 0.6]; };""", "design.h5", plugin)
    assert table("design.h5", "matches").verdict.tolist() == ["inside", "outside"]
    assert "The seat matters on bids players=8" in flat(marathon("report", "design.h5").stdout)

    config = """games = "bids"; agents = ( "bidder", "random" );
                tune = { parameters = { boldness = [0, 1]; }; trials = 3000; rounds = 4; };"""
    tuned = run(config, "tuned.h5", plugin, command="tune")
    assert "payoff_a" in tuned.stdout and "The tuned agent is better" in tuned.stdout
    assert table("tuned.h5", "tuning").param_boldness.iloc[-1] > 0.85
    assert (table("tuned.h5", "matches").trials % 3 == 0).all()


@pytest.mark.parametrize(
    "setting, cause",
    [
        ('games = "kuhn"; stop = { sprt = { elo0 = 0; elo1 = 5; }; };', "kuhn is a game with stakes"),
        ('games = "hearts"; design = { score_first = [0.4, 0.6]; };', "payoff_first or seat_gap"),
        ('games = "mnk"; design = { seat_gap = [0, 1]; };', "needs a game with stakes or more than two"),
        ('games = "pig:players=3"; stop = { precision = 2; };', "has no stakes"),
    ],
)
def test_a_rule_that_does_not_fit_the_game_is_refused(setting, cause):
    message = flat(run(f'agents = ("random", "mc"); trials = 12;\n{setting}', code=2).stderr)
    assert "a.cfg:2:" in message and cause in message


def test_match_takes_an_agent_for_each_seat_or_a_field_or_one():
    def entrants(*agents, code=0):
        flags = "--trials", 6, "-o", "a.h5", "--fresh", "--workers", 0
        done = marathon("match", "kuhn:players=4", *agents, *flags, code=code)
        return done.stderr if code else module.load("a.h5").entrants.agent.tolist()

    assert entrants("mc", "random", "uct", "random") == ["mc", "random", "uct", "random"]
    assert entrants("mc", "random") == ["mc", "random", "random", "random"]
    assert entrants("random") == ["random"] * 4
    assert table("a.h5", "matches").trials.tolist() == [8]
    assert "has 4 seats, so name 4 agents" in flat(entrants("mc", "uct", "random", code=2))


def test_the_tables_and_frames_name_every_entrant():
    run(f"trials = 21; {MIXED}")
    results = module.load("a.h5")
    assert results.matches.agent_g.notna().tolist() == (results.matches.seats == 7).tolist()
    assert results.trials.agent_c.iloc[0] == "greedy"
    assert len(results.seats) == len(results.entrants) == 3 + 3 * 7 + 3 * 2
    assert report("entrants").agent.tolist() == results.entrants.agent.tolist()
    np.testing.assert_allclose(report("seats").payoff, results.seats.payoff)
    means = results.payoffs.groupby(["match", "entrant"]).payoff.mean()
    np.testing.assert_allclose(means, results.entrants.payoff, atol=1e-9)
    assert report("matches").agent_c.iloc[0] == "greedy"
    assert "Plackett-Luce" in marathon("report", "a.h5", "--appendix").stdout
    assert set(results.ratings.game) == {"pig", "mnk"}
    assert (results.ratings_overall.trials == 2 * 22).all(), "only the game for two rates over all"
    run('games = "mnk"; agents = ("random", "greedy");', "plain.h5")
    assert module.load("plain.h5").payoffs.empty and module.load("plain.h5").seats.empty
    with h5py.File("plain.h5") as file:
        assert file.attrs["format_version"] == 1 and "seats" not in file


def test_the_page_draws_payoffs_ratings_and_a_line_for_each_seat():
    run("""games = "pig:players=3,target=20"; trials = 30;
           agents = ( "random", { algorithm = "mc"; playouts = [2, 8]; } );""")
    marathon("report", "a.h5", "--html", "a.html")
    with chromium() as driver:
        driver.get(Path("a.html").resolve().as_uri())
        text = driver.find_element("tag name", "main").text
    assert "Value for each seat" in text and "got 1" in text
    for part in "Payoff by agent", "Payoff by seat", "Ratings", "mc by playouts":
        assert part in text
    assert "Win matrix" not in text and "NaN" not in text and "undefined" not in text
    for payoff in table("a.h5", "entrants").payoff:
        assert f"{abs(payoff):.3g}" in text
