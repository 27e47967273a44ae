"""Keeping the steps of a companion that is learning, with what only its critic may know."""

import math

from arena.bots.blackboard import Practice
from arena.bots.exploration import CHANCES, FIRST_SCORE, block_of, step_of
from arena.bots.observation import NOBODY
from arena.jit import assign, compiled, distance_to, length, rows, subroutine
from arena.sim.tally import COMPANION, PLAYER
from arena.sim.world import Agent, World, agents

_OF_AN_AGENT = 7
_ENEMIES = 2
SECRETS = 3 + _OF_AN_AGENT * (2 + _ENEMIES)
"""How many numbers follow the inputs in a step: the truth about the match, which lets a critic judge luck."""


@subroutine
def keep_step(world: World) -> None:
    """After the companion's decision, if anything in it was left to chance."""
    board = world.agents[COMPANION].blackboard
    practice = rows(board.practice)[0]
    used, practice.steering = board.outputs_read & practice.steering, 0
    chances, chose = block_of(practice, CHANCES), False
    for output in range(practice.outputs):
        if output < FIRST_SCORE:
            chances[output] = used >> output & 1
        else:
            chose |= chances[output] > 0
    if used or chose:
        _note_secrets(world, practice)
        tally = rows(world.past_tallies)[practice.count]
        assign(tally, world.tally)
        tally.ticks, tally.seconds = world.tick, world.time
        practice.count += 1
        for output in range(practice.outputs):  # the network may not run at the next decision
            block_of(practice, CHANCES)[output] = 0.0


@compiled
def _note_secrets(world: World, practice: Practice) -> None:
    me, first = world.agents[COMPANION], world.agents[COMPANION].blackboard.brain.senses.count
    out = step_of(practice)[first : first + SECRETS]
    left = (world.last_tick - world.tick) * world.tick_seconds
    for place in range(SECRETS):
        out[place] = 0.0
    out[0], out[1], out[2] = min(left, 30.0), min(left, 8.0), min(world.time, 10.0)
    _describe(world, me, me, out[3:])
    if world.tally.team_size > PLAYER:
        _describe(world, me, world.agents[PLAYER], out[3 + _OF_AN_AGENT :])
    taken = NOBODY
    for rank in range(_ENEMIES):
        closest, least = NOBODY, math.inf
        for other in agents(world):
            if other.team and other.alive and other.index != taken and distance_to(me, other) < least:
                closest, least = other.index, distance_to(me, other)
        if closest != NOBODY:
            _describe(world, me, world.agents[closest], out[3 + _OF_AN_AGENT * (2 + rank) :])
        taken = closest


@compiled
def _describe(world: World, me: Agent, agent: Agent, out: list[float]) -> None:
    if agent.alive:
        out[0], out[1], out[2] = 1.0, agent.health, agent.armour
        for weapon in range(agent.weapon_count):
            out[3] += agent.ammo[weapon] > 0
        out[4] = 1 / (1 + distance_to(me, agent) / 500)
        out[5], out[6] = agent.enemy != NOBODY, length(agent.vx, agent.vy)
