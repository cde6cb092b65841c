"""Recognises the assignment's data in a table that a model was given."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.datasets.combinations import mixed_attributes, polynomial_degree
from grader.analysis.datasets.dataset import NEARLY_ALL, Attribute, Bools, Dataset, Floats, Ints, words
from grader.analysis.datasets.encodings import Encoding, encoding_of, entropy, explain, is_blended
from grader.analysis.datasets.labels import Labelling, as_values, is_decided_by, read_labels
from grader.analysis.datasets.row_search import MOST_PAIRS, assign, search_rows
from grader.evidence import Table

_CONVINCING_BITS = 16
_CONVINCING_LABELS = 10
_MOST_COLUMNS = 2000
_MANY_ROWS = 100
_ANOTHER_MIXTURE = 0.1
"""Of the largest value. A scaler that is fitted again moves the values less."""
FEWEST_TELLING_ROWS = 6
NAMES_A_NUMBERING = re.compile(r" (?:index|id|no|number|unnamed) |番号|連番")


def numbers(table: Table) -> Floats:
    return np.array(table.columns, float).T


@dataclass(frozen=True, eq=False)
class Match:
    dataset: Dataset
    X: Floats
    """The rows that were compared by value: all, or a sample of a large table, without any that a sampler made up."""
    names: list[str]
    rows: Ints
    """The data set's row behind each of the student's rows."""
    encodings: list[Encoding | None]
    """One per column; None for a column that is derived from several attributes, or from none."""
    labelling: Labelling
    leaks: list[int]
    """The columns that hold the target."""
    bits: float
    was_searched: bool = False
    """No index or split said which rows these are."""
    mixing: Sequence[Attribute] = ()
    """The attributes in columns that each mix several, as after PCA."""
    compared: Ints | None = None
    """The positions of those rows in the student's table, unless they are all."""

    @property
    def compared_rows(self) -> Ints:
        return self.rows if self.compared is None else self.rows[self.compared]

    @property
    def is_recognised_by_values(self) -> bool:
        """False where only the labels match, as for texts. The features' sources must then vouch for them."""
        return bool(self.mixing or self.leaks or any(self.encodings)) or self.labelling.kind != "target"

    @cached_property
    def attributes(self) -> list[Attribute]:
        used = {encoding.attribute for encoding in self.encodings if encoding}
        return [attribute for attribute in self.dataset.attributes if attribute in used]

    @property
    def attributes_behind(self) -> list[Attribute]:
        """Also those that only went into a mixture."""
        return [one for one in self.mixing if one is not self.dataset.target] or self.attributes

    @cached_property
    def varying(self) -> list[int]:
        return _varying_columns(self.X)

    @property
    def derived(self) -> list[int]:
        """The columns of the student's own making. A regression's polynomial features are not among them."""
        explained = {*self.leaks, *self.row_numbers}
        unexplained = [column for column in self.varying if not self.encodings[column] and column not in explained]
        return [] if unexplained and self.dataset.problem == "regression" and self.degree else unexplained

    @cached_property
    def degree(self) -> int | None:
        """Of the polynomial features: 1 without any, and None if a column is some other function of the attributes."""
        return _degree_of(self.X, self.encodings, [column for column in self.varying if column not in self.leaks])

    @cached_property
    def row_numbers(self) -> list[int]:
        """The columns that the student made, and that only count the rows."""
        unexplained = (at for at, encoding in enumerate(self.encodings) if not encoding and at not in self.leaks)
        counting = (at for at in unexplained if _counts_the_rows(self.X[:, at], self.names[at], self.compared_rows))
        return [at for at in counting if not self._ranks_an_attribute(self.X[:, at])]

    def _ranks_an_attribute(self, column: Floats) -> bool:
        in_its_order = self.compared_rows[np.argsort(column)]
        measurements = (
            known for known in self.dataset.attributes if not known.is_discrete and known.role != "identifier"
        )
        return any((np.diff(known.values[in_its_order]) >= 0).all() for known in measurements)

    @property
    def has_only_complete_rows(self) -> bool:
        """As after `dropna`. A searched row may have been taken for its double, so a few others are allowed."""
        complete = self.dataset.complete_rows
        return complete is not None and sum(row in complete for row in self.rows.tolist()) >= NEARLY_ALL * len(
            self.rows
        )

    @property
    def rows_left_without_gaps(self) -> int:
        """How many rows the data set has once the gaps are dropped that none of these rows has."""
        if self.dataset.complete_rows is not None and self.has_only_complete_rows:
            return len(self.dataset.complete_rows)
        gaps = (np.isnan(attribute.values) for attribute in self.dataset.attributes)
        dropped = [is_gap for is_gap in gaps if not is_gap[self.rows].any()]
        return self.dataset.size - int(np.any(dropped, axis=0).sum())

    @cached_property
    def doubtful_positions(self) -> set[int]:
        """The student's rows that differ from the data set's in some column, or in their label."""
        in_columns = (position for encoding in self.encodings if encoding for position in encoding.mistyped.tolist())
        return {*in_columns, *self.labelling.mistyped}

    @property
    def is_clean(self) -> bool:
        mistyped = any(len(encoding.mistyped) for encoding in self.encodings if encoding)
        return self.labelling.is_exact and not mistyped and len(self.derived) <= len(self.attributes)

    @property
    def plain_names(self) -> list[str]:
        """For each column: the student's name, or else its attribute's, or else its position."""
        pairs = enumerate(zip(self.names, self.encodings, strict=True))
        return [name or (encoding.attribute.name if encoding else f"x[{at}]") for at, (name, encoding) in pairs]

    def name_of(self, column: int) -> str:
        return self.names[column] or f"x[{column}]"

    def holds(self, X: Floats, rows: Ints) -> bool:
        """Whether a table that is encoded as this one is could hold these rows."""
        if self.mixing and self.bits and X.shape[1] == self.X.shape[1]:  # One weighted sum must give both tables.
            both = np.vstack([self.X, X]), self.dataset.attributes, np.r_[self.compared_rows, rows]
            return not np.isfinite(X).all() or bool(mixed_attributes(*both, tolerance=_ANOTHER_MIXTURE))
        return all(one.allows(column, rows).all() for one, column in zip(self.encodings, X.T, strict=False) if one)

    def can_search(self, X: Floats) -> bool:
        """Rows without ids are looked for among all the data set's, which only a small table allows."""
        return len(X) * self.dataset.size <= MOST_PAIRS and X.shape[1] == self.X.shape[1] and not self.mixing

    def possible_rows(self, X: Floats) -> Bools:
        """For each row of a table encoded as this one is, which of the data set's rows it could be."""
        possible = np.ones((len(X), self.dataset.size), bool)
        for encoding, column in zip(self.encodings, X.T, strict=True):
            if encoding:
                possible &= encoding.allows(column)
        return possible

    def locate(self, X: Floats, hints: Sequence[Sequence[int]]) -> Ints | None:
        """The data set's rows in a table encoded as this one is. None if they, or their labels, are in doubt."""
        if np.array_equal(X, self.X, equal_nan=True):
            return self.compared_rows
        if not self.can_search(X):
            return None
        possible = self.possible_rows(X)
        for rows in hinted_orders(hints, len(X), self.dataset):
            if self.attributes_behind and possible[np.arange(len(X)), rows].all():
                return rows
        held_out = possible & ~np.isin(np.arange(self.dataset.size), self.rows)
        for candidates in (held_out, possible):
            if candidates.any(axis=1).all():
                rows = assign(candidates)
                doubtful = candidates & (self.dataset.classes[rows][:, None] != self.dataset.classes)
                return rows if _are_only_doubles(doubtful, rows, X) else None
        return None


