"""The lecture's worked example, where a student has copied it."""

from collections.abc import Iterator

from grader.families.scene import Scene
from grader.families.tree import lecture_checks
from grader.observations import Observation, as_unchecked
from grader.views import LectureStep


def lecture_steps(scene: Scene) -> list[LectureStep]:
    task = scene.task
    if task.lecture and task.wants_a_tree:
        return lecture_checks.lecture_steps(task.lecture, scene.models, scene.evidence)
    cells = (model.fit.cell for model in scene.models.values() if model.is_on_lecture_data)
    return [LectureStep(part="model", cell=next(cells, None))] if task.lecture or task.lecture_columns else []


def check_lecture(scene: Scene, steps: list[LectureStep], *, is_abridged: bool) -> Iterator[Observation]:
    task = scene.task
    if task.lecture and task.wants_a_tree:
        target = task.dataset.target.name
        found = list(lecture_checks.check_lecture(task.lecture, target, steps, scene.evidence, scene.notebook))
    else:
        found = [Observation("lecture-model", only_if_charged=True) for step in steps if step.cell is None]
    may_have_run = is_abridged or any(one.is_excused and one.calls for one in scene.incidents.blockages)
    return (as_unchecked(one) if may_have_run and one.only_if_charged else one for one in found)
