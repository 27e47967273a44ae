"""Passing orders and call-outs between teammates."""

from arena.bots.messages import hear, is_order
from arena.bots.observation import Say
from arena.jit import subroutine
from arena.maps.routes import plan_to
from arena.sim.agent import Agent
from arena.sim.world import Happening, World, agents, report


@subroutine
def pass_on(world: World, speaker: Agent) -> None:
    """What is on its blackboard, whoever wrote it there. The dead hear orders too."""
    message = speaker.blackboard.message
    message.speaker, message.at = speaker.index, world.time
    report(
        world,
        Happening.MESSAGE.value,
        speaker.index,
        message.about,
        message.x,
        message.y,
        float(message.kind),
    )
    has_way = message.kind != Say.GO or plan_to(
        world.level, world.workspace.search, world.route, speaker, message.x, message.y, world.rules.radius
    )
    for agent in agents(world):
        if not speaker.contacts[agent.index].teammate:
            continue
        if not has_way:
            report(world, Happening.NO_WAY.value, speaker.index, agent.index, message.x, message.y, 0.0)
        elif agent.alive or is_order(message.kind):
            hear(agent, message)
    message.kind = Say.NOTHING.value
