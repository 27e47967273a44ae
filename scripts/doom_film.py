"""Make docs/doom.gif: the busiest few seconds of `wingman` in Doom."""

from pathlib import Path

import numpy as np
from PIL import Image

from neuroevo.config.bots import load_bot
from neuroevo.config.match_options import MatchOptions, read_config
from neuroevo.engines.doom.engine import Doom
from neuroevo.engines.film import Film
from neuroevo.reports.replay.film import Screen, save_gif

STRIDE, PICTURES = 3, 60
SHRINK = 0.75  # Doom's textures compress badly


class Clip:
    def __init__(self, film: Film) -> None:
        self._film = film
        self._start = STRIDE * int(np.convolve(film.interest, np.ones(PICTURES), "valid").argmax())

    def picture(self, frame: int) -> Image.Image:
        whole = self._film.picture(self._start + frame)
        return whole.resize((round(SHRINK * whole.width), round(SHRINK * whole.height)))


if __name__ == "__main__":
    config = read_config(MatchOptions(engine=Doom()))
    film = Film(config.setup((load_bot("wingman"), *config.usual_partner)), 0, STRIDE, lambda: None)
    screen = Screen([Clip(film)], STRIDE * PICTURES, config.rules.tick_rate, STRIDE)
    save_gif(screen, Path(__file__).parents[1] / "docs" / "doom.gif", lambda _: None)
