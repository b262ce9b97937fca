"""Every table compiles, and fits one column. Needs the package texlive-latex-recommended."""

import re
import subprocess

import pytest
from harness import marathon, write

CONFIG = r"""
trials = 20; measured = 4; anchor = "random";
games = ( { game = "connect4"; width = [5, 6, 7]; }, "hex:size=4" );
agents = ( { name = "UCT with a long name & 100% [odd]_signs^~\\{µé}"; algorithm = "uct"; playouts = [4, 16]; },
           { name = "*Mine"; algorithm = "mc"; playouts = [4, 16, 64]; }, "random" );
"""
TABLES = ["wins", "matches", "variants", "concepts", "ratings", "ratings_overall", "cost", "design"]
REQUESTS = [
    [],
    *(["--table", name] for name in TABLES),
    ["--intervals"],
    ["--of", "*Mine", "--rows", "variant", "--columns", "playouts", "--intervals"],
    ["--table", "ratings_overall", "--select", "agent,elo", "--intervals"],
    ["--appendix"],
]


@pytest.mark.parametrize("size", ["10pt", "11pt"])
def test_every_table_fits_a_column(size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    marathon("run", write("paper.cfg", CONFIG), "--workers", 0)
    tables = [marathon("report", "paper.h5", *words, "--format", "booktabs").stdout for words in REQUESTS]
    preamble = rf"\documentclass[twocolumn,{size}]{{article}}\usepackage{{booktabs,graphicx}}"
    # Each \resizebox logs its table's own width, so that shrinking cannot hide a bad layout.
    logging = r"\let\shrink\resizebox\renewcommand\resizebox[3]{\shrink{#1}{#2}{\sbox0{#3}\typeout{WIDTH \the\wd0}\box0}}"
    write("paper.tex", preamble + logging + "\\begin{document}\n" + "\n".join(tables) + "\\end{document}\n")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull \\hbox" not in done.stdout
    widths = [float(width) for width in re.findall(r"WIDTH ([\d.]+)pt", done.stdout)]
    assert len(widths) >= len(REQUESTS) and max(widths) < 1.3 * 229.5
