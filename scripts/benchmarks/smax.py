"""JaxMARL's SMAX, for the section `peer`, which runs this in an environment of its own.

Each line of input is a number of battles to play at once. The answer is the agents' decisions a second.
"""

import sys
import time
from typing import Any

import jax
from jaxmarl.environments.smax import HeuristicEnemySMAX

STEPS, HIDDEN = 100, 4  # SMAX's limit on a battle; about as many weights as `ethan` has

game = HeuristicEnemySMAX(num_allies=2, num_enemies=2)
INTO = jax.random.normal(jax.random.key(0), (game.obs_size, HIDDEN))
OUT_OF = jax.random.normal(jax.random.key(1), (HIDDEN, game.num_ally_actions))


def step(before: Any, key: Any) -> Any:
    seen, state = before
    actions = {agent: (jax.numpy.tanh(seen[agent] @ INTO) @ OUT_OF).argmax() for agent in game.agents}
    seen, state, rewards, *_ = game.step_env(key, state, actions)  # `step` would also pay for a reset
    return (seen, state), rewards[game.agents[0]]


def battle(key: Any) -> Any:
    return jax.lax.scan(step, game.reset(key), jax.random.split(key, STEPS))[1].sum()


battles = jax.jit(jax.vmap(battle))
print("ready", flush=True)  # after all that JaxMARL prints
for line in sys.stdin:
    keys = jax.random.split(jax.random.key(0), int(line))
    start = time.perf_counter()
    battles(keys).block_until_ready()
    print(len(keys) * STEPS * len(game.all_agents) / (time.perf_counter() - start), flush=True)
