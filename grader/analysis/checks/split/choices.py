"""Remarks on a model or setting that is chosen by its score on the same rows that then test it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation, Measurement, is_held_out
from grader.evidence import Evidence
from grader.observations import Observation

_FEWEST_SETTINGS = 4
_MODELS_LOOKED_AT = 10


def check_choices(
    measurements: Sequence[Measurement], evaluations: Sequence[Evaluation], evidence: Evidence
) -> Iterator[Observation]:
    held_out = (one for one in evaluations if one.prediction and is_held_out(one, evidence))
    tests = {one.prediction: _rows(one, evidence) for one in held_out}
    # With a validation set beside the test set, choosing by one of them is sound.
    predictions = set(tests) if len(set(tests.values())) == 1 else set()
    chosen = [(one.cell, one.site.line) for one in evidence.selections if not predictions.isdisjoint(one.predictions)]
    reported = (one.evaluation for one in reversed(measurements))
    last = list(dict.fromkeys(one.model for one in reported if one.prediction in tests))[:_MODELS_LOOKED_AT]
    tested = [(one.model, tests[one.prediction]) for one in evaluations if one.prediction in tests]
    chosen += [(model.fit.cell, model.fit.site.line) for model in last if _follows_a_sweep(model, tested)]
    for cell, line in chosen[:1]:
        yield Observation("prepared-on-test-rows", cell, {"line": line}, "chosen", free=True)


def _rows(test: Evaluation, evidence: Evidence) -> int:
    """Equal for tests on the same rows."""
    ids = evidence.predictions_by_id[test.prediction or 0].row_hints[0] if test.rows is None else test.rows.tolist()
    return hash(tuple(ids))


def _follows_a_sweep(model: Model, tested: Sequence[tuple[Model, int]]) -> bool:
    """An earlier line tried many settings of this estimator, among them this one's, on its only test rows."""
    own_rows, sweeps = {rows for one, rows in tested if one is model}, defaultdict(set)
    for tried in (one for one, rows in tested if {rows} == own_rows):
        if tried.fit.estimator == model.fit.estimator and tried.fit.cell < model.fit.cell:
            sweeps[tried.fit.cell, tried.fit.site.line].add(_setting(tried))
    is_among = (own for own in sweeps.values() if _setting(model) in own)
    return any(len(own) >= _FEWEST_SETTINGS for own in is_among)


def _setting(model: Model) -> str:
    return repr((model.chosen_settings, model.table.width))
