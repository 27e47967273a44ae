"""Running a bot's rules: the first that holds, and whose action can act, gives the command."""

from arena.bots.actions import act
from arena.bots.brain import ATTACK, BY_ORDER, BY_UTILITY, MOVE, Rule, Span
from arena.bots.facts import read_fact
from arena.bots.footing import avoid_pits
from arena.bots.knowledge import best_weapon
from arena.bots.travel import shake_free
from arena.expressions import Op
from arena.jit.decorators import compiled, subroutine
from arena.jit.hooks import call
from arena.jit.maths import clamp
from arena.jit.operators import operate
from arena.jit.records import rows
from arena.sim.agent import NOBODY, NOTHING, Agent
from arena.sim.phases.life import stand_by
from arena.sim.world import World, agents

USUAL_RANGE = 600.0  # what a bot prepares for while it sees no enemy
MAX_FIREPOWER = 10.0


@subroutine
def decide(world: World) -> None:
    for agent in agents(world):
        if agent.alive and (agent.brain.rules.length or agent.brain.script.address):
            stand_by(agent)
            agent.mind.following, agent.mind.on_route = NOBODY, False
            distance = USUAL_RANGE if agent.enemy == NOBODY else agent.contacts[agent.enemy].distance
            agent.command.weapon = best_weapon(world, agent, distance)
            if agent.brain.script.address:
                call(agent.brain.script, agent.index)
            else:
                _run_rules(world, agent)
            shake_free(world, agent)
            avoid_pits(world, agent)


@compiled
def _run_rules(world: World, agent: Agent) -> None:
    """Walk the tree depth first, with the rules still to try on a stack, until both channels are given."""
    rules, pending = rows(agent.brain.rules), world.workspace.pending
    if agent.brain.firepower.end:
        agent.firepower = clamp(_evaluate(world, agent, agent.brain.firepower), 0.0, MAX_FIREPOWER)
    agent.mind.rule = agent.mind.attack_rule = NOTHING
    count, unfilled = _open_group(world, agent, rules[0], 0), MOVE | ATTACK
    while count and unfilled:
        index = pending[count - 1]
        rule = rules[index]
        pending[count - 1], count = rule.next, count - (rule.next == 0)
        channels = rule.channels & unfilled
        if not (channels and _holds(world, agent, rule)):
            continue
        if rule.action == BY_ORDER or rule.action == BY_UTILITY:
            count = _open_group(world, agent, rule, count)
        elif _act_on(world, agent, rule, channels):
            agent.mind.rule = index if channels & MOVE else agent.mind.rule
            agent.mind.attack_rule = index if channels & ATTACK else agent.mind.attack_rule
            unfilled -= channels


@compiled
def _open_group(world: World, agent: Agent, group: Rule, count: int) -> int:
    """Put a group's first rule on the stack, or all of them by score. Returns the new height."""
    if group.action == BY_UTILITY:
        return _stack_by_score(world, agent, group, count)
    world.workspace.pending[count] = group.children.start
    return count + (group.children.start < group.children.end)


@subroutine
def _stack_by_score(world: World, agent: Agent, group: Rule, bottom: int) -> int:
    pending, scores, count = world.workspace.pending, world.workspace.scores, bottom
    for child in range(group.children.end - 1, group.children.start - 1, -1):
        score = _evaluate(world, agent, rows(agent.brain.rules)[child].score)
        place, count = count, count + 1
        while place > bottom and scores[place - 1] > score:  # the best ends up on top
            pending[place], scores[place] = pending[place - 1], scores[place - 1]
            place -= 1
        pending[place], scores[place] = child, score
    return count


@compiled
def _holds(world: World, agent: Agent, rule: Rule) -> bool:
    for gate in rows(agent.brain.gates)[rule.gates.start : rule.gates.end]:
        value = read_fact(gate.fact, world, agent)
        if ((value >= gate.low) & (value <= gate.high)) != gate.inside:
            return False
    return rule.condition.start == rule.condition.end or _evaluate(world, agent, rule.condition) != 0


@compiled
def _act_on(world: World, agent: Agent, rule: Rule, channels: int) -> bool:
    """Run a rule's action, and keep only the parts of its command that are on these channels."""
    command, mind = agent.command, agent.mind
    moving = command.move_x, command.move_y, command.jump, mind.on_route
    attacking = command.target, command.fire, command.melee
    facing = command.face_x, command.face_y
    acted = bool(act(rule.action, world, agent, rule.arguments))
    if not channels & MOVE:
        command.move_x, command.move_y, command.jump, mind.on_route = moving
    if not channels & ATTACK:
        command.target, command.fire, command.melee = attacking
        if mind.attack_rule != NOTHING:
            command.face_x, command.face_y = facing
    return acted


@subroutine
def _evaluate(world: World, agent: Agent, span: Span) -> float:
    values, count = world.workspace.values, 0
    for step in rows(agent.brain.steps)[span.start : span.end]:
        if step.op == Op.NUMBER:
            values[count] = step.value
        elif step.op == Op.NAME:
            values[count] = read_fact(int(step.value), world, agent)
        else:
            count -= 2
            values[count] = operate(step.op, values[count], values[count + 1])
        count += 1
    return values[0] if count else 1.0
