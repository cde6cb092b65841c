"""Records a finding with what a student can find its place by: a line, and the heading above it."""

import re

from grader.analysis.notebook.excerpts import excerpt
from grader.notebook import Notebook
from grader.observations import Observation
from grader.pipeline.notebook.mending import Advice
from grader.records import Price, RecordedFinding
from grader.scoring.recording import recorded
from grader.text import one_line

_LONGEST_LINE, _LONGEST_HEADING = 200, 60
_HEADING = re.compile(r"^ {0,3}(?:#{1,6}|<h[1-6][^<>]*>)(.+)", re.M)
_FENCED_CODE = re.compile(r"```.*?```", re.S)
_MARKUP = re.compile(r"<[^<>]*>|[*`]|^#+|#+$")


def placed(
    found: Observation, notebook: Notebook, price: Price | None = None, advice: Advice | None = None
) -> RecordedFinding:
    shown = advice.found if advice else found
    if shown.seen_in and not found.seen_in and shown.variant == found.variant:
        # A message that says "this cell" or "here" now stands beside another cell.
        shown = shown.with_details(about_cell=str(shown.seen_in))
    return recorded(shown, price).model_copy(
        update={
            "line": _cut(excerpt(shown, notebook), _LONGEST_LINE),
            "heading": _cut(_heading_above(notebook, shown.cell), _LONGEST_HEADING),
            "also_in": None if found.cell in (shown.cell, shown.seen_in) else found.cell,
            "mend": advice and advice.mend,
        }
    )


def _cut(text: str, length: int) -> str:
    return one_line(text if len(text) <= length else f"{text[:length]}…")


def _heading_above(notebook: Notebook, cell: int | None) -> str:
    for text in (one.source for one in reversed(notebook.cells[: cell or 0]) if one.kind == "markdown"):
        if headings := _HEADING.findall(_FENCED_CODE.sub("", text)):
            return _MARKUP.sub("", headings[-1].strip()).strip()
    return ""
