"""Plays the trainer through in Chromium. SCREENSHOTS=FOLDER keeps a picture of each screen."""

import os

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
    assert [(r["player"], r["interest"], r["difficulty"]) for r in logged("rating")] == [
        ("Zoë <b>", 4, 2)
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
            page.expect("#alert", "Cannot write")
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
