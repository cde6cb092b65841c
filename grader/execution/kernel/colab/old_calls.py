"""Each function does with today's libraries what a dropped call did. `older_libraries.py` puts them in place."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn import impute, metrics


def only_numbers(method: Any, *args: Any, **options: Any) -> Any:
    return method(*args, **options, numeric_only=True)


def second_is_the_axis(function: Any, *args: Any, **options: Any) -> Any:
    return function(*args[:-1], axis=args[-1], **options)


def skipping_bad_lines(read: Any, *args: Any, **options: Any) -> Any:
    kept = {name: value for name, value in options.items() if not name.endswith("_bad_lines")}
    return read(*args, **kept, on_bad_lines="error" if options.get("error_bad_lines", True) else "skip")


def without_a_seed(initialise: Any, *args: Any, random_state: object, **options: Any) -> None:
    """Drop `random_state`, which never had an effect without `shuffle`."""
    initialise(*args, **options)


def append(table: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
    parts = other if isinstance(other, list) else [other]
    if isinstance(table, pd.DataFrame):
        parts = [part if isinstance(part, pd.DataFrame) else pd.DataFrame([part]) for part in parts]
    return pd.concat([table, *parts], ignore_index=ignore_index, **options)


def with_squared_option(mean_squared_error: Any, *args: Any, squared: bool, **options: Any) -> Any:
    return (mean_squared_error if squared else metrics.root_mean_squared_error)(*args, **options)


def x_and_y_by_name(plot: Any, *args: Any, **options: Any) -> Any:
    return plot(**dict(zip(("x", "y", "hue", "data"), args, strict=False)), **options)


def feature_names(step: Any, *args: Any, **options: Any) -> list[str]:
    return list(step.get_feature_names_out(*args, **options))


def imputer(missing_values: Any = "NaN", strategy: str = "mean", **dropped: Any) -> Any:
    return impute.SimpleImputer(missing_values=np.nan if missing_values == "NaN" else missing_values, strategy=strategy)


def resample(sampler: Any, X: Any, y: Any) -> Any:
    return sampler.fit_resample(X, y)


class ByLabelOrPosition:
    """`df.ix`, which took a whole number as a position unless the axis had such labels."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def __getitem__(self, key: Any) -> Any:
        return self._frame.loc[self._labels(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        rows, columns = self._labels(key)
        if isinstance(rows, slice) and rows == slice(None):  # A whole column also took the new values' type.
            self._frame[columns] = value
        else:
            self._frame.loc[rows, columns] = value

    def _labels(self, key: Any) -> tuple[Any, ...]:
        return tuple(map(_as_labels, key if isinstance(key, tuple) else (key, slice(None)), self._frame.axes))


def _as_labels(key: Any, axis: Any) -> Any:
    parts = [key.start, key.stop] if isinstance(key, slice) else np.ravel(key)
    are_positions = any(isinstance(part, Integral) for part in parts) and not pd.api.types.is_integer_dtype(axis)
    return axis[key] if are_positions else key
