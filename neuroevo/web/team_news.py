"""What a person is told of the flags, their order and their teammate's calls: no more than a bot is."""

import math
from typing import Any

from arena import COMPANION, NOBODY, FlagState, Match, Say
from neuroevo.formats.recording import ORDERS
from neuroevo.reports.replay.recorder import Recorder
from neuroevo.reports.replay.talk import name_of

NEWS_SECONDS = 3  # for how long a line, a ping or an announcement shows
PATIENCE_SECONDS = 2  # a companion that has not been obeying for so long is said not to be
_MOST_AT_ONCE = 100  # of the latest lines or announcements, more than all teams make in that time


def team_news(match: Match, recorder: Recorder, agent_index: int) -> dict[str, Any]:
    me, own = match.observation(agent_index), match.agents[agent_index]
    since = int(match.world.tick) - NEWS_SECONDS * match.setup.rules.tick_rate
    lines = [line for line in recorder.lines[-_MOST_AT_ONCE:] if me.contacts[line.speaker].teammate]
    flags = [_flag(match, me, flag) for flag in (me.our_flag, me.their_flag) if flag.state]
    wait = float(own.respawn_at - me.time)
    is_first_half = (
        flags and round(me.standings.seconds_left / me.tick_seconds) < match.world.last_tick - me.tick
    )
    return {
        "lines": [line._asdict() for line in lines if line.frame > max(since, recorder.half_time or since)][
            -2:
        ],
        "calls": [
            {"kind": name_of(call.kind), "x": round(call.x), "y": round(call.y), "age": float(age)}
            for call in me.calls
            if call.kind and (age := me.time - call.at) < NEWS_SECONDS
        ],
        "flags": flags,
        "announcements": [
            each._asdict() for each in recorder.flag_events[-_MOST_AT_ONCE:] if each.frame > since
        ],
        "half_time_in": float(me.standings.seconds_left) if is_first_half else None,
        "changed_ends": recorder.half_time is not None and recorder.half_time > since,
        "order": _order(match, me, recorder.talk.orders, flags),
        "back_in": math.ceil(wait) if flags and not own.alive and math.isfinite(wait) else None,
    }


def _flag(match: Match, me: Any, flag: Any) -> dict[str, Any]:
    """One that an enemy carries has a place only while that enemy is seen."""
    carrier, where = int(flag.carrier), flag
    if carrier != NOBODY and match.agents[carrier].team:
        where = match.agents[carrier] if me.contacts[carrier].seen and match.agents[me.index].alive else None
    home_in = flag.since + match.setup.rules.ctf.return_seconds - me.time
    return {
        "state": FlagState(flag.state).name.lower(),
        "carrier": None if carrier == NOBODY else carrier,
        "place": None if where is None else _place(where),
        "base": _place(flag.home),
        "home_in": math.ceil(home_in) if flag.state == FlagState.DROPPED else None,
    }


def _order(
    match: Match, me: Any, rows: list[tuple[int, ...]], flags: list[dict[str, Any]]
) -> dict[str, Any] | None:
    """Its place is where the person knows it to be. The companion's own idea could give an enemy away."""
    kind, _, _, within, _ = rows[-1]
    if not kind:
        return None
    order, patience = match.agents[COMPANION].order, PATIENCE_SECONDS * match.setup.rules.tick_rate
    if order.kind in (Say.ATTACK, Say.DEFEND):
        place = flags[int(order.kind == Say.ATTACK)]["place"]
    else:
        has_news = order.kind == Say.HUNT and me.contacts[order.about].sensed_at >= order.at
        place = _place(me.contacts[order.about] if has_news else order)
    obeying = me.time - order.at < PATIENCE_SECONDS or any(row[-1] for row in rows[-patience:])
    return {"kind": ORDERS[kind], "place": place, "within": within, "obeying": bool(obeying)}


def _place(thing: Any) -> dict[str, int]:
    return {"x": round(thing.x), "y": round(thing.y)}
