"""What the tests of clocks, UCI and adjudication share."""

import os
import sys

from harness import ROOT, need
from outside import entry

SCRIPTED = ROOT / "tests/e2e/mocks/scripted_engine.py"
ADJUDICATED, LOST_ON_TIME = 8, 9

# The knights go to and fro without a capture, a pawn's move or a third repetition.
WANDERING = "g1f3 g8f6 b1c3 b8c6 f3g5 f6g4 c3b5 c6b4 g5h3 g4h6 b5a3 b4a6 h3f4 h6f5 a3c4 a6c5".split()


def scripted(*words, protocol="uci", moves=WANDERING, name="Engine", extra=""):
    words = ["-S", SCRIPTED, f"moves={','.join(moves)}", *words, *["gtp"] * (protocol == "gtp")]
    return entry(sys.executable, words, name=name, extra=f'protocol = "{protocol}"; {extra}')


def installed(name):
    path = f"/usr/games/{name}"
    need(os.access(path, os.X_OK), f"Debian's {name}")
    return path


def stockfish(name="Stockfish", extra=""):
    return entry(installed("stockfish"), name=name, extra=f'protocol = "uci"; {extra}')
