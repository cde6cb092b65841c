"""Why no rubric can be written from a solution, and what the instructor can do about it."""

import os
import shlex
from pathlib import Path

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.questions.grading import is_harmless
from grader.analysis.questions.work import Work
from grader.analysis.run import Run
from grader.codes import Trait, has_trait
from grader.errors import UsageError
from grader.execution.filenames import original_name
from grader.execution.job import MODEL_ROWS
from grader.observations import Observation
from grader.words import Words

_LIMITS = {
    "timeout": ("ran out of time", "--cell-timeout and --notebook-timeout"),
    "out-of-memory": ("ran out of memory", "--max-memory"),
    "process-limit": ("started too many processes", "--max-processes"),
    "disk-limit": ("wrote too much", "--max-disk"),
}
_HOW_TO_SAVE = {
    "california_housing.csv": "\nTo make it, save `fetch_california_housing(as_frame=True).frame` with `to_csv`."
}


def require_a_sound_model(run: Run, solution: Path) -> None:
    """Refuses a solution whose model was lost to a file, a limit or its size, or has learned nothing."""
    for note in run.evidence.notes("table-too-large"):
        raise UsageError(
            f"Cell {note.cell} of {solution} gives a model {note.subject} rows, and the grader follows up to "
            f"{MODEL_ROWS:,}. Use fewer rows."
        )
    has_one = not all(model.is_trivial for model in run.models.values())
    for found in run.incidents.observations:
        blocks_a_fit = any(one.cause is found and one.calls & FITTING_CALLS for one in run.incidents.blockages)
        lacks_a_file = has_trait(found.code, Trait.LACKS_A_FILE)
        if found.code in _LIMITS or (blocks_a_fit and (lacks_a_file or not has_one)):
            raise UsageError(f"Cell {found.cell} of {solution} {_cause(found)}")
    for model in run.models.values() if not has_one else ():
        raise UsageError(f"The {model.fit.estimator} of cell {model.fit.cell} gives one answer for every row.")


def require_a_whole_run(run: Run, solution: Path, work: Work) -> None:
    """An answer that did not come about would silently be left out of the rubric."""
    for found in run.incidents.observations:
        if (found.cell and not is_harmless(found, found.cell, work)) or "followers" in found.details:
            raise UsageError(f"Cell {found.cell} of {solution} {_cause(found)}")


def failures_in(run: Run) -> list[str]:
    return [
        f"What did not run in cell {found.cell}: {Words('en').message_and_hint(found)[0]}"
        for found in run.incidents.observations
    ]


def nothing_to_check(solution: Path) -> UsageError:
    return UsageError(
        f"{solution} fits no model, and shows, draws and writes nothing that is computed from data. "
        "Show each answer with print, or as the last line of a cell."
    )


def _cause(found: Observation) -> str:
    name = str(found.details.get("name", ""))
    if found.code in _LIMITS:
        what, options = _LIMITS[found.code]
        return f"{what}. Allow more with {options}."
    if has_trait(found.code, Trait.LACKS_A_FILE):
        if os.path.isfile(name):
            return (
                f"needs {name}. A folder gives no file that may list students, or that is no table. "
                f"If students may see this one, name it by itself: --data {shlex.quote(name)}"
            )
        wanted = original_name(name)
        advice = _HOW_TO_SAVE.get(wanted, "")
        cause = "notebooks have no network" if "://" in name or advice else "it was not given"
        return f"needs {name}, but {cause}. Supply it with: --data {shlex.quote(wanted or 'FILE')}{advice}"
    if has_trait(found.code, Trait.LACKS_A_PACKAGE):
        advice = (
            "Install the grader with its `colab` extra"
            if found.details.get("extra")
            else "Install it beside the grader"
        )
        return f"needs the package {name}. {advice}."
    if error := found.details.get("error"):
        return f"fails here: {error}\n  {found.details.get('line', '')}"
    return f"did not run to its end: {Words('en').message_and_hint(found)[0]}"
