"""Co-op: the team fights off waves of the game's units, and revives whoever goes down."""

import math
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray

from arena.bots.observation import NOBODY
from arena.bots.shared_rules import in_view
from arena.game_rules import MAX_TEAM, MAX_UNITS, GameRules
from arena.jit import (
    Table,
    array_of,
    assign,
    compiled,
    distance_to,
    happens,
    overlay,
    point,
    rows,
    subroutine,
    uniform,
)
from arena.maps.baked import BakedMap
from arena.maps.level import Point, in_pit
from arena.maps.sight import is_in_sight
from arena.sim.metrics.definitions import (
    Metric,
    Tallies,
    Values,
    count,
    if_paired,
    is_paired,
    of_player,
    share,
    ticks,
)
from arena.sim.modes.deathmatch import Deathmatch, opening_spawn
from arena.sim.modes.mode import Mark, end_match
from arena.sim.tally import COMPANION
from arena.sim.world import Agent, Happening, World, horde, known_to_all, report

NEAREST_ENTRANCE, FARTHEST_ENTRANCE = 700.0, 2200.0  # from the closest of the team, if the map allows
TOO_NEAR = 300.0
NEW_ENTRANCE = 0.25  # the chance that an enemy does not come in where the last did, so that they form packs
SCENT_SECONDS = 1.0  # the enemies are told this often where the team is
SECONDS_PER_WAVE = 40  # of a match's usual length, with at least one more for each enemy
HEALTH_PER_SECOND = 0.4  # a team wears a tough one down by so many of an agent's healths


class _Wave:
    pause: float
    every: float
    counts: Annotated[list[int], MAX_UNITS]


class _State:
    waves: Table[_Wave]
    entrances: Table[Point]
    entrance: Point  # the last
    under_way: bool
    due: float  # when the next enemy enters
    waiting: Annotated[list[int], MAX_UNITS]  # of this wave
    left: int  # those, and the ones on the field
    scents: Annotated[list[Point], MAX_TEAM]
    scent_due: float


class _Counts:
    cleared: int
    waves: int
    left: int  # enemies of the wave that is under way
    revives: int  # by the companion
    lost: int


_state_of, _counts_of = overlay(_State), overlay(_Counts)
_cleared, _waves, _lost = (count(_Counts, name) for name in ("cleared", "waves", "lost"))


def _won(tallies: Tallies) -> Values:
    return np.asarray((_cleared(tallies) == _waves(tallies)) & (_waves(tallies) > 0), np.int64)


