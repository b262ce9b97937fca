"""`marathon tspin` at the command line. All ratings here are synthetic."""

import hashlib
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import MARATHON, ROOT, marathon, need, write
from tspin_support import (
    EXAMPLE,
    described,
    generate,
    likes_the_middle,
    need_companion,
    objects,
    synthetic_log,
    write_lines,
)

PARTS = ["generate", "features", "fit", "predict", "train"]


def fumen_package(action, items):
    need(shutil.which("node") and (ROOT / "node_modules/tetris-fumen").exists(), "node and npm ci")
    command = ["node", ROOT / "tests/e2e/fumen_oracle.mjs", action]
    return json.loads(subprocess.check_output(command, input=json.dumps(items), text=True))


def varied_problems():
    goals = ["double", "triple", "tetris"]
    return [p for goal in goals for p in generate("--goal", goal, "--count", 40)] + generate(
        "--steps", 4, "--count", 2
    )


def cell_sets(placements):
    return [(at["piece"], sorted(at["cells"])) for at in placements]


def test_problems_repeat_by_seed_and_are_distinct_even_when_mirrored():
    problems = generate("--steps", 1, "--count", 5000, "--seed", 3)
    assert problems[:20] == generate("--steps", 1, "--count", 20, "--seed", 3)
    assert problems[:20] != generate("--steps", 1, "--count", 20, "--seed", 4)
    swap = str.maketrans("LJSZ", "JLZS")
    plain = [(*p["field"], p["queue"]) for p in problems]
    mirrored = [(*(row[::-1] for row in p["field"]), p["queue"].translate(swap)) for p in problems]
    assert len(set(map(min, plain, mirrored))) == 5000


def test_unique_keeps_the_problems_with_one_solution():
    problems = generate("--count", 60)
    single = [p for p in problems if p["solutions"] == 1]
    assert 20 < len(single) < 60
    assert generate("--count", len(single), "--unique") == single


def test_the_npm_package_reads_our_fumens():
    problems = varied_problems()
    for problem, pages in zip(problems, fumen_package("decode", [p["fumen"] for p in problems])):
        assert pages[0]["field"].translate(str.maketrans("X_", "#.")).split() == problem["field"]
        assert cell_sets(pages[:-1]) == cell_sets(problem["solution"] + [problem["finish"]])
        rows = {"double": 2, "triple": 3, "tetris": 4}[problem["goal"]]
        left = sum(cell.isalpha() for cell in pages[-1]["field"])
        assert left == problem["features"]["cells"] + 4 * len(pages[:-1]) - 10 * rows


def turned_twin(at):
    """The same cells by another facing, as a person might draw them."""
    twins = {"I0": ("2", 1, 0), "IR": ("L", 0, -1), "S0": ("2", 0, 1), "SR": ("L", 1, 0)}
    twins |= {"Z0": twins["S0"], "ZR": twins["SR"]}
    twins["O0"] = [("R", 0, 1), ("2", 1, 1), ("L", 1, 0)][at["x"] % 3]
    facing, x, y = twins.get(at["piece"] + at["facing"], (at["facing"], 0, 0))
    return {**at, "facing": facing, "x": at["x"] + x, "y": at["y"] + y}


def test_we_read_the_npm_packages_fumens_and_our_own_output():
    problems = varied_problems()
    drawings = [
        {
            "field": "".join(p["field"]).translate(str.maketrans("#.", "XLI"[i % 3] + "_")),
            "placements": list(map(turned_twin if i % 2 else dict, p["solution"] + [p["finish"]])),
        }
        for i, p in enumerate(problems)
    ]
    fumens = fumen_package("encode", drawings)
    assert "?" in fumens[0]
    read = objects(marathon("tspin", "features", "-", stdin="\r\n".join(fumens)).stdout)
    assert [{**p, "seed": 1} for p in read] == problems
    assert described(problems) == problems


