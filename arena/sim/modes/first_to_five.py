"""A deathmatch that ends as soon as a team has made five kills."""

from arena.jit import compiled
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.mode import end_match, team_kills
from arena.sim.world import World

KILLS_TO_END = 5


class FirstToFive(Deathmatch):
    name = "first_to_five"
    title = "first to five"

    def aim(self) -> str:
        return f"Each kill scores a point. It ends when a team has made {KILLS_TO_END} kills."

    @staticmethod
    @compiled
    def referee(world: World) -> None:
        if max(team_kills(world, 0), team_kills(world, 1)) >= KILLS_TO_END:
            end_match(world)
