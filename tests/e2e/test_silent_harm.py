"""No command loses its output, replaces another kind of file, or runs a file's code, in silence."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import MARATHON, ROOT, forge, marathon, need, write
from play_support import guess_plugin

TABLE = "Game,Sites,Moves\nAlpha,64,60\nBeta,42,21\nGamma,9,7\n"


def run(config, name="a"):
    marathon("run", write(f"{name}.cfg", config), "--workers", 0)
    return f"{name}.h5"


def test_every_command_notices_a_full_disk():
    run('trials = 4; measured = 0; games = "mnk"; agents = ("random", "greedy");')
    write("table.csv", TABLE)
    for words in (
        ["report", "a.h5"],
        ["report", "a.h5", "--table", "matches", "--format", "json"],
        ["report", "a.h5", "--html", "-"],
        ["replay", "a.h5"],
        ["check", "a.cfg"],
        ["run", "a.cfg", "--workers", "0"],
        ["distance", "table.csv"],
        ["list"],
        ["report", "--help"],
        ["--help"],
        ["--version"],
    ):
        with open("/dev/full", "w") as full:
            done = subprocess.run([MARATHON, *words], stdout=full, stderr=subprocess.PIPE, text=True)
        assert done.returncode == 1 and "cannot write the output" in done.stderr, words


@pytest.mark.parametrize("words", [["report", "a.h5", "--html"], ["distance", "table.csv", "--map"]])
def test_an_output_replaces_only_its_own_kind(words):
    run('trials = 2; measured = 0; games = "mnk"; agents = ("random", "greedy");')
    write("table.csv", TABLE)
    shutil.copy("a.h5", "other.h5")
    write("mine.html", "<!doctype html>\n<title>My thesis</title>")
    write("mine.svg", '<svg xmlns="http://www.w3.org/2000/svg"></svg>')
    for name in "a.cfg", "other.h5", "mine.html", "mine.svg":
        before = Path(name).read_bytes()
        assert "--fresh" in marathon(*words, name, code=2).stderr
        assert Path(name).read_bytes() == before
    marathon(*words, "mine.svg", "--fresh")
    marathon(*words, "mine.svg")
    marathon(*words, write("empty", ""))
    assert Path("empty").read_bytes() == Path("mine.svg").read_bytes() != before


def test_a_plugin_is_loaded_unasked_only_from_its_very_place():
    guess_plugin()
    run('plugins = ["./guess.so"]; trials = 2; games = "guess"; agents = ("random", "greedy");')
    assert f"Loaded your plugin {Path.cwd()}" in marathon("replay", "a.h5").stderr
    Path("linked").symlink_to(".")
    Path("alias.so").symlink_to("guess.so")
    for path, cause in (
        ("guess.so", "not absolute"),
        (f"{Path.cwd()}/linked/guess.so", "through a link"),
        (f"{Path.cwd()}/alias.so", "through a link"),
        (f"{Path.cwd()}/gone.so", "no such file"),
    ):
        forge("a.h5", "run/plugins/path", path)
        refusal = marathon("replay", "a.h5", code=2).stderr
        assert path in refusal and cause in refusal and "--plugin" in refusal
        assert marathon("replay", "a.h5", "--plugin", "guess.so").stderr == ""


def test_another_users_plugin_is_not_loaded_unasked():
    need(os.geteuid() == 0, "root")
    guess_plugin()
    run('plugins = ["guess.so"]; trials = 2; games = "guess"; agents = ("random", "greedy");')
    os.chown("guess.so", 1, 1)
    assert "another user owns it" in marathon("replay", "a.h5", code=2).stderr


@pytest.mark.parametrize("keep, loads", [("moves", False), ("trials", True)])
def test_an_agents_plugin_is_needed_only_to_play_again(keep, loads):
    source, include = ROOT / "conf/plugins/chomp.c", MARATHON.parent / "include"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{include}", source, "-o", "chomp.so"], check=True)
    run(f"""plugins = ["chomp.so"]; trials = 2; keep = "{keep}"; games = "nim";
            agents = ("sampler:samples=2", "random");""")
    assert ("Loaded" in marathon("replay", "a.h5").stderr) == loads


def test_a_replay_starts_no_engine_whatever_the_file_says():
    engine = ROOT / "conf/external/agent.py"
    run(f"""trials = 2; measured = 0; games = "mnk";
            agents = ({{ algorithm = "external"; command = "{engine}"; }}, "random");""")
    forge("a.h5", "matches/reproducible", 1)
    forge("a.h5", "progress/keep", 1)
    assert "would start a program" in marathon("replay", "a.h5", code=2).stderr
