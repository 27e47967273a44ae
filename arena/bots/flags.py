"""What a bot can work out about the flags, from what a player's screen would show.

Without flags, each fact is 0, and each distance and age a million.
"""

from arena.bots.blackboard import Blackboard
from arena.bots.knowledge import NOWHERE, bearing_to, closest_mate
from arena.bots.observation import FIRST_CALL, NEVER, NOBODY, FlagState, Observation, Say
from arena.jit import compiled, length, subroutine

FRESH_SECONDS = 1.5  # older news of a carrier says less than where it must be going
ROLE_SECONDS = 20.0  # about how far back it remembers where its teammate has been
NEAR_HOME = 0.35  # the advance up to which a teammate counts as defending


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


@compiled
def attacking_place(me: Observation) -> tuple[float, float]:
    base, flag = me.our_flag.home, me.their_flag
    return (base.x, base.y) if is_carrying(me) else (flag.x, flag.y)


@compiled
def defending_place(me: Observation) -> tuple[float, float]:
    base = me.our_flag.home
    return (base.x, base.y) if is_carrying(me) else recovering_place(me)


@subroutine
def watch_roles(me: Observation, board: Blackboard) -> None:
    """At each decision. A carrier is attacking even on its way home."""
    mate, _ = closest_mate(me)
    if mate != NOBODY:
        attacks = me.contacts[mate].told.advance > NEAR_HOME or me.their_flag.carrier == mate
        share = min(me.rules.ticks_per_decision * me.tick_seconds / ROLE_SECONDS, 1.0)
        board.mate_attacks += share * (2 * attacks - 1 - board.mate_attacks)


_OUR_FLAG, _THEIR_FLAG, _BASE = range(3)


@subroutine
def _way_to(me: Observation, what: int) -> tuple[float, float, float]:
    """Its distance, and how far it is ahead and to the right, as a unit vector."""
    if not has_flags(me):
        return NOWHERE, 0.0, 0.0
    x, y = me.their_flag.x, me.their_flag.y
    if what == _OUR_FLAG:
        x, y, _ = news_of_our_flag(me)
    elif what == _BASE:
        x, y = me.our_flag.home.x, me.our_flag.home.y
    ahead, right = bearing_to(me, x, y)
    return length(x - me.x, y - me.y), ahead, right


@compiled
def carrying(me: Observation, board: Blackboard) -> float:
    """Whether it carries their flag."""
    return is_carrying(me)


@compiled
def mate_carrying(me: Observation, board: Blackboard) -> float:
    """Whether a teammate carries their flag."""
    return me.their_flag.carrier != NOBODY and not is_carrying(me)


@compiled
def their_flag_home(me: Observation, board: Blackboard) -> float:
    """Whether their flag is at its base."""
    return me.their_flag.state == FlagState.HOME


@compiled
def their_flag_dropped(me: Observation, board: Blackboard) -> float:
    """Whether their flag lies where a carrier died."""
    return me.their_flag.state == FlagState.DROPPED


@compiled
def our_flag_home(me: Observation, board: Blackboard) -> float:
    """Whether its own team's flag is at its base."""
    return me.our_flag.state == FlagState.HOME


@compiled
def our_flag_taken(me: Observation, board: Blackboard) -> float:
    """Whether an enemy carries our flag."""
    return me.our_flag.state == FlagState.CARRIED


@compiled
def our_flag_dropped(me: Observation, board: Blackboard) -> float:
    """Whether our flag lies where a carrier died."""
    return me.our_flag.state == FlagState.DROPPED


@compiled
def carrier_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees the enemy that carries our flag."""
    carrier = me.our_flag.carrier
    return carrier != NOBODY and me.contacts[carrier].seen


@compiled
def our_flag_known_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since it knew where our flag was. That is 0 unless an enemy has it."""
    return me.time - (news_of_our_flag(me)[2] if has_flags(me) else NEVER)


@compiled
def our_flag_distance(me: Observation, board: Blackboard) -> float:
    """Distance to where it last knew our flag to be, in a straight line."""
    return _way_to(me, _OUR_FLAG)[0]


@compiled
def our_flag_ahead(me: Observation, board: Blackboard) -> float:
    """The cosine of the angle from its facing to that place of our flag."""
    return _way_to(me, _OUR_FLAG)[1]


@compiled
def our_flag_right(me: Observation, board: Blackboard) -> float:
    """The sine of the angle to that place of our flag; positive is to the right."""
    return _way_to(me, _OUR_FLAG)[2]


@compiled
def their_flag_distance(me: Observation, board: Blackboard) -> float:
    """Distance to their flag, whose place it always knows."""
    return _way_to(me, _THEIR_FLAG)[0]


@compiled
def their_flag_ahead(me: Observation, board: Blackboard) -> float:
    """The cosine of the angle from its facing to their flag."""
    return _way_to(me, _THEIR_FLAG)[1]


@compiled
def their_flag_right(me: Observation, board: Blackboard) -> float:
    """The sine of the angle to their flag."""
    return _way_to(me, _THEIR_FLAG)[2]


@compiled
def base_distance(me: Observation, board: Blackboard) -> float:
    """Distance to its own base."""
    return _way_to(me, _BASE)[0]


@compiled
def base_ahead(me: Observation, board: Blackboard) -> float:
    """The cosine of the angle from its facing to its own base."""
    return _way_to(me, _BASE)[1]


@compiled
def base_right(me: Observation, board: Blackboard) -> float:
    """The sine of the angle to its own base."""
    return _way_to(me, _BASE)[2]


@compiled
def advance(me: Observation, board: Blackboard) -> float:
    """How far forward it is: 0 at its own base, and 1 at theirs."""
    return advance_of(me, me.x, me.y) if has_flags(me) else 0.0


@compiled
def mate_advance(me: Observation, board: Blackboard) -> float:
    """How far forward its closest living teammate is, from 0 to 1, as a team overlay would show."""
    mate, _ = closest_mate(me)
    return 0.0 if mate == NOBODY else me.contacts[mate].told.advance


@compiled
def mate_attacks(me: Observation, board: Blackboard) -> float:
    """Its teammate's role in the last 20 s or so: from -1, always near our base, to 1, never there."""
    return board.mate_attacks


@compiled
def enemies_down(me: Observation, board: Blackboard) -> float:
    """How many enemies are waiting to come back."""
    return me.standings.enemies_down


@compiled
def capture_lead(me: Observation, board: Blackboard) -> float:
    """Its team's captures less the enemy's."""
    return me.standings.lead


@compiled
def seconds_left(me: Observation, board: Blackboard) -> float:
    """Seconds until half time, or else the end of the match."""
    return me.standings.seconds_left if has_flags(me) else NOWHERE


FLAG_FACTS = (
    carrying,
    mate_carrying,
    their_flag_home,
    their_flag_dropped,
    our_flag_home,
    our_flag_taken,
    our_flag_dropped,
    carrier_visible,
    our_flag_known_ago,
    our_flag_distance,
    our_flag_ahead,
    our_flag_right,
    their_flag_distance,
    their_flag_ahead,
    their_flag_right,
    base_distance,
    base_ahead,
    base_right,
    advance,
    mate_advance,
    mate_attacks,
    enemies_down,
    capture_lead,
    seconds_left,
)
