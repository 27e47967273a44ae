"""Bots that use what the shipped ones may not: each action, input, output, fact and part of a `View`."""

import json
import shutil
from pathlib import Path

from released.surface import neuroevo, settings

NUMBERS = {
    "network": "follow=1, skirmish=0.3",
    "steer": "toward=0.4, strafe=-0.7, jump=1",
    "follow": "distance=200, lead=1, aside=80",
    "go_to": "x=3000, y=1200",
    "drive": "forward=1, right=0.3, turn=0.2, shoot=1",
    "hold": "seconds=5",
    "pause": "every=2",
    "tour": "by_need=1",
    "order_go": "x=2250, y=1450",
    "give_orders": "every=2",
}
NEED_A_HILL = ("waypoint_distance",)  # constant in the witness's deathmatch, so `king` uses it instead
NEED_A_TARGET = "approach", "shoot", "melee"
TARGETING = '[[rule]]\ndo = "set_target"\n\n'
AFTER = {"melee": '[[rule]]\ndo = "approach"\n\n', "carry_flag": '[[rule]]\ndo = "take_flag"\n\n'}
DOER = """\
{before}[[rule]]
name = "tried"
when = "time % 8 < 6"
do = "{action}"

{after}[[rule]]
when = "enemy_visible"
do = "skirmish"

[[rule]]
do = "collect"
"""
WITNESS = '''\
from dataclasses import replace
from zlib import crc32

from neuroevo import Command

FACTS = """
{facts}
""".split()  # noqa: SIM905


class Witness:
    """It jumps by a checksum of all that it is shown, so its match changes if any of that does."""

    def decide(self, view):
        shown = [getattr(view, fact) for fact in FACTS]
        shown += [*view.position, *view.velocity, *view.facing, *view.sensors, *view.ammo.values()]
        shown += [view.sees((1000, 1000)), view.random.random(), *(site.expected for site in view.items)]
        for each in view.contacts:
            shown += [each.index, each.teammate, each.seen, each.ago, each.firing]
            shown += [*each.position, *each.velocity]
        command = view.act.set_target() or view.act.skirmish() or view.act.collect() or Command()
        return replace(command, jump=crc32(repr([float(each) for each in shown]).encode()) % 8 == 0)
'''


def write_cast(actions: list[str], facts: list[str], network: Path) -> None:
    """Into the working folder. The bot `does-ACTION` has that action in its rule `tried`."""
    shutil.copy(network, "senses.json")
    neuroevo("init", "starter")
    shown = [fact for fact in facts if fact not in NEED_A_HILL]
    Path("witness.py").write_text(WITNESS.format(facts="\n".join(shown)))
    for action in actions:
        before = 'network = "senses.json"\n\n' if action == "network" else ""
        text = DOER.format(
            before=TARGETING if action in NEED_A_TARGET else before,
            action=f"{action}({NUMBERS[action]})" if action in NUMBERS else action,
            after=AFTER.get(action, ""),
        )
        Path(f"does-{action}.toml").write_text(text)


def write_network(groups: list[str], outputs: list[str], out: Path) -> None:
    """A founder, since it is linked to its inputs at random, where evolution may ignore a whole group."""
    changes = settings(
        f"sensors.groups={json.dumps(groups)}",
        f"outputs={json.dumps(outputs)}",
        "breeding.initial_links=0.2",
        *("population=2", "generations=1", "trials=2", "finals.matches=2", "finals.report_matches=2"),
    )
    neuroevo("evolve", "quick", *changes, "--out", "founder", "--workers", 1)
    shutil.move("founder/champion.json", out)
