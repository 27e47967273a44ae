"""A person in a match: from their keys and mouse to the command that every controller sends."""

import math
from typing import NamedTuple

from arena import NOBODY, Bot, Match
from neuroevo.web.messages import Controls
from neuroevo.web.orders import Order, say

PERSON = Bot("person", "Someone at the keyboard.")
BUTTONS = "fire", "melee", "jump", "reload"


class Input(NamedTuple):
    """What a person does in one tick. Their shots go where they point, with no aim model."""

    move_x: float
    move_y: float
    face_x: float
    face_y: float
    fire: bool
    melee: bool
    jump: bool
    weapon: int
    reload: bool = False
    order: Order | None = None  # to their teammate. The rest is part of a `Command`


class Person:
    def __init__(self, match: Match, agent_index: int) -> None:
        self._match, self._agent = match, match.agents[agent_index]
        self._agent.skill.turn_cosine = -2  # a bot's skill limits its turning, but a mouse has no limit
        self._ratings = [weapon.rating for weapon in match.setup.rules.weapons.values()]
        self._owned = list(self._agent.owns)
        self._chosen: int | None = None
        self._order: Order | None = None
        self.missed_at = -math.inf  # when they last ordered an attack on an enemy, and saw none
        self.let_go()

    def let_go(self) -> None:
        self._controls = Controls()
        self._tapped: set[str] = set()

    def hold(self, controls: Controls) -> None:
        """A click or a tap counts even if it is over before the next tick."""
        self._controls = controls
        self._tapped |= {button for button in BUTTONS if getattr(controls, button)}

    def choose(self, weapon: int) -> None:
        self._chosen = weapon

    def tell(self, order: Order) -> None:
        self._order = order

    def next_input(self) -> Input:
        order, world = None, self._match.world
        if world.tick == world.next_decision:  # any earlier, and its enemy could die before it is heard
            order, self._order = self._order, None
        aim = self._controls.aim
        facing = (0.0, 0.0) if aim is None else (math.cos(aim), math.sin(aim))
        fire, melee, jump, reload = (
            button in self._tapped or getattr(self._controls, button) for button in BUTTONS
        )
        self._tapped.clear()
        return Input(*self._controls.move, *facing, fire, melee, jump, self._weapon(), reload, order)

    def give(self, given: Input) -> None:
        self._owned = list(self._agent.owns)
        self._agent.command.target = NOBODY
        for name in Input._fields[:-1]:
            setattr(self._agent.command, name, getattr(given, name))
        if (order := given.order) and not say(self._match, self._agent.index, order) and order.kind == "hunt":
            self.missed_at = float(self._match.world.time)

    def _weapon(self) -> int:
        """The chosen one; else one just picked up; else the one in hand, or the best once that is empty."""
        agent, chosen, self._chosen = self._agent, self._chosen, None
        loaded = [slot for slot, rounds in enumerate(agent.ammo) if rounds]
        new = [slot for slot in loaded if not self._owned[slot]]
        wanted = [chosen, *new, int(agent.weapon), *sorted(loaded, key=lambda slot: -self._ratings[slot])]
        return next((slot for slot in wanted if slot is not None and slot in loaded), int(agent.weapon))
