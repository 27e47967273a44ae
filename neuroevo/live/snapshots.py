"""What a person's agent perceives and is told in one tick.

Nothing else about a live match leaves the server.
"""

import math
from typing import Any

from arena import COMPANION, NOBODY, FlagState, Map, Match, Say
from neuroevo.reports.replay.moments import Moments
from neuroevo.reports.replay.recorder import Recorder
from neuroevo.reports.replay.talk import name_of
from neuroevo.storage.recording import ORDERS, Event

NEWS_SECONDS = 3  # for how long a line, a ping or an announcement shows
PATIENCE_SECONDS = 2  # a companion that has not been obeying for so long is said not to be
THREAT_SECONDS = 1.0  # for how long the direction of a hit is shown
_MOST_AT_ONCE = 100  # of the latest lines or announcements, more than all teams make in that time
_ANNOUNCED = "death", "revive"


def team_news(match: Match, recorder: Recorder, agent_index: int) -> dict[str, Any]:
    me, own = match.observation(agent_index), match.agents[agent_index]
    since = int(match.world.tick) - NEWS_SECONDS * match.setup.rules.tick_rate
    lines = [line for line in recorder.lines[-_MOST_AT_ONCE:] if me.contacts[line.speaker].teammate]
    flags = [_flag(match, me, flag) for flag in (me.our_flag, me.their_flag) if flag.state]
    wait = float(own.respawn_at - me.time)
    ends_half = round(me.standings.seconds_left / me.tick_seconds) < match.world.last_tick - me.tick
    fresh = [line._asdict() for line in lines if line.frame > max(since, recorder.half_time or since)]
    announced = [each._asdict() for each in recorder.flag_events[-_MOST_AT_ONCE:] if each.frame > since]
    return {
        "lines": fresh[-2:],
        "calls": [
            _place(call) | {"kind": name_of(call.kind), "age": float(age)}
            for call in me.calls
            if call.kind and (age := me.time - call.at) < NEWS_SECONDS
        ],
        "flags": flags,
        "announcements": announced,
        "half_time_in": float(me.standings.seconds_left) if flags and ends_half else None,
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


def _place(thing: Any) -> dict[str, Any]:
    return {"x": round(thing.x), "y": round(thing.y)}


def snapshot(
    match: Match, moments: Moments, level_map: Map, agent_index: int, locate_mates: bool = False
) -> dict[str, Any]:
    """With `locate_mates`, the person is also told where each living teammate is."""
    own, world, rules = match.agents[agent_index], match.world, match.setup.rules
    mates = [each for each in match.agents[: len(match.setup.team)] if each.index != agent_index]
    # One who will not be back by waiting sees what a teammate does.
    out_for_good = not own.alive and math.isinf(own.respawn_at)
    eyes = next((mate for mate in mates if mate.alive and out_for_good), own)
    others = [agent for agent in match.agents if agent.index != eyes.index and agent.alive and eyes.alive]
    heard = [(int(agent.index), eyes.contacts[agent.index]) for agent in others]
    marked = rules.teammate_markers
    seen = [match.agents[index] for index, each in heard if each.seen or (marked and each.teammate)]
    seen += [eyes] if eyes is not own else []
    known = {agent_index, *(int(agent.index) for agent in seen)}

    def sees(x: float, y: float) -> bool:
        return bool(eyes.alive) and match.sees(int(eyes.index), x, y)

    def down(agent: Any) -> dict[str, Any] | None:
        if (left := agent.down.until - world.time) <= 0:
            return None
        return _place(agent) | {"seconds": math.ceil(left), "revived": float(agent.down.revived)}

    def noticed(event: Event) -> dict[str, Any] | None:
        """A death is announced to all, but not its place. Nor does a shot give away an unseen shooter."""
        traced = event.what == "shot" and event.actor in known
        placed = traced or event.victim == agent_index or sees(event.x, event.y)
        if not (placed or event.what in _ANNOUNCED):
            return None
        told = event._asdict() | ({} if placed else {"x": None, "y": None})
        if traced:
            return told | {"from": [round(match.agents[event.actor].x), round(match.agents[event.actor].y)]}
        return told if event.what in _ANNOUNCED else told | {"actor": None}

    hit_from = math.atan2(own.attacked_from.y, own.attacked_from.x)
    threat = 1 - float(world.time - own.attacked_at) / THREAT_SECONDS
    return {
        "type": "snapshot",
        "tick": int(world.tick),
        "seconds_left": float((world.last_tick - world.tick) * world.tick_seconds),
        "score": moments.score(),
        "alive": bool(own.alive),
        "down": down(own),
        "watching": int(eyes.index),
        "health": math.ceil(own.health),
        "armour": round(own.armour),
        "energy": round(100 * own.energy) if rules.energy.per_shot else None,
        "marks": [mark._asdict() for mark in moments.marks()],
        "progress": match.setup.mode.progress(match.tallies),
        "weapon": int(own.weapon),
        "ammo": [int(rounds) for rounds in own.ammo[: len(rules.weapons)]],
        "magazines": [
            int(rounds) if weapon.magazine else None
            for weapon, rounds in zip(rules.weapons.values(), own.magazine, strict=False)
        ],
        "reloading": bool(own.reloading),
        "mates": [
            {
                "index": int(mate.index),
                "health": math.ceil(mate.health),
                "distance": round(math.hypot(mate.x - own.x, mate.y - own.y) / rules.scale),
                "place": _place(mate) if locate_mates and mate.alive else None,
                "down": down(mate),
            }
            for mate in mates
        ],
        "agents": [
            {name: round(float(getattr(agent, name)), 1) for name in "xyz"}
            | {
                "index": int(agent.index),
                "facing": round(math.atan2(agent.face_y, agent.face_x), 3),
                "health": math.ceil(agent.health) if agent.team == own.team else None,
            }
            for agent in (own, *seen)
        ],
        "sounds": [
            _place(contact) | {"index": index}
            for index, contact in heard
            if contact.sensed and index not in known
        ],
        "items": [
            bool(present) if sees(item.x, item.y) else None
            for item, present in zip(level_map.items, moments.items_present(), strict=True)
        ],
        "flights": [
            flight._asdict() | {"weapon": rules.weapon_names[flight.weapon]}
            for flight in moments.flights(0)
            if sees(flight.x, flight.y)
        ],
        "events": list(filter(None, map(noticed, moments.events(0)))),
        "threat": {"angle": hit_from, "strength": threat} if threat > 0 and own.alive else None,
    }
