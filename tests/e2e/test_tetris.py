"""Tetris in a tournament."""

from harness import ROOT, assert_same_results, marathon, table, write

CONFIG = """
trials = 4;
games = ( "tetris:max_rounds=60" );
agents = ( "beam:width=8,depth=3", "random", "greedy", "uct:playouts=4" );
pairing = "gauntlet";
keep = "moves";
"""


def test_any_agent_plays_and_is_measured_alike_on_every_run():
    write("duel.cfg", CONFIG)
    marathon("run", "duel.cfg", "--workers", 0)
    marathon("run", "duel.cfg", "--workers", 0, "-o", "again.h5", env={"MARATHON_CPU": "portable"})
    assert_same_results("duel.h5", "again.h5")
    matches, trials = table("duel.h5", "matches"), table("duel.h5", "trials")
    assert list(matches.wins_a) == [4, 4, 4] and (matches.tspins_per_100_a > 0).all()
    per_100 = (200 * trials.points_a / trials.length).groupby(trials.match).mean()
    assert (abs(matches.garbage_per_100_a - per_100) < 1e-3).all()
    assert "garbage due" in marathon("replay", "duel.h5", "--match", 0, "--trial", 1).stdout


def test_the_examples_name_the_matches_that_the_manual_shows():
    for name, count in [("tetris-levels", 6), ("tetris-tspins", 3)]:
        marathon("run", ROOT / f"conf/{name}.cfg", "--workers", 0, "--for", "0.2s", code=85)
        assert len(table(f"{name}.h5", "matches")) == count


def test_beam_refuses_other_games():
    assert "beam plays only tetris" in marathon("match", "hex", "beam", "random", code=2).stderr