class Coop(Deathmatch):
    name = "coop"
    title = "co-op against waves"
    usual_game = "horde"
    usual_partner = "casual"
    baselines = ("medic",)
    has_horde = True
    metrics: ClassVar = {
        "cleared": share("max", "Share of the waves that the team cleared.", _cleared, _waves),
        "won": share("max", "Share of the matches in which it cleared them all.", _won),
        "player_downs": Metric("min", "Times that the player went down.", of_player("deaths"), is_paired),
        "revives": Metric("max", "Times that the companion got a teammate up.", count(_Counts, "revives")),
        "player_standing": share(
            "max",
            "Share of the match for which the player was neither down nor dead.",
            of_player("ticks_alive"),
            if_paired(ticks),
        ),
    }
    headlines: ClassVar = {
        "cleared": "The most waves cleared",
        "won": "",
        "net_score": "",
        "player_downs": "The fewest downs of the player",
        "revives": "",
        "deaths": "The fewest downs of its own",
        "together": "The most time with the player",
        "player_share": "The largest share of the kills left to the player",
    }
    by_partner = "cleared", "player_downs", "player_share"
    menu = "coop-menu"
    sensors = "standard", "crowd", "threats", "rescue"
    own_actions = ("revive",)
    own_rules = "revive", "wave"
    game_can_brief = True

    def is_race(self) -> bool:
        return True

    def comes_back(self, rules: GameRules) -> bool:
        return True

    def aim(self) -> str:
        return (
            "Clear every wave together. Stand beside a teammate who is down to get them up. "
            "You lose when you are all down. The score is kills against downs."
        )

    def unfit(self, rules: GameRules) -> str:
        advice = "Name another, such as horde, or add [units] and a [[wave]] to it"
        return "" if rules.wave else f"the game {rules.name} has no waves. {advice}"

    def seconds_in(self, rules: GameRules) -> float:
        total = sum(wave.pause + SECONDS_PER_WAVE + wave.every * wave.size for wave in rules.wave)
        for name, unit in rules.units.items():
            each = max((unit.health or rules.spawn_health) / rules.spawn_health / HEALTH_PER_SECOND, 1)
            total += each * sum(wave.units.get(name, 0) for wave in rules.wave)
        return 10 * math.ceil(total / 10)

    def units_in(self, rules: GameRules, opponents: int) -> tuple[str, ...]:
        return tuple(rules.units)

    def copies_in(self, rules: GameRules, opponents: int, room: int) -> tuple[int, ...]:
        """As many as any wave has. If that is too many, they share the room, and the rest wait their turn."""
        wanted = [max(wave.units.get(name, 0) for wave in rules.wave) for name in rules.units]
        copies = [min(each, 1) for each in wanted]
        for _ in range(min(sum(wanted), room) - sum(copies)):
            shares = [has / each if each else 1 for has, each in zip(copies, wanted, strict=True)]
            copies[shares.index(min(shares))] += 1
        return tuple(copies)

    def marks(self, world: World) -> list[Mark]:
        marks = []
        for agent in known_to_all(world):
            if (left := agent.down.until - world.time) > 0:
                revived = agent.down.revived
                label = f"reviving {10 * int(10 * revived)}%" if revived else f"down: {math.ceil(left)} s"
                marks.append(Mark(label, agent.x, agent.y, world.rules.revive.reach))
        return marks

    def progress(self, tallies: Tallies) -> str:
        cleared, waves, left = _cleared(tallies)[0], _waves(tallies)[0], count(_Counts, "left")(tallies)[0]
        return f"wave {min(cleared + 1, waves)} of {waves}" + (f", {left} left" if left else "")

    def outcomes(self, tallies: Tallies) -> NDArray[np.int64]:
        """Time that runs out is a draw."""
        return np.asarray(_won(tallies) - _lost(tallies), np.int64)

    def result(self, tallies: Tallies, over: bool) -> str:
        endings = {1: "You won", 0: "Time ran out", -1: "You were overrun"}
        ending = endings[self.outcomes(tallies)[0]] if over else "Over"
        waves = f"{_cleared(tallies)[0]} of {_waves(tallies)[0]} waves cleared"
        return f"{ending} after {tallies['seconds'][0]:.0f} s, with {waves}"

    def attach(self, world: World, level: BakedMap, rules: GameRules) -> object:
        state, names = _state_of(world.mode_state), [*rules.units, *[""] * MAX_UNITS][:MAX_UNITS]
        plans = [(each.pause, each.every, [each.units.get(name, 0) for name in names]) for each in rules.wave]
        waves = array_of(_Wave, plans)
        sites = (level.tables[kind][["x", "y"]].tolist() for kind in ("spawns", "items"))
        entrances = array_of(Point, [site for each in sites for site in each])
        point(state.waves, waves)
        point(state.entrances, entrances)
        _counts_of(world.tally.counts).waves = len(waves)
        for enemy in horde(world):
            enemy.respawn_at = math.inf
        return waves, entrances

    @staticmethod
    @subroutine
    def spawn(world: World, agent: Agent) -> Point:
        """One that bled out comes back beside a teammate."""
        if not world.tick:
            return opening_spawn(world, agent)
        state = _state_of(world.mode_state)
        if agent.team:
            return _entrance(world, state)
        place = state.scents[agent.index]
        for mate in known_to_all(world):
            if mate.alive and not mate.z:
                place.x, place.y = mate.x, mate.y
        return place

    @staticmethod
    @subroutine
    def score(world: World, killer: Agent, victim: Agent) -> None:
        victim.respawn_at = math.inf
        world.tally.score[1 - victim.team] += 1
        if victim.team:
            _state_of(world.mode_state).left -= 1
        elif not in_pit(world.level, victim.x, victim.y):
            down, victim.z = victim.down, 0.0
            down.x, down.y, down.revived = victim.x, victim.y, 0.0
            down.until = world.time + world.rules.revive.bleed_out
            for mate in known_to_all(world):
                mate.messages += 1  # so that it thinks again at once

    @staticmethod
    @subroutine
    def referee(world: World) -> None:
        state, counts, standing = _state_of(world.mode_state), _counts_of(world.tally.counts), False
        for agent in known_to_all(world):
            if world.time < agent.down.until:
                _tend(world, agent, counts)
            standing |= agent.alive or agent.respawn_at < math.inf
        if state.under_way and not state.left:
            state.under_way, counts.cleared = False, counts.cleared + 1
            for agent in known_to_all(world):
                if not agent.alive and world.time >= agent.down.until:
                    agent.respawn_at = world.time
        if counts.cleared == counts.waves or not standing:
            counts.lost = counts.cleared < counts.waves
            end_match(world)
        else:
            _send_enemies(world, state, rows(state.waves)[counts.cleared])
            _leave_scents(world, state)
        counts.left = state.left

    @staticmethod
    @compiled
    def brief(world: World, agent: Agent) -> None:
        state = _state_of(world.mode_state)
        agent.standings.enemies_left = state.left
        agent.standings.wave = _counts_of(world.tally.counts).cleared + 1


