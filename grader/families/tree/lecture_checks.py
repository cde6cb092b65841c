"""The lecture's worked example, where a student has copied it: entropy, information gain and its tree."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from grader.analysis.data.dataset import Dataset
from grader.analysis.data.encodings import entropy
from grader.analysis.metrics.printed_text import Shown, numbers_in, printed_texts
from grader.analysis.models import Model
from grader.evidence import Evidence
from grader.families.tree.gains import root_gains
from grader.families.tree.model import TreeModel
from grader.notebook import Notebook
from grader.observations import Observation
from grader.text import number_text
from grader.views import LectureStep

_TOPICS = {"entropy": re.compile(r"entropy\s*\(|エントロピー"), "gain": re.compile(r"gain\s*\(|情報利得")}


@cache
def _right_values(lecture: Dataset) -> dict[str, list[float]]:
    gains = root_gains(lecture, np.arange(lecture.size))
    return {"entropy": [entropy(np.bincount(lecture.classes))], "gain": list(gains.values())}


def lecture_steps(lecture: Dataset, models: dict[int, Model], evidence: Evidence) -> list[LectureStep]:
    figures = _printed_figures(evidence)
    steps = []
    for part, values in _right_values(lecture).items():
        cells = (cell for cell, number in figures if any(number.could_be(value) for value in values))
        steps.append(LectureStep(part=part, cell=next(cells, None)))
    trees = (
        model
        for model in models.values()
        if model.is_on_lecture_data and isinstance(model, TreeModel) and not model.fault
    )
    return [*steps, LectureStep(part="tree", cell=next((model.fit.cell for model in trees), None))]


def check_lecture(
    lecture: Dataset, steps: list[LectureStep], evidence: Evidence, notebook: Notebook
) -> Iterator[Observation]:
    figures = _printed_figures(evidence)
    follows_lecture = lecture.target.name in notebook.code
    for step in (step for step in steps if step.cell is None):
        topic, code = _TOPICS.get(step.part), f"lecture-{step.part}"
        attempt = next((figure for figure in figures if topic and topic.search(notebook.cell(figure[0]).source)), None)
        if attempt and follows_lecture:
            expected = [number_text(value) for value in _right_values(lecture)[step.part]]
            reported = number_text(attempt[1].value)
            yield Observation(code, attempt[0], {"reported": reported, "expected": expected}, "wrong")
        else:
            yield Observation(code, only_if_charged=True)


def _printed_figures(evidence: Evidence) -> list[tuple[int, Shown]]:
    texts = ((cell, text) for cell, _, text in printed_texts(evidence) if "samples =" not in text)
    return [(cell, number) for cell, text in texts for number in numbers_in(text[:5000]) if number.digits >= 2]
