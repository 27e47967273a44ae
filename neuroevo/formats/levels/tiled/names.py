"""What the names and classes of a map's layers and objects mean."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping

from arena import ITEMS, InputError, shorten
from neuroevo.formats.levels.map_file import how_to_set

USUAL_NAMES = {
    "wall": ("wall", "walls", "collision", "collisions"),
    "pit": ("pit", "pits"),
    "spawn": ("spawn", "spawns"),
    "item": ("item", "items"),
} | {kind: (kind,) for kind in ITEMS}
_MAX_LISTED = 30


class Names:
    """Also notes every name that it is asked about, to list them when one is missing."""

    def __init__(self, chosen: Mapping[str, tuple[str, ...]]) -> None:
        self._chosen = chosen
        usual = {role: names for role, names in USUAL_NAMES.items() if role not in chosen}
        self._roles = {
            _plain(name): role for table in (usual, chosen) for role in table for name in table[role]
        }
        self._seen: dict[str, dict[str, None]] = {"layers": {}, "classes": {}, "object names": {}}

    def role(self, what: str, *names: str) -> str | None:
        self._seen[what].update(dict.fromkeys(filter(None, names)))
        return next(filter(None, (self._roles.get(_plain(name)) for name in names if name)), None)

    def check(self, place: str) -> None:
        """Refuses a chosen name that the map lacks, and a map in which nothing is known to be solid."""
        seen = {_plain(name): name for names in self._seen.values() for name in names}
        listing = " ".join(f"Its {what} are {_listed(names)}." for what, names in self._seen.items() if names)
        listing = listing or "It has no layers."
        for role, names in self._chosen.items():
            for name in names:
                if _plain(name) not in seen:
                    near = difflib.get_close_matches(_plain(name)[:80], list(seen)[:1000], n=1)
                    advice = f"Did you mean {shorten(seen[near[0]])!r}?" if near else "Name one of them."
                    problem = f"nothing is called {shorten(name)!r}, which `layers.{role}` names"
                    raise InputError(f"{place}: {problem}. {listing} {advice}")
        if "wall" not in self._chosen and not any(
            self._roles.get(name) in ("wall", "floor") for name in seen
        ):
            layers = list(self._seen["layers"])[:2] or ["NAME"]  # the lowest is usually the ground
            example = json.dumps(shorten(layers[-1]), ensure_ascii=False)
            advice = "Name the solid ones in `layers.wall`, or the ground in `layers.floor`. "
            advice += how_to_set(f"layers.wall=[{example}]")
            raise InputError(
                f"{place}: no layer or class is called wall, walls or collision. {listing} {advice}."
            )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _listed(names: Iterable[str]) -> str:
    quoted = [repr(shorten(name)) for name in names]
    more = f" and {len(quoted) - _MAX_LISTED} more" if len(quoted) > _MAX_LISTED else ""
    return ", ".join(quoted[:_MAX_LISTED]) + more