@compiled
def _tend(world: World, downed: Agent, counts: _Counts) -> None:
    """A revive that is broken off starts again. Nobody bleeds out in the middle of one."""
    rules, down, helper = world.rules.revive, downed.down, NOBODY
    for mate in known_to_all(world):
        near = helper == NOBODY and mate.alive and distance_to(mate, down) <= rules.reach
        if near and is_in_sight(world.level, mate.x, mate.y, down.x, down.y):
            helper = mate.index
    if helper == NOBODY:
        down.revived = 0.0
        return
    down.until += world.tick_seconds
    down.revived += world.tick_seconds / max(rules.seconds, world.tick_seconds)
    if down.revived > 1 - 1e-9:
        downed.respawn_at = world.time
        counts.revives += helper == COMPANION
        report(world, Happening.REVIVE.value, helper, downed.index, down.x, down.y, 0.0)


@compiled
def _send_enemies(world: World, state: _State, wave: _Wave) -> None:
    if not state.under_way:
        state.under_way, state.due = True, world.time + wave.pause
        for unit in range(MAX_UNITS):
            state.waiting[unit] = wave.counts[unit]
            state.left += wave.counts[unit]
    while world.time >= state.due:
        waiting = 0
        for unit in range(MAX_UNITS):
            waiting += state.waiting[unit]
        chosen = _next_enemy(world, state) if waiting else NOBODY
        if chosen == NOBODY:
            state.due = world.time + world.tick_seconds / 2
            return
        enemy = world.agents[chosen]
        state.waiting[enemy.kind.unit - 1] -= 1
        enemy.respawn_at, state.due = world.time, state.due + wave.every
        _hunt(world, state, enemy)


@compiled
def _next_enemy(world: World, state: _State) -> int:
    """One that is off the field. Each unit's chance goes by how many of it are waiting."""
    chosen, total, tried = NOBODY, 0.0, 0
    for enemy in horde(world):
        unit = enemy.kind.unit - 1
        if not (enemy.alive or enemy.respawn_at < math.inf or tried >> unit & 1) and state.waiting[unit]:
            total, tried = total + state.waiting[unit], tried | 1 << unit
            chosen = enemy.index if happens(world.rng, state.waiting[unit] / total) else chosen
    return chosen


@compiled
def _leave_scents(world: World, state: _State) -> None:
    if world.time >= state.scent_due:
        state.scent_due = world.time + SCENT_SECONDS
        for agent in known_to_all(world):
            if agent.alive and not agent.z:
                state.scents[agent.index].x, state.scents[agent.index].y = agent.x, agent.y
        for enemy in horde(world):
            if enemy.alive:
                _hunt(world, state, enemy)


@compiled
def _hunt(world: World, state: _State, enemy: Agent) -> None:
    """Its waypoint is where the closest of the team lately stood."""
    least = math.inf
    for agent in known_to_all(world):
        if agent.alive and distance_to(enemy, state.scents[agent.index]) < least:
            least, enemy.has_waypoint = distance_to(enemy, state.scents[agent.index]), True
            assign(enemy.waypoint, state.scents[agent.index])


@compiled
def _entrance(world: World, state: _State) -> Point:
    """The first site, from a random one on, that is as good as any could be. Or else the best."""
    ideal = _fitness(True, True, NEAREST_ENTRANCE)
    if _judge(world, state.entrance) < ideal or happens(world.rng, NEW_ENTRANCE) or not state.entrance.x:
        sites, best = rows(state.entrances), -1.0
        start = int(uniform(world.rng, 0.0, float(len(sites))))
        for turn in range(len(sites)):
            site = sites[(start + turn) % len(sites)]
            if best < ideal and _judge(world, site) > best:
                best = _judge(world, site)
                assign(state.entrance, site)
    return state.entrance


@subroutine
def _judge(world: World, site: Point) -> float:
    walled, unseen, nearest = True, True, math.inf
    for agent in known_to_all(world):
        if agent.alive or world.time < agent.down.until:
            distance = distance_to(agent, site)
            nearest = min(nearest, distance)
            if is_in_sight(world.level, agent.x, agent.y, site.x, site.y):
                walled = False
                unseen = unseen and not in_view(agent, site.x - agent.x, site.y - agent.y, distance)
    return _fitness(walled, unseen, nearest)


@compiled
def _fitness(walled: bool, unseen: bool, distance: float) -> float:
    """Nobody should see it come, but that is better than to have it come at one's back."""
    well_placed = min(distance / NEAREST_ENTRANCE, FARTHEST_ENTRANCE / max(distance, 1.0), 1.0)
    return 8.0 * (distance > TOO_NEAR) + 4.0 * unseen + 2.0 * walled + well_placed
