"""`neuroevo maps`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import DEFAULT_MAP


def maps(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[MAP]",
            help="A shipped name, generated-SEED, or a file: TOML, Tiled, LDtk, MovingAI or PNG.",
        ),
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Change a setting, such as cell=32 or layers.wall=Rocks."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png|.toml", help="Draw the map, or save it.", show_default="NAME-map.png"),
    ] = None,
) -> None:
    """List the shipped maps, or check, describe and draw one."""
    if name is None and out is None and not changes:
        show_table(
            ["map", "size", "character"],
            [(each.name, each.size, each.description) for each in api.shipped_maps()],
        )
        return
    level_map, reading, out = api.examine_map(name or DEFAULT_MAP, settings=changes or [], out=out)
    floor = level_map.floor.area
    kinds = Counter(site.kind for site in level_map.items)
    show(f"{level_map.name}: {level_map.description}".removesuffix(": "))
    show(f"Size:   {level_map.size}, of which {floor / 1e6:.2f} million square units are floor")
    show(f"Spawns: {len(level_map.spawns)}")
    show(f"Items:  {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}")
    if reading.layers:
        rows = [(*use[:3], reading.as_flags(use.change)) for use in reading.layers]
        show()
        show_table(["layer", "holds", "taken for", "to make it solid, or leave it out"], rows)
        show()
    if out:
        show(str(out))
