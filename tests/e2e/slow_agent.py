"""The agent `slow` of mocks/slow_plugin.c, and the log of its moves."""

import subprocess
from collections import Counter, namedtuple
from pathlib import Path

Move = namedtuple("Move", "process worker word")
SOURCE = Path(__file__).resolve().parent / "mocks/slow_plugin.c"


class SlowAgent:
    """Its files are in `folder`, which every host of a test must see. It is slow until `hurry`."""

    def __init__(self, build, folder="."):
        folder = Path(folder).resolve()
        self.plugin, self.gate, self.log = folder / "slow.so", folder / "gate", folder / "moves.log"
        flags = ["-shared", "-fPIC", f"-I{build}/include", f'-DFOLDER="{folder}"']
        subprocess.run(["cc", *flags, SOURCE, "-o", self.plugin], check=True)
        self.gate.touch()
        self.log.write_text("")

    def config(self, options, trials, moves=40):
        """Trials in which it makes so many moves against `random`."""
        Path("slow.cfg").write_text(
            f"""plugins = ["{self.plugin}"]; games = ("hex:size=13"); agents = ("slow:{options}", "random");
            trials = {trials}; max_plies = {2 * moves}; measured = 0; keep = "moves";"""
        )
        return "slow.cfg"

    def hurry(self):
        self.gate.unlink()

    def moves(self):
        lines = self.log.read_text().split("\n")[:-1]
        return [Move(int(process), worker, word) for process, worker, word in map(str.split, lines)]

    def moves_by_process(self):
        return Counter(move.process for move in self.moves())

    def has_moved(self, workers, times):
        return sum(count >= times for count in self.moves_by_process().values()) >= workers

    def lost_moves(self):
        """How many of each process's moves were made again later."""
        moves = self.moves()
        last = {move.word: index for index, move in enumerate(moves)}
        return Counter(move.process for index, move in enumerate(moves) if last[move.word] != index)
