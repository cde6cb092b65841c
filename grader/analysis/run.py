"""The analysis of one run: which models could be the answer, and what is to be said if each of them is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

from grader.analysis.answers.candidates import candidates, meant_as_answers
from grader.analysis.answers.missing import MissingModel, fitting_calls, missing_code, unrecorded_fit
from grader.analysis.answers.number import Required
from grader.analysis.checks.context import Context
from grader.analysis.checks.data.causes import Causes
from grader.analysis.checks.execution.incidents import Incidents, incidents, remarks
from grader.analysis.checks.execution.saved_outputs import check_outputs_saved
from grader.analysis.checks.lecture.steps import check_lecture, lecture_steps
from grader.analysis.checks.method import Method, without_consequences
from grader.analysis.checks.metrics.saved import check_saved_metrics
from grader.analysis.checks.plots.saved_trees import check_saved_trees
from grader.analysis.checks.plots.trees import DRAWING_CALLS
from grader.analysis.models import Model, recognise
from grader.analysis.notebook.announcements import announces_a_bad_example
from grader.analysis.notebook.substitutions import Substitution, made_before
from grader.analysis.reported.cross_validated import CrossValidated, check_typed_results, cross_validated
from grader.analysis.reported.evaluations import Evaluation, Measurement, evaluations
from grader.analysis.reported.measurements import check_metrics
from grader.analysis.task import Task
from grader.codes import Trait, has_trait
from grader.evidence import AnyEvent, Drawing, Evidence, Fit, Importances, MetricCall, Prediction, ScoreCall
from grader.execution.filenames import file_name
from grader.families.general import GeneralModel
from grader.families.registry import class_of
from grader.families.tree.cross_validation import Generalisation, check_overfitting, generalisation
from grader.families.tree.model import TreeModel
from grader.notebook import Cell, Notebook
from grader.observations import Observation, as_suspected, as_unchecked, unchecked, unsure
from grader.views import LectureStep


class ModelAnswer(NamedTuple):
    """What is asked of one model, and the model that is taken as the answer."""

    task: Task
    model: GeneralModel | None


@dataclass(frozen=True)
class Run:
    notebook: Notebook
    cells_as_run: list[Cell]
    evidence: Evidence
    task: Task | None
    substitutions: Sequence[Substitution] = ()
    is_abridged: bool = False
    """There was too much to analyse in time, so most fits and all metrics were left out."""

    def abridged(self, most_models: int) -> "Run":
        """With only the last few models of each kind that is asked for: those that were drawn, if any were."""
        kept: list[int] = []
        for wanted in self.task.models if self.task else [None]:
            fits = [fit.id for fit in self.evidence.fits if not wanted or wanted.accepts(fit, class_of(fit).family)]
            kept += ([fit for fit in fits if fit in self.evidence.drawn_fits] or fits)[::-1][:most_models]
        events: list[AnyEvent] = [
            event
            for event in self.evidence.events
            if not isinstance(event, Prediction | MetricCall | ScoreCall | Importances)
            and not (isinstance(event, Fit) and event.id not in kept)
            and not (isinstance(event, Drawing) and event.fit not in kept)
        ]
        return replace(self, evidence=Evidence(events=events), is_abridged=True)

    @cached_property
    def models(self) -> dict[int, GeneralModel]:
        return cast(dict[int, GeneralModel], recognise(self.evidence, self.task, class_of))

    @cached_property
    def evaluations(self) -> list[Evaluation]:
        return evaluations(self.evidence, self.models)

    @cached_property
    def evaluations_by_model(self) -> dict[Model, list[Evaluation]]:
        by_model: dict[Model, list[Evaluation]] = {}
        vouched_for = (one.evaluation for one in self.measurements if one.evaluation.scope == "unknown")
        for evaluation in dict.fromkeys([*self.evaluations, *(() if self.task else vouched_for)]):
            by_model.setdefault(evaluation.model, []).append(evaluation)
        return by_model

    @cached_property
    def measurements(self) -> list[Measurement]:
        return [] if self.is_abridged else self._method.measurements

    @cached_property
    def cross_validated(self) -> list[CrossValidated]:
        found = [] if self.is_abridged else cross_validated(self.evidence, self.models, self.evaluations)
        return [one for one in found if not self.task or one.model.could_be_the_answer]

    @cached_property
    def _method(self) -> Method:
        return Method(self.evidence, self.notebook, self.cells_as_run, self.models, self.evaluations, self.task)

    @cached_property
    def incidents(self) -> Incidents:
        return incidents(self.evidence, self.notebook, self.substitutions)

    @cached_property
    def lecture_steps(self) -> list[LectureStep]:
        return lecture_steps(self.context(self.task)) if self.task else []

    def context(self, task: Task) -> Context:
        return Context(task, self.notebook, self.evidence, self.models, self.evaluations, self.incidents)

    def accepted(self, task: Task) -> list[GeneralModel]:
        """Those of the right kind on the assignment's data."""
        return [model for model in self.models.values() if model.match and model.is_accepted_by(task)]

    def candidates(self, task: Task, taken: Sequence[GeneralModel] = ()) -> list[GeneralModel]:
        return candidates([model for model in self.accepted(task) if model not in taken], self.context(task))

    def generalisation(self, model: GeneralModel) -> Generalisation | None:
        wanted = self.task and self.task.estimates_held_out_accuracy and model.is_valid_for_task
        if wanted and isinstance(model, TreeModel) and model not in self._estimates:
            self._estimates[model] = generalisation(model)
        return self._estimates.get(model)

    @cached_property
    def _estimates(self) -> dict[GeneralModel, Generalisation | None]:
        return {}

    def observations_without_task(self) -> list[Observation]:
        about_metrics = [found.with_details(noun="model") for found in check_metrics(self.measurements)]
        return [*self.incidents.observations, *about_metrics, *self._remarks]

    def observations(self, choices: Sequence[ModelAnswer]) -> list[Observation]:
        assert self.task
        graded = [choice.model for choice in choices if choice.model]
        saved_trees: list[Observation] = []
        if not self.is_abridged:
            saved_trees += check_saved_trees(self.models, self.evidence, self.notebook, has_tree=bool(graded))
        found: list[Observation] = []
        explained: list[Observation | None] = []
        for wanted, model in choices:
            task = replace(wanted, taken=self._taken_from(model, graded)) if model else wanted
            own = list(self._about_model(model, task)) if model else [self._missing(task, bool(saved_trees))]
            if not model:  # The failure that kept the model from being fitted is not charged a second time.
                needs_it = fitting_calls(task) | DRAWING_CALLS
                explained += [
                    own[0].caused_by,
                    *(one.cause for one in self.incidents.blockages if one.calls & needs_it),
                ]
                own = [replace(own[0], caused_by=None)]
            own = list(self._unless_the_grader_caused_it(without_consequences(own)))
            found += [_about(task, model, observation) for observation in own]
        for observation in self.incidents.observations:
            is_explained = any(observation is cause for cause in explained)
            found.append(replace(observation, free=True, is_suspected=False) if is_explained else observation)
        for model in graded[:1]:
            found += check_outputs_saved(model.fit, self.evidence, self.notebook)
        if any(observation.might_be in ("no-tree", "no-model", "no-figure") for observation in found):
            saved_trees = []  # Why the run lacks it has been said.
        about_lecture = check_lecture(self.context(self.task), self.lecture_steps, is_abridged=self.is_abridged)
        return [*found, *saved_trees, *about_lecture, *self._remarks]

    def _unless_the_grader_caused_it(self, found: list[Observation]) -> Iterator[Observation]:
        """A mistake waits for a person if it rests on another file, or on values that an excused failure left stale."""
        stale = {note.cell for note in self.evidence.notes("stale-value")}
        stale = {cell for cell in stale if self.notebook.cell(cell).saved.ran_cleanly}
        file = next((one for one in made_before(len(self.evidence.events), self.substitutions) if one.may_differ), None)
        blames_the_file = False
        for one in found:
            could_be_the_file = has_trait(one.code, Trait.DEPENDS_ON_THE_FILE) and bool(one.cell) and file is not None
            is_in_doubt = not one.free and (could_be_the_file or not stale.isdisjoint({one.cell, one.seen_in}))
            blames_the_file |= is_in_doubt and could_be_the_file
            yield replace(as_unchecked(one), is_suspected=False) if is_in_doubt else one
        if file and blames_the_file:
            yield Observation(
                "other-file", file.cell, {"name": file.asked, "given": file_name(file.given)}, "doubt", free=True
            )

    @cached_property
    def _remarks(self) -> list[Observation]:
        found = list(remarks(self.evidence, self.substitutions))
        # Other figures than the saved ones are no surprise with another copy of the data, or another library.
        has_other_data = any(one.is_a_guess or one.agrees is False for one in self.substitutions)
        failed_in_a_library = any(failure.kind == "library" for failure in self.evidence.failures)
        had_older_libraries = failed_in_a_library or self.evidence.notes("older-library")
        if has_other_data or had_older_libraries or self.evidence.notes("stale-value"):
            return found
        return [*found, *check_saved_metrics(self.measurements, self.evidence, self.notebook)]

    def _taken_from(self, own: GeneralModel, graded: list[GeneralModel]) -> frozenset[int]:
        """The other graded models, with every fit of an estimator that only they use."""
        others = [model for model in graded if model is not own]
        their_estimators = {model.fit.estimator for model in others} - {own.fit.estimator}
        alike = (fit.id for fit in self.evidence.all_fits if fit.estimator in their_estimators)
        return frozenset([*alike, *(model.fit.id for model in others)])

    def _missing(self, task: Task, has_saved_tree: bool) -> Observation:
        if self.is_abridged:
            return unchecked("too-much-to-check", missing_code(task))
        may_be_a_tree = task.wants_a_tree or (task.dataset.problem == "classification" and not task.estimators)
        return MissingModel(self.context(task), has_saved_tree and may_be_a_tree).observation()

    def _about_model(self, graded: GeneralModel, task: Task) -> Iterator[Observation]:
        context, origins = self.context(task), Causes(graded, self.evidence, self.notebook, task)
        may_not_be_the_answer = self._may_lack_the_real_model(graded, context)
        found = list(graded.check_setup(task))
        if graded.is_valid_for_task and not graded.is_confirmed:
            code = "tree-unverified" if graded.fit.tree else "model-unverified"
            found.append(unchecked(code, "tree-invalid" if graded.fit.tree else missing_code(task), graded.fit.cell))
        for observation in map(origins.traced, (*found, *self._method.about_rows(graded, task))):
            yield as_suspected(observation) if may_not_be_the_answer else observation
        yield from map(origins.traced, graded.check_plot(context))
        yield from self._about_the_one_passed_over(graded, context)
        yield from self._about_metrics(graded, context)
        if estimate := self.generalisation(graded):
            yield from check_overfitting(estimate, graded.fit.cell)

    def _about_the_one_passed_over(self, graded: GeneralModel, context: Context) -> Iterator[Observation]:
        """Where a better model is graded in place of the drawn or the last one, that one's mistakes are still named."""
        task, accepted = context.task, self.accepted(context.task)
        if task.wants_a_tree:
            shown = [model for model in accepted if model.fit.id in self.evidence.drawn_fits and not task.name]
        else:
            shown = [model for model in meant_as_answers(accepted, context) if model.fit.id in self.evidence.asked_fits]
            shown = sorted(shown, key=lambda model: model.fit.step)[-1:]
            shown = [model for model in shown if model.data.leaks or model.data.labelling.kind == "misaligned"]
            shown = [model for model in shown if not announces_a_bad_example(self.notebook, model.fit.cell)]
        if shown and graded not in shown and (task.wants_a_tree or graded.is_valid_for_task):
            code = "undrawn-tree-graded" if task.wants_a_tree else "other-model-graded"
            yield unsure(code, shown[-1].fit.cell, graded=str(graded.fit.cell))
            origins = Causes(shown[-1], self.evidence, self.notebook, task)
            mistakes = (mistake for mistake in shown[-1].check_setup(task) if not mistake.free)
            for mistake in map(origins.traced, mistakes):
                yield replace(mistake, free=True, is_suspected=False).with_details(noun=_noun(task, shown[-1]))

    def _may_lack_the_real_model(self, graded: GeneralModel, context: Context) -> bool:
        """A later fit, or a step that prepared this one's data, ran on Colab and could not run here."""
        later = self.incidents.blocking(fitting_calls(context.task), graded.fit.step)
        is_stale = any(note.cell == graded.fit.cell for note in self.evidence.notes("stale-data"))
        if (later and later.is_excused) or (is_stale and self.notebook.cell(graded.fit.cell).saved.ran_cleanly):
            return True
        return self.is_abridged or unrecorded_fit(context) is not None

    def _about_metrics(self, graded: GeneralModel, context: Context) -> Iterator[Observation]:
        task = context.task
        if self.is_abridged:
            yield unchecked("too-much-to-check", "metric-wrong")
            yield from (unchecked("metric-unchecked", "metric-missing", metric=name) for name in task.required_metrics)
            yield from (unchecked("metric-unchecked", "score-too-low", metric=name) for name in task.least_scores)
            return
        required = Required(
            task,
            graded,
            self._method.measurements_for(task),
            [one for one in self.evaluations if one.model.is_accepted_by(task)],
            [one for one in self.cross_validated if one.model.is_accepted_by(task)],
            self.evidence,
            self.incidents,
        )
        if graded.is_valid_for_task and graded.fit.problem == task.dataset.problem:
            yield from self._method.about_results(graded, task)
            yield from graded.check_texts(context)
            if not task.is_only_a_tree:
                yield from check_typed_results(required.cross_validated, self.evidence, self.notebook)
            yield from required.check_test()
            yield from required.check_least_scores()
        yield from required.check_metrics()


def _about(task: Task, model: GeneralModel | None, observation: Observation) -> Observation:
    """With the words for its model."""
    worded = observation.with_details(noun=observation.details.get("noun", _noun(task, model)))
    return replace(worded.with_details(model_title=task.label), model=task.name) if task.label else worded


def _noun(task: Task, model: GeneralModel | None) -> str:
    is_a_tree = model.fit.tree is not None if model else task.wants_a_tree
    return "tree" if is_a_tree else "model"
