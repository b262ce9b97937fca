"""The language of games in Python, its kit and its examples: against OpenSpiel's figures, against
second ways to the same answer, and compiled against plain."""

import csv
import ctypes
import importlib.util
import math
import random
import re
import statistics
import sys
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BUILD, ROOT, data_path, marathon, need, package, write

from marathon import _host, _steps, kit  # after harness, which says where the package is

GAMES = ROOT / "conf/games"
TOUR = ROOT / "tests/e2e/mocks/kit_tour.py"
ORACLES = {"havannah": "havannah(board_size=8)", "draughts": "checkers", "oh_hell": "oh_hell"}
HEAD = "from marathon.kit import *\nclass Small(Game):\n"


@pytest.fixture(autouse=True)
def cache(monkeypatch):
    monkeypatch.setenv("MARATHON_CACHE", str(BUILD / "python-cache"))


def need_numba():
    need(importlib.util.find_spec("numba"), "Numba")


def oracle(table, game):
    with open(data_path(f"oracles/more/{table}.csv"), encoding="ascii") as file:
        return [row for row in csv.DictReader(file) if row["game"] == ORACLES[game]]


class Driver:
    """Calls a game's steps as the core does. With `compiled`, it holds both forms equal."""

    def __init__(self, text, compiled=False, name="game.py", **settings):
        classes = vars(_host._import(name, "", text)).values()
        last = [item for item in classes if isinstance(item, type) and issubclass(item, kit.Game)][-1]
        self.steps = _steps.Steps(last, settings, name, text)
        self.rules, self.addresses = self.steps.compile() if compiled else (0, {})
        self.state = bytes(self.steps.facts["state_size"])
        self("start")

    def __call__(self, step, argument=0, seed=None):
        def buffers():
            rng = b"" if seed is None else random.Random(seed).randbytes(32)
            return ctypes.create_string_buffer(self.state), ctypes.create_string_buffer(rng, 1 << 15)

        at, other, result = ctypes.addressof, buffers(), None
        if step in self.addresses:
            call = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)(self.addresses[step])
            result = call(self.rules, at(other[0]), argument, at(other[1]), _steps.STEPS.index(step))
        state, self.out = buffers()
        try:
            plain = self.steps.plain[step](at(state), argument, at(self.out))
        except Exception:
            assert result in (None, _steps.FAILED), f"only plain Python fails in {step}"
            raise
        assert result is None or (plain, state.raw, self.out.raw) == (result, *(b.raw for b in other)), step
        self.state = state.raw[:-1]
        return plain

    def text(self, step="print", argument=0):
        self(step, argument)
        return self.out.value.decode()

    def legal(self):
        count = self("legal")
        return list((ctypes.c_uint32 * count).from_buffer(self.out))

    def play(self, names):
        for name in names.split():
            self("apply", {self.text("move_text", move): move for move in self.legal()}[name])
        return self

    def walk(self, seed):
        """One random game, which tries each step at each position."""
        rng = random.Random(seed)
        self("start")
        while (player := self("player")) != -2:
            move, here = rng.choice(self.legal()), self.state
            steps = ["hash", "score", "pieces", "move_facts", "sees", "weight" if player < 0 else "move_kinds"]
            for step in set(steps) & set(self.steps.plain):
                self(step, move)
            if "observe" in self.steps.plain:
                self("observe", 0)
                self("resample", 0, rng.random())
            if rng.random() < 0.05:
                self("finish", seed=rng.random())
            self.state = here
            self("apply", move)
        for step in ("payoffs", "ending", "end_name"):
            self(step)


def example(name, compiled=False, **settings):
    return Driver((GAMES / f"{name}.py").read_text(), compiled, f"{name}.py", **settings)


def perft(state, depth):
    moves = [] if state.is_over else state.legal()
    if depth == 1:
        return len(moves)
    children = [state.copy() for _ in moves]
    return sum(child.apply(move) or perft(child, depth - 1) for child, move in zip(children, moves))


