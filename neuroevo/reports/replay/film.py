"""Recordings as a picture, a GIF or an MP4. Several stand side by side."""

import math
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from arena import COMPANION
from neuroevo.arguments import Argument
from neuroevo.formats.recording import Recording
from neuroevo.reports.colours import SIGNATURE
from neuroevo.reports.replay.painter import Painter

GIF_RATE, MP4_RATE = 10, 20  # pictures a second, at most

OnFrame = Callable[[int], None]
"""Called after each picture, with how many there are in all."""


def save_png(recordings: Sequence[Recording], path: Path) -> None:
    """The moment at which the first companion has the most going on around it."""
    first, frames = recordings[0], min(each.frames for each in recordings)
    companion = first.agents[COMPANION]
    enemies = sum(1 << index for index, agent in enumerate(first.agents) if agent.team != companion.team)
    interest = np.minimum(np.bincount([event.frame for event in first.events], minlength=first.frames), 4) / 5
    interest += 10 * (np.array(companion.track.sees) & enemies > 0)
    interest += sum(np.array(each.nearness) > 0 for each in companion.slices)
    busiest = int(np.argmax((interest * companion.track.alive)[:frames]))
    signed = PngInfo()
    signed.add_text("Software", SIGNATURE)
    _Screen(recordings, 10, GIF_RATE).picture(busiest).save(path, "PNG", pnginfo=signed)


def save_gif(recordings: Sequence[Recording], path: Path, on_frame: OnFrame) -> None:
    screen = _Screen(recordings, 7.6, GIF_RATE)
    # One palette for all frames lets the file store only what changes.
    some = screen.frames[:: math.ceil(len(screen.frames) / 8)]
    samples = [np.asarray(screen.picture(frame)) for frame in some]
    palette = Image.fromarray(np.vstack(samples)).quantize(127, Image.Quantize.MAXCOVERAGE, kmeans=2)
    rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in screen.pictures(on_frame))
    next(rest).save(
        path, "GIF", save_all=True, append_images=rest, duration=1000 / screen.rate, loop=0, comment=SIGNATURE
    )


def find_ffmpeg() -> str:
    if found := shutil.which("ffmpeg"):
        return found
    raise Argument("out").error("an MP4 needs ffmpeg on the PATH. Install it, or write a .gif or an .html.")


def save_mp4(recordings: Sequence[Recording], path: Path, on_frame: OnFrame) -> None:
    screen = _Screen(recordings, 10.8, MP4_RATE)
    width, height = screen.picture(0).size
    reading = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {screen.rate} -i -"
    # Most players need this pixel format, and it needs even sides.
    writing = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -pix_fmt yuv420p -movflags +faststart -f mp4"
    command = [find_ffmpeg(), "-y", "-loglevel", "error", *reading.split(), *writing.split()]
    command += ["-metadata", f"comment={SIGNATURE}", f"file:{path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as encoder:
        assert encoder.stdin is not None
        with suppress(BrokenPipeError):  # its own complaint says more
            for picture in screen.pictures(on_frame):
                encoder.stdin.write(picture.tobytes())
        _, complaint = encoder.communicate()
    if encoder.returncode:
        raise OSError(f"ffmpeg failed: {complaint.decode(errors='replace').strip()}")


class _Screen:
    def __init__(self, recordings: Sequence[Recording], inches: float, most_rate: int) -> None:
        tick_rate = recordings[0].tick_rate
        stride = math.ceil(tick_rate / most_rate)
        self.rate = tick_rate / stride
        self.frames = range(0, max(each.frames for each in recordings), stride)
        self._painters = [Painter(each, inches, stride) for each in recordings]

    def picture(self, frame: int) -> Image.Image:
        parts = [painter.picture(frame) for painter in self._painters]
        whole = Image.new("RGB", (parts[0].width * len(parts), max(part.height for part in parts)), "white")
        for place, part in enumerate(parts):
            whole.paste(part, (place * part.width, 0))
        return whole

    def pictures(self, on_frame: OnFrame) -> Iterator[Image.Image]:
        for frame in self.frames:
            yield self.picture(frame)
            on_frame(len(self.frames))
