"""Makes the loaders of scikit-learn and seaborn read an offered CSV file in place of downloading a table."""

import functools
import io
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from grader.execution.filenames import file_name
from grader.execution.kernel.colab.files import Files, not_offered
from grader.execution.kernel.probes.hooks import arguments_by_name, replace_everywhere, when_imported

# Each data set's target, and the columns that identify its file. File names do not: other public tables share them.
_BY_COLUMNS = {
    "california_housing": ("MedHouseVal", "MedInc HouseAge AveRooms AveBedrms Population AveOccup Latitude Longitude"),
    "boston": ("MEDV", "CRIM ZN INDUS CHAS NOX RM AGE DIS RAD TAX PTRATIO B LSTAT"),
}
_FETCHERS = ("fetch_california_housing", "fetch_covtype", "fetch_kddcup99", "fetch_openml")
_MOST_CLASSES = 10
_USUAL_TARGETS = ("class", "target")


class Fetchers:
    def __init__(self, files: Files, target: Callable[[], str]) -> None:
        """`target` returns the name of the assignment's target column."""
        self._files, self._target = files, target

    def install(self) -> None:
        when_imported("sklearn.datasets", self._replace_fetchers)
        when_imported("seaborn", self._wrap_load_dataset)

    def _wrap_load_dataset(self, seaborn: ModuleType) -> None:
        load = seaborn.load_dataset

        @functools.wraps(load)
        def load_dataset(name: str, cache: bool = True, data_home: object = None, **options: Any) -> Any:
            if isinstance(name, str):
                self._path_of(f"{name}.csv")
            return load(name, **options)  # Its cache is the folder of the offered files.

        replace_everywhere(load, load_dataset)

    def load_boston(self, return_X_y: bool = False) -> Any:
        """Imitate `load_boston`, which scikit-learn has removed."""
        bunch = self._by_columns("boston")
        bunch.feature_names = np.array(bunch.feature_names)
        return _as_asked(bunch, as_frame=False, return_X_y=return_X_y)

    def _replace_fetchers(self, datasets: ModuleType) -> None:
        for name in _FETCHERS:
            replace_everywhere(getattr(datasets, name), self._offline(getattr(datasets, name)))

    def _offline(self, fetch: Any) -> Any:
        @functools.wraps(fetch)
        def wrapper(*args: Any, **options: Any) -> Any:
            given, name = arguments_by_name(fetch, args, options), fetch.__name__.removeprefix("fetch_")
            if name in _BY_COLUMNS:
                bunch = self._by_columns(name)
            else:
                bunch = self._by_name(given.get("name") or given.get("data_id") or name, given)
            return _as_asked(bunch, as_frame=given["as_frame"], return_X_y=given["return_X_y"])

        return wrapper

    def _by_columns(self, name: str) -> Bunch:
        target, features = _BY_COLUMNS[name][0], _BY_COLUMNS[name][1].split()
        for path in (path for path in self._files.offered if path.casefold().endswith(".csv")):
            header = re.findall(r"\w+", self._files.content_of(path).partition(b"\n")[0].decode(errors="replace"))
            if {name.casefold() for name in features} < set(map(str.casefold, header)):
                table = self._table(file_name(path)).rename(columns=str.casefold)
                own_target = target.casefold() if target.casefold() in table else table.columns[-1]
                table = table[[*map(str.casefold, features), own_target]].set_axis([*features, target], axis=1)
                return _bunch(table.astype(float), target)
        raise not_offered(f"{name}.csv")

    def _by_name(self, name: object, given: dict[str, Any]) -> Bunch:
        table, target = self._table(f"{name}.csv"), given.get("target_column", "default-target")
        if target == "default-target":
            by_name = {str(column).casefold(): column for column in table}
            named = (by_name.get(name) for name in (self._target().casefold(), *_USUAL_TARGETS))
            target = next(filter(None, named), table.columns[-1])
        if "target_column" in given and isinstance(target, str) and target in table and _are_class_codes(table[target]):
            table[target] = table[target].astype(str)  # OpenML's classes are words, even where they look like numbers.
        return _bunch(table.astype(dict.fromkeys(table.select_dtypes(object), "category")), target)

    def _table(self, name: str) -> pd.DataFrame:
        content = self._files.content_of(self._path_of(name))
        separator = max(b",;\t", key=content.partition(b"\n")[0].count)
        table = pd.read_csv(io.BytesIO(content), sep=chr(separator), na_values="?", float_precision="round_trip")
        return table.drop(columns="Unnamed: 0", errors="ignore")

    def _path_of(self, name: str) -> str:
        if path := self._files.download(name):
            return path
        raise not_offered(name)


def _are_class_codes(column: "pd.Series[Any]") -> bool:
    return bool(column.dtype.kind == "i" and column.nunique() <= _MOST_CLASSES)


def _as_asked(bunch: Bunch, *, as_frame: object, return_X_y: bool) -> Any:
    if not as_frame:
        target = None if bunch.target is None else bunch.target.to_numpy()
        bunch.update(data=bunch.data.to_numpy(), target=target, frame=None)
    return (bunch.data, bunch.target) if return_X_y else bunch


def _bunch(table: pd.DataFrame, target: str | list[str] | None) -> Bunch:
    targets = [target] if isinstance(target, str) else target or []
    data = table.drop(columns=targets)
    return Bunch(
        data=data, target=table[target] if targets else None, frame=table, feature_names=list(data.columns),
        target_names=targets, DESCR="(The description is not available during grading.)", details={}, categories=None,
    )  # fmt: skip
