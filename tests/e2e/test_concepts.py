"""Swings and concepts against a naive second implementation, which follows the kept moves."""

import math
import re
import statistics
from collections import namedtuple
from itertools import groupby, pairwise

import numpy as np
import pytest
from harness import ROOT, marathon, table, write

# `moves` maps each legal move's text to its tags, distance and next board.
State = namedtuple("State", "board player moves")
Move = namedtuple("Move", "tags distance board")
SIZE = 6
CELLS = [(x, y) for x in range(SIZE) for y in range(SIZE)]
WAYS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
TAGS = ["AddDecision", "AddEffect", "Flip", "PassDecision", "StepDecision", "Sow"]
TAGS += ["StepDecisionToEmpty", "StepDecisionToEnemy", "RemoveEffect", "ReplacementCapture"]


def name(cell):
    return f"{chr(ord('a') + cell[0])}{cell[1] + 1}"


def reversi_moves(board, player):
    moves = {}
    for x, y in set(CELLS) - set(board):
        flips = []
        for dx, dy in WAYS:
            run = 1
            while board.get((x + run * dx, y + run * dy)) == 1 - player:
                run += 1
            if board.get((x + run * dx, y + run * dy)) == player:
                flips += [(x + i * dx, y + i * dy) for i in range(1, run)]
        if flips:
            after = board | dict.fromkeys([(x, y), *flips], player)
            moves[name((x, y))] = Move({"AddDecision", "AddEffect", "Flip"}, 0, after)
    return moves or {"pass": Move({"PassDecision"}, 0, board)}


def breakthrough_moves(board, player):
    moves = {}
    for x, y in [cell for cell in board if board[cell] == player]:
        for dx in (-1, 0, 1):
            to = (x + dx, y + 1 - 2 * player)
            if to in CELLS and (to not in board or (dx and board[to] != player)):
                capture = {"StepDecisionToEnemy", "RemoveEffect", "ReplacementCapture"}
                tags = {"StepDecision"} | (capture if to in board else {"StepDecisionToEmpty"})
                after = {cell: owner for cell, owner in board.items() if cell != (x, y)}
                moves[name((x, y)) + name(to)] = Move(tags, 1, after | {to: player})
    return moves


RULES = {
    "reversi": (reversi_moves, {(2, 2): 1, (3, 3): 1, (2, 3): 0, (3, 2): 0}),
    "breakthrough": (breakthrough_moves, {c: int(c[1] > 2) for c in CELLS if c[1] not in (2, 3)}),
}


def follow(game, texts):
    legal, board = RULES[game]
    states = []
    for ply, text in enumerate(texts):
        states.append(State(board, ply % 2, legal(board, ply % 2)))
        board = states[-1].moves[text].board
    return [*states, State(board, None, {})]


def aggregates(family, series):
    steps = [b - a for a, b in pairwise(series)]
    signs = [int(np.sign(step)) for step in steps]
    series = series or [0]
    per_step = 1 / max(len(steps), 1)
    odd = family == "BranchingFactor"
    values = {
        "Average": np.mean(series),
        "Median": statistics.median_high(series),
        "Maximum": max(series),
        "Minimum": min(series),
        "Variance": np.var(series),
        "ChangeAverage": sum(steps) * per_step,
        "ChangeSign": sum(signs) * per_step,
        "ChangeLineBestFit": np.polyfit(range(len(series)), series, 1)[0] if steps else 0,
        "ChangeNumTimes" + "n" * odd: sum(sign != 0 for sign, _ in groupby(signs)) * per_step,
        "Change" * odd + "MaxIncrease": max([0, *steps]),
        "Change" * odd + "MaxDecrease": min([0, *steps]),
    }
    return {family + suffix: value for suffix, value in values.items()}


def board_concepts(states, texts):
    length = len(texts)
    branching = [len(state.moves) for state in states[:-1]]
    distances = [state.moves[text].distance for state, text in zip(states, texts, strict=False)]
    covered = len({cell for state in states for cell in state.board})
    boards = {frozenset(state.board.items()) for state in states}
    concepts = {
        "DurationMoves": length,
        "DurationTurns": length,
        "DecisionMoves": np.mean([b > 1 for b in branching]),
        "GameTreeComplexity": length * math.log10(np.mean(branching)),
        "StateTreeComplexity": len(CELLS) * math.log10(3),
        "BoardCoverageDefault": covered / len(CELLS),
        "BoardCoverageFull": covered / (SIZE**2 + (SIZE + 1) ** 2 + 2 * SIZE * (SIZE + 1)),
        "PositionalRepetition": 1 - len(boards) / len(states),
        "NumStartComponentsPerPlayer": len(states[0].board) / 2,
    }
    for tag in TAGS:
        shares = [np.mean([tag in m.tags for m in state.moves.values()]) for state in states[:-1]]
        concepts[tag + "Frequency"] = np.mean(shares)
    return (
        concepts
        | aggregates("BoardSitesOccupied", [len(state.board) / len(CELLS) for state in states])
        | aggregates("PieceNumber", [len(state.board) for state in states])
        | aggregates("BranchingFactor", branching)
        | aggregates("DecisionFactor", [b for b in branching if b > 1])
        | aggregates("MoveDistance", [d for d in distances if d])
    )


