"""Staged situations: small rooms, with agents put where a test wants them."""

import functools
import math
import random
from dataclasses import replace
from types import SimpleNamespace

import shapely

from arena.bots.bot import Bot, Range
from arena.bots.facts import FACT_NAMES
from arena.bots.network import Network, Node
from arena.bots.outputs import NAMES
from arena.bots.probes import read_facts
from arena.bots.rule import Rule
from arena.bots.sensor_choice import Sensors
from arena.bots.sensors import GROUPS
from arena.game_rules import GameRules
from arena.maps.bake import bake
from arena.maps.map import Map, Site
from arena.sim.match import Match, Setup
from arena.sim.modes import NAMED_MODES
from arena.sim.phases.life import spawn_at
from neuroevo.api.values import describe_match
from neuroevo.levels.map_reader import read_map
from neuroevo.storage.catalog import find

PUPPET = Bot("puppet")  # it does whatever the test writes into its command
SIDE = 4000
WEAPON_NAMES = GameRules().weapon_names
TRUE_AIM = {
    "aim": {"unskilled": 0},
    "weapons": {name: {"spread": 0, "burst_spread": 0} for name in WEAPON_NAMES},
}


def bot(*actions, **settings):
    return Bot("test", root=Rule(rule=tuple(Rule(do=action) for action in actions)), **settings)


def modular_bot(recurrent=True, modules=3):
    """It has every sensor and output, follows by its network, and has a tuned number."""
    sensors, outputs = Sensors(groups=list(GROUPS)), NAMES
    rng, inputs = random.Random(1), range(-len(sensors.names), 0)

    def node(key, sources, bias):
        return Node(key, "tanh", "sum", bias, 1.0, tuple((each, rng.uniform(-0.6, 0.6)) for each in sources))

    hidden = range(100, 106)
    nodes = [node(key, rng.sample(inputs, 12), 0.0) for key in hidden]
    nodes += [
        node(key, [*rng.sample(hidden, 3), *rng.sample(inputs, 2)], 0.3 * (name in ("shoot", "to_mate")))
        for key, name in enumerate(outputs * modules)
    ]
    rules = Rule(when="health > least", do="network(follow=1)"), Rule(do="tour")
    network = Network(sensors, recurrent, tuple(nodes), None, outputs, modules)
    bot = Bot("modular", root=Rule(rule=rules), network=network, ranges=(Range("least", 0, 50),))
    return bot.with_numbers([100 / 7])


def room(walls=(), pits=(), items=(), radius=25, rules=None, bases=()):
    """Walls and pits are (left, top, right, bottom), and items (kind, x, y)."""
    walls, pits = (shapely.union_all([shapely.box(*box) for box in boxes]) for boxes in (walls, pits))
    spawns = Site("spawn", 100, 100), Site("spawn", SIDE - 100, SIDE - 100)
    items = tuple(Site(*item) for item in items)
    level_map = Map("room", "", shapely.box(0, 0, SIDE, SIDE).difference(walls), pits, spawns, items)
    level_map = replace(level_map, bases=tuple(Site("base", *base) for base in bases))
    return bake(level_map.in_game(GameRules(**(rules or {}))), radius)


@functools.cache
def shipped_map(name):
    return bake(read_map(find("map", name)), 25)


def at(x, y, facing=0, bot=PUPPET, **fields):
    """Facing is in degrees: 0 along x, and 90 along y, which is to the right of that."""
    return bot, x, y, facing, fields


FAR_AWAY = at(SIDE - 50, 50)
HIDDEN = at(50, SIDE - 50)  # behind an agent in the middle that faces along x, and out of its earshot
ABSENT = at(0, 0, alive=False, respawn_at=1e6)


def stage(team, against, level=None, rules=None, seed=0, mode="deathmatch"):
    bots = [tuple(placed[0] for placed in side) for side in (team, against)]
    match = Match(
        Setup(level or room(rules=rules), *bots, GameRules(**(rules or {})), 600, NAMED_MODES[mode]), seed
    )
    for agent, (_, x, y, facing, fields) in zip(match.agents, team + against, strict=True):
        spawn_at(match.world, agent, x, y)
        agent.face_x, agent.face_y = math.cos(math.radians(facing)), math.sin(math.radians(facing))
        for name, value in fields.items():
            setattr(agent, name, value)
    return match


OUR_BASE, THEIR_BASE = (500, 2000), (3500, 2000)


def stage_flags(team, against, rules=None, **ground):
    level = room(bases=[OUR_BASE, THEIR_BASE], rules=rules, **ground)
    return stage(team, against, level, rules, mode="ctf")


def put(match, agent, x, y):
    """Move an agent, and let one tick pass."""
    match.agents[agent].x, match.agents[agent].y = x, y
    match.step()


def kill(match, agent):
    match.agents[agent].health, match.agents[agent].killer = 0, agent
    match.step()


def facts(match, agent=0):
    values = read_facts(match.observation(agent), match.agents[agent].blackboard)
    return SimpleNamespace(**dict(zip(FACT_NAMES, values, strict=True)))


def wait(match, seconds):
    match.step(round(seconds * match.setup.rules.tick_rate))


def arm(agent, weapon, rounds=100):
    slot = WEAPON_NAMES.index(weapon)
    agent.owns[slot], agent.ammo[slot], agent.weapon, agent.command.weapon = 1, rounds, slot, slot


def fire_once(match, shooter, weapon):
    """One shot straight ahead, in the next tick."""
    agent = match.agents[shooter]
    arm(agent, weapon, 1)
    agent.command.fire, agent.reload = True, 0
    match.step()
    agent.command.fire = False


def acting_rule(match, agent=0):
    return match.doing(agent)


def place(agent):
    return float(agent.x), float(agent.y)


def move_of(match, agent=0):
    command = match.agents[agent].command
    return float(command.move_x), float(command.move_y)


def spec_of(**arguments):
    """The description of a match, from the arguments of `neuroevo.match`."""
    if isinstance(arguments.get("against"), str):
        arguments["against"] = arguments["against"].split(",")
    return describe_match([], **arguments)
