"""What a comparison found, as tables and in words."""

import itertools
import string
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import Bot, Map, metric_named
from neuroevo.arguments import Argument
from neuroevo.evaluation.comparison import Played
from neuroevo.reports.statistics import Sample, chance_of_more, difference, holm, mean_of
from neuroevo.reports.tables import Row, Table, TextTable, listing, number, select, with_margin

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


LEVEL = 0.05
ENOUGH_RUNS = 5
HEADLINES = ("net_score", "team_score", "deaths", "together", "seen", "crowding", "player_share")
VIRTUES = {
    "net_score": "The best score",
    "deaths": "The fewest deaths",
    "together": "The most time with the player",
    "seen": "The most time in the player's sight",
    "crowding": "The least time underfoot",
    "player_share": "The largest share of the kills left to the player",
}
# With flags, a good teammate must sometimes leave the player.
FLAG_HEADLINES = ("net_score", "captures", "returns", "grabs", "defending", "deaths", "obedience")
FLAG_VIRTUES = {
    "net_score": "The best difference in captures",
    "captures": "The most captures",
    "returns": "The most flags returned",
    "deaths": VIRTUES["deaths"],
    "obedience": "The best obedience",
}
LEGEND = "Means ± 95% interval. A letter names a bot that this one really beats (Holm-corrected p < 0.05)."

Section = dict[str, Any]
"""The whole of a comparison's JSON, or one of its subsets."""


def beats(section: Section, metric: str) -> set[tuple[str, str]]:
    """Each (better, worse) whose difference is real."""
    sign = 1 if section["better"][metric] == "max" else -1
    real = [
        pair
        for pair in section["pairs"]
        if pair["metric"] == metric and pair["p"] is not None and pair["p"] < LEVEL
    ]
    return {
        (pair["a"], pair["b"]) if sign * pair["difference"] > 0 else (pair["b"], pair["a"]) for pair in real
    }


def letters_of(section: Section) -> dict[str, str]:
    """What stands for each bot, in the tables and the figures alike."""
    return {bot["name"]: letter for bot, letter in zip(section["bots"], string.ascii_lowercase, strict=False)}


def headlines_table(section: Section) -> TextTable:
    headlines = FLAG_HEADLINES if _has_flags(section) else HEADLINES
    return metrics_table(section, () if has_few_metrics(section) else headlines)


def has_few_metrics(section: Section) -> bool:
    """Then they were asked for by name, and every table shows them all."""
    return len(section["better"]) <= len(HEADLINES)


def metrics_table(section: Section, only: Sequence[str] = ()) -> TextTable:
    """If the comparison has none of `only`, all its metrics are shown."""
    bots, letters = section["bots"], letters_of(section)
    rows = []
    for metric in [each for each in only if each in bots[0]["metrics"]] or bots[0]["metrics"]:
        wins = beats(section, metric)
        marks = [
            "".join(letter for other, letter in letters.items() if (name, other) in wins) for name in letters
        ]
        cells = [
            f"{_mean(bot['metrics'][metric])} {mark}".strip() for bot, mark in zip(bots, marks, strict=True)
        ]
        rows.append([metric, "more" if section["better"][metric] == "max" else "less", *cells])
    return TextTable(["metric", "better", *(f"{letter}: {name}" for name, letter in letters.items())], rows)


def pairs_table(section: Section, metrics: Sequence[str]) -> TextTable:
    rows = [
        [
            pair["metric"],
            f"{pair['a']} - {pair['b']}",
            with_margin(pair | {"mean": pair["difference"]}),
            "" if pair["p"] is None else "< 0.001" if pair["p"] < 0.001 else f"{pair['p']:.3f}",
            "" if pair["a_better"] is None else f"{pair['a_better']:.0%}",
        ]
        for metric in metrics
        for pair in section["pairs"]
        if pair["metric"] == metric
    ]
    return TextTable(["metric", "pair", "difference", "corrected p", "first does better"], rows)


