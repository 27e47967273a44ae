"""The shipped champions against their baselines, under orders, and in Doom."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from scipy.stats import binomtest

from neuroevo import Comparison
from neuroevo.api.values import describe_match
from neuroevo.config.bots import load_bot
from neuroevo.engines.film import Film
from neuroevo.reports.replay.film import Screen, save_gif
from neuroevo.reports.style import add_legend, as_png, colour, panels
from neuroevo.reports.tables import with_margin
from neuroevo.storage.catalog import PYTHON_BOTS, shipped_names
from scripts.results.lab import BOTS, HELD_OUT_PLAYERS, REAL_LEVELS, Lab, interval, lead, print_means
from scripts.sections import table

UNMET = "old-ace", "tuned-duellist", "kiter", "finisher", "tank", "orbiter", "hoarder", "pack-hunter"
COMPANY = ["net_score", "together", "seen", "crowding", "player_share", "kill_steals"]
RANKED = (
    "jude ethan hybrid base cautious support aggressive adaptive dda adaptive-dda adaptive-hybrid "
    "utility utility-channels stock companion sidekick duellist ace wingman complementary mimic"
)

FLAG_SCRIPTS = "attacker", "defender", "escort", "filler"
FLAG_PLAYERS = {"sneak": "attacks", "drifter": "ignores flags", "sentry": "defends"}
HELD_OUT_MAPS = ["warren", *(f"generated-{seed}" for seed in range(4))]
ROLES = {"defending": "Share of its life spent defending", "own_grabs": "Flags that it takes in a match"}

STRIDE = 3  # ticks for each picture of the film
PICTURES = 60
SHRINK = 0.75  # Doom's textures compress badly


def ace(lab: Lab) -> None:
    def won(against: str | Path, level: str | Path) -> str:
        net = lab.duel("ace", against, 600, map=level)
        low, high = binomtest(int((net > 0).sum()), len(net)).proportion_ci(method="wilson")
        return f"{(net > 0).mean():.0%} ({low:.0%} to {high:.0%}), {net.mean():+.1f}"

    maps: list[str | Path] = ["foundry", "warren", *REAL_LEVELS, *lab.tiled_level()]
    scripts: list[str | Path] = ["duellist", *(BOTS / f"{name}.toml" for name in UNMET)]
    rows = ([f"`{Path(bot).stem}`", *(won(bot, level) for level in maps)] for bot in scripts)
    table(["Against two of", *(f"`{Path(level).stem}`" for level in maps)], rows)

    rivals = [name for name in shipped_names("bot") if name != "ace"][: 2 if lab.trial else None]
    usual = {"mode": "deathmatch", "game": "unreal"}
    scores = {name: lab.duel("ace", name, 40 if name in PYTHON_BOTS else 200, **usual) for name in rivals}
    closest = sorted(rivals, key=lambda name: scores[name].mean())[:5]
    table(["The closest", "`net_score`"], ([f"`{name}`", interval(scores[name])] for name in closest))


def wingman(lab: Lab) -> None:
    """The first table is the README's too."""
    bots = ["wingman", "duellist", "companion", "hybrid", "ethan", "sidekick", "jude"]
    for maps in filter(None, ["warren", REAL_LEVELS]):
        print_means(lab.compare(bots, 2000, partners=HELD_OUT_PLAYERS, maps=maps, metrics=COMPANY))


def sidekick(lab: Lab) -> None:
    players = ["novice", "naive", "native", "veteran", *HELD_OUT_PLAYERS]
    metrics = ["player_share", "net_score"]
    found = lab.compare(["sidekick", "wingman"], 1800, partners=players, maps=HELD_OUT_MAPS, metrics=metrics)
    rows = (
        [f"`{bot}`, `{metric}`", *map(with_margin, found.partners.where(bot=bot, metric=metric))]
        for bot in ("sidekick", "wingman")
        for metric in metrics
    )
    table(["Beside", *(f"`{name}`" for name in players)], rows)


def ranking(lab: Lab) -> None:
    print_means(lab.compare(RANKED.split(), 480, metrics=COMPANY[:2]))


