"""`bot = "menu"`: all the actions that the mode offers, with no priorities, and a network that senses all."""

from dataclasses import replace

from arena import NAMED_MODES, Mode, merged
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
    file, groups = menu_of(NAMED_MODES[settings.mode or DEFAULT_MODE])
    usual = {"outputs": OUTPUTS, "sensors": {"groups": groups}}
    return replace(document, data=merged(usual, document.data) | {"bot": file})


def menu_of(mode: Mode) -> tuple[str, list[str]]:
    """Its bot's file, and the groups of its inputs."""
    return str(CONFIGS / "experiments" / "bots" / f"{mode.menu}.toml"), [*mode.sensors, *GROUPS]
