"""A model that needs no family. A family overrides only what it can do better."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from grader.analysis.models import Model, digest
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Fit
from grader.families import pictures
from grader.text import Text
from grader.views import ModelPicture

_SEEDS = ("random_state", "n_jobs", "verbose")


class GeneralModel(Model):
    title: ClassVar[Text]
    """How a finding names the family that an assignment asks for."""
    kinds: ClassVar[tuple[str, ...]] = ()
    """The classes of scikit-learn that the family is for, with all that derive from them."""
    usual_names: ClassVar[tuple[str, ...]] = ()
    """Further estimators and settings that rubrics often name. Others are looked up in scikit-learn, which is slow."""

    @classmethod
    def claims(cls, fit: Fit) -> bool:
        return not set(cls.kinds).isdisjoint(fit.kinds)

    @property
    def is_confirmed(self) -> bool:
        """False only where a short and sure test shows that no fit gives what it learned."""
        return True

    @property
    def design(self) -> dict[str, Any]:
        """The chosen settings that matter to what it learns."""
        return {name: value for name, value in self.chosen_settings.items() if name not in _SEEDS}

    @cached_property
    def signature(self) -> str:
        if self.fit.problem != "clustering" or not self.match:
            return super().signature
        # Clusters may be numbered in any order, and equal rows stand for each other.
        members: dict[str, list[list[float]]] = {}
        for cluster, row in zip(self.fit.labels, self.data.rows.tolist(), strict=True):
            members.setdefault(cluster, []).append([one.values[row] for one in self.data.attributes] or [row])
        return digest(sorted(map(sorted, members.values())))

    @property
    def answer(self) -> str:
        """Equal for models that the overview shows as one. Random splits differ, so most go by how they are set up."""
        if self.fit.problem == "clustering":
            return self.signature
        return digest((self.fit.estimator, self.design, [attribute.name for attribute in self.data.attributes]))

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        importances = self.response.importances if self.response else []
        return ModelPicture(
            estimator=self.fit.estimator,
            settings=self.chosen_settings,
            plot=pictures.plot_of(self, evaluations),
            bars=pictures.importance_bars(self, importances) if len(importances) == len(self.data.encodings) else None,
            parameters=pictures.cluster_table(self) if self.fit.problem == "clustering" else None,
            losses=pictures.loss_plot(self.fit.own.losses if self.fit.own else []),
        )
