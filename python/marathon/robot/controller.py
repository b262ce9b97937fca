"""A simulated SSC-32 on a pseudo-terminal, whose gripper moves the pieces of a scene."""

from __future__ import annotations

import math
import os
import re
import time
import tty
from typing import TextIO

import numpy as np

from .scene import Scene
from .table import JOINTS

_MOTION = re.compile(r"((?:#[0-5] ?P[0-9]{1,5} ?)+)(?:T([0-9]{1,5}))?")


class Controller:
    """It prints what the arm does, and as a fault whatever would harm a real one."""

    def __init__(self, scene: Scene, link: str, log: TextIO, speed: float) -> None:
        self._scene, self._link, self._log, self._speed = scene, link, log, speed
        self.master: int | None = None
        self._received = b""
        self._pulses = [*scene.table.pulses(scene.table.home), scene.table.grip[0]]
        self._goal: list[int] | None = None
        self.arrival = math.inf
        self._held: str | None = None
        self.has_changed = False  # the picture
        self.will_drop = False
        self.is_jammed = self.is_mute = False
        self.motions_left = math.inf  # until the cable comes out
        self.plug()

    def plug(self) -> None:
        self.is_jammed = self.is_mute = False
        if self.master is None:
            self.master, self._slave = os.openpty()
            os.set_blocking(self.master, False)
            tty.setraw(self._slave)
            if os.path.islink(self._link):
                os.remove(self._link)
            os.symlink(os.ttyname(self._slave), self._link)

    def unplug(self) -> None:
        if self.master is not None:
            if os.path.islink(self._link):
                os.remove(self._link)
            os.close(self.master)
            os.close(self._slave)
        self.master, self._received, self.motions_left = None, b"", math.inf

    def receive(self) -> None:
        assert self.master is not None
        *commands, self._received = (self._received + os.read(self.master, 4096)).split(b"\r")
        for command in commands:
            answer = self._obey(command.decode("ascii", "replace").strip().upper())
            if self.motions_left <= 0:
                print("arm: unplugged")
                return self.unplug()
            if answer and not self.is_mute:
                try:
                    os.write(self.master, answer)
                except BlockingIOError:
                    pass  # nobody reads them

    def _obey(self, command: str) -> bytes:
        if command == "Q":
            return b"+" if self._goal or self.is_jammed else b"."
        print(command, file=self._log, flush=True)
        if command == "VER":
            return b"\xffSSC32-SIMULATED\r"
        if stop := re.fullmatch(r"STOP ?([0-5])", command):
            channel = int(stop[1])
            if self._goal and self._goal[channel] != self._pulses[channel]:
                self._goal[channel] = self._pulses[channel]
                if self._goal == self._pulses:
                    print("arm: stopped")
        elif motion := _MOTION.fullmatch(command):
            self._begin(re.findall(r"#(.) ?P([0-9]+)", motion[1]), int(motion[2] or 0) / 1000)
        else:
            print(f"fault: there is no command {command!r}")
        return b""

    def _begin(self, targets: list[tuple[str, str]], seconds: float) -> None:
        if self._goal:
            print("fault: a command came while the arm was moving")
        self._goal = list(self._pulses)
        for channel, pulse in ((int(channel), int(pulse)) for channel, pulse in targets):
            least, most = [*self._scene.table.limits, (600, 2400)][channel]
            if not least <= pulse <= most:
                print(f"fault: {pulse} is beyond the limits of channel {channel}")
            self._goal[channel] = pulse
        self.arrival = time.monotonic() + seconds / self._speed
        self.motions_left -= 1

    def advance(self) -> None:
        """Completes a motion whose time has come."""
        if not self._goal or time.monotonic() < self.arrival:
            return
        scene, before = self._scene, self._pulses
        self._pulses, self._goal, self.arrival = self._goal, None, math.inf
        place, is_down = scene.locate(self._pulses[:JOINTS])
        old_place, was_down = scene.locate(before[:JOINTS])
        if (is_down or was_down) and self._name(place) != self._name(old_place):
            print(f"fault: the gripper swept from {self._name(old_place)} to {self._name(place)}")
        opened, closed = scene.table.grip
        grips = self._pulses[-1], before[-1]
        is_closed, was_closed = (abs(grip - closed) < abs(grip - opened) for grip in grips)
        if is_closed and not was_closed and is_down:
            self._grasp(place)
        elif self._held and not is_closed:
            self._release(place if is_down else None)
        elif self._held and self.will_drop and not is_down and not was_down:
            self._fumble(place)
        arm = place if isinstance(place, np.ndarray) else None
        self.has_changed |= (arm is None) != (scene.arm is None)
        scene.arm = arm

    def _name(self, place: object) -> str:
        if isinstance(place, np.ndarray):
            return self._scene.board.names[self._scene.nearest_site(place)]
        return "nowhere" if place is None else "the stock" if place else "the tray"

    def _grasp(self, place: object) -> None:
        piece = self._scene.piece_at(place) if isinstance(place, np.ndarray) else None
        if piece:
            self._scene.pieces.remove(piece)
        self._held = piece.kind if piece else place if isinstance(place, str) else None
        print(f"arm: takes {self._held or 'nothing'} from {self._name(place)}")

    def _release(self, place: object) -> None:
        assert self._held
        if isinstance(place, np.ndarray):
            if self._scene.piece_at(place):
                print(f"fault: {self._name(place)} holds a piece already")
            self._scene.put(self._held, place, 0.03)
        verb = "drops {} off the board" if place is None else f"puts {{}} on {self._name(place)}"
        print("arm: " + verb.format(self._held))
        self._held = None

    def _fumble(self, place: object) -> None:
        """The piece falls just short of where it was going."""
        assert self._held
        if isinstance(place, np.ndarray):
            sites = self._scene.sites
            neighbour = sites[np.argsort(np.linalg.norm(sites - place, axis=1))[1]]
            self._scene.put(self._held, (place + neighbour) / 2, 0.03)
        print(f"arm: drops {self._held} near {self._name(place)}")
        self._held, self.will_drop = None, False
