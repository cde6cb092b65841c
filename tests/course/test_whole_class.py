"""Decisions about the whole class and edits of its rubric: the preview, the history and the undo."""

import tomllib
from pathlib import Path

import pytest

from grader.api import grade_class
from grader.review.course.folders import AssignmentFolder
from tests.course.conftest import CLASS, LINK, WINE
from tests.files import make_tree
from tests.notebooks import CORRECT, FITTED, as_bytes, markdown
from tests.review.crawling import contents

FIRST = {"S1": 100, "S2": 95, "S3": 95}
RUBRIC = Path("course/week1/rubric/rubric.toml")
WAIVE, PREVIEW, APPLY = "Waive it for everyone", "Preview the change", "Apply this change"
GO_ON = "Yes, go on"


def previewed(page):
    rows = [
        [cell.get_text().strip("↑↓ ") for cell in row.select("td")] for row in page.html.select("#preview tbody tr")
    ]
    return {row[0].split()[0]: (row[1], row[2]) for row in rows}


def history(teacher):
    return teacher.page("whole-class/history")


def test_a_waiver_is_previewed_applied_and_undone(graded):
    page = graded.page("whole-class")
    assert page.texts("#mistakes summary .count")[0] == "2 students"
    preview = page.press(WAIVE)
    assert (previewed(preview), graded.scores()) == (dict.fromkeys(["S2", "S3"], ("95 / 100", "100 / 100")), FIRST)
    page = preview.press(APPLY)
    assert (set(graded.scores().values()), len(page.texts("#class-history .task"))) == ({100}, 1)
    preview = page.press("Undo")
    assert previewed(preview)["S2"] == ("100 / 100", "95 / 100")
    assert (preview.press(APPLY).texts("#class-history b")[0].startswith("Undo of"), graded.scores()) == (True, FIRST)


def test_a_cost_and_a_comment_also_hold_for_work_that_comes_later(graded):
    graded.page("whole-class").press(PREVIEW, cost="２.５", comment="Draw <b>it</b>.").press(APPLY)
    graded.grade({"S4.ipynb": as_bytes([*FITTED, "1"])})
    results = graded.files()
    assert graded.scores() == {"S1": 100, "S2": 97.5, "S3": 97.5, "S4": 97.5}
    reports = {name: Path("course/week1", results[name].report).read_text("utf-8") for name in ("S1", "S4")}
    assert ["Draw &lt;b&gt;it&lt;/b&gt;." in report for report in reports.values()] == [False, True]


def test_a_fall_that_was_previewed_is_not_held_after_an_export(graded):
    graded.page("whole-class").press(WAIVE).press(APPLY)
    graded.get("/term").press("CSV")
    history(graded).press("Undo").press(APPLY)
    assert (graded.scores(), graded.view().queue) == (FIRST, [])


def test_a_preview_that_has_gone_stale_is_shown_again(graded):
    preview = graded.page("whole-class").press(WAIVE)
    graded.grade({"S4.ipynb": as_bytes([*FITTED, "1"])})
    again = preview.press(APPLY)
    assert (again.status, list(previewed(again)), graded.scores()["S2"]) == (409, ["S2", "S3", "S4"], 95)


def test_applying_twice_makes_one_entry(graded):
    preview = graded.page("whole-class").press(WAIVE)
    assert [preview.press(APPLY).status for _ in range(2)] == [200, 200]
    assert len(history(graded).texts("#class-history .task")) == 1


def test_an_older_change_cannot_be_undone_over_a_newer_one(graded):
    graded.page("whole-class").press(PREVIEW, cost="5").press(APPLY)
    graded.page("whole-class").press(PREVIEW, cost="3").press(APPLY)
    assert [bool(row.button) for row in history(graded).html.select("#class-history .task")] == [True, False]


def test_points_go_only_to_those_with_a_link_of_their_own(graded):
    graded.page("rubric").press(PREVIEW, {"new.title": "Link", "new.points": "5"}).press(APPLY)
    graded.page("whole-class").submit(form="#for-everyone form", who="link").press(APPLY)
    graded.grade({"S4.ipynb": as_bytes([markdown(f"{LINK}4"), *CORRECT])})
    standings = graded.view().standings
    assert graded.scores() == {"S1": 105, "S2": 95, "S3": 95, "S4": 105}
    assert [standings[name].result.awaits_marking for name in ("S1", "S2", "S3")] == [False, True, True]


