"""Facts about the kinds of enemies, about crowds, and about a teammate that is down."""

from arena.bots.blackboard import NAMED_PLACES, Blackboard
from arena.bots.crowd import downed_mate, health_left, is_foe, pressure_on, victim_of
from arena.bots.fact_declarations import about, closest_enemy, count_of, facts, given
from arena.bots.knowledge import NOWHERE, known_mate, present_mate
from arena.bots.observation import NOBODY, Observation, contacts
from arena.bots.terrain import rough_walk
from arena.jit import subroutine

NEAR_ENEMY = 400.0
_DOWNED = NAMED_PLACES - 1


def _enemy_on_mate(me: Observation, board: Blackboard) -> float:
    mate = present_mate(me, board)
    return me.enemy != NOBODY and mate != NOBODY and victim_of(me, me.contacts[me.enemy], mate) == mate


@subroutine
def _enemies_on(me: Observation, board: Blackboard, on_mate: bool) -> float:
    mate, count = present_mate(me, board), 0.0
    victim = mate if on_mate else me.index
    for other in contacts(me):
        count += victim != NOBODY and is_foe(other) and victim_of(me, other, mate) == victim
    return count


def _threat_to_mate(me: Observation, board: Blackboard) -> float:
    mate = downed_mate(me, board)
    if mate != NOBODY:
        return pressure_on(me, me.contacts[mate].told.down.x, me.contacts[mate].told.down.y)[0]
    mate = known_mate(me, board)
    return 0.0 if mate == NOBODY else pressure_on(me, me.contacts[mate].x, me.contacts[mate].y)[0]


def _downed_distance(me: Observation, board: Blackboard) -> float:
    mate = downed_mate(me, board)
    if mate == NOBODY:
        return NOWHERE
    return rough_walk(me, board, _DOWNED, me.contacts[mate].told.down.x, me.contacts[mate].told.down.y)


CROWD_FACTS = facts(
    enemy_unit=(
        "Which of the game's `units` the closest enemy in sight is, from 1. With none, the next six are 0.",
        about(closest_enemy, lambda _, enemy: enemy.kind.unit),
    ),
    enemy_size=(
        "That enemy's radius: 25 in the standard game.",
        about(closest_enemy, lambda _, enemy: enemy.kind.radius),
    ),
    enemy_run_speed=("How fast its kind runs.", about(closest_enemy, lambda _, enemy: enemy.kind.speed)),
    enemy_threat=(
        "The most damage that its kind does in a second.",
        about(closest_enemy, lambda _, enemy: enemy.kind.threat),
    ),
    enemy_armed=(
        "Whether its kind has a weapon. Otherwise it can only strike.",
        about(closest_enemy, lambda _, enemy: enemy.kind.armed),
    ),
    enemy_health=(
        "The health that its kind spawns with, less the damage that the team has done to it.",
        about(closest_enemy, lambda _, enemy: health_left(enemy)),
    ),
    enemy_on_mate=("Whether it is going for the bot's mate, as its facing shows.", _enemy_on_mate),
    enemies_on_me=(
        "How many of the enemies that it sees or hears are going for it.",
        given(_enemies_on, False),
    ),
    enemies_on_mate=(
        "How many of them are going for its mate, while it perceives that one.",
        given(_enemies_on, True),
    ),
    enemies_near=(
        "How many of them are within 400.",
        count_of(lambda other: is_foe(other) & (other.distance <= NEAR_ENEMY)),
    ),
    threat_to_me=(
        "Their threats, summed. One counts fully within its reach, and not at all if that is a 2 s run away.",
        lambda me, _: pressure_on(me, me.x, me.y)[0],
    ),
    threat_to_mate=(
        "The same for where it last perceived its mate, or for where that one is down.",
        _threat_to_mate,
    ),
    mate_downed=(
        "Whether a teammate is down, and can be revived.",
        lambda me, board: downed_mate(me, board) != NOBODY,
    ),
    downed_distance=(
        "Walking distance to that teammate: its player, or else the closest. With none, a million.",
        _downed_distance,
    ),
    bleeds_out_in=(
        "Seconds until that one is dead. With none, a million.",
        about(downed_mate, lambda me, mate: mate.told.down.until - me.time, NOWHERE),
    ),
    revived_share=(
        "How far its revive has come, from 0 to 1.",
        about(downed_mate, lambda _, mate: mate.told.down.revived),
    ),
    wave_number=(
        "The wave that is under way, from 1. Without waves, this and the next are 0.",
        lambda me, _: me.standings.wave,
    ),
    enemies_left=(
        "How many of that wave are alive, or yet to enter.",
        lambda me, _: me.standings.enemies_left,
    ),
)
