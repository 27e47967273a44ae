from dataclasses import replace
from zlib import crc32

from neuroevo import Command

FACTS = """
health
full_health
armour
has_ammo
loaded_weapons
energy
speed
hurt_ago
hurt_by_unseen
intensity
enemy_visible
enemies_visible
enemy_distance
enemy_seen_ago
enemy_harm_by_me
enemy_harm_by_mates
mate_hit_enemy_ago
has_target
target_in_line
target_distance
melee_reach
mate_visible
mate_seen_ago
mate_speed
mate_fought_ago
mate_distance
mate_health
mate_intensity
followed
time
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
