"""One run of a notebook, arranged for finding answers in it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from grader.analysis.questions.outputs import Output, is_computed
from grader.analysis.questions.results import Results
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Display, Evidence, Inputs, Panel, Plot, Ranking, Series
from grader.notebook import Cell, Notebook
from grader.questions import Section

_MOST_PLOTTED, _MOST_POINTS, _MOST_IN_A_SHORT_LINE = 2500, 200, 40


class Drawn(NamedTuple):
    cell: int
    series: Series
    question: str
    is_computed: bool
    panel: int = 0


@dataclass(frozen=True)
class Work:
    notebook: Notebook
    evidence: Evidence
    sections: list[Section]
    counts_own_tables: bool = False
    """The assignment's data is typed in or generated."""

    def question_at(self, cell: int, line: int) -> str:
        return next((section.mark.id for section in self.sections if section.holds(cell, line)), "")

    def cells_of(self, question: str) -> list[Cell]:
        return [cell for one in self.sections if one.mark.id == question for cell in one.cells(self.notebook)]

    def marks(self, question: str) -> bool:
        return any(section.mark.id == question for section in self.sections)

    @cached_property
    def with_own_tables(self) -> "Work":
        return self if self.counts_own_tables else replace(self, counts_own_tables=True)

    def for_an_answer_from(self, inputs: Inputs) -> "Work":
        is_about_them = inputs.uses_own_table and not is_computed(inputs, counts_own_tables=False)
        return self.with_own_tables if is_about_them else self

    @cached_property
    def outputs(self) -> list[Output]:
        groups = defaultdict(list)
        for display in self.evidence.all(Display):
            groups[display.cell, display.position, display.line].append(display)
        return [
            Output(displays, self.question_at(cell, position), self.counts_own_tables)
            for (cell, position, _), displays in groups.items()
        ]

    @cached_property
    def drawn(self) -> list[Drawn]:
        return [
            Drawn(
                panel.cell, series, self.question_at(panel.cell, series.position),
                is_computed(series.inputs, counts_own_tables=self.counts_own_tables), panel.step,
            )
            for panel in self.evidence.all(Panel)
            for series in (*panel.series, *_joined_lines(panel))
        ]  # fmt: skip

    @cached_property
    def plotted(self) -> list[Output]:
        """The heights in each plot, as if they were printed."""
        return [
            Output([_as_a_display(one)], one.question, self.counts_own_tables, is_drawn=True)
            for one in self.drawn
            if one.series.y and one.series.kind != "histogram" and len(one.series.y) <= _MOST_PLOTTED
            if one.series.size <= _MOST_POINTS
        ]

    @cached_property
    def captions(self) -> list[Output]:
        """The titles and legends of plots. A number that stands in the cell's code was typed there."""
        found = []
        titled: list[Plot | Panel] = [*self.evidence.plots, *self.evidence.all(Panel)]
        for plot in (plot for plot in titled if plot.title):
            typed = [number.value for number in numbers_in(normalised(self.notebook.cell(plot.cell).source))]
            display = Display(cell=plot.cell, text=plot.title, typed=typed, inputs=Inputs(is_incomplete=True))
            found.append(Output([display], self.question_at(plot.cell, 10**6)))
        return found

    @cached_property
    def rankings(self) -> dict[int, list[float]]:
        return {ranking.id: ranking.values for ranking in self.evidence.all(Ranking)}

    @cached_property
    def results(self) -> Results:
        return Results(self.evidence)

    @cached_property
    def code(self) -> str:
        """Without comments, where many note their answer."""
        return normalised("\n".join(line.partition("#")[0] for line in self.notebook.code.splitlines()))

    @cached_property
    def typed_numbers(self) -> list[Number]:
        return numbers_in(self.code)


def _joined_lines(panel: Panel) -> list[Series]:
    """A short line for each column of a table shows what grouped bars do."""
    lines = [one for one in panel.series if one.kind == "line" and one.size <= _MOST_IN_A_SHORT_LINE]
    x, y = ([value for one in lines for value in getattr(one, side)] for side in "xy")
    return [lines[0].model_copy(update={"kind": "bars", "x": x, "y": y, "size": len(y)})] if lines[1:] else []


def _as_a_display(drawn: Drawn) -> Display:
    series = drawn.series
    fields = {"line": series.line, "position": series.position, "inputs": series.inputs}
    return Display.model_validate({"cell": drawn.cell, "values": series.y, "shape": [len(series.y)], **fields})


def could_be_from(own: Inputs, wanted: Inputs) -> bool:
    """Whether a student's value reads what the solution's does."""
    if own.is_incomplete or wanted.is_incomplete:
        return own.uses_a_model == wanted.uses_a_model or not own.is_known_to_be_computed
    if own.uses_a_model or wanted.uses_a_model:
        return own.uses_a_model and wanted.uses_a_model
    return not own.columns or not wanted.columns or bool({*own.columns} & {*wanted.columns})


def reads_the_same(own: Inputs, wanted: Inputs) -> bool:
    """Stricter: it is probably meant as that answer."""
    if wanted.uses_a_model:
        return (
            bool(own.predictions or own.uses_a_metric) == bool(wanted.predictions or wanted.uses_a_metric)
            and own.uses_a_model
        )
    is_of_a_step = own.uses_a_step and wanted.uses_a_step
    return not own.uses_a_model and bool(own.columns or is_of_a_step) and own.columns == wanted.columns
