"""What the conditions of a bot's rules can ask. To add one, give it an entry in one of the tables here.

Without flags, each of `FLAG_FACTS` is 0, and each distance and age a million.
"""

from arena.bots.blackboard import NAMED_PLACES, Blackboard, raw_output
from arena.bots.crowd import downed_mate, health_left, is_foe, pressure_on, squareness, victim_of
from arena.bots.fact_declarations import Fact, about, closest_enemy, count_of, facts, given, since
from arena.bots.knowledge import (
    NOWHERE,
    advance_of,
    bearing_to,
    has_flags,
    is_carrying,
    known_mate,
    last_enemy,
    living_mate,
    means_player,
    news_of_our_flag,
    present_mate,
    target_of,
    walk_to_supply,
)
from arena.bots.messages import called_ago, ordered_place, standing_order
from arena.bots.observation import (
    ALARM_SECONDS,
    FIRST_CALL,
    NEVER,
    NOBODY,
    FlagState,
    Observation,
    Say,
    contacts,
)
from arena.bots.terrain import room_along, rough_walk
from arena.game_rules import Gives
from arena.jit import compiled, cross, direction_to, distance_to, length, subroutine

MOST_ROOM = 400.0
NEAR_ENEMY = 400.0
_DISTANCE, _AHEAD, _RIGHT = range(3)  # the parts of the way to a place
_WAYPOINT, _ORDER, _OUR_FLAG, _THEIR_FLAG, _BASE, _ENEMY_CALL, _HELP_CALL, _DOWNED = range(NAMED_PLACES)


def _loaded_weapons(me: Observation, board: Blackboard) -> float:
    count = 0.0
    for rounds in me.ammo[: me.weapon_count]:
        count += rounds > 0
    return count


def _magazine(me: Observation, board: Blackboard) -> float:
    size = me.weapons[me.weapon].magazine
    return me.magazine[me.weapon] / size if size else 1.0


def _hurt_by_unseen(me: Observation, board: Blackboard) -> float:
    if me.time - me.attacked_at >= ALARM_SECONDS or not me.attacker_alive:
        return 0.0
    if me.time - me.alarmed_at < board.brain.reaction:
        return 0.0
    # An attacker that was in sight at the decision before the hit was not unseen.
    decision = me.rules.ticks_per_decision / me.rules.tick_rate
    return me.contacts[me.attacker].seen_at < me.attacked_at - decision


_OF_ITSELF = facts(
    health=(
        "Its health. In the standard game that is 100 at spawn, and 199 at most.",
        lambda me, _: me.health,
    ),
    full_health=("The health that it spawns with.", lambda me, _: me.full_health),
    armour=("Its armour: up to 150 in the standard game.", lambda me, _: me.armour),
    has_ammo=("Whether any of its weapons is loaded.", lambda me, board: _loaded_weapons(me, board) > 0),
    loaded_weapons=("How many of its weapons have ammunition.", _loaded_weapons),
    energy=(
        "Its energy for firing, from 0 to 1. It is 0 with no weapon loaded.",
        lambda me, board: me.energy * (_loaded_weapons(me, board) > 0),
    ),
    magazine=(
        "How full the magazine in its hand is, from 0 to 1. It is 1 for a weapon that has none.",
        _magazine,
    ),
    reloading=("Whether it is changing that magazine.", lambda me, _: me.reloading > 0),
    speed=("How fast it is going. A run is 440 in the standard game.", lambda me, _: length(me.vx, me.vy)),
    hurt_ago=("Seconds since it was last hurt.", lambda me, _: me.time - me.hurt_at),
    hurt_by_unseen=(
        "Whether an enemy hurt it in the last 1.5 s, and has not been seen since.",
        _hurt_by_unseen,
    ),
    intensity=("Its own game intensity, from 0 to 1.", lambda me, _: me.intensity),
)


def _enemy_harm_by_mates(me: Observation, board: Blackboard) -> float:
    if me.enemy == NOBODY:
        return 0.0
    enemy = me.contacts[me.enemy]
    return enemy.harm_by_player if means_player(me, board) else enemy.harm_by_mates


