"""The trainer's server, spoken to as its page does. All ratings here are synthetic."""

import json
import shutil
import signal
import time
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

import pytest
from harness import ROOT, marathon
from scipy import stats
from tspin_support import (
    ANSWER,
    EXAMPLE,
    LOG,
    described,
    generate,
    likes_the_middle,
    logged,
    need_companion,
    synthetic_log,
    trainer,
    write_lines,
)


def skip_all(act):
    shown = []
    while not (problem := act("next")).get("done"):
        shown.append(problem)
        act("give_up")
    return shown


def test_the_modes_are_the_papers():
    with trainer() as server:
        modes = [(m["name"], m["count"], m["limit"]) for m in server.call("hello")["modes"]]
    assert modes == [("rating", 50, None), ("test", 15, 30), ("training", 75, 20)]


def test_an_attempt_survives_a_kill_and_a_torn_line():
    with trainer("--problems", write_lines("one.jsonl", [EXAMPLE])) as server:
        act = server.open(mode="rating")
        assert "solution" not in act("next")
        act("place", placement=ANSWER[1], status=400)
        act("place", placement={**ANSWER[0], "y": 5}, status=400)
        act("rate", interest=3, status=400)
        act("place", placement=ANSWER[0])
        assert act("place", placement=ANSWER[1])["result"] == "solved"
        server.process.kill()
        server.process.wait()
    LOG.write_text(LOG.read_text() + '{"version":1,"kind":"attempt","pla')
    with trainer("--count", 1) as server:
        assert "another trainer" in marathon("tspin", "train", code=2).stderr
        skip_all(server.open(mode="rating"))
        (total,) = server.call("progress", player="Tester")["modes"]
    assert (total["solved"], total["attempts"]) == (1, 2)
    first = logged("attempt")[0]
    assert first["version"] == 1 and [at["piece"] for at in first["placements"]] == ["L", "S"]


def test_a_log_and_a_model_of_version_1_open_whole_and_go_on():
    """The files are of a scripted player. Never regenerate them: a new version adds its own."""
    stored, player = ROOT / "tests/fixtures/tspin-1", "Zoë 及川"
    shutil.copy(stored / "log.jsonl", LOG)
    with trainer("--count", 10, "--model", stored / "model.json") as server:
        progress = server.call("progress", player=player)
        rated = [record["problem"]["field"] for record in logged("rating")]
        assert not any(p["field"] in rated for p in skip_all(server.open(player, mode="rating")))
        assert server.open(player, mode="training")("next")["picked_by"] == "group"
    keys = ("mode", "goal", "steps", "solved", "attempts")
    sets = [tuple(map(summary.get, keys)) for summary in progress["sets"]]
    assert sets == [("rating", "double", 2, 7, 10), ("test", "triple", 3, 0, 1)]
    assert progress["sets"][0]["seconds"]["value"] == pytest.approx(0.3333, abs=1e-4)
    (level,) = progress["levels"]
    assert (level["level"], level["games"], level["matches"]) == ("easy", 2, 1)
    assert progress["rated"] == 10
    assert LOG.read_bytes().startswith((stored / "log.jsonl").read_bytes())

    problems = [record["problem"] for record in logged("attempt")[:12]]
    assert [p["id"] for p in described(problems)] == [p["id"] for p in problems]
    report = json.loads(marathon("tspin", "fit", "--format", "json").stdout)["interest"]
    assert (report["ratings"], report["baseline_mae"]) == (11, pytest.approx(1.04545, abs=1e-5))
    ranked = marathon("tspin", "predict", stored / "model.json", "-", stdin=json.dumps(EXAMPLE))
    assert json.loads(ranked.stdout)["predicted_interest"] == pytest.approx(4.9584, abs=1e-3)


