"""What there is to draw of a match just now, in the rounded numbers of a recording."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena import NOBODY, Happening, Map, Match, flag_of, polygons_of
from neuroevo.storage.recording import (
    SEEN_BITS,
    Event,
    FlagChange,
    FlagEvent,
    Flight,
    Item,
    Mark,
    Occurrence,
    Ring,
    Scenery,
)

_SHOWN: dict[int, Occurrence] = {
    Happening.SHOT: "shot",
    Happening.BLOW: "shot",
    Happening.BLAST: "blast",
    Happening.DAMAGE: "damage",
    Happening.DEATH: "death",
    Happening.REVIVE: "revive",
}
_FLAG_CHANGES: dict[int, FlagChange] = {
    Happening.FLAG_TAKEN: "taken",
    Happening.FLAG_DROPPED: "dropped",
    Happening.FLAG_RETURNED: "returned",
    Happening.FLAG_CAPTURED: "captured",
}


class Moments:
    """It reads whole fields at once, since going through records one by one is a hundred times slower."""

    def __init__(self, match: Match) -> None:
        self._world, rules, count = match.state[0], match.setup.rules, len(match.agents)
        self._agents = match.state["agents"][0, :count]
        self._seen = self._agents["contacts"]["seen"][:, :count]
        self._back_at = self._world["item_back_at"][: match.world.level.items.length]
        self._strides = [weapon.speed / rules.tick_rate for weapon in rules.weapons.values()]
        self._magazines = np.array([weapon.magazine for weapon in rules.weapons.values()])
        self.has_magazines = bool(self._magazines.any())
        self._bits = 1 << np.arange(max(count - SEEN_BITS, SEEN_BITS))
        self._match, self.has_flags = match, match.setup.mode.has_flags

    def bodies(self) -> dict[str, NDArray[Any]]:
        """The columns of a `Track`, unrounded, with a number for each agent."""
        agents = self._agents
        in_hand = np.arange(len(agents)), agents["weapon"]
        columns = (
            {name: agents[name] for name in ("alive", "x", "y", "z", "armour", "weapon")}
            | {
                "facing": 10 * np.degrees(np.arctan2(agents["face_y"], agents["face_x"])),
                "health": np.ceil(agents["health"]),  # the living never show 0
                "ammo": agents["ammo"][in_hand],
                "intensity": 100 * agents["intensity"],
                "sees": self._as_bits(self._seen[:, :SEEN_BITS]),
            }
        )
        if self.has_magazines:
            columns["magazine"] = np.where(self._magazines[agents["weapon"]], agents["magazine"][in_hand], -1)
            columns["reloading"] = agents["reloading"] > 0
        if self._match.setup.mode.has_horde:
            columns["sees_beyond"] = self._as_bits(self._seen[:, SEEN_BITS:])
            columns["down"] = agents["down"]["until"] > self._world["time"]
        return columns

    def _as_bits(self, seen: NDArray[np.bool_]) -> Any:
        return seen @ self._bits[: seen.shape[1]]

    def score(self) -> list[int]:
        return list(self._world["tally"]["score"].tolist())

    def marks(self) -> list[Mark]:
        return [
            Mark._make((label, round(x), round(y), round(radius), int(owner), bool(beacon)))
            for label, x, y, radius, owner, beacon in self._match.setup.mode.marks(self._match.world)
        ]

    def kill_steals(self) -> int:
        return int(self._world["tally"]["pair"]["kill_steals"])

    def items_present(self) -> NDArray[np.bool_]:
        return np.asarray(self._back_at <= self._world["time"])

    def flags(self) -> list[tuple[int, ...]]:
        """For each team's, a row of its `FlagTrack`."""
        found: list[tuple[int, ...]] = []
        for flag in (flag_of(self._match.world, team) for team in (0, 1)):
            carrier = int(flag.carrier)
            x, y = (flag.x, flag.y) if carrier == NOBODY else self._agents[["x", "y"]][carrier].tolist()
            found.append((round(x), round(y), carrier, round(flag.home.x), round(flag.home.y)))
        return found

    def happenings(self) -> list[tuple[int, int, int, float, float, float]]:
        """All of the last tick's: what, actor, victim, x, y and amount."""
        return list(self._world["events"][: self._world["event_count"]].tolist())

    def is_half_time(self) -> bool:
        return any(what == Happening.HALF_TIME for what, *_ in self.happenings())

    def flag_events(self, frame: int) -> list[FlagEvent]:
        return [
            FlagEvent(frame, _FLAG_CHANGES[what], 1 if owner else 0, None if actor == NOBODY else actor)
            for what, actor, *_, owner in self.happenings()
            if what in _FLAG_CHANGES
        ]

    def events(self, frame: int) -> list[Event]:
        return [
            Event(frame, _SHOWN[what], actor, None if victim == NOBODY else victim, *map(round, numbers))
            for what, actor, victim, *numbers in self.happenings()
            if what in _SHOWN
        ]

    def flights(self, frame: int) -> list[Flight]:
        shots = self._world["projectiles"][: self._world["projectile_count"]]
        return [
            Flight(frame, weapon, *map(round, (x, y, dx * self._strides[weapon], dy * self._strides[weapon])))
            for weapon, x, y, dx, dy in shots[["weapon", "x", "y", "dx", "dy"]].tolist()
        ]


def scenery_of(level_map: Map) -> Scenery:
    items = [
        Item.model_validate(
            {"kind": kind, "gives": level_map.rules.items[kind].gives.name.lower(), "x": x, "y": y}
        )
        for kind, x, y, _ in level_map.items
    ]
    pits = level_map.pits.intersection(level_map.open_area)
    return Scenery(name=level_map.name, open=rings_of(level_map.open_area), pits=rings_of(pits), items=items)


def rings_of(area: BaseGeometry) -> list[Ring]:
    polygons = polygons_of(area)
    rings = shapely.get_rings(shapely.orient_polygons(polygons)) if polygons else []
    return [shapely.get_coordinates(ring)[1:].round(1).tolist() for ring in rings]
