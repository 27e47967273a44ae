"""Exporting a bot's network, or the whole bot as a native library or a Godot addon."""

from dataclasses import replace
from pathlib import Path

from arena import NAMED_MODES, ModeName, bake, split_values
from neuroevo.api.values import as_bot
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_team
from neuroevo.config.calls import Name, OptionalName, as_path, check_out_path, checked, optional_text
from neuroevo.config.game import named_game
from neuroevo.config.origins import check_against_rules, game_of, mode_of
from neuroevo.exports.examples import example_setup
from neuroevo.exports.exporter import export_bot
from neuroevo.exports.native.godot import addon_folder, check_targets, write_addon
from neuroevo.exports.native.library import (
    check_buildable,
    check_folder,
    checked_name,
    earlier_files,
    native_files,
    replace_export,
)
from neuroevo.exports.native.sources import USUAL_PREFIX, Library, identifier
from neuroevo.exports.native.targets import target_named
from neuroevo.levels.map_reader import load_map
from neuroevo.progress import say
from neuroevo.storage.catalog import DEFAULT_MAP, blaming
from neuroevo.storage.outputs import check_replaceable, check_writable, sparing_inputs

SUFFIXES = ".json", ".onnx", ".py"
_FIRST_BUILD = "The first build for a platform takes up to a minute."


@checked
def export(
    bot: Name,
    out: Name,
    *,
    double: bool = False,
    game: OptionalName = None,
    native: bool = False,
    godot: bool = False,
    map: OptionalName = None,
    target: str | None = None,
    name: str | None = None,
    mode: ModeName | None = None,
) -> Path:
    """Save a bot's network as a .json, .onnx or .py file. Returns `out`.

    With `native`, that is a folder for the whole bot, as a C library for the `target` platform. Its game
    answers for the level, unless a `map` is baked in. With `godot`, it is a project, which gains an addon.
    A `name` tells a library's calls, or an addon's bot, from those of others.
    `mode` is that of the match which the examples come from. By default it is the one that the bot plays.
    """
    path, level = as_path("out", out), optional_text("map", map)
    if double and (native or godot or path.suffix.lower() != ".onnx"):
        raise Argument("double").error(f"is for .onnx alone, as {path} holds doubles anyway. Leave it out.")
    if godot and (native or level):
        raise Argument("native" if native else "map").error(
            "an addon asks Godot for the level. Leave it out."
        )
    if native:
        check_folder(path)
    elif not godot:
        for key in (key for key, given in {"map": level, "target": target, "name": name}.items() if given):
            raise Argument(key).error(f"is for {Argument('native')}. Add that.")
        check_out_path(path, *SUFFIXES)
        check_writable(path.parent)
        check_replaceable("out", path, "an export", b"using_outputs")
    with sparing_inputs("out", path):
        (loaded,) = load_team("bot", [as_bot("bot", bot)])
        played = NAMED_MODES[mode or mode_of([loaded])]
        rules = game_of([loaded], mode=played) if game is None else named_game(game)
    if game is not None or native or godot:
        check_against_rules([loaded], rules)
    mode = mode or rules.mode or played.name
    if not (native or godot):
        export_bot(loaded, rules, path, double, mode)
        return path
    check_buildable(loaded, NAMED_MODES[mode])
    library = Library(loaded, rules.model_copy(update={"physics": "compiled"}), None, godot=godot)
    if godot:
        _export_addon(library, name, target, addon_folder(path))
    else:
        _export_native(replace(library, prefix=checked_name(name or USUAL_PREFIX)), level, target, path, mode)
    return path


def _export_native(library: Library, level: str | None, target: str | None, folder: Path, mode: str) -> None:
    platform, rules = target_named(target), library.rules
    with blaming("map"):
        baked = bake(load_map(level or DEFAULT_MAP, rules=rules).with_own_items(), rules.radius)
    example = example_setup(library.bot, baked, rules, mode)
    say(f"Building {platform.file(library.prefix)}. {_FIRST_BUILD}")
    files = native_files(replace(library, level=baked if level else None), example, platform)
    replace_export(folder, files, earlier_files(folder))


def _export_addon(library: Library, name: str | None, target: str | None, folder: Path) -> None:
    platforms = list(map(target_named, split_values(target or ""))) or [target_named(None)]
    check_targets(platforms)
    own = identifier(library.bot.name).lower().lstrip("0123456789_")[:40] or "bot"
    library = replace(library, prefix=checked_name(name or own))
    say(f"Building the bot {library.prefix}, in {folder}. {_FIRST_BUILD}")
    write_addon(library, platforms, folder)
