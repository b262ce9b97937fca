"""Tetris: the move generator, and the generator of T-spin problems."""

from functools import partial

from measure import output, usage
from release import against_release, program, speed_row

# Placement sequences from an empty field: Kixenon/cobra-movegen's count, and our prototype's.
COUNTS = {"IIIIII": 33_325_345, "TIOLJ": 7_451_934}


def placement_rate(queue, marathon):
    count, seconds = output(program(marathon, "tetris_placements"), queue).split()
    assert int(count) == COUNTS[queue], f"{queue} gives {count} sequences"
    return int(count) / float(seconds)


def problem_rate(steps, count, marathon):
    words = [marathon, "tspin", "generate", "--steps", steps, "--count", count]
    return count / usage(*words).cpu_seconds


def rows():
    for queue in COUNTS:
        yield speed_row(f"placements of {queue}", against_release(partial(placement_rate, queue)))
    yield speed_row("two-step problems, with features", against_release(partial(problem_rate, 2, 3000)))
    yield speed_row("four-step problems, with features", against_release(partial(problem_rate, 4, 12)))
