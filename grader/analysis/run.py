"""The analysis of one run: which trees could be the answer, and what is to be said if each of them is."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from grader.analysis import figure_checks, lecture_checks, metric_checks, run_checks, saved_checks
from grader.analysis.evaluations import Evaluation, Measurement, evaluations
from grader.analysis.generalisation import Generalisation, check_overfitting, generalisation
from grader.analysis.models import Model, recognise
from grader.analysis.observations import Observation, number_text, unsure
from grader.analysis.task import Task
from grader.analysis.tree_checks import check_tree
from grader.evidence import Evidence
from grader.notebook import Cell, Notebook

_MOST_CANDIDATES = 60
_MOSTLY = 0.7
_RECURSION = re.compile(r"^([ \t]*)def (\w+)\(.*\n(?:\1[ \t].*\n|\n){0,80}?\1[ \t].*\b\2\(", re.M)


@dataclass(frozen=True)
class Run:
    notebook: Notebook
    cells_as_run: list[Cell]
    evidence: Evidence
    task: Task | None

    @cached_property
    def models(self) -> dict[int, Model]:
        return recognise(self.evidence, self.task)

    @cached_property
    def evaluations(self) -> list[Evaluation]:
        return evaluations(self.evidence, self.models)

    @cached_property
    def measurements(self) -> list[Measurement]:
        return metric_checks.measurements(self.evidence, self.cells_as_run, self.evaluations, self.task)

    @cached_property
    def incidents(self) -> list[run_checks.Incident]:
        return run_checks.incidents(self.evidence, self.notebook)

    @cached_property
    def task_trees(self) -> list[Model]:
        return [model for model in self.models.values() if model.is_task_tree]

    @cached_property
    def lecture_steps(self) -> list[lecture_checks.LectureStep]:
        lecture = self.task and self.task.lecture
        return lecture_checks.lecture_steps(lecture, self.models, self.evidence) if lecture else []

    def candidates(self) -> list[Model]:
        return self.most_prominent(self.task_trees)[:_MOST_CANDIDATES]

    def most_prominent(self, trees: list[Model]) -> list[Model]:
        """Those that were drawn; failing those, used; failing those, fitted. Latest first."""
        drawn = {drawing.fit for drawing in self.evidence.drawings}
        used = {prediction.fit for prediction in self.evidence.predictions}
        ranks = {
            model: (2, True) if model.fit.id in drawn else (not model.fit.in_fold, model.fit.id in used)
            for model in trees
        }
        top = max(ranks.values(), default=None)
        return [model for model in reversed(trees) if ranks[model] == top]

    def generalisation(self, model: Model) -> Generalisation | None:
        wanted = self.task and self.task.estimates_held_out_accuracy and model.is_valid_for_task
        if wanted and model not in self._estimates:
            self._estimates[model] = generalisation(model)
        return self._estimates.get(model)

    @cached_property
    def _estimates(self) -> dict[Model, Generalisation | None]:
        return {}

    def observations_without_task(self) -> list[Observation]:
        return [
            *(incident.observation for incident in self.incidents),
            *metric_checks.check_metrics(self.measurements, None),
            *self._remarks,
        ]

    def observations(self, graded: Model | None, task: Task) -> list[Observation]:
        found = list(self._about_tree(graded, task) if graded else self._without_tree(task))
        found += saved_checks.check_saved_trees(self.models, self.evidence, self.notebook, has_tree=bool(graded))
        if task.lecture:
            found += lecture_checks.check_lecture(task.lecture, self.lecture_steps, self.evidence, self.notebook)
        return found + self._remarks

    @cached_property
    def _remarks(self) -> list[Observation]:
        return [
            *run_checks.remarks(self.evidence),
            *saved_checks.check_saved_metrics(self.measurements, self.evidence, self.notebook),
        ]

    def _about_tree(self, graded: Model, task: Task) -> Iterator[Observation]:
        yield from check_tree(graded, task)
        yield from figure_checks.check_figure(graded, self.models, self.evidence, self.notebook, task)
        if graded.is_valid_for_task and graded.tree.classes:
            yield from metric_checks.check_metrics(self.measurements, graded)
            yield from metric_checks.check_required(task, graded, self.measurements, self.evaluations, self.evidence)
        elif not graded.tree.edited:
            better = [model for model in self.task_trees if model.is_valid_for_task and model.tree.classes]
            yield from (unsure("better-tree", model.fit.cell) for model in better[-1:])
        if estimate := self.generalisation(graded):
            yield from check_overfitting(estimate, graded.fit.cell)
        yield from (incident.observation for incident in self.incidents)
        yield from saved_checks.check_outputs_saved(graded, self.evidence, self.notebook)

    def _without_tree(self, task: Task) -> Iterator[Observation]:
        """Say why there is no tree. A failure that kept the tree from being fitted is not charged a second time."""
        blocking = [incident for incident in self.incidents if "fit" in incident.blocked_calls]
        others = [model for model in self.models.values() if model.match]
        strangers = [it for it in self.models.values() if it.fit.tree and not it.is_on_lecture_data]
        probe_failures = [note for note in self.evidence.notes("evidence-capped") if note.subject]
        wanted_a_tree = "DecisionTree" in self.notebook.code
        excused = [incident.observation.cell for incident in blocking if incident.is_the_graders_fault]
        excused += [note.cell for note in probe_failures]
        if excused and wanted_a_tree:
            yield unsure("tree-unchecked", excused[0])
        elif others and not (blocking and wanted_a_tree):
            yield Observation("wrong-estimator", others[-1].fit.cell, {"estimator": others[-1].fit.estimator})
        elif blocking:
            cause = blocking[-1].observation
            yield Observation("no-tree", cause.cell, variant="blocked", review=cause.review)
        elif strangers and self._may_be_the_assignments(strangers[-1], task):
            yield unsure("tree-unchecked", strangers[-1].fit.cell, "unrecognised")
        elif strangers:
            rows = str(strangers[-1].table.size)
            yield Observation("no-tree", strangers[-1].fit.cell, {"rows": rows}, "other-data", review=True)
        else:
            cell = max((model.fit.cell for model in self.models.values() if model.is_on_lecture_data), default=None)
            yield Observation("no-tree", cell, variant="lecture" if cell else "", review=self._may_hide_a_tree())
        for incident in self.incidents:
            follows = "fit" in incident.blocked_calls or incident.blocked_calls & figure_checks.DRAWING_CALLS
            yield replace(incident.observation, free=True) if follows else incident.observation

    def _may_be_the_assignments(self, model: Model, task: Task) -> bool:
        """Shuffling and recoding can hide a small table. It was typed in earlier, and this one has its classes."""
        dataset, counts = task.dataset, Counter(model.fit.labels)
        code = " ".join(cell.source for cell in takewhile(lambda it: it.number != model.fit.cell, self.cells_as_run))
        typed = set(re.findall(r"[\d.]+", f"{code} {self.notebook.cell(model.fit.cell).source}"))
        values = [number_text(value) for it in dataset.attributes if not it.is_discrete for value in it.distinct]
        was_typed = sum(value in typed for value in values) > _MOSTLY * len(values)
        fits_inside = len(counts) == len(dataset.target.levels) and 1 / 3 <= counts.total() / dataset.size <= 2
        return was_typed and fits_inside

    def _may_hide_a_tree(self) -> bool:
        """A tree that was only cross-validated, or grown by the student's own recursion, is for a person to judge."""
        return bool(self.evidence.other_scores or _RECURSION.search(self.notebook.code))
