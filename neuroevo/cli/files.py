"""The commands about files: export, init, bots and maps."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neuroevo import api
from neuroevo.arguments import command_line, quoted
from neuroevo.cli.options import REQUIRED, argument, changes, option, shared, switch
from neuroevo.cli.output import show, show_table
from neuroevo.storage.catalog import DEFAULT_MAP, DEFAULT_MODE, shipped_names

if TYPE_CHECKING:
    from arena import End, Map
    from neuroevo.levels.notes import Reading


@argument("bot", str, "BOT", "A shipped name, a file, a run, RUN#ID or RUN@GENERATION.")
@option(
    "out",
    Path,
    "FILE|DIR",
    "neat-python's .json, an .onnx model, one .py file, or a folder.",
    default=REQUIRED,
)
@switch("double", "Make an ONNX model of doubles, as the engine uses.")
@option("game", str, "NAME|FILE", "The game to port it to.", "the one that it was evolved for")
@switch("native", "Build the whole bot as a C library.")
@switch("godot", "Add the whole bot to the Godot project DIR.")
@option("map", str, "MAP", "Bake it into the library.", "your game answers")
@option(
    "target",
    str,
    "PLATFORM",
    "linux, windows, macos, android, ios or wasm. An addon can have several, with commas.",
    "this machine",
)
@option("name", str, "NAME", "For the library's calls, or for the addon's bot.")
@option("mode", str, "MODE", "The match that its examples come from.", "the bot's own")
def export(out: Path, godot: bool, **given: Any) -> None:
    """Take a bot to another game: its network with a guide, or all of it as a library or an addon."""
    api.export(out=out, godot=godot, **given)
    show(str(out))
    if godot:
        show("Open it in Godot's editor, or run `godot --headless --import --frame-delay 1000` in it.")
        show("Then add a NeuroevoCompanion2D or a NeuroevoCompanion3D to the companion's body.")


@argument("folder", Path, "DIR", "Where to write them.")
def init(folder: Path) -> None:
    """Write a small experiment, bot, map and game to start from."""
    starters = api.init(folder)
    show(f"Wrote {', '.join(path.name for path in starters)} in {quoted(folder)}. Try:\n")
    level, run = folder / "level.toml", folder / "evolved"
    show(command_line("maps", level, "--out", folder / "level.png"))
    show(command_line("evolve", folder / "experiment.toml", "--out", run))
    show(command_line("compare", "jude", run, f"{folder / 'scout.py'}:Scout", "--map", level))
    show(command_line("replay", run, "--as-trained"))
    game, run = ("--game", folder / "game.toml"), folder / "modern"
    show("\nOr under the rules of game.toml, a modern shooter in metres:\n")
    show(command_line("evolve", folder / "experiment.toml", *game, "--out", run))
    show(command_line("replay", run, "--as-trained"))
    game, run = ("--game", folder / "coop.toml"), folder / "guardian"
    show("\nOr against the waves of coop.toml:\n")
    show(command_line("evolve", "guardian", *game, "--set", "generations=10", "--out", run))
    show(command_line("replay", run))


@argument("name", str, "[BOT]", "A shipped name, menu, a file, a run, or RUN#ID.", default=None)
@option("mode", str, "MODE", "Whose menu to show.", DEFAULT_MODE)
def bots(name: str | None, mode: str | None) -> None:
    """List the shipped bots and what rules can use, or show one bot's rules."""
    from arena import action_rows, fact_rows, outline
    from neuroevo.config.bots import load_bot

    if name is None and mode is None:
        listed = [(each, load_bot(each).description) for each in shipped_names("bot")]
        show_table(["bot", "character"], listed)
        for headings, rows in (["fact", "meaning"], fact_rows()), (["action", "meaning"], action_rows()):
            show()
            show_table(headings, rows)
        return
    bot = api.examine_bot(name, mode)
    show(f"{bot.name}: {bot.description}".removesuffix(": "))
    show(f"Skill:   {bot.skill}" + (f"\nWeapon:  {bot.weapon}" if bot.weapon else ""))
    if bot.firepower:
        show(f"Damage:  times {bot.firepower}")
    if bot.uses_network and (network := bot.network):
        kind = "recurrent" if network.recurrent else "feed-forward"
        links = sum(len(node.links) for node in network.nodes)
        inputs = len(network.sensors.names)
        show(f"Network: {kind}, with {inputs} inputs, {len(network.nodes)} nodes and {links} links")
    if origin := bot.training:
        show(f"Made by: {origin.command}" + (f", under neuroevo {origin.version}" if origin.version else ""))
        show(f"Plays:   {origin.mode or 'any mode'}, in the game {origin.game.name}")
        show(f"Met:     {', '.join(sorted({tag.rsplit('#')[0] for tag in origin.met or ['unknown']}))}")
    if bot.script:
        show(f"Class:   {bot.script.class_name}, in {bot.script.file}")
    if bot.root:
        show()
        show_table(["rule", "when", "do"], [entry.row("  ") for entry in outline(bot)])
    if bot.terms:
        show()
        ranges = {name: f"{low:g} to {high:g}" for name, low, high in bot.ranges}
        show_table(
            ["name", "stands for", "tuned within"], [(*term, ranges.get(term[0], "")) for term in bot.terms]
        )


@argument(
    "name",
    str,
    "[MAP]",
    "A shipped name, generated-SEED, or a file: TOML, Tiled, LDtk, MovingAI, PNG or WAD.",
    default=None,
)
@shared("game")
@option("mode", str, "MODE", "If it has flags, show the bases that it would use.")
@changes("settings", "Change a setting, such as cell=32 or layers.wall=Rocks.")
@option("out", Path, "FILE.png|.toml|.wad", "Draw the map, or save it.", "NAME-map.png")
def maps(
    name: str | None, game: str | None, mode: str | None, settings: list[str] | None, out: Path | None
) -> None:
    """List the shipped maps, or check, describe and draw one."""
    if name is None and out is None and mode is None and not settings:
        listed = [(each.name, each.size, each.description) for each in api.shipped_maps(game)]
        show_table(["map", "size", "character"], listed)
        return
    level_map, reading, ends, out = api.examine_map(name or DEFAULT_MAP, settings or [], out, game, mode)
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

    rules, units = level_map.rules, level_map.rules.lengths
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
    absent = [each for each in rules.weapons if each not in [*kinds, *rules.starting_weapons]]
    if in_game and absent:
        show(f"        Nobody can get {', '.join(absent)} on this map.")


def _bases(level_map: "Map", ends: "Sequence[End]") -> str:
    from arena import NAMED_MODES

    point = level_map.rules.lengths.point
    if not ends:
        flag = next(f"--mode {name}" for name, each in NAMED_MODES.items() if each.has_flags)
        marked = " and at ".join(point(base.x, base.y) for base in level_map.bases)
        return f"marked at {marked}" if marked else f"none marked. `{flag}` shows where they are placed"
    if not level_map.bases:
        return f"placed at {' and at '.join(point(*end.base) for end in ends)}. Each team spawns at its own"
    return "marked " + ", and ".join(f"at {point(*end.base)} {_spawning(end)}" for end in ends)


def _spawning(end: "End") -> str:
    if end.spawns == [end.base]:
        return "where its team spawns"
    return f"with {len(end.spawns)} spawn{'s' * (len(end.spawns) > 1)}"
