"""All that the companion believes at one moment. It comes from a `View` alone, or is imagined."""

import math
from typing import NamedTuple

from arena import Vector

KILL = 100.0  # these are worth so many points of health
LOADED_WEAPON = 40.0
FULL_MAGAZINE = 20.0
STRAYING = 0.05  # for each unit beyond COMPANY
COMPANY = 500.0


class Body(NamedTuple):
    agent_index: int
    position: Vector
    velocity: Vector
    health: float


class Situation(NamedTuple):
    me: Body
    facing: Vector
    armour: float
    weapon: str
    ammo: dict[str, int]  # for each weapon that it owns
    player: Body | None  # None if it is dead, lost, or not in the match
    enemies: tuple[Body, ...]  # those perceived lately
    gone: frozenset[int]  # the items that it does not expect to find
    threatened: bool  # it sees an enemy, and can shoot
    energy: float
    time: float


def worth(situation: Situation, most_ammo: dict[str, int]) -> float:
    """The score of a state, for the team."""
    me, player = situation.me, situation.player
    total = sum(body.health + KILL for body in (me, player) if body and body.health > 0)
    total -= sum(enemy.health + KILL for enemy in situation.enemies)
    if me.health > 0:
        total += situation.armour
        for weapon, rounds in situation.ammo.items():
            total += LOADED_WEAPON + FULL_MAGAZINE * rounds / max(most_ammo[weapon], 1) if rounds else 0
    if player:
        total -= STRAYING * max(math.dist(me.position, player.position) - COMPANY, 0)
    return total
