"""Whether rows were held out as the rubric requires."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from grader.analysis.data.lineage import ancestry
from grader.analysis.metrics.evaluations import Evaluation
from grader.analysis.models import Model
from grader.analysis.task import Split, Task
from grader.evidence import Evidence, Stage
from grader.observations import Observation, moved


def check_split(
    graded: Model, evaluations: Sequence[Evaluation], evidence: Evidence, task: Task
) -> Iterator[Observation]:
    """Testing on a split and then fitting on all rows is sound, so any tested model may meet the requirement."""
    if task.split == Split():
        return
    tested = [
        evaluation.model
        for evaluation in evaluations
        if evaluation.scope == "held-out"
        and len(evaluation.predicted) > 1
        and evaluation.model.could_be_the_answer
        and not evaluation.model.fit.in_fold
    ]
    judged = [graded] if task.split.held_out is False else list(dict.fromkeys([graded, *tested]))
    faults = [_fault(model, evidence, task) for model in judged]
    if all(faults):
        yield from filter(None, faults[-1:])


def _fault(model: Model, evidence: Evidence, task: Task) -> Observation | None:
    wanted, cell = task.split, model.fit.cell
    stage, whole = _division(model, evidence)
    kept_back = whole - (stage.size if stage else len(np.unique(model.data.rows)))
    count = (wanted.rows or 0) * (whole if (wanted.rows or 0) < 1 else 1)
    if wanted.held_out and not kept_back:
        return Observation("wrong-split", cell)
    if wanted.held_out is False and kept_back and not model.data.has_only_complete_rows:
        found = Observation("wrong-split", cell, {"count": str(kept_back)}, "all-rows")
    elif count and not math.floor(count) <= kept_back <= math.ceil(count):
        found = Observation("wrong-split", cell, {"count": str(kept_back), "wanted": str(math.ceil(count))}, "size")
    elif wanted.shuffled is not None and _is_in_order(model, whole) == wanted.shuffled:
        found = Observation("wrong-split", cell, variant="unshuffled" if wanted.shuffled else "shuffled")
    else:
        return None
    return moved(found, stage.cell, stage.line) if stage else found


def _division(model: Model, evidence: Evidence) -> tuple[Stage | None, int]:
    """The stage that took the training rows, and how many it took them from. Rows dropped earlier are not held out."""
    stages, size = evidence.stages, model.data.dataset.size
    smaller = [
        (stage, whole)
        for stage in reversed(ancestry(model.fit.table_from, stages))
        if stage.size >= len(np.unique(model.data.rows))
        and stage.size < (whole := max((stages[at].size for at in stage.sources if at in stages), default=0)) <= size
    ]
    by_the_library = (pair for pair in smaller if "train_test_split" in pair[0].line)
    return next(by_the_library, smaller[0] if smaller else (None, size))


def _is_in_order(model: Model, whole: int) -> bool:
    """Whether the rows are one block of the table, apart from any that were dropped before."""
    rows, dropped = model.data.rows, model.data.dataset.size - whole
    return bool((np.diff(rows) > 0).all() and rows[-1] - rows[0] < len(rows) + dropped)
