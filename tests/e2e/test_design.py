import io
import re

import pandas as pd
import pytest
from harness import ROOT, assert_same_results, marathon, table, write

ALONE = ["--workers", 0]

# Between random players, the first scores 0.649 at Tic-Tac-Toe, and nobody can get 4 in a row.
BOARDS = """
trials = %d;
design = { score_first = [0.45, 0.55]; DurationMoves = [3, 30]; };
games = ( { game = "mnk"; width = [3, 4]; height = 3; line = [3, 4]; }, "hex:size=5" );
agents = ( "random" );
referee = { playouts = 4; };
"""


def report(path, name):
    text = marathon("report", path, "--table", name, "--format", "csv").stdout
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


def reduced(name, **settings):
    text = (ROOT / f"conf/{name}.cfg").read_text()
    for key, value in settings.items():
        text, count = re.subn(rf"\b{key} = (\[.*?\]|\d+)", f"{key} = {value}", text)
        assert count == 1
    return write(f"{name}.cfg", text)


def test_a_search_stops_at_the_same_trials_on_any_ranks_and_under_any_cap():
    done = marathon("run", write("a.cfg", BOARDS % 3000), *ALONE)
    assert "Variants, the best first" in done.stdout and "mostly drawn" in done.stdout
    matches = table("a.h5", "matches")
    assert matches.verdict[0] == "outside" and matches.trials[0] < 1000
    marathon("run", write("a.cfg", BOARDS % 50), "-o", "b.h5", *ALONE)
    marathon("run", write("a.cfg", BOARDS % 3000), "-o", "b.h5", "--workers", 2)
    assert_same_results("a.h5", "b.h5")


def test_every_gauge_has_the_value_of_its_column():
    config = 'trials = 60; games = "kalah"; agents = ("mc:playouts=8", "random"); keep = "summary";'
    config += 'pairing = "round_robin"; referee = { playouts = 4; };'
    names = """score_first score_a elo elo_normalized win_pct_a win_pct_b length_mean length_sd
    swing_mean swing_sd branching_mean gr_swing gr_board points_b playouts_a""".split()
    concepts = "Balance Completion DurationTurnsStdDev OutcomeUniformity DramaAverage".split()
    for wanted, group in (names, "matches"), (concepts, "concepts"):
        # Bands that hold the value but are too narrow to stop anything.
        marathon("run", write("plain.cfg", config), *ALONE)
        values = table("plain.h5", group).iloc[0]
        bands = "".join(f"{n} = [{values[n] - 1e-4:f}, {values[n] + 1e-4:f}];" for n in wanted)
        marathon("run", write("a.cfg", config + f"design = {{ {bands} }};"), "--fresh", *ALONE)
        found = report("a.h5", "design").iloc[0]
        assert (found.verdict, found.trials) == ("undecided", 60)
        for name in wanted:
            assert found[name] == pytest.approx(values[name]), name
            assert found[f"{name}_low"] <= found[name] <= found[f"{name}_high"], name


def test_the_tutorial_finds_a_komi():
    marathon("run", reduced("reversi-komi", playouts="[1, 2]", step=2, trials=3000), *ALONE)
    ranking = report("reversi-komi.h5", "design")
    assert ranking.verdict[0] == "inside" and ranking.fairness[0] == "holds"
    assert ranking.set_index("variant").verdict["reversi komi=-5.5"] == "outside"
    effects = report("reversi-komi.h5", "design_effects")
    largest = effects.query("parameter == 'komi' and measure == 'score_first'").iloc[-1]
    assert largest.effect_high < -0.1


def test_the_tutorial_measures_the_swap_rule():
    marathon("run", reduced("hex-swap", size="[2, 3]", playouts="[100, 300]", trials=400), *ALONE)
    effects = report("hex-swap.h5", "design_effects")
    swap = effects.query("parameter == 'swap' and measure == 'score_first'").iloc[0]
    assert swap.comparisons == 4 and swap.effect_high < -0.2
    text = marathon("report", "hex-swap.h5", "--table", "design").stdout
    assert all(title in text for title in ["the best first", "Effects", "players get stronger"])
    grid = marathon("report", "hex-swap.h5", "--table", "design", "--rows", "size", "--columns", "swap")
    assert "swap=true" in grid.stdout and "Effects" not in grid.stdout


def test_a_value_that_never_meets_the_first_is_compared_with_one_that_it_does():
    config = """games = ( { game = "mnk"; height = 1; width = [2, 3]; line = 9; },
                          { game = "mnk"; height = 2; width = [4, 7, 5]; line = 9; } );
        agents = ( "random" ); pairing = "self_play"; trials = 2; measured = 0;"""
    marathon("run", write("full.cfg", config), *ALONE)
    effects = report("full.h5", "design_effects").query("measure == 'length_mean'")
    steps = [["'2", "'3", 1], ["'4", "'7", 6], ["'4", "'5", 2]]
    assert effects[["from", "to", "effect"]].values.tolist() == steps


def test_the_tables_serve_a_file_without_a_design():
    marathon("match", "mnk", "random", "random", "--trials", 2000, "-o", "m.h5", *ALONE)
    assert list(report("m.h5", "design").verdict) == ["outside"]
    assert report("m.h5", "design_effects").empty and report("m.h5", "design_budgets").empty