def raider(lab: Lab) -> None:
    settings = {
        "`warren` and 4 generated maps": (HELD_OUT_MAPS, []),
        "`warren` alone": (HELD_OUT_MAPS[:1], []),
        "All five, against two `attacker`s": (HELD_OUT_MAPS, ["attacker", "attacker"]),
        "`arena` and `den312d`": (REAL_LEVELS, []),
    }
    bots = ["raider", *FLAG_SCRIPTS]
    alike = {"mode": "ctf", "partners": list(FLAG_PLAYERS), "metrics": ["net_score", *ROLES]}
    found = {
        where: lab.compare(bots, 3000, maps=maps, against=team, **alike)
        for where, (maps, team) in settings.items()
        if maps
    }
    rows = ([where, *(lead(each, "raider", bot) for bot in FLAG_SCRIPTS)] for where, each in found.items())
    table(["`raider`'s `net_score`, less that of", *(f"`{bot}`" for bot in FLAG_SCRIPTS)], rows)
    main = next(iter(found.values()))
    print_means(main)
    for metric in ROLES:
        beside = (
            [f"`{bot}`", *(f"{row['mean']:.2f}" for row in main.partners.where(bot=bot, metric=metric))]
            for bot in bots
        )
        table([f"`{metric}` beside", *FLAG_PLAYERS], beside)
    (lab.pictures / "roles.png").write_bytes(as_png(_roles(main, bots)))


def _roles(found: Comparison, bots: list[str]) -> Figure:
    figure, both = panels(2, size=(4.6, 3.4))
    labels = [f"{name},\nwho {habit}" for name, habit in FLAG_PLAYERS.items()]
    for axes, (metric, meaning) in zip(both, ROLES.items(), strict=True):
        for series, bot in enumerate(bots):
            beside = found.partners.where(bot=bot, metric=metric)
            means = [row["mean"] for row in beside]
            margins = [(row["high"] or row["mean"]) - row["mean"] for row in beside]
            axes.errorbar(
                labels, means, margins, color=colour(series), linewidth=1 if series else 3, label=bot
            )
        axes.set(title=meaning, xlabel="Beside the held-out player", ylim=(0, None), xmargin=0.15)
    add_legend(figure)
    return figure


def obedience(lab: Lab) -> None:
    for name, mode in ("raider", "ctf"), ("filler", "ctf"), ("wingman", "deathmatch"):
        deaf = lab.variant(name, orders=False)
        metrics = ["net_score", "obedience"]
        found = lab.compare(
            [name, deaf], 2000, partners="captain", maps=HELD_OUT_MAPS, mode=mode, metrics=metrics
        )
        print_means(found)
        print(f"Obeying gains {lead(found, name, deaf.stem)}.\n")


def doom(lab: Lab) -> None:
    bots = ["ace", "wingman", "duellist", "jude", "idle"]
    both = {"maps": "foundry", "metrics": ["net_score", "together"], "seconds": lab.count(120, 5)}
    in_doom = lab.compare(bots, 100, engine="doom", **both)
    print_means(in_doom)
    print(in_doom.pairs.where(subset="all", metric="net_score").to_markdown())
    print_means(lab.compare(bots, 1000, partners="native", game="doom", **both))


class _Clip:
    """The busiest few seconds of a film."""

    def __init__(self, film: Film) -> None:
        self._film = film
        self._start = STRIDE * int(np.convolve(film.interest, np.ones(PICTURES), "valid").argmax())

    def picture(self, frame: int) -> Image.Image:
        whole = self._film.picture(self._start + frame)
        return whole.resize((round(SHRINK * whole.width), round(SHRINK * whole.height)))


def doom_film(lab: Lab) -> None:
    bot = load_bot("wingman")
    spec = describe_match([bot], engine="doom", seconds=lab.count(120, 6))
    film = Film(spec.setup(spec.team(bot)), 0, STRIDE, lambda: None)
    screen = Screen([_Clip(film)], STRIDE * PICTURES, spec.rules.tick_rate, STRIDE)
    save_gif(screen, lab.pictures / "doom.gif", lambda _: None)


SECTIONS = [ace, wingman, sidekick, ranking, raider, obedience, doom, doom_film]
