"""Why no rubric can be written from a solution, and what the instructor can do about it."""

import os
import shlex
from pathlib import Path

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.questions.grading import is_harmless
from grader.analysis.questions.work import Work
from grader.analysis.run import Run
from grader.codes import Trait, has_trait
from grader.errors import Message, UsageError
from grader.execution.filenames import original_name
from grader.execution.job import MODEL_ROWS
from grader.observations import Observation
from grader.resources import LANGUAGES
from grader.text import Text
from grader.words import Words

_LIMITS = {
    "timeout": ("ran out of time", "--cell-timeout and --notebook-timeout"),
    "out-of-memory": ("ran out of memory", "--max-memory"),
    "process-limit": ("started too many processes", "--max-processes"),
    "disk-limit": ("wrote too much", "--max-disk"),
}
_SAVED_FROM = {"california_housing.csv": "fetch_california_housing(as_frame=True).frame"}


def require_a_sound_model(run: Run, solution: Path) -> None:
    """Refuses a solution whose model was lost to a file, a limit or its size, or has learned nothing."""
    for note in run.evidence.notes("table-too-large"):
        raise UsageError(
            Message(
                f"Cell {note.cell} of {solution} gives a model {note.subject} rows, and the grader follows up to "
                f"{MODEL_ROWS:,}. Use fewer rows.",
                "solution-too-many-rows",
                cell=str(note.cell),
                rows=note.subject,
                most=f"{MODEL_ROWS:,}",
            )
        )
    has_one = not all(model.is_trivial for model in run.models.values())
    for found in run.incidents.observations:
        blocks_a_fit = any(one.cause is found and one.calls & FITTING_CALLS for one in run.incidents.blockages)
        lacks_a_file = has_trait(found.code, Trait.LACKS_A_FILE)
        if found.code in _LIMITS or (blocks_a_fit and (lacks_a_file or not has_one)):
            raise UsageError(_why_it_stopped(found, solution))
    for model in run.models.values() if not has_one else ():
        raise UsageError(
            Message(
                f"The {model.fit.estimator} of cell {model.fit.cell} gives one answer for every row.",
                "solution-trivial-model",
                cell=str(model.fit.cell),
                model=model.fit.estimator,
            )
        )


def require_a_whole_run(run: Run, solution: Path, work: Work) -> None:
    """An answer that did not come about would silently be left out of the rubric."""
    for found in run.incidents.observations:
        if (found.cell and not is_harmless(found, found.cell, work)) or "followers" in found.details:
            raise UsageError(_why_it_stopped(found, solution))


def failures_in(run: Run) -> list[str]:
    return [_not_run(found) for found in run.incidents.observations]


def _not_run(found: Observation) -> Message:
    finding = finding_text(found)
    text = f"What did not run in cell {found.cell}: {finding['en']}"
    return Message(text, "account-not-checked-not-run", cell=found.cell or 0, finding=finding)


def nothing_to_check(solution: Path) -> UsageError:
    return UsageError(
        Message(
            f"{solution} fits no model, and shows, draws and writes nothing that is computed from data. "
            "Show each answer with print, or as the last line of a cell.",
            "solution-nothing-to-check",
            file=solution,
        )
    )


def finding_text(found: Observation) -> Text:
    return {lang: Words(lang).message_and_hint(found)[0] for lang in LANGUAGES}


def _why_it_stopped(found: Observation, solution: Path) -> Message:
    name, cell = str(found.details.get("name", "")), str(found.cell or "?")
    start = f"Cell {found.cell} of {solution}"
    if found.code in _LIMITS:
        what, options = _LIMITS[found.code]
        return Message(f"{start} {what}. Allow more with {options}.", "solution-limit", cell=cell, limit=found.code)
    if has_trait(found.code, Trait.LACKS_A_FILE):
        return _lacks_a_file(f"{start} needs {name}", name, cell)
    if has_trait(found.code, Trait.LACKS_A_PACKAGE):
        advice = (
            "Install the grader with its `colab` extra"
            if found.details.get("extra")
            else "Install it beside the grader"
        )
        return Message(f"{start} needs the package {name}. {advice}.", "solution-needs-package", cell=cell, name=name)
    if error := found.details.get("error"):
        text = f"{start} fails here: {error}\n  {found.details.get('line', '')}"
        return Message(text, "solution-cell-fails", cell=cell, error=str(error))
    finding = finding_text(found)
    return Message(f"{start} did not run to its end: {finding['en']}", "solution-stops", cell=cell, finding=finding)


def _lacks_a_file(start: str, name: str, cell: str) -> Message:
    wanted = original_name(name)
    if os.path.isfile(name):
        text = (
            f"{start}. A folder gives no file that may list students, or that is no table. "
            f"If students may see this one, name it by itself: --data {shlex.quote(name)}"
        )
        return Message(text, "solution-needs-file", cell=cell, file=wanted)
    supply = f"Supply it with: --data {shlex.quote(wanted or 'FILE')}"
    offline = f"{start}, but notebooks have no network. {supply}"
    if code := _SAVED_FROM.get(wanted):
        text = f"{offline}\nTo make it, save `{code}` with `to_csv`."
        return Message(text, "solution-needs-saved-table", cell=cell, file=wanted, code=code)
    if "://" in name:
        return Message(offline, "solution-needs-download", cell=cell, address=name)
    return Message(f"{start}, but it was not given. {supply}", "solution-needs-file", cell=cell, file=wanted or name)