def _mate_hit_enemy_ago(me: Observation, board: Blackboard) -> float:
    if me.enemy == NOBODY:
        return me.time - NEVER
    enemy = me.contacts[me.enemy]
    return me.time - (enemy.player_hit_at if means_player(me, board) else enemy.mate_hit_at)


_OF_ENEMIES = facts(
    enemy_visible=("Whether it sees an enemy.", lambda me, _: me.enemy != NOBODY),
    enemies_visible=("How many enemies it sees.", count_of(lambda other: other.seen and not other.teammate)),
    enemy_distance=(
        "Distance to the closest enemy that it sees.",
        about(closest_enemy, lambda _, enemy: enemy.distance, NOWHERE),
    ),
    enemy_seen_ago=(
        "Seconds since it last saw an enemy that is still alive.",
        since(last_enemy, lambda _, enemy: enemy.seen_at),
    ),
    enemy_harm_by_me=(
        "The damage that it has done to the closest enemy in sight, in their present lives.",
        about(closest_enemy, lambda _, enemy: enemy.harm_by_me),
    ),
    enemy_harm_by_mates=(
        "The same for its mate, who calls out its hits. Without a player, for all its teammates.",
        _enemy_harm_by_mates,
    ),
    mate_hit_enemy_ago=("Seconds since its mate hit that enemy.", _mate_hit_enemy_ago),
    has_target=(
        "Whether it has set a target, which lives and was perceived in the last 5 s.",
        lambda me, board: target_of(me, board) != NOBODY,
    ),
    target_in_line=(
        "Whether it sees or hears that target now, so that no wall is between.",
        about(target_of, lambda _, target: target.sensed),
    ),
    target_distance=(
        "Distance to where that target was last perceived.",
        about(target_of, lambda me, target: distance_to(me, target), NOWHERE),
    ),
    melee_reach=("How far a blow reaches: 110 in the standard game.", lambda me, _: me.rules.melee.reach),
)

_OF_TEAMMATES = facts(
    mate_visible=(
        "Whether it sees its mate: its player, or else any teammate.",
        lambda me, board: me.contacts[me.player].seen if means_player(me, board) else me.mate != NOBODY,
    ),
    mate_seen_ago=(
        "Seconds since it last saw its mate, or that one's marker, in their present lives.",
        since(known_mate, lambda _, mate: mate.seen_at),
    ),
    mate_speed=(
        "How fast that teammate was going when last perceived.",
        about(known_mate, lambda _, mate: length(mate.vx, mate.vy)),
    ),
    mate_fought_ago=(
        "Seconds since it perceived its mate firing, or was told of harm to it.",
        since(living_mate, lambda _, mate: max(mate.firing_at, mate.told.hurt_at)),
    ),
    mate_distance=(
        "Straight distance to its mate, seen or not.",
        about(living_mate, lambda _, mate: mate.told.distance, NOWHERE),
    ),
    mate_health=(
        "That teammate's health, or 0 with none alive.",
        about(living_mate, lambda _, mate: mate.told.health),
    ),
    mate_intensity=(
        "That teammate's game intensity, or 0 with none alive.",
        about(living_mate, lambda _, mate: mate.told.intensity),
    ),
    own_kills=(
        "The enemies that have died in this match, and that it was the last of its team to hit.",
        lambda me, _: me.own_kills,
    ),
    mate_kills=("The same for its player.", lambda me, _: me.mate_kills),
    followed=(
        "Whether a teammate has used `follow` on it in this match, as only another companion does.",
        lambda me, _: me.followed,
    ),
)


def _waypoint_distance(me: Observation, board: Blackboard) -> float:
    return rough_walk(me, board, _WAYPOINT, me.waypoint.x, me.waypoint.y) if me.has_waypoint else NOWHERE


_OF_THE_MATCH = facts(
    waypoint_distance=(
        "Walking distance to where `patrol` leads, such as the hill's centre. With none, a million.",
        _waypoint_distance,
    ),
    time=("Seconds since the match began.", lambda me, _: me.time),
    unit_length=(
        "One of the game's own units, such as a metre, in the arena units that the other facts use.",
        lambda me, _: me.rules.scale,
    ),
)


