"""Remarks on a model or setting that is chosen by its score on the same rows that then test it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation, Measurement
from grader.evidence import Evidence
from grader.observations import Observation

_FEWEST_SETTINGS = 4
_MODELS_LOOKED_AT = 10


def check_choices(
    measurements: Sequence[Measurement], evaluations: Sequence[Evaluation], evidence: Evidence
) -> Iterator[Observation]:
    held_out = (one for one in evaluations if one.prediction and one.scope == "held-out")
    tests = {one: one.rows.tobytes() for one in held_out if one.rows is not None}
    # With a validation set beside the test set, choosing by one of them is sound.
    predictions = {one.prediction for one in tests} if len(set(tests.values())) == 1 else set()
    chosen = [(one.cell, one.site.line) for one in evidence.selections if not predictions.isdisjoint(one.predictions)]
    reported = dict.fromkeys(one.evaluation.model for one in reversed(measurements) if one.evaluation in tests)
    last = list(reported)[:_MODELS_LOOKED_AT]
    chosen += [(model.fit.cell, model.fit.site.line) for model in last if _follows_a_sweep(model, tests)]
    for cell, line in chosen[:1]:
        yield Observation("prepared-on-test-rows", cell, {"line": line}, "chosen", free=True)


def _follows_a_sweep(model: Model, tests: Mapping[Evaluation, bytes]) -> bool:
    """An earlier line tried many settings of this estimator, among them this one's, on its only test rows."""
    own_rows, sweeps = {rows for one, rows in tests.items() if one.model is model}, defaultdict(set)
    for tried in (one.model for one, rows in tests.items() if {rows} == own_rows):
        if tried.fit.estimator == model.fit.estimator and tried.fit.cell < model.fit.cell:
            sweeps[tried.fit.cell, tried.fit.site.line].add(_setting(tried))
    is_among = (own for own in sweeps.values() if _setting(model) in own)
    return any(len(own) >= _FEWEST_SETTINGS for own in is_among)


def _setting(model: Model) -> str:
    return repr((model.chosen_settings, model.table.width))
