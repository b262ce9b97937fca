"""`--hosts`, through a real sshd on machines that share no files."""

import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from harness import BUILD, MARATHON, ROOT, assert_same_results, marathon, table, wait_until, write
from machines import ADDRESSES, Network, SlowExperiment, start_ssh, tool
from running import Run, files, send, status, trials_done, wait_for_play
from slow_agent import SlowAgent

CONFIG = """trials = 100; measured = 10; agents = ("greedy", "random");
games = ("mnk", { game = "rules"; file = "four.rules"; width = 4; height = 4; });"""


@pytest.fixture
def lab(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("lab")) as network:
        start_ssh(network)
        yield network


def small_experiment():
    shutil.copy(ROOT / "conf/rules/connect4.rules", "four.rules")
    return write("a.cfg", CONFIG)


def assert_played_as_here(output):
    marathon("run", "a.cfg", "-o", "here.h5", "--workers", 0)
    assert_same_results(output, "here.h5")


def workers_by_host():
    return {name: int(count) for name, count in re.findall(r"^  (\S+) +(\d+)$", status("slow.h5"), re.M)}


def test_hosts_without_the_files_give_the_same_results(lab):
    config = small_experiment().resolve()
    lab.node1.shell(f"test ! -e {config}")
    lab.node2.shell(f"cp {MARATHON} /run/marathon")
    write("lab.txt", "localhost slots=1\nnode1 slots=2\nroot@node2:1 program=/run/marathon\n")
    assert lab.head.marathon("run", config, "--hosts", "lab.txt", "--quiet").stderr == ""
    assert table("a.h5", "run").hosts.tolist() == ["head 1\nnode1 2\nnode2 1"]
    assert_played_as_here("a.h5")
    lab.assert_nothing_is_left()


def test_an_interface_that_leads_nowhere_is_not_used(lab):
    """As Docker's, which has one address on every machine, or a second card on another network."""
    for number, machine in enumerate(lab.machines, 1):
        for name, address in [("docker0", "172.17.0.1/16"), ("card2", f"10.5.0.{number}/24")]:
            machine.shell(
                f"ip link add {name} type veth peer name {name}-end; ip addr add {address} dev {name}\n"
                f"ip link set {name} up; ip link set {name}-end up"
            )
    write("lab.txt", "node1 1\nnode2 1\n")
    assert lab.head.marathon("run", small_experiment(), "--hosts", "lab.txt", "--quiet").stderr == ""
    assert_played_as_here("a.h5")


def test_a_missing_program_or_another_version_is_named_before_play(lab):
    version = marathon("--version").stdout.strip().encode()
    other = lab.folder / "other"
    other.write_bytes(MARATHON.read_bytes().replace(version, b"marathon " + b"9" * (len(version) - 9)))
    other.chmod(0o755)
    write("lab.txt", f"node1 program=/opt/no/marathon\nnode2 program={other}\n")
    said = lab.head.marathon("run", small_experiment(), "--hosts", "lab.txt", code=2).stderr
    assert "lab.txt:1: node1 cannot run /opt/no/marathon" in said
    assert "lab.txt:2: node2 has marathon 999" in said and files() == []


def test_a_host_that_does_not_answer_is_left_out_unless_it_is_the_only_one(lab):
    for pid in lab.node2.processes("sshd"):
        send(pid, signal.SIGKILL)
    write("lab.txt", "node2\n")
    said = lab.head.marathon("run", small_experiment(), "--hosts", "lab.txt", code=2).stderr
    assert said.startswith("lab.txt:1: node2 does not answer") and files() == []
    write("lab.txt", f"{ADDRESSES['node1']} 1\nnode2\n")
    said = lab.head.marathon("run", "a.cfg", "--hosts", "lab.txt").stderr
    assert re.search("lab.txt:2: node2 does not answer: .*refused; going on without it", said)
    assert_played_as_here("a.h5")


