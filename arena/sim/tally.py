"""The running counts of a match. They are all that is kept of it, and every metric comes from them."""

import zlib
from typing import Annotated

from arena.game_rules import MAX_BOTS
from arena.jit import Room

MAX_AVERAGES = 16

COMPANION, PLAYER = 0, 1
"""The first two agents of team 0: the bot under test, and its player. Any others are companions too."""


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
    longest_hold: float  # seconds without headway along its route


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
    pickup_steals: int
    harm_to_player: float  # by the companion
    distance: float  # summed over the moments, in the game's own unit
    assists: int
    intensity: float  # the player's, summed over ticks


class Counts(Room):
    """Holds a mode's own record."""

    words: Annotated[list[int], 8]


class Tally:
    seed: int
    team_size: int  # of team 0, whose agents come first
    ticks: int
    seconds: float
    mode: int  # its `name_key`
    partner: int  # the `name_key` of the player's bot
    counts: Counts
    # as the mode counts it: in a deathmatch, kills less suicides and team kills
    score: Annotated[list[int], 2]
    agents: Annotated[list[AgentTally], MAX_BOTS]  # by bot: the agents of a horde's unit share one
    pair: PairTally
    ordered: int  # the companion's decisions under an order, and those at which it was obeying
    obeying: int
    # For a user's own metrics: what was summed, and at how many of the companion's decisions.
    average_keys: Annotated[list[int], MAX_AVERAGES]
    average_sums: Annotated[list[float], MAX_AVERAGES]
    average_counts: Annotated[list[int], MAX_AVERAGES]


def name_key(name: str) -> int:
    """Marks a tally, so that it can be read without its match's setup."""
    return zlib.crc32(" ".join(name.lower().split()).encode())
