"""First moves, sites, endings and depth, against counts made here from the stored moves."""

import json
import math
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import h5py
import pytest
from browser import chromium
from harness import ROOT, assert_same_results, forge, marathon, table, write
from test_plugins import build
from test_report_page import Page, figures_of

QUICK = 'pairing = "self_play"; measured = "all"; referee = { playouts = 1; };'


def played(config, path="a.h5", workers=0):
    marathon("run", write("playtest.cfg", config), "-o", path, "--workers", workers)
    return path


def rows(path, name, *flags):
    return json.loads(marathon("report", path, "--table", name, "--format", "json", *flags).stdout)


def said(path, *flags):
    return " ".join(marathon("report", path, *flags).stdout.split())


def mean(values):
    return pytest.approx(sum(values) / len(values), abs=1e-8)


def test_the_tables_count_what_the_stored_trials_hold():
    path = played(f'{QUICK} games = "mnk"; agents = "random"; trials = 400; keep = "moves";')
    firsts, sites, ends = defaultdict(list), defaultdict(list), Counter()
    for trial in table(path, "trials").itertuples():
        score = (1 + (trial.result if trial.first == 0 else -trial.result)) / 2
        moves = trial.moves.split()
        firsts[moves[0]].append(score)
        for ply, move in enumerate(moves):
            sites[move].append(1 - score if ply % 2 else score)
        ends["Draw" if score == 0.5 else "LineWin"] += 1
    for name, key, expected in ("first_moves", "move", firsts), ("sites", "site", sites):
        found = rows(path, name)
        assert {row[key]: (row["trials"], row["score"], row["share"]) for row in found} == {
            site: (len(scores), mean(scores), pytest.approx(len(scores) / 400))
            for site, scores in expected.items()
        }
        assert all(row["score_low"] < row["score"] < row["score_high"] for row in found)
    *endings, placement = rows(path, "endings")
    assert {row["name"]: row["trials"] for row in endings} == ends
    assert (placement["name"], placement["moves_per_trial"]) == (
        "AddDecision",
        mean(list(table(path, "trials").length)),
    )


PIECES = dict(p="pawn", n="knight", b="bishop", r="rook", q="queen", k="king")


def chess_kinds(moves):
    """All but checks, from a board that knows no rule."""
    board = {f"{file}{rank}": "p" for file in "abcdefgh" for rank in "27"}
    board |= {f"{file}{rank}": piece for file, piece in zip("abcdefgh", "rnbqkbnr") for rank in "18"}
    for move in moves.split():
        source, target, promotion = move[:2], move[2:4], move[4:]
        piece = board.pop(source)
        yield PIECES[piece]
        if piece == "p" and source[0] != target[0] and target not in board:
            board[target] = board.pop(target[0] + source[1])
            yield "en passant"
        if piece == "k" and source[0] + target[0] in ("eg", "ec"):
            corner, beside = "hf" if target[0] == "g" else "ad"
            board[beside + source[1]] = board.pop(corner + source[1])
            yield "castling"
        yield from ["capture"] * (target in board) + ["promotion"] * len(promotion)
        yield from ["underpromotion"] * (promotion not in ("", "q"))
        board[target] = promotion or piece


def test_the_names_of_chess_agree_with_its_moves_and_its_pgn():
    path = played(f'{QUICK} games = "chess"; agents = "random"; trials = 40; keep = "moves";')
    counts = Counter(kind for moves in table(path, "trials").moves for kind in chess_kinds(moves))
    marathon("export", path, "--format", "pgn", "-o", "a.pgn")
    pgn = " ".join(Path("a.pgn").read_text().split())
    counts["check"] = len(re.findall(r"[1-8QRBNO][+#]", pgn))
    counts["checkmate"] = len(re.findall(r"[1-8QRBNO]#", pgn))
    for name in "stalemate", "insufficient material", "fifty moves", "repetition":
        counts[name] = len(re.findall(r"Draw by (3-fold )?" + name.replace(" mat", " mating mat"), pgn))
    found = rows(path, "endings")
    assert len(found) == 17
    for row in found:
        count = row["trials"] if row["kind"] == "ending" else round(40 * row["moves_per_trial"])
        assert (count, row["never"]) == (counts[row["name"]], count == 0), row["name"]


