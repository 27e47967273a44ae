"""A comparison in words and in tables of text, made from its JSON."""

import string
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from neuroevo.arguments import Argument
from neuroevo.config.match_spec import MatchSpec
from neuroevo.reports.tables import TextTable, listing, number, roll_call, select, with_margin

LEVEL = 0.05
ENOUGH_RUNS = 5
FEW_METRICS = 7
LEGEND = "Means ± 95% interval. A letter names a bot that this one really beats (Holm-corrected p < 0.05)."

ALL = "all"
SUBSETS = {
    ALL: "All partners and maps",
    "training": "Neither partner nor map held out",
    "held_out_partners": "Held-out partners",
    "held_out_maps": "Held-out maps",
    "held_out_both": "Held-out partners on held-out maps",
}

Section = dict[str, Any]
"""The whole of a comparison's JSON, or one of its subsets."""


def setting(spec: MatchSpec, matches: int) -> str:
    return f"{spec.words(matches)}, against {roll_call(spec.mode.names_in(spec.rules, spec.opponents))}"


def beats(section: Section, metric: str) -> set[tuple[str, str]]:
    """Each (better, worse) whose difference is real."""
    sign = 1 if section["better"][metric] == "max" else -1
    tested = [pair for pair in select(section["pairs"], metric=metric) if pair["p"] is not None]
    real = [pair for pair in tested if pair["p"] < LEVEL]
    return {
        (pair["a"], pair["b"]) if sign * pair["difference"] > 0 else (pair["b"], pair["a"]) for pair in real
    }


def letters_of(section: Section) -> dict[str, str]:
    """What stands for each bot, in the tables and the figures alike."""
    return {bot["name"]: letter for bot, letter in zip(section["bots"], string.ascii_lowercase, strict=False)}


def has_few_metrics(section: Section) -> bool:
    """Then they were asked for by name, and every table shows them all."""
    return len(section["better"]) <= FEW_METRICS


def metrics_table(section: Section, only: Collection[str] = ()) -> TextTable:
    """If the comparison has few metrics, or none of `only`, all are shown."""
    only = () if has_few_metrics(section) else only
    bots, letters = section["bots"], letters_of(section)
    rows = []
    for metric in [each for each in only if each in bots[0]["metrics"]] or bots[0]["metrics"]:
        wins, cells = beats(section, metric), []
        for bot in bots:
            beaten = "".join(letter for other, letter in letters.items() if (bot["name"], other) in wins)
            cells.append(f"{_mean(bot['metrics'][metric])} {beaten}".strip())
        rows.append([metric, "more" if section["better"][metric] == "max" else "less", *cells])
    return TextTable(["metric", "better", *(f"{letter}: {name}" for name, letter in letters.items())], rows)


def subset_tables(whole: Section, only: Collection[str]) -> list[tuple[str, TextTable]]:
    """Each under its title. The last is the furthest from training."""
    return [
        (f"{SUBSETS[name]} ({section['matches']:,} matches each)", metrics_table(section, only))
        for name, section in whole["subsets"].items()
    ]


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
        for pair in select(section["pairs"], metric=metric)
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


def strangers(whole: Section) -> list[str]:
    return [
        f"{row['bot']} scores {number(row['met'])} beside partners that it met, and "
        f"{number(row['strangers'])} beside strangers. Those may simply play better or worse, so what "
        f"counts is how much of its lead over the other bots it loses beside them: {with_margin(row)}."
        for row in whole["strangers"]
    ]


def verdicts(section: Section, virtues: Mapping[str, str]) -> list[str]:
    """Who is best at what. A bot is called best only if it really beats all the others."""
    measured, sentences = section["bots"][0]["metrics"], []
    praised = [each for each in virtues if virtues[each] and each in measured]
    for metric in praised or list(measured)[:FEW_METRICS]:
        means = {bot["name"]: bot["metrics"][metric]["mean"] for bot in section["bots"]}
        ranked = [name for name, mean in means.items() if mean is not None]
        ranked.sort(key=means.__getitem__, reverse=section["better"][metric] == "max")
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


def cautions(whole: Section) -> Iterator[str]:
    bots = whole["bots"]
    if whole["mode"] == "scenario":
        ends = ["{name} won {won:,}, drew {drew:,} and lost {lost:,}".format_map(bot) for bot in bots]
        yield f"A scenario is won by its ending, and not by the score: {'; '.join(ends)}."
    failures = [f"{bot['failed']:,} of {bot['name']}'s" for bot in bots if bot["failed"]]
    if failures and "seconds" in whole["better"]:
        yield f"{listing(failures)} matches were lost. In seconds, each counts as the whole time limit."
    # A missing letter must not pass for a likeness, where there were too few runs to tell.
    few = {bot["name"] for bot in bots if 1 < bot["runs"] < ENOUGH_RUNS}
    tested = [pair for pair in whole["pairs"] if pair["p"] is not None]
    if any(few & {pair["a"], pair["b"]} and pair["p_uncorrected"] < LEVEL <= pair["p"] for pair in tested):
        yield (
            f"With under {ENOUGH_RUNS} runs of a method, even a large difference can fail the correction "
            f"for {len(tested):,} tests. Evolve more repeats, or give {Argument('metrics')} only the few "
            "that matter."
        )


def _mean(estimate: dict[str, Any]) -> str:
    return with_margin(estimate) or number(None)


def _virtue(metric: str, virtues: Mapping[str, str]) -> str:
    if virtues.get(metric):
        return f"{virtues[metric]} ({metric})"
    return f"The {'highest' if metric.startswith('average(') else 'best'} {metric}"
