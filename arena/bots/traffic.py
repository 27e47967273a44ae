"""Getting past other bodies, and letting them past.

A companion judges its player only by what it perceives, since that may be a person. Bots also signal whom
they are held up by, and with what right of way. One that yields takes on the right of the one behind it, as
in priority inheritance (Okumura and others, 2019), so a queue backs off as one. A cornered bot has the most.
"""

from arena.bots.blackboard import Blackboard, Command, Purpose, add_move, state_purpose
from arena.bots.knowledge import is_carrying
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation, contacts
from arena.bots.passages import find_lay_by, is_clear_of, is_narrow, roomiest_way, way_round
from arena.bots.shared_rules import decision_seconds
from arena.bots.terrain import is_in_line, walk_along, way_to
from arena.game_rules import MAX_BOTS
from arena.jit import compiled, cross, direction_to, distance_to, length, subroutine, unit

# In radii, between centres.
BRUSHING, ARMS_LENGTH, ELBOW_ROOM, PASSING_RANGE = 2.3, 2.8, 5.0, 7.0
TOUCHING = 2.1

STROLL = 0.15  # of the run speed: a slower body is taken to stand
BACKING_OFF = 0.3  # of the run speed, from a player that it is too close to
WARNING_SECONDS = 0.5  # it makes way this long before the player would reach it
YIELD_SECONDS = 0.8  # and keeps out of the way for this long after
BRAKING_SECONDS = 0.3
CORNERED_SECONDS = 0.25
CLEARING_SECONDS = 0.3  # it runs on so long out of a dead end
SNAGGED_SECONDS = 0.5
PATIENCE_SECONDS = 1.0  # with a body that does not yield
GIVE_UP_SECONDS = 5.0  # an errand that its player barred stays dropped this long

# Rights of way. A bot's own is a multiple of the step, which is more than a queue loses by passing it on.
_STEP = 2 * MAX_BOTS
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
    makes_way_for_player = board.purpose == Purpose.ASIDE and board.about == me.player and not board.escaping
    if polite and me.contacts[me.player].sensed and not makes_way_for_player:
        _brake_for(me, board.command, me.contacts[me.player], ARMS_LENGTH, -BACKING_OFF)


@compiled
def _own_right(me: Observation) -> int:
    """No two are equal."""
    rank = _PLAYER if me.player == NOBODY else _CARRIER if is_carrying(me) else 0
    return rank + _STEP * (MAX_BOTS - me.seat)


@compiled
def _heed_teammates(me: Observation, board: Blackboard) -> None:
    """Yield to the one with the best right, if that is better than its own."""
    yielding, queued = me.time < board.yield_until, False
    for other in contacts(me):
        right = other.told.signal.right_of_way
        if _asks(me, other) and right > board.signal.right_of_way:
            again = other.index == board.yielding_to and not board.escaping
            if not yielding or again or right >= board.inherited:
                _yield_to(me, board, other, right - 1)
                yielding, queued = True, right > _PLAYER - _STEP
    outranks = yielding and board.inherited > _PLAYER
    if me.player != NOBODY and not (queued or outranks) and _is_pressing(me, board, me.contacts[me.player]):
        _yield_to(me, board, me.contacts[me.player], _PLAYER - 1)


@compiled
def _asks(me: Observation, other: Contact) -> bool:
    is_bot = other.teammate and other.index != me.player
    return is_bot and other.told.alive and other.told.signal.held_by == me.index


@compiled
def _is_pressing(me: Observation, board: Blackboard, player: Contact) -> bool:
    if not player.sensed or player.told.following == me.index:  # a follower will stop by itself
        return False
    touching = player.distance < TOUCHING * me.rules.radius
    # One that has walked up to its player backs off, and sees whether that one comes on.
    snagged = me.time - board.headway_at >= SNAGGED_SECONDS
    bumped = me.time < board.yield_until or not board.on_route or snagged
    return (touching and bumped) or _would_run_into(me, board.command, player)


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
        board.room_at = board.moved_at = me.time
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
        pursues = other.told.following == me.index if other.teammate else not _is_in_passage(me, board)
        if board.on_route and not pursues and _would_run_into(me, command, other):
            board.yield_until = me.time + YIELD_SECONDS
    aside = cross(stream.x, stream.y, me.x - other.x, me.y - other.y)
    outward = aside * cross(stream.x, stream.y, command.move_x, command.move_y)
    is_clear = is_clear_of(me, other, stream.x, stream.y)
    if is_clear or distance_to(me, other) > 2 * PASSING_RANGE * radius or _has_stopped(me, other):
        board.room_at = board.moved_at = me.time
        if outward < 0 or not is_clear:
            _take_over(me, board, 0.0, 0.0, other.index)
        return
    fixed = me.player if board.inherited < _PLAYER and other.index != me.player else NOBODY
    x, y, free = find_lay_by(me, other, stream.x, stream.y, fixed)
    distance, next_x, next_y = way_to(me, board, x, y)
    dx, dy = unit(next_x - me.x, next_y - me.y)
    pace = min(distance / (me.rules.run_speed * decision_seconds(me)), 1.0) if free else 0.0
    _take_over(me, board, dx * pace, dy * pace, other.index)
    if command.target == NOBODY:
        command.face_x, command.face_y = other.x - me.x, other.y - me.y
    within = min(distance + BRUSHING * radius, PASSING_RANGE * radius)
    blocker = _first_in_the_way(me, dx, dy, within, other.index)
    board.signal.held_by = blocker if pace > STROLL else NOBODY
    _note_room(me, board, other, free)


