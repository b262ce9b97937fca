"""`marathon robot calibrate`: a person shows the camera and the arm a few sites."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import numpy as np

from .board import choose
from .files import check_writable, replace_file
from .geometry import landmarks, spread_poses
from .table import JOINTS, Pose, Reach, Table, angles, numbers, wanted_pulses

if TYPE_CHECKING:
    from .arm import Arm

_STEERING = """Steer the arm by typing:
  CHANNEL DEGREES   turn one joint, as in "0 -5"; the base is channel 0, and the hand 4
  five angles       go to that pose
  open, close       work the gripper
Enter accepts the pose, and Ctrl-C stops the arm."""


def ask(prompt: str) -> str:
    print(prompt)
    if not (line := sys.stdin.readline()):
        raise ValueError("the input ended before the table was taught")
    return line.strip()


class _Steering:
    def __init__(self, arm: Arm, table: Table) -> None:
        self._arm, self._table = arm, table
        self._pose: Pose = ()
        self.go(table.home)

    def go(self, pose: Pose) -> None:
        """Keeps the angles that the arm really takes."""
        pulses = self._table.pulses(pose)
        pairs = zip(pose, pulses, wanted_pulses(pose), (1, 1, -1, 1, 1))
        self._pose = tuple(angle + sign * (got - wanted) / 10 for angle, got, wanted, sign in pairs)
        self._arm.move(pose)

    def _obey(self, words: list[str]) -> None:
        if len(words) == 1:
            self._arm.grip(choose(words[0], ["open", "close"], "command") == "close")
            return
        if len(words) == 2:
            channel = int(choose(words[0], map(str, range(JOINTS)), "channel"))
            (turn,) = numbers(words[1:], [(-180, 180)], "CHANNEL DEGREES")
            pose = tuple(angle + turn * (i == channel) for i, angle in enumerate(self._pose))
        else:
            pose = angles(words, JOINTS, "the angles of channels 0 to 4")
        self.go(pose)
        if self._pose != pose:
            print("That is beyond a limit.")

    def _teach_pose(self, prompt: str, may_skip: bool = False) -> Pose | None:
        while line := ask(f"{prompt} [{' '.join(f'{angle:g}' for angle in self._pose)}]"):
            if may_skip and line.lower() == "skip":
                return None
            try:
                self._obey(line.replace(",", " ").split())
            except ValueError as error:
                print(error)
            except RuntimeError as error:
                print(f"{error}; see to it, and type that again")
        return self._pose

    def teach(self, place: str, may_skip: bool = False) -> Reach | None:
        hover = self._teach_pose(f"Hover over {place}" + ', or type "skip"' * may_skip, may_skip)
        touch = hover and self._teach_pose(f"Lower the gripper around a piece on {place}")
        if not hover or not touch:
            return None
        self._arm.grip(False)
        self.go(hover)
        return Reach(hover, touch)


def _teach_arm(table: Table, arm: Arm, sites: list[int]) -> None:
    board = table.board
    print(_STEERING)
    steering = _Steering(arm, table)
    taught: list[Reach] = []
    while len(taught) < len(sites):
        reach = steering.teach(board.names[sites[len(taught)]])
        if reach and reach.touch not in [reach.hover, *(other.touch for other in taught)]:
            taught.append(reach)
        else:
            print("The arm has not moved to a new place.")
    poses = spread_poses(np.array(board.points), sites, np.array(taught).reshape(-1, 2 * JOINTS))
    rows = np.clip(poses, -180, 180).tolist()
    table.poses = {site: Reach(tuple(row[:5]), tuple(row[5:])) for site, row in enumerate(rows)}
    stocks = {kind: steering.teach(f"the stock of {kind}", True) for kind in sorted(board.stocked)}
    table.stocks = {kind: [reach] for kind, reach in stocks.items() if reach}
    tray = steering.teach("the tray", True) if board.has_captures else None
    table.trays = [tray] if tray else []
    steering.go(table.home)


def calibrate(table: Table, robot: str | None, camera: str | None, output: str) -> None:
    """Each part is saved as soon as it is taught."""
    check_writable(output)
    empty = f"{os.path.splitext(output)[0]}-empty.png"
    for path in [output, empty][: 1 + (camera is not None)]:
        if os.path.exists(path):
            raise ValueError(f"{path} exists; remove it, or name a new table file with -o")
    sites = landmarks(np.array(table.board.points))
    if camera is not None:
        from .camera import Camera, save_picture
        from .teach_camera import teach_camera

        lens = Camera(camera, table.picture)
    if robot is not None:
        from .arm import Arm

        arm = Arm(robot, table)
        print(f"The arm ({arm.version}) goes home.")
        arm.plan_retreat()
        arm.finish()
    print(table.board.game.start())
    if camera is not None:
        save_picture(empty, teach_camera(table, lens, sites, ask))
        table.empty = empty
        replace_file(output, table.text(output).encode("utf-8", "replace"))
    if robot is not None:
        _teach_arm(table, arm, sites)
        replace_file(output, table.text(output).encode("utf-8", "replace"))
    print(f"Wrote {output}")
