"""Matches that between them use all that the release ships."""

import re
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from released.making.cast import write_cast
from released.playing import acted, digests, play, record, unused

from released.making.release import keep_folder, names, note, shipped, table, write
from released.surface import fields_of, neuroevo, settings

Case = dict[str, Any]

SEEDS_TRIED = 10
CHANGED_RULES = {
    "friendly-fire": ["friendly_fire=true", "teammate_markers=true"],
    "energy": ["energy.per_shot=0.1", "endless_ammo=true", "respawn=false"],
    "other-pace": ["tick_rate=30", "ticks_per_decision=3", "run_speed=600", "weapons.rifle.speed=2000"],
}


def match(bots: list[str], *words: str, recorded: int = 0, matches: int = 6) -> Case:
    """`matches` are played in full, and `recorded` seconds of the first are recorded too."""
    half = (len(bots) + 1) // 2
    against = ["--against", ",".join(bots[half:])] if bots[half:] else []
    words = ("match", "--team", ",".join(bots[:half]), *against, *words)
    return {"words": list(words), "matches": matches, "recorded": recorded}


def fours(bots: list[str]) -> list[list[str]]:
    return [[*bots[start : start + 4], *["native"] * 3][:4] for start in range(0, len(bots), 4)]


def listed_bots() -> list[str]:
    """The listing has those that are not files too."""
    return re.findall(r"(?m)^([a-z][\w-]*) ", neuroevo("bots").split("\n\n")[0])[1:]


def until_all_act(actions: list[str], case: Case) -> Case:
    for seed in range(SEEDS_TRIED):
        seeded = case | {"words": [*case["words"], "--seed", str(seed)]}
        if not (idle := set(actions) - acted(record(seeded)["agents"])):
            return seeded
    raise SystemExit(f"{idle} never acted. Give them what they need in tests/released/making/cast.py.")


def cases(lists: dict[str, Any]) -> Iterator[tuple[str, Case]]:
    maps, files = cycle(lists["maps"]), shipped("bots")
    for seed, bots in enumerate(fours(files)):
        yield "+".join(bots), match(bots, "--map", next(maps), "--seed", str(seed))
    for bot in sorted(set(lists["bots"]) - set(files)):
        yield bot, match([bot, "rusher", "native", "native"], "--map", "warren", "--seconds", "30", matches=1)
    yield "python", match(["witness.py:Witness", "jude", "native", "veteran"], "--seconds", "40", matches=1)
    for actions in fours([action for action in lists["actions"] if action != "patrol"]):
        actions = [action for action in actions if action != "native"]
        (bots,) = fours([f"does-{action}.toml" for action in actions])
        yield "+".join(actions), until_all_act(actions, match(bots, "--map", "courtyard", recorded=14))
    yield "patrol", match(["jude,does-patrol.toml"], "--scenario", "pillars", recorded=2)
    yield "sensors", match(["does-network.toml"] * 2 + ["veteran"] * 2, "--map", "chasm", recorded=40)
    for scenario, bot in zip(lists["scenarios"], cycle(["base", "adaptive", "dda", "utility"])):
        yield scenario, match([bot], "--scenario", scenario, recorded=3)
    crowd = ["hybrid", "jude", "ethan", "companion", "rusher", "camper", "veteran", "native"]
    yield "eight-a-side", match(crowd * 2, "--physics", "compiled", matches=2)
    yield "pymunk", match(crowd[:4], "--physics", "pymunk", "--map", "chasm", "--seconds", "40", matches=1)
    for name, changes in CHANGED_RULES.items():
        yield name, match(crowd[:4], *settings(*changes))
    yield "metrics", {"words": ["compare", "jude", "companion"], "matches": 48, "recorded": 0}
    words = ["compare", "base", "adaptive", "--scenario", "level"]
    metrics = "goals", "health", "player_health", "hits", "intensity", "distance", "damage_share"
    words += [word for name in metrics for word in ("--metric", name)]
    yield "scenario-metrics", {"words": words, "matches": 8, "recorded": 0}


def main() -> None:
    groups = {
        row[0].strip("`"): re.sub(r"\{\w+\}", r"[\\d._]+", "|".join(re.findall("`(.+?)`", row[2])))
        for row in table("bots.md", "Group")
    }
    lists: dict[str, Any] = {
        "bots": listed_bots(),
        "maps": [*shipped("maps"), "generated-7"],
        "scenarios": shipped("scenarios"),
        "physics": ["compiled", "pymunk"],
        "weapons": names("game.md", "Weapon"),
        "actions": names("bots.md", "Action"),
        "sensor_groups": groups,
    }
    assert set(lists["bots"]) > set(shipped("bots")), "the listing of bots was misread"
    write_cast()
    keep_folder("cast")
    made = dict(cases(lists))
    plays = [play(case) | (record(case) if case["recorded"] else {}) for case in made.values()]
    fields = fields_of(plays)
    for case, played in zip(made.values(), plays, strict=True):
        case["digests"] = digests(played, fields)
    write("matches.json", made)
    note(**lists, match_fields=fields)
    if missing := unused(lists, list(made.values()), plays):
        raise SystemExit(f"No match uses {missing}. Add one in tests/released/making/matches.py.")


if __name__ == "__main__":
    main()
