"""What a bot can work out from its perceptions and from what it is told."""

from arena.bots.blackboard import Blackboard
from arena.bots.observation import (
    FIRST_CALL,
    NEVER,
    NOBODY,
    NOTHING,
    Contact,
    FlagState,
    Observation,
    Say,
    contacts,
)
from arena.bots.shared_rules import decision_seconds, in_view, needs
from arena.bots.terrain import is_in_line, walks_to_items
from arena.game_rules import Gives
from arena.jit import compiled, cross, decay, distance_to, length, rows, squared_length, subroutine, unit
from arena.jit.lanes import lowest_bit, where

LOST_SECONDS = 5.0
LULL_SECONDS = 1.5  # without perceiving an enemy
NOWHERE = 1e6  # the distance to somebody who is not there
AGENT_SCALE = 1000.0  # nearness is exp(-distance / scale)
LOYALTY = 1.1  # the weapon in hand is kept unless another is this much better
FRESH_SECONDS = 1.5  # older news of a carrier says less than where it must be going
ROLE_SECONDS = 20.0  # about how far back it remembers where its teammate has been
NEAR_HOME = 0.35  # the advance up to which a teammate counts as defending


@compiled
def nearness(distance: float) -> float:
    return decay(distance * (1 / AGENT_SCALE))


@compiled
def bearing_to(me: Observation, x: float, y: float) -> tuple[float, float]:
    """How far a point is ahead and to the right, as a unit vector."""
    dx, dy = unit(x - me.x, y - me.y)
    return me.face_x * dx + me.face_y * dy, cross(me.face_x, me.face_y, dx, dy)


@compiled
def _last_seen(me: Observation, teammate: bool) -> int:
    """The enemy, or teammate, seen most lately: the closest, if several are in sight."""
    latest = me.mate if teammate else me.enemy
    if latest != NOBODY:
        return latest
    when = NEVER
    for other in contacts(me):
        if other.teammate == teammate and other.seen_at > when:
            latest, when = other.index, other.seen_at
    return latest


@compiled
def last_enemy(me: Observation, board: Blackboard) -> int:
    return _last_seen(me, False)


@compiled
def means_player(me: Observation, board: Blackboard) -> bool:
    """Whether its "mate" is its player, or else whichever teammate is closest."""
    return (me.player != NOBODY) & (not board.any_mate)


@compiled
def known_mate(me: Observation, board: Blackboard) -> int:
    """Its mate, if it has seen that one in their present lives."""
    if means_player(me, board):
        return me.player if me.contacts[me.player].seen_at > NEVER else NOBODY
    return _last_seen(me, True)


@compiled
def present_mate(me: Observation, board: Blackboard) -> int:
    """The same, while it sees or hears that one."""
    mate = known_mate(me, board)
    return mate if mate != NOBODY and me.contacts[mate].sensed else NOBODY


@compiled
def living_mate(me: Observation, board: Blackboard) -> int:
    """Its mate, seen or not."""
    if means_player(me, board):
        return me.player if me.contacts[me.player].told.alive else NOBODY
    return closest_mate(me)


@compiled
def has_searched(board: Blackboard, other: Contact) -> bool:
    """Whether there is no use in going to where it last perceived that agent."""
    return board.searched_at[other.index] >= other.sensed_at


@compiled
def closest_mate(me: Observation) -> int:
    """The closest living teammate, seen or not. A bot is told this much."""
    closest, least, teammates = NOBODY, 0.0, me.teammates
    while teammates:
        other, teammates = me.contacts[lowest_bit(teammates)], teammates & (teammates - 1)
        if other.told.alive and (closest == NOBODY or other.told.distance < least):
            closest, least = other.index, other.told.distance
    return closest


@compiled
def whereabouts_of_mate(me: Observation, board: Blackboard) -> tuple[float, float]:
    """Where it lately perceived its teammate, or else guesses it to be, or else its own place."""
    mate, guess = known_mate(me, board), board.guess
    if mate != NOBODY and me.time - me.contacts[mate].sensed_at < LOST_SECONDS:
        return me.contacts[mate].x, me.contacts[mate].y
    if guess != NOTHING:
        return rows(me.level.items)[guess].x, rows(me.level.items)[guess].y
    return me.x, me.y


@compiled
def target_of(me: Observation, board: Blackboard) -> int:
    """The enemy that it chose, until that one dies or has been lost for a while."""
    target = board.target
    return target if target != NOBODY and me.time - me.contacts[target].sensed_at < LOST_SECONDS else NOBODY


@compiled
def sees_point(me: Observation, x: float, y: float) -> bool:
    return in_view(me, x - me.x, y - me.y, length(x - me.x, y - me.y)) and is_in_line(me, me.x, me.y, x, y)


@compiled
def expects_item(me: Observation, board: Blackboard, item: int) -> bool:
    return me.time >= board.empty_until[item]


@compiled
def may_fetch(me: Observation, board: Blackboard, item: int) -> bool:
    return me.time >= max(board.empty_until[item], board.shunned_until[item])


@compiled
def is_worthwhile(me: Observation, board: Blackboard, item: int) -> bool:
    return needs(me, me.pickups[rows(me.level.items)[item].kind]) and may_fetch(me, board, item)


@compiled
def look_at_item(me: Observation, board: Blackboard, index: int) -> None:
    """Correct the bot's belief about an item, if its site is in sight. It never learns the timer."""
    item, present = rows(me.level.items)[index], me.time >= rows(me.item_back_at)[index]
    if present == expects_item(me, board, index):
        return
    underfoot = distance_to(me, item) <= me.rules.pickup_reach
    if underfoot or sees_point(me, item.x, item.y):
        # It cannot tell when the item was taken, so it expects to wait half of the full time.
        wait = 0.0 if present else me.pickups[item.kind].supply.returns_after / 2
        board.empty_until[index] = me.time + wait


