"""Input in the forms that other tools and papers give it reads as the clean form does."""

import pytest
from harness import ROOT, marathon, table, write

GAMES = ["Alpha,64,60.4,0", "Beta,42,21.3,1", "Gamma,121,1107.5,0", "Delta,9,7.6,1"]


@pytest.mark.parametrize(
    "heading, numbers", [("Unnamed: 0", [0, 5, 6, 9]), ("index", [3, 1, 0, 2]), ("No.", [1, 2, 3, 4])]
)
def test_row_numbers_are_no_concept(heading, numbers):
    clean = marathon("distance", write("t.csv", "\n".join(["Game,A,B,C", *GAMES])), "--format", "csv")
    rows = [f"{number},{game}" for number, game in zip(numbers, GAMES)]
    done = marathon("distance", write("t.csv", "\n".join([f"{heading},Game,A,B,C", *rows])), "--format", "csv")
    assert done.stdout == clean.stdout and clean.stderr == ""
    assert f'left out the column "{heading}"' in done.stderr
    assert 'column 2, "Game", for the games\' names' in done.stderr


def test_a_doubtful_column_is_named():
    rows = [f"{number},{game}" for number, game in zip([1990, 1850, 2001, 1990], GAMES)]
    done = marathon("distance", write("t.csv", "\n".join(["Year,Game,A,B,C", *rows])))
    assert '"Year" for a concept' in done.stderr


@pytest.mark.parametrize(
    "game, joined, spaced", [("reversi", "F5d6C3", "f5 d6 c3"), ("connect4", "4453", "4 4 5 3")]
)
def test_moves_may_be_joined(game, joined, spaced):
    divide = ["perft", game, 2, "--divide", "--moves"]
    assert marathon(*divide, joined).stdout == marathon(*divide, spaced).stdout
    write("book.txt", joined + "\n")
    config = f'trials = 2; keep = "moves"; games = "{game}"; agents = ("random", "greedy"); openings = "book.txt";'
    marathon("run", write("a.cfg", config), "--workers", 0)
    assert table("a.h5", "trials").moves.str.startswith(spaced).all()


def test_joined_moves_need_one_reading():
    perft = ["perft", "connect4:width=12,height=4", 1, "--moves"]
    assert "several ways; put spaces" in marathon(*perft, "112", code=2).stderr
    assert "put spaces" in marathon(*perft, "33333", code=2).stderr
    assert "not a legal move" in marathon(*perft, "44 5", code=2).stderr


def myogo_score(words):
    moves = "play black a1さ\nplay white b1か\nplay black c1な\nshowboard\n"
    game = f"myogo:size=4,min_len=2,blocks=0,words={write('words.txt', words)}"
    shown = marathon("engine", game, "random", "--protocol", "gtp", stdin=moves).stdout
    return [line for line in shown.splitlines() if "Score" in line]


@pytest.mark.parametrize(
    "words",
    [
        "level\treading\n5\tさかな\n4\tさか\n",
        "word,Reading,Level\n魚,さかな,N5\n,さか,N4\n",
        '"reading";"meaning";"level"\n"さかな";"fish; seafood";5\n"さか";a steep slope;4\n',
    ],
)
def test_a_header_says_where_a_word_lists_columns_are(words):
    assert myogo_score(words) == myogo_score("さかな\t5\nさか\t4\n") != myogo_score("さか\t4\n")


def test_a_whole_number_or_placeholder_may_sweep_0_and_1():
    rules = (ROOT / "conf/rules/connect4.rules").read_text()
    write("mine.rules", rules.replace("[PARAMETERS]", "[PARAMETERS]\nlevel=0, 0..1"))
    config = f"""games = ({{ game = "rules"; file = "mine.rules"; width = 4; level = [0,1]; }});
        agents = ({{ algorithm = "external"; command = "{ROOT}/conf/external/agent.py";
                     options = ["Level={{level}}"]; level = [0,1]; }}); trials = 2; measured = 0;"""
    marathon("run", write("a.cfg", config), "--workers", 0)
    assert len(table("a.h5", "variants")) == len(table("a.h5", "agents")) == 2


def test_the_fields_other_names_lead_to_ours():
    assert 'did you mean "reversi"' in marathon("match", "Othello", "uct", "random", code=2).stderr
    assert 'did you mean "uct"' in marathon("match", "reversi", "mcts", "random", code=2).stderr
