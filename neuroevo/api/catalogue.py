"""Looking at bots and maps, and writing files to start from."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena import (
    ARENA,
    CLEARANCE,
    NAMED_MODES,
    Bot,
    End,
    InputError,
    Map,
    ModeName,
    bake,
    ends_of,
    reachable_area,
    write_layout,
)
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.calls import check_out_path, checked
from neuroevo.config.game import named_game
from neuroevo.levels.map_reader import examine, examine_rival, load_map
from neuroevo.levels.notes import Reading
from neuroevo.levels.sites import unreachable_parts
from neuroevo.levels.wad_writer import check_convertible, check_installed, write_wad
from neuroevo.progress import say
from neuroevo.reports.colours import SIGNATURE
from neuroevo.storage.catalog import CONFIGS, DEFAULT_MODE, is_shipped, shipped
from neuroevo.storage.outputs import (
    check_new,
    check_writable,
    drafting,
    sparing_inputs,
    superseding,
    unused_path,
    write_bytes,
    write_text,
)


class Examined(NamedTuple):
    map: Map
    reading: Reading
    ends: Sequence[End]  # those that the mode would use, if it has flags
    out: Path | None  # the file that was written


@checked
def examine_bot(name: str | None, mode: ModeName | None) -> Bot:
    """Any that an experiment can evolve. With no name, the mode's menu."""
    from neuroevo.search.menus import MENU, menu_of  # maps should not wait for neat-python

    if name is None or name.strip().lower() == MENU:
        name, _ = menu_of(NAMED_MODES[mode or DEFAULT_MODE])
    elif mode:
        raise Argument("mode").error(f"chooses a {MENU}, and {name} is the same in every mode. Leave it out.")
    return load_bot(name, to_evolve=True)


def shipped_maps(game: str | None = None) -> list[Map]:
    rules = named_game(game)
    return [load_map(name, rules=rules) for name in shipped("map")]


@checked
def examine_map(
    name: str, settings: Sequence[str], out: Path | None, game: str | None, mode: ModeName | None
) -> Examined:
    """Check a map, and draw or save it."""
    from neuroevo.reports.replay.scenery import draw_beside, draw_map  # matplotlib is slow to load

    if out:
        check_out_path(out, ".png", ".toml", ".wad")
    with sparing_inputs("out", out):
        rules = named_game(game)
        level_map, reading = examine(name, settings, rules)
    if out and out.suffix.lower() != ".png":  # a map is saved in order to be edited
        check_new("out", out)
    has_flags = NAMED_MODES[mode or DEFAULT_MODE].has_flags
    if out is None and (settings or has_flags or not is_shipped("map", name)):
        out = unused_path(Path(f"{level_map.name[:60].replace('.', '-')}-map.png"))
    radius, units = rules.radius, rules.lengths
    cut_off = unreachable_parts(level_map, radius)
    picture = out if out and out.suffix.lower() == ".png" else None
    ends: Sequence[End] = ()
    problem = ""
    try:
        reachable_area(level_map, radius)
        ends = ends_of(bake(level_map, radius)) if has_flags else ()
    except InputError as error:
        problem = str(error)
    if picture:  # even then, as it is the best help with a site in the wrong place
        with superseding(picture, SIGNATURE.encode()) as draft:
            draw_map(level_map, draft, cut_off, reading.unused, reading.dropped, ends)
            if reading.rival and (rival := examine_rival(name, settings, rules, reading.rival)):
                other, its = rival
                draw_beside(other, draft, unreachable_parts(other, radius), its.unused, its.dropped)
    if problem:
        raise InputError(f"{problem} {picture} shows the map." if picture else problem)
    if out and out.suffix.lower() == ".wad":
        check_installed(out, "omgifol")
        check_convertible(level_map)
        with drafting(out) as draft:
            write_wad(draft, level_map.with_own_items())
    elif out and not picture:
        labels = level_map.description, level_map.held_out
        write_text(out, level_map.toml if units == ARENA else write_layout(reading.layout, *labels, units))
    if cut_off:
        share = sum(part.area for part in cut_off) / level_map.floor.area
        parts = f"{len(cut_off):,} part{'s' * (len(cut_off) > 1)} of the floor ({share:.1%} of it)"
        least = units.show(2 * radius * CLEARANCE)
        advice = f"A passage must be over {least} wide: widen it, raise `cell`, or lower `radius`"
        say(f"Warning: {parts} {'are' if len(cut_off) > 1 else 'is'} unreachable. {advice}.")
    for what, change in reading.doubts + reading.doubts_of_bases:
        say(
            f"Warning: {what}." + (f" To change or settle that: {reading.as_flags(change)}" if change else "")
        )
    return Examined(level_map, reading, ends, out)


def init(folder: Path) -> list[Path]:
    """Returns the files that it wrote."""
    starters = {folder / file.name: file for file in sorted((CONFIGS / "starter").glob("*.*"))}
    check_writable(folder)
    if taken := next(filter(os.path.lexists, starters), None):
        raise InputError(f"{taken}: already exists, and is never overwritten. Name another folder.")
    for path, starter in starters.items():
        write_bytes(path, starter.read_bytes())
    return list(starters)
