"""What the facts of flags, orders and call-outs rest on, for a port that must supply them."""

from collections.abc import Collection

from arena import (
    FLAG_FACTS,
    FRESH_SECONDS,
    HUNT_SECONDS,
    MESSAGE_FACTS,
    NEAR_FLAG,
    NEAR_PLACE,
    NEAR_SPEAKER,
    ROLE_SECONDS,
)
from neuroevo.exporting.example_match import any_among

_FLAGS = {
    "our_flag, their_flag, base": "Its own team's flag, the enemy's, and its own team's base. A flag is at "
    "home, carried, or dropped where its carrier died. Everyone is told which, and who carries it. The place "
    "of a flag is known too, but for our_flag while it is carried: that is the latest of where it was taken, "
    "where its carrier was seen or heard, and where a teammate called that carrier out.",
    "X_distance, X_ahead, X_right": "The straight distance to the place X, and the parts of the unit vector "
    "toward it that lie along the bot's facing and to the right of that.",
    "advance": "Of an agent: its straight distance from our base, over the sum of those from both bases.",
    "mate_attacks": "It starts a match at 0. At each decision with a living teammate, it moves by the "
    f"seconds of a decision / {ROLE_SECONDS:g} of the way to 1 if the closest one attacks, and else to -1.",
}
_MESSAGES = {
    "order": "The last that a teammate gave, which outlives the deaths of both. There is none while the "
    f"teammate to follow is dead, and a hunt ends with its quarry, and rests after {HUNT_SECONDS:g} s "
    "without perceiving that one.",
    "order's circle": f"Its radius is {NEAR_SPEAKER:g} around the teammate to follow, and {NEAR_PLACE:g} "
    "around the place to hold or go to, or where the quarry was last known to be. To attack, it is "
    f"{NEAR_PLACE:g} around their flag, or {NEAR_SPEAKER:g} while that is carried. To defend, it is "
    f"{NEAR_FLAG:g} around our flag, or around their base once the news of its carrier is {FRESH_SECONDS:g} "
    "s old. While the bot carries, either is around its own base.",
    "call-outs": "It keeps the last of each kind that it heard from a teammate while it lived, until the "
    "enemy or the hurt teammate that this is about dies.",
}


def team_terms(facts: Collection[str]) -> dict[str, str]:
    """Those that these facts need."""
    flags, messages = any_among(FLAG_FACTS, facts), any_among(MESSAGE_FACTS, facts)
    return (_FLAGS if flags else {}) | (_MESSAGES if messages else {})
