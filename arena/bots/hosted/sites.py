"""The calls by which a host takes the baked map's place and tells of its items, and what a bot notes."""

import math

from arena.bots.blackboard import Blackboard
from arena.bots.hosted.checks import BAD_UNIT, NO_ITEM_THERE, NO_WORLD, OK, TOO_MANY, check_place
from arena.bots.hosted.guest import LANDMARKS, Guest
from arena.bots.observation import NEVER, NOTHING
from arena.bots.outer_world import KEPT_FOR_ITS_WAY, NO_WAY, allow_questions, cast, is_outside, route
from arena.bots.terrain import forget_way
from arena.jit import assign, compiled, cos, distance_to, entry, length, rows, sin, subroutine, uniform
from arena.maps.map import MAX_ITEMS

LANDMARK_SECONDS, LANDMARK_WITHIN = 1.0, 1500.0
FRESH_SECONDS = 1.0  # a walk to an item is not asked for again so soon
_NEAR = 300.0  # the nearer an item, the sooner its walk is asked for, down to about this


@entry()
def use_world(guest: Guest, ask: int, asker: int) -> int:
    me, box = guest.me, guest.bounds
    me.outer.ask.address, me.outer.asker = ask, asker
    assign(me.level, guest.own_level)
    box.left, box.top, box.right, box.bottom = -math.inf, -math.inf, math.inf, math.inf
    me.level.items.length = guest.sites.landmarks_noted = 0
    forget_way(guest.board)
    _sort_items(guest)
    _drop_errands(guest.board)
    return OK


@entry()
def add_item(guest: Guest, item: int, x: float, y: float) -> int:
    me, board, index = guest.me, guest.board, guest.me.level.items.length
    status = check_place(guest, x, y) if is_outside(me) else NO_WORLD
    status = status or (BAD_UNIT if not 0 <= item < me.kind_count else TOO_MANY if index == MAX_ITEMS else OK)
    if status == OK:
        site = guest.sites.items[index]
        site.x, site.y, site.kind = x * me.rules.scale, y * me.rules.scale, item
        me.level.items.length += 1
        guest.sites.detours[index], guest.sites.measured_at[index] = 0.0, NEVER
        guest.item_back_at[index] = board.empty_until[index] = board.shunned_until[index] = 0.0
        board.visited_at[index], board.guess = 0.0, NOTHING
        board.tour_stop = board.tour_stop if board.tour_stop < index else NOTHING
        _sort_items(guest)
    return status


@entry()
def remove_item(guest: Guest, x: float, y: float) -> int:
    """The last takes its place."""
    status = check_place(guest, x, y) if is_outside(guest.me) else NO_WORLD
    index = item_at(guest, x, y) if status == OK else NOTHING
    if index == NOTHING:
        return status or NO_ITEM_THERE
    sites, board, last = guest.sites, guest.board, guest.me.level.items.length - 1
    assign(sites.items[index], sites.items[last])
    sites.detours[index], sites.measured_at[index] = sites.detours[last], sites.measured_at[last]
    guest.item_back_at[index], board.empty_until[index] = guest.item_back_at[last], board.empty_until[last]
    board.shunned_until[index], board.visited_at[index] = board.shunned_until[last], board.visited_at[last]
    guest.me.level.items.length = last
    _sort_items(guest)
    _drop_errands(board)
    return OK


@subroutine
def item_at(guest: Guest, x: float, y: float) -> int:
    """The closest within reach of a place in the game's unit."""
    rules, items = guest.me.rules, rows(guest.me.level.items)
    closest, least = NOTHING, rules.pickup_reach
    for index in range(len(items)):
        distance = length(items[index].x - x * rules.scale, items[index].y - y * rules.scale)
        if distance < least:
            closest, least = index, distance
    return closest


@subroutine
def _sort_items(guest: Guest) -> None:
    sites, count = guest.sites, 0
    for kind in range(guest.me.kind_count):
        for index in range(guest.me.level.items.length):
            if sites.items[index].kind == kind:
                sites.items_by_kind[count], count = index, count + 1
        sites.kind_starts[kind + 1] = count


@subroutine
def _drop_errands(board: Blackboard) -> None:
    """They go by the items' places in the list, which have changed."""
    board.errand = board.guess = board.tour_stop = board.spared = board.signal.errand = NOTHING
    board.planned_at = board.post_until = NEVER
    for rule in range(board.brain.rule_count):
        board.picks[rule], board.picked_at[rule] = NOTHING, NEVER


@subroutine
def survey(guest: Guest) -> None:
    """Before each decision, it learns a little more of the level."""
    allow_questions(guest.me)
    _note_landmark(guest)
    if _measure_detour(guest) == NEVER:  # at the start it hurries
        _measure_detour(guest)


@compiled
def _note_landmark(guest: Guest) -> None:
    me, sites = guest.me, guest.sites
    for _ in range(int(me.time >= sites.landmark_due) if sites.landmarks_noted else LANDMARKS):
        place, heading = sites.landmarks_noted % LANDMARKS, uniform(guest.board.rng, -math.pi, math.pi)
        dx, dy = cos(heading), sin(heading)
        room = max(cast(me, me.x, me.y, dx, dy, LANDMARK_WITHIN) - 2 * me.rules.radius, 0.0)
        if place + me.level.items.length != guest.board.tour_stop:
            sites.landmarks[place].x, sites.landmarks[place].y = me.x + dx * room, me.y + dy * room
        sites.landmarks_noted, sites.landmark_due = sites.landmarks_noted + 1, me.time + LANDMARK_SECONDS


@subroutine
def _measure_detour(guest: Guest) -> float:
    """To the item that most needs it. Returns when that was last done."""
    me, sites, most, chosen = guest.me, guest.sites, 0.0, NOTHING
    for index in range(me.level.items.length):
        age = me.time - sites.measured_at[index] - FRESH_SECONDS
        need = age / (distance_to(me, sites.items[index]) + _NEAR)
        chosen, most = index if need > most else chosen, max(need, most)
    if chosen == NOTHING:
        return me.time
    item, before = sites.items[chosen], sites.measured_at[chosen]
    walk = route(me, me.x, me.y, item.x, item.y, KEPT_FOR_ITS_WAY)[0]
    sites.detours[chosen], sites.measured_at[chosen] = min(walk - distance_to(me, item), NO_WAY), me.time
    return before