@compiled
def closest_worthwhile(
    me: Observation, board: Blackboard, gives: int, within: float, must_see: bool
) -> tuple[int, float]:
    """An item, and its walking distance."""
    items = rows(me.level.items)
    closest, least, kinds = NOTHING, within, me.kinds_giving[gives]
    while kinds:
        kind, kinds = lowest_bit(kinds), kinds & (kinds - 1)
        if needs(me, me.pickups[kind]):
            for index in items_of_kind(me, kind):
                item = items[index]
                near = squared_length(item.x - me.x, item.y - me.y) <= least * least
                if near & may_fetch(me, board, index) and (not must_see or sees_point(me, item.x, item.y)):
                    walk = walks_to_items(me, board)[index]
                    closest, least = index if walk <= least else closest, min(walk, least)
    return closest, least


@subroutine
def note_supplies(me: Observation, board: Blackboard) -> None:
    for gives in Gives.HEALTH.value, Gives.ARMOUR.value, Gives.WEAPON.value:
        index, walk = closest_worthwhile(me, board, gives, NOWHERE, False)
        board.supplies[gives] = index
        if index != NOTHING:
            board.supply_detours[gives] = walk - distance_to(me, rows(me.level.items)[index])


@subroutine
def walk_to_supply(me: Observation, board: Blackboard, gives: int) -> float:
    """A bot that keeps asking has the item from its last plan, as it has its errands."""
    if not board.brain.watches_supplies or board.planned_at == NEVER:
        return closest_worthwhile(me, board, gives, NOWHERE, False)[1]
    index = board.supplies[gives]
    if index == NOTHING:
        return NOWHERE
    return distance_to(me, rows(me.level.items)[index]) + board.supply_detours[gives]


@compiled
def items_of_kind(me: Observation, kind: int) -> list[int]:
    starts = rows(me.level.kind_starts)
    return rows(me.level.items_by_kind)[starts[kind] : starts[kind + 1]]


@compiled
def is_lull(me: Observation) -> bool:
    """Whether it is between fights, when it can afford to reload or to change weapon."""
    for other in contacts(me):
        if not other.teammate and me.time - other.sensed_at < LULL_SECONDS:
            return False
    return True


@compiled
def best_weapon(me: Observation, board: Blackboard, distance: float) -> int:
    """The loaded weapon that suits a distance best."""
    favourite = board.brain.favourite_weapon
    if favourite != NOTHING and me.ammo[favourite]:
        return favourite
    best, best_worth, loaded = me.weapon, -1.0, 0
    for slot in range(me.weapon_count):
        loaded |= (me.ammo[slot] > 0) << slot
    if loaded == 1 << me.weapon:
        return best
    loyalty = LOYALTY + (me.rules.switch_seconds if me.rules.switch_seconds and not is_lull(me) else 0.0)
    while loaded:
        slot, loaded = lowest_bit(loaded), loaded & (loaded - 1)
        weapon = me.weapons[slot]
        worth = weapon.rating * weapon.best_range / (weapon.best_range + abs(distance - weapon.best_range))
        worth *= where(distance < weapon.splash, 0.0, 1 + (loyalty - 1) * (slot == me.weapon))
        best, best_worth = slot if worth > best_worth else best, max(worth, best_worth)
    return best


@compiled
def has_flags(me: Observation) -> bool:
    return me.our_flag.state != FlagState.ABSENT


@compiled
def is_carrying(me: Observation) -> bool:
    return me.their_flag.carrier == me.index


@compiled
def advance_of(me: Observation, x: float, y: float) -> float:
    """From 0 at our base to 1 at theirs, by straight lines."""
    ours, theirs = me.our_flag.home, me.their_flag.home
    behind = length(x - ours.x, y - ours.y)
    return behind / max(behind + length(x - theirs.x, y - theirs.y), 1.0)


@subroutine
def news_of_our_flag(me: Observation) -> tuple[float, float, float]:
    """Where it last knew the flag to be, and when. An enemy's carrier must be seen, heard or called out."""
    flag = me.our_flag
    if flag.state != FlagState.CARRIED:
        return flag.x, flag.y, me.time
    x, y, at = flag.x, flag.y, flag.since
    carrier, call = me.contacts[flag.carrier], me.calls[Say.CARRIER.value - FIRST_CALL]
    if call.kind and call.about == flag.carrier and call.at > at:
        x, y, at = call.x, call.y, call.at
    return (carrier.x, carrier.y, carrier.sensed_at) if carrier.sensed_at >= at else (x, y, at)


@compiled
def recovering_place(me: Observation) -> tuple[float, float]:
    """Where to look for our flag."""
    x, y, at = news_of_our_flag(me)
    base = me.their_flag.home
    return (x, y) if me.time - at < FRESH_SECONDS else (base.x, base.y)


@subroutine
def watch_roles(me: Observation, board: Blackboard) -> None:
    """At each decision. A carrier is attacking even on its way home."""
    mate = living_mate(me, board)
    if mate != NOBODY:
        attacks = me.contacts[mate].told.advance > NEAR_HOME or me.their_flag.carrier == mate
        share = min(decision_seconds(me) / ROLE_SECONDS, 1.0)
        board.mate_attacks += share * (2 * attacks - 1 - board.mate_attacks)
