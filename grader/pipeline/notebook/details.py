"""The parts of a report that show the graded models beside the references."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.analysis.notebook.shown_cells import rerun_cells
from grader.analysis.reported.performance import cross_validations, performances
from grader.analysis.run import Run
from grader.analysis.task import Task
from grader.families.comparison import compare, contrast, is_shown_as_a_tree
from grader.families.general import GeneralModel
from grader.families.reference import Reference
from grader.families.tree.view import tree_view
from grader.notebook import CellOutput
from grader.pipeline.notebook.assess import Assessment
from grader.records import Answer
from grader.results import AnswerSummary, Verdict
from grader.rubric.loading import Rubric
from grader.text import one_line
from grader.views import Details, ModelView, Performance


@dataclass(frozen=True)
class Compared:
    task: Task
    model: GeneralModel
    verdict: Verdict
    reference: Reference | None
    """None where the report is not to tell of one."""


def compared_models(
    assessment: Assessment, references: Sequence[Reference], *, shows_reference: bool
) -> list[Compared]:
    found = []
    for task, model in assessment.choices:
        if model:
            verdict, closest = compare(model, [reference for reference in references if reference.name == task.name])
            found.append(Compared(task, model, verdict, closest if shows_reference else None))
    return found


def shown_answers(run: Run) -> dict[str, list[AnswerSummary]]:
    shown: dict[str, list[AnswerSummary]] = {}
    for part, verdict in run.verdicts.items():
        cell = int(verdict.details.get("seen_in", 0)) or verdict.cell
        if cell and verdict.outcome != "missing" and verdict.variant not in ("stopped", "unseen"):
            metric = part.truth.metric if part.truth else ""
            answer = AnswerSummary(cell=cell, value=one_line(verdict.shown), metric=metric, score=verdict.score)
            own = shown.setdefault(part.criterion, [])
            own += [answer] * (answer not in own)
    return shown


def _expected(run: Run) -> dict[str, list[str]]:
    expected: dict[str, list[str]] = {}
    for part, verdict in run.verdicts.items():
        if verdict.outcome != "right" and part.expected.text and not part.is_free:
            expected.setdefault(part.criterion, []).append(one_line(part.expected.text))
    return expected


def details_of(assessment: Assessment, graded: list[Compared], rubric: Rubric, *, shows_reference: bool) -> Details:
    run = assessment.run
    outputs = [CellOutput(output.cell, output.kind, output.data) for output in run.evidence.outputs]
    redrawn = {found.cell for found in assessment.observations if found.code == "saved-tree"}
    details = Details(
        lecture=run.lecture_steps if any(step.cell for step in run.lecture_steps) else [],
        cells=rerun_cells(run.notebook, outputs, redrawn),
        criteria_by_code={code: name for name, table in rubric.file.criteria.items() for code in table.deduct},
        expected=_expected(run) if shows_reference else {},
    )
    if graded and not rubric.file.models and is_shown_as_a_tree(tree := graded[0].model):
        trees_fitted = sum(model.fit.tree is not None for model in run.context(graded[0].task).accepted)
        view = tree_view(tree, graded[0].reference, trees_fitted)
        return details.model_copy(update={"tree": view, "performances": _performances(graded[0], assessment)})
    return details.model_copy(update={"models": [_view(one, assessment) for one in graded]})


def _performances(graded: Compared, assessment: Assessment) -> list[Performance]:
    run, theirs = assessment.run, graded.reference.metrics if graded.reference else {}
    costly = [
        assessment.priced[at][0] for at, charge in assessment.tally.charges.items() if any(charge.price.costs.values())
    ]
    own = performances(graded.model, run.evaluations, run.measurements, theirs, run.saved_values, costly)
    return [*own, *cross_validations(graded.model, run.cross_validated)]


def _view(graded: Compared, assessment: Assessment) -> ModelView:
    run, reference = assessment.run, graded.reference
    return ModelView(
        name=graded.task.name,
        title=graded.task.label,
        yours=graded.model.picture(run.evaluations),
        theirs=reference.picture if reference else None,
        contrast=contrast(graded.model, reference) if reference and reference.picture else None,
        models_fitted=sum(not model.fit.stands_for_folds for model in run.context(graded.task).accepted),
        performances=_performances(graded, assessment),
    )


def answers_of(graded: list[Compared], details: Details) -> list[Answer]:
    groups = [f"{one.task.name}{one.model.answer} {one.model.is_valid_for_task}" for one in graded]
    if details.tree:
        return [Answer(group=groups[0], picture=details.tree.yours)] if details.tree.yours else []
    return [
        Answer(group=group, picture=view.yours, title=view.title)
        for group, view in zip(groups, details.models, strict=True)
    ]
