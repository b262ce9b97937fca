"""A Marathon that is built with MPICH: `make test-mpich`."""

import re
import signal
from pathlib import Path

import pytest
from harness import MARATHON, assert_same_results, marathon, table, wait_until, write
from machines import Network, SlowExperiment
from running import Run, files, send, wait_for_play
from slurm import Cluster

CONFIG = 'trials = 100; measured = 10; games = ("mnk", "connect4"); agents = ("greedy", "random");'


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.cfg", CONFIG)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("site"), shared=tmp_path_factory.getbasetemp()) as network:
        for machine in network.machines:
            machine.env["UCX_TLS"] = "self,tcp"  # UCX takes machines with one kernel for one
        yield Cluster(network, cpus_of_node2=6)


def hosts_of(path="a.h5"):
    marathon("run", "a.cfg", "-o", "here.h5", "--workers", 0)
    assert_same_results(path, "here.h5")
    assert all(name.startswith("MPICH") for name in table(path, "run/machines").mpi)
    (hosts,) = table(path, "run").hosts
    return sorted(hosts.splitlines())


def test_a_run_on_one_machine(site):
    assert site.head.marathon("run", "a.cfg", "--workers", 3, "--quiet").stderr == ""
    assert hosts_of() == ["head 3"]
    site.network.assert_nothing_is_left()


@pytest.mark.parametrize("rank", ["0", "1"])
def test_a_run_outlives_a_rank_and_stops_on_request(rank):
    slow = SlowExperiment(Path.cwd())
    with Run("run", slow.config, "--workers", 2) as run:
        wait_for_play("slow.h5")
        send(min(pid for pid, env in run.processes().items() if env.get("PMI_RANK") == rank), 9)
        wait_until(lambda: "launching again" in run.output(), "the loss is seen")
        wait_for_play("slow.h5")
        send(run.pid, signal.SIGINT)
        assert "====" not in run.finish(85)
    slow.hurry()
    marathon("run", slow.config)
    assert_same_results("slow.h5", slow.unbroken())


@pytest.mark.parametrize(
    "options, hosts",
    [
        ("--ntasks=4 --cpus-per-task=2 --export=NONE", ["node1 2", "node2 6"]),
        ("--ntasks=3 --nodelist=node2", ["node2 3"]),
    ],
)
def test_a_job_has_a_worker_on_every_cpu(site, options, hosts):
    setup = write("setup.sh", "export SRUN_CPUS_PER_TASK=1 UCX_TLS=self,tcp")
    site.finish(site.submit("a.cfg", "--setup", setup, "--", *options.split()), "COMPLETED")
    assert hosts_of() == hosts


def test_mpiexec_and_srun_start_one_run_and_other_launchers_are_refused(site):
    run = f"'{MARATHON}' run a.cfg --quiet -o"
    said = site.run_script(
        f"mpiexec.mpich -n 3 {run} mpiexec.h5; echo mpiexec: $?",
        f"srun --mpi=pmi2 {run} srun.h5; echo srun: $?",
        f"srun {run} plain.h5; echo plain: $?",
        f"mpirun.openmpi --bind-to none {run} other.h5; echo other: $?",
    )
    codes = re.findall(r"^\w+: \d+$", said, re.M)
    assert codes == ["mpiexec: 0", "srun: 0", "plain: 2", "other: 2"], said
    assert said.count("use srun --mpi=pmi2") == said.count("use the mpiexec of the MPICH") == 1
    assert files() == ["mpiexec.h5", "srun.h5"]
    for output in files():
        assert hosts_of(output) and table(output, "run").ranks.tolist() == [3]


def test_a_lone_rank_plays_by_itself(site):
    site.head.run("mpiexec.mpich", "-n", 1, MARATHON, "run", "a.cfg", "--workers-per-rank", 2)
    assert hosts_of() == ["head 2"]


def test_hosts_are_refused():
    said = marathon("run", "a.cfg", "--hosts", write("lab.txt", "localhost"), code=2).stderr
    assert "built with Open MPI" in said
