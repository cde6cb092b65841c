"""Remarks on a right value that is shown in a misleading way: under another metric's name, or with a percent sign."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from grader.analysis.reported.readings import readings
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import normalised, quantities_in
from grader.observations import Observation
from grader.results import METRICS
from grader.text import number_text

_LEAST_SHARE = 0.05


def check_names(subjects: Subjects) -> Iterator[Observation]:
    """Without a label, the name of the variable that is shown is all that a reader has."""
    folds = [fmean(one.scores) for one in subjects.evidence.cross_validations if one.name == "r2"]
    known = {name for names in METRICS.values() for name in names}
    for value in (one for one in subjects.values if one.is_computed):
        variable = value.code.removeprefix("print(").removesuffix(")")
        named = [names for names, _, _ in quantities_in(normalised(variable))] if variable.isidentifier() else []
        claimed = {*(value.label.names or (named[0] if len(named) == 1 else ()))}
        if not claimed:
            continue
        returned = {"r2"} if any(map(value.could_be, folds)) else subjects.returned_as(value)
        if len(returned) != 1 or claimed & returned or not claimed | returned <= known:
            continue
        # Under the name of a metric that this kind of model has, the value is wrong, and the judge says so.
        is_of_one_kind = any(claimed | returned <= {*names} for names in METRICS.values())
        is_of_its_model = all(returned <= {*METRICS[one.model.fit.problem]} for one in subjects.of(value))
        if not value.label.names or (is_of_its_model and not is_of_one_kind and len(claimed) == 1):
            details = {"metric": min(returned), "other_metric": min(claimed), "name": variable, "line": value.code}
            variant = "other-kind" if value.label.names else "variable"
            yield Observation("metric-mislabelled", value.cell, details, variant, free=True)


def check_percent_signs(subjects: Subjects) -> Iterator[Observation]:
    """Only a value that a metric really has counts, since any other may be a small percentage."""
    for value in (one for one in subjects.values if one.number.is_percent and _LEAST_SHARE <= one.number.value <= 1):
        share = replace(value, number=replace(value.number, is_percent=False))
        if value.exact is not None and not share.number.could_be(value.exact):
            continue  # The format multiplied it by 100.
        right = (own for one in subjects.of(value) for name in value.label.names for _, own in readings(name, one))
        if any(share.number.could_be(own) for own in right) or subjects.returned_as(share, in_percent=False):
            meant = f"{number_text(round((value.exact or value.number.value) * 100, 1))}%"
            details = {"reported": value.number.text, "meant": meant, "line": value.code}
            yield Observation("percent-sign", value.cell, details, free=True)
