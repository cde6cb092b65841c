"""A model that needs no family. A family overrides only what it can do better."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from grader.analysis.checks.context import Context
from grader.analysis.checks.data.columns import check_data, check_target
from grader.analysis.checks.plots.clusters import check_cluster_plot
from grader.analysis.checks.plots.lines import check_line_plot
from grader.analysis.models import Model, digest
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import Task
from grader.evidence import Fit
from grader.families import pictures
from grader.observations import Observation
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

    def check_setup(self, task: Task) -> Iterator[Observation]:
        """Its target, settings and data. One mistake never hides another."""
        wrong_settings = check_settings(task.required_settings, self.settings, self.fit.cell, "any")
        if mistake := check_target(self):
            yield mistake
        elif self.is_trivial and not wrong_settings:
            yield Observation("trivial-model", self.fit.cell, {"estimator": self.fit.estimator}, "any")
        if wrong_settings and self.data.labelling.kind != "other":
            yield wrong_settings
        yield from check_data(self, task)

    def flaws(self, task: Task) -> tuple[bool, int]:
        """Lower for a model that is set up better."""
        return not self.is_valid_for_task, sum(not mistake.free for mistake in self.check_setup(task))

    def check_plot(self, context: Context) -> list[Observation]:
        if not self.is_valid_for_task or self.is_classifier:
            return []
        return (check_line_plot if self.fit.problem == "regression" else check_cluster_plot)(self, context)

    def check_texts(self, context: Context) -> list[Observation]:
        """What the text cells say of it."""
        return []

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        importances = self.response.importances if self.response else []
        return ModelPicture(
            estimator=self.fit.estimator,
            settings=self.chosen_settings,
            plot=pictures.plot_of(self, evaluations),
            bars=pictures.importance_bars(self, importances) if importances else None,
            parameters=pictures.cluster_table(self) if self.fit.problem == "clustering" else None,
        )


def check_settings(wanted: Mapping[str, Any], actual: Mapping[str, Any], cell: int, variant: str) -> Observation | None:
    """A list of wanted values allows each of them."""
    names = [
        name
        for name, value in wanted.items()
        if actual.get(name) != value and not (isinstance(value, list) and actual.get(name) in value)
    ]
    details = {
        side: ", ".join(f"{name}={values.get(name)!r}" for name in names)
        for side, values in (("wanted", wanted), ("actual", actual))
    }
    if names == ["degree"] and actual.get("degree") is None:
        variant = "curve"
    elif names in (["degree"], ["fit_intercept"]):
        variant = names[0].replace("_", "-")
    return Observation("wrong-settings", cell, details, variant) if names else None
