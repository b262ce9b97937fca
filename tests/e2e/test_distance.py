"""marathon distance, against the paper's figures and a second implementation in NumPy and SciPy."""

import io
import json
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest
from harness import data_path, marathon, table, write
from scipy.spatial import distance as scipy_distance

EXAMPLE = "game,p,q,r,s\nA,1,7,0,-3\nB,1,63,1,0\nC,0,15,1,1\n"
LUDII = "ludii/game_concept_matrix_allconcepts_new.csv"
IDS = "ludii/concept_ids.csv"
SVG = "{http://www.w3.org/2000/svg}"


def matrix(*words):
    text = marathon("distance", *words, "--format", "csv").stdout
    return pd.read_csv(io.StringIO(text), index_col=0, keep_default_na=False)


def records(*words):
    return pd.DataFrame(json.loads(marathon("distance", *words, "--format", "json").stdout))


def scaled(frame):
    frame = frame.fillna(0)
    frame = frame.loc[:, frame.nunique() > 1]
    frame = np.sign(frame) * np.log2(1 + frame.abs())
    return (frame - frame.min()) / (frame.max() - frame.min())


def cosines(points):
    return scipy_distance.squareform(scipy_distance.pdist(points, "cosine")) / 2


def play(games, output="run.h5", agents='"random"', more=""):
    config = f"""trials = 20; referee = {{ playouts = 4; }}; pairing = "self_play"; {more}
        games = ({games}); agents = ({agents});"""
    marathon("run", write("run.cfg", config), "-o", output, "--workers", 0)
    return output


def families(count, width=12):
    """Three families of games, each high on its own third of the concepts."""
    values = np.random.default_rng(1).random((count, width))
    for game in range(count):
        values[game, game % 3 :: 3] += 20
    pd.DataFrame(values).add_prefix("c").rename(lambda game: f"g{game}").to_csv("families.csv")
    return "families.csv"


@pytest.mark.parametrize(
    "metric, expected",
    {
        "cosine": (0.230592, 0.5, 0.129161),
        "euclidean": (0.781736, 0.881917, 0.623610),
        "manhattan": (2 / 3, 5 / 6, 1 / 2),
        "jaccard": (0.842105, 1, 0.574074),
        "jensen-shannon": (0.522985, 1, 0.200873),
    }.items(),
)
def test_the_worked_example(metric, expected):
    found = matrix(write("t.csv", EXAMPLE), "--metric", metric)
    assert list(found.index) == list(found.columns) == ["A", "B", "C"]
    assert found.values == pytest.approx(scipy_distance.squareform(expected), abs=1e-6)


def test_the_metrics_agree_with_scipy_on_a_wide_sparse_table():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.normal(2, 2, (20, 300)).clip(0) * (rng.random((20, 300)) < 0.4))
    frame.add_prefix("c").to_csv("t.csv")
    points = scaled(frame).values
    shares = points / points.sum(axis=1, keepdims=True)
    for metric, expected in {
        "cosine": scipy_distance.pdist(points, "cosine") / 2,
        "euclidean": scipy_distance.pdist(points) / np.sqrt(points.shape[1]),
        "manhattan": scipy_distance.pdist(points, "cityblock") / points.shape[1],
        "jaccard": scipy_distance.pdist(shares, lambda p, q: 1 - np.fmin(p, q).sum() / np.fmax(p, q).sum()),
        "jensen-shannon": scipy_distance.pdist(points, "jensenshannon") ** 2 / np.log(2),
    }.items():
        found = matrix("t.csv", "--metric", metric).values
        assert found == pytest.approx(scipy_distance.squareform(expected), abs=1e-10), metric


def test_weights_by_rarity():
    found = matrix(write("t.csv", EXAMPLE), "--weights", "rarity")
    assert found.A.B == pytest.approx(0.347757, abs=1e-6)


