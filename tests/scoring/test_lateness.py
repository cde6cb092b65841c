from datetime import datetime

import pytest

from grader.intake.identity import Identity
from grader.rubric.schema import Deadline
from grader.scoring.lateness import days_late, penalty

DEADLINE = Deadline(at=datetime(2027, 1, 15, 23, 59), timezone="Asia/Tokyo", penalty="10%", per_day=True)


@pytest.mark.parametrize(
    ("time", "days"),
    [
        ("2027-01-15 23:59:59", 0),
        ("2027/1/16 0:00", 1),
        ("2027-01-15T15:00:00Z", 1),
        ("2027-01-15T14:59:00+00:00", 0),
        ("Sunday, 17 January 2027, 12:05 AM", 2),
        ("2027年 01月 16日(土曜日) 09:30", 1),
        ("01/02/2027 10:00", None),
        ("2027-01-16", None),
        (None, None),
    ],
)
def test_days_late(time, days):
    assert days_late(Identity("a", submitted_at=time), DEADLINE, None) == days


def test_an_extension_replaces_the_deadline():
    assert days_late(Identity("a", submitted_at="2027-01-18 10:00"), DEADLINE, datetime(2027, 1, 18, 12)) == 0


def test_a_late_marker_cannot_be_compared_with_an_extension():
    assert [days_late(Identity("a", late=True), DEADLINE, it) for it in (None, datetime(2027, 2, 1))] == [1, None]


def test_penalty():
    assert [penalty(3, DEADLINE.model_copy(update={"per_day": it}), 50) for it in (True, False)] == [15, 5]
