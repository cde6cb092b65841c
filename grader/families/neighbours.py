"""Nearest neighbours: the model is its training rows."""

from collections.abc import Sequence

import numpy as np

from grader.analysis.datasets.preparation import as_in_training
from grader.analysis.datasets.units import in_own_units
from grader.analysis.reported.evaluations import Evaluation, by_scope
from grader.families import pictures
from grader.families.general import GeneralModel
from grader.views import ModelPicture
from grader.words import worded


class Neighbours(GeneralModel):
    family = "neighbours"
    title = {"en": "nearest neighbours", "ja": "k 近傍法"}
    kinds = ("KNeighborsClassifier", "KNeighborsRegressor")
    usual_names = ("n_neighbors", "weights")

    @property
    def count(self) -> int:
        count = self.fit.settings.get("n_neighbors")
        return count if isinstance(count, int) else 1

    @property
    def is_trivial(self) -> bool:
        everyone_votes = self.count >= self.table.size and self.fit.settings.get("weights") == "uniform"
        return super().is_trivial or everyone_votes

    @property
    def chosen_settings(self) -> dict[str, object]:
        return {"n_neighbors": self.count} | super().chosen_settings

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        """With one test row joined to its neighbours: one that they misled, if there is any."""
        picture, tested = super().picture(evaluations), by_scope(self, evaluations).get("held-out")
        is_flat = self.X.shape[1] == 2 and {"metric", "p"}.isdisjoint(self.fit.changed) and self.is_classifier
        places = pictures.places_of(self, tested, [0, 1]) if tested and is_flat else None
        if not picture.plot or not tested or tested.rows is None or places is None:
            return picture
        position = int(np.argmax(np.array(tested.truth) != np.array(tested.predicted)))
        row = as_in_training(self.data, self.X[:1], tested.rows[[position]])
        nearest = np.argsort(np.linalg.norm(self.X - row, axis=1), kind="stable")[: self.count]
        ends = [end for neighbour in in_own_units(self.data, self.X[nearest]) for end in (places[position], neighbour)]
        about = pictures.joined(picture.plot.about, worded("picture-neighbours", count=self.count))
        marks = [*picture.plot.marks, pictures.marks("segments", *np.array(ends).T)]
        return picture.model_copy(update={"plot": picture.plot.model_copy(update={"marks": marks, "about": about})})
