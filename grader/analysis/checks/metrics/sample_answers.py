"""A remark on a score against labels that are only a rule, as those in a competition's sample file are."""

from collections.abc import Iterator, Sequence

from grader.analysis.datasets.matching import has_one_value_a_class, numbers
from grader.analysis.reported.evaluations import Measurement
from grader.evidence import Evidence
from grader.observations import Detail, Observation

_FEWEST_ROWS = 100


def check_sample_answers(measurements: Sequence[Measurement], evidence: Evidence) -> Iterator[Observation]:
    """The rows are not the data set's, and one column gives all their labels, which it does not in training."""
    for measurement in measurements:
        scored, model = measurement.evaluation, measurement.evaluation.model
        truth = scored.truth or []
        if scored.scope != "unknown" or not scored.prediction or not model.match or len(truth) < _FEWEST_ROWS:
            continue
        table = evidence.tables[evidence.predictions_by_id[scored.prediction].table]
        X, truth = numbers(table), [truth[at] for at in table.sample] if table.sample else truth
        for encoding, asked, fitted in zip(model.data.encodings, X.T, model.X.T, strict=False):
            is_the_rule = model.is_classifier and has_one_value_a_class(asked, truth)
            if encoding and is_the_rule and not has_one_value_a_class(fitted, model.labels):
                details: dict[str, Detail] = {"attribute": encoding.attribute.label, "metric": measurement.name}
                yield Observation("sample-answers", measurement.cell, details, free=True)
