"""What a student writes near a cell, such as that a mistake in it is meant, or that it is the lecture's."""

from grader.analysis.reported.vocabulary import normalised, says
from grader.notebook import Notebook


def announces(notebook: Notebook, cell: int, *keys: str) -> bool:
    """Whether the cell, or the text cell directly above it, has one of these kinds of word."""
    above = [one.source for one in notebook.cells[: cell - 1][-1:] if one.kind != "code"]
    return says(normalised("\n".join([*above, notebook.cell(cell).source])), *keys)


def announces_a_bad_example(notebook: Notebook, cell: int) -> bool:
    return announces(notebook, cell, "bad_example", "demonstration")


def section_of(notebook: Notebook, cell: int) -> str:
    """Returns "lecture" or "assignment", by the nearest heading above that names one of them, or else nothing."""
    texts = (normalised(above.source) for above in reversed(notebook.cells[:cell]) if above.kind == "markdown")
    headings = (line for text in texts for line in reversed(text.splitlines()) if line.lstrip("#").startswith(" "))
    return next(
        (key for line in headings if line.startswith("#") for key in ("assignment", "lecture") if says(line, key)), ""
    )
