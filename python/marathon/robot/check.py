"""`marathon robot check`: what the camera sees, and whether the arm answers. Nothing moves."""

from __future__ import annotations

import os

from .board import listed
from .files import check_writable
from .table import Table, wanted_pulses

_GOOD, _BAD, _PLAIN = (0, 255, 255), (255, 0, 255), (255, 255, 255)


def _check_arm(table: Table, device: str) -> None:
    from .arm import Arm

    table.check_for_arm()
    board = table.board
    print(f"The controller answers: {Arm(device, table).version}")
    places = [(board.names[site], reach) for site, reach in sorted(table.poses.items())]
    places += [(f"the stock of {kind}", at) for kind in table.stocks for at in table.stocks[kind]]
    places += [("the tray", at) for at in table.trays]
    beyond = [name for name, at in places if any(table.pulses(p) != wanted_pulses(p) for p in at)]
    if beyond:
        print(f"The limits cut short the poses of {listed(beyond)}.")
    else:
        print("All poses are within the limits.")
    for kind in sorted(board.stocked - set(table.stocks)):
        print(f"There is no stock of {kind}, so you will be asked to bring those pieces.")
    if board.has_captures and not table.trays:
        print("There is no tray, so you will be asked to take captured pieces off.")


def _check_camera(table: Table, device: str, output: str) -> bool:
    import cv2

    from .camera import Camera, save_picture
    from .vision import Vision

    if not output.lower().endswith((".png", ".jpg", ".jpeg")):
        raise ValueError(f"{output} must end in .png or .jpg")
    check_writable(output)
    table.check_for_camera()
    for used in device, table.empty:
        if used and os.path.realpath(used) == os.path.realpath(output):
            raise ValueError(f"{output} is in use for the table; name another with -o")
    picture = Camera(device, table.picture).take()
    vision = Vision(table, picture.shape)
    sight = vision.read(picture)

    def label(text: str, x: float, y: float, colour: tuple[int, int, int], size: float) -> None:
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        corner = round(max(0, x - width / 2)), round(y + height / 2)
        for shade, thickness in ((0, 0, 0), 3), (colour, 1):
            cv2.putText(
                picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, shade, thickness, cv2.LINE_AA
            )

    hidden = vision.enlarged(sight.obstacles, picture.shape) > 0
    picture[hidden] = picture[hidden] * 0.55 + [0.45 * part for part in _BAD]
    size = min(0.5, float(vision.pitches.min()) / 130)
    for patch in sight.patches:
        colour = _BAD if patch.site is None else _GOOD
        centre = round(patch.x), round(patch.y)
        cv2.circle(picture, centre, round(patch.radius) + 3, colour, 2, cv2.LINE_AA)
        label(patch.kind, patch.x, patch.y + patch.radius + 4, colour, 0.85 * size)
    for name, (x, y) in zip(table.board.names, vision.sites):
        label(name, x, y, _PLAIN, size)
    save_picture(output, picture)
    print(f"The camera sees {table.board.contents(sight.layout)}.")
    for doubt in sight.doubts:
        print(f"It also sees {doubt}.")
    print(f"Wrote {output}")
    return not sight.doubts


def check(table: Table, robot: str | None, camera: str | None, output: str) -> bool:
    """False if the picture could not be played from."""
    if robot is not None:
        _check_arm(table, robot)
    return camera is None or _check_camera(table, camera, output)
