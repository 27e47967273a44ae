"""Bots of rules that take the place of others, in matches that are only rehearsed or imagined."""

from functools import lru_cache

from arena import Bot, Rule, Vector

FIGHT = "skirmish(still=0, jump_every=10)"


def _bot(*rules: Rule) -> Bot:
    return Bot("stand-in", root=Rule(rule=rules))


_COMBAT = Rule(when="has_ammo", do=FIGHT), Rule(when="hurt_by_unseen", do="turn_to_attacker")
_FIRING_BACK = Rule(when="has_ammo", do="steer", channel="attack")

ENEMY = _bot(*_COMBAT, Rule(do="chase"))
ROAMER = _bot(*_COMBAT, Rule(do="collect"))
FOLLOWER = _bot(*_COMBAT, Rule(do="follow(distance=250)"), Rule(do="collect"))


@lru_cache(maxsize=1024)
def heading_for(place: Vector, within: float, stops_to_fight: bool) -> Bot:
    travel = Rule(do=f"go_to(x={place[0]:.0f}, y={place[1]:.0f}, within={within:.0f})")
    return _bot(*_COMBAT, travel) if stops_to_fight else _bot(_FIRING_BACK, travel, *_COMBAT)
