"""Setting matches up and playing them. A match is a function of its map, rules, bots and seed."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from arena.bots import probes
from arena.bots.blackboard import Blackboard, Trace
from arena.bots.bot import Bot, acting_rules
from arena.bots.controller import accompany
from arena.bots.generator import ALL_FACTS, LIBRARY
from arena.bots.observation import NOBODY, Game, Observation
from arena.bots.pilot import Pilot
from arena.bots.script import BuiltIn
from arena.bots.sensor_choice import Sensors
from arena.bots.shared_rules import fill_game, fit_out
from arena.errors import InputError
from arena.game_rules import DEFAULT_SECONDS, MAX_AGENTS, MAX_BOTS, MAX_TEAM, STANDARD_RULES, GameRules
from arena.jit import RADIANS_PER_DEGREE, Hooks, Table, copy_into, cos, layout, offset_of, point, records, sin
from arena.jit.code_cache import built_aside
from arena.maps.baked import BakedMap
from arena.maps.bases import measure_walks
from arena.maps.clearances import find_clearances
from arena.maps.item_walks import find_vias
from arena.maps.routes import find_links, find_onward
from arena.maps.visibility import find_in_view
from arena.sim.averages import Average, attach_averages
from arena.sim.metrics.definitions import Tallies
from arena.sim.metrics.heat import HeatCounts, attach_heat
from arena.sim.modes import MODES
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.mode import Mode
from arena.sim.phases.control import observe_now
from arena.sim.phases.movement import substeps
from arena.sim.tally import PLAYER, Tally, name_key
from arena.sim.tick import advance
from arena.sim.world import HORDE_TURNS, MAX_EVENTS, MAX_PROJECTILES, Agent, World

MAX_SEED = 2**53 - 1  # so that a seed survives JSON
_FIRST_AGENT = offset_of(World, "agents")
_spare = threading.local()


class Engine(Protocol):
    """Another game's, which plays a match in the arena's place."""

    @property
    def name(self) -> str: ...

    @property
    def game(self) -> str:
        """The shipped game that has its rules."""

    @property
    def own_bot(self) -> Bot:
        """It stands for one of that engine's bots."""

    @property
    def unmeasured(self) -> tuple[str, ...]:
        """The metrics that it cannot tell."""

    @property
    def packages(self) -> tuple[str, ...]:
        """What must be installed for it to play."""

    def check(self, setup: "Setup") -> None:
        """Raises InputError for a match that it cannot play."""

    def play(self, match: "Match", on_view: Callable[[NDArray[np.uint8]], None] | None = None) -> None:
        """To the end, with the match's world as its mirror. `on_view` gets the companion's view, in RGB."""


class Seat(NamedTuple):
    bot: int  # a place among the match's
    skill: int
    unit: str  # or "" for an ordinary agent


@dataclass(frozen=True)
class Setup:
    """All that decides a match but its seed. The team is the companion, its player, and any others."""

    map: BakedMap
    team: tuple[Bot, ...]
    against: tuple[Bot, ...]
    rules: GameRules = STANDARD_RULES
    seconds: float = DEFAULT_SECONDS  # at most, in a scenario
    mode: Mode = Deathmatch()  # noqa: RUF009 (it is frozen)
    averages: tuple[Average, ...] = ()  # counted too, and with no effect on the match
    engine: Engine | None = None
    delay: float = 0  # seconds added to every bot's reaction

    def __post_init__(self) -> None:
        if not (1 <= len(self.team) <= MAX_TEAM and len(self.bots) <= MAX_BOTS):
            raise ValueError(f"the team has 1 to {MAX_TEAM} bots, and a match {MAX_BOTS}")
        if type(self.mode) not in MODES:
            raise ValueError(f"add {type(self.mode).__name__} to MODES, in arena/sim/modes/__init__.py")
        if problem := self.mode.unfit(self.rules):
            raise ValueError(problem)
        if (self.map.radius, self.map.kinds) != (self.rules.radius, tuple(self.rules.items)):
            raise ValueError(f"{self.map.name} was baked for another body radius, or other items")

    @property
    def bots(self) -> tuple[Bot, ...]:
        return self.team + self.against

    @cached_property
    def units(self) -> tuple[str, ...]:
        """Which of the game's each bot plays, or "" for an ordinary agent."""
        return ("",) * len(self.team) + self.mode.units_in(self.rules, len(self.against))

    @property
    def names(self) -> list[str]:
        """For each bot, that of its unit, or else its own."""
        return [bot.name for bot in self.team] + self.mode.names_in(self.rules, self.against)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        """One for each agent. In a horde, there are more of those than of bots."""
        size = len(self.team)
        copies = (1,) * size + self.mode.copies_in(self.rules, len(self.against), MAX_AGENTS - size)
        cast = enumerate(zip(self.bots, self.units, copies, strict=True))
        return tuple(Seat(place, bot.skill, unit) for place, (bot, unit, each) in cast for _ in range(each))

    @cached_property
    def agent_bots(self) -> tuple[Bot, ...]:
        return tuple(self.bots[seat.bot] for seat in self.seats)

    @property
    def first_of_horde(self) -> int:
        return len(self.team if self.mode.has_horde else self.bots)

    @property
    def partner_key(self) -> int:
        return name_key(self.team[PLAYER].name) if len(self.team) > PLAYER else 0

    @property
    def has_orders(self) -> bool:
        """Whether a teammate's rules give the companion any."""
        return any(bot.gives_orders for bot in self.team[1:])

    @property
    def needs_python(self) -> bool:
        return bool(self.engine) or self.rules.physics != "compiled" or any(bot.script for bot in self.bots)


