"""Whether a tree differs from a reference only where several splits are equally good."""

import numpy as np

from grader.families.reference import Reference
from grader.families.tree.impurity import best_gain
from grader.families.tree.model import TreeModel, comparable
from grader.families.tree.nodes import rows_digest
from grader.families.tree.verification import leaf_constraints, objective_of, searches_exhaustively


def differs_only_through_ties(model: TreeModel, reference: Reference) -> bool:
    """Each split is as good as the best that the reference's own columns offer for the same rows."""
    data, settings = model.data, model.tree.settings
    same_setup = (
        comparable(settings) == reference.settings
        and [attribute.name for attribute in data.attributes] == reference.attributes
        and rows_digest(data.rows) == rows_digest(np.array(reference.rows))
    )
    if not same_setup or data.doubtful_positions or not searches_exhaustively(settings, model.X.shape[1]):
        return False
    their_row = {row: position for position, row in enumerate(reference.rows)}
    theirs = np.array(reference.X)[[their_row[row] for row in data.rows.tolist()]]
    objective = objective_of(model.tree, model.fit.labels)
    constraints = leaf_constraints(settings.model_copy(update={"monotonic_cst": None}), objective)
    for visit in (visit for visit in model.visits.values() if not visit.is_leaf):
        gain = objective.gain(model.visits[visit.node.left].rows, model.visits[visit.node.right].rows)
        best = best_gain(theirs, visit.rows, objective, constraints)
        if best is None or abs(gain - best) > 1e-7:
            return False
    return True
