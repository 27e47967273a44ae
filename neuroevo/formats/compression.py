"""Unpacking users' data, without letting a small file fill the memory."""

import zlib

GZIP_MARK = b"\x1f\x8b"
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def inflate(data: bytes, most: int) -> bytes:
    """Up to `most` bytes of a zlib or gzip stream. Raises ValueError with the cause."""
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        plain = stream.decompress(data, most)
    except zlib.error:
        raise ValueError("its compressed data is damaged") from None
    if len(plain) < most and not stream.eof:
        raise ValueError("its compressed data is cut short")
    return plain
