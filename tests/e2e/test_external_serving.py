"""`marathon engine`, as another runner sees it."""

from harness import ROOT, marathon, write


def ugi(game, agent, *requests):
    return marathon("engine", game, agent, stdin="\n".join(requests)).stdout.splitlines()


def gtp(game, agent, *requests):
    done = marathon("engine", game, agent, "--protocol", "gtp", stdin="\r\n".join(requests))
    return [reply.strip() for reply in done.stdout.split("\n\n")[:-1]]


def test_ugi_plays_and_answers_queries():
    threat = "position startpos moves 4 1 4 1 4"
    lines = ugi(
        "connect4",
        "alphabeta",
        *["ugi", "nonsense", "", "isready", threat, "query p1turn", "go depth 2"],
        *[threat + " 1 4", "query gameover", "query result", "position startpos", "query result"],
    )
    assert [line for line in lines if not line.startswith(("id ", "info "))] == [
        *["wants seed", "ugiok", "readyok", "response false", "bestmove 4"],
        *["response true", "response p1win", "response none"],
    ]


def test_ugi_limits_replace_the_budget_and_stop_ends_a_search():
    lines = ugi("hex", "uct:playouts=50", "go nodes 70", "go", "go nodes 1000000000", "stop")
    nodes = [int(line.split()[2]) for line in lines if line.startswith("info nodes")]
    assert nodes[:2] == [70, 50] and nodes[2] < 10**6 and lines[-1].startswith("bestmove")
    assert int(ugi("hex", "uct:playouts=1", "go p1time 500 p2time 1")[0].split()[2]) > 1


def test_ugi_refuses_a_bad_position_and_recovers():
    requests = ["position startpos moves 1 9", "go", "position fen x", "position startpos", "go"]
    lines = ugi("connect4", "random", *requests)
    assert '"9" is not a legal move' in lines[0] and lines[2] == "bestmove none"
    assert "startpos" in lines[3] and lines[-1] in [f"bestmove {n}" for n in range(1, 8)]


def test_a_game_that_fails_in_the_search_gives_no_move():
    rules = (ROOT / "conf/rules/connect4.rules").read_text().replace("=$WHO\n", "=$WHO/0\n")
    game = f"rules:file={write('late.rules', rules)}"
    complaint, answer = ugi(game, "uct", "go")
    assert "late.rules:83:12: division by zero" in complaint and answer == "bestmove none"


def test_a_seed_decides_the_move():
    def moves(*seeds):
        return ugi("hex", "random", *[f"seed {seed}\ngo" for seed in seeds])[1::2]

    first, second, third = moves(1, 2, 1)
    assert first == third != second


def test_gtp_frames_replies_and_refusals():
    exchange = [
        ("7 name", "=7 Marathon"),
        ("protocol_version # a comment\n\n# another", "= 2"),
        ("known_command genmove", "= true"),
        ("known_command dance", "= false"),
        ("8 dance", "?8 unknown command"),
        ("set_game Reversi", "? unsupported game"),
        ("set_game Othello", "="),
        ("boardsize 6", "? unacceptable size"),
        ("boardsize eight", "? syntax error"),
        ("boardsize 8", "="),
        ("undo", "? cannot undo"),
        ("play black a1", "? illegal move"),
        ("play white f5", "? illegal move"),
        ("play green f5", "? syntax error"),
        ("genmove white", "? that colour is not to move"),
        ("play B F5", "="),
        ("final_score", "? cannot score"),
        ("undo", "="),
        *[
            (f"play {'bw'[ply % 2]} {move}", "=")
            for ply, move in enumerate("d3 c3 b3 d2 e1 d6 d7 e3 f4".split())
        ],
        ("genmove white", "= pass"),
        ("final_score", "= B+13"),
        ("quit", "="),
    ]
    requests, replies = zip(*exchange, strict=True)
    assert gtp("reversi", "random", *requests, "name") == list(replies)


def test_gtp_shows_the_board_and_advises_without_playing():
    requests = ["play b a1", "play w b1", "play b a2", "play w b2", "reg_genmove b", "showboard"]
    *_, advice, board, move, score = gtp("mnk", "alphabeta", *requests, "genmove b", "final_score")
    assert advice == move == "= a3" and score == "= B+" and len(board.splitlines()) > 3


def test_a_wrong_spec_is_refused_before_any_request():
    done = marathon("engine", "connect4", "uct:playout=5", code=2)
    assert 'did you mean "playouts"' in done.stderr and not done.stdout


def test_gtp_drops_control_characters():
    requests = ["\x1bproto\x07col_ver\rsion\x7f", "\x01", "7\x0b7\tknown_command\t\x08play"]
    assert gtp("hex", "random", *requests) == ["= 2", "=77 true"]
