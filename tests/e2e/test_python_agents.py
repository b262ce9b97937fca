"""Agents that are written in Python."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, assert_same_results, marathon, package, table, wait_until, write
from play_support import guess_plugin

AGENT = """import marathon

class Mine(marathon.Agent):
    bias = marathon.param(0.0, min=0, max=1, help="how often it takes the first move")
    side = marathon.param("left", choices=["left", "right"])

    def choose(self, state, rng):
        moves = state.legal()
        if rng.random() < self.bias:
            return moves[0 if self.side == "left" else -1]
        return max(rng.sample(moves, 1) + [state.random_move()], key=lambda _: state.playouts(2))
"""

PYTHON = ["--python", sys.executable]


def config(entry="", game='"connect4"', rest="trials = 20;", other='"random"'):
    agent = f'{{ name = "Mine"; algorithm = "python"; file = "agent.py"; {entry} }}'
    write("x.cfg", f"games = ( {game} );\nagents = ( {agent}, {other} );\nmeasured = 0;\n{rest}\n")


def agent(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    write("agent.py", f"import marathon\nclass Mine(marathon.Agent):\n{body}")


def run(*words, **options):
    return marathon("run", "x.cfg", *PYTHON, *words, **options)


def test_parameters_sweep_and_any_number_of_workers_gives_the_same():
    write("agent.py", AGENT)
    config('bias = [0.5, 1.0]; side = "right";', '"connect4", "leduc"', 'trials = 20; keep = "moves";')
    run("--workers", 0, "-o", "a.h5")
    run("--workers", 3, "-o", "b.h5")
    assert_same_results("a.h5", "b.h5")
    assert sorted(table("a.h5", "agents").param_bias.dropna()) == [0.5, 1]
    assert set(table("a.h5", "trials").end) == {0}
    assert "how often it takes" in marathon("list", "python:file=agent.py", *PYTHON).stdout
    config("bais = 1;")
    assert 'did you mean "bias"' in run(code=2).stderr
    config("bias = 2;")
    assert "from 0 to 1" in run(code=2).stderr


def test_an_exception_forfeits_and_keeps_its_traceback():
    agent("def choose(self, state, rng):", "    return state.legal()[0] // self.seat")
    config(rest="trials = 4;")
    run("--workers", 0)
    trials = table("x.h5", "trials")
    lost = trials[trials.end == 5]
    assert len(lost) == 2 and set(trials.end) == {0, 5}
    for reason in lost.reason:
        assert 'File "agent.py", line 4, in choose' in reason and "ZeroDivisionError" in reason


@pytest.mark.parametrize("answer, end", [("99", 3), ("None", 5), ("self.RESIGN", 2), ("exit()", 5)])
def test_other_answers_end_the_trial(answer, end):
    agent("def choose(self, state, rng):", f"    return {answer}")
    config(rest="trials = 2;")
    run("--workers", 0)
    assert set(table("x.h5", "trials").end) == {end}


@pytest.mark.parametrize(
    "text, words",
    [
        ("import marathon\nimport absent_module\n", "agent.py:2: ModuleNotFoundError"),
        ("\n\ndef (\n", "agent.py:3: SyntaxError"),
        ("", "one subclass of marathon.Agent; it has none"),
        ("import marathon\nclass A(marathon.Agent): pass\n", "A has no method choose"),
        (AGENT.replace("0.0, min", "2.0, min"), "agent.py:4: ValueError: the default"),
        (AGENT.replace("side = ", "file = "), '"file" is taken'),
        ("import os\nos._exit(3)\n", "exited with code 3"),
    ],
    ids=range(7),
)
def test_a_bad_file_fails_before_play(text, words):
    write("agent.py", text)
    config()
    assert words in run(code=2).stderr
    assert not Path("x.h5").exists()


def test_a_missing_interpreter_is_named():
    write("agent.py", AGENT)
    config()
    assert "no program ./none" in marathon("run", "x.cfg", "--python", "./none", code=2).stderr


def test_it_hears_every_move_and_the_ending():
    agent(
        "def __init__(self): self.mirror = self.game.start()",
        "def choose(self, state, rng): return rng.choice(self.mirror.legal())",
        "def tell(self, state, move): self.mirror.apply(move)",
        "def finish(self, ending):",
        "    assert ending.state.key() == self.mirror.key()",
        "    print('heard', ending.end, int(ending.payoffs[self.seat]), file=open('log', 'a'))",
    )
    config(rest="trials = 10;")
    run("--workers", 0)
    results = table("x.h5", "trials").result
    assert Path("log").read_text().splitlines() == [f"heard rules {got}" for got in results]


def test_an_edited_file_is_a_new_agent():
    write("agent.py", AGENT)
    config(rest="trials = 2;")
    run("--workers", 0)
    write("agent.py", AGENT + "\n# edited\n")
    run("--workers", 0)
    matches = table("x.h5", "matches")
    assert sorted(matches.active) == [0, 1] and list(matches.trials) == [2, 2]


def test_the_code_in_a_received_file_runs_only_when_asked():
    text = "open('ran', 'w').close()\n" + AGENT
    write("agent.py", text)
    config(rest="trials = 2;")
    run("--workers", 0)
    replay = ["replay", "x.h5", "--match", 0, "--trial", 1, *PYTHON]
    own = marathon(*replay)
    assert own.stderr.count("Loaded your Python file") == 1
    Path("agent.py").rename("copy.py")
    Path("ran").unlink()
    assert "--trust" in marathon(*replay, code=2).stderr
    marathon("report", "x.h5", "--html", "x.html", *PYTHON)
    assert not Path("ran").exists()
    assert marathon(*replay, "--trust", "copy.py").stdout == own.stdout


def test_it_plays_a_person_and_is_served_as_an_engine():
    agent("def choose(self, state, rng):", "    print('noise')", "    return state.parse('b2')")
    words = ["mnk", "python:file=agent.py", *PYTHON]
    said = marathon("engine", *words, stdin="ugi\nposition startpos\ngo\nisready\n").stdout
    assert "bestmove b2" in said and "noise" not in said


def test_the_template_is_as_strong_as_uct():
    marathon("init", "mcts")
    text = Path("mcts.cfg").read_text().replace("playouts = 100", "playouts = 30")
    write("mcts.cfg", text.replace("trials = 200", "trials = 600"))
    with package.run("mcts.cfg", workers=2, quiet=True) as results:
        assert results.matches.score_a[0] == pytest.approx(0.5, abs=0.06)  # three deviations


def test_run_raises_for_bad_input_and_goes_on_after_ctrl_c():
    with pytest.raises(ValueError, match="absent.cfg"):
        package.run("absent.cfg")
    agent(
        "def choose(self, state, rng):",
        "    import os, time",
        "    open('playing', 'w').close()",
        "    time.sleep(0 if os.path.exists('hurry') else 1)",
        "    return state.legal()[0]",
    )
    config(rest="trials = 200;")
    script = subprocess.Popen(
        [sys.executable, "-c", "import marathon; marathon.run('x.cfg', workers=1)"],
        env={**os.environ, "PYTHONPATH": str(BUILD / "python")},
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(Path("playing").exists, "it plays")
    script.send_signal(signal.SIGINT)
    said = script.communicate(timeout=60)[1]
    assert "Stopped with" in said and "KeyboardInterrupt" in said
    write("hurry", "")
    assert package.run("x.cfg", workers=0).matches.trials[0] == 200


def test_an_outside_engine_that_asks_hears_the_ending_too():
    write(
        "engine.py",
        """import sys
