"""The answer is a row of whole numbers that a loop prints. It comes from no data, so only its order can prove it."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.analysis.notebook.announcements import section_of
from grader.analysis.questions.parts import AskedPart, Expected, Verdict
from grader.analysis.questions.work import Work
from grader.analysis.reported.reader import printed_texts
from grader.evidence import Display
from grader.text import listing

_WHOLE = re.compile(r"(?<![\d.a-z])\d{1,15}(?:\.0?(?!\d)|(?![\d.]))")
_WORD = re.compile(r"[^\W\d]+|[:=]")
_FEWEST, _MOST_NAMED = 4, 15


@dataclass(frozen=True)
class Printed:
    cell: int
    values: list[float]

    @property
    def text(self) -> str:
        return listing([f"{value:g}" for value in self.values], _MOST_NAMED)


def printed_sequences(work: Work) -> Iterator[Printed]:
    """Numbers with no words between them, and those in one place of lines that are worded alike."""
    for cell, outputs in itertools.groupby(printed_texts(work.evidence), lambda output: output[0]):
        text = "".join(re.sub(r"np\.int\d+|dtype=?:? ?\w+", "", own) for _, _, own in outputs)
        alike = defaultdict(list)
        for line in text.splitlines():
            alike[re.sub(r"[\s_]+", "", _WHOLE.sub("#", line))].append(_numbers(line))
        columns = (list(column) for lines in alike.values() for column in zip(*lines, strict=True))
        runs = [*_WORD.split(text), *re.findall(r"[\[({]([^\[\](){}]*)", text)]
        found = [*map(_numbers, runs), *map(_numbers, text.splitlines()), *columns]
        for phrase in {
            own for own in _WORD.findall(text) if text.count(own) >= _FEWEST
        }:  # All on one line, with a unit each.
            found.append([own[-1] for part in text.split(phrase)[:-1] if (own := _numbers(part))])
        yield from (Printed(cell, values) for values in found if len(set(values)) >= _FEWEST)


def _numbers(text: str) -> list[float]:
    return list(map(float, _WHOLE.findall(text)))


def in_a_solution(work: Work) -> Iterator[Expected]:
    """The longest of each cell."""
    for cell, own in itertools.groupby(printed_sequences(work), lambda one: one.cell):
        printed = max(own, key=lambda one: len(one.values))
        display = _display_of(printed, work)
        if display and not _is_typed(printed, work):
            place = {"cell": cell, "position": display.position, "line": display.line}
            yield Expected.model_validate({"kind": "sequence", "values": printed.values, "text": printed.text, **place})


def verify(part: AskedPart, work: Work) -> Verdict:
    wanted, printed = part.expected.values, list(printed_sequences(work))
    if same := [one for one in printed if one.values == wanted]:
        computed = [one for one in same if not _is_typed(one, work)]
        return _verdict("right" if computed else "typed", (computed or same)[-1], work)
    steps = {after - before for before, after in itertools.pairwise(wanted)}
    for one in reversed(printed):
        has_its_steps = {after - before for before, after in itertools.pairwise(one.values)} == steps
        is_near = len(set(one.values) & set(wanted)) > len(wanted) / 2 or has_its_steps
        is_near |= max(wanted) <= max(one.values) < max(wanted) + max(steps)  # Another rule, over the same range.
        if is_near or section_of(work.notebook, one.cell) == "assignment":
            return _verdict("wrong", one, work)
    shown = {number for _, _, text in printed_texts(work.evidence) for number in _numbers(text)}
    return Verdict("unchecked" if shown >= set(wanted) else "missing")


def _verdict(outcome: Literal["right", "typed", "wrong"], printed: Printed, work: Work) -> Verdict:
    line = display.line if (display := _display_of(printed, work)) else ""
    return Verdict(outcome, printed.cell, line, printed.text, "sequence" if outcome == "wrong" else "")


def _display_of(printed: Printed, work: Work) -> Display | None:
    own = [one for one in work.evidence.all(Display) if one.cell == printed.cell]
    return next((one for one in own if printed.values[-1] in [*one.values, *_numbers(one.text)]), next(iter(own), None))


def _is_typed(printed: Printed, work: Work) -> bool:
    """Most of its numbers stand in the code, and no loop's counter went into what is shown."""
    code = "\n".join(
        line.partition("#")[0]
        for cell in work.notebook.code_cells
        if cell.number <= printed.cell
        for line in cell.source.splitlines()
    )
    shown = (one.shown for one in work.evidence.outputs if one.cell == printed.cell and one.shown)
    is_counted = any(one.sources.loop_lengths for one in shown)
    return not is_counted and len(set(printed.values) & set(_numbers(code))) > 0.8 * len(set(printed.values))
