"""A UCI, UGI or GTP engine that plays the moves in its arguments, and notes each request.

Arguments are NAME=VALUE. `moves` and `scores` have commas between their items, and go by the number
of moves made. `says` is sent on the requests that `after` names."""

import json
import os
import sys
import time

given = dict(word.partition("=")[::2] for word in sys.argv[1:])
moves = given.get("moves", "").split(",")
scores = given.get("scores", "").split(",")
known = ["genmove", *given.get("knows", "").split(",")]
OPTIONS = """option name Hash type spin default 1 min 1 max 64
option name Ponder type check default false
option name Style type combo default Solid var Solid var All Out
option name Threads type spin default 1 min 1 max 8"""


def note(event, **facts):
    if "MOCK_JOURNAL" in os.environ:
        with open(os.environ["MOCK_JOURNAL"], "a") as journal:
            journal.write(json.dumps({"event": event, "pid": os.getpid(), **facts}) + "\n")


def think():
    note("go", cpus=sorted(os.sched_getaffinity(0)))
    while "until" in given and not os.path.exists(given["until"]):
        time.sleep(0.01)
    time.sleep(float(given.get("think", 0)))


def answer_gtp(command, rest, made):
    if command == "known_command":
        return f"= {str(rest[0] in known).lower()}\n"
    if command == "genmove":
        think()
        return f"= {moves[made]}\n"
    return "=\n"


def answer_uci(command, made):
    if command in ("uci", "ugi"):
        return f"id name Scripted 1\n{OPTIONS}\n{command}ok"
    if command == "isready":
        return "readyok"
    if command == "go":
        think()
        score = scores[min(made, len(scores) - 1)]
        info = f"info depth 3 score {score} nodes 40\n" if score else ""
        return f"{info}bestmove {moves[made]}"
    return None


def main():
    made = 0
    for line in sys.stdin:
        note("request", line=line.rstrip("\n"))
        command, *rest = line.split()
        if command == "quit":
            break
        if command == "position":
            made = len(line.partition(" moves ")[2].split())
        if command.endswith("newgame"):
            time.sleep(float(given.get("setup", 0)))
        said = answer_gtp(command, rest, made) if "gtp" in given else answer_uci(command, made)
        made = 0 if command == "clear_board" else made + (command in ("play", "genmove"))
        extra = given["says"].replace("|", "\n") if command == given.get("after") else None
        # In one write, whatever Python's buffering: a line sent later might follow the next request.
        os.write(1, "".join(f"{text}\n" for text in (said, extra) if text).encode())


main()