def load_engine() -> None:
    """Load all the compiled code, so that no later command has to compile the rest."""
    baking = find_links, find_onward, find_in_view, find_clearances, find_vias, measure_walks
    with built_aside(LIBRARY.KEY, f"from {__name__} import _load_senses; _load_senses()"):
        for door in (advance, *baking):
            door.load()
        _load_senses()


def _load_senses() -> None:
    """And the library of the bots' facts and actions. It is about half of the work."""
    LIBRARY.load()
    for door in (observe_now, *probes.ENTRIES):
        door.load()


def play(setup: Setup, seeds: Sequence[int], heat: HeatCounts | None = None) -> Tallies:
    """Play one whole match for each seed. Even and odd seeds start the team at opposite ends."""
    if setup.needs_python or heat is not None:
        return player(setup, heat)(seeds)
    # A run's candidates differ only in their brains, so each takes over the world of the one before.
    spare, _spare.series = getattr(_spare, "series", None), None
    series = spare if spare and spare.recast(setup) else _Series(setup, None)
    tallies, _spare.series = series.play(seeds), series
    return tallies


def player(setup: Setup, heat: HeatCounts | None = None) -> Callable[[Sequence[int]], Tallies]:
    """`play`, for any number of calls that share the cost of setting up."""
    if setup.needs_python:  # its state is not all in the world, so the world cannot be copied
        return lambda seeds: np.concatenate([_play_alone(setup, seed, heat) for seed in seeds])
    return _Series(setup, heat).play


class _Series:
    """One world, which is put back to its start for each match."""

    def __init__(self, setup: Setup, heat: HeatCounts | None) -> None:
        self._match = match = Match(setup, 0, heat=heat)
        self._start = match.memory.copy()
        self._tally, self._ticks = match.state["tally"], match.world.last_tick

    def play(self, seeds: Sequence[int]) -> Tallies:
        tallies = np.empty(len(seeds), layout(Tally))
        for place, seed in enumerate(seeds):
            self._match.memory[:] = self._start
            self._tally["seed"] = seed
            self._match.step(self._ticks)
            copy_into(tallies[place : place + 1], self._tally)
        return tallies

    def recast(self, setup: Setup) -> bool:
        """Become the series of that setup, if only the brains differ."""
        former = self._match.setup
        shared = setup.map is former.map and setup.rules is former.rules and setup.mode is former.mode
        if not shared or _frame(setup) != _frame(former):
            return False
        _give_brains(self._start[_FIRST_AGENT:].view(layout(Agent)), setup)
        self._match.setup = setup  # it keeps those brains alive
        return True


def _frame(setup: Setup) -> tuple[object, ...]:
    skills, weapons = [bot.skill for bot in setup.bots], [bot.weapon for bot in setup.against]
    return setup.seconds, setup.averages, len(setup.team), setup.partner_key, skills, weapons


def _give_brains(agents: NDArray[Any], setup: Setup) -> None:
    brains = agents["blackboard"]["brain"]
    for index, bot in enumerate(setup.agent_bots):
        copy_into(brains[index : index + 1], bot.brain)
        if bot.weapon:
            brains["favourite_weapon"][index] = bot.favourite_slot(setup.rules)
    if setup.delay:
        brains["reaction"] += setup.delay


