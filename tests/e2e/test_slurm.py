"""`marathon submit`, the scripts of jobs/, mpirun and srun, on a private Slurm with two nodes."""

import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from engines import installed
from harness import MARATHON, ROOT, assert_same_results, marathon, table, wait_until, write
from machines import Network, SlowExperiment
from running import files, send, status, trials_done, wait_for_play
from slurm import Cluster, log

CONFIG = 'trials = 100; measured = 10; games = ("mnk", "connect4"); agents = ("greedy", "random");'
TUNING = """games = ("mnk"); agents = ("uct:playouts=5");
tune = { parameters = { c = [0, 3]; }; trials = 400; rounds = 2; };"""


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("slurm"), shared=tmp_path_factory.getbasetemp()) as network:
        yield Cluster(network)


@pytest.fixture
def cluster(slurm):
    yield slurm
    slurm.head.run("scancel", "--partition=all")
    slurm.wait_for_all()


def assert_played_as_here(config, *outputs):
    marathon("run", config, "-o", "here.h5", "--workers", 0)
    for output in outputs:
        assert_same_results(output, "here.h5")


def test_a_job_stops_before_its_limit_and_requeues_itself_until_done(cluster):
    slow = SlowExperiment(Path.cwd())
    number = cluster.submit(slow.config, "--", "--ntasks", 3, "--time=1")
    wait_for_play("slow.h5")
    assert re.search(r"Workers: +3\n", status("slow.h5")) and "node2" in status("slow.h5")
    assert "in use" in cluster.head.marathon("submit", slow.config, code=2).stderr
    wait_until(lambda: "Requeueing" in log(number), "the first turn is over", 90)
    slow.hurry()
    said = cluster.finish(number, "COMPLETED")
    assert cluster.job(number)["Restarts"] == "1" and "TIME LIMIT" not in said
    assert "turn 2" in said and "are stored already" in said
    assert_same_results("slow.h5", slow.unbroken())


def test_an_engine_test_reaches_its_verdict_on_two_hosts_through_a_requeue(cluster):
    installed("stockfish")
    marathon("init", "sprt")
    text = Path("sprt.cfg").read_text().replace('"1+0.01";', '"0.3+0.01"; clock_margin = 20000;')
    number = cluster.submit(write("sprt.cfg", text), "--", "--ntasks=3", "--time=2-00:00:00")
    wait_for_play("sprt.h5")
    cluster.head.run("scancel", "--batch", "--signal=USR1", number)
    wait_until(lambda: "Requeueing" in log(number), "the first turn is over")
    assert "H1 is accepted" in cluster.finish(number, "COMPLETED")
    trials, hosts = table("sprt.h5", "trials"), table("sprt.h5", "run/host_tallies")
    assert cluster.job(number)["Restarts"] == "1" and set(trials.end) <= {0, 8}
    assert set(hosts.host) == {"node1", "node2"} and hosts.trials.sum() >= len(trials)
    assert marathon("export", "sprt.h5").stdout.count('[TimeControl "0.3+0.01"]') == len(trials)


def test_larger_tables_on_two_nodes_give_the_file_that_one_process_does(cluster):
    games = 'games = ("hearts", "pig:players=7,target=10", "leduc");'
    config = write("a.cfg", f'{games} agents = ("mc:playouts=2", "random"); measured = 0;')
    cluster.finish(cluster.submit(config, "--", "--ntasks=3"), "COMPLETED")
    marathon("run", config, "-o", "alone.h5", "--workers", 0)
    assert_same_results("a.h5", "alone.h5")


def test_a_turn_without_progress_is_the_last(cluster):
    config = write("a.cfg", 'games = ("hex"); agents = ("mc:playouts=1e9", "random");')
    number = cluster.submit(config, "--", "--time=2-00:00:00")
    wait_until(lambda: "Workers:" in status("a.h5"), "it plays")
    cluster.head.run("scancel", "--batch", "--signal=USR1", number)
    assert "finished no trial" in cluster.finish(number, "FAILED")
    assert cluster.job(number)["Restarts"] == "0"


def test_a_cancelled_job_keeps_its_work_and_stays_cancelled(cluster):
    number = cluster.submit(SlowExperiment(Path.cwd()).config, "--", "--ntasks=3")
    wait_for_play("slow.h5")
    seen = trials_done("slow.h5")
    cluster.head.run("scancel", number)
    assert "Requeueing" not in cluster.finish(number, "CANCELLED", killed=True)
    assert "stopped" in status("slow.h5") and trials_done("slow.h5") >= seen


