"""Compares the trees in the saved outputs with those of the rerun. Saved outputs never earn anything."""

import re
from collections.abc import Iterator, Mapping

from grader.analysis.checks.plots.trees import DRAWING_CALLS
from grader.analysis.models import Model
from grader.analysis.notebook.code import code_of
from grader.evidence import Evidence
from grader.notebook import Cell, Notebook
from grader.observations import Observation, unsure

_ROOT_SIZE = re.compile(r"samples = (\d+)(?![\d.%])")
_TEXT_TREE = "|--- "


def check_saved_trees(
    models: Mapping[int, Model], evidence: Evidence, notebook: Notebook, *, has_tree: bool
) -> Iterator[Observation]:
    """A tree in the saved outputs that the rerun did not draw."""
    if any(model.fit.own and model.fit.tree for model in models.values()):
        return  # Its own code may print it just as the library would.
    shown_before: set[int | None] = set()
    for cell in notebook.code_cells:
        drawn = [drawing.fit for drawing in evidence.drawings if drawing.cell == cell.number]
        if _shows_a_tree(cell) and not cell.saved.failed:
            sizes = {models[fit].table.size for fit in drawn if fit is not None}
            saved_size = _ROOT_SIZE.search(cell.saved.text)
            # A picture cannot be read, but a second drawing of an old tree was hardly what the student saw.
            is_another = int(saved_size[1]) not in sizes if saved_size else set(drawn) <= shown_before
            only_renders = not drawn and not _calls_a_drawing(cell) and shown_before
            if not only_renders and (not drawn or (is_another and not has_tree)):
                yield unsure("saved-tree", cell.number)
                return
        shown_before.update(drawn)


def _calls_a_drawing(cell: Cell) -> bool:
    return bool(DRAWING_CALLS & code_of(cell.source).calls)


def _shows_a_tree(cell: Cell) -> bool:
    if cell.is_self_check:
        return False
    in_words = _ROOT_SIZE.search(cell.saved.text) or _TEXT_TREE in cell.saved.text
    return bool(in_words) or (cell.saved.has_picture and _calls_a_drawing(cell))
