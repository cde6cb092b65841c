"""An assignment's table, with the names that its columns and values go by."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from grader.evidence import ProblemType
from grader.text import Text, in_every_language

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Role = Literal["required", "expected", "optional", "identifier"]

MOST, NEARLY_ALL = 0.7, 0.9
"""The shares of a table's values that must agree for it to be recognised, and for it to count as the same."""
_FEW_VALUES = 8


def words(text: str) -> str:
    """Lower-case words between single spaces, so that "Pclass_1" holds "pclass" and "female" does not hold "male"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return " ".join(["", *re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", spaced.casefold()), ""])


@dataclass(frozen=True, eq=False)
class Named:
    name: str
    label: Text
    aliases: tuple[str, ...] = ()

    @cached_property
    def _spellings(self) -> list[str]:
        spellings = {words(name) for name in (self.name, *self.label.values(), *self.aliases)}
        # Japanese has no spaces between words.
        return [spelling if spelling.isascii() else spelling.strip() for spelling in spellings if spelling.strip()]

    def mention_in(self, text: str) -> int:
        """The length of the longest of its names that the text holds, or 0."""
        spaced = words(text)
        return max((len(spelling.strip()) for spelling in self._spellings if spelling in spaced), default=0)


def mentioned(candidates: Iterable[Named], text: str) -> list[int]:
    return [position for position, candidate in enumerate(candidates) if candidate.mention_in(text)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Attribute(Named):
    values: Floats
    """One per row, NaN where missing. With `levels`, positions in that list."""
    levels: tuple[Named, ...] = ()
    role: Role = "expected"
    is_measured: bool = False
    """Its numbers are amounts, however few different ones there are."""

    @cached_property
    def distinct(self) -> Floats:
        distinct: Floats = np.unique(self.values[~np.isnan(self.values)])
        return distinct

    @property
    def is_discrete(self) -> bool:
        has_few_values = len(self.distinct) <= min(_FEW_VALUES, len(self.values) // 3)
        return bool(self.levels) or (has_few_values and not self.is_measured)

    def is_called(self, name: str) -> bool:
        """Whether that is its very name, with no further word."""
        return self.mention_in(name) == len(words(name).strip())

    def is_named_in(self, text: str) -> bool:
        worded_levels = (level for level in self.levels if len(level.name) > 1 or not level.name.isascii())
        return bool(self.mention_in(text) or mentioned(worded_levels, text))


def no_target(size: int) -> Attribute:
    """What a table for clustering has instead: one nameless class, which no column or word can match."""
    nameless = in_every_language("")
    return Attribute("", nameless, values=np.zeros(size), levels=(Named("", nameless),))


@dataclass(frozen=True, eq=False)
class Dataset:
    attributes: tuple[Attribute, ...]
    target: Attribute
    positive: int | None = None
    """The class that precision and recall describe by default."""
    complete_rows: frozenset[int] | None = None
    """Those without a gap in any column, the ignored ones included. None where no row has a gap."""
    problem: ProblemType = "classification"
    left_out: tuple[int, ...] = ()
    """The file's rows that have no target, and so are not among these."""
    ungrouped: Attribute | None = None
    """The target's own values, where its classes are made from them."""
    file_digest: str = ""
    """Of the file that it was read from."""
    noise: tuple[float, float] | None = None
    """Where each student draws the data: the range of the random numbers that are added to these targets."""

    @property
    def size(self) -> int:
        return len(self.target.values)

    @cached_property
    def classes(self) -> Ints:
        """Equal for rows with the same target."""
        if self.problem == "regression":
            return np.searchsorted(self.target.distinct, self.target.values)
        return self.target.values.astype(np.intp)

    @cached_property
    def without_a_target(self) -> "Dataset":
        """The same table, with a numeric target as one more attribute."""
        more = (self.target,) if self.problem == "regression" else ()
        return Dataset((*self.attributes, *more), no_target(self.size), problem="clustering")
