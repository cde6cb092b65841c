"""Explains one of the student's columns, by its values alone, as an encoding of an attribute."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import MOST, Attribute, Bools, Dataset, Floats, Ints

_MISTYPED_SHARE = 0.1
MOST_SLIPS = 4
_MANY_ROWS = 200
_BITS_PER_GUESS = 3
_BITS_PER_MISTYPED_ROW = 5


@dataclass(frozen=True, eq=False)
class Encoding:
    attribute: Attribute
    source: Floats
    encoded: Floats
    """Distinct values of the attribute, ascending, and what the student's column holds for each."""
    line: tuple[float, float] | None = None
    """Slope and intercept, when the column is the attribute scaled."""
    mistyped: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """The student's rows that do not follow the encoding."""
    bits: float = 0
    """Roughly, how unlikely it is that unrelated data would fit this well."""

    @cached_property
    def keeps_every_value(self) -> bool:
        return self.line is not None or len(np.unique(self.encoded)) == len(self.encoded)

    @property
    def is_certain(self) -> bool:
        """A few bins of one attribute can coincide with bins of another; codes and scalings cannot."""
        return self.attribute.is_discrete or len(np.unique(self.encoded)) > len(self.encoded) / 2

    @property
    def marked_value(self) -> float | None:
        """For a dummy column, the attribute's value that its higher number stands for."""
        marked = self.source[self.encoded == self.encoded.max()]
        return float(marked[0]) if len(marked) == 1 and len(np.unique(self.encoded)) == 2 else None

    def allows(self, column: Floats, rows: Ints | None = None) -> Bools:
        """Whether each value could be the encoding of its row. Without rows, the answer has a column for every row."""
        values = self.attribute.values if rows is None else self.attribute.values[rows]
        column = column[:, None] if rows is None else column
        below = np.searchsorted(self.source, values, side="right") - 1
        above = np.searchsorted(self.source, values, side="left")
        unknown = np.isnan(values) | (below < 0) | (above >= len(self.source))
        ends = neighbours = self.encoded[np.clip([below, above], 0, len(self.source) - 1)]
        if self.attribute.is_discrete:
            unknown |= below != above
        elif self.line:
            scaled = self.line[0] * values + self.line[1]
            ends = np.array([np.where(below == above, ends[0], scaled), scaled])
            unknown = np.isnan(values)
        slack = _tolerance(self.encoded)
        low, high = ends.min(axis=0) - slack, ends.max(axis=0) + slack
        allowed: Bools = ((column >= low) & (column <= high)) | unknown | np.isnan(column)
        for neighbour in neighbours if self._was_treated else ():
            allowed |= np.abs(column - neighbour) <= slack
        return allowed

    @cached_property
    def _was_treated(self) -> bool:
        """Some values were capped, replaced or rounded, so one that is not known may have become its neighbour's."""
        if self.line is None or len(self.mistyped):
            return False
        on_the_line = self.line[0] * self.source + self.line[1]
        return bool((np.abs(self.encoded - on_the_line) > 4 * _tolerance(self.encoded)).any())


def explain(column: Floats, dataset: Dataset, rows: Ints, name: str = "", first: int = 0) -> Encoding | None:
    """The best account of the column, given the row behind each value. The attribute at `first` is tried first."""
    found, has_many_rows = [], len(rows) >= _MANY_ROWS
    for attribute in (
        (*dataset.attributes[first:], *dataset.attributes[:first]) if has_many_rows else dataset.attributes
    ):
        if encoding := encoding_of(column, attribute, rows):
            found.append(encoding)
            is_beyond_chance = has_many_rows and (
                encoding.line or (encoding.keeps_every_value and encoding.bits > _MANY_ROWS / 4)
            )
            if (encoding.line == (1, 0) or is_beyond_chance) and not len(encoding.mistyped):
                break
    return max(
        found,
        key=lambda candidate: (
            not len(candidate.mistyped),
            candidate.is_certain,
            candidate.attribute.is_named_in(name),
            candidate.bits,
        ),
        default=None,
    )


def encoding_of(column: Floats, attribute: Attribute, rows: Ints) -> Encoding | None:
    # Whatever fills a gap in the data is the student's choice.
    known = np.flatnonzero(~np.isnan(attribute.values[rows]) & np.isfinite(column))
    source, column = attribute.values[rows][known], column[known]
    if len(known) == len(rows) == 1 and not attribute.is_discrete and np.allclose(column, source, rtol=2e-6):
        return Encoding(attribute, source, column, (1, 0))
    if len(known) < 2 or column.min() == column.max():
        return None
    distinct, group = np.unique(source, return_inverse=True)
    usual = _usual_value_by_group(column, group)
    off = column != usual[group]
    bits = len(column) * entropy(np.unique(column, return_counts=True)[1])
    line = None
    if attribute.is_discrete:
        if off.sum() > int(len(column) * _MISTYPED_SHARE) or usual.min() == usual.max() or not _mostly(group, ~off):
            return None
    elif line := _line_through(distinct, usual):
        off = _mistyped(source, column, line)
        bits = len(column) * math.log2(len(attribute.distinct)) if line == (1, 0) else bits
    elif not off.any() and _is_ordered_or_binned(usual):
        bits /= 2
    else:
        return None
    bits -= _BITS_PER_GUESS + _BITS_PER_MISTYPED_ROW * int(off.sum())
    return Encoding(attribute, distinct, usual, line, known[off], bits)