def _varying_columns(X: Floats) -> list[int]:
    columns: list[int] = np.flatnonzero(np.ptp(np.nan_to_num(X), axis=0)).tolist()
    return columns


def _degree_of(X: Floats, encodings: list[Encoding | None], columns: list[int]) -> int | None:
    base, seen = [], set()
    for column, encoding in enumerate(encodings):
        if encoding and (encoding.attribute.is_discrete or (encoding.line and encoding.attribute not in seen)):
            base.append(column)
            seen.add(encoding.attribute)
    return polynomial_degree(X[:, base], X[:, [column for column in columns if column not in base]])


def _are_only_doubles(doubtful: Bools, rows: Ints, X: Floats) -> bool:
    """Equal rows get equal predictions, so it does not matter which of them has which label."""
    if np.delete(doubtful, rows, axis=1).any():
        return False
    one, other = np.nonzero(doubtful[:, rows])
    return len(one) <= len(X) and np.array_equal(X[one], X[other], equal_nan=True)


def match(table: Table, labels: Sequence[str], hints: Sequence[Sequence[int]], dataset: Dataset) -> Match | None:
    X, names = numbers(table), table.names or [""] * len(table.columns)
    if len(names) > _MOST_COLUMNS:
        return None
    is_real = np.array(hints[0]) >= 0 if hints and min(hints[0]) == -1 else None
    orders = hinted_orders(
        [_with_doubles(hints[0], labels), *hints[1:]] if is_real is not None else hints, table.size, dataset
    )
    compared = None if table.is_whole and is_real is None else np.array(table.sample or range(table.size))
    found = []
    for rows in orders:
        if compared is None:
            found.append(_read(X, names, labels, dataset, rows, orders))
        else:
            kept = np.ones(len(X), bool) if is_real is None else is_real[compared]
            found.append(_read_a_part(X[kept], compared[kept], names, labels, dataset, rows, orders))
        is_exact = found[-1].labelling.is_exact and not found[-1].doubtful_positions and _convinces(found[-1])
        has_most_attributes = len(found[-1].attributes) >= max(1, *(len(one.attributes) for one in found))
        if is_exact and has_most_attributes and (found[-1].is_clean or table.size >= _MANY_ROWS):
            return found[-1]
    found = [candidate for candidate in found if _convinces(candidate)]
    if table.is_whole and (searched_rows := _search(X, labels, dataset)) is not None:
        searched = _read(X, names, labels, dataset, searched_rows, orders)
        # The search chose these rows because they fit, so their fit proves less.
        discounted = replace(searched, was_searched=True, bits=searched.bits - len(X) * math.log2(dataset.size) / 2)
        if _convinces(discounted) or (searched.is_clean and _convinces(searched) and not searched.derived):
            found.append(discounted)
    return max(found, key=lambda candidate: (len(candidate.attributes), candidate.bits), default=None)


