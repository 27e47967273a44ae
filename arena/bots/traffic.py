"""Getting past other bodies, and letting them past.

A companion judges its player only by what it perceives, since that may be a person. Bots also signal whom
they are held up by, and with what right of way. One that yields takes on the right of the one behind it, as
in priority inheritance (Okumura and others, 2019), so a queue backs off as one. A cornered bot has the most.
"""

from arena.bots.blackboard import Blackboard, Command, Purpose, state_purpose
from arena.bots.knowledge import is_carrying
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation, contacts
from arena.bots.passages import find_lay_by, roomiest_way, way_round
from arena.bots.shared_rules import decision_seconds
from arena.bots.terrain import way_to
from arena.game_rules import MAX_AGENTS
from arena.jit import at_most, compiled, cross, direction_to, length, subroutine, unit

# In radii, between centres.
BRUSHING, ARMS_LENGTH, ELBOW_ROOM, PASSING_RANGE = 2.3, 2.8, 5.0, 7.0
TOUCHING = 2.1

STROLL = 0.15  # of the run speed: a slower body is taken to stand
WARNING_SECONDS = 0.5  # it makes way this long before the player would reach it
YIELD_SECONDS = 0.8  # and keeps out of the way for this long after
BRAKING_SECONDS = 0.3
SNAGGED_SECONDS = 0.5
PATIENCE_SECONDS = 1.0  # with a body that does not yield
GIVE_UP_SECONDS = 5.0  # an errand that a body barred stays dropped this long

# Rights of way. A step is more than a whole queue can lose by passing one on.
_STEP = 2 * MAX_AGENTS
_CARRIER, _PLAYER, _CORNERED = 1024, 2048, 3072
MOST_RIGHT = 4095


@compiled
def share_the_floor(me: Observation, board: Blackboard) -> None:
    """After a decision."""
    board.signal.right_of_way, board.signal.held_by = 0, NOBODY
    if me.time <= max(me.crowded_at, board.yield_until):
        _negotiate(me, board)


@subroutine
def _negotiate(me: Observation, board: Blackboard) -> None:
    polite = board.brain.manners and me.player != NOBODY
    if polite:
        _keep_apart(me, board)
    board.signal.right_of_way = _own_right(me) if board.on_route else 0
    if board.brain.manners:
        _heed_teammates(me, board)
    if me.time < board.yield_until and board.escaping:
        _escape(me, board)
    elif me.time < board.yield_until and (board.on_route or me.contacts[board.yielding_to].teammate):
        _make_way(me, board, me.contacts[board.yielding_to])
    elif board.on_route:
        _get_past(me, board)
    if polite and me.contacts[me.player].sensed:
        _brake_for(me, board.command, me.contacts[me.player], ARMS_LENGTH, 0.0)


@compiled
def _own_right(me: Observation) -> int:
    """No two are equal."""
    rank = _PLAYER if me.player == NOBODY else _CARRIER if is_carrying(me) else 0
    return rank + _STEP * (MAX_AGENTS - me.index)


@compiled
def _heed_teammates(me: Observation, board: Blackboard) -> None:
    """Yield to the one with the best right, if that is better than its own."""
    yielding = me.time < board.yield_until
    for other in contacts(me):
        if other.index == me.player:
            right = _PLAYER if _is_pressing(me, board, other) else 0
        else:
            asks = other.teammate and other.told.alive and other.told.signal.held_by == me.index
            right = other.told.signal.right_of_way if asks else 0
        again = yielding and other.index == board.yielding_to and not board.escaping
        if right > max(board.signal.right_of_way, board.inherited * (yielding and not again)):
            _yield_to(me, board, other, right - 1)
            yielding = True


@compiled
def _is_pressing(me: Observation, board: Blackboard, player: Contact) -> bool:
    if not player.sensed or player.told.following == me.index:  # a follower will stop by itself
        return False
    return player.distance < TOUCHING * me.rules.radius or _would_run_into(me, board.command, player)