def test_categories_weigh_alike_or_are_left_out():
    games = write("t.csv", EXAMPLE.replace("game,p,q,r,s", ",1,2,3.0,4"))
    ids = write("ids.csv", "id,name,type\n1,p,End\n2.0,q,Play\n3,r,PLAY\n4,s,Play\n")
    weighed = matrix(games, ids, "--weights", "category", "--metric", "euclidean")
    assert weighed.A.C == pytest.approx(np.sqrt((1 + (1 / 9 + 1 + 1) / 3) / 2))
    assert matrix(games, "--ids", ids, "--without", "play,", "--metric", "manhattan").A.C == 1
    assert matrix(ids, games, "--without", "End", "--without", "q", "--metric", "manhattan").A.B == (
        pytest.approx(5 / 6)
    )
    assert 'did you mean "Play"' in marathon("distance", games, ids, "--without", "Plya", code=2).stderr
    assert "--ids" in marathon("distance", games, "--weights", "category", code=2).stderr
    assert "no concept" in marathon("distance", games, ids, "--without", "Rules", code=2).stderr


def test_a_table_of_games_with_ids_is_never_dropped_as_a_list_of_concepts():
    mine = write("mine.csv", "game,Balance,Completion\nA,0.5,1\nB,0.9,0.2\n")
    plain = matrix(mine, write("plain.csv", "name,Balance,Completion\nC,1,0.4\n"))
    numbered = matrix(mine, write("numbered.csv", "id,name,Balance,Completion\n7,C,1,0.4\n"))
    pd.testing.assert_frame_equal(numbered, plain)
    assert matrix(write("two.csv", "Id,name,Balance\n1,A,1\n9,B,1\n")).A.B == 0
    stray = write("stray.csv", "id,name,p\n7,C,1\n")
    assert "stray.csv: this list of ids names no" in marathon("distance", mine, stray, code=2).stderr


@pytest.mark.parametrize("metric, limit", [("cosine", 0.5), ("jaccard", 1), ("jensen-shannon", 1)])
def test_a_game_without_direction_is_far_from_all_but_its_like(metric, limit):
    found = matrix(write("t.csv", "game,p,q\nA,0,0\nB,,0\nC,1,2\n"), "--metric", metric)
    assert (found.A.B, found.A.C) == (0, limit)


def test_the_figures_of_ludiis_games():
    cosine, euclid = matrix(data_path(LUDII)), matrix(data_path(LUDII), "--metric", "euclidean")
    for one, other, expected in [
        ("Magic Square", "Rock-Paper-Scissors", (0.4029, 0.3031)),
        ("Tenjiku Shogi", "Chex", (0.1381, 0.3642)),
    ]:
        assert (cosine[one][other], euclid[one][other]) == pytest.approx(expected, abs=5e-5)
    rows, columns = np.triu_indices(1104, 1)
    c, e = cosine.values[rows, columns], euclid.values[rows, columns]
    assert np.corrcoef(c, e)[0, 1] == pytest.approx(0.7820, abs=5e-5)
    assert abs(np.median(c) - np.median(e)) == pytest.approx(0.1384, abs=5e-5)
    assert abs(c.max() - e.max()) == pytest.approx(0.0811, abs=5e-5)

    def pair(index):
        return {cosine.index[rows[index]], cosine.index[columns[index]]}

    def among_the_top(distances, names):
        return sum(bool(pair(index) & names) for index in np.argsort(distances)[-20:])

    assert pair(np.argmax(c - e)) == {"Magic Square", "Rock-Paper-Scissors"}
    assert pair(np.argmax(e - c)) == {"Taikyoku Shogi", "Kriegsspiel"}
    assert among_the_top(c, {"Rock-Paper-Scissors", "Morra", "Aksadyuta"}) == 20
    assert among_the_top(e, {"Beirut Chess", "Ultimate Chess", "Chex"}) == 3