for line in sys.stdin:
    word, *rest = line.split()
    if word == "legal":
        move = rest[0]
    elif word == "result":
        print(*rest, file=open("log", "a"))
    answers = {"ugi": "wants legal result\\nugiok", "isready": "readyok"}
    if word == "go" or word in answers:
        print(answers.get(word) or f"bestmove {move}", flush=True)
""",
    )
    engine = f"external:command={sys.executable},arguments=engine.py"
    marathon("match", "mnk", engine, "alphabeta", "--trials", 4, "--workers", 0, "-o", "x.h5")
    trials = table("x.h5", "trials")
    heard = [line.split() for line in Path("log").read_text().splitlines()]
    assert [int(words[1]) - 1 for words in heard] == list(trials["first"])
    assert [int(words[4 + int(words[1])]) for words in heard] == list(trials.result)


def test_it_plays_a_plugins_game_and_can_ask_a_built_in_agent():
    steps = marathon("init", "chomp").stdout
    subprocess.run(re.search("^  (cc .*)", steps, re.M)[1], shell=True, check=True)
    agent("def choose(self, state, rng): return self.game.agent('uct').choose(state)")
    config(game='"chomp"', rest="trials = 10;")
    run("--workers", 1, "--plugin", "chomp.so")
    trials = table("x.h5", "trials")
    assert set(trials.end) == {0} and trials.result.sum() >= 6


def test_a_game_that_fails_in_its_search_fails_the_match():
    agent("def choose(self, state, rng): state.playouts(100)")
    config(game='"guess:length=20,fails_at=3"')
    assert "too many b's" in run("--workers", 0, guess_plugin(), code=1).stderr


def test_a_declared_parameter_is_tuned():
    agent(
        "blunders = marathon.param(0.9, min=0, max=1)",
        "def choose(self, state, rng):",
        "    kind = 'random' if rng.random() < self.blunders else 'uct:playouts=50'",
        "    return self.game.agent(kind).choose(state)",
    )
    goal = "tune = { parameters = { blunders = { from = 0.0; to = 1.0; }; }; trials = 600; };"
    config(rest=f"{goal} trials = 100;", other='"uct:playouts=20"')
    said = marathon("tune", "x.cfg", "--workers", 0, *PYTHON).stdout
    assert float(re.search(r"blunders +0.9 +(\S+)", said)[1]) < 0.3