@compiled
def _is_in_passage(me: Observation, board: Blackboard) -> bool:
    return is_narrow(me, me.x, me.y, board.stream.x, board.stream.y)


@compiled
def _has_stopped(me: Observation, other: Contact) -> bool:
    """Short of this one, and of its own accord."""
    slow = length(other.vx, other.vy) < STROLL * me.rules.run_speed
    return slow and other.sensed and not _is_beside(me, other) and not _asks(me, other)


@compiled
def _note_room(me: Observation, board: Blackboard, other: Contact, free: bool) -> None:
    """It is cornered if it is pressed and cannot move. In a queue, it waits for the one ahead to find out."""
    # A companion stops short of its player, and anyone else comes right up.
    closest = (ARMS_LENGTH + 0.5 if _asks(me, other) else BRUSHING) * me.rules.radius
    if not (other.teammate and other.sensed and other.distance < closest):
        board.room_at = board.moved_at = me.time
    board.room_at = me.time if free else board.room_at
    if _stood_for(me, board) >= PATIENCE_SECONDS or me.time - board.room_at >= CORNERED_SECONDS:
        _begin_escape(me, board, other)


@compiled
def _stood_for(me: Observation, board: Blackboard) -> float:
    if distance_to(me, board.moved_to) > me.rules.radius:
        board.moved_to.x, board.moved_to.y, board.moved_at = me.x, me.y, me.time
    return me.time - board.moved_at


@compiled
def _is_beside(me: Observation, other: Contact) -> bool:
    return other.sensed and other.distance < (ARMS_LENGTH + 1) * me.rules.radius


@compiled
def _follow_stream(me: Observation, board: Blackboard, other: Contact) -> bool:
    """Note the way that the other is going. Returns False once it has gone by, or turned back."""
    stream, dx, dy = board.stream, me.x - other.x, me.y - other.y
    moving = length(other.vx, other.vy) >= STROLL * me.rules.run_speed
    asks = _asks(me, other)
    if moving and other.vx * dx + other.vy * dy > 0:
        stream.x, stream.y = unit(other.vx, other.vy)
    elif other.distance < TOUCHING * me.rules.radius or (asks and not moving):
        stream.x, stream.y = unit(dx, dy)
    elif moving and not asks:
        return other.distance < ARMS_LENGTH * me.rules.radius
    return True


@compiled
def _begin_escape(me: Observation, board: Blackboard, other: Contact) -> None:
    if me.time >= board.escape_due:
        own = _CORNERED + _STEP * (MAX_BOTS - me.seat)
        # If the other took itself for cornered, it was wrong.
        board.escaping, board.inherited = True, min(max(own, board.inherited + 2 * _STEP), MOST_RIGHT)
        board.stream.x, board.stream.y = direction_to(me, other)
        board.moved_at, board.yield_until = me.time, me.time + YIELD_SECONDS


@subroutine
def _escape(me: Observation, board: Blackboard) -> None:
    """Walk out of a dead end, until there is room and no teammate is in the way."""
    stream, radius = board.stream, me.rules.radius
    if walk_along(me, me.x, me.y, stream.x, stream.y, ELBOW_ROOM * radius) < ELBOW_ROOM * radius:
        stream.x, stream.y, _ = roomiest_way(me, stream.x, stream.y)
    blocker = _first_in_the_way(me, stream.x, stream.y, PASSING_RANGE * radius, NOBODY)
    if blocker != NOBODY and me.contacts[blocker].teammate:
        board.yielding_to, board.yield_until = blocker, me.time + CLEARING_SECONDS
    elif _is_in_passage(me, board) and _is_still_ahead(me, board):
        board.yield_until = me.time + CLEARING_SECONDS
    if _stood_for(me, board) > PATIENCE_SECONDS:  # it is not being let out, so the other has its turn
        board.yield_until, board.escape_due = me.time, me.time + 2 * PATIENCE_SECONDS
    dx, dy, _ = way_round(me, stream.x, stream.y, blocker)
    _take_over(me, board, dx, dy, board.yielding_to)
    board.signal.held_by = board.yielding_to


