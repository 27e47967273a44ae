"""Capture the flag: bring theirs to your base while your own is there."""

import math
from typing import Annotated, ClassVar

from arena.bots.actions.flags import FLAG_ACTIONS
from arena.bots.controller import begin_half
from arena.bots.knowledge import advance_of
from arena.bots.observation import NOBODY, Flag, FlagState
from arena.errors import InputError
from arena.game_rules import GameRules
from arena.jit import (
    Table,
    array_of,
    assign,
    compiled,
    overlay,
    point,
    rows,
    square,
    squared_length,
    subroutine,
)
from arena.maps.baked import BakedMap
from arena.maps.bases import ends_of
from arena.maps.level import Point, in_pit
from arena.maps.sight import is_in_sight
from arena.sim.metrics.definitions import Metric, count, share, team_score
from arena.sim.modes.deathmatch import safe_spawn
from arena.sim.modes.mode import Mark, Mode, end_of
from arena.sim.tally import COMPANION
from arena.sim.world import Agent, Happening, World, agents, report

_BRIEFING = (
    "Each team has a flag at its base: yours is blue, and theirs is red with a forked end. "
    "Walk over their flag to take it, and bring it to your base to score a point. "
    "That counts only while your own flag is there. Whoever dies drops the flag that they carry. "
    "Touch your own dropped flag to send it home. Kills score nothing, but the dead must wait to come back."
)
_HALVES = "At half time the teams change ends, and everyone starts again at their new base."


class _End:
    flag: Flag  # as it truly is, but for its place while it is carried, which is where it was taken
    spawns: Table[Point]


class _State:
    ends: Annotated[list[_End], 2]
    half_time: int  # the tick at which the teams change ends, or 0
    changed_ends: int


class _Counts:
    """Of team 0. The captures are its score."""

    moments: int  # ticks at which the companion was alive
    defending: int
    grabs: int
    own_grabs: int  # the companion's
    returns: int


_state_of, _counts_of = overlay(_State), overlay(_Counts)


@compiled
def _end(world: World, team: int) -> _End:
    state = _state_of(world.mode_state)
    return state.ends[end_of(world, team + state.changed_ends)]


@compiled
def flag_of(world: World, team: int) -> Flag:
    return _end(world, team).flag


def _has_halves(rules: GameRules, seconds: float) -> bool:
    return 0 < rules.ctf.half_time_from <= seconds


class CaptureTheFlag(Mode):
    name = "ctf"
    title = "capture the flag"
    usual_partner = "runner"
    usual_opponents = "runner", "keeper"
    baselines = ("filler",)
    metrics: ClassVar = {
        "captures": Metric("max", "The team's captures.", team_score),
        "returns": Metric(
            "max", "Times that the team touched its own dropped flag.", count(_Counts, "returns")
        ),
        "grabs": Metric("max", "Times that the team picked up the other flag.", count(_Counts, "grabs")),
        "own_grabs": Metric("max", "Times that the companion did.", count(_Counts, "own_grabs")),
        "defending": share(
            "max",
            "Share of the companion's life in its own half, without their flag. It is a role, not a merit.",
            count(_Counts, "defending"),
            count(_Counts, "moments"),
        ),
    }
    # A good teammate must sometimes leave the player, so its company is not among these.
    headlines: ClassVar = {
        "net_score": "The best difference in captures",
        "captures": "The most captures",
        "returns": "The most flags returned",
        "grabs": "",
        "own_grabs": "",
        "defending": "",
        "deaths": "The fewest deaths",
        "obedience": "The best obedience",
    }
    by_partner = "net_score", "defending"
    menu = "flag-menu"
    sensors = "standard", "flags", "flag_bearings"
    own_actions = tuple(action.__name__ for action in FLAG_ACTIONS)
    own_rules = ("ctf",)
    has_flags = True
    game_can_brief = True

    def aim(self) -> str:
        return "Bring their flag to our base, while our own flag is there."

    def briefing(self, rules: GameRules, seconds: float) -> str:
        return f"{_BRIEFING} {_HALVES}" if _has_halves(rules, seconds) else _BRIEFING

    def marks(self, world: World) -> list[Mark]:
        bases = ("our base", flag_of(world, 0).home), ("their base", flag_of(world, 1).home)
        return [Mark(label, at.x, at.y, owner=team, beacon=False) for team, (label, at) in enumerate(bases)]

    def attach(self, world: World, level: BakedMap, rules: GameRules) -> object:
        state, tables = _state_of(world.mode_state), []
        if _has_halves(world.rules, world.last_tick / world.rules.tick_rate):
            state.half_time = world.last_tick // 2
        ends = ends_of(level)
        if math.dist(ends[0].base, ends[1].base) <= 2 * world.rules.pickup_reach:
            problem = "its spawns are so close together that one agent could touch both flags"
            raise InputError(f"{level.name}: {problem}. Mark two bases that are farther apart.")
        for end, (base, spawns) in zip(state.ends, ends, strict=True):
            end.flag.home.x, end.flag.home.y = base
            _send_home(end.flag, 0.0)
            tables.append(array_of(Point, spawns))
            point(end.spawns, tables[-1])
        return tables

    @staticmethod
    @subroutine
    def spawn(world: World, agent: Agent) -> Point:
        """When all start at once, neither team can shun the other, so each takes its nearest spawn."""
        spawns = rows(_end(world, agent.team).spawns)
        all_start = world.tick == 0 or world.tick == _state_of(world.mode_state).half_time
        return safe_spawn(world, agent, spawns[: 1 if all_start else len(spawns)])

    @staticmethod
    @subroutine
    def score(world: World, killer: Agent, victim: Agent) -> None:
        """A death scores nothing. It costs time, and the flag."""
        victim.respawn_at += world.rules.ctf.respawn_delay
        owner = 1 - victim.team
        flag = flag_of(world, owner)
        if flag.carrier == victim.index:
            _change(world, owner, Happening.FLAG_DROPPED.value, victim)
            if in_pit(world.level, victim.x, victim.y):
                _go_home_untouched(world, owner)

    @staticmethod
    @subroutine
    def referee(world: World) -> None:
        for team in range(2):
            flag = flag_of(world, team)
            if flag.state == FlagState.DROPPED and world.time - flag.since >= world.rules.ctf.return_seconds:
                _go_home_untouched(world, team)
        for turn in range(world.agent_count):
            index = turn if world.tick % 2 else world.agent_count - 1 - turn  # ties go both ways
            agent = world.agents[index]
            if agent.alive:
                _touch_flags(world, agent)
        _measure_role(world)
        if world.tick + 1 == _state_of(world.mode_state).half_time:
            _change_ends(world)

    @staticmethod
    @subroutine
    def brief(world: World, agent: Agent) -> None:
        """Each flag's state and carrier are announced. So is its place, unless an enemy carries it."""
        assign(agent.our_flag, flag_of(world, agent.team))
        assign(agent.their_flag, flag_of(world, 1 - agent.team))
        theirs = agent.their_flag
        if theirs.carrier != NOBODY:
            theirs.x, theirs.y = world.agents[theirs.carrier].x, world.agents[theirs.carrier].y
        standings, score = agent.standings, world.tally.score
        standings.lead, standings.enemies_down = score[agent.team] - score[1 - agent.team], 0
        half_time = _state_of(world.mode_state).half_time
        until = half_time if world.tick < half_time else world.last_tick
        standings.seconds_left = (until - world.tick) * world.tick_seconds
        for other in agents(world):
            standings.enemies_down += other.team != agent.team and not other.alive
            if agent.contacts[other.index].teammate:
                agent.contacts[other.index].told.advance = advance_of(agent, other.x, other.y)


