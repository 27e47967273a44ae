"""What a comparison found, as tables."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import Bot, Map, metric_named
from neuroevo.evaluation.playing import Played
from neuroevo.reports.html import Row, select
from neuroevo.reports.statistics import Sample, chance_of_more, difference, holm, mean_of
from neuroevo.reports.tables import Table

ALL = "all"
SUBSETS = {
    ALL: "All partners and maps",
    "training": "Neither partner nor map held out",
    "held_out_partners": "Held-out partners",
    "held_out_maps": "Held-out maps",
    "held_out_both": "Held-out partners on held-out maps",
}
PARTNER_METRICS = ("net_score", "together", "player_share")

Mask = NDArray[np.bool_]


class ComparisonTables:
    def __init__(self, played: Played, cautions: Sequence[str] = ()) -> None:
        """`cautions` are about how the matches were set up and played, which their results cannot show."""
        self._cautions = list(cautions)
        self._played, self._design = played, played.design
        self._schedule = played.design.schedule[: played.done]
        self._strata = self._schedule["partner"] * len(self._design.maps) + self._schedule["map"]
        self._names = [contender.name for contender in self._design.contenders]
        self._samples = {
            (name, metric): Sample.of(self._design.metric(metric), played.tallies(contender))
            for contender, name in enumerate(self._names)
            for metric in self._design.metrics + PARTNER_METRICS
        }

    @cached_property
    def means(self) -> Table:
        """For each subset, bot and metric: the mean and its 95% interval."""
        return Table(
            {"subset": subset, "bot": name, "metric": metric} | self._mean(name, metric, mask)
            for subset, mask in self._subsets.items()
            for name in self._names
            for metric in self._design.metrics
        )

    @cached_property
    def pairs(self) -> Table:
        """For each subset, pair and metric: a minus b, how sure that is, and how often a does better."""
        rows = Table()
        for subset, mask in self._subsets.items():
            family: list[Row] = [
                {"subset": subset, "a": a, "b": b, "metric": metric} | self._pair(a, b, metric, mask)
                for a, b in itertools.combinations(self._names, 2)
                for metric in self._design.metrics
            ]
            corrected = holm([row["p_uncorrected"] for row in family])
            rows += [row | {"p": p} for row, p in zip(family, corrected, strict=True)]
        return rows

    @cached_property
    def partners(self) -> Table:
        """For each partner, bot and metric: the mean and its interval."""
        return Table(
            {
                "partner": partner.name,
                "held_out": self._design.held_out(partner),
                "bot": name,
                "metric": metric,
            }
            | self._mean(name, metric, mask)
            for index, partner in enumerate(self._design.partners)
            if (mask := self._schedule["partner"] == index).any()
            for name in self._names
            for metric in dict.fromkeys(self._design.metrics + PARTNER_METRICS)
        )

    @cached_property
    def matches(self) -> Table:
        """Every match: its number, bot, run, partner, map and seed, and each metric as a recording has it."""
        design = self._design
        rows = Table()
        for index, contender in enumerate(design.contenders):
            runs = self._played.tallies(index)
            values = {
                metric: Sample.of(metric_named(metric), runs).values.tolist() for metric in design.metrics
            }
            for run, bot in enumerate(contender.bots):
                for place, (partner, level, seed) in enumerate(self._schedule.tolist()):
                    row: Row = {
                        "match": len(rows) + 1,
                        "bot": contender.name,
                        "run": bot.name if len(contender.bots) > 1 else None,
                        "partner": design.partners[partner].name,
                        "map": design.maps[level].name,
                        "seed": seed,
                    }
                    cells = {metric: column[run][place] for metric, column in values.items()}
                    rows.append(
                        row | {metric: None if np.isnan(cell) else cell for metric, cell in cells.items()}
                    )
        return rows

    def to_json(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        whole = self._section(ALL)
        for index, (bot, contender) in enumerate(zip(whole["bots"], self._design.contenders, strict=True)):
            bot["failed"] = sum(int(self._design.failed(run).sum()) for run in self._played.tallies(index))
            outcomes = self._design.config.mode.outcomes(np.concatenate(self._played.tallies(index)))
            bot |= {
                "won": int((outcomes > 0).sum()),
                "drew": int((outcomes == 0).sum()),
                "lost": int((outcomes < 0).sum()),
            }
            rows = select(self.partners, bot=contender.name)
            bot["runs"], bot["worst_partner"] = len(contender.bots), self._worst_partner(contender.name)
            bot["partners"] = {
                partner: _by_metric(select(rows, partner=partner))
                for partner in dict.fromkeys(row["partner"] for row in rows)
            }
        played: dict[str, Sequence[Bot | Map]] = {"partner": self._design.partners, "map": self._design.maps}
        held_out = {
            f"{kind}s": [
                listed[place].name
                for place in np.unique(self._schedule[kind])
                if self._design.held_out(listed[place])
            ]
            for kind, listed in played.items()
        }
        return (
            whole
            | self._design.config.to_json()
            | {
                "held_out": held_out,
                "subsets": {subset: self._section(subset) for subset in self._subsets if subset != ALL},
            }
        )

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self._names)}, {self._played.done} matches each>"

    @cached_property
    def _subsets(self) -> dict[str, Mask]:
        """Those that have matches. With nothing held out, there is only the whole."""
        design = self._design
        partner = np.array(list(map(design.held_out, design.partners)))[self._schedule["partner"]]
        level = np.array(list(map(design.held_out, design.maps)))[self._schedule["map"]]
        masks = np.ones(len(partner), bool), ~partner & ~level, partner, level, partner & level
        subsets = {name: mask for name, mask in zip(SUBSETS, masks, strict=True) if mask.any()}
        return subsets if (partner | level).any() else {ALL: subsets[ALL]}

    def _mean(self, name: str, metric: str, mask: Mask) -> Row:
        found = mean_of(self._samples[name, metric][mask], self._strata[mask])
        return {"mean": found.value, "low": found.low, "high": found.high}

    def _pair(self, a: str, b: str, metric: str, mask: Mask) -> Row:
        ours, theirs = self._samples[a, metric][mask], self._samples[b, metric][mask]
        found = difference(ours, theirs, self._strata[mask])
        chance = chance_of_more(
            *((ours, theirs) if self._design.direction(metric) == "max" else (theirs, ours))
        )
        return {
            "difference": found.value,
            "low": found.low,
            "high": found.high,
            "p": None,
            "p_uncorrected": found.p,
            "a_better": chance,
        }

    def _worst_partner(self, name: str) -> str:
        return str(
            min(select(self.partners, bot=name, metric="net_score"), key=lambda row: row["mean"])["partner"]
        )

    def _section(self, subset: str) -> dict[str, Any]:
        return {
            "matches": int(self._subsets[subset].sum()),
            "better": {metric: self._design.direction(metric) for metric in self._design.metrics},
            "bots": [
                {"name": name, "metrics": _by_metric(select(self.means, subset=subset, bot=name))}
                for name in self._names
            ],
            "pairs": [
                {key: cell for key, cell in row.items() if key != "subset"}
                for row in select(self.pairs, subset=subset)
            ],
        }


def strictest_held_out(whole: dict[str, Any]) -> dict[str, Any]:
    """From a comparison's JSON, the subset that is furthest from training, under its title. Perhaps none."""
    return {SUBSETS[name]: whole["subsets"][name] for name in list(whole["subsets"])[-1:]}


def _by_metric(rows: list[Row]) -> dict[str, Row]:
    return {row["metric"]: {key: row[key] for key in ("mean", "low", "high")} for row in rows}
