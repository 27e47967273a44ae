"""What the names and classes of a map's layers and objects mean."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping, Sequence

from arena import InputError, shorten
from neuroevo.levels.map_file import BASE, MapSettings, how_to_set
from neuroevo.levels.notes import Doubt

USUAL_NAMES = {
    "wall": ("wall", "walls", "collision", "collisions"),
    "pit": ("pit", "pits"),
    "spawn": ("spawn", "spawns"),
    "item": ("item", "items"),
}
IGNORED = "ignore"
_SIDE = r"(team_?)?(red|blue|green|yellow|[ab]|\d)?"
_LIKE_A_BASE = re.compile(f"{_SIDE}_?(flag_?base|flag|base)s?_?{_SIDE}")
SOLID_WORDS = (
    *("collides", "collide", "collidable", "collider", "collision", "solid", "is_solid", "issolid"),
    *("blocked", "blocks", "blocking", "obstacle", "impassable", "wall"),
)
OPEN_WORDS = ("walkable", "passable")
_TRUTHS = {"true": True, "1": True, "yes": True, "": True, "false": False, "0": False, "no": False}
_MAX_LISTED = 30


def solidity(properties: Mapping[str, object]) -> bool | None:
    """What a tile's, an object's or a layer's properties say, if anything. Old maps give a mark no value."""
    for name, value in properties.items():
        truth = _TRUTHS.get(str(value).strip().lower())
        if truth is not None and _plain(name) in SOLID_WORDS + OPEN_WORDS:
            return truth == (_plain(name) in SOLID_WORDS)
    return None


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

    def chose(self, role: str, name: str) -> bool:
        return _plain(name) in map(_plain, self._chosen.get(role, ()))

    def sounds_solid(self, *names: str) -> bool:
        return any(_plain(name) in SOLID_WORDS for name in names)

    def sounds_like_base(self, *names: str) -> bool:
        """Only for an object without a role: these are common words, and tiles so named are the ground."""
        return not self._bases_named and any(_LIKE_A_BASE.fullmatch(_plain(name)) for name in names)

    def in_use(self, role: str) -> list[str]:
        """The map's own names that have this role."""
        return [
            name for names in self._seen.values() for name in names if self._roles.get(_plain(name)) == role
        ]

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
            example = json.dumps(list(map(shorten, likely[:_MAX_LISTED])), ensure_ascii=False)
            advice = "Name the solid ones in `layers.wall`, or the ground in `layers.floor`. "
            advice += how_to_set(f"layers.wall={example}")
            unsure = "".join(f", and {each.what}" for each in doubts)
            raise InputError(
                f"{place}: no layer or class is called wall, walls or collision{unsure}. {listing} {advice}."
            )


def _hints_at_solid(name: str) -> bool:
    """As `walls_solid` and `TreesBlocking` do, and `non_blocking` does not."""
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    return bool(words & {*SOLID_WORDS, *USUAL_NAMES["wall"], "obstacles"}) and not words & {
        "no",
        "non",
        "not",
    }


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def listed(names: Iterable[str]) -> str:
    quoted = [repr(shorten(name)) for name in names]
    more = f" and {len(quoted) - _MAX_LISTED} more" if len(quoted) > _MAX_LISTED else ""
    return ", ".join(quoted[:_MAX_LISTED]) + more
