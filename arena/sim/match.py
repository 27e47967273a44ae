"""Setting matches up and playing them. A match is a function of its map, rules, bots and seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bots import probes
from arena.bots.bot import Bot, acting_rules
from arena.bots.python.pilot import Pilot
from arena.bots.sensor_choice import Sensors
from arena.errors import InputError
from arena.game_rules import DEFAULT_SECONDS, ITEMS, MAX_TEAM, WEAPON_NAMES, GameRules, Gives, Supply
from arena.jit.hooks import Hooks
from arena.jit.maths import RADIANS_PER_DEGREE, cos, sin
from arena.jit.records import copy_into, fill, layout, offset_of, records
from arena.maps.baked import BakedMap
from arena.maps.routes import find_links
from arena.maps.visibility import find_in_view
from arena.sim.agent import Agent
from arena.sim.metrics.definitions import Tallies
from arena.sim.metrics.heat import HeatCounts, attach_heat
from arena.sim.modes.scenario import Staging
from arena.sim.phases.movement import substeps
from arena.sim.tally import Tally
from arena.sim.tick import advance
from arena.sim.world import MAX_EVENTS, MAX_PROJECTILES, World

MAX_SEED = 2**53 - 1  # so that a seed survives JSON
_FIRST_AGENT, _FIRST_STORE = offset_of(World, "agents"), offset_of(World, "events")


@dataclass(frozen=True)
class Setup:
    """All that decides a match but its seed. The team starts with the companion, then the player."""

    map: BakedMap
    team: tuple[Bot, ...]
    against: tuple[Bot, ...]
    rules: GameRules = GameRules()  # noqa: RUF009 (it is frozen)
    seconds: float = DEFAULT_SECONDS  # at most, in a scenario
    staging: Staging | None = None

    def __post_init__(self) -> None:
        if self.staging:
            if not (1 <= len(self.team) <= 2 and len(self.against) == len(self.staging.enemy)):
                raise ValueError(
                    "a scenario takes a companion, perhaps a player, and a bot for each of its enemies"
                )
        elif not (1 <= len(self.team) <= MAX_TEAM and 1 <= len(self.against) <= MAX_TEAM):
            raise ValueError(f"a team has 1 to {MAX_TEAM} bots")
        if self.map.radius != self.rules.radius:
            raise ValueError(f"{self.map.name} was baked for another body radius")

    @property
    def bots(self) -> tuple[Bot, ...]:
        return self.team + self.against

    @property
    def needs_python(self) -> bool:
        return self.rules.physics != "compiled" or any(bot.script for bot in self.bots)


def load_engine() -> None:
    """Load all the compiled code, so that no later command has to compile the rest."""
    for door in (advance, *probes.ENTRIES, find_links, find_in_view):
        door.load()


def play(setup: Setup, seeds: Sequence[int], heat: HeatCounts | None = None) -> Tallies:
    """Play one whole match for each seed. Even and odd seeds start the team at opposite ends."""
    if setup.needs_python:  # its state is not all in the world, so the world cannot be copied
        return np.concatenate([_play_alone(setup, seed, heat) for seed in seeds])
    match, tallies = _start(setup, 0, heat), np.empty(len(seeds), layout(Tally))
    in_use = match.memory[: _FIRST_AGENT + len(setup.bots) * layout(Agent).itemsize]
    start, tally, ticks = in_use.copy(), match.state["tally"], match.world.last_tick
    for place, seed in enumerate(seeds):
        in_use[:] = start
        tally["seed"] = seed
        match.step(ticks)
        copy_into(tallies[place : place + 1], tally)
    return tallies


def _play_alone(setup: Setup, seed: int, heat: HeatCounts | None) -> Tallies:
    match = _start(setup, seed, heat)
    match.step(match.world.last_tick)
    return match.tallies


def _start(setup: Setup, seed: int, heat: HeatCounts | None) -> "Match":
    match = Match(setup, seed)
    if heat is not None:
        attach_heat(match.world.heat, setup.map, heat)
    return match


class Match:
    """One match, to be stepped tick by tick. It owns all the arrays that its `world` points at."""

    def __init__(self, setup: Setup, seed: int) -> None:
        self.setup = setup
        skills = tuple(bot.skill for bot in setup.bots)
        whole = np.empty(layout(World).itemsize, np.uint8)
        self.state = np.frombuffer(whole, layout(World))  # `world` as an array of one, for slicing fields
        # All but the events and projectiles, as bytes, which copy far faster than nested records do.
        self.memory = whole[:_FIRST_STORE]
        self.memory[:] = _empty_world(setup.rules.model_dump_json(), skills, len(setup.team))
        self.world = world = records(self.state, World)[0]
        world.last_tick = max(round(setup.seconds * setup.rules.tick_rate), 1)
        self.state["tally"]["seed"] = seed
        copy_into(self.state["level"], setup.map.level)
        self._scratch = setup.map.make_scratch(world.search)
        brains = self.state["agents"]["brain"][0]
        for index, bot in enumerate(setup.bots):
            copy_into(brains[index : index + 1], bot.brain)
        self._waypoints = setup.staging.attach(world) if setup.staging else None
        self._attach_python()

    @cached_property
    def agents(self) -> list[Agent]:
        return [self.world.agents[index] for index in range(len(self.setup.bots))]

    @property
    def over(self) -> bool:
        return bool(self.world.tick >= self.world.last_tick)

    @property
    def tallies(self) -> Tallies:
        return self.state["tally"].copy()

    def step(self, ticks: int = 1, then_look: bool = False) -> None:
        """With `then_look`, it stops where the next tick's bots would decide."""
        advance(self.state, ticks, then_look)
        if self.world.halted:
            self._hooks.raise_failure()
            raise self._overflow()

    def read_sensors(self, agent: int, sensors: Sensors) -> NDArray[np.float64]:
        return probes.read_sensors(self.world, range(len(self.agents))[agent], sensors)

    def sees(self, agent: int, x: float, y: float) -> bool:
        return probes.sees(self.world, range(len(self.agents))[agent], x, y)

    def doing(self, agent: int) -> str:
        """The name of the rule that is acting, or the reason that a Python bot gave."""
        pilot = self.pilots.get(agent)
        return pilot.reason if pilot else self.setup.bots[agent].doing(self.agents[agent].mind)

    def used_network(self, agent: int) -> bool:
        """At its last decision."""
        pilot = self.pilots.get(agent)
        return (
            pilot.used_network
            if pilot
            else not self.setup.bots[agent].network_rules.isdisjoint(acting_rules(self.agents[agent].mind))
        )

    def _overflow(self) -> InputError:
        excess = (
            f"{MAX_PROJECTILES:,} projectiles in the air"
            if self.world.out_of_projectiles
            else f"{MAX_EVENTS:,} shots, hits and blasts in one tick"
        )
        return InputError(
            f"rules.weapons: the match with seed {self.world.tally.seed} on {self.setup.map.name} has more "
            f"than {excess} after {self.world.time:g} s, which is the limit. "
            "Give the weapons a higher `speed` or `interval`, or fewer `pellets`."
        )

    def _attach_python(self) -> None:
        world, bots = self.world, enumerate(self.setup.bots)
        self._hooks = Hooks(halt=partial(setattr, world, "halted", True))
        self.pilots = {
            agent_index: Pilot(bot, self.state, agent_index, self.setup)
            for agent_index, bot in bots
            if bot.script
        }
        for agent_index, pilot in self.pilots.items():
            self._hooks.attach(self.agents[agent_index].brain.script, pilot.decide)
        if self.setup.rules.physics == "pymunk":
            from arena.sim.rigid_bodies import RigidBodies

            bodies = RigidBodies(self.setup.map, self.state)
            self._hooks.attach(world.move_bodies, bodies.move)
            self._hooks.attach(world.cast_rays, bodies.cast_rays)


