"""What the conditions of a bot's rules can ask. To add one, write a function and mark it with `fact`.

Without flags, each of `FLAG_FACTS` is 0, and each distance and age a million.
"""

from arena.bots.blackboard import NAMED_PLACES, Blackboard, raw_output
from arena.bots.crowd_facts import CROWD_FACTS
from arena.bots.fact_declarations import Fact, fact, facts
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
    Contact,
    FlagState,
    Observation,
    Say,
    contacts,
)
from arena.bots.terrain import room_along, rough_walk
from arena.game_rules import Gives
from arena.jit import compiled, cross, direction_to, distance_to, length, subroutine

MOST_ROOM = 400.0
_DISTANCE, _AHEAD, _RIGHT = range(3)  # the parts of the way to a place
_WAYPOINT, _ORDER, _OUR_FLAG, _THEIR_FLAG, _BASE, _ENEMY_CALL, _HELP_CALL = range(NAMED_PLACES - 1)

_GENERAL: list[Fact] = []
MESSAGE_FACTS: list[Fact] = []
FLAG_FACTS: list[Fact] = []


@fact(_GENERAL)
def health(me: Observation, board: Blackboard) -> float:
    """Its health. In the standard game that is 100 at spawn, and 199 at most."""
    return me.health


@fact(_GENERAL)
def full_health(me: Observation, board: Blackboard) -> float:
    """The health that it spawns with."""
    return me.full_health


@fact(_GENERAL)
def armour(me: Observation, board: Blackboard) -> float:
    """Its armour: up to 150 in the standard game."""
    return me.armour


@fact(_GENERAL)
def has_ammo(me: Observation, board: Blackboard) -> float:
    """Whether any of its weapons is loaded."""
    return loaded_weapons(me, board) > 0


@fact(_GENERAL)
def loaded_weapons(me: Observation, board: Blackboard) -> float:
    """How many of its weapons have ammunition."""
    count = 0.0
    for rounds in me.ammo[: me.weapon_count]:
        count += rounds > 0
    return count


@fact(_GENERAL)
def energy(me: Observation, board: Blackboard) -> float:
    """Its energy for firing, from 0 to 1. It is 0 with no weapon loaded."""
    return me.energy * has_ammo(me, board)


@fact(_GENERAL)
def magazine(me: Observation, board: Blackboard) -> float:
    """How full the magazine in its hand is, from 0 to 1. It is 1 for a weapon that has none."""
    size = me.weapons[me.weapon].magazine
    return me.magazine[me.weapon] / size if size else 1.0


@fact(_GENERAL)
def reloading(me: Observation, board: Blackboard) -> float:
    """Whether it is changing that magazine."""
    return me.reloading > 0


@fact(_GENERAL)
def speed(me: Observation, board: Blackboard) -> float:
    """How fast it is going. A run is 440 in the standard game."""
    return length(me.vx, me.vy)


@fact(_GENERAL)
def hurt_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it was last hurt."""
    return me.time - me.hurt_at


@fact(_GENERAL)
def hurt_by_unseen(me: Observation, board: Blackboard) -> float:
    """Whether an enemy hurt it in the last 1.5 s, and has not been seen since."""
    if me.time - me.attacked_at >= ALARM_SECONDS or not me.attacker_alive:
        return 0.0
    if me.time - me.alarmed_at < board.brain.reaction:
        return 0.0
    # An attacker that was in sight at the decision before the hit was not unseen.
    decision = me.rules.ticks_per_decision / me.rules.tick_rate
    return me.contacts[me.attacker].seen_at < me.attacked_at - decision


@fact(_GENERAL)
def intensity(me: Observation, board: Blackboard) -> float:
    """Its own game intensity, from 0 to 1."""
    return me.intensity


@fact(_GENERAL)
def enemy_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees an enemy."""
    return me.enemy != NOBODY


@fact(_GENERAL)
def enemies_visible(me: Observation, board: Blackboard) -> float:
    """How many enemies it sees."""
    count = 0.0
    for other in contacts(me):
        count += other.seen and not other.teammate
    return count


@fact(_GENERAL)
def enemy_distance(me: Observation, board: Blackboard) -> float:
    """Distance to the closest enemy that it sees."""
    return NOWHERE if me.enemy == NOBODY else me.contacts[me.enemy].distance


