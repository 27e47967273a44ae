"""Playing a release's cases: with its own code to make the net, and with ours to test."""

import json
import re
from typing import Any

from released.surface import Fields, answer, digest, neuroevo, only, read, rounded

COURSE = "score", "events", "flights", "absences", "goals_reached", "lines", "metrics"


def play(case: dict[str, Any]) -> dict[str, Any]:
    """Whole matches. Their damage is given to the last bit, so the least change of course shows."""
    words = [*case["words"], "--matches", case["matches"], "--workers", 1]
    if words[0] == "compare":
        bots = answer(*words)["bots"]
        return {"means": rounded([{k: v["mean"] for k, v in bot["metrics"].items()} for bot in bots])}
    return {"results": [json.loads(line) for line in neuroevo(*words, "--json").splitlines()]}


def record(case: dict[str, Any]) -> dict[str, Any]:
    """The start of the first of those matches, tick by tick. This is far slower."""
    neuroevo(*case["words"], "--seconds", case["recorded"], "--record", "played.json", "--workers", 1)
    recording = read("played.json")
    for agent in recording["agents"]:
        if network := agent["network"]:  # where a neuron is drawn is no outcome
            network["neurons"] = [name for _, name, *_ in network["neurons"]]
    return {"agents": recording["agents"], "course": {key: recording[key] for key in COURSE}}


def digests(played: dict[str, Any], fields: Fields) -> dict[str, str]:
    return {part: digest(value) for part, value in only(fields, played).items()}


def unused(lists: dict[str, Any], cases: list[dict[str, Any]], plays: list[dict[str, Any]]) -> list[str]:
    """What a release has, but these matches do not use. An action must act, and a sensor must vary."""
    agents = [agent for played in plays for agent in played.get("agents", [])]
    results = [result for played in plays for result in played.get("results", [])]
    used = {
        "bots": {each["bot"] for result in results for each in result["agents"]},
        "actions": acted(agents),
    }
    for kind, flag in ("maps", "--map"), ("scenarios", "--scenario"), ("physics", "--physics"):
        used[kind] = {case["words"][case["words"].index(flag) + 1] for case in cases if flag in case["words"]}
    varied = {
        name
        for network in (agent["network"] for agent in agents if agent["network"])
        for name, *values in zip(network["neurons"], *network["activity"], strict=True)
        if len(set(values)) > 1
    }
    used["sensor_groups"] = {
        group
        for group, pattern in lists["sensor_groups"].items()
        if any(re.fullmatch(pattern, name) for name in varied)
    }
    held = {slot for agent in agents for slot in agent["track"]["weapon"]}
    used["weapons"] = {name for slot, name in enumerate(lists["weapons"]) if slot in held}
    return [f"{kind}: {name}" for kind, names in used.items() for name in lists[kind] if name not in names]


def acted(agents: list[dict[str, Any]]) -> set[str]:
    """The bot `does-ACTION` has that action in its rule `tried`."""
    return {agent["bot"].removeprefix("does-") for agent in agents if "tried" in agent["doings"]}


def evolve(words: list[str], out: str) -> dict[str, Any]:
    neuroevo(*words, "--out", out, "--workers", 1)
    return outcome_of(out)


def outcome_of(run: str) -> dict[str, Any]:
    """The front is left out: which members it lists is presentation, and the digest covers their genes."""
    status = answer("status", run)
    kept = "digest", "champion", "finished", "generations_done", "matches_played", "against_jude"
    runs = {each.get("name", ""): {key: each[key] for key in kept} for each in status.get("runs", [status])}
    return dict(rounded(runs))