def test_a_common_wrong_answer_is_accepted_for_everyone_who_gave_it(teacher):
    def answering(code):
        start = "from sklearn.datasets import load_wine\nwine = load_wine(as_frame=True).frame"
        return as_bytes([start, markdown("## Question 1"), f"wine.groupby('target')['alcohol'].{code}()"])

    teacher.set_wine()
    work = {"a.ipynb": answering("median"), "b.ipynb": answering("median"), "c.ipynb": answering("max")}
    teacher.grade(work, "wine").press(GO_ON)
    page = teacher.page("whole-class", "wine")
    page.submit(form="#answers form", waive="1").press(APPLY)
    assert teacher.scores("wine") == {"a": 20, "b": 20, "c": 0}


def test_a_decision_typed_into_the_file_is_in_the_history(graded):
    graded.page("whole-class").press(WAIVE).press(APPLY)
    path = Path("course/week1/decisions.toml")
    [treatment] = tomllib.loads(path.read_text("utf-8"))["everyone"]["mistakes"].values()
    path.write_text(path.read_text("utf-8").replace("cost = 0", "cost = 4"), "utf-8")
    graded.files()
    assert (treatment, graded.scores()["S2"], len(history(graded).texts("#class-history .task"))) == (
        {"cost": 0},
        96,
        2,
    )


def test_other_points_are_previewed_without_running_a_notebook_and_undone(graded, cli):
    before = RUBRIC.read_bytes()
    preview = graded.page("rubric").press(PREVIEW, {"points.figure": "15"})
    assert (previewed(preview)["S1"], RUBRIC.read_bytes()) == (("100 / 100", "110 / 110"), before)
    preview.press(APPLY)
    assert (graded.scores(), cli.jobs) == ({"S1": 110, "S2": 95, "S3": 95}, [])
    history(graded).press("Undo").press(APPLY)
    assert (graded.scores(), RUBRIC.read_bytes(), len(history(graded).texts("#class-history .task"))) == (
        FIRST,
        before,
        2,
    )


def test_a_cancelled_edit_changes_nothing(graded):
    before = RUBRIC.read_bytes()
    graded.page("rubric").press(PREVIEW, {"points.figure": "15"}).press("Cancel")
    assert (graded.scores(), RUBRIC.read_bytes(), history(graded).texts("#class-history .task")) == (FIRST, before, [])


def test_an_edit_by_hand_is_previewed_before_late_work_is_graded_with_it(graded):
    RUBRIC.write_text(RUBRIC.read_text("utf-8") + "criteria.figure.points = 15\n", "utf-8")
    assert "edited after" in graded.page("rubric").text("form.waiting")
    preview = graded.grade({"S4.ipynb": as_bytes(CORRECT)})
    assert (previewed(preview)["S1"][1], graded.scores()) == ("110 / 110", FIRST)
    preview.press(APPLY)
    assert graded.scores()["S4"] == 110


@pytest.mark.parametrize("assignment", ["chapter11", "wine"])
def test_other_points_give_what_a_first_grading_with_them_would(teacher, cli, assignment):
    source = WINE / "class" if assignment == "wine" else WINE.parent / "class"
    page = teacher.set_wine("week1") if assignment == "wine" else teacher.set_built_in()
    teacher.grade({path.name: path.read_bytes() for path in source.iterdir()})
    fields = [field["name"] for field in page.html.select("[name^='points.']")]
    teacher.page("rubric").press(PREVIEW, {name: str(3 + 7 * at) for at, name in enumerate(fields)}).press(APPLY)
    fresh = grade_class([source], rubric=RUBRIC, out="fresh", lang="en")
    repriced = teacher.files()
    assert [(one.score, one.pending, one.criteria, one.findings) for one in repriced.students] == [
        (one.score, one.pending, one.criteria, one.findings) for one in fresh.students
    ]


