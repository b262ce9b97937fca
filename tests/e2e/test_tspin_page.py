"""Plays the trainer through in Chromium. SCREENSHOTS=FOLDER keeps a picture of each screen."""

import os
import signal

import pytest
from browser import chromium
from harness import wait_until
from tspin_support import (
    EXAMPLE,
    LOG,
    generate,
    logged,
    synthetic_log,
    trainer,
    write_lines,
)

LEFT, UP, RIGHT, DOWN, ENTER = "\ue012", "\ue013", "\ue014", "\ue015", "\ue007"


class Page:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return wait_until(lambda: self.all(selector), f"{selector} is shown", 20)[0]

    def text(self, selector):
        script = "return document.querySelector(arguments[0])?.innerText ?? ''"
        return self.driver.execute_script(script, selector)

    def expect(self, selector, part):
        wait_until(lambda: part in self.text(selector), f"{selector} says {part}", 20)

    def actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.driver, duration=0)

    def press(self, keys):
        self.actions().send_keys(keys).perform()

    def steer(self, keys):
        self.one("#well.live")
        self.press(keys)

    def drag_in(self, placement):
        """Turns the piece by the button, and drags it from the top to its cells."""
        well = self.one("#well.live")
        for _ in range("0R2L".index(placement["facing"])):
            self.one("#turn-right").click()
        width, height = well.size["width"], well.size["height"]
        x, y = (width / 10 * (sum(axis) / 4 + 0.5) for axis in zip(*placement["cells"]))
        drag = self.actions().move_to_element_with_offset(well, 0, int(-height / 3))
        drag.click_and_hold()
        drag.move_to_element_with_offset(well, int(x - width / 2), int(height / 2 - y))
        drag.release().perform()
        self.one("#confirm").click()

    def answered(self, name):
        """How many such calls the server has answered."""
        script = "return performance.getEntriesByName(location.href + arguments[0]).length"
        return self.driver.execute_script(script, f"api/{name}")

    def fill(self, selector, text):
        self.one(selector).send_keys("\ue009a\ue000", text, "\t")  # Ctrl-A first

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def is_in_view(self, selector):
        script = """const box = arguments[0].getBoundingClientRect();
            return box.width > 0 && box.left >= 0 && box.top >= 0
                && box.right <= innerWidth && box.bottom <= innerHeight"""
        return self.driver.execute_script(script, self.one(selector))

    def shoot(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{name}.png")


@pytest.fixture(scope="module")
def page():
    with chromium() as driver:
        yield Page(driver)


def test_rating_by_keys_and_by_dragging_then_progress(page):
    tucked = [p for p in generate("--count", 100) if p["features"]["tucked"]]
    with trainer("--problems", write_lines("one.jsonl", [EXAMPLE])) as server:
        page.driver.get(server.url)
        page.one("#start-rating")
        page.one("#player").clear()
        page.one("#player").send_keys("Zoë <b>")
        page.one("#start-rating").click()
        page.steer(RIGHT + "r" + UP + "x" + LEFT + LEFT + DOWN)
        page.shoot("problem")
        page.press(" ")
        page.one("#queue .used")
        page.steer(LEFT + LEFT + ENTER)
        page.expect("#verdict", "Solved in")
        assert not page.one("#next").is_enabled() and not page.all("#answer")
        page.press("a")
        page.one("#answer")
        page.press("42")
        page.shoot("solved")
        page.press(ENTER)
        page.expect("#summary", "1 of 1")
    assert [(r["player"], r.get("interest"), r.get("difficulty")) for r in logged("rating")] == [
        ("Zoë <b>", 4, None),
        ("Zoë <b>", None, 2),
    ]
    assert len(logged("answer")) == 1

    with trainer("--problems", write_lines("tucked.jsonl", tucked[:2]), "--seconds", 99) as server:
        page.driver.get(server.url)
        page.one("#start-training").click()
        page.drag_in(tucked[0]["solution"][0])
        page.one("#queue .used")
        page.drag_in(tucked[0]["solution"][1])
        page.expect("#verdict", "Solved in")
        page.one("#answer")
        page.one("#next").click()
        page.steer(" ")
        page.one("#queue .used")
        page.steer(" ")
        page.expect("#verdict", "Not quite")
        page.shoot("failed")
        page.one("#next").click()
        page.one("#see-progress").click()
        page.expect("#report", "Progress of Zoë <b>")
        page.expect("#total-training", "9% to 91%")
        assert len(page.all("#report svg circle")) == 4
        page.shoot("progress")


def test_a_piece_that_is_let_go_high_up_falls_straight_down(page):
    field = ["..##......"] * 3 + ["..#######."] * 2 + ["#########."] * 2
    problem = {"field": field, "queue": "O", "goal": "tetris"}
    with trainer("--problems", write_lines("one.jsonl", [problem])) as server:
        page.driver.get(server.url)
        page.one("#start-rating").click()
        page.drag_in({"facing": "0", "cells": [[0, 11], [1, 11], [0, 12], [1, 12]]})
        page.expect("#verdict", "Solved in")


def test_what_a_full_disk_refused_can_be_done_again(page):
    with trainer("--problems", write_lines("one.jsonl", [EXAMPLE])) as server:
        page.driver.get(server.url)
        page.one("#start-rating").click()
        page.steer("xx" + LEFT + LEFT + " ")
        page.one("#queue .used")
        with server.full_disk():
            page.steer(LEFT + LEFT + " ")
            page.expect("#alert", "Cannot write")
        page.steer(LEFT + LEFT + " ")
        page.expect("#verdict", "Solved in")
        assert not page.one("#alert").is_displayed()
        with server.full_disk():
            page.press("42" + ENTER)
            page.expect("#alert", "Your last rating is not saved: cannot write")
            wait_until(lambda: page.answered("act") == 7, "all three are refused")
        page.press(ENTER)
        page.one("#summary")
    page.driver.get_log("browser")  # the refused calls
    assert len(logged("attempt")) == 1
    assert [(r["interest"], r["difficulty"]) for r in logged("rating")] == [(4, 2)]


def test_a_test_times_out_and_shows_no_answer(page):
    with trainer("--count", 1, "--seconds", 0.5) as server:
        page.driver.get(server.url)
        page.one("#goal-triple").click()
        page.one("#steps-3").click()
        page.shoot("home")
        page.one("#start-test").click()
        page.expect("#verdict", "Time is up")
        assert not page.all("#answer, #show-answer, #interest")
        page.press(ENTER)
        page.expect("#summary", "0 of 1")
    (attempt,) = logged("attempt")
    assert (attempt["result"], attempt["problem"]["goal"]) == ("timeout", "triple")
    assert len(attempt["problem"]["queue"]) == 3


def test_training_says_when_it_follows_the_players_taste(page):
    write_lines(LOG, synthetic_log("Tester", generate("--count", 19), lambda problem: 3))
    with trainer() as server:
        page.driver.get(server.url)
        page.expect("#taste", "Rate 1 more")
        page.one("#start-training").click()
        page.one("#skip").click()
        assert not page.all("#picked")
        page.one("#interest-5").click()
        page.one("#next").click()
        page.expect("#picked", "Picked for your taste")
    page.one("#skip").click()
    page.expect("#alert", "The trainer has stopped")
    page.driver.get_log("browser")  # the refused connection


def test_a_match_is_best_of_three(page):
    with trainer() as server:
        page.driver.get(server.url)
        page.one("#play-hard").click()
        moves = ["c" + LEFT * 4, RIGHT * 5, LEFT, "z" + RIGHT * 2, LEFT * 4, RIGHT * 5] * 2
        for number, keys in enumerate(moves + [""] * 30, 1):
            if page.text("#verdict"):
                break
            if number == 14:
                page.shoot("match")
            page.steer(keys + " ")
            wait_until(
                lambda: f"round {number + 1}" in page.text("#round") or page.text("#verdict"),
                "the round is played",
            )
        page.expect("#verdict", "You lost the game")
        page.press(ENTER)
        page.expect("#round", "Game 2, round 1")
        page.one("#resign").click()
        page.expect("#verdict", "You lost the match")
        page.shoot("match-end")
        page.one("#see-progress").click()
        page.expect("#levels", "0 of 2")
    first, second = logged("game")
    assert first["pieces"] >= 12 and not first["resigned"] and first["level"] == "hard"
    assert second["resigned"] and second["match_result"] == "lost"


def test_a_reload_keeps_the_name_and_ratings_are_saved_when_chosen(page):
    with trainer("--player", "Ann") as server:
        page.driver.get(server.url)
        page.one("#start-rating")
        page.fill("#player", "Bo")
        page.driver.refresh()
        page.one("#start-rating").click()
        page.steer("a42")
        wait_until(lambda: len(logged("rating")) == 2, "the ratings are saved")
        page.driver.refresh()
        page.one("#difficulty-2[aria-pressed=true]")
        page.press(ENTER)
        page.steer("a53")
        wait_until(lambda: len(logged("rating")) == 4, "the ratings are saved")
    page.press("1")
    page.expect("#alert", "Your last rating is not saved: the trainer has stopped.")
    page.driver.get_log("browser")  # the refused connection
    assert {rating["player"] for rating in logged("rating")} == {"Bo"}
    with trainer("--player", "Cy", "--port", server.url.split(":")[2].strip("/")):
        page.driver.refresh()
        page.expect("#alert", "no longer open")
        assert page.all("#menu") and page.one("#player").get_attribute("value") == "Cy"
    page.driver.get_log("browser")  # the refused ticket


def test_a_test_and_a_match_go_on_after_a_reload(page):
    with trainer("--count", 3, "--seconds", 999) as server:
        page.driver.get(server.url)
        page.one("#start-test").click()
        page.steer(" ")
        page.one("#queue .used")
        before = float(page.text("#clock").split()[0])
        page.driver.refresh()
        page.one("#queue .used")
        assert float(page.text("#clock").split()[0]) <= before and not logged("attempt")
        page.steer(" ")
        page.one("#verdict")
        assert not page.all("#retry")
        page.one("#progress").click()
        page.expect("#sets", "1 of 3 tried")
        assert "%" not in page.text("#sets") and not page.all("#total-test")
        page.shoot("unfinished")

        page.one("#home").click()
        page.one("#play-easy").click()
        page.steer(" ")
        page.expect("#round", "Game 1, round 2")
        page.driver.refresh()
        page.steer(" ")
        page.expect("#round", "Game 1, round 3")
        assert not logged("game")
        page.one("#resign").click()
        page.expect("#verdict", "You lost the game")
        page.driver.refresh()
        page.one("#next").click()
        page.expect("#round", "Game 2, round 1")


def test_keys_wait_for_the_server_and_a_second_try_does_not_count(page):
    with trainer("--problems", write_lines("one.jsonl", [EXAMPLE]), "--seconds", 999) as server:
        page.driver.get(server.url)
        page.one("#start-training").click()
        page.one("#well.live")
        server.process.send_signal(signal.SIGSTOP)
        page.press("  r" + "xx" + LEFT + LEFT + " " + LEFT + LEFT + " ")
        server.process.send_signal(signal.SIGCONT)
        page.expect("#verdict", "Solved in")
        page.press(ENTER)
        page.expect("#summary", "0 of 1")
    assert [logged(kind)[0]["result"] for kind in ("attempt", "retry")] == ["failed", "solved"]


def test_a_held_key_repeats_at_the_set_rate_whatever_else_is_tapped(page):
    """The page's timers are run by hand."""
    script = """const [keys, until] = arguments, timers = new Map(), real = [setTimeout, clearTimeout];
        let now = 0, made = 0;
        window.setTimeout = (run, wait) => (timers.set(++made, {run, at: now + wait}), made);
        window.clearTimeout = (id) => timers.delete(id);
        const send = (type, key) => dispatchEvent(new KeyboardEvent(type, {key}));
        send("keydown", "ArrowLeft");
        for (const key of keys) send("keydown", key), send("keyup", key);
        for (; now <= until; now++)
            for (const [id, {run, at}] of timers) if (at <= now) timers.delete(id), run();
        send("keyup", "ArrowLeft");
        [window.setTimeout, window.clearTimeout] = real;"""
    cases = [(100, ["ArrowDown"], 299, 3), (100, ["ArrowDown"], 400, 1)]
    cases += [(100, ["ArrowRight"], 400, 2), (0, [], 300, 1)]
    with trainer("--problems", write_lines("one.jsonl", [EXAMPLE])) as server:
        page.driver.get(server.url)
        for number, (interval, keys, until, column) in enumerate(cases):
            page.fill("#repeat-delay", "300")
            page.fill("#repeat-sideways", str(interval))
            page.one("#start-rating").click()
            page.one("#well.live")
            page.driver.execute_script(script, keys, until)
            page.press(" a")
            page.one("#verdict")
            assert logged("attempt")[number]["placements"][0]["x"] == column
            page.one("#home").click()
        page.driver.delete_all_cookies()


def test_the_field_and_its_controls_fit_a_small_window(page):
    with trainer("--seconds", 999, "--count", 3) as server:
        page.driver.get(server.url)
        page.one("#steps-4").click()
        for start, parts in [("#start-training", ["#clock", "#queue"]), ("#play-easy", ["#hold"])]:
            page.one(start).click()
            page.one("#well.live")
            for size in [(390, 720), (720, 390), (1280, 560)]:
                page.resize(*size)
                page.shoot(f"{start[1:]}-{size[0]}")
                hidden = [p for p in parts + ["#well", "#confirm"] if not page.is_in_view(p)]
                assert not hidden, size
            page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
            page.one("#home").click()