def _with_doubles(rows: Sequence[int], labels: Sequence[str]) -> list[int]:
    """A row that a sampler made up counts as a double of a real row with its label."""
    real = {label: row for label, row in zip(labels, rows, strict=True) if row >= 0}
    return [row if row >= 0 else real.get(label, 0) for label, row in zip(labels, rows, strict=True)]


def _read_a_part(
    X: Floats, at: Ints, names: list[str], labels: Sequence[str], dataset: Dataset, rows: Ints, orders: list[Ints]
) -> Match:
    """The columns are compared in the rows at these positions, and the labels in all rows."""
    part = _read(X, names, [labels[position] for position in at], dataset, rows[at], [order[at] for order in orders])
    encodings = [one and replace(one, mistyped=at[one.mistyped]) for one in part.encodings]
    labelling = read_labels(labels, dataset, rows, orders) if part.labelling.kind == "target" else part.labelling
    return replace(part, rows=rows, encodings=encodings, labelling=labelling, compared=at)


def _search(X: Floats, labels: Sequence[str], dataset: Dataset) -> Ints | None:
    if dataset.problem == "classification":
        return search_rows(X, labels, dataset)
    values = as_values(labels) if dataset.problem == "regression" else None
    with_target = X if values is None else np.column_stack([X, values])
    rows = search_rows(with_target, [""] * len(X), dataset.without_a_target)
    if values is None or rows is None:
        return rows
    # Labels in another order would lead the search away from the rows that the columns hold.
    own = encoding_of(values, dataset.target, rows)
    without_them = None if own and not len(own.mistyped) else search_rows(X, [""] * len(X), dataset)
    return rows if without_them is None else without_them


def hinted_orders(hints: Sequence[Sequence[int]], count: int, dataset: Dataset) -> list[Ints]:
    orders: list[Ints] = []
    given = [np.array(hint, np.intp) for hint in hints]
    if dataset.left_out:  # An id or an index counts the file's rows.
        given = [*(rows - np.searchsorted(dataset.left_out, rows) for rows in given), *given]
    # An index may count from 1, as a passenger number does.
    shifted = [rows - start for start in (0, 1) for rows in given]
    for rows in (*shifted, np.arange(count), np.arange(dataset.size - count, dataset.size)):
        if rows.min() >= 0 and rows.max() < dataset.size and not any(np.array_equal(rows, order) for order in orders):
            orders.append(rows)
    return orders


def _convinces(candidate: Match) -> bool:
    has_labels = candidate.dataset.problem != "clustering" and len(candidate.rows) >= _CONVINCING_LABELS
    by_labels = has_labels and candidate.labelling.is_exact
    return (
        candidate.bits >= _CONVINCING_BITS
        or (by_labels and candidate.bits > 0)
        or _is_copied(candidate)
        or _is_whole(candidate)
    )


def _is_whole(candidate: Match) -> bool:
    """A tiny data set has few bits to give. All its rows, with a measurement and the labels, will do."""
    has_a_measurement = any(one and one.line and not len(one.mistyped) for one in candidate.encodings)
    is_all = len(candidate.rows) == candidate.dataset.size == len(set(candidate.rows.tolist()))
    return is_all and has_a_measurement and candidate.labelling.is_exact and candidate.dataset.problem != "clustering"


def _is_copied(candidate: Match) -> bool:
    """Even a row or two are recognised if they hold two measurements exactly as the data set does."""
    exact = {
        encoding.attribute
        for encoding in candidate.encodings
        if encoding
        and encoding.line == (1, 0)
        and not len(encoding.mistyped)
        and encoding.attribute.role != "identifier"
    }
    return len(exact) >= 2


