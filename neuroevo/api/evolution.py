"""Starting a run, and continuing one."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from arena import MAX_SEED
from neuroevo.api.progress import progress, say
from neuroevo.api.runs import Run
from neuroevo.api.values import (
    Changes,
    Name,
    OptionalName,
    Workers,
    as_changes,
    as_path,
    as_sweeps,
    as_text,
    checked,
    optional_path,
    optional_text,
)
from neuroevo.arguments import command_line, names_flags
from neuroevo.config.game import naming
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import WorkError
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.run_status import progress_of
from neuroevo.reports.tables import number
from neuroevo.search.backlog import Backlog, open_backlog
from neuroevo.search.new_run import check_unused, create_runs
from neuroevo.search.plan import read_plans
from neuroevo.storage.catalog import DEFAULT_EXPERIMENT
from neuroevo.storage.outputs import check_lasting, unused_path
from neuroevo.storage.run_folder import Curve, RunFolder, Status
from neuroevo.storage.run_groups import MAX_RUNS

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
    mode: str | None = None,
) -> Run:
    """Start a run, as `neuroevo evolve` does. `sweep` holds a list of values for each of its settings.

    `on_generation` is given the run after each generation, and stops it by returning False.
    """
    folder = start_runs(
        as_text("experiment", experiment),
        out=optional_path("out", out),
        seed=seed,
        settings=as_changes("settings", settings),
        game=optional_text("game", game),
        mode=mode,
        repeats=repeats,
        sweep=as_sweeps(sweep),
        workers=workers,
        ray=ray,
        on_generation=on_generation,
    )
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
    """Continue a run, or extend it, as `neuroevo resume` does."""
    folder, changes = as_path("run", run), as_changes("settings", settings)
    continue_runs(
        folder, settings=changes, repeats=repeats, workers=workers, ray=ray, on_generation=on_generation
    )
    return Run(folder)


def start_runs(
    experiment: str,
    *,
    out: Path | None,
    seed: int | None,
    settings: Sequence[str],
    repeats: int | None,
    sweep: Sequence[str],
    workers: int | None,
    ray: str | None,
    game: str | None = None,
    mode: str | None = None,
    on_generation: OnGeneration = None,
) -> Path:
    """Returns the folder of the run, or runs."""
    check_lasting(out or Path("runs"))
    if out:
        check_unused(out)
    plans = read_plans(
        experiment,
        [*naming(game, mode), *settings, *([] if seed is None else [f"seed={seed}"])],
        sweep,
        repeats or 1,
    )
    with start_workers(workers, ray) as scheduler:
        out = out or unused_path(Path("runs", plans[0].name))
        create_runs(out, plans, repeats)
        with _advising_resume(out, ray), open_backlog(out) as backlog:
            _work_through(backlog, scheduler, on_generation)
    return out


def continue_runs(
    run: Path,
    *,
    settings: Sequence[str],
    repeats: int | None,
    workers: int | None,
    ray: str | None,
    on_generation: OnGeneration = None,
) -> None:
    check_lasting(run)
    with open_backlog(run, settings, repeats) as backlog:
        if backlog.runs:
            with _advising_resume(run, ray), start_workers(workers, ray) as scheduler:
                _work_through(backlog, scheduler, on_generation)
        else:
            more = "--set generations=N" if names_flags() else 'settings={"generations": N}'
            say(f"{run} is finished already. To extend it, add {more}.\n")


def _work_through(backlog: Backlog, scheduler: Scheduler, on_generation: OnGeneration) -> None:
    start, matches = time.monotonic(), backlog.matches_left
    (first, experiment), *others = backlog.runs.items()
    done = first.status().generations_done
    if others:
        size = f"{len(backlog.runs)} runs"
    elif done < experiment.generations:
        size = f"generations {done + 1} to {experiment.generations}"
    else:
        size = "choosing the champion"
    say(f"Evolving in {backlog.path}: {size}, {matches:,} matches.")

    with progress("evolving", matches, scheduler.activity) as meter:

        def report(run: RunFolder, state: Status) -> None:
            member = "" if run.path == backlog.path else f"{run.path.relative_to(backlog.path)}: "
            meter.update(label=member + _label(state, Curve.read(run, state.generations_done)))
            answer = on_generation and on_generation(Run(run.path))
            if answer is False or answer is np.False_:
                raise _Stop

        scheduler.drive(backlog.tasks(report), meter.update)
    say(f"Finished in {time.monotonic() - start:.0f} s.\n")


@contextmanager
def _advising_resume(path: Path, ray: str | None) -> Iterator[None]:
    command = command_line("resume", path, *(["--ray", ray] if ray else []))
    if not names_flags():
        command = f"neuroevo.resume({str(path)!r}{f', ray={ray!r}' if ray else ''})"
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
