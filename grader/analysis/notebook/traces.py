"""Traces that independent work does not share. Similar code is not one: the whole class copies the lecture."""

import re

from grader.analysis.task import Task
from grader.notebook import Notebook
from grader.records import Trace

_COMMENT = re.compile(r"""^[^#'"\n]*#+\s*(.+)$""", re.M)
_ABOUT_THE_LECTURE = re.compile(r"entropy\s*\(|gain\s*\(|log2|エントロピー|情報利得|情報量")
_SHORTEST_COMMENT_BYTES = 30


def traces(notebook: Notebook, task: Task) -> list[Trace]:
    """Colab's metadata, and comments in the student's own words."""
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
    return [Trace(kind=kind, value=value, cell=cell) for (kind, value), cell in found.items()]


def _is_code(comment: str) -> bool:
    return bool(re.search(r"\w\(|\w\[| = |import |pip |https?:|^[\W_]+$", comment))