def test_each_seat_count_and_stakes_get_the_first_seats_own_figure():
    games = '"slide:width=2,height=2", "kuhn:players=3", "leduc", "pig:players=8,target=6", "hearts"'
    path = played(f'{QUICK} games = ( {games} ); agents = "random"; trials = 48; max_plies = 70;')
    matches, seats = rows(path, "matches"), table(path, "seats")
    firsts, endings = rows(path, "first_moves"), rows(path, "endings")
    for number, match in enumerate(matches):
        mine = [row for row in firsts if row["variant"] == match["variant"] and row["trials"]]
        assert "(other)" not in [row["move"] for row in mine]
        ends = [row for row in endings if (row["variant"], row["kind"]) == (match["variant"], "ending")]
        assert sum(row["trials"] for row in ends) == 48
        if match["stakes"]:
            column, expected = "payoff", seats[seats.match == number].payoff.iloc[0]
        else:
            column, expected = "score", match["solved_share" if match["seats"] == 1 else "score_first"]
        # In Hearts another seat may begin.
        for part in [ends] if match["variant"] == "hearts" else [mine, ends]:
            total = sum(row["trials"] * row[column] for row in part if row["trials"])
            assert total / 48 == pytest.approx(expected), match["variant"]


GROWN = f"""{QUICK} games = ( "hex:size=3,swap=true", "kuhn:players=3", "mill" ); opening_plies = 1;
    agents = ( "random", "ismcts:playouts=2" ); max_plies = 30; trials = %d;"""


def test_workers_growth_and_merged_shards_give_the_same_file():
    whole = played(GROWN % 36, "whole.h5", workers=2)
    played(GROWN % 12, "grown.h5")
    assert_same_results(whole, played(GROWN % 36, "grown.h5"))
    for shard in 1, 2:
        marathon("run", "playtest.cfg", "-o", f"{shard}.h5", "--shard", f"{shard}/2", "--workers", 0)
    marathon("merge", "1.h5", "2.h5", "-o", "merged.h5")
    assert_same_results(whole, "merged.h5")
    assert len(table(whole, "playtest/tallies")) > 100


def test_trials_that_were_measured_without_playtesting_are_left_out_with_the_remedy():
    config = f'{QUICK} games = "nim"; agents = "random"; trials = %d;'
    with h5py.File(played(config % 10), "r+") as file:
        del file["playtest"]
    assert "Left out: 10 trials" in said("a.h5", "--table", "endings")
    played(config % 30)
    assert sum(row["trials"] for row in rows("a.h5", "first_moves")) == 20
    assert "Left out: 10 trials" in said("a.h5", "--table", "endings")
    played((config % 30).replace('"all"', "0"))
    assert "No trial was measured" in said("a.h5", "--table", "sites")
    assert_same_results(played(config % 30), played(config % 30, "fresh.h5"))


@pytest.mark.parametrize(
    "name, value",
    [
        ("legend", 5),
        ("sites/legend", 1),
        ("sites/shape", 9),
        ("sites/x", math.nan),
        ("links/to", 99),
        ("names/topic", 77),
        ("names/bin", -5),
        ("tallies/measure", 6),
        ("tallies/match", 3),
    ],
)
def test_a_legend_that_makes_no_sense_is_refused(name, value):
    played(f'{QUICK} games = "mill"; agents = "random"; trials = 2; max_plies = 4;')
    forge("a.h5", f"playtest/{name}", value)
    assert "is damaged: /playtest" in marathon("report", "a.h5", "--html", "-", code=2).stderr