@pytest.mark.parametrize("name", ORACLES)
def test_an_example_plays_alike_compiled_and_plain_and_as_openspiel_does(name):
    need_numba()
    example(name, compiled=True).walk(1)
    game = package.game(f"python:file={GAMES / name}.py")
    for row in oracle("perft", name):
        assert perft(game.start(), int(row["depth"])) == int(row["count"])
    (expected,), lengths, payoffs, count = oracle("random-play", name) or [None], [], [], 2000
    for _ in range(count if expected else 0):
        state, length = game.start(), 0
        while not state.is_over:
            length += not state.is_chance
            state.apply(state.random_move())
        lengths.append(length)
        payoffs.append(state.payoffs()[0])
    for sample, column in ((lengths, "player_moves"), (payoffs, "return_by_seat")) if expected else ():
        mean, spread = (float(expected[f"{kind}_{column}"].split()[0]) for kind in ("mean", "sd"))
        error = spread * math.sqrt(1 / count + 1 / int(expected["games"]))
        assert statistics.mean(sample) == pytest.approx(mean, abs=4 * error)
        assert statistics.stdev(sample) == pytest.approx(spread, rel=0.1)


def test_the_language_compiles_once_for_all_parameters_and_each_fault_fails_both_ways():
    need_numba()
    text = TOUR.read_text()
    addresses = set()
    for players in (1, 2, 3, 8):
        driver = Driver(text, True, "tour.py", players=players, scale=players)
        addresses |= set(driver.addresses.values())
        for seed in range(4):
            driver.walk(seed)
    causes = {
        "negative": "does not count from the end",
        "past": "index 2 is not from 0 to 1",
        "overflow": "32 bits, not 2147483648",
        "constant": "self.scale cannot change in play",
        "divide": "by zero",
        "raise": "round 0",
        "recursion": "recursion",
        "site": "site=99 is not a site",
        "seat": "next_player is 9",
        "weight": "a weight must be",
        "stuck": "`legal` yields nothing",
    }
    for fault, cause in causes.items():
        driver = Driver(text, True, "tour.py", fault=fault)
        addresses |= set(driver.addresses.values())
        with pytest.raises(Exception, match=cause) as caught:
            for seed in range(9):
                driver.walk(seed)
        lines = [frame.line for frame in traceback.extract_tb(caught.tb) if frame.filename == "tour.py"]
        assert f"  # {fault}" not in text or any(line.endswith(f"# {fault}") for line in lines)
    assert len(addresses) == 1


def test_workers_that_start_together_compile_once_and_an_edited_import_compiles_again():
    need_numba()
    write("limits.py", "MOST = 3\n")
    write("small.py", "import limits\n" + HEAD + """
    def setup(self): self.total = field(0)
    def legal(self): return [self.add(n) for n in range(limits.MOST)]
    @move
    def add(self, n: int): self.win()
""")
    env = {"MARATHON_CACHE": "cache", "NUMBA_DEBUG_CACHE": "1", "PYTHONDONTWRITEBYTECODE": "1"}

    def run(_):
        done = marathon("perft", "small.py", 1, "--python", sys.executable, env=env)
        return done.stdout.split(), done.stderr.count("data saved")

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, range(2)))
    assert sorted(saved for _, saved in runs) == [0, 1] and all("3" in out for out, _ in runs)
    write("limits.py", "MOST = 5\n")
    out, saved = run(0)
    assert saved == 1 and "5" in out


@pytest.mark.parametrize(
    "line, cause",
    [
        ("self.total = self.table['a']", r"cannot use \.table"),
        ("self.total /= 2", "only whole numbers"),
        ("self.total = self.total < 'b'", "tested for equality"),
        ("print(self.total)", r"print\(\) needs plain Python"),
        ("self.board.line(0.5)", "it has no getitem"),
    ],
)
def test_a_refusal_names_the_line(line, cause):
    need_numba()
    text = f"""{HEAD}
    def setup(self): self.total = field(0); self.table = {{}}; self.board = Squares(2)
    def legal(self):
        {line}
        yield self.stop()
    @move
    def stop(self): self.win()
"""
    for _ in ("first", "from the cache"):
        with pytest.raises(_steps.NotCompiled, match=rf"^game\.py:6: Numba refuses this: .*{cause}"):
            Driver(text, True)


