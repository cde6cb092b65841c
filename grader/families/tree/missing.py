"""Why a run has no tree on the assignment's data, and whether that is the student's doing."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from grader.analysis.models import Model
from grader.analysis.notebook.incidents import Blockage, Incidents
from grader.analysis.task import Task
from grader.evidence import Drawing, Evidence, Note, Prediction
from grader.notebook import Notebook
from grader.observations import Observation, as_suspected, unchecked
from grader.text import number_text

_MOSTLY = 0.7
_RECURSION = re.compile(r"^([ \t]*)def (\w+)\(.*\n(?:\1[ \t].*\n|\n){0,80}?\1[ \t].*\b\2\(", re.M)
_MAKES_A_TREE = re.compile(r"^[^#\n]*(?:DecisionTree\w*\s*[()]|DecisionTree\w+ as |[=\[(:]\s*[\w.]*DecisionTree)", re.M)
_READS_A_FILE = re.compile(r"\bread_\w+\(|\bupload\(|\bloadtxt\(|\bgenfromtxt\(")
_LOADS_DATA = re.compile(r"\b(?:load|fetch|get_data)\w*\(|\bopen\(|^\s*%run\b", re.M)
_WAITS_FOR_A_CLICK = re.compile(r"^[^#\n]*(?:@interact_manual|\binteract_manual\(|\.on_click\(|\.observe\()", re.M)


def unrecorded_tree(evidence: Evidence, notebook: Notebook) -> Note | None:
    """A failure of the probe's own that may have hidden a tree."""
    for note in evidence.notes("unrecorded"):
        if re.fullmatch(r"(\w*Tree\w*\.fit)?", note.subject) and not notebook.cell(note.cell).saved.failed:
            return note
    return None


