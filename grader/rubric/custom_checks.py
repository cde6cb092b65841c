"""An instructor's own checks: small functions over what was recorded."""

import re
import runpy
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UsageError
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Observation, unchecked
from grader.results import Metric, ModelSummary, TreeSummary
from grader.rubric.schema import as_text
from grader.text import Text

_FOLDERS = re.compile(r"""(?:[A-Za-z]:)?(?:[/\\]+[^/\\'"]+)+[/\\]+""")
"""Students read the error, and need not learn where the instructor keeps things."""


@dataclass(frozen=True)
class Work:
    """What a check is given."""

    notebook: Notebook
    evidence: Evidence
    tree: TreeSummary | None
    """The tree that is being graded."""
    metrics: list[Metric]
    models: list[ModelSummary] = field(default_factory=list)
    """The graded model of whichever kind, or each named model that was found."""

    @property
    def model(self) -> ModelSummary | None:
        return next(iter(self.models), None)


@dataclass(frozen=True)
class Problem:
    """What a check returns when it is not satisfied. Texts are strings, or `{"ja": …, "en": …}`."""

    message: str | Text
    hint: str | Text = ""
    cell: int | None = None


Check = Callable[[Work], Problem | None]


def check_file(reference: Path) -> Path:
    """Of `file.py:function`."""
    return reference.with_name(reference.name.rpartition(":")[0] or reference.name)


def load_check(reference: Path, where: str) -> Check:
    try:
        check: Check = runpy.run_path(str(check_file(reference)))[reference.name.rpartition(":")[2]]
    except Exception as error:
        raise UsageError(f'{where}: expected "file.py:function", and loading it gave {error!r}.') from error
    return check


def run_check(criterion: str, check: Check, work: Work) -> Observation | None:
    try:
        if (problem := check(work)) is None:
            return None
        message, hint = as_text(problem.message), as_text(problem.hint)
        cell = work.notebook.cell(problem.cell).number if problem.cell else None
    except Exception as error:  # A broken check must not cost a student anything.
        return unchecked("check-failed", "custom-check", criterion=criterion, error=_FOLDERS.sub("", repr(error)))
    return Observation("custom-check", cell, {"criterion": criterion, "message": message, "hint": hint})
