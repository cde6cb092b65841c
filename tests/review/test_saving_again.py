"""A conflict says that saving again replaces a colleague's change exactly when it does."""

import pytest

from tests.review.conftest import decisions

pytestmark = pytest.mark.xdist_group("review")


def test_a_mark(visitor):
    mine = visitor.marking("S1001")
    visitor.marking("S1001").submit(points="5", comment="Theirs.")
    refused = mine.submit(points="10")
    assert refused.text(".replaces").endswith("saving again replaces their mark with yours (Points for Explanation).")
    refused.submit(points="10")
    assert decisions()["S1001"] == {"points": {"explanation": 10}, "comments": {"explanation": "Theirs."}}


def test_a_comment_on_the_students_page(visitor):
    mine = visitor.student("S1001")
    visitor.student("S1001").submit({"comment": "Theirs.", "points.link": "5"})
    refused = mine.submit(comment="Mine.")
    assert refused.text(".replaces").endswith("replaces their change with yours (Comment to the student).")
    refused.submit()
    assert decisions()["S1001"] == {"points": {"link": 5}, "comment": "Mine."}


@pytest.mark.parametrize(
    "theirs", [{"reviewed": "on"}, {"points.runs": "3"}, {"adjustment": "-1", "reason": "Made up."}], ids=str
)
def test_not_for_a_doubt_that_is_settled_or_where_both_are_kept(visitor, theirs):
    mine = visitor.doubt("S1004")
    visitor.student("S1004").submit(theirs)
    refused = mine.submit(choice="give")
    assert (refused.status, refused.texts(".replaces")) == (409, [])


def test_not_where_the_student_is_no_longer_to_mark(visitor):
    mine = visitor.marking("S1001")
    visitor.student("S1001").submit({"points.explanation": "5", "excused": "on"})
    refused = mine.submit(points="10")
    assert (refused.status, refused.texts(".replaces")) == (409, [])
