"""A robot's occupancy map, as ROS saves it: a picture, and a YAML file of its scale and thresholds."""

from pathlib import Path
from typing import Annotated

import numpy as np
import yaml
from pydantic import BaseModel, Field, ValidationError

from arena import STANDARD_RULES, InputError
from neuroevo.levels.map_file import MapSettings
from neuroevo.levels.notes import Reading
from neuroevo.levels.picture import UNKNOWN, as_reading, read_picture, tones_of
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.text import read_text

MAX_BYTES = 10_000
SUFFIXES = ".yaml", ".yml"
_BODY_METRES = 0.4  # a person's radius, which gives the scale in a game that has no real lengths


class Occupancy(BaseModel):
    image: str
    resolution: Annotated[float, Field(gt=0, le=100)]  # metres to a pixel
    negate: bool = False
    mode: str = "trinary"  # in `raw`, a pixel is the percentage of occupation
    free_thresh: Annotated[float, Field(ge=0, le=1)] = 0.196


def read_with_its_yaml(path: Path, settings: MapSettings) -> Reading:
    """A PGM, which may be alone."""
    found = next(filter(Path.is_file, map(path.with_suffix, SUFFIXES)), None)
    return _read(path, _described(found), settings) if found else read_picture(path, settings)


def read_occupancy(path: Path, settings: MapSettings) -> Reading:
    described = _described(path)
    return _read(typed_path(described.image, path.parent), described, settings)


def _described(path: Path) -> Occupancy:
    try:
        return Occupancy.model_validate(yaml.safe_load(read_text(path, MAX_BYTES)))
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"`{first['loc'][0]}`: {first['msg'].lower()}" if first["loc"] else "it has no keys"
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"line {mark.line + 1} is not valid YAML" if mark else "it is not valid YAML"
    advice = "It needs lines such as `image: map.pgm` and `resolution: 0.05`"
    raise InputError(f"{path}: is not a robot's occupancy map ({problem}). {advice}.")


def _read(picture: Path, described: Occupancy, settings: MapSettings) -> Reading:
    grey, opacity = tones_of(picture)
    shade = (grey if described.negate != bool(settings.invert) else 255 - grey) / 255
    occupied = grey / 100 if described.mode.lower() == "raw" else shade
    # ROS 2 saves a threshold by which its own grey for the unknown would be free.
    walls = (occupied >= described.free_thresh) | (grey == UNKNOWN) | (opacity < 255)
    if not np.any(~walls):
        raise InputError(f"{picture}: has no free pixel. Check `negate` and `free_thresh` in its YAML file.")
    metres = described.resolution
    own = settings.cell_among(m=metres, cm=metres * 100, ft=metres / 0.3048)
    pixel = own or metres * STANDARD_RULES.radius / _BODY_METRES
    return as_reading(picture, walls, settings.model_copy(update={"cell": pixel}))
