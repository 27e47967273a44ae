"""The arena as a PettingZoo environment. A step is one decision."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from arena import MAX_SEED, NOBODY, FlagState, Match, flag_of
from neuroevo.engines.episodes import BadValueError, Batch, Episodes, checked_seed, finite_array

if TYPE_CHECKING:
    from neuroevo.engines.screen import Renderer

RENDER_MODES = "rgb_array", "human"
STATE_PER_AGENT, STATE_OF_MATCH, STATE_PER_FLAG = 12, 2, 6

Floats = NDArray[np.float32]


class ArenaEnv(ParallelEnv):
    metadata: ClassVar[dict[str, Any]] = {"name": "neuroevo_arena_v1", "render_modes": list(RENDER_MODES)}

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        self._episodes, self._batch, self.render_mode = episodes, Batch(episodes, 1), render_mode
        self._seeds: np.random.Generator | None = None  # made at the first reset, or copies would share it
        self._seed: int | None = None
        self._history: list[list[list[float]]] = []  # the actions of this episode
        self._seats, rules = episodes.seats, episodes.config.rules
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_names, self.action_names = episodes.inputs, list(episodes.actions)
        inputs, outputs = len(episodes.inputs), len(episodes.actions)
        self.observation_spaces = {name: Box(*episodes.input_range, (inputs,)) for name in self._seats}
        self.action_spaces = {name: Box(-1, 1, (outputs,)) for name in self._seats}
        self._flags = 2 * episodes.config.mode.has_flags
        bodies = len(episodes.config.setup(episodes.team).seats)
        truths = STATE_PER_AGENT * bodies + STATE_OF_MATCH + STATE_PER_FLAG * self._flags
        self.state_space = Box(-np.inf, np.inf, (truths,))
        self.__dict__["metadata"] = self.metadata | {"render_fps": rules.tick_rate / rules.ticks_per_decision}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Floats], dict[str, dict[str, Any]]]:
        """A seed is the match's own, as in `match --seed`. The matches after it follow from it."""
        if seed is not None:
            self._seeds = np.random.default_rng(seed := checked_seed(seed))
        else:
            self._seeds = self._seeds or np.random.default_rng()
            seed = int(self._seeds.integers(MAX_SEED))
        self._begin(seed)
        self.agents = list(self._seats)
        self._show()
        return self._observations(), self._infos(self._batch.cast(0))

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise RuntimeError("No match is being played. Call reset() first.")
        if not isinstance(actions, Mapping) or actions.keys() - self._seats.keys():
            raise BadValueError(
                f"actions: should be a dictionary whose keys are among {', '.join(self._seats)}."
            )
        rewards = self._advance([self._checked(name, actions.get(name)) for name in self._seats])
        self._show()
        over, decided, final = bool(self._batch.learners["over"][0]), False, {}
        if over:
            (decided,), values = self._batch.endings(self._match.tallies)
            metrics = {name: None if np.isnan(each[0]) else float(each[0]) for name, each in values.items()}
            self.agents, final = [], self._batch.cast(0) | {"metrics": metrics}
        ended, cut_off = (dict.fromkeys(self._seats, bool(each)) for each in (decided, over and not decided))
        paid = dict(zip(self._seats, rewards, strict=True))
        return self._observations(), paid, ended, cut_off, self._infos(final)

    def state(self) -> Floats:
        """The truth about every agent, for a central critic. No policy should act on it."""
        match = self._begun()
        agents, speed = match.state["agents"][0, : len(match.agents)], match.setup.rules.run_speed
        columns = (
            *(agents["alive"], *self._as_shares(agents), agents["z"] / 100),
            *(agents["vx"] / speed, agents["vy"] / speed, agents["face_x"], agents["face_y"]),
            *(agents["health"] / 100, agents["armour"] / 100, agents["weapon"], agents["reload"].clip(0)),
        )
        ours, theirs = match.world.tally.score
        rest = [match.world.tick / match.world.last_tick, ours - theirs]
        for flag in (flag_of(match.world, team) for team in range(self._flags)):
            place = flag if flag.carrier == NOBODY else agents[flag.carrier]
            rest += *self._as_shares(flag.home), *self._as_shares(place)
            rest += flag.carrier + 1, flag.state == FlagState.DROPPED
        return np.append(np.stack(columns, axis=1) * agents["alive"][:, None], rest).astype(np.float32)

    def render(self) -> NDArray[np.uint8] | None:
        self._begun()
        if not self._renderer:
            raise RuntimeError('This environment draws nothing. Make it with render_mode="rgb_array".')
        self._show()
        return self._renderer.picture() if self.render_mode == "rgb_array" else None

    def __getstate__(self) -> dict[str, Any]:
        """A copy ends this episode as the original would. It draws its later seeds for itself."""
        return vars(self) | dict.fromkeys(["_match", "_batch", "_renderer", "_seeds"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A match holds addresses, so it is played again up to where it was."""
        self.__dict__.update(state)
        self._batch = Batch(self._episodes, 1)
        if self._seed is not None:
            self._begin(self._seed)
            for actions in state["_history"]:
                self._advance(actions)

    def _begin(self, seed: int) -> None:
        self._batch.start([0], [seed])
        self._match, self._seed, self._history = self._batch.matches[0], seed, []
        self._renderer: Renderer | None = None
        if self.render_mode:
            from neuroevo.engines import screen  # matplotlib is slow to load

            *_, level = self._episodes.mix(seed)
            self._renderer = screen.Renderer(self._match, self._episodes.config.maps[level])

    def _advance(self, actions: list[list[float]]) -> list[float]:
        self._history.append(actions)
        self._batch.actions[:], ticks = actions, self._match.setup.rules.ticks_per_decision
        if self._renderer:
            self._renderer.step(ticks)
        return list(self._batch.advance(0 if self._renderer else ticks).tolist())

    def _begun(self) -> Match:
        if self._seed is None:
            raise RuntimeError("No match has begun. Call reset() first.")
        return self._match

    def _show(self) -> None:
        if self._renderer and self.render_mode == "human":
            self._renderer.show(1 / self.metadata["render_fps"])

    def _as_shares(self, placed: Any) -> tuple[Any, Any]:
        """Of the map's width and height, for one record or an array of them."""
        left, top, right, bottom = self._match.setup.map.bounds
        return (placed["x"] - left) / (right - left), (placed["y"] - top) / (bottom - top)

    def _observations(self) -> dict[str, Floats]:
        return dict(zip(self._seats, self._batch.observations.copy(), strict=True))

    def _infos(self, more: dict[str, Any]) -> dict[str, dict[str, Any]]:
        alive = self._batch.learners["alive"].tolist()
        infos = {name: {"alive": each, **more} for name, each in zip(self._seats, alive, strict=True)}
        for info, mask in zip(infos.values(), self._batch.masks.copy(), strict=True):
            info |= {"action_mask": mask} if self._episodes.learner.decides else {}
        return infos

    def _checked(self, agent: str, given: Any) -> list[float]:
        names = self._episodes.actions
        action = np.zeros(len(names)) if given is None else finite_array(given, (len(names),))
        if action is None:
            wanted = f"{len(names)} finite numbers: {', '.join(names)}"
            raise BadValueError(f"The action of {agent} should be {wanted}.")
        return list(action.tolist())
