"""What the names and classes of a map's layers and objects mean."""

import difflib
import re
from collections.abc import Iterable, Sequence

from arena import InputError, shorten
from neuroevo.levels.map_file import BASE, MapSettings, how_to_set
from neuroevo.levels.notes import Doubt, Rival, naming

DEADLY_WORDS = "deadly", "lethal", "lava", "hazard", "hazards", "spikes", "abyss", "killzone", "kill_zone"
USUAL_NAMES = {
    "wall": ("wall", "walls", "collision", "collisions"),
    "pit": ("pit", "pits", *DEADLY_WORDS),
    "spawn": ("spawn", "spawns"),
    "item": ("item", "items"),
}
SOLID_WORDS = (
    *("collides", "collide", "collidable", "collider", "collision", "solid", "is_solid", "issolid"),
    *("blocked", "blocks", "blocking", "obstacle", "impassable", "wall"),
)
OPEN_WORDS = ("walkable", "passable")
IGNORED = "ignore"
OPEN = "not solid"  # a mark, which keeps a thing from being a wall
_SIDE = r"(team_?)?(red|blue|green|yellow|[ab]|\d)?"
_LIKE_A_BASE = re.compile(f"{_SIDE}_?(flag_?base|flag|base)s?_?{_SIDE}")
_TRUTHS = {"true": True, "1": True, "yes": True, "": True, "false": False, "0": False, "no": False}
_MAX_LISTED = 30

Properties = list[tuple[str, object]]
"""Names and values. A thing's own come before those that it inherits."""


def mark_of(properties: Properties, is_ground: bool = False) -> str | None:
    """`wall`, `pit` or OPEN, if they say. Old maps give a mark no value. Creatures have `damage` too."""
    values: dict[str, str] = {}
    for name, value in properties:
        values.setdefault(_plain(name), str(value).strip().lower())
    truths = {name: _TRUTHS[value] for name, value in values.items() if value in _TRUTHS}
    word = next((name for name in truths if name in SOLID_WORDS + OPEN_WORDS), None)
    if word and truths[word] == (word in SOLID_WORDS):
        return "wall"
    if any(map(truths.get, DEADLY_WORDS)) or (is_ground and re.match("[0.]*[1-9]", values.get("damage", ""))):
        return "pit"
    return OPEN if word else None


def sounds_solid(*names: str) -> bool:
    return any(_plain(name) in SOLID_WORDS for name in names)


class Names:
    """Also notes every name that it is asked about, to list them when one is missing."""

    def __init__(self, settings: MapSettings) -> None:
        self._chosen = chosen = settings.layers
        self.kinds = settings.kinds
        usual = USUAL_NAMES | {kind: (kind,) for kind in self.kinds}
        usual = {role: names for role, names in usual.items() if role not in chosen}
        self._roles = {
            _plain(name): settings.meaning(role)
            for table in (usual, chosen)
            for role in table
            for name in table[role]
        }
        self._bases_named = BASE in map(settings.meaning, chosen)
        self._seen: dict[str, dict[str, None]] = {"layers": {}, "classes": {}, "object names": {}}

    def role(self, what: str, *names: str) -> str | None:
        self._seen.setdefault(what, {}).update(dict.fromkeys(filter(None, names)))
        return next(filter(None, (self._roles.get(_plain(name)) for name in names if name)), None)

    @property
    def were_chosen(self) -> bool:
        """Whether the user has said what is solid."""
        return bool(self._chosen.keys() & {"wall", "floor", IGNORED})

    def chose(self, *names: str) -> bool:
        """Whether the user gave one of these its role."""
        return any(_plain(name) in map(_plain, given) for name in names for given in self._chosen.values())

    def sounds_like_base(self, *names: str) -> bool:
        """Only for an object without a role: these are common words, and tiles so named are the ground."""
        return not self._bases_named and any(_LIKE_A_BASE.fullmatch(_plain(name)) for name in names)

    def in_use(self, role: str) -> list[str]:
        """The map's own names that have this role."""
        seen = (name for names in self._seen.values() for name in names)
        return [name for name in seen if self._roles.get(_plain(name)) == role]

    def adding(self, role: str, *names: str) -> str:
        """The setting that gives this role to those too."""
        return naming(role, [*self.in_use(role), *names])

    def doubt_of_pits(self) -> list[Doubt]:
        """Lava may also be what lies under the ground, and spikes a trap that is mostly off."""
        deadly = [name for name in self.in_use("pit") if _plain(name) in DEADLY_WORDS]
        if not deadly or "pit" in self._chosen:
            return []
        others = naming("pit", (name for name in self.in_use("pit") if name not in deadly))
        return [Rival(f"what is called {listed(deadly)} is taken for a pit", others)]

    def check(self, place: str, has_solids: bool, doubts: Sequence[Doubt]) -> None:
        """Refuses a chosen name that the map lacks, and a map in which nothing is known to be solid."""
        seen = {_plain(name): name for names in self._seen.values() for name in names}
        listing = " ".join(f"Its {what} are {listed(names)}." for what, names in self._seen.items() if names)
        listing = listing or "It has no layers."
        for role, names in self._chosen.items():
            for name in names:
                if _plain(name) not in seen:
                    near = difflib.get_close_matches(_plain(name)[:80], list(seen)[:1000], n=1)
                    advice = f"Did you mean {shorten(seen[near[0]])!r}?" if near else "Name one of them."
                    problem = f"nothing is called {shorten(name)!r}, which `layers.{role}` names"
                    raise InputError(f"{place}: {problem}. {listing} {advice}")
        if not ("wall" in self._chosen or has_solids or self.in_use("wall") or self.in_use("floor")):
            layers = list(self._seen["layers"]) or ["NAME"]
            likely = list(filter(_hints_at_solid, layers)) or layers[:2][-1:]  # the lowest is the ground
            problem = "no layer or class is called wall, walls or collision"
            problem += "".join(f", and {each.what}" for each in doubts)
            advice = "Name the solid ones in `layers.wall`, or the ground in `layers.floor`. "
            advice += how_to_set(naming("wall", map(shorten, likely[:_MAX_LISTED])))
            raise InputError(f"{place}: {problem}. {listing} {advice}.")


def _hints_at_solid(name: str) -> bool:
    """As `walls_solid` and `TreesBlocking` do, and `non_blocking` does not."""
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    is_denied = words & {"no", "non", "not"}
    return not (is_denied or words.isdisjoint([*SOLID_WORDS, *USUAL_NAMES["wall"], "obstacles"]))


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def listed(names: Iterable[str]) -> str:
    quoted = [repr(shorten(name)) for name in names]
    more = f" and {len(quoted) - _MAX_LISTED} more" if len(quoted) > _MAX_LISTED else ""
    return ", ".join(quoted[:_MAX_LISTED]) + more
