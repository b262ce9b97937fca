"""`--html` of the commands that play: a page that is kept fresh while they run."""

import contextlib
import json
import re
import signal
from pathlib import Path

import pytest
from browser import chromium
from harness import marathon, table, wait_until, write
from running import Run

ENDLESS = """games = "hex:size=9"; agents = ("uct:playouts=200", "uct:playouts=201"); measured = 0;
    trials = 100000000; stop = { sprt = { elo0 = 0; elo1 = 0.1; }; };"""
SHORT = """games = "connect4"; agents = ("uct:playouts=40", "uct:playouts=20"); measured = 0;
    trials = 5000; stop = { sprt = { elo0 = 0; elo1 = 20; }; };"""


def progress_in(page):
    text = Path(page).read_text() if Path(page).exists() else ""
    found = re.search(r'type="application/json">(.*?)</script>', text)
    return json.loads(found[1])["progress"] if found else {"done": 0}


def test_an_open_page_follows_the_run_and_keeps_its_filter(monkeypatch):
    monkeypatch.setenv("MARATHON_REFRESH", "1")
    words = "run", write("a.cfg", ENDLESS), "--workers", 1, "--html", "a.html"
    with chromium() as driver, Run(*words) as run:
        from selenium.common.exceptions import WebDriverException

        wait_until(lambda: progress_in("a.html")["done"], "the page has trials")
        driver.get(Path("a.html").resolve().as_uri())

        def read(script):
            with contextlib.suppress(WebDriverException):  # the page is being reloaded
                return driver.execute_script(f"return document.querySelector{script}")

        first = wait_until(lambda: read("('progress')?.value"), "the page is drawn")
        wait_until(
            lambda: read("('nav input')?.value") == "hex"
            or read("('nav input')?.setRangeText('hex')"),
            "the filter is set",
        )
        wait_until(lambda: (read("('progress')?.value") or 0) > first, "it has reloaded")
        assert wait_until(lambda: read("('nav input')?.value"), "it has its filter") == "hex"
        assert "1 worker" in wait_until(lambda: read("('.hosts')?.textContent"), "it has hosts")
        run.process.send_signal(signal.SIGINT)
        assert run.process.wait(60) == 85
        wait_until(lambda: read("('#progress h3')?.textContent") == "Not finished", "it has ended")
    assert progress_in("a.html")["done"] == table("a.h5", "matches").trials[0]


def test_the_path_of_a_test_is_the_ratio_that_shorter_runs_end_with():
    marathon("run", write("a.cfg", SHORT), "--workers", 0, "--html", "a.html")
    progress = progress_in("a.html")
    path = dict(progress["tests"][0]["path"])
    *before, last = path.values()
    assert progress["live"] is None and max(before) < progress["sprt"]["upper"] <= last
    marathon("run", write("b.cfg", SHORT.replace("5000", "30")), "--workers", 0)
    assert path[30] == pytest.approx(table("b.h5", "matches").llr[0], 1e-5)


@pytest.mark.parametrize("command", ["run", "submit"])
@pytest.mark.parametrize(
    "page, cause",
    [
        ("./a.h5", "would overwrite"),
        ("a.cfg", "would overwrite"),
        ("notes.txt", "--fresh"),
        ("no/a.html", "cannot write"),
        ("-", "needs a file"),
    ],
)
def test_a_bad_page_is_refused_before_anything_is_played(command, page, cause):
    write("notes.txt", "mine")
    assert cause in marathon(command, write("a.cfg", SHORT), "--html", page, code=2).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["a.cfg", "notes.txt"]


def test_a_job_is_given_the_page():
    script = marathon("submit", write("a.cfg", SHORT), "--html", "a.html", "--dry-run").stdout
    assert re.search(rf"--html'? '?{re.escape(str(Path('a.html').resolve()))}", script)
