"""Stands in for packages that this machine lacks, so that a tree in the same loop or function is still fitted.

Only packages that compare or show are stood in for. One that prepares data, such as polars, would change the tree.
"""

import sys
from collections.abc import Callable, Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

_PACKAGES = frozenset(
    """catboost lightgbm xgboost statsmodels
    altair bokeh dtreeviz folium missingno mlxtend plotly plotnine shap tabulate wordcloud yellowbrick""".split()  # noqa: SIM905
)

OnUse = Callable[[str], None]
"""A callback that gets the package's name whenever the notebook relies on a stand-in."""


class MissingPackages(MetaPathFinder, Loader):
    """Imports stand-ins. It goes last in `sys.meta_path`, so it is asked only for what is not installed."""

    def __init__(self, on_use: OnUse) -> None:
        self._on_use = on_use
        self._stood_in: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in _PACKAGES and _is_the_notebook_importing():
            self._stood_in.add(name)
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in self._stood_in else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        package, on_use = spec.name.partition(".")[0], self._on_use

        class Module(ModuleType):
            def __getattr__(self, name: str) -> Any:
                if name.startswith("_") and name != "__version__":
                    raise AttributeError(name)
                on_use(package)
                return _member(name, package, on_use)

        on_use(package)
        return Module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def _is_the_notebook_importing() -> bool:
    """Return whether the import comes from the notebook's own code.

    A library that only tests whether a package is installed must not get a stand-in.
    """
    frame: FrameType | None = sys._getframe(2)
    while frame and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None and frame.f_globals.get("__name__") == "__main__"


def _member(name: str, package: str, on_use: OnUse) -> Any:
    if name.endswith(("Classifier", "Regressor")):
        kind = ClassifierMixin if name.endswith("Classifier") else RegressorMixin
        return type(name, (kind, StandInModel), {"note_use": staticmethod(lambda: on_use(package))})
    return _Anything(name, package, on_use)


class StandInModel(BaseEstimator):  # type: ignore[misc]
    """An estimator that takes any settings, and predicts the same value for every row."""

    note_use: Callable[[], None]

    def __init__(self, **settings: Any) -> None:
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self._settings)

    def set_params(self, **settings: Any) -> Self:
        self._settings.update(settings)
        return self

    def fit(self, X: Any, y: Any, *args: Any, **options: Any) -> Self:
        self.note_use()
        self.classes_ = np.unique(y)
        self.feature_importances_ = np.zeros(np.shape(X)[1])
        return self

    def predict(self, X: Any) -> Any:
        self.note_use()
        return np.full(np.shape(X)[0], self.classes_[0])

    def predict_proba(self, X: Any) -> Any:
        return np.full((np.shape(X)[0], len(self.classes_)), 1 / len(self.classes_))


class _Anything:
    """An object that can be called, indexed and added to, and does nothing."""

    def __init__(self, name: str, package: str, on_use: OnUse) -> None:
        self._name, self._package, self._on_use = name, package, on_use

    def __getattr__(self, name: str) -> "_Anything":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Anything(name, self._package, self._on_use)

    def __call__(self, *args: object, **options: object) -> "_Anything":
        self._on_use(self._package)
        if self._name.startswith("fit") and args:  # It may wrap a tree, which would silently stay unfitted.
            raise ModuleNotFoundError(f"No module named {self._package!r}", name=self._package)
        return self

    def __getitem__(self, key: object) -> "_Anything":
        return self

    __add__ = __and__ = __or__ = __getitem__

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __format__(self, specification: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return f"({self._package} is not on the grading machine)"
