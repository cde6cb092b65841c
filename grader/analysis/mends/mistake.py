"""One mistake, with the statements that could have caused it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.checks.data.lineage import Lineage
from grader.analysis.datasets.dataset import Attribute
from grader.analysis.mends.program import Program
from grader.analysis.mends.statements import Statement
from grader.analysis.models import Model
from grader.analysis.notebook.excerpts import excerpt
from grader.analysis.run import Run
from grader.analysis.task import Task
from grader.codes import Trait, has_trait
from grader.evidence import Failure
from grader.observations import Observation


@dataclass(frozen=True)
class Mistake:
    found: Observation
    run: Run
    program: Program
    task: Task | None
    model: Model | None

    def detail(self, name: str) -> str:
        return next(iter(self.details(name)), "")

    def details(self, name: str) -> list[str]:
        given = self.found.details.get(name, [])
        return [one for one in (given if isinstance(given, list) else [given]) if isinstance(one, str)]

    def attributes(self, name: str) -> list[Attribute]:
        """Those that a detail names by their labels."""
        given = self.found.details.get(name)
        labels = given if isinstance(given, list) else [given]
        known = [*self.task.dataset.attributes, self.task.dataset.target] if self.task else []
        return [attribute for attribute in known if attribute.label in labels]

    @property
    def required_attributes(self) -> list[Attribute]:
        task = self.task
        return [one for one in task.dataset.attributes if one.name in (task.attributes or ())] if task else []

    def name_for(self, attribute: Attribute) -> str:
        """What the student calls its column."""
        has_data = self.model and self.model.match
        return (
            Lineage(self.model, self.run.evidence.stages).name_for(attribute)
            if self.model and has_data
            else attribute.name
        )

    @cached_property
    def failure(self) -> Failure | None:
        own = (one for one in self.run.evidence.failures if one.cell == self.found.cell and one.cause is None)
        return next(own, None)

    @cached_property
    def quoted(self) -> list[Statement]:
        """The statements that the finding points at. Where the run recorded no line, the whole cell counts."""
        found, program = self.found, self.program
        if found.cell is None or (found.variant == "lecture" and has_trait(found.code, Trait.LEAVES_NO_MODEL)):
            fits = [one for one in reversed(program.statements) if one.calls(*FITTING_CALLS)]
            return fits[:1] or program.statements[-1:]
        at_the_line = program.at(found.cell, excerpt(found, self.run.notebook))
        if at_the_line and found.details.get("line"):
            return at_the_line[::-1]
        return list(dict.fromkeys([*at_the_line, *reversed(program.in_cell(found.cell))]))

    @cached_property
    def fitting(self) -> list[Statement]:
        """The statements at the line that fits the graded model."""
        return self.program.at(self.model.fit.cell, self.model.fit.site.line) if self.model else []

    @cached_property
    def suspects(self) -> list[Statement]:
        """The quoted statements, those where the mistake showed, and all that they depend on. The nearest are first."""
        shown_in = self.program.in_cell(self.found.seen_in)[::-1]
        fitted = [] if has_trait(self.found.code, Trait.STOPS_A_CELL) else self.fitting
        loops = [one for loop in self.quoted for one in reversed(self.program.body(loop))]
        starts = ([*self.quoted, *loops], fitted, shown_in, self.program.in_cell(self.found.cell)[::-1])
        return list(dict.fromkeys(one for start in starts for one in self.program.leading_to(start)))

    def calls(self, *names: str) -> Iterator[tuple[Statement, ast.Call]]:
        return ((statement, call) for statement in self.suspects for call in statement.calls(*names))
