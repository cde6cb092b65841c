"""A decision tree as a family: the checks of this package, behind the methods that every model has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.analysis.checks.context import Context
from grader.analysis.checks.metrics.first_split import check_first_split
from grader.analysis.checks.plots import trees as drawing_checks
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import Task
from grader.evidence import Fit
from grader.families.tree import checks
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import tree_picture
from grader.observations import Observation
from grader.views import ModelPicture


class GradedTree(TreeModel):
    family = "tree"
    title = {"en": "a decision tree", "ja": "決定木"}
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

    def check_setup(self, task: Task) -> Iterator[Observation]:
        return checks.check_setup(self, task)

    def check_plot(self, context: Context) -> list[Observation]:
        if context.task.dataset.problem == "regression" and self.fit.id not in context.evidence.drawn_fits:
            return super().check_plot(context)
        found = drawing_checks.check_plot(self, context)
        is_optional = not context.task.is_only_a_tree
        return [replace(one, only_if_charged=is_optional and one.mistake == "no-figure") for one in found]

    def check_texts(self, context: Context) -> list[Observation]:
        trees = [model for model in context.models.values() if isinstance(model, TreeModel) and model.match]
        return list(check_first_split(self, trees, context.notebook))

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        if self.data.dataset.problem == "regression":
            return super().picture(evaluations)
        return ModelPicture(estimator=self.fit.estimator, settings=self.chosen_settings, tree=tree_picture(self))
