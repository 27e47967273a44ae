"""Matches of the companion's own: looking ahead from what it believes, and rehearsing a simulated player."""

import hashlib
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import lru_cache

import numpy as np

from arena import FIRING_SECONDS, BakedMap, Bot, Gives, Match, Rule, Setup, Vector, spawn_at
from neuroevo.contrib.activities import History, Observer, Sighting, Terrain
from neuroevo.contrib.plans import Plan
from neuroevo.contrib.situation import Body, Situation
from neuroevo.seeds import SeedSplit, first_match_seed

FIGHT = "skirmish(still=0, jump_every=10)"

_COMBAT = Rule(when="has_ammo", do=FIGHT), Rule(when="hurt_by_unseen", do="turn_to_attacker")
_FIRING_BACK = Rule(when="has_ammo", do="steer", channel="attack")

HORIZON = 4.0  # seconds
MAX_ENEMIES = 4  # the closest, which bounds the time that a decision takes
_ME, _PLAYER, _FIRST_ENEMY = 0, 1, 2
_ARRIVED = 100.0

MATCHES, SECONDS = 8, 120
_FIRST_SEED = first_match_seed(0, SeedSplit.REHEARSING)
SEEDS = range(_FIRST_SEED, _FIRST_SEED + MATCHES)

_rehearsed: deque[tuple[object, History]] = deque(maxlen=64)


def _bot(*rules: Rule) -> Bot:
    return Bot("stand-in", root=Rule(rule=rules))


ENEMY = _bot(*_COMBAT, Rule(do="chase"))
ROAMER = _bot(*_COMBAT, Rule(do="collect"))
FOLLOWER = _bot(*_COMBAT, Rule(do="follow(distance=250)"), Rule(do="collect"))


@lru_cache(maxsize=1024)
def heading_for(place: Vector, within: float, stops_to_fight: bool) -> Bot:
    travel = Rule(do=f"go_to(x={place[0]:.0f}, y={place[1]:.0f}, within={within:.0f})")
    return _bot(*_COMBAT, travel) if stops_to_fight else _bot(_FIRING_BACK, travel, *_COMBAT)


class Imagination:
    """It is given the map and the rules, and never the real match, so nothing hidden can reach it."""

    def __init__(self, setup: Setup, skill: int) -> None:
        rules = setup.rules.model_copy(update={"physics": "compiled", "respawn": False})
        team, against = (replace(ENEMY, skill=skill), ENEMY), (ENEMY,) * MAX_ENEMIES
        self._match = match = Match(Setup(setup.map, team, against, rules, HORIZON), 0)
        self._agents = match.state["agents"][0]
        self._weapons = rules.weapons
        armours = (kind.supply.absorbs for kind in rules.items.values() if kind.gives == Gives.ARMOUR)
        self._absorbs = next(armours, 0.0)  # a view does not say which kind it wears
        self._fetch_within = 0.9 * rules.pickup_reach
        for agent in match.agents:
            spawn_at(match.world, agent, 0.0, 0.0)
            agent.alive, agent.respawn_at = False, math.inf
        self._blank, self._start = match.memory.copy(), match.memory.copy()

    def outcomes(
        self, now: Situation, plans: Sequence[Plan], players_goal: Vector | None, seed: int
    ) -> list[Situation]:
        """How things stand after each plan. All are tried with the same luck."""
        match, results = self._match, []
        closest = sorted(now.enemies, key=lambda enemy: math.dist(enemy.position, now.me.position))
        imagined, distant = closest[:MAX_ENEMIES], closest[MAX_ENEMIES:]
        match.memory[:] = self._blank
        self._set_scene(now, imagined, seed)
        player = heading_for(players_goal, _ARRIVED, True) if players_goal else ENEMY
        match.agents[_PLAYER].blackboard.brain = player.brain
        self._start[:] = match.memory
        for plan in plans:
            match.memory[:] = self._start
            me = heading_for(plan.place, self._fetch_within if plan.site else _ARRIVED, not plan.site)
            match.agents[_ME].blackboard.brain = me.brain
            match.step(match.world.last_tick)
            results.append(self._read(now, distant))
        return results

    def _set_scene(self, now: Situation, enemies: Sequence[Body], seed: int) -> None:
        world, me = self._match.world, self._match.agents[_ME]
        world.tally.seed = seed
        for item in now.gone:
            world.item_back_at[item] = math.inf
        self._place(_ME, now.me, now.facing)
        me.armour, me.energy, me.weapon = now.armour, now.energy, list(self._weapons).index(now.weapon)
        me.armour_absorbs = self._absorbs
        for slot, (name, weapon) in enumerate(self._weapons.items()):
            me.owns[slot], me.ammo[slot] = name in now.ammo, now.ammo.get(name, 0)
            me.magazine[slot] = min(weapon.magazine, me.ammo[slot])
        if player := now.player:
            self._place(_PLAYER, player, _toward(player, enemies[0]) if enemies else player.velocity)
        for agent_index, enemy in enumerate(enemies, _FIRST_ENEMY):
            # a view shows no facing, so it fears the worst
            self._place(agent_index, enemy, _toward(enemy, now.me))

    def _place(self, agent_index: int, body: Body, facing: Vector) -> None:
        agent = self._match.agents[agent_index]
        history = self._agents["history"][agent_index]
        length = math.hypot(*facing)
        agent.alive, agent.health = True, body.health
        agent.face_x, agent.face_y = (facing[0] / length, facing[1] / length) if length else (1.0, 0.0)
        for name, value in zip(("x", "y", "vx", "vy"), (*body.position, *body.velocity), strict=True):
            setattr(agent, name, value)
            history[name] = value

    def _read(self, now: Situation, distant: Sequence[Body]) -> Situation:
        me = self._match.agents[_ME]
        rows = self._agents[["alive", "x", "y", "vx", "vy", "health"]][: len(self._match.agents)].tolist()
        bodies = [Body((x, y), (vx, vy), health if alive else 0.0) for alive, x, y, vx, vy, health in rows]
        # An agent counts the time for an item that it took. What the player takes is not lost to the player.
        taken = np.flatnonzero(np.asarray(me.blackboard.empty_until) > self._match.world.time).tolist()
        carried = zip(self._weapons, me.owns, me.ammo, strict=False)
        return now._replace(
            me=bodies[_ME],
            armour=float(me.armour),
            ammo={name: int(rounds) for name, owned, rounds in carried if owned},
            player=bodies[_PLAYER] if now.player else None,
            enemies=(*(enemy for enemy in bodies[_FIRST_ENEMY:] if enemy.health > 0), *distant),
            gone=now.gone.union(taken),
        )


