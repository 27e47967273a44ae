"""What a deciding network chooses, and a small decision tree that imitates it."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import FACT_NAMES, Entry, fact_rows
from neuroevo.evaluation.examination import Watched

LEAVES = 12
NOWHERE = 100_000  # a fact above this stands for nobody, or never
_UNTELLING = "time", "unit_length"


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
        scored = {id(entry.rule) for entry in entries if "network" in entry.names}
        among = [any(id(rule) in scored for rule in entry.lineage) for entry in entries]
        labels = [entry.label for entry, chosen in zip(entries, among, strict=True) if chosen]
        acting, self.chosen = np.unique(
            np.concatenate([each.acting[:, among] for each in watched]), axis=0, return_inverse=True
        )
        self.names = [" + ".join(np.compress(row, labels)) or "none of them" for row in acting]
        self.facts, self._ticks = (
            np.concatenate([getattr(each, key) for each in watched]) for key in ("facts", "ticks")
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
            moments = dict(
                zip(self._seeds[here & right].tolist(), self._ticks[here & right].tolist(), strict=True)
            )
            leaves.append(Leaf(when, choice, float(here.mean()), agreement, moments))
        commonest = np.bincount(self.chosen[fitted]).argmax()
        return Tree(leaves, float(right[tested].mean()), float((self.chosen[tested] == commonest).mean()))


Bounds = dict[int, tuple[float, float]]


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
    low_text, high_text = (f"{float(f'{min(end, NOWHERE):.3g}'):g}" for end in (low, high))
    if low == -math.inf:
        return f"{name} <= {high_text}"
    return f"{name} > {low_text}" if high == math.inf else f"{low_text} < {name} <= {high_text}"
