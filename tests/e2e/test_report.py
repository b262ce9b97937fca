"""`marathon report`, and the statistics in the results file, with scipy as the oracle."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from harness import marathon, table, write
from scipy import optimize, special, stats

Z = stats.norm.ppf(0.975)
ELO = 400 / np.log(10)
TABLES = ["wins", "matches", "variants", "concepts", "ratings", "ratings_overall", "cost"]

LADDER = """
trials = 80; measured = 4; referee = { playouts = 16; };
games = ( { game = "connect4"; width = [5, 6]; height = 5; } );
agents = ( { name = "UCT"; algorithm = "uct"; playouts = [4, 16, 64]; }, "random" );
"""


def run(config):
    return marathon("run", write("test.cfg", config), "--workers", 0)


def report(*words, **options):
    return marathon("report", "test.h5", *words, **options)


def frame(*words):
    return pd.DataFrame(json.loads(report(*words, "--format", "json").stdout))


def test_match_statistics_agree_with_the_trials():
    run(LADDER)
    matches, trials = table("test.h5", "matches"), table("test.h5", "trials")
    for row, match in matches.iterrows():
        own = trials[trials["match"] == row]
        margins = own["result"].to_numpy().reshape(-1, 2).sum(axis=1)
        scores = margins / 4 + 0.5
        error = scores.std() / np.sqrt(len(scores))
        assert [match[f"pairs_{i}"] for i in range(5)] == list(np.bincount(margins + 2, minlength=5))
        assert match.wins_first == (own["result"] == 1 - 2 * own["first"]).sum()
        assert match.score_a == pytest.approx(scores.mean())
        assert match.length_sd == pytest.approx(own["length"].std())
        limits = scores.mean() + Z * error * np.array([-1, 1])
        if not 0 < limits[0] < limits[1] < 1:
            continue
        assert [match.elo_low, match.elo_high] == pytest.approx(ELO * special.logit(limits))
        assert match.los == pytest.approx(stats.norm.cdf((scores.mean() - 0.5) / error))
        ones, twos = (abs(margins) == 1).sum(), (abs(margins) == 2).sum()
        i, j = np.ogrid[: ones + 1, : twos + 1]
        chances = stats.binom.pmf(i, ones, 0.5) * stats.binom.pmf(j, twos, 0.5)
        as_uneven = abs(2 * i - ones + 2 * (2 * j - twos)) >= abs(margins.sum())
        assert match.p_value == pytest.approx(chances[as_uneven].sum())
    ordered = matches.sort_values("p_value")
    holm = np.maximum.accumulate(ordered.p_value * np.arange(len(ordered), 0, -1)).clip(upper=1)
    assert list(ordered.p_corrected) == pytest.approx(list(holm))


def test_ratings_maximise_the_likelihood_of_the_trials():
    run(LADDER)
    trials = table("test.h5", "trials").join(table("test.h5", "matches"), on="match", rsuffix="_")

    def fit(trials):
        a, b, variant = (trials[key].to_numpy() for key in ("agent_a", "agent_b", "variant"))
        seat, points = 1 - 2 * trials["first"].to_numpy(), (trials["result"].to_numpy() + 1) / 2

        def loss(x):
            lead = x[a] - x[b] + seat * x[4 + variant]
            imaginary_draws = np.logaddexp(x[4:] / 2, -x[4:] / 2).sum()
            return (np.logaddexp(0, lead) - points * lead).sum() + imaginary_draws + x[:4].sum() ** 2

        return ELO * optimize.minimize(loss, np.zeros(6)).x

    ratings = table("test.h5", "ratings").query("variant == 1")
    expected = fit(trials[trials.variant == 1])
    assert list(ratings.elo) == pytest.approx(expected[:4], abs=0.01)
    assert list(ratings.advantage) == pytest.approx([expected[5]] * 4, abs=0.01)
    assert list(table("test.h5", "ratings_overall").elo) == pytest.approx(fit(trials)[:4], abs=0.01)


def test_every_table_prints_in_every_format():
    summary = run(LADDER).stdout
    assert "UCT playouts=64 wins" in summary and "Each doubling of playouts" in summary
    assert report().stdout in summary
    assert max(map(len, report().stdout.splitlines())) <= 80
    for name in TABLES:
        for form in ("text", "markdown", "latex", "csv"):
            text = report("--table", name, "--format", form).stdout
            assert len(text.splitlines()) > 2 and "nan" not in text.lower().split()
        assert len(frame("--table", name)) >= 2
    cost = frame("--table", "cost").set_index("agent")
    assert cost.ms_per_move["UCT playouts=64"] > cost.ms_per_move["random"]
    assert cost.elo_per_doubling_low["UCT playouts=64"] > 0
    assert cost.moves.sum() == table("test.h5", "trials")["length"].sum()


def test_a_grid_pools_the_chosen_matches():
    run(LADDER)
    words = "--rows", "playouts", "--columns", "width", "--where", "agent=random"
    grid = pd.read_csv(io.StringIO(report(*words, "--format", "csv").stdout), index_col=0)
    match = table("test.h5", "matches").query("variant == 1 and agent_a == 1 and agent_b == 3")
    assert grid.loc["playouts=16", "width=6"] == pytest.approx(match.score_a.item())
    assert 'did you mean "width"' in report("--rows", "widht", code=2).stderr
    assert '"5", "6"' in report("--where", "width=9", code=2).stderr
    assert "absent.h5" in marathon("report", "absent.h5", code=2).stderr


def test_names_stay_text():
    run("""trials = 4; games = ( "mnk" ); agents = (
        { name = "=1+1"; algorithm = "random"; }, { name = "007"; algorithm = "greedy"; } );""")
    rows = list(csv.reader(io.StringIO(report("--format", "csv").stdout)))
    assert rows[0][1:] == [row[0] for row in rows[1:]] == ["'=1+1", "'007"]
    assert set(frame("--table", "ratings").agent) == {"=1+1", "007"}


def test_repeated_trials_get_a_warning_until_openings_vary():
    config = """trials = 20; measured = 0; games = ( "nim:heaps=1" ); agents = ( "random", "greedy" );"""
    warning = run(config).stderr
    assert "repeat" in warning and "too short" in warning and "opening_plies" not in warning
    assert table("test.h5", "matches").distinct_share[0] < 0.5
    assert "repeat" not in marathon("match", "hex:size=5", "random", "greedy").stderr


def test_a_sequential_test_stops_at_its_first_crossing():
    done = run("""trials = 10000; measured = 0; games = ( "connect4" );
        agents = ( "uct:playouts=16", "random" );
        stop = { sprt = { elo0 = 0; elo1 = 50; alpha = 0.05; beta = 0.05; }; };""")
    match = table("test.h5", "matches").iloc[0]
    assert match.verdict == "H1" and np.log(19) <= match.llr < np.log(19) + 0.6
    assert "H1 is accepted" in done.stdout


def test_a_precise_match_has_the_interval_that_was_asked_for():
    done = run("""trials = 100000; measured = 0; games = ( "mnk" ); agents = ( "random" );
        pairing = "self_play"; stop = { precision = 0.02; };""")
    match = table("test.h5", "matches").iloc[0]
    assert match.verdict == "precise" and "Moving first is better" in done.stdout
    assert 0.035 < match.score_first_high - match.score_first_low <= 0.04


def test_one_player_has_a_share_solved_and_no_opponent():
    done = run("""trials = 10; games = ( "slide:width=3,height=2" ); agents = ( "bfs" );""")
    match = table("test.h5", "matches").iloc[0]
    assert (match.agent_b, match.wins_b, match.solved_share) == (-1, -1, 1)
    assert np.isnan(match.elo) and match.nodes_a > 0
    assert "solved %" in done.stdout
