"""Reporting on how runs learned."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from neuroevo.api.progress import say
from neuroevo.api.values import Name, Names, as_path, as_texts, checked
from neuroevo.formats.overwriting import check_unlinked
from neuroevo.formats.pools import Pool, pooled_or_not
from neuroevo.reports.html import TextTable, in_notebook, listing
from neuroevo.reports.learning.run_report import RunTables, summary_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class RunReport(RunTables):
    @checked
    def save(self, folder: Name) -> Path:
        """Write the tables, the figures and the report. Returns the report's path."""
        from neuroevo.reports.learning.run_page import save_report  # matplotlib is slow to load

        return save_report(self, self._methods, self._cautions, as_path("folder", folder))

    @checked
    def figure(self, name: str | None = None) -> "Figure":
        """One of those that `save` writes, by default the first, as a Matplotlib figure."""
        from neuroevo.reports.learning.run_page import plots_of
        from neuroevo.reports.style import figure_named

        return figure_named(plots_of(self, self._methods), name)

    def _repr_html_(self) -> str:
        from neuroevo.reports.learning.run_page import plots_of
        from neuroevo.reports.style import first_picture

        title, picture = (
            f"Evolution of {listing(list(self._methods))}",
            first_picture(plots_of(self, self._methods)),
        )
        return in_notebook(
            title, sentences=self._cautions, picture=picture, tables=[summary_table(self.runs)]
        )


@checked
def report(*runs: Names) -> RunReport:
    """Read how runs, or folders of repeats, learned. `{"name": [run, run]}` pools runs as one method."""
    methods: list[Path | Pool] = []
    for each in runs:
        if isinstance(each, Mapping):
            methods += [Pool(str(name), as_texts("runs", members)) for name, members in each.items()]
        else:
            methods += map(Path, as_texts("runs", [each]))
    return RunReport(methods)


def report_and_save(typed: Sequence[str], *, out: Path | None) -> tuple[TextTable, Path]:
    """Returns the summary, and the page."""
    runs = [each if isinstance(each, Pool) else Path(each) for each in map(pooled_or_not, typed)]
    found = RunReport(runs)
    if out is None:
        home = runs[0] if len(runs) == 1 and isinstance(runs[0], Path) else Path()
        check_unlinked(home, out := home / "report")
    say("Drawing the figures.")
    return summary_table(found.runs), found.save(out)
