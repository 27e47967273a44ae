"""Facts about the kinds of enemies, about crowds, and about a teammate that is down."""

from arena.bots.blackboard import NAMED_PLACES, Blackboard
from arena.bots.crowd import downed_mate, health_left, is_foe, pressure_on, victim_of
from arena.bots.fact_declarations import Fact, fact, facts
from arena.bots.knowledge import NOWHERE, known_mate, present_mate
from arena.bots.observation import NOBODY, Observation, contacts
from arena.bots.terrain import rough_walk

NEAR_ENEMY = 400.0
_DOWNED = NAMED_PLACES - 1

CROWD_FACTS: list[Fact] = []


@fact(CROWD_FACTS)
def enemy_unit(me: Observation, board: Blackboard) -> float:
    """Which of the game's `units` the closest enemy in sight is, from 1. With none, the next six are 0."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].kind.unit


@fact(CROWD_FACTS)
def enemy_size(me: Observation, board: Blackboard) -> float:
    """That enemy's radius: 25 in the standard game."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].kind.radius


@fact(CROWD_FACTS)
def enemy_run_speed(me: Observation, board: Blackboard) -> float:
    """How fast its kind runs."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].kind.speed


@fact(CROWD_FACTS)
def enemy_threat(me: Observation, board: Blackboard) -> float:
    """The most damage that its kind does in a second."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].kind.threat


@fact(CROWD_FACTS)
def enemy_armed(me: Observation, board: Blackboard) -> float:
    """Whether its kind has a weapon. Otherwise it can only strike."""
    return me.enemy != NOBODY and me.contacts[me.enemy].kind.armed


@fact(CROWD_FACTS)
def enemy_health(me: Observation, board: Blackboard) -> float:
    """The health that its kind spawns with, less the damage that the team has done to it."""
    return 0.0 if me.enemy == NOBODY else health_left(me.contacts[me.enemy])


@fact(CROWD_FACTS)
def enemy_on_mate(me: Observation, board: Blackboard) -> float:
    """Whether it is going for the bot's mate, as its facing shows."""
    mate = present_mate(me, board)
    return me.enemy != NOBODY and mate != NOBODY and victim_of(me, me.contacts[me.enemy], mate) == mate


@facts(
    CROWD_FACTS,
    enemies_on_me=(False, "How many of the enemies that it sees or hears are going for it."),
    enemies_on_mate=(True, "How many of them are going for its mate, while it perceives that one."),
)
def _enemies_on(me: Observation, board: Blackboard, on_mate: bool) -> float:
    mate, count = present_mate(me, board), 0.0
    victim = mate if on_mate else me.index
    for other in contacts(me):
        count += victim != NOBODY and is_foe(other) and victim_of(me, other, mate) == victim
    return count


@fact(CROWD_FACTS)
def enemies_near(me: Observation, board: Blackboard) -> float:
    """How many of them are within 400."""
    count = 0.0
    for other in contacts(me):
        count += is_foe(other) & (other.distance <= NEAR_ENEMY)
    return count


@fact(CROWD_FACTS)
def threat_to_me(me: Observation, board: Blackboard) -> float:
    """Their threats, summed. One counts fully within its reach, and not at all if that is a 2 s run away."""
    return pressure_on(me, me.x, me.y)[0]


@fact(CROWD_FACTS)
def threat_to_mate(me: Observation, board: Blackboard) -> float:
    """The same for where it last perceived its mate, or for where that one is down."""
    mate = downed_mate(me)
    if mate != NOBODY:
        return pressure_on(me, me.contacts[mate].told.down.x, me.contacts[mate].told.down.y)[0]
    mate = known_mate(me, board)
    return 0.0 if mate == NOBODY else pressure_on(me, me.contacts[mate].x, me.contacts[mate].y)[0]


@fact(CROWD_FACTS)
def mate_downed(me: Observation, board: Blackboard) -> float:
    """Whether a teammate is down, and can be revived."""
    return downed_mate(me) != NOBODY


@fact(CROWD_FACTS)
def downed_distance(me: Observation, board: Blackboard) -> float:
    """Walking distance to that teammate: its player, or else the closest. With none, a million."""
    mate = downed_mate(me)
    if mate == NOBODY:
        return NOWHERE
    return rough_walk(me, board, _DOWNED, me.contacts[mate].told.down.x, me.contacts[mate].told.down.y)


@fact(CROWD_FACTS)
def bleeds_out_in(me: Observation, board: Blackboard) -> float:
    """Seconds until that one is dead. With none, a million."""
    mate = downed_mate(me)
    return NOWHERE if mate == NOBODY else me.contacts[mate].told.down.until - me.time


@fact(CROWD_FACTS)
def revived_share(me: Observation, board: Blackboard) -> float:
    """How far its revive has come, from 0 to 1."""
    mate = downed_mate(me)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.down.revived


@fact(CROWD_FACTS)
def wave_number(me: Observation, board: Blackboard) -> float:
    """The wave that is under way, from 1. Without waves, this and the next are 0."""
    return me.standings.wave


@fact(CROWD_FACTS)
def enemies_left(me: Observation, board: Blackboard) -> float:
    """How many of that wave are alive, or yet to enter."""
    return me.standings.enemies_left
