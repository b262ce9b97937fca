"""A GTP engine that always passes, and if it may, calls White's stones on the left dead."""

import sys

known = {"boardsize", "clear_board", "komi", "play", "genmove", *sys.argv[1:]}
white = []
for line in sys.stdin:
    command, *words = line.split()
    reply = ""
    if command == "known_command":
        reply = str(words[0] in known).lower()
    elif command == "clear_board":
        white = []
    elif command == "play" and words[0] == "white" and words[1] < "d":
        white.append(words[1].upper())
    elif command == "genmove":
        reply = "PASS"
    elif command == "final_status_list":
        reply = "\n".join(white)
    print(f"= {reply}\n", flush=True)
