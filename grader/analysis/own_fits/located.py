"""Finds the assignment's rows and columns among the recorded values, in whatever units the notebook holds them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import MOST, Attribute, Bools, Dataset, Floats, Ints
from grader.analysis.datasets.row_search import assign
from grader.analysis.datasets.units import Scale
from grader.analysis.own_fits.recorded import HUGE, Held, Recorded

FEWEST_ROWS = 4
_MOST_PAIRS = 500_000
_MOST_DECIMALS = 6
_ROUNDED = 5e-3
"""Of a column's range. Values may have been rounded."""


@dataclass(frozen=True, eq=False)
class Located:
    """A recorded table that holds some of the data's columns."""

    held: Held
    rows: Ints
    columns: dict[int, tuple[Attribute, Scale]]
    """By position."""
    possible: Bools | None = None
    """Where its rows were found by their values: for each, all the data's rows that it could be."""

    def unrounded(self, data: "OwnData") -> Floats:
        """Scaled values that were then rounded would not be recognised as the data's."""
        table = self.held.numbers.copy()
        for at, (attribute, scale) in self.columns.items():
            exact = scale.encoded(data.values_of(attribute)[self.rows])
            table[:, at] = np.where(np.isfinite(exact), exact, table[:, at])
        return table

    def attributes(self, dataset: Dataset) -> list[Attribute]:
        held = {attribute for attribute, _ in self.columns.values()}
        return [one for one in dataset.attributes if one in held]


def usual_scales(values: Floats) -> list[Scale]:
    """As it is, standardised by either deviation, and from 0 to 1."""
    spreads = [(values.mean(), values.std()), (values.mean(), values.std(ddof=1)), (values.min(), np.ptp(values))]
    pairs = ((float(origin), float(spread) or 1) for origin, spread in spreads)
    return [Scale(), *(Scale(slope=1 / spread, intercept=-origin / spread) for origin, spread in pairs)]


