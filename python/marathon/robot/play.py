"""The table's half of `marathon play`. The game is the other half's: see apps/play/table.h."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..model import State
from .board import Carry, Layout, Unexplained, carries, listed
from .table import Reach, Table

if TYPE_CHECKING:
    from .arm import Arm
    from .vision import Sight

Say = Callable[[str], None]


class Hitch(Exception):
    """The person is needed. The text tells them what to do."""


class Eyes:
    def __init__(self, device: str, table: Table) -> None:
        from .camera import Camera
        from .vision import Vision

        table.check_for_camera()
        self._camera = Camera(device, table.picture)
        self.vision = Vision(table, self._camera.take().shape)

    def look(self) -> Sight:
        """Returns only what two pictures in a row show beyond doubt."""
        try:
            first, sight = [self.vision.read(self._camera.take()) for _ in range(2)]
        except RuntimeError as error:
            raise Hitch(f"{_sentence(error)} See to it, and press Enter.") from None
        doubts = sight.doubts or first.doubts
        if not doubts and first.layout == sight.layout:
            return sight
        words = f"I see {listed(doubts or ['something move'])}. Put it right, and press Enter."
        if sight.obstacles.any() or not sight.patches:
            words += ' If nothing is in the way, type "clear".'
        raise Hitch(words)


class RealTable:
    def __init__(self, table: Table, arm: Arm | None, eyes: Eyes | None, say: Say) -> None:
        self._table, self._board = table, table.board
        self._arm, self._eyes, self._say = arm, eyes, say
        self._moves: list[int] | None = None  # of the last position that was asked for
        self._layout: Layout | None = None  # the last that is known to have stood on the board
        self._asked: Layout | None = None  # of the person, where no camera can confirm it
        self._is_by_hand = True  # pieces are set up and taken back by the person
        self._carry: Carry | None = None  # that the arm has begun
        self._visits: Counter[str | None] = Counter()  # to each kind's stock, and to the tray

    def _state(self, moves: list[int]) -> State:
        state = self._board.game.start()
        for move in moves:
            state.apply(move)
        return state

    def forget(self) -> None:
        """The board's look is learnt anew, but only from a picture of the position that is due."""
        if self._eyes:
            self._eyes.vision.forget()
            self._is_by_hand = True

    def read(self, moves: list[int]) -> list[str]:
        assert self._eyes
        sight = self._eyes.look()
        try:
            return self._board.explain(self._state(moves), sight.layout)
        except Unexplained as words:
            raise Hitch(f"{words}. Try again, and press Enter.") from None

    def show(self, moves: list[int]) -> None:
        if self._moves is not None and moves[: len(self._moves)] != self._moves:
            self._is_by_hand = True
            self._give_up_carry()
            if not moves:
                self._visits.clear()
        self._moves = moves
        wanted = self._board.layout(self._state(moves))
        if self._carry and self._eyes and _shows(self._eyes, wanted):
            self._give_up_carry()
        while True:
            expected = self._finish_carry()
            seen = self._survey(wanted, expected)
            if seen == wanted:
                self._layout, self._asked, self._is_by_hand = wanted, None, False
                return
            self._begin_carry(seen, wanted)

    def _survey(self, wanted: Layout, expected: Layout | None) -> Layout | None:
        """What stands on the board, if that is known. `expected` is what the arm has just made."""
        if not self._eyes:
            self._layout = expected or (wanted if self._asked == wanted else self._layout)
            return self._layout
        sight = self._eyes.look()
        if expected and sight.layout != expected:
            raise Hitch(
                f"The arm has slipped: I see {self._board.changes(expected, sight.layout)}. "
                f"Please {self._board.tasks(sight.layout, expected)}, and press Enter."
            )
        if sight.layout == wanted:
            self._eyes.vision.learn(sight)
        return sight.layout

    def _begin_carry(self, seen: Layout | None, wanted: Layout) -> None:
        """The arm makes or completes a move. All else is asked of the person."""
        if seen and self._arm and self._layout and not self._is_by_hand:
            carry = carries(seen, wanted)[0]
            kinds = zip(self._layout, seen, wanted)
            is_astray = any(now not in (old, new) and (now or old == new) for old, now, new in kinds)
            source = self._reach(carry.source, carry.kind)
            target = self._reach(carry.target, None)
            if source and target and not is_astray:
                self._say(f"Arm: {self._board.task(carry)}.")
                self._visits[carry.kind] += carry.source is None
                self._visits[None] += carry.target is None
                self._layout, self._carry = seen, carry
                self._arm.plan_carry(source, target)
                return
        self._asked = wanted
        if seen:
            raise Hitch(f"Please {self._board.tasks(seen, wanted)}, and press Enter.")
        raise Hitch(f"Set up the board with {self._board.contents(wanted)}, and press Enter.")

    def _reach(self, site: int | None, stock: str | None) -> Reach | None:
        """Without a site, the next place of a kind's stock, or of the tray."""
        if site is not None:
            return self._table.poses[site]
        places = self._table.stocks.get(stock, []) if stock else self._table.trays
        return places[self._visits[stock] % len(places)] if places else None

    def _finish_carry(self) -> Layout | None:
        if not (self._carry and self._arm and self._layout):
            return None
        try:
            self._arm.finish()
        except RuntimeError as error:
            by_hand = ", or make the move by hand" if self._eyes else ""
            raise Hitch(f"{_sentence(error)} See to it{by_hand}, and press Enter.") from None
        carry, self._carry = self._carry, None
        return carry.applied(self._layout)

    def _give_up_carry(self) -> None:
        if self._carry and self._arm:
            self._arm.plan_retreat()
            self._layout = None if not self._eyes else self._layout
        self._carry = None


def _shows(eyes: Eyes, layout: Layout) -> bool:
    try:
        return eyes.look().layout == layout
    except Hitch:
        return False


def _sentence(error: Exception) -> str:
    return f"{str(error)[:1].upper()}{str(error)[1:]}".rstrip("?") + "."


def open_table(table: Table, robot: str | None, camera: str | None, say: Say) -> RealTable:
    """Nothing moves unless all is in order."""
    eyes = Eyes(camera, table) if camera is not None else None
    if robot is None:
        return RealTable(table, None, eyes, say)
    from .arm import Arm

    table.check_for_arm()
    arm = Arm(robot, table)
    say(f"The arm ({arm.version}) goes home. Ctrl-C stops it at any time.")
    arm.plan_retreat()
    arm.finish()
    return RealTable(table, arm, eyes, say)


def serve(real: RealTable, requests: Iterable[str], send: Say) -> None:
    send("done ")
    for request in requests:
        word, *numbers = request.split()
        moves = [int(number) for number in numbers]
        try:
            if word == "forget":
                real.forget()
            elif word == "show":
                real.show(moves)
            send("done " + " ".join(real.read(moves) if word == "read" else []))
        except Hitch as hitch:
            send(f"say {hitch}")
            send("wait")
