"""Records each line, set of dots, bar chart and matrix with its data, and what the call that drew it had read."""

import functools
import weakref
from collections import defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.patches import StepPatch, Wedge

from grader.execution.job import EVIDENCE_BYTES
from grader.execution.kernel.answers.inputs import inputs_of
from grader.execution.kernel.probes.hooks import guarded, when_imported
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.sources import NOTHING, UNKNOWN, Sources, union, without
from grader.execution.kernel.provenance.tracer import Unit
from grader.execution.kernel.shell.figures import observe_figures
from grader.execution.kernel.shell.interpreter import NotebookShell

_ADDS_AN_ARTIST = ("add_line", "add_collection", "add_patch", "add_image", "add_artist")
_MOST_DOTS, _MOST_VERTICES, _MOST_CELLS = 400, 2000, 2500
_MOST_SERIES = 60
_QUANTILES = np.linspace(0, 1, 101)
_PLOTLY_BINS = 50


class Panels:
    def __init__(self, shell: NotebookShell) -> None:
        self._shell = shell
        self._calls: weakref.WeakKeyDictionary[Any, dict[str, Any]] = weakref.WeakKeyDictionary()
        self._latest: tuple[Unit, int, dict[str, Any]] | None = None
        self._sent: set[int] = set()

    def install(self) -> None:
        for name in _ADDS_AN_ARTIST:
            setattr(Axes, name, self._noting_the_call(getattr(Axes, name)))
        observe_figures(self._figure)
        when_imported("plotly.basedatatypes", self._watch_plotly)

    def _noting_the_call(self, add: Any) -> Any:
        @functools.wraps(add)
        def wrapper(axes: Any, artist: Any, *args: Any, **options: Any) -> Any:
            guarded("plot", lambda: self._calls.__setitem__(artist, self._running_call()))
            return add(axes, artist, *args, **options)

        return wrapper

    def _running_call(self) -> dict[str, Any]:
        """The fields of an `evidence.Series` that say how it was drawn. One call may add thousands of artists."""
        unit = self._shell.tracer.running_call
        if unit is None:
            return {"position": self._shell.position, "inputs": inputs_of(UNKNOWN)}
        if not self._latest or self._latest[:2] != (unit, len(unit.results)):
            call = {"function": unit.site.name, "line": source_line(unit.site.filename, unit.site.line)}
            fields = call | {"position": self._shell.position, "inputs": inputs_of(_read_by(unit))}
            self._latest = unit, len(unit.results), fields
        return self._latest[2]

    def _figure(self, figure: Any) -> None:
        self._latest = None
        for axes in figure.axes:
            if axes.get_label() != "<colorbar>":
                series = [fields | self._calls.get(artist, {}) for artist, fields in _series_of(axes)]
                self._send(series)

    def _send(self, series: list[dict[str, Any]], title: str = "") -> None:
        channel, key = self._shell.channel, hash(repr(series))
        if channel.evidence_bytes > EVIDENCE_BYTES // 2:
            channel.note("plots-capped")
        elif series and key not in self._sent:  # A figure may be both saved and shown.
            self._sent.add(key)
            channel.send("panel", series=series[:_MOST_SERIES], title=title)

    def _watch_plotly(self, module: ModuleType) -> None:
        def watched(show: Any) -> Any:
            @functools.wraps(show)
            def wrapper(figure: Any, *args: Any, **options: Any) -> Any:
                guarded("plotly", lambda: self._plotly_figure(figure))
                return show(figure, *args, **options)

            return wrapper

        for name in ("show", "_ipython_display_"):
            setattr(module.BaseFigure, name, watched(getattr(module.BaseFigure, name)))

    def _plotly_figure(self, figure: Any) -> None:
        # Traces are often added in place, where the tracer does not see them.
        call = self._running_call() | {"inputs": inputs_of(UNKNOWN)}
        words = [figure.layout.title.text, *(one.name for one in figure.data)]
        words += [one.text for one in figure.layout.annotations]
        title = "\n".join(map(str, filter(None, words[:_MOST_SERIES])))
        self._send([fields | call for fields in _plotly_series(figure.data)], title)


def _read_by(unit: Unit) -> Sources:
    """Of a table whose columns the call names, as seaborn's do, only those."""
    sources = union(unit.results)
    for _, one in unit.inputs:
        named = NOTHING
        if one.names is not None and one.columns is not None:
            words = unit.site.literals
            named = NOTHING.union(*(own for name, own in zip(one.names, one.columns, strict=True) if name in words))
        sources |= named | without(one.sources, "column") if named else one.sources
    return sources