def test_a_host_without_open_mpi_is_named_and_left_out(lab):
    daemon = Path(tool("mpirun")).with_name("orted")
    daemon = daemon if daemon.exists() else daemon.with_name("prted")
    lab.node2.shell(f"mount -n --bind /bin/false {daemon.resolve()}")
    write("lab.txt", "node1 1\nnode2 1\n")
    said = lab.head.marathon("run", small_experiment(), "--hosts", "lab.txt").stderr
    assert "lab.txt:2: Open MPI does not start on node2" in said
    assert table("a.h5", "run").hosts.tolist() == ["node1 1"]
    lab.assert_nothing_is_left()


def test_a_host_that_is_switched_on_later_joins_in(lab):
    lab.head.shell(f"ip route add unreachable {ADDRESSES['node2']}")
    write("lab.txt", "node1 1\nnode2 1\n")
    with lab.head.start("run", SlowExperiment(lab.folder).config, "--hosts", "lab.txt", "--patience", 2) as run:
        wait_until(lambda: workers_by_host() == {"node1": 1}, "it plays on node1")
        lab.head.shell(f"ip route del unreachable {ADDRESSES['node2']}")
        wait_until(lambda: workers_by_host() == {"node1": 1, "node2": 1}, "node2 plays too")
        assert "lab.txt:2: node2 is back" in run.output()


@pytest.mark.parametrize("memory, moves", [("none", 80), ("some", 16)])
def test_a_host_that_returns_costs_no_move(lab, memory, moves):
    """A trial that can be saved is, and any other is finished first."""
    slow = SlowAgent(BUILD, lab.folder)
    config = slow.config(f"seconds=0.5,memory={memory}", trials=4, moves=moves)
    lab.head.shell(f"ip route add unreachable {ADDRESSES['node2']}")
    with lab.head.start("run", config, "--hosts", write("lab.txt", "node1 1\nnode2 1\n"), "--patience", 2) as run:
        wait_until(slow.moves, "it plays on node1")
        lab.head.shell(f"ip route del unreachable {ADDRESSES['node2']}")
        wait_until(lambda: workers_by_host() == {"node1": 1, "node2": 1}, "node2 plays too")
        slow.hurry()
        run.finish()
    assert not slow.lost_moves()


def test_a_host_needs_no_copy_of_a_plugin(lab):
    slow = SlowAgent(BUILD)
    lab.node1.shell(f"test ! -e {slow.plugin}")
    lab.head.marathon("run", slow.config("seconds=0", trials=2), "--hosts", write("lab.txt", "node1 1\n"))


@pytest.mark.parametrize("fault", ["power", "cable"])
def test_the_run_outlives_a_host(lab, fault):
    slow = SlowExperiment(lab.folder)
    write("lab.txt", "node1 slots=1\nnode2 slots=2\n")
    with lab.head.start("run", slow.config, "--hosts", "lab.txt", "--patience", 3) as run:
        wait_for_play("slow.h5")
        assert workers_by_host() == {"node1": 1, "node2": 2}
        if fault == "power":
            lab.node2.switch_off()
        else:
            lab.head.shell("ip link set to-node2 down")
        lab.head.shell("ip neighbour flush all")  # so that ssh gives up sooner
        wait_until(lambda: workers_by_host() == {"node1": 1}, "it plays on node1 alone")
        wait_for_play("slow.h5", beyond=trials_done("slow.h5"))
        slow.hurry()
        said = run.finish()
    assert "lab.txt:2: node2 does not answer" in said and "***" not in said and "-" * 50 not in said
    assert_same_results("slow.h5", slow.unbroken())
    lab.assert_nothing_is_left()


@pytest.mark.parametrize("number, code", [(signal.SIGINT, 85), (signal.SIGKILL, None)])
def test_no_host_plays_on_once_the_run_is_ended(lab, number, code):
    write("lab.txt", "node1 slots=1\nnode2 slots=1\n")
    with lab.head.start("run", SlowExperiment(lab.folder).config, "--hosts", "lab.txt") as run:
        wait_for_play("slow.h5")
        supervisor = int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text())
        send(supervisor, number)
        run.finish(code)
    lab.head.marathon("run", "slow.cfg", "--for", "0.001s", code=85)
    lab.assert_nothing_is_left()


