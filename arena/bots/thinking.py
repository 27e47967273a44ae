"""One run of a bot's network, from its sensors to the module that acts."""

from arena.bots.blackboard import Blackboard, raw_output, workspace
from arena.bots.neurons import activate
from arena.bots.observation import Observation
from arena.bots.outputs import PREFERENCE
from arena.bots.sensors import sense
from arena.jit import compiled, rows


@compiled
def think(me: Observation, board: Blackboard) -> None:
    brain = board.brain
    sense(me, board, brain.senses, board.activity)
    activate(brain, board.activity, workspace(board).activity)
    slots, board.module = rows(brain.outputs), 0
    for module in range(1, len(slots) // brain.output_count):
        if board.activity[slots[module * brain.output_count + PREFERENCE]] > raw_output(board, PREFERENCE):
            board.module = module
