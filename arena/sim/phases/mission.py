"""A scenario's course: waypoints being reached, and the match ending early."""

from arena.jit.decorators import compiled
from arena.jit.maths import length
from arena.jit.records import rows
from arena.sim.agent import Agent
from arena.sim.tally import COMPANION, PLAYER
from arena.sim.world import Ending, World, agents

WAYPOINT_REACH = 60.0


@compiled
def pursue_mission(world: World) -> None:
    if not world.mission.staged:
        return
    opponents_live = False
    for agent in agents(world):
        opponents_live |= agent.alive and agent.team == 1
        if agent.alive and has_waypoint(agent):
            x, y = next_waypoint(world, agent)
            agent.station.reached += length(x - agent.x, y - agent.y) <= WAYPOINT_REACH
    tally, player = world.tally, world.agents[PLAYER]
    paired = tally.team_size > PLAYER
    tally.goals = player.station.reached if paired else 0
    happened = (
        Ending.GOALS.value * (0 < tally.goal_count == tally.goals)
        + Ending.COMPANION_DIES.value * (not world.agents[COMPANION].alive)
        + Ending.PLAYER_DIES.value * (paired and not player.alive)
        + Ending.ENEMIES_DIE.value * (not opponents_live)
    )
    if happened & world.mission.ends_when:
        world.last_tick = world.tick + 1


@compiled
def has_waypoint(agent: Agent) -> bool:
    """An opponent's waypoints are a patrol, which goes round. The player's are goals, which run out."""
    count = agent.station.waypoints.end - agent.station.waypoints.start
    return count > 0 and (agent.team == 1 or agent.station.reached < count)


@compiled
def next_waypoint(world: World, agent: Agent) -> tuple[float, float]:
    span = agent.station.waypoints
    waypoint = rows(world.mission.waypoints)[span.start + agent.station.reached % (span.end - span.start)]
    return waypoint.x, waypoint.y
