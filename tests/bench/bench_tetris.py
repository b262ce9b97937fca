"""Tetris: the move generator, and the generator of T-spin problems."""

from measure import MARATHON, PROGRAMS, Row, machine_speed, output, usage

# Placement sequences from an empty field: Kixenon/cobra-movegen's count, and our prototype's.
COUNTS = {"IIIIII": 33_325_345, "TIOLJ": 7_451_934}
PLACEMENTS_TARGET = 50e6
PROBLEMS_TARGET = 2000
RUNS = 3


def placement_rate(queue):
    count, seconds = output(PROGRAMS / "tetris_placements", queue).split()
    assert int(count) == COUNTS[queue], f"{queue} gives {count} sequences"
    return int(count) / float(seconds)


def problem_rate(steps, count):
    words = [MARATHON, "tspin", "generate", "--steps", steps, "--count", count]
    return count / usage(*words).cpu_seconds


def carried(measure, *arguments):
    """The best of a few runs, carried to the reference core."""
    speed = machine_speed()
    return max(measure(*arguments) for _ in range(RUNS)) / max(speed, machine_speed())


def rows():
    for queue in COUNTS:
        rate = carried(placement_rate, queue)
        met = rate >= PLACEMENTS_TARGET
        yield Row(f"placements of {queue}", f"{rate / 1e6:.0f}M/s", "50M/s", met)
    rate = carried(problem_rate, 2, 3000)
    met = rate >= PROBLEMS_TARGET
    yield Row("two-step problems, with features", f"{rate:,.0f}/s", "2,000/s", met)
    yield Row("four-step problems, with features", f"{carried(problem_rate, 4, 12):,.0f}/s")
