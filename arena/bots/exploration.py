"""A bot that is learning draws its choices and its steering by chance, and notes how likely each was.

Its network's outputs are the means of normal distributions, and its rules' scores the logits of a softmax.
"""

import math

from arena.bots.blackboard import Blackboard, Practice, workspace
from arena.bots.observation import NOTHING
from arena.bots.outputs import NAMES
from arena.jit import Rng, compiled, exp, rows, subroutine, uniform

FIRST_SCORE = len(NAMES)  # the outputs before it steer

# A step is a row of numbers. After the inputs, it has each of these for every output.
MEANS = 0  # what the network gave
DRAWS = 1  # for steering, the noise in standard deviations; for a score, 1 if its rule was chosen
CHANCES = 2  # for steering, 1 if it was used; for a score, its rule's chance, if there was a choice
SURPRISES = 3  # how the entropy of that choice rises with the rule's logit
BLOCKS = 4


@compiled
def is_learning(board: Blackboard) -> bool:
    return board.practice.length != 0


@compiled
def step_of(practice: Practice) -> list[float]:
    """The row that it is writing."""
    return rows(practice.steps)[practice.count * practice.width : (practice.count + 1) * practice.width]


@compiled
def block_of(practice: Practice, block: int) -> list[float]:
    first = practice.first_block + block * practice.outputs
    return step_of(practice)[first : first + practice.outputs]


@subroutine
def explore(board: Blackboard) -> None:
    """Once its network has run."""
    practice, slots, brain = rows(board.practice)[0], rows(board.brain.outputs), board.brain
    step, means, draws = step_of(practice), block_of(practice, MEANS), block_of(practice, DRAWS)
    for index in range(brain.senses.count):
        step[index] = board.activity[index]
    for index in range(practice.first_block, practice.first_block + BLOCKS * practice.outputs):
        step[index] = 0.0
    absent = brain.senses.count + brain.neurons.length - 1
    for output in range(practice.outputs):
        means[output] = board.activity[slots[output]]
        if output < FIRST_SCORE and slots[output] != absent:
            draws[output] = _normal(board.rng)
            board.activity[slots[output]] += practice.noise * draws[output]
            practice.steering |= 1 << output


@compiled
def _normal(rng: Rng) -> float:
    """Near enough, by the sum of four uniform draws."""
    total = 0.0
    for _ in range(4):
        total += uniform(rng, -1.0, 1.0)
    return total * math.sqrt(3 / 4)


@subroutine
def draw_rule(board: Blackboard, start: int, end: int, best: int) -> int:
    """One of those that are untried. If it cannot act there is another draw, which replaces this one."""
    practice, space = rows(board.practice)[0], workspace(board)
    draws, chances = block_of(practice, DRAWS), block_of(practice, CHANCES)
    surprises, untried = block_of(practice, SURPRISES), space.untried
    for rule in range(start, end):
        output = space.score_outputs[rule]
        if output:
            draws[output] = chances[output] = surprises[output] = 0.0
    if best == NOTHING:
        return NOTHING
    total = expected = 0.0
    for rule in range(start, end):
        space.odds[rule] = 0.0
        if untried[rule] > -math.inf:
            logit = (untried[rule] - untried[best]) / practice.temperature
            space.odds[rule] = exp(logit)
            total, expected = total + space.odds[rule], expected + space.odds[rule] * max(logit, -100.0)
    left, drawn = uniform(board.rng, 0.0, total), best
    for rule in range(start, end):
        if untried[rule] > -math.inf:
            drawn, left = rule if 0 <= left < space.odds[rule] else drawn, left - space.odds[rule]
            output = space.score_outputs[rule]
            if output:
                logit = max((untried[rule] - untried[best]) / practice.temperature, -100.0)
                chances[output] = space.odds[rule] / total
                surprises[output] = chances[output] * (expected / total - logit)
    if space.score_outputs[drawn]:
        draws[space.score_outputs[drawn]] = 1.0
    return drawn
