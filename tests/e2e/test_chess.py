"""Chess against Stockfish and pgn-extract: its rules, books, tablebases and records."""

import ctypes.util
import gzip
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import data_path, marathon, table, write
from outside import entry, find_program

ADJUDICATED = 8
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

# Traps of en passant, castling and promotion. Many lines run through a drawn position.
HARD = [
    ("3k4/3p4/8/K1P4r/8/8/8/8 b - - 0 1", 5),
    ("8/8/4k3/8/2p5/8/B2P2K1/8 w - - 0 1", 5),
    ("8/8/1k6/2b5/2pP4/8/5K2/8 b - d3 0 1", 5),
    ("r3k2r/1b4bq/8/8/8/8/7B/R3K2R w KQkq - 0 1", 4),
    ("r3k2r/8/3Q4/8/8/5q2/8/R3K2R b KQkq - 98 1", 4),
    ("2K2r2/4P3/8/8/8/8/8/3k4 w - - 0 1", 5),
    ("8/P1k5/K7/8/8/8/8/8 w - - 0 1", 6),
    ("K1k5/8/P7/8/8/8/8/8 w - - 0 1", 6),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4),
]


def play(settings="", game="chess", agents='"random", "greedy"', trials=4, code=0, name="c"):
    write(
        f"{name}.cfg",
        f'trials = {trials}; measured = 0; games = ("{game}"); agents = ({agents});\n{settings}\n',
    )
    return marathon("run", f"{name}.cfg", "--workers", 0, code=code)


def openings_of(book, settings="", trials=4):
    """How each pair began, when the trials are cut to four moves."""
    Path("c.h5").unlink(missing_ok=True)
    play(f'openings = "{book}"; keep = "moves"; max_plies = 4; {settings}', trials=trials)
    return list(table("c.h5", "trials").moves[::2])


def stockfish_perft(positions, fischer=False):
    script = f"setoption name UCI_Chess960 value {str(fischer).lower()}\n"
    script += "".join(f"position fen {fen}\ngo perft {depth}\n" for fen, depth in positions)
    printed = subprocess.check_output([find_program("stockfish")], input=script, text=True)
    return [
        dict(re.findall(r"^(\w+): (\d+)$", part, re.M))
        for part in printed.split("Nodes searched")[:-1]
    ]


def our_perft(fen, depth, fischer=False):
    lines = marathon("perft", f"chess:chess960={fischer},fen={fen}", depth, "--divide").stdout
    return dict(line.split() for line in lines.splitlines()[:-1])


