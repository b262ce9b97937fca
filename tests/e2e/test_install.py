"""The three routes to an installed Marathon, and what comes with it."""

import gzip
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from harness import BUILD, MARATHON, ROOT, marathon, need, table, write

SMALL = 'trials = 4; games = ( "mnk" ); agents = ( "uct:playouts=10", "random" );\n'


def plain_environment():
    """A user's: outside the make that runs the tests, and with no installing set up."""
    inherited = ("MAKE", "MFLAGS", "PREFIX", "DESTDIR", "PYTHONPATH", "BUILD")
    return {name: value for name, value in os.environ.items() if not name.startswith(inherited)}


def run(*words, env=None, stdin=""):
    done = subprocess.run(
        list(map(str, words)),
        capture_output=True,
        text=True,
        input=stdin,
        timeout=600,
        env={**plain_environment(), **(env or {})},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def make(*words, env=None):
    return run("make", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *words, env=env).stdout


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def version():
    return marathon("--version").stdout.split()[1]


def use_installation(prefix, python_folder):
    """Plays over MPI with a plugin built by pkg-config, and reads the results in Python."""
    env = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/share/pkgconfig",
        "PYTHONPATH": str(python_folder),
    }
    assert f"{prefix}/include" in run("marathon", "init", "chomp", env=env).stdout
    assert run("pkg-config", "--modversion", "marathon", env=env).stdout.strip() == version()
    run("sh", "-c", "cc -shared -fPIC $(pkg-config --cflags marathon) chomp.c -o chomp.so", env=env)
    config = Path("chomp.cfg")
    config.write_text(config.read_text().replace("trials = 200", "trials = 4"))
    run("marathon", "run", config, "--workers", 2, env=env)
    assert list(table("chomp.h5", "matches").trials) == [4] * 6
    script = "import marathon as m; print(m.__file__, m.load('chomp.h5').matches.trials.sum())"
    done = run(sys.executable, "-B", "-c", script, env=env)
    assert done.stdout == f"{python_folder}/marathon/__init__.py 24\n"
    run("marathon", "init", "mcts", env=env)
    Path("mcts.cfg").write_text(Path("mcts.cfg").read_text().replace("trials = 200", "trials = 2"))
    script = "import marathon as m; print(m.run('mcts.cfg').matches.trials[0], m.game('hex').seats)"
    assert run(sys.executable, "-B", "-c", script, env=env).stdout == "2 2\n"

    programs = [path.name for path in BUILD.glob("marathon*") if not path.suffix]
    assert files_in(prefix / "bin") == sorted(programs)
    assert list(prefix.glob("share/man/man1/marathon.1*"))
    script = prefix / "share/bash-completion/completions/marathon"
    assert complete(script, ["marathon init chom\t"], env) == ["marathon init chomp"]
    for page in prefix.glob("share/doc/marathon/docs/**/*.md"):
        for link in re.findall(r"\]\(((?:\.\./)+(?:conf|jobs)/[^)#]*)", page.read_text()):
            assert (page.parent / link).exists()


def test_a_clone_installs_to_a_tree_that_can_be_moved(tmp_path):
    make("install", "PREFIX=/opt/marathon", f"DESTDIR={tmp_path}/a stage")
    assert all(name.startswith("opt/marathon/") for name in files_in(tmp_path / "a stage"))
    prefix = tmp_path / "moved"
    (tmp_path / "a stage/opt/marathon").rename(prefix)
    use_installation(prefix, prefix / "share/marathon/python")


def test_a_tarball_installs_without_git_and_outlives_its_sources(tmp_path):
    make("dist")
    with tarfile.open(BUILD / f"marathon-{version()}.tar.gz") as tarball:
        packed = {name.split("/", 1)[1] for name in tarball.getnames()}
    if (ROOT / ".git").exists():
        tracked = run("git", "-C", ROOT, "ls-files", "-z").stdout.split("\0")
        assert {name for name in tracked if (ROOT / name).is_file()} - packed == set()
    run("tar", "xf", BUILD / f"marathon-{version()}.tar.gz")
    sources, prefix = tmp_path / f"marathon-{version()}", tmp_path / "prefix"
    write(sources / "conf/mine/new.cfg", "# Not in any commit. It uses boards/a.txt.\n" + SMALL)
    write(sources / "conf/mine/boards/a.txt", "")
    write(sources / "conf/mine/new.h5", "a product")
    run("make", "-C", sources, "CFLAGS=-O0", "install", "dist", f"PREFIX={prefix}")
    repacked = run("tar", "tf", sources / f"build/marathon-{version()}.tar.gz").stdout.split("\n")
    added = {name.split("/", 1)[1] for name in repacked if name} - packed
    assert added == {"conf/mine/new.cfg", "conf/mine/boards/a.txt"}
    shutil.rmtree(sources)

    use_installation(prefix, prefix / "share/marathon/python")
    listing = run(prefix / "bin/marathon", "init", "--list").stdout
    assert re.search("^new +Not in any commit$", listing, re.M)
    run(prefix / "bin/marathon", "init", "new")
    assert Path("new.cfg").exists() and Path("boards/a.txt").exists()