def test_features_of_a_fumen_in_an_address():
    address = "https://example.org/?v115%40HhA8EeE8De?F8AeF8AeA8JeAgH&page=1"
    (solved,) = objects(marathon("tspin", "features", address, "--queue", "ls").stdout)
    papers = [solved["features"][key] for key in ("contact", "stacked", "in_rows", "below")]
    assert papers == [2, 4, 5, 1]
    address = "https://example.org/?v115@HhA8EeE8DeF8AeF8AeA8JeAgH#english.js"
    (stuck,) = objects(marathon("tspin", "features", address, "--queue", "SL").stdout)
    assert (stuck["solutions"], stuck["solution"], stuck["features"]["contact"]) == (0, None, None)


@pytest.mark.parametrize(
    "line, message",
    [
        ('{"field": ["####"]}', "row 1 of the field must be 10"),
        ('{"field": ["##########"]}', "row 1 from the bottom is full"),
        ('{"queue": "LS"}', 'a problem needs a "fumen", or a "field"'),
        ('{"field": [], "queue": "LX"}', "a queue is at most 4 of the letters"),
        ('{"field": [], "Queue": "LS"}', "this field comes without a queue"),
        ("v115@HhA8EeE8DeF8AeF8AeA8JeAgH", "this field comes without a queue"),
        ('{"fumen": "v115@vhAAgH", "queue": "L", "solution": []}', 'the "solution" must list'),
        ('{"field": [], "goal": "single"}', "the goal must be"),
        ('{"field": [], "queue": "L", "solution": []}', 'the "solution" must list a placement'),
        ('{"field": [], "queue": "O", "solution": [{"piece": "O", "facing": "0", "x": 9, "y": 0}]}',
         "in step 1 of the solution, O cannot come to rest there"),
        ("v115@HhA8EeE8De", "the fumen is cut short or damaged on page 1"),
        ("v110@7eAA4G", "this is no fumen of version 115"),
        ('{"field": [', "the file ends in the middle of this line"),
    ],
)
def test_a_bad_problem_is_named_by_its_line(line, message):
    write("p.jsonl", f"\ufeff{json.dumps(EXAMPLE)}\r\n\r{line}")
    done = marathon("tspin", "features", "p.jsonl", code=2)
    assert done.stderr.startswith(f"p.jsonl:3: {message}") and not done.stdout


def test_help_and_problems_need_no_companion():
    alone = shutil.copy(MARATHON, "marathon")

    def run(*words):
        return subprocess.run([f"./{alone}", "tspin", *words], capture_output=True, text=True)

    for part in PARTS:
        assert f"marathon tspin {part}" in run(part, "--help").stdout.split("Example:")[1]
        assert f"\n  {part} " in run("--help").stdout
    assert len(objects(run("generate").stdout)) == 10
    missing = run("train")
    assert missing.returncode == 1 and "libcivetweb-dev and libxgboost-dev" in missing.stderr
    assert 'did you mean "train"' in run("trian").stderr


def fit(*words):
    need_companion()
    return json.loads(marathon("tspin", "fit", "--format", "json", *words).stdout)


def test_a_synthetic_taste_is_learnt_and_ranks_new_problems():
    noise = random.Random(1)
    rated = [
        {**p, "interest": likes_the_middle(p), "difficulty": noise.randint(1, 5)}
        for p in generate("--count", 120)
    ]
    report = fit(write_lines("rated.jsonl", rated), "-o", "model.json")
    assert report["interest"]["mae"] < 0.1 < 0.8 < report["interest"]["baseline_mae"]
    assert report["difficulty"]["mae"] > 0.9 * report["difficulty"]["baseline_mae"]
    write_lines("new.jsonl", generate("--count", 200, "--seed", 2))
    ranked = objects(marathon("tspin", "predict", "model.json", "new.jsonl").stdout)
    values = [p["predicted_interest"] for p in ranked]
    assert len(values) == 200 and values == sorted(values, reverse=True)
    assert likes_the_middle(ranked[0]) == 5 and likes_the_middle(ranked[-1]) == 2
    top = marathon("tspin", "predict", "model.json", "new.jsonl", "--by", "difficulty", "--top", 1)
    hardest = max(p["predicted_difficulty"] for p in ranked)
    assert json.loads(top.stdout)["predicted_difficulty"] == hardest