def value_concepts(values):
    """`values` are the first player's, and end with the outcome."""
    both = [(value, -value) for value in values]
    winners = [player for player in (0, 1) if both[-1][player] >= 0]
    running = both[:-1]
    threshold = max([e[p] for e in running for p in (0, 1) if p not in winners], default=-1)
    decided = [any(e[p] > threshold for p in winners) for e in running]
    leaders = [{p for p in (0, 1) if e[p] == max(e)} for e in running]
    return (
        {
            "AdvantageP1": (values[-1] + 1) / 2,
            "Completion": len(winners) == 1,
            "Drawishness": len(winners) == 2,
            "LeadChange": len(list(groupby(leaders))) / len(running),
            "Stability": np.var(running, axis=0).sum(),
            "DecisivenessThreshold": threshold,
            "DecisivenessMoves": [*decided, True].index(True) / len(running),
        }
        | aggregates("StateEvaluationDifference", [max(e) - min(e) for e in both])
        | aggregates("MoveEvaluation", [e[ply % 2] for ply, e in enumerate(both[1:])])
        | aggregates("Drama", [max(e) - np.mean([e[p] for p in winners]) for e in running])
    )


def swings(leads, margin):
    return max(len(list(groupby(lead > 0 for lead in leads[1:] if abs(lead) > margin))) - 1, 0)


def measure_reversi(trial):
    states = follow("reversi", trial.moves.split())
    leads = [sum(1 - 2 * owner for owner in state.board.values()) for state in states]
    values = [lead / len(CELLS) for lead in leads[:-1]] + [np.sign(leads[-1])]
    assert trial.swings == swings(leads, 0)
    return (
        board_concepts(states, trial.moves.split())
        | value_concepts(values)
        | aggregates("ScoreDifference", [abs(lead) for lead in leads])
        | {"ScoringEndFrequency": 1, "ScoringDrawFrequency": leads[-1] == 0}
    )


def measure_breakthrough(trial):
    """With 100 playouts, the two decimals that `replay` prints are the referee's exact values."""
    shown = marathon("replay", "run.h5", "--trial", trial.trial, "--brief").stdout
    values = [float(value) for value in re.findall(r" value ([-+]\S+)", shown)]
    assert values[-1] == (-trial.result if trial.first else trial.result)
    assert trial.swings == swings(values, 0.15) == shown.count("SWING")
    states = follow("breakthrough", trial.moves.split())
    return (
        board_concepts(states, trial.moves.split())
        | value_concepts(values)
        | aggregates("ScoreDifference", [])
        | {"ReachWinFrequency": trial.moves[-1] in "16", "LineEndFrequency": 0}
    )


@pytest.mark.parametrize(
    ("game", "trials", "measure"),
    [
        ("reversi:size=6", 60, measure_reversi),
        ("breakthrough:width=6,height=6", 12, measure_breakthrough),
    ],
)
def test_concepts_equal_those_of_a_naive_implementation(game, trials, measure):
    config = f"""games = ("{game}"); agents = ("uct:playouts=4", "random"); trials = {trials};
                 opening_plies = 2; keep = "moves"; referee = {{ playouts = 100; }};"""
    marathon("run", write("run.cfg", config), "--workers", 0)
    rows = table("run.h5", "trials")
    samples = [measure(trial) for trial in rows.itertuples()]
    expected = {key: np.mean([sample[key] for sample in samples]) for key in samples[0]}
    utilities = [2 * sample["AdvantageP1"] - 1 for sample in samples]
    expected["Balance"] = 1 - abs(np.mean(utilities))
    expected["OutcomeUniformity"] = 1 - np.var(utilities, ddof=1)
    expected["DurationTurnsStdDev"] = np.std(rows.length)
    concepts = table("run.h5", "concepts").iloc[0]
    assert len(expected) > 125
    assert concepts[list(expected)].to_dict() == pytest.approx(expected, abs=1e-7)

    match = table("run.h5", "matches").iloc[0]
    length = rows.length.mean()
    assert rows.swings.sum() > 0
    assert match.gr_swing == pytest.approx(math.sqrt(rows.swings.mean()) / length)
    assert match.gr_board == pytest.approx(math.sqrt(expected["BranchingFactorAverage"]) / length)


def test_the_manual_names_every_concept():
    marathon("match", "mnk", "random", "greedy", "--trials", 2, "--workers", 0, "-o", "run.h5")
    words = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/concepts.md").read_text()))
    endings = "|".join(sorted(words | {"(End|Win|Loss|Draw)Frequency", "Frequency"}))
    for concept in table("run.h5", "concepts").columns.drop("match"):
        starts = [word for word in words if concept.startswith(word)]
        assert any(re.fullmatch(f"{start}({endings})?", concept) for start in starts), concept