@fact(_GENERAL)
def enemy_seen_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it last saw an enemy that is still alive."""
    enemy = last_enemy(me)
    return me.time - (NEVER if enemy == NOBODY else me.contacts[enemy].seen_at)


@fact(_GENERAL)
def enemy_harm_by_me(me: Observation, board: Blackboard) -> float:
    """The damage that it has done to the closest enemy in sight, in their present lives."""
    return 0.0 if me.enemy == NOBODY else me.contacts[me.enemy].harm_by_me


@fact(_GENERAL)
def enemy_harm_by_mates(me: Observation, board: Blackboard) -> float:
    """The same for its mate, who calls out its hits. Without a player, for all its teammates."""
    if me.enemy == NOBODY:
        return 0.0
    enemy = me.contacts[me.enemy]
    return enemy.harm_by_player if means_player(me, board) else enemy.harm_by_mates


@fact(_GENERAL)
def mate_hit_enemy_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since its mate hit that enemy."""
    if me.enemy == NOBODY:
        return me.time - NEVER
    enemy = me.contacts[me.enemy]
    return me.time - (enemy.player_hit_at if means_player(me, board) else enemy.mate_hit_at)


@fact(_GENERAL)
def has_target(me: Observation, board: Blackboard) -> float:
    """Whether it has set a target, which lives and was perceived in the last 5 s."""
    return target_of(me, board) != NOBODY


@fact(_GENERAL)
def target_in_line(me: Observation, board: Blackboard) -> float:
    """Whether it sees or hears that target now, so that no wall is between."""
    target = target_of(me, board)
    return target != NOBODY and me.contacts[target].sensed


@fact(_GENERAL)
def target_distance(me: Observation, board: Blackboard) -> float:
    """Distance to where that target was last perceived."""
    target = target_of(me, board)
    return NOWHERE if target == NOBODY else distance_to(me, me.contacts[target])


@fact(_GENERAL)
def melee_reach(me: Observation, board: Blackboard) -> float:
    """How far a blow reaches: 110 in the standard game."""
    return me.rules.melee.reach


@fact(_GENERAL)
def mate_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees its mate: its player, or else any teammate."""
    return me.contacts[me.player].seen if means_player(me, board) else me.mate != NOBODY


@fact(_GENERAL)
def mate_seen_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it last saw its mate, or that one's marker, in their present lives."""
    mate = known_mate(me, board)
    return me.time - (NEVER if mate == NOBODY else me.contacts[mate].seen_at)


@fact(_GENERAL)
def mate_speed(me: Observation, board: Blackboard) -> float:
    """How fast that teammate was going when last perceived."""
    mate = known_mate(me, board)
    return 0.0 if mate == NOBODY else length(me.contacts[mate].vx, me.contacts[mate].vy)


@fact(_GENERAL)
def mate_fought_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it perceived its mate firing, or was told of harm to it."""
    mate, _ = living_mate(me, board)
    fought_at = NEVER if mate == NOBODY else max(me.contacts[mate].firing_at, me.contacts[mate].told.hurt_at)
    return me.time - fought_at


@fact(_GENERAL)
def mate_distance(me: Observation, board: Blackboard) -> float:
    """Straight distance to its mate, seen or not."""
    mate, distance = living_mate(me, board)
    return NOWHERE if mate == NOBODY else distance


@fact(_GENERAL)
def mate_health(me: Observation, board: Blackboard) -> float:
    """That teammate's health, or 0 with none alive."""
    mate, _ = living_mate(me, board)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.health


@fact(_GENERAL)
def mate_intensity(me: Observation, board: Blackboard) -> float:
    """That teammate's game intensity, or 0 with none alive."""
    mate, _ = living_mate(me, board)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.intensity


@fact(_GENERAL)
def own_kills(me: Observation, board: Blackboard) -> float:
    """The enemies that have died in this match, and that it was the last of its team to hit."""
    return me.own_kills


@fact(_GENERAL)
def mate_kills(me: Observation, board: Blackboard) -> float:
    """The same for its player."""
    return me.mate_kills


@fact(_GENERAL)
def followed(me: Observation, board: Blackboard) -> float:
    """Whether a teammate has used `follow` on it in this match, as only another companion does."""
    return me.followed


@fact(_GENERAL)
def waypoint_distance(me: Observation, board: Blackboard) -> float:
    """Walking distance to where `patrol` leads, such as the hill's centre. With none, a million."""
    return rough_walk(me, board, _WAYPOINT, me.waypoint.x, me.waypoint.y) if me.has_waypoint else NOWHERE


