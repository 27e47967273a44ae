"""What the conditions of a bot's rules can ask. To add one, write a function and list it in `FACTS`."""

from arena.bots.blackboard import Blackboard
from arena.bots.flags import FLAG_FACTS
from arena.bots.knowledge import NOWHERE, closest_mate, last_seen, target_of
from arena.bots.messages import MESSAGE_FACTS
from arena.bots.observation import ALARM_SECONDS, NEVER, NOBODY, Observation, contacts
from arena.bots.tactical_facts import TACTICAL_FACTS
from arena.jit import compiled, length


@compiled
def health(me: Observation, board: Blackboard) -> float:
    """Its health. In the standard game that is 100 at spawn, and 199 at most."""
    return me.health


@compiled
def armour(me: Observation, board: Blackboard) -> float:
    """Its armour: up to 150 in the standard game."""
    return me.armour


@compiled
def loaded_weapons(me: Observation, board: Blackboard) -> float:
    """How many of its weapons have ammunition."""
    count = 0.0
    for rounds in me.ammo[: me.weapon_count]:
        count += rounds > 0
    return count


@compiled
def has_ammo(me: Observation, board: Blackboard) -> float:
    """Whether any of its weapons is loaded."""
    return loaded_weapons(me, board) > 0


@compiled
def full_health(me: Observation, board: Blackboard) -> float:
    """The health that it spawns with."""
    return me.full_health


@compiled
def energy(me: Observation, board: Blackboard) -> float:
    """Its energy for firing, from 0 to 1. It is 0 with no weapon loaded."""
    return me.energy * has_ammo(me, board)


@compiled
def magazine(me: Observation, board: Blackboard) -> float:
    """How full the magazine in its hand is, from 0 to 1. It is 1 for a weapon that has none."""
    size = me.weapons[me.weapon].magazine
    return me.magazine[me.weapon] / size if size else 1.0


@compiled
def reloading(me: Observation, board: Blackboard) -> float:
    """Whether it is changing that magazine."""
    return me.reloading > 0


@compiled
def speed(me: Observation, board: Blackboard) -> float:
    """How fast it is going. A run is 440 in the standard game."""
    return length(me.vx, me.vy)


@compiled
def hurt_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it was last hurt."""
    return me.time - me.hurt_at


@compiled
def hurt_by_unseen(me: Observation, board: Blackboard) -> float:
    """Whether an enemy hurt it in the last 1.5 s, and has not been seen since."""
    if me.time - me.attacked_at >= ALARM_SECONDS or not me.attacker_alive:
        return 0.0
    if me.time - me.alarmed_at < board.brain.reaction:
        return 0.0
    # An attacker that was in sight at the decision before the hit was not unseen.
    decision = me.rules.ticks_per_decision / me.rules.tick_rate
    return me.contacts[me.attacker].seen_at < me.attacked_at - decision


@compiled
def intensity(me: Observation, board: Blackboard) -> float:
    """Its own game intensity, from 0 to 1."""
    return me.intensity


@compiled
def enemy_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees an enemy."""
    return me.enemy != NOBODY


@compiled
def enemies_visible(me: Observation, board: Blackboard) -> float:
    """How many enemies it sees."""
    count = 0.0
    for other in contacts(me):
        count += other.seen and not other.teammate
    return count


@compiled
def enemy_distance(me: Observation, board: Blackboard) -> float:
    """Distance to the closest enemy that it sees."""
    return NOWHERE if me.enemy == NOBODY else me.contacts[me.enemy].distance


@compiled
def enemy_seen_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it last saw an enemy that is still alive."""
    enemy = last_seen(me, False)
    return me.time - (NEVER if enemy == NOBODY else me.contacts[enemy].seen_at)


@compiled
def enemy_harm_by_me(me: Observation, board: Blackboard) -> float:
    """The damage that it has done to the closest enemy in sight, in their present lives."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].harm_by_me


