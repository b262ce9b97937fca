"""A game in Python in every command: how it fails, travels, and is trusted."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, MARATHON, assert_same_results, marathon, package, table, wait_until, write
from test_play_page import call, serving

# Its faults are parameters, so that it is compiled once for all these tests.
RACE = """from marathon.kit import Game, field, move, param

class Race(Game):
    goal = param(10, min=1, max=99, help="the total that wins")
    crash_at = param(-1, min=-1, max=99)
    blind_at = param(-1, min=-1, max=99)
    hang_at = param(-1, min=-1, max=99)
    wrap_at = param(-1, min=-1, max=99)

    def setup(self):
        self.total = field(0)
        self.marks = field([0, 0])

    def legal(self):
        if self.total == self.blind_at:
            yield self.add(self.marks[self.total])  # blind
        for amount in range(1, 4):
            if self.total + amount <= self.goal:
                yield self.add(amount)

    @move
    def add(self, amount: int):
        self.total += amount
        if self.total == self.crash_at:
            self.marks[self.total] = 1  # crash
        while self.total == self.hang_at:  # hang
            self.marks[0] = 1 - self.marks[0]  # hang
        if self.total == self.wrap_at and self.total * 2**62 * 4 != 0:
            self.marks[1] = 1
        if self.total == self.goal:
            self.win()
