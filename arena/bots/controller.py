"""The seam between a game and its bots: an observation goes in, and a command comes out.

A game keeps a `Blackboard` for each agent. It calls `begin_life` at each spawn, `note_item` when the agent
takes an item, and `decide` at each decision. It then passes on the blackboard's `message`, and clears that.
At half time it calls `begin_half`. The rest here put what an agent perceives, feels and is told into its
observation, the same in any game.
"""

from arena.bots.blackboard import Blackboard, Command, Purpose, Stage
from arena.bots.choice import begin_choice, carry_on, choose, keep_trace, must_choose
from arena.bots.fire_discipline import mind_the_line
from arena.bots.knowledge import has_flags, watch_roles
from arena.bots.messages import is_about_enemy, watch_hunt
from arena.bots.observation import (
    ALARM_SECONDS,
    NEVER,
    NOBODY,
    NOTHING,
    Contact,
    Message,
    Moving,
    Observation,
    Say,
    contacts,
)
from arena.bots.pit_avoidance import avoid_pits
from arena.bots.sharing import leave_errands, skirt_spared_item
from arena.bots.terrain import forget_way
from arena.bots.traffic import share_the_floor
from arena.bots.travel import note_headway, shake_free
from arena.game_rules import MAX_BOTS
from arena.jit import call, compiled, subroutine

EXPECTED_SECONDS = 0.5  # an enemy that is back in view this soon takes no time to notice
MEETING_SECONDS = 1.0  # at a run: a body that is farther is not yet in anybody's way


@compiled
def begin_decision(me: Observation, board: Blackboard, may_carry_on: bool) -> None:
    """All that comes before its network would run."""
    if has_flags(me):
        watch_roles(me, board)
    if me.order.kind == Say.HUNT:
        watch_hunt(me, board)
    if me.fellows and board.brain.manners:
        leave_errands(me, board)
    if must_choose(me, board) or (may_carry_on and not carry_on(me, board)):
        begin_choice(me, board)
    else:
        board.stage = Stage.MADE.value if may_carry_on else Stage.TO_CARRY_ON.value


@subroutine
def decide(me: Observation, board: Blackboard) -> Command:
    if board.stage == Stage.WAITING:
        begin_decision(me, board, True)
    elif board.stage == Stage.TO_CARRY_ON and not carry_on(me, board):
        begin_choice(me, board)
    if board.stage == Stage.TO_CHOOSE:
        if board.brain.script.address:
            call(board.brain.script, me.index)
        else:
            choose(me, board)
    board.stage = Stage.WAITING.value
    _mind_others(me, board)
    if board.traces.length:
        keep_trace(me, board)
    shake_free(me, board)
    avoid_pits(me, board)
    board.last_move.x, board.last_move.y = board.command.move_x, board.command.move_y
    board.routed = board.on_route
    return board.command


@compiled
def _mind_others(me: Observation, board: Blackboard) -> None:
    """Whatever its rules chose. Each step may overrule those before it."""
    on_errand = (board.purpose == Purpose.ITEM) | (board.purpose == Purpose.TOUR)
    board.signal.errand = board.about if on_errand else NOTHING
    note_headway(me, board)
    mind_the_line(me, board)
    if board.spared != NOTHING:
        skirt_spared_item(me, board)
    share_the_floor(me, board)


@compiled
def accompany(me: Observation, player: int) -> None:
    """Before its first decision. The player is a teammate, or NOBODY."""
    me.player, me.fellows = player, 0 if player == NOBODY else me.teammates & ~(1 << player)
    me.seat = 0
    for other in contacts(me):
        me.seat = min(me.seat + (other.teammate and other.index < me.index), MAX_BOTS - 1)


@compiled
def can_decide(board: Blackboard) -> bool:
    """Without rules or a script, its agent is controlled from outside."""
    return board.brain.rules.address != 0 or board.brain.script.address != 0


@compiled
def stream_of(agent: int) -> int:
    """Which of a seed's random streams its bot draws from."""
    return 2 * agent + 2


@compiled
def begin_life(board: Blackboard, time: float) -> None:
    board.rule = board.attack_rule = board.target = board.guess = board.errand = board.tour_stop = NOTHING
    board.following, board.followed_back_since, board.on_route = NOBODY, time, False
    board.last_move.x = board.last_move.y = 0.0
    board.underway = board.routed = board.held = board.any_mate = False
    board.spared = board.signal.errand = NOTHING
    board.signal.held_by, board.signal.right_of_way = NOBODY, 0
    board.headway, board.headway_at, board.yield_until = 0.0, time, NEVER
    board.hunt_news_at = board.hunt_news_at if time else NEVER
    forget_way(board)
    board.shuffle_until = board.leg_until = board.turn_back_at = board.spot_until = board.planned_at = NEVER
    for other in range(len(board.searched_at)):
        board.searched_at[other] = NEVER
    for rule in range(board.brain.rule_count):
        board.picked_at[rule] = board.kept[rule].at = NEVER
    for neuron in range(board.brain.senses.count + board.brain.neurons.length):
        board.activity[neuron] = 0.0


