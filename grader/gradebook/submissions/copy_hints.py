"""Pairs of students whose notebooks share traces that independent work does not."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.records import Trace
from grader.results import CopyHint
from grader.words import Words

_NEEDED = {"cell-id": 2, "output-id": 1, "run-time": 2, "author": 1, "account": 1, "comment": 3}
"""How many shared traces of each kind make a hint.

A shared origin alone does not: it may be a template that few students used.
"""
_MOST_STUDENTS_SHARING = 12
_COMMENTS_QUOTED = 3


def copy_hints(by_student: Mapping[str, Sequence[Trace]], words: Words) -> list[CopyHint]:
    """Return the pairs of students who may have copied, the strongest hint first.

    What much of the class shares, such as a handed-out template, is discounted.
    """
    shared: dict[tuple[str, str], dict[str, list[Trace]]] = defaultdict(lambda: defaultdict(list))
    for holding in _rarely_shared(by_student):
        for (first, trace), (second, _) in itertools.combinations(holding, 2):
            shared[first, second][trace.kind].append(trace)
    hints = [
        CopyHint(students=list(pair), evidence=[_worded(kind, traces, words) for kind, traces in by_kind.items()])
        for pair, by_kind in sorted(shared.items())
        if any(len(by_kind.get(kind, ())) >= needed for kind, needed in _NEEDED.items())
    ]
    return sorted(hints, key=lambda hint: -len(hint.evidence))


def shared_cells(by_student: Mapping[str, Sequence[Trace]], student: str, other: str) -> set[int]:
    """Return the student's cells that hold a rare trace which the other student has too."""
    holdings = [dict(holding) for holding in _rarely_shared(by_student)]
    return {cell for held in holdings if student in held and other in held and (cell := held[student].cell)}


def _rarely_shared(by_student: Mapping[str, Sequence[Trace]]) -> list[list[tuple[str, Trace]]]:
    """For each trace that a few students share, who they are."""
    holders: dict[tuple[str, str], list[tuple[str, Trace]]] = defaultdict(list)
    for student, traces in sorted(by_student.items()):
        for trace in traces:
            holders[trace.kind, trace.value].append((student, trace))
    size = len(by_student)
    most_holders = max(2, min(_MOST_STUDENTS_SHARING, max(4, size // 5), size // 3))
    return [holding for holding in holders.values() if 1 < len(holding) <= most_holders]


def _worded(kind: str, traces: list[Trace], words: Words) -> str:
    """Describe the shared traces of one kind. Cells are numbered as in the first student's notebook."""
    cells = [str(cell) for cell in sorted({trace.cell for trace in traces if trace.cell})]
    quotes = [f"# {trace.value}" for trace in traces[:_COMMENTS_QUOTED]] if kind == "comment" else []
    return words.say(f"copy-{kind}", count=len(traces), cells=cells, quotes=quotes)
