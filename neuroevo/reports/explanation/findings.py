"""What an examination found, as JSON and as tables."""

from functools import cached_property
from typing import Any

import numpy as np

from arena import METRICS, OBSTACLES, Entry, Outcome, outline
from neuroevo.evaluation.examination import WHOLE_NETWORK, Examination
from neuroevo.reports.explanation.choices import Choices, Tree
from neuroevo.reports.html import TextTable, mode_words, roll_call, with_margin
from neuroevo.reports.statistics import Finding, Sample, difference, mean_of

Interval = dict[str, float | None]


def _interval(found: Finding) -> Interval:
    return {"mean": found.value, "low": found.low, "high": found.high}


class Findings:
    def __init__(self, examination: Examination, cautions: list[str]) -> None:
        self.cautions = cautions
        self.examination, self.bot, self.entries = examination, examination.bot, outline(examination.bot)
        self.outcomes = np.sum([each.outcomes for each in examination.watched], axis=0)
        self._decisions = int(self.outcomes[0].sum())
        self.acted = self.outcomes[:, Outcome.GAVE_MOVE :].sum(axis=1)
        schedule = examination.design.schedule[: examination.done]
        self._strata = schedule["partner"] * len(examination.design.maps) + schedule["map"]
        self._own = Sample.of(
            METRICS["net_score"], [np.concatenate([each.tallies for each in examination.watched])]
        )

    @property
    def heading(self) -> str:
        design = self.examination.design
        partners, maps = (
            ", ".join(each.name for each in listed) for listed in (design.partners, design.maps)
        )
        against = roll_call([bot.name for bot in design.config.opponents])
        score = with_margin(_interval(mean_of(self._own, self._strata)))
        matches = f"{self.examination.done:,} matches{mode_words(design.config.mode.name)}"
        played = f"{matches} against {against}, beside {partners}, on {maps}, in {design.config.game_words}"
        return f"{played}. Its net_score is {score}."

    @property
    def spoke(self) -> bool:
        return bool(self.outcomes[:, Outcome.SPOKE].any())

    @cached_property
    def choices(self) -> Choices | None:
        return Choices(self.entries, self.examination.watched) if self.bot.decides else None

    @cached_property
    def tree(self) -> Tree | None:
        return self.choices.tree() if self.choices else None

    @cached_property
    def never_fired(self) -> list[int]:
        """Positions among the entries."""
        return [place for place, entry in enumerate(self.entries) if entry.rule.do and not self.acted[place]]

    @cached_property
    def losses(self) -> dict[str, Interval]:
        """Of each group of inputs, from the largest down, and then of the whole network."""

        def loss(name: str) -> Interval:
            if name not in self.examination.tallies:
                return _interval(Finding(0.0, 0.0, 0.0))  # it would play the very same matches
            theirs = Sample.of(METRICS["net_score"], [np.concatenate(self.examination.tallies[name])])
            return _interval(difference(self._own, theirs, self._strata))

        groups = sorted(
            ((name, loss(name)) for name in self.examination.groups), key=lambda pair: -(pair[1]["mean"] or 0)
        )
        return dict(groups) | ({WHOLE_NETWORK: loss(WHOLE_NETWORK)} if self.examination.network else {})

    def to_json(self) -> dict[str, Any]:
        rules = [
            {
                "name": entry.label,
                "when": _whole_condition(entry),
                "do": entry.rule.do,
                "share": acted / self._decisions,
            }
            | {"score": entry.rule.score, "channel": entry.channel}
            for entry, acted in zip(self.entries, self.acted.tolist(), strict=True)
            if entry.rule.do
        ]
        keys = "when", "choice", "share", "agreement"
        return self.examination.design.config.to_json() | {
            "matches": self.examination.done,
            "rules": rules,
            "never_fired": [self.entries[place].label for place in self.never_fired],
            "inputs": [
                {"group": name, "loss": loss} for name, loss in self.losses.items() if name != WHOLE_NETWORK
            ],
            "network": self.losses.get(WHOLE_NETWORK),
            "tree": self.tree
            and self.tree._asdict()
            | {"leaves": [dict(zip(keys, leaf, strict=False)) for leaf in self.tree.leaves]},
        }

    def rules_table(self) -> TextTable:
        """A row for each entry. The shares of a move and of an attack add up separately."""
        rows = [
            [*entry.row("\u00b7\u00a0"), _percentage(acted / self._decisions) if entry.rule.do else ""]
            for entry, acted in zip(self.entries, self.acted, strict=True)
        ]
        return TextTable(["rule", "when", "do", "share of decisions"], rows)

    def why_never(self, place: int) -> str:
        entry, had = self.entries[place], self.outcomes[place]
        if had[Outcome.COULD_NOT_ACT]:
            reason = f"Whenever it was tried and held, {OBSTACLES[entry.rule.action]}"
        elif had[Outcome.DID_NOT_HOLD]:
            reason = "Its condition was false whenever it was tried"
        else:
            reason = "It was never tried: another rule always came first, or its group never held"
        return f"{entry.label} never fired. {reason}."

    def losses_table(self) -> TextTable:
        def reading(name: str, loss: Interval) -> str:
            if name not in self.examination.tallies:
                return "the network does not read it"
            if (loss["low"] or 0) > 0:
                return "it helps"
            return "it hinders" if (loss["high"] or 0) < 0 else "no clear effect"

        rows = [
            [name or "the whole network", with_margin(loss), reading(name, loss)]
            for name, loss in self.losses.items()
        ]
        return TextTable(["taken away", "net_score lost", "so"], rows)

    def tree_table(self) -> TextTable:
        rows = [
            [
                leaf.when,
                leaf.choice,
                f"{leaf.share:.0%}",
                "" if leaf.agreement is None else f"{leaf.agreement:.0%}",
            ]
            for leaf in (self.tree.leaves if self.tree else ())
        ]
        return TextTable(["when", "it mostly chooses", "share of decisions", "agrees"], rows)

    def tree_verdict(self) -> str:
        assert self.tree
        return (
            f"This tree agrees with the bot's choice {self.tree.agreement:.0%} of the time, on matches that "
            f"it was not fitted to. Always guessing its commonest choice gets {self.tree.baseline:.0%}."
        )


LOSSES_LEGEND = (
    "A group of inputs is taken away by setting it to 0, and the whole network by giving its average "
    "outputs. Each then plays the same matches. Means \u00b1 95% interval, with no correction for how "
    "many there are."
)


def _percentage(share: float) -> str:
    if not share:
        return "never"
    return f"{share:.1%}" if share >= 0.001 else "< 0.1%"


def _whole_condition(entry: Entry) -> str | None:
    """With those of its groups."""
    parts = [rule.when for rule in entry.lineage if rule.when]
    return " and ".join(f"({part})" if len(parts) > 1 else part for part in parts) or None