"""

SELF_PLAY = 'trials = 2; measured = 0; pairing = "self_play";'
PLAIN = {"MARATHON_PLAIN": "1"}


@pytest.fixture(autouse=True)
def race(in_an_empty_folder, monkeypatch):
    monkeypatch.setenv("MARATHON_PYTHON", sys.executable)
    monkeypatch.setenv("MARATHON_CACHE", str(BUILD / "python-cache"))
    write("race.py", RACE)


def places(mark):
    """A pattern for the lines of the game that end with this comment."""
    lines = [str(i + 1) for i, line in enumerate(RACE.splitlines()) if line.endswith(f"# {mark}")]
    return rf"race\.py:({'|'.join(lines)}): "


def total_of(said):
    """Of the moves that an error names."""
    return sum(map(int, re.findall(r"\d+", re.search(r"after the moves([^;(]*)", said)[1])))


def config(game="", agents='"uct:playouts=20", "random"', rest="trials = 20; measured = 4;"):
    entry = f'{{ game = "python"; file = "race.py"; {game} }}'
    return write("x.cfg", f"games = ( {entry} );\nagents = ( {agents} );\n{rest}\n")


def count_starts(text=RACE):
    """Makes the game note each process that imports it."""
    write("race.py", f"{text}\nimport os\nprint(os.getpid(), file=open({str(Path.cwd() / 'ran')!r}, 'a'))\n")


def test_compiled_and_plain_play_the_same_on_any_workers():
    config("goal = [7, 9];", rest='trials = 20; measured = 4; keep = "moves";')
    assert "marathon:" not in marathon("run", "x.cfg", "-o", "a.h5", "--workers", 2).stderr
    marathon("run", "x.cfg", "-o", "b.h5", "--workers", 0, env=PLAIN)
    assert_same_results("a.h5", "b.h5")
    assert list(table("a.h5", "variants").label) == ["race.py goal=7", "race.py goal=9"]


def test_check_compares_the_two_and_says_where_they_part():
    assert "plain Python agree over" in marathon("check", "race.py").stdout
    said = marathon("check", "race.py:wrap_at=4", code=2).stderr
    assert "part in the step `apply`" in said and "marks" in said and total_of(said) == 4


def test_an_error_in_a_playout_gives_the_line_and_the_moves():
    words = ["race.py:goal=60,crash_at=50", "uct:playouts=50", "uct:playouts=40", "--trials", 2]
    said = marathon("match", *words, "--workers", 0, code=1).stderr
    assert re.search(places("crash") + "IndexError", said) and "looking ahead" in said
    assert total_of(said) == 50


def test_an_error_in_legal_is_not_taken_for_a_move():
    said = marathon("perft", "race.py:blind_at=5", 3, env=PLAIN, code=1).stderr
    assert re.search(places("blind") + "IndexError", said) and total_of(said) == 5


def test_the_moves_are_whole_after_a_search_that_looks_at_every_reply():
    words = ["race.py:goal=99,crash_at=97", "uct:playouts=50,decisive=true"]
    script = "ugi\nposition startpos moves add:1 add:2\ngo\nisready\n"
    said = marathon("engine", *words, stdin=script, env=PLAIN).stdout
    assert "after the moves add:1 add:2 " in said


def test_the_planner_has_its_helper_find_the_kinds_of_move():
    marathon("init", "draughts")
    write("x.cfg", 'games = "draughts.py"; agents = "random";' + SELF_PLAY)
    marathon("run", "x.cfg", "--workers", 0, env=PLAIN)
    with package.load("x.h5") as results:
        concepts = results.static_concepts.iloc[0]
    assert (concepts.StepDecision, concepts.RemoveEffect, concepts.AddDecision) == (1, 1, 0)


def test_an_endless_loop_ends_in_a_message():
    said = marathon("perft", "race.py:hang_at=4", 3, code=1).stderr
    assert re.search(places("hang") + "EndlessLoop", said) and total_of(said) == 4


def test_the_commands_that_open_one_variant(monkeypatch):
    monkeypatch.setenv("MARATHON_PLAIN", "1")
    assert marathon("perft", "python:file=race.py,goal=4", 3).stdout == "4\n"  # 111 112 121 211
    assert "the total that wins" in marathon("list", "race.py").stdout
    assert 'did you mean "goal"' in marathon("perft", "race.py:gaol=4", 1, code=2).stderr
    script = "ugi\nposition startpos\ngo\nisready\n"
    said = marathon("engine", "race.py:goal=7", "alphabeta:depth=8", stdin=script).stdout
    assert "bestmove add:3\n" in said  # which leaves a multiple of four


def test_it_is_played_in_the_browser_against_a_python_agent(monkeypatch):
    monkeypatch.setenv("MARATHON_PLAIN", "1")
    write(
        "agent.py",
        "import marathon\nclass Mine(marathon.Agent):\n"
        "    def choose(self, state, rng): return state.legal()[-1]\n",
    )
    with serving("race.py:goal=4", "--against", "agent.py") as url:
        state = call(url, "act", version=1, action="move", move="add:1")
        state = call(url, "act", version=state["version"], action="reply")
        assert state["turn"] == "over" and len(state["history"]) == 2


def test_a_sweep_starts_python_once_to_plan_and_gives_its_notice_once():
    count_starts()
    write("absent/numba.py", "raise ImportError('No module named numba', name='numba')")
    config("goal = { from = 4; to = 40; step = 1; };", '"random"', SELF_PLAY)
    env = {"PYTHONPATH": str(Path("absent").resolve()), "MARATHON_CACHE": "cache"}
    said = marathon("run", "x.cfg", "--workers", 2, env=env).stderr
    assert len(re.findall("Numba", said)) == 1
    assert len(Path("ran").read_text().split()) <= 3  # the planner's helper, and the workers


def test_an_edited_file_is_a_new_variant(monkeypatch):
    monkeypatch.setenv("MARATHON_PLAIN", "1")
    config(agents='"random"', rest=SELF_PLAY)
    marathon("run", "x.cfg", "--workers", 0)
    write("race.py", RACE.replace("range(1, 4)", "range(1, 3)"))
    marathon("run", "x.cfg", "--workers", 0)
    assert sorted(table("x.h5", "matches").active) == [0, 1]


def test_a_received_game_never_runs_unasked(monkeypatch):
    monkeypatch.setenv("MARATHON_PLAIN", "1")
    count_starts()
    config(rest='trials = 4; measured = 4; keep = "moves";')
    marathon("run", "x.cfg", "--workers", 0)
    own = marathon("replay", "x.h5")
    assert "Loaded your Python file" in own.stderr
    assert '"steps"' in marathon("report", "x.h5", "--html", "-").stdout

    Path("race.py").rename("copy.py")
    Path("ran").unlink()
    assert "--trust" in marathon("replay", "x.h5", code=2).stderr
    assert "--trust" in marathon("export", "x.h5", "--format", "npz", "-o", "x.npz", code=2).stderr
    assert "give your copy with --trust" in marathon("report", "x.h5", "--html", "-").stdout
    marathon("report", "x.h5")
    marathon("merge", "x.h5", "-o", "merged.h5")
    marathon("distance", "x.h5", code=None)
    write("x.cfg", 'games = "mnk"; agents = "random";' + SELF_PLAY)
    marathon("run", "x.cfg", "--workers", 0, "--html", "x.html")
    assert not Path("ran").exists()
    assert marathon("replay", "merged.h5", "--trust", "copy.py").stdout.count("\n") > 3


def test_ctrl_c_stops_a_search():
    count_starts()
    words = [MARATHON, "perft", "race.py:goal=99", "40"]
    with subprocess.Popen(words, env={**os.environ, **PLAIN}) as process:
        wait_until(Path("ran").exists, "it has loaded the game")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT


def test_ctrl_c_stops_a_plan_that_waits_for_python():
    count_starts(RACE.replace("def setup(self):", "def setup(self):\n        import time; time.sleep(60)"))
    config("goal = [7, 9];")
    with subprocess.Popen([MARATHON, "run", "x.cfg"], stderr=subprocess.PIPE, text=True) as process:
        wait_until(Path("ran").exists, "it has loaded the game")
        process.send_signal(signal.SIGINT)
        assert "Stopped while planning" in process.communicate(timeout=30)[1]
    assert process.returncode == 85 and not Path("x.h5").exists()


@pytest.mark.parametrize("step", range(1, 40, 12))
def test_a_plan_that_was_stopped_in_any_step_is_not_stored(step):
    stop = f"""def legal(self):
        if next(calls) == {step} and not os.path.exists("stopped"):
            os.mkdir("stopped")
            os.kill(os.getppid(), 2)
            time.sleep(1)"""
    write("race.py", "import itertools, os, time\ncalls = itertools.count(1)\n" + RACE.replace("def legal(self):", stop))
    config()
    assert "Stopped while planning" in marathon("run", "x.cfg", env=PLAIN, code=85).stderr
    assert not Path("x.h5").exists()


@pytest.mark.parametrize("old, new", [("self.total = field(0)", "while True: pass"), ("\n\n", "\nwhile True: pass\n")])
def test_an_endless_setup_or_top_level_ends_in_a_message(old, new):
    lines = Path(write("race.py", RACE.replace(old, new, 1))).read_text().splitlines()
    script = "import marathon._game_adapter as a, marathon; a._SETUP_SECONDS = 0.2; marathon.game('race.py')"
    env = {**os.environ, "PYTHONPATH": str(BUILD / "python")}
    said = subprocess.run([sys.executable, "-c", script], env=env, text=True, capture_output=True).stderr
    assert f"race.py:{[line.strip() for line in lines].index('while True: pass') + 1}: EndlessLoop" in said


def test_the_package_opens_it_and_raises_its_errors():
    script = """import marathon
