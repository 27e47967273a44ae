"""`neuroevo maps`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from neuroevo.catalog import DEFAULT_MAP, find, shipped
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table


def maps(
    name: Annotated[str | None, typer.Argument(metavar="[MAP]", help="A shipped name or a file.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the map.")] = None,
) -> None:
    """List the shipped maps, or check and describe one."""
    from arena.levels.reader import read_map
    from arena.maps.bake import reachable_area
    from arena.rules import Rules

    if name is None and out is None:
        listed = map(read_map, shipped("map").values())
        show_table(
            ["map", "size", "character"], [(each.name, each.size, each.description) for each in listed]
        )
        return
    if out:
        options.check_picture_path(out, ".png")
    level_map = read_map(find("map", name or DEFAULT_MAP))
    reachable_area(level_map, Rules().radius)
    items = ", ".join(
        f"{count} {kind}" for kind, count in Counter(site.kind for site in level_map.items).items()
    )
    show(f"{level_map.name}: {level_map.description}".removesuffix(": "))
    show(
        f"Size:   {level_map.size}, of which {level_map.floor.area / 1e6:.2f} million square units are floor"
    )
    show(f"Spawns: {len(level_map.spawns)}\nItems:  {items or 'none'}")
    if out:
        from arena.replay.scenery import draw_map

        draw_map(level_map, out)
        show(str(out))
