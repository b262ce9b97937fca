"""Today's build against a release: the same results, and each goes on with the other's files."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import MARATHON, write

BASE = Path(os.environ["BASE_MARATHON"])
BASE_TREE = BASE.parents[1]

SEARCHES = """( "uct:playouts=20", "mc:playouts=20", "random" )"""
CONFIGS = {
    "random": """agents = "random"; pairing = "self_play"; measured = 10; referee = { playouts = 8; };
        games = ( "connect4", "mnk", "reversi", "hex:size=7", "breakthrough", "mill", "amazons",
                  "kalah", "dots", "yavalath", "nim", "pig" );""",
    "searches": """games = ( "connect4:width=5", "pig:target=20" ); measured = 4; keep = "moves";
        agents = ( "uct:playouts=30,rave=true", "uct:playouts=30,reuse=true,solver=true,mast=true",
                   "mcr2:playouts=20", "greedy", "random" );""",
    "traced": """games = ( "hex", "mnk:width=15,height=15,line=5" ); measured = 0; max_plies = 12;
        agents = ( "uct:playouts=30,grave=true,c=0,grave_visits=5", "uct:playouts=10,mast=true" );
        keep = "moves";""",
    "exact": """games = ( "mnk", "kalah" ); measured = 4; referee = { playouts = 16; clarity = true; };
        agents = ( "alphabeta:depth=3", "minimax:nodes=99", "minimax_stochastic:nodes=99" );""",
    "openings": f"""games = "connect4"; agents = {SEARCHES}; openings = "lines.txt";
        opening_plies = 2; max_plies = 20; measured = 6; keep = "moves"; seed = 7;""",
    "puzzles": """games = ( "slide:width=3,height=2", "rules:file=hanoi.rules" ); max_plies = 60;
        agents = ( "bfs", "random" );""",
    "rule_file": f"""games = "rules:file=connect4.rules"; agents = {SEARCHES}; measured = 2;""",
    "hidden": """games = "tetris"; agents = ( "greedy", "random" ); max_plies = 40; measured = 2;
        keep = "moves";""",
    "sprt": f"""games = "connect4"; agents = {SEARCHES}; measured = 0;
        stop = {{ sprt = {{ elo0 = 0; elo1 = 200; }}; }};""",
    "design": """games = ( { game = "hex"; size = [3, 4]; swap = [false, true]; } );
        agents = "uct:playouts=20"; design = { score_first = [0.4, 0.6]; };""",
    "plugin": """plugins = ["chomp.so"]; games = ( "chomp", "nim" ); keep = "moves"; measured = 6;
        agents = ( "sampler:samples=8", "uct:playouts=20", "random" );""",
}


@pytest.fixture(autouse=True)
def among_the_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(BASE_TREE / "conf/rules", ".", dirs_exist_ok=True)
    write("lines.txt", "4 4\n3 5\n1\n")
    source, include = BASE_TREE / "conf/plugins/chomp.c", BASE.parent / "include"
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-shared", "-fPIC", f"-I{include}", source, "-o", "chomp.so"], check=True)


def call(program, *words):
    done = subprocess.run([program, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run(program, name, trials, output, workers=0):
    config = write("compared.cfg", f"trials = {trials};\n{CONFIGS[name]}\n")
    call(program, "run", config, "-o", output, "--workers", workers)
    return output


def contents(path):
    """Every dataset and attribute, but for those that say when and by what the file was made."""
    found = {}

    def note(name, item):
        if name.split("/")[0] != "run":
            found.update({f"{name}@{key}": value for key, value in item.attrs.items()})
            if isinstance(item, h5py.Dataset):
                found[name] = item[()]

    with h5py.File(path) as file:
        note("", file)
        file.visititems(note)
    return found


# What release 1.0 got wrong: it gave a rule file every kind of move.
CORRECTED = {"puzzles": ("static_concepts/",), "rule_file": ("static_concepts/",)}


def assert_holds(path, released, corrected=()):
    """A later build may add groups, columns and parameters, and changes only what was wrong."""
    actual, expected = contents(path), contents(released)
    assert "matches/trials" in expected
    for name, value in expected.items():
        if name.endswith("/full_spec"):
            for ours, theirs in zip(actual[name], value, strict=True):
                assert set(re.split(b"[:,]", theirs)) <= set(re.split(b"[:,]", ours))
        elif not name.startswith(corrected):
            np.testing.assert_array_equal(actual[name], value, err_msg=name)


@pytest.mark.parametrize("name", CONFIGS)
def test_the_files_are_equal_and_each_build_grows_the_others(name):
    released = run(BASE, name, 40, "released.h5")
    assert_holds(run(MARATHON, name, 40, "today.h5", workers=2), released, CORRECTED.get(name, ()))
    for begins, ends, output in (BASE, MARATHON, "up.h5"), (MARATHON, BASE, "down.h5"):
        run(begins, name, 16, output)
        call(ends, "report", output)
        assert_holds(run(ends, name, 40, output), released, CORRECTED.get(name, ()))


def test_a_tuning_takes_the_same_path():
    config = write(
        "tune.cfg",
        """games = "connect4:width=5"; agents = "uct:playouts=20"; trials = 40;
        tune = { parameters = { c = { from = 0.1; to = 3; }; }; trials = 400; };""",
    )
    for program, output in (BASE, "released.h5"), (MARATHON, "today.h5"):
        call(program, "tune", config, "-o", output, "--workers", 0)
    assert_holds("today.h5", "released.h5")


@pytest.mark.parametrize("name", ["random", "openings", "hidden", "puzzles"])
def test_a_released_trial_is_replayed_alike(name):
    words = ["replay", run(BASE, name, 4, "released.h5"), "--match", 0, "--trial", 3]
    assert call(MARATHON, *words) == call(BASE, *words)
