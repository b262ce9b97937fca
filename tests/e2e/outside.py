"""What the tests of outside engines share."""

import json
import os
import shutil
import sys
from pathlib import Path

from harness import ROOT, marathon, need, write

MOCK = ROOT / "tests/e2e/mocks/engine.py"
RULES, RESIGNED, ILLEGAL_MOVE, TIMEOUT, CRASH, PROTOCOL = 0, 2, 3, 4, 5, 6


def find_program(name):
    """Debian keeps games off root's PATH."""
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/games")
    need(path, name)
    return path


def entry(command, arguments=(), name="Engine", extra=""):
    words = json.dumps([str(word) for word in arguments], ensure_ascii=False)
    listed = f"arguments = {words};" if arguments else ""
    return f'{{ name = "{name}"; algorithm = "external"; command = "{command}"; {listed} {extra} }}'


def mock(*faults, script=MOCK, **settings):
    return entry(sys.executable, ["-S", script, *faults], **settings)


def config(*agents, games=("mnk",), trials=2, extra="", path="e.cfg"):
    """The first agent meets each of the others, or `random`."""
    agents = agents if len(agents) > 1 else (*agents, '"random"')
    return write(
        path,
        f"trials = {trials}; measured = 0; pairing = \"gauntlet\"; {extra}\n"
        f"games = ( {', '.join(map(json.dumps, games))} );\nagents = ( {', '.join(agents)} );\n",
    )


def journal_env():
    return {"MOCK_JOURNAL": str(Path("journal").resolve())}


def play(path="e.cfg", workers=0, code=0):
    return marathon("run", path, "--workers", workers, code=code, env=journal_env())


def events(*kinds):
    lines = Path("journal").read_text().split("\n")[:-1] if Path("journal").exists() else []
    return [event for event in map(json.loads, lines) if event["event"] in kinds]


def requests():
    return [event["line"] for event in events("request")]
