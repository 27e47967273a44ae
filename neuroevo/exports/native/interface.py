"""The library's calls that take only numbers. The header and each wrapper are written from these."""

import re
from typing import NamedTuple

# Each has its note indented below it. A ? marks a parameter that is optional.
_DECLARATIONS = """
set_player(int agent)
    The teammate that it follows and makes way for, or 0 for none. At first it is the lowest numbered.
set_unit(int agent, Unit unit)
    What another agent is: one of the game's units, or 0, as at first, for one like the bot's own.
add_agent(int agent, int team, Unit unit?)
    An agent joins the match, under any number up to the limit. It replaces one that had that number.
remove_agent(int agent)
    It has left for good. Note its death first, if it died.
reset(double time)
    When its agent spawns, or is revived. It forgets the last life, but not the items, the flags or its
    order.

add_item(Item item, double x, double y)
    With a world: an item has appeared there.
remove_item(double x, double y)
    With a world: the item there has gone for good.
note_pickup(int taker, double x, double y, double back_at)
    The item at (x, y) is gone until the time back_at. To say that one is back, give 0 for that and for the
    taker.

note_hit(double time, int attacker, int victim, double damage, double from_x, double from_y)
    damage is the health and armour lost. (from_x, from_y) is the direction from the victim to the hit's
    source. The attacker is 0 for a fall or a trap.
note_death(int victim)
    Whoever hit it last is taken for the killer.
note_down(int agent, double x, double y, double bleeds_out_at, double revived?)
    Co-op: a teammate whose death was noted lies at (x, y), and can be revived until the time bleeds_out_at.
    revived is how far that has come, from 0 to 1. Say it again when either changes. It ends once that one
    lives.
note_wave(int wave, int enemies_left)
    Co-op: the wave, from 1, and how many of its enemies are alive or yet to enter.
note_flag(double time, int team, FlagState state, int carrier?, double x?, double y?)
    Capture the flag: both flags as NEUROEVO_FLAG_HOME before the first decision, and then each change. team
    is the flag's own. The bot must find an enemy's carrier for itself.
note_score(double time, int lead, double seconds_left)
    With flags: the captures of this bot's team less the enemy's, and the time left of the match or of this
    half, which it counts down by itself. Without a limit, give 1e6.
note_half_time()
    If the teams change ends. It forgets all that was said, and expects every item to be back. Then note
    both flags at their new bases, and reset it as its agent spawns.
note_message(double time, int speaker, Say say, int about?, double x?, double y?)
    A person's order or call-out, or that in a bot's command. say is a NEUROEVO_SAY_, whose note shows which
    of about, x and y are read. A bot hears only its teammates, and while it is dead only their orders.
"""


class Parameter(NamedTuple):
    kind: str  # double, int, or the C# enum that stands for an int
    name: str
    optional: bool  # in C# and JavaScript, where it is then 0

    @property
    def whole(self) -> bool:
        return self.kind != "double"


class Function(NamedTuple):
    name: str
    parameters: list[Parameter]
    note: str

    @property
    def c_parameters(self) -> str:
        return "".join(f", {'int32_t' if each.whole else 'double'} {each.name}" for each in self.parameters)


def _declared(name: str, signature: str, note: str) -> Function:
    found = re.findall(r"(\w+) (\w+)(\??)", signature)
    parameters = [Parameter(kind, word, optional=bool(mark)) for kind, word, mark in found]
    return Function(name, parameters, " ".join(note.split()))


FUNCTIONS = [_declared(*each) for each in re.findall(r"(?m)^(\w+)\((.*)\)\n((?: .*\n)+)", _DECLARATIONS)]
