"""MyoGo in whole runs: its measures, its word lists on workers and in the file, and its study."""

from pathlib import Path

import h5py
import pytest
from harness import ROOT, data_path, marathon, need, table, write

SMALL = "myogo:size=4,min_len=2,blocks=2"
NO_EDICT = {"MARATHON_EDICT": "absent"}


def need_edict():
    files = (Path("/usr/share/edict", name) for name in ("edict", "kanjidic"))
    need(all(path.exists() for path in files), "edict and kanjidic")


def play(game, first, second, trials, workers=0):
    agents = f'("{first}", "{second}")' if second else f'("{first}"); pairing = "self_play"'
    config = f'trials = {trials}; measured = "all"; games = ("{game}"); agents = {agents};'
    write("myogo.cfg", config)
    marathon("run", "myogo.cfg", "--workers", workers)
    return table("myogo.h5", "matches").iloc[0]


def test_greedy_self_play_stays_in_its_known_ranges():
    """The ranges come from a separate program that was written from the same rules."""
    match = play(f"{SMALL},words={data_path('jlpt/jlpt-words.tsv')}", "greedy", None, 2000)
    assert 24 <= match.words_mean <= 25.2
    assert 2.7 <= match.swing_mean <= 3.5
    assert 0.55 <= match.wins_first / match.trials <= 0.64
    assert match.gr_swing == pytest.approx(match.swing_mean**0.5 / 14)


def test_pruned_uct_beats_greedy():
    game = f"{SMALL},words={data_path('jlpt/jlpt-words.tsv')}"
    assert play(game, "uct:playouts=1000,prune=true", "greedy", 500).score_a >= 0.65


def test_length_is_the_cells_played_whatever_chance_does():
    write("words.tsv", "さかな\t5\n")
    match = play("myogo:words=words.tsv,hand=15,mode=two-hand", "random", None, 10)
    assert (match.length_mean, match.length_sd) == (22, 0)


def swings_of(moves, mode):
    write("words.tsv", "ここ\t5\nころ\t3\nこころ\t4\nかき\t5\nきく\t5\nかこ\t1\n")
    write("openings.txt", moves + "\n")
    game = f"myogo:size=4,min_len=2,blocks=0,level_set=2,norepeat_set=2,words=words.tsv,mode={mode}"
    write(
        "swings.cfg",
        f'trials = 2; openings = "openings.txt"; max_plies = {len(moves.split())};\n'
        f'games = ("{game}"); agents = ("random"); pairing = "self_play";',
    )
    marathon("run", "swings.cfg", "--workers", 0, "--fresh")
    return set(table("swings.h5", "trials").swings)


def test_swings_are_counted_after_whole_turns():
    assert swings_of("a1こ b1こ c1ろ a4た", "general") == {0}
    assert swings_of("a1こ b1こ c1ろ a4た d4こ", "general") == {1}
    # The totals go from 2-6 to 8-6 within the last turn, and a repeat takes them back to 4-6.
    assert swings_of("a1か b1き c1く a2こ d4か", "two-hand") == {0}
    assert swings_of("a1か b1き c1く a2こ d4さ", "two-hand") == {1}


def test_the_default_list_reaches_workers_and_the_file_with_its_credit():
    need_edict()
    match = play(SMALL, "greedy", None, 20, workers=1)
    assert match.words_mean > 20
    assert list(table("myogo.h5", "variants").spec) == ["myogo:blocks=2,min_len=2,size=4"]
    with h5py.File("myogo.h5") as file:
        assert list(file["inputs/name"].asstr()) == ["edict-common-words.tsv"]
        text = bytes(file["inputs/content"][0]).decode()
    assert "Electronic Dictionary Research and Development" in text
    assert "さかな\t" in text
    shown = marathon("replay", "myogo.h5", "--match", 0, "--trial", 0, env=NO_EDICT).stdout
    assert "##" in shown


def test_without_edict_the_way_out_is_named():
    message = marathon("perft", "myogo", 1, code=2, env=NO_EDICT).stderr
    assert "apt install edict kanjidic" in message
    assert "min_len=3" in marathon("list", "myogo", env=NO_EDICT).stdout


@pytest.mark.parametrize(
    "name, count", [("table3", 13), ("table4", 8), ("grid", 288), ("shortlist", 4), ("players", 10)]
)
def test_the_configs_of_the_study_are_valid(name, count):
    need_edict()
    assert f"{count} matches" in marathon("check", ROOT / f"conf/myogo-{name}.cfg").stdout
