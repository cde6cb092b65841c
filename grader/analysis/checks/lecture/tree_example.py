"""The lecture's worked example, where a student has copied it: entropy, information gain and its tree."""

from collections.abc import Iterator, Mapping

from grader.analysis.checks.lecture.shown_values import parts_shown, right_values
from grader.analysis.datasets.dataset import Dataset
from grader.analysis.models import Model
from grader.analysis.notebook.code import code_of
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.reader import printed_texts
from grader.evidence import Evidence
from grader.families.tree.model import TreeModel
from grader.notebook import Notebook
from grader.observations import Observation
from grader.text import number_text
from grader.views import LectureStep

_JAPANESE = {"entropy": "エントロピー", "gain": "情報利得"}


def lecture_steps(lecture: Dataset, models: Mapping[int, Model], evidence: Evidence) -> list[LectureStep]:
    cells: dict[str, int] = {}
    for cell, text in _texts(evidence):
        for part in parts_shown(text, lecture):
            cells.setdefault(part, cell)
    steps = [LectureStep(part=part, cell=cells.get(part)) for part in right_values(lecture)]
    trees = (
        model
        for model in models.values()
        if model.is_on_lecture_data and isinstance(model, TreeModel) and not model.fault
    )
    return [*steps, LectureStep(part="tree", cell=next((model.fit.cell for model in trees), None))]


def check_lecture(
    lecture: Dataset, own_target: str, steps: list[LectureStep], evidence: Evidence, notebook: Notebook
) -> Iterator[Observation]:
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
