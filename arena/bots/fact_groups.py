"""The groups of inputs that are expressions over facts, so a network that has them knows what a script may.

Stored networks count on the inputs of each group, so a new input needs a new group.
"""

from typing import NamedTuple


class FactGroup(NamedTuple):
    meaning: str
    inputs: dict[str, str]  # each name's expression


_ORDERS = "follow", "hold", "go", "hunt", "attack", "defend"
_FLAG_STATES = (
    *("carrying", "mate_carrying", "their_flag_dropped"),
    *("our_flag_taken", "our_flag_dropped", "carrier_visible"),
)
_FLAG_PLACES = "our_flag", "their_flag", "base"

FACT_GROUPS = {
    "motion": FactGroup(
        "Its own speed and the enemy's, along and across the line between them, as shares of a run. "
        "Then how cramped it is to each side.",
        {
            "speed_toward": "speed_toward / 440",
            "speed_across": "speed_across / 440",
            "enemy_speed_toward": "enemy_speed_toward / 440",
            "enemy_speed_across": "enemy_speed_across / 440",
            "cramped_right": "1 - room_right / 400",
            "cramped_left": "1 - room_left / 400",
        },
    ),
    "arms": FactGroup(
        "How far the enemy is beyond its weapon's best range, its reload, and how well it is armed.",
        {
            "beyond_range": "min((enemy_distance - best_range) / 500, 2) * enemy_visible",
            "reload": "2 * reload",
            "well_armed": "weapon_rating / 2 - 1",
            "weapons": "loaded_weapons / 2 - 1",
        },
    ),
    "magazine": FactGroup(
        "How much of its magazine is spent, and whether it is reloading.",
        {"magazine_spent": "1 - magazine", "reloading": "reloading"},
    ),
    "fight": FactGroup(
        "What says whether a fight can be won: its health and armour, the enemies about, and the harm done.",
        {
            "healthy": "health / 50 - 1.5",
            "armoured": "armour / 50",
            "just_hurt": "hurt_ago < 0.5",
            "enemy_visible": "enemy_visible",
            "enemy_close": "max(1 - enemy_distance / 500, 0)",
            "outnumbered": "enemies_sensed > 1",
            "enemy_heard": "enemies_sensed > enemies_visible",
            "enemy_lately": "max(1 - enemy_seen_ago / 4, 0)",
            "enemy_facing": "enemy_facing",
            "enemy_harmed": "(enemy_harm_by_me + enemy_harm_by_mates) / 70",
        },
    ),
    "supplies": FactGroup(
        "How near it is to health, armour and a weapon that it needs and expects.",
        {f"{kind}_near": f"max(1 - {kind}_distance / 1500, 0)" for kind in ("health", "armour", "weapon")},
    ),
    "company": FactGroup(
        "Where its teammate is, how that one fares, and its claim to the enemy in sight.",
        {
            "mate_far": "min(mate_distance / 500, 3) - 1",
            "mate_close": "max(1 - mate_distance / 200, 0)",
            "mate_lost": "min(mate_seen_ago / 4, 1)",
            "mate_healthy": "mate_health / 50 - 1.5",
            "mate_moving": "mate_speed / 440",
            "mate_facing": "mate_facing",
            "mate_fighting": "mate_fought_ago < 1",
            "mate_claim": "(mate_hit_enemy_ago < 2) * (enemy_harm_by_mates - enemy_harm_by_me) / 50",
        },
    ),
    "orders": FactGroup(
        "The order that it is under, and the way to where that wants it.",
        {f"ordered_to_{kind}": f"ordered_to_{kind}" for kind in _ORDERS}
        | {"order_far": "min(order_distance / 1000, 2)"}
        | {name: name for name in ("order_ahead", "order_right")},
    ),
    "calls": FactGroup(
        "How lately a teammate called out an enemy or its own low health, and how near that was.",
        {f"{kind}_called": f"max(1 - {kind}_called_ago / 5, 0)" for kind in ("enemy", "help")}
        | {f"{kind}_called_near": f"max(1 - {kind}_called_distance / 2000, 0)" for kind in ("enemy", "help")},
    ),
    "flags": FactGroup(
        "How the two flags stand and how near they are, who is forward, and the scoreboard.",
        {name: name for name in _FLAG_STATES}
        | {f"{what}_near": f"max(1 - {what}_distance / 1500, 0)" for what in _FLAG_PLACES}
        | {
            "our_flag_lost": "min(our_flag_known_ago / 5, 1) * our_flag_taken",
            "advance": "2 * advance - 1",
            "mate_advance": "2 * mate_advance - 1",
            "mate_attacks": "mate_attacks",
            "mate_down": "mate_health == 0",
            "enemies_down": "enemies_down",
            "capture_lead": "max(min(capture_lead / 3, 1), -1)",
            "ending": "max(1 - seconds_left / 20, 0)",
        },
    ),
    "flag_bearings": FactGroup(
        "The way to each flag and to its base, for a network that steers itself.",
        {f"{what}_{way}": f"{what}_{way}" for what in _FLAG_PLACES for way in ("ahead", "right")},
    ),
}
