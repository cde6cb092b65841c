"""Records the steps that learn from the data before a model does: scalers, imputers, selectors and searches."""

import functools
from types import ModuleType
from typing import Any

from sklearn import decomposition, feature_selection, impute, preprocessing
from sklearn.model_selection._search import BaseSearchCV

from grader.execution.kernel.probes.hooks import observed, when_imported
from grader.execution.kernel.probes.recorder import Recorder

_SCALERS = ("StandardScaler", "MinMaxScaler", "RobustScaler", "MaxAbsScaler", "QuantileTransformer")
# Encoders are left out: the list of categories gives nothing away.
_STEPS = (
    *((getattr(preprocessing, name), "fit", "scaler") for name in _SCALERS),
    (preprocessing.KBinsDiscretizer, "fit", "other"),
    (impute.SimpleImputer, "fit", "other"),
    (impute.KNNImputer, "fit", "other"),
    (feature_selection.SelectKBest, "fit", "other"),
    (decomposition.PCA, "fit", "other"),
    (decomposition.PCA, "fit_transform", "other"),
    (BaseSearchCV, "fit", "search"),
)


class PreparationProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def install(self) -> None:
        for owner, method, kind in _STEPS:
            observer = functools.partial(self._fitted, kind)
            setattr(owner, method, observed(getattr(owner, method), observer, hides_inner_calls=False))
        when_imported("imblearn.base", self._watch_samplers)

    def _watch_samplers(self, base: ModuleType) -> None:
        resample = base.BaseSampler.fit_resample

        # Unlike `observed`, this also sees the folds of a cross-validation.
        @functools.wraps(resample)
        def wrapper(sampler: Any, X: Any, y: Any, **options: Any) -> Any:
            result = resample(sampler, X, y, **options)
            only_picks_rows = (
                "under_sampling" in type(sampler).__module__ or type(sampler).__name__ == "RandomOverSampler"
            )
            if not only_picks_rows and len(result[1]) != len(y):
                self.recorder.oversampled.add(len(result[1]))
            return result

        base.BaseSampler.fit_resample = wrapper

    def _fitted(self, kind: str, call: dict[str, Any], result: Any) -> None:
        self.recorder.preparation(kind, call["self"], call["X"])
