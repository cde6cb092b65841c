"""Lays out a model's picture: a plot as SVG, with its bars and table."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from grader.reporting.pages import render
from grader.reporting.tree_drawing import tree_svg
from grader.text import Text
from grader.views import Marks, ModelPicture, ModelView, Plot, Regions
from grader.words import Words

_WIDTH, _HEIGHT = 380, 290
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 372, 8, 248
_MARGIN = 0.05
_TICKS = 5
_COLOURS = 10
_NAMED_COLOURS = {"orange": 0, "blue": 1, "green": 2, "purple": 3, "pink": 4, "red": 4}
_TITLE_WIDTH, _DIGIT_WIDTH = 26, 8


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: list[float], start: float, end: float, *, from_zero: bool = False) -> "_Axis":
        low, high = min(values, default=0), max(values, default=1)
        margin = (high - low) * _MARGIN or abs(high) * _MARGIN or 1
        return cls(0 if from_zero else low - margin, high + margin, start, end)

    def place(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / _TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = min((power * factor for factor in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / rough)))
        numbers = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.place(number * step), f"{number * step:.8g}") for number in numbers]


def pictures_html(view: ModelView, words: Words) -> list[tuple[ModelPicture, Markup]]:
    """The student's and the reference's. Plots of the same two columns get the same axes, the same way round."""
    yours, theirs = view.yours, view.theirs
    if theirs is None:
        return [(yours, picture_html(yours, words))]
    if yours.plot and theirs.plot and _titles(yours.plot) == _titles(theirs.plot)[::-1]:
        yours = yours.model_copy(update={"plot": _transposed(yours.plot)})
    plots = (
        [yours.plot, theirs.plot] if yours.plot and theirs.plot and _titles(yours.plot) == _titles(theirs.plot) else []
    )
    in_view = [marks for plot in plots for marks in plot.marks]
    return [(picture, picture_html(picture, words, in_view=in_view)) for picture in (yours, theirs)]


def _titles(plot: Plot) -> tuple[Text, Text | None]:
    return plot.x_title, plot.y_title


def _transposed(plot: Plot) -> Plot:
    regions = plot.regions and Regions(
        x=plot.regions.y, y=plot.regions.x, groups=list(map(list, zip(*plot.regions.groups, strict=True)))
    )
    marks = [one.model_copy(update={"x": one.y, "y": one.x}) for one in plot.marks]
    return plot.model_copy(
        update={"x_title": plot.y_title, "y_title": plot.x_title, "marks": marks, "regions": regions}
    )


def picture_html(
    picture: ModelPicture, words: Words, *, is_small: bool = False, in_view: Sequence[Marks] = ()
) -> Markup:
    """A small one leaves out all but its main part. The plot's axes also span the marks `in_view`."""
    return Markup(
        render(
            "picture.html.j2",
            words,
            picture=picture,
            is_small=is_small,
            colours=_colours(picture.plot) if picture.plot else [],
            plot=_plot_svg(picture.plot, words, in_view) if picture.plot else "",
            losses=_plot_svg(picture.losses, words) if picture.losses and not is_small else "",
            tree=tree_svg(picture.tree, words) if picture.tree else "",
        )
    )


def _colours(plot: Plot) -> list[int]:
    """For each group, its place in the style sheet's palette. Classes that are named after colours get those."""
    named = [_NAMED_COLOURS.get(name["en"].casefold(), -1) for name in plot.legend]
    return named if named and -1 not in named and len(set(named)) == len(named) else list(range(_COLOURS))


def _plot_svg(plot: Plot, words: Words, in_view: Sequence[Marks] = ()) -> Markup:
    is_a_histogram = any(marks.kind == "columns" for marks in plot.marks)
    heights = [value for marks in in_view or plot.marks for value in marks.y]
    up = _Axis.around(
        heights if plot.y_title else [-0.5, max(heights, default=0) + 0.5], _BOTTOM, _TOP, from_zero=is_a_histogram
    )
    left = max([_LEFT, *(_TITLE_WIDTH + _DIGIT_WIDTH * len(label) for _, label in up.ticks)])
    across = _Axis.around([value for marks in in_view or plot.marks for value in marks.x], left, _RIGHT)
    return Markup(
        render(
            "plot.svg.j2",
            words,
            plot=plot,
            colours=_colours(plot),
            size=(_WIDTH, _HEIGHT),
            frame=(left, _RIGHT, _TOP, _BOTTOM),
            across=across.ticks,
            up=up.ticks if plot.y_title else [],
            regions=list(_region_paths(plot.regions, across, up)) if plot.regions else [],
            paths=[(marks, _path(marks, across, up)) for marks in plot.marks if marks.x],
        )
    )


def _path(marks: Marks, across: _Axis, up: _Axis) -> str:
    points = [(across.place(x), up.place(y)) for x, y in zip(marks.x, marks.y, strict=True)]
    if marks.kind in ("line", "dashes"):
        return "M" + "L".join(f"{x} {y}" for x, y in points)
    if marks.kind == "segments":
        return "".join(f"{'L' if position % 2 else 'M'}{x} {y}" for position, (x, y) in enumerate(points))
    if marks.kind == "columns":
        return "".join(f"M{x} {_BOTTOM}V{y}H{right}V{_BOTTOM}" for (x, y), (right, _) in itertools.pairwise(points))
    shape = {
        "dots": "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
        "rings": "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
        "crosses": "m-5-5l10 10m0-10l-10 10",
        "centres": "m0-7l7 7l-7 7l-7-7z",
    }[marks.kind]
    return "".join(f"M{x} {y}{shape}" for x, y in dict.fromkeys(points))


def _region_paths(regions: Regions, across: _Axis, up: _Axis) -> Iterator[tuple[int, str]]:
    """The outer cells reach to the frame."""

    def edges(ends: tuple[float, float], count: int, axis: _Axis) -> list[float]:
        step = (ends[1] - ends[0]) / (count - 1)
        outer = (axis.start, axis.end) if step > 0 else (axis.end, axis.start)
        return [outer[0], *(axis.place(ends[0] + (cell - 0.5) * step) for cell in range(1, count)), outer[1]]

    columns, rows = edges(regions.x, len(regions.groups[0]), across), edges(regions.y, len(regions.groups), up)
    paths: dict[int, str] = {}
    for (below, above), groups in zip(itertools.pairwise(rows), regions.groups, strict=True):
        start = 0
        for group, run in itertools.groupby(groups):
            end = start + len(list(run))
            paths[group] = paths.get(group, "") + f"M{columns[start]} {below}H{columns[end]}V{above}H{columns[start]}z"
            start = end
    yield from paths.items()
