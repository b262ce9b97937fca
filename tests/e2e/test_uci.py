"""UCI at both ends, what all protocols promise, adjudication and the values of moves."""

import re
import subprocess
import time
from pathlib import Path

import pytest
from engines import ADJUDICATED, WANDERING, installed, scripted, stockfish
from harness import MARATHON, assert_same_results, marathon, table, write
from outside import PROTOCOL, RULES, config, entry, journal_env, play, requests

CAPPED = 1
BLACK_TO_MOVE = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 30"


def duel(*words, extra="", game="chess", settings="", **options):
    """The same script in both seats. Returns the first trial."""
    engines = [scripted(*words, f"is={name}", name=name, extra=settings, **options) for name in "AB"]
    Path("e.h5").unlink(missing_ok=True)
    play(config(*engines, games=[game], extra=extra))
    return table("e.h5", "trials").iloc[0]


def test_the_requests_are_those_of_uci():
    write("book.epd", BLACK_TO_MOVE)
    settings = 'nodes = 9; options = ( ("style", "all out") );'
    duel(moves=["g8f6", "g1f3"], settings=settings, extra='openings = "book.epd"; max_plies = 2;')
    sent = requests()
    start = sent.index(f"position fen {BLACK_TO_MOVE}")
    assert sent[start - 5 : start + 3] == [
        *["uci", "setoption name style value all out", "isready", "ucinewgame", "isready"],
        *[f"position fen {BLACK_TO_MOVE}", "isready", "go nodes 9"],
    ]
    assert f"position fen {BLACK_TO_MOVE} moves g8f6" in sent
    duel(extra="max_plies = 2;")
    assert "position startpos moves g1f3" in requests()


@pytest.mark.parametrize(
    "option, cause",
    [
        ('("Hash", 65)', 'its option "Hash" takes a whole number from 1 to 64, not "65"'),
        ('("Hash", 1.5)', "takes a whole number"),
        ('("Ponder", "yes")', "takes true or false"),
        ('("Style", "Wild")', "takes one of Solid, All Out"),
        ('("Hesh", 1)', 'did you mean "Hash"'),
    ],
)
@pytest.mark.parametrize("protocol", ["uci", "ugi"])
def test_options_are_checked_against_what_the_engine_declares(option, cause, protocol):
    config(scripted(protocol=protocol, extra=f"options = ( {option} );"), games=["chess"])
    assert cause in play(code=2).stderr


def test_an_engine_must_declare_chess960_and_its_gtp_commands():
    config(scripted(), games=["chess:chess960=true"])
    assert "UCI_Chess960" in play(code=2).stderr
    config(scripted(protocol="gtp", extra='options = ( ("level", 3) );'))
    assert 'no command "level"' in play(code=2).stderr and "level 3" not in requests()


def test_threads_set_aside_cores():
    duel(settings='options = ( ("Threads", 2) );', extra="max_plies = 1;")
    assert table("e.h5", "progress").cores[0] == 2


@pytest.mark.parametrize("after", ["go", "position", "isready", "ucinewgame"])
def test_output_from_before_go_is_never_the_answer(after):
    trial = duel("says=bestmove a2a3", f"after={after}", extra="max_plies = 4;")
    assert (trial.moves.split(), trial.end) == (WANDERING[:4], CAPPED)


def test_a_spare_answer_over_ugi_or_gtp_is_dropped_or_forfeits():
    options = {"game": "connect4", "moves": "1 7 2 7 3 7 4".split()}
    trial = duel("says=bestmove 5", "after=go", protocol="ugi", **options)
    assert (trial.moves, trial.end) == ("1 7", PROTOCOL) and "two moves, 1 and 5" in trial.reason
    trial = duel("says== 5|", "after=genmove", protocol="gtp", **options)
    assert "1 7 2 7 3 7 4".startswith(trial.moves)
    assert trial.end == (RULES if trial.length == 7 else PROTOCOL)


@pytest.mark.parametrize(
    "word, after_swap, colour", [("swap-pieces", "a3", "black"), ("swap-sides", "c1", "white")]
)
def test_hex_swaps_follow_their_conventions(word, after_swap, colour):
    """Each script has the moves as its own board shows them: c1 is always meant."""
    options = {"game": "hex:size=3,swap=true", "protocol": "gtp", "extra": "max_plies = 4;"}
    trial = duel(moves=["b1", word, after_swap, "b2"], settings=f'swap_word = "{word}";', **options)
    assert trial.moves == "b1 swap c1 b2"
    assert {f"play white {word}", f"play {colour} {after_swap}"} < set(requests())


def serve_gtp(*lines, flags=()):
    words = ["engine", "hex:size=3,swap=true", "alphabeta", "--protocol", "gtp", *flags]
    return marathon(*words, stdin="\n".join(lines)).stdout.split("\n\n")[:-1]


