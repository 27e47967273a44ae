"""The seam between the game and its modes."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.bot import Bot
from arena.bots.observation import NOBODY
from arena.game_rules import DEFAULT_SECONDS, STANDARD_GAME, GameRules
from arena.jit import compiled
from arena.maps.baked import BakedMap
from arena.maps.level import Point
from arena.settings import Settings
from arena.sim.metrics.definitions import COMMON_METRICS, Metric, Tallies, net_score
from arena.sim.world import Agent, World


class Mark(NamedTuple):
    """A place or a zone, which replays, live play, films and heat maps all draw."""

    label: str
    x: float
    y: float
    radius: float = 0  # of a zone. A place has none
    owner: int = NOBODY  # or a team, whose colour it takes: 0 is the companion's
    beacon: bool = True  # live play points the way to it while it is off the screen


class Mode(Settings):
    """All that is particular to one way of playing. Nothing outside its file needs to know of it.

    Subclass `Deathmatch` in a new file here, give it a `name`, a `title` and an `aim`, override what else
    differs, and list it in `MODES`. Every command then takes it as `--mode NAME`, and
    `tests/arena/sim/test_mode_contract.py` tests it.

    `spawn`, `score`, `referee` and `brief` are compiled: write `@staticmethod`, then `@subroutine`. They and
    their `@compiled` helpers can use numbers, records, constants and the tools of `arena.jit`, but cannot
    make a list. The other methods are plain Python. Both kinds keep what they must remember in records,
    which start as zeros:

        class _State:
            centre: Point

        class _Counts:  # up to eight numbers, which outlast the match, for `metrics`
            ticks_there: int

        _state_of, _counts_of = overlay(_State), overlay(_Counts)
        ...
        _state_of(world.mode_state).centre.x = 100.0
        _counts_of(world.tally.counts).ticks_there += 1

    Lengths are in arena units. Team 0 is the companion's, and the companion is `world.agents[COMPANION]`.
    """

    name: ClassVar[str]  # as in `--mode ctf`, and `mode = "ctf"` in a bot's or an experiment's file
    title: ClassVar[str]  # as in "matches of capture the flag"

    # Its usual cast, as names of bots in `configs/bots`. A bot's file may say which `mode` it is for.
    # `compare` partners bots with the simulated players: those of this `mode` whose `role` is "player".
    usual_game: ClassVar[str] = STANDARD_GAME  # in `configs/games`
    usual_partner: ClassVar[str] = "native"
    usual_opponents: ClassVar[tuple[str, ...]] = "native", "native"
    baselines: ClassVar[tuple[str, ...]] = "jude", "duellist"  # a champion is set against the first

    # Its own metrics, which have no value in another mode. They are reported unasked, and can be objectives:
    # {"there": Metric("max", "Ticks that the companion spent there.", count(_Counts, "ticks_there"))}
    metrics: ClassVar[dict[str, Metric]] = {}
    also_reports: ClassVar[tuple[str, ...]] = ()  # of the common metrics that are otherwise only on request

    # The metrics that a short table shows, `net_score` among them, and what being best at each is called.
    headlines: ClassVar[dict[str, str]] = {
        "net_score": "The best score",
        "team_score": "",
        "kills": "",
        "deaths": "The fewest deaths",
        "together": "The most time with the player",
        "seen": "The most time in the player's sight",
        "crowding": "The least time underfoot",
        "player_share": "The largest share of the kills left to the player",
    }
    by_partner: ClassVar[tuple[str, ...]] = "net_score", "together", "player_share"  # are tabled so, too

    menu: ClassVar[str] = "menu"  # of its actions, for `bot = "menu"`: a file in configs/experiments/bots
    sensors: ClassVar[tuple[str, ...]] = ("standard",)  # the groups of inputs that a learner needs
    # Actions that are idle elsewhere, and without one of which no bot can score here. `patrol` is not one.
    own_actions: ClassVar[tuple[str, ...]] = ()
    own_rules: ClassVar[tuple[str, ...]] = ()  # the keys of a game that have no effect elsewhere
    # Set it if `brief` gives only a waypoint, or flags. A game can report those, so `export --native` works.
    game_can_brief: ClassVar[bool] = False
    has_flags: ClassVar[bool] = False  # which `flag_of` gives, and pages and exports then show
    # Its opponents are the game's units. They take no notice of each other, and there can be many of each.
    has_horde: ClassVar[bool] = False

    def unfit(self, rules: GameRules) -> str:
        """Why it cannot be played in that game, with the fix. Empty if it can."""
        return ""

    def is_race(self) -> bool:
        """Whether a win ends the match. Fewer `seconds` are then better, and a loss counts as the limit."""
        return False

    def comes_back(self, rules: GameRules) -> bool:
        """Whether a teammate that falls may play again."""
        return rules.respawn

    def seconds_in(self, rules: GameRules) -> float:
        """The usual length of a match."""
        return DEFAULT_SECONDS

    def units_in(self, rules: GameRules, opponents: int) -> tuple[str, ...]:
        """Which of the game's units each opponent is, or "" for an ordinary agent."""
        return ("",) * opponents

    def names_in(self, rules: GameRules, opponents: Sequence[Bot]) -> list[str]:
        """For each, that of its unit, or else its own."""
        units = self.units_in(rules, len(opponents))
        return [unit or bot.name for unit, bot in zip(units, opponents, strict=True)]

    def copies_in(self, rules: GameRules, opponents: int, room: int) -> tuple[int, ...]:
        """How many agents each opponent of a horde plays. There is `room` for so many in all."""
        return (1,) * opponents

    @abstractmethod
    def aim(self) -> str:
        """A sentence or two for whoever plays or watches. Live play, a study and a replay show it."""

    def briefing(self, rules: GameRules, seconds: float) -> str:
        """What a study's participant reads before a match of that length."""
        return self.aim()

    def marks(self, world: World) -> Sequence[Mark]:
        """What to draw just now, for all to see. It is asked after each tick, and also before the first."""
        return ()

    def progress(self, tallies: Tallies) -> str:
        """A few words beside the clock of live play, such as "1 of 4 goals". The tallies are of one match."""
        return ""

    def summary(self, tallies: Tallies) -> str:
        """What `match` says of some matches, besides who won."""
        means = {name: metric.mean(tallies) for name, metric in self.metrics.items()}
        known = ", ".join(f"{name} {mean:.2f}" for name, mean in means.items() if mean is not None)
        return f"It lasted {tallies['seconds'].mean():.1f} s: {known}" if self.is_race() else ""

    def outcomes(self, tallies: Tallies) -> NDArray[np.int64]:
        """For each match, 1 if the team won, 0 if nobody did, and -1 if it lost."""
        return np.asarray(np.sign(net_score(tallies)), np.int64)

    def result(self, tallies: Tallies, over: bool) -> str:
        """How one match ended, for the person who played it. One that is not `over` has no winner."""
        ours, theirs = tallies["score"][0]
        if not over:
            return f"Over after {tallies['seconds'][0]:.0f} s, at {ours} : {theirs}"
        outcome = {1: "You won", 0: "A draw", -1: "You lost"}[self.outcomes(tallies)[0]]
        return f"{outcome}, {ours} : {theirs}"

    def attach(self, world: World, level: BakedMap, rules: GameRules) -> object:
        """Prepare a new world, such as by choosing places on the map. Return any arrays that it points at.

        The matches of many seeds start from this one world, so draw lots later, from `world.rng`.
        A body can reach each of `level.tables["spawns"]` and `["items"]`, which have an "x" and a "y". In
        `arena.maps.bases`, `walks` measures routes between places, and `ends_of` gives two fair ends.
        Its `@once_per_map` suits a slow search. `level.area("walls")` is all that is open, pits included.
        """
        return None

    @staticmethod
    @abstractmethod
    def spawn(world: World, agent: Agent) -> Point:
        """Where an agent starts, or comes back."""

    @staticmethod
    @abstractmethod
    def score(world: World, killer: Agent, victim: Agent) -> None:
        """At each death. The teams' points are the whole numbers `world.tally.score[team]`."""

    @staticmethod
    @abstractmethod
    def referee(world: World) -> None:
        """At the end of each tick, which lasts `world.tick_seconds`. `end_match` makes that tick the last.

        Points for anything but a death are given here. `agents(world)` includes those that are not `alive`.
        """

    @staticmethod
    @abstractmethod
    def brief(world: World, agent: Agent) -> None:
        """Add to the agent's `Observation`, before each decision.

        To give it a goal, set `agent.waypoint` and `agent.has_waypoint`. The actions `patrol` and `tour` lead
        there, and a rule with `patrol` gives way to the next once it has arrived, or has no waypoint.
        Rules can ask the `waypoint_distance`. Most shipped bots `tour`, so they go there unchanged.
        """


def metrics_of(modes: Sequence[type[Mode]]) -> dict[str, Metric]:
    """Their own. Raises ValueError if two modes, or two different metrics, share a name."""
    found: dict[str, Metric] = {}
    for mode in modes:
        if sum(other.name == mode.name for other in modes) > 1:
            raise ValueError(f"two modes are called {mode.name}. Give each a `name` of its own")
        for name, metric in mode.metrics.items():
            sharing = [other for other in modes if name in other.metrics]  # by inheritance
            if name in COMMON_METRICS or any(other.metrics[name] is not metric for other in sharing):
                raise ValueError(f"{mode.__name__}: another metric is called {name}. Rename it")
            found[name] = metric.only_in([other.name for other in sharing])
    return found


@compiled
def end_of(world: World, team: int) -> int:
    """Which end of the map it starts at, 0 or 1. The seed's parity swaps the teams."""
    return (team + world.tally.seed) % 2


@compiled
def end_match(world: World) -> None:
    world.last_tick = world.tick + 1
