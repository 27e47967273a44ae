"""`neuroevo maps`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena import InputError
from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import DEFAULT_MAP, is_shipped, shipped

if TYPE_CHECKING:
    from arena import Map


def maps(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[MAP]", help="A shipped name, generated-SEED, or a file: TOML, Tiled, MovingAI or PNG."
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
    from neuroevo.formats.levels.load_map import load_map
    from neuroevo.formats.overwriting import sparing_inputs
    from neuroevo.formats.writing import check_new, unused_path

    if name is None and out is None and not changes:
        listed = map(load_map, shipped("map"))
        show_table(
            ["map", "size", "character"], [(each.name, each.size, each.description) for each in listed]
        )
        return
    name, changes = name or DEFAULT_MAP, changes or []
    if out:
        options.check_out_path(out, ".png", ".toml")
    with sparing_inputs("--out", out):
        level_map = load_map(name, changes=changes)
    if out and out.suffix.lower() == ".toml":  # a map is saved in order to be edited
        check_new("--out", out)
    if out is None and (changes or not is_shipped("map", name)):
        out = unused_path(Path(f"{level_map.name[:60].replace('.', '-')}-map.png"))
    _examine(level_map, out)


def _examine(level_map: "Map", out: Path | None) -> None:
    from arena import CLEARANCE, GameRules, reachable_area
    from neuroevo.formats.levels.unreachable import unreachable_parts
    from neuroevo.formats.overwriting import superseding
    from neuroevo.formats.writing import write_text
    from neuroevo.reports.colours import SIGNATURE
    from neuroevo.reports.replay.scenery import draw_map

    radius = GameRules().radius
    cut_off = unreachable_parts(level_map, radius)
    picture = out if out and out.suffix.lower() == ".png" else None
    if picture:  # first, as it is the best help with a site in the wrong place
        with superseding(picture, SIGNATURE.encode()) as draft:
            draw_map(level_map, draft, cut_off)
    try:
        reachable_area(level_map, radius)
    except InputError as error:
        raise InputError(f"{error} {picture} shows the map." if picture else str(error)) from None
    if out and not picture:
        write_text(out, level_map.toml)

    floor = level_map.floor.area
    kinds = Counter(site.kind for site in level_map.items)
    show(f"{level_map.name}: {level_map.description}".removesuffix(": "))
    show(f"Size:   {level_map.size}, of which {floor / 1e6:.2f} million square units are floor")
    show(f"Spawns: {len(level_map.spawns)}")
    show(f"Items:  {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}")
    if cut_off:
        share = sum(part.area for part in cut_off) / floor
        parts = f"{len(cut_off):,} part{'s' * (len(cut_off) > 1)} of the floor ({share:.1%} of it)"
        advice = f"A passage must be over {2 * radius * CLEARANCE:g} units wide: widen it, or raise `cell`"
        say(f"Warning: {parts} {'are' if len(cut_off) > 1 else 'is'} unreachable. {advice}.")
    if out:
        show(str(out))
