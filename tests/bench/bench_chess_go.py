"""Chess beside Debian's Stockfish, and Go's light playouts, on one core.

Debian has no libego, so Go is held to a ratio to Marathon's own Mill; see the study."""

import os
import shutil
from collections.abc import Iterator
from statistics import median

from measure import MARATHON, ROUNDS, Row, game_rate, side_by_side

POSITIONS = {
    "the start": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 5, 193_690_690),
}
PERFT_TARGET = 1.5

# libego's light playouts on 9 by 9, over Marathon's single playouts of Mill on the portable path.
LIBEGO_OVER_MILL = 0.23


def perft_seconds(stockfish, fen, depth):
    script = f"position fen {fen}\\ngo perft {depth}\\n"
    theirs = ["sh", "-c", f"printf '{script}' | {stockfish}"]
    return side_by_side([MARATHON, "perft", f"chess:fen={fen}", depth], theirs)


def perft_rows(stockfish) -> Iterator[Row]:
    for name, (fen, depth, leaves) in POSITIONS.items():
        whole, start_up = perft_seconds(stockfish, fen, depth), perft_seconds(stockfish, fen, 1)
        ours, theirs = (whole[i] - start_up[i] for i in range(2))
        measured = f"{theirs / ours:5.1f}x {leaves / ours / 1e6:6.0f}M/s"
        work = f"chess perft {depth} from {name}, against Stockfish"
        yield Row(work, measured, f"{PERFT_TARGET}x", theirs / ours >= PERFT_TARGET)


def rows() -> Iterator[Row]:
    stockfish = shutil.which("stockfish", path=os.environ["PATH"] + ":/usr/games")
    yield from perft_rows(stockfish) if stockfish else [Row("chess", "skipped: needs stockfish")]
    mill, go = game_rate("playouts", "mill", cpu="portable"), game_rate("light_playouts", "go:size=9")
    ratio = median(go(MARATHON) / mill(MARATHON) for _ in range(ROUNDS)) / LIBEGO_OVER_MILL
    yield Row("go 9x9 light playouts, against libego", f"{ratio:5.1f}x", "1x", ratio >= 1)
