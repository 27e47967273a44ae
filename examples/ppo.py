"""PPO (Schulman and others, 2017) in JAX, on the inputs, the menu and an objective of our own evolution.

    python examples/ppo.py [UPDATES]

It saves ppo.toml, and compares that with the evolved `wingman`.
"""

import itertools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

import neuroevo

REWARD = "maximize net_score + (own_damage_dealt - own_damage_taken) / 200"
MATCHES, STEPS, BATCHES, EPOCHS = 128, 128, 8, 1
RATE, DISCOUNT, TRACE, CLIP, ENTROPY, NOISE = 3e-3, 0.995, 0.9, 0.2, 0.01, 0.6

Layers = list[tuple[Any, Any]]


def new_layers(rng: np.random.Generator, sizes: Sequence[int]) -> Layers:
    """The last starts near 0, so that no action is preferred."""
    pairs = list(itertools.pairwise(sizes))
    gains = [1.0] * (len(pairs) - 1) + [0.01]
    return [
        (gain * rng.normal(size=pair) / pair[0] ** 0.5, np.zeros(pair[1]))
        for gain, pair in zip(gains, pairs, strict=True)
    ]


def forward(layers: Layers, x: Any) -> Any:
    for weights, biases in layers[:-1]:
        x = jnp.tanh(x @ weights + biases)
    return x @ layers[-1][0] + layers[-1][1]


def train(out: str | Path, updates: int, seed: int = 0, **settings: Any) -> Path:
    env, rng = (
        neuroevo.vector_env(MATCHES, bot="menu", reward=REWARD, **settings),
        np.random.default_rng(seed),
    )
    inputs, outputs = len(env.observation_names), len(env.action_names)
    steers = ~np.isin(np.arange(outputs), np.concatenate(env.menus))
    nets = new_layers(rng, [inputs, 64, 64, outputs]), new_layers(rng, [inputs, 64, 1])
    optimizer = optax.chain(
        optax.clip_by_global_norm(0.5), optax.adam(optax.linear_schedule(RATE, 0, updates * EPOCHS * BATCHES))
    )
    state = optimizer.init(nets)

    def likelihood(means: Any, action: Any, mask: Any) -> tuple[Any, Any]:
        """Its logarithm, and the menus' entropy. An output that can have no effect counts for nothing."""
        chance, entropy = (-0.5 * ((action - means) / NOISE) ** 2 * (mask & steers)).sum(1), 0
        for menu in env.menus:
            logs = jax.nn.log_softmax(jnp.where(mask[:, menu], means[:, menu], -1e9)) * mask[:, menu]
            chance, entropy = (
                chance + (logs * (action[:, menu] > 0)).sum(1),
                entropy - (jnp.exp(logs) * logs).sum(1),
            )
        return chance, entropy

    def act(
        nets: tuple[Layers, Layers], seen: Any, mask: Any, normal: Any, gumbel: Any
    ) -> tuple[Any, Any, Any]:
        means = forward(nets[0], seen)
        action, drawn = means + NOISE * normal, jnp.where(mask, means + gumbel, -1e9)
        for menu in env.menus:  # 1 for the rule that it takes, and -1 for the others
            action = action.at[:, menu].set(2 * jax.nn.one_hot(drawn[:, menu].argmax(1), len(menu)) - 1)
        return action, likelihood(means, action, mask)[0], forward(nets[1], seen)[:, 0]

    def loss(nets: tuple[Layers, Layers], batch: list[Any]) -> Any:
        seen, mask, action, before, advantage, target = batch
        chance, entropy = likelihood(forward(nets[0], seen), action, mask)
        ratio, advantage = jnp.exp(chance - before), (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        gain = jnp.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
        return (0.5 * (forward(nets[1], seen)[:, 0] - target) ** 2 - gain - ENTROPY * entropy).mean()

    def improve(nets: tuple[Layers, Layers], state: Any, batch: list[Any]) -> tuple[Any, Any]:
        steps, state = optimizer.update(jax.grad(loss)(nets, batch), state)
        return optax.apply_updates(nets, steps), state

    act, improve = jax.jit(act), jax.jit(improve)
    env.reset(seed=seed << 32)
    env.action_space.seed(seed)
    sample = np.concatenate([env.step(env.action_space.sample())[0].copy() for _ in range(400)])
    centre, scale = sample.mean(0), np.maximum(sample.std(0), 0.2)
    observations, info = env.reset()
    for update in range(updates):
        rows: list[tuple[Any, ...]] = []
        for normal, gumbel in zip(
            rng.normal(size=(STEPS + 1, MATCHES, outputs)),
            rng.gumbel(size=(STEPS + 1, MATCHES, outputs)),
            strict=True,
        ):
            seen, mask = (observations - centre) / scale, info["action_mask"].copy()
            action, chance, value = map(np.asarray, act(nets, seen, mask, normal, gumbel))
            if len(rows) < STEPS:  # the last turn is only for its value
                observations, reward, won_or_lost, timed_out, info = env.step(action)
                rows.append((seen, mask, action, chance, value, reward, ~(won_or_lost | timed_out)))
        *columns, values, rewards, goes_on = map(np.array, zip(*rows, strict=True))
        advantages, running = np.zeros_like(values), 0
        for step in reversed(range(STEPS)):
            surprise = rewards[step] + DISCOUNT * goes_on[step] * value - values[step]
            advantages[step] = running = surprise + DISCOUNT * TRACE * goes_on[step] * running
            value = values[step]
        columns = [
            each.reshape(STEPS * MATCHES, *each.shape[2:])
            for each in (*columns, advantages, advantages + values)
        ]
        for _ in range(EPOCHS):
            for batch in rng.permutation(STEPS * MATCHES).reshape(BATCHES, -1):
                nets, state = improve(nets, state, [each[batch] for each in columns])
        if update % 50 == 0:
            print(f"update {update}: a reward of {1200 * rewards.mean():.1f} a match", file=sys.stderr)
    (weights, biases), *rest = nets[0]
    first = (
        weights / scale[:, None],
        biases - (centre / scale) @ weights,
    )  # a bot reads its inputs as they are
    return env.save([first, *rest], out, overwrite=True)


if __name__ == "__main__":
    policy = train("ppo.toml", int(sys.argv[1]) if sys.argv[1:] else 150)
    print(neuroevo.compare(policy, "wingman", partners="native", maps="foundry").summary.to_markdown())