@compiled
def _is_still_ahead(me: Observation, board: Blackboard) -> bool:
    other = me.contacts[board.yielding_to]
    ahead = board.stream.x * (other.x - me.x) + board.stream.y * (other.y - me.y)
    return me.time - other.sensed_at < PATIENCE_SECONDS and ahead > 0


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
    within = min(PASSING_RANGE * radius, board.to_stop + BRUSHING * radius)
    blocker = _first_in_the_way(me, dx, dy, within, NOBODY)
    if blocker == NOBODY:
        return
    other = me.contacts[blocker]
    if other.vx * dx + other.vy * dy >= 0.8 * pace * me.rules.run_speed or _is_its_goal(board, other):
        return
    # Two that both swerve would dance. One that is making way has a right that is not its own.
    makes_way = other.teammate and other.told.signal.right_of_way % _STEP != 0
    on_goal = distance_to(other, board.goal) < BRUSHING * radius
    x, y, passes = (dx, dy, False) if makes_way or on_goal else way_round(me, dx, dy, blocker)
    command.move_x, command.move_y = x * pace, y * pace
    snagged = held_for >= SNAGGED_SECONDS and _is_beside(me, other)
    if snagged or not passes:
        board.signal.held_by = blocker
    # Two that meet head on have opposite ways, so one of them runs out of patience first.
    patience = PATIENCE_SECONDS * (1.0 if (dx, dy) > (0.0, 0.0) else 1.6)
    stuck = snagged and me.time - board.progress_at >= SNAGGED_SECONDS
    if stuck and held_for >= patience and (other.index == me.player or not on_goal):
        _give_up(me, board, other)


@compiled
def _is_its_goal(board: Blackboard, other: Contact) -> bool:
    purpose = board.purpose
    return board.about == other.index and (purpose == Purpose.AGENT or purpose == Purpose.LAST_PLACE)


@compiled
def _give_up(me: Observation, board: Blackboard, other: Contact) -> None:
    board.tour_stop = NOTHING
    if other.index != me.player or not board.brain.manners:
        _yield_to(me, board, other, board.signal.right_of_way)
    elif board.signal.errand != NOTHING:  # a person may stand there for as long as they like
        board.shunned_until[board.signal.errand] = me.time + GIVE_UP_SECONDS


@subroutine
def _first_in_the_way(me: Observation, dx: float, dy: float, within: float, but: int) -> int:
    first = NOBODY
    for other in contacts(me):
        if other.sensed and other.distance < within and other.index != but:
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
    if me.rules.teammate_markers and not is_in_line(me, me.x, me.y, player.x, player.y):
        return  # or it would queue round a corner, where it is of no use
    own = length(player.x - me.x, player.y - me.y)
    for other in contacts(me):
        near = other.teammate and other.sensed and other.distance < PASSING_RANGE * me.rules.radius
        if near and other.index != me.player and length(player.x - other.x, player.y - other.y) < own:
            has_arrived = other.told.following == me.player and not other.told.signal.right_of_way
            if has_arrived or not board.on_route or _is_leaving(me, other):
                _brake_for(me, board.command, other, ELBOW_ROOM, -1.0)
            if has_arrived and player.sensed_at > me.time - PATIENCE_SECONDS:
                board.on_route = board.underway = False


@compiled
def _is_leaving(me: Observation, other: Contact) -> bool:
    x, y = direction_to(me, other)
    return other.vx * x + other.vy * y > STROLL * me.rules.run_speed


@compiled
def _brake_for(me: Observation, command: Command, other: Contact, gap: float, least: float) -> None:
    """Take from the move what would bring it within `gap` radii. With `least` below 0, it may back off."""
    x, y = direction_to(me, other)
    receding = max(other.vx * x + other.vy * y, 0.0)
    allowed = (other.distance - gap * me.rules.radius) / BRAKING_SECONDS + receding
    excess = command.move_x * x + command.move_y * y - max(allowed / me.rules.run_speed, least)
    if excess > 0:
        add_move(command, -x * excess, -y * excess)
