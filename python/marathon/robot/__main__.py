"""What `marathon robot` and `marathon play` start. Each argument is NAME=VALUE, checked by them."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

_PACKAGES = {"cv2": "python3-opencv", "serial": "python3-serial", "numpy": "python3-numpy"}
_UNUSED_FLAGS = {
    "calibrate": ["--speed", "--seed"],
    "check": ["--speed", "--seed"],
    "simulate": ["--robot", "--camera"],
}
_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


def _interrupt(*_: object) -> NoReturn:
    """Only once, so that nothing breaks into stopping the arm."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _run(pairs: list[tuple[str, str]], send: Callable[[str], None]) -> int:
    from marathon import game
    from marathon.robot.board import Board
    from marathon.robot.table import Table

    options = dict(pairs)
    task, robot, camera = options["task"], options.get("--robot"), options.get("--camera")
    for flag in _UNUSED_FLAGS.get(task, []):
        if flag in options:
            raise ValueError(f"robot {task} takes no {flag}")
    if task != "simulate" and robot is None and camera is None:
        raise ValueError(f"robot {task} needs --camera, --robot or both")
    plugins = [value for name, value in pairs if name == "--plugin"]
    table = Table(Board(game(options["game"], plugins=plugins)), options.get("--table"))
    if task == "play":
        from marathon.robot.play import open_table, serve

        serve(open_table(table, robot, camera, lambda text: send(f"say {text}")), sys.stdin, send)
    elif task == "calibrate":
        from marathon.robot.calibrate import calibrate

        calibrate(table, robot, camera, options.get("--output", "table.txt"))
    elif task == "check":
        from marathon.robot.check import check

        return 0 if check(table, robot, camera, options.get("--output", "check.png")) else _FAILED
    else:
        from marathon.robot.simulate import simulate

        seed, speed = int(options.get("--seed", 1)), float(options.get("--speed", 1))
        simulate(table, options.get("--output", "simulated"), seed, speed)
    return 0


def main() -> int:
    pairs = [(name, value) for name, _, value in (word.partition("=") for word in sys.argv[1:])]
    is_served = ("task", "play") in pairs
    link = os.dup(1)
    if is_served:
        os.dup2(2, 1)  # what a game prints is no answer
    else:
        sys.stdout = open(link, "w", buffering=1, errors="replace")

    def send(line: str) -> None:
        os.write(link, line.replace("\n", " ").encode("utf-8", "replace") + b"\n")

    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT:
        signal.signal(number, _interrupt)
    try:
        return _run(pairs, send)
    except (KeyboardInterrupt, ConnectionError):
        return _INTERRUPTED
    except ImportError as error:
        code, words = _FAILED, str(error)
        if error.name in _PACKAGES:
            words = (
                f"{sys.executable} has no module {error.name}; install {_PACKAGES[error.name]} "
                "(or opencv and pyserial from conda-forge), or name another interpreter with --python"
            )
    except (ValueError, RuntimeError, OSError) as error:
        code, words = _BAD_INPUT if isinstance(error, ValueError) else _FAILED, str(error)
    if is_served:
        send(f"{'bad' if code == _BAD_INPUT else 'failed'} {words}")
    else:
        print(f"marathon: {words}", file=sys.stderr)
    return code


if __name__ == "__main__":
    # Threads only cost time on pictures so small.
    for variable in "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM":
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    if not __package__:
        here = os.path.dirname(os.path.abspath(__file__))
        others = [path for path in sys.path if os.path.realpath(path) != os.path.realpath(here)]
        sys.path[:] = [os.path.dirname(os.path.dirname(here)), *others]
    sys.exit(main())
