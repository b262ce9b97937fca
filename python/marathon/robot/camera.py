"""Pictures: from a camera, or from a file that something else keeps fresh."""

from __future__ import annotations

import os
import stat
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from .files import replace_file

Picture = NDArray[Any]  # rows, columns and, unless it is a mask, blue, green and red

_USUAL_SIZE = 640, 480
_STALE_FRAMES = 5  # that a driver may have queued
_WARM_UP_FRAMES = 20  # while the exposure settles


class CameraError(RuntimeError):
    """There is no picture now. `Camera.take` may be tried again."""


def load_picture(path: str) -> Picture:
    try:
        content = np.fromfile(path, np.uint8)
        picture: Picture | None = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    except OSError as error:
        raise CameraError(f"cannot read {path}: {error.strerror}") from None
    except cv2.error:
        picture = None
    if picture is None:
        raise CameraError(f"{path} is no picture, such as a PNG or JPEG file")
    return picture


def save_picture(path: str, picture: Picture) -> None:
    is_jpeg = path.lower().endswith((".jpg", ".jpeg"))
    replace_file(path, cv2.imencode(".jpg" if is_jpeg else ".png", picture)[1].tobytes())


class Camera:
    def __init__(self, device: str, size: tuple[int, int] | None) -> None:
        self._device = f"/dev/video{device}" if device.isdigit() else device
        self._size = size
        self._capture: Any = None
        try:
            self.take()
        except CameraError as error:
            raise ValueError(str(error)) from None

    def take(self) -> Picture:
        try:
            mode = os.stat(self._device).st_mode
        except OSError as error:
            self._release()
            raise CameraError(f"there is no camera at {self._device}: {error.strerror}") from None
        if not stat.S_ISREG(mode) and not stat.S_ISCHR(mode):
            raise CameraError(f"{self._device} is neither a camera nor a picture")
        picture = load_picture(self._device) if stat.S_ISREG(mode) else self._film()
        height, width = picture.shape[:2]
        self._size = self._size or (width, height)
        if self._size != (width, height):
            raise CameraError(
                f"{self._device} gives {width} by {height} pixels, "
                f"but the table is for {self._size[0]} by {self._size[1]}"
            )
        return picture

    def _film(self) -> Picture:
        skipped = _STALE_FRAMES
        if self._capture is None:
            self._capture = cv2.VideoCapture(self._device, cv2.CAP_V4L2)
            width, height = self._size or _USUAL_SIZE
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
            skipped = _WARM_UP_FRAMES
        if all(self._capture.grab() for _ in range(skipped)):
            picture: Picture | None = self._capture.read()[1]
            if picture is not None:
                return picture
        self._release()
        raise CameraError(f"the camera at {self._device} gives no picture; is it in use?")

    def _release(self) -> None:
        if self._capture is not None:
            self._capture.release()
        self._capture = None
