"""Games and UCT on one core, as ratios to OpenSpiel; the portable path is in brackets.

OpenSpiel's rates (google-deepmind/open_spiel at 112b7770, g++ 12 -O3 -march=native) were measured
on an AMD EPYC (Zen 3) core, and are carried to this one by the yardstick."""

from collections import namedtuple
from collections.abc import Iterator
from statistics import geometric_mean

from measure import Row, game_rates, machine_speed

Reference = namedtuple("Reference", "spec playouts simulations")
Ratios = namedtuple("Ratios", "single batch simulations")

# Per CPU second. Simulations are those of UCT at 1000 a move, over whole self-play games.
OPENSPIEL = {
    "mnk 3x3": Reference("mnk", 771661, 1566200),
    "connect4": Reference("connect4:width=7,height=6", 152559, 215085),
    "hex": Reference("hex:size=11", 16372, 22530),
    "reversi": Reference("reversi", 4051, 9532),
    "breakthrough": Reference("breakthrough:width=8,height=8", 17937, 26622),
    "mill": Reference("mill:turn_limit=200", 21149, 26647),
    "mnk 15x15": Reference("mnk:width=15,height=15,line=5", 9873, 11069),
    "amazons": Reference("amazons:size=10", 12876, 28126),
    "kalah": Reference("kalah", 138013, 255752),
    "dots": Reference("dots:width=5,height=5", 38867, 81731),
}

# Each is the least ratio: for the games that are named, and for any other.
PLAYOUT_TARGETS, ANY_PLAYOUTS, MEAN_PLAYOUTS = {"hex": 400}, 15, 50
SIMULATION_TARGETS, ANY_SIMULATIONS, MEAN_SIMULATIONS = {"connect4": 25, "hex": 80}, 5, 30
SINGLE_AND_BATCH_TARGETS = {"connect4": (45, 150), "reversi": (110, 230)}
LONG_SEARCH_SHARE = 0.5


def simulations(spec: str, playouts: int, runs: int, cpu: str | None = None) -> float:
    rates = game_rates(spec, f"uct:playouts={playouts}", seconds=0.15, runs=runs, cpu=cpu)
    return rates["simulations_per_second"]


def ratios_of(reference: Reference, runs: int, cpu: str | None = None) -> Ratios:
    rates = game_rates(reference.spec, seconds=0.1, runs=runs, cpu=cpu)
    return Ratios(
        rates["playouts_per_second"] / reference.playouts,
        rates["batch_playouts_per_second"] / reference.playouts,
        simulations(reference.spec, 1000, runs, cpu) / reference.simulations,
    )


def ratio_row(work: str, tuned: float, portable: float, target: float, base: float = 0) -> Row:
    """With OpenSpiel's rate as `base`, it also shows ours on the reference core."""
    rate = f"{tuned * base / 1e6:7.2f}M/s" if base else ""
    measured = f"{tuned:5.0f}x {f'({portable:.0f}x)':>8} {rate}"
    return Row(work, measured, f"{target}x", tuned >= target)


def playout_rows(tuned: dict[str, Ratios], portable: dict[str, Ratios]) -> Iterator[Row]:
    for name, (single, batch) in SINGLE_AND_BATCH_TARGETS.items():
        ours, plain, base = tuned[name], portable[name], OPENSPIEL[name].playouts
        yield ratio_row(f"{name} playouts, one at a time", ours.single, plain.single, single, base)
        yield ratio_row(f"{name} playouts, in a batch", ours.batch, plain.batch, batch, base)
    best = {
        name: [max(path[name].single, path[name].batch) for path in (tuned, portable)]
        for name in OPENSPIEL
    }
    for name, both in best.items():
        target = PLAYOUT_TARGETS.get(name, ANY_PLAYOUTS)
        yield ratio_row(f"{name} playouts, the faster way", *both, target, OPENSPIEL[name].playouts)
    means = map(geometric_mean, zip(*best.values(), strict=True))
    yield ratio_row("playouts, geometric mean", *means, MEAN_PLAYOUTS)


def simulation_rows(tuned: dict[str, Ratios], portable: dict[str, Ratios]) -> Iterator[Row]:
    for name, reference in OPENSPIEL.items():
        both = tuned[name].simulations, portable[name].simulations
        target = SIMULATION_TARGETS.get(name, ANY_SIMULATIONS)
        yield ratio_row(f"{name} UCT simulations", *both, target, reference.simulations)
    means = (geometric_mean(r.simulations for r in path.values()) for path in (tuned, portable))
    yield ratio_row("UCT simulations, geometric mean", *means, MEAN_SIMULATIONS)


def long_search_rows(tuned: dict[str, Ratios]) -> Iterator[Row]:
    """On the games with the quickest playouts, where the tree's share of the time is largest."""
    for name in "connect4", "hex", "kalah":
        reference = OPENSPIEL[name]
        short = tuned[name].simulations * reference.simulations
        share = simulations(reference.spec, 100_000, runs=2) / short
        work = f"{name} UCT at 100,000 playouts a move, against 1,000"
        yield Row(work, f"{share:6.2f} of the rate", "half", share >= LONG_SEARCH_SHARE)


def rows() -> Iterator[Row]:
    yield Row("this core, by the yardstick", f"{machine_speed():.2f} of the reference")
    tuned = {name: ratios_of(reference, 4) for name, reference in OPENSPIEL.items()}
    portable = {name: ratios_of(reference, 2, "portable") for name, reference in OPENSPIEL.items()}
    yield from playout_rows(tuned, portable)
    yield from simulation_rows(tuned, portable)
    yield from long_search_rows(tuned)
