"""The steps of a game, in terms of its class. They are compiled with it, or run as they stand.

Each takes the game, the step's argument and the address of its output, as
engines/python/game_contract.h says. _layout.py and _steps.py set the game's private attributes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._boards import EMPTY, NEUTRAL
from ._layout import UNHASHED
from ._rows import HIDDEN, NONE, copy_cells, detached, hash_join, keep, listed, put_cell, put_real
from ._rows import put_word, random_below, release, reserve
from ._rules import DRAWN, LOST, SCORED, WON

CHANCE, OVER = -1, -2
_PLY_CAP = 2500
_HASHED_START = len(UNHASHED)

# enum move_tag
ADD, PASS, SWAP, REMOVE, STEP, STEP_TO_EMPTY, STEP_TO_ENEMY, SLIDE, SLIDE_TO_EMPTY = (
    1 << bit for bit in range(9)
)
FROM_TO, WITHIN_BOARD, FROM_TO_EMPTY = 1 << 10, 1 << 11, 1 << 13
ADD_EFFECT, REMOVE_EFFECT, REPLACEMENT, FLIP = (1 << bit for bit in range(14, 18))
ROLL, MOVE_AGAIN = 1 << 20, 1 << 21
ALL_TAGS = (1 << 23) - 1


def _list_moves(game: Any) -> Sequence[int]:
    """Also settles who is to move."""
    release(game)
    if not game.is_over:
        moves = listed(game._legal())
        if len(moves) > len(game._moves):
            raise ValueError(f"`legal` yields {len(moves)} moves; set max_moves to allow so many")
        if len(moves) > 0 and not game.is_over:
            game._status = CHANCE if moves[0] >= game._first_chance else game.player
            return moves
        if not game.is_over:
            game.stuck()
        if not game.is_over:
            raise ValueError("`legal` yields nothing; end the game in a move, or in stuck(self)")
    game._status = OVER
    return keep(game, reserve(game, 0), 0)


def _store(game: Any, moves: Sequence[int]) -> int:
    copy_cells(game._moves, moves, len(moves))
    for index in range(len(moves), game._count):
        game._moves[index] = 0
    game._count = len(moves)
    status: int = game._status
    return status


def _make(game: Any, move: int) -> int:
    """Gives a bit for each seat that sees the move."""
    by_chance = game._status == CHANCE
    if by_chance != (move >= game._first_chance):
        raise ValueError("`legal` yields moves of chance together with a player's")
    following = game.player + (not by_chance)
    game.next_player = following if following < game.players else 0
    viewers: int = game._make(move)
    if not 0 <= game.next_player < game.players:
        raise ValueError(f"self.next_player is {game.next_player}, which is no seat")
    return viewers


def _advance(game: Any, move: int) -> Sequence[int]:
    viewers = _make(game, move)
    if game._hides:
        public = viewers & game._everyone == game._everyone
        game._history = hash_join(game._history, move if public else NONE) >> 33
    game._noted = 0
    game.player = game.next_player
    return _list_moves(game)


def _make_apart(game: Any, move: int) -> int:
    """This and the next are compiled once, for all the steps that are no part of a playout."""
    return _make(game, move)


def _list_apart(game: Any) -> None:
    _store(game, _list_moves(game))


def start(game: Any, argument: int, out: int) -> int:
    copy_cells(game._cells, game._start, len(game._cells))
    _list_apart(game)
    return 0


def player(game: Any, argument: int, out: int) -> int:
    status: int = game._status
    return status


def legal(game: Any, argument: int, out: int) -> int:
    count: int = game._count
    for index in range(count):
        put_cell(out, index, game._moves[index])
    return count


def apply(game: Any, move: int, out: int) -> int:
    return _store(game, _advance(game, move))


def weight(game: Any, move: int, out: int) -> int:
    found: int = game._weigh(move) | 0  # which refuses a fraction
    if not 0 < found < 2**31:
        raise ValueError(f"a weight must be a whole number from 1, not {found}")
    return found


def _listed_now(game: Any) -> Sequence[int]:
    moves = reserve(game, game._count)
    copy_cells(moves, game._moves, game._count)
    return keep(game, moves, game._count)


def finish(game: Any, argument: int, rng: int) -> int:
    """Draws as playout_loop_finish does."""
    moves = _listed_now(game)
    plies = 0
    while game._status != OVER and plies < _PLY_CAP:
        chosen = 0
        if game._status == CHANCE and game._is_weighted:
            total = 0
            for move in moves:
                total += weight(game, move, 0)
            ticket = random_below(rng, total) - weight(game, moves[0], 0)
            while ticket >= 0:
                chosen += 1
                ticket -= weight(game, moves[chosen], 0)
        else:
            chosen = random_below(rng, len(moves))
        plies += game._status != CHANCE
        moves = _advance(game, moves[chosen])
    return _store(game, moves)


def _winners(game: Any) -> int:
    """A bit for each seat that shares the best result."""
    everyone: int = game._everyone
    subject: int = 1 << game._subject
    if game._result != SCORED:
        return everyone if game._result == DRAWN else subject if game._result == WON else ~subject
    winners, best = 1, game.score(0)
    for seat in range(1, game.players):
        points = game.score(seat)
        if points > best:
            winners, best = 0, points
        if points == best:
            winners |= 1 << seat
    return winners


def payoffs(game: Any, argument: int, out: int) -> int:
    winners = _winners(game)
    sharing = 0
    for seat in range(game.players):
        sharing += winners >> seat & 1
    for seat in range(game.players):
        if game._has_stakes:
            payoff = float(game.score(seat))
            if not game._least <= payoff <= game._most:
                raise ValueError(f"seat {seat} ends with the score {payoff:g}, outside `stakes`")
        elif game.players == 1:
            payoff = float(min(game._result, WON))
        else:
            payoff = (2 - sharing) / sharing if winners >> seat & 1 else -1.0
        put_real(out, seat, payoff)
    return 0


def ending(game: Any, argument: int, out: int) -> int:
    result = game._result
    if result == SCORED or game._has_stakes:
        result = DRAWN if game.players > 1 and _winners(game) == game._everyone else WON
    put_cell(out, 0, game._families[game._ending])
    put_cell(out, 1, max(result, LOST))
    return 0


def end_name(game: Any, argument: int, out: int) -> int:
    index: int = game._ending
    return index


def hash(game: Any, argument: int, out: int) -> int:
    cells = game._cells
    hashed = 0
    for index in range(_HASHED_START, game._hashed_end):
        hashed ^= hash_join(index << 32, cells[index])
    put_word(out, 0, hashed)
    return 0


def score(game: Any, argument: int, out: int) -> int:
    for seat in range(game.players):
        put_real(out, seat, game.score(seat))
    return 0


def heuristic(game: Any, argument: int, out: int) -> int:
    put_real(out, 0, game.heuristic())
    return 0


def pieces(game: Any, argument: int, out: int) -> int:
    board = game._board
    for site in range(len(board)):
        owner = board[site]
        if owner != EMPTY:
            if game.players <= owner < NEUTRAL:
                raise ValueError(f"a piece belongs to seat {owner}, which there is not")
            piece = 1 | (255 if owner == NEUTRAL else owner) << 16
            shift = 24
            for byte in board.glyphs[board.kind(site)]:
                piece |= byte << shift
                shift += 8
            put_word(out, site, piece)
    return 0


def move_kinds(game: Any, move: int, out: int) -> int:
    kinds: int = 1 << game._describe(move)[0]
    if game._has_notes:
        after = detached(game, len(game._cells))
        _make_apart(after, move)
        kinds |= after._noted
    return kinds


def move_facts(game: Any, move: int, out: int) -> int:
    """For a game without a board. No playout asks for this, so there is time for a check."""
    if _listed_now(game).count(move) > 1:
        _list_apart(game)  # plain Python finds the line
        raise ValueError("`legal` yields the same move twice")
    kind, origin, target = game._describe(move)
    put_cell(out, 0, game._tags[kind])
    put_cell(out, 1, origin)
    put_cell(out, 2, target)
    put_cell(out, 3, 0)
    return 0


def _travel_tags(board: Any, origin: int, target: int, distance: int) -> int:
    to_empty = board[target] == EMPTY
    taking = 0 if to_empty or board[target] == board[origin] else REPLACEMENT
    if distance == 1:
        return taking | STEP | (STEP_TO_EMPTY if to_empty else STEP_TO_ENEMY if taking else 0)
    passed = board.between(origin, target)
    if len(passed) == 0:
        return taking | FROM_TO | WITHIN_BOARD | (FROM_TO_EMPTY if to_empty else 0)
    for site in passed:
        if board[site] != EMPTY:
            return taking  # a hop, for which there is no tag
    return taking | SLIDE | (SLIDE_TO_EMPTY if to_empty else 0)


def board_move_facts(game: Any, move: int, out: int) -> int:
    """Makes the move on a copy, and reads its tags from what changes on the board."""
    move_facts(game, move, out)
    kind, origin, target = game._describe(move)
    tags, board = game._tags[kind], game._board
    if origin != NONE and origin != target and board[origin] != EMPTY:
        distance = max(board.distance(origin, target), 0)
        tags |= _travel_tags(board, origin, target, distance)
        put_cell(out, 3, distance)
    if not game._hides and not tags & SWAP:  # an observation cannot be played on
        before = reserve(game, len(board))
        copy_cells(before, board.owners, len(board))
        after = detached(game, len(game._cells))
        _make_apart(after, move)
        owners = after._board.owners
        if origin == NONE and target != NONE and before[target] != owners[target]:
            tags |= REMOVE if owners[target] == EMPTY else ADD
        if origin != NONE:
            before[origin] = owners[origin]
        if target != NONE:
            before[target] = owners[target]
        for site in range(len(before)):
            was, now = before[site], owners[site]
            if was != now:
                tags |= ADD_EFFECT if was == EMPTY else REMOVE_EFFECT if now == EMPTY else FLIP
        if after.next_player == after._status and game.players > 1 and not after.is_over:
            tags |= MOVE_AGAIN
    put_cell(out, 0, tags)
    return 0


def observe(game: Any, seat: int, out: int) -> int:
    secrets, cells = game._secrets, game._cells
    for at in range(0, len(secrets), 4):
        cell, viewers, least, values = secrets[at], secrets[at + 1], secrets[at + 2], secrets[at + 3]
        held = cells[cell]
        if least <= held < least + values:
            cells[cell] = held if viewers >> seat & 1 else HIDDEN
        elif held != NONE and held != HIDDEN and held != game._start[cell]:
            last = least + values - 1
            raise ValueError(f"a secret field holds {held}, but its `values` are {least} to {last}")
    game._deck._hide(seat)
    if seat != game._status:
        _store(game, keep(game, reserve(game, 0), 0))
    return 0


def resample(game: Any, seat: int, rng: int) -> int:
    secrets, cells = game._secrets, game._cells
    for at in range(0, len(secrets), 4):
        if cells[secrets[at]] == HIDDEN:
            cells[secrets[at]] = secrets[at + 2] + random_below(rng, secrets[at + 3])
    game._deck._deal_hidden(seat, rng)
    _list_apart(game)
    return 0


def sees(game: Any, argument: int, out: int) -> int:
    """A move that goes into secret fields is seen by those who see all the cells that it changes."""
    move, seat = argument & 0xFFFFFFFF, argument >> 32
    before = reserve(game, len(game._cells))
    copy_cells(before, game._cells, len(before))
    after = detached(game, len(before))
    if seat == game._status or _make_apart(after, move) >> seat & 1:
        return 1
    secrets, seen = game._secrets, 0
    for at in range(0, len(secrets), 4):
        if before[secrets[at]] != after._cells[secrets[at]]:
            if not secrets[at + 1] >> seat & 1:
                return 0
            seen = 1
    return seen