def _counts_the_rows(column: Floats, name: str, rows: Ints) -> bool:
    if len(column) < FEWEST_TELLING_ROWS or not np.isfinite(column).all():
        return False
    for counted in (rows, np.arange(len(rows))):
        slope = (column[1] - column[0]) / (counted[1] - counted[0] or 1)
        if slope and np.allclose(column, column[0] + slope * (counted - counted[0]), atol=1e-3):
            return True
    # Numbers that were given after a shuffle, and then split, follow neither order.
    is_a_numbering = len(np.unique(column)) == len(column) and bool((column == column.round()).all())
    return is_a_numbering and bool(NAMES_A_NUMBERING.search(words(name)))


def _read(
    X: Floats, names: list[str], labels: Sequence[str], dataset: Dataset, rows: Ints, orders: list[Ints]
) -> Match:
    labelling = read_labels(labels, dataset, rows, orders)
    encodings: list[Encoding | None] = []
    positions = {attribute.name: position for position, attribute in enumerate(dataset.attributes)}
    following = 0  # Columns mostly keep their order.
    for column, name in zip(X.T, names, strict=True):
        encodings.append(found := explain(column, dataset, rows, name, positions.get(name, following)))
        following = positions[found.attribute.name] + (not found.attribute.levels) if found else following
    exact = {encoding.attribute for encoding in encodings if encoding and not len(encoding.mistyped)}
    leaks = []
    for position, (encoding, name) in enumerate(zip(encodings, names, strict=True)):
        doubtful = not encoding or len(encoding.mistyped) > 0 or dataset.target.mention_in(name) > 0
        # In a handful of rows, any column may follow the labels by chance.
        is_telling = len(X) >= FEWEST_TELLING_ROWS or dataset.target.mention_in(name) > 0
        if doubtful and is_telling and labelling.kind == "target" and gives_away(X[:, position], labels, dataset, rows):
            leaks.append(position)
            encodings[position] = None
        elif encoding and (
            _is_derived_lookalike(encoding, name, exact) or is_blended(encoding, X[:, position], name, dataset, rows)
        ):
            encodings[position] = None
    varying = _varying_columns(X)
    if leaks and dataset.problem == "regression" and _degree_of(X, encodings, varying):
        leaks = []  # A good polynomial feature follows the target too.
    bits_by_attribute = {
        explained.attribute: explained.bits
        for explained in sorted(filter(None, encodings), key=lambda explained: explained.bits)
    }
    bits = sum(max(0, bits) for bits in bits_by_attribute.values())
    bits += _bits_of_the_labels(labelling, X, dataset, rows)
    mixing: list[Attribute] = []
    if not any(encodings) and not leaks and not (mixing := mixed_attributes(X, dataset.attributes, rows)):
        mixing = mixed_attributes(X, (*dataset.attributes, dataset.target), rows) if labelling.kind == "target" else []
        leaks = varying if mixing else []
    bits += _CONVINCING_BITS if mixing else 0
    return Match(dataset, X, names, rows, encodings, labelling, leaks, bits, mixing=mixing)


def _bits_of_the_labels(labelling: Labelling, X: Floats, dataset: Dataset, rows: Ints) -> float:
    if labelling.encoding:
        return labelling.encoding.bits
    if dataset.problem == "regression":  # The two arguments of the fit may have changed places.
        as_columns = (encoding_of(column, dataset.target, rows) for column in X.T)
        return max((found.bits for found in as_columns if found and found.line), default=0)
    if dataset.problem == "classification" and labelling.kind == "target":
        return len(rows) * entropy(np.bincount(dataset.classes[rows])) - 3 - 5 * len(labelling.mistyped)
    return 0


def gives_away(column: Floats, labels: Sequence[object], dataset: Dataset, rows: Ints) -> bool:
    """Whether the column is made from the target alone."""
    if dataset.problem == "regression":
        found = encoding_of(column, dataset.target, rows)
        # A column that sets a row or two apart follows any target whose values do not repeat.
        is_telling = found is not None and (found.is_certain or found.bits > _CONVINCING_BITS / 2)
        return found is not None and not len(found.mistyped) and is_telling
    if dataset.ungrouped and (found := encoding_of(column, dataset.ungrouped, rows)):
        return not len(found.mistyped) and is_decided_by(column, labels)
    return dataset.problem == "classification" and has_one_value_a_class(column, labels)


def has_one_value_a_class(column: Floats, labels: Sequence[object]) -> bool:
    values = np.nan_to_num(column).tolist()
    return len(set(values)) > 1 and len(set(zip(labels, values, strict=True))) == len(set(labels))


def _is_derived_lookalike(encoding: Encoding, name: str, exact: set[Attribute]) -> bool:
    """A column such as "adult male" differs from an attribute in a few rows without being a mistyped copy of it."""
    if not len(encoding.mistyped):
        return False
    if encoding.attribute in exact:
        return True
    if encoding.line:
        return False
    return not encoding.attribute.is_named_in(name) if name else len(encoding.mistyped) > 1
