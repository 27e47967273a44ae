"""Doom's items and projectiles, as the mirror needs them at a decision."""

import math
from collections.abc import Sequence
from typing import Any

from arena import COMPANION, Gives, Match
from neuroevo.formats.levels.doom.things import SCALE

_PROJECTILES = {"Rocket": "rocket", "PlasmaBall": "plasma"}


class Scenery:
    def __init__(self, match: Match) -> None:
        self._world, self._rules = match.state[0], match.setup.rules
        self._agents = match.state["agents"][0, : len(match.agents)]
        level = match.setup.map
        self._items = [(level.kinds[kind], x, y) for x, y, kind in level.tables["items"].tolist()]
        self._shooters: dict[int, int] = {}

    def update_items(self, present: int) -> None:
        """`present` has a bit for each."""
        own, back_at, time = self._agents[COMPANION], self._world["item_back_at"], self._world["time"]
        believed, owns = (
            own["blackboard"]["empty_until"],
            dict(zip(self._rules.weapons, own["owns"], strict=False)),
        )
        for index, (name, x, y) in enumerate(self._items):
            kind = self._rules.items[name]
            if kind.gives == Gives.WEAPON:  # in Doom, one that has been emptied cannot be taken again
                believed[index] = back_at[index] = math.inf if owns[name] else 0
            elif present >> index & 1:
                back_at[index] = 0
            elif not back_at[index]:
                back_at[index] = math.inf
                if self._closest_agent(x, y) == COMPANION:
                    believed[index] = time + kind.supply.returns_after

    def update_projectiles(self, objects: Sequence[Any]) -> None:
        """A projectile was fired by whoever was closest when it was first seen."""
        flying = [
            each for each in objects if each.name in _PROJECTILES and (each.velocity_x or each.velocity_y)
        ]
        known = self._shooters
        self._shooters = {
            each.id: known[each.id] if each.id in known else self._closest_agent(*_spot(each))
            for each in flying
        }
        for place, each in enumerate(flying):
            speed, weapon = (
                math.hypot(each.velocity_x, each.velocity_y),
                self._rules.weapon_names.index(_PROJECTILES[each.name]),
            )
            way = each.velocity_x / speed, -each.velocity_y / speed
            self._world["projectiles"][place] = (
                self._shooters[each.id],
                weapon,
                0,
                *_spot(each),
                *way,
                math.inf,
            )
        self._world["projectile_count"] = len(flying)

    def _closest_agent(self, x: float, y: float) -> int:
        return int(((self._agents["x"] - x) ** 2 + (self._agents["y"] - y) ** 2).argmin())


def _spot(thing: Any) -> tuple[float, float]:
    return thing.position_x * SCALE, -thing.position_y * SCALE
