"""Keeping or accepting a held change, and slips of the hand that must cost nothing."""

import json
from pathlib import Path

import pytest

from grader.gradebook.history import history_of
from tests.notebooks import CORRECT, FITTED, START, as_bytes, markdown
from tests.processes import eventually
from tests.review.conftest import ONE_AUTHOR, RUBRIC, UNCHECKED, WORK, decisions, moodle_download

pytestmark = pytest.mark.xdist_group("review")
DECISIONS = Path("grading/decisions.toml")


def buttons(page):
    return {button["value"]: button.b.text for button in page.html.select(".choices button")}


class TestAFall:
    @pytest.fixture(autouse=True)
    def _marked_and_then_charged_more(self, visitor, cli):
        visitor.student("S1007").submit({"points.explanation": "10", "points.link": "5"})
        Path("rubric/rubric.toml").write_text(RUBRIC.replace("penalty = 10", "penalty = 30"))
        cli("grade")

    def test_its_page_shows_both_grades(self, visitor):
        page = visitor.doubt("S1007")
        assert "100 / 115 → 80 / 115 (late penalty 10 → 30)" in page.text(".doubts")
        assert buttons(page) == {"keep-grade": "100 / 115", "accept-fall": "80 / 115"}

    @pytest.mark.parametrize(("choice", "score"), [("keep-grade", 100), ("accept-fall", 80)])
    def test_each_choice_lasts_and_can_be_undone(self, visitor, cli, choice, score):
        following = visitor.doubt("S1007").submit(choice=choice)
        cli("grade")
        assert (visitor.grade("S1007"), visitor.standing("S1007").result.is_final) == ((score, 0), True)
        following.undo()
        cli("grade")
        assert (visitor.grade("S1007"), visitor.standing("S1007").doubts) == ((80, 20), ["notice-grade-falls"])

    @pytest.mark.parametrize(("penalty", "grade"), [(10, (100, 0)), (20, (100, 0)), (35, (95, 5))])
    def test_a_kept_grade_makes_up_no_more_than_was_lacking(self, visitor, cli, penalty, grade):
        visitor.doubt("S1007").submit(choice="keep-grade")
        Path("rubric/rubric.toml").write_text(RUBRIC.replace("penalty = 10", f"penalty = {penalty}"))
        cli("grade")
        assert visitor.grade("S1007") == grade

    @pytest.mark.parametrize(
        ("edit", "score"),
        [({"adjustment": "-7", "reason": "Made up."}, 93), ({"points.explanation": "0"}, 90), ({"keep_grade": ""}, 80)],
    )
    def test_a_later_deduction_counts_in_full(self, visitor, edit, score):
        visitor.doubt("S1007").submit(choice="keep-grade")
        visitor.student("S1007").submit(edit)
        assert visitor.grade("S1007") == (score, 0)

    def test_an_acceptance_can_be_undone_after_the_next_export(self, visitor, cli):
        following = visitor.doubt("S1007").submit(choice="accept-fall")
        cli("export", "reports")
        following.undo()
        assert (visitor.grade("S1007"), visitor.standing("S1007").doubts) == ((80, 20), ["notice-grade-falls"])

    def test_a_mark_or_a_comment_does_not_accept_it(self, visitor):
        visitor.marking("S1007").submit(points="5")
        visitor.student("S1007").submit(comment="Seen.")
        assert "100 / 115 → 75 / 115" in visitor.doubt("S1007").text(".doubts")

    def test_a_page_accepts_only_the_fall_that_it_showed(self, visitor, cli):
        page = visitor.doubt("S1007")
        Path("rubric/rubric.toml").write_text(RUBRIC.replace("penalty = 10", "penalty = 60"))
        cli("grade")
        assert (page.submit(choice="accept-fall").status, visitor.grade("S1007")) == (409, (50, 50))


@pytest.mark.parametrize(("choice", "score"), [("restore", 115), ("accept-fall", 105)])
def test_a_deduction_that_was_typed_after_an_export_is_taken_back_or_accepted(visitor, cli, choice, score):
    DECISIONS.write_text(marks := "[students.S1001]\npoints = { explanation = 10, link = 5 }\n")
    cli("export", "reports")
    DECISIONS.write_text(f'{marks}adjustment = {{ points = -10, reason = "Made up." }}')
    following = visitor.doubt("S1001").submit(choice=choice)
    assert (visitor.grade("S1001"), "adjustment" in decisions()["S1001"]) == ((score, 0), score < 115)
    following.undo()
    assert (visitor.grade("S1001"), visitor.standing("S1001").doubts) == ((105, 10), ["notice-grade-falls"])
    cli("grade")
    assert (visitor.grade("S1001"), visitor.standing("S1001").doubts) == ((105, 10), ["notice-grade-falls"])


