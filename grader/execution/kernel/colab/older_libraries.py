"""Lets calls that libraries have since dropped work as they did, in a cell that ran cleanly when it was saved.

Such a call would cost nothing anyway. These are the ones that often stand between the data and a model, a metric or
a drawing, which would then wait for the instructor.
"""

import contextlib
import functools
import importlib
import inspect
import io
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy
from sklearn import metrics, model_selection, preprocessing
from sklearn.base import TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer

from grader.execution.job import Job
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab import old_calls
from grader.execution.kernel.colab.fetchers import Fetchers
from grader.execution.kernel.colab.google_colab import stand_in_module
from grader.execution.kernel.probes.hooks import replace_everywhere, when_imported
from grader.execution.kernel.provenance.call_sites import source_line

_STATISTICS = ("corr", "cov", "mean", "median", "std", "var", "skew", "kurt", "quantile")
_XY_PLOTS = ("scatterplot", "lineplot", "barplot", "countplot", "boxplot", "regplot", "lmplot")
_TREES = r"\w*(?:Tree|Trees|Forest|Boosting)"
# Each row: a pattern of estimators' names, an old setting, its value (None for any), and today's name or settings.
_SETTINGS: tuple[tuple[str, str, Any, dict[str, Any] | str], ...] = (
    ("OneHotEncoder", "sparse", None, "sparse_output"),
    (r"(?:AdaBoost|Bagging)\w+", "base_estimator", None, "estimator"),
    ("AdaBoostClassifier", "algorithm", "SAMME.R", {}),
    ("AgglomerativeClustering", "affinity", None, "metric"),
    ("LinearRegression", "normalize", None, {}),
    ("KMeans", "n_jobs", None, {}),
    ("KMeans", "precompute_distances", None, {}),
    ("KMeans", "algorithm", "auto", {"algorithm": "lloyd"}),
    ("KMeans", "algorithm", "full", {"algorithm": "lloyd"}),
    ("LogisticRegression", "penalty", "none", {"penalty": None}),
    (rf"{_TREES}\w+", "presort", None, {}),
    (rf"{_TREES}\w+", "min_impurity_split", None, {}),
    (f"{_TREES}Classifier", "max_features", "auto", {"max_features": "sqrt"}),
    (f"{_TREES}Regressor", "max_features", "auto", {"max_features": None}),
    (f"{_TREES}Regressor", "criterion", "mse", {"criterion": "squared_error"}),
    (f"{_TREES}Regressor", "criterion", "mae", {"criterion": "absolute_error"}),
)
_ESTIMATOR_MODULES = ("preprocessing", "tree", "ensemble", "linear_model", "cluster")

Retry = Callable[..., Any]
"""A function that imitates an old call, given today's function and the call's arguments."""


