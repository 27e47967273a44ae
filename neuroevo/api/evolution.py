"""Starting a run, and continuing one."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from arena import MAX_SEED, ModeName
from neuroevo.api.runs import Run
from neuroevo.api.values import Workers, as_settings
from neuroevo.arguments import command_line
from neuroevo.config.calls import (
    Changes,
    Name,
    Names,
    OptionalName,
    as_changes,
    as_path,
    as_sweeps,
    as_text,
    checked,
    optional_path,
)
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import Task, WorkError
from neuroevo.executors.scheduler import Scheduler
from neuroevo.genomes.population import Population
from neuroevo.progress import progress, say
from neuroevo.reports.run_status import progress_of
from neuroevo.reports.tables import number
from neuroevo.search import loop
from neuroevo.search.experiment import Experiment
from neuroevo.search.new_run import check_unused, create_runs
from neuroevo.search.plan import Plan, read_plans
from neuroevo.search.resumption import claimed_folder, claimed_member, reopen, where_it_stopped
from neuroevo.storage.catalog import DEFAULT_EXPERIMENT, MAX_RUNS
from neuroevo.storage.outputs import check_lasting, unused_path
from neuroevo.storage.run_folder import Curve, RunFolder, Status

Repeats = Annotated[int, Field(ge=1, le=MAX_RUNS)] | None
OnGeneration = Callable[[Run], object] | None


class _Stop(BaseException):
    """The caller's `on_generation` asked for it."""


@checked
def evolve(
    experiment: Name = DEFAULT_EXPERIMENT,
    *,
    out: OptionalName = None,
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None,
    settings: Changes = None,
    repeats: Repeats = None,
    sweep: Changes = None,
    workers: Workers = None,
    ray: str | None = None,
    on_generation: OnGeneration = None,
    game: OptionalName = None,
    mode: ModeName | None = None,
    maps: Names = (),
) -> Run:
    """Start a run. `sweep` holds a list of values for each of its settings.

    `on_generation` is given the run after each generation, and stops it by returning False.
    """
    check_lasting((folder := optional_path("out", out)) or Path("runs"))
    if folder:
        check_unused(folder)
    changes = as_settings(settings, game, mode, maps) + ([] if seed is None else [f"seed={seed}"])
    plans = read_plans(as_text("experiment", experiment), changes, as_sweeps(sweep), repeats or 1)
    with start_workers(workers, ray) as scheduler:
        folder = folder or unused_path(Path("runs", plans[0].name))
        runs = create_runs(folder, plans, repeats)
        with _advising_resume(folder, ray), claimed_folder(folder):
            experiments = {run: plan.experiment for run, plan in runs.items()}
            _work(folder, experiments, lambda run: (runs.pop(run), Population()), scheduler, on_generation)
    return Run(folder)


@checked
def resume(
    run: Name,
    *,
    settings: Changes = None,
    repeats: Repeats = None,
    workers: Workers = None,
    ray: str | None = None,
    on_generation: OnGeneration = None,
) -> Run:
    """Continue a run, or extend it."""
    check_lasting(folder := as_path("run", run))
    with claimed_folder(folder):
        if unfinished := reopen(folder, as_changes("settings", settings), repeats):
            with _advising_resume(folder, ray), start_workers(workers, ray) as scheduler:
                _work(folder, unfinished, where_it_stopped, scheduler, on_generation)
        else:
            say(f"{folder} is finished already. To extend it, set more generations.\n")
    return Run(folder)


def _work(
    folder: Path,
    experiments: Mapping[RunFolder, Experiment],
    begin: Callable[[RunFolder], tuple[Plan, Population]],
    scheduler: Scheduler,
    on_generation: OnGeneration,
) -> None:
    start, done = time.monotonic(), {run: run.status().generations_done for run in experiments}
    matches = sum(experiment.matches_left(done[run]) for run, experiment in experiments.items())
    (first, experiment), *others = experiments.items()
    if others:
        size = f"{len(experiments)} runs"
    elif done[first] < experiment.generations:
        size = f"generations {done[first] + 1} to {experiment.generations}"
    else:
        size = "choosing the champion"
    say(f"Evolving in {folder}: {size}, {matches:,} matches.")
    with progress("evolving", matches, scheduler.activity) as meter:

        def report(run: RunFolder, state: Status) -> None:
            member = "" if run.path == folder else f"{run.path.relative_to(folder)}: "
            meter.update(label=member + _label(state, Curve.read(run, state.generations_done)))
            answer = on_generation and on_generation(Run(run.path))
            if answer is False or answer is np.False_:
                raise _Stop

        def task(run: RunFolder) -> Task[None]:
            with claimed_member(folder, run):
                yield from loop.evolve(run, *begin(run), partial(report, run))

        scheduler.drive(list(map(task, experiments)), meter.update)
    say(f"Finished in {time.monotonic() - start:.0f} s.\n")


@contextmanager
def _advising_resume(path: Path, ray: str | None) -> Iterator[None]:
    command = command_line("resume", path, *(["--ray", ray] if ray else []))
    advice = f"Every finished generation is saved. Continue with: {command}"
    try:
        yield
    except (WorkError, OSError) as error:
        error.add_note(advice)
        raise
    except BaseException as stop:
        if not isinstance(stop, Exception):  # a signal, or the callback
            say(f"Stopped. {advice}")
        if not isinstance(stop, _Stop):
            raise


def _label(state: Status, curve: Curve) -> str:
    if state.generations_done == state.generations:
        return "choosing the champion on fresh seeds"
    done = f"generation {state.generations_done}/{state.generations}"
    if progress := progress_of(curve):
        return f"{done}, {progress}"
    name, best = next(iter(state.front[0].objectives.items()))
    return f"{done}, best {name} {number(best, '.2f')}"
