"""Plain UCT, to change. It is as strong as the built-in `uct` at equal playouts."""

from __future__ import annotations

import math
import random

import marathon


class Node:
    """A position that the search has reached by a move of `mover`."""

    def __init__(self, mover: int) -> None:
        self.mover = mover
        self.children: dict[int, Node] = {}
        self.visits = 0
        self.total = 0.0  # of the mover's rewards, each from 0 to 1


class Mcts(marathon.Agent):
    playouts = marathon.param(1000, min=1, help="simulations for each move")
    c = marathon.param(1.414, min=0, max=1000, help="the weight of exploration")

    def choose(self, state: marathon.State, rng: random.Random) -> int:
        root = Node(state.player)
        for _ in range(self.playouts):
            self.simulate(root, state.resample() if self.game.hides else state.copy(), rng)
        move, best = max(root.children.items(), key=lambda item: (item[1].visits, item[1].total))
        self.report(value=2 * best.total / best.visits - 1, playouts=self.playouts)
        return move

    def score(self, parent: Node, child: Node) -> float:
        """UCB1. The search goes down to the child with the highest score."""
        mean = child.total / child.visits
        return mean + self.c * math.sqrt(math.log(parent.visits) / child.visits)

    def pick(self, node: Node, state: marathon.State, rng: random.Random) -> int:
        """The move that a simulation makes at a node."""
        if state.is_chance:
            return state.random_move()
        moves = state.legal()
        if untried := [move for move in moves if move not in node.children]:
            return rng.choice(untried)
        return max(moves, key=lambda move: self.score(node, node.children[move]))

    def simulate(self, node: Node, state: marathon.State, rng: random.Random) -> None:
        """Goes down the tree, adds a node, plays on at random, and credits the path."""
        path = [node]
        while not state.is_over and (node.visits or len(path) == 1 or state.is_chance):
            mover, move = state.player, self.pick(node, state, rng)
            state.apply(move)
            if move not in node.children:
                node.children[move] = Node(mover)
            node = node.children[move]
            path.append(node)
        payoffs = state.playouts(1)
        least, most = self.game.payoff_range
        for node in path:
            node.visits += 1
            if node.mover != marathon.CHANCE:
                node.total += (payoffs[node.mover] - least) / (most - least)
