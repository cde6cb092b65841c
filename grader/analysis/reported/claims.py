"""Decides whether a printed figure that matches no model is a claim about one. Only a claim can be wrong."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations

from grader.analysis.reported.code_tracing import Source
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.reported.printed_text import Printed

_IN_ANY_FORMULA = {0, 1, 2, 100}


class Claim(IntEnum):
    NONE = 0
    """It is about something else: a subgroup, a baseline, an exercise."""
    UNCLEAR = 1
    TYPED = 2
    COMPUTED = 3


def evaluation_meant(sources: Sequence[Source], latest_first: Sequence[Evaluation]) -> Evaluation | None:
    """The latest predictions of the model that the code names. None if that is no model which was recorded."""
    # A single made-up row is not what a metric describes.
    several = [evaluation for evaluation in latest_first if len(evaluation.predicted) > 1] or latest_first
    latest = next(
        (evaluation for evaluation in several if evaluation.prediction and evaluation.model is several[0].model),
        several[0],
    )
    names = {model for source in sources for model, _ in source.predictions}
    if len(names) != 1:
        return None if names else latest
    name = names.pop()
    named = next((evaluation for evaluation in several if name in evaluation.variables), None)
    return named or (None if name.isidentifier() and (latest.variables or not latest.prediction) else latest)


def claim_of(printed: Printed, sources: Sequence[Source], evaluation: Evaluation, *, was_also_right: bool) -> Claim:
    """Where several statements could have printed it, the weakest reading holds.

    `was_also_right` says that the notebook has this metric right elsewhere, so a heading may announce another one.
    """
    if not sources:
        return Claim.NONE if printed.context or printed.is_under_another_subject else Claim.UNCLEAR
    claim = min(_claim(printed, source, evaluation) for source in sources)
    may_be_another_figure = was_also_right or not any(source.predictions for source in sources)
    if printed.is_under_another_subject and may_be_another_figure:
        return Claim.NONE
    has_a_telling_heading = printed.is_under_another_subject or (printed.heading and may_be_another_figure)
    return min(claim, Claim.UNCLEAR) if printed.context or has_a_telling_heading else claim


def _claim(printed: Printed, source: Source, evaluation: Evaluation) -> Claim:
    if source.is_part or len(source.predictions) > 1 or len(source.data) > 1:
        return Claim.NONE
    if not source.predictions:
        is_typed = not source.data and not source.loop_lengths and not printed.matrix
        return _typed_claim(printed, source, evaluation) if is_typed else Claim.NONE
    size = len(evaluation.predicted)
    if not source.loop_lengths <= {0, 1, size - 1, size}:  # Off by one is a slip, and any other range a part.
        return Claim.NONE
    if source.is_untraced:
        return Claim.NONE if printed.context else Claim.UNCLEAR
    return Claim.COMPUTED


def _typed_claim(printed: Printed, source: Source, evaluation: Evaluation) -> Claim:
    typed, size = set(source.constants) - _IN_ANY_FORMULA, len(evaluation.predicted)
    if printed.is_prose:
        return Claim.NONE
    if all(
        any(round(number.value, 9) in (value, round(value * 100, 9)) for number in printed.numbers)
        for value in typed or source.constants
    ):
        # The figure itself was typed. A bare whole number may be anything.
        return Claim.TYPED if any(number.digits or number.is_percent for number in printed.numbers) else Claim.UNCLEAR
    if not typed or not evaluation.truth:
        return Claim.NONE
    counts = [count for row in evaluation.confusion.matrix(evaluation.order) for count in row]
    if typed <= {size, *counts, *(a + b for a, b in combinations(counts, 2))}:
        return Claim.TYPED
    return Claim.UNCLEAR if size in (max(typed), sum(typed), sum(source.constants)) else Claim.NONE
