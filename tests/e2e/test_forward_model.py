"""The forward model of the Python package, against the program and against plain Python."""

import copy
import pickle
import random
import re
import subprocess

import numpy as np
import pytest
from harness import BUILD, ROOT, marathon, package

GAMES = """connect4 mnk reversi hex:size=5 breakthrough mill amazons kalah dots yavalath nim
pig:players=3 kuhn leduc liars_dice goofspiel hearts slide chess go:size=5 tetris""".split()
GAMES += [f"rules:file={ROOT}/conf/rules/{name}.rules" for name in ("reversi", "hanoi")]


def walk(game, moves=120):
    state = game.start()
    for _ in range(moves):
        yield state
        if state.is_over:
            state = game.start()
        else:
            state.apply(state.random_move())


def after(game, moves):
    state = game.start()
    for move in moves.split():
        state.apply(move)
    return state


def perft(state, depth):
    if depth == 1:
        return len(state.legal())
    total = 0
    for move in state.legal():
        child = state.copy()
        child.apply(move)
        total += perft(child, depth - 1)
    return total


def test_chess_has_its_published_counts():
    chess = package.game("chess")
    assert perft(chess.start(), 3) == 8902
    kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
    assert perft(chess.start(kiwipete), 2) == 2039
    assert after(chess, "f3 e5 g4 Qh4").payoffs() == (-1, 1)
    assert chess.tensor_shape == (17, 8, 8)


@pytest.mark.parametrize("spec", GAMES, ids=lambda spec: spec.split("/")[-1])
def test_every_game_has_tensors_numbers_and_playouts(spec):
    game = package.game(spec, seed=1)
    least, most = game.payoff_range
    tensors = set()
    for state in walk(game):
        if state.is_over:
            assert state.legal() == [] and all(least <= got <= most for got in state.payoffs())
        elif state.is_chance:
            assert sum(state.odds()) == pytest.approx(1)
        else:
            numbers, move = state.numbers(), state.random_move()
            assert len(set(numbers)) == len(state.legal())
            assert 0 <= min(numbers) and max(numbers) < game.move_numbers
            assert state.parse(state.text(move)) == move and str(state)
            tensor = state.tensor()
            assert tensor.shape == game.tensor_shape
            assert (tensor == state.resample().tensor()).all()
            assert (tensor == state.observe().tensor()).all()
            tensors.add(tensor.tobytes())
    assert len(tensors) > 3
    assert all(least <= mean <= most for mean in game.start().playouts(3))


@pytest.mark.parametrize("spec", ["connect4", "mnk", "mill", GAMES[-2]], ids=range(4))
def test_a_batch_plays_as_single_states_do(spec):
    game = package.game(spec, seed=2)
    batch, states, ends = game.batch(3), [game.start() for _ in range(3)], 0
    for _ in range(300):
        numbers = batch.random_numbers()
        legal, tensors, players = batch.legal(), batch.tensors(), batch.players()
        payoffs, ended = batch.step(numbers)
        for row, state in enumerate(states):
            assert sorted(state.numbers()) == list(np.flatnonzero(legal[row]))
            assert (state.tensor() == tensors[row]).all() and state.player == players[row]
            state.apply(state.legal()[state.numbers().index(numbers[row])])
            assert ended[row] == state.is_over
            assert tuple(payoffs[row]) == (state.payoffs() if state.is_over else (0, 0))
            states[row] = game.start() if state.is_over else state
            assert batch[row].key() == states[row].key()
        ends += ended.sum()
    assert ends > 0


def test_a_batch_deals_by_itself_and_keeps_its_states_after_a_bad_step():
    batch = package.game("leduc", seed=3).batch(50)
    for _ in range(20):
        assert set(batch.players()) <= {0, 1}
        before, numbers = batch.tensors(), batch.random_numbers()
        with pytest.raises(ValueError, match="not legal in state 49"):
            batch.step([*numbers[:-1], 2**40])
        assert (batch.tensors() == before).all()
        assert not batch.step(numbers)[0].sum(axis=1).any()