def test_a_dry_run_prints_the_same_preview_and_writes_nothing(graded, cli):
    page = graded.page("rubric").press(PREVIEW, {"points.figure": "15"})
    RUBRIC.write_text(graded.course.job_of(AssignmentFolder(Path("course"), "week1")).task.edit.text, "utf-8")
    before = contents(Path("course"))
    outcome = cli("grade", "--out", "course/week1", "--dry-run")
    assert (outcome.status, contents(Path("course")) == before, page.text("#preview-summary") in outcome.out) == (
        0,
        True,
        True,
    )
    assert all(f"{old} → {new}" in outcome.out for old, new in previewed(page).values())


def test_a_dry_run_makes_no_folder(cli):
    make_tree(Path("class"), CLASS)
    outcome = cli("grade", "class", "--dry-run", "--lang", "en")
    assert (outcome.status, "S2" in outcome.out, Path("grading").exists()) == (0, True, False)


def test_all_points_for_everyone_follow_the_criterions_worth(graded):
    graded.page("whole-class").submit(form="#for-everyone form", criterion="figure").press(APPLY)
    graded.page("rubric").press(PREVIEW, {"points.figure": "15"}).press(APPLY)
    decided = tomllib.loads(Path("course/week1/decisions.toml").read_text("utf-8"))["everyone"]
    assert (set(graded.scores().values()), decided) == ({110}, {"points": {"figure": "all"}})


def test_a_preview_says_that_some_points_for_everyone_stay(graded):
    graded.page("whole-class").submit(form="#for-everyone form", criterion="figure", points="3").press(APPLY)
    preview = graded.page("rubric").press(PREVIEW, {"points.figure": "15"})
    assert ("The 3 pt that everyone was given" in preview.text(), previewed(preview)["S1"][1]) == (True, "98 / 110")


def test_going_back_to_a_preview_shows_it_again_until_it_is_applied(graded):
    preview = graded.page("whole-class").press(WAIVE)
    assert previewed(graded.get(preview.url)) == previewed(preview) != {}
    preview.press(APPLY)
    assert graded.get(preview.url).url.endswith("/whole-class")


@pytest.mark.parametrize("changes", ["{", "[1]", '{"points.figure": 99}', '{"points.nothing": 1}', '{"x": 1}'])
def test_a_preview_of_an_unusable_change_is_refused(graded, changes):
    page = graded.get("/assignments/week1/whole-class/preview", query_string={"changes": changes})
    assert 400 <= page.status < 500


WORSE = {"S1.ipynb": as_bytes([*FITTED, "1"])}


def held_change(teacher):
    change = teacher.view().standings["S1"].result.unaccepted
    return change and (change.before.score, change.after.score)


@pytest.mark.parametrize("how", ["exported", "decided"])
def test_an_undone_fall_leaves_the_grade_protected(graded, how):
    if how == "exported":
        graded.get("/term").press("CSV")
    else:
        graded.page("class?q=S1").follow("tbody a").submit(comment="Well done.")
    graded.page("whole-class").submit(form="#for-everyone form", criterion="tree", points="0").press(APPLY)
    history(graded).press("Undo").press(APPLY)
    graded.grade(WORSE)
    assert held_change(graded) == (100, 95)


def test_an_undone_edit_of_the_rubric_leaves_the_grade_protected(graded, cli):
    graded.get("/term").press("CSV")
    graded.page("rubric").press(PREVIEW, {"points.figure": "105"}).press(APPLY)
    history(graded).press("Undo").press(APPLY)
    RUBRIC.write_text(RUBRIC.read_text("utf-8") + "criteria.tree.points = 55\n", "utf-8")
    assert "S2: 95 / 100 → 85 / 90" in cli("grade", "--out", "course/week1").out
    assert [one.result.student for one in graded.view().queue] == ["S2", "S3"]


def test_an_exported_grade_is_protected_again_once_the_fall_is_taken_back_by_hand(graded):
    graded.get("/term").press("CSV")
    graded.page("whole-class").submit(form="#for-everyone form", criterion="tree", points="0").press(APPLY)
    Path("course/week1/decisions.toml").write_text("format = 1\n")
    graded.files()
    graded.grade(WORSE)
    assert held_change(graded) == (100, 95)
