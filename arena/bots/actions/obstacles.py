"""Why each action may be unable to act, in words for a replay. One that is not here always can."""

_NO_ENEMY = "it sees no enemy"
_NO_MATE = "it neither sees nor hears a teammate"
_NO_HEALTH = "it knows of no health in range that it needs"
_NO_STOP = "it has no way to any stop"
_STANDS, _SAID = "this order or an earlier rule's stands already", "it has just spoken"

OBSTACLES = {
    **dict.fromkeys(["network", "charge", "skirmish", "steer", "spare"], _NO_ENEMY),
    **dict.fromkeys(["flank", "roam"], _NO_MATE),
    **dict.fromkeys(["retreat", "seek_health"], _NO_HEALTH),
    **dict.fromkeys(["collect", "tour"], _NO_STOP),
    "chase": "it has no last place of an enemy left to search",
    "turn_to_attacker": "nobody has hit it, or it faces that way already",
    "set_target": "it perceives no enemy in range, or the closest is its target already",
    "approach": "it has no target, or is there already",
    "shoot": "it does not perceive a target, or cannot fire",
    "melee": "no target is within reach",
    "reload": "a reload would gain nothing",
    "follow": "it has lost its teammate, or is being followed and leads",
    "seek_mate": "its teammate is in sight, dead or following it, or its guess was wrong",
    "give_way": "no teammate is coming toward it",
    "hide": "it has seen no enemy, or finds no cover",
    "explore": "it has lost its teammate",
    "fetch_weapon": "it knows of no weapon in range that it lacks",
    "fetch_armour": "it knows of no armour in range that it needs",
    "restock": "nothing that it needs is worth the detour",
    "patrol": "it has no waypoint to go to",
    "pause": "it is not time to pause",
    "double_back": "it is not time to turn back",
    "go_to": "it is there already, or there is no way",
    "take_flag": "their flag is carried, or the mode has no flags",
    "carry_flag": "it does not carry their flag, or is at its base already",
    "recover_flag": "our flag is at home, or it is where it would look for that",
    "guard_base": "the mode has no flags",
    "escort_carrier": "no teammate carries their flag",
    "fight_carrier": "it sees no enemy that carries our flag",
    "obey": "it has no order, or is in place and free to fight",
    **dict.fromkeys(["investigate", "help_mate"], "it has heard no such call of late, or has been there"),
    **dict.fromkeys(["order_free", "order_follow", "order_hold"], _STANDS),
    "order_go": f"{_STANDS}, or there is no way to that point",
    **dict.fromkeys(["order_attack", "order_defend"], f"{_STANDS}, or the mode has no flags"),
    "order_hunt": f"{_NO_ENEMY}, or {_STANDS}",
    "give_orders": "it is not time for another order",
    "call_enemy": f"{_NO_ENEMY}, or {_SAID}",
    "call_hurt": _SAID,
    "call_carrier": f"it does not see the carrier, or {_SAID}",
}
