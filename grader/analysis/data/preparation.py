"""Whether the rows given to `predict` are scaled, coded and ordered as the training rows were."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from grader.analysis.data.dataset import Bools, Floats, Ints
from grader.analysis.data.encodings import Encoding, encoding_of
from grader.analysis.data.matching import Match, hinted_orders
from grader.analysis.data.row_search import search_rows

Kind = Literal["order", "scale", "coding"]

_FEWEST_ROWS = 4
_MOST_MADE_UP_ROWS = 20
_MOSTLY = 0.7
_FAR = 3
"""A value this many ranges beyond the training values is not an unusual passenger, but another unit."""


@dataclass(frozen=True)
class Mismatch:
    kind: Kind
    column: int
    rows: Ints | None = None
    """The data set's rows. None for rows that the student made up."""
    is_rescaled: bool = False
    """Both tables are scaled, but each by its own rows."""
    is_constant: bool = False
    """The column holds one value throughout, as in asking what would happen if everyone had it."""
    could_be_a_what_if: bool = False
    """One attribute has other values, in its own unit or codes. A forgotten step would change more."""


def mismatch(data: Match, X: Floats, hints: list[list[int]]) -> Mismatch | None:
    if data.possible_rows(X).any(axis=1).all():
        return None
    if len(X) >= _FEWEST_ROWS:
        orders = hinted_orders(hints, len(X), data.dataset.size)
        searched = search_rows(X, [""] * len(X), data.dataset)
        for rows in orders if searched is None else [*orders, searched]:
            if found := _in_known_rows(data, X, rows):
                return found
    return _in_made_up_rows(data, X) if len(X) <= _MOST_MADE_UP_ROWS else None


def as_in_training(data: Match, X: Floats, rows: Ints) -> Floats:
    """The table as it would be, had those rows been prepared as the training rows were."""
    mended = X.copy()
    for column, encoding in enumerate(data.encodings):
        if encoding:
            values = encoding.attribute.values[rows]
            line = encoding.line
            encoded = line[0] * values + line[1] if line else np.interp(values, encoding.source, encoding.encoded)
            mended[:, column] = np.where(np.isnan(values), X[:, column], encoded)
    return mended


def _in_known_rows(data: Match, X: Floats, rows: Ints) -> Mismatch | None:
    """Every column must be accounted for, and a measurement must confirm that these are the rows."""
    encodings = {column: encoding for column, encoding in enumerate(data.encodings) if encoding}
    differing = [column for column, encoding in encodings.items() if not _follows(X[:, column], encoding, rows).all()]
    displaced = {
        column: other
        for column in differing
        for other in differing
        if np.ptp(X[:, column]) and _follows(X[:, column], encodings[other], rows).all()
    }
    displaced = displaced if len(displaced) > 1 else {}
    confirmed = [encodings[displaced.get(column, column)] for column in {*encodings} - {*differing} | {*displaced}]
    found = [Mismatch("order", column, rows) for column in displaced]
    for column in (column for column in differing if column not in displaced):
        trained = encodings[column]
        given = encoding_of(X[:, column], trained.attribute, rows)
        if given and len(given.mistyped):
            return None
        if trained.attribute.is_discrete and (given or not np.ptp(X[:, column])):
            found.append(Mismatch("coding", column, rows, is_constant=not given))
        elif given and _is_on_another_scale(X[:, column], given, trained, rows):
            confirmed += [given] if given.line else []
            is_rescaled = (1, 0) not in (given.line, trained.line)
            found.append(Mismatch("scale", column, rows, is_rescaled))
        else:
            return None
    if not any(encoding.line for encoding in confirmed):
        return None
    if not found:
        return None
    first = min(found, key=lambda one: ("order", "scale", "coding").index(one.kind))
    changed = {encodings[one.column].attribute for one in found}
    is_in_its_unit = first.kind == "coding" or encodings[first.column].line == (1, 0)
    return replace(first, could_be_a_what_if=len(changed) == 1 and is_in_its_unit)


def _follows(column: Floats, encoding: Encoding, rows: Ints) -> Bools:
    allowed: Bools = encoding.allows(column)[np.arange(len(rows)), rows]
    return allowed


def _is_on_another_scale(column: Floats, given: Encoding, trained: Encoding, rows: Ints) -> bool:
    if given.line and trained.line:
        is_as_steep = math.isclose(given.line[0], trained.line[0], rel_tol=1e-3)
        # Adding a number to raw values asks "what if", and is no way of scaling them.
        is_shifted = (
            trained.line != (1, 0) and abs(given.line[1] - trained.line[1]) > float(np.ptp(trained.encoded)) / 1000
        )
        return not is_as_steep or is_shifted
    return bool((given.line or trained.line) and _follows(column, trained, rows).mean() < 1 - _MOSTLY)


def _in_made_up_rows(data: Match, X: Floats) -> Mismatch | None:
    """Any age or fare may be tried out. A code that its column never has belongs to another column, or to none."""
    encodings = {column: encoding for column, encoding in enumerate(data.encodings) if encoding}
    for column, encoding in encodings.items():
        is_scaled = encoding.line not in (None, (1, 0))
        is_far_off = not _within(X[:, column], encoding.encoded, _FAR)
        if is_scaled and is_far_off and _within(X[:, column], encoding.source, _FAR):
            return Mismatch("scale", column)
    for column, encoding in encodings.items():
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
