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
        variable = value.code.removeprefix("print(").removesuffix(")")
        named = [names for names, _, _ in quantities_in(normalised(variable))] if variable.isidentifier() else []
        claimed = {*(value.label.names or (named[0] if len(named) == 1 else ()))}
        if len(returned) != 1 or not claimed or claimed & returned or not claimed | returned <= known:
            continue
        # Under the name of a metric that this kind of model has, the value is wrong, and the judge says so.
        is_of_one_kind = any(claimed | returned <= {*names} for names in METRICS.values())
        is_of_its_model = all(returned <= {*METRICS[one.model.fit.problem]} for one in subjects.of(value))
        if not value.label.names or (is_of_its_model and not is_of_one_kind and len(claimed) == 1):
            details = {"metric": min(returned), "other_metric": min(claimed), "name": variable, "line": value.code}
            variant = "other-kind" if value.label.names else "variable"
            yield Observation("metric-mislabelled", value.cell, details, variant, free=True)
            return
