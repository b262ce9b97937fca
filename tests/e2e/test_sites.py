"""Settings that real sites have, on a private Slurm whose nodes have 2 and 6 CPUs."""

import pytest
from harness import MARATHON, assert_same_results, marathon, table, write
from machines import Network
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
