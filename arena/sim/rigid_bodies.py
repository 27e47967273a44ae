"""The second physics: pymunk moves the bodies and casts the wall sensors. All other rules are shared."""

import math
from typing import Any

import numpy as np
import pymunk
from numpy.typing import NDArray

from arena.jit import records
from arena.maps.baked import BakedMap
from arena.maps.segments import FAR
from arena.sim.world import World

WALL_THICKNESS = 0.05  # a ray misses a wall that has none, where two meet
FINER = 2  # times the engine's own steps: pymunk lets a body into a wall, and then pushes it out
_WALLS, _BODIES, _FEET = 1, 2, 4
_WALL, _DEAD = pymunk.ShapeFilter(categories=_WALLS), pymunk.ShapeFilter(categories=0)
_LIVING = pymunk.ShapeFilter(categories=_BODIES)
_AMONG_BODIES = pymunk.ShapeFilter(categories=_BODIES, mask=_BODIES)
_AMONG_WALLS = pymunk.ShapeFilter(categories=_FEET, mask=_WALLS)
_RAY = pymunk.ShapeFilter(mask=_WALLS)


class RigidBodies:
    """The world stays the truth: each tick hands the bodies to pymunk, and takes them back."""

    def __init__(self, baked: BakedMap, state: NDArray[Any]) -> None:
        world = records(state, World)[0]
        self._agents, self._workspace = state["agents"][0, : world.agent_count], state["workspace"][0]
        self._steps = FINER * int(world.substeps)
        self._seconds = float(world.tick_seconds) / self._steps
        self._longest_ray = math.dist(baked.bounds[:2], baked.bounds[2:])

        self._space = space = pymunk.Space()  # a copied space would not act as its original does
        space.collision_slop, space.collision_bias = 0.1, 0  # an overlap is undone in one step
        for x, y, dx, dy in np.unique(baked.grids["walls"].segments).tolist():
            wall = pymunk.Segment(space.static_body, (x, y), (x + dx, y + dy), WALL_THICKNESS)
            wall.filter = _WALL
            space.add(wall)
        self._bodies = [pymunk.Body(1, math.inf) for _ in self._agents]
        self._circles: list[tuple[pymunk.Shape, int, pymunk.ShapeFilter]] = []
        for index, own in enumerate(self._agents["kind"]["radius"].tolist()):
            # Walls take a unit for the usual size.
            odd = [(baked.radius, _AMONG_WALLS), (own, _AMONG_BODIES)]
            for radius, living in [(own, _LIVING)] if own == baked.radius else odd:
                self._circles.append((pymunk.Circle(self._bodies[index], radius), index, living))
        self._seats = {circle: index for circle, index, _ in self._circles}
        space.add(*self._bodies, *self._seats)

    def move(self, _: int) -> None:
        motions = self._agents[["alive", "x", "y", "vx", "vy"]].tolist()
        for body, (_alive, x, y, vx, vy) in zip(self._bodies, motions, strict=True):
            body.position, body.velocity = (x, y), (vx, vy)
        for circle, index, living in self._circles:
            circle.filter = living if motions[index][0] else _DEAD
        for _ in range(self._steps):
            self._space.step(self._seconds)
        moved = self._agents[["x", "y", "vx", "vy"]]
        for agent_index, (body, (alive, *_before)) in enumerate(zip(self._bodies, motions, strict=True)):
            if alive:
                moved[agent_index] = *body.position, *body.velocity
                body.each_arbiter(self._note_contact, agent_index)

    def cast_rays(self, agent_index: int) -> None:
        fan, (x, y) = self._workspace["fan"], self._agents[["x", "y"]][agent_index].item()
        count, longest = fan["count"], self._longest_ray
        ways = zip(fan["dxs"][:count].tolist(), fan["dys"][:count].tolist(), strict=True)
        hits = [
            self._space.segment_query_first((x, y), (x + longest * dx, y + longest * dy), 0, _RAY)
            for dx, dy in ways
        ]
        fan["reaches"][:count] = [hit.alpha * longest if hit else FAR for hit in hits]

    def _note_contact(self, arbiter: pymunk.Arbiter, agent_index: int) -> None:
        other = self._seats.get(arbiter.shapes[1])
        if other is None:
            self._agents["touching_wall"][agent_index] = True
        else:
            self._agents["touching"][agent_index] |= np.int64(1) << other
