"""All that is known of one run, for the checks and verifiers that judge it against one task."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.analysis.checks.execution.incidents import Incidents
from grader.analysis.checks.method import Method
from grader.analysis.experiments import Outcomes
from grader.analysis.models import Model
from grader.analysis.reported.cross_validated import CrossValidated
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Observation


@dataclass(frozen=True)
class Context:
    task: Task
    notebook: Notebook
    evidence: Evidence
    models: Mapping[int, Model]
    evaluations: list[Evaluation]
    incidents: Incidents
    method: Method
    cross_validated: list[CrossValidated]
    outcomes: Outcomes
    is_abridged: bool
    attempt: Observation | None = None
    """What became of the notebook's own attempt at a fit, if that gave none."""

    def evaluations_of(self, model: Model) -> list[Evaluation]:
        return [one for one in self.evaluations if one.model is model]

    @property
    def accepted(self) -> list[Model]:
        """The models of the right kind on the assignment's data."""
        return [model for model in self.models.values() if model.match and model.is_accepted_by(self.task)]
