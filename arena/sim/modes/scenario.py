"""What a scenario adds to a match: where everyone starts, where they are bound, and what ends it."""

from typing import Annotated, Any

from numpy.typing import NDArray
from pydantic import Field

from arena.jit.records import array_of, point
from arena.maps.level import Point
from arena.maps.map import MAX_SIDE
from arena.settings import Settings, choice
from arena.sim.tally import MAX_AGENTS, PLAYER
from arena.sim.world import Ending, World

MAX_ENEMIES = MAX_AGENTS - 2
MAX_WAYPOINTS = 64
ENDINGS = {ending.name.lower(): ending for ending in Ending}

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Spot = tuple[Coordinate, Coordinate]
Waypoints = Annotated[tuple[Spot, ...], Field(max_length=MAX_WAYPOINTS)]


class Post(Settings):
    """An opponent's. It starts at the first point of its patrol."""

    patrol: Annotated[Waypoints, Field(min_length=1)]
    health: Annotated[float, Field(ge=1, le=10_000)] = 100


class Staging(Settings):
    companion_at: Spot
    player_at: Spot
    goals: Waypoints = ()  # the player's, in order
    ends_when: Annotated[tuple[Annotated[str, choice("ending", ENDINGS)], ...], Field(max_length=8)] = ()
    enemy: Annotated[tuple[Post, ...], Field(max_length=MAX_ENEMIES)] = ()

    def attach(self, world: World) -> NDArray[Any]:
        """Returns the waypoints, which the caller must keep alive."""
        team, health = int(world.tally.team_size), float(world.rules.spawn_health)
        places = [(self.companion_at, (), health), (self.player_at, self.goals, health)][:team]
        places += [(post.patrol[0], post.patrol, post.health) for post in self.enemy]
        waypoints: list[Spot] = []
        for agent, (start, route, full) in zip(world.agents, places, strict=False):
            station, span = agent.station, agent.station.waypoints
            station.start.x, station.start.y, station.health = *start, full
            span.start, span.end = len(waypoints), len(waypoints) + len(route)
            waypoints += route
        world.mission.staged, world.mission.ends_when = True, sum({ENDINGS[name] for name in self.ends_when})
        world.tally.goal_count = len(self.goals) if team > PLAYER else 0
        world.tally.enemy_health = sum(post.health for post in self.enemy)
        point(world.mission.waypoints, table := array_of(Point, waypoints))
        return table
