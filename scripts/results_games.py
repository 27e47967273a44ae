"""The section of results.py on evolving for another game."""

from arena.bots.bot import Bot
from arena.sim.metrics.definitions import Tallies
from measuring import FRESH, champion, interval, table, values
from neuroevo.config.bots import load_bot
from neuroevo.config.match_options import MatchOptions, read_config
from neuroevo.evaluation.evaluator import Series
from neuroevo.executors.scheduler import Scheduler
from neuroevo.storage.catalog import CONFIGS

MODERN = str(CONFIGS / "starter" / "game.toml")
BRIEF = "generations=100", "curve.every=0", "hall_of_fame.size=0", "finals.report_matches=2"


def games(scheduler: Scheduler) -> None:
    def duel(ours: Bot, theirs: Bot, game: str | None) -> str:
        tallies: list[Tallies] = []
        setup = read_config(MatchOptions([theirs] * 2, game=game)).setup((ours,) * 2)
        seeds = range(FRESH, FRESH + 1000)
        scheduler.drive([Series(setup).evaluate([ours], seeds, lambda done: tallies.append(done[0].tallies))])
        return interval(values("net_score", tallies[0]))

    def row(seed: int) -> list[str]:
        usual = champion(scheduler, "ace", *BRIEF, f"seed={seed}")
        modern = champion(scheduler, "ace", *BRIEF, f"seed={seed}", f"game={MODERN}")
        others = [duel(modern, load_bot(name), MODERN) for name in ("ace", "duellist")]
        return [str(seed), duel(modern, usual, MODERN), duel(modern, usual, None), *others]

    twin = "Against its twin, in the starter game", "The same, in the default game"
    table(
        ["Seed", *twin, "Against `ace`, in the starter game", "Against `duellist`, likewise"],
        map(row, range(3)),
    )
