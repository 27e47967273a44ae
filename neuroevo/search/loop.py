"""The algorithm of a run. Each `yield from` hands matches to the workers, and waits for their results."""

import logging
from collections.abc import Callable
from typing import Any

from neuroevo.evaluation.training import Training
from neuroevo.executors.jobs import Task
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.search.optimizer import Optimizer
from neuroevo.seeds import SeedSplit

log = logging.getLogger(__name__)


def evolve(
    optimizer: Optimizer[Any], evaluator: Training, save: Callable[[Population], Task[None]]
) -> Task[Genome]:
    while optimizer.population.generation < evaluator.experiment.generations:
        candidates = optimizer.ask()
        scored = yield from evaluator.score(candidates, parents=optimizer.population)
        optimizer.tell(scored)
        yield from save(optimizer.population)
    return (yield from choose_champion(optimizer.elites, evaluator))


def choose_champion(elites: list[Genome], evaluator: Training) -> Task[Genome]:
    """The best on the first objective, over fresh matches: the generation's own leader was mostly lucky."""
    finals = evaluator.experiment.finals
    seeds = evaluator.seeds(SeedSplit.CHOOSING, finals.matches)
    scored = yield from evaluator.score_on(seeds, elites[: finals.finalists])
    best = scored.leaders[0]
    if scored.fitness[best, 0] == UNDEFINED:
        log.warning(
            "The champion's %s is undefined: it divides by zero, or a metric has no value. "
            "Guard a divisor, as in max(kills, 1), or play longer matches.",
            evaluator.objectives[0].name,
        )
    return scored.genomes[best]
