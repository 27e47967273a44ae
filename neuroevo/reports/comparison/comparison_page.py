"""A comparison's folder: its matches, its figures and its report."""

from pathlib import Path

from matplotlib.figure import Figure

from arena import DIED, WENT, CaptureTheFlag, metric_named
from neuroevo.evaluation.cast import write_cast
from neuroevo.evaluation.design import ALONE
from neuroevo.evaluation.playing import Played
from neuroevo.formats.writing import write_json
from neuroevo.reports.comparison import comparison_plots as figures
from neuroevo.reports.comparison import wording
from neuroevo.reports.comparison.results import (
    ALL,
    PARTNER_METRICS,
    SUBSETS,
    ComparisonTables,
    strictest_held_out,
)
from neuroevo.reports.html import TextTable, listing, mode_words, roll_call, write_page
from neuroevo.reports.style import Plots, save_figures
from neuroevo.reports.tables import Table, write_csv, write_table


def write_report(comparison: ComparisonTables, played: Played, cautions: list[str], folder: Path) -> Path:
    whole, design = comparison.to_json(), played.design
    write_csv(folder / "matches.csv", comparison.matches)
    write_json(folder / "comparison.json", whole)
    write_cast(folder, design, played.done)
    write_table(folder, "means", comparison.means, Table.of(wording.metrics_table(whole)))
    write_table(folder, "pairs", comparison.pairs, Table.of(wording.pairs_table(whole, design.metrics)))
    subsets = {SUBSETS[name]: section for name, section in whole["subsets"].items()}
    by_partner: tuple[str, ...] = (
        ("net_score", "defending") if "defending" in design.metrics else PARTNER_METRICS
    )
    if wording.has_few_metrics(whole):
        by_partner = "net_score", *design.metrics
    write_page(
        folder / "report.html",
        "comparison.html",
        title=listing([contender.name for contender in design.contenders]),
        design=design,
        mode=mode_words(design.config.mode.name),
        opponents=roll_call([bot.name for bot in design.config.opponents]),
        matches=played.done,
        cautions=[*cautions, *wording.cautions(whole)],
        verdicts=[*wording.verdicts(whole), wording.worst_partners(whole)],
        pictures=save_figures(folder, plots_of(whole, played)),
        legend=wording.LEGEND,
        metrics=wording.metrics_table(whole),
        pairs=wording.pairs_table(whole, design.metrics),
        partners={metric: wording.partners_table(whole, metric) for metric in by_partner},
        subsets={
            f"{title} ({section['matches']:,} matches each)": wording.headlines_table(section)
            for title, section in subsets.items()
        },
        glossary=TextTable(
            ["metric", "meaning"],
            [[name, metric_named(name).meaning_in(design.config.rules.units)] for name in design.metrics],
        ),
    )
    return folder / "report.html"


def trade_off(whole: wording.Section, across: str, up: str) -> Figure:
    return figures.trade_off({SUBSETS[ALL]: whole} | strictest_held_out(whole), across, up)


def plots_of(whole: wording.Section, played: Played) -> Plots:
    design, plots = played.design, Plots()
    has_flags = isinstance(design.config.mode, CaptureTheFlag)
    bases = " Flags mark the bases. It played from both." * has_flags
    if {"net_score", "together"} <= set(design.metrics):
        reading = (
            "With flags, a good teammate must sometimes leave."
            if has_flags
            else "The best teammate is at the top right."
        )
        caption = f"{reading} Bars are 95% intervals."
        plots["skill_and_company"] = caption, lambda: trade_off(whole, "together", "net_score")
    plots |= {
        "metrics": ("Each metric's mean, with its 95% interval.", lambda: figures.each_metric(whole)),
        "went": (f"Where each bot spent its time.{bases}", lambda: figures.heat_maps(played, WENT)),
        "died": (f"Where each bot died.{bases}", lambda: figures.heat_maps(played, DIED)),
    }
    if design.config.scenario and ALONE not in design.partners:
        caption = "The player's mean intensity, for as long as half of the matches are still going."
        plots["intensity"] = caption, lambda: figures.intensity_over_time(played)
    return plots
