"""Loading `file.py:Class`. That runs the file, so a folder of results cannot make it happen by itself."""

import gc
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import Bot, BuiltIn, InputError, Network, Script, cache_root, shorten, unknown
from neuroevo.config.bot_file import Traits
from neuroevo.config.network_file import read_network
from neuroevo.storage.catalog import PYTHON_BOTS, NotFoundError, names_are_stored, typed_path
from neuroevo.storage.documents import Document
from neuroevo.storage.text import read_text

if TYPE_CHECKING:
    from arena import Setup
    from neuroevo.contrib.activities import History

_NAME = re.compile(r"(?is)\s*(.+\.py)(?::\s*(\w*))?\s*")

_approved: set[str] = set()  # for when the cache cannot be written


def is_python_bot(name: str, folder: Path) -> bool:
    return _NAME.fullmatch(name) is not None and not os.path.isdir(typed_path(name, folder))  # noqa: PTH112


def load_python_bot(name: str, folder: Path, stored: bool, load_other: Callable[[str, Path], Bot]) -> Bot:
    parts = _NAME.fullmatch(name)
    assert parts is not None
    path, class_name, stored = typed_path(parts[1], folder), parts[2], stored or names_are_stored()
    if not os.path.isfile(path):  # noqa: PTH113 (it takes any typed name)
        raise NotFoundError(f"there is no bot file {shorten(str(path))!r}. Check the path.")
    source = read_text(path)
    if not class_name:  # nothing runs without one, as no name in a folder of runs can have the colon
        guess = re.search(r"(?m)^class (\w+).*\n(?:(?!class ).*\n)*?[ \t]+def decide\b", source)
        raise InputError(f"{path}: name the class too. Write {path}:{guess[1] if guess else 'Class'}.")
    script = Script(source, class_name, str(path.absolute()))
    _approve(script, path, stored)
    try:
        with redirect_stdout(sys.stderr):
            names = vars(script.module())
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: cannot be loaded. Mend this:\n{script.explain(error)}") from None

    classes = [key for key, each in names.items() if isinstance(each, type) and hasattr(each, "decide")]
    if not classes:
        raise InputError(f"{path}: has no class with a method decide(self, view). Add one.")
    if class_name not in classes:
        raise InputError(f"{path}: {unknown('class', class_name, classes)}")

    given = {
        key: getattr(names[class_name], key) for key in Traits.model_fields if hasattr(names[class_name], key)
    }
    document = Document(f"{path}:{class_name}", given)
    traits = document.validate(Traits)

    def network_of(source: str) -> Network:
        copy = path.with_suffix(".json")  # as a folder of results has it
        if names_are_stored() or (stored and path.parent.name == "bots" and copy.is_file()):
            return read_network(copy)
        if source.lower().endswith(".json"):
            return read_network(typed_path(source, path.parent))
        with suppress(NotFoundError):
            if not is_python_bot(source, path.parent) and (
                network := load_other(source, path.parent).network
            ):
                return network
        raise document.error(
            ("network",), "should name a bot file or a run that has a network, or a .json file"
        )

    network = network_of(traits.network) if traits.network else None
    return Bot(class_name, script=script, network=network, **traits.model_dump(exclude={"network"}))


def _approve(script: Script, path: Path, stored: bool) -> None:
    """Naming a file approves its exact text, on this machine."""
    mark = cache_root() / "approved" / script.digest
    if stored and not (script.digest in _approved or mark.is_file()):
        advice = (
            f"Read it. If you trust it, run `neuroevo bots {path}:{script.class_name}` once, and try again"
        )
        raise InputError(f"{path}: is Python code that you have not run here before. {advice}.")
    _approved.add(script.digest)
    with suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


_DESCRIPTIONS = {
    "complementary": "Scott's companion. It predicts its teammate's next activity, and looks ahead to help.",
    "mimic": "The baseline for `complementary`. It does what its teammate would do just now.",
}


@dataclass(frozen=True)
class Companion(BuiltIn):
    history: "History | None" = None  # None rehearses, if the player is a bot of rules

    def prepare(self, setup: "Setup", agent_index: int) -> Any:
        from neuroevo.contrib import players

        _settle_imports()
        gc.collect()  # now, or the remains of earlier matches would be cleared in the middle of this one
        return getattr(players, self.class_name)(setup, agent_index, self.history)

    def data(self) -> dict[str, Any] | None:
        return self.history.model_dump(mode="json") if self.history else None


@cache
def _settle_imports() -> None:
    """A full garbage collection over all that scikit-learn and Numba load would take several ticks."""
    gc.collect()
    gc.freeze()


def is_companion(name: str) -> bool:
    return name.partition(":")[0].strip().lower() in PYTHON_BOTS


def load_companion(typed: str, folder: Path) -> Bot:
    name, colon, path = typed.partition(":")
    name, history = name.strip().lower(), None
    if colon and not path.strip():
        raise NotFoundError(f"name a recording or a folder after the colon, as in {name}:play.json.gz.")
    if colon:
        from neuroevo.config.history_file import read_history

        history = read_history(typed_path(path, folder))
    script = Companion("", name.title(), str(Path(__file__).parents[1] / "contrib/players.py"), name, history)
    return Bot(name, _DESCRIPTIONS[name], script=script)