@fact(_GENERAL)
def time(me: Observation, board: Blackboard) -> float:
    """Seconds since the match began."""
    return me.time


@fact(_GENERAL)
def unit_length(me: Observation, board: Blackboard) -> float:
    """One of the game's own units, such as a metre, in the arena units that the other facts use."""
    return me.rules.scale


@compiled
def _line_to_enemy(me: Observation) -> tuple[float, float]:
    """A unit vector, or zero with no enemy in sight."""
    return (0.0, 0.0) if me.enemy == NOBODY else direction_to(me, me.contacts[me.enemy])


@fact(_GENERAL)
def speed_toward(me: Observation, board: Blackboard) -> float:
    """Its speed toward the closest enemy in sight. With none, this and the next five are 0."""
    return _against_line(me, me.vx, me.vy)[0]


@fact(_GENERAL)
def speed_across(me: Observation, board: Blackboard) -> float:
    """Its speed across the line to that enemy; positive is to the right."""
    return _against_line(me, me.vx, me.vy)[1]


@fact(_GENERAL)
def enemy_speed_toward(me: Observation, board: Blackboard) -> float:
    """That enemy's speed toward it."""
    x, y = _line_to_enemy(me)
    return 0.0 if me.enemy == NOBODY else -x * me.contacts[me.enemy].vx - y * me.contacts[me.enemy].vy


@fact(_GENERAL)
def enemy_speed_across(me: Observation, board: Blackboard) -> float:
    """That enemy's speed across the line, to the bot's right."""
    x, y = _line_to_enemy(me)
    return 0.0 if me.enemy == NOBODY else cross(x, y, me.contacts[me.enemy].vx, me.contacts[me.enemy].vy)


@compiled
def _against_line(me: Observation, x: float, y: float) -> tuple[float, float]:
    line_x, line_y = _line_to_enemy(me)
    return line_x * x + line_y * y, cross(line_x, line_y, x, y)


@fact(_GENERAL)
def move_toward(me: Observation, board: Blackboard) -> float:
    """The share of the run speed that it last asked for, toward the closest enemy in sight."""
    return _against_line(me, board.last_move.x, board.last_move.y)[0]


@fact(_GENERAL)
def move_across(me: Observation, board: Blackboard) -> float:
    """The same to the right."""
    return _against_line(me, board.last_move.x, board.last_move.y)[1]


@fact(_GENERAL)
def route_toward(me: Observation, board: Blackboard) -> float:
    """From -1 to 1: how far its last route led toward that enemy. It is 0 if it follows none."""
    return _against_line(me, board.heading.x, board.heading.y)[0] * board.routed


@fact(_GENERAL)
def route_across(me: Observation, board: Blackboard) -> float:
    """The same to the right."""
    return _against_line(me, board.heading.x, board.heading.y)[1] * board.routed


@compiled
def _facing(me: Observation, other: Contact) -> float:
    x, y = direction_to(other, me)
    return other.face_x * x + other.face_y * y


@fact(_GENERAL)
def enemy_facing(me: Observation, board: Blackboard) -> float:
    """How squarely that enemy faces it: a cosine, from -1 to 1."""
    return 0.0 if me.enemy == NOBODY else _facing(me, me.contacts[me.enemy])


@fact(_GENERAL)
def enemy_shooting(me: Observation, board: Blackboard) -> float:
    """Whether that enemy fired in the last 0.5 s."""
    return me.enemy != NOBODY and me.contacts[me.enemy].firing


@facts(
    _GENERAL,
    room_right=(
        1.0,
        "How far it could strafe to the right of the line to that enemy, up to 400. With no enemy, 400.",
    ),
    room_left=(-1.0, "The same to the left."),
)
def _room(me: Observation, board: Blackboard, side: float) -> float:
    x, y = _line_to_enemy(me)
    return MOST_ROOM if me.enemy == NOBODY else room_along(me, me.x, me.y, -y * side, x * side, MOST_ROOM)


@fact(_GENERAL)
def enemies_sensed(me: Observation, board: Blackboard) -> float:
    """How many enemies it sees or hears."""
    count = 0.0
    for other in contacts(me):
        count += other.sensed and not other.teammate
    return count


@fact(_GENERAL)
def mate_facing(me: Observation, board: Blackboard) -> float:
    """How squarely its mate faces it, while it sees or hears that one. Else 0."""
    mate = present_mate(me, board)
    return 0.0 if mate == NOBODY else _facing(me, me.contacts[mate])


