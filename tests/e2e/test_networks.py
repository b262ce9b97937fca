"""puct, the visits that are kept, training data, ladders, and uct's rules of selection."""

import sys

import numpy as np
import pytest
from harness import marathon, package, table, write

GAME = "connect4:width=5,height=4"
NET = """
import marathon, numpy as np
class Net(marathon.Evaluator):
    column = marathon.param(0)
    def evaluate(self, observations, legal):
        assert len(legal) <= 4 and observations.shape[1:] == self.tensor_shape
        assert self.weights.getvalue() == b"w\\0w"
        priors = np.full(legal.shape, 1e-6)
        priors[:, self.column] = 1
        return ANSWER
"""


def play(agents, more='keep = "search"; trials = 6;', game=GAME):
    write("a.cfg", f'games = "{game}"; agents = ( {agents} ); measured = 0; {more}')
    marathon("run", "a.cfg", "--workers", 1, "--python", sys.executable)
    return package.load("a.h5")


def play_net(answer):
    write("net.py", NET.replace("ANSWER", answer))
    write("w.bin", "w\0w")
    return play('"puct:evaluator=net.py,weights=w.bin,column=3,batch=4,playouts=3", "random"')


def test_the_evaluators_priors_lead_the_search():
    trials = play_net("priors, np.zeros(len(legal))").trials
    assert set(trials.end) == {"rules"}
    firsts = [text.split()[0] for text in trials[trials["first"] == 0].searches]
    assert len(firsts) == 3 and all(word.split("/")[3].split(",")[3] != "0" for word in firsts)


@pytest.mark.parametrize(
    "answer, cause", [("-priors, legal[:, 0]", "not logits"), ("priors, [0] * 9", "must give")]
)
def test_a_wrong_answer_forfeits_with_its_cause(answer, cause):
    assert all(cause in reason for reason in play_net(answer).table("trials").reason)


def test_training_data_equals_a_replay_by_the_forward_model_also_in_pieces():
    results = play('"uct:playouts=30", "puct:playouts=30,noise=0.3,temperature=1"')
    data, row = results.training_data(), 0
    for trial in results.trials.itertuples():
        state, first = package.game(GAME).start(), row
        for text, search in zip(trial.moves.split(), trial.searches.split()):
            numbers = list(state.numbers())
            visits = np.array((search.split("/") + ["1"])[3].split(","), int)
            assert visits.sum() == (30 if numbers[1:] else 1)
            assert np.array_equal(data["observations"][row], state.tensor())
            assert list(np.flatnonzero(data["legal"][row])) == sorted(numbers)
            assert np.allclose(data["policies"][row, numbers], visits / visits.sum())
            assert data["seats"][row] == state.player
            state.apply({state.text(move): move for move in state.legal()}[text])
            row += 1
        assert list(data["payoffs"][first:row]) == [state.payoffs()[s] for s in data["seats"][first:row]]
    pieces = list(results.training_pieces(7))
    assert row == len(data["legal"]) and {len(piece["legal"]) for piece in pieces[:-1]} == {7}
    assert np.array_equal(np.concatenate([p["policies"] for p in pieces]), data["policies"])
    write("mine.npz", "notes")
    marathon("export", "a.h5", "-o", "mine.npz", code=2)


def test_a_ladder_is_in_natural_order_and_grows():
    write("net.py", NET.replace("ANSWER", "priors, legal[:, 0]").replace("assert self.w", "#"))
    agents = '{ algorithm = "puct:evaluator=net.py,playouts=2"; weights = { glob = "c/*"; }; }'
    for names in ["2 10 9", "11"]:
        for name in names.split():
            write(f"c/{name}", name)
        matches = play(agents, "pairing = { previous = 2; }; trials = 2;").matches
    pairs = {(a.split("/")[1], b.split("/")[1]) for a, b in zip(matches.agent_a, matches.agent_b)}
    assert pairs == {("9", "2"), ("10", "9"), ("10", "2"), ("11", "10"), ("11", "9")}


def test_every_rule_of_selection_and_plain_puct_beat_a_small_search():
    rules = '["ucb1_tuned", "ucb_v", "kl_ucb", "thompson"]'
    agents = f'"uct:playouts=10", {{ algorithm = "uct:playouts=200"; select = {rules}; }}, "puct"'
    play(agents, 'pairing = "gauntlet"; trials = 30;', "connect4")
    scores = table("a.h5", "matches").score_a
    assert len(scores) == 5 and scores.max() < 0.2
