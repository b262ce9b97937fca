"""The concepts that games declare, against Ludii's table and through resuming and merging."""

import re

import pandas as pd
from harness import ROOT, assert_same_results, data_path, marathon, table, write

CLASSICS = {
    "Tic-Tac-Toe": "mnk",
    "Connect Four": "connect4",
    "Gomoku": "mnk:width=15,height=15,line=5",
    "Hex": "hex:swap=true",
    "Reversi": "reversi",
    "Breakthrough": "breakthrough",
    "Nine Men's Morris": "mill",
    "Amazons": "amazons",
    "Kalah": "kalah",
    "Dots and Boxes": "dots:width=8,height=8",
    "Yavalath": "yavalath:swap=true",
    "Nim": "nim",
}


def play(specs, output, *words):
    games = ", ".join(f'"{spec}"' for spec in specs)
    config = f'trials = 2; measured = 0; pairing = "self_play"; games = ({games}); agents = ("random");'
    marathon("run", write("run.cfg", config), "-o", output, "--workers", 0, *words)
    return stored(output)


def stored(path):
    concepts = table(path, "static_concepts").drop(columns="variant")
    return concepts.set_index(table(path, "variants").spec)


def listed():
    lines = [line.split() for line in marathon("list", "concepts").stdout.splitlines()]
    return pd.DataFrame([line[:3] for line in lines], columns=["name", "kind", "category"]).set_index("name")


def test_names_and_categories_are_ludiis():
    ludii = pd.read_csv(data_path("ludii/concept_ids.csv")).set_index("name")
    ours = listed()
    assert set(ours.query("kind == 'static'").index) <= set(ludii.index)
    both = ours.join(ludii, how="inner")
    assert both.category.to_dict() == both.type.to_dict()
    assert (both.kind == "static").equals(both.computation == "Compilation")


def test_the_manual_lists_every_difference_from_ludii():
    names = pd.read_csv(data_path("ludii/concept_ids.csv"), dtype=str).set_index("id")["name"]
    ludii = pd.read_csv(data_path("ludii/game_concept_matrix_allconcepts_new.csv"), index_col=0)
    ours = play(CLASSICS.values(), "run.h5").set_axis(CLASSICS)
    differs = ours != ludii.rename(columns=names).loc[ours.index, ours.columns].fillna(0)
    page = (ROOT / "docs/reference/concepts.md").read_text()
    manual = page.split("### Static concepts beside Ludii's")[1]
    rows = {line.split("|")[1].strip(): line for line in manual.splitlines() if line.startswith("|")}
    for game, row in differs.iterrows():
        assert set(re.findall(r"`([A-Z]\w+)`", rows.get(game, ""))) == set(row[row].index), game


def test_concepts_follow_the_parameters():
    specs = ["mnk", "mnk:misere=true,width=4", "hex:swap=true", "reversi:komi=0.5", "pig", "slide", "tetris"]
    concepts = play(specs, "run.h5")
    assert list(concepts.columns.sort_values()) == sorted(listed().query("kind == 'static'").index)

    def having(name):
        return list(concepts.index[concepts[name] == 1])

    assert having("LineLoss") == having("Misere") == [specs[1]]
    assert having("SpaceEnd") == [*specs[:3], "slide"]
    assert having("SwapOption") == having("DiamondShape") == ["hex:swap=true"]
    assert having("InitialScore") == ["reversi:komi=0.5"]
    assert having("Stochastic") == ["pig", "slide", "tetris"]
    assert (having("Dice"), having("Puzzle"), having("Simultaneous")) == (["pig"], ["slide"], ["tetris"])
    assert list(concepts.NumColumns[:4]) == [3, 4, 11, 8]


def test_the_lowest_score_winning_is_a_scoring_win_as_in_ludii():
    concepts = play(["reversi:misere=true,size=4"], "run.h5").iloc[0]
    assert (concepts.ScoringWin, concepts.ScoringLoss, concepts.Misere) == (1, 0, 1)


def test_a_rule_file_has_only_the_derived_concepts():
    concepts = play([f"rules:file={ROOT}/conf/rules/connect4.rules"], "run.h5").iloc[0]
    assert (concepts.NumColumns, concepts.NumRows, concepts.TwoPlayer) == (7, 6, 1)
    assert pd.isna(concepts.LineWin)


def test_a_rule_file_has_the_moves_that_play_shows_and_declares_the_rest():
    rules = ROOT / "conf/rules"
    write("mine.rules", "[BOARD]\nconcepts=Line, LineWin\n" + (rules / "connect4.rules").read_text())
    specs = [f"rules:file={path}" for path in (rules / "connect4.rules", rules / "reversi.rules", "mine.rules")]
    plain, reversi, declared = (row for _, row in play(specs, "run.h5").iterrows())
    assert plain.AddDecision == reversi.Flip == reversi.MovesEffects == 1
    assert plain[["Flip", "PassDecision", "RemoveEffect", "MovesEffects", "Capture"]].isna().all()
    assert list(declared[["AddDecision", "LineEnd", "Flip", "ReachWin"]]) == [1, 1, 0, 0]
    write("mine.rules", "concepts=LineWon\n" + (rules / "connect4.rules").read_text())
    assert 'did you mean "LineWin"' in marathon("check", "run.cfg", code=2).stderr


def test_concepts_survive_resuming_and_merging():
    whole = play(["mnk", "kalah", "nim"], "whole.h5")
    play(["nim", "mnk"], "grown.h5")
    play(["mnk", "kalah", "nim"], "grown.h5")
    assert_same_results("whole.h5", "grown.h5")
    assert play(["mnk"], "grown.h5").equals(whole)
    play(["mnk"], "one.h5")
    play(["kalah", "nim"], "other.h5")
    marathon("merge", "one.h5", "other.h5", "-o", "merged.h5")
    assert stored("merged.h5").equals(whole)
