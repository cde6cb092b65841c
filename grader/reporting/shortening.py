"""Cuts a cell's outputs down to a page or two. Their start and end stay, with a note of what lay between."""

import itertools
import re
from collections.abc import Sequence

from grader.views import ShownOutput
from grader.words import Words

_MOST_OUTPUTS, _FIRST_OUTPUTS, _LAST_OUTPUTS = 40, 8, 4
"""A sweep with a line and a picture for each of twenty settings is still shown whole."""
_LINES_IN_A_CELL = 120
_LINES_IN_AN_OUTPUT = (80, 40, 20, 10, 6)
_LINE_WIDTH = 100
_ROW = re.compile(r"<tr[\s>]")
_OVERWRITTEN = re.compile(r"^.*\r(?=.)", re.M)


def shortened(outputs: Sequence[ShownOutput], words: Words) -> list[ShownOutput]:
    kept = [_as_it_ended(output) for output in outputs]
    if len(kept) > _MOST_OUTPUTS:
        note = words.say("omitted.outputs", count=len(kept) - _FIRST_OUTPUTS - _LAST_OUTPUTS)
        gap = ShownOutput(kind="gap", mime="text/plain", content=note)
        kept = [*kept[:_FIRST_OUTPUTS], gap, *kept[-_LAST_OUTPUTS:]]
    heights = [_height(output) for output in kept]
    fitting = (most for most in _LINES_IN_AN_OUTPUT if sum(min(one, most) for one in heights) <= _LINES_IN_A_CELL)
    most = next(fitting, _LINES_IN_AN_OUTPUT[-1])
    return [
        _cut(output, most, words) if height > most else output for output, height in zip(kept, heights, strict=True)
    ]


def _as_it_ended(output: ShownOutput) -> ShownOutput:
    """Without what a progress bar wrote over."""
    if output.kind not in ("stdout", "stderr"):
        return output
    return output.model_copy(update={"content": _OVERWRITTEN.sub("", output.content)})


def _height(output: ShownOutput) -> int:
    """In printed lines. A picture cannot be cut, so it has none."""
    if output.mime == "text/html":
        return len(_ROW.findall(output.content))
    return sum(map(_line_height, output.content.splitlines())) if output.mime == "text/plain" else 0


def _line_height(line: str) -> int:
    return 1 + len(line) // _LINE_WIDTH


def _cut(output: ShownOutput, most: int, words: Words) -> ShownOutput:
    cut = _cut_table if output.mime == "text/html" else _cut_text
    return output.model_copy(update={"content": cut(output.content, most // 2, most // 4, words)})


def _cut_table(html: str, first: int, last: int, words: Words) -> str:
    starts = [row.start() for row in _ROW.finditer(html)]
    note = words.say("omitted.rows", count=len(starts) - first - last)
    columns = len(re.findall(r"<t[dh][\s>]", html[starts[first] : starts[first + 1]]))
    return f'{html[: starts[first]]}<tr><td colspan="{columns}">{note}</td></tr>{html[starts[-last] :]}'


def _cut_text(text: str, first: int, last: int, words: Words) -> str:
    lines = text.splitlines()
    head, tail = _lines_within(lines, first), _lines_within(lines[::-1], last)
    if head and tail:
        note = words.say("omitted.lines", count=len(lines) - head - tail)
        return "\n".join([*lines[:head], note, *lines[-tail:]])
    # A line at one end is too long by itself.
    start = "\n".join(lines[:first])[: first * _LINE_WIDTH]
    end = "\n".join(lines[-last:])[-last * _LINE_WIDTH :]
    missing = len("\n".join(lines)) - len(start) - len(end)
    return f"{start}\n{words.say('omitted.characters', count=missing)}\n{end}" if missing > 0 else text


def _lines_within(lines: list[str], height: int) -> int:
    return sum(total <= height for total in itertools.accumulate(map(_line_height, lines[:height])))