@fact(_GENERAL)
def best_range(me: Observation, board: Blackboard) -> float:
    """The best range of the weapon in its hand."""
    return me.weapons[me.weapon].best_range


@fact(_GENERAL)
def reload(me: Observation, board: Blackboard) -> float:
    """Seconds until it can fire again."""
    return max(me.reload, me.reloading)


@fact(_GENERAL)
def weapon_rating(me: Observation, board: Blackboard) -> float:
    """The rating of its best loaded weapon, or 0. The standard rifle has 1, and the others 3 to 4."""
    best = 0.0
    for slot in range(me.weapon_count):
        best = max(best, me.weapons[slot].rating if me.ammo[slot] else 0.0)
    return best


@facts(
    _GENERAL,
    health_distance=(
        Gives.HEALTH,
        "Walking distance to the closest health that it needs, and expects to find.",
    ),
    armour_distance=(Gives.ARMOUR, "The same for armour."),
    weapon_distance=(Gives.WEAPON, "The same for a weapon that it lacks."),
)
def _item_distance(me: Observation, board: Blackboard, gives: Gives) -> float:
    return walk_to_supply(me, board, gives.value)


@fact(MESSAGE_FACTS)
def ordered(me: Observation, board: Blackboard) -> float:
    """Whether it is under an order."""
    return standing_order(me, board) != Say.FREE


@facts(
    MESSAGE_FACTS,
    ordered_to_follow=(Say.FOLLOW, "Whether its order is to follow the teammate that gave it."),
    ordered_to_hold=(Say.HOLD, "Whether its order is to hold the place where that was given."),
    ordered_to_go=(Say.GO, "Whether its order is to go to a place, and stay there."),
    ordered_to_hunt=(Say.HUNT, "Whether its order is to attack one enemy."),
)
def _is_ordered(me: Observation, board: Blackboard, order: Say) -> float:
    return standing_order(me, board) == order


@fact(MESSAGE_FACTS)
def quarry_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees the enemy that it was told to attack."""
    return me.order.kind == Say.HUNT and me.contacts[me.order.about].seen


@fact(MESSAGE_FACTS)
def ordered_to_attack(me: Observation, board: Blackboard) -> float:
    """Whether its order is to go for their flag."""
    return standing_order(me, board) == Say.ATTACK


@fact(MESSAGE_FACTS)
def ordered_to_defend(me: Observation, board: Blackboard) -> float:
    """Whether its order is to guard our flag, or get it back."""
    return standing_order(me, board) == Say.DEFEND


@subroutine
def _way_to(me: Observation, board: Blackboard, place: int, x: float, y: float, part: int) -> float:
    if part == _DISTANCE:
        return rough_walk(me, board, place, x, y)
    ahead, right = bearing_to(me, x, y)
    return ahead if part == _AHEAD else right


@facts(
    MESSAGE_FACTS,
    order_distance=(
        _DISTANCE,
        "How far it must walk to be where the order wants it. Without one, these three are 0.",
    ),
    order_ahead=(_AHEAD, "The cosine of the angle from its facing to where the order wants it."),
    order_right=(_RIGHT, "The sine of the angle to where the order wants it; positive is to the right."),
)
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


@fact(MESSAGE_FACTS)
def enemy_called_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since a teammate called out an enemy that is still alive."""
    return called_ago(me, Say.ENEMY.value)


@fact(MESSAGE_FACTS)
def enemy_called_distance(me: Observation, board: Blackboard) -> float:
    """Walking distance to where that enemy was then."""
    return _distance_to_call(me, board, _ENEMY_CALL, Say.ENEMY.value)


