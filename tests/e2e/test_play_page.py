"""Plays by clicks in Chromium. SCREENSHOTS=FOLDER keeps a picture of each game."""

import contextlib
import json
import os
import re
import subprocess
import urllib.request
from urllib.parse import urlsplit

import pytest
from browser import chromium
from harness import BUILD, MARATHON, marathon, need, wait_until
from play_support import guess_plugin


@contextlib.contextmanager
def serving(game, *words):
    """The URL of a server, which must stop cleanly."""
    need((BUILD / "marathon-play").exists(), "libcivetweb-dev")
    command = [MARATHON, "play", game, "--web", "--seed", "1", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            yield url
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()


def call(url, name, **request):
    body, headers = json.dumps(request).encode(), {"Content-Type": "application/json"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(urllib.request.Request(f"{url}api/{name}", body, headers)) as response:
        return json.load(response)


class Table:
    def __init__(self, driver):
        self.driver = driver

    @contextlib.contextmanager
    def of(self, game, *words):
        with serving(game, *words) as url:
            self.driver.get(url)
            self.wait()
            yield url
            if folder := os.environ.get("SCREENSHOTS"):
                self.driver.save_screenshot(f"{folder}/play-{game.split(':')[0]}.png")

    def wait(self):
        wait_until(lambda: self.each("body", "ariaBusy") == ["false"], "the page is ready")

    def each(self, selector, field="textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => e.{field})"
        return self.driver.execute_script(script, selector)

    def text(self, name):
        return self.each(f"#{name}")[0]

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()
        self.wait()

    def touch(self, site):
        self.click(f'[data-site="{site}"]')

    def open_sites(self):
        return sorted(self.each(".target.open", "dataset.site"))

    def history(self):
        return self.each("#history span")


@pytest.fixture(scope="module")
def table():
    with chromium() as driver:
        calm = [{"name": "prefers-reduced-motion", "value": "reduce"}]
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": calm})
        yield Table(driver)


def test_a_game_is_won_by_following_hints_and_is_that_of_the_terminal(table):
    words = ("--against", "random", "--hint", "alphabeta")
    with table.of("connect4", *words):
        assert len(table.open_sites()) == 7 and table.each("#undo", "disabled") == [True]
        while table.text("status") == "Your move":
            table.click("#hint")
            table.click(".target.advised")
        moves = table.history()
        assert table.text("status") == "You win." and table.open_sites() == []
        assert len(table.each(".piece")) == len(moves)
        curve = table.each("#curve polyline", "getAttribute('points')")[0].split()
        assert len(curve) == len(moves) + 1 and curve[-1].endswith(",5")
        script = " ".join(moves[::2]) + " history"
        told = marathon("play", "connect4", "--seed", 1, *words, stdin=script).stdout
        assert f"History: {' '.join(moves)}\n" in told
        table.click("#undo")
        assert table.history() == moves[:-1] and table.text("status") == "Your move"


def test_a_piece_is_picked_up_put_back_and_moved(table):
    with table.of("breakthrough", "--against", "random"):
        pawns = [f"{file}2" for file in "abcdefgh"]
        assert table.open_sites() == pawns
        table.touch("a2")
        assert table.open_sites() == ["a3", "b3"]
        table.touch("a2")
        assert table.open_sites() == pawns
        for site in ["a2", "d2", "e3"]:
            table.touch(site)
        assert table.history()[0] == "d2e3"
        table.driver.find_element("id", "typed").send_keys("a1a8\n")
        wait_until(lambda: "not a legal move" in table.text("notice"), "the move is refused")


def test_a_new_seat_and_a_move_without_a_site(table):
    with table.of("hex:size=5,swap=true", "--against", "random"):
        table.click("#seat option[value='1']")
        assert len(table.history()) == 1 and table.each("#choices button") == ["swap"]
        table.click("#choices button")
        assert table.history()[1] == "swap"
        table.click("#new")
        assert len(table.history()) == 1 and table.text("seed") == "seed 3"


def test_moves_that_share_a_site_become_buttons_and_a_round_stays_hidden(table):
    with table.of("tetris", "--against", "beam", "--seat", "second") as url:
        assert table.history() == ["?"]
        secret = call(url, "hello")["state"]["history"][-1]
        assert (secret["text"], secret["to"]) == ("?", -1)
        table.touch("2e1")
        choices = table.each("#choices button")
        assert len(choices) > 1 and all(choice.endswith("-e1") for choice in choices)
        table.click("#choices button")
        assert table.history()[0] != "?" and table.history()[1:] == [choices[0], "?"]


def test_a_puzzle_is_solved_with_one_click_a_move(table):
    with table.of("slide:width=2,height=2"):
        while table.text("status") == "Your move":
            table.click("#hint")
            table.click(".target.advised.open")
        assert table.text("status").startswith(f"Solved in {len(table.history())} move")


def test_a_plugin_without_a_board_shows_its_view_as_text(table):
    with table.of("guess:hidden=true", guess_plugin(), "--against", "random"):
        table.click("#choices button")
        assert table.each("#board pre") == ["Said: [a_]\n"] and table.history() == ["a", "?"]


def test_a_tab_that_is_behind_changes_nothing_and_a_taken_port_is_reported():
    with serving("mnk") as url:
        assert call(url, "act", version=1, action="move", move="a1")["turn"] == "opponent"
        for request in [{"version": 1, "action": "undo"}, {"version": 2, "action": "new", "seat": 2}]:
            state = call(url, "act", **request)
            assert state["notice"] and len(state["history"]) == 1
        done = marathon("play", "mnk", "--web", "--port", urlsplit(url).port, code=1)
        assert "choose another --port" in done.stderr


def test_a_failure_of_the_rules_ends_the_game_and_not_the_server():
    game = "guess:length=16,fails_at=16"
    with serving(game, guess_plugin(), "--hint", "minimax:nodes=200000") as url:
        state = call(url, "act", version=1, action="hint")
        assert state["turn"] == "over" and "too many b's" in state["result"]
        assert call(url, "act", version=state["version"], action="new")["turn"] == "person"


def test_a_hand_of_hearts_is_played_with_only_the_persons_cards_sent(table):
    with table.of("hearts", "--against", "greedy", "--seat", "third") as url:
        assert len(table.each("#players li")) == len(table.each("#seat option")) == 4
        state = call(url, "hello")["state"]
        hand = re.search("Third +holds (.*)", table.each("#board pre")[0])[1].split()
        played = table.history()
        sent = re.findall(r"\b[2-9TJQKA][cdhs]\b", json.dumps(state))
        assert len(hand) == 13 and set(sent) - set(played) == set(hand)
        for _ in range(5):
            table.click("#choices button")
        assert table.each("#board pre")[0].count("holds") == 1
