"""How the sections play, evolve and print."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ttest_ind

import neuroevo
from neuroevo import Comparison, Run
from neuroevo.reports.statistics import Finding, plain_mean
from neuroevo.reports.tables import with_margin
from neuroevo.seeds import stable_hash
from neuroevo.storage.outputs import write_toml
from scripts.sections import FRESH, SHARED_MAPS, table

BOTS = Path(__file__).with_name("bots")
EXPERIMENTS = Path(__file__).with_name("experiments")
REAL_LEVELS = [path for name in ("arena.map", "den312d.map") if (path := SHARED_MAPS / name).exists()]
HELD_OUT_PLAYERS = ["backtracker", "expert"]
TRIAL_MATCHES = 4
TRIAL_SETTINGS = ["generations=1", "seconds=5", "finals.matches=2", "finals.report_matches=2"]

Floats = NDArray[np.float64]
Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Lab:
    """The public functions, at full size or at that of a trial."""

    workers: int | None
    trial: bool
    runs: Path
    pictures: Path

    def count(self, whole: int, least: int = 2) -> int:
        return least if self.trial else whole

    def variant(self, bot: str, **keys: Any) -> Path:
        """The file of a shipped bot with those keys changed."""
        self.runs.mkdir(parents=True, exist_ok=True)
        name = "-".join([bot, *(f"{key}-{value}".lower() for key, value in keys.items())])
        write_toml(path := self.runs / f"{name}.toml", {"extends": bot, **keys})
        return path

    def tiled_level(self) -> list[Path]:
        if not (source := SHARED_MAPS / "orthogonal-outside.tmx").exists():
            return []
        self.runs.mkdir(parents=True, exist_ok=True)
        wrapper = self.runs / "outside.toml"
        write_toml(wrapper, {"source": str(source), "layers": {"wall": ["Fringe", "Fixture"]}})
        return [wrapper]

    def match(self, team: Any, against: Any, matches: int, **setting: Any) -> Rows:
        matches = self.count(matches, TRIAL_MATCHES)
        return neuroevo.match(team, against, matches=matches, seed=FRESH, workers=self.workers, **setting)

    def duel(self, bot: Any, other: Any, matches: int, **setting: Any) -> Floats:
        """Each match's `net_score`, for two of the one against two of the other."""
        return net_scores(self.match([bot, bot], [other, other], matches, **setting))

    def compare(self, bots: Sequence[Any], matches: int, **setting: Any) -> Comparison:
        matches = self.count(matches, TRIAL_MATCHES)
        return neuroevo.compare(*bots, matches=matches, workers=self.workers, **setting)

    def evolve(self, experiment: str | Path, *settings: str, repeats: int | None = None) -> Run:
        """The run is kept, so that an interrupted section goes on where it was."""
        folder = self.runs / f"{Path(experiment).stem}-{stable_hash(*settings, repeats or 0):x}"
        if folder.exists():
            return neuroevo.resume(folder, workers=self.workers)
        changes = [*settings, *TRIAL_SETTINGS] if self.trial else settings
        repeats = repeats and self.count(repeats)
        return neuroevo.evolve(
            experiment, out=folder, settings=changes, repeats=repeats, workers=self.workers
        )


def net_scores(matches: Rows) -> Floats:
    return np.array([ours - theirs for ours, theirs in (match["score"] for match in matches)], float)


def most_stuck(matches: Rows) -> float:
    """The share of its life, for the agent that was stuck longest."""
    return float(np.mean([[each["stuck"] for each in match["agents"]] for match in matches], axis=0).max())


def lead(found: Comparison, one: str, other: str, metric: str = "net_score", places: int = 2) -> str:
    """`one` was named before `other`."""
    (pair,) = found.pairs.where(subset="all", a=one, b=other, metric=metric)
    return _signed(Finding(pair["difference"], pair["low"], pair["high"]), places)


def interval(samples: Floats) -> str:
    return _signed(plain_mean(samples), 2)


def margin(samples: Floats) -> str:
    found = plain_mean(samples)
    return with_margin({"mean": found.value, "high": found.high})


def welch(ours: Floats, theirs: Floats) -> str:
    low, high = ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    return _signed(Finding((low + high) / 2, low, high), 2)


def print_means(found: Comparison) -> None:
    """A row for each bot."""
    means = found.means.where(subset="all")
    bots, metrics = (dict.fromkeys(row[key] for row in means) for key in ("bot", "metric"))
    rows = ([f"`{bot}`", *map(with_margin, means.where(bot=bot))] for bot in bots)
    table(["Bot", *(f"`{metric}`" for metric in metrics)], rows)


def _signed(found: Finding, places: int) -> str:
    value, low, high = ("?" if each is None else f"{each:+.{places}f}" for each in found[:3])
    return f"{value} ({low} to {high})"