def test_the_package_declares_what_it_needs_and_runs(tmp_path):
    need(shutil.which("dpkg-shlibdeps") and "CONDA_PREFIX" not in os.environ, "dpkg-dev")
    package = ROOT / make("deb").split("Wrote ")[1].splitlines()[0]
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    recommends = run("dpkg-deb", "--field", package, "Recommends").stdout
    for name in ("openmpi-bin", "libopenmpi", "libhdf5", "libconfig", "libc6"):
        assert name in depends
    assert "python3-h5py" in recommends and "xgboost" not in depends
    assert ("libxgboost" in recommends) == (BUILD / "marathon-tspin").exists()
    contents = run("dpkg-deb", "--contents", package).stdout.splitlines()
    assert {line.split()[1] for line in contents} == {"root/root"}

    root = tmp_path / "root"
    run("dpkg-deb", "--raw-extract", package, root)
    run("env", "-C", root, "md5sum", "--check", "DEBIAN/md5sums")
    assert "Permission is hereby granted" in (root / "usr/share/doc/marathon/copyright").read_text()
    page = gzip.decompress((root / "usr/share/man/man1/marathon.1.gz").read_bytes())
    assert page.decode() == marathon("manual").stdout
    use_installation(root / "usr", root / "usr/lib/python3/dist-packages")


def test_pip_installs_the_forward_model_without_mpi(tmp_path):
    need(all(map(importlib.util.find_spec, ["ensurepip", "wheel"])), "python3-venv and python3-wheel")
    run(sys.executable, "-m", "venv", "--system-site-packages", "venv")
    pip = ["venv/bin/python", "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-build-isolation", "--no-index", "--no-deps"]
    run(*pip, "wheel", *offline, ROOT, env={"MPICC": "false", "CFLAGS": "-O0"})
    (wheel,) = tmp_path.glob("marathon_games-*-py3-none-linux*.whl")
    run(*pip, "install", *offline, wheel)
    script = "import marathon as m; print(m.game('mnk').start().legal()[-1], m.load, m.__file__)"
    said = run("venv/bin/python", "-c", script).stdout
    assert said.startswith("8 <function load") and f"{tmp_path}/venv/" in said


def test_python_finds_the_module_in_the_home_folder(tmp_path):
    need(sys.prefix == sys.base_prefix, "a Python outside any virtual environment")
    home = {"HOME": str(tmp_path)}
    assert "PYTHONPATH" not in make("install", "PREFIX=~/.local", env=home)
    found = run(sys.executable, "-c", "import marathon; print(marathon.__file__)", env=home)
    assert found.stdout.startswith(f"{tmp_path}/.local/lib/")
    make("uninstall", "PREFIX=~/.local", env=home)
    assert files_in(tmp_path / ".local") == []


def test_the_hints_make_any_prefix_work_and_uninstalling_keeps_other_files(tmp_path):
    prefix = tmp_path / "Ann's [tools]"
    hints = re.findall("^  export .*", make("install", f"PREFIX={prefix}"), re.M)
    steps = ["pkg-config --exists marathon", f"{sys.executable} -c 'import marathon'"]
    steps += ["marathon init chomp | grep '^  cc ' | sh -e", "test -e chomp.so"]
    run("bash", "-ec", "\n".join(hints + steps))
    write(prefix / "share/marathon/conf/mine.cfg", SMALL)
    make("uninstall", f"PREFIX={prefix}")
    assert files_in(prefix) == ["share/marathon/conf/mine.cfg"]
    assert not (prefix / "share/doc/marathon").exists()


def test_the_starter_runs_as_init_says():
    assert "  marathon run starter.cfg\n" in marathon("init").stdout
    found = " ".join(marathon("run", "starter.cfg", "--workers", 0).stdout.split())
    assert list(table("starter.h5", "matches").trials) == [800] * 12
    assert "The least fair is hex" in found and "moving first is worth" in found


def test_every_example_is_described_and_passes_its_check(tmp_path, monkeypatch):
    examples = dict(line.split(None, 1) for line in marathon("init", "-l").stdout.splitlines())
    expected = [path.stem for path in ROOT.glob("conf/**/*.cfg")]
    expected += [path.name for path in [*ROOT.glob("conf/**/*.rules"), *ROOT.glob("jobs/*")]]
    in_python = [path.name for path in ROOT.glob("conf/games/*.py")]  # test_python_kit.py plays these
    assert sorted(examples) == sorted(expected + in_python)
    for name in expected:
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        steps = re.findall("^  (.*)", marathon("init", name).stdout, re.M)
        if not steps:
            copy, original = Path(name), ROOT / "jobs" / name
            assert copy.read_bytes() == original.read_bytes()
            assert os.access(copy, os.X_OK) == os.access(original, os.X_OK)
            continue
        assert steps[-1].startswith("marathon tune") == name.startswith("tune-")
        # A shard without matches leaves out the estimate, which takes seconds.
        script = "\n".join(steps[:-1]) + " --shard 9999/9999"
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "MARATHON_PYTHON": sys.executable}
        run("sh", "-ec", script, env=env)


