"""Answers the loaders of scikit-learn and seaborn that would download a table, from an offered CSV file."""

import functools
import inspect
import io
from collections.abc import Callable
from types import ModuleType
from typing import Any

import pandas as pd
from sklearn.utils import Bunch

from grader.execution.filenames import file_name
from grader.execution.kernel.files import Files, not_offered
from grader.execution.kernel.hooks import replace_everywhere, when_imported

_CALIFORNIA = ["MedInc", "HouseAge", "AveRooms", "AveBedrms", "Population", "AveOccup", "Latitude", "Longitude"]
# Each function's target. Its file is named after it, as in california_housing.csv.
_TARGETS = {"fetch_california_housing": "MedHouseVal", "fetch_covtype": "Cover_Type", "fetch_kddcup99": "labels"}
_USUAL_TARGETS = ("class", "target")


class Fetchers:
    def __init__(self, files: Files, target: Callable[[], str]) -> None:
        """`target` gives the name of the assignment's."""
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

    def _replace_fetchers(self, datasets: ModuleType) -> None:
        for name in (*_TARGETS, "fetch_openml"):
            replace_everywhere(getattr(datasets, name), self._offline(getattr(datasets, name)))

    def _offline(self, fetch: Any) -> Any:
        @functools.wraps(fetch)
        def wrapper(*args: Any, **options: Any) -> Any:
            call = inspect.signature(fetch).bind(*args, **options)
            call.apply_defaults()
            given = call.arguments
            bunch = self._from_openml(given) if fetch.__name__ == "fetch_openml" else self._known(fetch.__name__)
            if not given["as_frame"]:
                target = None if bunch.target is None else bunch.target.to_numpy()
                bunch.update(data=bunch.data.to_numpy(), target=target, frame=None)
            return (bunch.data, bunch.target) if given["return_X_y"] else bunch

        return wrapper

    def _known(self, function: str) -> Bunch:
        name, target = f"{function.removeprefix('fetch_')}.csv", _TARGETS[function]
        if function != "fetch_california_housing":
            table = self._table(name)
            return _bunch(table, target if target in table else table.columns[-1])
        # Other public tables go by this name, so the columns decide.
        files = [path for path in self._files.offered if path.casefold().endswith(".csv")]
        path = next((path for path in files if self._has_columns(path, _CALIFORNIA)), None)
        if path is None:
            raise not_offered(name)
        table = self._table(file_name(path))
        own_target = next(
            column for column in (target, *table.columns[::-1]) if column in table.drop(columns=_CALIFORNIA)
        )
        return _bunch(table[_CALIFORNIA].assign(**{target: table[own_target]}).astype(float), target)

    def _has_columns(self, path: str, names: list[str]) -> bool:
        header = self._files.content_of(path).partition(b"\n")[0]
        return all(name.encode() in header for name in names)

    def _from_openml(self, given: dict[str, Any]) -> Bunch:
        table, target = self._table(f"{given['name'] or given['data_id']}.csv"), given["target_column"]
        if target == "default-target":
            by_name = {str(column).casefold(): column for column in table}
            named = (by_name.get(name) for name in (self._target().casefold(), *_USUAL_TARGETS))
            target = next(filter(None, named), table.columns[-1])
        return _bunch(table.astype(dict.fromkeys(table.select_dtypes(object), "category")), target)

    def _table(self, name: str) -> pd.DataFrame:
        content = io.BytesIO(self._files.content_of(self._path_of(name)))
        table = pd.read_csv(content, na_values="?", float_precision="round_trip")
        return table.drop(columns="Unnamed: 0", errors="ignore")

    def _path_of(self, name: str) -> str:
        if path := self._files.download(name):
            return path
        raise not_offered(name)


def _bunch(table: pd.DataFrame, target: str | list[str] | None) -> Bunch:
    targets = [target] if isinstance(target, str) else target or []
    data = table.drop(columns=targets)
    return Bunch(
        data=data, target=table[target] if targets else None, frame=table, feature_names=list(data.columns),
        target_names=targets, DESCR="(The description is not available during grading.)", details={}, categories=None,
    )  # fmt: skip
