"""How well a tree's settings do on rows that it was not fitted on."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from grader.families.tree.model import TreeModel
from grader.observations import Observation
from grader.text import number_text

FOLDS = 5
_OVERFITTING_GAP = 0.1


@dataclass(frozen=True)
class Generalisation:
    training: float
    cross_validated: float
    """From refitting the same settings on the student's own columns, so it is not flattered by tuning on a test set."""


@lru_cache(maxsize=4)
def generalisation(model: TreeModel) -> Generalisation | None:
    training = model.training_accuracy
    if training is None or model.fault or len(np.unique(model.data.rows)) < 2 * FOLDS:
        return None
    return Generalisation(training, _cross_validate(model))


def _cross_validate(model: TreeModel) -> float:
    from sklearn.tree import DecisionTreeClassifier  # Slow to import, and most rubrics never get here.

    tree = DecisionTreeClassifier(**model.tree.settings.model_dump(exclude={"class_weight"}), random_state=0)
    labels, weights = np.array(model.fit.labels), np.array(model.tree.weights or [1.0] * len(model.X))
    # Copies of one row stay in one fold, or oversampling would leak.
    groups = np.unique(model.data.rows, return_inverse=True)[1]
    folds = (np.random.default_rng(0).permutation(groups.max() + 1) % FOLDS)[groups]
    right = 0
    with warnings.catch_warnings(action="ignore"):
        for fold in range(FOLDS):
            test = folds == fold
            tree.fit(model.X[~test], labels[~test], sample_weight=weights[~test])
            right += int((tree.predict(model.X[test]) == labels[test]).sum())
    return right / len(labels)


def check_overfitting(estimate: Generalisation, cell: int) -> Iterator[Observation]:
    if estimate.training - estimate.cross_validated >= _OVERFITTING_GAP:
        details = {"training": number_text(estimate.training), "unseen": number_text(estimate.cross_validated)}
        yield Observation("overfitting", cell, details)
