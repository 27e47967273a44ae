"""The tiles of a tile layer."""

import base64
import binascii
import io

import numpy as np
import zstandard
from numpy.typing import NDArray

from arena import shorten
from neuroevo.formats.compression import inflate
from neuroevo.formats.levels.limits import MAX_GRID_SIDE
from neuroevo.formats.levels.nodes import Node

TILE_BITS = 0x0FFFFFFF  # the rest say how a tile is flipped
_ZSTD_WINDOW_BYTES = 2**27


def chunks_of(layer: Node) -> list[Node]:
    """A finite layer is one chunk."""
    if "chunks" in layer.values:
        return layer.children("chunks")
    return [Node(layer.values | {"x": 0, "y": 0}, layer.place)]


def read_tiles(layer: Node, chunk: Node) -> NDArray[np.uint32]:
    width, height = chunk.count("width"), chunk.count("height")
    if max(width, height) > MAX_GRID_SIDE:
        raise chunk.error(f"is {width} x {height}, and the limit is {MAX_GRID_SIDE} tiles a side", "Crop it")
    try:
        tiles = _decode(layer, chunk.values.get("data", []), width * height)
    except ValueError as error:
        raise chunk.error(str(error)) from None
    if len(tiles) != width * height:
        found = "more tiles" if len(tiles) > width * height else f"only {len(tiles)} tiles"
        raise chunk.error(f"holds {found} for its {width} x {height} cells")
    return tiles.reshape(height, width)


def _decode(layer: Node, data: object, count: int) -> NDArray[np.uint32]:
    """Stops soon after `count` tiles. Raises ValueError with the cause."""
    encoding = layer.text("encoding").lower()
    if encoding not in ("", "csv", "base64"):
        raise ValueError(f"has the unknown encoding {shorten(encoding)!r}")
    if isinstance(data, str) and encoding == "base64":
        try:
            packed = base64.b64decode("".join(data.split()), validate=True)
        except (binascii.Error, ValueError):
            raise ValueError("its base64 data is damaged or cut short") from None
        plain = _unpack(packed, layer.text("compression").lower(), 4 * count + 4)
        return np.frombuffer(plain, "<u4", len(plain) // 4)
    if isinstance(data, str):
        data = data.replace(",", " ").split(maxsplit=count + 1)
    try:
        if not isinstance(data, list):
            raise TypeError
        return np.array([int(tile) for tile in data[: count + 1]], np.uint32)
    except (ValueError, TypeError, OverflowError):
        raise ValueError("its tiles should be whole numbers from 0 to 4,294,967,295") from None


def _unpack(packed: bytes, compression: str, most: int) -> bytes:
    if compression in ("zlib", "gzip"):
        return inflate(packed, most)
    if compression == "zstd":
        try:
            unpacker = zstandard.ZstdDecompressor(max_window_size=_ZSTD_WINDOW_BYTES)
            return unpacker.stream_reader(io.BytesIO(packed)).read(most)
        except zstandard.ZstdError:
            raise ValueError("its compressed data is damaged") from None
    if compression:
        raise ValueError(f"has the unknown compression {shorten(compression)!r}")
    return packed