def test_the_baseline_is_the_mean_of_the_other_folds():
    ratings = [1, 1, 2, 2, 3, 3, 4, 5, 5, 5]
    rated = [{**p, "interest": a} for p, a in zip(generate("--count", 10), ratings)]
    report = fit(write_lines("rated.jsonl", rated))
    pairs = [((sum(ratings) - a) / 9, a) for a in ratings]
    assert list(report) == ["interest"]
    mae = sum(abs(p - a) for p, a in pairs) / 10
    assert report["interest"]["baseline_mae"] == pytest.approx(mae)
    smape = 100 * sum(2 * abs(p - a) / (p + a) for p, a in pairs) / 10
    assert report["interest"]["baseline_smape"] == pytest.approx(smape)
    assert report == fit(write_lines("reversed.jsonl", rated[::-1]))
    assert f"{smape:.2f}%" in marathon("tspin", "fit", "rated.jsonl").stdout


def test_a_group_is_fitted_by_its_means_and_a_player_alone():
    problems = generate("--count", 40)
    records = synthetic_log("fan", problems, likes_the_middle)
    records += synthetic_log("foe", problems, lambda p: 7 - likes_the_middle(p))
    records += [{"version": 1, "kind": "from a later release", "interest": "any"}]
    log = write_lines("tspin-log.jsonl", records)
    log.write_text(log.read_text() + '{"version":1,"kind":"rat')
    group, fan = fit()["interest"], fit("--player", "fan")["interest"]
    assert (group["problems"], group["ratings"], fan["ratings"]) == (40, 80, 40)
    assert group["baseline_mae"] < 1e-6 and fan["mae"] < fan["baseline_mae"] / 2


def test_bad_ratings_and_models_are_refused():
    rated = [{**p, "interest": 3} for p in generate("--count", 10)]
    fit(write_lines("good.jsonl", rated))
    write_lines("six.jsonl", rated + [{**EXAMPLE, "interest": 6}])
    write_lines("stuck.jsonl", rated + [{**EXAMPLE, "queue": "SL", "interest": 2}])
    write("cut.jsonl", Path("good.jsonl").read_text()[:-2])
    write("bent.json", Path("tspin-model.json").read_text().replace("base_weights", "base_wei", 1))
    for words, message in [
        (["fit", "six.jsonl"], 'six.jsonl:11: "interest" must be a number from 1 to 5'),
        (["fit", "good.jsonl", "--player", "nobody"], "there are 0 by nobody"),
        (["fit", "stuck.jsonl"], "stuck.jsonl:11: this rated problem has no solution"),
        (["predict", "tspin-model.json", "-"], "-: the file is empty"),
        (["fit", "cut.jsonl"], "cut.jsonl:10: the file ends in the middle of this line"),
        (["fit", "good.jsonl", "-o", "./good.jsonl"], "good.jsonl is no model"),
        (["fit", "good.jsonl", "-o", "six.jsonl"], "six.jsonl is no model"),
        (["train", "--problems", "good.jsonl", "--model", "tspin-model.json"], "rank the file"),
        (["train", "--player", ""], "give a player's name"),
        (["predict", "good.jsonl", "good.jsonl"], "good.jsonl: this is no whole model"),
        (["predict", "bent.json", "good.jsonl"], "bent.json: the model is damaged"),
        (["predict", "tspin-model.json", "good.jsonl", "--by", "difficulty"], "does not predict"),
    ]:
        assert message in marathon("tspin", *words, code=2).stderr


def test_a_model_from_a_newer_xgboost_predicts_alike():
    fit(write_lines("rated.jsonl", [{**p, "interest": likes_the_middle(p)} for p in generate("--count", 30)]))
    model = json.loads(Path("tspin-model.json").read_text())
    trees, count = re.subn(r'("base_score":")([^"]+)', r"\1[\2]", model["interest"]["xgboost"])
    model["interest"] = {"xgboost": trees, "sha256": hashlib.sha256(trees.encode()).hexdigest()}
    write("newer.json", json.dumps(model))
    old, new = (marathon("tspin", "predict", name, "rated.jsonl") for name in ("tspin-model.json", "newer.json"))
    assert count == 1 and new.stdout == old.stdout