@fact(MESSAGE_FACTS)
def help_called_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since a teammate that is still alive called out its low health."""
    return called_ago(me, Say.HURT.value)


@fact(MESSAGE_FACTS)
def help_called_distance(me: Observation, board: Blackboard) -> float:
    """Walking distance to where that teammate was then."""
    return _distance_to_call(me, board, _HELP_CALL, Say.HURT.value)


@fact(FLAG_FACTS)
def carrying(me: Observation, board: Blackboard) -> float:
    """Whether it carries their flag."""
    return is_carrying(me)


@fact(FLAG_FACTS)
def mate_carrying(me: Observation, board: Blackboard) -> float:
    """Whether a teammate carries their flag."""
    return me.their_flag.carrier != NOBODY and not is_carrying(me)


@facts(
    FLAG_FACTS,
    their_flag_home=(FlagState.HOME, "Whether their flag is at its base."),
    their_flag_dropped=(FlagState.DROPPED, "Whether their flag lies where a carrier died."),
)
def _their_flag_is(me: Observation, board: Blackboard, state: FlagState) -> float:
    return me.their_flag.state == state


@facts(
    FLAG_FACTS,
    our_flag_home=(FlagState.HOME, "Whether its own team's flag is at its base."),
    our_flag_taken=(FlagState.CARRIED, "Whether an enemy carries our flag."),
    our_flag_dropped=(FlagState.DROPPED, "Whether our flag lies where a carrier died."),
)
def _our_flag_is(me: Observation, board: Blackboard, state: FlagState) -> float:
    return me.our_flag.state == state


@fact(FLAG_FACTS)
def carrier_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees the enemy that carries our flag."""
    carrier = me.our_flag.carrier
    return carrier != NOBODY and me.contacts[carrier].seen


@fact(FLAG_FACTS)
def our_flag_known_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it knew where our flag was. That is 0 unless an enemy has it."""
    return me.time - (news_of_our_flag(me)[2] if has_flags(me) else NEVER)


@compiled
def _way_with_flags(me: Observation, board: Blackboard, place: int, x: float, y: float, part: int) -> float:
    if has_flags(me):
        return _way_to(me, board, place, x, y, part)
    return NOWHERE if part == _DISTANCE else 0.0


@facts(
    FLAG_FACTS,
    our_flag_distance=(_DISTANCE, "Walking distance to where it last knew our flag to be."),
    our_flag_ahead=(_AHEAD, "The cosine of the angle from its facing to that place of our flag."),
    our_flag_right=(_RIGHT, "The sine of the angle to that place of our flag; positive is to the right."),
)
def _way_to_our_flag(me: Observation, board: Blackboard, part: int) -> float:
    x, y, _ = news_of_our_flag(me)
    return _way_with_flags(me, board, _OUR_FLAG, x, y, part)


@facts(
    FLAG_FACTS,
    their_flag_distance=(_DISTANCE, "Walking distance to their flag, whose place it always knows."),
    their_flag_ahead=(_AHEAD, "The cosine of the angle from its facing to their flag."),
    their_flag_right=(_RIGHT, "The sine of the angle to their flag."),
)
def _way_to_their_flag(me: Observation, board: Blackboard, part: int) -> float:
    return _way_with_flags(me, board, _THEIR_FLAG, me.their_flag.x, me.their_flag.y, part)


@facts(
    FLAG_FACTS,
    base_distance=(_DISTANCE, "Walking distance to its own base."),
    base_ahead=(_AHEAD, "The cosine of the angle from its facing to its own base."),
    base_right=(_RIGHT, "The sine of the angle to its own base."),
)
def _way_to_base(me: Observation, board: Blackboard, part: int) -> float:
    return _way_with_flags(me, board, _BASE, me.our_flag.home.x, me.our_flag.home.y, part)


@fact(FLAG_FACTS)
def advance(me: Observation, board: Blackboard) -> float:
    """How far forward it is: 0 at its own base, and 1 at theirs."""
    return advance_of(me, me.x, me.y) if has_flags(me) else 0.0


@fact(FLAG_FACTS)
def mate_advance(me: Observation, board: Blackboard) -> float:
    """How far forward its mate is, from 0 to 1, as a team overlay would show."""
    mate, _ = living_mate(me, board)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.advance


@fact(FLAG_FACTS)
def mate_attacks(me: Observation, board: Blackboard) -> float:
    """Its teammate's role in the last 20 s or so: from -1, always near our base, to 1, never there."""
    return board.mate_attacks


@fact(FLAG_FACTS)
def enemies_down(me: Observation, board: Blackboard) -> float:
    """How many enemies are waiting to come back."""
    return me.standings.enemies_down


@fact(FLAG_FACTS)
def capture_lead(me: Observation, board: Blackboard) -> float:
    """Its team's captures less the enemy's."""
    return me.standings.lead


@fact(FLAG_FACTS)
def seconds_left(me: Observation, board: Blackboard) -> float:
    """Seconds until half time, or else the end of the match."""
    return me.standings.seconds_left if has_flags(me) else NOWHERE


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

FACTS = (*_GENERAL, *MESSAGE_FACTS, *FLAG_FACTS, *CROWD_FACTS)
FACT_NAMES = [each.__name__ for each in FACTS]
