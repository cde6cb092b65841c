"""Which of a notebook's models could be its answer."""

from grader.analysis.budget import metered
from grader.analysis.data.split import check_split
from grader.analysis.notebook.announcements import section_of
from grader.analysis.task import Split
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
    best = [model for model in meant if flaws[model] == fewest]
    with_the_right_rows = next((model for model in metered(best) if _has_the_right_rows(model, scene)), None)
    by_estimator: dict[str, GeneralModel] = {}
    for model in best:
        by_estimator.setdefault(model.fit.estimator, model)
    found = [*filter(None, [with_the_right_rows]), *by_estimator.values()]
    return list(dict.fromkeys(found))[:_MOST_KINDS]


def _has_the_right_rows(model: GeneralModel, scene: Scene) -> bool:
    """Unlike an experiment that leaves out an outlier, or that shows why rows must be shuffled."""
    if scene.task.split != Split():
        return not any(check_split(model, [], scene.evidence, scene.notebook, scene.task.split))
    return bool(model.fit.kinds and model.fit.problem != "clustering") or len(model.X) >= model.data.dataset.size


def meant_as_answers(accepted: list[GeneralModel], scene: Scene) -> list[GeneralModel]:
    """Without the lecture's example and the steps of a search, unless there is nothing else. The likeliest first."""
    sections = {cell: section_of(scene.notebook, cell) for cell in {model.fit.cell for model in accepted}}
    if "assignment" in sections.values():
        accepted = [model for model in accepted if sections[model.fit.cell] != "lecture"]
    if alone := set(standing_alone(accepted)):
        accepted = [model for model in accepted if model in alone or _is_shown(model, scene)]
    elif accepted and _is_drawn_as_it_was_left(accepted, scene):
        accepted = accepted[-1:]
    return by_prominence(accepted, scene.evidence)


def _is_drawn_as_it_was_left(sweep: list[GeneralModel], scene: Scene) -> bool:
    """A later cell draws the clusters of the last step, which the loop's variable still holds, and no others."""
    last, plots = sweep[-1], scene.evidence.plots
    if last.fit.problem != "clustering" or last.is_trivial or last.X.shape[1] == 1:
        return False
    is_drawn = any(plot.cell > last.fit.cell and shows_its_clusters(last, plot) for plot in plots)
    return is_drawn and not any(_is_shown(model, scene) for model in sweep[:-1] if not model.is_trivial)


def _is_shown(model: GeneralModel, scene: Scene) -> bool:
    if model.fit.problem == "clustering":
        return any(plot.step > model.fit.step and shows_its_clusters(model, plot) for plot in scene.evidence.plots)
    return (model.fit.id in scene.evidence.asked_fits or not model.fit.kinds) and not model.fit.in_fold