@compiled
def _would_run_into(me: Observation, command: Command, other: Contact) -> bool:
    """Whether that one is about to, if this one does as its rule says."""
    radius, run_speed, speed = me.rules.radius, me.rules.run_speed, length(other.vx, other.vy)
    x, y = unit(other.vx, other.vy)
    ahead = x * (me.x - other.x) + y * (me.y - other.y)
    closing = speed - (x * command.move_x + y * command.move_y) * run_speed
    gap = max(ahead - ARMS_LENGTH * radius, 0.0)
    if speed < STROLL * run_speed or ahead <= 0 or gap >= closing * WARNING_SECONDS:
        return False
    aside = cross(x, y, me.x - other.x, me.y - other.y)
    by_then = aside + cross(x, y, command.move_x, command.move_y) * run_speed * gap / closing
    return abs(by_then) < BRUSHING * radius


@compiled
def _yield_to(me: Observation, board: Blackboard, other: Contact, right: int) -> None:
    if me.time >= board.yield_until or other.index != board.yielding_to:
        board.stream.x, board.stream.y = direction_to(other, me)
        board.room_at = me.time
    board.yielding_to, board.inherited, board.escaping = other.index, right, False
    board.yield_until = me.time + YIELD_SECONDS


@subroutine
def _make_way(me: Observation, board: Blackboard, other: Contact) -> None:
    """Go to the nearest lay-by, or else keep ahead."""
    command, stream, radius = board.command, board.stream, me.rules.radius
    if other.sensed:
        if not _follow_stream(me, board, other):
            board.yield_until = me.time
            return
        if board.on_route and _would_run_into(me, command, other):
            board.yield_until = me.time + YIELD_SECONDS
    x, y, free = find_lay_by(me, other, stream.x, stream.y)
    if free:
        board.room_at = me.time
    elif other.teammate and me.time - board.room_at >= SNAGGED_SECONDS and _is_beside(me, other):
        board.escaping, board.inherited = True, _CORNERED + _STEP * (MAX_AGENTS - me.index)
        stream.x, stream.y = direction_to(me, other)
    distance, next_x, next_y = way_to(me, board, x, y)
    dx, dy = unit(next_x - me.x, next_y - me.y)
    pace = min(distance / (me.rules.run_speed * decision_seconds(me)), 1.0) if free else 0.0
    _take_over(me, board, dx * pace, dy * pace, other.index)
    if command.target == NOBODY:
        command.face_x, command.face_y = other.x - me.x, other.y - me.y
    blocker = _first_in_the_way(me, dx, dy, min(distance + BRUSHING * radius, PASSING_RANGE * radius))
    board.signal.held_by = blocker if pace > STROLL and blocker != other.index else NOBODY


@compiled
def _is_beside(me: Observation, other: Contact) -> bool:
    return other.sensed and other.distance < (ARMS_LENGTH + 1) * me.rules.radius


@compiled
def _follow_stream(me: Observation, board: Blackboard, other: Contact) -> bool:
    """Note the way that the other is going. Returns False once it has gone by."""
    stream, dx, dy = board.stream, me.x - other.x, me.y - other.y
    if length(other.vx, other.vy) >= STROLL * me.rules.run_speed and other.vx * dx + other.vy * dy > 0:
        stream.x, stream.y = unit(other.vx, other.vy)
    elif other.distance < TOUCHING * me.rules.radius:
        stream.x, stream.y = unit(dx, dy)
    elif stream.x * dx + stream.y * dy < -me.rules.radius:
        asks = other.index != me.player and other.teammate and other.told.signal.held_by == me.index
        stream.x, stream.y = unit(dx, dy)
        return asks
    return True


@subroutine
def _escape(me: Observation, board: Blackboard) -> None:
    """Walk out of a dead end, until no teammate is left in front."""
    stream, radius = board.stream, me.rules.radius
    stream.x, stream.y, room = roomiest_way(me, stream.x, stream.y)
    in_front, least = NOBODY, 2 * PASSING_RANGE * radius
    for other in contacts(me):
        ahead = stream.x * (other.x - me.x) + stream.y * (other.y - me.y)
        if other.teammate and other.sensed and other.distance < least and ahead > -BRUSHING * radius:
            in_front, least = other.index, other.distance
    if in_front != NOBODY:
        board.yielding_to, board.yield_until = in_front, me.time + YIELD_SECONDS
        if me.contacts[in_front].distance > (ARMS_LENGTH + 1) * radius or length(me.vx, me.vy) > radius:
            board.room_at = me.time
    if me.time - board.room_at > 2 * PATIENCE_SECONDS:  # it is not being let out
        board.yield_until = me.time
    dx, dy, _ = way_round(me, stream.x, stream.y, _first_in_the_way(me, stream.x, stream.y, room))
    _take_over(me, board, dx, dy, board.yielding_to)
    board.signal.held_by = board.yielding_to


