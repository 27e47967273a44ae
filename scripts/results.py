"""Measure the figures of docs/results.md, and print them as its tables.

    python scripts/results.py [SECTION]...

No figure comes from a seed that a run trains or chooses on. Runs are kept in runs/results, and used again:
delete that folder after changing an experiment.
"""

import itertools
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from neuroevo.config.match_options import MatchOptions

from arena.bots.bot import Bot
from arena.bots.rule import Rule
from arena.sim.modes import METRICS, usual_metrics
from measuring import FRESH, SEARCH, champion, compared, interval, outcome, play, table, values
from neuroevo.config.bots import load_bot, simulated_players
from neuroevo.evaluation.comparison import MAX_BOTS, Played, read_design
from neuroevo.executors.factory import start_workers
from neuroevo.executors.scheduler import Scheduler
from neuroevo.levels.map_reader import read_map
from neuroevo.reports.comparison import HEADLINES, metrics_table
from neuroevo.reports.statistics import Sample, difference, holm, mean_of, plain_mean
from neuroevo.reports.tables import select, with_margin
from neuroevo.storage.catalog import shipped
from results_baseline import baseline
from results_champions import ace, tactics, wingman
from results_companion import companion, ingredients
from results_doom import doom
from results_flags import ends, obedience, raider
from results_games import games
from results_levels import large_grids, levels
from results_methods import methods
from results_papers import lebedeva, ranking, tremblay
from results_scott import scott


def skill(scheduler: Scheduler) -> None:
    names = ["idle", "jude", "native-1", "native-3", "native", "native-7", "veteran", "duellist"]
    rows = ([f"`{name}`", *outcome(play(scheduler, [load_bot(name)] * 2))] for name in names)
    table(["Two of", "Won", "Lost", "`net_score`"], rows)


def stuck(scheduler: Scheduler) -> None:
    def share(name: str, map_name: str) -> str:
        counts = play(scheduler, [load_bot(name)] * 2, map_name=map_name)["agents"][:, :2]
        return f"{counts['ticks_stuck'].sum() / counts['ticks_alive'].sum():.3%}"

    names = ["jude", "ethan", "hybrid", "native-0", "native", "native-7", "veteran"]
    names += [player.name for player in simulated_players()]
    maps = list(shipped("map"))
    table(["Two of", *maps], ([f"`{name}`", *(share(name, each) for each in maps)] for name in names))


def ethan(scheduler: Scheduler) -> None:
    evolved, seeds = load_bot("ethan"), range(FRESH, FRESH + 1000)

    def scores(against: str, bots: list[Bot], matches: int) -> list[float]:
        search = range(SEARCH + matches, SEARCH + 2 * matches)
        return [values("net_score", play(scheduler, [bot] * 2, against, seeds=search)).mean() for bot in bots]

    rows = []
    for against in "native", "veteran":
        action, constant = best_constant_outputs(evolved, partial(scores, against))
        ours, theirs = (play(scheduler, [bot] * 2, against, seeds=seeds) for bot in (evolved, constant))
        gain = interval(values("net_score", ours) - values("net_score", theirs))
        rows.append([f"`{against}`", "evolved network", *outcome(ours), gain])
        rows.append([f"`{against}`", f"`{action}`", *outcome(theirs), ""])
    table(["Against two", "Combat", "Won", "Lost", "`net_score`", "Gain over constants"], rows)


def best_constant_outputs(bot: Bot, scores: Callable[[list[Bot], int], list[float]]) -> tuple[str, Bot]:
    """Race a grid of constant outputs, each round on new seeds and with more matches for fewer."""

    def with_combat(action: str) -> Bot:
        assert bot.root is not None
        rules = [Rule(when=rule.when, do=action) if rule.name == "combat" else rule for rule in bot.root.rule]
        return replace(bot, name=action, root=Rule(rule=tuple(rules)), network=None)

    steps = [step / 4 for step in range(-4, 5)]
    grid = itertools.product(steps, steps, (0, 1))
    actions = [f"steer(toward={toward:g}, strafe={strafe:g}, jump={jump})" for toward, strafe, jump in grid]
    for matches, survivors in (48, 24), (240, 6), (960, 1):
        scored = zip(scores(list(map(with_combat, actions)), matches), actions, strict=True)
        actions = [action for _, action in sorted(scored, reverse=True)[:survivors]]
    return actions[0], with_combat(actions[0])


def teammates(scheduler: Scheduler) -> None:
    """The constant outputs are searched for where `hybrid` was trained, and judged where it is."""
    jude, ethan, hybrid = map(load_bot, ["jude", "ethan", "hybrid"])
    players = simulated_players()
    training = {
        "partners": [player.name for player in players if not player.held_out],
        "maps": [name for name, path in shipped("map").items() if not read_map(path).held_out],
    }

    def scores(bots: list[Bot], matches: int) -> list[float]:
        """In heats that a comparison can hold, all on the same seeds."""
        heats = (bots[start : start + MAX_BOTS] for start in range(0, len(bots), MAX_BOTS))
        amounts: dict[str, Any] = {"seed": matches, "metrics": ["net_score"], **training}
        found = (compared(scheduler, heat, "native", matches, **amounts) for heat in heats)
        return [row["mean"] for each in found for row in each.means]

    action, constant = best_constant_outputs(hybrid, scores)
    print(f"The best constant outputs for hybrid: `{action}`\n")
    for against in "native", "veteran":
        held_out = [player.name for player in players if player.held_out]
        bots = [jude, ethan, hybrid, replace(constant, name="constant")]
        whole = compared(scheduler, bots, against, 3200, partners=held_out, metrics=HEADLINES).to_json()
        baseline = compared(
            scheduler, ["duellist", jude], against, 3200, partners=held_out, metrics=HEADLINES
        )
        for part in baseline.to_json(), baseline.to_json()["subsets"]["held_out_both"]:
            table(*metrics_table(part))
        for title, section in ("all maps", whole), ("the held-out map", whole["subsets"]["held_out_both"]):
            print(f"Held-out partners on {title}, against {against}, {section['matches']:,} matches each:\n")
            table(*metrics_table(section))
            means = {
                bot["name"]: {key: each["mean"] for key, each in bot["metrics"].items()}
                for bot in section["bots"]
            }
            judes, ethans, hybrids = (means[name] for name in ("jude", "ethan", "hybrid"))
            closed = (hybrids["net_score"] - judes["net_score"]) / (ethans["net_score"] - judes["net_score"])
            kept, crowds = (hybrids[name] / judes[name] for name in ("together", "crowding"))
            print(
                f"hybrid: together {kept:.0%} and crowding {crowds:.0%} of Jude's, gap closed {closed:.0%}\n"
            )


