"""The running counts of a match. They are all that is kept of it, and every metric comes from them."""

from typing import Annotated

from arena.game_rules import MAX_AGENTS

MAX_AVERAGES = 16

COMPANION, PLAYER = 0, 1
"""The first two agents of team 0: the bot under test, and its teammate."""


class AgentTally:
    kills: int  # of opponents
    deaths: int
    jumps: int
    hits: int  # shots, pellets and blows that struck an opponent
    health: float  # now
    damage_dealt: float  # health and armour, to opponents
    damage_taken: float  # from opponents
    ticks_alive: int
    ticks_stuck: int


class PairTally:
    """Of the companion and the player. Time is counted in decisions at which both were alive."""

    moments: int
    together: int
    seen: int
    crowding: int
    fighting: int
    blocking: int
    collisions: int
    friendly_hits: int
    kill_steals: int
    distance: float  # summed over the moments, in the game's own unit
    assists: int
    intensity: float  # the player's, summed over ticks


class FlagTally:
    """Of team 0. The captures are its score."""

    moments: int  # ticks at which the companion was alive; 0 in a mode without flags
    defending: int
    grabs: int
    own_grabs: int  # the companion's
    returns: int


class Tally:
    seed: int
    team_size: int  # of team 0, whose agents come first
    ticks: int
    seconds: float
    goals: int  # these three are for scenarios
    goal_count: int
    enemy_health: float  # in all, at the start
    # as the mode counts it: in a deathmatch, kills less suicides and team kills
    score: Annotated[list[int], 2]
    agents: Annotated[list[AgentTally], MAX_AGENTS]
    pair: PairTally
    ctf: FlagTally
    ordered: int  # the companion's decisions under an order, and those at which it was obeying
    obeying: int
    decisions: int  # the companion's, and what was summed at them for a user's own metrics
    average_keys: Annotated[list[int], MAX_AVERAGES]
    average_sums: Annotated[list[float], MAX_AVERAGES]
