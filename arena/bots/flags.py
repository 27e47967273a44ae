"""What a bot can work out about the flags, from what a player's screen would show."""

from arena.bots.blackboard import Blackboard
from arena.bots.knowledge import closest_mate
from arena.bots.observation import FIRST_CALL, NOBODY, FlagState, Observation, Say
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
