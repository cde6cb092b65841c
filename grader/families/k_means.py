"""k-means: each row belongs to its nearest centre. Which centres are found depends on the start, and any are right."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import Floats, Ints
from grader.analysis.datasets.units import in_own_units
from grader.analysis.reported.scores import centres_of, squared_distances
from grader.evidence import Fit
from grader.families.general import GeneralModel
from grader.families.pictures import clusters_in_order
from grader.text import Text
from grader.words import worded

_NEGLIGIBLE_GAIN = 0.005
"""Of the inertia. Libraries too stop when another round would gain no more."""


def nearest_centres(X: Floats, centres: Floats) -> Ints:
    nearest: Ints = np.array([((X - centre) ** 2).sum(axis=1) for centre in centres]).argmin(axis=0)
    return nearest


def is_at_rest(X: Floats, clusters: Ints) -> bool:
    """Whether another round would change next to nothing."""
    following = np.unique(nearest_centres(X, centres_of(X, clusters)), return_inverse=True)[1]
    before, after = (squared_distances(X, one).sum() for one in (clusters, following))
    return bool(after >= (1 - _NEGLIGIBLE_GAIN) * before)


class KMeansModel(GeneralModel):
    family = "k-means"
    title = {"en": "k-means", "ja": "k-means 法"}
    kinds = ("KMeans", "MiniBatchKMeans")
    works_on_a_sample = False
    usual_names = ("n_clusters",)

    @classmethod
    def claims(cls, fit: Fit) -> bool:
        return super().claims(fit) and "cluster_centers_" in fit.learned

    @cached_property
    def centres(self) -> Floats:
        return np.reshape(self.fit.learned["cluster_centers_"].values, (-1, self.X.shape[1]))

    @property
    def chosen_settings(self) -> dict[str, object]:
        return {"n_clusters": len(self.centres)} | super().chosen_settings

    @property
    def is_confirmed(self) -> bool:
        if self.fit.own:  # Its centres are the means of its clusters, and `is_at_rest` says whether it has finished.
            return True
        distances = np.array([np.linalg.norm(self.X - centre, axis=1) for centre in self.centres])
        own = distances[np.array(self.fit.labels, int), np.arange(len(self.X))]
        return bool(np.allclose(own, distances.min(axis=0), atol=1e-3 * distances.max()))

    @cached_property
    def parameters(self) -> Mapping[str, list[float]]:
        decoded = in_own_units(self.data, self.centres) if self.match else self.centres
        return {"centre": [*self.centres.ravel().tolist(), *decoded.ravel().tolist()]}

    def part_with(self, name: str, value: float) -> Text | None:
        centres = np.reshape(self.parameters[name], (2, *self.centres.shape))
        owners = np.flatnonzero(np.isclose(centres, value).any(axis=(0, 2)))
        numbers = {*clusters_in_order(self)[np.isin(np.array(self.fit.labels, int), owners)].tolist()}
        return worded("picture-cluster", number=numbers.pop() + 1) if len(numbers) == 1 else None
