"""Reduces a model's input to what the evidence keeps: a small table whole, and a sample of a large one."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from grader.execution.kernel.probes.plain_models import as_numbers

_SAMPLE_ROWS = 1500
_SAMPLE_COLUMNS = 100


@dataclass
class RecordedTable:
    values: Any
    names: list[str] | None
    shape: tuple[int, int] | None = None
    sample: list[int] | None = None

    @property
    def is_whole(self) -> bool:
        return self.sample is None

    @cached_property
    def digest(self) -> bytes:
        layout = repr((self.values.shape, self.names, self.shape, self.sample))
        return hashlib.sha256(layout.encode() + self.values.tobytes()).digest()

    def fields(self) -> dict[str, Any]:
        """Those of an `evidence.Table`."""
        return {"columns": self.values.T.tolist(), "names": self.names, "shape": self.shape, "sample": self.sample}


def recorded_table(X: Any, row_hints: list[list[int]], most_values: int) -> RecordedTable:
    names = [str(name)[:80] for name in X.columns] if hasattr(X, "columns") else None
    size, *others = np.shape(X)
    width = math.prod(others)
    if size * width <= most_values and not (sparse.issparse(X) and width > 10 * _SAMPLE_COLUMNS):
        return RecordedTable(as_numbers(X), names)
    # Going by ids gives every table of a run the same rows, and taking pairs keeps neighbours together.
    ids = np.array(row_hints[0]) if row_hints else np.arange(size)
    step = math.ceil(size / _SAMPLE_ROWS)
    sample = np.flatnonzero((ids >= 0) & (ids // 2 % step == 0))
    sample = sample if 0 < len(sample) <= 2 * _SAMPLE_ROWS else np.arange(0, size, step)
    if isinstance(X, pd.DataFrame):
        part = X.iloc[sample, :_SAMPLE_COLUMNS]
    else:
        whole = X.tocsr() if sparse.issparse(X) else np.reshape(X, (size, -1))
        part = whole[sample][:, :_SAMPLE_COLUMNS]
    return RecordedTable(as_numbers(part), names and names[:_SAMPLE_COLUMNS], (size, width), sample.tolist())
