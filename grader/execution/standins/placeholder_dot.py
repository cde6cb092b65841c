"""Stands in for Graphviz's `dot`, which Colab has: writes a placeholder picture and leaves a mark that it did."""

import argparse
import os
import struct
import sys
import zlib
from pathlib import Path

_SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="440" height="40"><text x="4" y="24" font-family="sans-serif">'
    b"(Graphviz is not installed on the grading machine)</text></svg>"
)


def _grey_pixel() -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b"\0\xdd"), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("-T", dest="format", default="svg")
    parser.add_argument("-o", dest="target")
    parser.add_argument("-O", dest="beside_source", action="store_true")
    options, rest = parser.parse_known_args()
    sources = [word for word in rest if not word.startswith("-")]
    Path(os.environ["TMPDIR"], "missing-program-dot").write_bytes(b"")
    if not sources:
        sys.stdin.buffer.read()
    picture = _SVG if options.format.startswith("svg") else _grey_pixel()
    if options.target or options.beside_source:
        Path(options.target or f"{sources[0]}.{options.format}").write_bytes(picture)
    else:
        sys.stdout.buffer.write(picture)


if __name__ == "__main__":
    main()
