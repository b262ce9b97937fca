"""Games that `marathon play -o` keeps. People are scripts here, or an agent behind a script."""

import math
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import MARATHON, ROOT, marathon, package, table, write
from outside import CRASH, MOCK

FIRST_WINS, SECOND_WINS, DRAW = "a1 a2 b1 b2 c1", "a1 a2 b1 b2 c3 c2", "a1 b2 c1 b1 b3 a2 c2 c3 a3"

CONFIG = """name = "club"; seed = 7; trials = 40; keep = "summary"; measured = 4; opening_plies = 1;
games = ({ name = "Tiny"; game = "mnk"; });
agents = ({ name = "Dice"; algorithm = "random"; }, { name = "Search"; algorithm = "uct"; playouts = 20; });
"""


def duel(path, *games, seat="first", player="Ann", rival="Bob"):
    words = ["--player", player, "--rival", rival, "--seat", seat, "-o", path]
    return marathon("play", "mnk", *words, stdin="\nnew\n".join(games)).stdout


class Person:
    """Converses through pipes, and always makes the first legal move."""

    def __init__(self, game, *words, path="people.h5"):
        command = [MARATHON, "play", game, "-o", path, "--player", "Ann", "--seed", "1", *words]
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.process = subprocess.Popen(command, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def say(self, word):
        print(word, file=self.process.stdin, flush=True)

    def hear(self, pattern):
        lines = iter(self.process.stdout.readline, "")
        return next(found for line in lines if (found := re.search(pattern, line)))

    def finish(self, seat=None):
        """Where the game is kept, the result, and the moves."""
        if seat:
            self.say(seat)
            self.hear("Seed")
        while move := (heard := self.hear(r"Legal moves: (\S+)|.* kept.*"))[1]:
            self.say(move)
        result = self.hear("(.*) Type new")[1]
        self.say("history")
        return heard[0], result, self.hear("History: ?(.*)")[1]


def people(path):
    with package.load(path) as results:
        return results.people.set_index("agent")


def test_games_are_kept_as_they_were_played_in_any_seat_and_outlive_a_kill():
    with Person("pig:target=10", "--against", "random") as person:
        games = [person.finish(seat) for seat in (None, "new", "new", "second")]
        person.say("first")
        person.hear("Legal moves")
    assert {kept for kept, _, _ in games} == {"The game is kept in people.h5, under Ann."}
    trials = package.load("people.h5").trials
    assert list(trials.moves) == [moves for _, _, moves in games]
    assert list(trials["first"]) == [0] * 4 and list(trials.trial) == [0, 1, 2, 0]
    won = [result == "You win." for _, result, _ in games]
    assert list(trials.result * [1, 1, 1, -1] > 0) == won
    ann = people("people.h5").loc["Ann"]
    assert (ann.by_seat, ann.wins, ann.opponent) == ("3+1", sum(won), "random")
    assert ann.score == pytest.approx((np.mean(won[:3]) + won[3]) / 2)
    assert ann.swing_mean == pytest.approx(trials.swings.mean())
    assert table("people.h5", "concepts").DurationMoves.notna().all()
    shown = marathon("replay", "people.h5", "--match", 0, "--trial", 1).stdout
    assert f"Result: {'Ann' if won[1] else 'random'} wins" in shown and games[1][2] in " ".join(shown.split())
    assert f"with {trials.swings[1]} swing" in shown
    assert h5py.File("people.h5").attrs["format_version"] == 2


def test_the_first_move_passes_neither_as_strength_nor_as_fairness():
    duel("club.h5", *[FIRST_WINS] * 12)
    report = " ".join(marathon("report", "club.h5").stdout.split())
    assert "No verdict: against Bob, Ann scored 100.0%, but always moved first" in report
    assert "100.0*" not in report and "moving first is worth" not in report
    ratings = table("club.h5", "ratings")
    assert (ratings.elo_low < 0).all() and (ratings.elo_high > 0).all()
    assert "cannot be told from strength" in "".join(ratings.note)
    matches = table("club.h5", "matches")
    assert matches[["elo", "score_first", "p_value"]].isna().all(axis=None)
    assert (matches.wins_first[0], matches.wins_second[0]) == (12, 0)
    assert math.isnan(people("club.h5").score["Ann"])

    duel("club.h5", *[FIRST_WINS] * 3, seat="second")
    assert list(people("club.h5").score) == [0.5, 0.5] and people("club.h5").wins["Ann"] == 12
    assert "Too close to call" in marathon("report", "club.h5").stdout
    assert abs(table("club.h5", "ratings").elo[0]) < 100

    duel("lopsided.h5", *[FIRST_WINS] * 5, DRAW)
    duel("lopsided.h5", *[SECOND_WINS] * 4, seat="second")
    assert "Ann beats Bob, and over the two seats scored 95.8%" in marathon("report", "lopsided.h5").stdout


def test_help_marks_a_game_and_only_a_finished_one_is_kept():
    name = 'Zoë "及川", <b>=1'
    games = [f"hint {FIRST_WINS}", f"c3 undo {FIRST_WINS}", "resign", f"{DRAW} undo a3", "a1 resign", "a1"]
    said = duel("club.h5", *games, player=f" {name} ")
    assert f"{name} resigns." in said and "Bob resigns." in said
    assert said.endswith("The game was left unfinished, so it is not kept.\n")
    record = people("club.h5")[["wins", "draws", "losses"]]
    assert list(record.loc[name]) == [1, 1, 1] and list(record.loc[f"{name} (assisted)"]) == [2, 1, 0]
    assert list(table("club.h5", "trials").end) == [0, 0, 0, 2, 0, 2]
    assert "Bob wins after 0 moves, by resignation" in marathon("replay", "club.h5", "--match", 1).stdout


@pytest.mark.parametrize(
    "words, cause",
    [
        (["mnk", "--player", " "], "a name of 1 to 80 bytes"),
        (["mnk", "--player", "A\x1b[2J"], "without control characters"),
        (["mnk", "--rival", os.fsdecode(b"\xff")], "UTF-8"),
        (["mnk", "--player", "Ann", "--rival", "Ann"], "both people are called Ann"),
        (["mnk", "--rival", "Bob", "--against", "uct"], "--against for an agent"),
        (["kuhn", "--rival", "Bob"], "hides nothing"),
        (["mnk", "-o", "notes.txt"], "not a results file"),
        (["mnk", "-o", "absent/club.h5"], "absent/club.h5"),
    ],
)
def test_what_could_not_be_kept_is_refused_before_any_move(words, cause):
    write("notes.txt", "mine")
    done = marathon("play", *words, code=None)
    assert done.returncode and cause in done.stderr and done.stdout == ""
    assert os.listdir() == ["notes.txt"] and Path("notes.txt").read_text() == "mine"


def test_files_that_grew_apart_merge_without_dropping_or_doubling_a_game():
    duel("one.h5", FIRST_WINS, DRAW)
    shutil.copy("one.h5", "two.h5")
    duel("one.h5", FIRST_WINS)
    duel("two.h5", SECOND_WINS, SECOND_WINS)
    assert "holds 5 trials" in marathon("merge", "one.h5", "two.h5", "one.h5", "-o", "all.h5").stdout
    assert list(people("all.h5").loc["Ann", ["wins", "draws", "losses"]]) == [2, 1, 2]


def test_people_join_a_tournament_whose_runs_go_on_as_without_them():
    write("club.cfg", CONFIG)
    marathon("run", "club.cfg", "--workers", 0)
    shutil.copy("club.h5", "agents.h5")
    for path in ("club.h5", "people.h5"):
        with Person("mnk", "--against", "uct:playouts=20", path=path) as person:
            games = [person.finish(seat)[2] for seat in (None, "new", "second")]
    marathon("merge", "people.h5", "agents.h5", "-o", "merged.h5")
    for path in ("club.h5", "merged.h5"):
        ratings = package.load(path).ratings.set_index("agent")
        assert list(ratings.index) == ["Dice", "Search", "Ann"] and set(ratings.variant) == {"Tiny"}
        assert ratings.trials["Search"] == 43 and set(ratings.group) == {ratings.group["Ann"]}
    before = Path("club.h5").read_bytes()
    marathon("run", "club.cfg", "--workers", 0)
    assert Path("club.h5").read_bytes() == before

    write("club.cfg", CONFIG.replace("trials = 40", "trials = 60").replace("Search", "Tree"))
    marathon("run", "club.cfg", "--workers", 2)
    marathon("run", "club.cfg", "--workers", 0, "-o", "agents.h5")
    marathon("run", "club.cfg", "--workers", 0, "-o", "people.h5")
    for path in ("club.h5", "people.h5"):
        assert table(path, "matches")[:1].equals(table("agents.h5", "matches"))
        assert list(table(path, "trials").moves) == games
        assert people(path).opponent["Ann"] == "Tree"
    write("bad.cfg", CONFIG.replace('"random"', '"person"'))
    assert "person" in marathon("check", "bad.cfg", code=2).stderr


def test_an_agent_is_known_by_what_it_plays_on_that_game():
    write("club.cfg", CONFIG.replace("playouts = 20;", "playouts = 20; per_game = ({ game = \"mnk\"; playouts = 5; });"))
    marathon("run", "club.cfg", "--workers", 0)
    for playouts in (5, 20):
        marathon("play", "mnk", "--against", f"uct:playouts={playouts}", "-o", "club.h5", stdin="resign")
    assert list(people("club.h5").opponent) == ["Search", "uct:playouts=20"]


def test_a_larger_table_rates_a_person_once_every_seat_is_played():
    with Person("kuhn:players=3", "--against", "random") as person:
        results = [person.finish(seat)[1] for seat in (None, "new", "new", "second")]
        assert math.isnan(people("people.h5").payoff["Ann"]) and package.load("people.h5").ratings.empty
        results.append(person.finish("third")[1])
    payoffs = [float(result.split()[-1][:-1]) for result in results]
    assert people("people.h5").payoff["Ann"] == pytest.approx(np.mean([np.mean(payoffs[:3]), *payoffs[3:]]))
    loaded = package.load("people.h5")
    own = loaded.payoffs[loaded.payoffs.agent == "Ann"]
    assert list(own.payoff) == payoffs and list(own.seat) == [0, 0, 0, 1, 2]
    assert set(loaded.ratings.agent) == {"Ann", "random"}


def test_puzzles_and_chess_are_kept_and_exported():
    mate = "f2f3 e7e5 g2g4 d8h4"
    words = ["--player", 'A "B"', "--rival", "Bob", "--seat", "second", "-o", "club.h5"]
    marathon("play", "chess", *words, stdin=f"{mate} new {mate}")
    pgn = marathon("export", "club.h5", "--format", "pgn").stdout
    assert pgn.count('[White "Bob"]\n[Black "A \\"B\\""]\n[Result "0-1"]') == 2 and "Qh4#" in pgn
    with Person(f"rules:file={ROOT}/conf/rules/hanoi.rules") as person:
        person.say("resign")
        person.hear("kept")
    assert list(people("people.h5").loc["Ann", ["games", "score", "opponent"]]) == [1, 0, ""]


@pytest.mark.parametrize("seat, forfeits", [("first", [0, 1]), ("second", [1, 0])])
def test_an_engine_forfeits_in_its_own_seat(seat, forfeits):
    engine = f"external:protocol=ugi,command={sys.executable},arguments={MOCK} crash"
    marathon("play", "mnk", "--against", engine, "--seat", seat, "-o", "club.h5", stdin="a1")
    assert list(table("club.h5", "matches").loc[0, ["forfeits_a", "forfeits_b"]]) == forfeits
    assert list(table("club.h5", "trials").end) == [CRASH] and list(people("club.h5").wins) == [1]


def test_a_game_is_not_lost_to_a_file_that_goes_bad_or_to_an_export_that_fails():
    with Person("mnk", "--against", "random") as person:
        person.finish()
        os.mkdir("people.h5.export")
        assert "kept in people.h5," in person.finish("new")[0]
        assert len(table("people.h5", "trials")) == 1
        assert "2 trials" in marathon("report", "people.h5").stdout
        spare = re.search(r"kept in (\S+),", person.finish("second")[0])[1]
        assert f"kept in {spare}," in person.finish("new")[0]
    os.rmdir("people.h5.export")
    assert "holds 4 trials" in marathon("merge", "people.h5", spare, "-o", "people.h5").stdout


def test_a_stored_file_and_journal_open_whole_and_go_on():
    """Scripts played these games. Never regenerate them."""
    shutil.copytree(ROOT / "tests/fixtures/format-2-people", ".", dirs_exist_ok=True)
    assert len(table("people.h5", "trials")) == 4
    duel("people.h5", FIRST_WINS, seat="second", player="Zoë", rival="及川")
    by_seat = people("people.h5").by_seat
    assert list(by_seat[["Zoë", "及川 (assisted)", "Ann"]]) == ["2+1", "0+1", "0+2+0"]
    assert DRAW in list(table("people.h5", "trials").moves)


def test_ctrl_c_waits_for_a_game_that_is_being_kept():
    with Person("hex:size=13", "--rival", "Bob") as person:
        person.hear("Legal moves")
        person.say(" ".join(f"{file}{rank}" for file in "abcdef" for rank in range(1, 14)) + " resign")
        status = Path(f"/proc/{person.process.pid}/status")
        is_keeping = lambda: int(status.read_text().split("SigBlk:")[1].split()[0], 16) & 2
        os.set_blocking(person.process.stdout.fileno(), False)
        while not is_keeping() and not Path("people.h5").exists():
            person.process.stdout.buffer.read()
            assert person.process.poll() is None
        person.process.send_signal(signal.SIGINT)
        assert person.process.wait(60) == -signal.SIGINT
    assert list(table("people.h5", "trials").length) == [78] and os.listdir() == ["people.h5"]


# Only the referee asks for the score of a position that has passed.
TRAPPED = """import os
from marathon.kit import Game, field, move

class Count(Game):
    def setup(self):
        self.total = field(0)

    def legal(self):
        yield self.add()

    @move
    def add(self):
        self.total += 1
        if self.total == 3:
            self.win()

    def score(self, seat):
        if self.total == 1 and os.path.exists("trap"):
            exec(open("trap").read())
        return 0
"""


@pytest.mark.parametrize("earlier", [0, 1])
@pytest.mark.parametrize("trap", ["1 / 0", "os.kill(os.getpid(), 9)"])
def test_a_game_outlives_a_referee_that_fails_or_is_killed(trap, earlier, monkeypatch):
    monkeypatch.setenv("MARATHON_PYTHON", sys.executable)
    monkeypatch.setenv("MARATHON_PLAIN", "1")
    with Person(write("count.py", TRAPPED), "--against", "random") as person:
        for _ in range(earlier):
            person.finish()
            person.say("new")
        person.hear("Legal moves")
        person.say("add")
        person.hear("Legal moves")
        write("trap", trap)
        person.say("add")
        if "kill" in trap:
            assert person.process.wait(60) == -signal.SIGKILL
        else:
            person.hear("is kept in people.h5.* not be measured: count.py:19: ZeroDivisionError")
            os.remove("trap")
            assert person.finish("new")[0] == "The game is kept in people.h5, under Ann."
    later = "kill" not in trap
    marathon("merge", "people.h5", "-o", "people.h5")
    trials = package.load("people.h5").trials
    assert list(trials.moves) == ["add add add"] * (earlier + 1 + later)
    assert list(trials.swings.fillna(-1) >= 0) == [True] * earlier + [False] + [True] * later
    assert people("people.h5").wins["Ann"] == len(trials) and "Ann" in marathon("report", "people.h5").stdout


def test_starting_afresh_discards_all_but_the_games_of_people():
    write("club.cfg", CONFIG)
    marathon("run", "club.cfg", "--workers", 0)
    duel("club.h5", FIRST_WINS, DRAW)
    write("club.cfg", CONFIG.replace("seed = 7", "seed = 8"))
    marathon("run", "club.cfg", "--workers", 0, "-o", "agents.h5")
    for words in (["run", "club.cfg", "--workers", 0], ["merge", "agents.h5", "-o", "club.h5"]):
        assert "keeps its 2 games of people" in marathon(*words, "--fresh").stderr
        assert table("club.h5", "matches")[:1].equals(table("agents.h5", "matches"))
        assert list(table("club.h5", "trials").moves) == [FIRST_WINS, DRAW]
