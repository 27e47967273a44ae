"""The algorithm of a run. Each `yield from` hands matches to the workers, and waits for their results."""

from collections.abc import Callable
from dataclasses import replace

from neuroevo.executors.jobs import Task
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population
from neuroevo.search.checkpoints import save_ending, save_generation
from neuroevo.search.finals import choose_champion
from neuroevo.search.learning_curve import watch
from neuroevo.search.plan import Plan
from neuroevo.storage.run_folder import Curve, RunFolder, Status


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
        yield from watch(run, plan, population)
        report(save_generation(run, plan, population))
    watched = [point.generation for point in Curve.read(run, population.generation).points]
    if population.generation not in watched:  # a resume has cut the run short, to end where it had stopped
        yield from watch(run, plan, population)
    champion = yield from choose_champion(run, plan, population)
    yield from save_ending(run, plan, population, champion)


def _hall_of_fame(plan: Plan, parents: Population) -> tuple[Genome, ...]:
    settings = plan.experiment.hall_of_fame
    if settings.size and parents.generation and parents.generation % settings.every == 0:
        return (*parents.hall_of_fame, parents.genomes[parents.leaders[0]])[-settings.size :]
    return parents.hall_of_fame
