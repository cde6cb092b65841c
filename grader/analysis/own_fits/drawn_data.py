"""Some assignments have each student draw the data: a known curve, plus random noise."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.analysis.datasets.dataset import Dataset, Floats, Ints
from grader.analysis.own_fits.recorded import Recorded

_FEWEST_ROWS = 10
_LEAST_ROUGHNESS = 0.1
"""The usual bend from row to row, as a share of the noise's range. A fitted curve is also near, but smooth."""


def as_drawn(dataset: Dataset, recorded: Recorded) -> Dataset:
    """With the values of the run's last draw. Rows that the notebook did not keep get the middle of the noise."""
    if not dataset.noise:
        return dataset
    low, high = dataset.noise
    slack, curve = (high - low) / 4, dataset.target.values
    draws = []
    for rows, values in _columns_with_rows(dataset, recorded):
        noise = (values - curve[rows])[np.argsort(rows)]
        is_rough = np.median(np.abs(np.diff(noise, 2))) > _LEAST_ROUGHNESS * (high - low)
        if is_rough and low - slack <= noise.min() and noise.max() <= high + slack:
            draws.append((rows, values))
    if not draws:
        return dataset
    whole = [values[np.argsort(rows)] for rows, values in draws if len(set(rows.tolist())) == dataset.size]
    drawn = whole[-1] if whole else curve + (low + high) / 2
    if not whole:
        drawn[draws[-1][0]] = draws[-1][1]
    return replace(dataset, target=replace(dataset.target, values=drawn))


def _columns_with_rows(dataset: Dataset, recorded: Recorded) -> Iterator[tuple[Ints, Floats]]:
    """A whole column is in the data's order. A sample's rows are told by the attribute's values before or beside it."""
    inputs, rows_by_size = dataset.attributes[0].values, {dataset.size: np.arange(dataset.size)}
    for held in (one for one in recorded.tables if _FEWEST_ROWS <= len(one.numbers) <= dataset.size):
        for column in held.numbers.T[:4]:
            is_at = np.abs(column[:, None] - inputs) < 1e-6
            if is_at.any(axis=1).all():
                rows_by_size[len(column)] = is_at.argmax(axis=1)
            elif len(column) in rows_by_size:
                yield rows_by_size[len(column)], column
