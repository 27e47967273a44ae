"""Choosing matches and short runs that between them use all that is shipped, and storing their digests."""

import contextlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from digests.cast import write_cast, write_network
from digests.playing import DIGESTS, NETWORK, ROOT, digest_of, names, shipped, stored
from released.surface import RELEASES, neuroevo, read, rules_version, settings, table, write

Words = list[str]
Uses = dict[str, list[str]]

SEEDS_TRIED = 20
WIELDED = 9  # a rule's outcome, as recordings store it
FLAGS = "--mode", "ctf"
WAVES = "--mode", "coop", "--seconds", "100"
FOR_WAVES = ["revive", "attack_threat", "protect", "fall_back", "kite", "rush"]
OF_WAVES = ["group crowd", "group threats", "group rescue"]
METRES = "--game", "starter/game.toml"
CROWD = ["hybrid", "jude", "ethan", "companion", "rusher", "camper", "veteran", "native"]
CHANGED_RULES = {
    "friendly-fire": ["friendly_fire=true", "teammate_markers=true"],
    "energy": ["energy.per_shot=0.1", "endless_ammo=true", "respawn=false"],
    "other-pace": ["tick_rate=30", "ticks_per_decision=3", "run_speed=600", "weapons.rifle.speed=2000"],
}
SMALL = "generations=3", "seconds=20", "finals.matches=4", "finals.report_matches=2", "curve.every=0"
BRED = "population=6", "trials=4"
RUNS = {
    "nsga2": [
        "quick",
        *BRED,
        "optimizer=mutation",
        "selection=nsga2",
        "breeding.modules=3",
        "breeding.add_module=0.6",
    ],
    "racing": [
        *("quick", "population=6", "trials=12", "racing=true", "maps=[generated]"),
        *("breeding.remove_link=0.5", "breeding.remove_node=0.2", "breeding.add_node=0.8"),
        *("breeding.activations=[tanh,relu,gauss,sin]", "breeding.aggregations=[sum,max,mean]"),
    ],
    "speciated": ["quick", *BRED, "selection=speciated", "objectives=[net_score]"],
    "random": ["quick", *BRED, "selection=random"],
    "lamarckian": ["teammate", "optimizer=lamarckian", "population=3", "trials=2", "learning.rounds=2"],
    "scratch": ["scratch", "population=1", "trials=2", "learning.rounds=2"],
    "strategy": [
        *("tactics", "optimizer=strategy", "population=2", "strategy.pairs=8", "strategy.grow_every=2"),
        *("objectives=[net_score, together, jumps <= 15]", "hall_of_fame.size=1", "hall_of_fame.every=1"),
    ],
}


def match(team: list[str], against: list[str], *words: str, matches: int = 4) -> Words:
    opponents = ["--against", ",".join(against)] if against else []
    return ["match", "--team", ",".join(team), *opponents, *words, "--matches", str(matches)]


def groups(names: list[str], size: int) -> list[list[str]]:
    return [names[start : start + size] for start in range(0, len(names), size)]


def recorded(words: Words) -> dict[str, Any]:
    """The first of its matches."""
    at = words.index("--matches")
    neuroevo(*words[:at], *words[at + 2 :], "--record", "played.json", "--workers", 1)
    return dict(read("played.json"))


def used_in(recording: dict[str, Any]) -> set[str]:
    """The actions that acted or spoke, and the sensor groups that varied."""
    speakers = {speaker for _, _, speaker, *_ in recording.get("messages") or []}
    found, varied = set(), set()
    for place, agent in enumerate(recording["agents"]):
        rules = (agent.get("reasoning") or {}).get("rules", [])
        wields = any(each["name"] == "tried" and WIELDED in each["outcomes"] for each in rules)
        if place in speakers or wields or any("tried" in doing for doing in agent["doings"]):
            found.add(agent["bot"].removeprefix("does-"))
        if agent["bot"] == "does-network":
            columns = zip(agent["network"]["neurons"], *agent["network"]["activity"], strict=True)
            varied |= {neuron[1] for neuron, *values in columns if len(set(values)) > 1}
    for group, _, inputs, _ in table(ROOT / "docs/bots.md", "Group"):
        pattern = re.sub(r"\{\w+\}", r"[\\d._]+", "|".join(re.findall("`(.+?)`", inputs)))
        if any(re.fullmatch(pattern, name) for name in varied):
            found.add(f"group {group.strip('`')}")
    return found


def until_used(wanted: list[str], words: Words) -> Iterator[tuple[str, Words]]:
    """That match, from as many seeds as it takes."""
    left = set(wanted)
    for seed in range(SEEDS_TRIED):
        seeded = [*words, "--seed", str(seed)]
        if used := left & used_in(recorded(seeded)):
            yield "+".join(sorted(used)[:4]).replace(" ", "-"), seeded
            if not (left := left - used):
                return
    raise SystemExit(f"No match uses {sorted(left)}. Give them what they need in tests/digests.")


