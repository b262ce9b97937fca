"""A person at a simulated table: `marathon play --robot --camera` and `marathon robot`."""

import os
import queue
import random
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from harness import MARATHON, data_path, marathon, need, package, table, wait_until, write

try:
    import cv2
    import serial
except ImportError:
    cv2 = serial = None

PYTHON = {"MARATHON_PYTHON": sys.executable}
ARM = ["--robot", "simulated/arm"]
CAMERA = ["--camera", "simulated/camera.jpg"]
TABLE = ["--table", "simulated/table.txt"]
TURN = "Make your move|Type new"
HOME = "#0 P1500 #1 P2030 #2 P2400 #3 P600 #4 P1630 T3000"


@pytest.fixture(autouse=True)
def with_opencv():
    need(cv2 and serial, "python3-opencv and python3-serial")


class Talk:
    """A running command, to type at."""

    def __init__(self, *words):
        self.process = subprocess.Popen(
            [MARATHON, *map(str, words)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env={**os.environ, **PYTHON},
        )
        self.lines, self.said = queue.Queue(), ""
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()

    def listen(self):
        for line in self.process.stdout:
            self.said += line
            self.lines.put(line)
        self.lines.put(None)

    def until(self, pattern):
        heard = ""
        while not re.search(pattern, heard):
            try:
                line = self.lines.get(timeout=60)
            except queue.Empty:
                line = None
            assert line is not None, f"no {pattern!r} in\n{self.said}"
            heard += line
        return heard

    def type(self, line, until):
        print(line, file=self.process.stdin, flush=True)
        return self.until(until)

    def enter(self, until="press Enter|Type new"):
        return self.type("", until)

    def do(self, *orders):
        """At the simulator. Returns what then stands on its board."""
        for order in orders:
            heard = self.type(order, "(?m)^(table|refused): ")
            assert "refused" not in heard
        return heard.rpartition("table: ")[2].strip()

    def end(self):
        self.process.stdin.close()
        code = self.process.wait(60)
        self.listener.join(60)
        return code


@pytest.fixture
def start():
    talks = []
    yield lambda *words: talks.append(Talk(*words)) or talks[-1]
    for talk in talks:
        talk.process.kill()
        talk.process.wait()
        assert "fault:" not in talk.said and "Traceback" not in talk.said, talk.said


def simulate(start, game, speed=1e6):
    simulator = start("robot", "simulate", game, "--speed", speed)
    simulator.until("--robot")
    return simulator


def sit_down(start, game, *flags, speed=1e6):
    simulator = simulate(start, game, speed)
    against = ["--against", "random"] * (package.game(game).seats > 1)
    return simulator, start("play", game, *against, "--seed", 1, *(flags or ARM + CAMERA + TABLE))


def board_of(game):
    from marathon.robot.board import Board

    return Board(package.game(game))


def s3games(name):
    return f"rules:file={data_path(f's3games/games/{name}')}"


def by_hand(simulator, board, before, after):
    changed = [(name, old, new) for name, old, new in zip(board.names, before, after) if old != new]
    orders = [f"take {name}" for name, old, _ in changed if old]
    simulator.do("show", *orders, *[f"put {new} {name}" for name, _, new in changed if new])


def play_out(simulator, person, game, seed=1):
    """Makes random turns by hand. After each reply, the simulated pieces must be the game's."""
    board, rng = board_of(game), random.Random(seed)
    state = board.game.start()
    person.until(TURN)
    while not state.is_over:
        before = board.layout(state)
        meant = state.copy()
        while meant.player == 0:
            meant.apply(rng.choice(meant.legal()))
            if board.layout(meant) == before:
                break
        by_hand(simulator, board, before, board.layout(meant))
        heard = person.enter()
        assert re.search(TURN, heard), heard
        for move in re.findall(r"You play (\S+)\.", heard):
            state.apply(move)
        assert state.key() == meant.key()
        for move in re.findall(r" plays (\S+)\.", heard):
            state.apply(move)
        assert simulator.do("show") == board.contents(board.layout(state))
    assert "Type new" in heard and person.end() == 0
    return simulator.said


def test_a_whole_game_with_captures_is_played_and_kept(start):
    game = "breakthrough:width=3,height=5"
    kept = ["-o", "games.h5", "--player", "Ada"]
    said = play_out(*sit_down(start, game, *ARM, *CAMERA, *TABLE, *kept), game, seed=2)
    assert list(table("games.h5", "matches").trials) == [1]
    assert "Ada" in list(table("games.h5", "agents").name)
    assert "arm: puts first on the tray" in said


def test_a_whole_game_with_flips(start):
    said = play_out(*sit_down(start, "reversi:size=4"), "reversi:size=4")
    assert "arm: puts first on the tray" in said and "arm: takes second from the stock" in said


def test_connect4_of_s3games_is_played_with_the_poses_and_colours_in_its_file(start):
    game = s3games("Connect4")
    quick = ["--table", write("quick.txt", "pause 0\n")]
    play_out(*sit_down(start, game, *ARM, *CAMERA, *quick), game)
    sent = Path("simulated/arm.log").read_text().splitlines()
    over, down = (f"#0 P1980 #1 P{pulse} #2 P2120 #3 P900 #4 P1820 T3000" for pulse in (1700, 1490))
    assert sent[:7] == ["VER", HOME, "#5 P1000 T2000", over, down, "#5 P2000 T2000", over]
    assert sent[9:12] == ["#5 P1000 T2000", sent[7], HOME]


def test_frogs_of_s3games_is_solved_by_hand_and_by_the_arm_in_turns(start):
    game = s3games("Frogs")
    simulator, person = sit_down(start, game, *ARM, *CAMERA, "--table", write("t.txt", "pause 0\n"))
    person.until(TURN)
    gap = 4
    for index, stone in enumerate([3, 5, 6, 4, 2, 1, 3, 5, 7, 6, 4, 2, 3, 5, 4]):
        if index % 2:
            heard = person.type(f"s{stone}-s{gap}", "press Enter|Type new|stdin")
            assert f"from s{stone} to s{gap}." in heard
        else:
            simulator.do(f"move s{stone} s{gap}")
            heard = person.enter()
            assert "You play" in heard
        gap = stone
    assert "olved" in heard
    assert simulator.do("show") == "greenFrog on s5 s6 s7; redFrog on s1 s2 s3"


def test_the_arm_alone_makes_both_sides_moves_and_undo_is_by_hand(start):
    simulator, person = sit_down(start, "mnk", *ARM, *TABLE)
    person.until("Set up the board with no piece, and press Enter")
    person.type("b2", "the table is not ready")
    person.enter("Legal moves")
    reply = re.search(r"plays (\w+)", person.type("b2", "Legal moves"))[1]
    assert simulator.do("show") == f"first on b2; second on {reply}"
    sent = Path("simulated/arm.log").read_text()
    assert len(sent.splitlines()) == 3 + 2 * 9
    person.type("hint", "Hint")
    assert "take first off b2" in person.type("undo", "press Enter")
    person.enter("Legal moves")
    assert Path("simulated/arm.log").read_text() == sent


def test_the_camera_alone_says_what_it_sees_and_asks_again(start):
    simulator, person = sit_down(start, "connect4", *CAMERA, *TABLE)
    person.until(TURN)
    for orders, words in [
        (["show"], "Nothing has moved"),
        (["put first d3"], "I see first on d3, which is no legal move"),
        (["clear", "put second d1"], "I see second on d1, which is no legal move"),
        (["clear", "put first d1 e1"], "I see first between d1 and e1"),
        (["clear", "put first d1", "put first e1"], "first on d1, first on e1, which is no legal"),
        (["take e1", "hand b4"], "I see a hand, a shadow or something else at"),
        (["hand", "light 0.1"], "I see light that has changed too much"),
    ]:
        simulator.do(*orders)
        heard = person.enter()
        assert words in heard and "You play" not in heard
    simulator.do("light 0.6")
    asked = re.search(r"You play 4\.\n.*\nPlease put second on (\w+), and press Enter", person.enter())
    assert asked[0].splitlines()[-1] in person.enter()
    simulator.do(f"put second {asked[1]}")
    os.rename("simulated/camera.jpg", "elsewhere.jpg")
    assert "There is no camera at simulated/camera.jpg" in person.enter()
    simulator.do("show")
    assert "Make your move" in person.enter()


def test_a_hand_that_was_learnt_as_part_of_the_board_can_be_forgotten(start):
    simulator = simulate(start, "mnk")
    simulator.do("hand a1")
    cv2.imwrite("simulated/empty.png", cv2.imread("simulated/camera.jpg"))
    simulator.do("hand", "put first b2")
    person = start("play", "mnk", *CAMERA, *TABLE)
    assert 'If nothing is in the way, type "clear"' in person.until("press Enter")
    assert "Please take first off b2" in person.type("clear", "press Enter")
    simulator.do("clear")
    assert "Make your move" in person.enter()


def test_a_dropped_piece_and_a_faulty_cable_lose_nothing(start):
    game = "mnk:width=5,height=5,line=5"
    simulator = simulate(start, game)
    text = Path("simulated/table.txt").read_text()
    write("simulated/table.txt", text.replace("patience 2", "patience 1").replace("travel 3", "travel 0.1"))
    person = start("play", game, "--against", "random", "--seed", 1, *ARM, *CAMERA, *TABLE)
    person.until(TURN)
    pieces = {"first": [], "second": []}

    def move_and_meet(fault, words):
        site = next(f"{c}{r}" for c in "abcde" for r in "135" if f"{c}{r}" not in sum(pieces.values(), []))
        simulator.do(f"put first {site}", fault)
        heard = person.enter()
        assert words in heard and "Make your move" not in heard
        pieces["first"].append(site)
        pieces["second"].append(re.search(r"plays (\w+)", heard)[1])
        return pieces["second"][-1]

    def mend(*orders):
        simulator.do(*orders)
        assert "Make your move" in person.enter()
        shown = dict(part.split(" on ") for part in simulator.do("show").split("; "))
        assert {kind: set(shown[kind].split()) for kind in shown} == {k: set(pieces[k]) for k in pieces}

    site = move_and_meet("drop", "I see second between")
    mend(f"move {site} {site}")
    move_and_meet("unplug 6", "is cut off")
    assert "No such file or directory" in person.enter()
    mend("plug")
    mend(f"put second {move_and_meet('unplug', 'is cut off')}")
    move_and_meet("show", "is cut off")
    mend("plug")
    move_and_meet("jam", "is still moving after 1.1 s")
    mend("plug")
    move_and_meet("mute", "gave no answer in 1 s")
    mend("plug")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_arm_stops_when_play_is_ended(start, number):
    simulator, person = sit_down(start, "mnk", *ARM, *CAMERA, *TABLE, "--seat", "second", speed=4)
    log = Path("simulated/arm.log")
    wait_until(lambda: len(log.read_text().splitlines()) >= 4, "the arm sets out")
    person.process.send_signal(number)
    person.until("The arm was stopped")
    assert person.end() == -number
    wait_until(lambda: "STOP 5" in log.read_text(), "the controller is told")
    assert log.read_text().splitlines()[-6:] == [f"STOP {channel}" for channel in range(6)]
    assert simulator.do("show") == "no piece"


def test_no_pulse_passes_a_limit_and_check_moves_nothing(start):
    simulator = simulate(start, "mnk")
    text = Path("simulated/table.txt").read_text()
    write("simulated/table.txt", text.replace("limit 1 600 2400", "limit 1 1400 1900"))
    simulator.do("put first a1", "put second b2 c2")
    said = marathon("robot", "check", "mnk", *ARM, *CAMERA, *TABLE, env=PYTHON, code=1).stdout
    assert "The controller answers: SSC32-SIMULATED\nThe limits cut short the poses of a3" in said
    assert "The camera sees first on a1.\nIt also sees second between b2 and c2.\n" in said
    assert (cv2.imread("check.png") == (255, 0, 255)).all(axis=2).any()
    assert Path("simulated/arm.log").read_text() == "VER\n"
    marathon("play", "mnk", *ARM, *TABLE, env=PYTHON, stdin="\na3\n")
    pulses = [int(pulse) for pulse in re.findall(r"#1 P(\d+)", Path("simulated/arm.log").read_text())]
    assert (min(pulses), max(pulses)) == (1400, 1900)


def test_a_table_that_is_taught_from_five_sites_can_be_played_at(start):
    from marathon.robot.table import Table

    game = "connect4"
    simulator, board = simulate(start, game), board_of(game)
    true = Table(board, "simulated/table.txt")
    teacher = start("robot", "calibrate", game, *ARM, *CAMERA, "--table", write("t.txt", "pause 0"))
    teacher.until("Clear the board")
    heard = teacher.enter()
    assert "I see no new piece" in teacher.enter()
    while asked := re.search(r"Put (\w+) on (\w+)", heard):
        simulator.do(f"put {asked[1]} {asked[2]}")
        heard = teacher.enter("press Enter|Hover")
    simulator.do("clear")
    assert "is not a number" in teacher.type("0 left", "Hover")
    assert "[-2.5 53 -60 -90 13]" in teacher.type("0 -2.5", "Hover")
    while asked := re.search(r"Hover over (the stock of )?(\w+)", heard):
        reach = true.stocks[asked[2]][0] if asked[1] else true.poses[board.site(asked[2])]
        for pose in reach:
            teacher.type(" ".join(map(str, pose)), r"\]")
            heard = teacher.enter(r"\]|Wrote")
    assert teacher.end() == 0
    taught = Table(board, "table.txt")
    for site in range(42):
        assert taught.pixels[site] == pytest.approx(true.pixels[site], abs=10)
        assert taught.poses[site].touch == pytest.approx(true.poses[site].touch, abs=1.5)
    flags = ["--against", "random", "--seed", 1, "--table", "table.txt"]
    play_out(simulator, start("play", game, *flags, *ARM, *CAMERA), game)
    done = marathon("robot", "calibrate", game, *CAMERA, env=PYTHON, code=2)
    assert "table.txt exists" in done.stderr


def test_black_and_white_stones_can_be_taught_but_not_those_on_the_wrong_sites():
    import numpy as np
    from marathon.robot.geometry import landmarks
    from marathon.robot.scene import Scene
    from marathon.robot.table import Table
    from marathon.robot.teach_camera import teach_camera
    from marathon.robot.vision import Vision

    board, rng = board_of("go:size=9"), random.Random(1)
    scene, taught = Scene(Table(board), 3), Table(board)
    scene.shades = {"first": (25, 25, 25), "second": (235, 235, 235)}
    scene.take = scene.photograph

    def teach(mistakes):
        def obey(prompt):
            if asked := re.match(r"Put (\w+) on (\w+)", prompt):
                scene.put(asked[1], scene.sites[board.site(mistakes.get(asked[2], asked[2]))])

        scene.set_up(())
        return teach_camera(taught, scene, landmarks(np.array(board.points)), obey)

    with pytest.raises(ValueError, match="was each on the site that was named"):
        teach({"a1": "j1", "j1": "a1"})
    bare = teach({})
    vision = Vision(taught, bare.shape)
    vision.learn(vision.read(bare))
    for _ in range(5):
        layout = tuple(rng.choices(["", "first", "second"], k=81))
        scene.set_up(layout)
        scene.change_light(rng.uniform(0.6, 1))
        sight = vision.read(scene.photograph())
        assert (sight.doubts, sight.layout) == ([], layout)


def test_the_base_angles_from_five_sites_fit_those_that_people_taught_a_real_arm():
    import numpy as np
    from marathon.robot.geometry import landmarks, spread_poses
    from marathon.robot.table import Table

    table = Table(board_of(s3games("Connect4")))
    points, poses = np.array(table.board.points), np.array([table.poses[site] for site in range(35)])
    sites = landmarks(points)
    misses = spread_poses(points, sites, poses[sites].reshape(5, 10))[:, 5] - poses[:, 1, 0]
    assert np.abs(misses).mean() < 2


def positions(board, rng):
    """Endless pairs of a random position and the one after a move that shows."""
    while True:
        state = board.game.start()
        while not state.is_over:
            after = state.copy()
            after.apply(rng.choice(state.legal()))
            if board.layout(after) != board.layout(state):
                yield state, after
            state = after


def read_pictures(games, first_seed=0, count=100):
    """So many moves of each game, and a spoilt picture after every fourth. Returns those asked again."""
    from marathon.robot.board import Unexplained
    from marathon.robot.scene import Scene
    from marathon.robot.table import Table
    from marathon.robot.vision import Vision

    cv2.setNumThreads(1)
    asked_again = []
    for seed, game in enumerate(games, first_seed):
        rng, board = random.Random(seed), board_of(game)
        scene = Scene(Table(board), seed)
        first = scene.photograph()
        vision = Vision(scene.table, first.shape)
        vision.learn(vision.read(first))

        def read(state):
            sight = vision.read(scene.photograph())
            try:
                moves = [] if sight.doubts else board.explain(state, sight.layout)
            except Unexplained:
                moves = []
            state = state.copy()
            for move in moves:
                state.apply(move)
            return moves and state.key(), sight

        for index, (state, after) in zip(range(count), positions(board, rng)):
            before, now = board.layout(state), board.layout(after)
            scene.set_up(now)
            scene.change_light(rng.uniform(0.5, 1.2))
            key, sight = read(state)
            assert key in ([], after.key()), (game, index)
            if key:
                vision.learn(sight)
            else:
                asked_again.append((game, index, sight.doubts))
            if index % 4:
                continue
            # Then a spoilt picture. No move has been made, though hiding a piece may look like one.
            scene.set_up(before)
            site = rng.choice([site for site, kind in enumerate(before) if kind != now[site]])
            if index % 16 == 0:
                scene.change_light(rng.choice([0.05, 0.15, 0.3, 1.6, 2.2, 4]))
            elif index % 16 == 4:
                neighbour = sorted(scene.sites, key=lambda at: sum((at - scene.sites[site]) ** 2))[1]
                scene.pieces = [p for p in scene.pieces if p is not scene.piece_at(scene.sites[site])]
                place = scene.sites[site] + rng.uniform(0.4, 0.6) * (neighbour - scene.sites[site])
                scene.put(now[site] or before[site], place, 0.03)
            else:
                scene.hand = scene.sites[site]
            key, sight = read(state)
            assert not key and (sight.doubts or scene.hand is None), (game, index)
            scene.hand = None
    return asked_again


PLAIN_GAMES = ["connect4", "mill", "nim", "reversi:size=6", "hex:size=5", "breakthrough:width=5,height=6"]
PLAIN_GAMES += ["go:size=7", "amazons:size=6", "mnk", "yavalath"]


def test_of_a_thousand_pictures_none_is_a_wrong_move_and_few_are_asked_for_again():
    assert len(read_pictures(PLAIN_GAMES)) <= 20


def test_so_it_is_with_the_colours_of_s3games_though_its_red_takes_in_skin():
    assert len(read_pictures([s3games("Connect4"), s3games("Frogs")], count=50)) <= 2


def test_a_hand_of_the_boards_own_colour_is_noticed(monkeypatch):
    from marathon.robot import scene as drawing
    from marathon.robot.table import Table
    from marathon.robot.vision import Vision

    monkeypatch.setattr(drawing, "_SKINS", [drawing._WOODS[0], drawing._SKINS[0]])
    scene = drawing.Scene(Table(board_of("nim")), 1)
    scene.set_up(())
    vision = Vision(scene.table, scene.photograph().shape)
    vision.learn(vision.read(scene.photograph()))
    for scene.hand in [*scene.sites] * 5:
        scene.change_light(1.2)
        assert vision.read(scene.photograph()).doubts


def test_fingers_of_a_pieces_colour_that_reach_in_are_no_piece():
    from marathon.robot.scene import Scene
    from marathon.robot.table import Table
    from marathon.robot.vision import Vision

    scene = Scene(Table(board_of("connect4")), 1)
    picture = scene.photograph()
    vision = Vision(scene.table, picture.shape)
    vision.learn(vision.read(picture))
    x, y = map(round, scene.table.pixels[scene.board.site("d1")])
    pitch = round(vision.pitches.max())
    cv2.line(picture, (x, y), (x, y + pitch // 2), scene.shades["first"], pitch // 4)
    cv2.circle(picture, (x, y + 9 * pitch // 10), pitch // 2, scene.shades["first"], -1)
    assert "a hand" in vision.read(picture).doubts[0]


def test_a_video_device_gives_no_stale_frame_and_is_opened_again_after_a_fault(monkeypatch):
    import numpy as np
    from marathon.robot.camera import Camera, CameraError

    class Driver:
        """It queues four frames, as Video4Linux does."""

        scene, opened = 1, 0

        def __init__(self, *_):
            self.frames = [Driver.scene] * 4
            Driver.opened += 1

        def grab(self):
            return self.read()[0]

        def read(self):
            self.frames.append(Driver.scene)
            return bool(Driver.scene), np.full((480, 640, 3), self.frames.pop(0), np.uint8)

        set = release = lambda *_: None

    monkeypatch.setattr(cv2, "VideoCapture", Driver)
    ends = os.openpty()
    camera = Camera(os.ttyname(ends[1]), None)
    Driver.scene = 2
    assert camera.take().max() == 2
    Driver.scene = 0
    with pytest.raises(CameraError, match="gives no picture"):
        camera.take()
    Driver.scene = 3
    assert (camera.take().max(), Driver.opened) == (3, 2)
    for end in ends:
        os.close(end)


def test_a_turn_of_two_moves_is_one_picture_and_a_pass_must_be_typed():
    from marathon.robot.board import Unexplained

    board = board_of("amazons:size=6")
    state = board.game.start()
    after, moves = state.copy(), []
    for _ in range(2):
        moves.append(after.text(after.legal()[3]))
        after.apply(moves[-1])
    assert board.explain(state, board.layout(after)) == moves
    board = board_of("go:size=5")
    with pytest.raises(Unexplained, match="Nothing has moved. For pass, type it"):
        board.explain(board.game.start(), board.start)
    board = board_of("reversi")
    unflipped = list(board.start)
    unflipped[board.site("d3")] = "first"
    with pytest.raises(Unexplained, match="For d3, take second off d4, put first on d4"):
        board.explain(board.game.start(), tuple(unflipped))


def test_carries_reach_any_layout_and_never_land_on_a_piece():
    from marathon.robot.board import carries

    rng = random.Random(1)
    for _ in range(2000):
        layout, goal = (tuple(rng.choices(["", "a", "b", "c"], k=5)) for _ in range(2))
        for carry in carries(layout, goal):
            assert carry.source is None or layout[carry.source] == carry.kind
            assert carry.target is None or not layout[carry.target]
            layout = carry.applied(layout)
        assert layout == goal


@pytest.mark.parametrize(
    "line, words",
    [
        ("camra a1 1 2", 'there is no kind of line "camra"; did you mean "camera"?'),
        ("camera z9 1 2", 'there is no site "z9"'),
        ("camera a1 1,5 2,5", "4 numbers are given where 2 are needed: camera SITE X Y"),
        ("pose a1" + " nan" * 10, '"nan" is not a number'),
        ("home 0 0 0 0 999", "999 is not from -180 to 180"),
        ("limit 2 600 2400", "600 is not from 900 to 2400"),
        ("colour first 0 9 1 0 0 1 1 9", "1 is not below 0"),
        ("colour frist 0 9 0 1 0 1 1 9", 'did you mean "first"?'),
        ("Pause 1", "pause is also given at t.txt:1"),
    ],
)
def test_a_bad_table_file_is_refused_with_its_line(line, words):
    from marathon.robot.table import Table

    write("t.txt", f"pause 0 # none\n{line}\n")
    with pytest.raises(ValueError, match=f"^t.txt:2: .*{re.escape(words)}"):
        Table(board_of("mnk"), "t.txt")


def test_a_table_file_reads_back_and_no_damage_to_it_crashes():
    from marathon.robot.scene import Scene
    from marathon.robot.table import Table

    board, rng = board_of("mnk"), random.Random(1)
    text = Scene(Table(board), 1).table.text("t.txt")
    Path("t.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert Table(board, "t.txt").text("t.txt") == text
    for _ in range(300):
        damaged = bytearray(text.encode())
        at = rng.randrange(len(damaged))
        damaged[at : at + rng.choice([0, 1, 9, 60])] = rng.choices(b"0-.,e#\n\t \0\xff9a", k=rng.randrange(4))
        Path("t.txt").write_bytes(damaged)
        try:
            Table(board, "t.txt").text("t.txt")
        except ValueError as error:
            assert "t.txt" in str(error)


def test_what_cannot_work_is_refused_before_anything_moves():
    from marathon.robot.scene import Scene
    from marathon.robot.table import Table

    for game, words in ("chess", "plain pieces"), ("kalah", "plain pieces"), ("kuhn", "hides"):
        with pytest.raises(ValueError, match=words):
            board_of(game)
    table = ["--table", write("t.txt", Scene(Table(board_of("mnk")), 1).table.text("t.txt"))]
    write("mine/table.txt", "pause 1\n")
    for words, cause in [
        (["play", "mnk", "--robot", "absent"], "give --table a file from marathon robot calibrate"),
        (["play", "mnk", "--robot", "absent", *table], "the arm at absent: No such file"),
        (["play", "mnk", "--robot", "t.txt", *table], "it is no serial port"),
        (["play", "mnk", "--camera", "t.txt", *table], "t.txt is no picture"),
        (["play", "mnk", *table], "add --robot, --camera or both"),
        (["play", "mnk", "--web", "--robot", "absent"], "leave out --web"),
        (["robot", "chek", "mnk"], 'did you mean "check"?'),
        (["robot", "check", "mnk"], "needs --camera, --robot or both"),
        (["robot", "simulate", "mnk", "-o", "mine"], "holds files of your own"),
    ]:
        assert cause in marathon(*words, env=PYTHON, code=2).stderr
    assert Path("mine/table.txt").read_text() == "pause 1\n"


def test_the_stand_in_poses_of_other_rule_files_never_reach_an_arm():
    done = marathon("play", s3games("TicTacToe"), "--robot", "absent", env=PYTHON, code=2)
    assert "cannot be told from" in done.stderr


def test_a_bad_pose_in_a_rule_file_is_refused_with_its_line():
    from marathon.robot.table import Table

    lines = data_path("s3games/games/Frogs").read_text().split("\n")
    at = next(index for index, line in enumerate(lines) if line.startswith("robot="))
    write("frogs.rules", "\n".join([*lines[:at], "robot=1,2,3", *lines[at + 1 :]]))
    with pytest.raises(ValueError, match=f"^frogs.rules:{at + 1}: 3 numbers are given where 10"):
        Table(board_of("rules:file=frogs.rules"))


def test_without_opencv_or_pyserial_it_says_what_to_install():
    bare = write("bare", f'#!/bin/sh\nexec {shutil.which(sys.executable)} -S "$@"\n')
    bare.chmod(0o755)
    table = write("t.txt", "".join(f"pose {c}1 {' '.join([str(ord(c) % 9)] * 10)}\n" for c in "abc"))
    flags = ["--python", "./bare", "--table", table]
    done = marathon("play", "mnk:width=3,height=1", "--robot", "absent", *flags, code=1)
    assert "has no module serial; install python3-serial" in done.stderr
    done = marathon("play", "mnk", "--camera", "absent", *flags, code=1)
    assert "has no module cv2; install python3-opencv" in done.stderr
