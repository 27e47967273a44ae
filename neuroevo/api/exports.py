"""Exporting a bot's network, or the whole bot as a native library."""

from pathlib import Path

from arena import NAMED_MODES, Bot, GameRules, ModeName, bake
from neuroevo.api.values import as_team
from neuroevo.arguments import Argument
from neuroevo.config.calls import Name, OptionalName, as_path, as_text, check_out_path, checked, optional_text
from neuroevo.config.game import named_game
from neuroevo.config.origins import check_against_rules, game_of, mode_of
from neuroevo.exports.examples import example_setup
from neuroevo.exports.exporter import export_bot
from neuroevo.exports.native.library import (
    check_buildable,
    check_folder,
    native_files,
    replace_export,
    target_named,
)
from neuroevo.levels.map_reader import load_map
from neuroevo.progress import say
from neuroevo.storage.catalog import blaming
from neuroevo.storage.outputs import check_replaceable, check_writable, sparing_inputs

SUFFIXES = ".json", ".onnx", ".py"


@checked
def export(
    bot: Name,
    out: Name,
    *,
    double: bool = False,
    game: OptionalName = None,
    native: bool = False,
    map: OptionalName = None,
    target: str | None = None,
    mode: ModeName | None = None,
) -> Path:
    """Save a bot's network as a .json, .onnx or .py file. Returns `out`.

    With `native`, that is a folder for the whole bot and one `map`, as a C library for the `target` platform.
    `mode` is that of the match which the examples come from. By default it is the one that the bot plays.
    """
    path, level = as_path("out", out), optional_text("map", map)
    if double and (native or path.suffix.lower() != ".onnx"):
        raise Argument("double").error(f"is for .onnx alone, as {path} holds doubles anyway. Leave it out.")
    if native:
        check_folder(path)
    elif level or target:
        raise Argument("map" if level else "target").error(f"is for {Argument('native')}. Add that.")
    else:
        check_out_path(path, *SUFFIXES)
        check_writable(path.parent)
        check_replaceable("out", path, "an export", b"using_outputs")
    with sparing_inputs("out", path):
        loaded, *others = as_team("bot", [bot])
        played = NAMED_MODES[mode or mode_of([loaded])]
        rules = game_of([loaded], mode=played) if game is None else named_game(as_text("game", game))
    if others:
        raise Argument("bot").error("an export is of one bot. Export them one at a time.")
    if game is not None or native:
        check_against_rules([loaded], rules)
    mode = mode or rules.mode or played.name
    if native:
        _export_native(loaded, rules, level, target, path, mode)
    else:
        export_bot(loaded, rules, path, double, mode)
    return path


def _export_native(
    bot: Bot, rules: GameRules, level: str | None, target: str | None, folder: Path, mode: str
) -> None:
    platform = target_named(target)
    check_buildable(bot, NAMED_MODES[mode])
    if level is None:
        raise Argument("map").error("a library finds its way on one map. Name the one that your game has.")
    with blaming("map"):
        baked = bake(load_map(level, rules=rules).with_own_items(), rules.radius)
    setup = example_setup(bot, baked, rules.model_copy(update={"physics": "compiled"}), mode)
    say(f"Building {platform.file}. The first build for a platform takes up to a minute.")
    replace_export(folder, native_files(setup, platform))
