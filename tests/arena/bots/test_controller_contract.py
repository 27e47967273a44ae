"""What a game counts on, of every kind of bot: it decides from its observation alone."""

import numpy as np
import pytest

from arena.bots.bot import Bot
from arena.bots.controller import decide
from arena.bots.script import Script
from arena.jit import layout
from arena.sim.match import Match, Setup
from arena.sim.world import World
from neuroevo.config.bots import load_bot
from staging import modular_bot, shipped_map

SOURCE = """
class Fighter:
    def decide(self, view):
        return view.act.skirmish() or view.act.follow() or view.act.collect()
"""
KINDS = {
    "rules": lambda: load_bot("veteran"),
    "utility": lambda: load_bot("utility"),
    "tuned": lambda: load_bot("companion"),
    "every sensor": modular_bot,
    "python": lambda: Bot("fighter", script=Script(SOURCE, "Fighter", "<fighter>")),
    "built in": lambda: load_bot("mimic"),
}
MOMENTS = 40, 160, 280


@pytest.fixture(params=KINDS.values(), ids=KINDS)
def before_decision(request):
    """Makes a match in which the companion has looked around, and is about to decide."""
    native = load_bot("native")
    setup = Setup(shipped_map("courtyard"), (request.param(), native), (native, native), seconds=20)

    def make(tick):
        # Unused seats otherwise hold junk, and a NaN there would differ from itself.
        match = Match(setup, seed=2, room=np.zeros(layout(World).itemsize, np.uint8))
        match.step(tick, then_look=True)
        return match

    return make


def command_of(match):
    match.step()
    return match.agents[0].blackboard.command.item()


def test_what_it_is_not_shown_makes_no_difference(before_decision):
    commands = []
    for tick in MOMENTS:
        plain, changed = before_decision(tick), before_decision(tick)
        for enemy in changed.agents[2:]:
            enemy.x, enemy.y, enemy.vx, enemy.health, enemy.weapon = 200, 1200, 99, 1, 3
        changed.world.tally.score[1] = 50
        commands.append(command_of(plain))
        assert command_of(changed) == commands[-1]
    assert len(set(commands)) > 1


def test_it_changes_nothing_but_its_blackboard(before_decision):
    match = before_decision(MOMENTS[1])
    me, board = match.observation(0), match.agents[0].blackboard
    before = match.state.view(np.uint8).copy().view(match.state.dtype)
    command = decide(me, board)
    assert np.isfinite(command.item()).all()
    before["agents"]["blackboard"][0, 0] = board
    for field in "tally", "rng", "item_back_at", "agents":
        assert (before[field] == match.state[field]).all(), field
