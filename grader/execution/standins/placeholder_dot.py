"""Stands in for Graphviz's `dot`, which Colab has: writes a placeholder picture and leaves a mark that it did."""

import argparse
import os
import sys
from pathlib import Path

from plain_png import png_of

_GREY = b"\xdd\xdd\xdd\xff"
_SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="440" height="40"><text x="4" y="24" font-family="sans-serif">'
    b"(Graphviz is not installed on the grading machine)</text></svg>"
)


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
    picture = _SVG if options.format.startswith("svg") else png_of(1, [_GREY])
    if options.target or options.beside_source:
        Path(options.target or f"{sources[0]}.{options.format}").write_bytes(picture)
    else:
        sys.stdout.buffer.write(picture)


if __name__ == "__main__":
    main()
