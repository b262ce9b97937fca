"""A Lynxmotion arm, through its SSC-32 controller. Every command to it passes through here."""

from __future__ import annotations

import contextlib
import os
import sys
import termios
import time
from typing import NamedTuple

import serial

from .table import JOINTS, Pose, Reach, Table

_GRIPPER = 5  # its channel
_GRIP_SHARE = 2 / 3  # of the travel time
_POLL_SECONDS = 0.02
_LONGEST_GREETING = 100


class ArmError(RuntimeError):
    """The controller cannot be reached, or misbehaves. `Arm.finish` may be tried again."""


class _Step(NamedTuple):
    command: str
    seconds: float
    way_out: Pose | None = None  # from a step among the pieces


class Arm:
    def __init__(self, device: str, table: Table) -> None:
        self._device, self._table = device, table
        self._port: serial.Serial | None = None
        self._steps: list[_Step] = []
        self.version = ""
        try:
            self._connect()
        except (OSError, termios.error) as error:
            raise ValueError(f"cannot open the arm at {device}: {_cause(error)}") from None

    def _connect(self) -> None:
        patience = self._table.seconds["patience"]
        self._port = serial.Serial(
            self._device, 115200, timeout=patience, write_timeout=patience, exclusive=True
        )
        self._port.reset_input_buffer()
        self._send("VER")
        greeting = b""
        while (byte := self._receive()) != b"\r":
            greeting += byte
            if len(greeting) > _LONGEST_GREETING:
                raise ArmError(f"{self._device} does not answer as an SSC-32 does at 115200 baud")
        self.version = "".join(chr(code) if 32 <= code < 127 else "?" for code in greeting)

    def _send(self, command: str) -> None:
        assert self._port
        self._port.write(command.encode() + b"\r")

    def _receive(self) -> bytes:
        assert self._port
        patience = self._table.seconds["patience"]
        deadline = time.monotonic() + patience
        byte = b"\xff"
        while byte == b"\xff":
            byte = self._port.read(1)
            if not byte or (byte == b"\xff" and time.monotonic() > deadline):
                raise ArmError(f"the controller at {self._device} gave no answer in {patience:g} s")
        return byte

    def _wait(self, seconds: float) -> None:
        limit = seconds + self._table.seconds["patience"]
        deadline = time.monotonic() + limit
        while True:
            is_late = time.monotonic() > deadline
            self._send("Q")
            if (answer := self._receive()) == b".":
                return
            if answer != b"+":
                raise ArmError(f"the controller at {self._device} answered Q with 0x{answer.hex()}")
            if is_late:
                raise ArmError(f"the arm at {self._device} is still moving after {limit:g} s")
            time.sleep(_POLL_SECONDS)

    def _pose(self, pose: Pose, way_out: Pose | None = None) -> _Step:
        pulses = self._table.pulses(pose)
        command = " ".join(f"#{channel} P{pulses[channel]}" for channel in range(JOINTS))
        return _Step(command, self._table.seconds["travel"], way_out)

    def _grip(self, closed: bool, way_out: Pose | None = None) -> _Step:
        command = f"#{_GRIPPER} P{self._table.grip[closed]}"
        return _Step(command, _GRIP_SHARE * self._table.seconds["travel"], way_out)

    def move(self, pose: Pose) -> None:
        self._steps = [self._pose(pose)]
        self.finish()

    def grip(self, closed: bool) -> None:
        self._steps = [self._grip(closed)]
        self.finish()

    def plan_retreat(self) -> None:
        """Gives up what was planned, in favour of going up, going home and opening the gripper."""
        way_out = self._steps[0].way_out if self._steps else None
        self._steps = [self._pose(way_out, way_out)] if way_out else []
        self._steps += [self._pose(self._table.home), self._grip(False)]

    def plan_carry(self, source: Reach, target: Reach) -> None:
        for (hover, touch), closed in ((source, True), (target, False)):
            self._steps += [self._pose(hover), self._pose(touch, hover), self._grip(closed, hover)]
            self._steps.append(self._pose(hover, hover))
        self._steps.append(self._pose(self._table.home))

    def finish(self) -> None:
        """Makes the planned steps. After a failure, it goes on from the step that failed."""
        try:
            if not self._port:
                self._connect()
            self._wait(self._table.seconds["travel"])
            while self._steps:
                step = self._steps[0]
                self._send(f"{step.command} T{round(1000 * step.seconds)}")
                self._wait(step.seconds)
                time.sleep(self._table.seconds["pause"])
                del self._steps[0]
        except (OSError, termios.error) as error:
            self._stop()
            raise ArmError(f"the arm at {self._device} is cut off: {_cause(error)}") from None
        except KeyboardInterrupt:
            if self._stop():
                print("The arm was stopped where it is, and may hold a piece.", file=sys.stderr)
            raise
        except BaseException:
            self._stop()
            raise

    def _stop(self) -> bool:
        """Halts every servo if it can, and closes the port."""
        port, self._port = self._port, None
        if port:
            with contextlib.suppress(OSError, termios.error), port:
                port.write(b"".join(b"STOP %d\r" % channel for channel in range(_GRIPPER + 1)))
                return True
        return False


def _cause(error: Exception) -> str:
    if "exclusively" in str(error):
        return "another program is using it"
    if "configure" in str(error):
        return "it is no serial port"
    number = error.args[0] if error.args else None
    return os.strerror(number) if isinstance(number, int) else "its port no longer works"
