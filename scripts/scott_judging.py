"""Measuring one match of a companion: its predictions, how it overlaps with the player, and its pace."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.sim.match import Match, Setup
from arena.sim.tally import COMPANION, PLAYER
from neuroevo.contrib.activities import Activity, Episode
from neuroevo.contrib.imagination import Witness
from neuroevo.contrib.prediction import ACTIVITIES, Examples, Method, examples_of


class Guesses(NamedTuple):
    """Of the player's changes of activity, how many each way of guessing got right."""

    changes: int
    model: int
    commonest: int
    commonest_other: int  # than the present activity


class Verdict(NamedTuple):
    method: Method
    witnessed: Guesses  # over all that the player did
    perceived: Guesses  # over what the companion made of it
    moments: int  # decisions at which both had an activity
    duplicated: int
    both_fighting: int
    seconds: list[float]  # of processor time for each decision, with the engine's ticks up to the next


def judge(setup: Setup, seed: int) -> Verdict:
    """The model is judged as it stood before the match, so it has seen none of what it is asked."""
    match = Match(setup, seed)
    companion = match.pilots[COMPANION].instance
    learnt, method, fitted = (
        companion.predictor.examples,
        companion.predictor.method,
        companion.predictor.fitted,
    )
    ours, theirs = Witness(match, COMPANION), Witness(match, PLAYER)
    pairs, seconds = [], []
    while not match.over:
        alive, start = match.agents[COMPANION].alive, time.thread_time()
        match.step(setup.rules.ticks_per_decision)
        if alive:
            seconds.append(time.thread_time() - start)
        ours.look()
        theirs.look()
        if ours.activity and theirs.activity:
            pairs.append((ours.activity, theirs.activity))

    def guesses(episodes: Sequence[Episode]) -> Guesses:
        asked = examples_of(episodes, companion.predictor.ahead)
        return count_right(learnt, asked, method, fitted)

    return Verdict(
        method,
        guesses(theirs.episodes),
        guesses(companion.awareness.observer.episodes),
        len(pairs),
        sum(one == other for one, other in pairs),
        pairs.count((Activity.FIGHT, Activity.FIGHT)),
        seconds,
    )


def count_right(learnt: Examples, asked: Examples, method: Method, fitted: object) -> Guesses:
    if fitted is None or not len(asked):
        return Guesses(0, 0, 0, 0)
    first, second = np.argsort(-np.bincount(learnt[:, -1], minlength=len(ACTIVITIES)), kind="stable")[:2]
    guessed = (
        method.chances(fitted, asked).argmax(axis=1),
        first,
        np.where(asked[:, 0] == first, second, first),
    )
    return Guesses(len(asked), *(int((guess == asked[:, -1]).sum()) for guess in guessed))