def extract(path, *flags):
    """What pgn-extract makes of a file, about which it must have nothing to say."""
    done = subprocess.run(
        [find_program("pgn-extract"), "-s", "-w100000", *flags, path], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_perft_agrees_with_stockfish_on_hard_positions():
    assert [our_perft(*position) for position in HARD] == stockfish_perft(HARD)


@pytest.mark.parametrize("fischer", [False, True])
def test_perft_agrees_with_stockfish_on_random_positions(fischer):
    play("max_plies = 120;", f"chess:chess960={fischer}", '"random", "greedy"', trials=10)
    positions = []
    for trial in range(0, 10, 2):
        fens = re.findall(r"^\S+/\S+ [wb] .*", marathon("replay", "c.h5", "--trial", trial).stdout, re.M)
        positions += [(fen, 3) for fen in fens[4:-1:19]]
    assert len(positions) > 10
    ours = [our_perft(*position, fischer) for position in positions]
    assert ours == stockfish_perft(positions, fischer)


def test_a_drawn_game_has_no_more_moves():
    assert marathon("perft", "chess", 1, "--moves", "Nf3 Nf6 Ng1 Ng8 " * 2).stdout == "0\n"


@pytest.mark.parametrize("game", ["chess", "chess:chess960=true"])
def test_pgn_extract_reads_back_the_same_games(game):
    play('keep = "moves";', game, '"random", { algorithm = "greedy"; name = "A \\"B\\""; }', 40)
    marathon("export", "c.h5", "-o", "c.pgn")
    text, trials = Path("c.pgn").read_text(), table("c.h5", "trials")
    assert max(map(len, text.splitlines())) < 100 and text.count('[White "A \\"B\\""]') == 20
    ours = [re.sub(r"\{.*?\}|\d+\.\.\.|\s+", "", part, flags=re.S) for part in text.split("\n\n")[1::2]]
    theirs = extract("c.pgn", "--notags", "-C", "--nobadresults").strip().split("\n\n")
    assert ours == [re.sub(r"\d+\.\.\.|\s+", "", part) for part in theirs]
    assert extract("c.pgn", "--checkmate").count("[Event ") == text.count(" mates}") > 0
    if game == "chess":
        moves = extract("c.pgn", "-Wuci", "--notags", "--noresults").lower().strip().split("\n\n")
        assert [line.strip() for line in moves] == list(trials.moves)
    else:
        starts = re.findall(r'FEN "(.*)"', text)
        assert starts[::2] == starts[1::2] and len(set(starts)) > 15


def test_export_plays_again_what_was_not_kept_and_guards_its_output():
    play('keep = "search"; opening_plies = 2;', name="kept")
    play('keep = "summary"; opening_plies = 2; name = "kept";')
    bare = lambda path: re.sub(r"\{.*?\}|\s", "", marathon("export", path).stdout, flags=re.S)
    assert bare("c.h5") == bare("kept.h5")
    assert marathon("export", "c.h5", "--trial", 3).stdout.count("[Event ") == 1
    assert "no such finished trial" in marathon("export", "c.h5", "--trial", 4, code=2).stderr
    assert "SGF for go" in marathon("export", "c.h5", "--format", "sgf", code=2).stderr
    assert "no match has" in marathon("export", "c.h5", "--where", "agent=uct", code=2).stderr
    for precious in "c.h5", "c.cfg", write("book.pgn", '[Event "?"]\n1. e4 *\n'):
        before = Path(precious).read_bytes()
        marathon("export", "c.h5", "-o", precious, code=2)
        assert Path(precious).read_bytes() == before
    for _ in range(2):
        marathon("export", "c.h5", "-o", "out.pgn")


def test_stockfish_plays_from_positions_and_its_searches_reach_the_pgn():
    write("b.epd", START.replace(" w ", " b ") + "\n6k1/8/6K1/8/8/8/8/R7 w - - hmvc 7; fmvn 60;\n")
    fish = entry(find_program("stockfish"), name="Fish", extra='protocol = "uci"; nodes = 500;')
    play('openings = "b.epd"; keep = "search";', agents=f'{fish}, "random"')
    marathon("export", "c.h5", "-o", "c.pgn")
    text = Path("c.pgn").read_text()
    assert extract("c.pgn").count("[SetUp ") == 4 and text.count("\n\n1... ") == 2
    assert re.search(r"\{[+-]\d+\.\d\d/\d+ \d\.\d{3}s, n=\d+\}", text)
    assert re.search(r"60\. Ra8# \{\+M1/\d+ [^}]*, White mates\} 1-0", text)


PGN = """My book

[Event "A \\"quoted\\" [name]"] [Site "Zürich"]
% passed over

1.e4 {a comment (with a bracket)
over two lines} c5!? $14 (1... e5 2. Nf3 (2. f4 {)}) Nc6) ; to the end (
2. Nf3 +- 2...d6 3. d4 1/2-1/2
[FEN "4k2r/p7/8/8/8/8/P7/R3K3 b Qk - 3 20"]
20... 0-0 21. O-O-O a6 a3 *
"""


def test_a_pgn_book_is_read_as_people_have_it():
    wanted = ["e2e4 c7c5 g1f3 d7d6", "[4k2r/p7/8/8/8/8/P7/R3K3 b Qk - 3 20] e8g8 e1c1 a7a6 a2a3"]
    write("b.pgn", PGN)
    Path("b.PGN.gz").write_bytes(gzip.compress(PGN[:90].encode()) + gzip.compress(PGN[90:].encode()))
    with zipfile.ZipFile("b.pgn.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("b.pgn", PGN.replace("\n", "\r\n").encode("cp1252"))
    for name in "b.pgn", "b.PGN.gz", "b.pgn.zip":
        assert openings_of(name) == wanted
    write("whole.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n")
    assert "whole.pgn:1: this opening ends" in play('openings = "whole.pgn";', code=2).stderr
    assert openings_of("whole.pgn", "book = { plies = 2; };")[0].startswith("f2f3 e7e5 ")


def test_a_random_order_takes_each_line_once_and_is_part_of_the_experiment():
    write("b.epd", "".join(START[:-1] + f"{number}\n" for number in range(1, 31)))
    numbers = lambda settings: [
        int(re.search(r"(\d+)\]", moves)[1]) for moves in openings_of("b.epd", settings, 60)
    ]
    assert numbers("") == list(range(1, 31))
    shuffled = numbers('book = { order = "random"; };')
    assert sorted(shuffled) == list(range(1, 31)) != shuffled
    assert numbers('book = { order = "random"; }; seed = 2;') != shuffled
    refusal = play('openings = "b.epd"; max_plies = 4; seed = 2;', code=2).stderr
    assert "another order or depth of the book" in refusal


def test_a_long_book_is_checked_whole_for_each_new_variant():
    write("bad.epd", f"{START}\n" * 12000 + START.replace("RNBQK", "RNBQ1") + "\n")
    refusal = play('openings = "bad.epd";', code=2).stderr
    assert "bad.epd:12001: " in refusal and "White has 0 kings" in refusal
    assert not Path("c.h5").exists()
    # The last line is good for one variant only.
    write("b.epd", f"{START}\n" * 12000 + "rk6/8/8/8/8/8/8/5KR1 w Kq -\n")
    play('openings = "b.epd";', "chess:chess960=true")
    assert "b.epd:12001: " in play('openings = "b.epd";', 'chess:chess960=true", "chess', code=2).stderr


def test_fastchess_books_open():
    assert openings_of(data_path("chess/openings.pgn"))[1] == "c2c4 c7c5 g1f3 b8c6"
    first = data_path("chess/openings.epd").read_text().splitlines()[0]
    assert openings_of(data_path("chess/openings.epd"))[0].startswith(f"[{first}]")


def test_tablebases_end_games_that_they_know():
    if not ctypes.util.find_library("fathom"):
        pytest.skip("needs libfathom1")
    shutil.copytree(data_path("chess/syzygy"), "tb")
    write(
        "b.epd",
        "8/8/8/4k3/8/8/8/KQ6 b - -\n"  # White wins
        "k7/8/8/8/8/8/P7/K7 w - -\n"  # a rook's pawn draws
        "8/8/8/8/8/4k3/4p3/K7 w - -\n"  # Black wins
        "7k/8/8/8/8/8/r7/K6n w - - 5 9\n",  # four pieces, for which there is no table
    )
    settings = 'openings = "b.epd"; adjudicate = { tablebases = "tb"; };'
    play(settings, trials=8)
    trials = table("c.h5", "trials")
    assert list(trials.end[:6]) == [ADJUDICATED] * 6 and min(trials.length[6:]) > 0
    text = marathon("export", "c.h5").stdout
    assert re.findall(r'Result "(.*)"', text)[:6:2] == ["1-0", "1/2-1/2", "0-1"]
    assert "{White wins by adjudication: the Syzygy" in text
    extract(write("c.pgn", text))
    Path("tb").rename("moved")
    assert "cannot read the tablebases" in play(settings, code=2).stderr
    play(settings.replace("tb", "moved"), trials=10)
    Path("moved/KPvK.rtbw").unlink()
    assert "other rules of adjudication" in play(settings.replace("tb", "moved"), code=2).stderr
