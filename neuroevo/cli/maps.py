"""`neuroevo maps`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import DEFAULT_MAP

if TYPE_CHECKING:
    from arena import Map
    from neuroevo.formats.levels.reading import Reading


def maps(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[MAP]",
            help="A shipped name, generated-SEED, or a file: TOML, Tiled, LDtk, MovingAI, PNG or WAD.",
        ),
    ] = None,
    game: options.Game = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Change a setting, such as cell=32 or layers.wall=Rocks."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.png|.toml|.wad", help="Draw the map, or save it.", show_default="NAME-map.png"
        ),
    ] = None,
) -> None:
    """List the shipped maps, or check, describe and draw one."""
    if name is None and out is None and not changes:
        show_table(
            ["map", "size", "character"],
            [(each.name, each.size, each.description) for each in api.shipped_maps(game)],
        )
        return
    level_map, reading, out = api.examine_map(name or DEFAULT_MAP, settings=changes or [], out=out, game=game)
    _describe(level_map, reading, in_game=game is not None)
    if reading.layers:
        rows = [(*use[:3], reading.as_flags(use.change)) for use in reading.layers]
        show()
        show_table(["layer", "holds", "taken for", "to make it solid, or leave it out"], rows)
        show()
    if out:
        show(str(out))


def _describe(level_map: "Map", reading: "Reading", in_game: bool) -> None:
    from arena import ARENA, CLEARANCE

    rules, units = level_map.rules, level_map.rules.units
    floor, kinds = level_map.floor.area / units.scale**2, Counter(site.kind for site in level_map.items)
    size = level_map.size if units == ARENA else f"{level_map.size} {units.name}"
    area = f"{floor / 1e6:.2f} million" if units == ARENA else f"{floor:,.0f}"
    show(f"{level_map.name}: {level_map.description}".removesuffix(": "))
    show(f"Size:   {size}, of which {area} square {units.name} are floor")
    if in_game:
        width = 2 * rules.radius
        show(f"Body:   {units.show(width)} wide, so a passage must be over {units.show(width * CLEARANCE)}")
    show(f"Spawns: {len(level_map.spawns)}")
    show(f"Items:  {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}")
    for own in dict.fromkeys(reading.replaced.values()):
        named = ", ".join(kind for kind, other in reading.replaced.items() if other == own)
        show(
            f"        {own} stands in for {named}." if own else f"        This game has nothing for {named}."
        )
    if in_game and (
        absent := [each for each in rules.weapons if each not in [*kinds, *rules.starting_weapons]]
    ):
        show(f"        Nobody can get {', '.join(absent)} on this map.")
