"""Records cross-validated scores, with the model that they describe."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn import model_selection
from sklearn.base import is_classifier
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

from grader.execution.kernel import compat
from grader.execution.kernel.probes.hooks import observed, replace_everywhere
from grader.execution.kernel.probes.metrics import send_other_scores
from grader.execution.kernel.probes.models import ModelProbe
from grader.execution.kernel.probes.plain_models import final_model, model_fields, plain, problem_of
from grader.execution.kernel.probes.recorder import Recorder

_NAMES = {
    "roc_auc": "auc",
    "neg_mean_squared_error": "mse",
    "neg_root_mean_squared_error": "rmse",
    "neg_mean_absolute_error": "mae",
}
_MOST_TRIALS = 2000
_OWN_SCORES = {"classification": "accuracy", "regression": "r2", "clustering": "score"}


class CrossValidationProbe:
    def __init__(self, recorder: Recorder, models: ModelProbe) -> None:
        self.recorder, self._models = recorder, models
        self._last_fit: list[tuple[Any, ...]] = []
        self._records_sweeps = False

    def install(self) -> None:
        observers = {
            model_selection.cross_val_score: self._scores,
            model_selection.cross_validate: self._several_scores,
            model_selection.cross_val_predict: self._predictions,
        }
        for function, observer in observers.items():
            replace_everywhere(function, observed(self._keeping_the_last_fit(function), observer))
        search = compat.search_base()
        search.fit = observed(search.fit, self._search, hides_inner_calls=False)

    def record_sweeps(self) -> None:
        """From now on, also every setting that a search or a curve tries."""
        self._records_sweeps = True
        for function in (model_selection.validation_curve, model_selection.learning_curve):
            replace_everywhere(function, observed(self._keeping_the_last_fit(function), self._curve))

    def _keeping_the_last_fit(self, function: Any) -> Any:
        """Only that fit shows what a pipeline finally gives its model."""

        @functools.wraps(function)
        def wrapper(*args: Any, **options: Any) -> Any:
            outside = self._models.inner_fits
            self._models.inner_fits = self._last_fit = outside if outside is not None else []
            try:
                return function(*args, **options)
            finally:
                self._models.inner_fits = outside

        return wrapper

    def _scores(self, call: dict[str, Any], scores: Any) -> None:
        scoring = call["scoring"]
        send_other_scores(self.recorder, scores, name={"r2": "r2", "roc_auc": "auc"}.get(str(scoring), ""))
        self._send_folds(call, [(scoring, scores)])

    def _several_scores(self, call: dict[str, Any], result: Any) -> None:
        send_other_scores(self.recorder, *result.values())
        tests = {key.removeprefix("test_"): scores for key, scores in result.items() if key.startswith("test_")}
        scored = [(_scoring_named(key, call["scoring"]), scores) for key, scores in tests.items()]
        if fitted := self._send_folds(call, scored):
            for key in (key for key in tests if f"train_{key}" in result):
                scoring = _scoring_named(key, call["scoring"])
                self._send_sweep(*fitted, scoring, [({}, tests[key], result[f"train_{key}"])])

    def _curve(self, call: dict[str, Any], result: Any) -> None:
        name, values = call.get("param_name", "rows"), call["param_range"] if "param_range" in call else result[0]
        training, tests = result[:2] if "param_range" in call else result[1:3]
        send_other_scores(self.recorder, tests.mean(axis=1))
        if fitted := self._send_folds(call, [(call["scoring"], tests[-1])]):
            trials = zip(({name: value} for value in values), tests, training, strict=True)
            self._send_sweep(*fitted, call["scoring"], trials)

    def _predictions(self, call: dict[str, Any], result: Any) -> None:
        if call["method"] == "predict":
            self.recorder.predictions.remember(result, 0)
            accuracy = np.mean(np.ravel(result) == np.ravel(call["y"]))
            send_other_scores(self.recorder, accuracy)
            pair = call["y"], result
            if is_classifier(call["estimator"]):
                self._send_folds(call, [("accuracy", [accuracy])], is_pooled=True)
            elif np.size(result) == len(result):
                scorers = {"r2": r2_score, "mse": mean_squared_error, "mae": mean_absolute_error}
                self._send_folds(call, [(name, [score(*pair)]) for name, score in scorers.items()], is_pooled=True)

    def _search(self, call: dict[str, Any], search: Any) -> None:
        results = search.cv_results_
        means = [scores for key, scores in results.items() if key.startswith("mean_test")]
        scored = send_other_scores(self.recorder, *(np.unique(scores)[::-1] for scores in means))
        self.recorder.tracer.remember(search, scored)
        if hasattr(search, "best_estimator_") and (fit := self.recorder.fit_id(final_model(search))):
            for key in (key.removeprefix("mean_test_") for key in results if key.startswith("mean_test_")):
                scores = [results[f"split{fold}_test_{key}"][search.best_index_] for fold in range(search.n_splits_)]
                self._send(fit, final_model(search), _scoring_named(key, search.scoring), scores)
                tests, training = (_by_trial(results, f"{side}_{key}", search.n_splits_) for side in ("test", "train"))
                trials = zip(results["params"], tests, training, strict=True)
                self._send_sweep(fit, final_model(search), _scoring_named(key, search.scoring), trials)

    def _send_folds(
        self, call: dict[str, Any], scored: list[tuple[Any, Any]], *, is_pooled: bool = False
    ) -> tuple[int, Any] | None:
        """Returns the last fold's fit and model."""
        if not self._last_fit or len(self._last_fit[0]) < 3 or problem_of(self._last_fit[0][0]) == "clustering":
            return None
        model, X, y = self._last_fit.pop()[:3]
        fields = model_fields(model) | {"in_fold": True, "stands_for_folds": True}
        fields |= self._rows_of_the_last_fold(call, len(y))
        if fit := self.recorder.fit_without_a_model(X, y, fields, (call["X"], call["y"])):
            for scoring, scores in scored:
                self._send(fit, model, scoring, scores, is_pooled=is_pooled)
        return (fit, model) if fit else None

    def _rows_of_the_last_fold(self, call: dict[str, Any], count: int) -> dict[str, Any]:
        fold, size = self._models.latest_fold, len(call["y"])
        if fold is None or len(fold) != count or max(fold) >= size:
            return {"row_hints": [], "entered_with": None}
        whole = self.recorder.arguments.row_fields(call["X"], call["y"])
        return whole | {"row_hints": [np.array(rows)[fold].tolist() for rows in whole["row_hints"] or [range(size)]]}

    def _send(self, fit: int, model: Any, scoring: Any, scores: Any, **fields: Any) -> None:
        name, sign = _name_and_sign(model, scoring)
        values = np.asarray(scores, float) * sign
        if np.isfinite(values).all() and self.recorder.has_room():
            self.recorder.channel.send("cross-validation", fit=fit, name=name, scores=values.tolist(), **fields)

    def _send_sweep(self, fit: int, model: Any, scoring: Any, tried: Iterable[tuple[Any, Any, Any]]) -> None:
        name, sign = _name_and_sign(model, scoring)
        trials = [
            {
                "settings": {key.rpartition("__")[2]: plain(value) for key, value in settings.items()},
                "scores": (sign * np.asarray(tests, float)).tolist(),
                "training_scores": (sign * np.asarray(training, float)).tolist(),
            }
            for settings, tests, training in (tried if self._records_sweeps else ())
            if np.isfinite(tests).all()
        ]
        if trials and self.recorder.has_room():
            self.recorder.channel.send("sweep", fit=fit, name=name, trials=trials[:_MOST_TRIALS])


def _name_and_sign(model: Any, scoring: Any) -> tuple[str, int]:
    name = _OWN_SCORES[problem_of(model)] if scoring is None else scoring if isinstance(scoring, str) else "score"
    return _NAMES.get(name, name), -1 if name.startswith("neg_") else 1


def _by_trial(results: dict[str, Any], key: str, folds: int) -> Any:
    """Each trial's score in every fold. A search keeps those of the training rows only on request."""
    columns = [results[name] for fold in range(folds) if (name := f"split{fold}_{key}") in results]
    return np.reshape(columns, (len(columns), len(results["params"]))).T


def _scoring_named(key: str, scoring: Any) -> Any:
    """The scoring behind a key of the results. It may be one, a list or a dictionary."""
    if isinstance(scoring, dict):
        return scoring[key]
    return scoring if key == "score" else key
