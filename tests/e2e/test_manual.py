"""Every link of the manual leads somewhere, and every guide's commands print what it shows.
docs/developing.md says how to write a guide."""

import contextlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT, as_if_idle, write
from machines import Network, start_ssh
from running import MPIRUN_ENV
from slurm import Cluster

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))
BLOCK = re.compile(r"^```(?P<info>.*)\n(?P<body>(?s:.*?))^```$", re.M)
COMMAND = re.compile(r"^\$ (?P<line>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.M)
NEXT = "\x1e"

# What differs from one run or machine to the next.
VARYING = [
    r"\d{4}-\d\d-\d\d[T ][\d:]+Z?",
    r"\b\d[\d.,]*( ?(ns|µs|ms)|s|m\d+s|h\d+m)\b",
    r"\b[\d.e-]+ (core-hours|[kMG]B)\b",
    r"(?<= on )\d+ workers?\b",
    r"(?<= with )\d+ ranks?\b",
    r"(?<=: )(about|more than|at least)\b",
]
# What only a slow machine prints.
PROGRESS = re.compile(r"^( *\d+%.* trials|Some trials were too long).*\n", re.M)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub names them."""
    found = []
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.M):
        text = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading)
        found.append(re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-"))
    counts = [found[:place].count(name) for place, name in enumerate(found)]
    return {f"{name}-{count}" if count else name for name, count in zip(found, counts)}


def links(page):
    """Those within the project, each with the file that it names and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        if not re.match(r"\w+:", link):
            yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_link_leads_to_a_file_and_a_heading():
    assert [(str(page), link) for page in PAGES for link in broken_links(page)] == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# `A` b: c\n[1](#a-b-c) [2](a.md#b) [3](b.md) `[4](c.md)`\n```\n# b\n```\n")
    assert broken_links(page) == ["a.md#b", "b.md"]


def test_the_readme_leads_to_every_page():
    reached = [ROOT / "README.md"]
    for page in reached:
        reached += {target for _, target, _ in links(page) if target in PAGES} - set(reached)
    assert [page for page in ROOT.glob("docs/**/*.md") if page not in reached] == []


def test_every_page_that_a_source_file_names_exists():
    folders = [path for path in ROOT.iterdir() if path.name not in (".git", "build", "node_modules")]
    words = ["grep", "-rIoE", r"\bdocs/[a-z0-9/-]+\.md", "--exclude-dir=__pycache__", *folders]
    mentions = subprocess.run(words, capture_output=True, text=True).stdout.splitlines()
    assert mentions and [m for m in mentions if not (ROOT / m.rpartition(":")[2]).exists()] == []


def is_as_shown(printed, shown):
    def steady(text):
        return " ".join(re.sub("|".join(VARYING), "#", PROGRESS.sub("", text)).split())

    parts = [re.escape(part.strip()) for part in steady(shown).split("...")]
    return re.fullmatch(".*".join(parts), steady(printed)) is not None


def test_output_may_differ_only_in_times_and_where_it_is_left_out():
    shown = "Playing 40 trials on 2 workers.\n...\n  uct  +120  4.6 µs\n"
    assert is_as_shown("Playing 40 trials on 1 worker.\nmore\n  uct +120  1.02 ms\n", shown)
    assert not is_as_shown("Playing 40 trials on 2 workers.\n  uct  +121  4.6 µs\n", shown)
    assert not is_as_shown(shown + "a warning\n", shown)


def script_of(text, after_a_block):
    """One shell runs the whole guide. Returns its script, and the commands as the page has them."""
    lines, commands = ["exec 2>&1"], []
    for block in BLOCK.finditer(text):
        if name := re.search(r"\bfile=(\S+)", block["info"]):
            lines.append(f"printf %s {shlex.quote(block['body'])} >{name[1]}")
        elif block["info"] == "console":
            for command in COMMAND.finditer(text, *block.span("body")):
                commands.append(command)
                lines += [command["line"], f'code=$?; printf "{NEXT}$code{NEXT}"; (exit $code)']
            lines.append(after_a_block)
    return "\n".join(lines), commands


@contextlib.contextmanager
def place_for(text, tmp_path_factory):
    """The words that start a command where the guide runs, and the environment there."""
    if "<!-- runs on a cluster -->" not in text:
        yield [], {**os.environ, **MPIRUN_ENV}
        return
    with Network(tmp_path_factory.mktemp("cluster"), shared=Path.cwd()) as network:
        start_ssh(network)
        Cluster(network)
        yield network.head.prefix(), network.head.env


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_prints_what_it_shows(guide, tmp_path_factory):
    text = guide.read_text(encoding="utf-8")
    with place_for(text, tmp_path_factory) as (prefix, env):
        wait_for_jobs = 'while [ -n "$(squeue --noheader)" ]; do sleep 0.5; done'
        script, commands = script_of(text, wait_for_jobs if prefix else "")
        write(".bin/python3", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n').chmod(0o755)
        path = f"{BUILD}:{Path.cwd()}/.bin:{env['PATH']}"
        done = subprocess.run(
            [*prefix, "bash", "-c", script],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            env={**env, "PATH": path, "PYTHONPATH": str(ROOT / "python"), "COLUMNS": "100"},
        )
    pieces = as_if_idle(done.stdout).split(NEXT)
    assert commands and len(pieces) == 2 * len(commands) + 1, done.stdout
    following = [command["line"] for command in commands[1:]] + [""]
    wrong = []
    for command, then, printed, code in zip(commands, following, pieces[::2], pieces[1::2]):
        assert code == "0" or then == "echo $?", f"$ {command['line']}\n{printed}exit {code}"
        if not is_as_shown(printed, command["shown"]):
            wrong.append((command, printed))
    if os.environ.get("UPDATE_GUIDES"):
        for command, printed in reversed(wrong):
            text = text[: command.start("shown")] + printed + text[command.end("shown") :]
        guide.write_text(text, encoding="utf-8")
    assert not wrong, "".join(f"\n$ {command['line']}\n{printed}" for command, printed in wrong)
