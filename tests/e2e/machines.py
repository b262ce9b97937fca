"""Several machines on one. Each has throwaway network, mount, PID and host-name namespaces, so
nothing in them reaches the outside or can be reached from it, and nothing outlives the test."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from harness import BUILD, MARATHON, ROOT, as_if_idle, marathon, need, wait_until, write
from running import MPIRUN_ENV, Run, send

UNSHARE = "unshare --net --mount --uts --pid --fork --mount-proc --kill-child".split()
ADDRESSES = {"head": "10.77.0.254", "node1": "10.77.0.1", "node2": "10.77.0.2"}
PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"

# Private folders for temporary files, sockets and shared memory, with what is to stay in sight.
BOOT = """
hostname "$1"; ip link set lo up
mount -n --bind "$2" /etc/hosts
mount -n -t tmpfs -o mode=755 run /run; mount -n -t tmpfs shm /dev/shm; mkdir -m 1777 /run/tmp
for kept in "${@:3}"; do
    case $kept in /tmp/*) mkdir -p "/run$kept"; mount -n --rbind "$kept" "/run$kept" ;; esac
done
mount -n --rbind /run/tmp /tmp
echo ready; read -r _
"""


def tool(name):
    path = shutil.which(name, path=PATH)
    need(path, name)
    return path


class Machine:
    """It lives until its first process is killed, or the test's process ends."""

    def __init__(self, name, folder, kept):
        self.name = name
        self.env = {**os.environ, **MPIRUN_ENV, "PATH": f"{folder}:{PATH}", "TMPDIR": "/tmp"}
        self.holder = subprocess.Popen(
            [*UNSHARE, "bash", "-ec", BOOT, "boot", name, folder / "hosts", folder, *kept],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=self.env,
            cwd="/",
        )
        said = self.holder.stdout.readline()
        assert said == b"ready\n", said
        self.pid = int(subprocess.check_output(["pgrep", "--parent", str(self.holder.pid)]))
        self.namespace = os.readlink(f"/proc/{self.pid}/ns/pid")

    def prefix(self, folder=None):
        enter = ["nsenter", "--target", str(self.pid), "--net", "--mount", "--uts", "--pid"]
        return [*enter, "env", "--chdir", str(folder or Path.cwd())]

    def run(self, *words, code=0, folder=None):
        done = subprocess.run(
            [*self.prefix(folder), *map(str, words)],
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            timeout=180,
            env=self.env,
        )
        done.stderr = as_if_idle(done.stderr)
        assert code in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
        return done

    def shell(self, script):
        return self.run("sh", "-ec", script, folder="/").stdout

    def marathon(self, *words, code=0):
        return self.run(MARATHON, *words, code=code)

    def start(self, *words):
        return Run(*words, prefix=self.prefix(), env=self.env)

    def processes(self, *names):
        """Those of this machine alone, by their ids outside it."""
        found = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError):
                if os.readlink(f"/proc/{pid}/ns/pid") == self.namespace:
                    if Path(f"/proc/{pid}/comm").read_text().strip() in names:
                        found.append(int(pid))
        return found

    def litter(self):
        return self.shell("find /dev/shm /tmp -xdev -mindepth 1 -maxdepth 1").split()

    def switch_off(self):
        if self.holder.poll() is None:
            send(self.pid, signal.SIGKILL)
        self.holder.communicate()


class Network:
    """`head`, `node1` and `node2` on one switch. All see `folder`, and `shared` if it is given;
    otherwise the test's own folder is on `head` alone."""

    def __init__(self, folder, shared=None):
        for name in ["unshare", "nsenter", "ip"]:
            tool(name)
        works = subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
        need(os.geteuid() == 0 and works, "the right to make namespaces")
        self.folder, self.shared, self.machines = folder, shared, []

    def __enter__(self):
        lines = [f"{address} {name}\n" for name, address in ADDRESSES.items()]
        write(self.folder / "hosts", "127.0.0.1 localhost\n" + "".join(lines))
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self.head = self.boot("head", self.shared or Path.cwd())
            self.head.shell(
                "ip link add switch type bridge; ip link set switch up\n"
                f"ip addr add {ADDRESSES['head']}/24 dev switch"
            )
            self.nodes = self.node1, self.node2 = self.add_node("node1"), self.add_node("node2")
            self.clean = {machine: machine.litter() for machine in self.machines}
            on_failure.pop_all()
        return self

    def __exit__(self, *exception):
        for machine in self.machines:
            machine.switch_off()

    def boot(self, name, own_folder):
        kept = [ROOT, BUILD, sys.prefix, *filter(None, [own_folder])]
        self.machines.append(Machine(name, self.folder, kept))
        return self.machines[-1]

    def add_node(self, name):
        node = self.boot(name, self.shared)
        cable = f"to-{name} netns {self.head.pid} type veth peer name eth0 netns {node.pid}"
        enter = ["nsenter", "--target", str(self.head.pid), "--net"]
        subprocess.run([*enter, tool("ip"), "link", "add", *cable.split()], check=True)
        self.head.shell(f"ip link set to-{name} master switch up")
        node.shell(f"ip addr add {ADDRESSES[name]}/24 dev eth0; ip link set eth0 up")
        if not self.shared:
            own = shlex.quote(str(Path.cwd()))
            node.shell(f"[ ! -d {own} ] || mount -n -t tmpfs hidden {own}")
        return node

    def wait_until_idle(self):
        names = ["marathon", "mpirun", "prterun", "orted", "prted", "ssh", "srun"]
        for machine in self.machines:
            if machine.holder.poll() is None:
                wait_until(lambda: not machine.processes(*names), f"{machine.name} is idle")

    def assert_nothing_is_left(self):
        self.wait_until_idle()
        for machine in self.machines:
            if machine.holder.poll() is None:
                litter = set(machine.litter()) - set(self.clean[machine])
                assert not litter, f"{machine.name} has {litter}"


def start_ssh(network):
    """Keys, server and client are the test's own. The client is `ssh` on the machines' PATH."""
    folder = network.folder
    key = folder / "key"
    subprocess.run([tool("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    write(folder / "known", f"* {key.with_suffix('.pub').read_text()}")
    write(
        folder / "ssh_config",
        f"IdentityFile {key}\nIdentitiesOnly yes\nIdentityAgent none\nKexAlgorithms curve25519-sha256\n"
        f"UserKnownHostsFile {folder}/known\nUpdateHostKeys no\n",
    )
    write(folder / "ssh", f'#!/bin/sh\nexec {tool("ssh")} -F {folder}/ssh_config "$@"\n').chmod(0o755)
    write(
        folder / "sshd_config",
        f"HostKey {key}\nAuthorizedKeysFile {key}.pub\nAuthenticationMethods publickey\n"
        "StrictModes no\nUsePAM no\nPermitUserRC no\nPidFile none\nSetEnv HOME=/run\n",
    )
    for node in network.nodes:
        node.shell(f"mkdir /run/sshd; {tool('sshd')} -f {folder}/sshd_config")
        wait_until(lambda: ":22 " in node.shell("ss -Hltn"), "sshd listens")


class SlowExperiment:
    """slow.cfg, which takes a quarter of an hour until `hurry` is called, and then a moment."""

    def __init__(self, folder):
        self.gate = write(folder / "gate", "")
        source, plugin = ROOT / "tests/e2e/mocks/dawdling_plugin.c", folder / "dawdling.so"
        flags = ["-shared", "-fPIC", f"-I{BUILD}/include", f'-DGATE="{self.gate}"']
        subprocess.run(["cc", *flags, source, "-o", plugin], check=True)
        self.config = write(
            "slow.cfg",
            f"""plugins = ["{plugin}"]; trials = 10000; measured = 20; games = ("mnk");
            agents = ("dawdler", "random", "greedy"); pairing = "gauntlet";""",
        )

    def hurry(self):
        self.gate.unlink(missing_ok=True)

    def unbroken(self):
        self.hurry()
        marathon("run", self.config, "-o", "unbroken.h5", "--workers", 0)
        return "unbroken.h5"
