"""A match in another engine, as the companion saw it."""

import io
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from arena import COMPANION, NOBODY, PLAYER, Match, Setup, printable

STRIP = 26  # pixels, for the caption


class Film:
    """It keeps every `stride`th tick, compressed, since a minute of raw pictures would take 600 MB."""

    def __init__(self, setup: Setup, seed: int, stride: int, on_tick: Callable[[], None]) -> None:
        self._match, self._stride, self._on_tick = Match(setup, seed), stride, on_tick
        self._font, self._pictures = ImageFont.load_default(15), list[bytes]()
        self.interest: list[int] = []  # of each picture
        assert setup.engine is not None
        setup.engine.play(self._match, self._keep)

    def picture(self, frame: int) -> Image.Image:
        return Image.open(io.BytesIO(self._pictures[min(frame // self._stride, len(self._pictures) - 1)]))

    def _keep(self, view: NDArray[np.uint8]) -> None:
        self._on_tick()
        match, agent = self._match, self._match.agents[COMPANION]
        if (match.world.tick - 1) % self._stride:
            return
        height, width, _ = view.shape
        picture = Image.new("RGB", (width, height + STRIP))
        picture.paste(Image.fromarray(view), (0, STRIP))
        doing = match.doing(COMPANION) if agent.alive else "dead"
        pen, score = ImageDraw.Draw(picture), " : ".join(map(str, match.world.tally.score))
        caption = " ".join(printable(f"{match.setup.team[0].name}: {doing}").split())[:50]
        pen.text((8, STRIP / 2), caption, font=self._font, anchor="lm")
        pen.text((width - 8, STRIP / 2), score, font=self._font, anchor="rm")
        picture.save(packed := io.BytesIO(), "PNG", compress_level=1)
        self._pictures.append(packed.getvalue())
        fighting = agent.enemy != NOBODY
        self.interest.append(
            int(agent.alive) * (2 * fighting + int(agent.contacts[PLAYER].seen) + int(agent.command.fire))
        )
