"""Rating bots by a round robin."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import Bot
from neuroevo.api.progress import progress, say
from neuroevo.api.unfinished import Outcome, matches_saved, request_of, save_progress
from neuroevo.api.values import (
    Changes,
    Name,
    Names,
    OptionalName,
    Workers,
    as_bots,
    as_path,
    as_texts,
    checked,
    match_options,
    optional_path,
)
from neuroevo.evaluation.round_robin import RoundRobin
from neuroevo.executors.factory import start_workers
from neuroevo.formats.catalog import LADDER_MATCHES
from neuroevo.formats.match_options import MatchOptions
from neuroevo.formats.writing import check_empty
from neuroevo.reports.cautions import noting_cautions
from neuroevo.reports.html import in_notebook
from neuroevo.reports.ladder.standing import Standings
from neuroevo.reports.tables import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Ladder:
    def __init__(self, standings: Standings) -> None:
        self._standings = standings
        self.ratings, self.pairs = standings.rating_rows(), Table(standings.to_json()["pairs"])
        self.summary = Table.of(standings.table())

    def to_json(self) -> dict[str, Any]:
        """What `ladder --json` prints."""
        return self._standings.to_json()

    @checked
    def save(self, folder: Name) -> Path:
        """Write the tables, the figure and the report into a new folder. Returns the report's path."""
        check_empty(path := as_path("folder", folder))
        return _write(self._standings, path)

    def figure(self) -> "Figure":
        """The ratings, as a Matplotlib figure."""
        from neuroevo.reports.ladder.ladder_page import plots_of  # matplotlib is slow to load
        from neuroevo.reports.style import figure_named

        return figure_named(plots_of(self._standings), None)

    def __repr__(self) -> str:
        return f"<Ladder of {', '.join(self._standings.names)}>"

    def _repr_html_(self) -> str:
        return in_notebook(
            self._standings.heading,
            sentences=self._standings.cautions,
            tables=[self._standings.table()],
            notes=self._standings.remarks(),
        )


@checked
def ladder(
    *bots: Names,
    maps: Names = (),
    matches: int = LADDER_MATCHES,
    seconds: float | None = None,
    seed: int = 0,
    rules: Changes = None,
    out: OptionalName = None,
    workers: Workers = None,
    ray: str | None = None,
    game: OptionalName = None,
) -> Ladder:
    """Rate bots as fighters, as `neuroevo ladder` does: two copies of each play two of each other."""
    with Outcome[Ladder]() as outcome:
        ladder_and_save(
            as_bots("bots", bots),
            match_options(seconds=seconds, rules=rules, game=game),
            out=optional_path("out", out),
            workers=workers,
            ray=ray,
            on_results=lambda standings, page: outcome.keep(Ladder(standings)),
            matches=matches,
            seed=seed,
            maps=as_texts("maps", maps),
        )
    return outcome.result


def ladder_and_save(
    bots: Sequence[str | Bot],
    options: MatchOptions,
    *,
    out: Path | None,
    workers: int | None,
    ray: str | None,
    on_results: Callable[[Standings, Path | None], None],
    **amounts: Any,
) -> None:
    """`on_results` also gets what an interruption leaves. Saving comes first, as its reader may have gone."""
    request = request_of("ladder", bots, options, amounts)
    if out:
        matches_saved(out, request)  # a refusal should come before the work
    with noting_cautions() as cautions:
        played, page = RoundRobin(bots, options, **amounts), None
    total, wanted = played.total_matches, len(played.seeds)
    try:
        with start_workers(workers, ray) as scheduler, progress(f"playing {total:,} matches", total) as meter:
            played.play(lambda tasks: scheduler.drive(tasks, meter.update))
    finally:
        if played.done:
            if played.done < wanted:
                early = f"Stopped early. These results are of the first {played.done:,} matches of each pair."
                say(early)
                cautions.insert(0, early)
            results = Standings(played, cautions)
            try:
                page = out and save_progress(out, request, played.done, wanted, partial(_write, results))
            finally:
                on_results(results, page)


def _write(results: Standings, folder: Path) -> Path:
    from neuroevo.reports.ladder.ladder_page import write_ladder  # matplotlib is slow to load

    return write_ladder(results, folder)
