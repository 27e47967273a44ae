"""What evolving in one's own game gains."""

from neuroevo.storage.catalog import CONFIGS
from scripts.results.lab import Lab, interval
from scripts.results.learners import FIGHTER
from scripts.sections import table

STARTER_GAME = CONFIGS / "starter" / "game.toml"
BRIEF = *FIGHTER, "generations=10", "partners=self", "opponents=[duellist, duellist]"


def games(lab: Lab) -> None:
    def row(seed: int) -> list[str]:
        twin = lab.evolve("teammate", *BRIEF, f"seed={seed}")
        evolved = lab.evolve("teammate", *BRIEF, f"seed={seed}", f"game={STARTER_GAME}")
        duels = (twin, STARTER_GAME), (twin, "unreal"), ("ace", STARTER_GAME), ("duellist", STARTER_GAME)
        return [str(seed), *(interval(lab.duel(evolved, other, 1000, game=game)) for other, game in duels)]

    headings = [
        "Seed",
        "Against its twin",
        "The same, in the default game",
        "Against `ace`",
        "Against `duellist`",
    ]
    table(headings, map(row, range(lab.count(3, 1))))


SECTIONS = [games]
