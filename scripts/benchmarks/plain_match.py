"""What a match would cost if it were written the plain way, in pymunk and neat-python.

It has the real map and the real network, but no weapons, items, routes or metrics, so it is a lower bound.
"""

import itertools
import math
import random
from typing import Any

import neat
import pymunk

from arena.bots.network import Network
from arena.sim.match import Setup

_WALLS = pymunk.ShapeFilter(mask=1)
_REACH = 9000.0
_RAYS = [pymunk.Vec2d(_REACH, 0).rotated_degrees(angle) for angle in range(0, 360, 30)]


def as_neat_python(network: Network) -> Any:
    activations, aggregations = (
        neat.activations.ActivationFunctionSet(),
        neat.aggregations.AggregationFunctionSet(),
    )
    nodes = [
        (key, activations.get(activation), aggregations.get(aggregation), bias, response, list(links))
        for key, activation, aggregation, bias, response, links in network.nodes
    ]
    kind = neat.nn.RecurrentNetwork if network.recurrent else neat.nn.FeedForwardNetwork
    inputs = [-1 - place for place in range(len(network.sensors.names))]
    return kind(inputs, list(range(len(network.output_names))), nodes)


def play_plainly(setup: Setup, seeds: range) -> None:
    for seed in seeds:
        _play_one(setup, seed)


def _play_one(setup: Setup, seed: int) -> None:
    """Everyone wanders. A bot with a network consults it while it has a clear line to an enemy."""
    rules, chance = setup.rules, random.Random(seed)
    space, bodies = _furnish(setup, chance)
    brains = [as_neat_python(bot.network) if bot.network else None for bot in setup.bots]
    ours = len(setup.team)
    for tick in range(round(setup.seconds * rules.tick_rate)):
        if tick % rules.ticks_per_decision == 0:
            places, fighting = [body.position for body in bodies], set()
            for one, other in itertools.combinations(range(len(bodies)), 2):
                if (
                    not space.segment_query_first(places[one], places[other], 0, _WALLS)
                    and one < ours <= other
                ):
                    fighting |= {one, other}
            for agent_index, (body, brain) in enumerate(zip(bodies, brains, strict=True)):
                body.velocity = (
                    rules.run_speed * chance.uniform(-1, 1),
                    rules.run_speed * chance.uniform(-1, 1),
                )
                if brain and agent_index in fighting:
                    rays = _wall_rays(space, places[agent_index])
                    brain.activate(rays + [0.0] * (len(brain.input_nodes) - len(rays)))
        space.step(1 / rules.tick_rate)


def _furnish(setup: Setup, chance: random.Random) -> tuple[pymunk.Space, list[pymunk.Body]]:
    space = pymunk.Space()
    for x, y, dx, dy in sorted(set(setup.map.grids["walls"].segments.tolist())):
        wall = pymunk.Segment(space.static_body, (x, y), (x + dx, y + dy), 1)
        wall.filter = pymunk.ShapeFilter(categories=1)
        space.add(wall)
    bodies = []
    for spawn in chance.sample(setup.map.tables["spawns"].tolist(), len(setup.bots)):
        bodies.append(body := pymunk.Body(1, math.inf))
        body.position = spawn
        circle = pymunk.Circle(body, setup.rules.radius)
        circle.filter = pymunk.ShapeFilter(categories=2)
        space.add(body, circle)
    return space, bodies


def _wall_rays(space: pymunk.Space, start: pymunk.Vec2d) -> list[float]:
    hits = [space.segment_query_first(start, start + ray, 0, _WALLS) for ray in _RAYS]
    return [hit.alpha if hit else 1.0 for hit in hits]
