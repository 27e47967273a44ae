"""A scenario: where everyone starts, where they are bound, and what ends the match."""

from enum import IntEnum
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StringConstraints

from arena.bots.brain import Span
from arena.bots.observation import NOTHING
from arena.bots.shared_rules import WAYPOINT_REACH
from arena.game_rules import MAX_BOTS, GameRules
from arena.jit import Table, array_of, assign, compiled, distance_to, overlay, point, rows, subroutine
from arena.maps.baked import BakedMap
from arena.maps.level import Point
from arena.maps.map import MAX_SIDE
from arena.settings import Settings, choice
from arena.sim.metrics.definitions import COMMON_METRICS, Metric, Tallies, count, if_paired, share
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.mode import Mark, end_match
from arena.sim.tally import COMPANION, PLAYER
from arena.sim.world import Agent, World, agents
from arena.units import LENGTH

MAX_ENEMIES = MAX_BOTS - 2
MAX_WAYPOINTS = 64


class Ending(IntEnum):
    """Each is a bit, since any of several can end a scenario."""

    GOALS = 1  # the player has them all
    COMPANION_DIES = 2
    PLAYER_DIES = 4
    ENEMIES_DIE = 8


ENDINGS = {ending.name.lower(): ending for ending in Ending}

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE), LENGTH]
Spot = tuple[Coordinate, Coordinate]
Waypoints = Annotated[tuple[Spot, ...], Field(max_length=MAX_WAYPOINTS)]
UnitName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=40)]


class Post(Settings):
    """An opponent's. It starts at the first point of its patrol."""

    patrol: Annotated[Waypoints, Field(min_length=1)]
    unit: UnitName = ""  # one of the game's
    health: Annotated[float, Field(ge=1, le=1_000_000)] = 100


class _Part:
    start: Point
    waypoints: Span
    reached: int


class _State:
    ends_when: int
    waypoints: Table[Point]
    parts: Annotated[list[_Part], MAX_BOTS]


class _Counts:
    reached: int  # of the player's goals
    goals: int
    enemy_health: float  # in all, at the start


_state_of, _counts_of = overlay(_State), overlay(_Counts)
_reached = count(_Counts, "reached")
_players_goals = if_paired(count(_Counts, "goals"))


