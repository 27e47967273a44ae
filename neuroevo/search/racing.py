"""Beating the noise: hopeless children stop early, and a survivor's matches add up over its generations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuroevo.evaluation.training import Floats, Training, means_of
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population

PRIOR_MATCHES = 16  # a genome starts as if it had played so many, with the population's usual results
DRIFT = 0.15  # how fast what is usual follows the parents


class Heats(NamedTuple):
    """How a generation's matches are split. Together they are no more than fixed trials would be."""

    first: int  # for every candidate
    kept: int  # the candidates that go on
    second: int  # for each of those

    @classmethod
    def of(cls, population: int, trials: int) -> "Heats":
        first, kept = (trials + 1) // 2, population + (population + 1) // 2
        return cls(first, kept, 2 * population * (trials - first) // kept)


def raced(
    training: Training,
    before: Population,
    genomes: Sequence[Genome],
    evidence: Floats,
    parents: int,
    matches: int,
) -> Population:
    """A heat's genomes, scored on all that they have ever played. `before` has the first of them.

    A row of `genome_state` holds the evidence without the luck of the seeds, then as it was played (only
    there are no kills exactly 0), and then the number of matches.
    """
    count, usual = len(genomes), np.array(before.state["usual"]) if before.genomes else None
    fair, usual = levelled(evidence, parents, matches, usual)
    rows = np.zeros((count, 2 * usual.size + 1))
    if before.genome_state is not None:
        rows[: len(before.genomes)] = before.genome_state
    rows += np.column_stack([fair.reshape(count, -1), evidence.reshape(count, -1), np.full(count, matches)])
    fair, actual = rows[:, :-1].reshape(count, 2, *usual.shape).swapaxes(0, 1)
    fitness, own = training.fitness(estimates(fair, usual)), means_of(actual)
    # A newcomer's metric that has no value yet is taken to be as usual.
    own = np.where(np.isnan(own) & (rows[:, -1:] < PRIOR_MATCHES), means_of(usual), own)
    # An estimate borrows from the others, which would lend kills to a genome that has none.
    fitness[training.fitness(own) == UNDEFINED] = UNDEFINED
    return Population(0, tuple(genomes), fitness, training.constraints, rows, {"usual": usual.tolist()})


def levelled(evidence: Floats, parents: int, matches: int, usual: Floats | None) -> tuple[Floats, Floats]:
    """A heat's evidence without the luck of its seeds, and the new evidence of one usual match.

    Each heat has other maps and partners. What those did to the parents, who come first, is taken from all.
    """
    witnesses = evidence[:parents] if parents else evidence
    here = np.cumsum(witnesses, axis=0)[-1] / (len(witnesses) * matches)  # `sum` may differ by processor
    usual = here if usual is None else usual + DRIFT * (here - usual)
    luck = np.where(here[:, 1] > 0, means_of(here) - means_of(usual), 0)
    return np.stack([evidence[..., 0] - luck * evidence[..., 1], evidence[..., 1]], axis=-1), usual


def estimates(evidence: Floats, usual: Floats) -> Floats:
    """Means that lean toward the usual, so that a few lucky matches do not outweigh a long good record."""
    return means_of(evidence + PRIOR_MATCHES * usual)
