"""Domain randomization: training in games that differ a little from the one described, as a real one will."""

from functools import cache
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from pydantic import BaseModel, Field

from arena import GameRules, Melee, Settings, Share
from neuroevo.seeds import stable_hash

VARIANTS = 24

Part = TypeVar("Part", bound=BaseModel)


class Variant(NamedTuple):
    rules: GameRules
    delay: float  # seconds added to every bot's reaction


class Variation(Settings):
    """With a share of 0.25, a number is from 0.8 to 1.25 times its own."""

    numbers: Share = 0  # speeds, damage, rates of fire, and units' health
    aim: Share = 0  # each weapon's error and spread
    reaction: Annotated[float, Field(ge=0, le=2)] = 0  # seconds, at most

    def __bool__(self) -> bool:
        return bool(self.numbers or self.aim or self.reaction)

    def of(self, rules: GameRules, number: int) -> Variant:
        rng = np.random.default_rng(stable_hash("variant", number))

        def varied(part: Part, share: float, *names: str, usual: BaseModel | None = None) -> Part:
            changes = {}
            for name in names:
                value, factor = getattr(part, name), 1 + share * rng.random()
                if (value := getattr(usual, name, None) if value is None else value) is not None:
                    value = value * factor if rng.random() < 0.5 else value / factor
                    changes[name] = float(np.clip(value, *_limits(type(part), name)))
            return part.model_copy(update=changes)

        weapons = {
            name: varied(
                varied(each, self.numbers, "damage", "interval", "speed"), self.aim, "aim_error", "spread"
            )
            for name, each in rules.weapons.items()
        }
        units = {
            name: varied(each, self.numbers, "health", "run_speed", usual=rules).model_copy(
                update={"melee": each.melee and varied(each.melee, self.numbers, *Melee.model_fields)}
            )
            for name, each in rules.units.items()
        }
        game = varied(rules, self.numbers, "run_speed", "acceleration")
        return Variant(
            game.model_copy(update={"weapons": weapons, "units": units}), self.reaction * rng.random()
        )


@cache
def _limits(kind: type[BaseModel], name: str) -> tuple[float, float]:
    schema = kind.model_json_schema()["properties"][name]
    number = schema.get("anyOf", [schema])[0]
    return number["minimum"], number["maximum"]
