"""Why no rubric can be written from a solution, and what the instructor can do about it."""

import shlex
from pathlib import Path

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.models import Model
from grader.analysis.run import Run
from grader.authoring.solution import presented_models
from grader.codes import Trait, has_trait
from grader.errors import UsageError
from grader.execution.filenames import original_name
from grader.execution.job import MODEL_ROWS
from grader.observations import Observation
from grader.rubric.datasets import MOST_LEVELS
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
_FEWEST_ROWS = 4


def require_a_model(run: Run, solution: Path) -> None:
    """Also refuses a solution that has a model, if its last one was lost to a file, a limit or its size."""
    has_one = bool(presented_models(run))
    for note in run.evidence.notes("table-too-large"):
        raise UsageError(
            f"Cell {note.cell} of {solution} gives a model {note.subject} rows, and the grader follows up to "
            f"{MODEL_ROWS:,}. Use fewer rows."
        )
    for found in run.incidents.observations:
        blocks_a_fit = any(one.cause is found and one.calls & FITTING_CALLS for one in run.incidents.blockages)
        lacks_a_file = has_trait(found.code, Trait.LACKS_A_FILE)
        if found.code in _LIMITS or (blocks_a_fit and (lacks_a_file or not has_one)):
            raise UsageError(f"Cell {found.cell} of {solution} {_cause(found)}")
    if has_one:
        return
    for found in run.incidents.observations:
        raise UsageError(f"Cell {found.cell} of {solution} {_cause(found)}")
    for model in run.models.values():
        raise UsageError(f"The {model.fit.estimator} of cell {model.fit.cell} gives one answer for every row.")
    for note in run.evidence.notes("unrecorded"):
        raise UsageError(f"The grader could not record the model of cell {note.cell}. Fit it on a table of numbers.")
    raise UsageError(
        f"{solution} fits no model here, with scikit-learn, polyfit, lstsq or linregress. "
        "`grader inspect` shows what it does."
    )


def _cause(found: Observation) -> str:
    name = str(found.details.get("name", ""))
    if found.code in _LIMITS:
        what, options = _LIMITS[found.code]
        return f"{what}. Allow more with {options}."
    if has_trait(found.code, Trait.LACKS_A_FILE):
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


def no_raw_table(model: Model, files: list[str]) -> UsageError:
    fit = model.fit
    subject = f"The {fit.estimator} of cell {fit.cell}"
    if (targets := fit.labels[0].count("|") + 1) > 1:
        return UsageError(f"{subject} predicts {targets} targets at once, and a rubric has one target column.")
    if model.is_classifier and (classes := len(set(fit.labels))) > MOST_LEVELS:
        return UsageError(f"{subject} has {classes} classes, and a rubric can have {MOST_LEVELS}.")
    if len(fit.labels) < _FEWEST_ROWS:
        return UsageError(f"{subject} needs more rows than {len(fit.labels)}, to be recognised by its data.")
    return UsageError(
        f"{subject} was fitted on data that could not be found in {', '.join(files) or 'any table'} as it was "
        "loaded, typed in or generated. A rubric needs that raw table, since students clean and split it in their own "
        "ways.\nThe target must be one of its columns, or classes made from one, and the features must include some "
        "others. If the solution works the target out or combines tables, save the result as one file, and read that."
    )
