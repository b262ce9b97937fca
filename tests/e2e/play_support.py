"""What the tests of `marathon play`, and of games that fail, share."""

import os
import subprocess

from harness import BUILD, ROOT


def guess_plugin():
    """Builds the game `guess` in the current folder, and returns the flag that loads it."""
    flags = ["-std=c11", "-shared", "-fPIC", f"-I{BUILD}/include", "-o", "guess.so"]
    source = ROOT / "tests/e2e/mocks/play_plugin.c"
    subprocess.run([os.environ.get("CC", "cc"), *flags, source], check=True)
    return "--plugin=guess.so"
