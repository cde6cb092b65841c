"""For `grader new`: reports each table that a solution holds, so that the whole data set can be picked from them."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection
from sklearn.utils import Bunch

from grader.execution.job import EVIDENCE_BYTES
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.hooks import observed, replace_everywhere

_FEWEST_ROWS, _MOST_VALUES, _MOST_CLASSES = 4, 500_000, 20


class Survey:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._sent = channel, set[int]()
        self._split: list[Any] = []
        split = model_selection.train_test_split
        replace_everywhere(
            split, observed(split, lambda call, _: self._split.extend(call["arrays"]), hides_inner_calls=False)
        )

    def look_at(self, namespace: dict[str, Any]) -> None:
        values = [value for name, value in namespace.items() if not name.startswith("_")] + self._split
        for frame, class_names in _frames(values):
            if len(frame) >= _FEWEST_ROWS and frame.size <= _MOST_VALUES:
                text = frame.to_csv(index=False)
                if hash(text) not in self._sent and self._channel.evidence_bytes + len(text) < EVIDENCE_BYTES // 3:
                    self._sent.add(hash(text))
                    self._channel.send("frame", csv=text, class_names=class_names)


def _frames(values: list[Any]) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    for bunch in values:
        if isinstance(bunch, Bunch) and {"data", "target", "feature_names", "target_names"} <= bunch.keys():
            yield (
                _joined(pd.DataFrame(bunch.data, columns=bunch.feature_names), bunch.target),
                [*map(str, bunch.target_names)],
            )
    yield from ((value, []) for value in values if isinstance(value, pd.DataFrame))
    arrays = [value for value in values if isinstance(value, pd.DataFrame | pd.Series | np.ndarray)]
    targets = [y for y in arrays if y.ndim == 1 and len(set(map(str, y))) <= _MOST_CLASSES]
    for X, y in itertools.product((X for X in arrays if X.ndim == 2), targets):
        if len(X) == len(y):
            names = X.columns if isinstance(X, pd.DataFrame) else [f"x{column}" for column in range(X.shape[1])]
            yield _joined(pd.DataFrame(X, columns=names), y), []


def _joined(features: pd.DataFrame, target: Any) -> pd.DataFrame:
    return features.assign(**{str(getattr(target, "name", None) or "target"): np.asarray(target)})
