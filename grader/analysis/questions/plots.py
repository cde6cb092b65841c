"""The answer is a plot, which must show the same data as the solution's."""

import re
from collections.abc import Collection
from dataclasses import replace

from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Verdict
from grader.analysis.questions.shapes import shows_the_same
from grader.analysis.questions.work import Drawn, Work, could_be_from, reads_the_same
from grader.evidence import Inputs, Series

_NOT_READ = re.compile(
    r"box|violin|kde|density|contour|pairplot|scatter_matrix|jointplot|strip|swarm|dendro|hexbin|Boundary"
)
_FAMILIES = (r"dendro", r"box|violin|strip|swarm|catplot", r"pair|scatter_matrix")
"""Unread plots that no plain line or cloud of dots stands in for."""
_COUNTS = re.compile(r"hist|displot|distplot|stairs")
_ROUNDED = 0.02


def form_of(series: Series) -> str:
    """What the call was meant to draw. The grader reads no values from an "other" plot, only what it was made from."""
    kind = re.search(r"kind *= *.(\w+)", series.line)
    call = kind[1] if kind else series.function + " Boundary" * ("DecisionBoundary" in series.line)
    if _NOT_READ.search(call):
        return "other"
    # Evenly spaced bars are also recorded as a histogram, since one may be drawn that way.
    return "histogram" if _COUNTS.search(call) else "bars" if series.kind == "histogram" else series.kind


def find(part: AskedPart, work: Work) -> Verdict | None:
    expected = part.expected
    if part.picks == "last":
        expected = expected.model_copy(update={"series": expected.series[-1:]})
    if expected.form == "tree":
        return next((Verdict("right", one.cell, one.site.line) for one in work.evidence.drawings), None)
    if expected.form == "other":
        return None
    computed = sorted((one for one in work.drawn if one.is_computed), key=lambda one: one.question != part.criterion)
    found = [[one for one in computed if shows_the_same(one.series, series)] for series in expected.series]
    if all(found):
        return _in_colours(found[0], part, tuple(one for alike in found for one in alike))
    typed = [one for one in work.drawn if not one.is_computed]
    for one in (one for one in typed for series in expected.series if shows_the_same(one.series, series, _ROUNDED)):
        return replace(described(one), outcome="typed", variant="plot")
    return None


def _in_colours(drawn: list[Drawn], part: AskedPart, used: tuple[Drawn, ...]) -> Verdict:
    coloured = [one for one in drawn if one.series.colours > 1 or not part.needs_colours]
    verdict = replace(described((coloured or drawn)[0]), used=used)
    return verdict if coloured else replace(verdict, outcome="wrong", variant="colours")


def by_its_sources(part: AskedPart, work: Work, taken: Collection[object]) -> Verdict | None:
    """For a plot whose values cannot be compared: one of its kind, made from the same columns or from a model."""
    expected = part.expected
    if _is_never_called(part, work):
        return None
    alike = [
        one
        for one in _left(work, taken)
        if one.is_computed
        and (expected.form == "other" or form_of(one.series) in (expected.form, "other"))
        and _has_its_sources(one.series.inputs, expected.inputs)
        and (one.question == part.criterion or not work.marks(part.criterion))
    ]
    alike.sort(key=lambda one: part.needs_colours and one.series.colours == 1)
    return _in_colours(alike[:1], part, tuple(alike[:1])) if alike else None


def _is_never_called(part: AskedPart, work: Work) -> bool:
    is_unread = part.expected.form == "other"
    return is_unread and any(re.search(one, part.expected.line) and not re.search(one, work.code) for one in _FAMILIES)


def _left(work: Work, taken: Collection[object]) -> list[Drawn]:
    """Those on other axes than the answers to other parts."""
    panels = {one.panel for one in taken if isinstance(one, Drawn)}
    return [one for one in work.drawn if one.panel not in panels]


def _has_its_sources(own: Inputs, wanted: Inputs) -> bool:
    if wanted.uses_a_model or own.is_incomplete:
        return could_be_from(own, wanted)
    return not own.uses_a_model and 2 * len({*own.columns} & {*wanted.columns}) >= len(wanted.columns)


def explain(part: AskedPart, work: Work, taken: Collection[object]) -> Verdict:
    expected = part.expected
    free = _left(work, taken)
    in_place = [one for one in free if one.question == part.criterion] or [
        one
        for one in free
        if (not one.question or not work.marks(part.criterion)) and reads_the_same(one.series.inputs, expected.inputs)
        if expected.form != "line" or one.series.kind != "dots" or one.series.size <= 4 * expected.series[0].size
    ]
    if not in_place or (_is_never_called(part, work) and not in_place[0].question):
        return Verdict("missing", variant="plot")
    if not (computed := [one for one in in_place if one.is_computed]):
        return replace(described(in_place[0]), outcome="typed", variant="plot")
    kinds = {expected.form, *(("line", "dots") if expected.form in ("line", "dots") else ())}
    if comparable := [one for one in computed if form_of(one.series) == one.series.kind in kinds - {"other"}]:
        return replace(described(comparable[0]), outcome="wrong", variant="plot")
    return replace(described(computed[0]), outcome="unchecked", variant="plot")
