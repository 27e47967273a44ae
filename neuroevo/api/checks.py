"""Refusing the name of an output before any work is done."""

from pathlib import Path

from neuroevo.arguments import Argument


def check_out_path(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise Argument("out", path).error(f"give a file name that ends in {' or '.join(suffixes)}.")
    _check_folder_of("out", path)


def check_recording_path(path: Path) -> None:
    if path.suffix.lower() in (".toml", ".html", ".gif", ".mp4", ".png") or path.is_dir():
        advice = "Give a name such as match.json.gz, and `neuroevo replay` will draw it"
        raise Argument("record", path).error(f"a recording is a JSON file. {advice}.")
    _check_folder_of("record", path)


def _check_folder_of(argument: str, path: Path) -> None:
    if not path.parent.is_dir():
        raise Argument(argument, path).error(f"there is no folder {path.parent}. Make it first.")
