"""Records the notebook's calls to scikit-learn's metrics, with their arguments and results."""

import functools
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.mixture import GaussianMixture
from sklearn.utils.multiclass import unique_labels

from grader.execution.job import MODEL_ROWS
from grader.execution.kernel import compat
from grader.execution.kernel.probes.hooks import observed, replace_everywhere
from grader.execution.kernel.probes.plain_models import label_text, labels_of
from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.provenance.sources import UNKNOWN, Provenance, has, without

_RATES = ("precision", "recall", "f1")
_OTHER_METRICS = (
    "roc_auc_score", "auc", "balanced_accuracy_score", "log_loss", "average_precision_score", "matthews_corrcoef",
    "cohen_kappa_score", "explained_variance_score", "median_absolute_error", "mean_absolute_percentage_error",
    "mean_squared_log_error", "adjusted_rand_score", "normalized_mutual_info_score", "calinski_harabasz_score",
    "davies_bouldin_score",
)  # fmt: skip
_MOST_SCORES = 300


class MetricProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def install(self) -> None:
        observers: dict[Any, Any] = {
            metrics.accuracy_score: self._accuracy,
            metrics.precision_score: functools.partial(self._rate, "precision"),
            metrics.recall_score: functools.partial(self._rate, "recall"),
            metrics.f1_score: functools.partial(self._rate, "f1"),
            metrics.precision_recall_fscore_support: self._all_rates,
            metrics.classification_report: self._report,
            metrics.confusion_matrix: self._matrix,
            metrics.r2_score: functools.partial(self._regression, "r2"),
            metrics.mean_squared_error: functools.partial(self._regression, "mse"),
            metrics.root_mean_squared_error: functools.partial(self._regression, "rmse"),
            metrics.mean_absolute_error: functools.partial(self._regression, "mae"),
            metrics.silhouette_score: self._silhouette,
            metrics.roc_curve: self._ranking,
            pd.crosstab: self._crosstab,
        }
        for name in _OTHER_METRICS:
            observers[getattr(metrics, name)] = functools.partial(self._other_score, name)
        for name in ("aic", "bic"):
            method = getattr(GaussianMixture, name)
            setattr(GaussianMixture, name, observed(method, functools.partial(self._other_score, name)))
        watched = {function: observed(function, observer) for function, observer in observers.items()}
        for function, replacement in watched.items():
            replace_everywhere(function, replacement)
        compat.replace_in_scorers(watched)

    def _send(self, name: str, call: dict[str, Any], result: Any, **fields: Any) -> None:
        first, second = call["y_true"], call["y_pred"]
        if call.get("sample_weight") is not None or len(first) > MODEL_ROWS:
            send_other_scores(self.recorder, result)
        elif self.recorder.has_room():
            sides = self._side("first", first) | self._side("second", second)
            values = np.ravel(result).astype(float).tolist()
            fields |= {"name": name, "values": values, "site": self.recorder.site(), **sides}
            self.recorder.metric("metric", fields, [] if name == "crosstab" else values, first, second)

    def _side(self, side: str, values: Any) -> dict[str, Any]:
        column = values.name if isinstance(values, pd.Series) else None
        return {
            side: labels_of(values),
            f"{side}_from": self.recorder.predictions.of(values),
            f"{side}_name": "" if column is None else str(column)[:80],
            f"{side}_is_target": bool(self.recorder.targets.of(values)),
        }

    def _accuracy(self, call: dict[str, Any], result: Any) -> None:
        self._send("accuracy", call, result if call["normalize"] else result / len(call["y_true"]))

    def _rate(self, name: str, call: dict[str, Any], result: Any) -> None:
        average = call["average"]
        if _is_multilabel(call) or (average not in (None, "binary") and call["labels"] is not None):
            send_other_scores(self.recorder, result)
        elif average == "binary":
            self._send(name, call, result, labels=[label_text(call["pos_label"])])
        elif average is None:
            self._send(name, call, result, labels=_labels(call), class_names=_class_names(call))
        else:
            self._send(name, call, result, average=average)

    def _all_rates(self, call: dict[str, Any], result: Any) -> None:
        for name, values in zip(_RATES if call.get("beta", 1) == 1 else _RATES[:2], result, strict=False):
            self._rate(name, call, values)

    def _report(self, call: dict[str, Any], result: Any) -> None:
        pair = call["y_true"], call["y_pred"]
        self._send("accuracy", call, metrics.accuracy_score(*pair))
        rates = metrics.precision_recall_fscore_support(*pair, labels=call["labels"])
        self._all_rates(call | {"average": None}, rates)

    def _matrix(self, call: dict[str, Any], result: Any) -> None:
        if call["normalize"]:
            result = metrics.confusion_matrix(call["y_true"], call["y_pred"], labels=call["labels"])
        self._send("confusion_matrix", call, result, labels=_labels(call))

    def _crosstab(self, call: dict[str, Any], result: Any) -> None:
        pair = {"y_true": call["index"], "y_pred": call["columns"]}
        shapes = {np.shape(side) for side in pair.values() if not isinstance(side, list) or np.isscalar(side[0])}
        if call["values"] is None and shapes == {(len(call["index"]),)} == {(len(call["columns"]),)}:
            self._send("crosstab", pair, 0)

    def _regression(self, name: str, call: dict[str, Any], result: Any) -> None:
        first, second = call["y_true"], call["y_pred"]
        is_plain = call["sample_weight"] is None and np.size(first) == len(first) <= MODEL_ROWS
        if is_plain and self.recorder.has_room():
            fields = {"name": name, "value": float(np.ravel(result)[0]), "site": self.recorder.site()}
            for side, values in (("first", first), ("second", second)):
                fields[side] = np.ravel(values).astype(float).tolist()
                fields[f"{side}_from"] = self.recorder.predictions.of(values)
            sources = without((self.recorder.tracer.known(second) or Provenance()).sources, "typed", "rounded")
            if len(sources) == 1 and has(sources, "prediction"):
                fields["second_made_from"] = next(iter(sources)).key
            self.recorder.metric("score", fields, np.ravel(result)[:1].tolist(), first, second)
        else:
            send_other_scores(self.recorder, result, name="r2" if name == "r2" else "")

    def _silhouette(self, call: dict[str, Any], result: Any) -> None:
        if len(call["labels"]) <= MODEL_ROWS and self.recorder.has_room():
            clusters = np.unique(np.ravel(call["labels"]), return_inverse=True)[1].tolist()
            fields = {"name": "silhouette", "first": [], "second": clusters, "value": float(result)}
            self.recorder.metric("score", fields | {"site": self.recorder.site()}, [float(result)])

    def _ranking(self, call: dict[str, Any], result: Any) -> None:
        scores = call.get("y_score", ())
        if self.recorder.predictions.of(scores) and len(np.unique(scores)) <= 2:
            self.recorder.channel.note("ranked-classes", line=self.recorder.site().get("line", ""))

    def _other_score(self, function: str, call: dict[str, Any], result: Any) -> None:
        self._ranking(call, result)
        name = "auc" if function.endswith(("auc", "auc_score")) else ""
        send_other_scores(self.recorder, result, name=name, function=function if np.ndim(result) == 0 else "")


def send_other_scores(recorder: Recorder, *groups: Any, **fields: str) -> Provenance:
    arrays = [np.ravel(group) for group in groups if np.asarray(group).dtype.kind in "fi"]
    values = [float(value) for array in arrays for value in (array.mean(), *array[:_MOST_SCORES])]
    return (
        recorder.metric("other-scores", {"values": values, **fields}, values)
        if recorder.has_room()
        else Provenance(UNKNOWN)
    )


def _is_multilabel(call: dict[str, Any]) -> bool:
    return np.shape(call["y_true"])[1:] not in ((), (1,))


def _labels(call: dict[str, Any]) -> list[str]:
    return labels_of(unique_labels(call["y_true"], call["y_pred"]) if call["labels"] is None else call["labels"])


def _class_names(call: dict[str, Any]) -> list[str]:
    names = call.get("target_names")
    return [] if names is None else [str(name)[:80] for name in names]
