"""Small bots for capture the flag, which stay as they are whatever becomes of the shipped ones."""

from arena.bots.bot import Bot
from arena.bots.rule import Rule

FIRE = Rule(when="enemy_visible", do="skirmish", channel="attack")
PLAY = tuple(Rule(do=action) for action in ("carry_flag", "take_flag", "recover_flag", "escort_carrier"))
TALK = (
    Rule(do="call_carrier"),
    Rule(when="health < 60", do="call_hurt"),
    Rule(do="call_enemy"),
    Rule(when="time > 30", do="give_orders(every=2)"),
)
HEED = Rule(when="not carrying", do="obey", channel="move"), Rule(when="time > 50", do="help_mate")

# Its damage varies a little with each of these, so a fact that is off by one bit shows in its command.
_FELT = (
    *("mate_advance", "mate_attacks", "enemies_down", "capture_lead", "seconds_left / 100"),
    *(f"min({event}_ago, 9)" for event in ("our_flag_known", "enemy_called", "help_called")),
    *(f"{place}_right" for place in ("our_flag", "their_flag", "base", "order")),
)

RUNNER = Bot("runner", root=Rule(rule=(FIRE, *PLAY)))
TALKER = Bot(
    "talker", root=Rule(rule=(*TALK, FIRE, *HEED, *PLAY)), firepower=f"1 + ({' + '.join(_FELT)}) / 100"
)
