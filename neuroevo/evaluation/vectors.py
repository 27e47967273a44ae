"""Playing any vectors of one structure, all on the same seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from arena import Bot, Tallies, Tally, VectorBot, layout
from neuroevo.evaluation.evaluator import Evaluator
from neuroevo.executors.jobs import Stage, Task, chunks
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.vectors import Vector, vector_bot

MATCHES_PER_JOB = 4  # few, since the caller waits for the last worker before it can ask again


class Block(NamedTuple):
    vectors: Vector
    seeds: Sequence[int]

    def __str__(self) -> str:
        return f"{len(self.vectors)} vectors on seeds {', '.join(map(str, self.seeds))}"


@dataclass(frozen=True)
class VectorPlayer:
    evaluator: Evaluator[Any]
    bot: Bot
    structure: Genome

    def tallies(self, vectors: Vector, seeds: range) -> Task[Tallies]:
        """Shape (vectors, seeds)."""
        size = math.ceil(MATCHES_PER_JOB / len(seeds))
        jobs = [
            Block(vectors[first : first + size], some)
            for first in range(0, len(vectors), size)
            for some in chunks(seeds, MATCHES_PER_JOB)
        ]
        played = yield Stage(VectorPlayer.play, self, jobs, len(jobs[0].vectors) * len(jobs[0].seeds))
        return np.frombuffer(b"".join(played), layout(Tally)).reshape(len(vectors), len(seeds))

    def play(self, job: Block) -> bytes:
        """On a worker. Bytes travel far quicker than records, whose layout would go with each."""
        return self.evaluator.play_vectors(self._shell, job.vectors, job.seeds).tobytes()

    @cached_property
    def _shell(self) -> VectorBot:
        return vector_bot(self.bot, self.structure)
