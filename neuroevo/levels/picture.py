"""Pictures in PNG or PGM as levels: floor plans, in which dark is wall, and robots' occupancy maps."""

import io
import math
import struct
import warnings
import zlib
from pathlib import Path
from typing import Annotated

import numpy as np
import shapely
import yaml
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, Field, ValidationError
from shapely.geometry.base import BaseGeometry

from arena import (
    CELL,
    MAX_SIDE,
    STANDARD_RULES,
    Floats,
    InputError,
    Layout,
    Mask,
    area_of_cells,
    canonical,
    count_edges,
    grid_of,
    polygons_of,
    remembered,
    snapped,
)
from neuroevo.levels.limits import check_grid
from neuroevo.levels.map_file import MapSettings, how_to_set
from neuroevo.levels.notes import Reading, Rival
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.text import read_bytes, read_text, unzipped

MAX_EDGES = 150_000
MAX_OUTLINES = 3000
MAX_SAMPLES = 1200  # a side. pymunk calls back into Python for each sample
TOLERANCE = 0.7  # pixels: enough to straighten a slope, and too little to flatten a line one pixel thick

MAX_BYTES = 16_000_000
MAX_PIXELS_A_SIDE = 6000
PLAN_SIDE = 4096  # units along a plan's longer side, unless `cell` says otherwise
ALWAYS_A_GRID = 128  # squares a side
LARGEST_GRID = 512
_DENSE = 0.2  # edges for each square. No drawing has so many: it is a maze, or noise
_SMALLEST_SQUARE = 32  # units. The steps of smaller squares stand for slopes
_WALL_BELOW = 0.55  # over a half, so that a thin line survives being blurred across two pixels
_BUILDING_SHARE = 0.3  # of the ink, in one piece. Scattered pillars have no doors to close
_WIDEST_DOOR = 0.12  # of the building's longer side
_LEAST_DARK = 0.2  # of a picture whose dark could be its floor
UNKNOWN = 205  # the grey that robots' maps give to what was never seen
_FORMATS = ["PNG", "PPM"]

MAX_YAML_BYTES = 10_000
YAML_SUFFIXES = ".yaml", ".yml"
_BODY_METRES = 0.4  # a person's radius, which gives the scale in a game that has no real lengths


def _trace(walls: Mask) -> BaseGeometry | None:
    """The walls, measured in pixels. None if they have too much outline."""
    from scipy import ndimage

    shrink = math.ceil(max(walls.shape) / MAX_SAMPLES)
    for axis in 0, 1:  # any dark pixel makes its block a wall, so that thin lines stay
        walls = np.logical_or.reduceat(walls, np.arange(0, walls.shape[axis], shrink), axis)
    outlines = ndimage.label(walls, np.ones((3, 3)))[1] + ndimage.label(~walls)[1]
    if count_edges(walls) > MAX_EDGES or outlines > MAX_OUTLINES:
        return None
    inputs = f"trace {walls.shape}".encode() + np.packbits(walls).tobytes()
    area = shapely.from_wkb(remembered(inputs, lambda: _march(_joined(walls)).wkb, Path(__file__).parent))
    return shapely.transform(area, lambda points: points * shrink)


def _joined(walls: Mask) -> Mask:
    """Pixels that touch only at a corner are one line, which must not have gaps to shoot through."""
    walls = walls.copy()
    while True:
        top_left, top_right, bottom_left = walls[:-1, :-1], walls[:-1, 1:], walls[1:, :-1]
        pinched = (top_left == walls[1:, 1:]) & (top_right == bottom_left) & (top_left != top_right)
        # Two solid blocks that meet at a corner keep their shapes, as they do in any other format.
        solid = np.pad(top_left & top_right & bottom_left & walls[1:, 1:], 1)
        pinched &= ~(solid[:-2, :-2] & solid[2:, 2:] | solid[:-2, 2:] & solid[2:, :-2])
        if not pinched.any():
            return walls
        top_left |= pinched
        top_right |= pinched


def _march(walls: Mask) -> BaseGeometry:
    import pymunk
    from pymunk.autogeometry import march_hard

    rows = np.pad(walls, 1).astype(float).tolist()  # the margin closes every outline
    height, width = len(rows), len(rows[0])
    frame = pymunk.BB(0, 0, width - 1, height - 1)
    lines = march_hard(frame, width, height, 0.5, lambda at: rows[round(at[1])][round(at[0])])
    rings = [shapely.Polygon(_without_steps(np.round(np.array(line) - 0.5, 1))) for line in lines]
    area = shapely.make_valid(shapely.MultiPolygon(rings))  # a ring inside another becomes a hole
    return shapely.MultiPolygon(polygons_of(canonical(area).simplify(TOLERANCE)))