def _toward(body: Body, other: Body) -> Vector:
    return other.position[0] - body.position[0], other.position[1] - body.position[1]


class Witness(Observer):
    """An observer that never loses sight of its agent."""

    def __init__(self, match: Match, agent_index: int) -> None:
        super().__init__(Terrain.of(match.setup))
        self._world, self._full_health = match.world, match.setup.rules.spawn_health
        names = ["alive", "x", "y", "vx", "vy", "fired_at", "health", "intensity"]
        self._body = match.state["agents"][0, agent_index : agent_index + 1][names]

    def look(self) -> None:
        alive, x, y, vx, vy, fired_at, health, intensity = self._body.item()
        if not alive:
            return self.lose()
        time = float(self._world.time)
        firing = time - fired_at < FIRING_SECONDS
        self.see(Sighting(time, (x, y), (vx, vy), firing, health / self._full_health, intensity))


def rehearse(setup: Setup, agent_index: int, player: int) -> History:
    """Nothing, if the player is a person or a Python bot. `agent_index` is the companion's."""
    if not setup.bots[player].root:
        return History()

    def cast(index: int, bot: Bot) -> Bot:
        return bot if bot.root else replace(FOLLOWER if index == agent_index else ROAMER, skill=bot.skill)

    bots, size = tuple(cast(*each) for each in enumerate(setup.bots)), len(setup.team)
    rules = setup.rules.model_copy(update={"physics": "compiled"})
    setup = replace(setup, team=bots[:size], against=bots[size:], rules=rules, seconds=SECONDS)
    # All that the outcome depends on, so that no match depends on which ones this process played before.
    parts = [getattr(setup, field.name) for field in fields(setup) if field.name != "map"]
    key = player, _digest(setup.map), parts
    for known, history in _rehearsed:
        if known == key:
            return history
    fingerprint = Terrain.of(setup).fingerprint
    history = History.of([(fingerprint, _watch(Match(setup, seed), player).episodes) for seed in SEEDS])
    _rehearsed.append((key, history))
    return history


def _watch(match: Match, player: int) -> Witness:
    witness, stride = Witness(match, player), match.setup.rules.ticks_per_decision
    while not match.over:
        match.step(stride)
        witness.look()
    return witness


def _digest(level: BakedMap) -> bytes:
    digest = hashlib.blake2b(repr(level.bounds).encode())
    for array in (*level.tables.values(), level.grids["walls"].segments, level.grids["pit_edges"].segments):
        digest.update(array.tobytes())
    return digest.digest()
