"""What an examination found: which rules act, what the network adds and chooses, and a moment for each."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import FACT_NAMES, METRICS, OBSTACLES, Bot, Entry, Outcome, fact_rows, outline, sensor_rows
from neuroevo.evaluation.examination import WHOLE_NETWORK, Examination, Watched
from neuroevo.progress import progress
from neuroevo.reports.comparison_words import setting
from neuroevo.reports.replay.pages import write_replay
from neuroevo.reports.replay.recorder import record_match
from neuroevo.reports.report import Report
from neuroevo.reports.statistics import Finding, Sample, difference, mean_of
from neuroevo.reports.tables import Blocks, Table, TextTable, roll_call, with_margin
from neuroevo.storage.outputs import write_json
from neuroevo.storage.recording import Recording

LEAVES = 12
SUMMED_UP = 3  # rules of each kind, and losses
APART = 8  # radii, at which two ways of playing can be told apart by eye
NOWHERE = 100_000  # a fact above this stands for nobody, or never
_UNTELLING = "time", "unit_length"
LOSSES_LEGEND = (
    "A group of inputs is taken away by setting it to 0, and the whole network by giving its average "
    "outputs. Each then plays the same matches. Means \u00b1 95% interval, with no correction for how "
    "many there are."
)

Bounds = dict[int, tuple[float, float]]
Interval = dict[str, float | None]
Key = tuple[str, object]
"""The kind of finding, and which one."""


class Leaf(NamedTuple):
    when: str
    choice: str
    share: float  # of the decisions
    agreement: float | None
    moments: dict[int, int]  # by seed, a tick at which it is right


class Tree(NamedTuple):
    leaves: list[Leaf]
    agreement: float  # on matches that it was not fitted to
    baseline: float  # that of always guessing the commonest choice


class Choices:
    """A sample of decisions: the facts, and which acted of the rules that the network scores."""

    def __init__(self, entries: list[Entry], watched: list[Watched]) -> None:
        """Of several such groups, the one with the most rules is taken."""
        menus = [entry.lineage for entry in entries if "network" in entry.names]
        largest = Counter(lineage[:-1] for lineage in menus).most_common(1)
        scored = {id(lineage[-1]) for lineage in menus if lineage[:-1] == largest[0][0]}
        among = [any(id(rule) in scored for rule in entry.lineage) for entry in entries]
        labels = [entry.label for entry, chosen in zip(entries, among, strict=True) if chosen]
        acting, self.chosen = np.unique(
            np.concatenate([each.acting[:, among] for each in watched]), axis=0, return_inverse=True
        )
        self.names = [" + ".join(np.compress(row, labels)) or "none of them" for row in acting]
        self.facts, self._ticks, self._lived = (
            np.concatenate([getattr(each, key) for each in watched]) for key in ("facts", "ticks", "lived")
        )
        sizes = [len(each.ticks) for each in watched]
        self._seeds = np.repeat([each.seed for each in watched], sizes)
        self._held_out = np.repeat(np.arange(len(watched)) % 2 == 1, sizes)

    def fact(self, name: str) -> NDArray[Any]:
        return self.facts[:, FACT_NAMES.index(name)]

    def tree(self) -> Tree | None:
        from sklearn.tree import DecisionTreeClassifier  # it is slow to load

        if not self._held_out.any():
            return None
        names = [name for name in FACT_NAMES if name not in _UNTELLING]
        facts, fitted, tested = np.column_stack(list(map(self.fact, names))), ~self._held_out, self._held_out
        model = DecisionTreeClassifier(max_leaf_nodes=LEAVES, min_impurity_decrease=0.002, random_state=0)
        model.fit(facts[fitted], self.chosen[fitted])
        passes, right = model.decision_path(facts).tocsc(), model.predict(facts) == self.chosen
        leaves = []
        for node, bounds in _paths(model.tree_, 0, {}):
            here = passes[:, node].toarray().ravel() > 0
            when = " and ".join(_condition(names[fact], *ends) for fact, ends in bounds.items()) or "always"
            choice = self.names[model.classes_[model.tree_.value[node].argmax()]]
            agreement = float(right[here & tested].mean()) if (here & tested).any() else None
            shown = here & right & (self._lived if (here & right & self._lived).any() else True)
            moments = dict(zip(self._seeds[shown].tolist(), self._ticks[shown].tolist(), strict=True))
            leaves.append(Leaf(when, choice, float(here.mean()), agreement, moments))
        commonest = np.bincount(self.chosen[fitted]).argmax()
        return Tree(leaves, float(right[tested].mean()), float((self.chosen[tested] == commonest).mean()))


def _paths(tree: Any, node: int, bounds: Bounds) -> Iterator[tuple[int, Bounds]]:
    """Each leaf, with the range of each fact that leads to it. A branch of one choice counts as a leaf."""
    if len(_choices_below(tree, node)) == 1:
        yield node, bounds
        return
    fact, threshold = tree.feature[node], tree.threshold[node]
    low, high = bounds.get(fact, (-math.inf, math.inf))
    yield from _paths(tree, tree.children_left[node], bounds | {fact: (low, threshold)})
    yield from _paths(tree, tree.children_right[node], bounds | {fact: (threshold, high)})


def _choices_below(tree: Any, node: int) -> set[int]:
    if (left := tree.children_left[node]) < 0:
        return {tree.value[node].argmax()}
    return _choices_below(tree, left) | _choices_below(tree, tree.children_right[node])


def _condition(name: str, low: float, high: float) -> str:
    """As a bot's rule would write it."""
    if dict(fact_rows())[name].startswith("Whether"):
        return name if low > 0 else f"not {name}"
    if low > NOWHERE:  # such a threshold lies halfway to what stands for none
        return f"{name} is none"
    if NOWHERE < high < math.inf:
        return f"{name} is not none" + (f" and over {low:.3g}" if low > -math.inf else "")
    low_text, high_text = (f"{float(f'{end:.3g}'):g}" for end in (low, high))
    if low == -math.inf:
        return f"{name} <= {high_text}"
    return f"{name} > {low_text}" if high == math.inf else f"{low_text} < {name} <= {high_text}"