def test_a_job_outlives_the_daemon_of_a_node(cluster):
    slow = SlowExperiment(Path.cwd())
    number = cluster.submit(slow.config, "--", "--ntasks=3")
    wait_for_play("slow.h5")
    for daemon in cluster.network.node2.processes("orted", "prted"):
        send(daemon, signal.SIGKILL)
    wait_until(lambda: "launching again" in log(number), "the loss is seen")
    slow.hurry()
    cluster.finish(number, "COMPLETED", killed=True)
    assert_same_results("slow.h5", slow.unbroken())


def test_any_path_and_option_survive_the_script(cluster):
    name = """my 'odd' "$HOME" `id` \\ #1; %j é"""
    config = write(f"{name}/{name}.cfg", CONFIG)
    comment = """a 'b' "c" \\ #d"""
    words = ["submit", config, "-o", f"{name}/out $1.h5", "--dry-run", "--", "--comment", comment]
    script = write("job.sh", marathon(*words).stdout)
    assert list(Path(name).iterdir()) == [config]
    number = cluster.head.run("sbatch", "--parsable", script).stdout.strip()
    assert "WARNING" not in cluster.finish(number, "COMPLETED")
    assert cluster.head.shell(f"squeue -h -t all -j {number} -o '%j|%k'") == f"out $1|{comment}\n"
    assert_played_as_here(config, f"{name}/out $1.h5")
    said = cluster.head.marathon("submit", config, "-o", "here.h5")
    assert "Nothing is left" in said.stderr and said.stdout == ""
    assert "partition" in cluster.head.marathon("submit", config, "--", "-p", "none", code=1).stderr


def test_a_config_with_tune_is_tuned(cluster):
    config = write("t.cfg", TUNING)
    answer = marathon("tune", config, "-o", "here.h5", "--workers", 0).stdout
    assert answer in cluster.finish(cluster.submit(config), "COMPLETED")
    assert_same_results("t.h5", "here.h5")
    assert "Nothing is left" in cluster.head.marathon("submit", config).stderr


def test_a_job_array_plays_shards_and_merges_them(cluster):
    cluster.head.run(ROOT / "jobs/array.sh", write("a.cfg", CONFIG), "all.h5", 2, "--time=5")
    cluster.wait_for_all()
    assert files() == ["all.h5", "all.part-1.h5", "all.part-2.h5"]
    assert (table("all.part-1.h5", "matches").trials > 0).sum() == 1
    assert_played_as_here("a.cfg", "all.h5")


def test_a_job_array_plays_only_what_its_output_lacks(cluster):
    marathon("run", write("a.cfg", CONFIG), "-o", "all.h5", "--workers", 0)
    write("a.cfg", CONFIG.replace('("mnk"', '("hex:size=3", "mnk"'))
    cluster.head.run(ROOT / "jobs/array.sh", "a.cfg", "all.h5", 2, "--time=5")
    cluster.wait_for_all()
    logs = "".join(path.read_text() for path in Path().glob("slurm-*.out"))
    assert re.findall(r"Playing (\d+) trials", logs) == ["100"]
    assert_played_as_here("a.cfg", "all.h5")


def test_mpirun_and_srun_start_one_run_and_plain_srun_is_refused(cluster):
    run = f"{shlex.quote(str(MARATHON))} run {write('a.cfg', CONFIG)} --quiet -o"
    said = cluster.run_script(
        f"mpirun --bind-to none {run} mpirun.h5; echo mpirun: $?",
        f"srun --mpi=pmix {run} srun.h5; echo srun: $?",
        f"srun {run} plain.h5; echo plain: $?",
    )
    assert re.findall(r"^\w+: \d+$", said, re.M) == ["mpirun: 0", "srun: 0", "plain: 2"], said
    assert "\x1b" not in said and "-" * 50 not in said, "neither colour nor a warning of Open MPI's"
    assert said.count("use srun --mpi=pmix") == 1 and files() == ["mpirun.h5", "srun.h5"]
    for output in files():
        assert table(output, "run").ranks.tolist() == [3]
    assert_played_as_here("a.cfg", *files())


def mock(name, commands):
    write(f"bin/{name}", f'#!/bin/sh\necho {name} "$@" >>calls\n{commands}\n').chmod(0o755)


