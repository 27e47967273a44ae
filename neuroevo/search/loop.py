"""The algorithm of a run. Each `yield from` hands matches to the workers, and waits for their results."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from arena import Tallies
from neuroevo.config.objectives import Objective
from neuroevo.executors.jobs import Task
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.reports.tables import number
from neuroevo.search.checkpoints import save_ending, save_generation
from neuroevo.search.learning_curve import fitness_interval, watch
from neuroevo.search.plan import Plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.run_folder import RunFolder, Status

log = logging.getLogger(__name__)


def evolve(
    run: RunFolder, plan: Plan, population: Population, report: Callable[[Status], None]
) -> Task[None]:
    """From that population to the champion. `report` hears of each generation, once it is saved."""
    optimizer, hall = plan.optimizer(population), population.hall_of_fame
    beside = plan.experiment.hall_of_fame.partners
    training = plan.training.against(hall, beside)
    while (parents := optimizer.population).generation < plan.experiment.generations:
        if (famous := _hall_of_fame(plan, parents)) is not hall:  # only then is it sent to the workers again
            training = plan.training.against(hall := famous, beside)
        while optimizer.population is parents:
            optimizer.tell((yield from training.run(optimizer.ask())))
        optimizer.population = population = replace(optimizer.population, hall_of_fame=hall)
        assert len(population.genomes) == optimizer.survivors(plan.experiment), "or it could not be resumed"
        yield from watch(run, plan, population)
        report(save_generation(run, plan, population))
    champion = yield from choose_champion(plan, population)
    yield from save_ending(run, plan, population, champion)


def choose_champion(plan: Plan, population: Population) -> Task[Genome]:
    """The best on the first objective, over fresh matches: the generation's own leader was mostly lucky."""
    training, finals = plan.training, plan.experiment.finals
    finalists = [population.genomes[place] for place in population.leaders[: finals.finalists]]
    played = yield from training.tallies(finalists, training.seeds(SeedSplit.CHOOSING, finals.matches))
    scored = training.scored(finalists, played)
    best = scored.leaders[0]
    if scored.shortfalls[best]:
        best = _best_of_the_closest(training.objectives, scored, played)
    if scored.fitness[best, 0] == UNDEFINED:
        log.warning(
            "The champion's %s is undefined: it divides by zero, or a metric has no value. "
            "Guard a divisor, as in max(kills, 1), or play longer matches.",
            training.objectives[0].name,
        )
    return scored.genomes[best]


def _best_of_the_closest(goals: Sequence[Objective], scored: Population, played: list[Tallies]) -> int:
    """Where all miss the constraints, one that misses by no more than chance explains counts as close too."""
    bars = np.minimum(scored.constraints, scored.fitness[closest := scored.leaders[0]])
    highs = np.array([[fitness_interval(goal, own)[1] for goal in goals] for own in played])
    close = [closest, *np.flatnonzero((highs >= bars).all(axis=1)).tolist()]
    best: int = max(close, key=lambda place: scored.fitness[place, 0])
    missed = (
        f"{number(goal.score_of(fitness), '.3g')} for {goal.name}"
        for goal, fitness in zip(goals, scored.fitness[best], strict=True)
        if fitness < goal.floor
    )
    log.warning(
        "No finalist kept to the constraints. The champion has %s. Run for longer, or loosen that.",
        ", ".join(missed),
    )
    return best


def _hall_of_fame(plan: Plan, parents: Population) -> tuple[Genome, ...]:
    settings = plan.experiment.hall_of_fame
    if settings.size and parents.generation and parents.generation % settings.every == 0:
        return (*parents.hall_of_fame, parents.genomes[parents.leaders[0]])[-settings.size :]
    return parents.hall_of_fame
