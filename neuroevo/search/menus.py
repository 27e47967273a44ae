"""`bot = "menu"`: all the actions that the mode offers, with no priorities, and a network that senses all."""

from dataclasses import replace

from arena import NAMED_MODES, merged
from neuroevo.search.experiment import Experiment
from neuroevo.storage.catalog import CONFIGS, DEFAULT_MODE
from neuroevo.storage.documents import Document

MENU = "menu"
OUTPUTS = ["target", "range", "press", "dodge"]
GROUPS = [
    *("weapon", "items", "projectiles", "teamwork"),
    *("motion", "arms", "fight", "supplies", "company", "intent", "scoreboard"),
]


def with_menu(document: Document) -> Document:
    """An experiment's own `sensors` and `outputs` stand."""
    settings = document.without("rules").validate(Experiment)
    if settings.bot.strip().lower() != MENU:
        return document
    mode = NAMED_MODES[settings.mode or DEFAULT_MODE]
    usual = {"outputs": OUTPUTS, "sensors": {"groups": [*mode.sensors, *GROUPS]}}
    file = CONFIGS / "experiments" / "bots" / f"{mode.menu}.toml"
    return replace(document, data=merged(usual, document.data) | {"bot": str(file)})
