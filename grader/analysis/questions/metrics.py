"""Metrics of predictions, by their standard definitions. One that may mean several things has several values."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.reported.confusion import RATES, Confusion
from grader.analysis.reported.scores import regression_score

AT_A_THRESHOLD = ("accuracy", *RATES, "jaccard", "balanced_accuracy", "confusion_matrix")
OF_CLASSES = ("accuracy", "auc", *AT_A_THRESHOLD[1:-1], "average_precision", "log_loss", "confusion_matrix")
OF_NUMBERS = ("r2", "rmse", "mse", "mae", "mape", "rmsle", "explained_variance")
CURVES = ("roc_curve", "precision_recall_curve")
CLOUDS = ("predictions", "residuals")
_MOST_CLASSES = 100


@dataclass(frozen=True)
class Outcome:
    """True values and predictions, as text."""

    truth: list[str]
    predicted: list[str]
    probabilities: dict[str, list[float]]
    """By class."""

    def values(self, name: str) -> list[list[float]]:
        """A curve or a cloud is its x followed by its y."""
        try:
            with np.errstate(all="ignore"):
                found = list(self._of_numbers(name) if name in (*OF_NUMBERS, *CLOUDS) else self._of_classes(name))
        except ValueError:  # The labels are words, and the metric is one of numbers.
            return []
        return [values for values in found if math.isfinite(sum(values))]

    @cached_property
    def thresholds(self) -> tuple[float, float]:
        """The lowest and the highest that turn these probabilities into these classes. Any, where none does."""
        if len(self.probabilities) != 2:
            return 0, 1
        label, shares = list(self.probabilities.items())[-1]
        is_positive = np.array(self.predicted) == label
        low, high = np.max(shares, where=~is_positive, initial=0), np.min(shares, where=is_positive, initial=1)
        return (float(low), float(high)) if low <= high else (0, 1)

    @cached_property
    def _confusion(self) -> Confusion:
        return Confusion.of(self.truth, self.predicted)

    @cached_property
    def _numbers(self) -> tuple[Floats, Floats]:
        return np.array(self.truth, float), np.array(self.predicted, float)

    def _of_numbers(self, name: str) -> Iterator[list[float]]:
        truth, predicted = self._numbers
        errors = truth - predicted
        if name == "predictions":
            yield [*truth, *predicted]
        elif name == "residuals":
            yield from ([*across, *errors] for across in (predicted, truth))
        elif name == "mape":
            yield [float(np.mean(np.abs(errors / truth)))]
        elif name == "rmsle":
            yield [regression_score("rmse", np.log1p(truth), np.log1p(predicted))]
        elif name == "explained_variance":
            yield [float(1 - errors.var() / truth.var())]
        else:
            yield [regression_score(name, truth, predicted)]

    def _of_classes(self, name: str) -> Iterator[list[float]]:
        confusion = self._confusion
        labels = confusion.labels
        if len(labels) > _MOST_CLASSES:
            return
        if name == "accuracy":
            yield from ([confusion.accuracy], [1 - confusion.accuracy])
        elif name in RATES:
            yield from ([confusion.rate(name, label)] for label in labels[::-1] if len(labels) == 2)
            yield from ([confusion.average(name, kind)] for kind in ("macro", "weighted"))
        elif name == "jaccard":
            scores = {label: (f1 := confusion.rate("f1", label)) / (2 - f1) for label in labels[::-1]}
            yield from ([score] for score in scores.values() if len(labels) == 2)
            yield from ([float(np.mean([scores[label] for label in over]))] for over in (labels, self.truth))
        elif name == "balanced_accuracy":
            yield [float(np.mean([confusion.rate("recall", label) for label in set(self.truth)]))]
        elif name == "confusion_matrix":
            matrix = np.array(confusion.matrix(labels), float)
            yield from ((matrix / whole).ravel().tolist() for whole in (1, matrix.sum(1, keepdims=True), matrix.sum()))
        elif name == "log_loss" and self.probabilities.keys() >= set(self.truth):
            own = [self.probabilities[label][row] for row, label in enumerate(self.truth)]
            yield [float(-np.log(np.clip(own, np.finfo(float).eps, 1)).mean())]
        elif name != "log_loss":
            yield from self._of_a_ranking(name)

    def _of_a_ranking(self, name: str) -> Iterator[list[float]]:
        truth, found = np.array(self.truth), []
        for label, scores in reversed(self.probabilities.items()):
            order = np.argsort(-np.array(scores), kind="stable")
            last_of_a_tie = np.r_[np.flatnonzero(np.diff(np.array(scores)[order])), len(order) - 1]
            hits = np.cumsum(truth[order] == label)[last_of_a_tie]
            misses = last_of_a_tie + 1 - hits
            recall, alarms, precision = np.r_[0, hits / hits[-1]], np.r_[0, misses / misses[-1]], hits / (hits + misses)
            found.append(
                {
                    "auc": [float(np.diff(alarms) @ (recall[1:] + recall[:-1]) / 2)],
                    "average_precision": [float(np.diff(recall) @ precision)],
                    "roc_curve": [*alarms, *recall],
                    "precision_recall_curve": [*recall, 1, *precision],
                }[name]
            )
        yield from found
        if len(found) > 2 and name not in CURVES:
            yield [float(np.mean(found))]
