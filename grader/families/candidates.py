"""Which of a notebook's models could be its answer."""

from grader.analysis.budget import metered
from grader.analysis.notebook.announcements import section_of
from grader.families.cluster_figures import shows_its_clusters
from grader.families.general import GeneralModel
from grader.families.prominence import by_prominence, standing_alone
from grader.families.scene import Scene
from grader.families.tree.candidates import tree_candidates

_MOST_KINDS = 10


def candidates(accepted: list[GeneralModel], scene: Scene) -> list[GeneralModel]:
    """Of those that are set up best, the most prominent of each estimator: an experiment must cost nothing."""
    if scene.task.wants_a_tree:
        return tree_candidates(accepted, scene.evidence, scene.task)
    meant = meant_as_answers(accepted, scene)
    flaws = {model: model.flaws(scene.task) for model in metered(meant)}
    fewest = min(flaws.values(), default=None)
    by_estimator: dict[str, GeneralModel] = {}
    for model in (model for model in meant if flaws[model] == fewest):
        by_estimator.setdefault(model.fit.estimator, model)
    return list(by_estimator.values())[:_MOST_KINDS]


def meant_as_answers(accepted: list[GeneralModel], scene: Scene) -> list[GeneralModel]:
    """Without the lecture's example and the steps of a search, unless there is nothing else. The likeliest first."""
    sections = {cell: section_of(scene.notebook, cell) for cell in {model.fit.cell for model in accepted}}
    if "assignment" in sections.values():
        accepted = [model for model in accepted if sections[model.fit.cell] != "lecture"]
    if alone := set(standing_alone(accepted)):
        used = {prediction.fit for prediction in scene.evidence.predictions}
        accepted = [model for model in accepted if model in alone or _is_shown(model, used, scene)]
    return by_prominence(accepted, scene.evidence)


def _is_shown(model: GeneralModel, used: set[int], scene: Scene) -> bool:
    if model.fit.problem == "clustering":
        return any(plot.step > model.fit.step and shows_its_clusters(model, plot) for plot in scene.evidence.plots)
    return (model.fit.id in used or not model.fit.kinds) and not model.fit.in_fold
