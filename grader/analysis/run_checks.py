"""What went wrong while the notebook ran, and whose fault it was."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.analysis import advice
from grader.analysis.observations import Observation, unsure
from grader.evidence import Evidence, Failure
from grader.notebook import Notebook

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
_ALWAYS_THE_CODE = ("NameError", "SyntaxError", "IndentationError", "TabError", "ImportError", "ModuleNotFoundError")


@dataclass(frozen=True)
class Incident:
    """A first failure together with those that follow from it."""

    observation: Observation
    blocked_calls: frozenset[str]
    step: int

    @property
    def is_the_graders_fault(self) -> bool:
        return self.observation.code in ("needs-input", "missing-on-grader", "blocked", "chance-error")


def incidents(evidence: Evidence, notebook: Notebook) -> list[Incident]:
    failures = evidence.failures
    found: dict[tuple[str, int, str], Incident] = {}
    for failure in failures:
        follows = failure.cause is not None and any(it.cell == failure.cause and it.cause is None for it in failures)
        if follows or failure.kind == "self-check":
            continue
        followers = [it for it in failures if it.cause == failure.cell]
        observation = _observe(failure, evidence, notebook)
        if cells := sorted({it.cell for it in followers} - {failure.cell}):
            observation = replace(observation, details={**observation.details, "followers": list(map(str, cells))})
        blocked = frozenset(call for it in (failure, *followers) for call in it.blocked_calls)
        key = observation.code, failure.cell, failure.subject
        earlier = found.get(key, Incident(observation, blocked, failure.step))
        found[key] = replace(earlier, blocked_calls=earlier.blocked_calls | blocked)
    return list(found.values())


def _observe(failure: Failure, evidence: Evidence, notebook: Notebook) -> Observation:
    cell, worked_on_colab = failure.cell, notebook.cell(failure.cell).saved.ran_cleanly
    waited_for_input = failure.kind == "timeout" and any(it.cell == cell for it in evidence.notes("asked-input"))
    if failure.kind == "input" or waited_for_input:
        return Observation("needs-input", cell, free=True)
    if failure.kind in _LIMITS:
        whole_notebook = failure.kind == "notebook-timeout"
        review = whole_notebook or (worked_on_colab and notebook.cell(cell).saved.has_output)
        return Observation(_LIMITS[failure.kind], cell, variant="notebook" * whole_notebook, review=review)
    if failure.kind == "package":
        expected = failure.subject in _ON_COLAB or _was_installed(failure.subject, evidence)
        if expected or worked_on_colab:
            return Observation("missing-on-grader", cell, {"name": failure.subject}, free=True, review=not expected)
    if failure.kind in _OUT_OF_REACH and not notebook.cell(cell).saved.failed:
        return unsure(_OUT_OF_REACH[failure.kind], cell, name=failure.subject or failure.message or failure.name)
    details = {"error": f"{failure.name}: {failure.message}".partition("\n")[0], "line": failure.line}
    if worked_on_colab and failure.after_chance and _could_be_bad_luck(failure):
        return unsure("chance-error", cell, "", **details)
    cause = "removed" if advice.removed_api(failure) else advice.likely_cause(failure)
    return Observation("cell-error", cell, {**details, "cause": cause}, review=worked_on_colab)


def _was_installed(package: str, evidence: Evidence) -> bool:
    installed = (note.subject.casefold().replace("-", "_") for note in evidence.notes("installed"))
    return any(package.casefold() in (name, *name.split("_")) for name in installed)


def _could_be_bad_luck(failure: Failure) -> bool:
    """Another random split can leave a class out, or a count at zero."""
    return failure.name not in _ALWAYS_THE_CODE and advice.likely_cause(failure) in ("other", "column")


def remarks(evidence: Evidence) -> Iterator[Observation]:
    """Things worth saying about the run that cost nothing."""
    for failure in evidence.failures:
        if failure.cause is None and (api := advice.removed_api(failure)):
            yield Observation("removed-api", failure.cell, {"old": api[0], "new": api[1]}, free=True)
    for note in {note.subject: note for note in reversed(evidence.notes("missing-program"))}.values():
        yield Observation("missing-on-grader", note.cell, {"name": note.subject}, free=True)
    for kind in ("output-capped", "evidence-capped"):
        for note in evidence.notes(kind)[:1]:
            yield Observation(kind, note.cell, free=True)
