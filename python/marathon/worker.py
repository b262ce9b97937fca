"""Runs the program `marathon` inside this interpreter, so that it can call users' Python files.

Marathon starts this by itself. The arguments are the program's, or else `marathon-play` and that
program's.
"""

import ctypes
import os
import signal
import sys


def main() -> int:
    from marathon import _library

    words = [b"marathon", *map(os.fsencode, sys.argv[1:])]
    is_page = words[1:2] == [b"marathon-play"]
    library = _library.load("libmarathon-play.so" if is_page else "libmarathon-program.so")
    if is_page:
        del words[0]
    del sys.argv[1:]
    sys.stdout = sys.stderr  # the standard output may carry a protocol or a table
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # Unlike the package's other calls, this one lets the user's threads run meanwhile.
    program = ctypes.CDLL(library._name)
    return int(program.main(len(words), (ctypes.c_char_p * (len(words) + 1))(*words)))


if __name__ == "__main__":
    if not __package__:
        here = os.path.dirname(os.path.abspath(__file__))
        others = [path for path in sys.path if os.path.realpath(path) != os.path.realpath(here)]
        sys.path[:] = [os.path.dirname(here), *others]
    sys.exit(main())
