"""Every family, by the name that a rubric may use for it. The first that claims a fit gets it."""

from grader.evidence import Fit, Table
from grader.families.ensembles import Ensemble
from grader.families.general import GeneralModel
from grader.families.k_means import KMeansModel
from grader.families.linear import LinearModel
from grader.families.mixture import Mixture
from grader.families.neighbours import Neighbours
from grader.families.tree.model import TreeModel

FAMILIES: dict[str, type[GeneralModel]] = {
    kind.family: kind for kind in (TreeModel, LinearModel, Neighbours, Ensemble, KMeansModel, Mixture)
}


def class_of(fit: Fit, table: Table) -> type[GeneralModel]:
    kind = next((kind for kind in FAMILIES.values() if kind.claims(fit)), GeneralModel)
    has_enough = table.is_whole or (kind.works_on_a_sample and len(table.columns) == table.width)
    return kind if has_enough else GeneralModel
