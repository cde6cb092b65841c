"""A fitted decision tree: its nodes, the rows that reach each, and whether it could have been grown so."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Fit, Settings, Tree
from grader.families.general import GeneralModel
from grader.families.tree import nodes
from grader.families.tree.outline import tree_picture
from grader.families.tree.verification import Fault, verify
from grader.views import ModelPicture


def comparable(settings: Settings) -> dict[str, Any]:
    """The settings by name, with "log_loss" as its synonym "entropy"."""
    named = settings.model_dump()
    return named | {"criterion": "entropy"} if settings.criterion == "log_loss" else named


class TreeModel(GeneralModel):
    family = "tree"
    title = {"en": "a decision tree", "ja": "決定木"}
    kinds = ("BaseDecisionTree",)
    usual_names = ("DecisionTreeClassifier", "DecisionTreeRegressor", "criterion", "max_depth")
    works_on_a_sample = False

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

    @property
    def settings(self) -> Mapping[str, Any]:
        return {**super().settings, **comparable(self.tree.settings)}

    @property
    def tree(self) -> Tree:
        assert self.fit.tree, "only a fit with nodes becomes a TreeModel"
        return self.fit.tree

    @property
    def is_reproducible(self) -> bool:
        return self.tree.seeded and not self.fit.after_chance

    @cached_property
    def visits(self) -> dict[int, nodes.Visit]:
        """Each node with the rows that reach it. Empty for a malformed tree."""
        try:
            return nodes.walk(self.tree, self.X)
        except nodes.MalformedTreeError:
            return {}

    @property
    def is_confirmed(self) -> bool:
        return self.fault is None

    @cached_property
    def fault(self) -> Fault | None:
        return None if self.fit.own else verify(self.tree, self.X, self.fit.labels)

    @cached_property
    def training_predictions(self) -> list[str]:
        return nodes.predict(self.tree, self.visits) if self.visits else []

    def predict(self, X: Floats) -> list[str]:
        return nodes.predict(self.tree, nodes.walk(self.tree, X)) if self.visits else []

    @property
    def is_trivial(self) -> bool:
        # A rare class may lose every leaf of a sound tree. With weights, the student made it lose.
        was_forced = self.tree.weights is not None and len(set(self.training_predictions)) == 1
        return self.has_one_class or self.leaf_count == 1 or was_forced

    @property
    def training_accuracy(self) -> float | None:
        if not self.visits or not self.is_classifier:
            return None
        return float(np.mean(np.array(self.training_predictions) == np.array(self.fit.labels)))

    @property
    def depth(self) -> int:
        return max((visit.depth for visit in self.visits.values()), default=0)

    @property
    def leaf_count(self) -> int:
        return len(list(nodes.leaves(self.visits)))

    @cached_property
    def signature(self) -> str:
        return nodes.partition_digest(self.visits, self.match.rows if self.match else np.arange(len(self.X)))

    @property
    def is_valid_for_task(self) -> bool:
        return super().is_valid_for_task and not self.is_tampered

    @property
    def is_tampered(self) -> bool:
        """A fault is the student's only in a tree that was seen to be edited. Any other leaves the tree unverified."""
        return not self.visits or (self.tree.edited and self.fault is not None)
