"""Rating bots by a round robin."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import Bot
from neuroevo.api.interruptions import Outcome, play_and_save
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
from neuroevo.config.match_options import MatchOptions
from neuroevo.evaluation.round_robin import RoundRobin
from neuroevo.reports.ladder import Standings
from neuroevo.reports.tables import Table, in_notebook
from neuroevo.storage.catalog import LADDER_MATCHES
from neuroevo.storage.outputs import check_empty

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
        from neuroevo.reports.ladder_page import plots_of  # matplotlib is slow to load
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
    mode: str | None = None,
) -> Ladder:
    """Rate bots as fighters, as `neuroevo ladder` does: two copies of each play two of each other."""
    with Outcome[Ladder]() as outcome:
        ladder_and_save(
            as_bots("bots", bots),
            match_options(seconds=seconds, rules=rules, game=game, mode=mode),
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
    begin = partial(RoundRobin, bots, options, **amounts)
    arguments = "ladder", bots, options, amounts
    play_and_save(
        arguments, begin, Standings, _write, on_results, each="pair", out=out, workers=workers, ray=ray
    )


def _write(results: Standings, folder: Path) -> Path:
    from neuroevo.reports.ladder_page import write_ladder  # matplotlib is slow to load

    return write_ladder(results, folder)