@compiled
def _line_to_enemy(me: Observation) -> tuple[float, float]:
    """A unit vector, or zero with no enemy in sight."""
    return (0.0, 0.0) if me.enemy == NOBODY else direction_to(me, me.contacts[me.enemy])


@compiled
def _toward(me: Observation, x: float, y: float) -> float:
    line_x, line_y = _line_to_enemy(me)
    return line_x * x + line_y * y


@compiled
def _across(me: Observation, x: float, y: float) -> float:
    line_x, line_y = _line_to_enemy(me)
    return cross(line_x, line_y, x, y)


@subroutine
def _room(me: Observation, board: Blackboard, side: float) -> float:
    x, y = _line_to_enemy(me)
    return MOST_ROOM if me.enemy == NOBODY else room_along(me, me.x, me.y, -y * side, x * side, MOST_ROOM)


_OF_FOOTWORK = facts(
    speed_toward=(
        "Its speed toward the closest enemy in sight. With none, this and the next five are 0.",
        lambda me, _: _toward(me, me.vx, me.vy),
    ),
    speed_across=(
        "Its speed across the line to that enemy; positive is to the right.",
        lambda me, _: _across(me, me.vx, me.vy),
    ),
    enemy_speed_toward=(
        "That enemy's speed toward it.",
        about(closest_enemy, lambda me, enemy: _toward(me, -enemy.vx, -enemy.vy)),
    ),
    enemy_speed_across=(
        "That enemy's speed across the line, to the bot's right.",
        about(closest_enemy, lambda me, enemy: _across(me, enemy.vx, enemy.vy)),
    ),
    move_toward=(
        "The share of the run speed that it last asked for, toward the closest enemy in sight.",
        lambda me, board: _toward(me, board.last_move.x, board.last_move.y),
    ),
    move_across=(
        "The same to the right.",
        lambda me, board: _across(me, board.last_move.x, board.last_move.y),
    ),
    route_toward=(
        "From -1 to 1: how far its last route led toward that enemy. It is 0 if it follows none.",
        lambda me, board: _toward(me, board.heading.x, board.heading.y) * board.routed,
    ),
    route_across=(
        "The same to the right.",
        lambda me, board: _across(me, board.heading.x, board.heading.y) * board.routed,
    ),
    enemy_facing=(
        "How squarely that enemy faces it: a cosine, from -1 to 1.",
        about(closest_enemy, lambda me, enemy: squareness(enemy, me)),
    ),
    enemy_shooting=(
        "Whether that enemy fired in the last 0.5 s.",
        about(closest_enemy, lambda _, enemy: enemy.firing),
    ),
    room_right=(
        "How far it could strafe to the right of the line to that enemy, up to 400. With no enemy, 400.",
        given(_room, 1.0),
    ),
    room_left=("The same to the left.", given(_room, -1.0)),
    enemies_sensed=(
        "How many enemies it sees or hears.",
        count_of(lambda other: other.sensed and not other.teammate),
    ),
    mate_facing=(
        "How squarely its mate faces it, while it sees or hears that one. Else 0.",
        about(present_mate, lambda me, mate: squareness(mate, me)),
    ),
)


def _weapon_rating(me: Observation, board: Blackboard) -> float:
    best = 0.0
    for slot in range(me.weapon_count):
        best = max(best, me.weapons[slot].rating if me.ammo[slot] else 0.0)
    return best


_OF_SUPPLIES = facts(
    best_range=("The best range of the weapon in its hand.", lambda me, _: me.weapons[me.weapon].best_range),
    reload=("Seconds until it can fire again.", lambda me, _: max(me.reload, me.reloading)),
    weapon_rating=(
        "The rating of its best loaded weapon, or 0. The standard rifle has 1, and the others 3 to 4.",
        _weapon_rating,
    ),
    health_distance=(
        "Walking distance to the closest health that it needs, and expects to find.",
        given(walk_to_supply, Gives.HEALTH.value),
    ),
    armour_distance=("The same for armour.", given(walk_to_supply, Gives.ARMOUR.value)),
    weapon_distance=("The same for a weapon that it lacks.", given(walk_to_supply, Gives.WEAPON.value)),
)


