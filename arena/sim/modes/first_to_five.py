"""A deathmatch that ends as soon as a team has made five kills."""

from arena.jit.decorators import compiled
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.mode import end_match
from arena.sim.world import World, agents

KILLS_TO_END = 5


class FirstToFive(Deathmatch):
    @staticmethod
    @compiled
    def referee(world: World) -> None:
        """Count kills, since `tally.score` also loses a point for each suicide or team kill."""
        for team in range(2):
            kills = 0
            for agent in agents(world):
                if agent.team == team:
                    kills += world.tally.agents[agent.index].kills
            if kills >= KILLS_TO_END:
                end_match(world)
