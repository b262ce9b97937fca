"""Every kind of text file goes through one reader, so the same holds for each."""

import os
from pathlib import Path

import pytest
from harness import ROOT, marathon, table, write

CONFIG = 'trials = 2;\ngames = "connect4";\nagents = ("random", "greedy");\n'
TABLE = "game,p,q\nMłynek,1,0\nTic Tac,0,1\nGo,1,1\n"
WORDS = "さかな 5\nたまご 4\n"
PROBLEM = '{"field": ["####..####", "###...####", "####.#####"], "queue": "T"}\n'

# For each kind: a command, in which {} is the file, and a file for it.
KINDS = {
    "config": ("check {}", CONFIG),
    "openings": ("check book.cfg", "4 4\n1 7 # wide\n"),
    "hosts": ("match mnk random greedy --trials 2 -q --hosts {}", "localhost slots=1\n"),
    "rules": ("perft rules:file={} 2", (ROOT / "conf/rules/hanoi.rules").read_text()),
    "words": ("perft myogo:words={},blocks=0 1", WORDS),
    "table": ("distance {} --format csv", TABLE),
    "problems": ("tspin features {}", PROBLEM),
}


def read(kind, path, code=0):
    write("book.cfg", f'{CONFIG}openings = "{path}";\n')
    return marathon(*KINDS[kind][0].format(path).split(), code=code, timeout=60)


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_from_a_web_page_saved_on_windows_reads_as_a_clean_one(kind):
    text = KINDS[kind][1]
    Path("file").write_bytes(text.replace(" ", "\u00a0").replace("\n", "\r\n").encode("utf-16"))
    saved = read(kind, "file")
    assert "UTF-8" not in saved.stderr
    if kind in ("table", "problems"):  # the others print times
        assert saved.stdout == read(kind, write("file", text)).stdout


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_file_is_called_empty_and_an_endless_one_is_refused(kind):
    assert "file: the file is empty" in read(kind, write("file", ""), code=2).stderr
    assert "cannot read /dev/zero: it is a device" in read(kind, "/dev/zero", code=2).stderr


def test_a_no_break_space_may_join_the_words_of_a_name_in_a_rule_file():
    joined = write("joined.rules", KINDS["rules"][1].replace("slot", "peg\u00a0slot"))
    assert marathon("perft", f"rules:file={joined}", 3).stdout.split()[-1] == "16"


def test_an_empty_results_file_is_called_empty():
    assert "it is empty" in marathon("report", write("a.h5", ""), code=2).stderr


def test_a_file_past_the_limit_is_refused():
    os.truncate(write("huge.cfg", ""), 2**30 + 1)
    assert "more than 1 GiB" in marathon("check", "huge.cfg", code=2).stderr


def test_a_plugin_must_be_a_file():
    assert "the file is empty" in marathon("list", "games", "--plugin", write("a.so", ""), code=2).stderr
    os.mkfifo("pipe.so")
    for path in "/dev/zero", "pipe.so":
        done = marathon("list", "games", "--plugin", path, code=2, timeout=60)
        assert f"cannot read {path}: it is a device or a pipe" in done.stderr


def test_a_config_comes_through_a_pipe_and_keeps_its_strings():
    config = CONFIG.replace('"greedy"', '{algorithm = "greedy"; name = "No\u00a01";}')
    config = config.replace("connect4", "connect4\u00a0:\u00a0width=6")
    marathon("run", "/dev/stdin", "-o", "out.h5", "--workers", 0, "-q", stdin=config)
    assert "No\u00a01" in table("out.h5", "agents").to_numpy()


def test_a_tables_second_encoding_is_announced_and_can_be_named():
    Path("t.csv").write_bytes(TABLE.encode("cp1250"))
    assumed = marathon("distance", "t.csv")
    assert "t.csv: this is not UTF-8, so it is read as Windows-1252" in assumed.stderr
    assert "--encoding" in assumed.stderr and "M³ynek" in assumed.stdout
    named = marathon("distance", "t.csv", "--encoding", "windows-1250")
    assert named.stderr == "" and "Młynek" in named.stdout


def test_a_word_lists_second_encoding_is_announced_once_and_can_be_named():
    def run(encoding, parameters=""):
        Path("w.tsv").write_bytes(WORDS.encode(encoding))
        games = f'{{game = "myogo:words=w.tsv{parameters}"; size = [4, 5];}}'
        config = write("c.cfg", f'trials = 2; games = {games}; agents = ("random", "greedy");')
        return marathon("run", config, "-o", f"{encoding}.h5", "--workers", 1).stderr

    assert run("shift_jis").count("w.tsv: this is not UTF-8, so it is read as CP932") == 1
    before = table("shift_jis.h5", "variants")
    assert "UTF-8" not in run("shift_jis", ",encoding=cp932")
    after = table("shift_jis.h5", "variants")
    assert list(after.identity) == list(before.identity) and "encoding" not in after
    assert "UTF-8" not in run("euc_jp", ",encoding=EUC-JP")
