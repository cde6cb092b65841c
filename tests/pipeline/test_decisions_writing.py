"""decisions.toml after a change: the decision is right, and all else is as it was typed."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.gradebook.decisions.decisions_writing import with_decisions
from grader.review.form_input import tidy
from grader.scoring.decisions import Decision, Decisions

B = "[students.B]\nnote = 'b'\n"
FORMS = {
    "headers": f'# 1\n[students."A"]  # 2\npoints = {{ tree = 5 }}  # 3\nreviewed = true  # 4\n\n# 5\n{B}',
    "dotted": "# 1\nstudents.A.points.tree = 5  # 3\nstudents.B.note = 'b'  # 5\nstudents.A.reviewed = true  # 4\n",
    "inline": "[students]  # 1\nA = { points = { tree = 5 }, reviewed = true }  # 3\nB = { note = 'b' }  # 5",
    "all inline": "students = { A = { points.tree = 5, reviewed = true }, B = { note = 'b' } }  # 1\n",
    "under students": "[students]\nA.points.tree = 5  # 3\nA.reviewed = true  # 4\nB.note = 'b'  # 5\n",
    "dotted, apart": f"[students.A]\npoints.tree = 5  # 3\nreviewed = true\npoints.data = 1\n# 5\n{B}",
    "subtable": f"[students.A]\nreviewed = true  # 4\n[students.A.points]  # 2\ntree = 5  # 3\n{B}",
    "apart": f"[students.A]\nreviewed = true\n[everyone]  # 1\n{B}[students.A.points]\ntree = 5\n",
    "a header in a text": '[students.B]\nnote = """\n[students.A]\n# 9"""\n[students.A]\npoints.tree = 5\n',
    "windows": "# 1\r\n[students.A]\r\npoints.tree = 5  # 3\r\nreviewed = true\r\n",
}
CHANGES = {
    "a mark": {"points.link": 2.5, "comments.link": 'Two\n"lines" \\ # [x]'},
    "other points": {"points.tree": 7},
    "the rest": {
        "extension": "2027-01-20T10:00:00",
        "adjustment": {"points": -1, "reason": "R"},
        "overrule": ["timeout"],
    },
    "one for another": {"points.tree": None, "points.runs": 1},
    "a removal": {"reviewed": None},
    "nothing left": {"reviewed": None, "points.tree": None, "points.data": None},
}


def read(text):
    return Decisions.model_validate(tomllib.loads(text))


def changed(text, student, changes):
    before = read(text)
    new = before.students.get(student, Decision()).changed(changes)
    after, _ = with_decisions(text, before, {student: new})
    assert read(after).students.get(student, Decision()) == new
    assert all(read(after).students[name] == old for name, old in before.students.items() if name != student)
    return after


@pytest.mark.parametrize("student", ["A", "架空.new"])
@pytest.mark.parametrize("changes", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_any_form_of_table_keeps_its_comments(text, changes, student):
    after = changed(text, student, changes)
    assert [number for number in "123459" if f"# {number}" in text and f"# {number}" not in after] == []
    assert ("\r\n" in after, "\n" in after.replace("\r\n", "")) == ("\r\n" in text, "\r\n" not in text)


def test_a_new_key_goes_above_the_next_students_comment():
    after = changed(FORMS["headers"], "A", {"excused": True})
    assert after == FORMS["headers"].replace("# 4\n", "# 4\nexcused = true\n")


@settings(max_examples=60)
@given(st.text(min_size=1).map(tidy).filter(bool), st.text().map(tidy))
def test_any_text_comes_back_as_it_was_typed(student, comment):
    after = changed(changed("format = 1\n", student, {"note": "first"}), student, {"comment": comment})
    assert read(after).students[student].comment == comment


def test_a_second_mark_is_spaced_like_the_first():
    assert "points = {tree = 5, link = 2}  # 3\n" in changed(FORMS["headers"], "A", {"points.link": 2})
