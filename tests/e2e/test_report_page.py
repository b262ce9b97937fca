"""`marathon report --html`, and the page in Chromium."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import chromium
from harness import MARATHON, ROOT, marathon, table, wait_until, write
from running import Run
from test_plugins import build as build_plugin

TOURNAMENT = """
name = "Two boards";
trials = 30;
measured = 6;
referee = { playouts = 16; };
games = ( { game = "connect4"; width = [5, 7]; }, "hex:size=4,swap=true" );
agents = ( { name = "UCT"; algorithm = "uct"; playouts = [10, 100]; }, "random" );
"""

PLAYTEST_CARDS = ["First moves on the board", "First moves", "Where play happens"]
PLAYTEST_CARDS += ["Sites that go with winning", "How trials end", "Kinds of move"]

HOSTILE = "</script><!--<img src=x onerror=alert(1)>&amp;名"


@pytest.fixture(scope="module")
def driver():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def tournament(tmp_path_factory):
    return played(TOURNAMENT, tmp_path_factory.mktemp("page") / "boards.h5")


def played(config, path="results.h5"):
    path = Path(path)
    marathon("run", write(path.with_suffix(".cfg"), config), "-o", path, "--workers", 0)
    return path


def figures_of(results, *flags):
    page = marathon("report", results, "--html", "-", *flags).stdout
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def rows_of(results, *flags):
    return json.loads(marathon("report", results, "--format", "json", *flags).stdout)


class Page:
    def __init__(self, driver, results, *flags):
        marathon("report", results, "--html", "page.html", *flags)
        driver.get(Path("page.html").resolve().as_uri())
        self.driver = driver
        self.assert_sound()

    def texts(self, selector, within=None):
        script = "return [...(arguments[1] ?? document).querySelectorAll(arguments[0])]"
        return self.driver.execute_script(script + ".map(e => e.textContent)", selector, within)

    def card(self, title):
        return self.driver.find_element("xpath", f"//*[header/h3='{title}']")

    def click(self, card, text):
        self.driver.execute_script(
            "arguments[0].click()", card.find_element("xpath", f".//button[.='{text}']")
        )

    def choose(self, card, text):
        card.find_element("xpath", f".//option[starts-with(., '{text}')]").click()

    def filter(self, text):
        field = self.driver.find_element("css selector", "nav input")
        field.clear()
        self.driver.execute_script(
            "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
            field,
            text,
        )

    def save(self, card, name):
        self.driver.execute_cdp_cmd(
            "Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(Path.cwd())}
        )
        self.click(card, "↓ SVG")
        wait_until(lambda: Path(name).exists() and Path(name).stat().st_size, f"{name} is saved", 20)
        return Path(name)

    def assert_sound(self):
        """Under the first choices of every menu: no error, no NaN, and nothing too wide."""
        faults = self.driver.execute_script(
            """
            const faults = [];
            const check = (part) =>
              faults.push(...part.innerHTML.match(/NaN|undefined|null|Infinity/) ?? []);
            check(document.querySelector("main"));
            for (const menu of document.querySelectorAll("select")) {
              for (let index = Math.min(menu.length, 5) - 1; index >= 0; index--) {
                menu.selectedIndex = index;
                menu.dispatchEvent(new Event("change"));
                check(menu.closest(".card"));
              }
            }
            if (document.documentElement.scrollWidth > innerWidth) faults.push("too wide");
            return faults;
            """
        )
        assert (faults, self.driver.get_log("browser")) == ([], [])


def test_the_page_shows_the_figures_of_the_text_report(driver, tournament):
    page = Page(driver, tournament)
    assert page.texts("h1") == ["Two boards"]
    assert page.texts(".lead")[0] in " ".join(marathon("report", tournament).stdout.split())
    assert page.texts("figure h3") == [
        *["Win matrix", "Ratings", "Score against CPU time", "Score on each variant"],
        *["UCT by playouts", "connect4 by width", *PLAYTEST_CARDS, "Depth"],
        *["Worth of the first move", "Map of the games"],
        *["Length of a trial", "Swings in a trial", "Move by move"],
    ]
    wins = page.card("Win matrix")
    for flags, choice in [([], "All"), (["--where", "game=hex"], "hex")]:
        page.choose(wins, choice)
        tips = driver.execute_script(
            "return [...arguments[0].querySelectorAll('rect[data-tip]')].map(e => e.dataset.tip)",
            wins,
        )
        shown = {tip.split("\n")[0]: re.findall(r"([\d.]+)%", tip) for tip in tips}
        rows = rows_of(tournament, "--table", "wins", *flags)
        assert len(rows) == len(shown) == 6
        for row in rows:
            wanted = [100 * row[name] for name in ("score", "score_low", "score_high")]
            drawn = map(float, shown[f"{row['row']} against {row['column']}"])
            assert list(drawn) == pytest.approx(wanted, abs=0.051)
    assert driver.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_sweeps_and_histograms_agree_with_the_stored_trials(tournament):
    figures = figures_of(tournament)
    trials = table(tournament, "trials").join(
        table(tournament, "matches").add_prefix("m_"), on="match"
    )
    on_hex = trials.query("m_variant == 2")
    results = [*on_hex.query("m_agent_a == 1").result, *-on_hex.query("m_agent_b == 1").result]
    line = next(line for line in figures["sweeps"][0]["lines"] if line["label"] == "hex")
    assert line["points"][1][1]["value"] == pytest.approx(
        (sum(results) / len(results) + 1) / 2, 1e-5
    )
    for measure, values in [
        ("length", on_hex.length),
        ("swings", on_hex.query("swings >= 0").swings),
    ]:
        counts = [int((values == value).sum()) for value in range(values.min(), values.max() + 1)]
        assert figures["histograms"][3][measure] == dict(start=values.min(), width=1, counts=counts)


def test_where_narrows_the_page(driver, tournament):
    page = Page(driver, tournament, "--where", "agent=random")
    assert page.texts(".masthead .where") == ["Only the matches where agent=random."]
    figures = figures_of(tournament, "--where", "game=hex")
    assert dict(figures["matches"]["columns"])["match"] == [6, 7, 8]
    assert {trial["variant"] for trial in figures["showcase"]["trials"]} == {2}
    figures = figures_of(tournament, "--where", "game=connect4")
    assert {cluster["typical"] for cluster in figures["map"]["clusters"]} <= {0, 1}


def test_a_trial_steps_through_the_moves_that_replay_gives(driver, tournament):
    page = Page(driver, tournament)
    card = page.card("Move by move")
    words = page.texts("code", card)[0].split()
    moves = re.search(r"^Moves: (.*)", marathon("replay", tournament, *words[3:]).stdout, re.M)[
        1
    ].split()
    assert len(page.texts(".piece", card)) == len(moves)
    page.click(card, "«")
    assert (page.texts(".status"), page.texts(".piece", card)) == (["Start"], [])
    page.click(card, "›")
    card.send_keys("\ue014")  # the right arrow
    assert re.fullmatch(rf"2\. UCT playouts=\d+ plays {moves[1]}.*", page.texts(".status")[0])
    assert [
        len(page.texts(mark, card)) for mark in (".piece.owner0", ".piece.owner1", ".last")
    ] == [1, 1, 1]


def test_a_scramble_is_one_step_on_the_page_and_in_replay():
    results = played('games = ("slide:scramble=21"); agents = ("astar"); trials = 1;')
    shown = marathon("replay", results, "--match", 0, "--trial", 0).stdout
    moves = re.search(r"^Moves: (.*)", shown, re.M)[1].split()
    scramble = " ".join(moves[:16]) + " and 5 more"
    assert re.findall(r"^Chance gives (.*)", shown, re.M) == [scramble]
    steps = figures_of(results)["showcase"]["trials"][0]["steps"]
    assert [step["move"]["text"] for step in steps[1:]] == [scramble, *moves[21:]]


def test_every_game_is_drawn(driver):
    games = "connect4 mnk hex reversi breakthrough mill amazons kalah dots yavalath nim pig".split()
    config = f'games = {tuple(games)}; agents = ("random"); pairing = "self_play"; trials = 2;'
    page = Page(
        driver, played(config.replace("'", '"') + "measured = 0; referee = { playouts = 1; };")
    )
    card = page.card("Move by move")
    for game in games:
        page.choose(card, game)
        page.click(card, "‹")
        assert page.texts(".piece", card), game
    page.choose(card, "breakthrough")
    page.click(card, "«")
    page.click(card, "›")
    assert len(page.texts(".piece", card)) == 32  # so the site that a pawn left was emptied


def test_tables_sort_filter_and_turn_pages(driver):
    config = 'games = ("mnk"); trials = 2; measured = 0; agents = ( { algorithm = "uct";'
    page = Page(driver, played(config + "playouts = { from = 1; to = 40; step = 1; }; } );"))
    assert len(page.texts("text[font-weight]", page.card("Ratings"))) == 16
    card = page.card("Matches")
    page.click(card, "Match")
    assert page.texts("td:first-child", card) == [str(row) for row in range(779, 754, -1)]
    page.click(card, "Next ›")
    assert page.texts("footer span", card) == ["26–50 of 780 rows"]
    page.click(card, "B")
    assert page.texts("td:nth-child(4)", card)[:2] == ["uct playouts=2", "uct playouts=3"]
    page.filter("playouts=39 playouts=40")
    assert page.texts("td:first-child", page.card("Matches")) == ["779"]


def test_hostile_names_stay_text_on_the_page_and_in_a_saved_chart(driver):
    config = f'name = "{HOSTILE}"; games = ("mnk"); trials = 2;'
    page = Page(
        driver,
        played(config + f'agents = ({{ name = "{HOSTILE}"; algorithm = "greedy"; }}, "random");'),
    )
    assert page.texts("h1") == [HOSTILE] and HOSTILE in page.texts("td")
    assert (page.texts("img"), len(page.texts("script"))) == ([], 3)
    saved = page.save(page.card("Ratings"), "results-ratings.svg")
    texts = [
        text.text for text in ElementTree.parse(saved).iter("{http://www.w3.org/2000/svg}text")
    ]
    assert "random" in texts and any(text.endswith("&amp;名") for text in texts)
    assert "class=" not in saved.read_text()


def test_a_saved_chart_fits_a_column_and_is_named_for_what_it_shows(driver, tournament):
    page = Page(driver, tournament)
    card = page.card("Ratings")
    page.choose(card, "connect4 width=7")
    chart = ElementTree.parse(page.save(card, "boards-ratings-connect4-width-7.svg")).getroot()
    points = 85 / 25.4 * 72 / float(chart.get("viewBox").split()[2])
    sizes = [float(part.get("font-size")) * points for part in chart.iter() if part.get("font-size")]
    assert chart.get("width") == "85mm" and min(sizes) >= 7


BUDGETS = """trials = 4; measured = 0; games = ( { game = "mnk"; width = [3, 4]; } );
    agents = ( { algorithm = "uct"; playouts = [100, 1000]; c = [1.0, 2.0]; }, "random" );"""


def test_one_filter_narrows_the_whole_page_as_where_does(driver):
    results = played(BUDGETS)
    page = Page(driver, results)
    for text in "playouts=100", "width=4 agent.playouts=1000", "algorithm=random c=2":
        page.filter(text)
        flags = [word for condition in text.split() for word in ("--where", condition)]
        wanted = dict(figures_of(results, *flags)["matches"]["columns"])["match"]
        assert page.texts("td:first-child", page.card("Matches")) == list(map(str, wanted))
        page.assert_sound()
    page.filter("playouts=100 width=3")
    drawn = " ".join(page.texts("main svg text, td, option"))
    assert "playouts=100 " in drawn and "playouts=1000" not in drawn and "width=4" not in drawn
    page.filter("nobody")
    assert page.texts(".narrowed")[0].startswith("No match") and page.texts("figure") == []


def test_an_agent_has_one_colour_and_lines_join_only_one_parameter(driver):
    page = Page(driver, played(BUDGETS))
    colours = driver.execute_script(
        """const pairs = (selector, read) => [...document.querySelectorAll(selector)].map(read);
        const mark = (shape) => getComputedStyle(shape).fill;
        return [
          pairs("td .swatch", (dot) => [dot.parentNode.textContent, dot.style.background]),
          pairs("[data-pin=x] path", (dot) => [dot.previousSibling.dataset.tip, mark(dot)]),
          pairs("[aria-label=Ratings] .transient",
            (row) => [row.dataset.tip.split("\\n")[0], mark(row.previousSibling)]),
          pairs("[aria-label='Score against CPU time'] path[data-tip]",
            (dot) => [dot.dataset.tip.split("\\n")[0], mark(dot)]),
          pairs("[aria-label='mnk by width'] path[data-tip]",
            (dot) => [dot.dataset.tip.split("\\n")[0].split(", ")[1], mark(dot)]),
        ];"""
    )
    known = {tuple(pair) for pairs in colours for pair in pairs}
    assert all(colours) and len(known) == len({colour for _, colour in known}) == 5
    lines = page.card("Score against CPU time").find_elements("tag name", "polyline")
    assert [len(line.get_attribute("points").split()) for line in lines] == [2, 2]
    config = 'trials = 2; games = "mnk"; agents = ("uct:playouts=10,c=1", "uct:playouts=20,c=2");'
    card = Page(driver, played(config, "both.h5")).card("uct by playouts")
    assert card.find_elements("tag name", "polyline") == []


@pytest.fixture
def phone(driver):
    size = dict(width=360, height=740, deviceScaleFactor=2, mobile=True)
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    yield driver
    driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_on_a_phone_a_large_matrix_keeps_distinct_names_and_stars_and_a_tap_shows_a_tip(phone):
    name = "An engine with a long name, build %d of the spring, and the usual settings of the lab"
    entry = '{ name = "%s"; algorithm = "uct"; playouts = %d; }'
    agents = ", ".join(entry % (name % n, n) for n in range(1, 41))
    config = f"""games = "mnk"; trials = 60; measured = 0; pairing = "gauntlet";
                 agents = ( "alphabeta:depth=9", {agents} );"""
    results = played(config)
    page = Page(phone, results)
    card = page.card("Win matrix")
    page.choose(card, "All 41")
    for axis in "xy":
        assert len(set(page.texts(f"[data-pin={axis}] text[data-tip]", card))) == 41
    stars = sum(duel[6] != 0 for duel in figures_of(results)["duels"])
    assert page.texts("text", card).count("*") == 2 * stars > 0
    smallest = phone.execute_script(
        """return Math.min(...[...document.querySelectorAll(".chart text")].map((text) =>
             parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))"""
    )
    assert smallest >= 10.4
    x, y, tip = phone.execute_script(
        """const mark = document.querySelector("[aria-label=Ratings] .transient");
        mark.scrollIntoView({ block: "center" });
        const { x, y } = mark.getBoundingClientRect();
        return [x + 30, y + 5, mark.dataset.tip];"""
    )
    for kind, points in ("touchStart", [dict(x=x, y=y)]), ("touchEnd", []):
        phone.execute_cdp_cmd("Input.dispatchTouchEvent", dict(type=kind, touchPoints=points))
    wait_until(lambda: page.texts(".tip:not([hidden])") == [tip], "the tip is shown", 20)


def test_the_replay_command_can_be_pasted(driver):
    config = 'games = "mnk"; agents = ("greedy", "random"); trials = 2;'
    results = played(config, "my runs/it's $HOME.h5").resolve()
    [command] = Page(driver, results).texts("#trials code")
    assert str(Path.cwd()) not in Path("page.html").read_text()
    path = {"PATH": f"{MARATHON.parent}:/usr/bin:/bin"}
    assert b"Moves: " in subprocess.check_output(command, shell=True, env={**os.environ, **path})


def test_a_design_search_leads_with_its_ranking(driver):
    config = """trials = 400; measured = 4; design = { score_first = [0.4, 0.6]; };
        games = ( { game = "reversi"; size = 4; komi = [-20.5, -0.5, 20.5]; } );
        agents = ( { algorithm = "uct"; playouts = [2, 4]; } );"""
    results = played(config)
    page = Page(driver, results)
    assert page.texts("figure h3")[:3] == [
        "Ranked variants",
        "Effect of each parameter",
        "Fairness as players get stronger",
    ]
    ranked = rows_of(results, "--table", "design")
    assert page.texts("td:nth-child(2)", page.card("Design")) == [row["variant"] for row in ranked]
    assert (
        f"{sum(row['verdict'] == 'outside' for row in ranked)} outside one"
        in page.texts(".lead")[0]
    )
    assert "reversi komi=-0.5, with first player's score" in page.texts("#findings li")[0]
    assert not re.search("score_first|gr_swing|_mean", " ".join(page.texts("section")))
    assert page.texts("#trials option")[0].startswith("reversi komi=-0.5")
    weaker = table(results, "matches").query("agent_a == 0")
    lines = figures_of(results)["sweeps"][0]["lines"]
    assert [line["points"][0][1]["value"] for line in lines] == pytest.approx(list(weaker.score_first), 1e-5)


def test_long_labels_keep_the_values_that_tell_them_apart(driver):
    config = """trials = 2; measured = 0; design = { score_first = [0.4, 0.6]; };
        games = ( { game = "connect4"; name = "Drop a coloured disc"; width = [4, 5]; height = [4, 5];
                    line = [3, 4]; misere = [false, true]; } ); agents = ( "random" );"""
    page = Page(driver, played(config))
    card = page.card("Ranked variants")
    labels = {text for text in page.texts("text", card) if text.startswith("Drop")}
    assert len(labels) == 16 and "Drop a coloured disc 5 4 3 true" in labels
    assert page.texts("figcaption", card)[0].endswith("those of width, height, line, misere.")


def test_the_page_and_the_terminal_have_the_same_findings(tournament):
    findings = figures_of(tournament)["findings"]
    printed = " ".join(marathon("report", tournament).stdout.split())
    assert len(findings) == 3 and " ".join(findings) in printed
    assert "moving first is worth" in findings[2] and "clearly fair" not in printed


def test_a_game_that_is_fair_by_its_draws_says_so():
    config = 'games = ("mnk"); agents = ("alphabeta:depth=9"); trials = 600; measured = 0;'
    _, fairness = figures_of(played(config + 'pairing = "self_play";'))["findings"]
    assert "Most trials have no winner" in fairness and "inside the fair band" in fairness


@pytest.mark.parametrize("game, playouts, noisy", [("connect4", 16, True), ("connect4", 178, False), ("kalah", 1, False)])
def test_the_referees_noise_gets_a_warning_and_no_verdict(game, playouts, noisy):
    config = f"""games = "{game}"; agents = "random"; pairing = "self_play"; trials = 200;
                 referee = {{ playouts = {playouts}; }};"""
    done = marathon("report", played(config))
    assert ("referee's noise" in done.stderr, "zone" not in done.stdout) == (noisy, noisy)
    results = played(config + "design = { gr_swing = [0.5, 0.6]; };", "search.h5")
    assert list(table(results, "matches").verdict) == ["undecided" if noisy else "outside"]


def test_one_player_shows_the_share_solved(driver):
    hanoi = ROOT / "conf/rules/hanoi.rules"
    config = (
        f'games = ("slide:width=2,height=2", "rules:file={hanoi}"); agents = ("bfs", "random");'
    )
    page = Page(driver, played(config + "trials = 4; max_plies = 40;"))
    assert page.texts(".lead") == ["bfs solved every trial."]
    assert page.texts("figure h3")[0] == "Share solved"
    assert "Solved after" in page.texts("figcaption", page.card("Move by move"))[0]


def test_a_run_that_has_finished_no_trial_yet(driver):
    write("slow.cfg", 'games = ("hex", "mnk:width=9"); agents = ("uct:ms=60000", "uct:ms=60001");')
    with Run("run", "slow.cfg", "--workers", 0):
        wait_until(Path("slow.h5").exists, "the file is there")
        shutil.copy("slow.h5", "early.h5")
    page = Page(driver, "early.h5")
    assert page.texts(".lead") == ["No trial has finished yet."]
    assert page.texts("#findings .caution") == ["Not finished: 2 of 2 matches, so these figures may change."]


def test_a_running_experiment_is_read_from_its_journal():
    config = 'games = ("connect4"); agents = ("uct:playouts=20", "random"); trials = 100000000;'
    with Run("run", write("long.cfg", config + "measured = 2;"), "--workers", 0):
        wait_until(Path("long.h5").exists, "the file is there")
        wait_until(lambda: figures_of("long.h5")["showcase"]["trials"], "the page shows a trial")
        assert dict(figures_of("long.h5")["matches"]["columns"])["status"] == ["unfinished"]


def test_a_replay_that_would_never_end_is_cut_short():
    config = 'games = ("hex:size=19"); agents = ("random"); pairing = "self_play"; trials = 2;'
    results = played(config + "measured = 0; referee = { playouts = 1000000; };")
    showcase = figures_of(results)["showcase"]
    assert (showcase["trials"], showcase["tooSlow"]) == ([], True)
    results = played(config + 'measured = 0; referee = { playouts = 1000000; }; keep = "moves";', "kept.h5")
    showcase = figures_of(results)["showcase"]
    assert len(showcase["trials"]) == 2 and not showcase["tooSlow"]
    assert all(len(trial["steps"]) == trial["length"] + 1 for trial in showcase["trials"])


def test_plugins_are_loaded_only_when_they_are_named(driver):
    plugin = build_plugin()
    config = (
        f'plugins = ["{plugin}"]; games = ("chomp"); agents = ("random", "greedy"); trials = 2;'
    )
    results = played(config)
    assert "unless --plugin names them" in Page(driver, results).texts("#trials .caution")[0]
    page = Page(driver, results, "--plugin", plugin)
    printed = page.texts(".board pre")[0]  # Chomp describes no board
    assert printed and printed in marathon(*page.texts("#trials code")[0].split()[1:]).stdout


def test_an_outside_engine_is_shown_from_its_moves_and_never_started():
    engine = write("engine.sh", f'touch started; exec "{MARATHON}" engine mnk random\n')
    agent = f'{{ algorithm = "external"; command = "sh"; arguments = ["{engine.resolve()}"]; }}'
    results = played(f'games = ("mnk"); agents = ({agent}, "random"); trials = 2;')
    Path("started").unlink()
    assert figures_of(results)["showcase"]["trials"]
    assert not Path("started").exists()


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--html", "./copy.h5"], "would overwrite the results"),
        (["--html", "."], "it is a folder"),
        (["--html", "page.html", "--table", "wins"], "--table is for one table"),
        (["--html", "page.html", "--where", "game=go"], "go"),
    ],
)
def test_bad_usage_changes_nothing(tournament, flags, cause):
    shutil.copy(tournament, "copy.h5")
    assert cause in marathon("report", "copy.h5", *flags, code=2).stderr
    assert [path.read_bytes() for path in Path().iterdir()] == [tournament.read_bytes()]
