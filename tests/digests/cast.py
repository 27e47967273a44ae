"""Bots that use what the shipped ones may not: each action, input, output, fact and part of a `View`."""

import json
import shutil
from pathlib import Path

from released.making.release import names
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
}
NEED_A_TARGET = "approach", "shoot", "melee"
TARGETING = '[[rule]]\ndo = "set_target"\n\n'
CLOSING_IN = '[[rule]]\ndo = "approach"\n\n'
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


def write_cast() -> None:
    _write_network()
    Path("witness.py").write_text(WITNESS.format(facts="\n".join(names("bots.md", "Fact"))))
    for action in names("bots.md", "Action"):
        before = 'network = "senses.json"\n\n' if action == "network" else ""
        text = DOER.format(
            before=TARGETING if action in NEED_A_TARGET else before,
            action=f"{action}({NUMBERS[action]})" if action in NUMBERS else action,
            after=CLOSING_IN if action == "melee" else "",
        )
        Path(f"does-{action}.toml").write_text(text)


def _write_network() -> None:
    """A founder, since it is linked to its inputs at random, where evolution may ignore a whole group."""
    outputs = [name for name in names("bots.md", "Output")[4:] if name != "preference"]
    changes = settings(
        f"sensors.groups={json.dumps(names('bots.md', 'Group'))}",
        f"outputs={json.dumps(outputs)}",
        "breeding.initial_links=0.4",
        *("population=2", "generations=1", "trials=2", "finals.matches=2", "finals.report_matches=2"),
    )
    neuroevo("evolve", *changes, "--out", "founder", "--workers", 1)
    shutil.move("founder/champion.json", "senses.json")
    shutil.rmtree("founder")
