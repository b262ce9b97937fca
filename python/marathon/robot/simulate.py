"""`marathon robot simulate`: a table without hardware. Typed lines are the person's hands."""

from __future__ import annotations

import os
import select
import time
from collections.abc import Callable

from .board import choose
from .camera import save_picture
from .controller import Controller
from .files import replace_file
from .scene import Piece, Scene
from .table import Table, numbers

_MARK = "# Written by marathon robot simulate\n"
_FILES = "arm", "arm.log", "camera.jpg", "empty.png", "table.txt"


class _Hands:
    def __init__(self, scene: Scene, controller: Controller) -> None:
        self._scene, self._controller, self._board = scene, controller, scene.board
        self._orders: dict[str, tuple[str, str, Callable[..., object]]] = {
            "put": ("KIND SITE [SITE]", "put a piece on a site, or between two", self._put),
            "take": ("SITE", "take the nearest piece off", self._take),
            "move": ("SITE SITE", "move the nearest piece", self._move),
            "clear": ("", "take all pieces off", lambda: scene.set_up(())),
            "start": ("", "set up the start", lambda: scene.set_up(self._board.start)),
            "hand": ("[SITE]", "hold a hand over a site, or take it away", self._hand),
            "light": ("FACTOR", "change the light; it began at 1", self._light),
            "drop": ("", "the arm drops its next piece", lambda: self._spoil("will_drop")),
            "jam": ("", "the arm never arrives", lambda: self._spoil("is_jammed")),
            "mute": ("", "the controller falls silent", lambda: self._spoil("is_mute")),
            "unplug": ("[N]", "pull the cable now, or in the arm's Nth motion", self._unplug),
            "plug": ("", "put the cable back, and end jam and mute", controller.plug),
            "show": ("", "list the pieces", lambda: None),
            "help": ("", "show this list; Ctrl-D leaves", self._help),
        }

    def obey(self, words: list[str]) -> None:
        name = choose(words[0], self._orders, "command")
        usage, _, action = self._orders[name]
        if not len(usage.split()) - usage.count("[") <= len(words) - 1 <= len(usage.split()):
            raise ValueError(f"type {name} {usage}")
        action(*words[1:])

    def contents(self) -> str:
        layout = [""] * len(self._board.names)
        for piece in self._scene.pieces:
            layout[self._scene.nearest_site(piece.at)] = piece.kind
        return self._board.contents(tuple(layout))

    def _put(self, kind: str, *sites: str) -> None:
        place = self._scene.sites[[self._board.site(site) for site in sites]].mean(0)
        kind = choose(kind, self._scene.table.colours, "piece")
        self._scene.put(kind, place, 0.1 if len(sites) == 1 else 0.03)

    def _take(self, site: str) -> Piece:
        place = self._scene.sites[self._board.site(site)]
        near = [piece for piece in self._scene.pieces if sum((piece.at - place) ** 2) < 0.5]
        if not near:
            raise ValueError(f"there is no piece on {site}")
        piece = self._scene.piece_at(place) or near[-1]
        self._scene.pieces.remove(piece)
        return piece

    def _move(self, source: str, target: str) -> None:
        self._board.site(target)
        self._put(self._take(source).kind, target)

    def _hand(self, site: str | None = None) -> None:
        self._scene.hand = self._scene.sites[self._board.site(site)] if site else None

    def _light(self, factor: str) -> None:
        self._scene.change_light(*numbers([factor], [(0, 10)], "light FACTOR"))

    def _spoil(self, fault: str) -> None:
        setattr(self._controller, fault, True)

    def _unplug(self, count: str = "0") -> None:
        (self._controller.motions_left,) = numbers([count], [(0, 1e6)], "unplug [N]")
        if not self._controller.motions_left:
            self._controller.unplug()

    def _help(self) -> None:
        for name, (usage, purpose, _) in self._orders.items():
            print(f"  {name + ' ' + usage:22}{purpose}")


def _prepare_folder(folder: str) -> dict[str, str]:
    """Only the files of an earlier simulation are replaced."""
    paths = {name: os.path.join(folder, name) for name in _FILES}
    try:
        os.makedirs(folder, exist_ok=True)
        if any(os.path.lexists(path) for path in paths.values()):
            with open(paths["table.txt"], errors="replace") as file:
                if file.readline() != _MARK:
                    raise FileExistsError
    except (FileExistsError, FileNotFoundError):
        raise ValueError(f'"{folder}" holds files of your own; name another folder with -o') from None
    replace_file(paths["table.txt"], _MARK.encode())
    return paths


def _serve(scene: Scene, controller: Controller, camera: str) -> None:
    """The picture is always written before the controller or the hands say that they are done."""
    hands, typed = _Hands(scene, controller), b""
    while True:
        wait = min(max(controller.arrival - time.monotonic(), 0), 60)
        sources = [0] if controller.master is None else [0, controller.master]
        ready = select.select(sources, [], [], wait)[0]
        controller.advance()
        if controller.has_changed:
            save_picture(camera, scene.photograph())
            controller.has_changed = False
        if controller.master in ready:
            controller.receive()
        if 0 not in ready:
            continue
        more = os.read(0, 4096)
        *lines, typed = (typed + (more or b"\n")).split(b"\n")
        for words in filter(None, (line.decode(errors="replace").split() for line in lines)):
            try:
                hands.obey(words)
            except ValueError as error:
                print(f"refused: {error}")
                continue
            save_picture(camera, scene.photograph())
            print(f"table: {hands.contents()}")
        if not more:
            return


def simulate(table: Table, folder: str, seed: int, speed: float) -> None:
    scene = Scene(table, seed)
    paths = _prepare_folder(folder)
    save_picture(paths["camera.jpg"], scene.photograph())
    scene.set_up(())
    save_picture(paths["empty.png"], scene.photograph())
    scene.set_up(table.board.start)
    table.empty = paths["empty.png"]
    table.seconds["pause"] /= speed
    replace_file(paths["table.txt"], (_MARK + table.text(paths["table.txt"])).encode("utf-8", "replace"))
    with open(paths["arm.log"], "w", errors="replace") as log:
        controller = Controller(scene, paths["arm"], log, speed)
        try:
            print("Give marathon play these flags, and type help here for what your hands can do:")
            print(f"  --robot {paths['arm']} --camera {paths['camera.jpg']} --table {paths['table.txt']}")
            _serve(scene, controller, paths["camera.jpg"])
        finally:
            controller.unplug()
