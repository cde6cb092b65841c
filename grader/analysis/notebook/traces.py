"""Traces that independent work does not share. Similar code is not one: the whole class copies the lecture."""

import re

from grader.analysis.notebook.code import texts_of
from grader.analysis.task import Task
from grader.notebook import Notebook
from grader.records import Trace

_ABOUT_THE_LECTURE = ("entropy(", "gain(", "log2", "エントロピー", "情報利得", "情報量")
_CODE = ("import ", "pip ", "http:", "https:", " = ")
_SHORTEST_COMMENT_BYTES = 30


def traces(notebook: Notebook, task: Task | None) -> list[Trace]:
    """Colab's metadata, and comments in the student's own words."""
    found = dict(notebook.marks)
    lecture = (*task.lecture.attributes, task.lecture.target) if task and task.lecture else ()
    lecture_words = [named.name for column in lecture for named in (column, *column.levels) if len(named.name) > 1]
    for cell in notebook.code_cells:
        if not any(word in cell.source for word in (*_ABOUT_THE_LECTURE, *lecture_words)):
            comments = (text.lstrip("#").strip()[:200] for _, text in texts_of(cell.source) if text.startswith("#"))
            found |= {("comment", comment): cell.number for comment in comments if _is_in_own_words(comment)}
    return [Trace(kind=kind, value=value, cell=cell) for (kind, value), cell in found.items()]


def _is_in_own_words(comment: str) -> bool:
    is_code = any(mark in comment for mark in _CODE) or re.search(r"\w[(\[]", comment)
    return len(comment.encode()) >= _SHORTEST_COMMENT_BYTES and any(map(str.isalnum, comment)) and not is_code
