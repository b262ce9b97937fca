"""Plays, trains, rates and repeats. Run again, it goes on from its last checkpoint.

python3 train.py [ROUNDS]
"""

from __future__ import annotations

import contextlib
import io
import os
import sys
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")  # each worker has one core

import marathon
import numpy as np
from net import Array, Weights, first_weights, forward, gradients

GAME = "connect4:width=6,height=5"  # that of selfplay.cfg
WINDOW, STEPS, BATCH, RATE = 4, 600, 128, 0.004
LADDER = f"""games = "{GAME}";
agents = ( "random", {{ name = "Net"; algorithm = "puct"; evaluator = "net.py"; playouts = 32;
                       weights = {{ glob = "ckpt/*.npz"; }}; }} );
pairing = {{ previous = 2; }};
anchor = "random";
opening_plies = 3;
measured = 0;
"""


def run(config: Path) -> marathon.Results:
    """Without its progress and summary. A failure is raised with what the run said."""
    with contextlib.redirect_stderr(io.StringIO()):
        return marathon.run(config)


def play(number: int) -> dict[str, Array]:
    """The self-play of a checkpoint. What was played already is not played again."""
    config = Path(f"round{number}.cfg")
    weights = f'weights = "ckpt/{number}.npz"; evaluator ='
    config.write_text(Path("selfplay.cfg").read_text().replace("evaluator =", weights))
    with run(config) as results:
        return results.training_data()


def train(weights: Weights, data: dict[str, Array], seed: int) -> None:
    """By RMSprop, at a falling rate."""
    rng = np.random.default_rng(seed)
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    for step in range(STEPS):
        rows = rng.integers(len(data["legal"]), size=BATCH)
        batch = {name: array[rows] for name, array in data.items()}
        for name, slope in gradients(weights, batch).items():
            squares[name] += (slope**2 - squares[name]) / min(step + 1, 100)
            change = slope / (np.sqrt(squares[name]) + 1e-8) + 0.1 * weights[name]
            weights[name] -= RATE * (1 - step / STEPS) * change


def save(weights: Weights, number: int) -> None:
    np.savez("next.npz", **weights)
    os.replace("next.npz", f"ckpt/{number}.npz")


def main(rounds: int) -> None:
    os.makedirs("ckpt", exist_ok=True)
    Path("ladder.cfg").write_text(LADDER)
    if not os.path.exists("ckpt/0.npz"):
        game = marathon.game(GAME)
        save(first_weights(int(np.prod(game.tensor_shape)), game.move_numbers), 0)
    last = max(int(path.stem) for path in Path("ckpt").glob("*.npz"))
    weights = dict(np.load(f"ckpt/{last}.npz"))
    recent = [play(number) for number in range(max(0, last + 1 - WINDOW), last)]
    for number in range(last, rounds):
        recent = [*recent, play(number)][-WINDOW:]
        fresh = recent[-1]
        values = forward(weights, fresh["observations"], fresh["legal"])[2]
        error = np.mean((values - fresh["payoffs"]) ** 2)
        train(weights, {name: np.concatenate([d[name] for d in recent]) for name in fresh}, number)
        save(weights, number + 1)
        with run(Path("ladder.cfg")) as ladder:
            elo = ladder.ratings.set_index("agent").elo[f"Net weights=ckpt/{number + 1}.npz"]
        print(f"Round {number + 1}: value error {error:.2f}, {elo:+.0f} Elo", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8)