def test_a_variant_is_placed_among_ludiis_games():
    play('"hex:swap=true", "reversi", "breakthrough", "kalah"')
    assert "--ids" in marathon("distance", "run.h5", data_path(LUDII), code=2).stderr
    words = "run.h5", data_path(LUDII), data_path(IDS), "--neighbours", 12, "--map", "map.svg"
    found = records(*words).set_index("game").filter(like="neighbour")
    assert list(found.index) == ["hex", "reversi", "breakthrough", "kalah"]
    for game, neighbours in found.iterrows():
        assert game.title() in set(neighbours)
    labels = {text.text for text in ElementTree.parse("map.svg").iter(f"{SVG}text")}
    assert set(found.index) <= labels


def test_results_files_are_measured_on_both_kinds_of_concept():
    play('"mnk", "connect4", "nim", "hex:size=4", "pig:target=10"', agents='"random", "greedy"')
    matches = table("run.h5", "matches")
    playout = table("run.h5", "concepts").drop(columns="match")
    static = table("run.h5", "static_concepts").set_index("variant")
    for chosen, words in (matches.agent_a >= 0, []), (matches.agent_a == 1, ["--where", "agent=greedy"]):
        means = playout[chosen].groupby(matches.variant).mean()
        expected = cosines(scaled(means.join(static).round(11)))
        assert matrix("run.h5", *words).values == pytest.approx(expected, abs=1e-6)


def test_files_are_compared_on_the_concepts_that_all_have():
    one = write("one.csv", "game,p,q,only\nA,1,7,5\nB,1,63,9\n")
    other = write("other.csv", "game,Q,p,empty\nA,15,0,\nC,3,1,\n")
    found = matrix(one, other)
    assert list(found.index) == ["A", "B", "A (other)", "C"]
    expected = cosines(scaled(pd.DataFrame([[1, 7], [1, 63], [0, 15], [1, 3]])))
    assert found.values == pytest.approx(expected)


def test_unmeasured_results_are_compared_by_their_static_concepts():
    done = marathon("distance", play('"mnk", "connect4", "kalah"', more="measured = 0;"))
    assert "only static concepts" in done.stderr
    assert records("run.h5").neighbour_1.tolist()[:2] == ["connect4", "mnk"]


@pytest.mark.parametrize("count", [6, 60, 2000])
def test_families_become_clusters_and_islands_of_the_map(count):
    found = records(families(count), "--neighbours", 1)
    family = np.arange(count) % 3
    assert found.cluster.nunique() == 3 and (found.groupby(family).cluster.nunique() == 1).all()
    gaps = scipy_distance.squareform(scipy_distance.pdist(found[["x", "y"]])) + 9 * np.eye(count)
    assert (family[gaps.argmin(axis=1)] == family).all()
    assert found[["x", "y"]].stack().between(0, 1).all()


def test_neighbours_and_what_sets_a_cluster_apart():
    distances = matrix(families(30))
    found = records("families.csv", "--near", "G4", "--neighbours", 5).iloc[0]
    assert list(found.filter(like="neighbour")) == list(distances.g4.sort_values().index[1:6])
    clusters = marathon("distance", "families.csv").stdout.split("\nCluster ")[1:]
    assert len(clusters) == 3
    for lines in map(str.splitlines, clusters):
        family = int(lines[0].split("around g")[1]) % 3
        traits = [int(line.split()[0][1:]) for line in lines[1:] if line.startswith("  c")]
        assert {trait % 3 for trait in traits[:4]} == {family}
    assert records("families.csv", "--clusters", 5).cluster.nunique() == 5
    assert 'did you mean "g14"' in marathon("distance", "families.csv", "--near", "g14x", code=2).stderr