def test_the_findings_name_what_is_known_of_small_games():
    # The centre wins Hex on three by three, and random play makes a line long before a board fills.
    games = '"hex:size=3", "yavalath:size=5"'
    text = said(played(f'{QUICK} games = ( {games} ); agents = "random"; trials = 600;'))
    assert "The opening b2 is too strong on hex" in text
    assert 'A rule may be dead on yavalath: the ending "full board" never came up in 600' in text
    assert all(finding in text for finding in figures_of("a.h5")["findings"])
    # No choice matters where each move takes one stone.
    config = 'games = "nim:heaps=5,take=1"; agents = ( "uct:playouts=4", "random" ); trials = 1000;'
    assert "hardly wins" not in said(played(config, "b.h5"))  # its trials are all one game
    config = config.replace("heaps=5", "heaps=5 4 6")
    assert "Skill hardly wins nim: uct scores only 50.0%" in said(played(config, "c.h5"))


def test_a_design_search_holds_depth_and_fairness_against_their_own_matches():
    path = played(
        """games = ( "connect4:width=5", "nim:heaps=5 4 6,take=1", "pig:players=3,target=8" );
        agents = "ismcts:playouts=16"; measured = 0; trials = 900;
        design = { depth = [25, 2000]; draw_share = [0, 0.6]; };"""
    )
    depths = {row["variant"]: row for row in rows(path, "depth")}
    design = {row["variant"]: row for row in rows(path, "design")}
    assert (design["connect4"]["verdict"], design["nim"]["verdict"]) == ("inside", "outside")
    for match in rows(path, "matches"):
        if match["agent_a"] != match["agent_b"]:
            elo = 400 * math.log10(match["score_a"] / (1 - match["score_a"]))
            assert depths[match["variant"]]["depth"] == pytest.approx(elo, abs=1e-6)
            assert design[match["variant"]]["depth"] == pytest.approx(elo, abs=1e-6)
    assert len(depths) == 3


def test_depth_is_a_gain_in_payoff_with_stakes_and_in_share_solved_alone():
    path = played(
        """games = ( "kuhn", "slide:width=3,height=2" ); measured = 0; trials = 40; max_plies = 20;
        agents = ( { algorithm = "ismcts"; playouts = [2, 32]; } );"""
    )
    kuhn, less, more = rows(path, "matches")
    assert [(row["agent"], row["depth"], row["gain"]) for row in rows(path, "depth")] == [
        ("ismcts playouts=32", None, pytest.approx(-2 * kuhn["payoff_a"] / 4)),
        ("ismcts playouts=32", None, pytest.approx((more["solved_share"] - less["solved_share"]) / 4)),
    ]


def test_python_has_the_frames():
    played(f'{QUICK} games = "mnk"; agents = "random"; trials = 20;')
    script = f"""import sys; sys.path.insert(0, {str(ROOT / "python")!r}); import marathon
r = marathon.load("a.h5")
print(r.first_moves.trials.sum(), len(r.sites), r.endings.name[0], r.depth.depth.size, r.sites.payoff.dtype)"""
    done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["20", "9", "LineWin", "0", "float64"], done.stderr


def test_the_page_draws_the_board_from_the_file_alone():
    shutil.copy(ROOT / "conf/rules/connect4.rules", ".")
    plugin = Path(build())
    games = '"chomp", { name = "mine"; game = "rules"; file = "connect4.rules"; }, "breakthrough", "kuhn"'
    played(f'{QUICK} plugins = ["{plugin}"]; games = ( {games} ); agents = "random"; trials = 30;')
    plugin.unlink()
    with chromium() as driver:
        page = Page(driver, "a.h5")
        assert "chomp, random" in page.texts("option", page.card("First moves"))
        card = page.card("First moves on the board")
        for variant in "mine", "breakthrough":
            page.choose(card, variant)
            tips = driver.execute_script(
                "return [...arguments[0].querySelectorAll('[data-tip]')].map(e => e.dataset.tip)", card
            )
            tried = [row for row in rows("a.h5", "first_moves", "--where", f"variant={variant}") if row["trials"]]
            assert {tip.split()[0]: tip.split()[1] for tip in tips if "\n" in tip} == {
                row["move"]: f"{100 * row['score']:.1f}%" for row in tried
            }
