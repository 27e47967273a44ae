"""`neuroevo maps`"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import DEFAULT_MAP

if TYPE_CHECKING:
    from arena import End, Map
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
    mode: Annotated[
        str | None,
        typer.Option(metavar="deathmatch|ctf", help="With ctf, show the bases that it would use."),
    ] = None,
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
    if name is None and out is None and mode is None and not changes:
        show_table(
            ["map", "size", "character"],
            [(each.name, each.size, each.description) for each in api.shipped_maps(game)],
        )
        return
    level_map, reading, ends, out = api.examine_map(
        name or DEFAULT_MAP, settings=changes or [], out=out, game=game, mode=mode
    )
    _describe(level_map, reading, ends, in_game=game is not None)
    if reading.layers:
        rows = [(*use[:3], reading.as_flags(use.change)) for use in reading.layers]
        show()
        show_table(["layer", "holds", "taken for", "to make it solid, or leave it out"], rows)
        show()
    if out:
        show(str(out))


def _describe(level_map: "Map", reading: "Reading", ends: "Sequence[End]", in_game: bool) -> None:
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
    show(f"Bases:  {_bases(level_map, ends)}")
    show(f"Items:  {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}")
    if placed := len(level_map.items) - len(level_map.with_own_items().items):
        show(f"        The level itself lacks {placed} of these. They are placed, and no export has them.")
    for own in dict.fromkeys(reading.replaced.values()):
        named = ", ".join(kind for kind, other in reading.replaced.items() if other == own)
        show(
            f"        {own} stands in for {named}." if own else f"        This game has nothing for {named}."
        )
    if in_game and (
        absent := [each for each in rules.weapons if each not in [*kinds, *rules.starting_weapons]]
    ):
        show(f"        Nobody can get {', '.join(absent)} on this map.")


def _bases(level_map: "Map", ends: "Sequence[End]") -> str:
    point = level_map.rules.units.point
    if not ends:
        marked = " and at ".join(point(base.x, base.y) for base in level_map.bases)
        return f"marked at {marked}" if marked else "none marked. `--mode ctf` shows where they are placed"
    if not level_map.bases:
        return f"placed at {' and at '.join(point(*end.base) for end in ends)}. Each team spawns at its own"
    return "marked " + ", and ".join(f"at {point(*end.base)} {_spawning(end)}" for end in ends)


def _spawning(end: "End") -> str:
    if end.spawns == [end.base]:
        return "where its team spawns"
    return f"with {len(end.spawns)} spawn{'s' * (len(end.spawns) > 1)}"
