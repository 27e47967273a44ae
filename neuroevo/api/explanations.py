"""Explaining a bot."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import Bot, InputError
from neuroevo.api.interruptions import Outcome, play_and_save
from neuroevo.api.progress import progress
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
from neuroevo.arguments import Argument
from neuroevo.config.match_options import MatchOptions
from neuroevo.evaluation.comparison import read_design
from neuroevo.evaluation.examination import Examination
from neuroevo.reports.explanation import LOSSES_LEGEND, Findings, Key, moments_of, parting_frame
from neuroevo.reports.replay.recorder import check_recordable, record_match
from neuroevo.reports.tables import Table, in_notebook
from neuroevo.storage.catalog import EXPLAIN_MATCHES, MAX_MATCHES
from neuroevo.storage.outputs import check_empty
from neuroevo.storage.recording import Recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Explanation:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.rules, self.inputs = Table(findings.to_json()["rules"]), Table.of(findings.losses_table())

    def to_json(self) -> dict[str, Any]:
        """What `explain --json` prints."""
        return self._findings.to_json()

    @checked
    def save(self, folder: Name) -> Path:
        """Write the page, its figures and its replays into a new folder. Returns the page's path."""
        check_empty(path := as_path("folder", folder))
        return _write(self._findings, path)

    @checked
    def figure(self, name: str | None = None) -> "Figure":
        """`losses` or `choices`, as a Matplotlib figure."""
        from neuroevo.reports.explanation_page import plots_of  # matplotlib is slow to load
        from neuroevo.reports.style import figure_named

        if not (plots := plots_of(self._findings)):
            raise InputError(
                f"{self._findings.bot.name}: has no network, so there is no figure. See `rules`."
            )
        return figure_named(plots, name)

    def __repr__(self) -> str:
        return f"<Explanation of {self._findings.bot.name}>"

    def _repr_html_(self) -> str:
        found = self._findings
        tables = [
            each for each in (found.rules_table(), found.losses_table(), found.tree_table()) if each.rows
        ]
        sentences = [*found.cautions, found.heading, *map(found.why_never, found.never_fired)]
        return in_notebook(
            found.bot.name, sentences=sentences, tables=tables, notes=[LOSSES_LEGEND] * bool(found.losses)
        )


@checked
def explain(
    bot: Name,
    *,
    partners: Names = (),
    against: Names = (),
    maps: Names = (),
    matches: int = EXPLAIN_MATCHES,
    seconds: float | None = None,
    seed: int = 0,
    rules: Changes = None,
    game: OptionalName = None,
    mode: str | None = None,
    out: OptionalName = None,
    workers: Workers = None,
    ray: str | None = None,
) -> Explanation:
    """Find which rules act, and what the network adds, as `neuroevo explain` does."""
    (subject,) = as_bots("bot", [bot])
    with Outcome[Explanation]() as outcome:
        explain_and_save(
            subject,
            match_options(against, seconds=seconds, rules=rules, game=game, mode=mode),
            out=optional_path("out", out),
            workers=workers,
            ray=ray,
            on_results=lambda findings, page: outcome.keep(Explanation(findings)),
            matches=matches,
            seed=seed,
            partners=as_bots("partners", partners),
            maps=as_texts("maps", maps),
        )
    return outcome.result


def explain_and_save(
    bot: str | Bot,
    options: MatchOptions,
    *,
    out: Path | None,
    workers: int | None,
    ray: str | None,
    on_results: Callable[[Findings, Path | None], None],
    **amounts: Any,
) -> None:
    begin = partial(_examination, bot, options, amounts, recording=bool(out))
    arguments = "explain", bot, options, amounts
    play_and_save(
        arguments, begin, Findings, _write, on_results, each="bot", out=out, workers=workers, ray=ray
    )


def _examination(
    bot: str | Bot, options: MatchOptions, amounts: dict[str, Any], recording: bool
) -> Examination:
    design = read_design([bot], options, fewest=1, sparing=True, metrics=["net_score"], **amounts)
    bots = [each for contender in design.contenders for each in contender.bots]
    if len(bots) > 1:
        raise Argument("bot").error(f"{bot} holds {len(bots)} runs. Name one of them.")
    if not bots[0].root:
        raise InputError(
            f"{bots[0].name}: is a Python bot, which has no rules to explain. Watch it with `replay`."
        )
    examination = Examination(design)
    if examination.total_matches > MAX_MATCHES:
        raise Argument("matches").error(
            f"that is {examination.total_matches:,} in all, and the limit is {MAX_MATCHES:,}."
        )
    for partner in range(len(design.partners) * recording):
        check_recordable(design.setup(bots[0], (partner, 0)), Argument("seconds"))
    return examination


def _write(findings: Findings, folder: Path) -> Path:
    from neuroevo.live.pages import write_replay
    from neuroevo.reports.explanation_page import write_explanation  # matplotlib is slow to load

    examination, moments = findings.examination, moments_of(findings)
    design, seeds = examination.design, list(dict.fromkeys(moment.seed for moment in moments.values()))
    links: dict[Key, str] = {
        key: f"replays/match-{seeds.index(seed) + 1}.html#frame={frame}"
        for key, (seed, frame) in moments.items()
    }
    with progress("recording the replays", len(seeds) + len(examination.ablations)) as meter:

        def record(bot: Bot, seed: int) -> Recording:
            fixture = design.fixture(seed)
            recording = record_match(design.setup(bot, fixture), design.maps[fixture[1]], seed)
            meter.update(1)
            return recording

        first = record(findings.bot, seeds[0])
        for number, seed in enumerate(seeds, start=1):
            write_replay(
                folder / f"replays/match-{number}.html", [record(findings.bot, seed) if number > 1 else first]
            )
        for number, (name, bot) in enumerate(examination.ablations.items(), start=1):
            write_replay(folder / f"replays/without-{number}.html", pair := [first, record(bot, seeds[0])])
            links["loss", name] = f"replays/without-{number}.html#frame={parting_frame(*pair)}"
    return write_explanation(findings, links, folder)
