"""Chess and Go by clicks in Chromium."""

from browser import chromium
from test_play_page import Table


def castle_and_promote(table):
    with table.of("chess:fen=rnbk4/ppppp1P1/8/8/8/5N2/PPPPP3/RNBQK2R w K -", "--against", "random"):
        assert len(table.each(".cell.dark")) == 32 and len(table.each(".figure")) == 22
        for site in ["e1", "g1", "g7", "g8"]:
            table.touch(site)
        assert table.each("#choices button") == ["g7g8q", "g7g8r", "g7g8b", "g7g8n"]
        table.click("#choices button:last-child")
        assert table.history()[::2] == ["e1g1", "g7g8n"]
        table.click("#seat option[value='1']")
        table.click("#new")
        assert table.each("[data-site='h1']", "getAttribute('y')") == ["-50"]


def place_and_pass(table):
    with table.of("go:size=9", "--against", "random"):
        assert len(table.each(".dot")) == 5 and table.each("#choices button") == ["pass"]
        table.touch("j9")
        table.click("#choices button")
        assert table.history()[::2] == ["j9", "pass"]


def test_both_games_have_their_own_boards_and_moves():
    with chromium() as driver:
        castle_and_promote(Table(driver))
        place_and_pass(Table(driver))
