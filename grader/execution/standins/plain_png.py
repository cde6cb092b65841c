"""Writes a PNG with no filter. Pillow tries each filter on each row, which takes three times as long for a chart."""

import struct
import zlib
from collections.abc import Iterable

_QUICKEST = 1


def png_of(width: int, rows: Iterable[bytes]) -> bytes:
    """Each row holds red, green, blue and alpha for each pixel."""
    lines = [b"\0" + row for row in rows]
    header = struct.pack(">IIBBBBB", width, len(lines), 8, 6, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(lines), _QUICKEST), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