def _give_skill(agent: Agent, level: int, rules: GameRules) -> None:
    turn = rules.turn_rate[level] / rules.tick_rate * RADIANS_PER_DEGREE
    skill = agent.skill
    skill.level, skill.turn_cosine, skill.turn_sine = level, cos(turn), sin(turn)
    skill.view_cosine = cos(rules.field_of_view[level] / 2 * RADIANS_PER_DEGREE)


@lru_cache(maxsize=32)
def _empty_world(rules_json: str, skills: tuple[int, ...], team_size: int) -> NDArray[Any]:
    """The `memory` of a world that holds only its rules, and agents without brains."""
    rules = GameRules.model_validate_json(rules_json)
    memory = np.empty(layout(World).itemsize, np.uint8)
    memory[:_FIRST_STORE] = 0
    world = records(memory, World)[0]
    fill(world.rules, rules)
    world.tick_seconds, world.substeps = 1 / rules.tick_rate, substeps(rules)
    world.aim_cone_cosine = cos(rules.aim.cone * RADIANS_PER_DEGREE)
    for slot, name in enumerate(WEAPON_NAMES):
        fill(world.weapons[slot], rules.weapons[name])
    for pickup, (name, kind) in zip(world.pickups, ITEMS.items(), strict=True):
        pickup.gives, pickup.weapon = kind.gives, WEAPON_NAMES.index(kind.weapon)
        fill(pickup.supply, _supply(rules, name))
    world.agent_count, world.tally.team_size = len(skills), team_size
    for index, (agent, skill) in enumerate(zip(world.agents, skills, strict=False)):
        agent.index, agent.team = index, int(index >= team_size)
        _give_skill(agent, skill, rules)
    return memory[:_FIRST_STORE].copy()


def _supply(rules: GameRules, item: str) -> Supply:
    kind = ITEMS[item]
    weapon = rules.weapons[kind.weapon]
    if kind.gives == Gives.WEAPON:
        return Supply(amount=weapon.ammo_start, limit=weapon.ammo_most, returns_after=0)
    if kind.gives == Gives.AMMO:
        return Supply(amount=weapon.ammo_box, limit=weapon.ammo_most, returns_after=rules.ammo_returns_after)
    return rules.supplies[item]
