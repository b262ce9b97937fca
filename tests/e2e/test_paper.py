"""What takes a report into a paper: intervals in grids, chosen columns, anchors and the appendix."""

import hashlib
import io
import json

import numpy as np
import pandas as pd
import pytest
from harness import MARATHON, marathon, table, write

BUDGETS = """
trials = 40; measured = 0; games = ( "connect4:width=5", "hex:size=4" );
agents = ( { name = "Mine"; algorithm = "uct"; playouts = [4, 32]; }, "mc:playouts=4", "random" );
"""


def run(config):
    return marathon("run", write("a.cfg", config), "--workers", 0)


def report(*words, **options):
    return marathon("report", "a.h5", *words, **options)


def frame(*words):
    return pd.DataFrame(json.loads(report(*words, "--format", "json").stdout))


def test_my_agents_score_by_game_and_budget():
    run(BUDGETS)
    words = ["--of", "Mine", "--rows", "game", "--columns", "playouts", "--intervals"]
    grid = pd.read_csv(io.StringIO(report(*words, "--format", "csv").stdout), index_col=0)
    assert list(grid.index) == ["connect4", "hex"] and len(grid.columns) == 6
    matches, trials = table("a.h5", "matches"), table("a.h5", "trials")
    rows = matches.index[(matches.variant == 1) & (matches.agent_a == 0) & (matches.agent_b > 1)]
    pairs = (trials[trials["match"].isin(rows)].result.to_numpy().reshape(-1, 2).mean(axis=1) + 1) / 2
    margin = 1.959964 * pairs.std() / np.sqrt(len(pairs))
    expected = pairs.mean() + margin * np.array([0, -1, 1])
    assert list(grid.loc["hex", ["playouts=4", "playouts=4 low", "playouts=4 high"]]) == pytest.approx(expected)
    assert "({:.1f}, {:.1f})".format(*100 * expected[1:]) in report(*words).stdout
    assert "no match has agent=Yours" in report("--of", "Yours", code=2).stderr


def test_a_grid_has_the_intervals_of_single_rows():
    run(BUDGETS)
    ratings = frame("--table", "ratings")
    cells = frame("--table", "ratings", "--rows", "variant", "--columns", "agent", "--intervals")
    assert sorted(cells.elo_low) == sorted(ratings.elo_low)
    assert frame("--table", "ratings", "--rows", "agent", "--intervals").elo_low.isna().all()
    assert "has no interval" in report("--value", "wins", "--intervals", code=2).stderr


def test_select_chooses_columns_in_every_format():
    run(BUDGETS)
    words = ["--table", "ratings_overall", "--select", "Elo, agent"]
    assert frame(*words).equals(frame(*words[:2])[["elo", "agent"]])
    assert list(frame(*words, "--intervals")) == ["elo", "elo_low", "elo_high", "agent"]
    assert report(*words, "--intervals").stdout.splitlines()[1].split() == ["Elo", "95%", "interval", "agent"]
    assert report("--select", "row,column,score", "--format", "csv").stdout.startswith("row,column,score\n")
    assert 'did you mean "score"' in report("--select", "scor", code=2).stderr


def test_nothing_to_show_is_said():
    run(BUDGETS)
    grid = ["--table", "variants", "--rows", "game", "--value", "gr_swing", "--format", "latex"]
    assert "the grid would be empty" in report(*grid, code=2).stderr
    run(BUDGETS + 'pairing = "self_play";')
    assert "the grid would be empty" in report("--table", "wins", "--rows", "game", code=2).stderr
    assert "\nThe matches give nothing" in report("--table", "ratings", "--format", "latex").stdout


def test_an_anchor_holds_the_ratings_as_the_pool_grows():
    config = 'trials = 200; measured = 0; games = "connect4:width=5"; agents = ("mc:playouts=8", "random"{});'
    run(config.format(""))
    free = table("a.h5", "ratings")
    run(config.format("") + 'anchor = "random";')
    held = table("a.h5", "ratings")
    for column in "elo", "elo_low", "elo_high", "elo_robust_low", "bayeselo":
        assert list(held[column]) == pytest.approx([2 * free[column][0], 0], rel=1e-3)
    run(config.format(', "uct:playouts=60"') + 'anchor = "random";')
    grown = table("a.h5", "ratings_overall")
    assert grown.elo[1] == 0 and held.elo_low[0] < grown.elo[0] < held.elo_high[0]
    assert "not linked to the anchor" in report("--table", "ratings", "--where", "agent.playouts=60", "--where", "algorithm=mc").stdout
    refusal = marathon("check", write("b.cfg", config.format("") + '\nanchor = "randon";'), code=2).stderr
    assert refusal.startswith("b.cfg:2:") and 'did you mean "random"' in refusal
    assert "name one" in marathon("check", write("b.cfg", BUDGETS + 'anchor = "Mine";'), code=2).stderr


def test_inactive_matches_of_a_grown_ladder_can_be_counted():
    config = """trials = 4; measured = 0; games = "mnk"; pairing = {{ random = 4; }};
        agents = ( {{ algorithm = "mc"; playouts = {{ from = 1; to = {}; step = 1; }}; }} );"""
    run(config.format(5))
    assert "--inactive" in run(config.format(10)).stderr
    matches = table("a.h5", "matches")
    assert not matches.active.all() and "--inactive counts them" in report().stderr
    assert frame("--table", "ratings").trials.sum() == 2 * matches[matches.active == 1].trials.sum()
    assert frame("--table", "ratings", "--inactive").trials.sum() == 2 * matches.trials.sum()
    assert f"Counted: {(matches.active == 0).sum()} matches" in report("--inactive").stderr


def test_the_appendix_has_what_repeats_the_experiment():
    book = write("book.txt", "1 2\n3 3\n")
    config = """trials = 4; measured = 0; seed = 77; openings = "book.txt"; games = "connect4";
        book = { order = "random"; };
        agents = ("uct:playouts=5", "random"); stop = { sprt = { elo0 = 0; elo1 = 9; }; };"""
    run(config)
    text = report("--appendix").stdout
    hashes = [hashlib.sha256(data).hexdigest() for data in (book.read_bytes(), config.encode())]
    version = marathon("--version").stdout.split()[1]
    for fact in *hashes, f"Marathon {version} on", " 77\n", "height=6", "playouts=5", "0 against 9 Elo", "Holm", "\n  book ":
        assert fact in text
    assert "neither csv nor json" in report("--appendix", "--format", "csv", code=2).stderr


def test_the_appendix_names_engines_and_hardware_after_the_config_has_grown():
    config = f"""trials = 2; measured = 0; games = "mnk";
        agents = ({{ algorithm = "external"; command = "{MARATHON}"; arguments = ["engine", "mnk", "greedy"]; }}, "random");"""
    run(config)
    run(config + 'name = "Renamed, with nothing left to play";')
    text = report("--appendix").stdout
    (name,) = table("a.h5", "run/engines").name
    assert "marathon" in name.lower() and f"calls itself {name}" in text
    assert hashlib.sha256(MARATHON.read_bytes()).hexdigest() in text
    assert table("a.h5", "run/machines").processor[0] in text
