"""What a comparison found."""

import copy
import itertools
import math
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arena import metric_named, unknown
from neuroevo.arguments import Argument
from neuroevo.config.calls import checked
from neuroevo.config.origins import held_out
from neuroevo.evaluation.comparison import Trials
from neuroevo.evaluation.comparison_folder import write_cast
from neuroevo.reports import comparison_words as words
from neuroevo.reports.comparison_words import ALL, SUBSETS, Section
from neuroevo.reports.match_results import OUTCOMES
from neuroevo.reports.report import Report
from neuroevo.reports.statistics import Sample, chance_of_more, difference, gap_between, holm, mean_of
from neuroevo.reports.tables import Blocks, Row, Table, TextTable, listing, write_csv, write_table
from neuroevo.storage.outputs import write_json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PARTNER_METRICS = ("net_score", "together", "player_share")  # are always measured

Mask = NDArray[np.bool_]


class Comparison(Report):
    _kind = "comparison"

    def __init__(self, trials: Trials, cautions: Sequence[str] = ()) -> None:
        super().__init__(cautions)
        self.trials, self._plan = trials, trials.plan
        self._schedule, self._strata = trials.plan.schedule[: trials.done], trials.plan.strata(trials.done)
        self._names = [contender.name for contender in self._plan.contenders]
        self._heading = f"For each bot, {words.setting(self._plan.spec, trials.done)}"
        self._samples = {
            (name, metric): Sample.of(self._plan.metric(metric), trials.tallies(contender))
            for contender, name in enumerate(self._names)
            for metric in self._plan.metrics + PARTNER_METRICS
        }

    @cached_property
    def means(self) -> Table:
        """For each subset, bot and metric: the mean and its 95% interval."""
        return Table(
            {"subset": subset, "bot": bot["name"], "metric": metric} | estimate
            for subset, section in self._sections.items()
            for bot in section["bots"]
            for metric, estimate in bot["metrics"].items()
        )

    @cached_property
    def pairs(self) -> Table:
        """For each subset, pair and metric: a minus b, how sure that is, and how often a does better."""
        return Table(
            {"subset": subset} | pair for subset, each in self._sections.items() for pair in each["pairs"]
        )

    @cached_property
    def partners(self) -> Table:
        """For each partner, bot and metric: the mean and its interval."""
        return Table(
            {"partner": partner.name, "held_out": self._plan.held_out(partner)}
            | {"bot": bot["name"], "metric": metric, **estimate}
            for partner in self._plan.partners
            for bot in self._whole["bots"]
            for metric, estimate in bot["partners"].get(partner.name, {}).items()
        )

    @cached_property
    def strangers(self) -> Table:
        """For each bot that met only some of the partners in training: its net score beside either kind.

        Strangers may simply play worse. So the estimate is of what they cost its lead over the other bots.
        """
        rows, partners = Table(), self._plan.partners
        for name, bots, _ in self._plan.contenders:
            known = all(bot.training and bot.training.met is not None for bot in bots)
            unmet = np.array([known and held_out(each, bots) for each in partners])
            strange = unmet[self._schedule["partner"]]
            if min(strange.sum(), (~strange).sum()) > 1:
                scores = {each: self._samples[each, "net_score"].values.mean(axis=0) for each in self._names}
                own = scores.pop(name)
                lead = own - np.mean(list(scores.values()), axis=0)
                means = {"met": float(own[~strange].mean()), "strangers": float(own[strange].mean())}
                rows.append({"bot": name, **means} | gap_between(lead[~strange], lead[strange]).interval)
        return rows

    @cached_property
    def matches(self) -> Table:
        """Every match: its number, bot, run, partner, map and seed, and each metric as a recording has it."""
        plan = self._plan
        rows = Table()
        for index, contender in enumerate(plan.contenders):
            runs = self.trials.tallies(index)
            values = {
                metric: Sample.of(metric_named(metric), runs).values.tolist() for metric in plan.metrics
            }
            for run, bot in enumerate(contender.bots):
                for place, (partner, level, seed) in enumerate(self._schedule.tolist()):
                    row: Row = {
                        "match": len(rows) + 1,
                        "bot": contender.name,
                        "run": bot.name if len(contender.bots) > 1 else None,
                        "partner": plan.partners[partner].name,
                        "map": plan.spec.maps[level].name,
                        "seed": seed,
                    }
                    for metric, column in values.items():
                        row[metric] = None if math.isnan(cell := column[run][place]) else cell
                    rows.append(row)
        return rows

    def to_json(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return copy.deepcopy(self._whole)

    @cached_property
    def summary(self) -> Table:
        """As `compare` prints it: a row for each metric, with each bot's mean and margin as text."""
        return Table.of(words.metrics_table(self._whole))

    @checked
    def scatter(self, x: str, y: str = "net_score") -> "Figure":
        """One of its metrics against another, as a Matplotlib figure."""
        from neuroevo.reports.style import figure_named

        for argument, name in ("x", x), ("y", y):
            if name not in self._plan.metrics:
                raise Argument(argument).error(unknown("metric of this comparison", name, self._plan.metrics))
        return figure_named({"": ("", partial(self._figures().trade_off, self, x, y))}, None)

    def blocks(self) -> Blocks:
        whole, plan = self._whole, self._plan
        introduction = [
            self._heading,
            f"Partners: {', '.join(each.name for each in plan.partners)}",
            f"Maps: {', '.join(each.name for each in plan.spec.maps)}",
            f"Held out: {', '.join(itertools.chain(*whole['held_out'].values())) or 'none'}",
        ]
        subsets = words.subset_tables(whole, plan.spec.mode.headlines)
        return [
            "\n".join(introduction),
            words.metrics_table(whole),
            *(subsets[-1] if subsets else ()),
            "\n".join([words.LEGEND, *words.cautions(whole)]),
            words.pairs_table(whole, ["net_score"] if "net_score" in plan.metrics else plan.metrics[:1]),
            "\n".join([words.worst_partners(whole), *words.strangers(whole)]),
        ]

    def _write_data(self, folder: Path) -> dict[str, Any]:
        whole, plan, mode = self._whole, self._plan, self._plan.spec.mode
        pairs = words.pairs_table(whole, plan.metrics)
        write_csv(folder / "matches.csv", self.matches)
        write_json(folder / "comparison.json", whole)
        write_cast(folder, plan, self.trials.done)
        write_table(folder, "means", self.means, self.summary)
        write_table(folder, "pairs", self.pairs, Table.of(pairs))
        by_partner = ("net_score", *plan.metrics) if words.has_few_metrics(whole) else mode.by_partner
        meanings = [[name, plan.metric(name).meaning_in(plan.spec.rules.lengths)] for name in plan.metrics]
        return {
            "title": listing(self._names),
            "heading": self._heading,
            "plan": plan,
            "cautions": [*self.cautions, *words.cautions(whole)],
            "verdicts": [*words.verdicts(whole, mode.headlines), words.worst_partners(whole)],
            "strangers": words.strangers(whole),
            "legend": words.LEGEND,
            "metrics": words.metrics_table(whole),
            "pairs": pairs,
            "partners": {
                name: words.partners_table(whole, name)
                for name in by_partner
                if name in plan.metrics + PARTNER_METRICS
            },
            "subsets": words.subset_tables(whole, mode.headlines),
            "glossary": TextTable(["metric", "meaning"], meanings),
        }

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self._names)}, {self.trials.done} matches each>"

    @cached_property
    def _whole(self) -> Section:
        """The JSON, of which the tables and the words are made."""
        plan, subsets = self._plan, dict(self._sections)
        whole = subsets.pop(ALL)
        bots = [
            bot | self._ends(place) | self._beside(bot["name"]) for place, bot in enumerate(whole["bots"])
        ]
        unmet: dict[str, list[str]] = {}
        for kind, listed in ("partner", plan.partners), ("map", plan.spec.maps):
            played = [listed[place] for place in np.unique(self._schedule[kind])]
            unmet[f"{kind}s"] = [each.name for each in played if plan.held_out(each)]
        findings = {"bots": bots, "held_out": unmet, "subsets": subsets, "strangers": list(self.strangers)}
        return whole | plan.spec.to_json() | findings

    def _ends(self, contender: int) -> dict[str, int]:
        mode, runs = self._plan.spec.mode, self.trials.tallies(contender)
        outcomes = mode.outcomes(np.concatenate(runs))
        ends = {word: int((outcomes == each).sum()) for each, word in OUTCOMES.items()}
        return {"failed": ends["lost"] if mode.is_race() else 0, **ends, "runs": len(runs)}

    def _beside(self, name: str) -> Row:
        partners = {
            partner.name: self._means(name, self._plan.metrics + PARTNER_METRICS, mask)
            for place, partner in enumerate(self._plan.partners)
            if (mask := self._schedule["partner"] == place).any()
        }
        worst = min(partners, key=lambda partner: partners[partner]["net_score"]["mean"])
        return {"worst_partner": worst, "partners": partners}

    @cached_property
    def _sections(self) -> dict[str, Section]:
        """For each subset that has matches. With nothing held out, there is only the whole."""
        plan = self._plan
        partner = np.array(list(map(plan.held_out, plan.partners)))[self._schedule["partner"]]
        level = np.array(list(map(plan.held_out, plan.spec.maps)))[self._schedule["map"]]
        masks = [np.ones(len(partner), bool)]
        if (partner | level).any():
            masks += ~partner & ~level, partner, level, partner & level
        return {name: self._section(mask) for name, mask in zip(SUBSETS, masks, strict=False) if mask.any()}

    def _section(self, mask: Mask) -> Section:
        metrics = self._plan.metrics
        pairs = [
            self._pair(a, b, metric, mask)
            for a, b in itertools.combinations(self._names, 2)
            for metric in metrics
        ]
        corrected = holm([pair["p_uncorrected"] for pair in pairs])
        return {
            "matches": int(mask.sum()),
            "better": {metric: self._plan.metric(metric).direction for metric in metrics},
            "bots": [{"name": name, "metrics": self._means(name, metrics, mask)} for name in self._names],
            "pairs": [pair | {"p": p} for pair, p in zip(pairs, corrected, strict=True)],
        }

    def _means(self, name: str, metrics: Sequence[str], mask: Mask) -> dict[str, Row]:
        strata = self._strata[mask]
        return {
            each: mean_of(self._samples[name, each][mask], strata).interval for each in dict.fromkeys(metrics)
        }

    def _pair(self, a: str, b: str, metric: str, mask: Mask) -> Row:
        ours, theirs = self._samples[a, metric][mask], self._samples[b, metric][mask]
        found = difference(ours, theirs, self._strata[mask])
        more_is_better = self._plan.metric(metric).direction == "max"
        return {"a": a, "b": b, "metric": metric} | {
            "difference": found.value,
            "low": found.low,
            "high": found.high,
            "p": None,
            "p_uncorrected": found.p,
            "a_better": chance_of_more(ours, theirs) if more_is_better else chance_of_more(theirs, ours),
        }
