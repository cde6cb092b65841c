"""Which of a notebook's trees could be its answer."""

from grader.analysis.budget import metered
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.families.tree.checks import check_setup
from grader.families.tree.model import TreeModel

_MOST_CANDIDATES = 30


def by_prominence(trees: list[TreeModel], evidence: Evidence) -> list[TreeModel]:
    """Sorts trees by how likely each is the answer: drawn, then used to predict, then unused, then folds.

    Within each kind, the latest comes first.
    """
    used = {prediction.fit for prediction in evidence.predictions}

    def rank(model: TreeModel) -> tuple[bool, bool, bool, int]:
        fit = model.fit
        is_drawn = fit.id in evidence.drawn_fits
        return is_drawn, is_drawn or not fit.in_fold, is_drawn or fit.id in used, fit.step

    return sorted(trees, key=rank, reverse=True)


def candidates(trees: list[TreeModel], evidence: Evidence, task: Task) -> list[TreeModel]:
    """The drawn trees, and any other that is set up better than all of them: an experiment must cost nothing.

    An edited tree has no such rival: the unedited one is only its own past.
    """
    flaws = {
        model: (not model.is_valid_for_task, sum(not mistake.free for mistake in check_setup(model, task)))
        for model in metered(trees)
    }
    ranked = sorted(by_prominence(trees, evidence), key=flaws.__getitem__)
    drawn = [model for model in ranked if model.fit.id in evidence.drawn_fits]
    others = [model for model in ranked if model.fit.id not in evidence.drawn_fits and not model.fit.in_fold]
    if drawn:
        edited_in = {model.fit.cell for model in drawn if model.tree.edited}
        others = [model for model in others if flaws[model] < flaws[drawn[0]] and model.fit.cell not in edited_in]
    return by_prominence(drawn[:_MOST_CANDIDATES] + others[:_MOST_CANDIDATES] or ranked[:_MOST_CANDIDATES], evidence)
