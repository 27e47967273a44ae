"""Every setting of each finished run, with those that its file leaves out, which only private code knows."""

from importlib import import_module
from unittest import mock

import pydantic

from released.surface import flat, read, rounded, write

UNSAID = None, "", []  # a later version may spell out what these stood for


def main() -> None:
    plain_field, leaving_out = pydantic.Field, True

    def field(*given, exclude_if=None, **named):
        return plain_field(
            *given, exclude_if=exclude_if and (lambda value: leaving_out and exclude_if(value)), **named
        )

    with mock.patch("pydantic.Field", field):
        from released.making.release import OUT, TREE

        (source,) = (
            each for each in TREE.glob("neuroevo/**/*.py") if "class Experiment(" in each.read_text()
        )
        model = import_module(".".join(source.relative_to(TREE).with_suffix("").parts)).Experiment
    runs = [path.parent for path in sorted(OUT.glob("stored/*/champion.toml"))]
    experiments = {run.name: model.model_validate(read(run / "experiment.toml")) for run in runs}
    leaving_out, found = False, {}
    for name, experiment in experiments.items():
        meant = flat(experiment.model_dump(mode="json") | {"format": None})
        found[name] = {key: value for key, value in meant.items() if value not in UNSAID}
    write(OUT / "settings.json", rounded(found))


if __name__ == "__main__":
    main()
