"""King of the hill: a team scores for as long as it has one zone to itself."""

from typing import Annotated, Any, ClassVar

import numpy as np
import shapely
from numpy.typing import NDArray

from arena.bots.observation import NOBODY
from arena.game_rules import GameRules
from arena.jit import Table, array_of, assign, compiled, distance_to, overlay, point, rows, subroutine
from arena.maps.baked import BakedMap
from arena.maps.bases import Spot, ends_of, once_per_map, walks
from arena.maps.level import Point
from arena.maps.sight import is_in_sight
from arena.sim.metrics.definitions import count, share, ticks
from arena.sim.modes.deathmatch import Deathmatch, safe_spawn
from arena.sim.modes.mode import Mark, end_match, end_of
from arena.sim.tally import COMPANION
from arena.sim.world import Agent, World, agents

RADIUS = 250.0
POINTS_TO_WIN = 100
SPAWN_GAP = 3 * RADIUS  # from the centre, so that dying is no way back onto the hill

_GRID = 25  # places a side, in each round of the search for the centre
_UNFAIRNESS = 4.0  # what a unit of difference between the teams' walks costs, in units of walking
_CRAMPING = 4.0  # the same for each unit by which a wall or a pit reaches into the zone


class _State:
    centre: Point
    starts: Annotated[list[Point], 2]  # by end
    respawns: Table[Point]
    present: Annotated[list[int], 2]  # how many of each team are on the hill


class _Counts:
    ours: int  # ticks for which team 0 held it
    theirs: int
    contested: int
    on_hill: int  # the companion


_state_of, _counts_of = overlay(_State), overlay(_Counts)


class KingOfTheHill(Deathmatch):
    name = "hill"
    title = "king of the hill"
    usual_opponents = "king", "native"
    baselines = "king", "duellist"
    game_can_brief = True
    metrics: ClassVar = {
        "held": share(
            "max", "Share of the match for which the team held the hill.", count(_Counts, "ours"), ticks
        ),
        "contested": share(
            "min", "Share of the match with both teams on the hill.", count(_Counts, "contested"), ticks
        ),
        "on_hill": share(
            "max",
            "Share of the match that the companion spent on the hill.",
            count(_Counts, "on_hill"),
            ticks,
        ),
    }
    headlines: ClassVar = {
        "net_score": "The best score",
        "held": "The most time holding the hill",
        "on_hill": "The most time on the hill",
        "contested": "",
        "kills": "",
        "deaths": "The fewest deaths",
        "together": "The most time with the player",
    }
    by_partner = "net_score", "on_hill"

    def is_race(self) -> bool:
        return True

    def aim(self) -> str:
        return (
            "Hold the hill, the marked circle. Each second on it with no opponent there scores a point. "
            f"It ends at {POINTS_TO_WIN}. Kills score nothing."
        )

    def marks(self, world: World) -> list[Mark]:
        state = _state_of(world.mode_state)
        label = "hill (contested)" if state.present[0] and state.present[1] else "hill"
        return [Mark(label, state.centre.x, state.centre.y, RADIUS, int(_holder(state)))]

    def attach(self, world: World, level: BakedMap, rules: GameRules) -> object:
        state, starts = _state_of(world.mode_state), _starts(level)
        x, y = _centre(level)
        state.centre.x, state.centre.y = x, y
        for start, place in zip(state.starts, starts, strict=True):
            start.x, start.y = place
        spawns = level.tables["spawns"]
        distant = spawns[(spawns["x"] - x) ** 2 + (spawns["y"] - y) ** 2 >= SPAWN_GAP**2].tolist()
        point(state.respawns, table := array_of(Point, distant if len(distant) > 1 else starts))
        return table

    @staticmethod
    @subroutine
    def spawn(world: World, agent: Agent) -> Point:
        """After the start the teams share their spawns, so neither keeps the better end."""
        state = _state_of(world.mode_state)
        if world.tick:
            return safe_spawn(world, agent, rows(state.respawns))
        return state.starts[end_of(world, agent.team)]

    @staticmethod
    @compiled
    def score(world: World, killer: Agent, victim: Agent) -> None:
        """A death costs only the walk back."""

    @staticmethod
    @subroutine
    def referee(world: World) -> None:
        state, counts = _state_of(world.mode_state), _counts_of(world.tally.counts)
        state.present[0], state.present[1] = 0, 0
        for agent in agents(world):
            if agent.alive and _is_on_hill(world, agent, state.centre):
                state.present[agent.team] += 1
                counts.on_hill += agent.index == COMPANION
        holder = _holder(state)
        counts.ours += holder == 0
        counts.theirs += holder == 1
        counts.contested += state.present[0] > 0 and state.present[1] > 0
        score = world.tally.score
        score[0] = int(counts.ours / world.rules.tick_rate)
        score[1] = int(counts.theirs / world.rules.tick_rate)
        if max(score[0], score[1]) >= POINTS_TO_WIN:
            end_match(world)

    @staticmethod
    @compiled
    def brief(world: World, agent: Agent) -> None:
        agent.has_waypoint = True
        assign(agent.waypoint, _state_of(world.mode_state).centre)


@compiled
def _is_on_hill(world: World, agent: Agent, centre: Point) -> bool:
    """The circle may reach through a wall, and the room behind that is no part of the hill."""
    inside = distance_to(agent, centre) <= RADIUS
    return inside and is_in_sight(world.level, agent.x, agent.y, centre.x, centre.y)


@compiled
def _holder(state: _State) -> int:
    ours, theirs = state.present[0] > 0, state.present[1] > 0
    if ours == theirs:
        return NOBODY
    return 0 if ours else 1


def _starts(level: BakedMap) -> list[Spot]:
    return [end.spawns[0] for end in ends_of(level)]


@once_per_map
def _centre(level: BakedMap) -> Spot:
    """An open place that is an equal and short walk from both starts: the best of ever finer grids."""
    floor = level.area("walls").difference(level.area("pit_sides"))
    starts, edges = _starts(level), floor.boundary
    shapely.prepare(floor)

    def best_of(places: NDArray[Any]) -> NDArray[Any]:
        places = places[shapely.contains_xy(floor, *places.T)]
        room = shapely.distance(edges, shapely.points(places)).round()
        one, other = walks(level, starts, [(x, y) for x, y in places.tolist()])
        cost = np.maximum(one, other) + _UNFAIRNESS * abs(one - other)
        cost += _CRAMPING * np.maximum(RADIUS - room, 0)
        # A route cannot lead a body right up to a wall.
        return np.asarray(places[np.lexsort((cost, room < 2 * level.radius))[0]])

    left, top, right, bottom = level.bounds
    offsets = np.indices((_GRID, _GRID)).reshape(2, -1).T - _GRID // 2
    step = max(right - left, bottom - top) / _GRID
    grid = (np.array([left + right, top + bottom]) / 2 + step * offsets).round()
    # The sites can be reached, even on a map whose corridors all slip through the grid.
    sites = level.tables["spawns"].tolist() + level.tables["items"][["x", "y"]].tolist()
    best = best_of(np.vstack([grid, sites, starts]))
    while step > level.radius:
        step /= 6
        best = best_of(best + (step * offsets).round())
    x, y = best.tolist()
    return x, y
