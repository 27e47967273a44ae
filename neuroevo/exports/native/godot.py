"""The Godot addon: the nodes' scripts, which all bots share, and a folder with the extension of each bot."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from neuroevo.arguments import Argument
from neuroevo.exports.native.library import replace_export
from neuroevo.exports.native.sources import MARK, Library
from neuroevo.exports.native.targets import TARGETS, Target
from neuroevo.storage.outputs import check_unlinked, check_writable, has_mark, unused_path, write_bytes

SCRIPTS = Path(__file__).with_name("addon")

log = logging.getLogger(__name__)


def addon_folder(out: Path) -> Path:
    """`out` is a project, or the place of the addon in one."""
    folder = out if out.resolve().parent.name == "addons" else out / "addons" / "neuroevo"
    folder = out / "neuroevo" if out.resolve().name == "addons" else folder
    check_unlinked(out, folder)
    check_writable(folder)
    return folder


def check_targets(targets: Sequence[Target]) -> None:
    if not all(target.in_godot for target in targets):
        names = ", ".join(name for name, target in TARGETS.items() if target.in_godot)
        raise Argument("target").error(f"a Godot addon can be built only for {names}.")


def write_addon(library: Library, targets: Sequence[Target], folder: Path) -> None:
    """Other bots there stay. So does a script that a user has changed, as a backup."""
    own, extension = folder / "bots" / library.prefix, f"{library.prefix}.gdextension"
    check_unlinked(folder, own)
    files = {_file(library, each): library.build(each)[each.file(library.prefix)] for each in targets}
    libraries = {each.in_godot: _file(library, each) for each in targets}
    files[extension] = library.render("bot.gdextension", libraries=libraries)
    names = [extension, *(_file(library, each) for each in TARGETS.values())]
    ours = has_mark(own / extension, MARK.encode())
    replace_export(own, files, [name for name in names if ours and (own / name).is_file()])
    scripts = {path.name: path.read_bytes() for path in SCRIPTS.glob("*.gd")}
    scripts["layout.gd"] = library.render("layout.gd")
    for name, text in scripts.items():
        if not _holds(path := folder / name, text):
            if os.path.lexists(path):  # it gets another suffix, or Godot would find its class twice
                backup = path.rename(unused_path(folder / f"{name}.backup"))
                log.warning("The earlier %s differs, and is kept as %s.", path, backup.name)
            write_bytes(path, text)


def _file(library: Library, target: Target) -> str:
    return target.pattern.format(f"{library.prefix}.{target.in_godot}")


def _holds(path: Path, text: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(text) and path.read_bytes() == text
