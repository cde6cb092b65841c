"""Gaussian mixtures: a weight, a mean and a covariance for each component."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.units import Scale, in_own_units, scale_of
from grader.analysis.models import digest
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Fit
from grader.families import pictures
from grader.families.general import GeneralModel
from grader.text import Text
from grader.views import ModelPicture, Parameters, Plot
from grader.words import worded

_CURVE_POINTS = 120
_MOST_COLUMNS = 2


class Mixture(GeneralModel):
    family = "mixture"
    title = {"en": "a Gaussian mixture", "ja": "混合ガウスモデル"}
    kinds = ("GaussianMixture", "BayesianGaussianMixture")
    works_on_a_sample = False
    usual_names = ("n_components", "covariance_type")

    @classmethod
    def claims(cls, fit: Fit) -> bool:
        return super().claims(fit) and {"weights_", "means_", "covariances_"} <= fit.learned.keys()

    @cached_property
    def weights(self) -> Floats:
        return np.array(self.fit.learned["weights_"].values)

    @cached_property
    def means(self) -> Floats:
        return np.reshape(self.fit.learned["means_"].values, (len(self.weights), -1))

    @cached_property
    def covariances(self) -> Floats:
        """A full matrix for each component, whichever form the library keeps."""
        values, (count, width) = self.fit.learned["covariances_"].values, self.means.shape
        if self.fit.settings.get("covariance_type") in ("diag", "spherical"):
            diagonal: Floats = np.reshape(values, (count, -1, 1)) * np.eye(width)
            return diagonal
        return np.broadcast_to(np.reshape(values, (-1, width, width)), (count, width, width))

    @cached_property
    def _in_own_units(self) -> tuple[Floats, Floats]:
        """The means and covariances. Only scaling can be undone for the latter."""
        scales = [scale_of(encoding) or Scale() for encoding in self.data.encodings] if self.match else []
        if not scales or any(scale.curve is not np.positive for scale in scales):
            return self.means, self.covariances
        slopes = np.array([scale.slope for scale in scales])
        return in_own_units(self.data, self.means), self.covariances / np.outer(slopes, slopes)

    @property
    def is_trivial(self) -> bool:
        return len(self.weights) == 1

    @cached_property
    def parameters(self) -> Mapping[str, list[float]]:
        means, covariances = self._in_own_units
        both = np.array([self.covariances, covariances])
        return {
            "weight": self.weights.tolist(),
            "centre": np.ravel([self.means, means]).tolist(),
            "variance": both.ravel().tolist(),
            "deviation": np.sqrt(np.diagonal(both, axis1=2, axis2=3)).ravel().tolist(),
        }

    @cached_property
    def signature(self) -> str:
        return digest([[f"{value:.2g}" for value in row] for _, row in self._table().rows]) if self.match else "mixture"

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        picture = super().picture(evaluations)
        if len(self.weights) > pictures.MOST_GROUPS:
            return picture
        plot = self._densities() if self.X.shape[1] == 1 else picture.plot and self._with_ellipses(picture.plot)
        return picture.model_copy(update={"plot": plot, "parameters": self._table()})

    @cached_property
    def _order(self) -> list[int]:
        """The components from left to right."""
        across = self._in_own_units[0][:, pictures.leftmost_column(self) if self.match else 0]
        return sorted(range(len(across)), key=across.__getitem__)

    def _components(self) -> list[tuple[float, Floats, Floats]]:
        means, covariances = self._in_own_units
        return [(float(self.weights[at]), means[at], covariances[at]) for at in self._order]

    def part_with(self, name: str, value: float) -> Text | None:
        values = np.reshape(self.parameters.get(name, []), (1 if name == "weight" else 2, len(self.weights), -1))
        owners = np.flatnonzero(np.isclose(values, value).any(axis=(0, 2)))
        return worded("picture-component", number=self._order.index(owners[0]) + 1) if len(owners) == 1 else None

    def _table(self) -> Parameters:
        shown = range(min(self.X.shape[1], _MOST_COLUMNS))
        columns = [worded("picture-weight")]
        for column in shown:
            name = pictures.column_label(self, column)
            columns += [worded("picture-mean", name=name), worded("picture-deviation", name=name)]
        rows = []
        for number, (weight, mean, covariance) in enumerate(self._components(), 1):
            values = [float(value) for at in shown for value in (mean[at], covariance[at, at] ** 0.5)]
            rows.append((worded("picture-component", number=number), [weight, *values]))
        return Parameters(columns=columns, rows=rows)

    def _densities(self) -> Plot:
        is_decoded = self._in_own_units[0] is not self.means
        values = (self.X_in_own_units if is_decoded else self.X)[:, 0]
        heights, edges = np.histogram(values, bins=min(30, round(2 * len(values) ** 0.5)), density=True)
        x = np.linspace(1.1 * edges[0] - 0.1 * edges[-1], 1.1 * edges[-1] - 0.1 * edges[0], _CURVE_POINTS)
        curves = [
            weight * np.exp(-((x - mean[0]) ** 2) / (2 * variance[0, 0])) / np.sqrt(2 * np.pi * variance[0, 0])
            for weight, mean, variance in self._components()
        ]
        marks = [pictures.marks("columns", edges, np.append(heights, 0))]
        marks += [pictures.marks("line", x, curve, group) for group, curve in enumerate(curves)]
        return Plot(
            x_title=pictures.column_label(self, 0),
            y_title=worded("picture-density"),
            marks=[*marks, pictures.marks("dashes", x, np.sum(curves, axis=0))],
            legend=[worded("picture-component", number=number + 1) for number in range(len(curves))],
            about=worded("picture-densities"),
        )

    def _with_ellipses(self, plot: Plot) -> Plot:
        columns = pictures.telling_columns(self, pictures.clusters_in_order(self))
        angles = np.linspace(0, 2 * np.pi, _CURVE_POINTS // 2)
        marks = list(plot.marks)
        for _, mean, covariance in self._components() if len(columns) == 2 else ():
            spreads, axes = np.linalg.eigh(covariance[np.ix_(columns, columns)])
            outline = 2 * (axes * np.sqrt(np.abs(spreads))) @ [np.cos(angles), np.sin(angles)] + mean[columns, None]
            marks.append(pictures.marks("dashes", *outline))
        about = pictures.joined(plot.about, worded("picture-ellipses"))
        legend = [worded("picture-component", number=number + 1) for number in range(len(plot.legend))]
        return plot.model_copy(update={"marks": marks, "about": about, "legend": legend})
