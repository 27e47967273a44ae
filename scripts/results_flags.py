"""The sections of results.py on capture the flag, and on orders."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from arena.bots.bot import Bot
from measuring import FRESH, compared, interval, sample, signed, table, values
from neuroevo.api.comparisons import Comparison
from neuroevo.config.bots import load_bot
from neuroevo.config.match_options import MatchOptions, read_config
from neuroevo.evaluation.evaluator import Series
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.comparison import metrics_table
from neuroevo.reports.statistics import difference, mean_of
from neuroevo.reports.style import add_legend, as_png, colour, panels
from neuroevo.storage.catalog import shipped
from results_champions import REAL_LEVELS

PLOT = Path(__file__).parents[1] / "docs" / "roles.png"
SCRIPTS = "attacker", "defender", "escort", "filler"
HELD_OUT_PLAYERS = {"sneak": "attacks", "drifter": "ignores flags", "sentry": "defends"}
HELD_OUT_MAPS = ["warren", *(f"generated-{seed}" for seed in range(4))]
ROLES = {"defending": "Share of its life spent defending", "own_grabs": "Flags that it takes in a match"}


def raider(scheduler: Scheduler) -> None:
    def held_out(maps: list[str], against: str | None) -> Comparison:
        named = {"partners": list(HELD_OUT_PLAYERS), "maps": maps, "metrics": ["net_score", *ROLES]}
        return compared(scheduler, [*SCRIPTS, "raider"], against, 3000, mode="ctf", **named)

    settings = {
        "`warren` and 4 generated": held_out(HELD_OUT_MAPS, None),
        "`warren` alone": held_out(HELD_OUT_MAPS[:1], None),
        "All five, against two tuned `attacker`s": held_out(HELD_OUT_MAPS, "attacker"),
    } | ({"`arena` and `den312d`": held_out(REAL_LEVELS, None)} if REAL_LEVELS else {})
    main = next(iter(settings.values()))
    table(*metrics_table(main.to_json()))
    rows = ([where, *(_lead(found, "raider", each) for each in SCRIPTS)] for where, found in settings.items())
    table(["`raider`'s `net_score`, less that of", *(f"`{each}`" for each in SCRIPTS)], rows)
    PLOT.write_bytes(as_png(_roles(main)))


def _lead(found: Comparison, one: str, other: str) -> str:
    return signed(difference(sample(found, one, "net_score"), sample(found, other, "net_score")), 2)


def _roles(found: Comparison) -> Figure:
    figure, both = panels(2, size=(4.6, 3.4))
    labels = [f"{name},\nwho {habit}" for name, habit in HELD_OUT_PLAYERS.items()]
    for axes, (metric, meaning) in zip(both, ROLES.items(), strict=True):
        for series, bot in enumerate(reversed(found.to_json()["bots"])):
            beside = [bot["partners"][name][metric] for name in HELD_OUT_PLAYERS]
            means, margins = (
                [each["mean"] for each in beside],
                [each["high"] - each["mean"] for each in beside],
            )
            width = 1 if series else 3
            axes.errorbar(labels, means, margins, color=colour(series), linewidth=width, label=bot["name"])
        axes.set(title=meaning, xlabel="Beside the held-out player", ylim=(0, None), xmargin=0.15)
    add_legend(figure)
    return figure


def ends(scheduler: Scheduler) -> None:
    def lead_of_first_end(team: str, level: str, matches: int, *changes: str) -> np.ndarray:
        """In each match: 1, 0 or -1, and whether there was a capture."""
        config = read_config(MatchOptions(team, map=level, rules=changes, mode="ctf"))
        series, parts = Series(config.setup(config.opponents)), []
        seeds = range(FRESH, FRESH + matches)
        scheduler.drive(
            [series.evaluate(config.opponents[:1], seeds, lambda done: parts.append(done[0].tallies))]
        )
        tallies = np.concatenate(parts)
        won = np.sign(values("net_score", tallies)) * np.where(tallies["seed"] % 2, -1, 1)
        return np.array([won, tallies["score"].any(axis=1)])

    teams = "runner,keeper", "filler,filler"

    def row(level: str) -> list[str]:
        played = [lead_of_first_end(team, level, 1000) for team in teams]
        unchanged = lead_of_first_end(teams[0], level, 400, "ctf.half_time_from=0")[0]
        captures = " and ".join(f"{scored.mean():.0%}" for _, scored in played)
        return [f"`{level}`", *(interval(won) for won, _ in played), captures, interval(unchanged)]

    headings = (
        "`runner` and `keeper`",
        "Two `filler`s",
        "Matches with a capture",
        "The first, with no half time",
    )
    table(["Map", *headings], map(row, shipped("map")))
    for team, changes in [*((team, ()) for team in teams), (teams[0], ("ctf.half_time_from=0",))]:
        played = np.array([lead_of_first_end(team, f"generated-{n}", 200, *changes) for n in range(30)])
        won, scored = played[:, 0], played[:, 1].mean(axis=1)
        spread, noise = np.sqrt((won.mean(axis=1) ** 2).mean()), np.sqrt(won.var(axis=1).mean() / 200)
        print(
            f"{team} {changes} on 30 generated maps: {interval(won.ravel())}. Root mean square {spread:.3f},"
        )
        print(f"and by chance {noise:.3f}. Captures in {scored.mean():.0%}, at least {scored.min():.0%}.\n")


def obedience(scheduler: Scheduler) -> None:
    def row(name: str, mode: str) -> list[str]:
        obedient = load_bot(name)
        bots = [obedient, _deaf(obedient)]
        named = {"partners": ["captain"], "maps": HELD_OUT_MAPS, "metrics": ["net_score", "obedience"]}
        found = compared(scheduler, bots, None, 2000, mode=mode, **named)
        obeyed = (each["metrics"]["obedience"] for each in found.to_json()["bots"])
        scores = (signed(mean_of(sample(found, bot.name, "net_score")), 2) for bot in bots)
        shares = (f"{each['mean']:.3f} ±{each['high'] - each['mean']:.3f}" for each in obeyed)
        return [f"`{name}`, `{mode}`", *shares, *scores, _lead(found, bots[1].name, name)]

    headings = "`obedience`", "Without `obedient`", "`net_score`", "Without `obedient`", "The cost"
    table(
        ["Companion", *headings], [row("raider", "ctf"), row("filler", "ctf"), row("squadmate", "deathmatch")]
    )


def _deaf(bot: Bot) -> Bot:
    assert bot.root
    rules = tuple(rule for rule in bot.root.rule if rule.name != "obedient")
    return replace(bot, name="deaf", root=bot.root.model_copy(update={"rule": rules}))
