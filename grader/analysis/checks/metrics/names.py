"""Remarks on a library's result that goes by the name of another metric, where that misleads without being false."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import normalised, quantities_in
from grader.observations import Observation
from grader.results import METRICS


def check_names(values: Sequence[ShownValue], subjects: Subjects) -> Iterator[Observation]:
    """Without a label, the name of the variable that is shown is all that a reader has."""
    folds = [fmean(one.scores) for one in subjects.evidence.cross_validations if one.name == "r2"]
    known = {name for names in METRICS.values() for name in names}
    for value in (one for one in values if one.is_computed):
        returned = {"r2"} if any(map(value.could_be, folds)) else subjects.returned_as(value)
        is_of_classes = any(one.model.is_classifier for one in subjects.of(value))
        variable = value.code.removeprefix("print(").removesuffix(")")
        named = quantities_in(normalised(variable)) if variable.isidentifier() and not value.label.names else []
        is_misnamed = len(named) == len(returned) == 1 and returned.isdisjoint(named[0][0])
        is_no_accuracy = returned == {"r2"} and "accuracy" in value.label.text and not is_of_classes
        if is_no_accuracy or (is_misnamed and {*returned, *named[0][0]} <= known):
            details = {"metric": min(returned), "name": variable, "line": value.code}
            variant = "regression" if is_no_accuracy else "variable"
            yield Observation("metric-mislabelled", value.cell, details, variant, free=True)
            return
