"""The answer is a score that must reach a mark. Points depend on its height, so a fresh fit must reproduce it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from grader.analysis.answers.results import counts, is_sound
from grader.analysis.checks.context import Context
from grader.analysis.checks.data.absent_classes import check_absent_classes
from grader.analysis.experiments import Refit, refit_for, refitted
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation, by_scope
from grader.analysis.task import Part
from grader.families.general import GeneralModel
from grader.observations import Observation, as_suspected, unchecked
from grader.text import value_text

_SLACK = 1e-9
_CHANCE = 0.05
"""How much lower a fit with other random numbers may score."""
_MOST_REFITS = 3


def verify(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    if not context.is_abridged and not is_sound(graded, context):
        return
    scores = [] if context.is_abridged else list(_scores(part, graded, context))
    known = [score for score in scores if score is not None]
    if any(score >= part.least - _SLACK for score in known):
        return
    if len(known) < len(scores) or not scores:
        yield unchecked(
            "metric-unchecked", "score-too-low", None if context.is_abridged else graded.fit.cell, metric=part.metric
        )
        return
    details = {"metric": part.metric, "reported": value_text(max(known)), "expected": value_text(part.least)}
    found = Observation("score-too-low", graded.fit.cell, details)
    if any(_score(test, part) >= part.least for test in _tests(graded, context)):
        yield replace(found, variant="refitted")
    else:
        yield found if graded.is_reproducible else as_suspected(replace(found, variant="chance"))


def verify_floor(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    """No points depend on how far above it a score is, so none is reproduced."""
    if context.is_abridged or not is_sound(graded, context):
        return
    if next(check_absent_classes(graded, context.evaluations, context.evidence), None):
        return  # The split is why it scores little, and that is pointed out.
    scores = list(_scores(part, graded, context))
    if scores and None not in scores and (best := max(score or 0 for score in scores)) < part.least:
        details = {"metric": part.metric, "reported": value_text(best), "expected": value_text(part.least)}
        yield Observation("trivial-model", graded.fit.cell, details | {"line": graded.fit.site.line}, "low")


def refits_for(part: Part, context: Context) -> list[Refit]:
    """For the best tests that would earn the points."""
    tests = (test for model in context.accepted[-1:] for test in _tests(model, context))
    passing = sorted(
        (test for test in tests if _score(test, part) >= part.least - _SLACK), key=lambda test: -_score(test, part)
    )
    return list(filter(None, (refit_for(test, context.evidence) for test in passing[:_MOST_REFITS])))


def _score(test: Evaluation, part: Part) -> float:
    value = test.value(part.metric)
    return value if isinstance(value, float) else math.nan


def _tests(graded: Model, context: Context) -> list[Evaluation]:
    """On rows that were kept back. The training rows count only where nothing was tested."""
    own = [one for one in context.evaluations if counts(one.model, graded, context) and not one.model.fit.in_fold]
    tests = [
        test for model in dict.fromkeys(one.model for one in own) if (test := by_scope(model, own).get("held-out"))
    ]
    if tests or context.cross_validated or context.task.split.held_out:
        return tests
    return [one for one in own if one.model is graded and one.scope == "training"]


def _scores(part: Part, graded: GeneralModel, context: Context) -> Iterator[float | None]:
    """None for a score that would pass, but that rests on the notebook's own code and could not be reproduced."""
    for test in _tests(graded, context):
        score, again = _score(test, part), refitted(test, context.outcomes)
        if again and _score(again, part) < score - _CHANCE:
            yield _score(again, part)
        elif math.isfinite(score):
            yield None if score >= part.least and test.model.fit.has_own_code and not again else score
    for one in context.cross_validated:
        if one.name == part.metric and counts(one.model, graded, context):
            yield None if one.mean >= part.least and one.model.fit.has_own_code else one.mean
