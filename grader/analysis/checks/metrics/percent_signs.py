"""Finds a share that is printed with a percent sign, such as 0.95%."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.readings import readings
from grader.analysis.reported.subjects import Subjects
from grader.observations import Observation
from grader.text import number_text

_LEAST_SHARE = 0.05


def check_percent_signs(values: Sequence[ShownValue], subjects: Subjects) -> Iterator[Observation]:
    """Only a value that a metric really has counts, since any other may be a small percentage."""
    for value in (one for one in values if one.number.is_percent and _LEAST_SHARE <= one.number.value <= 1):
        share = replace(value, number=replace(value.number, is_percent=False))
        if value.exact is not None and not share.number.could_be(value.exact):
            continue  # The format multiplied it by 100.
        right = (own for one in subjects.of(value) for name in value.label.names for _, own in readings(name, one))
        if any(share.number.could_be(own) for own in right) or subjects.returned_as(share, in_percent=False):
            meant = f"{number_text(round((value.exact or value.number.value) * 100, 1))}%"
            details = {"reported": value.number.text, "meant": meant, "line": value.code}
            yield Observation("percent-sign", value.cell, details, free=True)
            return
