"""Comparing teammates."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import Bot, Physics, unknown
from neuroevo.api.interruptions import Outcome, play_and_save
from neuroevo.api.values import (
    Changes,
    Name,
    Names,
    OptionalName,
    Workers,
    as_bots,
    as_methods,
    as_path,
    as_texts,
    checked,
    match_options,
    optional_path,
)
from neuroevo.arguments import Argument
from neuroevo.config.match_options import MatchOptions
from neuroevo.config.pools import Pool
from neuroevo.evaluation.comparison import Played, read_design
from neuroevo.reports.comparison import LEGEND, ComparisonTables, cautions, metrics_table, verdicts
from neuroevo.reports.tables import Table, in_notebook, listing
from neuroevo.storage.catalog import DEFAULT_MATCHES
from neuroevo.storage.outputs import check_empty

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(ComparisonTables):
    @cached_property
    def summary(self) -> Table:
        """As `compare` prints it: a row for each metric, with each bot's mean and margin as text."""
        return Table.of(metrics_table(self.to_json()))

    @checked
    def save(self, folder: Name) -> Path:
        """Write the tables, the figures and the report into a new folder. Returns the report's path."""
        check_empty(path := as_path("folder", folder))
        return self._write(path)

    @checked
    def figure(self, name: str | None = None) -> "Figure":
        """One of those that `save` writes, by default the first, as a Matplotlib figure."""
        from neuroevo.reports.comparison_page import plots_of  # matplotlib is slow to load
        from neuroevo.reports.style import figure_named

        return figure_named(plots_of(self.to_json(), self._played), name)

    @checked
    def scatter(self, x: str, y: str = "net_score") -> "Figure":
        """One of its metrics against another, as a Matplotlib figure."""
        from neuroevo.reports.comparison_page import trade_off
        from neuroevo.reports.style import figure_named

        for argument, name in ("x", x), ("y", y):
            if name not in self._design.metrics:
                raise Argument(argument).error(
                    unknown("metric of this comparison", name, self._design.metrics)
                )
        return figure_named({"": ("", partial(trade_off, self.to_json(), x, y))}, None)

    def _write(self, folder: Path) -> Path:
        from neuroevo.reports.comparison_page import write_report

        return write_report(self, self._played, self._cautions, folder)

    def _repr_html_(self) -> str:
        from neuroevo.reports.comparison_page import plots_of
        from neuroevo.reports.style import first_picture

        whole = self.to_json()
        return in_notebook(
            f"{listing(self._names)} as teammates, {self._played.done:,} matches each",
            sentences=[*self._cautions, *cautions(whole), *verdicts(whole)],
            picture=first_picture(plots_of(whole, self._played)),
            tables=[metrics_table(whole)],
            notes=[LEGEND],
        )


@checked
def compare(
    *bots: Names,
    partners: Names = (),
    maps: Names = (),
    against: Names = (),
    scenario: OptionalName = None,
    matches: int = DEFAULT_MATCHES,
    seconds: float | None = None,
    seed: int = 0,
    metrics: Names = (),
    rules: Changes = None,
    workers: Workers = None,
    ray: str | None = None,
    physics: Physics | None = None,
    out: OptionalName = None,
    game: OptionalName = None,
    mode: str | None = None,
    engine: str | None = None,
) -> Comparison:
    """Put each bot beside each partner on each map, as `neuroevo compare` does.

    `{"name": [run, run]}` pools runs or bots as one method. With no partners or maps named, all are used.
    """
    with Outcome[Comparison]() as outcome:
        compare_and_save(
            as_methods("bots", bots),
            match_options(against, scenario, None, seconds, rules, physics, game, engine, mode),
            out=optional_path("out", out),
            workers=workers,
            ray=ray,
            on_results=lambda played, comparison, page: outcome.keep(comparison),
            matches=matches,
            seed=seed,
            partners=as_bots("partners", partners),
            maps=as_texts("maps", maps),
            metrics=as_texts("metrics", metrics),
        )
    return outcome.result


def compare_and_save(
    bots: Sequence[str | Bot | Pool],
    options: MatchOptions,
    *,
    out: Path | None,
    workers: int | None,
    ray: str | None,
    on_results: Callable[[Played, Comparison, Path | None], None],
    **amounts: Any,
) -> None:
    play_and_save(
        (bots, options, amounts),
        lambda: Played(read_design(bots, options, **amounts)),
        Comparison,
        Comparison._write,
        lambda comparison, page: on_results(comparison._played, comparison, page),
        each="bot",
        out=out,
        workers=workers,
        ray=ray,
    )