def test_a_run_outlives_the_rebuilding_of_its_program(monkeypatch):
    program = Path(shutil.copy(MARATHON, ".")).resolve()
    monkeypatch.setattr("running.MARATHON", program)
    slow = SlowExperiment(Path.cwd())
    with Run("run", slow.config, "--hosts", write("lab.txt", "localhost 1")) as run:
        wait_for_play("slow.h5")
        program.unlink()
        send(run.ranks()[1], signal.SIGKILL)
        slow.hurry()
        assert run.finish().count("launching again") == 1


@pytest.mark.parametrize(
    "text, message",
    [
        ("# none\n", "lab.txt:1: no host is named"),
        ("localhost\nlocalhost slots=0\n", "lab.txt:2: slots must be a whole number from 1"),
        ("localhost\r\n\r\nlocalhost cores=2\r\n", 'lab.txt:3: expected slots=N or program=/PATH'),
        ("localhost program=marathon\n", "lab.txt:1: expected slots=N or program=/PATH"),
        ("-v\n", 'lab.txt:1: "-v" is not a host name'),
        ("lab[1-4]\n", 'lab.txt:1: "lab[1-4]" is not a host name'),
        ("l\0a\0b\0", "lab.txt:1: this is not plain text"),
    ],
)
def test_a_bad_host_file_is_named_with_its_line(text, message):
    words = ["run", small_experiment(), "--hosts", write("lab.txt", text)]
    said = marathon(*words, env={"MARATHON_SSH": "false"}, code=2).stderr
    assert said.startswith(message) and files() == []


def test_a_host_file_may_come_from_windows_or_a_batch_system():
    write("lab.txt", "\ufeff# Room 1\r\nlocalhost\r\n\tlocalhost # again\r\nlocalhost slots = 2")
    said = marathon("run", small_experiment(), "--hosts", "lab.txt", "--for", "0.001s", code=85).stderr
    assert "on 4 workers" in said


def test_the_example_host_file_is_read():
    words = ["run", small_experiment(), "--hosts", ROOT / "jobs/lab-hosts.txt"]
    agent = write("no-ssh", "#!/bin/sh\nexit 255\n")
    agent.chmod(0o755)
    said = marathon(*words, env={"MARATHON_SSH": str(agent.resolve())}).stderr
    assert said.count("going on without it") == 5 and "on 2 workers" in said


def test_a_python_game_travels_to_the_hosts(lab):
    lab.head.env["MARATHON_PLAIN"] = "1"
    shutil.copy(ROOT / "conf/games/havannah.py", ".")
    write("a.cfg", 'games = "havannah.py:size=2"; trials = 20; measured = 0; agents = ("greedy", "random");')
    write("lab.txt", "node1 1\nnode2 1\n")
    words = ["run", "a.cfg", "--quiet", "--python", sys.executable]
    assert lab.head.marathon(*words, "--hosts", "lab.txt").stderr == ""
    marathon(*words, "-o", "here.h5", "--workers", 0, env={"MARATHON_PLAIN": "1"})
    assert_same_results("a.h5", "here.h5")


def test_a_python_agent_travels_to_the_hosts_and_its_interpreter_is_checked_there(lab):
    write(
        "agent.py",
        "import marathon\nclass Mine(marathon.Agent):\n"
        "    def choose(self, state, rng): return rng.choice(state.legal())\n",
    )
    agents = '({ algorithm = "python"; file = "agent.py"; }, "greedy")'
    write("a.cfg", f'games = "mnk"; trials = 40; measured = 4; agents = {agents};')
    write("lab.txt", "node1 1\nnode2 1\n")
    Path("python").symlink_to(sys.executable)
    words = ["run", "a.cfg", "--hosts", "lab.txt", "--quiet", "--python"]
    refusal = lab.head.marathon(*words, "./python", code=None)
    assert refusal.returncode != 0 and "node" in refusal.stderr and "/python" in refusal.stderr
    assert lab.head.marathon(*words, sys.executable).stderr == ""
    marathon("run", "a.cfg", "-o", "here.h5", "--workers", 0, "--python", sys.executable)
    assert_same_results("a.h5", "here.h5")
