"""A bot in plain Python. Name it as scout.py:Scout."""

from neuroevo import Command, View


class Scout:
    """Each agent gets a new instance in each match, so it can keep its own notes."""

    description = "Fights, runs ahead of its teammate, or else collects."
    skill = 5

    def decide(self, view: View) -> Command | None:
        """Called ten times a second. An action that cannot act gives None."""
        if view.enemy_visible:
            return view.act.skirmish()
        for contact in view.contacts:
            if contact.teammate and contact.ago < 3:
                (x, y), (vx, vy) = contact.position, contact.velocity
                if command := view.act.go_to(x=x + vx, y=y + vy, within=150):
                    return command
        return view.act.collect()
