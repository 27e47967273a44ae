"""Learning what a player does next, or would do now, and picking the model that does it best."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from neuroevo.contrib.activities import FEATURES, LEVELS, MAX_EPISODES, Activity, Episode, History, State

FOLDS = 5
FEWEST_TO_FIT, FEWEST_TO_CHOOSE = 4, 30  # examples
REFIT_EVERY = 8  # new examples

ACTIVITIES = list(Activity)
MEMORY = 5  # activities
_NONE = len(ACTIVITIES)  # in place of an activity that is not known

Examples = NDArray[np.int64]
"""A row holds the latest activities, newest first; then the state; then the answer."""

MODELS: dict[str, Callable[[], Any]] = {
    "decision tree": lambda: DecisionTreeClassifier(max_depth=8, min_samples_leaf=4, random_state=0),
    "naive Bayes": lambda: CategoricalNB(min_categories=LEVELS),
}
FEATURE_SETS = {
    "state": [0, *range(MEMORY, MEMORY + FEATURES)],
    "last activity": [0],
    "last three": [0, 1, 2],
    "last five": [0, 1, 2, 3, 4],
}


class Method(NamedTuple):
    """The default is the thesis's."""

    model: str = "decision tree"
    features: str = "state"

    def fit(self, examples: Examples) -> Any:
        return MODELS[self.model]().fit(examples[:, FEATURE_SETS[self.features]], examples[:, -1])

    def chances(self, fitted: Any, rows: Examples) -> NDArray[np.float64]:
        """Shape (rows, activities). The present activity cannot also be the next, and gets -1."""
        chances = np.zeros((len(rows), _NONE + 1))
        chances[:, fitted.classes_] = fitted.predict_proba(rows[:, FEATURE_SETS[self.features]])
        chances[np.arange(len(rows)), rows[:, 0]] = -1
        return chances[:, :_NONE].round(9)  # so that a processor's last bits break no tie

    def accuracy(self, examples: Examples) -> float:
        """Each fold is a stretch of time, since neighbouring examples overlap."""
        right = 0
        for fold in np.array_split(np.arange(len(examples)), FOLDS):
            guesses = self.chances(self.fit(np.delete(examples, fold, axis=0)), examples[fold]).argmax(axis=1)
            right += int((guesses == examples[fold, -1]).sum())
        return right / len(examples)


def examples_of(episodes: Sequence[Episode], ahead: bool, start: int = 0) -> Examples:
    """One for each episode from `start`: asked as the one before it began if `ahead`, or else as it began."""
    rows = []
    for index in range(start, len(episodes)):
        answer = ACTIVITIES.index(episodes[index].activity)
        if not ahead:
            rows.append([*_question([], episodes[index].state), answer])
        elif index and episodes[index].follows:
            before = episodes[max(index - MEMORY, 0) : index]
            rows.append([*_question(before, before[-1].state), answer])
    return np.array(rows, np.int64).reshape(-1, MEMORY + FEATURES + 1)


def _question(episodes: Sequence[Episode], state: State) -> list[int]:
    latest = []
    for episode in reversed(episodes[-MEMORY:]):
        latest.append(ACTIVITIES.index(episode.activity))
        if not episode.follows:
            break
    return [*latest, *[_NONE] * (MEMORY - len(latest)), *state]


def choose_method(examples: Examples, feature_sets: Iterable[str]) -> Method:
    if len(examples) < FEWEST_TO_CHOOSE:
        return Method()
    methods = [Method(model, features) for features in feature_sets for model in MODELS]
    return max(methods, key=lambda method: method.accuracy(examples))


class Predictor:
    """With `ahead` it tells what the player will do next, and without, what the player would do now."""

    def __init__(self, history: History, ahead: bool) -> None:
        self.examples, self.method, self.fitted = _study(history, ahead)
        self.ahead, self._read, self._unlearnt = ahead, 0, 0

    def learn(self, episodes: Sequence[Episode]) -> None:
        """From all the episodes of this match so far."""
        if len(episodes) == self._read:
            return
        new = examples_of(episodes, self.ahead, self._read)
        self.examples = np.concatenate([self.examples, new])[-MAX_EPISODES:]
        self._read, self._unlearnt = len(episodes), self._unlearnt + len(new)
        due = self.fitted is None or self._unlearnt >= REFIT_EVERY
        if due and len(self.examples) >= FEWEST_TO_FIT:
            self.fitted, self._unlearnt = self.method.fit(self.examples), 0

    def rank(self, episodes: Sequence[Episode], state: State) -> list[Activity]:
        """The activities that it gives any chance, the likeliest first."""
        if self.fitted is None:
            return []
        row = _question(episodes if self.ahead else [], state)
        chances = self.method.chances(self.fitted, np.array([row]))[0]
        return [ACTIVITIES[code] for code in np.argsort(-chances, kind="stable") if chances[code] > 0]


@lru_cache(maxsize=64)
def _study(history: History, ahead: bool) -> tuple[Examples, Method, Any]:
    parts = [examples_of(stint.episodes, ahead) for stint in history.stints]
    examples = np.concatenate([examples_of([], ahead), *parts])[-MAX_EPISODES:]
    method = choose_method(examples, FEATURE_SETS if ahead else ["state"])
    if len(examples) >= FEWEST_TO_FIT:
        return examples, method, method.fit(examples)
    blank = np.zeros((1, examples.shape[1]), np.int64)
    method.chances(method.fit(blank), blank)  # scikit-learn's first call is slow, and must not be in a match
    return examples, method, None
