"""What a family's checks may look at, beside the model itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.analysis.checks.execution.incidents import Incidents
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.notebook import Notebook


@dataclass(frozen=True)
class Context:
    task: Task
    notebook: Notebook
    evidence: Evidence
    models: Mapping[int, Model]
    evaluations: list[Evaluation]
    incidents: Incidents
