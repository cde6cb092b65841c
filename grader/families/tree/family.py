"""A decision tree as a family: what this package knows, behind the methods that every model has."""

from collections.abc import Sequence
from typing import Any

from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Fit
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import tree_picture
from grader.views import ModelPicture


class GradedTree(TreeModel):
    family = "tree"
    title = {"en": "a decision tree", "ja": "決定木"}
    kinds = ("BaseDecisionTree",)
    usual_names = ("DecisionTreeClassifier", "DecisionTreeRegressor", "criterion", "max_depth")

    @classmethod
    def claims(cls, fit: Fit) -> bool:
        return fit.tree is not None

    @property
    def chosen_settings(self) -> dict[str, Any]:
        return self.tree.settings.model_dump(exclude_defaults=True) if self.is_classifier else super().chosen_settings

    @property
    def answer(self) -> str:
        return self.signature

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        if self.data.dataset.problem == "regression":
            return super().picture(evaluations)
        return ModelPicture(estimator=self.fit.estimator, settings=self.chosen_settings, tree=tree_picture(self))
