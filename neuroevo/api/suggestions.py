"""The flags with which a later command plays under a run's own rules."""

from pathlib import Path

from arena import STANDARD_RULES
from neuroevo.formats.catalog import DEFAULT_MODE, as_typed, is_shipped
from neuroevo.formats.documents import Document
from neuroevo.formats.experiment import Experiment
from neuroevo.formats.game_file import load_game
from neuroevo.formats.in_game import assignments
from neuroevo.formats.run.run_folder import RunFolder


def rule_flags(run: Path) -> list[str]:
    """A game of the user's own is named by the run, which has a copy that cannot have changed."""
    experiment = Document.from_toml(RunFolder(run).experiment_file).validate(Experiment)
    rules, flags = experiment.game_rules, []
    base = load_game(rules.name) if is_shipped("game", rules.name) else STANDARD_RULES
    if (rules.name, rules.units, list(rules.items)) != (base.name, base.units, list(base.items)):
        base, flags = experiment.rules, ["--game", as_typed("game", run)]
    elif rules.name:
        flags = ["--game", rules.name]
    flags += ["--mode", experiment.mode] * (experiment.mode != DEFAULT_MODE)
    return flags + [word for change in assignments(rules.changes(base)) for word in ("--set", change)]
