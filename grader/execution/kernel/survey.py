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

_FEWEST_ROWS, _MOST_VALUES = 4, 500_000
_MOST_TARGETS = 6
"""For each table. Data is made before predictions are."""


class Survey:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._sent = channel, set[tuple[Any, ...]]()
        self._split: list[Any] = []
        split = model_selection.train_test_split
        replace_everywhere(
            split, observed(split, lambda call, _: self._split.extend(call["arrays"]), hides_inner_calls=False)
        )

    def look_at(self, namespace: dict[str, Any]) -> None:
        named = [(name, value) for name, value in namespace.items() if not name.startswith("_")]
        for frame, class_names in _frames([*named, *(("", part) for part in self._split)]):
            if len(frame) >= _FEWEST_ROWS and frame.size <= _MOST_VALUES and (key := _key(frame)) not in self._sent:
                self._sent.add(key)
                text = frame.to_csv(index=False)
                if self._channel.evidence_bytes + len(text) < EVIDENCE_BYTES // 3:
                    self._channel.send("frame", csv=text, class_names=class_names)


def _key(frame: pd.DataFrame) -> tuple[Any, ...]:
    try:
        return (*map(str, frame.columns), hash(pd.util.hash_pandas_object(frame).to_numpy().tobytes()))
    except TypeError:  # A cell holds a list.
        return (frame.to_csv(),)


def _frames(named: list[tuple[str, Any]]) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    for _, bunch in named:
        if isinstance(bunch, Bunch) and {"data", "target", "feature_names"} <= bunch.keys():
            features = pd.DataFrame(bunch.data, columns=bunch.feature_names)
            if np.ndim(bunch.target) == 1:
                yield _joined(features, bunch.target, "target"), [*map(str, bunch.get("target_names", []))]
    yield from ((value, []) for _, value in named if isinstance(value, pd.DataFrame))
    arrays = [(name, array) for name, value in named if (array := _as_an_array(value)) is not None]
    for name, X in arrays:
        features = _as_a_frame(X, name)
        targets = ((own, y) for own, y in arrays if y is not X and y.shape in ((len(X),), (len(X), 1)))
        for own, y in itertools.islice(targets, _MOST_TARGETS):
            yield _joined(features, y, own if X.ndim == 1 and own else "target"), []
        yield features, []


def _as_an_array(value: Any) -> Any:
    if isinstance(value, list | tuple) and value and all(isinstance(item, int | float) for item in value):
        return np.array(value)
    is_a_table = isinstance(value, pd.DataFrame | pd.Series | np.ndarray) and value.ndim in (1, 2)
    return value if is_a_table and value.size else None


def _as_a_frame(X: Any, name: str) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if X.ndim == 1:
        return pd.DataFrame({str(getattr(X, "name", None) or name or "x"): np.asarray(X)})
    return pd.DataFrame(X, columns=[f"x{column}" for column in range(X.shape[1])])


def _joined(features: pd.DataFrame, target: Any, name: str) -> pd.DataFrame:
    own = target.columns[0] if isinstance(target, pd.DataFrame) else getattr(target, "name", None)
    return features.assign(**{str(own or name): np.ravel(target)})
