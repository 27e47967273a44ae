"""Matches as a picture, a GIF or an MP4. Several stand side by side."""

import itertools
import math
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from arena import COMPANION
from neuroevo.arguments import Argument
from neuroevo.reports.colours import SIGNATURE
from neuroevo.reports.replay.painter import Painter
from neuroevo.storage.recording import SEEN_BITS, Recording

GIF_RATE, MP4_RATE = 10, 20  # pictures a second, at most
_INCHES = {".png": 10, ".gif": 7.6, ".mp4": 10.8}

OnFrame = Callable[[int], None]
"""Called after each picture, with how many there are in all."""


class Reel(Protocol):
    def picture(self, frame: int) -> Image.Image: ...


class Screen:
    """Some matches side by side, at every `stride`th of so many frames."""

    def __init__(self, reels: Sequence[Reel], frames: int, tick_rate: int, stride: int) -> None:
        self._reels, self.frames, self.rate = reels, range(0, frames, stride), tick_rate / stride

    def picture(self, frame: int) -> Image.Image:
        parts = [reel.picture(frame) for reel in self._reels]
        whole = Image.new("RGB", (parts[0].width * len(parts), max(part.height for part in parts)), "white")
        for place, part in enumerate(parts):
            whole.paste(part, (place * part.width, whole.height - part.height))  # a note adds to the top
        return whole

    def pictures(self, on_frame: OnFrame) -> Iterator[Image.Image]:
        for frame in self.frames:
            yield self.picture(frame)
            on_frame(len(self.frames))


def stride_for(tick_rate: int, path: Path) -> int:
    return math.ceil(tick_rate / (MP4_RATE if path.suffix.lower() == ".mp4" else GIF_RATE))


def painted(recordings: Sequence[Recording], path: Path) -> Screen:
    tick_rate, inches = recordings[0].tick_rate, _INCHES[path.suffix.lower()]
    stride = stride_for(tick_rate, path)
    painters = [Painter(each, inches, stride) for each in recordings]
    return Screen(painters, max(each.frames for each in recordings), tick_rate, stride)


def busiest_frame(recordings: Sequence[Recording]) -> int:
    """The one at which the first companion has the most going on around it."""
    first, frames = recordings[0], min(each.frames for each in recordings)
    companion = first.agents[COMPANION]
    enemies = sum(1 << index for index, agent in enumerate(first.agents) if agent.team != companion.team)
    seen = itertools.zip_longest(companion.track.sees, companion.track.sees_beyond, fillvalue=0)
    interest = np.minimum(np.bincount([event.frame for event in first.events], minlength=first.frames), 4) / 5
    interest += [10 * bool((near | beyond << SEEN_BITS) & enemies) for near, beyond in seen]
    interest += sum(np.array(each.nearness) > 0 for each in companion.slices)
    return int(np.argmax((interest * companion.track.alive)[:frames]))


def save_png(picture: Image.Image, path: Path) -> None:
    signed = PngInfo()
    signed.add_text("Software", SIGNATURE)
    picture.save(path, "PNG", pnginfo=signed)


def save_gif(screen: Screen, path: Path, on_frame: OnFrame) -> None:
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


def save_mp4(screen: Screen, path: Path, on_frame: OnFrame) -> None:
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
