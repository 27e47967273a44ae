"""A person in a match: from their keys and mouse to commands, and a journal of those."""

import json
import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, TypeAdapter

from arena import MAX_WEAPONS, NOBODY, Bot, Match
from neuroevo.live.messages import Controls, Order, say
from neuroevo.storage.outputs import naming_the_file, write_text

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


# A person's inputs, tick by tick. As a match is a function of them, it can go on after a crash.

_INPUTS = TypeAdapter(Input, config=ConfigDict(allow_inf_nan=False))


def read_inputs(path: Path) -> list[Input]:
    """Up to the first line that a crash tore. The file is cut there too, so that it can grow again."""
    inputs = []
    with suppress(FileNotFoundError, ValueError), path.open("rb") as file:
        for given in map(_INPUTS.validate_json, file):
            if given.weapon not in range(MAX_WEAPONS) or max(map(abs, given[:4])) > 1:
                break
            inputs.append(given)
    write_text(path, "".join(map(_line, inputs)))
    return inputs


def add_input(path: Path, given: Input) -> None:
    with naming_the_file(path), path.open("a", encoding="utf-8") as file:
        file.write(_line(given))


def _line(given: Input) -> str:
    """Without the newer fields that it does not need, so that most lines keep their first format."""
    return json.dumps(given if given.order else given[:-1] if given.reload else given[:-2]) + "\n"