@pytest.mark.parametrize(
    "setup, effect, cause",
    [
        ("pass", "self.stop(); self.win()", "only names a move"),
        ("pass", "self.player = 1; self.win()", "set self.next_player"),
        ("pass", "pass", "never ends"),
        ("pass", "self.end()", "need a method score"),
        ("self.players = 9", "self.win()", "players must be from 1 to 8"),
        ("self.x = field(0.5)", "self.win()", "whole numbers"),
        ("self.x = [field(0)]", "self.win()", "must be an attribute"),
        ("self.x = field(0, seen_by=0)", "self.win()", "needs the values"),
        ("self.x = field([0], seen_by=OWNER, values=range(2))", "self.win()", "an entry for each seat"),
        ("self.stop = field(0)", "self.win()", "name of a method"),
        ("self.x = Squares(27)", "self.win()", "1 to 26 sites"),
        ("self.x = [0]", "self.x[0] = 1; self.win()", "declare it with field"),
        ("self.unused = ['swap']", "self.win()", "no ending or kind of move"),
    ],
)
def test_a_slip_is_named(setup, effect, cause):
    text = f"{HEAD} def setup(self): {setup}\n def legal(self): yield self.stop()\n @move\n def stop(self): {effect}\n"
    with pytest.raises(Exception, match=cause):
        Driver(text).play("stop")


@pytest.mark.parametrize(
    "marker, effect, is_seen",
    [
        ("chance", "self.dice[0][0] = n", False),
        ("chance", "m = n + 1; self.dice[0][0] = m - 1", False),
        ("chance", "self.keep(n)", False),
        ("chance", "own = self.dice[0]; own[0] = n", False),
        ("chance", "self.dice[0][n] += 1", False),
        ("chance", "self.dice[0].fill(n)", False),
        ("chance", "if n: self.dice[0][0] = 1", False),
        ("chance(secret=True)", "self.dice[0][0] += 1", False),
        ("chance(secret=False)", "self.dice[0][0] = n", True),
        ("chance", "self.shown = n; self.dice[0][0] += 1", True),
        ("chance", "self.shown = n; self.dice[0][0] = NONE; self.dice[0].fill(0)", True),
        ("chance", "for face in range(2): self.dice[0][face] = 0", True),
    ],
)
def test_a_move_is_secret_however_it_reaches_a_secret_field(marker, effect, is_seen):
    driver = Driver(f"""{HEAD}
    def setup(self): self.shown = field(0); self.dice = field([[0, 0]] * 2, seen_by=OWNER, values=range(9))
    def legal(self): yield self.throw(1)
    def keep(self, face): self.dice[0][0] = face
    @{marker}
    def throw(self, n: int):
        {effect}
    @move
    def stop(self): self.win()
""")
    assert [driver("sees", driver.legal()[0] + (seat << 32)) for seat in (0, 1)] == [1, is_seen]


def goes_around_a_site(board, group):
    """The definition: some site cannot reach the rim but through the group's other stones."""
    rim = {site for side in board.sides.members for site in side}
    for inner in set(board.sites) - rim:
        seen, todo = {inner}, [inner]
        while todo:
            fresh = set(board.neighbours[todo.pop()]) - seen - set(group)
            seen |= fresh
            todo += fresh
        if not seen & rim:
            return True
    return False


