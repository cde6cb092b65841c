"""k-means: each row belongs to its nearest centre. Which centres are found depends on the start, and any are right."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.units import in_own_units
from grader.evidence import Fit
from grader.families.general import GeneralModel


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
        distances = np.array([np.linalg.norm(self.X - centre, axis=1) for centre in self.centres])
        own = distances[np.array(self.fit.labels, int), np.arange(len(self.X))]
        return bool(np.allclose(own, distances.min(axis=0), atol=1e-3 * distances.max()))

    @cached_property
    def parameters(self) -> Mapping[str, list[float]]:
        decoded = in_own_units(self.data, self.centres) if self.match else self.centres
        return {"centre": [*self.centres.ravel().tolist(), *decoded.ravel().tolist()]}
