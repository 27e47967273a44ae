"""The seam between the game and its modes."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from arena.game_rules import MAX_TEAM
from arena.jit import compiled
from arena.maps.baked import BakedMap
from arena.maps.level import Point
from arena.settings import Settings
from arena.sim.metrics.definitions import Tallies
from arena.sim.world import Agent, World, agents


class Mode(Settings):
    """Where agents start, what scores, when a match ends, and what bots are told of their goal.

    A mode's fields are its settings. Its static methods are compiled, and keep their state in
    `world.mode_state`.
    """

    name: ClassVar[str]  # metrics name it, and users choose one of `NAMED_MODES` by it
    title: ClassVar[str]  # as in "matches of capture the flag"
    largest_team: ClassVar[int] = MAX_TEAM

    # Its usual cast, as shipped bots. Its simulated players have the `role` "player", and this `mode`.
    usual_partner: ClassVar[str] = "native"
    usual_opponents: ClassVar[tuple[str, ...]] = "native", "native"
    baselines: ClassVar[tuple[str, ...]] = "jude", "duellist"  # a champion is set against the first

    # The metrics that a short table shows, and what being best at each is called.
    headlines: ClassVar[dict[str, str]] = {
        "net_score": "The best score",
        "team_score": "",
        "kills": "",
        "deaths": "The fewest deaths",
        "together": "The most time with the player",
        "seen": "The most time in the player's sight",
        "crowding": "The least time underfoot",
        "player_share": "The largest share of the kills left to the player",
    }
    by_partner: ClassVar[tuple[str, ...]] = "net_score", "together", "player_share"  # are tabled so, too

    sensors: ClassVar[tuple[str, ...]] = ("standard",)  # the groups of inputs that a learner needs
    own_actions: ClassVar[tuple[str, ...]] = ()  # idle elsewhere, and without one no bot can score here

    @property
    def landmarks(self) -> tuple[tuple[float, float], ...]:
        """Places that a picture of the match should mark."""
        return ()

    def outcomes(self, tallies: Tallies) -> NDArray[np.int64]:
        """For each match, 1 if the team won, 0 if nobody did, and -1 if it lost."""
        return np.asarray(np.sign(tallies["score"][:, 0] - tallies["score"][:, 1]), np.int64)

    def attach(self, world: World, level: BakedMap) -> object:
        """Prepare a new world. The match keeps what this returns alive."""
        return None

    @staticmethod
    @abstractmethod
    def spawn(world: World, agent: Agent) -> Point:
        """Where an agent starts, or comes back."""

    @staticmethod
    @abstractmethod
    def score(world: World, killer: Agent, victim: Agent) -> None:
        """Count a death in `world.tally.score`."""

    @staticmethod
    @abstractmethod
    def referee(world: World) -> None:
        """At the end of each tick. `end_match` makes that tick the last."""

    @staticmethod
    @abstractmethod
    def brief(world: World, agent: Agent) -> None:
        """Add to the agent's `Observation`, before each decision."""


@compiled
def end_of(world: World, team: int) -> int:
    """Which end of the map it starts at, 0 or 1. The seed's parity swaps the teams."""
    return (team + world.tally.seed) % 2


@compiled
def end_match(world: World) -> None:
    world.last_tick = world.tick + 1


@compiled
def team_kills(world: World, team: int) -> int:
    kills = 0
    for agent in agents(world):
        kills += world.tally.agents[agent.index].kills * (agent.team == team)
    return kills
