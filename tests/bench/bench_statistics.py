"""What early stopping saves, by seeded simulation, and the time that the analysis takes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import NormalDist

from measure import MARATHON, Row, output
from release import against_release, program, seconds, speed_row

ELO1, ERROR_RATE, RUNS = 10, 0.05, 2000


def simulate(marathon: Path, *words: object) -> list[float]:
    return [float(word) for word in output(program(marathon, "statistics"), *words).split()]


def rating_rate(shape: tuple[int, int, int], marathon: Path) -> float:
    return 1 / simulate(marathon, "tables", *shape)[0]


def fixed_trials() -> float:
    """What a test of fixed length needs for the same error rates, without draws."""
    lead = 1 / (1 + 10 ** (-ELO1 / 400)) - 0.5
    return (2 * NormalDist().inv_cdf(1 - ERROR_RATE) * 0.5 / lead) ** 2


def rows() -> Iterator[Row]:
    for name, truth in ("H0", 0), ("H1", ELO1):
        _, trials = simulate(MARATHON, "sprt", ELO1, truth, RUNS)
        saving = 1 - trials / fixed_trials()
        measured = f"{saving:.0%} ({trials:,.0f} for {fixed_trials():,.0f})"
        yield Row(f"trials saved by an SPRT of 0 and {ELO1} Elo, at {name}", measured, "35%", saving >= 0.35)
    for work, shape in {
        "1,000 agents with 20 opponents each": (1, 1000, 20),
        "1,000 agents in a round robin": (1, 1000, 1000),
        "100,000 variants of 2 agents": (100_000, 2, 2),
    }.items():
        speed = against_release(partial(rating_rate, shape), rounds=1)
        yield Row(f"ratings of {work}", seconds(speed.rate), "5 s", 1 / speed.rate <= 5)
        yield speed_row("  the same", speed, shown=seconds)
