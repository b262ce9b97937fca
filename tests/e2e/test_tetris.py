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


def test_a_pair_shares_its_pieces_and_both_players_their_first_hole():
    marathon("run", write("duel.cfg", CONFIG), "--workers", 0)
    games = [moves.split() for moves in table("duel.h5", "trials").moves]
    pieces = ["".join(move for move in moves if len(move) == 1) for moves in games]
    holes = [[move for move in moves if move.startswith("hole")] for moves in games]
    for k in range(0, len(games), 2):
        assert all(one == other for one, other in zip(pieces[k], pieces[k + 1]))
        assert holes[k][:1] == holes[k + 1][:1] or not (holes[k] and holes[k + 1])
    assert pieces[0][:14] != pieces[2][:14]
    assert sum(bool(holes[k] and holes[k + 1]) for k in range(0, len(games), 2)) >= 3


def test_the_examples_name_the_matches_that_the_manual_shows():
    for name, count in [("tetris-levels", 6), ("tetris-tspins", 3)]:
        marathon("run", ROOT / f"conf/{name}.cfg", "--workers", 0, "--for", "0.2s", code=85)
        assert len(table(f"{name}.h5", "matches")) == count


def test_beam_refuses_other_games():
    assert "beam plays only tetris" in marathon("match", "hex", "beam", "random", code=2).stderr