def test_a_tensor_shows_the_board_from_the_seat():
    state = after(package.game("mnk"), "a1 b1 c3")
    own, other, neutral, first, second = state.tensor()
    assert (own.sum(), own[0, 1], other.sum(), other[0, 0], other[2, 2]) == (1, 1, 2, 1, 1)
    assert not neutral.any() and not first.any() and second.all()
    assert (state.tensor(0)[0] == other).all()


def test_playouts_give_the_known_value_of_random_tic_tac_toe():
    first, second = package.game("mnk", seed=4).start().playouts(100_000)
    assert first == -second == pytest.approx((737 - 363) / 1260, abs=0.012)


def test_a_resample_keeps_what_the_seat_knows_and_no_more():
    game = package.game("kuhn", seed=5)
    state = next(state for state in walk(game) if state.player == 0)
    others = [state.resample() for _ in range(40)]
    assert {other.key(0) for other in others} == {state.key(0)}
    assert len({other.key(1) for other in others}) == 2
    for misuse in (lambda seen: seen.apply(seen.legal()[0]), lambda seen: seen.tensor(1)):
        with pytest.raises(ValueError, match="observes"):
            misuse(state.observe())


def test_a_built_in_agent_takes_the_win():
    game = package.game("mnk", seed=6)
    state, agent = after(game, "a1 a2 b1 b2"), game.agent("uct:playouts=500")
    assert state.text(agent.choose(state)) == "c1" and agent.value > 0.9
    with pytest.raises(ValueError, match="one call"):
        agent.choose(package.game("hex").start())


def test_a_plugin_has_a_forward_model():
    steps = marathon("init", "chomp").stdout
    subprocess.run(re.search("^  (cc .*)", steps, re.M)[1], shell=True, check=True)
    game = package.game("chomp", plugins=["chomp.so"], seed=7)
    assert any(state.is_over for state in walk(game))
    assert game.start().tensor().shape == game.tensor_shape


def test_the_library_needs_neither_mpi_nor_hdf5():
    needed = subprocess.check_output(["ldd", BUILD / "libmarathon.so"], text=True)
    assert "libc.so" in needed and not re.search("mpi|hdf5", needed)


def test_misuse_raises():
    game = package.game("mnk")
    state, over = after(game, "a1"), after(game, "a1 a2 b1 b2 c1")
    for misuse, words in [
        (lambda: package.game("hexx"), 'did you mean "hex"'),
        (lambda: state.apply(0), "not a legal move"),
        (lambda: state.apply(2**32 + 1), "not a legal move"),
        (lambda: state.apply("a1"), "the legal moves are"),
        (lambda: state.payoffs(), "not over"),
        (lambda: over.apply(8), "over"),
        (lambda: game.agent("uct").choose(over), "over"),
        (lambda: state.tensor(2), "seat"),
        (lambda: state.playouts(0), "count"),
        (lambda: game.batch(2).step([0.0, 1.0]), "integers"),
    ]:
        with pytest.raises(ValueError, match=words):
            misuse()
    with pytest.raises(TypeError):
        pickle.dumps(state)
    twin = copy.deepcopy(state)
    twin.apply(np.int64(4))
    assert len(state.legal()) == 8 == len(twin.legal()) + 1


@pytest.mark.parametrize("spec", ["connect4", "leduc", "pig", "tetris", "goofspiel", "hearts"])
def test_no_order_of_calls_crashes(spec):
    rng, game = random.Random(8), package.game(spec, seed=8)
    state, answered = game.start(), 0
    names = "apply text parse payoffs playouts random_move odds key observe resample tensor numbers"
    for _ in range(1500):
        moves = state.legal() or [0]
        arguments = rng.choice([[], [rng.choice(moves)], [rng.choice([-1, 0, 1, 2**70, "", None])]])
        name = rng.choice([*names.split(), "copy", "__str__", *["apply"] * 9])
        try:
            result = getattr(state, name)(*([1] if name == "playouts" else arguments))
        except (ValueError, TypeError):
            state = game.start() if rng.random() < 0.01 else state
            continue
        answered += 1
        state = result if isinstance(result, package.State) else state
    assert answered > 200
