"""Linear models: a weight for each column, and an intercept."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from grader.analysis.datasets.dataset import Bools, Floats, Ints
from grader.analysis.datasets.labels import as_values
from grader.analysis.datasets.preparation import as_in_training
from grader.analysis.datasets.units import Scale, scale_of
from grader.analysis.models import digest
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Fit
from grader.families import boundaries, pictures
from grader.families.general import GeneralModel
from grader.text import Text
from grader.views import Bars, ModelPicture
from grader.words import worded

FUNCTIONS = ("polyfit", "lstsq", "linregress")
LEAST_SQUARES = ("LinearRegression", *FUNCTIONS)
_WELL_CONDITIONED = 1e4
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_FORMULA = 5
NO_ERROR = 1e-9
"""Of the target's variance. An exact fit leaves rounding errors, which are no loss to compare with."""


def least_squares(A: Floats, y: Floats) -> Floats:
    """The weights with the least squared error. High powers differ so much in size that columns are scaled first."""
    sizes = np.maximum(np.abs(A).max(axis=0), np.finfo(float).tiny)
    weights: Floats = np.linalg.lstsq(A / sizes, y)[0] / sizes
    return weights


class LinearModel(GeneralModel):
    family = "linear"
    title = {"en": "a linear model", "ja": "線形モデル"}
    kinds = ("LinearModel", "LinearClassifierMixin", "BaseSGDRegressor")
    usual_names = (*LEAST_SQUARES, "Ridge", "Lasso", "LogisticRegression", "degree", "fit_intercept", "alpha", "C")

    @classmethod
    def claims(cls, fit: Fit) -> bool:
        has_weights = {"coef_", "intercept_"} <= fit.learned.keys()
        return has_weights and (super().claims(fit) or fit.estimator in FUNCTIONS or fit.own is not None)

    @cached_property
    def weights(self) -> Floats:
        """A row for each class, or a single one."""
        return np.reshape(self.fit.learned["coef_"].values, (-1, self.X.shape[1]))

    @cached_property
    def intercepts(self) -> Floats:
        return np.array(self.fit.learned["intercept_"].values)

    @property
    def is_trivial(self) -> bool:
        return super().is_trivial or not self.weights.any()

    @property
    def settings(self) -> Mapping[str, Any]:
        """A column of ones gives an intercept too, and centred data needs none."""
        settings = dict(super().settings)
        if not self.is_classifier:
            has_ones = bool((self.X[0] != 0)[~np.ptp(self.X, axis=0).astype(bool)].any())
            values = as_values(self.labels)
            table = self.X if values is None else np.column_stack([self.X, values])
            is_centred = bool((np.abs(table.mean(axis=0)) <= 1e-6 * np.abs(table).max(axis=0)).all())
            is_given = settings.get("fit_intercept", self.fit.estimator != "lstsq")
            settings["fit_intercept"] = bool(is_given) or has_ones or is_centred
        return settings

    @cached_property
    def _classes(self) -> list[str]:
        """In the order of the weights."""
        return boundaries.in_the_order_of_weights(self.fit.labels)

    @property
    def penalty(self) -> str:
        """On the weights of a regression: "l1", "l2" or "none". One that has both counts as "l1"."""
        kinds, settings = "".join(self.fit.kinds), self.fit.settings
        if self.fit.own:
            return str(settings.get("penalty", "none"))
        if not settings.get("alpha", 1) or (name := settings.get("penalty", "")) in ("none", None):
            return "none"
        if (
            name == "l1"
            or "Lasso" in kinds
            or ((name == "elasticnet" or "ElasticNet" in kinds) and settings.get("l1_ratio"))
        ):
            return "l1"
        return "l2" if name or "Ridge" in kinds or "ElasticNet" in kinds else "none"

    def predict(self, X: Floats) -> list[str]:
        scores = X @ self.weights.T + self.intercepts
        if not self.is_classifier:
            return list(map(repr, scores[:, 0].tolist())) if scores.shape[1] == 1 else []
        classes = self._classes
        chosen = scores.argmax(axis=1) if scores.shape[1] > 1 else (scores[:, 0] > 0).astype(int)
        return [classes[position] for position in chosen] if chosen.max() < len(classes) else []

    def predict_rows(self, rows: Ints) -> list[str]:
        if self.curve is not None:
            return list(map(repr, self.curve(self.data.attributes[0].values[rows]).tolist()))
        if self.data.degree != 1:
            return []
        return self.predict(as_in_training(self.data, np.tile(self.X[0], (len(rows), 1)), rows))

    @cached_property
    def curve(self) -> Polynomial | None:
        data, predicted = self.match, as_values(self.training_predictions)
        if not data or self.is_classifier or len(data.attributes) != 1 or predicted is None or not len(predicted):
            return None
        column = next((at for at, encoding in enumerate(data.encodings) if encoding and encoding.line), None)
        degree = self.settings["degree"]
        if column is None or not degree or degree >= len(np.unique(self.X[:, column])):
            return None
        # With `full`, a high degree gives no warning on the instructor's terminal.
        curve: Polynomial = Polynomial.fit(self.X_in_own_units[:, column], predicted, degree, full=True)[0].convert()
        return curve

    @property
    def is_confirmed(self) -> bool:
        """The residuals of least squares are uncorrelated with every column."""
        is_plain = self.fit.estimator in LEAST_SQUARES and not self.fit.changed and not self.fit.is_weighted
        truth, predicted = as_values(self.fit.labels), as_values(self.training_predictions)
        varying = self.X[:, self.data.varying]
        if not is_plain or truth is None or predicted is None or len(predicted) != len(truth) or not varying.size:
            return True
        if self.fit.estimator == "lstsq" or self.fit.settings.get("degree") == 0 or not np.isfinite(predicted).all():
            return True  # The student chose whether there is an intercept.
        centred = varying - varying.mean(axis=0)
        if np.linalg.cond(centred) > _WELL_CONDITIONED:
            return True
        return bool(np.abs((truth - predicted) @ (centred / centred.std(axis=0))).max() <= 1e-3 * np.abs(truth).sum())

    @cached_property
    def scores(self) -> Floats:
        """Of the training rows, where the model has a single set of weights."""
        scores: Floats = self.X @ self.weights[0] + self.intercepts[0]
        return scores

    @cached_property
    def losses(self) -> tuple[float, float]:
        """Its own on the training rows, and the least possible: the squared error, or the log loss of two classes."""
        if self.is_classifier:
            least = boundaries.least_log_loss(self.X, self.is_positive)
            return boundaries.log_loss(self.scores, self.is_positive), least
        A, truth = np.column_stack([np.ones(len(self.X)), self.X]), np.array(self.labels, float)
        loss, least = (float(((one - truth) ** 2).sum()) for one in (self.scores, A @ least_squares(A, truth)))
        return loss, max(least, NO_ERROR * float(np.var(truth)) * len(truth))

    @property
    def is_positive(self) -> Bools:
        """Of two classes, whether each row has the one that positive scores stand for."""
        is_positive: Bools = np.array(self.labels) == self._classes[-1]
        return is_positive

    @cached_property
    def parameters(self) -> Mapping[str, list[float]]:
        if self.is_classifier:
            return {}
        slopes, intercepts = self.weights.ravel().tolist(), self.intercepts.tolist()
        if self.fit.estimator == "lstsq":  # Its intercept is the weight of a column of ones.
            is_constant = ~np.ptp(self.X, axis=0).astype(bool)
            slopes, intercepts = self.weights[0, ~is_constant].tolist(), self.weights[0, is_constant].tolist()
        if (curve := self._in_own_units) is not None:
            slopes, intercepts = [*slopes, *curve.coef[1:]], [*intercepts, curve.coef[0]]
        return {"slope": slopes, "intercept": intercepts}

    @cached_property
    def _in_own_units(self) -> Polynomial | None:
        scale = (scale_of(self.data.labelling.encoding) or Scale()) if self.curve is not None else None
        if self.curve is None or scale is None or scale.curve is not np.positive:
            return None
        curve: Polynomial = (self.curve - scale.intercept) / scale.slope
        return curve

    @cached_property
    def signature(self) -> str:
        """The same line is the same answer, whichever function found it."""
        if (curve := self._in_own_units) is None:
            return super().signature
        return digest((sorted(self.data.rows.tolist()), [f"{weight:.5g}" for weight in curve.coef]))

    @property
    def answer(self) -> str:
        is_of_all_rows = self._in_own_units is not None and self.table.size >= self.data.dataset.size
        return self.signature if is_of_all_rows else super().answer

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        formula = self._formula()
        picture = super().picture(evaluations)
        own: dict[str, object] = {"formula": formula, "bars": None if formula else self._bars()}
        if picture.plot and self.is_classifier and len(self.weights) == 1 and not picture.plot.regions:
            own |= {"plot": pictures.with_the_boundary(picture.plot, self, self.weights[0], self.intercepts[0])}
        return picture.model_copy(update=own)

    def _formula(self) -> Text | None:
        curve = self._in_own_units
        if curve is None or curve.degree() > _LONGEST_FORMULA:
            return None
        attribute, target = self.data.attributes[0], self.data.labelling.attribute or self.data.dataset.target
        formula = {}
        for lang, name in attribute.label.items():
            times = name if len(name) == 1 and name.isascii() else f" × {name}"
            powers = ["", times, *(times + str(power).translate(_SUPERSCRIPTS) for power in range(2, 9))]
            numbers = (f"{'−' if weight < 0 else ''}{abs(weight):.5g}" for weight in curve.coef)
            terms = [number + power for number, power in zip(numbers, powers, strict=False)]
            formula[lang] = f"{target.label[lang]} = {' + '.join(reversed(terms))}".replace("+ −", "− ")
        return formula

    def _bars(self) -> Bars | None:
        columns = self.data.varying
        effects = (self.weights * np.nanstd(self.X, axis=0))[:, columns]
        labels = [pictures.column_label(self, column) for column in columns]
        if self.curve is not None and len(columns) == self.curve.degree():
            return None  # The powers of one column pull against each other, so no weight means much by itself.
        if len(effects) > 1:
            return pictures.bars(worded("picture-weights.sizes"), labels, np.abs(effects).mean(axis=0))
        title = worded("picture-weights")
        if self.is_classifier:
            title = worded("picture-weights.towards", name=self.class_labels[self._classes[-1]])
        return pictures.bars(title, labels, effects[0]) if columns else None
