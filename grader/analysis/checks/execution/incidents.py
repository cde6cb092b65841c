"""What went wrong while the notebook ran, whose fault it was, and what it kept from running."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.analysis.checks.execution import error_advice as advice
from grader.analysis.notebook.substitutions import Substitution, made_before
from grader.evidence import Evidence, Failure
from grader.execution.environment import COLAB_EXTRA
from grader.execution.filenames import file_name
from grader.notebook import Notebook
from grader.observations import Detail, Observation, as_suspected, unsure

# Import names on Colab's image that a course like this meets. Others are excused by their saved outputs.
_ON_COLAB = frozenset(
    """altair bokeh bs4 cv2 dask datasets folium gdown geopandas google gspread h5py imblearn ipywidgets jax keras
    lightgbm lxml missingno mlxtend networkx nltk numba plotly plotnine polars pyarrow pydot pydrive2 shap skimage
    spacy sqlalchemy statsmodels sympy tabulate tensorflow torch torchvision transformers wordcloud xarray xgboost
    xlrd yaml yellowbrick kagglehub""".split()  # noqa: SIM905
)
_LIMITS = {
    "timeout": "timeout",
    "notebook-timeout": "timeout",
    "memory": "out-of-memory",
    "crash": "crashed",
    "processes": "process-limit",
    "disk": "disk-limit",
}
_OUT_OF_REACH = {"file": "missing-data", "network": "needs-network", "denied": "blocked"}
_ERRORS_OF_CODE = ("NameError", "SyntaxError", "IndentationError", "ImportError", "ModuleNotFoundError", "UsageError")
_ERRORS_OF_VALUES = ("ValueError", "IndexError", "KeyError", "ZeroDivisionError", "AssertionError", "StopIteration")


@dataclass(frozen=True)
class Blockage:
    """Calls that were not made, because of a failure in their cell or above it."""

    calls: frozenset[str]
    step: int
    cause: Observation
    ran_on_colab: bool
    """The saved notebook shows that the cell which holds them ran without an error."""
    failed_on_colab: bool = False

    @property
    def is_excused(self) -> bool:
        if self.cause.code == "other-file":  # The grader chose that file, so it needs no saved run in support.
            return not self.failed_on_colab
        return self.ran_on_colab and (self.cause.free or self.cause.is_suspected)


@dataclass(frozen=True)
class Incidents:
    observations: list[Observation]
    """One for each first failure. Those that follow from it are only listed there."""
    blockages: list[Blockage]

    def blocking(self, calls: Collection[str], after_step: int = -1) -> Blockage | None:
        """The first excused blockage of any of these calls; failing that, the last."""
        found = [
            blockage
            for blockage in self.blockages
            if blockage.step > after_step and not blockage.calls.isdisjoint(calls)
        ]
        return next((blockage for blockage in found if blockage.is_excused), found[-1] if found else None)


def incidents(evidence: Evidence, notebook: Notebook, substitutions: Sequence[Substitution] = ()) -> Incidents:
    cells_with_a_cause = {failure.cell for failure in evidence.failures if failure.cause is None}
    causes, followers = [], defaultdict(list)
    for failure in evidence.failures:
        if failure.cause in cells_with_a_cause:
            followers[failure.cause].append(failure)
        elif failure.kind != "self-check":
            causes.append(failure)
    observations: dict[tuple[str, int, str], Observation] = {}
    blockages = []
    # Which of a cell's failures a later one follows from is unknown, so the last takes them all.
    last_in_cell = {failure.cell: failure for failure in causes}
    for failure in causes:
        own = followers[failure.cell] if failure is last_in_cell[failure.cell] else []
        observation = _on_another_file(failure, substitutions, notebook) or _observe(failure, own, evidence, notebook)
        if cells := sorted({follower.cell for follower in own} - {failure.cell}):
            observation = replace(observation, details={**observation.details, "followers": list(map(str, cells))})
        observation = observations.setdefault((observation.code, failure.cell, failure.subject), observation)
        for each in (failure, *own):
            calls, saved = frozenset(each.blocked_calls), notebook.cell(each.cell).saved
            blockages.append(Blockage(calls, each.step, observation, saved.ran_cleanly, saved.failed))
    return Incidents(list(observations.values()), sorted(blockages, key=lambda blockage: blockage.step))


def _on_another_file(failure: Failure, substitutions: Sequence[Substitution], notebook: Notebook) -> Observation | None:
    """An error that may come from the file which the grader gave in place of the student's own."""
    file = next(iter(made_before(failure.step, substitutions)), None)
    is_new = failure.kind in ("error", "library", "unlike-colab") and not notebook.cell(failure.cell).saved.failed
    if not file or not is_new or failure.name in _ERRORS_OF_CODE or advice.removed_api(failure):
        return None
    lacks_a_column = bool(failure.call) and advice.likely_cause(failure) == "column"
    if failure.kind == "library":  # It ran when it was saved, so the cause is either the file or a version.
        may_be_the_file = lacks_a_column
    else:
        may_be_the_file = (file.may_differ and bool(failure.call)) or (file.is_a_download and lacks_a_column)
    if file.agrees is None and not may_be_the_file:
        return None
    details = {"name": file.asked, "given": file_name(file.given), "error": _first_line(failure), "line": failure.line}
    return Observation("other-file", failure.cell, details, free=True)


def _first_line(failure: Failure) -> str:
    return f"{failure.name}: {failure.message}".partition("\n")[0]


