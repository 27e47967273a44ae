"""What earlier releases stored, turned into today's formats as it is read. No other module knows of them.

A value here is the one that those releases meant by leaving a key out. It stays when a default changes.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from arena import GameRules, merged
from neuroevo.seeds import stable_hash
from neuroevo.storage.documents import Document

Table = dict[str, Any]

_VERSION = "0.1.0"  # of both releases that wrote none
_RULES = {
    "name": "unreal",
    "unit": "units",
    "scale": 1.0,
    "regeneration": {"per_second": 0, "after_seconds": 5, "up_to": 1},
    "ctf": {"return_seconds": 20, "respawn_delay": 2, "half_time_from": 100},
    "switch_seconds": 0,
    "loadout": [],
}
_ENTRIES: Table = {
    "weapons": {"splash_damage": 0, "magazine": 0, "reload_seconds": 0, "replaces": []},
    "supplies": {"replaces": []},
}
_EXPERIMENT = {
    "mode": "deathmatch",
    "scenario": [],
    "baselines": ["jude", "duellist"],
    "hall_of_fame": {"size": 0, "every": 20},
    "sensors": {"expressions": []},
}
_ONLY_IN_WHOLE_RULES = {
    "tick_rate",
    "gravity",
    "burst_shots",
    "field_of_view",
    "melee",
    "weapons",
    "supplies",
}


class _Played(BaseModel):
    """Of a stored experiment or scenario."""

    rules: GameRules
    mode: str = "deathmatch"
    start_from: str = ""
    partners: tuple[str, ...] = ()
    opponents: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    maps: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    map: str = ""
    enemy: tuple[Table, ...] = ()


def experiment(document: Document) -> Document:
    old: Table = {"optimizer": "mutation"} if _is_before(document, 3) else {}
    if old and _has_whole_rules(document):
        old |= _EXPERIMENT
    return with_rules(_filled(document, old))


def allows_idle_settings(document: Document) -> bool:
    """An experiment could hold settings that have no effect."""
    return _is_before(document, 3)


def with_rules(document: Document) -> Document:
    """For any file that may hold a whole game under `rules`."""
    if not _has_whole_rules(document):
        return document
    rules = document.data["rules"]
    entries = {
        key: dict.fromkeys(rules[key], old) for key, old in _ENTRIES.items() if isinstance(rules[key], dict)
    }
    return _filled(document, {"rules": _RULES | entries})


def protocol(document: Document) -> Document:
    old = {"mode": "deathmatch", "point_to_teammate": False, "orders": False}
    return with_rules(_filled(document, old if _has_whole_rules(document) else {}))


def level(document: Document, rules: GameRules) -> Document:
    """A typed grid's cell was 64 arena units, even in a game whose unit is the tile."""
    in_tiles = "grid" in document.data and document.data.get("unit") == rules.unit == "tiles"
    return _filled(document, {"cell": 64 / rules.scale} if in_tiles and _is_before(document, 3) else {})


def study(document: Document) -> Document:
    return _filled(document, {"version": _VERSION} if _is_before(document, 2) else {})


def comparison(document: Document) -> Document:
    if not _is_before(document, 3):
        return document
    old: Table = {"version": _VERSION, "engine": "", "mode": "deathmatch"}
    match document.data:
        case {"seed": int(seed), "matches": int(count), "partners": list(partners), "maps": [_, *_] as maps}:
            old["line_ups"] = _line_ups(seed, min(count, 10**6), len(partners) or 1, len(maps))
    return with_rules(_filled(document, old))


def _line_ups(seed: int, matches: int, partners: int, maps: int) -> list[tuple[int, int, int]]:
    first, line_ups = (4 << 50) + 2 * stable_hash(seed, "COMPARING"), []
    for number in range(matches):
        turn, pairing = divmod(number, partners * maps)
        lap, partner = divmod(pairing, partners)
        line_ups.append((partner, (lap + partner) % maps, first + 2 * number + (turn + pairing) % 2))
    return line_ups