def _is_under(order: Say) -> Fact:
    return lambda me, board: standing_order(me, board) == order


@subroutine
def _way_to(me: Observation, board: Blackboard, place: int, x: float, y: float, part: int) -> float:
    if part == _DISTANCE:
        return rough_walk(me, board, place, x, y)
    ahead, right = bearing_to(me, x, y)
    return ahead if part == _AHEAD else right


@subroutine
def _way_to_order(me: Observation, board: Blackboard, part: int) -> float:
    if standing_order(me, board) == Say.FREE:
        return 0.0
    x, y, within = ordered_place(me)
    way = _way_to(me, board, _ORDER, x, y, part)
    return max(way - within, 0.0) if part == _DISTANCE else way


@subroutine
def _distance_to_call(me: Observation, board: Blackboard, place: int, kind: int) -> float:
    call = me.calls[kind - FIRST_CALL]
    return rough_walk(me, board, place, call.x, call.y) if call.kind else NOWHERE


MESSAGE_FACTS = facts(
    ordered=("Whether it is under an order.", lambda me, board: standing_order(me, board) != Say.FREE),
    ordered_to_follow=("Whether its order is to follow the teammate that gave it.", _is_under(Say.FOLLOW)),
    ordered_to_hold=("Whether its order is to hold the place where that was given.", _is_under(Say.HOLD)),
    ordered_to_go=("Whether its order is to go to a place, and stay there.", _is_under(Say.GO)),
    ordered_to_hunt=("Whether its order is to attack one enemy.", _is_under(Say.HUNT)),
    quarry_visible=(
        "Whether it sees the enemy that it was told to attack.",
        lambda me, _: me.order.kind == Say.HUNT and me.contacts[me.order.about].seen,
    ),
    ordered_to_attack=("Whether its order is to go for their flag.", _is_under(Say.ATTACK)),
    ordered_to_defend=("Whether its order is to guard our flag, or get it back.", _is_under(Say.DEFEND)),
    order_distance=(
        "How far it must walk to be where the order wants it. Without one, these three are 0.",
        given(_way_to_order, _DISTANCE),
    ),
    order_ahead=(
        "The cosine of the angle from its facing to where the order wants it.",
        given(_way_to_order, _AHEAD),
    ),
    order_right=(
        "The sine of the angle to where the order wants it; positive is to the right.",
        given(_way_to_order, _RIGHT),
    ),
    enemy_called_ago=(
        "Seconds since a teammate called out an enemy that is still alive.",
        lambda me, _: called_ago(me, Say.ENEMY.value),
    ),
    enemy_called_distance=(
        "Walking distance to where that enemy was then.",
        lambda me, board: _distance_to_call(me, board, _ENEMY_CALL, Say.ENEMY.value),
    ),
    help_called_ago=(
        "Seconds since a teammate that is still alive called out its low health.",
        lambda me, _: called_ago(me, Say.HURT.value),
    ),
    help_called_distance=(
        "Walking distance to where that teammate was then.",
        lambda me, board: _distance_to_call(me, board, _HELP_CALL, Say.HURT.value),
    ),
)


@subroutine
def _way_with_flags(me: Observation, board: Blackboard, place: int, part: int) -> float:
    if not has_flags(me):
        return NOWHERE if part == _DISTANCE else 0.0
    if place == _OUR_FLAG:
        x, y, _ = news_of_our_flag(me)
    elif place == _THEIR_FLAG:
        x, y = me.their_flag.x, me.their_flag.y
    else:
        x, y = me.our_flag.home.x, me.our_flag.home.y
    return _way_to(me, board, place, x, y, part)


def _way(place: int, part: int) -> Fact:
    return lambda me, board: _way_with_flags(me, board, place, part)


