"""The tables that a notebook's weights could be meant for, and the ways in which weights are laid out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import Attribute, Floats, Ints
from grader.analysis.datasets.labels import has_the_same_groups
from grader.analysis.own_fits.located import Located, OwnData

_MOST_DESIGNS, _FEW_ATTRIBUTES = 40, 4


@dataclass(frozen=True, eq=False)
class Design:
    """Without a column of ones."""

    X: Floats
    rows: Ints
    attribute: Attribute | None = None
    """Given where the first column is one attribute, and any others are its powers."""
    unrounded: Floats | None = None

    def with_powers(self, degree: int) -> "Design":
        return Design(self.X[:, :1] ** np.arange(1, degree + 1), self.rows, self.attribute)

    @property
    def as_the_data(self) -> Floats:
        return self.X if self.unrounded is None else self.unrounded

    @cached_property
    def with_ones(self) -> Floats:
        return np.column_stack([np.ones(len(self.X)), self.X])


def designs_in(data: OwnData) -> list[Design]:
    """The data's few columns in each unit, and every recorded table of them. Those of the most rows come first."""
    dataset, found = data.dataset, list[Design]()
    samples = {np.sort(one.rows).tobytes(): one.rows for one in data.tables if 3 * len(one.rows) >= dataset.size}
    samples[np.arange(dataset.size).tobytes()] = np.arange(dataset.size)
    measured = [one for one in dataset.attributes if one.role != "identifier" and np.isfinite(one.values).all()]
    if len(dataset.attributes) == len(measured) == 1:
        [one], values = measured, data.values_of(measured[0])
        found += [
            Design(scale.encoded(values[rows])[:, None], rows, one)
            for rows in reversed(samples.values())
            for scale in data.scales(one)
        ]
    elif 0 < len(measured) <= _FEW_ATTRIBUTES:
        for scales in zip(*map(data.scales, measured), strict=False):
            X = np.column_stack(
                [scale.encoded(data.values_of(one)) for one, scale in zip(measured, scales, strict=True)]
            )
            found.append(Design(X, np.arange(dataset.size)))
    tables = (one for one in data.tables if 3 * len(one.rows) >= dataset.size and one.attributes(dataset))
    found += filter(None, (_of_a_table(one, data) for one in tables))
    unique: dict[bytes, Design] = {}
    for design in found:
        unique.setdefault(design.X[np.argsort(design.rows, kind="stable")].round(7).tobytes(), design)
    return sorted(list(unique.values())[:_MOST_DESIGNS], key=lambda one: -len(one.rows))


def _of_a_table(table: Located, data: OwnData) -> Design | None:
    """Without its ones, and without the target where that is in the same table."""
    numbers, dataset = table.held.numbers, data.dataset
    classes = dataset.classes[table.rows].tolist() if dataset.problem == "classification" else None
    attributes = {at: attribute for at, (attribute, _) in table.columns.items()}
    kept = [
        at
        for at in np.flatnonzero(np.ptp(numbers, axis=0) > 0).tolist()
        if attributes.get(at) is not dataset.target
        and not (classes and has_the_same_groups(numbers[:, at].tolist(), classes))
    ]
    if not kept or not np.isfinite(numbers[:, kept]).all():
        return None
    attribute = attributes.get(kept[0]) if len(kept) == 1 else None
    return Design(numbers[:, kept], table.rows, attribute, table.unrounded(data)[:, kept])


def layouts(weights: Floats) -> Iterator[Floats]:
    """Each row of weights with its intercept moved to the front: from there or from the end, in either order."""
    yield weights
    yield weights[:, ::-1]
    if weights.shape[1] > 2:
        yield np.roll(weights, 1, axis=1)
        yield np.roll(weights[:, ::-1], 1, axis=1)
