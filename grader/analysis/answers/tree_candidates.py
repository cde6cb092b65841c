"""Which of a notebook's trees could be its answer."""

from grader.analysis.answers.prominence import by_prominence
from grader.analysis.budget import metered
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.families.general import GeneralModel

_MOST_CANDIDATES = 30


def tree_candidates(trees: list[GeneralModel], evidence: Evidence, task: Task) -> list[GeneralModel]:
    """The drawn trees, and any other that is set up better than all of them: an experiment must cost nothing.

    An edited tree has no such rival: the unedited one is only its own past.
    """
    flaws = {model: model.flaws(task) for model in metered(trees)}
    ranked = sorted(by_prominence(trees, evidence), key=flaws.__getitem__)
    drawn = [model for model in ranked if model.fit.id in evidence.drawn_fits]
    others = [model for model in ranked if model.fit.id not in evidence.drawn_fits and not model.fit.in_fold]
    if drawn:
        edited_in = {model.fit.cell for model in drawn if model.fit.tree and model.fit.tree.edited}
        others = [model for model in others if flaws[model] < flaws[drawn[0]] and model.fit.cell not in edited_in]
    return by_prominence(drawn[:_MOST_CANDIDATES] + others[:_MOST_CANDIDATES] or ranked[:_MOST_CANDIDATES], evidence)
