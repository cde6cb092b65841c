"""Picks the readers that a task calls for, and adds the fit that they find to the evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.analysis.own_fits.boundary.discriminants import DiscriminantReader
from grader.analysis.own_fits.boundary.logistic import LogisticReader
from grader.analysis.own_fits.boundary.scores import ScoreReader
from grader.analysis.own_fits.clusters import read_clusters
from grader.analysis.own_fits.curves import CurveReader
from grader.analysis.own_fits.drawn_data import as_drawn
from grader.analysis.own_fits.folds import FoldReader
from grader.analysis.own_fits.found import Found, Reading, mistake, unread_work
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.neighbours import NeighbourReader
from grader.analysis.own_fits.other_models import read_any_model
from grader.analysis.own_fits.penalties import PenaltyReader
from grader.analysis.own_fits.recorded import Recorded
from grader.analysis.own_fits.trees import read_tree
from grader.analysis.task import TREE, Task
from grader.evidence import Evidence
from grader.families.linear import LEAST_SQUARES
from grader.observations import Observation

_BOUNDARY_READERS: dict[str, type[ScoreReader | DiscriminantReader]] = {
    "separates": ScoreReader,
    "discriminant": DiscriminantReader,
}


@dataclass(frozen=True)
class OwnWork:
    evidence: Evidence
    findings: Sequence[Observation] = ()
    """About the fit that was added."""
    attempt: Observation | None = None
    """What became of work that gave no fit: it diverged, was typed in, or could not be read."""
    entered_at: int | None = None
    """The step before which no code can have worked on the assignment's data."""


def with_the_drawn_data(task: Task, recorded: Recorded) -> Task:
    if not task.dataset.noise and not (task.lecture and task.lecture.noise):
        return task
    lecture = task.lecture and as_drawn(task.lecture, recorded)
    dataset = as_drawn(task.dataset, recorded)
    named = tuple(replace(one, dataset=dataset, lecture=lecture) for one in task.named_models)
    return replace(task, dataset=dataset, lecture=lecture, named_models=named)


def read_own_work(data: OwnData, task: Task) -> OwnWork:
    recorded = data.recorded
    with np.errstate(all="ignore"):
        start = data.entered_at
        reading = None if start is None else _read(data, task, start)
        if isinstance(reading, Found):
            return OwnWork(_with_its_fit(reading, data, task), reading.findings)
        lecture = OwnData(recorded, task.lecture) if task.lecture and (not reading or reading.free) else None
        if lecture and lecture.entered_at is not None:
            of_lecture = replace(task, dataset=lecture.dataset)
            # The lecture's example may have been fitted once more, in the assignment's place.
            again = _read(lecture, of_lecture, start) if start and start > lecture.entered_at else None
            if isinstance(again, Found) and _is_the_last_work(again, recorded, start or 0, task):
                reading = mistake("no-model", again.origin, "stale")
            elif not reading and isinstance(example := _read(lecture, of_lecture, lecture.entered_at), Found):
                its_end = max(one.step for one in recorded.evidence.events if one.cell == example.origin.cell)
                return OwnWork(_with_its_fit(example, lecture, task, start), entered_at=start or its_end)
    return OwnWork(_with_few_fits(recorded.evidence, task, start), attempt=reading, entered_at=start)


def _is_the_last_work(found: Found, recorded: Recorded, start: int, task: Task) -> bool:
    """Anything after it that could not be read may be the assignment's fit."""
    if runs := [run for run in recorded.solvers if run.step > start]:
        return found.origin.solver is runs[-1]
    unread = None if task.folds else unread_work(recorded, start)
    return found.origin.step > start and (not unread or found.origin.cell >= (unread.cell or 0))


def _with_few_fits(evidence: Evidence, task: Task, start: int | None) -> Evidence:
    """A cross-validation makes dozens, which would each take long to recognise."""
    later = [fit.id for fit in evidence.all_fits if start is not None and fit.step > start]
    return evidence.with_only_fits(later[-2:]) if task.folds else evidence


def _read(data: OwnData, task: Task, start: int) -> Reading:
    """The first fit that a reader finds, or else the first account of an attempt."""
    attempt = None
    for reader in _readers(data, task, start):
        if isinstance(reading := reader(), Found):
            return reading
        attempt = attempt or reading
    return attempt


def _readers(data: OwnData, task: Task, start: int) -> Iterator[Callable[[], Reading]]:
    problem = data.dataset.problem
    if task.folds:
        if problem == "regression" and len(data.dataset.attributes) == 1:
            yield FoldReader(data, task, start).read
        return
    if problem == "regression" and task.asks_for("linear", *LEAST_SQUARES):
        yield (PenaltyReader if task.penalty else CurveReader)(data, task, start).read
    if problem == "classification":
        if len(data.dataset.target.levels) == 2 and task.asks_for("linear", "LogisticRegression"):
            yield _BOUNDARY_READERS.get(task.boundary, LogisticReader)(data, task, start).read
        if task.asks_for("tree", TREE):
            yield lambda: read_tree(data)
        if task.asks_for("neighbours", "KNeighborsClassifier"):
            yield NeighbourReader(data, task).read
    if problem == "clustering" and task.asks_for("k-means", "KMeans"):
        yield lambda: read_clusters(data, task, start)
    if problem != "clustering" and not task.estimators:
        yield lambda: read_any_model(data)


def _with_its_fit(found: Found, data: OwnData, task: Task, keeps_fits_from: int | None = None) -> Evidence:
    evidence = data.recorded.evidence
    kept = [fit.id for fit in data.recorded.library_fits]
    ready_made = evidence if len(kept) == len(evidence.all_fits) else evidence.with_only_fits(kept)
    events = list(_with_few_fits(ready_made, task, keeps_fits_from).events)
    for one in (found, *found.others):
        first_id = 1 + max((getattr(event, "id", 0) for event in (*evidence.events, *events)), default=0)
        events += one.events(data.dataset, data.recorded.start_of(one.origin.step), first_id)
    return Evidence(events=sorted(events, key=lambda event: event.step))
