"""Beating the noise: hopeless children stop early, and a survivor's matches add up over its generations."""

from typing import NamedTuple

import numpy as np

from neuroevo.evaluation.training import Floats, means_of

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


class Records(NamedTuple):
    """All that some genomes have played, with a row for each."""

    levelled: Floats  # their evidence, without the luck of the seeds
    actual: Floats  # as it was played: only here are no kills exactly 0
    matches: Floats

    @classmethod
    def of(cls, genome_state: Floats | None, genomes: int, metrics: int) -> "Records":
        """The parents' from their `genome_state`, followed by the children's, which are empty."""
        width = 2 * metrics
        rows = np.zeros((genomes, 2 * width + 1))
        if genome_state is not None:
            rows[: len(genome_state)] = genome_state
        shape = genomes, metrics, 2
        return cls(rows[:, :width].reshape(shape), rows[:, width:-1].reshape(shape), rows[:, -1])

    @property
    def genome_state(self) -> Floats:
        return np.hstack([part.reshape(len(part), -1) for part in self])

    def after(self, levelled: Floats, actual: Floats, matches: int) -> "Records":
        return Records(self.levelled + levelled, self.actual + actual, self.matches + matches)

    def only(self, places: list[int]) -> "Records":
        return Records(*(part[places] for part in self))

    def own_means(self, usual: Floats) -> Floats:
        """What each really did. A newcomer's metric that has no value yet is taken to be as usual."""
        means, new = means_of(self.actual), self.matches[:, None] < PRIOR_MATCHES
        return np.where(np.isnan(means) & new, means_of(usual), means)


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
