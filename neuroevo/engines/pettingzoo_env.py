"""The arena as a PettingZoo environment. A step is one decision."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from arena import (
    MAX_SEED,
    METRICS,
    STANDARD_SENSORS,
    Bot,
    Match,
    Script,
    Setup,
    drive,
    parameters,
    usual_metrics,
)

CONTROLS = tuple(parameters(drive))

# A learner is an ordinary Python bot, so a policy acts here just as it will in `compare`.
_SOURCE = """
class Learner:
    def decide(self, view):
        return view.act.drive(**self.controls)
"""
LEARNER = Bot("learner", script=Script(_SOURCE, "Learner", "<learner>"))

Floats = NDArray[np.float32]


class ArenaEnv(ParallelEnv):
    metadata: ClassVar[dict[str, Any]] = {"name": "neuroevo_arena_v1", "render_modes": []}
    render_mode = None

    def __init__(self, setup: Setup) -> None:
        self._setup, self._seeds, size = setup, np.random.default_rng(), len(setup.team)
        self._seats = {
            f"team_{agent_index}" if agent_index < size else f"against_{agent_index - size}": agent_index
            for agent_index, bot in enumerate(setup.bots)
            if bot == LEARNER
        }
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        rules, inputs = setup.rules, len(STANDARD_SENSORS.names)
        # Only health and armour, which are read in hundreds, can pass 1.
        most = max(100, rules.spawn_health, *(supply.limit for supply in rules.supplies.values())) / 100
        self.observation_spaces = {name: Box(0, most, (inputs,), np.float32) for name in self._seats}
        self.action_spaces = {name: Box(-1, 1, (len(CONTROLS),), np.float32) for name in self._seats}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Floats], dict[str, dict[str, Any]]]:
        """A seed is the match's own, as in `match --seed`. The matches after it follow from it."""
        if seed is None:
            seed = int(self._seeds.integers(MAX_SEED))
        else:
            self._seeds = np.random.default_rng(seed)
        self._match, self.agents = Match(self._setup, seed % (MAX_SEED + 1)), list(self._seats)
        assert LEARNER.script is not None
        for agent_index in self._seats.values():
            self._match.pilots[agent_index].instance = LEARNER.script.start()
        self._match.step(0, then_look=True)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise RuntimeError("No match is being played. Call reset() first.")
        match, before = self._match, self._lead()
        for name, agent_index in self._seats.items():
            action = np.asarray(actions.get(name, np.zeros(len(CONTROLS))), float)
            if action.shape != (len(CONTROLS),) or not np.isfinite(action).all():
                raise ValueError(
                    f"The action of {name} should be {len(CONTROLS)} finite numbers: {', '.join(CONTROLS)}."
                )
            match.pilots[agent_index].instance.controls = dict(
                zip(CONTROLS, action.clip(-1, 1).tolist(), strict=True)
            )
        match.step(self._setup.rules.ticks_per_decision, then_look=True)
        gain = self._lead() - before
        rewards = {
            name: float(-gain if match.agents[agent_index].team else gain)
            for name, agent_index in self._seats.items()
        }
        if match.over:
            self.agents = []
        ended, cut_off = dict.fromkeys(self._seats, False), dict.fromkeys(self._seats, match.over)
        return self._observations(), rewards, ended, cut_off, self._infos()

    def _lead(self) -> int:
        ours, theirs = self._match.world.tally.score
        return int(ours - theirs)

    def _observations(self) -> dict[str, Floats]:
        match = self._match
        return {
            name: (
                match.read_sensors(agent_index, STANDARD_SENSORS) * match.agents[agent_index].alive
            ).astype(np.float32)
            for name, agent_index in self._seats.items()
        }

    def _infos(self) -> dict[str, dict[str, Any]]:
        match, final = self._match, {}
        if match.over:
            final["metrics"] = {name: METRICS[name].mean(match.tallies) for name in usual_metrics(False)}
        return {
            name: {"alive": bool(match.agents[agent_index].alive), **final}
            for name, agent_index in self._seats.items()
        }
