"""The analysis of one run: which trees could be the answer, and what is to be said if each of them is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from grader.analysis.data.origins import Origins
from grader.analysis.method import Method, without_consequences
from grader.analysis.metrics.checks import check_metrics
from grader.analysis.metrics.evaluations import Evaluation, Measurement, evaluations
from grader.analysis.metrics.required import check_required
from grader.analysis.metrics.saved import check_saved_metrics
from grader.analysis.models import Model, recognise
from grader.analysis.notebook.incidents import Incidents, incidents, remarks
from grader.analysis.task import Task
from grader.evidence import AnyEvent, Drawing, Evidence, Fit, Importances, MetricCall, Prediction
from grader.families.tree import drawing_checks, lecture_checks, saved_checks
from grader.families.tree.candidates import candidates
from grader.families.tree.checks import check_setup, check_tree
from grader.families.tree.cross_validation import Generalisation, check_overfitting, generalisation
from grader.families.tree.missing import MissingTree, unrecorded_tree
from grader.families.tree.model import TreeModel
from grader.families.tree.text_checks import check_first_split
from grader.notebook import Cell, Notebook
from grader.observations import Observation, as_suspected, as_unchecked, unchecked, unsure
from grader.views import LectureStep


@dataclass(frozen=True)
class Run:
    notebook: Notebook
    cells_as_run: list[Cell]
    evidence: Evidence
    task: Task | None
    is_abridged: bool = False
    """There was too much to analyse in time, so most fits and all metrics were left out."""

    def abridged(self, most_trees: int) -> "Run":
        """With only the last few trees: those that were drawn, if any were."""
        trees = [fit.id for fit in self.evidence.fits if fit.tree]
        kept = ([fit for fit in trees if fit in self.evidence.drawn_fits] or trees)[::-1][:most_trees]
        events: list[AnyEvent] = [
            event
            for event in self.evidence.events
            if not isinstance(event, Prediction | MetricCall | Importances)
            and not (isinstance(event, Fit) and event.id not in kept)
            and not (isinstance(event, Drawing) and event.fit not in kept)
        ]
        return Run(self.notebook, self.cells_as_run, Evidence(events=events), self.task, is_abridged=True)

    @cached_property
    def models(self) -> dict[int, Model]:
        return recognise(self.evidence, self.task, lambda fit: TreeModel if fit.tree else Model)

    @cached_property
    def trees(self) -> list[TreeModel]:
        return [model for model in self.models.values() if isinstance(model, TreeModel)]

    @cached_property
    def evaluations(self) -> list[Evaluation]:
        return evaluations(self.evidence, self.models)

    @cached_property
    def measurements(self) -> list[Measurement]:
        if self.is_abridged:
            return []
        return self._method.measurements

    @cached_property
    def _method(self) -> Method:
        return Method(self.evidence, self.notebook, self.cells_as_run, self.models, self.evaluations, self.task)

    @cached_property
    def incidents(self) -> Incidents:
        return incidents(self.evidence, self.notebook)

    @cached_property
    def task_trees(self) -> list[TreeModel]:
        return [tree for tree in self.trees if tree.match]

    @cached_property
    def lecture_steps(self) -> list[LectureStep]:
        lecture = self.task and self.task.lecture
        return lecture_checks.lecture_steps(lecture, self.models, self.evidence) if lecture else []

    def candidates(self, task: Task) -> list[TreeModel]:
        return candidates(self.task_trees, self.evidence, task)

    def generalisation(self, model: TreeModel) -> Generalisation | None:
        wanted = self.task and self.task.estimates_held_out_accuracy and model.is_valid_for_task
        if wanted and model not in self._estimates:
            self._estimates[model] = generalisation(model)
        return self._estimates.get(model)

    @cached_property
    def _estimates(self) -> dict[TreeModel, Generalisation | None]:
        return {}

    def observations_without_task(self) -> list[Observation]:
        return [*self.incidents.observations, *check_metrics(self.measurements, None), *self._remarks]

    def observations(self, graded: TreeModel | None, task: Task) -> list[Observation]:
        saved_trees: list[Observation] = []
        if not self.is_abridged:
            saved_trees += saved_checks.check_saved_trees(
                self.models, self.evidence, self.notebook, has_tree=bool(graded)
            )
        found = list(self._about_tree(graded, task) if graded else self._without_tree(task, bool(saved_trees)))
        found = without_consequences(found)
        if any(observation.might_be in ("no-tree", "no-figure") for observation in found):
            saved_trees = []  # Why the run lacks it has been said.
        return [*found, *saved_trees, *self._about_lecture(task), *self._remarks]

    @cached_property
    def _remarks(self) -> list[Observation]:
        return [
            *remarks(self.evidence),
            *check_saved_metrics(self.measurements, self.evidence, self.notebook),
        ]

    def _about_tree(self, graded: TreeModel, task: Task) -> Iterator[Observation]:
        may_not_be_the_answer = self._may_lack_the_real_tree(graded)
        origins = Origins(graded, self.evidence, self.notebook, task)
        for observation in map(origins.traced, (*check_tree(graded, task), *self._method.about_rows(graded, task))):
            yield as_suspected(observation) if may_not_be_the_answer else observation
        drawn = drawing_checks.check_figure(graded, self.models, self.evidence, self.notebook, self.incidents, task)
        yield from map(origins.traced, drawn)
        yield from self._about_the_drawn_tree(graded, task)
        yield from self._about_metrics(graded, task)
        if estimate := self.generalisation(graded):
            yield from check_overfitting(estimate, graded.fit.cell)
        yield from self.incidents.observations
        yield from saved_checks.check_outputs_saved(graded, self.evidence, self.notebook)

    def _about_the_drawn_tree(self, graded: TreeModel, task: Task) -> Iterator[Observation]:
        """Where a better tree is graded in its place, the drawn one's mistakes are still named."""
        shown = [model for model in self.task_trees if model.fit.id in self.evidence.drawn_fits]
        if shown and graded not in shown:
            yield unsure("undrawn-tree-graded", shown[-1].fit.cell, graded=str(graded.fit.cell))
            origins = Origins(shown[-1], self.evidence, self.notebook, task)
            mistakes = (mistake for mistake in check_setup(shown[-1], task) if not mistake.free)
            yield from (replace(origins.traced(mistake), free=True, is_suspected=False) for mistake in mistakes)

    def _may_lack_the_real_tree(self, graded: TreeModel) -> bool:
        """A later fit, or a step that prepared this one's data, ran on Colab and could not run here."""
        later = self.incidents.blocking({"fit"}, graded.fit.step)
        is_stale = any(note.cell == graded.fit.cell for note in self.evidence.notes("stale-data"))
        if (later and later.is_excused) or (is_stale and self.notebook.cell(graded.fit.cell).saved.ran_cleanly):
            return True
        return self.is_abridged or unrecorded_tree(self.evidence, self.notebook) is not None

    def _about_metrics(self, graded: TreeModel, task: Task) -> Iterator[Observation]:
        if self.is_abridged:
            yield unchecked("too-much-to-check", "metric-wrong")
            for name in task.required_metrics:
                yield unchecked("metric-unchecked", "metric-missing", metric=name)
            return
        if graded.is_valid_for_task and graded.is_classifier:
            yield from self._method.about_results(graded)
            yield from check_first_split(graded, self.task_trees, self.notebook)
        yield from check_required(task, graded, self.measurements, self.evaluations, self.evidence, self.incidents)

    def _without_tree(self, task: Task, has_saved_tree: bool) -> Iterator[Observation]:
        """The failure that kept the tree from being fitted is not charged a second time."""
        if self.is_abridged:
            missing = unchecked("too-much-to-check", "no-tree")
        else:
            models = list(self.models.values())
            missing = MissingTree(
                self.notebook, self.evidence, models, self.incidents, task, has_saved_tree
            ).observation()
        yield replace(missing, caused_by=None)
        needs_the_tree = {"fit", *drawing_checks.DRAWING_CALLS}
        part_of_it = [
            missing.caused_by,
            *(blockage.cause for blockage in self.incidents.blockages if blockage.calls & needs_the_tree),
        ]
        for observation in self.incidents.observations:
            is_part = any(observation is cause for cause in part_of_it)
            yield replace(observation, free=True, is_suspected=False) if is_part else observation

    def _about_lecture(self, task: Task) -> Iterator[Observation]:
        if task.lecture:
            may_have_run = self.is_abridged or any(
                blockage.is_excused and blockage.calls for blockage in self.incidents.blockages
            )
            target = task.dataset.target.name
            for found in lecture_checks.check_lecture(
                task.lecture, target, self.lecture_steps, self.evidence, self.notebook
            ):
                yield as_unchecked(found) if may_have_run and found.only_if_charged else found
