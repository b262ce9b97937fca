"""All that a game's file needs: the base class, fields, moves, boards, cards and dice.

docs/reference/python-games.md describes them.
"""

from ._boards import DIAGONAL, E, EMPTY, N, NE, NEUTRAL, NW, OFF, ORTHOGONAL, S, SE, SW, W
from ._boards import Board, Graph, Hexagon, Regions, Rhombus, Squares, Triangle, opposite
from ._cards import Deck, Dice, Pile
from ._groups import Groups
from ._params import param
from ._rows import HIDDEN, NONE, Row
from ._rules import EVERYONE, NOBODY, OWNER, Card, Game, Moves, Roll, Seat, Site, chance, field, move

__all__ = [
    "Game", "param", "field", "move", "chance", "Moves", "Site", "Card", "Roll", "Seat", "Row",
    "NONE", "HIDDEN", "EVERYONE", "NOBODY", "OWNER",
    "Board", "Squares", "Hexagon", "Rhombus", "Triangle", "Graph", "Regions", "Groups",
    "EMPTY", "NEUTRAL", "OFF", "N", "NE", "E", "SE", "S", "SW", "W", "NW",
    "ORTHOGONAL", "DIAGONAL", "opposite",
    "Deck", "Pile", "Dice",
]  # fmt: skip
