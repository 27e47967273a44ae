"""A run's learning curve, measured on seeds that selection never sees."""

from typing import Annotated, Self

from arena import InputError, Settings, format_up_to
from neuroevo.formats import migrations
from neuroevo.formats.documents import Document
from neuroevo.formats.run.run_folder import MAX_BYTES, Estimate, RunFolder
from neuroevo.formats.writing import write_json

FORMAT = 2


class Reading(Estimate):
    """A bot's `net_score`."""

    objective: Estimate | None  # its score on the curve's. None is undefined


class Point(Reading):
    """Of one generation's leader. Generation 0 is the untrained bot."""

    generation: int
    matches: int  # spent on training by then


class Curve(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    objective: str = ""  # the name of the run's first
    points: tuple[Point, ...] = ()
    baselines: dict[str, Reading] = {}  # noqa: RUF012 (on the same seeds; pydantic copies it)

    @classmethod
    def read(cls, run: RunFolder, up_to: int) -> Self:
        if not run.curve_file.exists():
            return cls()
        try:
            curve = migrations.curve(Document.from_json(run.curve_file, MAX_BYTES)).validate(cls)
        except InputError as damage:
            raise InputError(f"{damage} Put back the file that the run wrote, or move it away.") from None
        return curve.model_copy(update={"points": tuple(p for p in curve.points if p.generation <= up_to)})

    def write(self, run: RunFolder) -> None:
        write_json(run.curve_file, self.model_dump(mode="json"))
