"""The numbers and words that one line of a notebook showed, and which of some wanted ones are among them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.reported.numbers import numbers_in
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Display, Inputs
from grader.text import as_number

TOLERANCE = 2e-4
"""Relative. A solver's result moves by about this much with the order of the columns."""
EXACT = 15
"""The decimals of a number that was not rounded."""
_LONGEST_SUMMARY, _MOST_IN_A_SUMMARY = 160, 12
_LONG_WORD = 12
_LEAST_DIGITS = 0.45
"""As in 0.03. A rounding that leaves less says nothing."""


class Reading(NamedTuple):
    value: float
    decimals: int = EXACT
    is_typed: bool = False
    is_a_rounding: bool = False
    """It repeats an exact reading at the precision shown, or is only the label of a row."""


def merged(inputs: Sequence[Inputs]) -> Inputs:
    distinct = [one for at, one in enumerate(inputs) if not at or one != inputs[at - 1]]
    if len(distinct) == 1:
        return distinct[0]
    fields = {name: [getattr(one, name) for one in distinct] for name in Inputs.model_fields}
    return Inputs.model_validate(
        {name: sorted(set().union(*all_)) if isinstance(all_[0], list) else any(all_) for name, all_ in fields.items()}
    )


def is_computed(inputs: Inputs, *, counts_own_tables: bool) -> bool:
    """A typed list of results is a table of the notebook's own too. So those count only if the assignment's data is."""
    return inputs.is_known_to_be_computed or inputs.is_incomplete or (counts_own_tables and inputs.uses_own_table)


def decimals_of(value: float) -> int:
    return next((count for count in range(7) if abs(round(value, count) - value) <= 1e-13 * abs(value)), EXACT)


def values_of(display: Display) -> list[float]:
    """A text carries along every number that it was made from, and shows only some."""
    if display.shape or display.labels or not display.text.strip():
        return display.values
    written = numbers_in(normalised(display.text).replace("/", " ; "))
    return [
        value
        for value in display.values
        if f"{value:,.0f}" in display.text or any(one.could_be(value) or one.could_be(-value) for one in written)
    ]


def rounding_of(display: Display) -> int | None:
    """To how many decimals its numbers seem to be rounded. Several short ones are, wherever that was done."""
    short = [count for count in map(decimals_of, display.values) if 0 < count < EXACT]
    is_rounded = display.is_rounded or len(short) >= max(2, sum(bool(value % 1) for value in display.values) / 2)
    return max(short, default=0) if is_rounded else None


def digits_of(value: float, unit: float = 0) -> float:
    """How many digits must agree for another number to equal it. Each makes a coincidence ten times rarer."""
    return math.log10(max(abs(value) / max(unit, 10.0 ** -decimals_of(value), TOLERANCE * abs(value)), 1))


def plain_words(text: str) -> str:
    """With a space around each word, and without what tidying a table changes: case, hyphens and underscores."""
    return " ".join(["", *re.findall(r"[^\W_]+", normalised(text)), ""])