def test_a_served_agent_follows_both_swaps():
    pieces = ["b b1", "w swap-pieces", "b c1", "w a1", "b c2", "w a3", "b c3"]
    assert serve_gtp(*[f"play {move}" for move in pieces], "final_score") == ["= "] * 7 + ["= B+"]
    sides = ["b b1", "w swap-sides", "w a1", "b b2", "w c1", "b b3"]
    assert serve_gtp(*[f"play {move}" for move in sides], "final_score") == ["= "] * 6 + ["= B+"]
    assert serve_gtp("play b b1", "play w swap-sides", "undo", "play w a1")[-1] == "= "
    assert serve_gtp("play b b2", "genmove w", flags=["--swap-word", "swap-sides"])[-1] == "= swap-sides"


def adjudged(scores, rules, **options):
    trial = duel(f"scores={scores}", extra=f"adjudicate = {{ {rules} }}; max_plies = 12;", **options)
    white = int(trial.result) * (1 if trial["first"] == 0 else -1)
    return (trial.length, white) if trial.end == ADJUDICATED else None


def test_resignation_by_score():
    rule = "resign = { moves = 2; score = 600; };"
    assert adjudged("cp 0,cp -600,cp 0,mate -3", rule) == (4, 1)
    assert adjudged("cp -700,cp 0,cp -599,cp 0,cp -700,cp 0,cp -700", rule) == (7, -1)
    assert adjudged("cp -700,cp 0,,cp 0,cp -700,cp 0", rule) is None
    both = "resign = { moves = 2; score = 600; twosided = true; };"
    assert adjudged("cp 0,cp -700,cp 0,cp -700,cp 700,cp -700,cp 700,cp -700", both) == (8, 1)
    assert table("e.h5", "matches").adjudicated_mean[0] == 1


def test_draws_by_score_wait_for_their_move_and_begin_again_after_a_pawn():
    assert adjudged("cp 20", "draw = { moves = 2; score = 20; };") == (4, 0)
    assert adjudged("cp 0,cp -21,cp 0", "draw = { moves = 2; score = 20; };") == (6, 0)
    assert adjudged("cp 0", "draw = { after = 4; moves = 2; score = 0; };") == (8, 0)
    pawn = [*WANDERING[:2], "e2e4", "b8c6", "b1c3", "c6b4", "c3b5"]
    assert adjudged("cp 0", "draw = { moves = 2; score = 0; };", moves=pawn) == (6, 0)
    late = f"chess:fen={BLACK_TO_MOVE}"
    rule = "draw = { after = 31; moves = 1; score = 0; };"
    assert adjudged("cp 0", rule, game=late, moves=["g8f6", "g1f3", "b8c6", "b1c3"]) == (3, 0)


def test_built_in_agents_are_adjudicated_alike_anywhere_and_the_rules_cannot_change():
    rules = 'keep = "search"; adjudicate = { resign = { moves = 1; score = 500; }; };'
    config('"uct:playouts=2000"', '"uct:playouts=900"', games=["connect4"], trials=20, extra=rules)
    play(workers=2)
    marathon("run", "e.cfg", "-o", "here.h5", "--workers", 0)
    assert_same_results("e.h5", "here.h5")
    trials = table("e.h5", "trials")
    ended = trials[trials.end == ADJUDICATED]
    assert len(ended) > 5 and all(float(row.split()[-1].split("/")[0]) <= -0.5 for row in ended.searches)
    write("e.cfg", Path("e.cfg").read_text().replace("500", "600"))
    assert "other rules of adjudication" in play(code=2).stderr


def test_searches_outlast_growth_measuring_again_and_a_lower_keep():
    scores = "scores=cp 300,cp 300,mate -2,,cp 5 lowerbound"
    engines = [scripted(scores, f"is={name}", name=name) for name in "AB"]
    play(config(*engines, games=["chess"], extra='max_plies = 5; keep = "search";'))
    times = table("e.h5", "run/trials").times.tolist()
    text = Path("e.cfg").read_text().replace("trials = 2; measured = 0;", "trials = 4;")
    write("e.cfg", text.replace('"search"', '"summary"'))
    play()
    trials = table("e.h5", "trials")
    assert set(trials.searches) == {"300cp/3/40 300cp/3/40 M-2/3/40 /0/0 5cp/3/40"}
    assert table("e.h5", "run/trials").times[:2].tolist() == times
    assert trials.swings.tolist() == [0] * 4  # no lead is taken before the first move


