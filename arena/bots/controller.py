"""The seam between a game and its bots: an observation goes in, and a command comes out.

A game keeps a `Blackboard` for each agent. It calls `begin_life` at each spawn, `note_item` when the agent
takes an item, and `decide` at each decision. It then passes on the blackboard's `message`, and clears that.
At half time it calls `begin_half`.
"""

from arena.bots.blackboard import Blackboard, Command, stand_by, state_purpose
from arena.bots.flags import has_flags, watch_roles
from arena.bots.interpreter import run_rules
from arena.bots.knowledge import best_weapon, is_lull
from arena.bots.observation import NEVER, NOBODY, NOTHING, Observation, Say
from arena.bots.pit_avoidance import avoid_pits
from arena.bots.purposes import Purpose
from arena.bots.shared_rules import can_reload
from arena.bots.travel import shake_free
from arena.jit import call, compiled, subroutine
from arena.maps.segments import FAR

USUAL_RANGE = 600.0  # what a bot prepares for while it sees no enemy


@subroutine
def decide(me: Observation, board: Blackboard) -> Command:
    stand_by(board.command, me.weapon)
    board.following, board.on_route = NOBODY, False
    state_purpose(board, Purpose.NONE, NOTHING)
    board.was_ordering, board.ordering = board.ordering, False
    distance = USUAL_RANGE if me.enemy == NOBODY else me.contacts[me.enemy].distance
    board.command.weapon = best_weapon(me, board, distance)
    board.command.reload = can_reload(me, me.weapon) and is_lull(me)
    if has_flags(me):
        watch_roles(me, board)
    if board.brain.script.address:
        call(board.brain.script, me.index)
    else:
        run_rules(me, board)
    shake_free(me, board)
    avoid_pits(me, board)
    return board.command


@compiled
def can_decide(board: Blackboard) -> bool:
    """Without rules or a script, its agent is controlled from outside."""
    return board.brain.rules.length > 0 or board.brain.script.address != 0


@compiled
def stream_of(agent: int) -> int:
    """Which of a seed's random streams its bot draws from."""
    return 2 * agent + 2


@compiled
def begin_life(board: Blackboard, time: float) -> None:
    board.rule = board.attack_rule = board.target = board.guess = board.errand = board.tour_stop = NOTHING
    board.following, board.followed_back_since, board.on_route = NOBODY, time, False
    board.route.goal_x = board.route.goal_y = FAR
    board.shuffle_until = board.leg_until = board.turn_back_at = board.spot_until = NEVER
    for other in range(len(board.searched_at)):
        board.searched_at[other] = NEVER
    for neuron in range(board.brain.senses.count + board.brain.neurons.length):
        board.activity[neuron] = 0.0


@compiled
def begin_half(me: Observation, board: Blackboard) -> None:
    """Both halves must begin alike: a bot that kept its role would play one end better than the other."""
    board.mate_attacks = 0.0
    me.order.kind = board.last_order.kind = Say.NOTHING.value
    for heard in me.calls:
        heard.kind = Say.NOTHING.value
    for item in range(me.level.items.length):
        note_item(board, item, 0.0)
        board.visited_at[item] = 0.0


@compiled
def note_item(board: Blackboard, item: int, back_at: float) -> None:
    board.empty_until[item] = back_at
