"""The notebook that students are handed."""

from pathlib import Path

import nbformat

from grader.review.visit import page_words
from grader.rubric.schema import RubricFile
from grader.text import number_text

_WRITTEN_BY_NEW = "handout.ipynb"


def handout_of(rubric: RubricFile, folder: Path, lang: str) -> bytes:
    """Return the one that was made from the solution or, for a rubric without one, its criteria above an empty cell."""
    if (folder / _WRITTEN_BY_NEW).is_file():
        return (folder / _WRITTEN_BY_NEW).read_bytes()
    words = page_words(lang)
    lines = [f"# {words.of(rubric.title)}", "", words.say("rubric-page.hand-in", file=rubric.notebook), ""]
    for criterion in (one for one in rubric.criteria.values() if one.points):
        points = words.say("review.points", points=number_text(criterion.points))
        lines.append(f"- **{words.of(criterion.title)}** ({points}) {words.of(criterion.description)}".strip())
    cells = [nbformat.v4.new_markdown_cell("\n".join(lines)), nbformat.v4.new_code_cell()]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata))).encode()
