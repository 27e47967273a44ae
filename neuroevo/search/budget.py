"""How many matches a run plays."""

import math

from neuroevo.config.experiment import Experiment
from neuroevo.evaluation.racing import Heats
from neuroevo.search.registry import OPTIMIZERS

TRAINING_PER_WATCHED = 20  # matches, unless the experiment says how often to watch


def races(experiment: Experiment) -> bool:
    """Racing pools the parents' matches, so it needs an optimizer that keeps them."""
    return experiment.racing and OPTIMIZERS[experiment.selection].keeps_parents


def survivors(experiment: Experiment) -> int:
    return experiment.population * OPTIMIZERS[experiment.selection].survivors_per_size


def training_matches(experiment: Experiment, generations: int) -> int:
    if experiment.uses_strategy:
        strategy = experiment.strategy
        clouds = [strategy.pairs, strategy.pairs_of_others][: experiment.population]
        return generations * experiment.trials * sum(2 * pairs + strategy.checks for pairs in clouds)
    candidates = 2 * experiment.population
    (first, kept, second) = Heats.of(experiment.population, experiment.trials)
    return generations * (
        candidates * first + kept * second if races(experiment) else candidates * experiment.trials
    )


def curve_matches(experiment: Experiment) -> int:
    """For each point."""
    return experiment.curve.matches or max(experiment.finals.report_matches // 4, 2)


def is_watched(experiment: Experiment, generation: int) -> bool:
    """Whether the curve has a point there."""
    every = experiment.curve.every
    if every is None:
        every = math.ceil(TRAINING_PER_WATCHED * curve_matches(experiment) / training_matches(experiment, 1))
    return every > 0 and (generation in (0, 1, experiment.generations) or generation % every == 0)


def watching_matches(experiment: Experiment, done: int) -> int:
    """What the curve and the untrained bot still need after so many generations. It is not spent."""
    points = sum(is_watched(experiment, each) for each in range(done + 1, experiment.generations + 1))
    others = 1 + len(experiment.baselines) if points and not done else 0
    return (points + others) * curve_matches(experiment) + experiment.finals.report_matches


def total_matches(experiment: Experiment) -> int:
    finals = experiment.finals
    choosing = min(finals.finalists, survivors(experiment)) * finals.matches
    return training_matches(experiment, experiment.generations) + choosing + 2 * finals.report_matches