def _play_alone(setup: Setup, seed: int, heat: HeatCounts | None) -> Tallies:
    match = Match(setup, seed, heat=heat)
    if setup.engine:
        setup.engine.play(match)
    else:
        match.step(match.world.last_tick)
    return match.tallies


class Match:
    """One match, to be stepped tick by tick. It owns all the arrays that its `world` points at."""

    def __init__(
        self, setup: Setup, seed: int, room: NDArray[np.uint8] | None = None, heat: HeatCounts | None = None
    ) -> None:
        self.setup = setup
        whole = np.empty(layout(World).itemsize, np.uint8) if room is None else room
        self.state = np.frombuffer(whole, layout(World))  # `world` as an array of one, for slicing fields
        rules_json = setup.rules.model_dump_json()
        empty = _empty_world(rules_json, setup.seats, len(setup.team), setup.first_of_horde)
        # All that is in use but the events and projectiles, as bytes, which copy faster than records.
        self.memory = whole[: len(empty)]
        self.memory[:] = empty
        self._address = np.zeros(1, layout(Table[World]))
        point(self._address, self.state)
        self.world = world = records(self.state, World)[0]
        world.last_tick = max(round(setup.seconds * setup.rules.tick_rate), 1)
        self.state["tally"]["seed"] = seed
        copy_into(self.state["level"], setup.map.level)
        self._scratch = setup.map.make_scratch(world.workspace.search)
        self._traces: dict[int, NDArray[Any]] = {}
        self._connect_bots()
        world.tally.mode, world.tally.partner = name_key(setup.mode.name), setup.partner_key
        world.mode = MODES.index(type(setup.mode))
        self._mode_tables = setup.mode.attach(world, setup.map, setup.rules)
        attach_averages(world, setup.averages)
        if heat is not None:
            attach_heat(world.heat, setup.map, heat)
        self._attach_python()

    @cached_property
    def agents(self) -> list[Agent]:
        return [self.world.agents[index] for index in range(len(self.setup.seats))]

    @cached_property
    def _observations(self) -> list[NDArray[Any]]:
        """The start of each agent's record, as an array of one."""
        starts = (_FIRST_AGENT + index * layout(Agent).itemsize for index in range(len(self.setup.seats)))
        return [np.frombuffer(self.memory, layout(Observation), 1, start) for start in starts]

    @property
    def over(self) -> bool:
        return bool(self.world.tick >= self.world.last_tick)

    @property
    def tallies(self) -> Tallies:
        return self.state["tally"].copy()

    def step(self, ticks: int = 1, then_look: bool = False) -> None:
        """With `then_look`, it stops where the next tick's bots would decide."""
        if advance(self._address, ticks, then_look):
            self.raise_failure()

    def raise_failure(self) -> None:
        if not self.world.halted:
            return
        self._hooks.raise_failure()
        excess = f"{MAX_EVENTS:,} shots, hits and blasts in one tick"
        if self.world.out_of_projectiles:
            excess = f"{MAX_PROJECTILES:,} projectiles in the air"
        raise InputError(
            f"rules.weapons: the match with seed {self.world.tally.seed} on {self.setup.map.name} has more "
            f"than {excess} after {self.world.time:g} s, which is the limit. "
            "Give the weapons a higher `speed` or `interval`, or fewer `pellets`."
        )

    def observation(self, agent: int) -> Observation:
        """What an agent may know just now."""
        observe_now.unchecked(self.state, range(len(self.agents))[agent])
        return records(self._observations[agent], Observation)[0]

    def trace(self, agent: int, decisions: int = 1) -> NDArray[Any]:
        """An array in which that agent's bot notes its latest decisions from now on."""
        self._traces[agent] = traces = np.zeros(decisions, layout(Trace))
        point(self.agents[agent].blackboard.traces, traces)
        self.agents[agent].blackboard.read_facts.address = LIBRARY.address_of(ALL_FACTS)
        return traces

    def read_sensors(self, agent: int, sensors: Sensors) -> NDArray[np.float64]:
        return probes.read_sensors(self.observation(agent), self._boards[agent], sensors)

    def sees(self, agent: int, x: float, y: float) -> bool:
        return probes.sees(self.observation(agent), x, y)

    def doing(self, agent: int) -> str:
        """The name of the rule that is acting, or the reason that a Python bot gave."""
        pilot = self.pilots.get(agent)
        return pilot.reason if pilot else self.setup.agent_bots[agent].doing(self._boards[agent])

    def used_network(self, agent: int) -> bool:
        """At its last decision."""
        if pilot := self.pilots.get(agent):
            return pilot.used_network
        bot, board = self.setup.agent_bots[agent], self._boards[agent]
        return bool(bot.decides and board.choosing) or not bot.network_rules.isdisjoint(acting_rules(board))

    @cached_property
    def _boards(self) -> list[Blackboard]:
        """NumPy takes long to find so large a field."""
        return [agent.blackboard for agent in self.agents]

    def _connect_bots(self) -> None:
        """Give each bot its brain and the map, and point it at what all of them share."""
        state, agents = self.state, self.state["agents"][0, : len(self.setup.seats)]
        _give_brains(agents, self.setup)
        for index in range(len(agents)):
            copy_into(agents["level"][index : index + 1], self.setup.map.level)
        point(agents["blackboard"]["workspace"], state["workspace"])
        point(agents["item_back_at"], state["item_back_at"][0])
        point(agents["projectiles"], state["projectiles"][0, :0])

    def _attach_python(self) -> None:
        world, self.pilots = self.world, dict[int, Pilot]()
        self._hooks = Hooks(halt=partial(setattr, world, "halted", True))
        for index, bot in enumerate(self.setup.agent_bots):
            if bot.script:
                board = self.state["agents"]["blackboard"][0, index : index + 1]
                pilot = Pilot(bot, self.setup.rules, self._observations[index], board, world.tally.seed)
                self.pilots[index] = pilot
                if isinstance(bot.script, BuiltIn):
                    pilot.instance = bot.script.prepare(self.setup, index)
                self._hooks.attach(pilot.board.brain.script, pilot.decide)
        if self.setup.rules.physics == "pymunk":
            from arena.sim.rigid_bodies import RigidBodies

            bodies = RigidBodies(self.setup.map, self.state)
            self._hooks.attach(world.move_bodies, bodies.move)
            for agent in self.agents:
                self._hooks.attach(agent.cast_rays, bodies.cast_rays)


