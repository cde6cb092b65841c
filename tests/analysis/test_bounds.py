"""No notebook's analysis can stall a class."""

import pytest

from grader.analysis import budget
from grader.analysis.reported.reader import ShownValue
from grader.pipeline.notebook import running
from tests.notebooks import CORRECT, PREDICT, codes, pending


def many_metrics(cells):
    calls = "for n in range(390): recall_score(pred, y)"
    figures = "for n in range(160): print('正解率', (pred == y).sum() / (21 + n))"
    return [*CORRECT, PREDICT, *[calls, figures] * cells]


def test_the_work_grows_in_step_with_the_notebook(grade, monkeypatch):
    comparisons, could_be = [], ShownValue.could_be
    monkeypatch.setattr(
        ShownValue, "could_be", lambda *args, **options: comparisons.append(1) or could_be(*args, **options)
    )
    grade(many_metrics(1))
    for_one = len(comparisons)
    assert grade(many_metrics(3)).score == 95
    assert len(comparisons) - for_one < 4 * for_one


@pytest.mark.parametrize(("attempts_cut_short", "earned", "waiting"), [(1, 95, 5), (2, 10, 90)])
def test_what_is_not_analysed_in_time_is_pending(grade, monkeypatch, attempts_cut_short, earned, waiting):
    grade(CORRECT)  # The reference solutions are analysed with their full time.
    seconds = iter([-1] * attempts_cut_short)
    monkeypatch.setattr(running, "limited_to", lambda limit, stopped: budget.limited_to(next(seconds, limit), stopped))
    result = grade([*CORRECT, "print(t.score(X, y))"])
    assert (result.score, result.pending) == (earned, waiting)
    assert codes(result) == pending(result) == ["too-much-to-check"]
    assert "Make the largest experiment smaller" in result.to_html()


def test_an_analysis_ends_when_grading_is_stopped():
    with budget.limited_to(600, is_stopped=lambda: True), pytest.raises(InterruptedError):
        list(budget.metered(range(3)))