def _observe(failure: Failure, followers: list[Failure], evidence: Evidence, notebook: Notebook) -> Observation:
    cell, saved = failure.cell, notebook.cell(failure.cell).saved
    waited_for_input = failure.kind == "timeout" and any(note.cell == cell for note in evidence.notes("asked-input"))
    if failure.kind == "input" or waited_for_input:
        return Observation("needs-input", cell, free=True)
    if failure.kind in _LIMITS:
        return _observe_limit(failure, followers, evidence, notebook)
    if failure.kind == "package":
        expected = failure.subject in _ON_COLAB or _was_installed(failure.subject, evidence)
        if expected or saved.ran_cleanly or saved.error not in ("", failure.name):
            return _missing_package(failure, evidence)
    if failure.kind in _OUT_OF_REACH and saved.error != failure.name:
        file_names = re.findall(r"[^\s'\"]+\.\w+", failure.message)  # Some libraries name it only in their message.
        name = failure.subject or "".join(file_names[-1:]) or failure.message or failure.name
        return Observation(_OUT_OF_REACH[failure.kind], cell, {"name": name, "line": failure.line}, free=True)
    details = {"error": _first_line(failure), "line": failure.line}
    if failure.kind == "library":
        variant = "column" if failure.name == "KeyError" else "library"
        return Observation("ran-on-colab", cell, {**details, "call": failure.call}, variant, free=True)
    if failure.kind == "unlike-colab":
        return unsure("ran-on-colab", cell, "", **details)
    if saved.ran_cleanly and failure.after_chance and _could_be_bad_luck(failure):
        return unsure("chance-error", cell, "", **details)
    cause = "removed" if advice.removed_api(failure) else advice.likely_cause(failure)
    known: dict[str, Detail] = {**details, "cause": cause, "columns": failure.columns or "none"}
    return Observation("cell-error", cell, known, review=saved.ran_cleanly)


def _observe_limit(failure: Failure, followers: list[Failure], evidence: Evidence, notebook: Notebook) -> Observation:
    """Colab's limits are wider. An output of the cell, or of one that needs it, shows that it got to its end there."""
    is_whole_notebook = failure.kind == "notebook-timeout"
    observation = Observation(_LIMITS[failure.kind], failure.cell, variant="notebook" if is_whole_notebook else "")
    witnesses = [notebook.cell(stopped.cell) for stopped in (failure, *followers)]
    witnesses += [
        notebook.cell(note.cell) for note in evidence.notes("stale-value") if note.subject == str(failure.cell)
    ]
    witnesses += notebook.cells[failure.cell :] if is_whole_notebook else []
    shows_its_end = any(cell.saved.ran_cleanly and cell.saved.has_output for cell in witnesses)
    if not (witnesses[0].saved.ran_cleanly and shows_its_end):
        return observation
    only_ends_itself = failure.kind == "crash" and not followers and "fit" not in failure.blocked_calls
    return replace(observation, review=True) if only_ends_itself else as_suspected(observation)


def _missing_package(failure: Failure, evidence: Evidence) -> Observation:
    was_stood_in = any(note.subject == failure.subject for note in evidence.notes("stood-in"))
    details = {
        "name": failure.subject,
        "line": failure.line,
        "extra": "colab" if failure.subject in COLAB_EXTRA else "",
    }
    variant = "stand-in" if was_stood_in else ""
    return Observation("missing-on-grader", failure.cell, details, variant, free=True)


def _was_installed(package: str, evidence: Evidence) -> bool:
    installed = (note.subject.casefold().replace("-", "_") for note in evidence.notes("installed"))
    return any(name == "*" or package.casefold() in (name, *name.split("_")) for name in installed)


def _could_be_bad_luck(failure: Failure) -> bool:
    """Another random split can leave a class out, or a count at zero. It cannot remove a method or an argument."""
    is_about_values = failure.name in _ERRORS_OF_VALUES and not advice.removed_api(failure)
    return is_about_values and advice.likely_cause(failure) in ("other", "column", "gaps")


def remarks(evidence: Evidence, substitutions: Sequence[Substitution] = ()) -> Iterator[Observation]:
    """Things worth saying about the run that cost nothing."""
    for failure in evidence.failures:
        if failure.cause is None and (api := advice.removed_api(failure)):
            yield Observation(
                "removed-api", failure.cell, {"old": api[0], "new": api[1], "line": failure.line}, free=True
            )
    for note in {note.subject: note for note in reversed(evidence.notes("older-library"))}.values():
        details = {"old": note.subject, "new": note.replacement, "line": note.line}
        yield Observation("removed-api", note.cell, details, "ran", free=True)
    for note in {note.subject: note for note in reversed(evidence.notes("missing-program"))}.values():
        yield Observation("missing-on-grader", note.cell, {"name": note.subject}, free=True)
    for file in (file for file in substitutions if file.is_a_guess and file.agrees is not False):
        details = {"asked": file.asked, "given": file_name(file.given)}
        yield Observation("file-stood-in", file.cell, details, "rebuilt" if file.is_rebuilt else "", free=True)
    for note in evidence.notes("replayed-input")[:1]:
        yield Observation("needs-input", note.cell, variant="replayed", free=True)
    for note in evidence.notes("ranked-classes")[:1]:
        yield Observation("auc-of-classes", note.cell, {"line": note.line}, free=True)
    for kind in ("output-capped", "evidence-capped", "unrecorded"):
        for note in evidence.notes(kind)[:1]:
            yield Observation(kind, note.cell, free=True)