def test_init_never_overwrites():
    write("chomp.c", "mine")
    assert "chomp.c is here already, and differs" in marathon("init", "chomp", code=2).stderr
    assert files_in(Path()) == ["chomp.c"] and Path("chomp.c").read_text() == "mine"
    Path("starter.cfg").symlink_to("nowhere")
    marathon("init", code=2)
    assert not Path("nowhere").exists()
    marathon("init", "hanoi")
    assert "hanoi.rules is here already." in marathon("init", "hanoi.rules").stdout


def test_init_says_what_is_wrong(tmp_path):
    assert 'did you mean "starter"?' in marathon("init", "stater", code=2).stderr
    assert "not both" in marathon("init", "--list", "starter", code=2).stderr
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(MARATHON, tmp_path / "bin")
    done = subprocess.run([alone, "init"], capture_output=True, text=True)
    assert done.returncode == 1 and f"no examples in {tmp_path}/share/marathon" in done.stderr


def command_names():
    names = re.findall(r"^  (\w+)  ", marathon("--help").stdout, re.M)
    parts = re.findall(r"^  (\w+)  ", marathon("tspin", "--help").stdout, re.M)
    assert "run" in names and "fit" in parts
    return names + [f"tspin {part}" for part in parts]


def test_the_man_page_renders_all_that_the_help_says():
    need(shutil.which("man"), "man")
    write("marathon.1", marathon("manual").stdout)
    env = {"MANWIDTH": "80", "LC_ALL": "C.UTF-8"}
    done = run("man", "--warnings=w", "-l", "marathon.1", env=env)
    assert done.stderr == ""
    page = "".join(done.stdout.split())
    for name in command_names():
        text = marathon(*name.split(), "--help").stdout
        text = re.sub(r"Usage:|Options:| \[OPTIONS\]", "", text)
        assert "".join(text.split()) in page, name
    assert "marathonrank" not in page and "85Stopped" in page and "size=11" in page


def test_the_man_page_names_every_variable_that_users_may_set():
    """Those that Marathon's processes pass to each other are macros, which this leaves out."""
    layers = ["apps", "base", "cli", "engines", "mpi", "results", "tourney"]
    code = "".join(path.read_text() for layer in layers for path in (ROOT / layer).rglob("*.c"))
    read = set(re.findall(r'^(?!#define).*"(MARATHON_[A-Z_]+)"', code, re.M))
    described = set(re.findall("MARATHON_[A-Z_]+", marathon("manual").stdout))
    assert read and read <= described, "describe it in cli/install/closing.roff"


def complete(script, lines, env=None):
    """What each line becomes when it is typed into an interactive bash."""
    typed = f"source {script}\n" + "".join(f"{line}\x01echo \n" for line in lines)
    env = {"INPUTRC": "/dev/null", "HISTFILE": "", "TERM": "xterm", **(env or {})}
    bash = ["setsid", "--wait", "bash", "--norc", "-i"]
    return run(*bash, stdin=typed, env=env).stdout.splitlines()


@pytest.fixture
def completion():
    return write("completion.bash", marathon("manual", "--format", "bash").stdout)


def test_completion_finishes_each_kind_of_word(completion):
    write("my games/nim.rules", "")
    write("budgets.cfg", "")
    expected = {
        "rep\to\t": "report",
        "help ru\t": "help run",
        "ran\t": "ran",
        "run bu\t--wo\t": "run budgets.cfg --workers",
        "run --workers bu\t": "run --workers bu",
        "run --fresh -o bu\tbu\t": "run --fresh -o budgets.cfg budgets.cfg",
        "merge a.h5 b.h5 bu\t": "merge a.h5 b.h5 budgets.cfg",
        "report x.h5 --format ma\t": "report x.h5 --format markdown",
        "report x.h5 --table wi\t": "report x.h5 --table wins",
        "report x.h5 --format=la\t": "report x.h5 --format=latex",
        "match --trials 4 conn\talph\tran\t": "match --trials 4 connect4 alphabeta random",
        "match hex:si\t5,sw\tt\tuc\t": "match hex:size=5,swap=true uct",
        "perft rules:fi\tmy\tn\t": "perft rules:file=my games/nim.rules",
        "bench hex --agent alph\t": "bench hex --agent alphabeta",
        "list algo\t": "list algorithms",
        "list yav\t": "list yavalath",
        "tspin ge\t--go\ttr\t": "tspin generate --goal triple",
    }
    lines = complete(completion, [f"marathon {typed}" for typed in expected])
    assert lines == [f"marathon {line}" for line in expected.values()]


def test_completion_offers_every_flag_of_every_command(completion):
    names = [name for name in command_names() if name != "tspin"]
    lines = complete(completion, [f"marathon {name} --\x1b*" for name in names])
    assert len(lines) == len(names)
    for name, line in zip(names, lines):
        flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", marathon(*name.split(), "-h").stdout, re.M)
        assert set(line.split()) == {"marathon", *name.split(), "--help", *flags}
