"""The arena as a PettingZoo environment. A step is one decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from arena import (
    FACT_NAMES,
    MAX_SEED,
    NOBODY,
    STANDARD_SENSORS,
    Average,
    Bot,
    CaptureTheFlag,
    FlagState,
    InputError,
    Map,
    Match,
    Script,
    Sensors,
    Setup,
    drive,
    flag_of,
    metric_named,
    parameters,
    shorten,
)
from neuroevo.config.match_spec import MatchSpec
from neuroevo.seeds import line_up

if TYPE_CHECKING:
    from neuroevo.engines.screen import Renderer

# A learner is an ordinary Python bot, so a policy acts here just as it will in `compare`.
_SOURCE = """
class Learner:
    def decide(self, view):
        return view.act.drive(**self.controls)
"""


class _Policy(Script):
    @property
    def names(self) -> frozenset[str]:
        """It may have any fact among its observations."""
        return frozenset(FACT_NAMES)


LEARNER = Bot("learner", script=_Policy(_SOURCE, "Learner", "<learner>"))

CONTROLS = tuple(parameters(drive))
RENDER_MODES = "rgb_array", "human"
STATE_PER_AGENT, STATE_OF_MATCH, STATE_PER_FLAG = 12, 2, 6

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Episodes:
    config: MatchSpec
    team: tuple[Bot, ...]
    partners: tuple[Bot, ...] = ()  # pools, of which one bot takes all its side's places but the learners'
    opponents: tuple[Bot, ...] = ()
    averages: tuple[Average, ...] = ()

    def match(self, seed: int) -> tuple[Setup, Map]:
        def side(bots: tuple[Bot, ...], pool: tuple[Bot, ...], place: int) -> tuple[Bot, ...]:
            return tuple(pool[place] if pool and bot != LEARNER else bot for bot in bots)

        counts = len(self.partners) or 1, len(self.opponents) or 1, len(self.config.maps)
        partner, opponent, level = line_up(seed, *counts)
        setup = self.config.setup(side(self.team, self.partners, partner), level)
        against = side(setup.against, self.opponents, opponent)
        return replace(setup, against=against, averages=self.averages), self.config.maps[level]


class _BadValueError(InputError, ValueError):
    pass


class ArenaEnv(ParallelEnv):
    metadata: ClassVar[dict[str, Any]] = {"name": "neuroevo_arena_v1", "render_modes": list(RENDER_MODES)}

    def __init__(
        self, episodes: Episodes, sensors: Sensors, metrics: Sequence[str], render_mode: str | None
    ) -> None:
        self._episodes, self._sensors, self._metrics = episodes, sensors, metrics
        self.render_mode = render_mode
        self._seeds: np.random.Generator | None = None  # made at the first reset, or copies would share it
        self._seed: int | None = None
        self._history: list[dict[str, list[float]]] = []  # the actions of this episode
        bots, size = episodes.team + episodes.config.opponents, len(episodes.team)
        rules = episodes.config.rules
        self._seats = {
            f"team_{agent_index}" if agent_index < size else f"against_{agent_index - size}": agent_index
            for agent_index, bot in enumerate(bots)
            if bot == LEARNER
        }
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_names = sensors.names
        # Of the standard inputs only health and armour, which are read in hundreds, can pass 1.
        most = max(100, rules.spawn_health, *(supply.limit for supply in rules.supplies.values())) / 100
        low, high = (0, most) if sensors == STANDARD_SENSORS else (-np.inf, np.inf)
        self.observation_spaces = {
            name: Box(low, high, (len(sensors.names),), np.float32) for name in self._seats
        }
        self.action_spaces = {name: Box(-1, 1, (len(CONTROLS),), np.float32) for name in self._seats}
        self._flags = 2 * isinstance(episodes.config.mode, CaptureTheFlag)
        truths = (
            STATE_PER_AGENT * len(episodes.config.setup(episodes.team).seats)
            + STATE_OF_MATCH
            + STATE_PER_FLAG * self._flags
        )
        self.state_space = Box(-np.inf, np.inf, (truths,), np.float32)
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
            if not isinstance(seed, int | np.integer) or seed < 0:
                raise _BadValueError(f"seed: should be a whole number from 0, not {shorten(repr(seed))}.")
            self._seeds = np.random.default_rng(seed := int(seed))
        else:
            self._seeds = self._seeds or np.random.default_rng()
            seed = int(self._seeds.integers(MAX_SEED))
        self._begin(seed % (MAX_SEED + 1))
        self.agents = list(self._seats)
        self._show()
        return self._observations(), self._infos(self._cast())

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise RuntimeError("No match is being played. Call reset() first.")
        if not isinstance(actions, Mapping) or actions.keys() - self._seats.keys():
            raise _BadValueError(
                f"actions: should be a dictionary whose keys are among {', '.join(self._seats)}."
            )
        match, before = self._match, self._lead()
        self._advance(
            {name: _checked(name, actions.get(name, np.zeros(len(CONTROLS)))) for name in self._seats}
        )
        self._show()
        gain = self._lead() - before
        rewards = {
            name: float(-gain if match.agents[agent_index].team else gain)
            for name, agent_index in self._seats.items()
        }
        final = {}
        if match.over:
            metrics = {name: metric_named(name).mean(match.tallies) for name in self._metrics}
            self.agents, final = [], self._cast() | {"metrics": metrics}
        decided = (
            match.over and match.setup.mode.has_horde and bool(match.setup.mode.outcomes(match.tallies)[0])
        )
        ended, cut_off = (
            dict.fromkeys(self._seats, decided),
            dict.fromkeys(self._seats, match.over and not decided),
        )
        return self._observations(), rewards, ended, cut_off, self._infos(final)

    def state(self) -> Floats:
        """The truth about every agent, for a central critic. No policy should act on it."""
        match = self._begun()
        agents, speed = match.state["agents"][0, : len(match.agents)], match.setup.rules.run_speed
        columns = (
            *(agents["alive"], *self._as_shares(agents), agents["z"] / 100),
            *(agents["vx"] / speed, agents["vy"] / speed, agents["face_x"], agents["face_y"]),
            *(agents["health"] / 100, agents["armour"] / 100, agents["weapon"], agents["reload"].clip(0)),
        )
        rest = [match.world.tick / match.world.last_tick, self._lead()]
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
        kept = {key: value for key, value in vars(self).items() if key not in ("_match", "_renderer")}
        return kept | {"_seeds": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A match holds addresses, so it is played again up to where it was."""
        self.__dict__.update(state)
        if self._seed is not None:
            self._begin(self._seed)
            for actions in state["_history"]:
                self._advance(actions)

    def _begin(self, seed: int) -> None:
        setup, level_map = self._episodes.match(seed)
        self._match, self._seed, self._history = Match(setup, seed), seed, []
        assert LEARNER.script is not None
        for agent_index in self._seats.values():
            self._match.pilots[agent_index].instance = LEARNER.script.start()
        self._match.step(0, then_look=True)
        self._renderer: Renderer | None = None
        if self.render_mode:
            from neuroevo.engines import screen  # matplotlib is slow to load

            self._renderer = screen.Renderer(self._match, level_map)

    def _advance(self, actions: dict[str, list[float]]) -> None:
        self._history.append(actions)
        for name, agent_index in self._seats.items():
            self._match.pilots[agent_index].instance.controls = dict(
                zip(CONTROLS, actions[name], strict=True)
            )
        ticks = self._match.setup.rules.ticks_per_decision
        if self._renderer:
            self._renderer.step(ticks)
        self._match.step(0 if self._renderer else ticks, then_look=True)

    def _begun(self) -> Match:
        if self._seed is None:
            raise RuntimeError("No match has begun. Call reset() first.")
        return self._match

    def _show(self) -> None:
        if self._renderer and self.render_mode == "human":
            self._renderer.show(1 / self.metadata["render_fps"])

    def _cast(self) -> dict[str, Any]:
        setup = self._match.setup
        return {"seed": self._seed, "map": setup.map.name, "bots": [bot.name for bot in setup.bots]}

    def _as_shares(self, placed: Any) -> tuple[Any, Any]:
        """Of the map's width and height, for one record or an array of them."""
        left, top, right, bottom = self._match.setup.map.bounds
        return (placed["x"] - left) / (right - left), (placed["y"] - top) / (bottom - top)

    def _lead(self) -> int:
        ours, theirs = self._match.world.tally.score
        return int(ours - theirs)

    def _observations(self) -> dict[str, Floats]:
        return {name: self._sense(agent_index) for name, agent_index in self._seats.items()}

    def _sense(self, agent_index: int) -> Floats:
        self._match.observation(agent_index)  # brings it up to date
        inputs = self._match.pilots[agent_index].foresee(self._sensors)
        return np.asarray(inputs * self._match.agents[agent_index].alive, np.float32)

    def _infos(self, more: dict[str, Any]) -> dict[str, dict[str, Any]]:
        return {
            name: {"alive": bool(self._match.agents[agent_index].alive), **more}
            for name, agent_index in self._seats.items()
        }


def _checked(agent: str, given: Any) -> list[float]:
    action = np.asarray(given, float)
    if action.shape != (len(CONTROLS),) or not np.isfinite(action).all():
        raise _BadValueError(
            f"The action of {agent} should be {len(CONTROLS)} finite numbers: {', '.join(CONTROLS)}."
        )
    return list(action.clip(-1, 1).tolist())
