"""Which of a network's outputs a learner leaves to chance, and which bots and networks can learn at all."""

import math
from collections import Counter
from collections.abc import Sequence

from arena import NAMES, SCORE_NAMES, Bot, Network, Op, Step

Heads = list[tuple[int, int, int]]
"""For each output: its place among a brain's, its key, and its menu, which is 0 for one that steers."""


def heads_of(bot: Bot, outputs: Sequence[str]) -> Heads:
    program = bot.program
    assert program.root
    menus = {
        rule.output: 1 + group.place
        for group in program.root.walk()
        for rule in group.children
        if rule.output
    }
    names = enumerate(NAMES + program.scores)
    return [(place, outputs.index(name), menus.get(place, 0)) for place, name in names if name in outputs]


def why_unlearnable(bot: Bot) -> str:
    """With the fix. Empty if it can learn."""
    if not (bot.uses_network and bot.program.root):
        return f'{bot.name} has no network to learn. Name the bot "menu", or set optimizer = "strategy"'
    scored = [rule for rule in bot.program.root.walk() if rule.output]
    for rule in scored:
        if _slope(rule.score) != 1:
            advice = 'Write it as `network` plus other terms, as in "network + 0.3 * acting"'
            return f"offspring cannot learn the score of {bot.labels[rule.place]}. {advice}"
    for output, count in Counter(rule.output for rule in scored).items():
        if count > 1:
            name = (NAMES + bot.program.scores)[output]
            return f"{count} rules of {bot.name} share the output {name}. Give each a name of its own"
    return ""


def check_learnable(network: Network | None) -> None:
    """Raises ValueError with advice."""
    kinds = {(node.activation, node.aggregation) for node in network.nodes} if network else set()
    if network and (network.recurrent or network.modules > 1 or kinds - {("tanh", "sum")}):
        raise ValueError(
            "offspring can learn only in a feed-forward network of one module, whose nodes sum and fire by "
            'tanh. Start from another, or set optimizer = "strategy"'
        )


def _slope(steps: Sequence[Step]) -> float:
    """Of a score in `network`, or NaN if that depends on anything."""
    stack: list[float] = []
    for op, value in steps:
        if op in (Op.NUMBER, Op.SLOT, Op.NAME):
            stack.append(op == Op.NAME and SCORE_NAMES[int(value)] == "network")
        else:
            a, b = stack[-2:]
            stack[-2:] = [
                a + b if op == Op.ADD else a - b if op == Op.SUBTRACT else math.nan if a or b else 0
            ]
    return stack[0]
