"""Whether rows that the student made up can be in the training rows' order, scale and codes."""

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.encodings import Encoding
from grader.analysis.datasets.matching import Match
from grader.analysis.datasets.preparation import Mismatch
from grader.analysis.datasets.units import in_own_units

_MOST_ROWS = 20
_FAR = 3
"""A value this many ranges beyond the training values is not an unusual passenger, but another unit."""


def mismatch_in_made_up_rows(data: Match, X: Floats) -> Mismatch | None:
    """Any age or fare may be tried out. A code that its column never has belongs to another column, or to none."""
    if len(X) > _MOST_ROWS:
        return None
    encodings = {column: encoding for column, encoding in enumerate(data.encodings) if encoding}
    for column, encoding in encodings.items():
        is_scaled = encoding.line not in (None, (1, 0))
        is_far_off = not _within(X[:, column], encoding.encoded, _FAR)
        if is_scaled and is_far_off and _within(X[:, column], encoding.source, _FAR):
            return Mismatch("scale", column)
    raw = in_own_units(data, X)
    for column, encoding in encodings.items():
        beside = (encodings[other].source for other in (column - 1, column + 1) if other in encodings)
        is_absurd = encoding.line and not _within(raw[:, column], encoding.source, _FAR * _FAR)
        if is_absurd and any(_within(raw[:, column], values, 0) for values in beside):
            return Mismatch("order", column)
        if _could_hold(encoding, X[:, column]):
            continue
        others = [other for other in encodings if other != column]
        is_elsewhere = any(
            _could_hold(encoding, X[:, other]) and not _is_typical(encodings[other], X[:, other]) for other in others
        )
        belongs_elsewhere = any(_is_typical(encodings[other], X[:, column]) for other in others)
        is_next_code = _within(X[:, column], encoding.encoded, 1)
        if belongs_elsewhere and (is_elsewhere or not is_next_code or _is_a_swap(column, encodings, X)):
            return Mismatch("order", column)
        if encoding.attribute.levels:
            return Mismatch("coding", column, could_be_a_what_if=True)
    return None


def _within(values: Floats, known: Floats, ranges: float) -> bool:
    """Whether they lie among the known values, or at most so many times their range beyond."""
    margin = ranges * np.ptp(known) + 1e-4
    return not ((values < known.min() - margin) | (values > known.max() + margin)).any()


def _could_hold(encoding: Encoding, values: Floats) -> bool:
    if not encoding.attribute.is_discrete:
        return True
    if np.array_equal(encoding.source, encoding.encoded):
        return _within(values, encoding.attribute.distinct, 0)
    has_every_code = len(encoding.source) == len(encoding.attribute.distinct)
    return _within(values, encoding.encoded, 0 if has_every_code else 1)


def _is_typical(encoding: Encoding, values: Floats) -> bool:
    if encoding.attribute.is_discrete:
        return _could_hold(encoding, values)
    return bool((values >= encoding.encoded.min()).all()) and _within(values, encoding.encoded, _FAR)


def _is_a_swap(column: int, encodings: dict[int, Encoding], X: Floats) -> bool:
    """Whether it and another column of codes each hold what suits the other."""
    return any(
        _could_hold(encoding, X[:, column]) and _could_hold(encodings[column], X[:, other])
        for other, encoding in encodings.items()
        if other != column and encoding.attribute.is_discrete and not encodings[column].attribute.levels
    )
