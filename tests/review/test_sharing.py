"""Other people, other commands and an editor, on the same folder."""

import json
import shutil
import threading
from pathlib import Path

import pytest

from grader.pipeline.classroom.locking import claim
from tests.notebooks import CORRECT, ROOT, as_bytes
from tests.review.conftest import Visitor, decisions, moodle_download

pytestmark = pytest.mark.xdist_group("review")


@pytest.fixture(params=["one server", "two servers"])
def other(request, visitor, new_visitor):
    colleague = Visitor(visitor.app_state) if request.param == "one server" else new_visitor()
    colleague.client.set_cookie("grader-marker", "colleague")
    return colleague


def test_two_criteria_of_one_student_are_marked_at_once(visitor, other):
    pages = visitor.marking("S1002"), other.marking("S1002", "link"), visitor.doubt("S1002"), other.student("S1002")
    first = pages[0].submit(points="10")
    sent = [pages[1].submit(points="2"), pages[2].submit(choice="give"), pages[3].submit(note="N")]
    assert [page.status for page in sent] == [200] * 3
    assert visitor.grade("S1002") == (112, 0)
    first.undo()
    assert decisions() == {"S1002": {"points": {"link": 2}, "reviewed": True, "note": "N"}}
    assert other.grade("S1002") == (102, 10)


def test_a_second_mark_is_shown_the_first_before_it_replaces_it(visitor, other):
    mine = visitor.marking("S1001")
    theirs = other.marking("S1001").submit(points="5")
    refused = mine.submit(points="10", comment="Mine.")
    assert (refused.status, visitor.grade("S1001")[0]) == (409, 105)
    assert ("colleague" in refused.text("[role=alert]"), "Explanation: 5" in refused.text("[role=alert]")) == (
        True,
        True,
    )
    refused.submit(points="10")
    assert decisions()["S1001"] == {"points": {"explanation": 10}, "comments": {"explanation": "Mine."}}
    assert (theirs.undo().status, visitor.grade("S1001")[0]) == (409, 110)


def test_saving_again_keeps_a_comment_that_only_the_other_wrote(visitor, other):
    mine = visitor.marking("S1001")
    other.marking("S1001").submit(points="5", comment="Theirs.")
    refused = mine.submit(points="10")
    assert "Theirs." in refused.text("[role=alert]")
    refused.submit(points="10")
    assert decisions()["S1001"] == {"points": {"explanation": 10}, "comments": {"explanation": "Theirs."}}


def test_a_page_from_before_a_change_of_ids_still_works(visitor, cli):
    saved, open_page = visitor.marking("S1001").submit(points="5"), visitor.marking("S1002")
    Path("new.csv").write_text(Path("worksheet.csv").read_text().replace("S100", "T100"))
    cli("grade", "--roster", "new.csv")
    assert [saved.undo().status, open_page.submit(points="10").status] == [200, 200]
    assert decisions() == {"T1002": {"points": {"explanation": 10}}}


@pytest.mark.parametrize(
    ("comment", "encoding", "is_read"),
    [("fitの前に確認。", "cp932", True), ("Don’t forget", "cp1252", False), ("確認しました", "euc_jp", False)],
)
def test_a_file_in_a_legacy_encoding_is_read_rightly_or_refused(visitor, comment, encoding, is_read):
    page, content = visitor.marking("S1002"), f'students.S1001.comment = "{comment}"\n'.encode(encoding)
    Path("grading/decisions.toml").write_bytes(content)
    answer = page.submit(points="5")
    if is_read:
        assert decisions()["S1001"] == {"comment": comment}
    else:
        assert ("as UTF-8" in answer.text(), Path("grading/decisions.toml").read_bytes()) == (True, content)


@pytest.mark.parametrize(("first", "second"), [("give", "withhold"), ("withhold", "give")])
def test_two_rulings_on_one_doubt_clash(visitor, other, first, second):
    single, whole = visitor.doubt("S1002"), visitor.student("S1002")
    group = single.follow("[data-key=m]")
    other.doubt("S1002").submit(choice=first)
    before = decisions()
    refusals = [single.submit(choice=second), group.submit(choice=second), whole.submit({"points.runs": "1"})]
    assert ([page.status for page in refusals], decisions()) == ([409] * 3, before)


def test_many_at_once_lose_nothing(visitor, other):
    students = ["S1001", "S1002", "S1003", "S1004", "S1005", "S1007"]

    def mark_all(who, criterion):
        for student in students:
            who.marking(student, criterion).submit(points="5")
            who.app_state.background_reports.update_soon()

    threads = [threading.Thread(target=mark_all, args=job) for job in [(visitor, "link"), (other, "explanation")]]
    visitor.app_state.background_reports.start()
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    visitor.app_state.background_reports.update_soon()
    visitor.app_state.background_reports.stop()
    assert decisions() == {student: {"points": {"link": 5, "explanation": 5}} for student in students}
    written = json.loads(Path("grading/results.json").read_text("utf-8"))["students"]
    assert [student["score"] for student in written] == [
        one.result.score for one in other.app_state.gradebook.view().standings.values()
    ]


