"""What the tests of `marathon tspin` share. All ratings here are synthetic."""

import contextlib
import http.client
import json
import resource
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from harness import BUILD, MARATHON, marathon, need, write

LOG = Path("tspin-log.jsonl")

# The queue is L then S, and the one solution is ANSWER.
EXAMPLE = {"field": ["#.....####", "#....#####", "#.######.#"], "queue": "LS"}
ANSWER = [
    {"piece": "L", "facing": "2", "x": 2, "y": 1},
    {"piece": "S", "facing": "0", "x": 2, "y": 2},
]


def need_companion():
    need((BUILD / "marathon-tspin").exists(), "libcivetweb-dev and libxgboost-dev")


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def write_lines(name, records):
    return write(name, "".join(json.dumps(record) + "\n" for record in records))


def generate(*words):
    return objects(marathon("tspin", "generate", *words).stdout)


def described(problems):
    return objects(marathon("tspin", "features", write_lines("given.jsonl", problems)).stdout)


def logged(kind):
    return [record for record in objects(LOG.read_text()) if record["kind"] == kind]


def likes_the_middle(problem):
    """A synthetic taste, from 2 for a slot by the wall to 5."""
    return 1 + problem["features"]["slot_margin"]


def synthetic_log(player, problems, taste):
    return [
        {"version": 1, "kind": "rating", "player": player, "interest": taste(p), "problem": p}
        for p in problems
    ]


class Trainer:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:")

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        with contextlib.closing(connection):
            connection.request(method, path, body, {"Content-Type": "application/json", **headers})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def call(self, name, status=200, **request):
        answered, text = self.request("POST", f"/api/{name}", json.dumps(request))
        assert answered == status, text
        return json.loads(text)

    @contextlib.contextmanager
    def full_disk(self):
        """Leaves the log room for a part of a record."""
        pid, limit = self.process.pid, resource.RLIMIT_FSIZE
        before = resource.prlimit(pid, limit)
        resource.prlimit(pid, limit, (LOG.stat().st_size + 10, before[1]))
        yield
        resource.prlimit(pid, limit, before)

    def open(self, player="Tester", **choices):
        """The function that acts in a new set or match."""
        ticket = self.call("open", player=player, **choices)["ticket"]
        return lambda action, **details: self.call("act", ticket=ticket, action=action, **details)


@contextlib.contextmanager
def trainer(*words):
    """A running trainer. Unless the test killed it, it must stop cleanly."""
    need_companion()
    command = [MARATHON, "tspin", "train", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Trainer(process)
            if process.poll() is None:
                process.terminate()
                assert process.wait(30) == 0
        finally:
            process.kill()
