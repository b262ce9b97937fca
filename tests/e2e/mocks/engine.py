"""A UGI engine that plays the first legal move, with the faults that its arguments name.

It notes its start, its requests and its end in the file that MOCK_JOURNAL names."""

import json
import os
import signal
import sys
import time

faults = dict(word.partition("=")[::2] for word in sys.argv[1:])


def note(event, **facts):
    if "MOCK_JOURNAL" in os.environ:
        with open(os.environ["MOCK_JOURNAL"], "a") as journal:
            journal.write(json.dumps({"event": event, "pid": os.getpid(), **facts}) + "\n")


def say(text):
    for piece in text if "dribble" in faults else [text]:
        os.write(1, piece.encode())
    os.write(1, b" \r\n" if "dribble" in faults else b"\n")


def misbehave():
    if "crash" in faults:
        raise ValueError("the weights are missing")
    if "signal" in faults:
        os.kill(os.getpid(), signal.SIGKILL)
    if "close" in faults:
        os.close(1)
    while "hang" in faults or "close" in faults:
        time.sleep(1)
    while "babble" in faults:
        say("info string thinking")
    while "endless" in faults:
        os.write(1, b"x" * 65536)
    if "garbage" in faults:
        os.write(1, b"bestmove \xff\x1b[2J\n")
    if "answer" in faults:
        say("bestmove " + faults["answer"])
    return "garbage" in faults or "answer" in faults


def main():
    status = dict(line.split(":", 1) for line in open("/proc/self/status").read().splitlines())
    note(
        "start",
        words=sys.argv[1:],
        folder=os.getcwd(),
        variables=list(os.environ),
        descriptors=[n for n in range(200) if os.path.exists(f"/proc/self/fd/{n}")],
        blocked=int(status["SigBlk"], 16),
        group=os.getpgid(0),
    )
    games, legal = 0, []
    for line in sys.stdin:
        if "record" in faults:
            note("request", line=line.rstrip("\n"))
        command, *rest = line.split() or [""]
        if command == "ugi" and "mute" not in faults:
            say("id name Mock\noption name Move Overhead type spin\noption name Hash type spin")
            say("wants " + faults.get("wants", "legal") + "\nugiok")
        elif command == "isready":
            say("readyok")
        elif command == "uginewgame":
            games += 1
        elif command == "legal":
            legal = rest
        elif command == "go":
            note("go")
            sys.stderr.write("x" * int(faults["chatter"]) + "\n" if "chatter" in faults else "")
            time.sleep(float(faults.get("think", 0)))
            if games < int(faults.get("game", 1)) or not misbehave():
                say(f"info depth 1 nodes 7 string nodes 9\nbestmove {legal[0]} ponder none")
        elif command == "quit":
            break
    note("end")
    if "stubborn" in faults:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(600)


main()
