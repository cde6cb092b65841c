"""Records the steps that learn from the data before a model does: scalers, imputers, selectors and searches."""

import functools
from types import ModuleType
from typing import Any

from sklearn import decomposition, feature_selection, impute, preprocessing
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer

from grader.execution.kernel import compat
from grader.execution.kernel.probes.hooks import guarded, observed, when_imported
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
    (TfidfVectorizer, "fit", "other"),
    (TfidfVectorizer, "fit_transform", "other"),
    (TfidfTransformer, "fit", "other"),
    (compat.search_base(), "fit", "search"),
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
            if "under_sampling" in type(sampler).__module__:
                self.recorder.undersampled.add(len(result[1]))
            elif type(sampler).__name__ != "RandomOverSampler" and len(result[1]) != len(y):
                self.recorder.oversampled.add(len(result[1]))
            guarded("fit_resample", lambda: self.recorder.arguments.resampled(X, y, result, sampler))
            return result

        base.BaseSampler.fit_resample = wrapper

    def _fitted(self, kind: str, call: dict[str, Any], result: Any) -> None:
        step, X = list(call.values())[:2]
        self.recorder.preparation(kind, step, X)
