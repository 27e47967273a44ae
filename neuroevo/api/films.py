"""Saving a match as a picture, a GIF or an MP4."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arena import Setup
from neuroevo.api.progress import progress
from neuroevo.arguments import Argument
from neuroevo.formats.overwriting import superseding
from neuroevo.reports.colours import SIGNATURE

if TYPE_CHECKING:
    from neuroevo.reports.replay.film import Screen

LONGEST_FILM = 300  # seconds of a GIF, or of any film of Doom: all their pictures are held in memory


class Shoot(NamedTuple):
    """A match in Doom, yet to be filmed."""

    setup: Setup
    seed: int


def check_length(path: Path, seconds: float) -> None:
    if path.suffix.lower() == ".gif" and seconds > LONGEST_FILM:
        raise Argument("out", path).error(
            f"a GIF lasts at most {LONGEST_FILM} seconds. Write an .mp4 or an .html."
        )


def save_screen(screen: "Screen", busiest: int, path: Path) -> None:
    from neuroevo.reports.replay.film import save_gif, save_mp4, save_png  # matplotlib is slow to load

    with progress(f"drawing {path}", 1) as meter, superseding(path, SIGNATURE.encode()) as draft:
        if (kind := path.suffix.lower()) == ".png":
            save_png(screen.picture(busiest), draft)
        else:
            save = save_gif if kind == ".gif" else save_mp4
            save(screen, draft, lambda total: meter.update(1, total=total))


def film_in_doom(shoots: Sequence[Shoot], path: Path) -> None:
    from neuroevo.engines.doom.filming import Film
    from neuroevo.reports.replay.film import Screen, stride_for

    if path.suffix.lower() == ".html":
        raise Argument("out", path).error("a match in Doom is filmed. Write a .gif, an .mp4 or a .png.")
    if (seconds := max(each.setup.seconds for each in shoots)) > LONGEST_FILM:
        raise Argument("seconds").error(f"a film of Doom lasts at most {LONGEST_FILM} seconds.")
    rate = shoots[0].setup.rules.tick_rate
    tics, stride = max(round(seconds * rate), 1), stride_for(rate, path)
    with progress("playing in Doom", tics * len(shoots)) as meter:
        films = [Film(*shoot, stride, lambda: meter.update(1)) for shoot in shoots]
    save_screen(Screen(films, tics, rate, stride), stride * int(np.argmax(films[0].interest)), path)
