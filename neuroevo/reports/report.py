"""What all results share: they print, draw and save in one way."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from neuroevo.config.calls import Name, as_path, checked
from neuroevo.reports.tables import Blocks, in_notebook, render
from neuroevo.storage.outputs import check_empty, write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from neuroevo.reports.style import Plots


class Report(ABC):
    """Its page is `KIND.html`. By default its figures are in `KIND_plots`, as Matplotlib is slow to load."""

    _kind: ClassVar[str]

    def __init__(self, cautions: Sequence[str] = ()) -> None:
        self.cautions = list(cautions)  # about how it came about, which its figures cannot show
        self.page: Path | None = None  # once it is saved

    @abstractmethod
    def blocks(self) -> Blocks:
        """What its command prints."""

    @abstractmethod
    def _write_data(self, folder: Path) -> dict[str, Any]:
        """Write its tables. Returns what its page shows, besides the cautions and the figures."""

    @checked
    def save(self, folder: Name) -> Path:
        """Write the tables, the figures and the page into a new folder. Returns the page's path."""
        check_empty(path := as_path("folder", folder))
        return write_report(self, path)

    @checked
    def figure(self, name: str | None = None) -> "Figure":
        """One of those that `save` writes, by default the first, as a Matplotlib figure."""
        from neuroevo.reports.style import figure_named

        return figure_named(self._plots(), name)

    def _figures(self) -> ModuleType:
        return import_module(f"neuroevo.reports.{self._kind}_plots")

    def _plots(self) -> "Plots":
        plots: Plots = self._figures().plots_of(self)
        return plots

    def _repr_html_(self) -> str:
        from neuroevo.reports.style import first_picture

        return in_notebook([*self.cautions, *self.blocks()], first_picture(self._plots()))


def write_report(report: Report, folder: Path) -> Path:
    """Over whatever the folder holds, so the caller checks that first. Returns the page's path."""
    from neuroevo.reports.style import save_figures

    content = {"cautions": report.cautions} | report._write_data(folder)
    content["pictures"] = save_figures(folder, report._plots())
    write_text(page := folder / "report.html", render("templates", f"{report._kind}.html", **content))
    report.page = page
    return page


class _Listener(logging.Handler):
    def __init__(self, logger: logging.Logger) -> None:
        super().__init__(logging.WARNING)
        self.heard: list[str] = []
        self._thread = threading.get_ident()
        # Where logging is not set up, Python prints a warning only if it finds no handler, and this is one.
        self._printer = None if logger.hasHandlers() else logging.lastResort

    def emit(self, record: logging.LogRecord) -> None:
        if threading.get_ident() == self._thread and record.getMessage() not in self.heard:
            self.heard.append(record.getMessage())
        if self._printer:
            self._printer.handle(record)


@contextmanager
def noting_cautions() -> Iterator[list[str]]:
    """Fills the list with each warning that is logged meanwhile, once. All are still shown as usual."""
    logger = logging.getLogger("neuroevo")
    logger.addHandler(listener := _Listener(logger))
    try:
        yield listener.heard
    finally:
        logger.removeHandler(listener)
