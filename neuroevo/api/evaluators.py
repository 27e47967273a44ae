"""An experiment's matches, for an optimizer that is not ours."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, SkipValidation

from arena import METRICS, InputError, ModeName, Tallies, Tally, averages_in, layout
from neuroevo.api.values import Workers, as_metrics, as_settings
from neuroevo.arguments import Argument
from neuroevo.config.bot_family import check_bot_path, write_bot
from neuroevo.config.calls import Changes, Matches, Name, Names, OptionalName, Seed, as_path, as_text, checked
from neuroevo.evaluation.comparison import check_total
from neuroevo.evaluation.training import Training, evidence_of, means_of
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import chunks
from neuroevo.executors.scheduler import Scheduler
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population
from neuroevo.genomes.structure import with_node
from neuroevo.genomes.vectors import Vector, bounds, entry_names, to_vector, with_vector
from neuroevo.progress import progress
from neuroevo.search.plan import read_plans
from neuroevo.seeds import SeedSplit
from neuroevo.storage.documents import first_key

OF_OUR_OPTIMIZERS = (
    *("learning", "racing", "selection"),
    *("generations", "hall_of_fame", "curve", "finals", "keep_every"),
)
MATCHES_PER_JOB = 4  # few, since the caller waits for the last worker before it can ask again
QUIET_MATCHES = 2000  # fewer are over before a bar would help

Numbers = Annotated[ArrayLike, SkipValidation]


@dataclass(frozen=True)
class Evaluation:
    """Each array has a row for each candidate."""

    fitness: Vector  # and a column for each objective. More is better, and minus infinity is undefined
    shortfall: Vector  # by how much it misses the constraints, summed as shares of them; 0 if it keeps all
    metrics: dict[str, Vector]  # means over the matches. NaN is no value


class _Block(NamedTuple):
    """A job that plays some vectors on the same seeds."""

    structure: Genome
    vectors: Vector
    seeds: range
    partners: Vector | None = None  # a row for each of the vectors
    opponents: Vector | None = None

    @property
    def matches(self) -> int:
        return len(self.vectors) * len(self.seeds)

    def run(self, training: Training) -> bytes:
        """Bytes travel far quicker than records, whose layout would go with each."""
        return training.play_vectors(
            self.structure, self.vectors, self.seeds, self.partners, self.opponents
        ).tobytes()

    def __str__(self) -> str:
        return f"{len(self.vectors)} vectors on seeds {self.seeds[0]} to {self.seeds[-1]}"


class Evaluator:
    """Plays vectors in an experiment's matches. A vector is a network's weights, then the tuned numbers."""

    @checked
    def __init__(
        self,
        experiment: Name = "quick",
        *,
        settings: Changes = None,
        metrics: Names = (),
        hidden_nodes: Annotated[int, Field(ge=0, le=64)] = 0,
        workers: Workers = None,
        ray: str | None = None,
        game: OptionalName = None,
        mode: ModeName | None = None,
    ) -> None:
        changes = as_settings(settings, game, mode)
        (self._plan,) = read_plans(as_text("experiment", experiment), changes, whole=False)
        for change in changes:
            if first_key(change) in OF_OUR_OPTIMIZERS:
                raise Argument("settings", change).error("has no effect on an Evaluator. Leave it out.")
        training, self._start = self._plan.training, self._plan.start
        named = as_metrics(metrics, besides=training.metrics)
        valued = (
            name
            for name, each in METRICS.items()
            if each.usual != "orders" and each.can_have_value(2, self._plan.specs[0].mode.name)
        )
        self._metrics = list(dict.fromkeys([*valued, *training.metrics, *named]))
        for node in range(hidden_nodes if training.spec.outputs else 0):
            self._start = with_node(self._start, node)
        averages = averages_in([*training.metrics, *named])
        self._training = replace(training, matches=replace(training.matches, averages=averages))
        self._where, self._exits, self._closed = (workers, ray), ExitStack(), False
        self._scheduler: Scheduler | None = None
        self._saved: set[Path] = set()
        self._played = 0  # of the experiment's training seeds

    @property
    def initial(self) -> Vector:
        """The vector of the experiment's starting bot."""
        return to_vector(self._start)

    @property
    def names(self) -> list[str]:
        """What each entry of a vector is."""
        return entry_names(self._start)

    @property
    def bounds(self) -> tuple[Vector, Vector]:
        """The least vector, and the greatest. An entry beyond them counts as the bound."""
        return bounds(self._start)

    @property
    def scales(self) -> Vector:
        """A good size of step for each entry: the one that the experiment's strategy takes."""
        return self._plan.experiment.step_sizes(self._start)

    @property
    def objectives(self) -> list[str]:
        """The names of the columns of `fitness`."""
        return [goal.name for goal in self._plan.training.objectives]

    @checked
    def evaluate(
        self,
        vectors: Numbers,
        matches: Matches = 8,
        seed: Seed | None = None,
        *,
        partners: Numbers | None = None,
        opponents: Numbers | None = None,
    ) -> Evaluation:
        """Every vector plays the same matches: new ones at each call, or those from `seed` upward.

        `partners` and `opponents` take the experiment's places: one vector for all, or one for each.
        """
        candidates, training = self._checked("vectors", vectors), self._plan.training
        roles = {"partners": partners, "opponents": opponents}
        others = [self._for_each(role, given, len(candidates)) for role, given in roles.items()]
        check_total(len(candidates) * matches)
        if seed is None:  # no other command plays these, so none can confirm a winner by its own luck
            seed = training.seeds(SeedSplit.TRAINING, 1, self._played)[0]
            self._played += matches
        tallies = self._play(candidates, range(seed, seed + matches), others)
        means = means_of(evidence_of(self._metrics, tallies)).T
        metrics = dict(zip(self._metrics, means, strict=True))
        fitness = training.fitness(np.array([metrics[name] for name in training.metrics]).T)
        return Evaluation(fitness, Population(0, (), fitness, training.constraints).shortfalls, metrics)

    @checked
    def save(self, vector: Numbers, out: Name, *, overwrite: bool = False) -> Path:
        """As an ordinary bot: a .toml file, with its network beside it. Returns the file's path."""
        path = as_path("out", out)
        check_bot_path(
            path, overwrite or path.resolve() in self._saved, "Give another name, or overwrite=True"
        )
        one, *others = self._checked("vector", vector)
        if others:
            raise Argument("vector").error(f"a bot is one vector, not {1 + len(others)}.")
        training = self._plan.training
        bot = to_bot(training.bot, with_vector(self._start, one))
        origin = self._plan.origin.model_copy(update={"command": f"Evaluator({self._plan.name!r})"})
        description = f"{bot.name}, trained through an Evaluator."
        write_bot(path, replace(bot.with_origin(origin), description=description))
        self._saved.add(path.resolve())
        return path

    def close(self) -> None:
        """End the workers. `save` still works."""
        self._closed = True
        self._exits.close()

    def __enter__(self) -> Self:
        self._workers()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Evaluator of {self._plan.name}, for vectors of {len(self.initial)} numbers>"

    def _workers(self) -> Scheduler:
        if self._closed:
            raise InputError("This Evaluator is closed. Evaluate inside its `with` block, or make another.")
        self._scheduler = self._scheduler or self._exits.enter_context(start_workers(*self._where))
        return self._scheduler

    def _play(self, vectors: Vector, seeds: range, others: list[Vector | None]) -> Tallies:
        scheduler, count, size = self._workers(), len(vectors) * len(seeds), -(-MATCHES_PER_JOB // len(seeds))
        jobs = [
            _Block(
                self._start, vectors[rows], some, *(None if each is None else each[rows] for each in others)
            )
            for rows in (slice(first, first + size) for first in range(0, len(vectors), size))
            for some in chunks(seeds, MATCHES_PER_JOB)
        ]
        try:
            if count < QUIET_MATCHES:
                played = scheduler.result_of(self._training.run(jobs))
            else:
                with progress(f"playing {count:,} matches", count, scheduler.activity) as meter:
                    played = scheduler.result_of(self._training.run(jobs), meter.update)
            return np.frombuffer(b"".join(played), layout(Tally)).reshape(len(vectors), len(seeds))
        except BaseException:  # a message to a worker may be torn, so the next call starts others
            self._scheduler = None
            self._exits.close()
            raise

    def _for_each(self, argument: str, given: Any, count: int) -> Vector | None:
        if given is None:
            return None
        spec = self._plan.specs[0]
        has_place = {
            "partners": spec.partners and spec.team_size > 1,
            "opponents": not (spec.scenario or spec.mode.has_horde),
        }
        if not has_place[argument]:
            raise Argument(argument).error(
                "this experiment has no place that a vector could take. Leave it out."
            )
        if len(vectors := self._checked(argument, given)) not in (1, count):
            raise Argument(argument).error(
                f"give one vector, or {count} as there are `vectors`, not {len(vectors)}."
            )
        return np.broadcast_to(vectors, (count, vectors.shape[1]))

    def _checked(self, argument: str, given: Any) -> Vector:
        """One vector, or several, as rows."""
        size = len(self.initial)
        try:
            vectors = np.atleast_2d(np.array(given, float))
        except (TypeError, ValueError):
            vectors = np.empty(0)
        if vectors.ndim != 2 or vectors.shape[1] != size or not len(vectors):
            found = f", not the shape {vectors.shape}" if vectors.size else ""
            raise Argument(argument).error(
                f"each vector should have {size} numbers, as `initial` has{found}."
            )
        if len(unfit := np.argwhere(~np.isfinite(vectors))):
            row, entry = unfit[0]
            raise Argument(argument).error(
                f"entry {entry} of vector {row} is {vectors[row, entry]}. All should be finite."
            )
        return np.asarray(np.clip(vectors, *self.bounds))