@lru_cache(maxsize=32)
def _empty_world(
    rules_json: str, seats: tuple[Seat, ...], team_size: int, first_of_horde: int
) -> NDArray[Any]:
    """The `memory` of a world that holds only its rules, and agents without brains."""
    rules = GameRules.model_validate_json(rules_json)
    size = _FIRST_AGENT + len(seats) * layout(Agent).itemsize
    memory = np.empty(layout(World).itemsize, np.uint8)
    memory[:size] = 0
    world, agents = records(memory, World)[0], memory[_FIRST_AGENT:size].view(layout(Agent))
    fill_game(world, rules)
    world.agent_count, world.tally.team_size, world.first_of_horde = len(seats), team_size, first_of_horde
    for index, (agent, (bot, skill, unit)) in enumerate(zip(world.agents, seats, strict=False)):
        for name in Game.__annotations__:
            setattr(agent, name, getattr(world, name))
        agent.index, agent.bot, agent.team = index, bot, int(index >= team_size)
        agent.agent_count = len(seats) if index < first_of_horde else first_of_horde
        fit_out(agent, rules, skill, unit)
        turn = rules.turn_rate[skill] / rules.tick_rate * RADIANS_PER_DEGREE
        agent.skill.turn_cosine, agent.skill.turn_sine = cos(turn), sin(turn)
        for other, contact in enumerate(agent.contacts[: agent.agent_count]):
            contact.index, contact.teammate = other, other != index and (other >= team_size) == agent.team
            agent.teammates |= int(contact.teammate) << other
        player = PLAYER + team_size * int(agent.team)  # the opponents have one too, to be alike
        accompany(agent, player if agent.teammates >> player & 1 else NOBODY)
    agents["contacts"]["kind"][:, : len(seats)] = agents["kind"]
    agents["rules"]["ticks_per_decision"][first_of_horde:] *= HORDE_TURNS
    world.fastest = agents["kind"]["speed"].max()
    world.substeps = substeps(rules, world.fastest)
    world.substep_seconds = world.tick_seconds / world.substeps
    return memory[:size].copy()
