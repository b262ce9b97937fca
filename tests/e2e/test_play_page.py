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
from harness import BUILD, MARATHON, ROOT, marathon, need, wait_until, write
from play_support import guess_plugin

RULES = f"rules:file={ROOT}/conf/rules"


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


def test_a_tab_of_an_earlier_server_reloads_and_makes_no_move(table):
    with table.of("mnk", "--against", "random") as url:
        pass
    with serving("mnk:width=4,height=4", "--port", str(urlsplit(url).port)):
        table.driver.find_element("css selector", '[data-site="a1"]').click()
        wait_until(lambda: len(table.open_sites()) == 16, "the new board is shown")
        assert table.history() == []


def test_a_reload_during_a_search_shows_the_board(table):
    with table.of("hex", "--against", "uct:playouts=1000000000") as url:
        table.driver.find_element("css selector", '[data-site="a1"]').click()
        wait_until(lambda: "thinking" in table.text("status"), "the search has begun")
        table.driver.refresh()
        wait_until(lambda: "thinking" in table.text("status"), "the page is back")
        assert len(table.each(".piece")) == 1 and call(url, "hello")["state"]["turn"] == "opponent"
        table.driver.get("about:blank")


def test_the_second_part_of_a_turn_is_named_and_undo_takes_back_both(table):
    with table.of("amazons", "--against", "random"):
        table.touch("d1")
        table.touch("d3")
        assert table.text("notice") == "Now click where the arrow lands."
        table.touch("d5")
        assert len(table.history()) == 4
        table.click("#undo")
        assert table.history() == []
    with table.of("mill", "--against", "random", "--hint", "alphabeta:depth=3"):
        while "mill" not in table.text("notice"):
            before = table.history()
            table.click("#hint")
            table.click(".target.advised")
        assert table.text("notice") == "You closed a mill. Click a marked piece to take it."
        table.click(".target.open")
        assert table.text("notice").startswith("You took the piece on ")
        table.click("#undo")
        assert table.history() == before


def test_a_lost_roll_and_a_forced_pass_are_told(table):
    with table.of("pig", "--against", "random"):
        while "1" not in table.each("#history i"):
            table.click("#choices button")
        assert table.text("notice").startswith("You rolled a 1 and lost the turn. random ")
        assert table.text("notice").endswith("Roll the die.")
        table.click("#undo")
        assert table.history() == []
    with table.of("reversi:size=4", "--against", "random") as url:
        state = call(url, "hello")["state"]
        while [move["text"] for move in state["legal"]] != ["pass"]:
            action = {"person": "move", "opponent": "reply", "over": "new"}[state["turn"]]
            move = state["legal"][0]["text"] if state["legal"] else ""
            state = call(url, "act", version=state["version"], action=action, move=move)
        table.driver.refresh()
        table.wait()
        assert table.text("notice") == "You have no move, so you must pass."


def play_out(table, url):
    """Makes the first legal move until the game is over, and shows the end."""
    state = call(url, "hello")["state"]
    while state["turn"] != "over":
        request = {"action": "move", "move": state["legal"][0]["text"]} if state["legal"] else {}
        state = call(url, "act", **{"version": state["version"], "action": "reply", **request})
    table.driver.refresh()
    table.wait()
    return state


def test_games_on_the_page_are_kept_and_reported_under_names_that_stay_text(table):
    name = "<img src=x onerror=alert(1)>&名"
    with table.of("mnk", "-o", "club.h5", "--player", name, "--rival", "Bob"):
        assert table.text("kept").startswith(f"Playing as {name}.")
        for site in ["a1", "a2", "b1", "b2"]:
            table.touch(site)
        assert table.text("status") == f"{name} to move"
        table.touch("c1")
        assert table.text("status") == f"{name} wins."
        assert table.text("kept") == f"The game is kept in club.h5, under {name} and Bob."
        table.click("#undo")
        assert table.text("kept").endswith("This game is assisted.")
        table.click("#new")
        table.touch("a1")
        table.driver.find_element("id", "resign").click()
        table.driver.switch_to.alert.accept()
        wait_until(lambda: table.text("status") == "Bob resigns.", "the game is over")
    marathon("report", "club.h5", "--html", "club.html")
    table.driver.get("file://" + os.path.abspath("club.html"))
    assert table.each("#people tbody tr:first-child td")[:6] == [name, "mnk", "Bob", "2", "2+0", "2"]
    assert not table.each("img")


@pytest.mark.parametrize("game", ["connect4", "yavalath", "hex:size=5", f"{RULES}/connect4.rules"])
def test_what_decided_the_game_is_marked(table, game):
    with table.of(game, "--against", "uct:playouts=300") as url:
        assert not table.each(".stroke")
        state = play_out(table, url)
        names = [site["name"] for site in call(url, "hello")["board"]["sites"]]
        owners = {names[site]: owner for site, _, owner, _ in state["position"]["pieces"]}
        stroke = table.each(".stroke", "dataset.sites")[0].split()
        last = state["history"][-1]
        assert names[last["to"]] in stroke and {owners[name] for name in stroke} == {last["player"]}
        if game.startswith("hex"):
            assert (stroke[0][0], stroke[-1][0]) == ("a", "e")
        else:
            assert len(stroke) == (4 if "connect4" in game or last["player"] else 3)


def test_no_line_is_marked_where_lines_end_nothing(table):
    with table.of(f"{RULES}/reversi.rules", "--against", "greedy") as url:
        assert "win" in play_out(table, url)["result"] and not table.each(".stroke")


def test_the_words_of_myogo_are_marked_and_spelt(table):
    write("words.txt", "ねこ\t5\nねこや\t5\n")
    with table.of("myogo:size=4,blocks=0,min_len=2,words=words.txt", "--against", "random"):
        for move in ["a1ね", "b1こ", "c1や"]:
            table.driver.find_element("id", "typed").send_keys(move + "\n")
            wait_until(lambda: move in table.history(), "the move is made")
            table.wait()
        assert table.each(".stroke", "dataset.sites") == ["a1 b1 c1"]
        assert table.text("notice").startswith("Scored: ねこや.")


@pytest.mark.parametrize("game", ["breakthrough", "amazons", "chess", "kalah"])
def test_the_second_player_sits_at_the_bottom(table, game):
    with table.of(game, "--against", "random", "--seat", "second"):
        every, own = (table.each(s, "getBoundingClientRect().y") for s in (".target", ".target.open"))
        assert min(own) > (min(every) + max(every)) / 2


def test_a_piece_is_dragged_and_goes_back_from_where_it_may_not_go(table):
    from selenium.webdriver import ActionChains

    def drag(*sites):
        ends = [table.driver.find_element("css selector", f'[data-site="{s}"]') for s in sites]
        ActionChains(table.driver, duration=0).drag_and_drop(*ends).perform()
        table.wait()

    with table.of("breakthrough", "--against", "random", "--seat", "second"):
        drag("d7", "d4")
        assert len(table.history()) == 1 and len(table.open_sites()) == 8
        assert not table.each(".piece[transform]")
        drag("d7", "e6")
        assert table.history()[1] == "d7e6"