@compiled
def _touch_flags(world: World, agent: Agent) -> None:
    ours, theirs = flag_of(world, agent.team), flag_of(world, 1 - agent.team)
    counts = _counts_of(world.tally.counts)
    if ours.state == FlagState.DROPPED and _touches(world, agent, ours):
        _change(world, agent.team, Happening.FLAG_RETURNED.value, agent)
        counts.returns += agent.team == 0
    if theirs.state != FlagState.CARRIED and _touches(world, agent, theirs):
        _change(world, 1 - agent.team, Happening.FLAG_TAKEN.value, agent)
        counts.grabs += agent.team == 0
        counts.own_grabs += agent.index == COMPANION
    if theirs.carrier == agent.index and ours.state == FlagState.HOME and _touches(world, agent, ours):
        _change(world, 1 - agent.team, Happening.FLAG_CAPTURED.value, agent)
        world.tally.score[agent.team] += 1


@compiled
def _touches(world: World, agent: Agent, flag: Flag) -> bool:
    near = squared_length(flag.x - agent.x, flag.y - agent.y) <= square(world.rules.pickup_reach)
    return near and is_in_sight(world.level, agent.x, agent.y, flag.x, flag.y)


@subroutine
def _change(world: World, owner: int, what: int, agent: Agent) -> None:
    flag = flag_of(world, owner)
    report(world, what, agent.index, NOBODY, agent.x, agent.y, float(owner))
    if what == Happening.FLAG_TAKEN:
        flag.state, flag.carrier, flag.since = FlagState.CARRIED.value, agent.index, world.time
    elif what == Happening.FLAG_DROPPED:
        flag.state, flag.carrier, flag.since = FlagState.DROPPED.value, NOBODY, world.time
        flag.x, flag.y = agent.x, agent.y
    else:
        _send_home(flag, world.time)


@compiled
def _go_home_untouched(world: World, owner: int) -> None:
    flag = flag_of(world, owner)
    report(world, Happening.FLAG_RETURNED.value, NOBODY, NOBODY, flag.x, flag.y, float(owner))
    _send_home(flag, world.time)


@compiled
def _send_home(flag: Flag, time: float) -> None:
    flag.state, flag.carrier, flag.since = FlagState.HOME.value, NOBODY, time
    flag.x, flag.y = flag.home.x, flag.home.y


@subroutine
def _change_ends(world: World) -> None:
    """On most maps no two places are equally good bases. So the second half starts afresh, the other way."""
    _state_of(world.mode_state).changed_ends = 1
    report(world, Happening.HALF_TIME.value, NOBODY, NOBODY, 0.0, 0.0, 0.0)
    for team in range(2):
        _send_home(flag_of(world, team), world.time)
    world.projectile_count = 0
    for agent in agents(world):
        agent.alive, agent.respawn_at = False, world.time
        begin_half(agent, agent.blackboard)
    for item in range(world.level.items.length):
        world.item_back_at[item] = 0.0


@compiled
def _measure_role(world: World) -> None:
    companion, ours, theirs = world.agents[COMPANION], flag_of(world, 0), flag_of(world, 1)
    if companion.alive:
        from_ours = squared_length(companion.x - ours.home.x, companion.y - ours.home.y)
        in_own_half = from_ours < squared_length(companion.x - theirs.home.x, companion.y - theirs.home.y)
        counts = _counts_of(world.tally.counts)
        counts.moments += 1
        counts.defending += in_own_half and theirs.carrier != COMPANION
