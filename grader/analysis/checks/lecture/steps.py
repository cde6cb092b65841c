"""The lecture's worked example, where a student has copied it: its model, and any entropy and gains."""

from collections.abc import Iterator

from grader.analysis.checks.context import Context
from grader.analysis.checks.lecture.shown_values import parts_shown, right_values
from grader.analysis.datasets.dataset import Dataset
from grader.analysis.notebook.code import code_of
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.reader import printed_texts
from grader.evidence import Evidence
from grader.families.tree.model import TreeModel
from grader.observations import Observation, as_unchecked
from grader.text import number_text
from grader.views import LectureStep

_JAPANESE = {"entropy": "エントロピー", "gain": "情報利得"}


def lecture_steps(context: Context) -> list[LectureStep]:
    task, models = context.task, [model for model in context.models.values() if model.is_on_lecture_data]
    if not task.lecture or not task.has_lecture_gains:
        cell = next((model.fit.cell for model in models), None)
        return [LectureStep(part="model", cell=cell)] if task.lecture or task.lecture_columns else []
    shown = [(part, cell) for cell, text in _texts(context.evidence) for part in parts_shown(text, task.lecture)]
    shown += [("tree", model.fit.cell) for model in models if isinstance(model, TreeModel) and not model.fault]
    first_cells = dict(reversed(shown))
    return [LectureStep(part=part, cell=first_cells.get(part)) for part in (*right_values(task.lecture), "tree")]


def check_lecture(context: Context, steps: list[LectureStep]) -> Iterator[Observation]:
    if (lecture := context.task.lecture) and context.task.has_lecture_gains:
        found = list(_check_gains(lecture, steps, context))
    else:
        found = [Observation("lecture-model", only_if_charged=True) for step in steps if step.cell is None]
    may_have_run = context.is_abridged or any(one.is_excused and one.calls for one in context.incidents.blockages)
    return (as_unchecked(one) if may_have_run and one.only_if_charged else one for one in found)


def _check_gains(lecture: Dataset, steps: list[LectureStep], context: Context) -> Iterator[Observation]:
    evidence, notebook, own_target = context.evidence, context.notebook, context.task.dataset.target.name
    # Once the assignment's table is there, an entropy or a gain is more likely to be that table's.
    own_from = min((cell.number for cell in notebook.code_cells if own_target in cell.source), default=0)
    lecture_from = min((cell.number for cell in notebook.code_cells if lecture.target.name in cell.source), default=0)
    printed = [shown for shown in _printed_numbers(evidence) if not lecture_from < own_from <= shown[0]]
    follows_lecture = lecture.target.name in notebook.code
    for step in (step for step in steps if step.cell is None):
        code = f"lecture-{step.part}"
        attempt = next((shown for shown in printed if _works_out(step.part, notebook.cell(shown[0]).source)), None)
        if attempt and follows_lecture:
            expected = [number_text(value) for value in right_values(lecture)[step.part]]
            reported = number_text(attempt[1].value)
            yield Observation(code, attempt[0], {"reported": reported, "expected": expected}, "wrong")
        else:
            yield Observation(code, only_if_charged=True)


def _works_out(part: str, source: str) -> bool:
    """Whether the code calls a function such as `calc_entropy`, or has the Japanese word."""
    is_called = any(call.endswith(part) for call in code_of(source).calls)
    return part in _JAPANESE and (is_called or _JAPANESE[part] in source)


def _texts(evidence: Evidence) -> Iterator[tuple[int, str]]:
    """A drawn tree shows entropies too, but the student has not worked those out."""
    return ((cell, text[:5000]) for cell, _, text in printed_texts(evidence) if "samples =" not in text)


def _printed_numbers(evidence: Evidence) -> list[tuple[int, Number]]:
    return [(cell, number) for cell, text in _texts(evidence) for number in numbers_in(text) if number.digits >= 2]