@compiled
def _take_over(me: Observation, board: Blackboard, dx: float, dy: float, other: int) -> None:
    board.command.move_x, board.command.move_y, board.on_route = dx, dy, False
    board.signal.right_of_way = board.inherited
    state_purpose(board, Purpose.ASIDE, other)


@compiled
def _get_past(me: Observation, board: Blackboard) -> None:
    """Veer round a body. With no room to, ask it to yield, and back off if it does not."""
    command, radius = board.command, me.rules.radius
    pace, held_for = length(command.move_x, command.move_y), me.time - board.headway_at
    dx, dy = unit(command.move_x, command.move_y)
    to_goal = length(board.goal.x - me.x, board.goal.y - me.y)
    blocker = _first_in_the_way(me, dx, dy, min(PASSING_RANGE * radius, to_goal + radius))
    if blocker == NOBODY:
        return
    other = me.contacts[blocker]
    if other.vx * dx + other.vy * dy >= 0.8 * pace * me.rules.run_speed or _is_its_goal(board, other):
        return
    x, y, passes = way_round(me, dx, dy, blocker)
    command.move_x, command.move_y = x * pace, y * pace
    snagged = held_for >= SNAGGED_SECONDS and _is_beside(me, other)
    if snagged or not passes:
        board.signal.held_by = blocker
    # Two that meet head on have opposite ways, so one of them runs out of patience first.
    patience = PATIENCE_SECONDS * (1.0 if (dx, dy) > (0.0, 0.0) else 1.6)
    if snagged and me.time - board.progress_at >= SNAGGED_SECONDS and held_for >= patience:
        _give_up(me, board, other)


@compiled
def _is_its_goal(board: Blackboard, other: Contact) -> bool:
    purpose = board.purpose
    return board.about == other.index and (purpose == Purpose.AGENT or purpose == Purpose.LAST_PLACE)


@compiled
def _give_up(me: Observation, board: Blackboard, other: Contact) -> None:
    board.tour_stop = NOTHING
    if board.signal.errand != NOTHING:
        board.shunned_until[board.signal.errand] = me.time + GIVE_UP_SECONDS
    if (
        other.index != me.player or not board.brain.manners
    ):  # a person may stand there for as long as they like
        _yield_to(me, board, other, board.signal.right_of_way)


@subroutine
def _first_in_the_way(me: Observation, dx: float, dy: float, within: float) -> int:
    first = NOBODY
    for other in contacts(me):
        if other.sensed and other.distance < within:
            x, y = other.x - me.x, other.y - me.y
            if x * dx + y * dy > 0 and abs(cross(dx, dy, x, y)) < BRUSHING * me.rules.radius:
                first, within = other.index, other.distance
    return first


@compiled
def _keep_apart(me: Observation, board: Blackboard) -> None:
    """Of two companions that attend their player, the farther gives the nearer room, and queues behind it."""
    player = me.contacts[me.player]
    if not me.fellows or board.about != me.player or board.purpose <= Purpose.POINT:
        return
    own = length(player.x - me.x, player.y - me.y)
    for other in contacts(me):
        near = other.teammate and other.sensed and other.distance < PASSING_RANGE * me.rules.radius
        if near and other.index != me.player and length(player.x - other.x, player.y - other.y) < own:
            has_arrived = other.told.following == me.player and not other.told.signal.right_of_way
            if has_arrived or not board.on_route or length(other.vx, other.vy) > STROLL * me.rules.run_speed:
                _brake_for(me, board.command, other, ELBOW_ROOM, -1.0)
            if has_arrived and player.sensed_at > me.time - PATIENCE_SECONDS:
                board.on_route = board.underway = False


@compiled
def _brake_for(me: Observation, command: Command, other: Contact, gap: float, least: float) -> None:
    """Take from the move what would bring it within `gap` radii. With `least` below 0, it may back off."""
    x, y = direction_to(me, other)
    allowed = (other.distance - gap * me.rules.radius) / BRAKING_SECONDS + max(
        other.vx * x + other.vy * y, 0.0
    )
    excess = command.move_x * x + command.move_y * y - max(allowed / me.rules.run_speed, least)
    if excess > 0:
        command.move_x, command.move_y = at_most(
            command.move_x - x * excess, command.move_y - y * excess, 1.0
        )