def test_a_page_from_before_a_new_attempt_decides_nothing_about_it(visitor, cli):
    doubt, mark = visitor.doubt("S1004"), visitor.marking("S1004")
    cli("grade", moodle_download("again", {"架空 結衣_4": {"file/chapter11.ipynb": as_bytes(CORRECT)}}))
    for refused in (doubt.submit(choice="withhold"), mark.submit(points="0")):
        assert (refused.status, "a new attempt arrived" in refused.text("[role=alert]")) == (409, True)
    assert decisions() == {}


def test_while_a_command_holds_the_folder_pages_work_and_a_save_can_be_sent_again(visitor, folder, monkeypatch):
    monkeypatch.setattr("grader.pipeline.classroom.open_gradebook._LOCK_TIMEOUT_SECONDS", 0.05)
    with claim(folder):
        refused = visitor.marking("S1001").submit(points="5", comment="Kept.")
        assert (refused.status, decisions()) == (503, {})
    refused.submit(form="form")
    assert decisions()["S1001"] == {"points": {"explanation": 5}, "comments": {"explanation": "Kept."}}


def test_an_edit_by_hand_shows_at_once_and_is_never_overwritten(visitor):
    stale = visitor.marking("S1001")
    Path("grading/decisions.toml").write_text("# Mine.\n[students.s1001]\npoints.explanation = 3  # Why.\n")
    assert stale.submit(points="10").status == 409
    assert "S1001" in visitor.get("/").text(".banner")
    visitor.marking("S1001", "link").submit(points="5")
    assert Path("grading/decisions.toml").read_text() == (
        "# Mine.\n[students.s1001]\npoints.explanation = 3  # Why.\npoints.link = 5\n"
    )
    assert visitor.get("/").submit(form=".banner").texts(".banner") == []


def test_an_editor_that_saves_an_old_copy_is_pointed_out_and_can_be_undone(visitor):
    old = Path("grading/decisions.toml").read_bytes()
    visitor.doubt("S1002").submit(choice="give")
    Path("grading/decisions.toml").write_bytes(old)
    page = visitor.student("S1002").submit(form=".banner")
    page.submit(form=".entry form", entries=page.html.select_one(".entry button")["value"])
    assert visitor.grade("S1002") == (100, 15)


def test_an_invalid_file_is_named_and_left_alone(visitor):
    page = visitor.marking("S1001")
    Path("grading/decisions.toml").write_text("[students.S1002\n")
    refused = page.submit(points="5")
    assert (refused.status, "decisions.toml has a mistake at line 1" in refused.text()) == (409, True)
    assert Path("grading/decisions.toml").read_text() == "[students.S1002\n"
    Path("grading/decisions.toml").unlink()
    refused.submit(form="form")
    assert decisions() == {"S1001": {"points": {"explanation": 5}}}


def test_a_decisions_file_elsewhere_keeps_its_link_and_permissions(visitor, cli):
    Path("real.toml").write_text("format = 1\n")
    Path("real.toml").chmod(0o600)
    Path("linked.toml").symlink_to("real.toml")
    cli("grade", "--decisions", "linked.toml")
    visitor.marking("S1001").submit(points="5")
    assert ("explanation = 5" in Path("real.toml").read_text(), Path("real.toml").stat().st_mode & 0o777) == (
        True,
        0o600,
    )


def test_a_forgotten_student_does_not_come_back(visitor, cli):
    page = visitor.marking("S1001")
    visitor.marking("S1001", "link").submit(points="5")
    cli("forget", "S1001")
    assert page.submit(points="5").status == 404
    visitor.marking("S1002").submit(points="5")
    visitor.app_state.background_reports.update_now()
    assert [path for path in Path("grading").rglob("*") if path.is_file() and b"S1001" in path.read_bytes()] == []


def test_a_replaced_gradebook_takes_no_decision(visitor, graded_class):
    page = visitor.marking("S1001")
    Path("grading").rename("old")
    shutil.copytree(graded_class / "grading", "grading")
    assert (page.submit(points="5").status, decisions()) == (409, {})


def test_the_files_that_follow_are_those_that_grade_would_write(visitor, cli):
    visitor.doubt("S1004").submit(choice="give", comment="Seen.")
    visitor.marking("S1001").submit(points="5")
    visitor.app_state.background_reports.update_now()
    files = [
        *Path("grading/reports").iterdir(),
        *map(Path("grading").joinpath, ["results.json", "index.html", "grades.csv"]),
    ]
    followed = [path.read_bytes() for path in files]
    shutil.rmtree("grading/reports")
    assert "changed" not in cli("grade").out
    assert ([path.read_bytes() for path in files], cli.jobs) == (followed, [])


def test_a_file_that_cannot_be_written_is_pointed_out_and_costs_no_decision(visitor):
    Path("grading/grades.xlsx").unlink()
    Path("grading/grades.xlsx").mkdir()
    visitor.marking("S1001").submit(points="5")
    visitor.app_state.background_reports.start()
    visitor.app_state.background_reports.stop()
    assert ("could not be written" in visitor.get("/").text(".banner"), visitor.grade("S1001")[0]) == (True, 105)


def test_a_gradebook_of_the_last_release_can_be_reviewed(new_visitor):
    visitor = new_visitor(path=Path(shutil.copytree(ROOT / "tests/formats/gradebook-1", "old")))
    for student, standing in visitor.app_state.gradebook.view().standings.items():
        assert [visitor.student(student).status, visitor.doubt(student).follow("iframe").status] == [200, 200]
        visitor.student(student).submit(note="New.").undo()
        assert visitor.standing(student).result == standing.result
