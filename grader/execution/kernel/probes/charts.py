"""Records the numbers and labels of the matrices and bar charts that the notebook draws. No pixel is read."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import QuadMesh
from matplotlib.container import BarContainer

from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.shell.figures import observe_figures

_MOST_CLASSES = 20
_MOST_BARS = 100


class ChartProbe:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def install(self) -> None:
        observe_figures(self._figure)

    def _figure(self, figure: Any) -> None:
        for axes in (axes for axes in figure.axes if axes.name == "rectilinear"):
            bars = _bars(axes) if self.recorder.has_importances else ()
            for chart in (*_matrices(axes), *bars):
                if self.recorder.has_room():
                    self.recorder.channel.send("chart", title=axes.get_title()[:200], **chart)


def _matrices(axes: Any) -> Iterator[dict[str, Any]]:
    # An image's first cell is centred on 0, and a heatmap's on 0.5.
    meshes = [(mesh, 0.5) for mesh in axes.collections if isinstance(mesh, QuadMesh)]
    for artist, offset in [*((image, 0.0) for image in axes.images), *meshes]:
        values = artist.get_array()
        if values is not None and values.ndim == 2 and 2 <= values.shape[0] == values.shape[1] <= _MOST_CLASSES:
            centres = [position + offset for position in range(len(values))]
            yield {
                "kind": "matrix",
                "row_title": axes.get_ylabel()[:200],
                "column_title": axes.get_xlabel()[:200],
                "rows": _labels_at(centres, axes.yaxis),
                "columns": _labels_at(centres, axes.xaxis),
                "values": np.asarray(values, float).tolist(),
            }


def _bars(axes: Any) -> Iterator[dict[str, Any]]:
    containers = [container for container in axes.containers if isinstance(container, BarContainer)]
    bars = [bar for container in containers for bar in container]
    if 0 < len(bars) <= _MOST_BARS:
        if containers[0].orientation == "horizontal":
            axis, measures = axes.yaxis, [(bar.get_center()[1], bar.get_width()) for bar in bars]
        else:
            axis, measures = axes.xaxis, [(bar.get_center()[0], bar.get_height()) for bar in bars]
        rows = _labels_at([centre for centre, _ in measures], axis)
        yield {"kind": "bars", "rows": rows, "columns": [""], "values": [[float(length)] for _, length in measures]}


def _labels_at(centres: list[float], axis: Any) -> list[str]:
    ticks = list(zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False))
    return [
        next((label.get_text()[:80] for position, label in ticks if math.isclose(position, centre, abs_tol=0.01)), "")
        for centre in centres
    ]
