"""Pictures of an environment's match, drawn as a film's are."""

import numpy as np
from numpy.typing import NDArray
from PIL import ImageOps

from arena import Map, Match
from neuroevo.reports.replay.painter import Painter
from neuroevo.reports.replay.recorder import Recorder

SIZE = 800, 704  # the same on every map, as a video needs


class Renderer:
    """It records only the last step, so a picture costs the same at any time."""

    def __init__(self, match: Match, level_map: Map) -> None:
        self._match, self._map, self._recorder = match, level_map, Recorder(match, level_map)
        self._recorder.keep_frame()
        self._first_tick = -1
        self._painter: Painter | None = None

    def step(self, ticks: int) -> None:
        self._first_tick, self._recorder = self._match.world.tick, Recorder(self._match, self._map)
        for _ in range(ticks):
            if not self._match.over:
                self._recorder.step()

    def picture(self) -> NDArray[np.uint8]:
        recording = self._recorder.recording()
        stride = self._match.setup.rules.ticks_per_decision
        self._painter = self._painter or Painter(recording, SIZE[0] / 100, stride)
        self._painter.load(recording, self._first_tick)
        return np.array(ImageOps.pad(self._painter.picture(recording.frames - 1), SIZE, color="white"))

    def show(self, seconds: float) -> None:
        import matplotlib.pyplot as plt  # it picks a window system as it loads

        figure = plt.figure("neuroevo", [side / 100 for side in SIZE], clear=True)
        figure.figimage(self.picture())
        plt.pause(seconds)
