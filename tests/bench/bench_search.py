"""Simulations of the searches that look at their playouts' moves, at 1,000 a move over whole games.

An option in brackets changes play, and the release runs without it."""

from functools import partial

from measure import MARATHON, game_rates
from release import NO_SLOWER, against_release, speed_row, speed_rows
from ten_games import GAMES

RAVE_TARGET, MAST_TARGET = 3, 2
FILLED, SHORTENED = "fill_board=true", "steered_plies=8"


def simulations(game, options, new_option, marathon):
    if new_option and marathon == MARATHON:
        options += f",{new_option}"
    return game_rates(marathon, game, f"uct:playouts=1000,{options}", seconds=0.15)["simulations"]


def title(options, new_option):
    return f"{options} ({new_option})" if new_option else options


def rows():
    for name, new_option, target in ("hex", None, NO_SLOWER), ("hex", FILLED, RAVE_TARGET), ("mnk 15x15", None, RAVE_TARGET):
        for options in "rave=true", "grave=true":
            speed = against_release(partial(simulations, GAMES[name], options, new_option))
            yield speed_row(f"{title(options, new_option)}: {name}", speed, target)
    for new_option, target in (None, NO_SLOWER), (SHORTENED, MAST_TARGET):
        measures = {name: partial(simulations, game, "mast=true", new_option) for name, game in GAMES.items()}
        yield from speed_rows(title("mast=true", new_option), measures, mean_target=target)
