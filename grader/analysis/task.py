"""What an assignment asks for, as plain data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.analysis.data.dataset import Dataset, words


@dataclass(frozen=True)
class Split:
    """How rows must be held out. None leaves a choice to the student."""

    held_out: bool | None = None
    rows: float | None = None
    """A count, or a share below 1."""
    shuffled: bool | None = None


@dataclass(frozen=True)
class Task:
    dataset: Dataset
    lecture: Dataset | None = None
    required_settings: Mapping[str, Any] = field(default_factory=dict)
    required_metrics: tuple[str, ...] = ()
    handout_cells: Mapping[str, str] = field(default_factory=dict)
    """What a handout calls a cell of the confusion matrix, and the standard name of the cell it means."""
    estimates_held_out_accuracy: bool = False
    split: Split = Split()
    min_rows: int | None = None
    title: str = ""
    """In all its languages. A label that borrows a word from it is about the assignment, not the lecture."""

    def without_its_name(self, text: str) -> str:
        """Without the words of its title, such as the data set's name."""
        for word in sorted((word for word in words(self.title).split() if len(word) > 2), key=len, reverse=True):
            text = text.replace(word, "")
        return text

    @property
    def least_rows(self) -> int:
        """A third of the rows, unless the rubric says otherwise or holds more than the rest out."""
        if self.min_rows is not None:
            return self.min_rows
        size, held_out = self.dataset.size, self.split.rows or 0
        return min(math.ceil(size / 3), size - math.ceil(held_out * size if held_out < 1 else held_out))
