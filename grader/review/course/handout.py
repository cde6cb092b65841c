"""The notebook that students are handed."""

from collections.abc import Iterable
from pathlib import Path

import nbformat

from grader.intake.notebook_file import parse_notebook
from grader.questions import questions_set_in, with_points
from grader.review.visit import page_words
from grader.rubric.editing import was_added_in_a_page
from grader.rubric.schema import RubricFile
from grader.text import number_text
from grader.words import Words

_WRITTEN_BY_NEW = "handout.ipynb"


def handout_of(rubric: RubricFile, folder: Path, lang: str) -> bytes:
    """Return the one that was made from the solution or, for a rubric without one, its criteria above an empty cell."""
    words = page_words(lang)
    if (folder / _WRITTEN_BY_NEW).is_file():
        notebook = _with_the_rubrics_points((folder / _WRITTEN_BY_NEW).read_bytes(), rubric)
        if added := _listed(filter(was_added_in_a_page, rubric.criteria), rubric, words):
            notebook.cells.append(nbformat.from_dict({"cell_type": "markdown", "metadata": {}, "source": added}))
    else:
        start = f"# {words.of(rubric.title)}\n\n{words.say('rubric-page.hand-in', file=rubric.notebook)}"
        cells = [nbformat.v4.new_markdown_cell(f"{start}\n\n{_listed(rubric.criteria, rubric, words)}")]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell()], metadata=metadata)
    return str(nbformat.writes(notebook)).encode()


def _with_the_rubrics_points(content: bytes, rubric: RubricFile) -> nbformat.NotebookNode:
    """A heading states the points that the solution gave it, which may have been changed since."""
    marks = [section.mark for section in questions_set_in(parse_notebook(content))]
    notebook: nbformat.NotebookNode = nbformat.reads(content, 4)
    for mark in marks:
        if (criterion := rubric.criteria.get(mark.id)) and mark.points not in (None, criterion.points):
            cell, line = notebook.cells[mark.place[0] - 1], mark.place[1] - 1
            lines = cell.source.lstrip("\n").split("\n")
            lines[line] = with_points(lines[line], number_text(criterion.points))
            cell.source = "\n".join(lines)
    return notebook


def _listed(names: Iterable[str], rubric: RubricFile, words: Words) -> str:
    lines = []
    for criterion in (rubric.criteria[name] for name in names if rubric.criteria[name].points):
        points = words.say("review.points", points=number_text(criterion.points))
        lines.append(f"- **{words.of(criterion.title)}** ({points}) {words.of(criterion.description)}".strip())
    return "\n".join(lines)
