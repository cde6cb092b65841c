"""Explains columns that are made from several attributes: polynomial features, and mixtures such as PCA's."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from grader.analysis.datasets.dataset import Attribute, Floats, Ints

_TOLERANCE = 1e-6
_SPARE_ROWS = 5
"""With no more rows than attributes, any column is a mixture of them."""
_HIGHEST_DEGREE = 20
_MOST_TERMS = 400


def mixed_attributes(
    X: Floats, attributes: Sequence[Attribute], rows: Ints, tolerance: float = _TOLERANCE
) -> list[Attribute]:
    """Those of which every column is a weighted sum. Empty if the columns are something else."""
    known = [one for one in attributes if not np.isnan(one.values).any() and np.ptp(one.values[rows])]
    if not known or len(set(rows.tolist())) < len(known) + _SPARE_ROWS or not np.isfinite(X).all() or not np.ptp(X):
        return []
    table = np.column_stack([attribute.values for attribute in known])
    table = np.column_stack([np.ones(len(table)), (table - table[rows].mean(axis=0)) / table[rows].std(axis=0)])
    weights = np.linalg.lstsq(table[rows], X)[0]
    slack, least = tolerance * np.abs(X).max(), 10 * _TOLERANCE * np.abs(X).max()
    if np.abs(table[rows] @ weights - X).max() > slack:
        return []
    return [attribute for attribute, own in zip(known, weights[1:], strict=True) if np.abs(own).max() > least]


def polynomial_degree(base: Floats, others: Floats) -> int | None:
    """The lowest degree at which every other column is a polynomial in the base columns. None if there is none."""
    if not others.shape[1]:
        return 1
    if not base.shape[1] or not (np.isfinite(base).all() and np.isfinite(others).all()):
        return None
    base, others = (
        (base - base.mean(axis=0)) / np.abs(base - base.mean(axis=0)).max(axis=0),
        others / others.std(axis=0),
    )
    # The powers of one attribute each have a column, and a high one looks much like a mixture of lower ones.
    lowest = 1 + others.shape[1] if base.shape[1] == 1 else 1
    for degree in range(lowest, min(_HIGHEST_DEGREE, 2 * others.shape[1] + 1) + 1):
        count = math.comb(base.shape[1] + degree, degree)
        if count > _MOST_TERMS or (count >= len(base) and degree > lowest):  # So many would fit any column.
            break
        factors = [np.ones(len(base)), *base.T]
        products = itertools.combinations_with_replacement(factors, degree)
        terms = np.column_stack([np.prod(product, axis=0) for product in products])
        if np.abs(terms @ np.linalg.lstsq(terms, others)[0] - others).max() < 10 * _TOLERANCE:
            return degree
    return None
