"""The algorithm, as tasks that hand their matches to whoever drives them."""

from collections.abc import Sequence

import numpy as np

from arena.brains.bot import Bot
from arena.metrics.table import Tallies
from neuroevo.evolution.genome import Genome
from neuroevo.evolution.nsga2 import Population, ask, tell
from neuroevo.evolution.seeds import Use
from neuroevo.evolution.trials import Ground, Showing, Trial, run_showing, run_trial
from neuroevo.workers.jobs import Stage, Task, in_chunks


def next_generation(ground: Ground, population: Population) -> Task[Population]:
    experiment = ground.experiment
    candidates = ask(population, experiment.population, experiment.breeding.crossover, experiment.seed)
    played = population.generation * experiment.trials
    seeds = ground.seeds(Use.TRAINING, range(played, played + experiment.trials))
    trials = [Trial(candidate, seeds) for candidate in candidates]
    verdicts = yield Stage(run_trial, ground, trials, len(seeds))
    genomes = [*population.genomes, *(verdict.born for verdict in verdicts if verdict.born)]
    return tell(population, genomes, np.array([verdict.gains for verdict in verdicts]))


def choose_champion(ground: Ground, population: Population) -> Task[Genome]:
    """The best on the first objective, over fresh matches: the generation's own leader was mostly lucky."""
    finals = ground.experiment.finals
    finalists = [population.genomes[place] for place in population.leaders[: finals.finalists]]
    seeds = ground.seeds(Use.CHOOSING, range(finals.matches))
    verdicts = yield Stage(run_trial, ground, [Trial(genome, seeds) for genome in finalists], len(seeds))
    return finalists[int(np.argmax([verdict.gains[0] for verdict in verdicts]))]


def measure_bots(ground: Ground, bots: Sequence[Bot]) -> Task[list[Tallies]]:
    """Each bot's matches, on shared seeds that neither training nor choosing has seen."""
    chunks = in_chunks(ground.seeds(Use.REPORTING, range(ground.experiment.finals.report_matches)))
    parts = yield Stage(
        run_showing, ground, [Showing(bot, seeds) for bot in bots for seeds in chunks], len(chunks[0])
    )
    return [np.concatenate(parts[start : start + len(chunks)]) for start in range(0, len(parts), len(chunks))]
