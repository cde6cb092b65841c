"""A remark on a model that is tested on a class which none of its training rows had."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.checks.data.lineage import Lineage
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Evidence, Stage
from grader.observations import Observation, moved, prepared_above


def check_absent_classes(model: Model, evaluations: Sequence[Evaluation], evidence: Evidence) -> Iterator[Observation]:
    """Keeping to some of the classes is a choice, as long as the model is not asked about the others."""
    data = model.data
    if not model.is_classifier:
        return
    absent = np.setdiff1d(data.dataset.classes, data.dataset.classes[data.rows])
    for rows in metered(one.rows for one in evaluations if one.model is model and absent.size):
        if rows is not None and (asked := np.intersect1d(absent, data.dataset.classes[rows]).tolist()):
            labels = [data.dataset.target.levels[number].label for number in asked]
            found = Observation("class-absent", model.fit.cell, {"level": labels}, free=True)
            yield _where_it_was_lost(found, asked[0], model, evidence)
            return


def _where_it_was_lost(found: Observation, lost_class: int, model: Model, evidence: Evidence) -> Observation:
    lineage = Lineage(model, evidence.stages)

    def has_the_class(stage: Stage) -> bool:
        rows = lineage.rows(stage)
        return rows is not None and lost_class in model.data.dataset.classes[rows]

    stage = lineage.last_loss(lineage.of_table, has_the_class)
    if stage and stage.size < max(source.size for source in lineage.sources(stage)):
        return moved(found, stage.cell, stage.line)
    return prepared_above(found, model.fit.site.line)