def test_undoing_a_mark_that_was_exported_since_is_held(visitor, cli):
    visitor.student("S1001").submit({"points.explanation": "5", "points.link": "5"})
    following = visitor.marking("S1001").submit(points="10")
    cli("export", "reports")
    following.undo()
    assert (visitor.grade("S1001"), visitor.standing("S1001").doubts) == ((110, 5), ["notice-grade-falls"])


def test_keeping_all_of_a_decision_keeps_its_grade_for_the_new_notebook(visitor, cli):
    DECISIONS.write_text("everyone.points = { explanation = 10, link = 5 }")
    cli("export", "reports")
    resubmit_with(cli, FITTED)
    visitor.doubt("S1001").submit(choice="keep-grade")
    resubmit_with(cli, START)
    assert "kept points 5 → 0" in visitor.doubt("S1001").text(".doubts")
    visitor.doubt("S1001").submit(choice="keep")
    assert (visitor.grade("S1001"), visitor.standing("S1001").result.kept_points) == ((115, 0), 90)


def test_where_the_best_counts_keeping_marks_does_not_revive_an_attempt_that_was_marked_down(visitor, cli):
    Path("rubric/rubric.toml").write_text(f'{RUBRIC}attempts.counts = "best"')
    cli("grade")
    visitor.student("S1001").submit({"points.tree": "0", "comment": "Copied."})
    resubmit_with(cli, FITTED)
    page = visitor.doubt("S1001")
    assert ("keep-marks" in buttons(page), "pick-2" in buttons(page)) == (False, True)
    page.submit(choice="pick-2")
    assert visitor.grade("S1001") == (95, 15)


def test_undoing_the_way_back_holds_a_decided_grade_again(visitor, cli):
    DECISIONS.write_text(marks := "[students.S1001]\npoints = { explanation = 10, link = 5 }\n")
    cli("grade")
    DECISIONS.write_text(f'everyone.points.link = 5\n{marks}adjustment = {{ points = -10, reason = "Made up." }}')
    visitor.doubt("S1001").submit(choice="restore").undo()
    assert (visitor.grade("S1001"), visitor.standing("S1001").doubts) == ((105, 10), ["notice-grade-falls"])


def test_an_edit_on_a_page_is_held_below_the_exported_grade(visitor, cli):
    visitor.student("S1001").submit({"points.explanation": "10", "points.link": "5"})
    cli("export", "reports")
    visitor.student("S1001").submit(adjustment="-10", reason="Made up.").undo()
    assert (visitor.grade("S1001"), visitor.standing("S1001").doubts) == ((115, 0), [])
    assert "115 / 115 → 110 / 115" in visitor.marking("S1001", "link").submit(points="0").text("footer")
    assert not visitor.standing("S1001").result.is_final
    visitor.doubt("S1001").submit(choice="accept-fall")
    assert (visitor.grade("S1001"), visitor.standing("S1001").result.is_final) == ((110, 0), True)


class TestAKeptGrade:
    """S1001 has 105 of 115, and then loses the 5 points for the figure and 40 for the tree."""

    @pytest.fixture(autouse=True)
    def _held(self, visitor, cli):
        visitor.student("S1001").submit({"points.explanation": "5", "points.link": "0"})
        DECISIONS.write_text(DECISIONS.read_text("utf-8") + "\n[everyone]\npoints = { tree = 25, figure = 0 }\n")
        assert visitor.grade("S1001") == (60, 45)

    @pytest.mark.parametrize(
        ("edits", "score"),
        [
            ([{"points.tree": "40"}], 105),
            ([{"points.tree": "65", "points.figure": "5"}], 105),
            ([{"points.tree": "40"}, {"points.data": "0"}], 95),
            ([{"points.tree": "15"}], 95),
            ([{"points.link": "5"}], 110),
        ],
    )
    def test_it_makes_up_only_for_what_fell(self, visitor, edits, score):
        visitor.doubt("S1001").submit(choice="keep-grade")
        assert decisions()["S1001"]["keep_grade"] == {"adds": 45, "for_losses": {"tree": 40, "figure": 5}}
        for edit in edits:
            visitor.student("S1001").submit(edit)
        assert visitor.grade("S1001") == (score, 0)

    def test_removing_an_adjustment_that_it_made_up_for_is_no_bonus(self, visitor):
        visitor.student("S1001").submit(adjustment="-10", reason="Made up.")
        visitor.doubt("S1001").submit(choice="keep-grade")
        assert visitor.grade("S1001") == (105, 0)
        visitor.student("S1001").submit(adjustment="", reason="")
        assert visitor.grade("S1001") == (105, 0)

    def test_a_new_criterion_comes_on_top(self, visitor, cli):
        visitor.doubt("S1001").submit(choice="keep-grade")
        Path("rubric/rubric.toml").write_text(RUBRIC + 'criteria.talk = { title = "Talk", points = 20, manual = true }')
        cli("grade")
        visitor.marking("S1001", "talk").submit(points="20")
        assert visitor.grade("S1001") == (125, 0)

    def test_one_that_is_kept_twice_is_no_bonus_either(self, visitor):
        visitor.doubt("S1001").submit(choice="keep-grade")
        DECISIONS.write_text(DECISIONS.read_text("utf-8").replace("tree = 25", "tree = 25, data = 0"))
        visitor.doubt("S1001").submit(choice="keep-grade")
        assert visitor.grade("S1001") == (105, 0)
        visitor.student("S1001").submit({"points.tree": "65", "points.figure": "5", "points.data": "10"})
        assert visitor.grade("S1001") == (105, 0)


