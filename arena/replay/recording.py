"""A match as frames and events, which can be drawn without the rules."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.brains.sensor_choice import Sensors
from arena.compiled.records import rows
from arena.engine.items import is_present
from arena.match import Match, Setup
from arena.rules import WEAPON_NAMES
from arena.state.agent import NOBODY
from arena.state.tally import COMPANION
from arena.state.world import Happening


class AgentFrame(NamedTuple):
    alive: bool
    x: float
    y: float
    z: float
    face_x: float
    face_y: float
    health: float
    weapon: str
    rule: str
    sees_enemy: bool


class EventFrame(NamedTuple):
    what: Happening
    actor: int
    x: float
    y: float
    amount: float


class Frame(NamedTuple):
    time: float
    score: tuple[int, int]
    agents: list[AgentFrame]
    projectiles: list[tuple[int, float, float]]  # shooter, x, y
    items: list[bool]  # whether each is there
    events: list[EventFrame]
    inputs: list[float]  # the companion's sensors


@dataclass(frozen=True)
class Recording:
    names: list[str]
    team_size: int
    radius: float
    tick_rate: int
    sensors: Sensors
    frames: list[Frame]


def record(setup: Setup, seed: int) -> Recording:
    """One frame for each tick. A companion without a network is shown with the standard sensors."""
    network = setup.team[COMPANION].network
    sensors = network.sensors if network else Sensors()
    match, frames = Match(setup, seed), []
    while not match.over:
        match.step()
        frames.append(_frame(match, sensors))
    names = [bot.name for bot in setup.bots]
    return Recording(names, len(setup.team), setup.rules.radius, setup.rules.tick_rate, sensors, frames)


def _frame(match: Match, sensors: Sensors) -> Frame:
    world = match.world
    agents = [
        AgentFrame(
            alive=bool(agent.alive),
            **{name: float(getattr(agent, name)) for name in ("x", "y", "z", "face_x", "face_y", "health")},
            weapon=WEAPON_NAMES[agent.weapon],
            rule=bot.rule_label(agent.mind.rule),
            sees_enemy=bool(agent.enemy != NOBODY),
        )
        for agent, bot in zip(match.agents, match.setup.bots, strict=True)
    ]
    return Frame(
        time=float(world.time),
        score=(int(world.tally.score[0]), int(world.tally.score[1])),
        agents=agents,
        projectiles=[
            (int(shot.shooter), float(shot.x), float(shot.y))
            for shot in world.projectiles[: world.projectile_count]
        ],
        items=[bool(is_present(world, index)) for index in range(len(rows(world.level.items)))],
        events=[
            EventFrame(
                Happening(event.what), int(event.actor), float(event.x), float(event.y), float(event.amount)
            )
            for event in world.events[: world.event_count]
        ],
        inputs=match.read_sensors(COMPANION, sensors).tolist(),
    )