@pytest.mark.parametrize(
    "end, run, seconds",
    [
        ("$(($(date +%s) + 28800))", "exit 85", range(28600, 28621)),
        ("$(($(date +%s) + 2))", "exec sleep 100", [3]),  # it overruns while writing the file
        ("NONE", "exit 85", [None]),
    ],
)
def test_the_script_requeues_its_own_task_in_time_whatever_the_limit(end, run, seconds):
    mock("squeue", f"echo {end}")
    mock("scontrol", "")
    mock("marathon", f'[ "$1" = status ] && echo Trials: "$(wc -l <calls)" || {run}')
    task = {"SLURM_JOB_ID": "7", "SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "3"}
    words = ["bash", ROOT / "jobs/job.sbatch", "--shards", "3", "a.cfg", "a.h5"]
    env = {**task, "PATH": f"{Path.cwd()}/bin:/usr/bin:/bin"}
    assert subprocess.run(words, env=env, timeout=30).returncode == 85
    calls = Path("calls").read_text()
    found = re.search(r"run a.cfg --output a.part-3.h5 (?:--for (\d+)s )?--shard 3/3\n", calls)
    assert (found[1] and int(found[1])) in seconds and calls.endswith("scontrol requeue 7_3\n")


def test_the_script_does_not_take_no_answer_for_no_limit():
    mock("squeue", "")
    mock("sleep", "")
    mock("marathon", "")
    env = {"SLURM_JOB_ID": "7", "PATH": f"{Path.cwd()}/bin:/usr/bin:/bin"}
    words = ["bash", ROOT / "jobs/job.sbatch", "a.cfg", "a.h5"]
    done = subprocess.run(words, env=env, capture_output=True, text=True)
    assert done.returncode == 1 and "does not tell the job's time limit" in done.stderr
    assert "marathon run" not in Path("calls").read_text()


def test_a_turn_that_only_saves_moves_is_requeued():
    mock("squeue", "echo NONE")
    mock("scontrol", "")
    saved = 'printf "Trials: 0\\nUnder way: 1 trial, saved after $(wc -l <calls) moves in all\\n"'
    mock("marathon", f'[ "$1" = status ] && {saved} || exit 85')
    env = {"SLURM_JOB_ID": "7", "PATH": f"{Path.cwd()}/bin:/usr/bin:/bin"}
    subprocess.run(["bash", ROOT / "jobs/job.sbatch", "a.cfg", "a.h5"], env=env)
    assert Path("calls").read_text().endswith("scontrol requeue 7\n")


def test_the_script_refuses_to_begin_afresh_in_every_turn():
    words = ["bash", ROOT / "jobs/job.sbatch", "a.cfg", "a.h5", "--quiet", "--fresh"]
    mock("squeue", "echo NONE")
    env = {"SLURM_JOB_ID": "7", "PATH": f"{Path.cwd()}/bin:/usr/bin:/bin"}
    done = subprocess.run(words, env=env, capture_output=True, text=True)
    assert done.returncode == 2 and "each turn would begin again" in done.stderr


@pytest.mark.parametrize(
    "config, words, message",
    [
        (CONFIG.replace("greedy", "gredy"), [], "a.cfg:1: "),
        (CONFIG, ["-o", "no/folder.h5"], "no/folder.h5"),
        (CONFIG, ["--", "--array=1-4"], "jobs/array.sh"),
        (CONFIG, ["--", "--comment=a\nb"], "line break"),
        (CONFIG, ["--", "b.cfg"], "expected an option"),
        (CONFIG, ["--", "-n1", ":", "-n2"], "heterogeneous job"),
        (CONFIG, ["--patience", "soon"], "--patience must be a time"),
        (CONFIG, ["--setup", "none.sh"], "none.sh"),
        (CONFIG, ["--setup", "a.cfg"], "bash cannot read a.cfg"),
    ],
)
def test_what_the_job_would_refuse_is_refused_at_once(config, words, message):
    done = marathon("submit", write("a.cfg", config), "--dry-run", *words, code=2)
    assert message in done.stderr and done.stdout == "" and files() == []


def test_a_missing_sbatch_is_named():
    done = marathon("submit", write("a.cfg", CONFIG), env={"PATH": "/nowhere"}, code=1)
    assert "cannot start sbatch" in done.stderr