@pytest.mark.parametrize("change", ["figure.points = 25\ncriteria.figure.deduct.no-figure = 25", "saved.points = 1"])
def test_a_grade_that_was_kept_for_another_maximum_is_no_bonus_once_that_is_back(visitor, cli, change):
    visitor.student("S1007").submit({"points.explanation": "10", "points.link": "5"})
    Path("rubric/rubric.toml").write_text(f"{RUBRIC}criteria.{change}")
    cli("grade")
    visitor.doubt("S1007").submit(choice="keep-grade")
    result = visitor.standing("S1007").result
    assert (result.is_final, result.score / result.max_score) == (True, pytest.approx(100 / 115, abs=1e-4))
    Path("rubric/rubric.toml").write_text(RUBRIC)
    cli("grade")
    assert visitor.grade("S1007") == (100, 0)


def test_a_grade_can_be_kept_over_a_resubmission_with_doubts(visitor, cli):
    DECISIONS.write_text("everyone.points = { explanation = 10, link = 5 }")
    cli("export", "reports")
    resubmit_with(cli, [*UNCHECKED, "1 / 0"])
    page = visitor.doubt("S1001")
    assert buttons(page)["review-and-keep"] == "115 / 115"
    assert page.text("[value=review-and-keep] span") == "Keep the earlier grade"
    page.submit(choice="review-and-keep")
    assert (visitor.grade("S1001"), visitor.standing("S1001").result.is_final) == ((115, 0), True)


def test_a_fall_is_held_while_other_criteria_await_marking(visitor, cli):
    visitor.marking("S1007", "link").submit(points="5")
    Path("rubric/rubric.toml").write_text(RUBRIC.replace("penalty = 10", "penalty = 12"))
    cli("grade")
    visitor.marking("S1007").submit(points="10")
    assert visitor.standing("S1007").doubts == ["notice-grade-falls"]


def test_correcting_ones_own_mark_raises_no_doubt_and_shows_both_grades(visitor):
    visitor.marking("S1001", "link").submit(points="5")
    visitor.marking("S1001").submit(points="10").undo().submit(points="5")
    assert "110 / 115 → 105 / 115" in visitor.marking("S1001").submit(points="0").text("footer")
    assert visitor.standing("S1001").result.is_final


@pytest.mark.parametrize(("choice", "grade", "tables"), [("restore", (100, 15), ["S1002"]), ("let-go", (10, 105), [])])
def test_a_decision_that_an_old_copy_of_the_file_lacks(visitor, choice, grade, tables):
    old = DECISIONS.read_bytes()
    visitor.doubt("S1002").submit(choice="give", comment="Seen.")
    DECISIONS.write_bytes(old)
    page = visitor.doubt("S1002")
    assert list(buttons(page)) == ["restore", "let-go"]
    page.submit(choice=choice)
    assert (visitor.grade("S1002"), list(decisions())) == (grade, tables)


def test_putting_it_back_removes_what_the_old_copy_brought_and_adds_to_its_comment(visitor):
    visitor.student("S1001").submit(adjustment="-50", reason="Made up.")
    old = DECISIONS.read_bytes()
    visitor.student("S1001").submit(adjustment="", reason="", comment="Sorry.")
    DECISIONS.write_bytes(old)
    page = visitor.doubt("S1001")
    assert "The decision that is gone Comment to the student: Sorry." in page.text(".found")
    page.submit(choice="restore", comment="Again.")
    assert (visitor.grade("S1001"), decisions()["S1001"]) == ((100, 15), {"comment": "Sorry.\nAgain."})