@compiled
def begin_half(me: Observation, board: Blackboard) -> None:
    """Both halves must begin alike: a bot that kept its role would play one end better than the other."""
    board.mate_attacks, board.planned_at = 0.0, NEVER
    me.order.kind = board.last_order.kind = Say.NOTHING.value
    for heard in me.calls:
        heard.kind = Say.NOTHING.value
    for item in range(me.level.items.length):
        note_item(board, item, 0.0)
        board.visited_at[item] = board.shunned_until[item] = 0.0


@compiled
def note_item(board: Blackboard, item: int, back_at: float) -> None:
    board.empty_until[item], board.planned_at = back_at, NEVER


@compiled
def start_afresh(me: Observation, time: float) -> None:
    """At a spawn."""
    me.dealt_at = me.hurt_at = me.attacked_at = me.alert_until = me.crowded_at = NEVER
    me.attacker = me.enemy = me.mate = NOBODY
    for contact in contacts(me):
        _forget(contact)
        contact.hidden_at = time


@compiled
def _forget(contact: Contact) -> None:
    contact.seen = contact.sensed = False
    contact.seen_at = contact.sensed_at = contact.firing_at = NEVER
    contact.mate_hit_at = contact.player_hit_at = NEVER
    contact.harm_by_me = contact.harm_by_mates = contact.harm_by_player = 0.0


@compiled
def hear_of_death(me: Observation, dead: int, killer: int) -> None:
    contact = me.contacts[dead]
    if contact.harm_by_me or contact.harm_by_mates:
        me.own_kills += killer == me.index
        me.mate_kills += killer == me.player
    _forget(contact)
    _forget_if_about(me.order, dead)
    for heard in me.calls:
        _forget_if_about(heard, dead)


@compiled
def _forget_if_about(message: Message, dead: int) -> None:
    if is_about_enemy(message.kind):
        message.kind *= message.about != dead
    elif message.kind == Say.HURT:
        message.kind *= message.speaker != dead


@compiled
def notice(contact: Contact, time: float, reaction: float, in_sight: bool, heard: bool, marked: bool) -> bool:
    """At a decision. Returns whether the other is perceived, and so must be passed to `locate`."""
    seen = in_sight
    if not in_sight:
        contact.hidden_at = time
    elif not contact.teammate and time - contact.seen_at > EXPECTED_SECONDS:
        seen = time - contact.hidden_at >= reaction
    if seen and not contact.seen:
        contact.sighted_at = time
    contact.seen, contact.sensed = seen, seen or heard or marked
    if seen or marked:
        contact.seen_at = time
    return contact.sensed


@compiled
def locate(
    me: Observation, contact: Contact, other: Moving, distance: float, firing: bool, time: float
) -> None:
    contact.x, contact.y, contact.z, contact.vx, contact.vy = other.x, other.y, other.z, other.vx, other.vy
    contact.firing, contact.firing_at = firing, time if firing else contact.firing_at
    contact.face_x, contact.face_y = other.face_x, other.face_y
    contact.distance, contact.sensed_at = distance, time
    me.alert_until = me.alert_until if contact.teammate else max(me.alert_until, time)
    me.crowded_at = time if distance < MEETING_SECONDS * me.rules.run_speed else me.crowded_at
    closest = me.mate if contact.teammate else me.enemy
    if contact.seen and (closest == NOBODY or distance < me.contacts[closest].distance):
        if contact.teammate:
            me.mate = contact.index
        else:
            me.enemy = contact.index


@compiled
def feel_attack(me: Observation, attacker: int, from_x: float, from_y: float, time: float) -> None:
    if time - me.attacked_at >= ALARM_SECONDS:
        me.alarmed_at = time
    me.attacker, me.attacked_at, me.alert_until = attacker, time, time + ALARM_SECONDS
    me.attacked_from.x, me.attacked_from.y = from_x, from_y


@compiled
def hear_of_hit(me: Observation, attacker: int, victim: int, damage: float, time: float) -> None:
    """Of one on an opponent. A team is told whom its members hit and how hard, but not where."""
    contact = me.contacts[victim]
    if attacker == me.index:
        contact.harm_by_me, me.dealt_at = contact.harm_by_me + damage, time
    elif me.contacts[attacker].teammate:
        contact.harm_by_mates, contact.mate_hit_at = contact.harm_by_mates + damage, time
        if attacker == me.player:
            contact.harm_by_player, contact.player_hit_at = contact.harm_by_player + damage, time
