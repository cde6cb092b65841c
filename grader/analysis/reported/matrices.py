"""Judges confusion matrices that a notebook counts itself: as a table, or as four numbers under their names."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.analysis.budget import metered
from grader.analysis.notebook.announcements import announces
from grader.analysis.reported import slips
from grader.analysis.reported.confusion import Matrix
from grader.analysis.reported.evaluations import Diagnosis, Evaluation, Measurement
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import COUNTS, quantities_in
from grader.analysis.task import Task


def shown_matrices(subjects: Subjects, task: Task | None) -> Iterator[Measurement]:
    for cell, group in itertools.groupby(metered(subjects.values), lambda value: value.cell):
        in_the_cell = list(group)
        counts: dict[str, ShownValue] = {}
        for value in in_the_cell:
            name = next(iter(value.label.names), "")
            if name in COUNTS and not value.follows and value.number.value % 1 == 0:
                counts[name] = value
            if len(counts) == len(COUNTS):
                is_turned = announces(subjects.notebook, cell, "chosen_positive")
                yield from _named_counts([counts[name] for name in COUNTS], in_the_cell, subjects, task, is_turned)
                counts = {}
        unnamed = [one for one in in_the_cell if one.number.is_whole and set(one.label.names).isdisjoint(COUNTS)]
        yield from _unnamed_counts([value for value in unnamed if value.is_computed], subjects)


def _measured(value: ShownValue, shown: Matrix, evaluation: Evaluation, diagnosis: Diagnosis) -> Measurement:
    right = evaluation.confusion.matrix(evaluation.order)
    reported = right if diagnosis == "right" else shown
    return Measurement(
        "confusion_matrix", reported, right, diagnosis, value.cell, value.step, evaluation, line=value.code
    )


def _scored(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    return [one for one in evaluations if one.truth and one.model.is_classifier and one.model.is_asked_for]


def _is_whole(value: ShownValue) -> bool:
    return value.sources is not None and not value.sources.is_partial and not value.sources.uses_other_data


def _named_counts(
    counts: list[ShownValue], in_the_cell: list[ShownValue], subjects: Subjects, task: Task | None, is_turned: bool
) -> Iterator[Measurement]:
    tn, fp, fn, tp = (int(value.number.value) for value in counts)
    shown, last = [[tn, fp], [fn, tp]], max(counts, key=lambda value: value.step)
    meant = list(dict.fromkeys(one for value in counts for one in subjects.of(value)))
    for evaluation in _scored(meant or subjects.before(last)):
        orders = [evaluation.order, evaluation.order[::-1]] if is_turned else [evaluation.order]
        if any(evaluation.confusion.matrix(order) == shown for order in orders):
            yield _measured(last, shown, evaluation, "right")
            return
    if len(meant) == 1 and _scored(meant) and all(map(_is_whole, counts)):
        by_hand = [one for one in in_the_cell if not subjects.returned_as(one)]
        candidates = slips.misreadings(meant[0], None, task)
        found = slips.misreading_behind(lambda one: one[0].matrix(one[1]) == shown, candidates, by_hand)
        diagnosis = slips.common_diagnosis(*found, meant[0], subjects) or "wrong"
        yield _measured(last, shown, meant[0], "unsure" if last.label.is_under_another_subject else diagnosis)


def _unnamed_counts(values: list[ShownValue], subjects: Subjects) -> Iterator[Measurement]:
    """Any layout of the right counts is right. The labels of its axes are checked apart."""
    by_evaluation: dict[Evaluation, list[ShownValue]] = {}
    matrix_calls = {call.id for call in subjects.evidence.metric_calls if call.name in ("confusion_matrix", "crosstab")}
    for value in values:
        is_by_hand = value.sources is not None and matrix_calls.isdisjoint(value.sources.metrics)
        if is_by_hand and len(meant := subjects.of(value)) == 1 and _scored(meant):
            by_evaluation.setdefault(meant[0], []).append(value)
    for evaluation, own in by_evaluation.items():
        right, shown = evaluation.confusion.matrix(evaluation.order), [int(value.number.value) for value in own]
        # A count of 0 was never added to, so it has no sources.
        if len(own) <= 4 * len(right) ** 2 and Counter(filter(None, itertools.chain(*right))) <= Counter(shown):
            yield _measured(own[-1], right, evaluation, "right")
            continue
        table, label = own[-1].table, own[-1].label
        is_named = any("confusion_matrix" in names for names, _, _ in quantities_in(label.heading))
        counts = [[int(cell) for cell in row if cell.isdecimal()] for row in table.cells] if table else []
        if is_named and list(map(len, counts)) == list(map(len, right)) and all(map(_is_whole, own)):
            yield _measured(own[-1], counts, evaluation, "wrong")
