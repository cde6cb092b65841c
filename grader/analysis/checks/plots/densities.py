"""Is a mixture's normal curve drawn with the variance where its deviation belongs?"""

import numpy as np

from grader.evidence import Evidence, Points
from grader.families.mixture import Mixture
from grader.observations import Observation


def check_densities(model: Mixture, evidence: Evidence) -> list[Observation]:
    curves = [(plot, line) for plot in evidence.plots if plot.step > model.fit.step for line in plot.lines]
    if model.table.width != 1 or any(_is_drawn_by(model, line, power=0.5) for _, line in curves):
        return []
    wrong = [plot.cell for plot, line in curves if _is_drawn_by(model, line, power=1)]
    return [Observation("wrong-figure", cell, variant="variance") for cell in wrong[:1]]


def _is_drawn_by(model: Mixture, line: Points, *, power: float) -> bool:
    """Whether it has the shape of a component or of their sum, with that power of the variance as the width."""
    x, y = np.array(line.x), np.array(line.y)
    widths = model.covariances[:, 0, :] ** power
    bells = model.weights[:, None] * np.exp(-(((x - model.means) / widths) ** 2) / 2) / widths
    shapes = (shape for shape in (*bells, bells.sum(axis=0)) if shape.max() > 0 < y.max() and np.ptp(y))
    return len(x) > 10 and any(np.allclose(y / y.max(), shape / shape.max(), atol=1e-3) for shape in shapes)
