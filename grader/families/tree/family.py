"""A decision tree as a family: the checks of this package, behind the methods that every model has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.analysis.metrics.evaluations import Evaluation
from grader.analysis.task import Task
from grader.evidence import Fit
from grader.families.scene import Scene
from grader.families.tree import checks, drawing_checks
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import tree_picture
from grader.families.tree.text_checks import check_first_split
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

    def check_figure(self, scene: Scene) -> list[Observation]:
        if scene.task.dataset.problem == "regression" and self.fit.id not in scene.evidence.drawn_fits:
            return super().check_figure(scene)
        found = drawing_checks.check_figure(self, scene)
        is_optional = not scene.task.is_only_a_tree
        return [replace(one, only_if_charged=is_optional and one.mistake == "no-figure") for one in found]

    def check_texts(self, scene: Scene) -> list[Observation]:
        trees = [model for model in scene.models.values() if isinstance(model, TreeModel) and model.match]
        return list(check_first_split(self, trees, scene.notebook))

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        if self.data.dataset.problem == "regression":
            return super().picture(evaluations)
        return ModelPicture(estimator=self.fit.estimator, settings=self.chosen_settings, tree=tree_picture(self))
