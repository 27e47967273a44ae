"""Working on the runs of a folder until all are finished."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from neuroevo.config.experiment import Experiment, open_experiment
from neuroevo.executors.jobs import Task
from neuroevo.search.budget import total_matches, training_matches, watching_matches
from neuroevo.search.checkpoints import carry_out
from neuroevo.search.new_run import add_repeats
from neuroevo.search.plan import read_plan
from neuroevo.search.resumption import apply_changes, check_resumable, last_population, note_version
from neuroevo.storage.locks import LOCK_FILE, claimed
from neuroevo.storage.outputs import check_unlinked
from neuroevo.storage.run_folder import RunFolder, Status
from neuroevo.storage.run_groups import runs_in

Reporter = Callable[[RunFolder, Status], None]


@dataclass(frozen=True)
class Backlog:
    """The unfinished runs of a folder that this process has claimed."""

    path: Path
    runs: dict[RunFolder, Experiment]

    @property
    def matches_left(self) -> int:
        progress = [(experiment, run.status().generations_done) for run, experiment in self.runs.items()]
        return sum(
            total_matches(each) - training_matches(each, done) + watching_matches(each, done)
            for each, done in progress
        )

    def tasks(self, report: Reporter = lambda run, status: None) -> list[Task[None]]:
        """`report` hears of each generation."""
        return [self._finish(run, report) for run in self.runs]

    def _finish(self, run: RunFolder, report: Reporter) -> Task[None]:
        with _claimed_member(self.path, run):
            plan = read_plan(open_experiment(run.experiment_file), stored=True)
            start = last_population(run, self.runs[run])
            note_version(run, start.generation + 1)
            yield from carry_out(run, plan, start, partial(report, run))


@contextmanager
def open_backlog(path: Path, changes: Sequence[str] = (), repeats: int | None = None) -> Iterator[Backlog]:
    """Claim a run or a group. No run is changed unless all of them can be."""
    runs = runs_in(path)
    check_unlinked(path, path / LOCK_FILE)
    for run in runs:
        folders = run.checkpoint_file(0).parent, run.leader_file(0).parent
        check_unlinked(path, run.path / LOCK_FILE, run.generations.path, run.fronts.path, *folders)
    with claimed(path):
        experiments = {run: check_resumable(run, changes) for run in runs}
        if repeats:
            add_repeats(path, repeats)
            experiments |= {
                run: check_resumable(run, changes) for run in runs_in(path) if run not in experiments
            }
        for run, experiment in experiments.items():
            with _claimed_member(path, run):
                apply_changes(run, experiment, changes)
        yield Backlog(
            path, {run: experiment for run, experiment in experiments.items() if not run.status().finished}
        )


def _claimed_member(group: Path, run: RunFolder) -> AbstractContextManager[None]:
    """A run of a group can also be resumed alone, so it has a lock of its own."""
    return nullcontext() if run.path == group else claimed(run.path)
