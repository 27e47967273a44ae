"""A recording as observations and actions, for behaviour cloning. Its frames are staged again."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from arena import (
    NAMED_MODES,
    WIDEST_TURN,
    Bot,
    GameRules,
    Glimpse,
    Intent,
    Map,
    Match,
    Mode,
    Sensors,
    Setup,
    Site,
    bake,
    blank,
    intend,
    layout,
    mirror,
)
from neuroevo.arguments import Argument
from neuroevo.config.game import named_game
from neuroevo.storage.recording import Recording

UNRECORDED = (
    "items",
    "projectiles",
    "supplies",
    "intent",
    "magazine",
    "orders",
    "calls",
    "rescue",
    "flags",
    "flag_bearings",
    "scoreboard",
    "arms",
)


class Demonstrations(NamedTuple):
    """A row for each decision at which the agent was alive."""

    observations: NDArray[np.float32]
    actions: NDArray[np.float32]  # the five numbers of `drive`
    seconds: NDArray[np.float64]
    observation_names: list[str]


def restaged(recording: Recording, agent: int | None, sensors: Sensors, game: object) -> Demonstrations:
    cast = [index for index, each in enumerate(recording.agents) if not each.of_horde]
    if (agent := int(recording.agents[1].team == 0) if agent is None else agent) not in cast:
        listing = ", ".join(f"{index} for {recording.agents[index].bot}" for index in cast)
        raise Argument("agent", agent).error(f"should be one of: {listing}.")
    # The frames hold all that happened, so any mode with the same kind of opponents can stage them.
    has_horde = len(cast) < len(recording.agents)
    mode = next(each for each in NAMED_MODES.values() if each.has_horde == has_horde)
    rules = named_game(mode.usual_game if game is None else game)
    lacking = [name for name in sensors.groups if name in UNRECORDED]
    if lacking or sensors.expressions:
        what = f"the group {lacking[0]}" if lacking else "an expression"
        raise Argument("sensors").error(f"a recording lacks what {what} needs. Leave it out.")
    match, stride = _stage(recording, mode, rules), recording.ticks_per_decision
    alive, z, weapon, ammo = (_track(recording, name) for name in ("alive", "z", "weapon", "ammo"))
    facing, glimpses = np.radians(_track(recording, "facing") / 10), np.zeros(alive.shape, layout(Glimpse))
    for name in "x", "y", "health", "armour":
        glimpses[name] = _track(recording, name)
    glimpses["health"] *= alive
    glimpses["face_x"], glimpses["face_y"] = np.cos(facing), np.sin(facing)
    # A projectile's launch shows only in the rounds that are left.
    glimpses["fired"][1:] = (ammo[1:] < ammo[:-1]) & (weapon[1:] == weapon[:-1]) & (alive[:-1] > 0)
    for event in recording.events:
        glimpses["fired"][event.frame, event.actor] |= event.what == "shot"
        glimpses["dealt_damage"][event.frame, event.actor] |= event.what == "damage"
    bodies = match.state["agents"][0, : len(recording.agents)]
    frames, seen = [], []
    for frame in range(recording.frames - 2 * stride):
        mirror(match.state, glimpses[frame])
        bodies["face_x"], bodies["face_y"] = glimpses["face_x"][frame], glimpses["face_y"][frame]
        bodies["z"], bodies["weapon"] = z[frame], weapon[frame]
        bodies["ammo"][np.arange(len(bodies)), weapon[frame]] = ammo[frame]
        if frame % stride == stride - 1:  # a frame is the end of its tick
            match.world.next_decision = match.world.tick
            intend(match.state, blank(Intent))
            if alive[frame : frame + 2 * stride + 1, agent].all():
                frames.append(frame)
                seen.append(match.read_sensors(agent, sensors))
    at, own = np.array(frames, int), glimpses[:, agent]
    # A body takes about a decision to reach the velocity that is asked of it.
    velocity = [(each[at + 2 * stride] - each[at + stride]) for each in (own["x"], own["y"])]
    move = (velocity[0] + 1j * velocity[1]) * np.exp(-1j * facing[at, agent]) * rules.tick_rate / stride
    turn = np.angle(np.exp(1j * (facing[at + stride, agent] - facing[at, agent])))
    fires = np.any([own["fired"][at + later] for later in range(1, 2 * stride + 1)], axis=0)
    jumps = (z[at, agent] == 0) & (z[at + stride, agent] > 0)
    forward, right = move.real / rules.run_speed, move.imag / rules.run_speed
    actions = forward, right, turn / WIDEST_TURN, 2 * fires - 1, 2 * jumps - 1
    return Demonstrations(
        np.array(seen, np.float32).reshape(len(at), len(sensors.names)),
        np.array(actions, np.float32).T.clip(-1, 1),
        (at + 1) / rules.tick_rate,
        sensors.names,
    )


def _stage(recording: Recording, mode: Mode, rules: GameRules) -> Match:
    scenery, agents = recording.map, recording.agents
    open_area, pits = (
        shapely.build_area(shapely.GeometryCollection(list(map(shapely.LinearRing, rings))))
        for rings in (scenery.open, scenery.pits)
    )
    start = Site("spawn", agents[0].track.x[0], agents[0].track.y[0])
    level = Map(scenery.name, "", open_area, pits or shapely.Polygon(), (start,), (), rules=rules)
    size = sum(each.team == 0 for each in agents)
    views = [abs(np.array(rules.field_of_view) - each.field_of_view).argmin() for each in agents]
    bots = [Bot(each.bot, skill=int(skill)) for each, skill in zip(agents, views, strict=True)]
    teams = tuple(bots[:size]), (Bot("enemy"),) * len(rules.units) if mode.has_horde else tuple(bots[size:])
    played = list(rules.weapons), rules.tick_rate, rules.radius
    if played == (recording.weapons, recording.tick_rate, recording.radius) and not mode.unfit(rules):
        setup = Setup(bake(level, rules.radius), *teams, rules, mode=mode)
        if len(setup.seats) == len(agents):
            return Match(setup, recording.seed)
    raise Argument("game").error(
        f"the recording is not of the game {rules.name}. Name the one that was played."
    )


def _track(recording: Recording, name: str) -> NDArray[Any]:
    """By frame and agent."""
    return np.array([getattr(each.track, name) for each in recording.agents]).T