def test_the_map_depends_on_the_seed_alone():
    first, again, other = (records(families(30), "--seed", seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.x.equals(other.x)


@pytest.mark.parametrize("rows", ["1,2", "1,2 2,1", "1,2 1,2", "1,2 2,1 3,3", "1,2 1,2 1,2 5,0"])
def test_a_few_games_get_distinct_places_unless_they_are_alike(rows):
    lines = [f"g{game},{row}" for game, row in enumerate(rows.split())]
    found = records(write("t.csv", "\n".join(["game,p,q", *lines])))
    assert found[["x", "y"]].stack().between(0, 1).all()
    assert len(found[["x", "y"]].round(2).drop_duplicates()) == len(set(rows.split()))
    assert "g" in marathon("distance", "t.csv").stdout


def test_names_stay_text():
    names = ["<script>alert(1)</script>", '=1+1 & "so"', "五目並べ, 15"]
    pd.DataFrame({"<b>": [1, 0, 0], "q": [1, 2, 9]}, index=names).to_csv("t.csv")
    assert list(matrix("t.csv", "--map", "map.svg").index) == [names[0], "'" + names[1], names[2]]
    picture = ElementTree.parse("map.svg")
    assert set(names) <= {text.text for text in picture.iter(f"{SVG}text")}
    assert {node.tag[len(SVG) :] for node in picture.iter()} == {"svg", "title", "rect", "text", "path", "g"}
    assert "would replace" in marathon("distance", "t.csv", "--map", "./t.csv", code=2).stderr


CLEAN = "game,p,q,r\nMühle,0.5,1234.5,1\nB,0.25,63,0\nC,,-15,1\n"


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "Games, by concept;;;\n;;;\ngame;p;q;r\nMühle;0,5;1.234,5;1\n;;;\nB;0,25;63;0\nC;;-15;1\n",
        'sep=,\n,game,p,q,r,\n,Mühle,50%,"1,234.5",TRUE,\n,B,"0.25",63,FALSE\n,C,#N/A,−15,TRUE\nA note',
        ",game,p,q,r\n0,Mühle,0.5,1 234.5,1\n1,B,2.5e-1,63,0\n2,C,NULL,(15),1\n",
        "r,game,q,remarks,p\n1,Mühle,1234.5,seen,0.5\n0,B,63,,0.25\n1,C,-15,new,\n",
        "p\tq\tr\nMühle\t0.5\t1234.5\t1\nB\t0.25\t63\t0\nC\tNA\t-15\t1\n",
    ],
)
def test_a_spreadsheets_table_reads_as_a_clean_one(content):
    path = write("saved.csv", "")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    words = "--metric", "manhattan"
    pd.testing.assert_frame_equal(matrix(path, *words), matrix(write("clean.csv", CLEAN), *words))


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "t.csv: the file is empty"),
        ("games", "t.csv: this is no table of games"),
        ("PK\3\4", "or a table as CSV"),
        ("a\0b", "t.csv:1: this is not plain text"),
        ("game,p,q\nA,1,x\nB,1,2\n", 't.csv:2: under "q": "x" is not a number'),
        ("game;p;q\nA;1,234;1\nB;1;2\n", 't.csv:2: under "p": "1,234" may have decimals or thousands'),
        ("game;p;q\nA;1,5;1\nB;1.5;2\n", 't.csv:3: under "p": "1.5" does not have the decimal comma'),
        ("game,p,q\nA,1,2\nB,1,2,5\n", 't.csv:3: "5" stands in column 4, which has no heading'),
        ("game,p,q\nA,1,2\nA,1,3\n", 't.csv:3: "A" is also in line 2'),
        ("game,p,q\nA,1,2\n,1,3\n", "t.csv:3: this row has no name"),
        ("game,p,P\nA,1,2\n", "t.csv:1: two columns have the heading"),
        ("A,0.5,2\nB,1,3\n", "t.csv:1: \"0.5\" is no concept"),
        ('game,p,q\n"A,1,2\n', "t.csv:2: a quote is opened"),
        ("game,p,q\nA,1,2\nTotal,1,2\n", "t.csv:3: a row of totals"),
        ("p,q\n0.5,1\n0.7,2\n", "t.csv:1: no column names the games"),
        ("id,name\n1,p\n", "taken for a list of concept ids"),
    ],
)
def test_a_bad_table_gets_its_cause(content, message):
    assert message in marathon("distance", write("t.csv", content), code=2).stderr