class Scenario(Deathmatch):
    name = "scenario"
    title = "a scenario"
    metrics: ClassVar = {
        "goals": share("max", "Share of its goals that the player reached.", _reached, _players_goals),
        "damage_share": Metric(
            "max",
            "The team's damage over all the health that the opponents began with.",
            COMMON_METRICS["damage_dealt"].amount,
            count(_Counts, "enemy_health"),
        ),
    }
    also_reports = "health", "player_health", "combat_load", "hits", "player_hits", "player_kills", "distance"

    companion_at: Spot
    player_at: Spot
    goals: Waypoints = ()  # the player's, in order
    ends_when: Annotated[tuple[Annotated[str, choice("ending", ENDINGS)], ...], Field(max_length=8)] = ()
    enemy: Annotated[tuple[Post, ...], Field(max_length=MAX_ENEMIES)] = ()

    def is_race(self) -> bool:
        """Where the companion's death ends a fight, the aim is to last."""
        ends = self.ends_when
        return "goals" in ends or ("enemies_die" in ends and "companion_dies" not in ends)

    def aim(self) -> str:
        ends, goals, tasks = self.ends_when, len(self.goals), []
        if goals:
            where = "the goal" if goals == 1 else f"all {goals} goals"
            tasks.append(f"follow the yellow marker to {where}")
        if "enemies_die" in ends:
            tasks.append("kill every opponent")
        if not tasks:
            tasks.append("last until the time is up" if ends else "score more than the opponents")
        task = (", or " if "goals" in ends else ", and ").join(tasks).capitalize()
        losses = {"player_dies": "you die", "companion_dies": "your teammate dies"}
        fatal = " or ".join(words for ending, words in losses.items() if ending in ends)
        return f"{task}. You lose if {fatal}." if fatal else f"{task}."

    def units_in(self, rules: GameRules, opponents: int) -> tuple[str, ...]:
        if opponents != len(self.enemy):
            raise ValueError("a scenario takes a bot for each of its enemies")
        return tuple(post.unit for post in self.enemy)

    def marks(self, world: World) -> list[Mark]:
        """The goals still to reach."""
        reached = _counts_of(world.tally.counts).reached
        ahead = list(enumerate(self.goals))[reached:]
        return [Mark(str(place + 1), *goal, beacon=place == reached) for place, goal in ahead]

    def progress(self, tallies: Tallies) -> str:
        return f"{_reached(tallies)[0]} of {len(self.goals)} goals" if self.goals else ""

    def summary(self, tallies: Tallies) -> str:
        reached = f", and the player reached {_reached(tallies).mean():.3g} of {len(self.goals)} goals"
        return f"It lasted {tallies['seconds'].mean():.1f} s{reached if self.goals else ''}"

    def result(self, tallies: Tallies, over: bool) -> str:
        if not (self.goals or self.ends_when):
            return super().result(tallies, over)
        you_died = "player_dies" in self.ends_when and tallies["agents"]["deaths"][0, PLAYER]
        endings = {1: "You won", 0: "Time ran out", -1: "You died" if you_died else "Your teammate died"}
        ending = endings[self.outcomes(tallies)[0]] if over else "Over"
        timed = f"{ending} after {tallies['seconds'][0]:.0f} s"
        return f"{timed}, with {self.progress(tallies)}" if self.goals else timed

    def outcomes(self, tallies: Tallies) -> NDArray[np.int64]:
        """Its ending decides, whatever the score. Time that runs out with a task undone is a draw."""
        if not (self.goals or self.ends_when):
            return super().outcomes(tallies)
        ends, agents, size = self.ends_when, tallies["agents"], tallies["team_size"]
        died, places = agents["deaths"] > 0, np.arange(MAX_BOTS) - size[:, None]
        cleared = ~((agents["health"] > 0) & (places >= 0) & (places < len(self.enemy))).any(axis=1)
        all_goals = _reached(tallies) == _players_goals(tallies)
        won = (all_goals & (_reached(tallies) > 0) & ("goals" in ends)) | (cleared & ("enemies_die" in ends))
        lost = died[:, COMPANION] & ("companion_dies" in ends)
        lost |= died[:, PLAYER] & (size > PLAYER) & ("player_dies" in ends)
        lasted = all_goals & ("enemies_die" not in ends) & ("goals" not in ends)
        return np.select([won, lost, lasted], [1, -1, 1], 0)

    def attach(self, world: World, level: BakedMap, rules: GameRules) -> object:
        state = _state_of(world.mode_state)
        team = int(world.tally.team_size)
        health = world.rules.spawn_health
        companion = self.companion_at, (), health
        places = [companion, (self.player_at, self.goals, health), *[companion] * MAX_BOTS][:team]
        places += [(post.patrol[0], post.patrol, post.health) for post in self.enemy]
        waypoints: list[Spot] = []
        for agent, part, (start, route, full) in zip(world.agents, state.parts, places, strict=False):
            part.start.x, part.start.y, agent.full_health = *start, full
            for other in agents(world):
                other.contacts[agent.index].kind.health = full
            part.waypoints.start, part.waypoints.end = len(waypoints), len(waypoints) + len(route)
            waypoints += route
            weapon = int(agent.blackboard.brain.favourite_weapon)
            if agent.team == 1 and weapon != NOTHING and not agent.kind.unit:  # it cannot leave to fetch one
                agent.loadout, agent.first_weapon = agent.loadout | 1 << weapon, weapon
        state.ends_when = sum({ENDINGS[name] for name in self.ends_when})
        counts = _counts_of(world.tally.counts)
        counts.goals, counts.enemy_health = len(self.goals), sum(post.health for post in self.enemy)
        point(state.waypoints, table := array_of(Point, waypoints))
        return table

    @staticmethod
    @compiled
    def spawn(world: World, agent: Agent) -> Point:
        return _state_of(world.mode_state).parts[agent.index].start

    @staticmethod
    @subroutine
    def referee(world: World) -> None:
        state, opponents_live = _state_of(world.mode_state), False
        for agent in agents(world):
            opponents_live |= agent.alive and agent.team == 1
            if agent.alive and _has_waypoint(state, agent):
                arrived = distance_to(agent, _next_waypoint(state, agent)) <= WAYPOINT_REACH
                state.parts[agent.index].reached += arrived
        counts, paired = _counts_of(world.tally.counts), world.tally.team_size > PLAYER
        counts.reached = state.parts[PLAYER].reached if paired else 0
        happened = (
            Ending.GOALS.value * (0 < counts.goals == counts.reached)
            + Ending.COMPANION_DIES.value * (not world.agents[COMPANION].alive)
            + Ending.PLAYER_DIES.value * (paired and not world.agents[PLAYER].alive)
            + Ending.ENEMIES_DIE.value * (not opponents_live)
        )
        if happened & state.ends_when:
            end_match(world)

    @staticmethod
    @subroutine
    def brief(world: World, agent: Agent) -> None:
        state = _state_of(world.mode_state)
        agent.has_waypoint = _has_waypoint(state, agent)
        if agent.has_waypoint:
            assign(agent.waypoint, _next_waypoint(state, agent))


@compiled
def _has_waypoint(state: _State, agent: Agent) -> bool:
    """An opponent's waypoints are a patrol, which goes round. The player's are goals, which run out."""
    part = state.parts[agent.index]
    waypoints = part.waypoints.end - part.waypoints.start
    return waypoints > 0 and (agent.team == 1 or part.reached < waypoints)


@compiled
def _next_waypoint(state: _State, agent: Agent) -> Point:
    part = state.parts[agent.index]
    span = part.waypoints
    return rows(state.waypoints)[span.start + part.reached % (span.end - span.start)]