def _without_steps(ring: Floats) -> Floats:
    """A closed outline of pixels, with its true corners sharp and each step of a slope cut to its middle."""
    points = ring[:-1]
    arriving, leaving = points - np.roll(points, 1, axis=0), np.roll(points, -1, axis=0) - points
    points = points[(np.sign(arriving) != np.sign(leaving)).any(axis=1)]
    sides = np.roll(points, -1, axis=0) - points
    carries_on = (np.sign(np.roll(sides, 1, axis=0)) == np.sign(np.roll(sides, -1, axis=0))).all(axis=1)
    steps = carries_on & (np.abs(sides).sum(axis=1) == 1)
    kept = steps | ~np.roll(steps, 1)
    points = (points + steps[:, None] * sides / 2)[kept]
    return np.concatenate([points, points[:1]])


def read_picture(path: Path, settings: MapSettings) -> Reading:
    grey, opacity = _tones_of(path)
    if _is_a_robots(grey):
        reading = _as_reading(path, grey <= UNKNOWN - (settings.outside == "floor"), settings, is_plan=True)
        if settings.outside is None:
            what = "its grey is taken for wall, as it marks the unknown in a robot's map"
            reading.doubts.append(Rival(what, "outside=floor"))
        return reading
    walls = _dark_pixels(path, grey, opacity, bool(settings.invert))
    reading = _as_reading(path, walls, settings)
    if settings.invert is None and _may_be_floor(walls):
        what = "its dark is taken for wall, but could be the floor"
        reading.doubts.append(Rival(what, "invert=true"))
    return reading


def _is_a_robots(grey: NDArray[np.uint8]) -> bool:
    """Robots write 254 for floor. With pure white, a little of their grey is only the blur of a line."""
    shares = np.bincount(grey.ravel(), minlength=256) / grey.size
    has_grey = shares[UNKNOWN] > (0 if shares[254] > shares[255] else 0.02)
    return bool(has_grey and shares[254:].any() and shares[[0, UNKNOWN, 254, 255]].sum() > 0.95)


def _may_be_floor(dark: Mask) -> bool:
    """If light encloses much of it, as it does rooms, or lies scattered on it, as obstacles do."""
    from scipy import ndimage

    if not _LEAST_DARK < dark.mean() < 1:
        return False
    pieces = ndimage.label(np.pad(dark, 1, constant_values=True))[0]  # the first touches the frame
    rooms, lights = np.bincount(pieces.ravel())[2:], np.bincount(ndimage.label(~dark)[0].ravel())[1:]
    is_scattered = dark.mean() > 2 / 3 and lights.max() < lights.sum() / 2
    return bool(is_scattered or rooms.max(initial=0) > lights.max() / 2)


class Occupancy(BaseModel):
    """The YAML file that ROS saves beside a robot's map."""

    image: str
    resolution: Annotated[float, Field(gt=0, le=100)]  # metres to a pixel
    negate: bool = False
    mode: str = "trinary"  # in `raw`, a pixel is the percentage of occupation
    free_thresh: Annotated[float, Field(ge=0, le=1)] = 0.196


def read_with_its_yaml(path: Path, settings: MapSettings) -> Reading:
    """A PGM, which may be alone."""
    found = next(filter(Path.is_file, map(unzipped(path).with_suffix, YAML_SUFFIXES)), None)
    return _read_described(path, _described(found), settings) if found else read_picture(path, settings)


def read_occupancy(path: Path, settings: MapSettings) -> Reading:
    described = _described(path)
    return _read_described(typed_path(described.image, path.parent), described, settings)


def _described(path: Path) -> Occupancy:
    try:
        return Occupancy.model_validate(yaml.safe_load(read_text(path, MAX_YAML_BYTES)))
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"`{first['loc'][0]}`: {first['msg'].lower()}" if first["loc"] else "it has no keys"
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"line {mark.line + 1} is not valid YAML" if mark else "it is not valid YAML"
    advice = "It needs lines such as `image: map.pgm` and `resolution: 0.05`"
    raise InputError(f"{path}: is not a robot's occupancy map ({problem}). {advice}.")


def _read_described(picture: Path, described: Occupancy, settings: MapSettings) -> Reading:
    grey, opacity = _tones_of(picture)
    shade = (grey if described.negate != bool(settings.invert) else 255 - grey) / 255
    occupied = grey / 100 if described.mode.lower() == "raw" else shade
    # ROS 2 saves a threshold by which its own grey for the unknown would be free.
    walls = (occupied >= described.free_thresh) | (grey == UNKNOWN) | (opacity < 255)
    if not np.any(~walls):
        raise InputError(f"{picture}: has no free pixel. Check `negate` and `free_thresh` in its YAML file.")
    metres = described.resolution
    own = settings.cell_among(m=metres, cm=metres * 100, ft=metres / 0.3048)
    pixel = own or metres * STANDARD_RULES.radius / _BODY_METRES
    return _as_reading(picture, walls, settings.model_copy(update={"cell": pixel}))


