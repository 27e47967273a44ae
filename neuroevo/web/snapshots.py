"""What a person's agent perceives in one tick. Nothing else about a live match leaves the server."""

import math
from typing import Any

from arena import Map, Match
from neuroevo.formats.recording import Event
from neuroevo.reports.replay.moments import Moments

THREAT_SECONDS = 1.0  # for how long the direction of a hit is shown


def snapshot(
    match: Match, moments: Moments, level_map: Map, agent_index: int, locate_mates: bool = False
) -> dict[str, Any]:
    """With `locate_mates`, the person is also told where each living teammate is."""
    own, world, rules = match.agents[agent_index], match.world, match.setup.rules
    others = [agent for agent in match.agents if agent.index != agent_index and agent.alive and own.alive]
    seen = [agent for agent in others if own.contacts[agent.index].seen]
    heard = [(int(agent.index), own.contacts[agent.index]) for agent in others]
    known = {agent_index, *(int(agent.index) for agent in seen)}

    def sees(x: float, y: float) -> bool:
        return bool(own.alive) and match.sees(agent_index, x, y)

    def noticed(event: Event) -> dict[str, Any] | None:
        """A death is announced to all, but not its place. Nor does a shot give away an unseen shooter."""
        traced = event.what == "shot" and event.actor in known
        placed = traced or event.victim == agent_index or sees(event.x, event.y)
        if not (placed or event.what == "death"):
            return None
        told = event._asdict() | ({} if placed else {"x": None, "y": None})
        if traced:
            return told | {"from": [round(match.agents[event.actor].x), round(match.agents[event.actor].y)]}
        return told if event.what == "death" else told | {"actor": None}

    threat = 1 - float(world.time - own.attacked_at) / THREAT_SECONDS
    return {
        "type": "snapshot",
        "tick": int(world.tick),
        "seconds_left": float((world.last_tick - world.tick) * world.tick_seconds),
        "score": moments.score(),
        "alive": bool(own.alive),
        "health": math.ceil(own.health),
        "armour": round(own.armour),
        "energy": round(100 * own.energy) if rules.energy.per_shot else None,
        "goals": moments.goals(),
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
                "place": {"x": round(mate.x), "y": round(mate.y)} if locate_mates and mate.alive else None,
            }
            for mate in match.agents
            if mate.team == own.team and mate.index != agent_index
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
            {"index": index, "x": round(contact.x), "y": round(contact.y)}
            for index, contact in heard
            if contact.sensed and not contact.seen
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
        "threat": {"angle": math.atan2(own.attacked_from.y, own.attacked_from.x), "strength": threat}
        if threat > 0 and own.alive
        else None,
    }
