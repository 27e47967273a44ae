"""`neuroevo evolve`"""

import shlex
import time
from pathlib import Path
from typing import Annotated

import typer

from arena.inputs import Document
from neuroevo.catalog import DEFAULT_EXPERIMENT, find
from neuroevo.cli import options
from neuroevo.cli.output import command_line, progress, say, show
from neuroevo.cli.status import show_champion
from neuroevo.store.folder import Status


def evolve(
    experiment: Annotated[
        str, typer.Argument(metavar="[EXPERIMENT]", help="quick, paper, ethan, hybrid, or a file.")
    ] = DEFAULT_EXPERIMENT,
    out: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="A new folder for the run.", show_default="runs/EXPERIMENT"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=options.MAX_SEED, metavar="N", help="The run's seed.")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as trials=4."),
    ] = None,
    workers: options.Workers = None,
) -> None:
    """Evolve a combat network, and save its champion as a bot."""
    from neuroevo.evolution.nsga2 import Population
    from neuroevo.running.plans import check_unused, found_run, read_plan, unused_path
    from neuroevo.running.run import carry_out, total_matches
    from neuroevo.workers.crews import hire
    from neuroevo.workers.scheduler import drive

    path = find("experiment", experiment)
    changes = [*(changes or []), *([] if seed is None else [f"seed={seed}"])]
    out = out or unused_path(Path("runs", path.stem))
    check_unused(out)
    plan = read_plan(Document.from_toml(path).with_settings(changes))
    settings = plan.ground.experiment
    command = shlex.join(
        ["neuroevo", "evolve", experiment, *(word for each in changes for word in ("--set", each))]
    )

    with hire(workers) as crew:
        run, start = found_run(out, plan, path.stem, command), time.monotonic()
        size = f"{settings.generations} generations, {total_matches(settings):,} matches"
        say(f"Evolving {plan.ground.bot.name} in {out}: {size}.")
        with progress("generation 1", total_matches(settings)) as meter:
            task = carry_out(run, plan.ground, Population(), lambda state: meter.update(label=_label(state)))
            drive(crew, [task], lambda job: meter.update(len(job.seeds)))
    say(f"Finished in {time.monotonic() - start:.0f} s.\n")

    show_champion(run.status())
    show(f"\nPlots: {out / 'learning.png'} and {out / 'front.png'}\n\nNext:")
    show(f"  {command_line('replay', out, '--out', out / 'replay.gif')}")
    show(
        "  "
        + command_line("match", "--team", f"{out},native", "--against", "veteran,veteran", "--matches", "200")
    )


def _label(state: Status) -> str:
    if state.generations_done == state.generations:
        return "choosing the champion on fresh seeds"
    name, best = next(iter(state.front[0].objectives.items()))
    return f"generation {state.generations_done}/{state.generations}, best {name} {best:.2f}"
