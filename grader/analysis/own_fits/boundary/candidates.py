"""The boundaries that a run holds: as weights in its variables, or as lines in its plots."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Bools, Floats
from grader.analysis.own_fits.designs import Design, designs_in, layouts
from grader.analysis.own_fits.found import Found, class_names, linear_fields, loss_history
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Origin
from grader.analysis.task import Task
from grader.families import boundaries
from grader.observations import Observation


@dataclass(frozen=True, eq=False)
class Boundary:
    design: Design
    is_positive: Bools
    """For each of its rows, whether that has the target's second class."""
    weights: Floats
    """The intercept comes first."""
    origin: Origin
    held_scores: Floats | None = None
    """Those that it was read from. They may have been worked out from rounded values."""

    @cached_property
    def scores(self) -> Floats:
        return self.design.with_ones @ self.weights

    @property
    def loss(self) -> float:
        return boundaries.log_loss(self.scores, self.is_positive)

    @property
    def separates(self) -> bool:
        return boundaries.separates(self.scores, self.is_positive)

    def is_parallel_to(self, other: "Boundary", slack: float = boundaries.SAME_DIRECTION) -> bool:
        return boundaries.are_parallel(self.weights[1:], other.weights[1:], slack)


class BoundaryReader:
    def __init__(self, data: OwnData, task: Task, start: int) -> None:
        self.dataset, self.recorded, self.task, self.start = data.dataset, data.recorded, task, start
        self.designs = [one for one in designs_in(data) if np.ptp(data.dataset.classes[one.rows])]
        self.shown = data.recorded.shown_from(data.recorded.start_of(start))

    def keep_to_the_whole_table(self) -> None:
        self.designs = [one for one in self.designs if one.X.shape == (self.dataset.size, len(self.dataset.attributes))]

    def boundary(self, design: Design, weights: Floats, origin: Origin) -> Boundary:
        return Boundary(design, self.dataset.classes[design.rows] == 1, weights, origin)

    def held(self, *, with_intercept: bool) -> Iterator[Boundary]:
        for design in metered(self.designs):
            count = design.X.shape[1] + with_intercept
            sets = self.recorded.parameters(count, self.start)
            weights = np.array([one.flat for one in sets]).reshape(len(sets), count)
            for laid_out in layouts(weights) if with_intercept else [np.column_stack([np.zeros(len(sets)), weights])]:
                usable = np.flatnonzero(np.isfinite(laid_out).all(axis=1) & laid_out[:, 1:].any(axis=1))
                yield from (self.boundary(design, laid_out[at], sets[at].origin) for at in usable.tolist())

    @cached_property
    def drawn(self) -> list[Boundary]:
        found = []
        for plot in (one for one in self.recorded.evidence.plots if one.step > self.start):
            for design, weights in ((one, own) for one in self.designs for own in boundaries.drawn_over(one.X, plot)):
                slope = np.array([weights[1] / (weights[2] or np.inf)]).round(9)
                found.append(
                    self.boundary(design, weights, self.recorded.origin_of(slope, Origin(plot.cell, plot.step)))
                )
        return found

    def found(self, boundary: Boundary, like: str, *findings: Observation) -> Found:
        """Which side is which class is the student's choice, except in a logistic regression."""
        design, weights = boundary.design, boundary.weights
        if like != "LogisticRegression" and np.mean((boundary.scores > 0) == boundary.is_positive) < 0.5:
            weights = -weights
        names = class_names(self.dataset, np.array([0, 1]))
        weights = weights if boundaries.in_the_order_of_weights(names) == names else -weights
        losses = loss_history(self.recorded, boundary.origin, [boundary.loss, boundary.loss * len(design.rows)])
        labels = class_names(self.dataset, self.dataset.classes[design.rows])
        fields = linear_fields(weights[1:], weights[0], like)
        return Found(boundary.origin, design.as_the_data, labels, design.rows, fields, losses, findings=findings)