FLAG_FACTS = facts(
    carrying=("Whether it carries their flag.", lambda me, _: is_carrying(me)),
    mate_carrying=(
        "Whether a teammate carries their flag.",
        lambda me, _: me.their_flag.carrier != NOBODY and not is_carrying(me),
    ),
    their_flag_home=(
        "Whether their flag is at its base.",
        lambda me, _: me.their_flag.state == FlagState.HOME,
    ),
    their_flag_dropped=(
        "Whether their flag lies where a carrier died.",
        lambda me, _: me.their_flag.state == FlagState.DROPPED,
    ),
    our_flag_home=(
        "Whether its own team's flag is at its base.",
        lambda me, _: me.our_flag.state == FlagState.HOME,
    ),
    our_flag_taken=(
        "Whether an enemy carries our flag.",
        lambda me, _: me.our_flag.state == FlagState.CARRIED,
    ),
    our_flag_dropped=(
        "Whether our flag lies where a carrier died.",
        lambda me, _: me.our_flag.state == FlagState.DROPPED,
    ),
    carrier_visible=(
        "Whether it sees the enemy that carries our flag.",
        lambda me, _: me.our_flag.carrier != NOBODY and me.contacts[me.our_flag.carrier].seen,
    ),
    our_flag_known_ago=(
        "Seconds since it knew where our flag was. That is 0 unless an enemy has it.",
        lambda me, _: me.time - (news_of_our_flag(me)[2] if has_flags(me) else NEVER),
    ),
    our_flag_distance=("Walking distance to where it last knew our flag to be.", _way(_OUR_FLAG, _DISTANCE)),
    our_flag_ahead=(
        "The cosine of the angle from its facing to that place of our flag.",
        _way(_OUR_FLAG, _AHEAD),
    ),
    our_flag_right=(
        "The sine of the angle to that place of our flag; positive is to the right.",
        _way(_OUR_FLAG, _RIGHT),
    ),
    their_flag_distance=(
        "Walking distance to their flag, whose place it always knows.",
        _way(_THEIR_FLAG, _DISTANCE),
    ),
    their_flag_ahead=("The cosine of the angle from its facing to their flag.", _way(_THEIR_FLAG, _AHEAD)),
    their_flag_right=("The sine of the angle to their flag.", _way(_THEIR_FLAG, _RIGHT)),
    base_distance=("Walking distance to its own base.", _way(_BASE, _DISTANCE)),
    base_ahead=("The cosine of the angle from its facing to its own base.", _way(_BASE, _AHEAD)),
    base_right=("The sine of the angle to its own base.", _way(_BASE, _RIGHT)),
    advance=(
        "How far forward it is: 0 at its own base, and 1 at theirs.",
        lambda me, _: advance_of(me, me.x, me.y) if has_flags(me) else 0.0,
    ),
    mate_advance=(
        "How far forward its mate is, from 0 to 1, as a team overlay would show.",
        about(living_mate, lambda _, mate: mate.told.advance),
    ),
    mate_attacks=(
        "Its teammate's role in the last 20 s or so: from -1, always near our base, to 1, never there.",
        lambda _, board: board.mate_attacks,
    ),
    enemies_down=("How many enemies are waiting to come back.", lambda me, _: me.standings.enemies_down),
    capture_lead=("Its team's captures less the enemy's.", lambda me, _: me.standings.lead),
    seconds_left=(
        "Seconds until half time, or else the end of the match.",
        lambda me, _: me.standings.seconds_left if has_flags(me) else NOWHERE,
    ),
)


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


@compiled
def network(me: Observation, board: Blackboard, output: int) -> float:
    """The output that the bot's network has for this rule."""
    return raw_output(board, output)


@compiled
def acting(me: Observation, board: Blackboard, rule: int) -> float:
    """Whether this rule, or one in it, acted at the last decision. Add some, or close scores will dither."""
    return (board.last_rule == rule) | (board.last_attack_rule == rule)


SUPPLY_FACTS = "health_distance", "armour_distance", "weapon_distance"

SCORE_FACTS = network, acting
"""What only a score can ask."""

_GENERAL = _OF_ITSELF + _OF_ENEMIES + _OF_TEAMMATES + _OF_THE_MATCH + _OF_FOOTWORK + _OF_SUPPLIES
FACTS = (*_GENERAL, *MESSAGE_FACTS, *FLAG_FACTS, *CROWD_FACTS)
FACT_NAMES = [each.__name__ for each in FACTS]
