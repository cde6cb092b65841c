"""One notebook against one rubric: picks the order of cells and the models that do the student justice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.analysis.answers.handwritten import own_algorithm
from grader.analysis.budget import metered
from grader.analysis.questions import files as written
from grader.analysis.questions import grading
from grader.analysis.run import ModelAnswer, Run
from grader.analysis.task import Task
from grader.codes import Trait, has_trait
from grader.families.general import GeneralModel
from grader.notebook import Notebook
from grader.observations import Observation, as_unchecked, unchecked
from grader.pipeline.notebook.running import Runner, out_of_order
from grader.pipeline.notebook.summaries import metric_summaries, model_summary, summary_of_the_tree
from grader.records import Price
from grader.rubric.custom_checks import Work, run_check
from grader.rubric.loading import Rubric
from grader.scoring.pricing import priced, terms_of
from grader.scoring.tally import Tally, tally

_FOR_A_TREE = {"no-model": "no-tree", "model-unchecked": "tree-unchecked"}
_OF_A_WRONG_FIT = ("wrong-result", "not-converged", "diverged")


@dataclass(frozen=True)
class Assessment:
    run: Run
    choices: list[ModelAnswer]
    """One, or one for each named model."""
    priced: list[tuple[Observation, Price]]
    tally: Tally
    had_rivals: bool = False
    """Whether it was preferred, for its points, to another model or another run of the notebook."""

    @property
    def is_faultless(self) -> bool:
        return not any(charge.lost or charge.pending for charge in self.tally.charges.values())

    @property
    def depends_on_the_points(self) -> bool:
        """Whether a rival might win if the rubric's points were shared out otherwise."""
        return self.had_rivals and not self.is_faultless

    @property
    def model(self) -> GeneralModel | None:
        return next((choice.model for choice in self.choices if choice.model), None)

    @property
    def observations(self) -> list[Observation]:
        """Those that a report shows, before any decision."""
        return [self.priced[position][0] for position in sorted(self.tally.charges)]

    @property
    def mistakes(self) -> int:
        """Counted without the rubric's points, so that changing those never calls for another run."""
        return sum(map(_another_order_could_mend, self.observations))

    @property
    def worth(self) -> tuple[float, float]:
        """Losing a point is worse than waiting for it."""
        return self.tally.possible, self.tally.earned


def _another_order_could_mend(observation: Observation) -> bool:
    if observation.free and not observation.might_be:
        # A library's error is not put down to the order, so it alone is no reason for another run.
        stops_a_cell = has_trait(observation.code, Trait.STOPS_A_CELL) and "call" not in observation.details
        return stops_a_cell and not has_trait(observation.code, Trait.CAN_COST)
    return has_trait(observation.mistake, Trait.CAN_COST) and not has_trait(observation.mistake, Trait.IGNORES_ORDER)


def assess(notebook: Notebook, files: Mapping[str, bytes], rubric: Rubric, runner: Runner) -> Assessment:
    plain = runner.analysed(runner.top_to_bottom(notebook, files), lambda run: _best(run, rubric))
    plain = _by_its_own_code(plain, files, rubric, runner) or plain
    if not plain.mistakes or not (rerun := runner.in_saved_order(notebook, files)):
        return plain
    saved = runner.analysed(rerun, lambda run: _best(run, rubric))
    has_an_answer = plain.model is not None or rubric.task is None
    is_no_better = has_an_answer and saved.mistakes >= plain.mistakes and saved.worth <= plain.worth
    if (saved.model is None and rubric.task is not None) or is_no_better:
        return _preferred(plain)
    reordered = runner.analysed(saved.run, lambda run: _best(run, rubric, [out_of_order(plain.run, run)]))
    # The saved order explains what top to bottom left in doubt.
    return _preferred(reordered if reordered.tally.earned >= plain.tally.earned else plain)


def _preferred(assessment: Assessment) -> Assessment:
    return replace(assessment, had_rivals=True)


def _by_its_own_code(
    plain: Assessment, files: Mapping[str, bytes], rubric: Rubric, runner: Runner
) -> Assessment | None:
    """A library's model that loses points may be a false start, or only a check of the student's own algorithm."""
    if not plain.mistakes or not plain.model or plain.model.fit.own or not own_algorithm(plain.run.evidence):
        return None
    own = runner.analysed(runner.by_its_own_code(plain.run, files), lambda run: _best(run, rubric))
    fit = own.model.fit if own.model else None
    is_apart = fit and fit.own and (fit.method != "formula" or fit.problem == "regression")
    return _preferred(own if is_apart and own.worth > plain.worth else plain)


