"""What an assignment asks for, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.analysis.data.dataset import Dataset


@dataclass(frozen=True)
class Task:
    dataset: Dataset
    lecture: Dataset | None = None
    required_settings: Mapping[str, Any] = field(default_factory=dict)
    required_metrics: tuple[str, ...] = ()
    handout_cells: Mapping[str, str] = field(default_factory=dict)
    """What a handout calls a cell of the confusion matrix, and the standard name of the cell it means."""
    estimates_held_out_accuracy: bool = False
