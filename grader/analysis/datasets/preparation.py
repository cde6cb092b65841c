"""Whether the rows given to `predict` are scaled, coded and ordered as the training rows were."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from grader.analysis.datasets.dataset import MOST, Floats, Ints
from grader.analysis.datasets.encodings import Encoding, encoding_of
from grader.analysis.datasets.matching import Match

Kind = Literal["order", "scale", "coding", "labels", "steps"]

_FEWEST_ROWS = 4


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
    """The training rows were not scaled, so no forgotten step explains the other values."""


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


def mismatch_in_rows(data: Match, X: Floats, rows: Ints) -> Mismatch | None:
    """For rows whose ids are known. Every column must be accounted for, or the ids may be wrong."""
    encodings = {column: encoding for column, encoding in enumerate(data.encodings) if encoding}
    differing = [column for column, encoding in encodings.items() if not encoding.allows(X[:, column], rows).all()]
    own = {column: encoding_of(X[:, column], encodings[column].attribute, rows) for column in differing}
    strangers = [column for column, one in own.items() if not one or one.attribute.is_discrete or not one.line]
    displaced = {
        column: other
        for column in strangers
        for other in differing
        if np.ptp(X[:, column]) and encodings[other].allows(X[:, column], rows).all()
    }
    displaced = displaced if len(displaced) > 1 else {}
    found = [Mismatch("order", column, rows) for column in displaced]
    for column in (column for column in differing if column not in displaced):
        trained, given = encodings[column], own[column]
        if given and len(given.mistyped):
            return None
        if trained.attribute.is_discrete and (given or not np.ptp(X[:, column])):
            found.append(Mismatch("coding", column, rows, is_constant=not given))
        elif given and _is_on_another_scale(X[:, column], given, trained, rows):
            is_rescaled = (1, 0) not in (given.line, trained.line)
            found.append(Mismatch("scale", column, rows, is_rescaled))
        else:
            return None
    if not found:
        return None
    first = min(found, key=lambda one: ("order", "scale", "coding").index(one.kind))
    is_in_its_unit = first.kind == "coding" or encodings[first.column].line == (1, 0)
    return replace(first, could_be_a_what_if=is_in_its_unit and first.kind != "order")


def _is_on_another_scale(column: Floats, given: Encoding, trained: Encoding, rows: Ints) -> bool:
    if given.line and trained.line:
        is_as_steep = math.isclose(given.line[0], trained.line[0], rel_tol=1e-3)
        # Adding a number to raw values asks "what if", and is no way of scaling them.
        is_shifted = (
            trained.line != (1, 0) and abs(given.line[1] - trained.line[1]) > float(np.ptp(trained.encoded)) / 1000
        )
        return not is_as_steep or is_shifted
    return bool(trained.allows(column, rows).mean() < 1 - MOST)