def _best(run: Run, rubric: Rubric, also: Sequence[Observation] = ()) -> Assessment:
    if run.task is None:
        return _assessed([], run, rubric, also)
    tasks = run.task.models  # With the copy of the data that this notebook loaded.
    alone = {task.name: _best_for(task, [], run, rubric, also) for task in tasks}
    if not run.task.named_models:
        return alone[""]
    # One fit cannot be two named models. It stays with the one that it suits best.
    chosen: dict[str, ModelAnswer] = {}
    for task in sorted(tasks, key=lambda task: alone[task.name].worth, reverse=True):
        taken = [choice.model for choice in chosen.values() if choice.model]
        best = _best_for(task, taken, run, rubric, also) if alone[task.name].model in taken else alone[task.name]
        chosen[task.name] = best.choices[0]
    return _preferred(_assessed([chosen[task.name] for task in tasks], run, rubric, also))


def _best_for(
    task: Task, taken: list[GeneralModel], run: Run, rubric: Rubric, also: Sequence[Observation]
) -> Assessment:
    """The most prominent candidate comes first, and the first of equals wins."""
    candidates: Sequence[GeneralModel | None] = run.candidates(task, taken) or [None]
    best = None
    for model in metered(candidates):
        assessment = _assessed([ModelAnswer(task, model)], run, rubric, also)
        if best is None or assessment.worth > best.worth:
            best = assessment
        if assessment.is_faultless:
            break
    assert best
    return _preferred(best) if candidates[1:] else best


def _assessed(choices: list[ModelAnswer], run: Run, rubric: Rubric, also: Sequence[Observation]) -> Assessment:
    observations = [*map(in_a_trees_words, run.observations(choices)), *also]
    observations = [_waiting_unless_priced(one, rubric) for one in observations]
    if len(choices) == len(run.task.models if run.task else ()):
        is_charged = any(verdict.variant == "classes" for verdict in run.verdicts.values())
        observations = [one for one in observations if not (is_charged and one.code == "auc-of-classes")]
        observations += grading.observations(run.verdicts)
        if wanted := rubric.file.feedback.submission_file:
            observations += written.check_form(run.evidence, run.notebook, wanted.name, wanted.columns, wanted.rows)
        observations += _custom_observations(run, choices, rubric, observations)
        observations += [
            unchecked("instructor-checks", "custom-check", criterion=name, title=criterion.title)
            for name, criterion in rubric.file.criteria.items()
            if criterion.check_left_out
        ]
    pairs = priced(observations, rubric.file, is_blank=not run.notebook.code_cells)
    return Assessment(run, choices, pairs, tally([price for _, price in pairs], terms_of(rubric.file)))


def _waiting_unless_priced(found: Observation, rubric: Rubric) -> Observation:
    """A rubric that was written for a library's models may not say what a wrong fit by hand costs."""
    if found.mistake not in _OF_A_WRONG_FIT or rubric.file.criterion_for(found.mistake, found.model):
        return found
    return replace(found, free=True, review=True, might_be="no-model", is_suspected=False)


def in_a_trees_words(found: Observation) -> Observation:
    """Results and decisions have codes of their own for a rubric that asks for a tree."""
    if found.details.get("noun") != "tree":
        return found
    code, might_be = (_FOR_A_TREE.get(one, one) for one in (found.code, found.might_be))
    has_own_message = found.variant == "any" and code in ("wrong-estimator", "wrong-settings")
    return replace(found, code=code, might_be=might_be, variant="" if has_own_message else found.variant)


def _custom_observations(
    run: Run, choices: list[ModelAnswer], rubric: Rubric, found: list[Observation]
) -> list[Observation]:
    if not rubric.checks:
        return []
    models = [model_summary(model, run, task.name) for task, model in choices if model]
    work = Work(run.notebook, run.evidence, summary_of_the_tree(choices, run), metric_summaries(run), models)
    problems = []
    for name, check in rubric.checks.items():
        criterion = rubric.file.criteria[name]
        has_its_model = any(criterion.model in ("", model.name) for model in models)
        if (has_its_model or not criterion.depends_on_a_model) and (problem := run_check(name, check, work)):
            problems.append(problem)
    if run.is_abridged or any(has_trait(observation.might_be, Trait.LEAVES_NO_MODEL) for observation in found):
        # The checks saw only a part of the work.
        return [problem if problem.might_be else as_unchecked(problem) for problem in problems]
    return problems