def partners_table(whole: Section, metric: str) -> TextTable:
    bots = whole["bots"]
    rows = [
        [partner, *(_mean(bot["partners"][partner][metric]) for bot in bots)]
        for partner in bots[0]["partners"]
    ]
    return TextTable(["partner", *(bot["name"] for bot in bots)], rows)


def worst_partners(whole: Section) -> str:
    worst = []
    for bot in whole["bots"]:
        score = bot["partners"][bot["worst_partner"]]["net_score"]["mean"]
        worst.append(f"{bot['worst_partner']} for {bot['name']} ({number(score)})")
    return f"The worst partner, by net_score, is {listing(worst)}."


def verdicts(section: Section) -> list[str]:
    """Who is best at what. A bot is called best only if it really beats all the others."""
    measured, sentences = section["bots"][0]["metrics"], []
    virtues = FLAG_VIRTUES if _has_flags(section) else VIRTUES
    for metric in [each for each in virtues if each in measured] or list(measured)[: len(VIRTUES)]:
        means = {
            bot["name"]: mean
            for bot in section["bots"]
            if (mean := bot["metrics"][metric]["mean"]) is not None
        }
        ranked = sorted(means, key=means.__getitem__, reverse=section["better"][metric] == "max")
        wins, virtue = beats(section, metric), _virtue(metric, virtues)
        best = [name for name in ranked if not any((other, name) in wins for other in ranked)]
        scores = {name: f"{name} ({number(means[name])})" for name in ranked}
        ahead = listing([scores[name] for name in best])
        behind = listing([scores[name] for name in ranked if name not in best])
        if not wins:
            sentences.append(f"No difference in {metric} could be told from chance.")
        elif len(best) == 1 and all((best[0], other) in wins for other in ranked if other not in best):
            sentences.append(f"{virtue} goes to {ahead}, clearly ahead of {behind}.")
        else:
            sentences.append(f"{virtue} has no clear winner. Unbeaten: {ahead}. Beaten: {behind}.")
    return sentences


def cautions(whole: Section) -> list[str]:
    return [*_endings(whole), *_failures(whole), *_few_runs(whole)]


def _endings(whole: Section) -> list[str]:
    if whole["mode"] != "scenario":
        return []
    counts = [
        f"{bot['name']} won {bot['won']:,}, drew {bot['drew']:,} and lost {bot['lost']:,}"
        for bot in whole["bots"]
    ]
    return [f"A scenario is won by its ending, and not by the score: {'; '.join(counts)}."]


def _failures(whole: Section) -> list[str]:
    counts = [f"{bot['failed']:,} of {bot['name']}'s" for bot in whole["bots"] if bot["failed"]]
    if not counts or "seconds" not in whole["better"]:
        return []
    return [
        f"A death ended {listing(counts)} matches short of the goals. "
        "In seconds, each of those counts as the whole time limit."
    ]


def _few_runs(whole: Section) -> list[str]:
    """A missing letter must not pass for a likeness, where there were too few runs to tell."""
    few = {bot["name"] for bot in whole["bots"] if 1 < bot["runs"] < ENOUGH_RUNS}
    tested = [pair for pair in whole["pairs"] if pair["p"] is not None]
    if not any(
        few & {pair["a"], pair["b"]} and pair["p_uncorrected"] < LEVEL <= pair["p"] for pair in tested
    ):
        return []
    return [
        f"With under {ENOUGH_RUNS} runs of a method, even a large difference can fail the correction for "
        f"{len(tested):,} tests. Evolve more repeats, or give {Argument('metrics')} only the few that matter."
    ]


def _mean(estimate: dict[str, Any]) -> str:
    return with_margin(estimate) or number(None)


def _has_flags(section: Section) -> bool:
    return "captures" in section["better"]


def _virtue(metric: str, virtues: dict[str, str]) -> str:
    if metric in virtues:
        return f"{virtues[metric]} ({metric})"
    return f"The {'highest' if metric.startswith('average(') else 'best'} {metric}"
