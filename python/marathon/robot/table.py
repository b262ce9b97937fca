"""A table: the pieces' colours, where the camera sees each site, and how the arm reaches it."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from .._library import encoded, load, text_of
from .board import Board, Point, choose, listed

Pose = tuple[float, ...]  # five angles in degrees, by channel

JOINTS = 5
_LIMITS = [(600, 2400), (600, 2400), (900, 2400), (600, 2400), (600, 2400)]  # microseconds
_TIMES = {"travel": (3.0, 0.1, 60.0), "pause": (0.7, 0.0, 60.0), "patience": (2.0, 0.1, 600.0)}


class Colour(NamedTuple):
    """Hue wraps through zero when its least is not below its most. Size is an area in pixels."""

    hue: Point
    saturation: Point
    value: Point
    size: Point


class Reach(NamedTuple):
    hover: Pose
    touch: Pose


def wanted_pulses(pose: Pose) -> list[int]:
    return [int(1800 - 10 * a if channel == 2 else 1500 + 10 * a) for channel, a in enumerate(pose)]


def numbers(words: list[str], ranges: list[Point], usage: str) -> list[float]:
    if len(words) != len(ranges):
        raise ValueError(f"{len(words)} numbers are given where {len(ranges)} are needed: {usage}")
    for word, (least, most) in zip(words, ranges):
        if not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", word):
            raise ValueError(f'"{word}" is not a number: {usage}')
        if not least <= float(word) <= most:
            raise ValueError(f"{word} is not from {least:g} to {most:g}: {usage}")
    return [float(word) for word in words]


def angles(words: list[str], count: int, usage: str) -> Pose:
    return tuple(numbers(words, [(-180, 180)] * count, usage))


def _reach(words: list[str], head: str) -> Reach:
    both = angles(words, 2 * JOINTS, f"{head}, five angles to hover, and five to touch")
    return Reach(both[:JOINTS], both[JOINTS:])


def _ordered(pair: list[float]) -> Point:
    if pair[0] >= pair[1]:
        raise ValueError(f"{pair[0]:g} is not below {pair[1]:g}; the least comes first")
    return pair[0], pair[1]


def _text(*groups: Iterable[float]) -> str:
    return "   ".join(" ".join(f"{round(number, 2):.10g}" for number in group) for group in groups)


class Table:
    """What the game's rule file says, if it has one, and over that what a table file says."""

    def __init__(self, board: Board, path: str | None = None) -> None:
        self.board, self.path = board, path
        self.colours: dict[str, Colour] = {}
        self.pixels: dict[int, Point] = {}
        self.picture: tuple[int, int] | None = None
        self.empty: str | None = None  # a picture of the bare board
        self.poses: dict[int, Reach] = {}
        self.stocks: dict[str, list[Reach]] = {}
        self.trays: list[Reach] = []
        self.home: Pose = (0, 53, -76, -101, 13)
        self.limits = list(_LIMITS)
        self.grip = (1000, 2000)  # open and closed
        self.seconds = {name: default for name, (default, _, _) in _TIMES.items()}
        self._kinds = set(board.kinds)
        self._read(None)
        if path is not None:
            self._read(path)

    def _read(self, path: str | None) -> None:
        text = text_of(load().marathon_game_table(self.board.game._handle, path and encoded(path)))
        lines = []
        for line in text.split("\n")[:-1]:
            place, content = re.split(r"(?<=[0-9])\t", line, maxsplit=1)
            if words := re.sub(r"^\s*#.*|\s#(?![0-9]+[\s,]).*", "", content).replace(",", " ").split():
                lines.append((place, words, content))
        if any(words[0].lower() == "pose" for _, words, _ in lines):
            self.stocks, self.trays = {}, []
        first_given: dict[str, str] = {}
        for place, words, content in lines:
            try:
                if path is None and words[0] in ("colour", "stock"):
                    self._kinds.add(words[1])
                subject = self._obey(words, content)
                if path and subject and first_given.setdefault(subject, place) != place:
                    raise ValueError(f"{subject} is also given at {first_given[subject]}")
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from None

    def _obey(self, words: list[str], line: str) -> str | None:
        """Returns what the line sets, unless that may be repeated."""
        about_one = {"colour": self._set_colour, "camera": self._set_pixel, "pose": self._set_pose}
        keys = [*about_one, "stock", "tray", "home", "limit", "grip", "picture", "empty", *_TIMES]
        key = choose(re.sub("(?i)^color$", "colour", words[0]), keys, "kind of line")
        if len(words) < 2:
            raise ValueError(f"nothing follows {key}")
        if key in about_one:
            about_one[key](words[1], words[2:])
            return f"{key} {words[1].lower()}"
        if key in ("stock", "tray"):
            kind = choose(words[1], sorted(self._kinds), "piece") if key == "stock" else ""
            reach = _reach(words[1 + bool(kind) :], "stock KIND" if kind else "tray")
            places = self.stocks.setdefault(kind, []) if kind else self.trays
            if reach not in places:
                places.append(reach)
            return None
        if key == "limit":
            return self._set_limit(words[1:])
        if key == "home":
            self.home = angles(words[1:], JOINTS, "home, then five angles")
        elif key == "grip":
            opened, closed = numbers(words[1:], [(600, 2400)] * 2, "grip OPEN CLOSED")
            self.grip = int(opened), int(closed)
        elif key == "picture":
            width, height = numbers(words[1:], [(16, 16384)] * 2, "picture WIDTH HEIGHT")
            self.picture = int(width), int(height)
        elif key == "empty":
            name = re.sub(r"\s#.*", "", line).split(None, 1)[-1].strip()
            self.empty = os.path.join(os.path.dirname(self.path or ""), name)
        else:
            (self.seconds[key],) = numbers(words[1:], [_TIMES[key][1:]], f"{key} SECONDS")
        return key

    def _set_colour(self, kind: str, words: list[str]) -> None:
        ranges: list[Point] = [(0, 360), (0, 360), *[(0, 1)] * 4, (0, 1e8), (0, 1e8)]
        usage = "colour KIND, then the least and most hue, saturation, value and size"
        given = numbers(words, ranges, usage)
        self.colours[choose(kind, sorted(self._kinds), "piece")] = Colour(
            (given[0], given[1]), _ordered(given[2:4]), _ordered(given[4:6]), _ordered(given[6:])
        )

    def _set_pixel(self, site: str, words: list[str]) -> None:
        x, y = numbers(words, [(0, 16384)] * 2, "camera SITE X Y")
        self.pixels[self.board.site(site)] = x, y

    def _set_pose(self, site: str, words: list[str]) -> None:
        self.poses[self.board.site(site)] = _reach(words, "pose SITE")

    def _set_limit(self, words: list[str]) -> str:
        usage = "limit CHANNEL LEAST MOST"
        channel = int(choose(words[0], map(str, range(JOINTS)), "channel"))
        least, most = _ordered(numbers(words[1:], [_LIMITS[channel]] * 2, usage))
        self.limits[channel] = int(least), int(most)
        return f"limit {channel}"

    def pulses(self, pose: Pose) -> list[int]:
        """Within the limits."""
        pairs = zip(wanted_pulses(pose), self.limits)
        return [min(max(pulse, least), most) for pulse, (least, most) in pairs]

    def _require(self, what: str, missing: list[str]) -> None:
        if missing and self.path:
            raise ValueError(f"{self.path} has no {what} for {listed(missing)}")
        if missing:
            raise ValueError(
                f"{self.board.game.spec} has no {what} for {listed(missing)}; "
                "give --table a file from marathon robot calibrate"
            )

    def _require_sites(self, what: str, places: dict[int, tuple[float, ...]], least: float) -> None:
        names = self.board.names
        self._require(what, [name for site, name in enumerate(names) if site not in places])
        for site in range(len(names)):
            for other in range(site):
                if math.dist(places[site], places[other]) < least:
                    raise ValueError(
                        f"{self.path or self.board.game.spec}: the {what} of {names[other]} cannot "
                        f"be told from that of {names[site]}; marathon robot calibrate teaches them"
                    )

    def check_for_camera(self) -> None:
        self._require("colour", [kind for kind in self.board.kinds if kind not in self.colours])
        self._require_sites("camera position", {**self.pixels}, 12)

    def check_for_arm(self) -> None:
        touches = {site: tuple(self.pulses(reach.touch)) for site, reach in self.poses.items()}
        self._require_sites("pose", {**touches}, 1)

    def text(self, path: str) -> str:
        """As a table file that will lie at `path`."""
        names = self.board.names
        lines = [f"# A table for {self.board.game.spec}"]
        if self.pixels:
            lines += ["", "# The least and most hue, saturation, value and size"]
            lines += [f"colour {kind}   {_text(*colour)}" for kind, colour in self.colours.items()]
            lines += [f"picture {_text(self.picture)}"] if self.picture else []
            folder = os.path.dirname(path) or "."
            lines += [f"empty {os.path.relpath(self.empty, folder)}"] if self.empty else []
            lines += [f"camera {names[site]} {_text(at)}" for site, at in sorted(self.pixels.items())]
        if self.poses:
            lines += ["", "# Five angles to hover, and five to touch"]
            lines += [f"pose {names[site]}   {_text(*at)}" for site, at in sorted(self.poses.items())]
            lines += [f"stock {kind}   {_text(*at)}" for kind in self.stocks for at in self.stocks[kind]]
            lines += [f"tray   {_text(*at)}" for at in self.trays]
        lines += ["", f"home {_text(self.home)}", f"grip {_text(self.grip)}"]
        lines += [f"limit {channel} {_text(pair)}" for channel, pair in enumerate(self.limits)]
        lines += [f"{name} {_text([seconds])}" for name, seconds in self.seconds.items()]
        return "\n".join([*lines, ""])
