#!/usr/bin/env python3
"""An agent for Marathon that need not know the rules. Make it yours by changing `choose`."""

import random
import sys
from dataclasses import dataclass, field


@dataclass
class Turn:
    moves: list[str]  # the game so far, chance's moves included
    player: int = 0  # yours: 1 or 2
    board: list[str] = field(default_factory=list)  # a picture, line by line
    legal: list[str] = field(default_factory=list)
    seed: int = 0


def choose(turn: Turn) -> str:
    """Returns a legal move. Whatever is printed to sys.stderr goes to the log."""
    rng = random.Random(turn.seed)
    # Of two random moves, the one nearer the middle of the list: in Connect Four, the centre.
    middle = (len(turn.legal) - 1) / 2
    picks = [rng.randrange(len(turn.legal)) for _ in range(2)]
    return turn.legal[min(picks, key=lambda pick: abs(pick - middle))]


def main() -> None:
    turn = Turn(moves=[])
    for line in sys.stdin:
        command, _, rest = line.rstrip("\n").partition(" ")
        if command == "ugi":
            print("wants player board legal seed\nugiok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            turn = Turn(moves=rest.split()[2:])
        elif command == "board":
            turn.board.append(rest)
        elif command == "legal":
            turn.legal = rest.split()
        elif command in ("player", "seed"):
            setattr(turn, command, int(rest))
        elif command == "go":
            print("bestmove", choose(turn), flush=True)
        elif command == "quit":
            break


if __name__ == "__main__":
    main()
