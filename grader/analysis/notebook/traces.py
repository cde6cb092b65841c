"""Traces that independent work does not share. Similar code is not one: the whole class copies the lecture."""

import itertools
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from grader.analysis.task import Task
from grader.notebook import Notebook

Traces = dict[tuple[str, str], int | None]
"""Kind and value of each trace, with its cell."""

_COMMENT = re.compile(r"""^[^#'"\n]*#+\s*(.+)$""", re.M)
_ABOUT_THE_LECTURE = re.compile(r"entropy\s*\(|gain\s*\(|log2|エントロピー|情報利得|情報量")
_SHORTEST_COMMENT_BYTES = 30
_NEEDED = {"cell-id": 2, "output-id": 1, "run-time": 2, "author": 1, "account": 1, "comment": 3}
"""How many of a kind make a hint. A shared origin alone does not: it may be a template that few students used."""
_LARGEST_RING = 12


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    shared: dict[str, Traces]
    """By kind. Cells are numbered as in the first student's notebook."""


def traces(notebook: Notebook, task: Task) -> Traces:
    found = dict(notebook.marks)
    lecture = (*task.lecture.attributes, task.lecture.target) if task.lecture else ()
    lecture_words = [named.name for column in lecture for named in (column, *column.levels) if len(named.name) > 1]
    for cell in notebook.code_cells:
        if not _ABOUT_THE_LECTURE.search(cell.source) and not any(word in cell.source for word in lecture_words):
            comments = (comment.strip()[:200] for comment in _COMMENT.findall(cell.source))
            own_words = (
                comment
                for comment in comments
                if len(comment.encode()) >= _SHORTEST_COMMENT_BYTES and not _is_code(comment)
            )
            found |= {("comment", comment): cell.number for comment in own_words}
    return found


def _is_code(comment: str) -> bool:
    return bool(re.search(r"\w\(|\w\[| = |import |pip |https?:|^[\W_]+$", comment))


def suspicious_pairs(by_student: Mapping[str, Traces]) -> list[Pair]:
    """What much of the class shares, such as a handed-out template, is discounted."""
    holders = defaultdict(list)
    for student, own in sorted(by_student.items()):
        for trace in own:
            holders[trace].append(student)
    size = len(by_student)
    most_holders = max(2, min(_LARGEST_RING, max(4, size // 5), size // 3))
    shared: dict[tuple[str, str], dict[str, Traces]] = defaultdict(lambda: defaultdict(dict))
    for trace, students in holders.items():
        for pair in itertools.combinations(students, 2) if len(students) <= most_holders else ():
            shared[pair][trace[0]][trace] = by_student[pair[0]][trace]
    pairs = [
        Pair(students, dict(kinds))
        for students, kinds in sorted(shared.items())
        if any(len(kinds.get(kind, ())) >= needed for kind, needed in _NEEDED.items())
    ]
    return sorted(pairs, key=lambda pair: -len(pair.shared))
