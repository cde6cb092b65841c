"""The analysis of one run: which models could be the answer, and what is to be said if each of them is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, cast

from grader.analysis.answers import boundary, number, plot, properties, results, score
from grader.analysis.answers import model as model_answer
from grader.analysis.answers.candidates import candidates
from grader.analysis.answers.handwritten import own_algorithm
from grader.analysis.answers.missing import FITTING_CALLS, MissingModel
from grader.analysis.answers.model import noun_for
from grader.analysis.checks.context import Context
from grader.analysis.checks.execution.incidents import Incidents, incidents, remarks
from grader.analysis.checks.execution.saved_outputs import check_outputs_saved
from grader.analysis.checks.lecture.steps import check_lecture, lecture_steps
from grader.analysis.checks.method import Method, without_consequences
from grader.analysis.checks.metrics.overfitting import Generalisation, check_overfitting, generalisation
from grader.analysis.checks.metrics.saved import check_saved_metrics
from grader.analysis.checks.metrics.wrong_values import check_metrics
from grader.analysis.checks.plots.saved_trees import check_saved_trees
from grader.analysis.checks.plots.trees import DRAWING_CALLS
from grader.analysis.experiments import Experiment, Outcomes, suggests_a_leak, swaps_for, with_leaks_settled
from grader.analysis.models import Model, recognise
from grader.analysis.notebook.substitutions import Substitution, made_before
from grader.analysis.own_fits.folds import cross_validated_fits
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.reading import read_own_work, with_the_drawn_data
from grader.analysis.own_fits.recorded import Recorded
from grader.analysis.questions.implied import Verdicts
from grader.analysis.reported.cross_validated import CrossValidated, cross_validated
from grader.analysis.reported.evaluations import Evaluation, Measurement, evaluations
from grader.analysis.reported.saved_values import SavedValues
from grader.analysis.task import Part, Task
from grader.codes import Trait, has_trait
from grader.evidence import (
    AnyEvent,
    Calculation,
    Drawing,
    Evidence,
    Fit,
    Importances,
    MetricCall,
    Prediction,
    ScoreCall,
)
from grader.execution.filenames import file_name
from grader.families.general import GeneralModel
from grader.families.registry import class_of
from grader.families.tree.model import TreeModel
from grader.notebook import Cell, Notebook
from grader.observations import Observation, as_unchecked, unchecked
from grader.views import LectureStep

_VERIFIERS: dict[str, Callable[[Part, GeneralModel, Context], Iterator[Observation]]] = {
    "model": model_answer.verify,
    "plot": plot.verify,
    "results": results.verify,
    "number": number.verify,
    "score": score.verify,
    "floor": score.verify_floor,
    "optimum": properties.verify_optimum,
    "method": properties.verify_method,
    "penalty": properties.verify_penalty,
    "folds": properties.verify_folds,
    "boundary": boundary.verify,
}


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
    outcomes: Outcomes = ()
    """The experiments that were run, each with its evidence."""
    verdicts: Verdicts = field(default_factory=dict)
    """On the parts of the rubric that were read off a solution."""
    is_abridged: bool = False
    """There was too much to analyse in time, so most fits and all metrics were left out."""
    own_findings: Sequence[Observation] = ()
    """About the fit that was read from the notebook's own values."""
    attempt: Observation | None = None

    @property
    def lacks_a_library_answer(self) -> bool:
        """No library's model is what the task asks for, so the notebook's own code may be."""
        return self.task is not None and any(self._lacks_an_answer_to(task) for task in self.task.models)

    def _lacks_an_answer_to(self, task: Task) -> bool:
        accepted = (model for model in self.models.values() if model.match and model.is_accepted_by(task))
        degree = task.required_settings.get("degree")
        return not any(
            _is_made_as_asked(one, task) and degree in (None, one.settings.get("degree")) for one in accepted
        )

    def with_own_work(self, *, even_beside_a_library: bool = False) -> "Run":
        """With the data that the notebook drew, and the fit that its own code made."""
        if self.task is None or self.is_abridged:
            return self
        recorded = Recorded(self.evidence)
        task = with_the_drawn_data(self.task, recorded)
        run = self if task is self.task else replace(self, task=task)
        if task.folds and (by_the_library := cross_validated_fits(self.evidence, task)):
            return replace(run, evidence=self.evidence.with_only_fits(by_the_library))
        if not (
            wanted := next(
                (one for one in task.models if even_beside_a_library or one.folds or run._lacks_an_answer_to(one)), None
            )
        ):
            return run
        own = read_own_work(OwnData(recorded, wanted.dataset), wanted)
        events = [
            one for one in own.evidence.events if not isinstance(one, Calculation) or one.step > (own.entered_at or 0)
        ]
        evidence, attempt = Evidence(events=events), own.attempt
        is_read = any(fit.own for fit in evidence.all_fits)
        if not attempt and not is_read and (wanted.methods or wanted.penalty) and (unread := own_algorithm(evidence)):
            attempt = unchecked("by-hand", "no-model", unread.cell, line=unread.line) if evidence.all_fits else None
        return replace(run, evidence=evidence, own_findings=own.findings, attempt=attempt)

    def abridged(self, most_models: int) -> "Run":
        """With only the last few models of each kind that is asked for: those that were drawn, if any were."""
        kept: list[int] = []
        for wanted in self.task.models if self.task else [None]:
            fits = [
                fit.id
                for fit in self.evidence.fits
                if not wanted or wanted.accepts(fit, class_of(fit, self.evidence.tables[fit.table]).family)
            ]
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
        recognised = recognise(self.evidence, self.task, class_of).items()
        settled = {fit: with_leaks_settled(model, self.evidence, self.outcomes) for fit, model in recognised}
        return cast(dict[int, GeneralModel], settled)

    @property
    def may_need_experiments(self) -> bool:
        """Most runs need none, and this tells so before any analysis."""
        pays_for_a_score = self.task is not None and any(task.least_scores for task in self.task.models)
        return pays_for_a_score or (self.task is not None and any(map(suggests_a_leak, self.evidence.fits)))

    def experiments(self) -> list[Experiment]:
        parts = ((part, task) for task in (self.task.models if self.task else ()) for part in task.parts)
        refits = (score.refits_for(part, self.context(task)) for part, task in parts if part.kind == "score")
        return [*swaps_for(self.evaluations, self.evidence), *(refit for own in refits for refit in own)]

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
        found = [] if self.is_abridged else cross_validated(self._method.subjects, self.evaluations)
        return [one for one in found if not self.task or one.model.could_be_the_answer]

    @cached_property
    def _method(self) -> Method:
        return Method(self.evidence, self.notebook, self.models, self.evaluations, self.task)

    @cached_property
    def incidents(self) -> Incidents:
        return incidents(self.evidence, self.notebook, self.substitutions)

    @cached_property
    def lecture_steps(self) -> list[LectureStep]:
        return lecture_steps(self.context(self.task)) if self.task else []

    def context(self, task: Task) -> Context:
        run = self.notebook, self.evidence, self.models, self.evaluations, self.incidents
        return Context(task, *run, self._method, self.cross_validated, self.outcomes, self.is_abridged, self.attempt)

    def candidates(self, task: Task, taken: Sequence[GeneralModel] = ()) -> list[GeneralModel]:
        accepted = cast(list[GeneralModel], (context := self.context(task)).accepted)
        # Beside the student's own attempt, a fit that is made otherwise than asked is only there for comparison.
        as_asked = [model for model in accepted if _is_made_as_asked(model, task)]
        own = [model for model in accepted if model.fit.own]
        accepted = (
            [model for model in own if model in as_asked] or own or as_asked or ([] if self.attempt else accepted)
        )
        return candidates([model for model in accepted if model not in taken], context)

    def generalisation(self, model: GeneralModel) -> Generalisation | None:
        is_wanted = self.task and self.task.estimates_held_out_accuracy and model.is_valid_for_task
        return generalisation(model) if is_wanted and isinstance(model, TreeModel) else None

    def observations_without_task(self) -> list[Observation]:
        about_metrics = [found.with_details(noun="model") for found in check_metrics(self.measurements)]
        return [*self.incidents.observations, *about_metrics, *self._remarks]

    def observations(self, choices: Sequence[ModelAnswer]) -> list[Observation]:
        if self.task is None:
            return [*self.incidents.observations, *remarks(self.evidence, self.substitutions)]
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
                needs_it = FITTING_CALLS | DRAWING_CALLS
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
        if any(observation.might_be in ("no-model", "no-figure") for observation in found):
            saved_trees = []  # Why the run lacks it has been said.
        about_lecture = check_lecture(self.context(self.task), self.lecture_steps)
        return [*map(self._noting_the_rerun, found), *saved_trees, *about_lecture, *self._remarks]

    def _noting_the_rerun(self, found: Observation) -> Observation:
        """A student would look in vain for a figure that their own, unseeded run did not give."""
        own = (one for one in self.measurements if (one.name, one.cell) == (found.subject, found.cell))
        by_chance = [one for one in own if "reported" in found.details and one.evaluation.model.fit.by_chance]
        differs = any(self.saved_values.in_place_of(one.reported, one.cell) for one in by_chance)
        return found.with_details(is_from_the_rerun="yes") if differs else found

    @cached_property
    def saved_values(self) -> SavedValues:
        return SavedValues(self.evidence, self.notebook)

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
        # Other values than the saved ones are no surprise with another copy of the data, or another library.
        has_other_data = any(one.is_a_guess or one.agrees is False for one in self.substitutions)
        failed_in_a_library = any(failure.kind == "library" for failure in self.evidence.failures)
        had_older_libraries = failed_in_a_library or self.evidence.notes("older-library")
        if has_other_data or had_older_libraries or self.evidence.notes("stale-value"):
            return found
        return [*found, *check_saved_metrics(self.measurements, self.saved_values, self.notebook)]

    def _taken_from(self, own: GeneralModel, graded: list[GeneralModel]) -> frozenset[int]:
        """The other graded models, with every fit of an estimator that only they use."""
        others = [model for model in graded if model is not own]
        their_estimators = {model.fit.estimator for model in others} - {own.fit.estimator}
        alike = (fit.id for fit in self.evidence.all_fits if fit.estimator in their_estimators)
        return frozenset([*alike, *(model.fit.id for model in others)])

    def _missing(self, task: Task, has_saved_tree: bool) -> Observation:
        if self.is_abridged:
            return unchecked("too-much-to-check", "no-model")
        may_be_a_tree = task.dataset.problem == "classification" and bool(task.near_kinds or not task.estimators)
        return MissingModel(self.context(task), has_saved_tree and may_be_a_tree).observation()

    def _about_model(self, graded: GeneralModel, task: Task) -> Iterator[Observation]:
        context = self.context(task)
        for part in task.parts:
            yield from _VERIFIERS[part.kind](part, graded, context)
        yield from self.own_findings if graded.fit.own else ()
        if estimate := self.generalisation(graded):
            yield from check_overfitting(estimate, graded.fit.cell)


def _is_made_as_asked(model: GeneralModel, task: Task) -> bool:
    return properties.has_an_allowed_method(model, task) and task.penalty in ("", getattr(model, "penalty", ""))


def _about(task: Task, model: GeneralModel | None, observation: Observation) -> Observation:
    """With the words for its model."""
    worded = observation.with_details(noun=observation.details.get("noun", noun_for(model) if model else task.noun))
    return replace(worded.with_details(model_title=task.label), model=task.name) if task.label else worded
