"""The shipped companions' manners, what those cost, and whether anybody stands stuck."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from arena import METRICS, Match, Setup, play
from neuroevo.api.values import as_team, describe_match
from neuroevo.reports.tables import with_margin
from scripts.results.lab import HELD_OUT_PLAYERS, REAL_LEVELS, Floats, Lab, lead
from scripts.results.narrow_levels import write_course, write_maze
from scripts.sections import FRESH, table

COMPANIONS = dict.fromkeys(["wingman", "companion", "hybrid", "ace"], "deathmatch")
COMPANIONS |= {"raider": "ctf", "king": "hill"}
PLAYERS = {"deathmatch": HELD_OUT_PLAYERS, "ctf": ["sneak", "drifter", "sentry"], "hill": ["native"]}
CASTS = (  # a mode, a team, and its opponents
    ("deathmatch", "wingman native wingman", "native native"),
    ("deathmatch", "companion camper", "veteran veteran"),
    ("ctf", "filler keeper", "raider runner"),
    ("ctf", "raider runner attacker", "escort keeper defender"),
    ("hill", "king native king", "king king"),
)
STANDING_WITHIN = 50
UNSEEN_COURSES = 2000  # those before were used to make the bots' traffic rules


def manners(lab: Lab) -> None:
    """Each cell has a bot's figure, and then that of the same bot without manners."""

    def row(name: str, mode: str) -> list[str]:
        bots = [name, rude := lab.variant(name, manners=False)]
        alike = {"mode": mode, "partners": PLAYERS[mode]}
        usual = lab.compare(bots, 1200, metrics=["net_score", "collisions", "pickup_steals"], **alike)
        unsafe = lab.compare(
            bots, 1200, metrics=["net_score", "friendly_damage"], rules={"friendly_fire": True}, **alike
        )
        shown = (usual, "collisions"), (usual, "pickup_steals"), (unsafe, "friendly_damage")
        cells = [
            ", ".join(map(with_margin, found.means.where(subset="all", metric=metric)))
            for found, metric in shown
        ]
        return [f"`{name}`", *cells, lead(usual, name, rude.stem), lead(unsafe, name, rude.stem)]

    headings = (
        "`collisions`",
        "`pickup_steals`",
        "`friendly_damage`",
        "`net_score` gained",
        "With friendly fire",
    )
    table(["Bot", *headings], (row(*each) for each in list(COMPANIONS.items())[: lab.count(len(COMPANIONS))]))


def doorways(lab: Lab) -> None:
    lab.runs.mkdir(parents=True, exist_ok=True)
    courses = [write_course(lab.runs, UNSEEN_COURSES + seed) for seed in range(lab.count(50, 1))]

    def cell(bot: str | Path, companions: int) -> str:
        held = np.concatenate([held_up(course, bot, companions, range(4)) for course in courses])
        return f"{(held > 2).sum()} of {len(held)}, {held.max():.1f} s"

    names = [name for name, mode in COMPANIONS.items() if mode == "deathmatch"]
    bots: list[str | Path] = [*names, lab.variant("wingman", manners=False), "jude"]
    rows = ([f"`{Path(bot).stem}`", *(cell(bot, count) for count in (1, 2, 3))] for bot in bots)
    table(["Held up for over 2 s, and the longest", "One", "Two", "Three"], rows)


def held_up(course: Path, bot: str | Path, companions: int, seeds: Sequence[int]) -> Floats:
    """Each match's `player_held_up`."""
    spec = describe_match([], scenario=course, companions=companions)
    (companion,) = as_team("bot", bot)
    return METRICS["player_held_up"].amount(play(spec.setup(spec.team(companion)), seeds))


def standing(lab: Lab) -> None:
    def row(level: Path) -> list[str]:
        seeds = range(FRESH + UNSEEN_COURSES, FRESH + UNSEEN_COURSES + lab.count(40, 1))
        longest = np.array([longest_stand(setup, seed) for setup in setups_on(level) for seed in seeds])
        return [f"`{level.stem}`", f"{(longest > 3).sum()} of {len(longest)}", f"{longest.max():.1f} s"]

    lab.runs.mkdir(parents=True, exist_ok=True)
    levels = [*REAL_LEVELS, *lab.tiled_level(), write_maze(lab.runs, UNSEEN_COURSES)]
    table(["Level", "Matches in which anybody stood for over 3 s", "The longest"], map(row, levels))


def setups_on(level: Path) -> Iterator[Setup]:
    for mode, team, against in CASTS:
        yield describe_match([], map=level, mode=mode, against=against.split()).setup(
            as_team("team", team.split())
        )


def longest_stand(setup: Setup, seed: int) -> float:
    """The most seconds for which any agent wanted to go somewhere, and stayed within 50 units."""
    match, ticks = Match(setup, seed), setup.rules.ticks_per_decision
    agents = match.state["agents"][0, : len(setup.bots)]
    xs, ys, alive, underway = agents["x"], agents["y"], agents["alive"], agents["blackboard"]["underway"]
    anchors, stood, longest = xs + 1j * ys, np.zeros(len(agents), int), 0
    while not match.over:
        match.step(ticks)
        stands = alive & underway & (abs(xs + 1j * ys - anchors) < STANDING_WITHIN)
        anchors, stood = np.where(stands, anchors, xs + 1j * ys), (stood + ticks) * stands
        longest = max(longest, int(stood.max()))
    return longest / setup.rules.tick_rate


SECTIONS = [manners, doorways, standing]
