"""The example plugin, built against the assembled header alone."""

import json
import os
import re
import shutil
import subprocess
from functools import cache

from harness import BUILD, MARATHON, ROOT, marathon, write

EXAMPLE = (ROOT / "conf/plugins/chomp.c").read_text()
HEADER = BUILD / "include/marathon/plugin.h"


def build(source=EXAMPLE, name="chomp.so"):
    write("include/marathon/plugin.h", HEADER.read_text())
    flags = "-std=c11 -O1 -Wall -Wextra -Werror -Wno-unused-function -shared -fPIC"
    subprocess.run(
        [os.environ.get("CC", "cc"), *flags.split(), "-fvisibility=hidden", "-Iinclude"]
        + [write("plugin.c", source), "-o", name],
        check=True,
    )
    return name


@cache
def sequences(rows, depth):
    """Chomp on the lengths of its rows."""
    if depth == 0:
        return 1
    return sum(
        sequences(rows[:row] + tuple(min(column, lower) for lower in rows[row:]), depth - 1)
        for row, length in enumerate(rows)
        for column in range(length)
        if (row, column) != (0, 0)
    )


def test_the_example_serves_perft_and_bench():
    plugin = build()
    twice = ["--plugin", plugin, "--plugin", shutil.copy(plugin, "same.so")]
    count = marathon("perft", "chomp:width=6", 4, *twice).stdout.split()[-1]
    assert int(count) == sequences((6, 6, 6, 6), 4)
    bench = ["bench", "chomp", "--plugin", plugin, "--seconds", 0.02, "--format", "json"]
    assert json.loads(marathon(*bench).stdout)["playouts_per_second"] > 0
    assert json.loads(marathon(*bench, "--agent", "sampler").stdout)["simulations_per_second"] > 0
    refused = marathon("perft", "chomp:width=1,height=1", 1, "--plugin", plugin, code=2)
    assert "besides the poisoned one" in refused.stderr


def test_a_file_that_is_no_library_is_refused():
    source = write("chomp.c", EXAMPLE)
    assert "cc -shared" in marathon("perft", "chomp", 1, "--plugin", source, code=2).stderr
    assert "cannot read" in marathon("perft", "chomp", 1, "--plugin", "absent.so", code=2).stderr


def test_the_program_exports_every_function_of_the_header():
    declared = set(re.findall(r"^(?!static|PLAYOUT_INLINE)\w[\w *]*?(\w+)\(", HEADER.read_text(), re.M))
    exported = subprocess.check_output(["nm", "-D", "--defined-only", MARATHON], text=True).split()
    assert {"error_set", "pool_alloc", "playout_many", "budget_poll"} <= declared
    assert declared <= set(exported)
