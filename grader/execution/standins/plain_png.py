"""Writes a PNG with no filter. Pillow tries each filter on each row, which takes three times as long for a chart."""

import struct
import zlib
from collections.abc import Sequence

_QUICKEST = 1
_NO_FILTER = b"\0"


def png_of(width: int, rows: Sequence[bytes | memoryview]) -> bytes:
    """Each row holds red, green, blue and alpha for each pixel."""
    header = struct.pack(">IIBBBBB", width, len(rows), 8, 6, 0, 0, 0)
    compressor = zlib.compressobj(_QUICKEST)
    pixels = b"".join(compressor.compress(_NO_FILTER) + compressor.compress(row) for row in rows) + compressor.flush()
    chunks = [b"IHDR" + header, b"IDAT" + pixels, b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
