"""Saying what each layer of a drawing was taken for."""

from collections import Counter
from dataclasses import dataclass, field

from neuroevo.formats.levels.names import IGNORED, Names, listed
from neuroevo.formats.levels.reading import LayerUse, naming


@dataclass(eq=False)
class Layer:
    name: str
    holds: str  # what one of its things is called
    place: str
    roles: Counter[tuple[str | None, bool]] = field(default_factory=Counter)  # and whether a tileset gave it
    names: set[str] = field(default_factory=set)  # of the kinds of thing in it
    strangers: set[str] = field(default_factory=set)  # the names of its objects that have no role


def use_of(layer: Layer, names: Names) -> LayerUse:
    if layer.holds == "picture":
        return LayerUse(layer.name, "a picture", "nothing")
    count = layer.roles.total()
    holds = f"{count:,} {layer.holds}{'s' * (count != 1)}" + (
        f": {listed(sorted(layer.names))}" * bool(layer.names)
    )
    taken = [
        f"{'nothing' if role in (None, IGNORED) else role}{' by the tileset' * by_tileset}"
        + (f" ({number:,})" if len(layer.roles) > 1 else "")
        for (role, by_tileset), number in layer.roles.most_common()
    ]
    if (None, False) in layer.roles:
        change = making_solid([layer.name], names)
    else:
        is_used = any(role != IGNORED for role, _ in layer.roles)
        change = naming(IGNORED, [*names.in_use(IGNORED), layer.name]) if is_used else ""
    strangers = f". Unknown: {listed(sorted(layer.strangers))}" * bool(layer.strangers)
    return LayerUse(layer.name, holds, (", ".join(taken) or "nothing") + strangers, change)


def making_solid(layers: list[str], names: Names) -> str:
    return naming("wall", [*names.in_use("wall"), *layers])
