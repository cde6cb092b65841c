"""Whether rows were held out as the rubric requires."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.analysis.checks.data.lineage import ancestry
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import SplitRule
from grader.evidence import Evidence, Stage
from grader.observations import Observation, as_suspected, moved


@dataclass(frozen=True)
class _Division:
    """One step that took some of the rows on towards the fit."""

    whole: int
    taken: int
    stage: Stage | None = None

    @property
    def kept_back(self) -> int:
        return self.whole - self.taken


def check_split(
    graded: Model, evaluations: Sequence[Evaluation], evidence: Evidence, wanted: SplitRule
) -> Iterator[Observation]:
    """Testing on a split and then fitting on all rows is sound, so any tested model may meet the requirement."""
    is_cross_validated = any(fit.in_fold for fit in evidence.all_fits) or bool(evidence.cross_validations)
    if wanted == SplitRule() or (wanted == SplitRule(held_out=True) and is_cross_validated):
        return
    test_sizes: dict[Model, set[int]] = {graded: set()}
    for evaluation in evaluations if wanted.held_out else ():
        model = evaluation.model
        if evaluation.scope == "held-out" and model.could_be_the_answer and not model.fit.in_fold:
            # Rows that are predicted one by one show that the model is tested, but not on how many.
            test_sizes.setdefault(model, set()).update({len(evaluation.predicted)} - {1})
    faults = [_fault(model, sizes, _divisions(model, evidence), wanted) for model, sizes in test_sizes.items()]
    if all(faults) and (fault := faults[-1]):
        # Whether folds of another size will do for the split is the instructor's to say.
        yield as_suspected(fault) if graded.fit.in_fold and fault.variant == "size" else fault


def _fault(model: Model, test_sizes: set[int], divisions: list[_Division], wanted: SplitRule) -> Observation | None:
    cell = model.fit.cell
    by_the_library = (one for one in divisions if one.stage and "train_test_split" in one.stage.line)
    main = next(by_the_library, divisions[-1])
    if wanted.held_out and not main.kept_back:
        return Observation("wrong-split", cell, {"line": model.fit.site.line})
    if wanted.held_out is False and main.kept_back and not model.data.has_only_complete_rows:
        found = Observation("wrong-split", cell, {"count": str(main.kept_back)}, "all-rows")
    elif wanted.rows and not _keeps_back(wanted.rows, test_sizes, divisions):
        details = {"count": str(main.kept_back), "wanted": str(_counts(wanted.rows, main.whole)[-1])}
        is_reversed = main.taken in _counts(wanted.rows, main.whole)
        found = Observation("wrong-split", cell, details, "reversed" if is_reversed else "size")
    elif wanted.shuffled is not None and _is_in_order(model, main) == wanted.shuffled:
        found = Observation("wrong-split", cell, variant="unshuffled" if wanted.shuffled else "shuffled")
    else:
        return None
    return moved(found, main.stage.cell, main.stage.line) if main.stage else found


def _divisions(model: Model, evidence: Evidence) -> list[_Division]:
    """In their order. Dropping gaps, and taking a validation set from the training rows, are each one too."""
    stages, size, used = evidence.stages, model.data.dataset.size, len(np.unique(model.data.rows))
    found = []
    for stage in ancestry(model.fit.table_from, stages):
        whole = max((stages[source].size for source in stage.sources if source in stages), default=0)
        if used <= stage.size < whole:
            found.append(_Division(whole, stage.size, stage))
    return found or [_Division(size, used)]


def _counts(rows: float, whole: int) -> range:
    """A share may be rounded either way."""
    count = round(rows * whole if rows < 1 else rows, 6)
    return range(math.floor(count), math.ceil(count) + 1)


def _keeps_back(rows: float, test_sizes: set[int], divisions: list[_Division]) -> bool:
    """By any one division, by all that follow it together, or as a part that is scored."""
    return any(
        count in _counts(rows, division.whole)
        for division in divisions
        for count in (division.kept_back, division.whole - divisions[-1].taken, *test_sizes)
    )


def _is_in_order(model: Model, division: _Division) -> bool:
    """Whether the training rows are one block of the table, as it came or sorted by a column."""
    rows, size = model.data.rows, model.data.dataset.size
    if division.stage and division.stage.index and set(rows.tolist()) < set(division.stage.index):
        rows = np.array(division.stage.index)  # A validation set may be drawn from them afterwards.
    is_one_block = (np.diff(rows) > 0).all() and rows[-1] - rows[0] < len(rows) + size - division.whole
    measurements = [one.attribute.values[model.data.rows] for one in model.data.encodings if one and one.line]
    steps = [np.diff(values[~np.isnan(values)]) for values in measurements if model.has_enough_rows_to_tell]
    is_sorted = any((step >= 0).all() or (step <= 0).all() for step in steps) and (np.diff(rows) < 0).any()
    return bool(is_one_block or is_sorted)
