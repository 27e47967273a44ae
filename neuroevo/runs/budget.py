"""How many matches a run plays."""

from neuroevo.evaluation.racing import Heats
from neuroevo.formats.experiment import Experiment
from neuroevo.optimizers import OPTIMIZERS


def races(experiment: Experiment) -> bool:
    """Racing pools the parents' matches, so it needs an optimizer that keeps them."""
    return experiment.racing and OPTIMIZERS[experiment.selection].keeps_parents


def survivors(experiment: Experiment) -> int:
    return experiment.population * OPTIMIZERS[experiment.selection].survivors_per_size


def training_matches(experiment: Experiment, generations: int) -> int:
    candidates = 2 * experiment.population
    (first, kept, second) = Heats.of(experiment.population, experiment.trials)
    return generations * (
        candidates * first + kept * second if races(experiment) else candidates * experiment.trials
    )


def total_matches(experiment: Experiment) -> int:
    finals = experiment.finals
    choosing = min(finals.finalists, survivors(experiment)) * finals.matches
    return training_matches(experiment, experiment.generations) + choosing + 2 * finals.report_matches