def test_a_log_of_version_2_opens_whole_and_goes_on():
    """A scripted player first gave every other problem 5, and changed that. Never regenerate it."""
    stored = ROOT / "tests/fixtures/tspin-2/log.jsonl"
    shutil.copy(stored, LOG)
    assert sum("replaces" in record for record in logged("rating")) == 5
    report = json.loads(marathon("tspin", "fit", "--format", "json").stdout)
    assert (report["interest"]["ratings"], report["difficulty"]["ratings"]) == (10, 10)
    assert report["difficulty"]["baseline_mae"] == pytest.approx(0, abs=1e-9)
    with trainer("--count", 10) as server:
        assert server.call("progress", player="Zoë 及川")["rated"] == 10
        rated = [record["problem"]["field"] for record in logged("rating")]
        assert not any(p["field"] in rated for p in skip_all(server.open("Zoë 及川", mode="rating")))
    assert LOG.read_bytes().startswith(stored.read_bytes())


def test_no_thread_of_a_library_takes_the_signal_to_stop():
    with trainer("--model", ROOT / "tests/fixtures/tspin-1/model.json") as server:
        pid = str(server.process.pid)
        others = [task for task in Path("/proc", pid, "task").iterdir() if task.name != pid]
        masks = [(task / "status").read_text().split("SigBlk:")[1].split()[0] for task in others]
    assert {int(mask, 16) >> (signal.SIGINT - 1) & 1 for mask in masks} == {1}


def test_any_valid_solution_counts():
    problem = next(p for p in generate("--count", 50) if p["solutions"] > 1)
    (other,) = described([{**problem, "solution": None}])
    assert other["solution"] != problem["solution"]
    with trainer("--problems", write_lines("one.jsonl", [problem])) as server:
        act = server.open(mode="training")
        act("next")
        replies = [act("place", placement=at) for at in other["solution"]]
    assert replies[-1]["result"] == "solved" and replies[-1]["answer"][:2] == problem["solution"]


def test_a_test_keeps_its_answers_and_its_clock():
    with trainer("--seconds", 0.5) as server:
        act = server.open(mode="test")
        problem = act("next")
        act("answer", status=400)
        time.sleep(0.8)
        late = act("place", placement=problem["choices"][0])
        assert late == {"result": "timeout", "seconds": 0.5}
        act("answer", status=400)
        act("retry", status=400)


def test_players_get_the_same_problems_in_orders_of_their_own():
    with trainer("--count", 9) as server:
        for mode in ("test", "rating"):
            one, two = ([p["field"] for p in skip_all(server.open(who, mode=mode))] for who in "AB")
            assert one != two and sorted(one) == sorted(two)
        act = server.open("A", mode="rating")
        rated = act("next")["field"]
        act("answer")
        act("rate", interest=6, status=400)
        act("rate", interest=2, difficulty=5)
        again = [p["field"] for p in skip_all(server.open("A", mode="rating"))]
    assert rated in one and rated not in again and len(again) == 9


def test_a_changed_rating_counts_once_and_as_it_was_left():
    reports = []
    for log, drafts in (("plain.jsonl", []), ("changed.jsonl", [{"interest": 1}, {"difficulty": 5}])):
        with trainer("--count", 10, "--log", log) as server:
            act = server.open(mode="rating")
            while not (problem := act("next")).get("done"):
                act("give_up")
                for ratings in drafts + [{"interest": 1 + problem["number"] % 5, "difficulty": 2}]:
                    act("rate", **ratings)
        report = json.loads(marathon("tspin", "fit", log, "--format", "json").stdout)
        reports.append([report["interest"], report["difficulty"]])
    assert reports[0] == reports[1] and reports[0][0]["ratings"] == 10
    records = map(json.loads, Path("changed.jsonl").read_text().splitlines())
    assert {(r["version"], "replaces" in r) for r in records} == {(1, False), (2, True)}


def test_training_picks_what_each_player_is_predicted_to_enjoy():
    need_companion()
    problems = generate("--count", 40)
    records = synthetic_log("fan", problems, likes_the_middle)
    write_lines(LOG, records + synthetic_log("foe", problems, lambda p: 7 - likes_the_middle(p)))
    marathon("tspin", "fit", "--player", "fan", "-o", "fan.json")
    with trainer("--count", 10, "--model", "fan.json") as server:
        for name, picker in [("fan", "player"), ("foe", "player"), ("newcomer", "group")]:
            shown = skip_all(server.open(name, mode="training"))
            assert {problem["picked_by"] for problem in shown} == {picker}
    seen = described(record["problem"] for record in logged("attempt"))
    margins = [problem["features"]["slot_margin"] for problem in seen]  # 2.5 by chance
    assert mean(margins[:10]) > 3.5 and mean(margins[10:20]) < 1.5 and mean(margins[20:]) > 3.5


