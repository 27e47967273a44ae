"""The companions by name: `complementary` or `mimic`, with `:PATH` for the player's earlier matches."""

import gc
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import Bot, BuiltIn
from neuroevo.formats.catalog import PYTHON_BOTS, NotFoundError, typed_path

if TYPE_CHECKING:  # other bots should not wait for these imports, least of all scikit-learn's
    from arena import Setup
    from neuroevo.companions.history import History

_DESCRIPTIONS = {
    "complementary": "Scott's companion. It predicts its teammate's next activity, and looks ahead to help.",
    "mimic": "The baseline for `complementary`. It does what its teammate would do just now.",
}


@dataclass(frozen=True)
class Companion(BuiltIn):
    history: "History | None" = None  # None rehearses, if the player is a bot of rules

    def prepare(self, setup: "Setup", agent_index: int) -> Any:
        from neuroevo.companions import players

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
        from neuroevo.formats.bots.history_file import read_history

        history = read_history(typed_path(path, folder))
    script = Companion(
        "", name.title(), str(Path(__file__).parents[2] / "companions/players.py"), name, history
    )
    return Bot(name, _DESCRIPTIONS[name], script=script)