def test_swings_in_chess_come_from_the_engines_or_from_a_referee():
    scores = "scores=cp 0,cp -200,cp -200,cp 200,cp 10,cp -200"
    engines = [scripted(scores, f"is={name}", name=name) for name in "AB"]

    def swings(referee):
        text = config(*engines, games=["chess"], extra=f"max_plies = 6; {referee}").read_text()
        play(write("e.cfg", text.replace("measured = 0;", "")))
        return table("e.h5", "trials").swings.tolist()

    assert swings("") == [2, 2]
    assert "2 swings" in marathon("replay", "e.h5", "--match", 0, "--trial", 0).stdout
    judge = scripted("scores=cp 0,cp 300,cp 300,cp 300,cp 300,cp 300")
    assert swings(f"referee = {{ agent = {judge}; }};") == [4, 4]
    asked = len(requests())
    assert "cannot repeat" in marathon("replay", "e.h5", "--match", 0, "--trial", 0).stderr
    assert len(requests()) == asked
    engines = [scripted("scores=" + ",".join(["cp 300"] * 6), f"is={name}", name=name) for name in "AB"]
    Path("e.h5").unlink()
    assert swings("") == [0, 0]


def test_a_built_in_referee_gives_a_replay_the_runs_swings():
    text = 'games = ("connect4"); agents = ("random", "greedy"); trials = 6;'
    play(write("e.cfg", text + 'referee = { agent = "uct:playouts=50"; };'), workers=2)
    swings = table("e.h5", "trials").swings
    for trial in range(6):
        shown = marathon("replay", "e.h5", "--match", 0, "--trial", trial).stdout
        assert f"with {swings[trial]} swing" in shown
    play(write("f.cfg", text))
    assert swings.tolist() != table("f.h5", "trials").swings.tolist()


def converse(agent):
    words = [MARATHON, "engine", "chess", agent, "--protocol", "uci"]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(engine, request):
    engine.stdin.write(request + "\n")
    engine.stdin.flush()
    return next(line for line in engine.stdout if not line.startswith("info")).split()[0]


@pytest.mark.parametrize("agent", ["random", "alphabeta"])
def test_a_served_agent_waits_for_stop_and_obeys_quit(agent):
    with converse(agent) as engine:
        assert ask(engine, "go infinite\nisready") == "readyok"
        time.sleep(0.1)
        assert ask(engine, "isready") == "readyok"
        assert ask(engine, "stop") == "bestmove"
        assert ask(engine, "go movetime 900000\nquit") == "bestmove"
        assert engine.wait(30) == 0


def test_a_served_agent_keeps_to_the_wall_clock():
    """Stopped, it gets no CPU time at all."""
    with converse("uct") as engine:
        assert ask(engine, "go movetime 1500\nisready") == "readyok"
        engine.send_signal(subprocess.signal.SIGSTOP)
        time.sleep(1.5)
        engine.send_signal(subprocess.signal.SIGCONT)
        assert ask(engine, "") == "bestmove"
        ticks = Path(f"/proc/{engine.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        assert sum(map(int, ticks)) < 100
        engine.stdin.close()


@pytest.mark.parametrize("game", ["chess", "chess:chess960=true"])
def test_stockfish_beats_a_served_agent(game):
    served = entry(MARATHON, ["engine", "{variant}", "alphabeta", "--protocol", "uci"],
                   extra='protocol = "uci"; depth = 1;')  # fmt: skip
    play(config(stockfish(extra="nodes = 500;"), served, games=[game]))
    trials = table("e.h5", "trials")
    assert (trials.end.tolist(), trials.result.tolist()) == ([RULES] * 2, [1, 1])
    assert trials.searches[0].split()[-1].startswith("M1/")


def test_uci_options_are_tuned():
    tuned = scripted(extra='options = ( ("Hash", "{hash}") ); hash = 5;')
    tune = "tune = { parameters = { hash = [1, 64]; }; trials = 16; rounds = 1; };"
    text = f'games = ( "chess" ); agents = ( {tuned} ); trials = 2; max_plies = 2; {tune}'
    said = marathon("tune", write("e.cfg", text), "--workers", 0, env=journal_env()).stdout
    sent = {line for line in requests() if line.startswith("setoption")}
    tried = {f"setoption name Hash value {size:.0f}" for size in table("e.h5", "agents").param_hash}
    assert re.search(r"hash=\d+(,|$)", said.splitlines()[-1]) and sent == tried and len(tried) > 4


def test_gnu_go_plays_a_weaker_gnu_go_on_a_clock():
    installed("gnugo")
    marathon("init", "gnugo")
    text = Path("gnugo.cfg").read_text().replace("size=9", "size=5").replace("trials = 40", "trials = 2")
    text = text.replace("[10, 0]", "[1, 0]")
    play(write("e.cfg", text + 'clock = "600+1"; measured = 0;'))
    assert set(table("e.h5", "trials").end) <= {RULES, 2}