@dataclass(frozen=True, eq=False)
class Output:
    """All that one line showed while one statement ran."""

    displays: list[Display]
    question: str
    counts_own_tables: bool = False
    is_drawn: bool = False

    @property
    def cell(self) -> int:
        return self.displays[0].cell

    @property
    def line(self) -> str:
        return self.displays[0].line

    @property
    def form(self) -> str:
        return self.displays[0].form

    @cached_property
    def inputs(self) -> Inputs:
        return merged([display.inputs for display in self.displays])

    @property
    def is_computed(self) -> bool:
        return is_computed(self.inputs, counts_own_tables=self.counts_own_tables)

    @cached_property
    def readings(self) -> list[Reading]:
        found = (reading for display in self.displays for reading in _readings(display, is_computed=self.is_computed))
        return list(dict.fromkeys(found))

    @property
    def size(self) -> int:
        """How many things it shows. Each is one more chance of a coincidence."""
        return max(self.number_count, self.word_count)

    @cached_property
    def number_count(self) -> int:
        return len({one.value for one in self.readings if not one.is_typed and not one.is_a_rounding}) or 1

    @cached_property
    def word_count(self) -> int:
        words = {word for one in self.displays for word in (*one.words, *one.labels)}
        return sum(as_number(word) is None for word in words) or 1

    @cached_property
    def words(self) -> str:
        return plain_words(" ".join(part for one in self.displays for part in (one.text, *one.words, *one.labels)))

    @cached_property
    def labelled(self) -> dict[str, float]:
        """For a single column or a dictionary, the value of each label."""
        first = self.displays[0]
        labels = first.labels[: first.shape[0]] if first.shape else first.labels
        is_a_column = len(self.displays) == 1 < len(set(labels)) == len(labels) == len(first.values)
        return dict(zip(labels, first.values, strict=True)) if is_a_column else {}

    @cached_property
    def summary(self) -> str:
        """For the report."""
        parts = []
        for one in self.displays[:_MOST_IN_A_SUMMARY]:
            items = [*one.words, *(f"{value:.6g}" for value in one.values)]
            is_a_column = len(one.shape) < 2 or one.shape[1] == 1
            labels = one.labels[: one.shape[0]] if one.shape and is_a_column else one.labels * is_a_column
            if len(labels) == len(items) and not (one.words and one.values):
                items = [f"{label}: {item}" for label, item in zip(labels, items, strict=True)]
            listed = ", ".join([*items[:_MOST_IN_A_SUMMARY], *["…"] * (len(items) > _MOST_IN_A_SUMMARY)])
            is_left_out = any(word not in one.text for word in one.words)
            parts.append(f"{one.text} {listed}" if one.shape or is_left_out else one.text or listed)
        text = " ".join(" / ".join(map(str.strip, parts)).split())
        return text if len(text) <= _LONGEST_SUMMARY else f"{text[:_LONGEST_SUMMARY]}…"

    def has_word(self, word: str) -> bool:
        """Japanese has no spaces, so there a word may stand inside a longer text."""
        wanted = plain_words(word)
        return wanted in self.words or (not wanted.isascii() and len(wanted) > 3 and wanted.strip() in self.words)

    def leads_with(self, word: str) -> bool:
        return any(plain_words(word) in plain_words(" ".join(one.leading)) for one in self.displays)

    def leads_with_numbers(self, values: Sequence[float]) -> bool:
        first = [as_number(text) for text in self.displays[0].leading]
        return all(any(one is not None and math.isclose(one, value) for one in first) for value in values)

    def chances_of_words(self, words: Sequence[str]) -> Floats:
        """For each, how likely it is to be here by coincidence. NaN for one that is not here."""
        crowding = max(self.word_count / max(len(words), 1), 1) ** 2
        return np.array(
            [
                min(
                    1,
                    (1e-4 if len(word) >= _LONG_WORD and " " in word else 0.1)
                    * (1 if self.leads_with(word) else crowding),
                )
                if self.has_word(word)
                else np.nan
                for word in words
            ]
        )

    def chances_of(
        self,
        wanted: Sequence[float],
        *,
        decimals: int | None = None,
        tolerance: float = 0,
        typed: bool = False,
        exactly: bool = False,
        any_sign: bool = False,
    ) -> Floats:
        """The same for numbers: at the precision shown, also in per cent, and a library's score with any sign."""
        values, units = self._arrays[typed, exactly]
        chances = np.full(len(wanted), np.nan)
        if not len(values) or not wanted:
            return chances
        goal = np.array(wanted, float)
        is_whole = (goal % 1 == 0) & (decimals is None)
        digits = np.array([digits_of(one, 10.0**-decimals if decimals is not None else 0) for one in wanted])
        signs = (1, -1) if self.inputs.uses_a_metric or any_sign else (1,)
        for scale in (sign * size for size in (1, 100, 0.01) for sign in signs):
            applies = (abs(scale) == 1) | (~is_whole & (np.abs(goal) <= (1 if abs(scale) > 1 else 100)))
            rows = np.flatnonzero(applies)
            scaled = (goal[rows] * scale)[:, None]
            unit = np.maximum(units, 0 if decimals is None else 10.0**-decimals * abs(scale))
            relative = np.where(is_whole[rows], 1e-9, 1e-6 if exactly else TOLERANCE)[:, None]
            gap, slack = np.abs(values - scaled), relative * np.abs(scaled) + tolerance * abs(scale) + 1e-12
            shown = np.log10(np.maximum(np.abs(scaled) / unit, 1))
            gap = np.where((unit == 1) & (values == np.trunc(scaled)), np.minimum(gap, 0.5), gap)  # As `int` cuts it.
            is_near = (gap <= slack) | (
                (gap <= unit * 0.500001 + slack) & (shown >= _LEAST_DIGITS) & ((unit < 1) | (shown > 1))
            )
            if decimals is not None:  # It is the very number that the solution shows.
                is_near |= np.isclose(values, np.round(scaled / scale, decimals) * scale, 1e-9, 0) & (values != 0)
            agreeing = np.where(is_near, np.minimum(shown, digits[rows, None]), -np.inf).max(axis=1, initial=-np.inf)
            found = np.isfinite(agreeing)
            own = np.minimum(1, self.number_count * 10.0 ** -agreeing[found] / 3)
            chances[rows[found]] = np.fmin(chances[rows[found]], own)
        return chances

    @cached_property
    def _arrays(self) -> dict[tuple[bool, bool], tuple[Floats, Floats]]:
        arrays = {}
        for typed, exactly in ((False, False), (False, True), (True, False), (True, True)):
            own = [one for one in self.readings if one.is_typed == typed and not (exactly and one.is_a_rounding)]
            arrays[typed, exactly] = (
                np.array([one.value for one in own]),
                np.array([10.0**-one.decimals for one in own]),
            )
        return arrays


def _readings(display: Display, *, is_computed: bool) -> list[Reading]:
    typed, unrounded, rounding = set(display.typed), dict(display.unrounded), rounding_of(display)
    decimals = EXACT if rounding is None else rounding or int(all(abs(value) < 10 for value in display.values))
    values, readings = values_of(display), []
    if len(values) == 1 and display.inputs.rankings:  # A setting from a typed list, which a result has picked.
        typed -= {*values}
    for value in values:
        is_typed = value in typed or not is_computed
        if value in unrounded and not is_typed:
            readings += [Reading(unrounded[value]), _as_shown(unrounded[value], decimals_of(value))]
        else:
            readings.append(Reading(value, decimals if decimals_of(value) <= decimals else EXACT, is_typed))
    for number in numbers_in(normalised(display.text).replace("/", " ; ")):
        exact = next((value for value in values[:100] if number.could_be(value) and value not in typed), None)
        if exact is None or not is_computed:
            readings.append(Reading(number.value, number.digits, not is_computed or any(map(number.could_be, typed))))
        elif exact not in unrounded and exact % 1:
            readings.append(_as_shown(exact, number.digits + 2 * (abs(number.value) > 50 * abs(exact))))
    labels = (label for label in map(as_number, display.labels) if label is not None)
    return readings + [Reading(label, is_typed=not is_computed, is_a_rounding=True) for label in labels]


def _as_shown(exact: float, decimals: int) -> Reading:
    """Where the exact value is known, two digits that agree do not make up for a third that does not."""
    three_digits = 2 - math.floor(math.log10(abs(exact) or 1))
    return Reading(exact, three_digits if decimals == EXACT else max(decimals, three_digits), is_a_rounding=True)