@dataclass(frozen=True)
class MissingTree:
    notebook: Notebook
    evidence: Evidence
    models: list[Model]
    incidents: Incidents
    task: Task
    has_saved_tree: bool
    """The saved outputs show a tree that this run did not draw."""

    def observation(self) -> Observation:
        if self._has_the_data and (excuse := self._excuse()):
            return excuse
        on_other_data = [model for model in self.models if model.fit.tree and not model.is_on_lecture_data]
        if on_other_data and self._may_be_the_assignments(on_other_data[-1]):
            return unchecked("tree-unchecked", "no-tree", on_other_data[-1].fit.cell, "unrecognised")
        mistake = self._mistake(on_other_data)
        return as_suspected(mistake) if self._is_in_doubt(mistake) else mistake

    def _excuse(self) -> Observation | None:
        """What kept the grader from seeing a tree that the student's own run had."""
        blockage = self._blocked_fit
        if self.has_saved_tree and not blockage:  # It may be fitted in a helper, whose code the run never saw.
            blockage = next((candidate for candidate in self.incidents.blockages if candidate.is_excused), None)
        if blockage and blockage.is_excused and (self._makes_a_tree or self.has_saved_tree):
            variant = "limit" if blockage.cause.is_suspected else ""
            return replace(
                unchecked("tree-unchecked", "no-tree", blockage.cause.cell, variant), caused_by=blockage.cause
            )
        note = unrecorded_tree(self.evidence, self.notebook)
        if note and self._makes_a_tree and self.notebook.cell(note.cell).saved.ran_cleanly:
            return unchecked("tree-unchecked", "no-tree", note.cell, "unrecorded")
        for cell in self.notebook.code_cells if self._makes_a_tree else ():
            if cell.saved.ran_cleanly and _WAITS_FOR_A_CLICK.search(cell.source):
                return unchecked("tree-unchecked", "no-tree", cell.number, "click")
        return None

    def _mistake(self, on_other_data: list[Model]) -> Observation:
        others = [model for model in self.models if model.match]
        blockage = self._blocked_fit
        if others and not (blockage and self._makes_a_tree):
            return Observation("wrong-estimator", others[-1].fit.cell, {"estimator": others[-1].fit.estimator})
        if blockage and not blockage.is_excused:
            variant = "not-run" if blockage.cause.free else "blocked"
            return Observation("no-tree", blockage.cause.cell, variant=variant, caused_by=blockage.cause)
        if on_other_data:
            return Observation(
                "no-tree", on_other_data[-1].fit.cell, {"rows": str(on_other_data[-1].table.size)}, "other-data"
            )
        of_lecture = [model for model in self.models if model.is_on_lecture_data]
        return self._not_refitted(of_lecture[-1]) if of_lecture else Observation("no-tree")

    def _not_refitted(self, lecture_model: Model) -> Observation:
        """The lecture's cells are right as they are. The call is missing where the new data meets the old tree."""
        fit = lecture_model.fit
        later = [cell for cell in self.notebook.code_cells if cell.number > fit.cell]
        data_in = next((cell.number for cell in later if self._brings_the_data(cell.source)), None)
        if data_in is None:
            return Observation("no-tree", variant="lecture")
        uses: list[Drawing | Prediction] = [*self.evidence.drawings, *self.evidence.predictions]
        stale = sorted((use for use in uses if use.fit == fit.id and use.cell >= data_in), key=lambda use: use.step)
        if not stale:
            return Observation("no-tree", later[-1].number, variant="unfinished")
        return Observation("no-tree", stale[0].cell, {"fit": str(fit.cell), "line": stale[0].site.line}, "not-refitted")

    def _brings_the_data(self, code: str) -> bool:
        return self._holds_the_values(code) or self.task.dataset.target.name in code

    def _is_in_doubt(self, mistake: Observation) -> bool:
        if mistake.variant == "other-data":
            has_the_data = self._shows_the_values or _READS_A_FILE.search(self.notebook.code)
            return bool(has_the_data) and self.notebook.cell(mistake.cell or 1).saved.ran_cleanly
        blockage = self._blocked_fit
        fitted_on_colab = mistake.variant == "blocked" and blockage is not None and blockage.ran_on_colab
        return self._has_the_data and (self.has_saved_tree or fitted_on_colab or self._may_hide_a_tree())

    def _may_hide_a_tree(self) -> bool:
        """A tree that was only cross-validated, or grown by the student's own recursion, is for a person to judge."""
        cells = [cell for cell in self.notebook.code_cells if cell.saved.ran_cleanly]
        code, scored_in = (
            "\n".join(cell.source for cell in cells),
            {scores.cell for scores in self.evidence.other_scores},
        )
        is_cross_validated = any(cell.number in scored_in and "cross_val" in cell.source for cell in cells)
        return bool((is_cross_validated and _MAKES_A_TREE.search(code)) or _RECURSION.search(code))

    def _may_be_the_assignments(self, model: Model) -> bool:
        """Shuffling and recoding can hide a small table. It was typed in earlier, and this one has its classes."""
        dataset, counts, saved = self.task.dataset, Counter(model.fit.labels), self.notebook.cell(model.fit.cell).saved
        was_typed = self._holds_the_values(" ".join(cell.source for cell in self.notebook.cells[: model.fit.cell]))
        fits_inside = len(counts) == len(dataset.target.levels) and 1 / 3 <= counts.total() / dataset.size <= 2
        return was_typed and fits_inside and not saved.failed

    @cached_property
    def _blocked_fit(self) -> Blockage | None:
        return self.incidents.blocking({"fit"})

    @cached_property
    def _makes_a_tree(self) -> bool:
        return bool(_MAKES_A_TREE.search(self.notebook.code))

    @cached_property
    def _code_and_outputs(self) -> str:
        return "\n".join(f"{cell.source}\n{cell.saved.text}" for cell in self.notebook.code_cells)

    @cached_property
    def _shows_the_values(self) -> bool:
        return self._holds_the_values(self._code_and_outputs) or any(model.match for model in self.models)

    @cached_property
    def _has_the_data(self) -> bool:
        """Whether anything suggests that the notebook got hold of the assignment's table."""
        dataset, code = self.task.dataset, self.notebook.code
        named = sum(column.name in self._code_and_outputs for column in (*dataset.attributes, dataset.target))
        return self._shows_the_values or named >= 2 or bool(_READS_A_FILE.search(code) or _LOADS_DATA.search(code))

    def _holds_the_values(self, text: str) -> bool:
        typed = set(re.findall(r"[\d.]+", text))
        continuous = (attribute for attribute in self.task.dataset.attributes if not attribute.is_discrete)
        values = [number_text(value) for attribute in continuous for value in attribute.distinct]
        return sum(value in typed for value in values) > _MOSTLY * len(values)
