from datetime import datetime

import pytest

from grader.lms.times import parse_time
from grader.scoring.lateness import Deadline, Timing, days_late, penalty

DEADLINE = Deadline(at=datetime(2027, 1, 15, 23, 59), timezone="Asia/Tokyo", penalty=5, per_day=True)


def at(time, **more):
    return Timing(time, parse_time(time), **more)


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
    assert days_late(at(time), DEADLINE, None) == days


def test_an_extension_replaces_the_deadline():
    assert days_late(at("2027-01-18 10:00"), DEADLINE, datetime(2027, 1, 18, 12)) == 0


@pytest.mark.parametrize(
    ("in_the_lms", "days"),
    [
        ((datetime(2027, 1, 17, 12),), 1),
        ((datetime(2027, 1, 1),), 3),
        ((None,), None),
        ((datetime(2027, 2, 1), None), 0),
    ],
)
def test_the_lms_can_only_move_a_deadline_later(in_the_lms, days):
    assert days_late(at("2027-01-18 10:00", extensions=in_the_lms), DEADLINE, None) == days


def test_a_time_that_is_only_a_bound_can_show_that_work_was_on_time_but_not_that_it_was_late():
    times = [at(time, is_only_a_bound=True) for time in ("2027-01-15 10:00", "2027-01-18 10:00")]
    assert [days_late(time, DEADLINE, None) for time in times] == [0, None]


def test_a_late_marker_cannot_be_compared_with_an_extension():
    marked = Timing(is_marked_late=True)
    assert [days_late(marked, DEADLINE, extension) for extension in (None, datetime(2027, 2, 1))] == [1, None]


def test_penalty():
    changes = ({}, {"per_day": False}, {"max_penalty": 12})
    assert [penalty(3, DEADLINE.model_copy(update=change)) for change in changes] == [15, 5, 12]