def _as_reading(path: Path, walls: Mask, settings: MapSettings, is_plan: bool = False) -> Reading:
    block = _block_size(walls)
    squares = walls[::block, ::block]
    side = max(squares.shape)
    fits = side <= LARGEST_GRID
    if pixel := settings.cell_among(px=1):
        cell, is_grid = pixel * block, fits and pixel * block >= _SMALLEST_SQUARE
    else:
        cell = settings.cell_among(tiles=1) or CELL
        is_grid = side <= ALWAYS_A_GRID or (fits and count_edges(squares) > _DENSE * squares.size)
        is_grid &= not is_plan
    if is_grid:
        check_grid(str(path), squares.shape[1], squares.shape[0], cell, settings.units)
        is_walled = squares[[0, -1]].all() and squares[:, [0, -1]].all()
        drawn = None if is_walled or count_edges(squares) >= MAX_EDGES else area_of_cells(squares, cell)
        reading = Reading(Layout(grid_of(squares), cell), drawn=drawn)
        return reading.check_scale(settings, "pixel", cell / block, "tiles", "px")

    scale = pixel or PLAN_SIDE / max(walls.shape)
    height, width = snapped(np.array(walls.shape) * scale).tolist()
    if not 100 <= min(width, height) <= max(width, height) <= MAX_SIDE:
        units = settings.units
        problem = f"would be {units.number(width)} x {units.show(height)}"
        problem += f", and a side must be from {units.number(100)} to {units.show(MAX_SIDE)}"
        raise InputError(f"{path}: {problem}. Change `cell`, the length of a pixel.")
    if (traced := _trace(walls)) is None:
        problem = f"has more than the limit of {MAX_OUTLINES:,} shapes or {MAX_EDGES:,} pixels of outline"
        as_grid = how_to_set(f"cell={settings.units.number(CELL)}")
        advice = as_grid if fits else "Remove hatching, specks and dithering"
        raise InputError(f"{path}: {problem}. {advice}.")
    solid = shapely.make_valid(shapely.transform(traced, lambda points: snapped(points * scale)))
    parts = polygons_of(solid)
    largest = max(parts, key=lambda part: part.area, default=solid)
    left, top, right, bottom = largest.bounds
    is_building = bool(parts) and largest.area > _BUILDING_SHARE * solid.area
    door = _WIDEST_DOOR * max(right - left, bottom - top) if is_building else 0
    reading = Reading(Layout((width, height), walls=list(parts)), drawn=shapely.union_all(parts), door=door)
    return reading.check_scale(settings, "pixel", scale, "px")


def _tones_of(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Each pixel's grey and opacity."""
    data = read_bytes(path, MAX_BYTES)
    too_large = f"the limit is {MAX_PIXELS_A_SIDE:,} a side. Scale it down."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if max(image.size) <= MAX_PIXELS_A_SIDE:
            image.verify()  # loading alone skips the checksums
            return _grey_and_opacity(Image.open(io.BytesIO(data), formats=_FORMATS))
    except Image.DecompressionBombError:
        raise InputError(f"{path}: is too large: {too_large}") from None
    except (OSError, ValueError, SyntaxError, IndexError, struct.error, zlib.error):
        is_ours = data.startswith((b"\x89PNG", b"P2", b"P5"))
        problem = "is damaged or cut short" if is_ours else "is not a PNG or PGM picture"
        raise InputError(f"{path}: {problem}. Export it again as a PNG.") from None
    raise InputError(f"{path}: is {image.width:,} x {image.height:,} pixels, and {too_large}")


def _dark_pixels(path: Path, grey: NDArray[np.uint8], opacity: NDArray[np.uint8], invert: bool) -> Mask:
    ink = (grey if invert else 255 - grey).astype(np.uint16) * opacity
    faintest, strongest, full = int(ink.min()), int(ink.max()), 255 * 255
    if strongest - faintest < full // 5:  # all of one tone
        if opacity.min() < opacity.max():
            problem = f"has nothing {'light' if invert else 'dark'} on its transparent ground"
            raise InputError(f"{path}: {problem}. {how_to_set(f'invert={str(not invert).lower()}')}.")
        faintest, strongest = 0, full
    return ink > int(strongest - _WALL_BELOW * (strongest - faintest))


def _grey_and_opacity(image: Image.Image) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, where it should scale
        deep = np.asarray(image)
        opaque = deep != image.info.get("transparency", -1)
        return (deep >> 8).astype(np.uint8), opaque.astype(np.uint8) * np.uint8(255)
    grey, opacity = image.convert("RGBA").convert("LA").split()
    return np.asarray(grey), np.asarray(opacity)


def _block_size(walls: Mask) -> int:
    """The pixels to a square, in a grid that was enlarged."""
    rows = np.flatnonzero((walls[1:] != walls[:-1]).any(axis=1)) + 1
    columns = np.flatnonzero((walls[:, 1:] != walls[:, :-1]).any(axis=0)) + 1
    edges = np.concatenate([rows, columns])
    return int(np.gcd.reduce([*edges, *walls.shape])) if len(edges) else 1