def acting(uses: Uses) -> Iterator[tuple[str, Words]]:
    """The manual lists the actions for flags and orders last."""
    actions = [action for action in uses["action"] if action not in ("patrol", "reload", *FOR_WAVES)]
    first = actions.index("take_flag")
    company, rivals = ["captain", "attacker"], ["runner", "runner", "brawler"]
    for some in groups(actions[:first], 4):
        doers = [f"does-{action}.toml" for action in some]
        cast = [*doers[:2], "native"], [*doers[2:], "native"]
        yield from until_used(some, match(*cast, "--map", "courtyard", "--seconds", "30"))
    for some in groups(actions[first:], 3):
        doers = [f"does-{action}.toml" for action in some]
        yield from until_used(some, match([*doers, *company], rivals, *FLAGS, "--seconds", "60", matches=2))
    yield from until_used(["patrol"], match(["jude", "does-patrol.toml"], [], "--scenario", "pillars"))
    yield from until_used(["reload"], match(["does-reload.toml"], [], *METRES, "--seconds", "30"))
    for some in groups(FOR_WAVES, 2):
        yield from until_used(some, match([*(f"does-{each}.toml" for each in some), "careless"], [], *WAVES))
    yield from until_used(OF_WAVES, match(["does-network.toml", "careless", "medic"], [], *WAVES))
    # The starter's game has magazines, but no projectiles.
    yield from until_used(["group magazine"], match(["does-network.toml"], [], *METRES, "--seconds", "30"))
    sensing = match(["does-network.toml", *company], rivals, *FLAGS, "--map", "chasm", "--seconds", "60")
    yield from until_used(
        [
            f"group {group}"
            for group in uses["sensor group"]
            if f"group {group}" not in ("group magazine", *OF_WAVES)
        ],
        sensing,
    )


def cases(uses: Uses) -> Iterator[tuple[str, Words]]:
    files = [bot for bot in uses["bot"] if (ROOT / f"configs/bots/{bot}.toml").exists()]
    for mode in uses["mode"]:
        for bots, level in zip(groups(files, 4), cycle(uses["map"])):
            game = "--game", "horde" if mode == "coop" else "unreal"
            yield (
                f"{mode}:{'+'.join(bots)}",
                match(
                    bots[:2],
                    [] if mode == "coop" else bots[2:],
                    "--mode",
                    mode,
                    *game,
                    "--map",
                    level,
                    matches=2,
                ),
            )
    for bot in [*sorted(set(uses["bot"]) - set(files)), "witness.py:Witness"]:
        yield bot, match([bot, "captain"], ["native"] * 2, "--map", "warren", "--seconds", "30", matches=1)
    yield from acting(uses)
    for scenario, bot in zip(uses["scenario"], cycle(["base", "adaptive", "dda", "utility"])):
        yield scenario, match([bot], [], "--scenario", scenario)
    for game in uses["game"]:
        yield game, match(CROWD[:2], [] if game == "horde" else CROWD[2:4], "--game", game)
    for physics in uses["physics"]:
        yield (
            physics,
            match(
                CROWD[:2], CROWD[2:4], "--physics", physics, "--map", "chasm", "--seconds", "20", matches=1
            ),
        )
    yield "eight-a-side", match(CROWD, CROWD, matches=1)
    for name, changes in CHANGED_RULES.items():
        yield name, match(CROWD[:2], CROWD[2:4], *settings(*changes))
    metrics = [word for name in names("experiments.md", "Metric") for word in ("--metric", name)]
    for name, cast in {
        "metrics": ["filler", "squadmate", "--partner", "captain", "--map", "foundry", *FLAGS],
        "coop-metrics": ["medic", "guardian", "--partner", "careless", "--map", "foundry"],
        "scenario-metrics": ["base", "adaptive", "--scenario", "level"],
    }.items():
        yield name, ["compare", *cast, "--matches", "4", *metrics]
    for name, (experiment, *changes) in RUNS.items():
        yield name, ["evolve", experiment, *settings(*SMALL, *changes)]


def check_version(version: int) -> None:
    """Matches may change only under a version of the rules that no release has."""
    released = max(read(release / "release.json")["rules_version"] for release in RELEASES)
    if version > released or not DIGESTS.exists():
        return
    _, uses, made = stored()
    write_cast(uses["action"], uses["fact"], NETWORK)
    for name, case in made.items():
        if case["words"][0] == "match" and digest_of(case["words"]) != case["digest"]:
            raise SystemExit(f"The match {name} goes otherwise. Raise RULES_VERSION to {released + 1} first.")


def renew() -> None:
    uses, version = shipped(), rules_version()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        check_version(version)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        # `press` and `dodge` need a network that scores rules, as the shipped `ace` has.
        outputs = [
            name for name in names("bots.md", "Output")[4:] if name not in ("preference", "press", "dodge")
        ]
        write_network(uses["sensor group"], outputs, network := Path("founder.json"))
        write_cast(uses["action"], uses["fact"], network)
        made = {name: {"digest": digest_of(words), "words": words} for name, words in cases(uses)}
        typed = {word for case in made.values() for word in case["words"]}
        for setting in "optimizer", "selection":
            if missing := [choice for choice in uses[setting] if f"{setting}={choice}" not in typed]:
                raise SystemExit(
                    f"No run uses the {setting} {missing[0]}. Add one in tests/digests/cases.py."
                )
        shutil.copy(network, NETWORK)
    write(DIGESTS, {"rules_version": version, "uses": uses} | made)
