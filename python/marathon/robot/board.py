"""A game as pieces on sites: what a move changes, and which move explains a change."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._library import load, text_of
from ..model import State, Variant

Layout = tuple[str, ...]  # the kind of piece on each site, or ""
Point = tuple[float, float]

_PROBES, _PROBE_PLIES = 8, 200
_MOST_TRIED = 50_000  # moves, for one picture
_MOST_LISTED = 8


class Carry(NamedTuple):
    kind: str
    source: int | None  # None for the stock
    target: int | None  # None for the tray

    def applied(self, layout: Layout) -> Layout:
        changes = {self.source: "", self.target: self.kind}
        return tuple(changes.get(site, kind) for site, kind in enumerate(layout))


def carries(before: Layout, after: Layout) -> list[Carry]:
    """From one layout to the other, in an order in which every target is free. So captures are first."""
    changed = [site for site, kind in enumerate(before) if kind != after[site]]
    leaving = [site for site in changed if before[site]]
    due = []
    for target in (site for site in changed if after[site]):
        source = next((site for site in leaving if before[site] == after[target]), None)
        if source is not None:
            leaving.remove(source)
        due.append(Carry(after[target], source, target))
    plan = [Carry(before[site], site, None) for site in leaving]
    while due:
        taken = {carry.source for carry in due}
        free = next((carry for carry in due if carry.target not in taken), None)
        if free:
            due.remove(free)
        else:  # pieces change places, so one leaves the board and comes back from the stock
            index = next(index for index, carry in enumerate(due) if carry.source is not None)
            free, due[index] = due[index]._replace(target=None), due[index]._replace(source=None)
        plan.append(free)
    return plan


def listed(items: Sequence[str]) -> str:
    more = [f"and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []
    return ", ".join([*items[:_MOST_LISTED], *more])


def choose(word: str, names: Iterable[str], what: str) -> str:
    """The name that a word means, in any letter case."""
    known = {name.lower(): name for name in names}
    if word.lower() in known:
        return known[word.lower()]
    near = difflib.get_close_matches(word.lower(), known, 1, 0.7)
    hint = f'did you mean "{known[near[0]]}"?' if near else f"there are {listed([*known.values()])}"
    raise ValueError(f'there is no {what} "{word}"; {hint}')


class Unexplained(Exception):
    """No one legal move explains a picture. The text says what is seen."""


class Board:
    """Refuses a game that cannot be played with a plain piece to a site."""

    def __init__(self, game: Variant) -> None:
        self.game = game
        lines = text_of(load().marathon_game_sites(game._handle)).split("\n")[:-1]
        rows = [line.split("\t") for line in lines]
        self.names = [name for name, _, _ in rows]
        self.points: list[Point] = [(float(x), float(y)) for _, x, y in rows]
        if game.hides:
            raise ValueError(f"{game.spec} hides something, which a real board cannot")
        if len(rows) < 2:
            raise ValueError(f"{game.spec} has no board with pieces")
        if len({name.lower() for name in self.names} - {""}) < len(rows):
            self.names = [f"s{site + 1}" for site in range(len(rows))]
        self.start = self.layout(game.start())
        self.kinds: list[str] = []
        self.stocked: set[str] = set()  # the kinds that come from off the board
        self.has_captures = False
        self._probe()

    def _probe(self) -> None:
        """Learns from a few random games which pieces there are, and where they go."""
        looks: set[str] = set()
        self.game.seed(1)
        for _ in range(_PROBES):
            state, before = self.game.start(), self.start
            for _ in range(_PROBE_PLIES):
                looks.update(_pieces(state))
                if state.is_over:
                    break
                state.apply(state.random_move())
                after = self.layout(state)
                for carry in carries(before, after):
                    self.has_captures |= carry.target is None
                    if carry.source is None:
                        self.stocked.add(carry.kind)
                before = after
        fields = [look.split("\t") for look in sorted(looks - {""})]
        self.kinds = sorted({look[0] for look in fields})
        if len(self.kinds) < len(fields) or any(look[1:2] not in ([], ["1"]) for look in fields):
            raise ValueError(
                f"{self.game.spec} needs more than plain pieces: one on a site, told apart by colour"
            )

    def layout(self, state: State) -> Layout:
        return tuple([line.partition("\t")[0] for line in _pieces(state)])

    def site(self, word: str) -> int:
        return self.names.index(choose(word, self.names, "site"))

    def contents(self, layout: Layout) -> str:
        """As in "first on a1 b2; second on c3"."""
        parts = [
            f"{kind} on " + " ".join(name for name, held in zip(self.names, layout) if held == kind)
            for kind in sorted(set(layout) - {""})
        ]
        return "; ".join(parts) or "no piece"

    def changes(self, before: Layout, after: Layout) -> str:
        """As in "first on a1, b2 empty"."""
        triples = zip(self.names, before, after)
        return listed([f"{b} on {name}" if b else f"{name} empty" for name, a, b in triples if a != b])

    def task(self, carry: Carry) -> str:
        if carry.source is None:
            return f"put {carry.kind} on {self.names[carry.target or 0]}"
        if carry.target is None:
            return f"take {carry.kind} off {self.names[carry.source]}"
        return f"move {carry.kind} from {self.names[carry.source]} to {self.names[carry.target]}"

    def tasks(self, before: Layout, after: Layout) -> str:
        return ", ".join(self.task(carry) for carry in carries(before, after))

    def explain(self, state: State, seen: Layout) -> list[str]:
        """The legal move that leads to a layout, or the several that make up one turn."""
        before = self.layout(state)
        if seen == before:
            return [self._forced_pass(state, before)]
        changed = [site for site, kind in enumerate(seen) if kind != before[site]]
        exact, begun = [], []
        for line, layout in self._turns_toward(state, seen):
            if layout == seen:
                exact.append(line)
            elif all(layout[site] == seen[site] for site in changed):
                begun.append((line, layout))
        if len(exact) == 1:
            return exact[0]
        words = f"I see {self.changes(before, seen)}"
        if exact:
            either = listed([" ".join(line) for line in exact])
            raise Unexplained(f"{words}, which fits several moves: {either}. Type the one you mean")
        words += ", which is no legal move"
        if len(begun) == 1:
            words += f". For {' '.join(begun[0][0])}, {self.tasks(seen, begun[0][1])}"
        raise Unexplained(words)

    def _turns_toward(self, state: State, goal: Layout) -> Iterator[tuple[list[str], Layout]]:
        """Each legal move, and each run of one seat's moves that keeps coming nearer to a layout."""
        visited: set[int] = set()
        lines: list[tuple[State, list[str], int]] = [(state, [], _gap(self.layout(state), goal))]
        tried = 0
        for parent, line, gap in lines:
            tried += len(parent.legal())
            if line and tried > _MOST_TRIED:
                raise Unexplained("That turn is too long to follow. Show it a move at a time")
            for move in parent.legal():
                child = parent.copy()
                child.apply(move)
                layout = self.layout(child)
                left = _gap(layout, goal)
                if (line and left >= gap) or child.key() in visited:
                    continue
                visited.add(child.key())
                longer = [*line, parent.text(move)]
                yield longer, layout
                if 0 < left < gap and child.player == state.player and self.game.seats > 1:
                    lines.append((child, longer, left))

    def _forced_pass(self, state: State, before: Layout) -> str:
        unseen = []
        for move in state.legal():
            child = state.copy()
            child.apply(move)
            if self.layout(child) == before:
                unseen.append(state.text(move))
        if unseen and len(state.legal()) == 1:
            return unseen[0]
        raise Unexplained("Nothing has moved" + (f". For {listed(unseen)}, type it" if unseen else ""))


def _pieces(state: State) -> list[str]:
    return text_of(load().marathon_state_pieces(state._block)).split("\n")[:-1]


def _gap(first: Layout, second: Layout) -> int:
    """How many pieces must be taken or put down."""
    return sum([bool(a) + bool(b) for a, b in zip(first, second) if a != b])
