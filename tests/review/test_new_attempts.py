"""What becomes of decisions when a student hands in again."""

from pathlib import Path

import pytest

from grader.pipeline.classroom import open_gradebook
from tests.notebooks import CORRECT, as_bytes, markdown
from tests.review.conftest import RUBRIC, SHARED, SUSPECTED, UNCHECKED, WORK, decisions, moodle_download

pytestmark = pytest.mark.xdist_group("review")


@pytest.fixture
def hand_in(cli, folder):
    """A new notebook of the student with that participant number, on time and later than their last."""
    hours = iter(range(11, 24))

    def resubmit(number, cells, text=""):
        hour, student = next(hours), f"S100{number},,11.50,2027-01-15"
        files = {"file/chapter11.ipynb": as_bytes([*cells, markdown(f"At {hour}.")])}
        files |= {"onlinetext/onlinetext.html": text} if text else {}
        Path("times.csv").write_text(Path("worksheet.csv").read_text().replace(f"{student} 10", f"{student} {hour}"))
        download = moodle_download(f"at-{hour}", {list(WORK)[number - 1]: files})
        assert cli("grade", download, "--roster", "times.csv").status == 0

    return resubmit


def offered(visitor, student):
    return {button["value"]: button.get("data-key") for button in visitor.doubt(student).html.select(".choices button")}


def undo_entry(visitor, student, position):
    entry = visitor.standing(student).student.history[position]
    return visitor.student(student).submit(form=".entry form", entries=f"{entry}-{entry}")


class TestAfterAReviewAndAMark:
    @pytest.fixture(autouse=True)
    def _decided_and_then_resubmitted(self, visitor, hand_in):
        visitor.doubt("S1004").submit(choice="give")
        visitor.marking("S1004").submit(points="5")
        hand_in(4, SUSPECTED)
        assert visitor.grade("S1004") == (15, 100)

    def test_the_page_shows_what_changed_and_what_was_decided(self, visitor):
        page = visitor.doubt("S1004")
        assert "Points for Explanation: 5" in page.text(".found")
        assert "Changed since the decision At 11." in page.follow("iframe").text("main > .marked")
        assert offered(visitor, "S1004") == {"afresh": "4", "keep-marks": "5", "keep": "6", "pick-1": "7"}
        assert "Resubmitted" in visitor.get("/marking").text(".task")

    def test_no_other_edit_passes_the_old_review_on(self, visitor, cli):
        visitor.student("S1004").submit({"points.link": "5", "comment": "Thanks."})
        for ruling in ({"points.data": "10"}, {"reviewed": ""}, {"attempt": "1", "points.data": "10"}):
            assert visitor.student("S1004").submit(ruling).status == 422
        cli("grade")
        assert (visitor.grade("S1004"), visitor.standing("S1004").has_an_outdated_decision) == ((20, 95), True)

    def test_not_even_if_the_server_dies_between_its_two_writes(self, visitor, new_visitor, monkeypatch):
        write = open_gradebook.replace_for_good

        def write_and_die(path, content):
            write(path, content)
            raise OSError("killed")

        monkeypatch.setattr(open_gradebook, "replace_for_good", write_and_die)
        assert visitor.student("S1004").submit({"points.link": "5"}).status == 500
        assert new_visitor().grade("S1004") == visitor.grade("S1004") == (20, 95)

    @pytest.mark.parametrize(
        ("choice", "grade", "is_settled"),
        [
            ("afresh", (10, 105), False),
            ("keep-marks", (15, 95), False),
            ("keep", (105, 5), True),
            ("pick-1", (105, 5), True),
        ],
    )
    def test_each_way_out_lasts_and_can_be_undone(self, visitor, cli, choice, grade, is_settled):
        before = visitor.standing("S1004").result
        following = visitor.doubt("S1004").submit(choice=choice)
        cli("grade")
        assert (visitor.grade("S1004"), "S1004" not in following.text("h1")) == (grade, is_settled)
        following.undo()
        cli("grade")
        assert visitor.standing("S1004").result == before

    def test_undoing_the_old_mark_leaves_a_new_review_standing(self, visitor):
        visitor.doubt("S1004").submit(choice="keep-marks")
        visitor.doubt("S1004").submit(choice="give")
        undo_entry(visitor, "S1004", 2)
        assert (visitor.grade("S1004"), visitor.standing("S1004").doubts) == ((100, 15), [])

    def test_an_undo_never_brings_the_old_review_onto_the_new_notebook(self, visitor):
        visitor.doubt("S1004").submit(choice="afresh")
        visitor.student("S1004").submit({"points.runs": "9"})
        assert (undo_entry(visitor, "S1004", -2).status, visitor.grade("S1004")) == (409, (9, 105))