state = marathon.game("race.py:crash_at=4").start()
state.apply(state.legal()[2])
try:
    state.apply(state.legal()[0])
except marathon.GameError as error:
    print(error)
"""
    env = {**os.environ, **PLAIN, "PYTHONPATH": str(BUILD / "python")}
    said = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert re.match(places("crash") + "IndexError", said) and total_of(said) == 4


@pytest.mark.parametrize("name", ["havannah", "draughts", "oh_hell"])
def test_init_writes_the_examples(name):
    assert f"marathon check {name}.py" in marathon("init", name).stdout
    assert int(marathon("perft", f"{name}.py", 1, env=PLAIN).stdout) > 1


SLIPPING = """from marathon.kit import *
{top}
class Slip(Game):
    mode = param("fast", choices=["fast", "slow"])
    {member}
    def setup(self):
        self.total = field(0); self.row = field([0, 0]); self.phase = field("bid")
        {setup}
    def legal(self):
        {legal}
        for n in range(1, 4):
            yield self.add(n)
    @move
    def add(self, n: int):
        self.total += n
        {effect}
        if self.total >= 10:
            self.win()
"""
FAN = 'Graph({"a": (0, 0), "b": (9, 1), "c": (9, -1)}, [("b", "a", "c")])'


def write_slip(**parts):
    return write("slip.py", SLIPPING.format(**dict.fromkeys(["top", "member", "setup", "legal", "effect"], "") | parts))


@pytest.mark.parametrize(
    "parts, cause",
    [
        (dict(legal="yield 2"), ":10: WrongYield: `legal` yields 2;"),
        (dict(legal="yield self.add"), ":10: WrongYield: `legal` yields self.add without calling"),
        (dict(legal="if self.total: yield self.add(1)"), ":12: WrongYield: `legal` yields the same move twice"),
        (dict(effect="self.totl = 1"), ':16: .*did you mean "total"[^;]*after the moves add:1$'),
        (dict(effect="self.row.append(n)"), ":16: .*a field keeps its length"),
        (dict(effect="self.is_over = True"), ":16: .*call self.win"),
        (dict(effect="self.win(self.player)"), ":16: .*give a seat as seat="),
        (dict(effect="if self.phase == 'bet': pass"), ":16: .*self.phase is never 'bet'"),
        (dict(effect="if self.mode in ('fast', 'slo'): pass"), ":16: .*self.mode is never 'slo'"),
        (dict(setup="self.next_player = 1"), ":8: .*who moves first"),
        (dict(top="from random import shuffle as mix", setup="mix([1, 2])"), ":8: .*mix would differ"),
        (dict(top="import numpy as np", effect="np.random.default_rng()"), ":16: .*would differ"),
        (dict(setup="self.seen = set()", effect="self.seen.add(n)"), "self.seen has changed in play"),
        (dict(setup="self.d = {0: [0]}", effect="self.d[0][0] += 1"), "self.d has changed in play"),
        (dict(top="class P: pass", setup="self.p = [P()]", effect="self.p[0].x = n"), "self.p has changed"),
        (dict(top="LOG = []", effect="LOG.append(n)"), "LOG has changed in play"),
        (dict(top="B = Squares(2)", effect="B[0] = 0"), "B has changed in play"),
        (dict(member="log = []", effect="self.log.append(n)"), "self.log has changed in play"),
        (dict(member="def score(self): return 1"), r":5: .*write def score\(self, seat\)"),
        (dict(member="def score(self, seat): pass"), "must return a number, not None"),
        (dict(member='endings = {"win": "LineWon"}'), 'did you mean "LineWin"'),
        (dict(setup="self.s = field(0, seen_by=0, values=range(1, 3))", effect="self.s = n"), "holds 3, but its `values`"),
        (dict(setup=f"self.board = {FAN}", effect="self.board.line(0)"), "seen from a, b and c lie in the same"),
    ],
)
def test_a_slip_that_would_play_another_game_is_named(parts, cause):
    assert re.search(cause, marathon("check", write_slip(**parts), env=PLAIN, code=2).stderr)


@pytest.mark.parametrize(
    "parts",
    [
        dict(top="import random", setup=f"self.order = random.Random(1).sample(range(9), 9); self.board = {FAN}"),
        dict(setup="self.row[0] = 1; self.l = [1, 0]", effect="assert self.row == [1, 0] == self.l and not self.l != [1, 0]"),
        dict(setup="self.deck = Deck('12'); self.hand = self.deck.pile()", effect="assert self.hand == []"),
        dict(legal="if self.total > 3: self.win()", effect="assert self.total - n <= 3"),
        dict(top="import functools\n@functools.cache\ndef twice(n): return 2 * n", effect="twice(self.total)"),
    ],
)
def test_what_only_looks_like_a_slip_plays(parts):
    marathon("check", write_slip(**parts), env=PLAIN)


def test_a_move_that_is_yielded_twice_fails_a_compiled_match():
    game = write_slip(setup="self.word = field('')", legal="if self.total and not self.word: yield self.add(1)")
    said = marathon("match", game, "random", "random", "--workers", 0, code=1).stderr
    assert "random on slip.py" in said and "slip.py:12: WrongYield" in said and "Numba refuses" not in said


def test_a_fault_in_a_step_that_only_reads_is_not_lost_in_the_referees_playouts():
    game = write_slip(setup="self.board = Squares(2)", effect="self.board[0] = 5 if self.total < 5 else EMPTY")
    said = marathon("match", game, "random", "random", "--workers", 0, env=PLAIN, code=1).stderr
    assert "a piece belongs to seat 5" in said


def test_every_process_walks_a_set_of_words_alike():
    game = write_slip(setup="print(set('abcdefghij'))")
    assert len({marathon("perft", game, 1, env=PLAIN).stderr for _ in range(2)}) == 1


def test_check_takes_a_rule_file_with_parameters():
    marathon("init", "connect4")
    assert "pass the conformance" in marathon("check", "connect4.rules:width=4").stdout
    assert 'did you mean "width"' in marathon("check", "connect4.rules:widht=4", code=2).stderr
