"""Finds the notebook's own code for the library call that is being recorded."""

import functools
import itertools
import linecache
import sys
from types import CodeType, FrameType
from typing import Any

_LONGEST_CODE = 500
_OUTSIDE_FUNCTIONS = ("<module>", "<cell line", "<listcomp>", "<dictcomp>", "<genexpr>")
"""Colab's IPython calls a module's code "<cell line: 3>"."""


def call_site(variables: dict[str, Any]) -> dict[str, Any]:
    """The fields of an `evidence.Site`. `variables` is the notebook's namespace, by which its frames are known."""
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if frame.f_globals is variables:
            frames.append(frame)
        frame = frame.f_back
    if not frames:
        return {}
    innermost, outermost = frames[0], frames[-1]
    return {
        "line": source_line(outermost.f_code.co_filename, outermost.f_lineno),
        "call": _code_at(innermost.f_code.co_filename, innermost.f_code, innermost.f_lasti),
        "in_function": not innermost.f_code.co_name.startswith(_OUTSIDE_FUNCTIONS),
    }


def source_line(filename: str, number: int) -> str:
    return linecache.getline(filename, number).strip()[:_LONGEST_CODE]


@functools.lru_cache(maxsize=256)
def _code_at(filename: str, code: CodeType, instruction: int) -> str:
    first, last, start, end = next(itertools.islice(code.co_positions(), instruction // 2, None))
    if first is None or last is None:
        return ""
    # Columns count bytes, not characters.
    lines = [line.encode(errors="replace") for line in linecache.getlines(filename)[first - 1 : last]]
    if not lines:
        return ""
    lines[-1] = lines[-1][:end]
    lines[0] = lines[0][start:]
    text = b"".join(lines).decode(errors="replace")
    return text if len(text) <= _LONGEST_CODE else ""