@compiled
def enemy_harm_by_mates(me: Observation, board: Blackboard) -> float:
    """The same for its teammates, who call out their hits."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].harm_by_mates


@compiled
def mate_hit_enemy_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since a teammate hit that enemy."""
    return me.time - (NEVER if me.enemy == NOBODY else me.contacts[me.enemy].mate_hit_at)


@compiled
def has_target(me: Observation, board: Blackboard) -> float:
    """Whether it has set a target, which lives and was perceived in the last 5 s."""
    return target_of(me, board) != NOBODY


@compiled
def target_in_line(me: Observation, board: Blackboard) -> float:
    """Whether it sees or hears that target now, so that no wall is between."""
    target = target_of(me, board)
    return target != NOBODY and me.contacts[target].sensed


@compiled
def target_distance(me: Observation, board: Blackboard) -> float:
    """Distance to where that target was last perceived."""
    target = target_of(me, board)
    return NOWHERE if target == NOBODY else length(me.contacts[target].x - me.x, me.contacts[target].y - me.y)


@compiled
def melee_reach(me: Observation, board: Blackboard) -> float:
    """How far a blow reaches: 110 in the standard game."""
    return me.rules.melee.reach


@compiled
def mate_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees a teammate."""
    return me.mate != NOBODY


@compiled
def mate_seen_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it last saw a teammate that is still alive, or its marker."""
    mate = last_seen(me, True)
    return me.time - (NEVER if mate == NOBODY else me.contacts[mate].seen_at)


@compiled
def mate_speed(me: Observation, board: Blackboard) -> float:
    """How fast that teammate was going when last perceived."""
    mate = last_seen(me, True)
    return 0.0 if mate == NOBODY else length(me.contacts[mate].vx, me.contacts[mate].vy)


@compiled
def mate_fought_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it perceived its closest teammate firing, or was told of harm to it."""
    mate, _ = closest_mate(me)
    return me.time - (
        NEVER if mate == NOBODY else max(me.contacts[mate].firing_at, me.contacts[mate].told.hurt_at)
    )


@compiled
def mate_distance(me: Observation, board: Blackboard) -> float:
    """Distance to its closest teammate, seen or not."""
    mate, distance = closest_mate(me)
    return NOWHERE if mate == NOBODY else distance


@compiled
def mate_health(me: Observation, board: Blackboard) -> float:
    """That teammate's health, or 0 with none alive."""
    mate, _ = closest_mate(me)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.health


@compiled
def mate_intensity(me: Observation, board: Blackboard) -> float:
    """That teammate's game intensity, or 0 with none alive."""
    mate, _ = closest_mate(me)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.intensity


@compiled
def followed(me: Observation, board: Blackboard) -> float:
    """Whether a teammate has used `follow` on it in this match, as only another companion does."""
    return me.followed


@compiled
def time(me: Observation, board: Blackboard) -> float:
    """Seconds since the match began."""
    return me.time


@compiled
def unit_length(me: Observation, board: Blackboard) -> float:
    """One of the game's own units, such as a metre, in the arena units that the other facts use."""
    return me.rules.scale


FACTS = (
    health,
    full_health,
    armour,
    has_ammo,
    loaded_weapons,
    energy,
    magazine,
    reloading,
    speed,
    hurt_ago,
    hurt_by_unseen,
    intensity,
    enemy_visible,
    enemies_visible,
    enemy_distance,
    enemy_seen_ago,
    enemy_harm_by_me,
    enemy_harm_by_mates,
    mate_hit_enemy_ago,
    has_target,
    target_in_line,
    target_distance,
    melee_reach,
    mate_visible,
    mate_seen_ago,
    mate_speed,
    mate_fought_ago,
    mate_distance,
    mate_health,
    mate_intensity,
    followed,
    time,
    unit_length,
    *TACTICAL_FACTS,
    *MESSAGE_FACTS,
    *FLAG_FACTS,
)
FACT_NAMES = [fact.__name__ for fact in FACTS]