def entropy(counts: Ints | Floats) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(abs((shares * np.log2(shares)).sum()))


def _usual_value_by_group(column: Floats, group: Ints) -> Floats:
    sizes = np.bincount(group)
    medians: Floats = column[np.lexsort((column, group))][np.cumsum(sizes) - (sizes + 1) // 2]
    return medians


def _mostly(group: Ints, fits: Bools) -> bool:
    return bool((2 * np.bincount(group, fits) > np.bincount(group)).all())


def _tolerance(values: Floats) -> float:
    return float(2e-6 * np.abs(values).max())


def _line_through(source: Floats, encoded: Floats) -> tuple[float, float] | None:
    slack = _tolerance(encoded)
    if np.mean(np.abs(encoded - source) <= slack) >= MOST:
        return 1, 0
    if any(np.array_equal(encoded, rounding(source)) for rounding in (np.round, np.trunc)) and np.ptp(source) > 1000:
        return 1, 0  # Whole numbers lie so near the line that a slightly wrong slope would fit too.
    count = len(source)
    for low in range(min(4, count // 2 - 1)):
        high = count - 1 - low
        slope = (encoded[high] - encoded[low]) / (source[high] - source[low])
        intercept = encoded[low] - slope * source[low]
        on_line = np.abs(encoded - (slope * source + intercept)) <= 4 * slack
        if slope and on_line.mean() >= MOST and on_line.sum() >= 4:
            return float(slope), float(intercept)
    return None


def _mistyped(source: Floats, column: Floats, line: tuple[float, float]) -> Bools:
    """The rows off the line, unless rounding or the treatment of outliers explains them all."""
    off: Bools = np.abs(column - (line[0] * source + line[1])) > 4 * _tolerance(column)
    if not off.any():
        return off
    decoded, original = (column[off] - line[1]) / line[0], source[off]
    low, high = source[~off].min(initial=np.inf), source[~off].max(initial=-np.inf)
    capped = ((original > high) & (decoded >= high - 1e-3) & (decoded < original)) | (
        (original < low) & (decoded <= low + 1e-3) & (decoded > original)
    )

    def were_replaced(rows: Bools) -> bool:
        """A slip hits one row. Extremes, or zeros that stand for gaps, are replaced in all that have them."""
        are_extremes = ((original > high) | (original < low))[rows].all()
        return bool(are_extremes and rows.sum() > 1 and len(set(decoded[rows & (original != 0)])) <= 1)

    nowhere = np.zeros_like(capped)
    roundings = (
        np.isclose(decoded, rounding(original * scale) / scale, atol=1e-4)
        for scale in (1, 10, 100, 1000)
        for rounding in (np.round, np.floor, np.ceil)
    )
    # One column may get several of these treatments.
    left = (~(rounded | ends) for rounded in (nowhere, *roundings) for ends in (nowhere, capped))
    return np.zeros_like(off) if any(not rows.any() or were_replaced(rows) for rows in left) else off


def is_blended(encoding: Encoding, column: Floats, name: str, dataset: Dataset, rows: Ints) -> bool:
    """Whether the column differs from its attribute on purpose, as "woman or child" does from the sex."""
    attribute, off = encoding.attribute, encoding.mistyped
    if encoding.line or len(off) <= MOST_SLIPS:
        return False
    if name and not attribute.is_called(name):
        return True
    # Under the attribute's own name, the rows that differ must be those in one range of another attribute.
    alike = np.isin(attribute.values[rows], attribute.values[rows][off]) & np.isfinite(column)
    kept = rows[np.setdiff1d(np.flatnonzero(alike), off)]
    others = (other.values for other in dataset.attributes if other is not attribute and other.role != "identifier")
    return any(_lie_apart(values[rows[off]], values[kept]) for values in others)


def _lie_apart(values: Floats, others: Floats) -> bool:
    values = values[~np.isnan(values)]
    return len(values) > MOST_SLIPS and not ((others >= values.min()) & (others <= values.max())).any()


def _is_ordered_or_binned(encoded: Floats) -> bool:
    steps = np.diff(encoded)
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    bins, runs = len(np.unique(encoded)), np.count_nonzero(steps) + 1
    # A dummy column for a middle bin has two values in three runs.
    return bins <= len(encoded) / 3 and runs <= max(bins, 3)