class OwnData:
    """One data set, as far as the notebook holds it."""

    def __init__(self, recorded: Recorded, dataset: Dataset) -> None:
        self.recorded, self.dataset = recorded, dataset
        known = (*dataset.attributes, *([dataset.target] if dataset.problem == "regression" else ()))
        self._known = [one for one in known if one.role != "identifier" and len(one.distinct) > 1]

    @cached_property
    def _tables(self) -> list[Held]:
        return list(self._with_rows_first())

    def _with_rows_first(self) -> Iterator[Held]:
        for held in (one for one in self.recorded.tables if one.moment != "call" and one.numbers.size):
            if (np.abs(held.numbers) > HUGE).any():
                continue
            if len(held.numbers) == held.size >= FEWEST_ROWS:
                yield held
            if held.size < FEWEST_ROWS < held.numbers.shape[1]:  # As in `np.array([x, y])`.
                yield replace(held, numbers=held.numbers.T, size=held.numbers.shape[1], names=[], words=[], rows=[])

    @cached_property
    def entered_at(self) -> int | None:
        """The step by which most values of its most telling column have appeared."""
        is_regression = self.dataset.problem == "regression"
        telling = self.dataset.target if is_regression else max(self._known, key=lambda one: len(one.distinct))
        lacking = set(np.abs(telling.distinct).round(6).tolist())
        most_lacking = (1 - MOST) * len(lacking)
        appeared = [(one.step, np.array(one.values)) for one in self.recorded.literals if len(one.values) > 2]
        # A function's tables may be seen only as it returns, long after it has worked on them.
        appeared += [
            (self.recorded.start_of(one.origin.step) + 1 if one.moment == "return" else one.origin.step, one.flat)
            for one in self.recorded.tables
            if not _counts_up(one.flat)
        ]
        for step, values in metered(sorted(appeared, key=lambda pair: pair[0])):
            found = lacking.intersection(np.abs(values).round(6).tolist())
            # A class may be typed in by itself, but a value or two are in any table.
            lacking -= found if len(found) >= len(telling.distinct) / 3 else set()
            if len(lacking) <= most_lacking:
                return step
        return (
            None
            if self.dataset.noise
            else next((one.held.origin.step for one in self.tables if _holds(one, telling)), None)
        )

    def values_of(self, attribute: Attribute) -> Floats:
        """As the notebook last held them: rounded, or with slips, which the usual check of the data names."""
        return self._as_typed.get(attribute, attribute.values)

    @cached_property
    def _as_typed(self) -> dict[Attribute, Floats]:
        found = {}
        for held in (one for one in self._tables if one.size == self.dataset.size):
            for attribute in (one for one in self._known if not one.is_discrete):
                misses = np.abs(held.numbers - attribute.values[:, None])
                is_rounded = misses.max(axis=0) < _ROUNDED * np.ptp(attribute.distinct)
                is_rounded &= (held.numbers == held.numbers.round(_MOST_DECIMALS)).all(axis=0) | (
                    misses.max(axis=0) < 1e-9
                )
                has_slips = ((misses < 1e-9).mean(axis=0) >= MOST) & held.origin.is_typed
                for at in np.flatnonzero(is_rounded | has_slips)[:1]:
                    found[attribute] = held.numbers[:, at]
        return found

    @cached_property
    def tables(self) -> list[Located]:
        """In the order in which they appeared."""
        found: list[Located] = []
        unplaced: list[Held] = []
        copies = {(attribute, 1.0, 0.0): (attribute, Scale()) for attribute in self._known}
        for held in metered(self._tables):
            located = self._in_a_known_order(held) or self._by_values(held, list(copies.values()))
            located = located or self._like_an_earlier_one(held, found)
            for attribute, scale in located.columns.values() if located else ():
                copies.setdefault((attribute, round(scale.slope, 9), round(scale.intercept, 9)), (attribute, scale))
            found += [located] if located else []
            unplaced += [held] if not located and held.moment == "before" else []
        # Inside a function, a loop's design may be seen before the columns that it was made from.
        found += filter(None, [self._like_an_earlier_one(held, found) for held in unplaced])
        return sorted(found, key=lambda one: one.held.origin.step)

    def _in_a_known_order(self, held: Held) -> Located | None:
        orders = (
            [np.array(held.rows)]
            if len(held.rows) > FEWEST_ROWS + 1 and 0 <= min(held.rows) <= max(held.rows) < self.dataset.size
            else []
        )
        if not held.numbers.size:
            return Located(held, orders[0], {}) if orders else None
        for rows in (*orders, *([np.arange(held.size)] if held.size == self.dataset.size else ())):
            if columns := self._scaled_columns(held.numbers, rows):
                return Located(held, rows, columns)
        return None

    def _like_an_earlier_one(self, held: Held, earlier: list[Located]) -> Located | None:
        """For rows that were scaled after they had been picked."""
        for one in [one for one in earlier if len(one.rows) == held.size < self.dataset.size][:-3:-1]:
            is_of_a_search = held.origin.method in ("loop", "solver") and held.is_a_vector
            if (
                held.size > FEWEST_ROWS + 1
                and not is_of_a_search
                and (columns := self._scaled_columns(held.numbers, one.rows))
            ):
                return Located(held, one.rows, columns, one.possible)
        return None

    def _scaled_columns(self, table: Floats, rows: Ints) -> dict[int, tuple[Attribute, Scale]]:
        found: dict[int, tuple[Attribute, Scale]] = {}
        for attribute in self._known:
            source = self.values_of(attribute)[rows]
            source, own = source[np.isfinite(source)], table[np.isfinite(source)]
            if len(source) < FEWEST_ROWS or not np.ptp(source):
                continue
            centred = source - source.mean()
            slopes = centred @ own / (centred @ centred)
            intercepts = own.mean(axis=0) - slopes * source.mean()
            misfit = np.abs(own - source[:, None] * slopes - intercepts).max(axis=0)
            for at in np.flatnonzero(misfit < _ROUNDED * np.ptp(own, axis=0)).tolist():
                if _is_a_scaling(
                    scale := Scale(slope=float(slopes[at]), intercept=float(intercepts[at])), attribute, own[:, at]
                ):
                    found.setdefault(at, (attribute, scale))
        return found

    def _by_values(self, held: Held, copies: list[tuple[Attribute, Scale]]) -> Located | None:
        """For rows that plain Python shuffled or picked, so that they lost their ids."""
        if held.size * self.dataset.size > _MOST_PAIRS or held.size > self.dataset.size:
            return None
        possible, columns = np.ones((held.size, self.dataset.size), bool), dict[int, tuple[Attribute, Scale]]()
        measured = sorted((pair for pair in copies if not pair[0].is_discrete), key=lambda pair: len(pair[0].distinct))
        for at, column in enumerate(held.numbers.T[: 2 * len(self._known) + 2]):
            unclaimed = (pair for pair in measured if pair[0] not in (one for one, _ in columns.values()))
            for attribute, scale in unclaimed if len(set(column.tolist())) >= FEWEST_ROWS else ():
                values = scale.encoded(self.values_of(attribute))
                slack = 1e-7 * np.nanmax(np.abs(values))
                if (np.abs(column[[0, -1], None] - values) < slack).any(axis=1).all():
                    narrowed = possible & (np.abs(column[:, None] - values) < slack)
                    if narrowed.any(axis=1).all():
                        possible, columns[at] = narrowed, (attribute, scale)
                        break
        if not columns:
            return None
        rows = assign(possible)
        others = self._scaled_columns(held.numbers, rows) if len(columns) < held.numbers.shape[1] else {}
        return Located(held, rows, others | columns, possible)

    def scales(self, attribute: Attribute) -> list[Scale]:
        """Its own unit, and each other that the notebook holds it in."""
        found = [scale for one in self.tables for own, scale in one.columns.values() if own is attribute]
        values = self.values_of(attribute)
        found += [
            one
            for one in usual_scales(values)[1:]
            if np.isin(one.encoded(values).round(6), self._all_values).mean() > MOST
        ]
        # A notebook that keeps the mean may subtract it wherever a value is used.
        mean, numbers = float(values.mean()), (one.flat[0] for one in self.recorded.values if one.numbers.size == 1)
        if self.dataset.problem == "classification" and any(math.isclose(one, mean) for one in numbers):
            found.append(Scale(intercept=-mean))
        return list({(round(one.slope, 9), round(one.intercept, 7)): one for one in (Scale(), *found)}.values())

    @cached_property
    def _all_values(self) -> Floats:
        values: Floats = np.concatenate([[], *(one.flat[:2000] for one in self.recorded.tables)]).round(6)
        return values

    @cached_property
    def row_orders(self) -> list[Ints]:
        """Each recorded list of distinct row numbers, such as a permutation or the test part of a split."""
        size, found = self.dataset.size, []
        for held in self._tables:
            for numbers in (
                held.numbers.T[:1] if held.is_a_vector else held.numbers if held.numbers.size == size else ()
            ):
                is_whole = numbers.min() >= 0 and numbers.max() < size and not (numbers % 1).any()
                found += [numbers.astype(np.intp)] if is_whole and len(set(numbers.tolist())) == len(numbers) else []
            if held.is_a_vector and held.size == size and set(held.flat.tolist()) == {0, 1}:  # A mask.
                found += [np.flatnonzero(held.flat), np.flatnonzero(held.flat == 0)]
        return found


def _holds(located: Located, attribute: Attribute) -> bool:
    return len(located.rows) == len(attribute.values) and any(one is attribute for one, _ in located.columns.values())


def _counts_up(values: Floats) -> bool:
    return len(values) > 2 and bool((np.diff(values) == 1).all())


def _is_a_scaling(scale: Scale, attribute: Attribute, column: Floats) -> bool:
    """Unlike the heights of a line, which follow the attribute too: shifted, divided, or centred on 0."""
    spread = np.ptp(column)
    is_centred = abs(column.mean()) < spread / 4 or abs(column.min()) < spread / 8
    is_proportional = abs(scale.intercept) < _ROUNDED * spread
    is_shifted = abs(scale.slope - 1) < 1e-6
    return attribute.is_discrete or bool(scale.slope > 0 and (is_centred or is_proportional or is_shifted))