def run(document: Document) -> Document:
    """Its settings tell its game and mode, and whom it met, but those only by name."""
    if not _is_before(document, 2):
        return document
    folder = Path(document.source).parent
    paths = folder / "experiment.toml", *sorted(folder.glob("scenario-[0-9]*.toml"))
    own, *scenarios = [with_rules(Document.from_toml(path)).validate(_Played) for path in paths]
    files = [*own.partners, *own.opponents, *own.rivals, *own.maps]
    for each in scenarios:
        files += *each.players, each.map, *(str(enemy.get("bot")) for enemy in each.enemy)
    origin = {
        "version": _VERSION,
        "mode": "scenario" if scenarios else own.mode,
        "rules": (scenarios[0] if scenarios else own).rules.changes(),
        "met": None if own.start_from else sorted({Path(each).stem for each in files if "/" in each}),
    }
    return replace(document, data=origin | document.data | {"format": 2})


def status(document: Document) -> Document:
    return _filled(document, {"baseline": "jude"})


def curve(document: Document) -> Document:
    """It measured `net_score`, whatever the objective."""
    match document.data:
        case {"format": 1, "points": list(points), "baselines": dict(baselines)}:
            points = list(map(_as_objective_too, points))
            baselines = {name: _as_objective_too(each) for name, each in baselines.items()}
            data = {"format": 2, "objective": "net_score", "points": points, "baselines": baselines}
            return replace(document, data=document.data | data)
    return document


def _as_objective_too(reading: Any) -> Any:
    if not isinstance(reading, dict):
        return reading
    return reading | {"objective": {key: reading.get(key) for key in ("mean", "low", "high")}}


class _Goals(BaseModel):
    goals: list[tuple[float, float]]


class _Bases(BaseModel):
    base_x: list[int]
    base_y: list[int]


class _Recorded(BaseModel):
    map: _Goals
    goals_reached: list[int]
    flags: list[_Bases] = []


def recording(document: Document) -> Document:
    """A scenario's goals and the flags' bases become marks."""
    if "goals_reached" not in document.data:
        return document
    old, marks = document.validate(_Recorded), list[tuple[int, list[Any]]]()
    for reached, frame in enumerate([0, *old.goals_reached]):
        goals = [(str(place + 1), *goal, 0, -1, place == reached) for place, goal in enumerate(old.map.goals)]
        marks.append((frame, goals[reached:]))
    homes = [zip(flag.base_x, flag.base_y, strict=False) for flag in old.flags]
    for frame, now in enumerate(zip(*homes, strict=False)):
        labelled = enumerate(zip(("our base", "their base"), now, strict=False))
        if (bases := [(label, *home, 0, team, False) for team, (label, home) in labelled]) != marks[-1][1]:
            marks.append((frame, bases))
    data = document.data | {
        "marks": list(dict(marks).items()),
        "title": "capture the flag" if old.flags else "",
    }
    data["map"] = {key: value for key, value in document.data["map"].items() if key != "goals"}
    del data["goals_reached"]
    return replace(document, data=data)


def archive(arrays: Table) -> Table:
    if arrays["format"] > 1:
        return arrays
    import numpy as np

    ledger = arrays["ledger"]
    if "usual" in json.loads(arrays["notes"].item()) and ledger.size:  # racing kept only levelled evidence
        ledger = np.hstack([ledger, ledger, np.zeros((len(ledger), 1))])
    return arrays | {"hall_of_fame": 0, "ledger": ledger}


def _is_before(document: Document, version: int) -> bool:
    return document.data.get("format") in range(1, version)


def _has_whole_rules(document: Document) -> bool:
    """As a folder of results stores them. What people write holds only changes."""
    rules = document.data.get("rules")
    return isinstance(rules, dict) and rules.keys() >= _ONLY_IN_WHOLE_RULES


def _filled(document: Document, old: Table) -> Document:
    return replace(document, data=merged(old, document.data))
