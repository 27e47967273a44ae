"""Leaving items to others: to a player that needs them more, and to a companion that is fetching them."""

from arena.bots.blackboard import Blackboard
from arena.bots.knowledge import LOST_SECONDS, expects_item, items_of_kind
from arena.bots.observation import NOBODY, NOTHING, Observation, contacts
from arena.bots.passages import way_past
from arena.bots.shared_rules import PLAYERS_REACH, decision_seconds, needs, needs_more
from arena.bots.terrain import walks_from, walks_to_items
from arena.jit import compiled, cross, distance_to, length, rows, subroutine, unit
from arena.jit.lanes import lowest_bit

LEAVE_SECONDS = 1.0  # after the player has turned away from an item
BERTH = 1.3  # times the reach of a pick-up
SWERVE_SECONDS = 0.5


@compiled
def leave_items(me: Observation, board: Blackboard) -> None:
    """As it plans."""
    board.spared = NOTHING
    if board.brain.manners and me.player != NOBODY:
        player = me.contacts[me.player]
        if player.told.alive and me.time - player.sensed_at < LOST_SECONDS:
            _leave_to_player(me, board)


@subroutine
def _leave_to_player(me: Observation, board: Blackboard) -> None:
    """An item stays the player's until it turns away, so the companion gains nothing by running ahead."""
    wanted = 0
    for kind in range(me.kind_count):
        wanted |= (needs_more(me.players_kit, me, me.pickups[kind]) and needs(me, me.pickups[kind])) << kind
    if not wanted:
        return
    player, items, least = me.contacts[me.player], rows(me.level.items), PLAYERS_REACH
    own, theirs = walks_to_items(me, board), walks_from(me, board, player.x, player.y)
    while wanted:
        kind, wanted = lowest_bit(wanted), wanted & (wanted - 1)
        for index in items_of_kind(me, kind):
            item = items[index]
            turned_away = player.vx * (item.x - player.x) + player.vy * (item.y - player.y) < 0
            kept = me.time < board.shunned_until[index] and not turned_away
            if theirs[index] <= PLAYERS_REACH and (theirs[index] < own[index] or kept):
                board.shunned_until[index] = me.time + board.brain.plan_every + LEAVE_SECONDS
                if own[index] < least and expects_item(me, board, index):
                    board.spared, least = index, own[index]


@subroutine
def skirt_spared_item(me: Observation, board: Blackboard) -> None:
    """An item is taken by whoever steps on it. Where there is no way round, that cannot be helped."""
    item, command = rows(me.level.items)[board.spared], board.command
    gap, pace = BERTH * me.rules.pickup_reach, length(command.move_x, command.move_y)
    dx, dy = unit(command.move_x, command.move_y)
    x, y = item.x - me.x, item.y - me.y
    near = distance_to(me, item) < gap + SWERVE_SECONDS * pace * me.rules.run_speed
    if near and x * dx + y * dy > 0 and abs(cross(dx, dy, x, y)) < gap:
        dx, dy, _ = way_past(me, dx, dy, item.x, item.y, gap, 0.0)
        command.move_x, command.move_y = dx * pace, dy * pace


@subroutine
def leave_errands(me: Observation, board: Blackboard) -> None:
    """Of two that set out for one item at once, the earlier agent keeps it."""
    for other in contacts(me):
        errand = other.told.signal.errand
        theirs = me.fellows >> other.index & 1 and other.told.alive and errand != NOTHING
        if theirs and (errand != board.signal.errand or other.index < me.index):
            until = me.time + 2 * decision_seconds(me)
            board.shunned_until[errand] = max(board.shunned_until[errand], until)
