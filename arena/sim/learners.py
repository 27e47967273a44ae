"""Agents whose network is outside the match. It stops where that would run, with the inputs written out."""

from arena.bots.blackboard import Blackboard, Stage
from arena.bots.choice import choose
from arena.bots.controller import begin_decision
from arena.bots.sensors import sense
from arena.jit import assign, compiled, rows, subroutine
from arena.sim.phases.control import observe
from arena.sim.world import Agent, Learner, World, observation_of

_FIRST = 1e9  # a score that puts its rule before all others


@compiled
def take_actions(world: World) -> None:
    for learner in rows(world.learners):
        activity, action = world.agents[learner.agent].blackboard.activity, rows(learner.action)
        for place, output in enumerate(rows(learner.outputs)):
            activity[output.neuron] = action[place]


@subroutine
def show_learners(world: World) -> None:
    """Once they have looked around, or at the end."""
    for learner in rows(world.learners):
        agent, seen = world.agents[learner.agent], rows(learner.observation)
        board, over = agent.blackboard, world.tick >= world.last_tick
        lead = world.tally.score[agent.team] - world.tally.score[1 - agent.team]
        learner.reward, learner.lead = lead - learner.lead, lead
        learner.alive, learner.over = agent.alive, over
        if agent.alive:
            observe(world, agent)
            if not over and board.stage == Stage.WAITING:
                begin_decision(observation_of(agent), board, not learner.steers)
            sense(observation_of(agent), board, board.brain.senses, board.activity)
        for index in range(len(seen)):
            seen[index] = board.activity[index] if agent.alive else 0.0
        mask, is_asked = rows(learner.mask), agent.alive and not over and board.stage != Stage.MADE
        for place in range(len(mask)):
            mask[place] = is_asked and not board.brain.decides
        if is_asked and board.brain.decides:
            _try_rules(agent, learner, rows(learner.trial)[0])


@subroutine
def _try_rules(agent: Agent, learner: Learner, trial: Blackboard) -> None:
    """Only trying tells whether an action can act. Each turn puts one more rule of every menu first."""
    outputs, mask = rows(learner.outputs), rows(learner.mask)
    for turn in range(learner.longest_menu):
        assign(trial, agent.blackboard)
        for output in outputs:  # any steering that is not 0 shows where that is read
            trial.activity[output.neuron] = _FIRST * (output.turn == turn) if output.rule else 0.01
        choose(observation_of(agent), trial)
        goes_on = False
        for place, output in enumerate(outputs):
            kept = trial.kept[output.menu]
            if not output.rule:
                mask[place] |= trial.outputs_read >> output.number & 1
            elif kept.at == agent.time:  # or its last choice still stands
                mask[place] |= kept.rule == output.rule
                goes_on |= output.turn > turn
        if not goes_on:
            return
