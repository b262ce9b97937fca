"""Simulations of the searches that look at their playouts' moves, at 1,000 a move over whole games."""

from measure import game_rate
from release import against_release, speed_row, speed_rows
from ten_games import GAMES

RAVE_TARGET, MAST_TARGET = 3, 2


def simulations(game, options):
    return game_rate("simulations", game, f"uct:playouts=1000,{options}", seconds=0.15)


def rows():
    for option in "rave", "grave":
        for name in "hex", "mnk 15x15":
            speed = against_release(simulations(GAMES[name], f"{option}=true"))
            yield speed_row(f"{option}: {name}", speed, RAVE_TARGET)
    mast = {name: simulations(game, "mast=true") for name, game in GAMES.items()}
    yield from speed_rows("mast", mast, mean_target=MAST_TARGET)
