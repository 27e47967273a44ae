"""The arena as a Gymnasium vector environment. A step is one decision in every match."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from arena import MAX_SEED
from neuroevo.config.bot_family import check_bot_path, write_bot
from neuroevo.config.calls import Name, as_path
from neuroevo.engines.episodes import BadValueError, Batch, Episodes, checked_seed, finite_array
from neuroevo.engines.policies import Layers, policy_bot

Array = NDArray[Any]


class ArenaVectorEnv(VectorEnv[Array, Array, Array]):
    """It has a row for each learner of each match. A match that ends starts anew within the same step."""

    def __init__(self, episodes: Episodes, matches: int, threads: int) -> None:
        self._episodes, self._batch = episodes, Batch(episodes, matches, threads)
        self._matches, self._has_begun, self._each = matches, False, len(episodes.seats)
        self._ticks = episodes.config.rules.ticks_per_decision
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.num_envs = matches * self._each
        self.observation_names, self.action_names = episodes.inputs, list(episodes.actions)
        self.single_observation_space = Box(*episodes.input_range, (len(episodes.inputs),), np.float32)
        self.single_action_space = Box(-1, 1, (len(episodes.actions),), np.float32)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        outputs = self._batch.outputs
        menus = dict.fromkeys(outputs["menu"][outputs["rule"] > 0].tolist())
        self.menus = [np.flatnonzero((outputs["menu"] == each) & (outputs["rule"] > 0)) for each in menus]

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Each match has a seed of its own, as in `match --seed`: that one, and those that follow it."""
        if seed is None and self._has_begun:
            seed = self._batch.seeds[0] + self._matches
        elif seed is None:
            seed = int(self.np_random.integers(MAX_SEED))
        seeds = list(map(checked_seed, seed)) if isinstance(seed, Sequence) else None
        seeds = seeds or [checked_seed(checked_seed(seed) + place) for place in range(self._matches)]
        if len(seeds) != self._matches:
            raise BadValueError(f"seed: give one, or one for each of the {self._matches} matches.")
        super().reset(seed=seeds[0])
        self._batch.start(range(self._matches), seeds)
        self._has_begun = True
        return self._batch.observations, self._infos()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch = self._batch
        if not self._has_begun:
            raise RuntimeError("No match has begun. Call reset() first.")
        if (given := finite_array(actions, batch.actions.shape)) is None:
            raise BadValueError(f"actions: should be finite numbers, in the shape {batch.actions.shape}.")
        batch.actions[:] = given
        rewards, over = batch.advance(self._ticks), batch.learners["over"].copy()
        decided, final = np.zeros(self.num_envs, bool), {}
        if over.any():
            places = np.flatnonzero(over[:: self._each]).tolist()
            final = self._final_infos(over, places, decided)
            batch.start(places, [checked_seed(batch.seeds[place] + self._matches) for place in places])
        return batch.observations, rewards, decided, over & ~decided, self._infos() | final

    def save(self, layers: Layers, out: Name, *, activation: str = "tanh", overwrite: bool = False) -> Path:
        """A feed-forward policy, as an ordinary bot. Each layer is `inputs @ weights + biases`.

        The `activation` follows all but the last, whose values are the actions.
        """
        check_bot_path(path := as_path("out", out), overwrite, "Give another name, or overwrite=True")
        write_bot(path, policy_bot(self._episodes, layers, activation, self._has_begun))
        return path

    def close_extras(self, **_: Any) -> None:
        self._batch.threads.shutdown()

    def _infos(self) -> dict[str, Any]:
        told = {"alive": self._batch.learners["alive"].copy(), "action_mask": self._batch.masks}
        return told | {f"_{key}": np.ones(self.num_envs, bool) for key in told}

    def _final_infos(self, over: Array, places: list[int], decided: Array) -> dict[str, Any]:
        batch, last, final = self._batch, np.full(self.num_envs, None), {}
        ended, metrics = batch.endings(batch.tallies()[places])
        decided[over] = ended.repeat(self._each)
        for row in np.flatnonzero(over):
            last[row] = batch.observations[row].copy()
        casts = [batch.cast(place) for place in places]
        told = {key: np.fromiter((each[key] for each in casts), object) for key in ("seed", "map", "bots")}
        told["seed"] = told["seed"].astype(int)
        for name, values in (told | metrics).items():
            final[name], final[f"_{name}"] = np.zeros(self.num_envs, values.dtype), over
            final[name][over] = values.repeat(self._each)
        return {"final_obs": last, "_final_obs": over, "final_info": final, "_final_info": over}
