"""The learner's arithmetic, against JAX and against the definitions."""

import subprocess
import sys

import numpy as np
import pytest

from arena import TILE, Columns
from neuroevo.learning.ppo import Experience, Gradients, critic_wiring, note_advantages
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Wiring

COLUMNS = Columns(inputs=5, outputs=8, before=2, after=4)
HEADS = [(0, 0, 0), (2, 1, 0), (3, 2, 7), (4, 3, 7), (5, 4, 7), (6, 5, 9), (7, 6, 9)]
MENUS = [3, 4, 5], [6, 7]
HIDDEN = {70_000: [], 70_001: [], 70_002: [70_000, 70_001]}
# As NEAT may make it: two layers, links that skip one, and an output that feeds another.
WIRING = Wiring.joining(5, HIDDEN | {key: [70_001, 70_002, *[0] * (key == 3)] for key in range(7)})
NOISE, TEMPERATURE, CURIOSITY, STEPS = 0.7, 0.5, 0.3, 3 * TILE

# In a process of its own, since JAX starts threads, and other tests fork.
JAX = """
import sys, jax, jax.numpy as jnp, numpy as np
jax.config.update("jax_enable_x64", True)
given = dict(np.load(sys.argv[1]))

def run(name, weights, inputs, linear_from):
    targets, sources, known = given[name + "_targets"], given[name + "_sources"], inputs
    for node in range(targets.max() + 1):
        links = np.flatnonzero(targets == node)
        total = known[:, sources[links]] @ weights[links] + weights[len(targets) + node]
        known = jnp.column_stack([known, jnp.tanh(total) if node < linear_from else total])
    return known[:, inputs.shape[1]:]

def clipped(log_ratio, advantage):
    ratio = jnp.exp(log_ratio)
    return jnp.minimum(ratio * advantage, jnp.clip(ratio, 0.8, 1.2) * advantage).mean()

def objective(weights):
    size, old, (noise, temperature) = int(given["size"]), given["means"], given["spreads"]
    new = run("policy", weights[:size], given["seen"][:, :5], 99)[:, given["nodes"]]
    actions, density = old + noise * given["draws"], jax.scipy.stats.norm.logpdf
    steering = (density(actions, new, noise) - density(actions, old, noise)) * given["chances"]
    value = clipped(steering[:, [0, 2]].sum(axis=1), given["targets"][:, 0])
    for menu in [3, 4, 5], [6, 7]:
        chances, chosen = given["chances"][:, menu], given["draws"][:, menu]
        chances, chosen = (jnp.column_stack([each, 1 - each.sum(axis=1)]) for each in (chances, chosen))
        shifts = jnp.pad((new - old)[:, menu] / temperature, ((0, 0), (0, 1)))
        before = jnp.log(jnp.maximum(chances, 1e-30))
        log_ratio = ((jax.nn.log_softmax(before + shifts) - before) * chosen).sum(axis=1)
        value += clipped(log_ratio, given["targets"][:, 1])
        value += given["curiosity"] * (given["surprises"][:, menu] * shifts[:, :-1]).sum(axis=1).mean()
    values = run("critic", weights[size:], given["seen"], 32)[:, 32:]
    return value - ((values - given["targets"][:, 2:]) ** 2).sum(axis=1).mean() / 2, values

gradient, values = jax.jit(jax.grad(objective, has_aux=True))(given["weights"].astype(float))
np.savez(sys.argv[1], gradient=gradient, values=values)
"""


def test_the_gradient_and_the_values_are_those_of_jax(tmp_path):
    rng, critic = np.random.default_rng(0), critic_wiring(COLUMNS.first_block, 2)
    steps = rng.normal(size=(STEPS, COLUMNS.width)).astype(np.float32)
    means, draws, chances, surprises = np.split(steps[:, COLUMNS.first_block : -COLUMNS.after], 4, axis=1)
    means *= 0.2
    chances[:, :3] = rng.random((STEPS, 3)) < 0.7
    for menu in MENUS:  # each has one more rule, whose score does not read the network
        odds = rng.dirichlet(np.ones(len(menu) + 1), STEPS)
        made = rng.random((STEPS, 1)) < 0.6
        chances[:, menu], draws[:, menu] = odds[:, :-1] * made, rng.multinomial(1, odds)[:, :-1] * made
    weights = rng.normal(0, 0.12, WIRING.size + critic.size).astype(np.float32)
    nodes = np.zeros(COLUMNS.outputs, int)
    nodes[[place for place, _, _ in HEADS]] = [WIRING.keys.index(key) for _, key, _ in HEADS]
    wirings = {"policy": WIRING, "critic": critic}
    np.savez(
        file := tmp_path / "case.npz",
        **{f"{name}_targets": each.ends[0] for name, each in wirings.items()},
        **{f"{name}_sources": each.ends[1] for name, each in wirings.items()},
        **{"means": means, "draws": draws, "chances": chances, "surprises": surprises, "nodes": nodes},
        **{"seen": steps[:, : COLUMNS.first_block], "targets": steps[:, -COLUMNS.after :]},
        **{"weights": weights, "size": WIRING.size, "spreads": [NOISE, TEMPERATURE], "curiosity": CURIOSITY},
    )
    subprocess.run([sys.executable, "-c", JAX, file], check=True)

    experience = Experience(COLUMNS, steps, np.zeros((STEPS, 2)), np.ones(STEPS))
    ours = Gradients(WIRING, HEADS, experience, Learning(noise=NOISE, temperature=TEMPERATURE), CURIOSITY)
    theirs, batch = np.load(file), rng.permutation(STEPS).astype(np.int32)
    assert ours.appraise(weights[WIRING.size :]) == pytest.approx(theirs["values"], abs=1e-5)
    assert ours.over(batch, weights) == pytest.approx(theirs["gradient"], abs=1e-5)
    assert np.abs(theirs["gradient"][: WIRING.size]).min() > 1e-5


def test_a_return_is_the_rewards_of_its_own_match_discounted_by_time():
    rng, seconds = np.random.default_rng(0), np.array([0.1, 3.0, 0.5, np.inf, 2.0, np.inf])
    rewards, steps = rng.normal(size=(6, 2)), np.zeros((6, COLUMNS.width), np.float32)
    settings = Learning(horizon=5, choice_trace=3600, steering_trace=0.1)
    values = rng.normal(size=(6, 2))
    note_advantages(Experience(COLUMNS, steps, rewards, seconds), values, np.array([1.0, 0.0]), settings)
    times = np.array([0, 0.1, 3.1, 3.6])
    assert steps[0, -2:] == pytest.approx(np.exp(-times / 5) @ rewards[:4], abs=0.01)
    assert steps[4, -2:] == pytest.approx(rewards[4] + np.exp(-2 / 5) * rewards[5], abs=0.01)
    assert np.corrcoef(steps[:, -3], steps[:, -2] - values[:, 0])[0, 1] > 0.999
