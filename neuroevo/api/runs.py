"""Runs as callers hold them: their bots, their reports, and a pick from the front."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import InputError
from neuroevo.api.statuses import status, status_blocks
from neuroevo.api.values import Member, as_methods
from neuroevo.arguments import Argument
from neuroevo.config.bot_family import check_bot_path, write_bot
from neuroevo.config.bots import load_champion, load_members
from neuroevo.config.calls import Name, Names, OptionalName, as_path, as_texts, checked
from neuroevo.executors.factory import start_workers
from neuroevo.progress import progress, say
from neuroevo.reports.run_history import RunHistory
from neuroevo.reports.run_report import RunReport
from neuroevo.reports.run_status import progress_of
from neuroevo.reports.tables import Picture, Table, in_notebook
from neuroevo.search.finals import Pick, Picking
from neuroevo.storage.archives import newest_population
from neuroevo.storage.run_folder import Curve, RunFolder
from neuroevo.storage.run_groups import runs_in

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run:
    """A run, or a folder of them. Each attribute reads the folder as it is now."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder.absolute()  # so that it is not taken for a shipped bot, or lost by a chdir

    @property
    def status(self) -> dict[str, Any]:
        """What `status --json` prints."""
        return status(self._path)

    @property
    def runs(self) -> list["Run"]:
        """Those in a folder of repeats or a sweep. For one run, itself."""
        return [Run(run.path) for run in runs_in(self._path)]

    @property
    def champion(self) -> Member | None:
        """None until the run is finished."""
        run = self._only("champion")
        if not (state := run.status()).finished or state.champion is None:
            return None
        bot = load_champion(run)
        scores = next((each.objectives for each in state.front if each.id == state.champion), {})
        numbers = dict(zip((each.name for each in bot.ranges), bot.numbers, strict=True))
        return Member(state.champion, scores, numbers, bot, self._path, True)

    @property
    def front(self) -> list[Member]:
        """The best on the first objective first."""
        run, front = self._only("front"), self.status["front"]
        bots = load_members(run, [str(each["id"]) for each in front])
        return [Member(**each, _bot=bot, _run=self._path) for each, bot in zip(front, bots, strict=True)]

    @property
    def curves(self) -> Table:
        return RunReport([self._path]).curves if self.status["matches_played"] else Table()

    @checked
    def figure(self, name: str = "learning") -> "Figure":
        """`learning` or `front`, as a Matplotlib figure."""
        from neuroevo.reports.run_plots import plots_of_run  # matplotlib is slow to load
        from neuroevo.reports.style import figure_named

        population = newest_population(run := self._only("figure"))
        return figure_named(plots_of_run(RunHistory.read(run), population), name)

    def __fspath__(self) -> str:
        return str(self._path)

    def __repr__(self) -> str:
        return f"<Run {self._summary()}>"

    def _repr_html_(self) -> str:
        from neuroevo.reports.style import as_png

        if not (state := self.status)["matches_played"]:
            return in_notebook([self._summary()])
        if "runs" in state:
            return RunReport([self._path])._repr_html_()
        return in_notebook(
            [self._summary(), *status_blocks(self._path)],
            Picture("The learning curves.", as_png(self.figure())),
        )

    def _summary(self) -> str:
        state = self.status
        if "runs" in state:
            finished = sum(each["finished"] for each in state["runs"])
            return f"{self.folder}: {finished} of {len(state['runs'])} runs finished"
        stage = ", finished" if state["finished"] else ""
        stage += "" if state["within_limits"] else ", some of its front outside the constraints"
        run = self._only("status")
        progress = progress_of(Curve.read(run, state["generations_done"]))
        done = f"generation {state['generations_done']} of {state['generations']}{stage}"
        return ", ".join(filter(None, [f"{self.folder}: {done}", progress]))

    def _only(self, wanted: str) -> RunFolder:
        if (first := runs_in(self._path)[0]).path != self._path:
            raise InputError(f"{self.folder}: holds several runs. Ask one of them, as in .runs[0].{wanted}.")
        return first


@checked
def open_run(run: Name) -> Run:
    """A run, or a folder of runs, whether it is finished or not."""
    runs_in(folder := as_path("run", run))
    return Run(folder)


def pick(run: Path, limits: Sequence[str], *, out: Path | None, workers: int | None) -> Pick:
    """The best of the front within the constraints. `out` saves it as a bot."""
    if (first := runs_in(run)[0]).path != run:
        raise InputError(f"{run}: holds several runs. Pick from one, such as {first.path}.")
    if not limits:
        flag = Argument("pick")
        advice = f'Add a constraint, such as {flag} "player_share >= 0.5"'
        if out:
            raise Argument("out").error(f"saves what {flag} finds. {advice}.")
        raise Argument("workers").error(f"is for the matches of {flag}. {advice}.")
    if out:
        check_bot_path(out)
    picking = Picking(first, limits)
    with start_workers(workers) as scheduler, progress("measuring the front", picking.matches) as meter:
        picked = scheduler.result_of(picking.choose(), meter.update)
    if out:
        write_bot(out, picked.bot)
    return picked


@checked
def report(*runs: Names, out: OptionalName = None) -> RunReport:
    """Read how runs, or folders of repeats, learned. `{"name": [run, run]}` pools runs as one method."""
    methods = as_methods("runs", runs, as_texts)
    found = RunReport([Path(each) if isinstance(each, str) else each for each in methods], _watch)
    if out is not None:
        say("Drawing the figures.")
        found.save(out)
    return found


def _watch(run: RunFolder, pages: Mapping[int, Path]) -> None:
    from neuroevo.api.replays import replay_members  # only a saved report should wait for the engine

    replay_members(run, pages)
