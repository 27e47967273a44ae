"""Starting a run, and continuing one."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from neuroevo.api.progress import progress, say
from neuroevo.arguments import Argument, command_line
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import WorkError
from neuroevo.executors.scheduler import Scheduler
from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.run_folder import RunFolder, Status
from neuroevo.formats.writing import unused_path
from neuroevo.reports.html import number
from neuroevo.runs.backlog import Backlog, open_backlog
from neuroevo.runs.creating import check_unused, create_runs
from neuroevo.runs.run_plans import read_plans


def evolve(
    experiment: str,
    *,
    out: Path | None,
    seed: int | None,
    settings: Sequence[str],
    repeats: int | None,
    sweep: Sequence[str],
    workers: int | None,
    ray: str | None,
) -> Path:
    """Returns the folder of the finished run, or runs."""
    if out:
        check_unused(out)
    plans = read_plans(
        experiment, [*settings, *([] if seed is None else [f"seed={seed}"])], sweep, repeats or 1
    )
    if held_out := sorted({name for plan in plans for name in plan.held_out()}):
        say(f"This trains with {', '.join(held_out)}, which `compare` will still report as held out.")
    with start_workers(workers, ray) as scheduler:
        out = out or unused_path(Path("runs", plans[0].name))
        create_runs(out, plans, repeats)
        with _advising_resume(out, ray), open_backlog(out) as backlog:
            _work_through(backlog, scheduler)
    return out


def resume(run: Path, *, settings: Sequence[str], workers: int | None, ray: str | None) -> None:
    with open_backlog(run, settings) as backlog:
        if backlog.runs:
            with _advising_resume(run, ray), start_workers(workers, ray) as scheduler:
                _work_through(backlog, scheduler)
        else:
            say(f"{run} is finished already. To extend it, add {Argument('settings', 'generations=N')}.\n")


def _work_through(backlog: Backlog, scheduler: Scheduler) -> None:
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

    with progress("evolving", matches) as meter:

        def report(run: RunFolder, state: Status) -> None:
            member = "" if run.path == backlog.path else f"{run.path.relative_to(backlog.path)}: "
            meter.update(label=member + _label(state, Curve.read(run, state.generations_done)))

        scheduler.drive(backlog.tasks(report), meter.update)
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
        if not isinstance(stop, Exception):  # a signal
            say(f"Stopped. {advice}")
        raise


def _label(state: Status, curve: Curve) -> str:
    if state.generations_done == state.generations:
        return "choosing the champion on fresh seeds"
    done = f"generation {state.generations_done}/{state.generations}"
    if curve.points:
        last = curve.points[-1]
        return f"{done}, unseen net_score {last.mean:+.1f} ± {last.high - last.mean:.1f}"
    name, best = next(iter(state.front[0].objectives.items()))
    return f"{done}, best {name} {number(best, '.2f')}"
