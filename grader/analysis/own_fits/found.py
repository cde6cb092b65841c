"""What a reader gives back: a fit with the notebook's own rows and weights, or what became of the attempt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.analysis.datasets.dataset import Dataset, Floats, Ints
from grader.analysis.own_fits.recorded import HUGE, Origin, Recorded
from grader.evidence import (
    OWN_CODE,
    AnyEvent,
    Array,
    CrossValidation,
    Fit,
    ModelResponse,
    OwnFit,
    Prediction,
    Site,
    Table,
)
from grader.observations import Observation, unchecked

_MOST_LOSSES = 100


@dataclass(frozen=True, eq=False)
class Found:
    origin: Origin
    X: Floats
    labels: list[str]
    rows: Ints
    fields: dict[str, Any]
    """Further fields of its `Fit`."""
    losses: list[tuple[float, float]] = field(default_factory=list)
    is_shown: bool = True
    names: list[str] | None = None
    test: tuple[Floats, Ints, list[str]] | None = None
    """The rows that it predicted, and its answers."""
    response: dict[str, Any] | None = None
    fold_scores: tuple[str, list[float]] | None = None
    findings: Sequence[Observation] = ()
    """What only the recorded values show about it."""
    others: Sequence["Found"] = ()
    """Further fits that the notebook compares it with. Any of them may be the one that it shows."""

    def events(self, dataset: Dataset, step: int, first_id: int) -> Iterator[AnyEvent]:
        """As the probes would have recorded a library's model."""
        origin, run = self.origin, self.origin.solver
        place: dict[str, Any] = {"cell": origin.cell, "step": step}
        own = OwnFit(
            method=origin.method, rounds=origin.rounds, losses=self.losses, is_shown=self.is_shown,
            has_moved=not run or len(run.start) != len(run.result) or not np.allclose(run.start, run.result, atol=1e-3),
        )  # fmt: skip
        yield Table(id=first_id, columns=self.X.T.tolist(), names=self.names, **place)
        estimator = run.function if run and origin.method == "library" else OWN_CODE
        yield Fit(
            id=first_id + 1, estimator=estimator, table=first_id, labels=self.labels,
            problem=dataset.problem, row_hints=[self.rows.tolist()], site=Site(line=origin.line), own=own,
            by_chance=True, **place, **self.fields,
        )  # fmt: skip
        if self.response:
            yield ModelResponse(fit=first_id + 1, **self.response, **place)
        if self.test:
            X, rows, answers = self.test
            yield Table(id=first_id + 2, columns=X.T.tolist(), names=self.names, **place)
            yield Prediction(
                id=first_id + 3,
                fit=first_id + 1,
                table=first_id + 2,
                labels=answers,
                row_hints=[rows.tolist()],
                **place,
            )
        if self.fold_scores:
            yield CrossValidation(fit=first_id + 1, name=self.fold_scores[0], scores=self.fold_scores[1], **place)


Reading = Found | Observation | None


def linear_fields(weights: Floats, intercept: float, like: str, **settings: Any) -> dict[str, Any]:
    learned = {"coef_": as_an_array(weights), "intercept_": as_an_array(np.array([intercept]))}
    return {"learned": learned, "wraps": [like], "settings": settings}


def as_an_array(values: Floats) -> Array:
    return Array(shape=list(values.shape), values=values.ravel().tolist())


def as_labels(values: Floats) -> list[str]:
    return [repr(value).removesuffix(".0") for value in values.tolist()]


def class_names(dataset: Dataset, classes: Ints) -> list[str]:
    return [dataset.target.levels[one].name for one in classes.tolist()]


def mistake(code: str, origin: Origin, variant: str = "", **details: str) -> Observation:
    return Observation(code, origin.cell, {"line": origin.line, **details}, variant)


def divergence(recorded: Recorded, start: int) -> Observation | None:
    """The first loop or solver from that step on whose numbers are no longer finite."""
    solved = [
        (recorded.origin_in(run), np.array([*run.result, min(run.losses, default=0)])) for run in recorded.solvers
    ]
    small = [one for one in recorded.values if one.numbers.size <= 20]
    # A value is recorded once, so a table that ends as it was in an early round is last seen there.
    stuck = {one.name: one for one in small if one.size}.values()
    ends = [*(one for one in small if one.moment == "loop"), *(one for one in stuck if one.moment == "round")]
    looped = [(one.origin, one.flat) for one in ends]
    for origin, numbers in sorted([*solved, *looped], key=lambda pair: pair[0].step):
        if origin.step >= start and not (np.abs(numbers) < HUGE).all():
            return mistake("diverged", origin, "solver" if origin.solver else "")
    return None


def unread_work(recorded: Recorded, start: int) -> Observation | None:
    """A solver or a loop from that step on, which may be the fit that was not recognised."""
    origins = [recorded.origin_in(run) for run in recorded.solvers]
    origins += [
        one.origin
        for one in recorded.values
        if one.origin.method == "loop" and one.moment == "loop" and (one.flat % 1).any()
    ]
    last = max(
        (one for one in origins if one.step >= start), key=lambda one: (bool(one.solver), one.step), default=None
    )
    return unchecked("by-hand", "no-model", last.cell, line=last.line) if last else None


def loss_history(
    recorded: Recorded, origin: Origin, final_losses: Sequence[float] | Floats
) -> list[tuple[float, float]]:
    """A recorded series that falls, and ends near the fit's loss in one of its usual forms."""
    start = recorded.start_of(origin.step)
    for held in (one for one in reversed(recorded.tables) if one.origin.step >= start and len(one.numbers) > 4):
        for series in held.numbers.T[:4] if held.moment != "round" else ():
            falls = series[0] > 1.1 * series[-1] > 0 and np.mean(np.diff(series) <= 1e-12) > 0.7
            if falls and series.max() < HUGE and any(abs(series[-1] - loss) < 0.2 * loss for loss in final_losses):
                steps = np.linspace(0, max(origin.rounds, held.size), len(series))
                kept = np.unique(np.linspace(0, len(series) - 1, _MOST_LOSSES, dtype=int))
                return list(zip(steps[kept].tolist(), series[kept].tolist(), strict=True))
    return []