class Explanation(Report):
    _kind = "explanation"

    def __init__(self, examination: Examination, cautions: Sequence[str] = ()) -> None:
        super().__init__(cautions)
        self.examination, self.bot, self.entries = examination, examination.bot, outline(examination.bot)
        self.outcomes = np.sum([each.outcomes for each in examination.watched], axis=0)
        self._decisions = int(self.outcomes[0].sum())
        self.acted = self.outcomes[:, Outcome.GAVE_MOVE :].sum(axis=1)
        self._strata = examination.plan.strata(examination.done)
        self.metric = next(iter(examination.plan.spec.mode.headlines))  # by which the network is weighed
        self._own = np.concatenate([each.tallies for each in examination.watched])
        self._without = {name: np.concatenate(rounds) for name, rounds in examination.tallies.items()}
        self.spoke = self.outcomes[:, Outcome.SPOKE :].any()
        self._actions = {place: entry for place, entry in enumerate(self.entries) if entry.rule.do}
        self.never_fired = [place for place in self._actions if not self.acted[place]]

    @property
    def heading(self) -> str:
        plan = self.examination.plan
        partners = roll_call([each.name for each in plan.partners])
        maps = roll_call([each.name for each in plan.spec.maps])
        score = with_margin(mean_of(Sample.of(METRICS[self.metric], [self._own]), self._strata).interval)
        played = f"{setting(plan.spec, self.examination.done)}, beside {partners}, on {maps}"
        return f"{played}. Its {self.metric} is {score}."

    @cached_property
    def summary(self) -> dict[Key, str]:
        """What it does most, and what that rests on, each by the finding whose moment shows it."""
        told: dict[Key, str] = {}
        for verb, outcome in ("moves", Outcome.GAVE_MOVE), ("attacks", Outcome.GAVE_ATTACK):
            gave = self.outcomes[:, outcome] + self.outcomes[:, Outcome.GAVE_BOTH]
            for place in np.argsort(-gave, kind="stable")[:SUMMED_UP].tolist():
                if gave[place] >= self._decisions / 20 and ("rule", place) not in told:
                    share, label = gave[place] / self._decisions, self.entries[place].label
                    told["rule", place] = f"In {share:.0%} of its decisions, it {verb} by the rule {label}."
        helping = [name for name, loss in self.losses.items() if (loss["low"] or 0) > 0]
        for name in sorted(helping, key=bool)[:SUMMED_UP]:
            taken, loss = f"the inputs {name}" if name else "its network", with_margin(self.losses[name])
            told["loss", name] = f"Without {taken}, it loses {loss} in {self.metric}."
        return told

    @cached_property
    def rules(self) -> Table:
        return Table(
            {
                "name": entry.label,
                "when": _whole_condition(entry),
                "do": entry.rule.do,
                "share": int(self.acted[place]) / self._decisions,
                "score": entry.rule.score,
                "channel": entry.channel,
            }
            for place, entry in self._actions.items()
        )

    @cached_property
    def inputs(self) -> Table:
        return Table.of(self.losses_table())

    def blocks(self) -> Blocks:
        never = "\n".join(map(self.why_never, self.never_fired)) or "Every rule fired."
        losses: Blocks = [self.losses_table(), LOSSES_LEGEND] if self.losses else []
        tree: Blocks = [self.tree_table(), self.tree_verdict()] if self.tree else []
        return [
            f"{self.bot.name}: {self.heading}",
            "\n".join(self.summary.values()),
            self.rules_table(),
            never,
            *losses,
            *tree,
        ]

    def _write_data(self, folder: Path) -> dict[str, Any]:
        write_json(folder / "explanation.json", self.to_json())
        title = f"Why {self.bot.name} does what it does"
        return {"title": title, "found": self, "links": self._write_replays(folder), "legend": LOSSES_LEGEND}

    def _write_replays(self, folder: Path) -> dict[Key, str]:
        """Returns the address of a moment for each rule, loss and leaf."""
        plan, ticks = self.examination.plan, self._moments()
        links: dict[Key, str] = {}
        seeds: list[int] = []  # few of them: each shows the most of what is left
        while left := Counter(seed for key in ticks if key not in links for seed in ticks[key]):
            seeds.append(seed := max(left, key=left.__getitem__))
            page = f"replays/match-{len(seeds)}.html"
            links = {key: f"{page}#frame={at[seed]}" for key, at in ticks.items() if seed in at} | links
        ablations = self.examination.ablations
        groups = [name for name in self.losses if name in ablations and name != WHOLE_NETWORK][:SUMMED_UP]
        shown = {name: bot for name, bot in ablations.items() if name in (*groups, WHOLE_NETWORK)}
        with progress("recording the replays", len(seeds) + 2 * len(shown)) as meter:

            def record(bot: Bot, seed: int) -> Recording:
                line_up = plan.matches.line_up(seed)
                meter.update(1)
                return record_match(plan.matches.setup(bot, line_up), plan.spec.maps[line_up.map], seed)

            own = cache(partial(record, self.bot))
            for number, seed in enumerate(seeds, start=1):
                write_replay(folder / f"replays/match-{number}.html", [own(seed)])
            for number, (name, bot) in enumerate(shown.items(), start=1):
                ours, theirs = self._samples(name, self.metric)
                seed = self.examination.watched[(ours.values - theirs.values).argmax()].seed
                page = f"replays/without-{number}.html"
                write_replay(folder / page, pair := [own(seed), record(bot, seed)])
                links["loss", name] = f"{page}#frame={parting_frame(*pair)}"
        return links

    def _moments(self) -> dict[Key, dict[int, int]]:
        """By seed, a tick at which a rule acts, or comes closest to, and one at which a leaf is right."""
        ticks: dict[Key, dict[int, int]] = {}
        for place in self._actions:
            best = np.flatnonzero(self.outcomes[place])[-1]  # a later outcome tells more
            found = ((each.seed, int(each.moments[place, best])) for each in self.examination.watched)
            ticks["rule", place] = {seed: tick for seed, tick in found if tick >= 0}
        leaves = self.tree.leaves if self.tree else ()
        return ticks | {("leaf", place): leaf.moments for place, leaf in enumerate(leaves)}

    def __repr__(self) -> str:
        return f"<Explanation of {self.bot.name}>"

    @cached_property
    def choices(self) -> Choices | None:
        return Choices(self.entries, self.examination.watched) if self.bot.decides else None

    @cached_property
    def tree(self) -> Tree | None:
        return self.choices.tree() if self.choices else None

    @cached_property
    def losses(self) -> dict[str, Interval]:
        return self._losses_in(self.metric)

    def _losses_in(self, metric: str) -> dict[str, Interval]:
        """Of each group of inputs, from the largest down, and then of the whole network."""

        def loss(name: str) -> Interval:
            if name not in self._without:
                return Finding(0.0, 0.0, 0.0).interval  # it would play the very same matches
            return difference(*self._samples(name, metric), self._strata).interval

        groups = [(name, loss(name)) for name in self.examination.groups]
        groups.sort(key=lambda group: -(group[1]["mean"] or 0))
        return dict(groups) | ({WHOLE_NETWORK: loss(WHOLE_NETWORK)} if self.examination.network else {})

    def _samples(self, name: str, metric: str) -> tuple[Sample, Sample]:
        """With that part and without it, in the order whose difference is a loss."""
        own, without = (Sample.of(METRICS[metric], [each]) for each in (self._own, self._without[name]))
        return (own, without) if METRICS[metric].direction == "max" else (without, own)

    def to_json(self) -> dict[str, Any]:
        keys = "when", "choice", "share", "agreement"
        return self.examination.plan.spec.to_json() | {
            "matches": self.examination.done,
            "rules": list(map(dict, self.rules)),
            "never_fired": [self.entries[place].label for place in self.never_fired],
            **_as_json(self._losses_in("net_score")),
            "headline": {"metric": self.metric} | _as_json(self._losses_in(self.metric)),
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
        return TextTable(["rule", "when", "do", "share of decisions"], rows, 3)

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
            if name not in self._without:
                return "the network does not read it"
            if (loss["low"] or 0) > 0:
                return "it helps"
            return "it hinders" if (loss["high"] or 0) < 0 else "no clear effect"

        rows = [
            [name or "the whole network", with_margin(loss), reading(name, loss)]
            for name, loss in self.losses.items()
        ]
        return TextTable(["taken away", f"{self.metric} lost", "so"], rows)

    def groups_table(self) -> TextTable:
        rows = [[name, meaning] for name, _, _, meaning in sensor_rows() if name in self.losses]
        return TextTable(["group", "what it holds"], rows, 2)

    def tree_table(self) -> TextTable:
        rows = [
            [when, choice, f"{share:.0%}", "" if agreement is None else f"{agreement:.0%}"]
            for when, choice, share, agreement, _ in (self.tree.leaves if self.tree else ())
        ]
        return TextTable(["when", "it mostly chooses", "share of decisions", "agrees"], rows, 2)

    def tree_verdict(self) -> str:
        assert self.tree
        return (
            f"This tree agrees with the bot's choice {self.tree.agreement:.0%} of the time, on matches that "
            f"it was not fitted to. Always guessing its commonest choice gets {self.tree.baseline:.0%}."
        )


def _as_json(losses: dict[str, Interval]) -> dict[str, Any]:
    inputs = [{"group": name, "loss": loss} for name, loss in losses.items() if name != WHOLE_NETWORK]
    return {"inputs": inputs, "network": losses.get(WHOLE_NETWORK)}


def _percentage(share: float) -> str:
    if not share:
        return "never"
    return f"{share:.1%}" if share >= 0.001 else "< 0.1%"


def _whole_condition(entry: Entry) -> str | None:
    """With those of its groups."""
    parts = [rule.when for rule in entry.lineage if rule.when]
    return " and ".join(f"({part})" if len(parts) > 1 else part for part in parts) or None


def parting_frame(one: Recording, other: Recording) -> int:
    """A second before the two companions are well apart, or else the first at which they differ at all."""
    tracks = [each.agents[0].track for each in (one, other)]
    places = zip(*(zip(each.x, each.y, strict=True) for each in tracks), strict=False)
    if apart := next((at for at, ends in enumerate(places) if math.dist(*ends) > APART * one.radius), 0):
        return max(apart - int(one.tick_rate), 0)
    ours, theirs = (zip(each.x, each.y, each.ammo, strict=True) for each in tracks)
    return next((frame for frame, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
