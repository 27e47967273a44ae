"""The algorithm, as tasks that hand their matches to whoever drives them."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from arena import Bot, Tallies
from neuroevo.evaluation.racing import Floats, Heats, Records, estimates, levelled, means_of
from neuroevo.evaluation.training import Ground, Showing, Trial, run_showing, run_trial
from neuroevo.executors.jobs import Stage, Task, in_chunks
from neuroevo.formats.experiment import Experiment
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.optimizers import nsga2
from neuroevo.optimizers import speciated as species
from neuroevo.optimizers.nsga2 import Candidate
from neuroevo.seeds import SeedSplit

log = logging.getLogger(__name__)


def next_generation(ground: Ground, population: Population) -> Task[Population]:
    experiment, generation = ground.experiment, population.generation + 1
    size, crossover = experiment.population, experiment.breeding.crossover
    if not population.genomes:
        candidates = nsga2.initial_population(2 * size, ground.ancestors, experiment.seed)
    elif experiment.selection == "speciated":
        candidates = species.ask(population, 2 * size, crossover, experiment.seed)
    else:
        candidates = nsga2.ask(population, size, crossover, experiment.seed)
    if experiment.races:
        return nsga2.survivors((yield from _race(ground, population, candidates)), size)

    played = population.generation * experiment.trials
    genomes, evidence = yield from _try(
        ground, candidates, SeedSplit.TRAINING, range(played, played + experiment.trials)
    )
    scored = ground.scored(generation, genomes, means_of(evidence))
    if experiment.selection == "speciated":
        return species.tell(population, scored, experiment.breeding)
    return nsga2.survivors(scored, size)


def matches_per_generation(experiment: Experiment) -> int:
    first, kept, second = Heats.of(experiment.population, experiment.trials)
    return (
        2 * experiment.population * first + kept * second
        if experiment.races
        else 2 * experiment.population * experiment.trials
    )


def _race(ground: Ground, population: Population, candidates: Sequence[Candidate]) -> Task[Population]:
    """The parents and the better half of the children, scored on all that they have ever played."""
    heats, parents = Heats.of(ground.experiment.population, ground.experiment.trials), len(population.genomes)
    records = Records.of(population.genome_state, len(candidates), len(ground.metrics))
    usual = np.array(population.state["usual"]) if parents else None
    played = population.generation * (heats.first + heats.second)
    for matches in filter(None, [heats.first, heats.second]):
        genomes, evidence = yield from _try(
            ground, candidates, SeedSplit.TRAINING, range(played, played + matches)
        )
        fair, usual = levelled(evidence, parents, matches, usual)
        played, records = played + matches, records.after(fair, evidence, matches)
        scored = ground.scored(population.generation + 1, genomes, estimates(records.levelled, usual))
        # An estimate borrows from the others, which would lend kills to a genome that has none.
        fitness = np.where(ground.fitness(records.own_means(usual)) == UNDEFINED, UNDEFINED, scored.fitness)
        scored = replace(
            scored, fitness=fitness, genome_state=records.genome_state, state={"usual": usual.tolist()}
        )
        hopeful = [place for place in nsga2.standings(scored) if place >= parents][: heats.kept - parents]
        going_on = [*range(parents), *sorted(hopeful)]
        candidates, records = [genomes[place] for place in going_on], records.only(going_on)
    return scored


def retried(ground: Ground, genomes: Sequence[Genome], split: SeedSplit, matches: int) -> Task[Population]:
    """The genomes, scored on fresh seeds alone."""
    _, evidence = yield from _try(ground, genomes, split, range(matches))
    return ground.scored(0, genomes, means_of(evidence))


def choose_champion(ground: Ground, population: Population) -> Task[Genome]:
    """The best on the first objective, over fresh matches: the generation's own leader was mostly lucky."""
    finals = ground.experiment.finals
    finalists = [population.genomes[place] for place in population.leaders[: finals.finalists]]
    scored = yield from retried(ground, finalists, SeedSplit.CHOOSING, finals.matches)
    best = scored.leaders[0]
    if scored.fitness[best, 0] == UNDEFINED:
        log.warning(
            "The champion's %s is undefined: it divides by zero, or a metric has no value. "
            "Guard a divisor, as in max(kills, 1), or play longer matches.",
            ground.objectives[0].name,
        )
    return finalists[best]


def measure_bots(ground: Ground, bots: Sequence[Bot]) -> Task[list[Tallies]]:
    """Each bot's matches, on shared seeds that neither training nor choosing has seen."""
    chunks = in_chunks(ground.seeds(SeedSplit.REPORTING, range(ground.experiment.finals.report_matches)))
    parts = yield Stage(
        run_showing, ground, [Showing(bot, seeds) for bot in bots for seeds in chunks], len(chunks[0])
    )
    return [np.concatenate(parts[start : start + len(chunks)]) for start in range(0, len(parts), len(chunks))]


def _try(
    ground: Ground, candidates: Sequence[Candidate], split: SeedSplit, numbers: range
) -> Task[tuple[list[Genome], Floats]]:
    """The candidates as genomes, and their evidence from the same matches."""
    seeds = ground.seeds(split, numbers)
    verdicts = yield Stage(
        run_trial, ground, [Trial(candidate, seeds) for candidate in candidates], len(seeds)
    )
    genomes = [verdict.born or candidate for verdict, candidate in zip(verdicts, candidates, strict=True)]
    return cast(list[Genome], genomes), np.array([verdict.evidence for verdict in verdicts])
