"""What a Python bot tells its agent."""

from dataclasses import dataclass

Vector = tuple[float, float]
"""x grows to the right, and y downward."""


@dataclass(frozen=True, kw_only=True)
class Command:
    """It stands until the next decision. Vary one with `dataclasses.replace`."""

    move: Vector = (0.0, 0.0)  # a share of the run speed; a longer one is cut to 1
    face: Vector = (0.0, 0.0)  # zero faces the way that it is going
    target: int | None = None  # the `index` of someone in sight, whom the engine faces and aims at
    fire: bool = False  # with no target, straight ahead
    melee: bool = False  # a blow, in place of firing
    jump: bool = False
    weapon: str | None = None  # None picks as every bot does
    reload: bool = False  # now, besides when every bot does
    reason: str = ""  # shown in replays