def test_a_file_that_is_deleted_under_the_server_comes_back_whole(visitor):
    visitor.marking("S1001").submit(points="5", comment="For all.", reuse="on")
    before = DECISIONS.read_bytes()
    DECISIONS.unlink()
    visitor.app_state.background_reports.start()
    visitor.app_state.background_reports.stop()
    assert (DECISIONS.read_bytes(), "has been put back" in visitor.get("/").text(".banner")) == (before, True)


def test_an_emptied_file_drops_no_decision(visitor):
    visitor.doubt("S1002").submit(choice="give")
    DECISIONS.write_text("")
    visitor.marking("S1001").submit(points="5")
    assert (visitor.grade("S1002"), sorted(decisions())) == ((100, 15), ["S1001", "S1002"])


@pytest.mark.parametrize(("choice", "is_excused"), [("stay-excused", True), ("unexcuse", False)])
def test_an_excused_students_work(visitor, cli, choice, is_excused):
    visitor.student("S1008").submit(excused="on")
    cli("grade", moodle_download("late", {"架空 楓_8": {"file/chapter11.ipynb": as_bytes(CORRECT)}}))
    undone = visitor.doubt("S1008").submit(choice=choice).undo()
    assert "notice-work-after-excuse" in visitor.standing("S1008").doubts
    undone.undo()
    standing = visitor.standing("S1008")
    assert (standing.result.excused, "notice-work-after-excuse" in standing.doubts) == (is_excused, False)


def test_points_for_everyone_reach_the_files_and_the_history_without_a_click(server, visitor):
    DECISIONS.write_text("[everyone]\npoints = { explanation = 10, link = 2 }\n")
    assert eventually(lambda: json.loads(Path("grading/results.json").read_bytes())["students"][0]["score"] == 112)
    standing = visitor.standing("S1001")
    last = history_of(standing.student, standing.store)[-1]
    assert (last.reasons, last.result.score) == (["everyone"], 112)
    assert "<b>112</b>" in Path("grading/reports/S1001.html").read_text("utf-8")


@pytest.mark.parametrize("choice", ["leave", "zero"])
def test_a_stale_overruling_does_not_keep_a_student_without_a_score_in_the_queue(visitor, choice):
    DECISIONS.write_text('students.S1008.overrule = ["no-figure"]')
    visitor.doubt("S1008").submit(choice=choice)
    assert visitor.standing("S1008").doubts == []


def test_the_points_for_a_pdf_start_empty(visitor):
    page = visitor.doubt("S1006")
    assert {field["value"] for field in page.html.select(".points input")} == {""}
    assert (page.submit(choice="own").status, decisions()) == (422, {})


def resubmit_with(cli, cells):
    work = {"file/chapter11.ipynb": as_bytes(cells, **ONE_AUTHOR)}
    cli("grade", moodle_download("again", {"架空 花子_1": WORK["架空 花子_1"] | work}))


def test_dropping_an_earlier_decision_keeps_the_comment_in_the_box(visitor, cli):
    visitor.student("S1001").submit({"points.explanation": "10", "comment": "Well argued."})
    resubmit_with(cli, [*CORRECT, markdown("New.")])
    visitor.doubt("S1001").submit(choice="afresh")
    assert decisions() == {"S1001": {"comment": "Well argued."}}


def test_a_cell_that_a_resubmission_deleted_is_shown(visitor, cli):
    visitor.marking("S1001").submit(points="10")
    resubmit_with(cli, CORRECT)
    evidence = visitor.doubt("S1001").follow("iframe")
    assert "性別で分かれました" in evidence.text("main > .removed")
    assert evidence.texts(".marked") == []


def test_an_undo_gives_the_typed_comment_back(visitor):
    page = visitor.marking("S1001").submit(points="10", comment="Typed once.").undo()
    assert (page.text("textarea"), decisions()) == ("Typed once.", {})
    page.submit(points="5")
    assert decisions()["S1001"]["comments"] == {"explanation": "Typed once."}
    assert visitor.doubt("S1004").submit(choice="give", comment="For one.").undo().text("textarea") == "For one."
    group = visitor.doubt("S1002").follow("[data-key=m]")
    assert group.submit(choice="give", comment="For all.").undo().text("textarea") == "For all."