def _series_of(axes: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each with one of its artists."""
    dots: list[tuple[Any, Any, Any]] = []
    for line in axes.lines:
        points = _finite(line.get_xydata())
        if line.get_transform() is not axes.transData or not len(points):
            continue
        if line.get_linestyle() == "None" or len(points) == 1:
            dots.append((line, points, [str(line.get_color())]))
        else:
            yield line, _line(points)
    for marks in axes.collections:
        if isinstance(marks, PathCollection) and len(points := _finite(marks.get_offsets())):
            dots.append((marks, points, map(bytes, np.unique(marks.get_facecolor(), axis=0)[:_MOST_SERIES])))
    yield from _dots(dots)
    yield from _bars(axes)
    for artist in (*axes.images, *(mesh for mesh in axes.collections if isinstance(mesh, QuadMesh))):
        values = np.ravel(_unmasked(artist.get_array()))
        values = values[np.isfinite(values)]
        yield artist, {"kind": "matrix", "y": values.tolist()} if len(values) <= _MOST_CELLS else {"kind": "other"}
    if wedges := [patch for patch in axes.patches if isinstance(patch, Wedge)]:
        yield wedges[0], {"kind": "bars", "y": [float(wedge.theta2 - wedge.theta1) / 360 for wedge in wedges]}
    for steps in (patch for patch in axes.patches if isinstance(patch, StepPatch)):
        heights, edges, _ = steps.get_data()
        yield steps, {"kind": "histogram", "x": edges.tolist(), "y": np.asarray(heights, float).tolist()}
    in_bars = {id(bar) for bars in axes.containers if isinstance(bars, BarContainer) for bar in bars}
    others = [patch for patch in axes.patches if id(patch) not in in_bars and not isinstance(patch, Wedge | StepPatch)]
    others += [marks for marks in axes.collections if not isinstance(marks, PathCollection | QuadMesh)]
    yield from ((artist, {"kind": "other"}) for artist in others[:1])


def _unmasked(values: Any) -> Any:
    return values.astype(float).filled(np.nan) if hasattr(values, "filled") else np.asarray(values, float)


def _finite(pairs: Any) -> Any:
    points = _unmasked(pairs).reshape(-1, 2)
    return points[np.isfinite(points).all(axis=1)]


def _line(points: Any) -> dict[str, Any]:
    kept = np.unique(np.linspace(0, len(points) - 1, min(len(points), _MOST_VERTICES)).astype(int))
    return {"kind": "line", "x": points[kept, 0].tolist(), "y": points[kept, 1].tolist(), "size": len(points)}


def _dots(drawn: list[tuple[Any, Any, Any]]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Groups that are drawn one after another make one cloud, with and without the few marks that lie on top."""
    groups = [(artist, points, set(colours)) for artist, points, colours in drawn]
    largest = max((len(points) for _, points, _ in groups), default=0)
    many = [group for group in groups if len(group[1]) > largest / 10]
    together = [groups, *([many] if len(many) < len(groups) else []), *([groups[:-1]] if len(groups) > 2 else [])]
    for some in (*(some for some in together if len(some) > 1), *([group] for group in groups[: _MOST_SERIES // 3])):
        colours = set().union(*(colours for _, _, colours in some))
        yield some[0][0], _cloud(np.concatenate([points for _, points, _ in some]), len(colours))


def _cloud(points: Any, colours: int) -> dict[str, Any]:
    x, y = points.T if len(points) <= _MOST_DOTS else np.quantile(points, _QUANTILES, axis=0).T
    correlation = float(np.corrcoef(points.T)[0, 1]) if points.std(axis=0).all() else 0
    fields = {"kind": "dots", "x": x.tolist(), "y": y.tolist(), "size": len(points)}
    return fields | {"correlation": correlation, "colours": colours}


def _bars(axes: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    containers = [container for container in axes.containers if isinstance(container, BarContainer) and container]
    histograms: dict[tuple[float, ...], list[Any]] = defaultdict(list)
    lengths = []
    for container in containers:
        boxes = np.array([(*bar.get_center(), bar.get_width(), bar.get_height()) for bar in container], float)
        is_upright = container.orientation != "horizontal"
        centres, widths, heights = np.nan_to_num(boxes[:, [0, 2, 3] if is_upright else [1, 3, 2]]).T
        lengths += heights.tolist()
        gaps = np.diff(centres)
        if len(gaps) and (gaps > 0).all():
            widths = gaps[0] if np.allclose(gaps, gaps[0]) else widths  # Bars may be drawn narrower than their bins.
            edges = np.r_[centres - widths / 2, (centres + widths / 2)[-1]]
            histograms[tuple(np.round(edges, 9).tolist())].append((container[0], heights))
    if containers:
        yield containers[0][0], {"kind": "bars", "y": lengths[:_MOST_CELLS]}
    for edges, stack in histograms.items():
        for some in [stack, *([one] for one in stack if len(stack) > 1)]:
            stacked = np.sum([heights for _, heights in some], axis=0).tolist()
            yield some[0][0], {"kind": "histogram", "x": edges, "y": stacked}


def _plotly_series(traces: Any) -> Iterator[dict[str, Any]]:
    dots: list[tuple[Any, Any, Any]] = []
    bars: list[float] = []
    counted: list[float] = []
    for trace in traces:
        sides = [np.asarray(trace[side]) for side in "xy" if side in trace and trace[side] is not None]
        numeric = [side.astype(float) for side in sides if side.dtype.kind in "fiub"]
        if trace.type.startswith("scatter") and numeric:
            positions = [np.arange(len(numeric[0]))] * (len(numeric) == 1)  # In place of dates or names.
            points = _finite(np.column_stack([*positions, *numeric]))
            if trace.mode == "markers":
                dots.append((None, points, [str(len(dots))] if np.ndim(trace.marker.color) == 0 else "ab"))
            else:
                yield _line(points)
        elif trace.type == "bar" and numeric:
            bars += numeric[0 if trace.orientation == "h" else -1].tolist()
        elif trace.type == "histogram" and len(numeric) == len(sides) == 1:
            counted += numeric[0][np.isfinite(numeric[0])].tolist()
        elif trace.type == "heatmap" and np.size(trace.z) <= _MOST_CELLS:
            yield {"kind": "matrix", "y": np.nan_to_num(np.ravel(trace.z).astype(float)).tolist()}
        else:
            yield {"kind": "other"}
    yield from (fields for _, fields in _dots(dots))
    if bars:
        yield {"kind": "bars", "y": np.nan_to_num(bars).tolist()}
    if counted:
        counts, edges = np.histogram(counted, _PLOTLY_BINS)
        yield {"kind": "histogram", "x": edges.tolist(), "y": counts.tolist()}
