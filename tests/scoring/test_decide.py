"""`decide` on records that are written out here, with no notebook involved."""

from datetime import datetime

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.observations import Observation, as_suspected, unchecked, unsure
from grader.records import Record
from grader.reporting.report import report_page
from grader.rubric.loading import load_rubric
from grader.scoring.decide import Circumstances, decide
from grader.scoring.decisions import Binding, Decision
from grader.scoring.lateness import Deadline, Timing
from grader.scoring.pricing import priced, terms_of
from grader.scoring.recording import recorded
from grader.views import Details
from grader.words import Words

RUBRIC = load_rubric("chapter11").file
TERMS = terms_of(RUBRIC)
DEADLINE = Deadline(at=datetime(2027, 1, 15, 23, 59), timezone="Asia/Tokyo", penalty=30, per_day=True)
WORDS = Words("en")

NO_TREE = Observation("no-tree")
ERROR = Observation("cell-error", 3, {"error": "NameError", "cause": "name"})
NOT_DRAWN_AS_A_RESULT = Observation("no-figure", 3, variant="blocked", caused_by=ERROR)
WRONG = [
    Observation("metric-wrong", cell, {"metric": name, "reported": "1", "expected": "0"})
    for cell, name in ((5, "f1"), (6, "f1"))
]
POOL = [
    NO_TREE, as_suspected(NO_TREE), unchecked("tree-unchecked", "no-tree", 2), unsure("saved-tree", 4), ERROR,
    NOT_DRAWN_AS_A_RESULT, *WRONG, Observation("target-leak", 4, {"column": "y"}),
    as_suspected(Observation("timeout", 7)),
]  # fmt: skip


def decided(observations, days_late=0, **decision):
    findings = [recorded(observation, price) for observation, price in priced(observations, RUBRIC)]
    record = Record(status="graded", terms=TERMS, findings=findings)
    binding = Binding(digest="", version=None, doubts=record.doubts)
    timing = Timing("then", datetime(2027, 1, 15 + days_late, 12))
    before = record.model_dump()
    result = decide(record, Decision(**decision), DEADLINE, Circumstances("a1", WORDS, timing=timing, binding=binding))
    assert record.model_dump() == before
    return result


def page(result):
    return BeautifulSoup(report_page(result, Details(), "", WORDS), "html.parser")


def number(text):
    return float(text.strip().replace("−", "-").split()[0])


def test_a_missing_tree_shows_in_each_criterion_only_what_it_cost_there():
    criteria = page(decided([NO_TREE])).select(".criterion")
    assert [[number(cost.text) for cost in part.select(".cost")] for part in criteria] == [
        [-65],
        [-10],
        [-5],
        [-5],
        [],
        [-5],
    ]


@pytest.mark.parametrize(
    "decision",
    [{"overrule": ["no-tree"]}, {"points": {part.id: part.points for part in TERMS.criteria}}],
    ids=["overruled", "points"],
)
def test_a_restored_score_stands_above_no_loss_and_no_promise(decision):
    result = decided([as_suspected(NO_TREE), unsure("saved-tree", 4)], **decision)
    assert (result.score, result.automatic_score, result.needs_review) == (100, 10, False)
    text = page(result).text
    assert ("waived by your instructor" in text, "−" in text, "will look" in text) == (True, False, False)


def test_overruling_a_failure_also_restores_what_it_blocked():
    assert [decided([NOT_DRAWN_AS_A_RESULT, ERROR], overrule=typed).score for typed in ([], ["cell-error@3"])] == [
        95,
        100,
    ]


@pytest.mark.parametrize(
    ("typed", "score", "costly"),
    [
        ("metric-wrong@5", 95, [6]),
        ("metric-wrong", 100, []),
        ("metric-wrong:f1", 100, []),
        ("metric-wrong:recall", 95, [5]),
    ],
)
def test_one_finding_of_several_can_be_overruled(typed, score, costly):
    result = decided(WRONG, overrule=[typed])
    assert (result.score, [finding.cell for finding in result.findings if finding.points]) == (score, costly)
    assert [notice.code for notice in result.notices] == (["nothing-to-overrule"] if "recall" in typed else [])


@pytest.mark.parametrize(
    ("days", "asked", "score", "made"), [(0, -7, 88, -7), (0, 20, 100, 5), (1, 20, 85, 20), (4, -7, 0, 0)]
)
def test_an_adjustment_comes_after_the_late_penalty_and_stays_in_range(days, asked, score, made):
    result = decided(WRONG, days, adjustment={"points": asked, "reason": "Why."})
    assert (result.score, result.adjustment) == (score, made)


def test_a_private_note_is_not_in_the_report():
    assert "secret" not in str(page(decided(WRONG, note="secret")))


DECISIONS = st.fixed_dictionaries(
    {
        "points": st.dictionaries(st.sampled_from([part.id for part in TERMS.criteria]), st.sampled_from([0, 2.5, 5])),
        "overrule": st.lists(st.sampled_from([observation.code for observation in POOL]), max_size=2),
        "reviewed": st.booleans(),
        "waive_late_penalty": st.booleans(),
        "adjustment": st.none()
        | st.sampled_from([-200, -3, 4, 200]).map(lambda points: {"points": points, "reason": "Why."}),
    }
)


@settings(max_examples=80)
@given(st.lists(st.sampled_from(POOL), max_size=4, unique_by=id), st.integers(0, 4), DECISIONS)
def test_a_report_always_adds_up(observations, days, decision):
    result = decided(observations, days, **decision)
    report = page(result)
    for part, shown in zip(result.criteria, report.select(".criterion"), strict=True):
        lost = -sum(number(cost.text) for cost in shown.select(".cost") if "−" in cost.text)
        rest = part.max_points - part.points - part.pending
        assert lost <= rest if part.id in decision["points"] else lost == rest
    assert 0 <= result.score <= result.score + result.pending <= result.max_score
    if result.is_final:
        steps = [number(cell.text) for cell in report.select(".sum td")]
        assert (sum(steps[:-1]) if steps else sum(part.points for part in result.criteria)) == result.score
    assert not (decision["reviewed"] and result.is_settled and "will look" in report.text)