def test_a_review_that_withheld_is_not_kept_where_it_would_give(visitor, hand_in):
    visitor.doubt("S1004").submit(choice="withhold")
    hand_in(4, UNCHECKED)
    assert list(offered(visitor, "S1004")) == ["afresh", "pick-1"]


def test_zeros_for_a_pdf_never_become_the_marks_of_a_notebook(visitor, hand_in):
    visitor.doubt("S1006").submit(choice="zero", comment="Hand in the notebook.")
    visitor.marking("S1001").submit(points="5")
    hand_in(6, CORRECT)
    hand_in(1, CORRECT)
    assert (visitor.grade("S1006"), list(offered(visitor, "S1006"))) == ((0, 115), ["afresh", "pick-1"])
    group = visitor.doubt("S1006").follow("[data-key=m]")
    assert group.texts("tbody td:nth-child(6)") == ["105, with 5 still to mark", "not offered"]
    group.submit(choice="keep-marks")
    assert (visitor.grade("S1001"), visitor.grade("S1006")) == ((105, 5), (0, 115))
    visitor.doubt("S1006").submit(choice="afresh", comment="")
    assert (visitor.grade("S1006"), "S1006" in decisions()) == ((100, 15), False)


def test_a_link_that_is_mended_beside_the_same_notebook_comes_first_and_is_a_doubt(visitor, cli):
    visitor.marking("S1001", "link").submit(points="2")
    for run, link in enumerate(["new", "1?a=1&amp;b=2", "newest"]):
        text = {"onlinetext/onlinetext.html": f"<p>{SHARED}{link}</p>"}
        cli("grade", moodle_download(f"again{run}", {"架空 花子_1": WORK["架空 花子_1"] | text}))
        assert visitor.standing("S1001").doubts == ["notice-text-changed"]
        page = visitor.doubt("S1001").follow(".panel .main")
        assert page.html.select_one(".links a")["href"] == SHARED + link.replace("&amp;", "&")
        page.submit(points="5").undo()
        assert visitor.standing("S1001").doubts == ["notice-text-changed"]
        visitor.marking("S1001", "link").submit(points="2")
        assert visitor.standing("S1001").doubts == []


@pytest.mark.parametrize(("text", "doubts"), [("", []), (f"{SHARED}new", ["notice-text-changed"])])
def test_keeping_the_marks_does_not_hide_a_mended_link(visitor, hand_in, text, doubts):
    visitor.marking("S1001", "link").submit(points="2")
    hand_in(1, CORRECT, text)
    visitor.doubt("S1001").submit(choice="keep-marks")
    assert visitor.standing("S1001").doubts == doubts


def test_picking_another_attempt_takes_no_marks_along(visitor, hand_in):
    visitor.doubt("S1006").submit(choice="zero")
    hand_in(6, CORRECT)
    visitor.doubt("S1006").submit(choice="pick-1")
    assert visitor.grade("S1006") == (0, 0)
    hand_in(6, CORRECT)
    visitor.doubt("S1006").submit(choice="pick-3")
    assert visitor.grade("S1006") == (100, 15)
    visitor.marking("S1006").submit(points="0")
    visitor.student("S1006").submit(attempt="2")
    assert (visitor.grade("S1006"), decisions()["S1006"]) == ((100, 15), {"attempt": 2})


def test_a_mark_out_of_another_maximum_is_a_doubt_and_can_be_scaled(visitor, cli):
    for student, points in {"S1001": "10", "S1005": "5", "S1007": "0"}.items():
        visitor.marking(student).submit(points=points)
    Path("rubric/rubric.toml").write_text(f"{RUBRIC}criteria.explanation.points = 20")
    cli("grade")
    visitor.marking("S1001", "link").submit(points="5")
    after = visitor.doubt("S1001").follow("[data-key=m]").submit(choice="rescale")
    assert [table["points"]["explanation"] for table in decisions().values()] == [20, 10, 0]
    assert visitor.standing("S1001").doubts == []
    after.undo()
    assert (visitor.grade("S1001"), visitor.standing("S1001").doubts) == (
        (115, 10),
        ["notice-grade-falls", "notice-maximum-changed"],
    )