class OlderLibraries:
    def __init__(self, channel: Channel, fetchers: Fetchers) -> None:
        self._channel, self._fetchers = channel, fetchers
        self._job, self._code = Job([]), ""

    def begin(self, job: Job) -> None:
        """Restore the rarer calls for one job, each only if a cell that ran cleanly mentions it."""
        self._job = job
        self._code = "\n".join(source for number, source in job.cells if job.saved_run(number).was_clean)
        self._restore_scikit_learn()
        if "_bad_lines" in self._code:
            self._retry(pd, "read_csv", old_calls.skipping_bad_lines, "error_bad_lines=False", "on_bad_lines='skip'")
        if "fit_sample" in self._code:
            when_imported("imblearn.base", self._restore_samplers)
        if ".ix[" in self._code:
            self._attribute(
                pd.DataFrame, "ix", old_calls.ByLabelOrPosition, ".ix[…]", ".loc[…] / .iloc[…]", is_a_method=False
            )
        if "seaborn" in self._code:
            when_imported("seaborn", self._restore_seaborn)
        if any(setting in self._code for _, setting, _, _ in _SETTINGS):
            for name in _ESTIMATOR_MODULES:
                when_imported(f"sklearn.{name}", self._restore_settings)

    def install(self) -> None:
        """Restore the common NumPy and pandas calls.

        This runs in the warm process: changing a class in each notebook's process would empty Python's caches for it.
        """
        for name, value in {"int": int, "float": float, "object": object, "NaN": np.nan, "NAN": np.nan}.items():
            self._attribute(np, name, value, f"np.{name}", "np.nan" if name.casefold() == "nan" else name)
        for name in _STATISTICS:
            for owner in (pd.DataFrame, DataFrameGroupBy):
                self._retry(owner, name, old_calls.only_numbers, f"df.{name}()", f"df.{name}(numeric_only=True)")
        self._retry(pd.DataFrame, "drop", old_calls.second_is_the_axis, "df.drop(name, 1)", "df.drop(columns=name)")
        self._retry(pd, "concat", old_calls.second_is_the_axis, "pd.concat(tables, 1)", "pd.concat(tables, axis=1)")
        for owner in (pd.DataFrame, pd.Series):
            self._attribute(owner, "append", old_calls.append, f"{owner.__name__}.append", "pd.concat")
            self._attribute(owner, "iteritems", owner.items, ".iteritems()", ".items()")
            self._attribute(owner, "as_matrix", owner.to_numpy, ".as_matrix()", ".to_numpy()")

    def _restore_scikit_learn(self) -> None:
        if "squared=" in self._code.replace(" ", ""):
            self._retry(
                metrics, "mean_squared_error", old_calls.with_squared_option, "squared=False", "root_mean_squared_error"
            )
        for folds in (model_selection.KFold, model_selection.StratifiedKFold) if "KFold" in self._code else ():
            name = folds.__name__
            self._retry(
                folds,
                "__init__",
                old_calls.without_a_seed,
                f"{name}(random_state=…)",
                f"{name}(shuffle=True, random_state=…)",
            )
        if "get_feature_names(" in self._code:
            for owner in (TransformerMixin, CountVectorizer):
                self._attribute(
                    owner,
                    "get_feature_names",
                    old_calls.feature_names,
                    "get_feature_names()",
                    "get_feature_names_out()",
                )
        if re.search(r"\bImputer\b", self._code):
            self._attribute(preprocessing, "Imputer", old_calls.imputer, "Imputer", "SimpleImputer")
        if "load_boston" in self._code:
            datasets = importlib.import_module("sklearn.datasets")
            self._attribute(datasets, "load_boston", self._fetchers.load_boston, "load_boston", "pd.read_csv")
        displays = {"plot_confusion_matrix": metrics.ConfusionMatrixDisplay, "plot_roc_curve": metrics.RocCurveDisplay}
        for name, display in displays.items() if "plot_" in self._code else ():
            self._attribute(metrics, name, display.from_estimator, name, f"{display.__name__}.from_estimator")
        if "sklearn.externals" in self._code:
            externals = importlib.import_module("sklearn.externals")
            self._attribute(externals, "joblib", sys.modules["joblib"], "sklearn.externals.joblib", "import joblib")
            self._module("sklearn.externals.six", io, "io.StringIO")
        for name in ("cross_validation", "grid_search"):
            self._module(f"sklearn.{name}", model_selection, "sklearn.model_selection")

    def _restore_samplers(self, base: ModuleType) -> None:
        self._attribute(base.BaseSampler, "fit_sample", old_calls.resample, "fit_sample()", "fit_resample()")

    def _restore_seaborn(self, seaborn: ModuleType) -> None:
        for name in (name for name in _XY_PLOTS if name in self._code):
            self._retry(seaborn, name, old_calls.x_and_y_by_name, f"sns.{name}('name', …)", f"sns.{name}(x='name', …)")

    def _restore_settings(self, module: ModuleType) -> None:
        mentioned = [entry for entry in _SETTINGS if entry[1] in self._code and str(entry[2] or "") in self._code]
        for name in module.__all__ if mentioned else ():
            if entries := [entry for entry in mentioned if name in self._code and re.fullmatch(entry[0], name)]:
                self._translate_settings(getattr(module, name), entries)

    def _translate_settings(self, estimator: Any, entries: list[Any]) -> None:
        initialise = estimator.__init__

        @functools.wraps(initialise)
        def wrapper(*args: Any, **settings: Any) -> None:
            for _, name, value, today in entries:
                if name in settings and (
                    value is None or (isinstance(settings[name], str) and settings[name] == value)
                ):
                    new = {today: settings[name]} if isinstance(today, str) else today
                    old_call, new_call = (_as_a_call(estimator, it) for it in ({name: settings[name]}, new))
                    if self._is_allowed(old_call, new_call):
                        settings = {key: own for key, own in settings.items() if key != name} | new
            initialise(*args, **settings)

        estimator.__init__ = wrapper

    def _retry(self, owner: Any, name: str, retry: Retry, old: str, new: str) -> None:
        """Wrap `owner.name` so that a call which raises TypeError or ValueError is tried again with `retry`.

        If that fails too, the first error is raised.
        """
        if not hasattr(owner, name):
            return
        function = getattr(owner, name)

        @functools.wraps(function)
        def wrapper(*args: Any, **options: Any) -> Any:
            try:
                return function(*args, **options)
            except (TypeError, ValueError):
                with contextlib.suppress(Exception):
                    if self._is_a_clean_cells_call(sys._getframe(1)):
                        result = retry(function, *args, **options)
                        self._note(sys._getframe(1), old, new)
                        return result
                raise

        setattr(owner, name, wrapper)
        if inspect.ismodule(owner):  # Pickling looks for a function in the module that defined it.
            replace_everywhere(function, wrapper)

    def _attribute(self, owner: Any, name: str, value: Any, old: str, new: str, *, is_a_method: bool = True) -> None:
        usual = vars(owner).get("__getattr__")

        def of_a_module(asked: str) -> Any:
            if asked == name and self._is_allowed(old, new):
                return value
            if usual:
                return usual(asked)
            raise AttributeError(f"module {owner.__name__!r} has no attribute {asked!r}")

        def of_a_table(table: Any) -> Any:
            if not self._is_allowed(old, new):
                raise AttributeError(name)  # pandas then looks for a column, and words the error itself.
            return functools.partial(value, table) if is_a_method else value(table)

        if inspect.ismodule(owner):
            vars(owner)["__getattr__"] = of_a_module
        else:
            setattr(owner, name, property(of_a_table))

    def _module(self, name: str, successor: ModuleType, new: str) -> None:
        package, _, own_name = name.rpartition(".")
        if own_name in self._code and re.search(rf"{package}(?:\.| import .*\b){own_name}\b", self._code):

            def member(asked: str) -> Any:
                if asked.startswith("__") or not self._is_allowed(name, new):
                    raise AttributeError(asked)
                return getattr(successor, asked)

            setattr(sys.modules[package], own_name, stand_in_module(name, {}))
            vars(sys.modules[name])["__getattr__"] = member

    def _is_allowed(self, old: str, new: str) -> bool:
        """Return whether the notebook itself uses the old call, in a cell that ran cleanly when saved.

        An import counts as a use. An allowed use is also reported on the channel.
        """
        frame = sys._getframe(1)
        while (frame.f_globals is globals() or "importlib" in frame.f_code.co_filename) and frame.f_back:
            frame = frame.f_back
        if is_allowed := self._is_a_clean_cells_call(frame):
            self._note(frame, old, new)
        return is_allowed

    def _is_a_clean_cells_call(self, caller: Any) -> bool:
        return caller.f_globals.get("__name__") == "__main__" and self._job.saved_run(self._channel.cell).was_clean

    def _note(self, caller: Any, old: str, new: str) -> None:
        line = source_line(caller.f_code.co_filename, caller.f_lineno)
        self._channel.note("older-library", old, replacement=new, line=line)


def _as_a_call(estimator: type, settings: dict[str, Any]) -> str:
    values = (repr(value) if isinstance(value, str | None) else "…" for value in settings.values())
    return f"{estimator.__name__}({', '.join(map('='.join, zip(settings, values, strict=True)))})"
