"""Holds today's build against the last release. A measure is a function from the path of a build's
`marathon` to a rate, so more is better."""

from collections import namedtuple
from functools import partial
from statistics import geometric_mean, median

from measure import BASE_MARATHON, MARATHON, ROUNDS, Row, together

# "No slower" allows for noise, and for where the linker happens to put the hot loops.
NO_SLOWER = 0.9

Speed = namedtuple("Speed", "rate ratio")  # today's, and that over the release's


def against_release(measure, released=None, rounds=ROUNDS):
    """The medians of a few rounds. `released` is the release's measure, if it has to be another."""
    both = partial(measure, MARATHON), partial(released or measure, BASE_MARATHON)
    pairs = [together(*both) for _ in range(rounds)]
    return Speed(median(new for new, _ in pairs), median(new / old for new, old in pairs))


def program(marathon, name):
    """One of the programs in this folder, as that build has it."""
    return marathon.parent / "tests/bench" / name


def per_second(rate):
    return f"{rate / 1e6:.2f}M/s" if rate >= 1e6 else f"{rate:,.0f}/s"


def seconds(rate):
    return f"{1 / rate:.2f} s"


def speed_row(work, speed, target=NO_SLOWER, shown=per_second):
    """With None for a target, the row only informs."""
    measured = f"{speed.ratio:5.2f}x the release, {shown(speed.rate)}"
    if target is None:
        return Row(work, measured)
    return Row(work, measured, "no slower" if target == NO_SLOWER else f"{target:g}x", speed.ratio >= target)


def speed_rows(work, measures, targets=None, mean_target=NO_SLOWER):
    """A row for each named measure, and one for their geometric mean."""
    speeds = []
    for name, measure in measures.items():
        speeds.append(against_release(measure))
        yield speed_row(f"{work}: {name}", speeds[-1], (targets or {}).get(name, NO_SLOWER))
    mean = Speed(*map(geometric_mean, zip(*speeds, strict=True)))
    yield speed_row(f"{work}: geometric mean", mean, mean_target)
