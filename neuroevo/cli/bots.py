"""`neuroevo bots`"""

from typing import Annotated

import typer

from neuroevo import api
from neuroevo.cli.output import show, show_table


def bots(
    name: Annotated[
        str | None, typer.Argument(metavar="[BOT]", help="A shipped name, a file, a run, or RUN#ID.")
    ] = None,
) -> None:
    """List the shipped bots and what rules can use, or show one bot's rules."""
    from arena import action_rows, fact_rows, outline

    if name is None:
        listed = [(each, bot.description) for each, bot in api.shipped_bots().items()]
        show_table(["bot", "character"], listed)
        for headings, rows in (["fact", "meaning"], fact_rows()), (["action", "meaning"], action_rows()):
            show()
            show_table(headings, rows)
        return
    bot = api.open_bot(name)
    show(f"{bot.name}: {bot.description}".removesuffix(": "))
    show(f"Skill:   {bot.skill}" + (f"\nWeapon:  {bot.weapon}" if bot.weapon else ""))
    if bot.firepower:
        show(f"Damage:  times {bot.firepower}")
    if bot.uses_network and (network := bot.network):
        kind = "recurrent" if network.recurrent else "feed-forward"
        links = sum(len(node.links) for node in network.nodes)
        inputs = len(network.sensors.names)
        show(f"Network: {kind}, with {inputs} inputs, {len(network.nodes)} nodes and {links} links")
    if origin := bot.training:
        show(f"Made by: {origin.command}" + (f", under neuroevo {origin.version}" if origin.version else ""))
        show(f"Plays:   {origin.mode or 'any mode'}, in the game {origin.game.name}")
        show(f"Met:     {', '.join(sorted({tag.rsplit('#')[0] for tag in origin.met or ['unknown']}))}")
    if bot.script:
        show(f"Class:   {bot.script.class_name}, in {bot.script.file}")
    if bot.root:
        show()
        show_table(["rule", "when", "do"], [entry.row("  ") for entry in outline(bot)])
    if bot.terms:
        show()
        ranges = {name: f"{low:g} to {high:g}" for name, low, high in bot.ranges}
        show_table(
            ["name", "stands for", "tuned within"], [(*term, ranges.get(term[0], "")) for term in bot.terms]
        )
