"""Compares the outputs that were saved in the file with those of the rerun. Saved outputs never earn anything."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from grader.analysis.budget import metered
from grader.analysis.evaluations import Measurement
from grader.analysis.figure_checks import DRAWING_CALLS, drawings_of
from grader.analysis.models import Model
from grader.analysis.observations import Observation, number_text, unsure
from grader.analysis.printed import Shown, normalised, numbers_in, printed_texts
from grader.evidence import Evidence
from grader.notebook import Cell, Notebook

_ROOT_SIZE = re.compile(r"samples = (\d+)(?![\d.%])")
_TEXT_TREE = "|--- "


def check_outputs_saved(model: Model, evidence: Evidence, notebook: Notebook) -> Iterator[Observation]:
    visible = {cell for cell, step, _ in printed_texts(evidence) if step > model.fit.step}
    showing = visible & {drawing.cell for drawing in drawings_of(model, evidence)} or visible
    if showing and not any(notebook.cell(number).saved.has_output for number in showing):
        yield Observation("outputs-missing", min(showing))


def check_saved_trees(
    models: dict[int, Model], evidence: Evidence, notebook: Notebook, *, has_tree: bool
) -> Iterator[Observation]:
    """A tree in the saved outputs that the rerun did not draw."""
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
    return any(re.search(rf"^[^#\n]*\b{call}\s*\(", cell.source, re.M) for call in DRAWING_CALLS)


def _shows_a_tree(cell: Cell) -> bool:
    if cell.is_self_check:
        return False
    in_words = _ROOT_SIZE.search(cell.saved.text) or _TEXT_TREE in cell.saved.text
    return bool(in_words) or (cell.saved.has_picture and _calls_a_drawing(cell))


def check_saved_metrics(measured: list[Measurement], evidence: Evidence, notebook: Notebook) -> Iterator[Observation]:
    """Seeded work prints the same figures every time. Unseeded work need not."""
    printed = defaultdict(list)
    for cell, _, text in printed_texts(evidence):
        printed[cell].append(text)

    @cache
    def figures(cell: int) -> tuple[set[Shown], set[Shown]]:
        return set(numbers_in("\n".join(printed[cell]))), set(numbers_in(normalised(notebook.cell(cell).saved.text)))

    for measurement in metered(measured):
        model, value = measurement.evaluation.model, measurement.reported
        if isinstance(value, list) or model.fit.after_chance or not model.tree.seeded:
            continue
        now, saved = figures(measurement.cell)
        if now == saved:
            continue
        shown_now, shown_then = (any(it.digits and it.could_be(value) for it in side) for side in (now, saved))
        if saved and shown_now and not shown_then:
            yield unsure("saved-differs", measurement.cell, metric=measurement.name, reported=number_text(value))
            return