@pytest.mark.parametrize("make", [lambda: kit.Hexagon(4), lambda: kit.Triangle(7), lambda: kit.Squares(5)])
def test_union_find_and_flood_fill_agree_with_the_definitions(make):
    rng, rings = random.Random(1), Counter()
    for _ in range(25):
        board = make()
        groups = kit.Groups(board, board.corners, board.sides)
        for site in rng.sample(board.sites, len(board)):
            groups.place(site, int(rng.random() < 0.3))
            group = board.group(site)
            assert set(group) == {s for s in board.owned_by(board[site]) if groups.joins(s, site)}
            for regions in (board.corners, board.sides):
                reached = sum(bool(set(region) & set(group)) for region in regions.members)
                assert groups.touches(site, regions) == regions.touched_by(group) == reached
            if not isinstance(board, kit.Squares):
                rings[ring := goes_around_a_site(board, group)] += 1
                assert groups.has_ring(site) == board.is_ring(group) == ring
    assert len(rings) != 1


@pytest.mark.parametrize(
    "ending, moves",
    [("bridge", "c1 a3 d1 a5 e1"), ("fork", "d1 a3 d2 a5 e2 c5 c2 e1 b2"), ("ring", "c2 a3 d2 a5 d3 c5 c4 e1 b4 e3 b3")],
)
def test_havannah_names_its_endings(ending, moves):
    assert example("havannah", size=3).play(moves).text().endswith(f"First player (X) wins: {ending}\n")


def test_directions_follow_the_drawing():
    graph = kit.Graph({"a": (0, 0), "b": (0, 2), "c": (2, 2)}, ["a b c a"])
    for board in (kit.Squares(3, 4), kit.Hexagon(3), kit.Rhombus(3, 2), kit.Triangle(4), graph):
        for site in board.sites:
            for way in board.directions:
                if (other := board.step(site, way)) != kit.OFF:
                    (x, y), (to_x, to_y) = board.places[site], board.places[other]
                    assert round(math.degrees(math.atan2(to_x - x, y - to_y)) / 45) % 8 == way
                    assert board.step(other, kit.opposite(way)) == site and board.distance(site, other) == 1
    assert kit.Dice(2).ways[2:] == (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)


def test_a_guess_at_hidden_cards_keeps_the_odds_and_the_suits_that_a_hand_lacks():
    driver = Driver(HEAD + """
    def setup(self):
        self.deck = Deck("AKQ", "HS")
        self.hands = self.deck.hands(2)
        for seat, name in [(0, "AH"), (1, "AS"), (1, "KS")]:
            self.hands[seat].add(self.deck.card(name))
        self.hands[1].lacks(0)
    def legal(self): yield self.stop()
    @move
    def stop(self): self.win()
""")
    driver("observe", 0)
    seen, guesses = driver.state, Counter()
    assert "hands: AH | 2 face down" in driver.text()
    for seed in range(600):
        driver.state = seen
        driver("resample", 0, seed)
        guesses[re.search(r"hands: AH \| (.*)", driver.text())[1]] += 1
    assert set(guesses) == {"AS KS", "AS QS", "KS QS"} and min(guesses.values()) > 160


def test_moves_tell_their_sites_and_what_they_do():
    def facts(driver, name):
        move = {driver.text("move_text", move): move for move in driver.legal()}[name]
        kinds = driver("move_kinds", move)
        driver("move_facts", move)
        names = [kind for bit, kind in enumerate(driver.steps.facts["move_kinds"]) if kinds >> bit & 1]
        return (*(ctypes.c_int32 * 4).from_buffer(driver.out), names)

    step_to_empty, remove_effect, add = 3 << 4, 1 << 15, 1
    assert facts(example("draughts"), "c3d4") == (step_to_empty, 18, 27, 1, ["step"])
    assert facts(example("draughts").play("c3d4 f6e5"), "d4f6") == (remove_effect, 27, 45, 2, ["jump"])
    assert facts(example("connect_four").play("b1"), "b2") == (add, -1, 8, 0, ["drop"])
    tour = Driver(TOUR.read_text(), players=1).play("wish:0 4 toss:1 pass 2 toss:0")
    assert [tour.text("move_text", move) for move in tour.legal()[:2]] == ["put:a", "crown:a"]