def test_progress_has_the_intervals_of_scipy():
    times = [3.0, 4.5, 8.0, 5.5, 6.0, 12.0, 7.5]
    base = {"version": 1, "player": "Tester", "kind": "attempt", "set": "a", "mode": "test"}
    records = [{**base, "result": "solved", "seconds": seconds} for seconds in times]
    records += [{**base, "result": "timeout", "seconds": 30}] * 3 + [{**base, "player": "Other"}]
    records += [{**base, "kind": "game", "level": "easy", "tspins": 3, "seconds": 90}] * 2
    write_lines(LOG, records)
    with trainer() as server:
        progress = server.call("progress", player="Tester")
    (total,), (level,) = progress["modes"], progress["levels"]
    wilson = stats.binomtest(7, 10).proportion_ci(method="wilson")
    assert (total["share"]["low"], total["share"]["high"]) == pytest.approx(wilson, abs=1e-4)
    student = stats.t.interval(0.95, 6, mean(times), stats.sem(times))
    assert (total["seconds"]["low"], total["seconds"]["high"]) == pytest.approx(student, abs=0.01)
    rate = level["tspins_per_minute"]
    assert rate["value"] == 2
    for limit in (rate["low"], rate["high"]):
        assert abs(6 - 3 * limit) / (3 * limit) ** 0.5 == pytest.approx(1.96, abs=1e-3)


def test_a_match_reports_moves_that_rebuild_both_fields():
    with trainer() as server:
        act = server.open(level="medium")
        state, fields, risen = act("next"), [[], []], 0
        first_queue = state["sides"][0]["queue"]
        while "summary" not in state:
            choice = min(state["choices"], key=lambda at: sum(y for _, y in at["cells"]))
            held = choice["piece"] != state["sides"][0]["queue"][0]
            state = act("place", placement=choice, held=held)
            for rows, move, side in zip(fields, state["round"], state["sides"]):
                rows += [set() for _ in range(4)]
                for x, y in move["placement"]["cells"]:
                    rows[y].add(x)
                garbage = [set(range(10)) - {x} for x in move["holes"][::-1]]
                rows[:] = garbage + [row for row in rows if 0 < len(row) < 10]
                picture = ["".join(".#"[x in row] for x in range(10)) for row in rows[::-1]]
                assert picture == side["field"]
                risen += len(move["holes"])
        assert risen > 0 and state["wins"] == [0, 1]
        act("place", placement=choice, status=400)
        assert act("next")["sides"][0]["queue"] != first_queue
        assert act("give_up")["summary"]["match_result"] == "lost"
        act("next", status=400)
    assert [game["number"] for game in logged("game")] == [1, 2]


def test_the_server_answers_only_its_own_page():
    with trainer() as server:
        port = urlsplit(server.url).port
        assert server.request("GET", "/", Host=f"localhost:{port}")[0] == 200
        assert server.request("GET", "/", Host="example.org")[0] == 403
        assert server.request("GET", "/", Host="localhost.example.org")[0] == 403
        assert server.request("POST", "/api/hello", "{}", Origin=server.url.rstrip("/"))[0] == 200
        assert server.request("POST", "/api/hello", "{}", Origin="http://example.org")[0] == 403
        as_form = {"Content-Type": "text/plain"}
        assert server.request("POST", "/api/hello", "{}", **as_form)[0] == 415
        assert server.request("POST", "/api/hello", "[")[0] == 400
        assert server.request("GET", f"/{LOG}")[0] == 404
        server.call("act", ticket="", action="next", status=400)
        server.call("open", player="", mode="test", status=400)
        server.call("open", player="A", mode="test", steps=5, status=400)
        busy = marathon("tspin", "train", "--port", port, "--log", "other.jsonl", code=1)
        assert "choose another --port" in busy.stderr