def physics(scheduler: Scheduler) -> None:
    """The same seeds under both, beside every simulated player on every map."""
    bots, metrics = list(map(load_bot, ["jude", "ethan", "hybrid"])), [*HEADLINES, "collisions", "stuck"]
    both = [
        compared(scheduler, bots, "native", 960, f"physics={name}", metrics=metrics)
        for name in ("compiled", "pymunk")
    ]
    table(*metrics_table(both[0].to_json()))
    table(*metrics_table(both[1].to_json()))

    def change(bot: Bot, metric: str) -> str:
        ours, theirs = (
            np.array([row[metric] for row in select(each.matches, bot=bot.name)], float) for each in both
        )
        mean = plain_mean((theirs - ours)[~np.isnan(theirs - ours)])
        return with_margin({"mean": mean.value, "high": mean.high})

    rows = ([f"`{metric}`", *(change(bot, metric) for bot in bots)] for metric in metrics)
    table(["pymunk less compiled", *(bot.name for bot in bots)], rows)


def calibration(scheduler: Scheduler) -> None:
    """Compare a bot with itself on independent seeds, where every finding is a false one."""
    comparisons, matches, metrics = (
        200,
        96,
        [name for name in usual_metrics() if name not in ("seconds", "stuck")],
    )
    options = MatchOptions("native,native", seconds=60)
    design = read_design(["hybrid"] * 2, options, seed=0, matches=matches, metrics=[], partners=[], maps=[])
    sides = [
        Played(replace(design, contenders=design.contenders[:1], seed=seed))
        for seed in range(2 * comparisons)
    ]
    scheduler.drive(side.rounds() for side in sides)
    strata = design.schedule["partner"] * len(design.maps) + design.schedule["map"]

    rows, p_values = [], []
    for name in metrics:
        truth = METRICS[name].mean(np.concatenate([side.tallies(0)[0] for side in sides]))
        samples = [Sample.of(METRICS[name], side.tallies(0)) for side in sides]
        means: list[Any] = [mean_of(sample, strata) for sample in samples]
        p_values.append(
            [difference(a, b, strata).p for a, b in zip(samples[::2], samples[1::2], strict=True)]
        )
        rows.append(
            (name, np.mean(np.array(p_values[-1]) < 0.05), np.mean([m.low <= truth <= m.high for m in means]))
        )
    rows.append(("all metrics", np.mean([row[1] for row in rows]), np.mean([row[2] for row in rows])))
    table(
        ["Metric", "Uncorrected p < 0.05", "Coverage"],
        ([name, f"{a:.1%}", f"{b:.1%}"] for name, a, b in rows),
    )
    any_false = np.mean([min(filter(None, holm(family))) < 0.05 for family in zip(*p_values, strict=True)])
    print(f"Comparisons with any finding after correction: {any_false:.1%} of {comparisons}\n")


def quick(scheduler: Scheduler) -> None:
    def row(seed: int) -> list[str]:
        last, first = (
            champion(scheduler, "quick", f"seed={seed}", *more) for more in ([], ["generations=1"])
        )
        ours, firsts, judes = (
            values("net_score", play(scheduler, [bot, native], seeds=seeds)) for bot in (last, first, jude)
        )
        return [str(seed), interval(ours), interval(ours - judes), interval(ours - firsts)]

    native, jude, seeds = load_bot("native"), load_bot("jude"), range(FRESH, FRESH + 2000)
    table(["Seed", "`net_score`", "Gain over Jude", "Gain over generation 1"], map(row, range(3)))


def paper(scheduler: Scheduler) -> None:
    def row(seed: int) -> list[str]:
        last, first = (
            champion(scheduler, "paper", f"seed={seed}", *more) for more in ([], ["generations=1"])
        )
        ours, firsts = (values("team_score", play(scheduler, [bot] * 2)) for bot in (last, first))
        return [str(seed), f"{firsts.mean():.2f}", f"{ours.mean():.2f}", interval(ours - firsts)]

    table(["Seed", "`team_score`, generation 1", "Generation 100", "Gain"], map(row, range(5)))


SECTIONS: dict[str, Callable[[Scheduler], None]] = {
    each.__name__: each
    for each in (
        ace,
        wingman,
        tactics,
        raider,
        ends,
        obedience,
        methods,
        teammates,
        calibration,
        skill,
        stuck,
        ethan,
        quick,
        paper,
        physics,
        tremblay,
        lebedeva,
        scott,
        ranking,
        levels,
        large_grids,
        games,
        doom,
        companion,
        ingredients,
        baseline,
    )
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"{__doc__}\nThe sections are: {', '.join(SECTIONS)}.")
    with start_workers() as workers:
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section](workers)
