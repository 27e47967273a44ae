"""`neuroevo resume`, whose progress and closing words are also those of `evolve`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo.api.progress import progress, say
from neuroevo.cli import options
from neuroevo.cli.output import Terminated, command_line, show
from neuroevo.cli.status import show_champion, show_group
from neuroevo.executors.jobs import WorkError
from neuroevo.formats.catalog import DEFAULT_MAP, is_shipped
from neuroevo.formats.run.groups import runs_in
from neuroevo.formats.run.run_folder import RunFolder, Status
from neuroevo.reports.html import number

if TYPE_CHECKING:
    from neuroevo.executors.scheduler import Scheduler
    from neuroevo.runs.backlog import Backlog


def resume(
    run: options.Run,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Change generations, keep_every, finals or description."
        ),
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Continue a run from its last generation, or extend a finished one."""
    from neuroevo.executors.factory import start_workers
    from neuroevo.runs.backlog import open_backlog

    with open_backlog(run, changes or []) as backlog:
        if backlog.runs:
            with advising_resume(run, ray), start_workers(workers, ray) as scheduler:
                work_through(backlog, scheduler)
        else:
            say(f"{run} is finished already. To extend it, add --set generations=N.\n")
    show_ending(run)


def work_through(backlog: "Backlog", scheduler: "Scheduler") -> None:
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
            meter.update(label=member + _label(state))

        scheduler.drive(backlog.tasks(report), meter.update)
    say(f"Finished in {time.monotonic() - start:.0f} s.\n")


@contextmanager
def advising_resume(path: Path, ray: str | None) -> Iterator[None]:
    command = command_line("resume", path, *(["--ray", ray] if ray else []))
    advice = f"Every finished generation is saved. Continue with: {command}"
    try:
        yield
    except (KeyboardInterrupt, Terminated):
        say(f"Stopped. {advice}")
        raise
    except (WorkError, OSError) as error:
        error.add_note(advice)
        raise


def show_ending(path: Path) -> None:
    runs = runs_in(path)
    run = runs[0].path
    if run == path:
        show_champion(runs[0].status())
        show(f"\nPlots: {run / 'learning.png'} and {run / 'front.png'}")
    else:
        show_group(path, runs)
    name = f"./{run}" if is_shipped("bot", str(run)) else run  # a shipped name would win
    own = sorted(run.glob("maps/[!.]*.toml"))
    where = ["--map", str(own[0])] if own and DEFAULT_MAP not in [each.stem for each in own] else []
    duel = "--team", f"{name},native", "--against", "veteran,veteran", "--matches", "200"
    show(f"\nNext:\n  {command_line('replay', name, *where, '--out', run / 'replay.gif')}")
    show(f"  {command_line('match', *duel, *where)}")


def _label(state: Status) -> str:
    if state.generations_done == state.generations:
        return "choosing the champion on fresh seeds"
    name, best = next(iter(state.front[0].objectives.items()))
    return f"generation {state.generations_done}/{state.generations}, best {name} {number(best, '.2f')}"
