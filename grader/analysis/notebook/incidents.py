"""What went wrong while the notebook ran, whose fault it was, and what it kept from running."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from grader.analysis.notebook import error_advice as advice
from grader.evidence import Evidence, Failure
from grader.execution.environment import COLAB_EXTRA
from grader.notebook import Notebook
from grader.observations import Observation, as_suspected, unsure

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
_ERRORS_OF_VALUES = ("ValueError", "IndexError", "KeyError", "ZeroDivisionError", "AssertionError", "StopIteration")


@dataclass(frozen=True)
class Blockage:
    """Calls that were not made, because of a failure in their cell or above it."""

    calls: frozenset[str]
    step: int
    cause: Observation
    ran_on_colab: bool
    """The saved notebook shows that the cell which holds them ran without an error."""

    @property
    def is_excused(self) -> bool:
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


def incidents(evidence: Evidence, notebook: Notebook) -> Incidents:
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
        observation = _observe(failure, own, evidence, notebook)
        if cells := sorted({follower.cell for follower in own} - {failure.cell}):
            observation = replace(observation, details={**observation.details, "followers": list(map(str, cells))})
        observation = observations.setdefault((observation.code, failure.cell, failure.subject), observation)
        for each in (failure, *own):
            ran_on_colab = notebook.cell(each.cell).saved.ran_cleanly
            blockages.append(Blockage(frozenset(each.blocked_calls), each.step, observation, ran_on_colab))
    return Incidents(list(observations.values()), sorted(blockages, key=lambda blockage: blockage.step))


def _observe(failure: Failure, followers: list[Failure], evidence: Evidence, notebook: Notebook) -> Observation:
    cell, saved = failure.cell, notebook.cell(failure.cell).saved
    waited_for_input = failure.kind == "timeout" and any(note.cell == cell for note in evidence.notes("asked-input"))
    if failure.kind == "input" or waited_for_input:
        return Observation("needs-input", cell, free=True)
    if failure.kind in _LIMITS:
        return _observe_limit(failure, followers, notebook)
    if failure.kind == "package":
        expected = failure.subject in _ON_COLAB or _was_installed(failure.subject, evidence)
        if expected or saved.ran_cleanly or saved.error not in ("", failure.name):
            return _missing_package(failure, evidence, review=not expected)
    if failure.kind in _OUT_OF_REACH and saved.error != failure.name:
        file_names = re.findall(r"[^\s'\"]+\.\w+", failure.message)  # Some libraries name it only in their message.
        name = failure.subject or "".join(file_names[-1:]) or failure.message or failure.name
        return Observation(_OUT_OF_REACH[failure.kind], cell, {"name": name}, free=True, review=saved.ran_cleanly)
    details = {"error": f"{failure.name}: {failure.message}".partition("\n")[0], "line": failure.line}
    if failure.kind == "unlike-colab":
        return unsure("ran-on-colab", cell, "", **details)
    if saved.ran_cleanly and failure.after_chance and _could_be_bad_luck(failure):
        return unsure("chance-error", cell, "", **details)
    cause = "removed" if advice.removed_api(failure) else advice.likely_cause(failure)
    return Observation("cell-error", cell, {**details, "cause": cause}, review=saved.ran_cleanly)


def _observe_limit(failure: Failure, followers: list[Failure], notebook: Notebook) -> Observation:
    """Colab's limits are wider. An output of the cell, or of one that needs it, shows that it got to its end there."""
    is_whole_notebook = failure.kind == "notebook-timeout"
    observation = Observation(_LIMITS[failure.kind], failure.cell, variant="notebook" if is_whole_notebook else "")
    witnesses = [notebook.cell(stopped.cell) for stopped in (failure, *followers)]
    witnesses += notebook.cells[failure.cell :] if is_whole_notebook else []
    shows_its_end = any(cell.saved.ran_cleanly and cell.saved.has_output for cell in witnesses)
    if not (witnesses[0].saved.ran_cleanly and shows_its_end):
        return observation
    only_ends_itself = failure.kind == "crash" and not followers and "fit" not in failure.blocked_calls
    return replace(observation, review=True) if only_ends_itself else as_suspected(observation)


def _missing_package(failure: Failure, evidence: Evidence, *, review: bool) -> Observation:
    was_stood_in = any(note.subject == failure.subject for note in evidence.notes("stood-in"))
    details = {"name": failure.subject, "extra": "colab" if failure.subject in COLAB_EXTRA else ""}
    variant = "stand-in" if was_stood_in else ""
    return Observation("missing-on-grader", failure.cell, details, variant, free=True, review=review)


def _was_installed(package: str, evidence: Evidence) -> bool:
    installed = (note.subject.casefold().replace("-", "_") for note in evidence.notes("installed"))
    return any(package.casefold() in (name, *name.split("_")) for name in installed)


def _could_be_bad_luck(failure: Failure) -> bool:
    """Another random split can leave a class out, or a count at zero. It cannot remove a method or an argument."""
    is_about_values = failure.name in _ERRORS_OF_VALUES and not advice.removed_api(failure)
    return is_about_values and advice.likely_cause(failure) in ("other", "column")


def remarks(evidence: Evidence) -> Iterator[Observation]:
    """Things worth saying about the run that cost nothing."""
    for failure in evidence.failures:
        if failure.cause is None and (api := advice.removed_api(failure)):
            yield Observation("removed-api", failure.cell, {"old": api[0], "new": api[1]}, free=True)
    for note in {note.subject: note for note in reversed(evidence.notes("missing-program"))}.values():
        yield Observation("missing-on-grader", note.cell, {"name": note.subject}, free=True)
    for note in evidence.notes("replayed-input")[:1]:
        yield Observation("needs-input", note.cell, variant="replayed", free=True)
    for kind in ("output-capped", "evidence-capped", "unrecorded"):
        for note in evidence.notes(kind)[:1]:
            yield Observation(kind, note.cell, free=True)
