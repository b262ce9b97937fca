"""Random playouts that give only the outcome, and plain UCT over whole games, on one core."""

from measure import MARATHON, Row, game_rate
from release import against_release, speed_row, speed_rows
from ten_games import GAMES

UCT = "uct:playouts=1000"
UCT_TARGETS = {"mnk 3x3": 1.3, "kalah": 1.3, "amazons": 1.3}
LONG_SEARCH_SHARE = 0.5


def measures(kind, agent=None, **options):
    return {name: game_rate(kind, game, agent, **options) for name, game in GAMES.items()}


def long_searches():
    """On the games with the quickest playouts, where the tree's share of the time is largest."""
    for name in "connect4", "hex", "kalah":
        speed = against_release(game_rate("simulations", GAMES[name], "uct:playouts=100000"))
        yield speed_row(f"UCT at 100,000 playouts a move: {name}", speed)
        share = speed.rate / game_rate("simulations", GAMES[name], UCT, seconds=0.3)(MARATHON)
        yield Row("  against 1,000 playouts", f"{share:5.2f} of the rate", "half", share >= LONG_SEARCH_SHARE)


def rows():
    yield from speed_rows("UCT", measures("simulations", UCT, seconds=0.15), UCT_TARGETS)
    yield from long_searches()
    yield from speed_rows("portable UCT", measures("simulations", UCT, cpu="portable"))
    for path, cpu in ("", None), ("portable ", "portable"):
        yield from speed_rows(f"{path}single playouts", measures("playouts", seconds=0.04, cpu=cpu))
        yield from speed_rows(f"{path}playouts in a batch", measures("batch_playouts", seconds=0.04, cpu=cpu))
