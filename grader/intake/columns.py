"""A column of a data file. Its numbers are one array, so that millions of them cost no Python object each."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from grader.text import as_number

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


class Column:
    """A word is any cell that is not a finite number, so an empty cell and "NaN" are words too."""

    def __init__(self, numbers: Floats, worded: list[str], spell: Callable[[], list[str]]) -> None:
        """`numbers` has NaN for each word, and `worded` those words in their order. `spell` gives every cell."""
        self.numbers, self._worded, self._spell = numbers, worded, spell

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        builder = ColumnBuilder()
        builder.add_cells(cells)
        return cls(*builder.content(), lambda: list(cells))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def cells(self) -> list[str]:
        """As the file spells them. For a column with numbers, this reads the file again."""
        return self._worded if len(self._worded) == len(self) else self._spell()

    @cached_property
    def words(self) -> Counter[str]:
        """How often each occurs, in the order of their first rows."""
        return Counter(self._worded)

    @cached_property
    def counts(self) -> NDArray[np.int32]:
        """How often each different number or word occurs, the commonest first."""
        _, counts = np.unique(self.numbers[~np.isnan(self.numbers)], return_counts=True)
        return np.sort(np.r_[counts, list(self.words.values())].astype(np.int32))[::-1]

    def codes(self) -> NDArray[np.intp]:
        """Equal for rows with the same value. The numbers come first, from the lowest up."""
        codes, is_a_word = np.zeros(len(self), np.intp), np.isnan(self.numbers)
        distinct, codes[~is_a_word] = np.unique(self.numbers[~is_a_word], return_inverse=True)
        code_of = {word: code for code, word in enumerate(self.words, len(distinct))}
        codes[is_a_word] = [code_of[word] for word in self._worded]
        return codes

    def values(self, of_word: Callable[[str], float]) -> Floats:
        """Its numbers, with that function's value for each word. The array may be the column's own."""
        value_of = {word: of_word(word) for word in self.words}
        if np.isnan(list(value_of.values())).all():
            return self.numbers
        values = self.numbers.copy()
        values[np.isnan(values)] = [value_of[word] for word in self._worded]
        return values

    def has_word(self, words: Collection[str]) -> Bools:
        found = np.zeros(len(self), bool)
        if not self.words.keys().isdisjoint(words):
            found[np.isnan(self.numbers)] = [word in words for word in self._worded]
        return found

    def as_levels(self, known: Floats, count: int) -> Floats:
        """Each of so many levels is paired with the value that most often stands where `known` has it."""
        codes, levels = self.codes(), np.full(len(self), np.nan)
        rows = ~np.isnan(known) & ~self.has_word([""])
        pairs = Counter(zip(codes[rows].tolist(), known[rows].tolist(), strict=True))
        for (code, level), _ in pairs.most_common(3 * count):
            if np.isnan(levels[code]) and level not in levels:
                levels[code] = level
        return levels[codes]

    def part(self, rows: slice | Bools) -> "Column":
        is_kept = np.zeros(len(self), bool)
        is_kept[rows] = True
        worded = list(itertools.compress(self._worded, is_kept[np.isnan(self.numbers)].tolist()))
        return Column(self.numbers[rows], worded, lambda: np.array(self.cells, object)[rows].tolist())

    def emptied(self, rows: Bools) -> "Column":
        """With nothing in those rows."""
        numbers, cells = np.where(rows, np.nan, self.numbers), np.empty(len(self), object)
        cells[np.isnan(self.numbers)], cells[rows] = self._worded, ""
        worded = cells[np.isnan(numbers)].tolist()
        return Column(numbers, worded, lambda: np.where(rows, "", np.array(self.cells, object)).tolist())


class ColumnBuilder:
    """Takes a column some rows at a time."""

    def __init__(self) -> None:
        self._numbers, self._worded = bytearray(), list[str]()
        self._words: dict[str, str] = {}
        """Each without the space around it. Rows with the same word share one string."""

    def add_numbers(self, numbers: Floats) -> None:
        self._numbers += numbers.tobytes()

    def add_cells(self, cells: Sequence[str]) -> Floats:
        """Returns their numbers."""
        texts = np.array(cells, object)
        if (numbers := self._numbers_in(texts)) is None:
            new = (cell for cell in set(cells) if cell not in self._words and as_number(cell) is None)
            self._words.update({cell: cell.strip() for cell in new})
            numbers = self._numbers_in(texts)
            assert numbers is not None
        self.add_numbers(numbers)
        self._worded += map(self._words.__getitem__, texts[np.isnan(numbers)])
        return numbers

    def content(self) -> tuple[Floats, list[str]]:
        return np.frombuffer(self._numbers), self._worded

    def _numbers_in(self, texts: NDArray[np.object_]) -> Floats | None:
        """None if there is a word among them that is not known yet."""
        numbers = np.full(len(texts), np.nan)
        is_a_number = ~np.fromiter(map(self._words.__contains__, texts.tolist()), bool, len(texts))
        with contextlib.suppress(ValueError):
            numbers[is_a_number] = texts[is_a_number].astype(float)
        return numbers if np.isfinite(numbers[is_a_number]).all() else None
