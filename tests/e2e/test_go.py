"""Go against GNU Go: its rules, dead stones, books and records."""

import re
import subprocess
from pathlib import Path

from harness import ROOT, marathon, table, write
from outside import entry, find_program, mock

# White's stone on b2 is dead. Counted as it stands, White leads by 15.5; without it, Black by 6.5.
DEAD_STONE = "(;SZ[7]AB[da:dg]AW[ea:eg][bf]PL[B])"
SPEC = "go:size=7,komi=0.5"


def play(agents, game=SPEC, settings="", trials=2):
    write(
        "g.cfg",
        f'trials = {trials}; measured = 0; keep = "moves"; games = ("{game}"); '
        f"agents = ({agents});\n{settings}\n",
    )
    marathon("run", "g.cfg", "--workers", 0, "--fresh")
    return table("g.h5", "trials")


def gnugo(script):
    """Its replies. It must refuse nothing, and complain of nothing."""
    words = [find_program("gnugo"), "--mode", "gtp", "--chinese-rules", "--positional-superko"]
    done = subprocess.run(words, input=script, capture_output=True, text=True, check=True)
    replies = done.stdout.split("\n\n")[:-1]
    assert all(reply.startswith("=") for reply in replies) and not done.stderr
    return [reply[1:].strip() for reply in replies]


def gnugo_entry(name, level):
    arguments = ["--mode", "gtp", "--level", level]
    return entry(find_program("gnugo"), arguments, name, 'protocol = "gtp";')


def test_legal_moves_are_gnugos():
    for size, stride in (3, 2), (5, 5), (9, 23):
        for line in play('"random", "greedy"', f"go:size={size}").moves:
            moves, script, ours = line.split(), f"boardsize {size}\nclear_board\n", []
            for made, move in enumerate(moves):
                colour = "bw"[made % 2]
                if made % stride == 0:
                    script += f"all_legal {colour}\n"
                    listed = marathon(
                        "perft", f"go:size={size}", 1, "--divide", "--moves", " ".join(moves[:made])
                    ).stdout
                    ours.append((made, set(re.findall(r"^[a-z]\d+", listed, re.M))))
                script += f"play {colour} {move}\n"
            replies = gnugo(script)[2:]
            for asked, (made, legal) in enumerate(ours):
                assert set(replies[made + asked].lower().split()) == legal


def test_gnugo_reads_back_its_games_and_scores_them_alike():
    write("b.sgf", "(;SZ[7];B[dd]C[a \\] (;B[aa\\])](;W[dc])(;W[cc]))\n(;SZ[7]HA[2]AB[cc][ee])")
    agents = f'{gnugo_entry("Strong", 1)}, {gnugo_entry("Weak", 0)}'
    trials = play(agents, settings='openings = "b.sgf";', trials=4)
    assert trials.moves[0].startswith("d4 d5 ") and trials.moves[2].startswith("[......./")
    for trial in range(4):
        marathon("export", "g.h5", "--trial", trial, "-o", "game.sgf")
        result = re.search(r"RE\[(.*?)\]", Path("game.sgf").read_text())[1]
        _, komi, score = gnugo("loadsgf game.sgf\nget_komi\nfinal_score\n")
        assert komi == "0.5" and (result == score or result[2:] == "R")


def test_an_export_is_a_book_of_the_same_games():
    write("b.sgf", DEAD_STONE)
    first = play('"random", "greedy"', settings='openings = "b.sgf"; max_plies = 9;').moves
    marathon("export", "g.h5", "-o", "again.sgf")
    again = play('"random", "greedy"', settings='openings = "again.sgf"; max_plies = 9;', trials=4)
    assert list(again.moves[::2]) == list(first)


def results_with_a_dead_stone(agent):
    write("b.sgf", DEAD_STONE)
    passer = mock(script=ROOT / "tests/e2e/mocks/go_engine.py", name="Z", extra='protocol = "gtp";')
    play(f"{agent}, {passer}", settings='openings = "b.sgf";')
    return re.search(r"PB\[A\]PW\[Z\]RE\[(.*?)\]", marathon("export", "g.h5").stdout)[1]


def test_a_dead_stone_does_not_decide_the_game():
    def passer(*commands):
        script = ROOT / "tests/e2e/mocks/go_engine.py"
        return mock(*commands, script=script, name="A", extra='protocol = "gtp";')

    assert results_with_a_dead_stone(passer()) == "W+15.5"
    assert results_with_a_dead_stone(gnugo_entry("A", 1)).startswith("B+")
    assert results_with_a_dead_stone(passer("final_status_list")).startswith("B+")
