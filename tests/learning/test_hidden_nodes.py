"""Hidden nodes earn a say, on a task that has a known answer."""

import numpy as np

from arena import Columns
from neuroevo.learning.ppo import Adam, Experience, improve, new_critic
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Wiring

INPUTS, NODES, STEPS = 100, 16, 1024
HIDDEN = list(range(70_000, 70_000 + NODES))
WIRING = Wiring.joining(INPUTS, {key: [] for key in HIDDEN} | {0: HIDDEN})
ONWARD = slice(WIRING.links - NODES, WIRING.links)
COLUMNS = Columns(INPUTS, outputs=1, before=0, after=3)
SETTINGS = Learning()


def case(rng):
    """A few causes, each sensed many times over as in a match, and the exclusive or of two."""
    causes = rng.choice([-1.0, 1.0], (STEPS, 5))
    return np.tile(causes, INPUTS // 5), 0.5 * causes[:, 0] * causes[:, 1]


def output(weights, inputs):
    inward, direct, onward = np.split(weights[: WIRING.links], [NODES * INPUTS, ONWARD.start])
    biases = weights[WIRING.links : WIRING.size]
    hidden = np.tanh(inputs @ inward.reshape(NODES, INPUTS).T + biases[:-1])
    return np.tanh(inputs @ direct + hidden @ onward + biases[-1])


def learnt(onward, reward, rounds):
    rng = np.random.default_rng(0)
    born = WIRING.hidden[WIRING.owners] * rng.uniform(-0.1, 0.1, WIRING.size)
    born[ONWARD] = onward
    weights = np.append(born, new_critic(COLUMNS.first_block, 1, rng)).astype(np.float32)
    adam, present = Adam(np.zeros(len(weights), np.float32)), np.ones(WIRING.size, bool)
    for _ in range(rounds):
        (inputs, best), draws = case(rng), rng.normal(size=STEPS)
        steps, means = np.zeros((STEPS, COLUMNS.width), np.float32), output(weights, inputs)
        steps[:, :INPUTS] = inputs
        steps[:, COLUMNS.first_block :][:, :3] = np.transpose([means, draws, np.ones(STEPS)])
        rewards = rng.normal(reward(means + SETTINGS.noise * draws - best))
        experience = Experience(COLUMNS, steps, rewards[:, None], np.full(STEPS, np.inf))
        weights, adam = improve(
            WIRING, present, [(0, 0, 0)], weights, adam, experience, np.ones(1), SETTINGS, 1.0, rng
        )
    return weights


def test_they_learn_what_no_direct_link_can_say():
    weights, (inputs, best) = learnt(0, lambda miss: -miss * miss, 200), case(np.random.default_rng(1))
    assert np.corrcoef(output(weights, inputs), best)[0, 1] > 0.9


def test_rewards_that_are_all_luck_do_not_wipe_out_their_links():
    assert learnt(0.15, np.zeros_like, 60)[ONWARD].mean() > 0.12
