"""What a network's outputs can be. Every network has the first four, and one that it lacks reads 0."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from arena.errors import unknown
from arena.settings import ONE_OR_MANY, choice

MEANINGS = {
    "toward": "The share of the run speed toward the target; negative backs away.",
    "strafe": "The same across that line; positive is to the right.",
    "shoot": "Above 0 it fires, and otherwise holds its fire.",
    "jump": "Above 0 it jumps.",
    "to_mate": "The share of the run speed toward the teammate, added to the above.",
    "around_mate": "The same across that line.",
    "target": "Above 1/3, the enemy that its team has harmed most; below -1/3, least; else the closest.",
    "range": "It picks its weapon as if the target were this share farther; from -1 to 1.",
    "heal": "Above 0, it breaks off to fetch health, and fires back on the way.",
    "press": "While a scripted rule moves it in sight of an enemy, this much of `toward` is added to that.",
    "dodge": "The same for `strafe`. Both need a network that scores rules, since no other runs then.",
    "forward": "With `network(drive=1)`: the share of the run speed straight ahead.",
    "right": "The same to its right.",
    "turn": "With no enemy in sight, it then turns right by this much of 30 degrees.",
    "preference": "In a network of several modules, the one with the highest acts.",
}
NAMES = tuple(MEANINGS)
TOWARD, STRAFE, SHOOT, JUMP, TO_MATE, AROUND_MATE, TARGET, RANGE, HEAL = range(NAMES.index("press"))
PRESS, DODGE, FORWARD, RIGHT, TURN, PREFERENCE = range(HEAL + 1, len(NAMES))
STANDARD = NAMES[: JUMP + 1]
OPTIONAL = NAMES[JUMP + 1 : PREFERENCE]
ATTACKING = 1 << SHOOT | 1 << TARGET | 1 << RANGE  # as bits; the others move it
MAX_MODULES = 8
SCORE = "_score"
"""The name of a rule, followed by this, is the output that its score reads as `network`."""


def _check_name(given: object) -> str:
    name = str(given).strip().lower()
    if name not in NAMES and not name.endswith(SCORE):
        raise ValueError(unknown("output", str(given), NAMES))
    return name


def _check_order(names: tuple[str, ...]) -> tuple[str, ...]:
    if names[: len(STANDARD)] != STANDARD or len(set(names)) < len(names):
        raise ValueError(f"should start with {', '.join(STANDARD)}, and name each output once")
    return names


Outputs = Annotated[
    tuple[Annotated[str, BeforeValidator(_check_name), Field(max_length=66)], ...],
    AfterValidator(_check_order),
]
"""Those of one module."""

OptionalOutputs = Annotated[
    tuple[Annotated[str, choice("output", OPTIONAL)], ...],
    ONE_OR_MANY,
    Field(max_length=len(OPTIONAL)),
]
