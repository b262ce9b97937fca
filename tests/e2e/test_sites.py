"""Settings that real sites have, on a private Slurm whose nodes have 2 and 6 CPUs."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import MARATHON, assert_same_results, marathon, table, write
from machines import Network, tool
from slurm import Cluster

CONFIG = 'trials = 100; measured = 10; games = ("mnk", "connect4"); agents = ("greedy", "random");'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Every machine has Docker's bridge, with one address that leads nowhere."""
    with Network(tmp_path_factory.mktemp("site"), shared=tmp_path_factory.getbasetemp()) as network:
        for machine in network.machines:
            machine.shell(
                "ip link add docker0 type veth peer name docker0-end\n"
                "ip addr add 172.17.0.1/16 dev docker0\n"
                "ip link set docker0 up; ip link set docker0-end up"
            )
        yield Cluster(network, cpus_of_node2=6)


@pytest.fixture(autouse=True)
def config(in_an_empty_folder):
    write("a.cfg", CONFIG)


def hosts_of(path="a.h5"):
    """Of a run that needed one launch, and played as one process does."""
    marathon("run", "a.cfg", "-o", "here.h5", "--workers", 0)
    assert_same_results(path, "here.h5")
    (hosts,) = table(path, "run").hosts
    return sorted(hosts.splitlines())


@pytest.mark.parametrize(
    "setting", ["btl_tcp_if_exclude = lo,docker0", "btl_tcp_if_exclude=127.0.0.1/8,sppp"]
)
def test_interfaces_may_be_excluded_in_a_file(site, tmp_path, setting):
    write(".openmpi/mca-params.conf", f"# for containers\n{setting}\n")
    words = ["env", f"HOME={tmp_path}", MARATHON, "run", "a.cfg", "--workers", 2, "--quiet"]
    assert site.head.run(*words).stderr == ""
    assert hosts_of() == ["head 2"]


def test_a_filter_for_squeue_does_not_hide_the_time_limit(site):
    setup = write("setup.sh", "set -x")
    filters = ["SQUEUE_PARTITION=other", "SQUEUE_STATES=PENDING"]
    number = site.submit("a.cfg", "--setup", setup, "--", "--time=10", env=filters)
    assert " --for 4" in site.finish(number, "COMPLETED")


def test_a_setup_and_the_patience_reach_the_job(site):
    lines = ["#SBATCH --comment=mine", "set -ex", "cd /; set -- other words", "echo loaded"]
    setup = write("my setup.sh", "\ufeff" + "\r\n".join(lines))
    number = site.submit("a.cfg", "--setup", setup, "--patience", "1m30s")
    said = site.finish(number, "COMPLETED")
    assert "\nloaded\n" in said and " --patience=1m30s" in said
    assert site.job(number)["Comment"] == "mine" and hosts_of() == ["node1 1"]


def test_a_step_gets_a_worker_for_each_of_its_own_cpus(site):
    site.run_script(f"srun -N1 -n1 -c3 --exact -w node2 '{MARATHON}' run a.cfg", tasks=8)
    assert hosts_of() == ["node2 3"]


def test_a_lone_rank_gets_a_worker_for_each_of_its_cpus(site):
    site.head.run("srun", "--mpi=pmix", "-n1", "-c4", MARATHON, "run", "a.cfg")
    assert hosts_of() == ["node2 4"]


# Slurm 23.11 reads SLURM_CPUS_PER_TASK as 22.05 reads SRUN_CPUS_PER_TASK.
@pytest.mark.parametrize(
    "options, setup",
    [
        ("--ntasks=8 --cpus-per-task=1", "export SRUN_CPUS_PER_TASK=1"),
        ("--ntasks=4 --cpus-per-task=2", "true"),
        ("--ntasks=8 --export=NONE", "true"),
    ],
)
def test_every_cpu_of_a_job_gets_a_worker(site, options, setup):
    number = site.submit("a.cfg", "--setup", write("setup.sh", setup), "--", *options.split())
    assert "launching again" not in site.finish(number, "COMPLETED")
    assert hosts_of() == ["node1 2", "node2 6"]
    assert sorted(table("a.h5", "run/machines").host) == ["node1", "node2"]


def test_a_node_with_one_cpu_plays_beside_the_master(site):
    site.finish(site.submit("a.cfg", "--", "--nodes=2", "--ntasks=2"), "COMPLETED")
    assert hosts_of() == ["node1 1", "node2 1"]


@pytest.mark.parametrize("plugin", ["none", "pmix", "pmi2"])
def test_a_shell_that_holds_all_the_cpus_can_start_a_run(site, plugin):
    shell = f"srun --mpi={plugin} -N2 -n8 --pty bash run.sh"
    write("run.sh", f'[ "$SLURM_PROCID" != 0 ] || "{MARATHON}" run a.cfg')
    site.head.run(tool("script"), "--quiet", "--return", "--command", shell, "/dev/null")
    assert hosts_of() == ["node1 2", "node2 6"]


def test_a_low_limit_on_open_files_is_raised():
    words = ["sh", "-c", 'ulimit -Sn 24; exec "$0" run a.cfg --workers 20 --quiet', MARATHON]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0 and hosts_of()[0].endswith(" 20"), done.stderr


def test_a_launch_that_never_starts_shows_the_words_of_mpi_once_and_a_remedy():
    said = marathon("run", "a.cfg", code=1, env={"OMPI_MCA_pml": "misspelt"}).stderr
    assert "misspelt" in said.partition("mpirun said:")[2]
    assert said.count("misspelt") <= 4 and "remedy: correct the OMPI_MCA_ variables" in said


def test_a_slow_start_gets_more_time_on_a_retry():
    """With this patience, the first launch has 11.5 s."""
    write("mpirun", '#!/bin/sh\nsleep 13\nexec mpirun "$@"\n').chmod(0o755)
    said = marathon("run", "a.cfg", "--patience", 1, env={"MARATHON_MPIRUN": "./mpirun"}).stderr
    assert "did not start (mpirun fell silent)" in said


def test_each_launch_records_its_machines():
    marathon("run", "a.cfg", "--workers", 2, env={"MARATHON_CPU": "portable"})
    write("a.cfg", CONFIG.replace("100", "200"))
    marathon("run", "a.cfg", "--workers", 0)
    machines = table("a.h5", "run/machines")
    bench = json.loads(marathon("bench", "mnk", "--seconds", 0.01, "--format", "json").stdout)
    assert list(machines.launch) == [0, 1]
    assert list(machines.vector_path) == ["portable", bench["cpu"]]
    assert set(machines.host) == {os.uname().nodename}
    assert machines.processor[0] in Path("/proc/cpuinfo").read_text() + os.uname().machine
    assert re.search(r"(GCC|Clang) \d+\.\d+", machines.compiler[0])
    version = subprocess.check_output(["mpirun", "--version"], text=True).split()[3]
    assert machines.processor[0] and list(machines.mpi) == [f"Open MPI v{version}"] * 2


def test_a_shell_from_salloc_on_the_login_node_can_start_a_run(site):
    site.head.run("salloc", "-N2", "-n8", MARATHON, "run", "a.cfg")
    assert hosts_of() == ["node1 2", "node2 6"]
