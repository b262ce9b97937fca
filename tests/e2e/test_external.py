"""Outside engines as a user brings them: the examples, real engines, settings and identity."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from harness import MARATHON, ROOT, marathon, need, table, write
from outside import MOCK, RULES, config, entry, events, mock, play, requests

RHINO = "/usr/games/gtp-rhino"


def assert_no_forfeits(path="e.h5"):
    trials = table(path, "trials")
    assert len(trials) and (trials.end == RULES).all(), trials.get("reason")
    return trials


def test_the_tutorial_runs_as_written(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    text = (ROOT / "docs/reference/outside-engines.md").read_text()
    init, run = map(shlex.split, re.search(r"```sh\n(.*?)\n```", text, re.S)[1].splitlines())
    assert init[0] == run[0] == "marathon"
    marathon(*init[1:])
    assert re.search(r"\{ name = \"Mine\".*\}", Path("agent.cfg").read_text())[0] in text
    assert len(Path("agent.py").read_text().splitlines()) <= 50
    assert "Mine" in marathon(*run[1:], "--workers", 0).stdout
    assert len(assert_no_forfeits("agent.h5")) == 400
    assert not Path("engine-logs").exists()

    edit = re.search(r"```python\n(.*?)```", text, re.S)[1]
    write("agent.py", Path("agent.py").read_text().replace("def main", edit + "\n\ndef main"))
    write("agent.cfg", Path("agent.cfg").read_text().replace("trials = 100", "trials = 2"))
    marathon(*run[1:], "--workers", 0)
    assert table("agent.h5", "matches").active.tolist() == [1] * 4 + [0] * 4
    assert_no_forfeits("agent.h5")
    assert "legal moves" in next(Path("engine-logs").glob("agent-*.log")).read_text()


def test_the_template_plays_any_game_alike_on_any_number_of_ranks():
    agent = entry(sys.executable, ["-S", ROOT / "conf/external/agent.py"])
    config(agent, games=["pig", "tetris"], extra="max_plies = 40;")
    play()
    alone = table("e.h5", "trials")
    os.remove("e.h5")
    play(workers=2)
    assert (alone.end <= 1).all() and alone.moves.equals(table("e.h5", "trials").moves)


def test_rhino_plays_over_mpi_through_passes():
    need(Path(RHINO).exists(), "grhino")
    text = (ROOT / "conf/external/rhino.cfg").read_text()
    write("e.cfg", text.replace("[100, 1000]", "1").replace("trials =", "measured = 0; trials ="))
    play(workers=2)
    trials, matches = assert_no_forfeits(), table("e.h5", "matches")
    assert trials.moves.str.contains("pass").any() and matches.wins_a[0] > matches.wins_b[0]
    assert not matches.reproducible[0] and table("e.h5", "run/matches").cpu_a[0] > 0
    marathon("replay", "e.h5", "--match", 0, "--trial", 3)


def test_a_refused_move_is_a_forfeit_with_the_engines_words():
    words = ["engine", "mnk:line=2", "random", "--protocol", "gtp"]
    config(entry(MARATHON, words, extra='protocol = "gtp";'), trials=8)
    play()
    reasons = table("e.h5", "trials").reason
    assert reasons.str.match(r'it refused "play (black|white) \w+": illegal move').any()


def test_an_engine_that_cannot_play_the_board_fails_the_run():
    need(Path(RHINO).exists(), "grhino")
    config(entry(RHINO, extra='protocol = "gtp";'), games=["reversi:size=6"])
    assert 'it refused "boardsize 6": unacceptable size' in play(code=2).stderr
    assert not Path("e.h5").exists()


@pytest.mark.parametrize("protocol", ["ugi", "gtp"])
def test_marathon_serves_itself(protocol):
    words = ["engine", "{variant}", "alphabeta:nodes=300", "--protocol", protocol]
    rules = f"rules:file={ROOT}/conf/rules/connect4.rules"
    games = ["connect4", "reversi:size=4", "hex:size=4,swap=true", "kalah", "pig", rules]
    agent = entry(MARATHON, words, extra=f'protocol = "{protocol}";')
    config(agent, games=games, trials=4, extra="opening_plies = 1;")
    play()
    assert_no_forfeits()
    matches = table("e.h5", "matches")
    assert matches.wins_a.sum() > 2 * matches.wins_b.sum()


def test_paths_may_hold_spaces_and_follow_the_config():
    folder = Path("my engines, it's é").resolve()
    script = write(folder / "the engine", f"#!{sys.executable} -S\n{MOCK.read_text()}")
    script.chmod(0o755)
    write(folder / "the weights", "1")
    words = ["$HOME; *", "", "on={variant}"]
    agent = entry("./the engine", words, extra='files = ["the weights"];')
    play(config(agent, games=["mnk:width=4"], path=folder / "e.cfg"), workers=1)
    assert_no_forfeits()
    probe, worker = events("start")
    for start in probe, worker:
        assert start["words"] == ["$HOME; *", "", "on=mnk:width=4"]
        assert start["folder"] == str(folder) and start["group"] == start["pid"]
        assert start["descriptors"] == [0, 1, 2]
        assert not [name for name in start["variables"] if re.match("OMPI_|PMIX?_", name)]
        assert start["blocked"] == 0


def test_ignored_signals_are_not_inherited():
    script = 'grep SigIgn /proc/$$/status >&2'
    config(entry("sh", ["-c", script]))
    ignored = int(re.search(r"SigIgn: (\w+)", play(code=2).stderr)[1], 16)
    assert ignored % 2**31 == 0  # the C library keeps the next two for itself


def test_an_option_cannot_hold_a_second_request():
    agent = "external:command=sh,options='Hash=1\nquit'"
    assert "line break" in marathon("match", "mnk", agent, "random", code=2).stderr


def test_the_requests_are_those_of_the_manual():
    settings = 'options = ( ("Hash", 64), ("move overhead", 5) ); nodes = 1000; ms = 20;'
    config(mock("record", "wants=seed legal pieces board player novelty", extra=settings))
    play()
    sent = requests()[requests().index("quit") + 1 :]
    assert sent[:6] == [
        "ugi",
        "setoption name Hash value 64",
        "setoption name move overhead value 5",
        "isready",
        "uginewgame",
        "isready",
    ]
    assert (sent.count("ugi"), sent.count("uginewgame"), sent[-1]) == (1, 2, "quit")
    starts = [i for i, line in enumerate(sent) if re.fullmatch(r"position \w+ moves \w+", line)]
    position, player, *board, pieces, legal, seed, go = sent[
        starts[0] : sent.index("go nodes 1000 movetime 20", starts[0]) + 1
    ]
    first = position.split()[-1]
    assert (player, pieces) == ("player 2", f"pieces {first}:1:1:")
    assert set(legal.split()[1:]) == {c + r for c in "abc" for r in "123"} - {first}
    assert len(board) > 3 and all(line.startswith("board ") for line in board)
    assert 0 <= int(seed.split()[1]) < 2**31


def test_a_hidden_game_sends_no_moves():
    config(mock("record"), games=["tetris"], extra="max_plies = 4;")
    play()
    assert {line for line in requests() if line.startswith("position")} == {"position hidden"}


def test_placeholders_sweep_an_engines_own_settings():
    write("old.bin", "1"), write("new.bin", "2")
    settings = """options = ( ("Hash", "{hash}") ); hash = [16, 64]; net = ["old.bin", "new.bin"];
                  nodes = 1e3; x = "{x}";"""
    config(mock("record", "--net={net}", "{x} ${y} {nodes}", extra=settings))
    play(workers=2)
    assert_no_forfeits()
    agents, before = table("e.h5", "agents"), table("e.h5", "matches")
    assert agents.label[1] == "Engine net=new.bin hash=16"
    assert agents.param_hash[:4].tolist() == [16, 16, 64, 64]
    assert {tuple(start["words"][1:]) for start in events("start")} == {
        (f"--net={net}.bin", "{x} ${y} 1000") for net in ("old", "new")
    }
    assert {line for line in requests() if line.startswith(("setoption", "go"))} == {
        *[f"setoption name Hash value {size}" for size in (16, 64)],
        "go",
    }
    write("new.bin", "3")
    play()
    assert (table("e.h5", "matches").id[:4] == before.id).tolist() == [True, False] * 2


def test_a_filled_placeholder_is_the_agent_with_that_value():
    play(config(mock("think={pause}", extra="pause = 0;")))
    play(config(mock("think=0")))
    assert len(table("e.h5", "matches")) == 1


@pytest.mark.parametrize("span, is_whole", [("[1, 9]", True), ("[1.0, 9]", False)])
def test_a_placeholder_is_tuned(span, is_whole):
    agent = entry(MARATHON, ["engine", "{variant}", "uct:playouts=20,c={c}"], extra="c = 5;")
    tune = f"tune = {{ parameters = {{ c = {span}; }}; trials = 16; rounds = 1; }};"
    write("e.cfg", f'games = ( "mnk" ); agents = ( {agent}, "random" ); trials = 2; {tune}')
    spec = marathon("tune", "e.cfg", "--workers", 0).stdout.splitlines()[-1]
    tried = table("e.h5", "agents").param_c.dropna()
    assert tried.nunique() > 4 and (tried % 1 == 0).all() == is_whole
    marathon("match", "mnk", spec, "random", "--trials", 2, "--workers", 0)


def test_a_served_agent_is_refused_where_moves_are_hidden():
    config(entry(MARATHON, ["engine", "{variant}", "beam"]), games=["tetris"])
    assert "enter its agent directly" in play(code=2).stderr


def active_id(**settings):
    play(config(mock("--net=net.bin", "out.txt", script="engine.py", **settings), path="a/e.cfg"))
    matches = table("e.h5", "matches")
    assert matches.status[0] == "done" and matches.active.sum() == 1
    return matches.id[0]


def test_an_agent_is_its_content_and_not_its_paths():
    names = {"engine.py": MOCK.read_text(), "net.bin": "1", "book": "2", "out.txt": ""}
    for name, text in names.items():
        write(f"a/{name}", text)
    usual = 'files = ["book"]; outputs = ["out.txt"];'
    seen = [active_id(extra=usual)]
    write("a/out.txt", "written by the engine")
    Path("a/book").rename("a/volume")
    usual = usual.replace("book", "volume")
    starts = len(events("start"))
    assert active_id(extra=usual + "timeout = 5; cores = 2; max_instances = 1;") == seen[0]
    assert len(events("start")) == starts
    for name in "engine.py", "net.bin", "volume":
        write(f"a/{name}", Path("a", name).read_text() + "\n")
        seen.append(active_id(extra=usual))
    seen.append(active_id(extra=usual + 'options = ( ("Hash", 1) );'))
    assert len(set(seen)) == 5 == len(table("e.h5", "matches"))


def test_a_moved_folder_resumes():
    write("a/engine.py", MOCK.read_text())
    play(config(mock(script="engine.py"), path="a/e.cfg"))
    Path("a").rename("b")
    play(config(mock(script="engine.py"), path="b/e.cfg", trials=4), workers=1)
    assert table("e.h5", "matches").trials.tolist() == [4]
    assert_no_forfeits()


@pytest.mark.parametrize(
    "agent, message",
    [
        ('"external"', "it needs a `command`"),
        (entry("no-such-engine"), 'there is no program "no-such-engine" on the PATH'),
        (entry("python3 agent.py"), "put its words in `arguments`"),
        (entry("./plain.py"), "plain.py is not executable"),
        (entry("./windows.py"), "without a carriage return"),
        (mock(script="agnet.py"), "can't open file"),
        (mock(extra='files = ["lost.npz"];'), "lost.npz: No such file"),
        (mock(extra='files = ["."];'), "is not a file"),
        (mock(extra='options = ( ("Hsah", 1) );'), 'no option "Hsah"; did you mean "Hash"?'),
        (mock(extra='protocol = "gtp"; nodes = 5;'), "GTP has no limit on nodes"),
        (mock(extra='protocol = "gtp"; ms = 5;'), "multiple of 1000"),
        (mock(extra="send_pass = false;"), 'are for protocol = "gtp"'),
        (mock("{level}"), "{level} has no value; set level"),
        (mock("{level}", extra="levle = 1;"), 'no parameter "levle"; did you mean "level"?'),
        (mock("{folder}"), "the name of {folder} is taken"),
        (mock(extra='content = "0";'), 'no parameter "content"'),
        (mock("mute", extra="start_timeout = 0.2;"), "ugiok within 0.2 seconds (start_timeout)"),
    ],
    ids=lambda value: "" if "external" in value else value,
)
def test_a_wrong_setting_fails_the_run_and_makes_no_result(agent, message):
    write("plain.py", "")
    write("windows.py", "#!/bin/sh\r\n").chmod(0o755)
    config(agent)
    assert message in play(code=2).stderr
    assert not Path("e.h5").exists()
