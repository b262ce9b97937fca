"""A private Slurm with two nodes, on the machines of a Network."""

import re
import subprocess
from pathlib import Path

from harness import MARATHON, wait_until, write
from machines import tool

SLURM_CONF = """
ClusterName=test
SlurmctldHost=head
SlurmUser=root
AuthType=auth/munge
AuthInfo=cred_expire=5
StateSaveLocation=/run/slurm
SlurmdSpoolDir=/run/slurm
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
NodeName=node1 CPUs=2
NodeName=node2 CPUs={cpus}
PartitionName=all Nodes=ALL Default=YES MaxTime=INFINITE
"""


class Cluster:
    def __init__(self, network, cpus_of_node2=2):
        self.network, self.head, folder = network, network.head, network.folder
        daemons = {name: tool(name) for name in ["mungekey", "munged", "slurmctld", "slurmd"]}
        subprocess.run([daemons["mungekey"], "--create", "--keyfile", folder / "munge"], check=True)
        write(folder / "slurm.conf", SLURM_CONF.format(folder=folder, cpus=cpus_of_node2))
        for machine in network.machines:
            # Nothing of a real cluster's job or settings may reach this one.
            machine.env = {
                name: value
                for name, value in machine.env.items()
                if not name.startswith(("SLURM_", "SBATCH_", "SQUEUE_"))
            }
            machine.env.update(SLURM_CONF=str(folder / "slurm.conf"), MARATHON=str(MARATHON))
            machine.shell(
                "mkdir /run/munge /run/slurm\n"
                f"{daemons['munged']} --force --key-file={folder}/munge --seed-file=/run/munge/seed"
                " --log-file=/run/munge/log\n"
                f"{daemons['slurmctld' if machine is self.head else 'slurmd']}"
            )
            if machine is self.head:
                wait_until(lambda: ":6817 " in machine.shell("ss -Hltn"), "slurmctld listens")
        wait_until(lambda: self.head.shell("sinfo -ho '%t %D'") == "idle 2\n", "both nodes are idle")

    def submit(self, *words, env=()):
        said = self.head.run("env", *env, MARATHON, "submit", *words).stdout
        return re.search(r"Submitted batch job (\d+)", said)[1]

    def job(self, number):
        return dict(re.findall(r"(\w+)=(\S*)", self.head.shell(f"scontrol show job {number}")))

    def wait_for_all(self):
        wait_until(lambda: not self.head.shell("squeue --noheader | grep . && sleep 0.5; true"), "no job is left", 120)

    def finish(self, number, state, killed=False):
        self.wait_for_all()
        assert self.job(number)["JobState"] == state, log(number)
        if killed:
            self.clear_open_mpi_folders()
        self.network.assert_nothing_is_left()
        return log(number)

    def clear_open_mpi_folders(self):
        """A killed daemon leaves its own, which may hold addresses but no shared memory."""
        self.network.wait_until_idle()
        for node in self.network.nodes:
            for folder in node.litter():
                if re.fullmatch(r"/tmp/(ompi|prte|prted|prterun)\.[\w.]+", folder):
                    assert node.shell(f"find {folder} -type f -size +1024c") == ""
                    node.shell(f"rm -r {folder}")

    def run_script(self, *commands, tasks=3):
        """As one job on both nodes."""
        script = write("script.sh", "#!/bin/sh\n" + "\n".join(commands) + "\n")
        words = ["sbatch", "--parsable", "--nodes=2", f"--ntasks={tasks}", script]
        number = self.head.run(*words).stdout.strip()
        self.wait_for_all()
        return log(number)


def log(number):
    path = Path(f"slurm-{number}.out")
    return path.read_text() if path.exists() else ""
