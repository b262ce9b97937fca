"""The example plugin, built against the assembled header alone."""

import json
import os
import re
import shutil
import subprocess
from functools import cache

import pytest
from harness import BUILD, ROOT, assert_same_results, marathon, need, table, write

EXAMPLE = (ROOT / "conf/plugins/chomp.c").read_text()
HEADER = BUILD / "include/marathon/plugin.h"
FIRST_HEADER = ROOT / "tests/fixtures/plugin-header-1.0.txt"


def build(source=EXAMPLE, name="chomp.so", header=HEADER):
    write("include/marathon/plugin.h", header.read_text())
    flags = "-std=c11 -O1 -Wall -Wextra -Werror -Wno-unused-function -shared -fPIC"
    subprocess.run(
        [os.environ.get("CC", "cc"), *flags.split(), "-fvisibility=hidden", "-Iinclude"]
        + [write("plugin.c", source), "-o", name],
        check=True,
    )
    return name


def edited(old, new):
    assert EXAMPLE.count(old) == 1
    return EXAMPLE.replace(old, new)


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


def test_the_example_serves_perft_bench_and_check():
    plugin = build()
    twice = ["--plugin", plugin, "--plugin", shutil.copy(plugin, "same.so")]
    count = marathon("perft", "chomp:width=6", 4, *twice).stdout.split()[-1]
    assert int(count) == sequences((6, 6, 6, 6), 4)
    bench = ["bench", "chomp", "--plugin", plugin, "--seconds", 0.02, "--format", "json"]
    assert json.loads(marathon(*bench).stdout)["playouts_per_second"] > 0
    assert json.loads(marathon(*bench, "--agent", "sampler").stdout)["simulations_per_second"] > 0
    refused = marathon("perft", "chomp:width=1,height=1", 1, "--plugin", plugin, code=2)
    assert "besides the poisoned one" in refused.stderr
    report = marathon("check", plugin).stdout
    assert "game chomp: passes" in report
    assert "algorithm sampler: plays legal moves in chomp" in report


def test_the_example_config_plays_alike_over_mpi_and_in_one_process():
    config = write("my games/chomp.cfg", (ROOT / "conf/plugins/chomp.cfg").read_text())
    build(name="my games/chomp.so")
    marathon("run", config, "-o", "mpi.h5", "--workers", 2)
    marathon("run", config, "-o", "alone.h5", "--workers", 0)
    assert_same_results("mpi.h5", "alone.h5")
    matches = table("mpi.h5", "matches")
    assert list(matches.trials) == [200] * 6
    assert (matches[matches.spec_b == "random"].score_a > 0.7).all()

    build(edited('"squares down"', '"rows"'), "my games/chomp.so")
    marathon("run", config, "-o", "alone.h5", "--workers", 0)
    assert list(table("alone.h5", "matches").active) == [1] * 6 + [0] * 6


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("MARATHON_PLUGIN(", "const void *x[] = {games, algorithms}; //", "no entry point"),
        ("#include <marathon/plugin.h>", "#include <marathon/plugin.h>\n"
         "#undef MARATHON_PLUGIN_ABI\n#define MARATHON_PLUGIN_ABI 7", "ABI version 7"),
        ("{&chomp_game}", "{&chomp_game, &chomp_game}", 'the game name "chomp" is taken'),
        (".legal = chomp_legal,\n" + " " * 41, "", "must set steps.legal"),
        ("options->height - 1;", "1;", "max_moves"),
        ("choice->move = turn->moves[i];", "choice->move = 0;", "not legal"),
    ],
    ids=["entry", "version", "name", "step", "conformance", "algorithm"],
)  # fmt: skip
def test_check_says_what_is_wrong(old, new, cause):
    refused = marathon("check", build(edited(old, new)), code=2)
    assert "chomp.so" in refused.stderr
    assert cause in refused.stderr


def test_a_plugin_wins_over_a_built_in_of_its_name():
    source = edited('.name = "chomp"', '.name = "nim"').replace('.name = "sampler"', '.name = "uct"')
    plugin = ["--plugin", build(source)]
    assert int(marathon("perft", "nim:width=6", 3, *plugin).stdout.split()[-1]) == sequences((6,) * 4, 3)
    assert marathon("list", "games", *plugin).stdout.count("nim: ") == 1
    match = ["match", "nim", "uct:samples=4", "random", "--trials", 4, "--workers", 2]
    marathon(*match, "-o", "own.h5", *plugin)
    assert marathon("replay", "own.h5", "--match", 0, "--trial", 0, *plugin).stdout


def test_an_algorithm_may_search_in_a_thread():
    threaded = """#include <threads.h>
struct job { const struct variant *variant; const void *state; const struct playouts *batch; };
static int work(void *given)
{
    const struct job *job = given;
    playout_many(job->variant, job->state, job->batch);
    return 0;
}
#define playout_many(...) do { thrd_t thread; struct job job = {__VA_ARGS__}; \\
    thrd_create(&thread, work, &job); thrd_join(thread, NULL); } while (0)
"""
    plugin = build(edited("enum { STRIDE", threaded + "enum { STRIDE"))
    assert "algorithm sampler: plays legal moves in chomp" in marathon("check", plugin).stdout


def test_a_file_that_is_no_library_is_refused():
    source = write("chomp.c", EXAMPLE)
    assert "cc -shared" in marathon("perft", "chomp", 1, "--plugin", source, code=2).stderr
    assert "cannot read" in marathon("perft", "chomp", 1, "--plugin", "absent.so", code=2).stderr


def prototypes(header):
    return re.findall(r"^(?!static|typedef)[a-z][\w *]*?\w+\([^;{]*;", header.read_text(), re.M)


def function_names(header):
    return {re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes(header)}


@pytest.mark.parametrize("program", ["marathon", "marathon-play"])
def test_the_functions_of_the_header_are_exported_and_no_others(program):
    need((BUILD / program).exists(), "libcivetweb-dev")
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / program], text=True)
    assert {"error_set", "pool_alloc", "playout_many", "budget_poll"} <= function_names(HEADER)
    assert set(re.findall(r" T ([a-z]\w*)$", symbols, re.M)) == function_names(HEADER)


def test_a_plugin_of_the_first_release_plays_as_one_of_today():
    """Its header is never regenerated. Each function must also keep its type."""
    assert function_names(FIRST_HEADER) <= function_names(HEADER)
    today = build(EXAMPLE + "\n".join(prototypes(FIRST_HEADER)))
    first = build(name="first.so", header=FIRST_HEADER)
    assert marathon("check", first).stdout == marathon("check", today).stdout
    play = ["play", "chomp", "--against", "sampler", "--seat", "second", "--seed", 1, "--plugin"]
    assert marathon(*play, first).stdout == marathon(*play, today).stdout
