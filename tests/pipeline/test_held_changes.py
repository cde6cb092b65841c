"""A grade that was decided or exported does not change unseen. Every student here is made up."""

import csv
import shutil
from pathlib import Path

import pytest

import grader
from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, START, as_bytes, markdown, write

DECISIONS = Path("grading/decisions.toml")
BASE = 'format = 1\nextends = "chapter11"\n'
LEAKING = "X, y = pd.get_dummies(df), df['生存結果']"
UNCHECKED = [IMPORTS, "df = pd.read_csv('mine.csv')", LEAKING, FIT, DRAW]
MINUS_50 = '[students.b2]\nadjustment = { points = -50, reason = "Made up." }\n'


@pytest.fixture
def graded(grade_class):
    make_tree(
        Path("class"), {"a1.ipynb": as_bytes(CORRECT), "b2.ipynb": as_bytes(FITTED), "c3.ipynb": as_bytes(UNCHECKED)}
    )
    Path("sheet.csv").write_text("Student ID,Grade\na1,\nb2,\nc3,\nd4,\n")
    grade_class("class", "--roster", "sheet.csv")


@pytest.fixture
def exported(graded, cli):
    def export(folder="grading"):
        outcome = cli("export", "sheet", "sheet.csv", "--results", folder, "--to", "filled.csv")
        assert outcome.status == 0, outcome.err
        export.printed = outcome.out
        return {row["Student ID"]: row["Grade"] for row in csv.DictReader(Path("filled.csv").read_text().splitlines())}

    return export


def result(student):
    return grader.current_results()[student]


def resubmit(cli, student, cells):
    return cli("grade", write(Path(f"late/{student}.ipynb"), cells)).out


def test_an_exported_grade_falls_only_once_that_is_accepted(exported, cli):
    assert exported()["a1"] == "100"
    assert "a1: 100 / 100 → 10 / 100" in resubmit(cli, "a1", START)
    assert (result("a1").score, result("a1").pending, result("a1").is_final, exported()["a1"]) == (10, 90, False, "")
    refused = cli("accept")
    assert (refused.status, "a1: 100 / 100 → 10 / 100" in refused.err, exported()["a1"]) == (2, True, "")
    assert (cli("accept", "b2", "--yes").status, exported()["a1"]) == (0, "")
    assert "a1: 100 / 100 → 10 / 100" in cli("accept", "A1", "--yes", "--by", "Made-up TA").out
    assert exported()["a1"] == "10"
    assert "Why: the change was accepted\n      By Made-up TA" in cli("history", "a1").out


def test_a_grade_that_nobody_decided_or_exported_follows_the_work(graded, cli):
    resubmit(cli, "a1", START)
    assert (result("a1").score, result("a1").is_final) == (10, True)


def test_yes_to_a_download_is_no_yes_to_a_fall(exported, cli):
    exported()
    make_tree(Path("wrong"), dict.fromkeys(["a1.ipynb", "b2.ipynb"], as_bytes(START)))
    assert (cli("grade", "wrong", "--yes").status, exported()["a1"]) == (0, "")
    assert (cli("forget", "--run", 2).status, exported()["a1"]) == (0, "100")


def test_the_api_is_shown_both_grades(exported, cli):
    exported()
    resubmit(cli, "b2", START)
    questions = []
    assert grader.accept(yes=lambda question: questions.append(question) or True)["b2"].is_final
    assert "b2: 95 / 100 → 10 / 100" in questions[0]


@pytest.mark.parametrize(("points", "is_held"), [(10, True), (5, False), (2, False)])
def test_a_fall_is_one_in_the_share_of_the_maximum(exported, cli, points, is_held):
    exported()
    Path("r.toml").write_text(f"{BASE}criteria.figure.points = {points}\ncriteria.figure.deduct.no-figure = {points}")
    cli("grade", "--rubric", "r.toml")
    assert (result("a1").is_final, result("b2").is_final) == (True, not is_held)


@pytest.mark.parametrize(
    "change",
    ['requires.estimators = "RandomForestClassifier"', "requires.held_out = true", "requires.min_rows = 19"],
)
def test_a_rubric_that_asks_for_something_else_is_another_assignment(graded, cli, change):
    make_tree(
        Path(),
        {"next.toml": BASE + change, "two/a1.ipynb": as_bytes([*CORRECT, "1"]), "two/e5.ipynb": as_bytes(CORRECT)},
    )
    outcome = cli("grade", "two", "--rubric", "next.toml")
    assert (outcome.status, "its requirements" in outcome.err, result("b2").score) == (2, True, 95)


def test_points_by_hand_do_not_pay_for_a_worse_resubmission(exported, cli):
    DECISIONS.write_text("students.b2.points = { tree = 50, data = 10, figure = 0, metrics = 5 }")
    assert result("b2").score == 80
    resubmit(cli, "b2", START)
    assert (result("b2").score, result("b2").pending, exported()["b2"]) == (10, 70, "")
    DECISIONS.write_text("[students.b2]")
    assert (exported()["b2"], "b2: 80 / 100 → 10 / 100" in exported.printed) == ("", True)
    cli("accept", "--yes")
    assert exported()["b2"] == "10"


def test_an_open_doubt_without_pending_points_is_not_final_anywhere(exported, cli):
    DECISIONS.write_text('[students.b2]\nadjustment = { points = -5, reason = "Made up." }\ncomment = "Seen."')
    resubmit(cli, "b2", CORRECT)
    assert (result("b2").pending, result("b2").is_final, exported()["b2"]) == (0, False, "")
    assert "b2: resubmitted after your decision" in exported.printed
    assert "b2,,graded,,100" in Path("grading/grades.csv").read_text("utf-8")
    assert '<p class="score open">Not final' in Path("grading/reports/b2.html").read_text("utf-8")
    assert "b2: resubmitted" in cli("export", "reports").out
    assert "Not final: resubmitted after your decision" in cli("history", "b2").out
    cli("term", "grading", "--out", "term")
    assert "b2,,pending,,100,,95," in Path("term/term.csv").read_text("utf-8")


@pytest.mark.parametrize("is_applied_first", [True, False])
def test_a_review_and_then_the_missing_file(exported, cli, is_applied_first):
    DECISIONS.write_text("students.c3.reviewed = true")
    assert not is_applied_first or result("c3").score == 100
    shutil.copyfile(ROOT / "rubrics/chapter11/passengers.csv", "mine.csv")
    assert "c3: 100 / 100 → 55 / 100" in cli("grade", "--data", "mine.csv").out
    assert (result("c3").is_in_the_queue, exported()["c3"]) == (True, "")
    DECISIONS.write_text('students.c3 = { reviewed = true, comment = "This accepts nothing." }')
    assert exported()["c3"] == ""


def test_typing_lowers_a_decided_grade_at_once_but_not_an_exported_one(exported, cli):
    for text in ("students.b2.points.figure = 3", MINUS_50):
        DECISIONS.write_text(text)
        assert result("b2").is_final
    assert exported()["b2"] == "45"
    DECISIONS.write_text(MINUS_50.replace("-50", "-60"))
    assert (exported()["b2"], "b2: 45 / 100 → 35 / 100 (adjustment -50 → -60)" in exported.printed) == ("", True)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('everyone.points.tree = 0\n[students.a1]\nreviewed = true\ncomment = "Nice."\n' + MINUS_50, []),
        ("[students.a1]\nreviewed = true\n" + MINUS_50.partition("\n")[2], []),
        ("students.a1.points.tree = 0\nstudents.b2.reviewed = true", ["--decisions", "other.toml"]),
    ],
    ids=["with points for everyone", "a header deleted", "another week's file"],
)
def test_an_edit_that_comes_with_a_wider_change_accepts_nothing(graded, cli, text, options):
    DECISIONS.write_text("[students.a1]\nreviewed = true\n" + MINUS_50)
    cli("grade")
    Path("other.toml" if options else DECISIONS).write_text(text)
    cli("grade", *options)
    assert [result(student).unaccepted.before.score for student in ("a1", "b2")] == [100, 45]


def test_a_kept_grade_is_no_bonus(exported, cli):
    exported()
    kept = "students.b2.keep_grade = { adds = 65, for_losses = { tree = 65 } }"
    DECISIONS.write_text(f"everyone.points.tree = 0\n{kept}")
    assert (exported()["b2"], result("b2").kept_points) == ("95", 65)
    assert "Added so that your earlier grade stands" in Path("grading/reports/b2.html").read_text("utf-8")
    rows = csv.DictReader(Path("grading/grades.csv").read_text("utf-8-sig").splitlines())
    assert [row["kept_points"] for row in rows] == ["", "65", "", ""]
    DECISIONS.write_text(kept)
    assert (exported()["b2"], result("b2").kept_points) == ("95", 0)
    resubmit(cli, "b2", START)
    assert (exported()["b2"], result("b2").score) == ("", 10)


def test_a_typed_kept_grade_swallows_no_deduction(graded):
    DECISIONS.write_text(
        "[students.b2]\nkeep_grade = { adds = 5, for_losses = { figure = 5 } }\npoints = { data = 0, tree = 60 }"
    )
    assert (result("b2").score, result("b2").kept_points) == (85, 5)


def test_accepting_an_unreadable_attempt_accepts_no_later_score(exported, cli):
    exported()
    cli("grade", make_tree(Path("cut"), {"a1.ipynb": as_bytes(CORRECT)[:50]}))
    assert "a1: 100 / 100 → unreadable" in cli("accept", "--yes").out
    assert (result("a1").unaccepted, exported()["a1"]) == (None, "")
    assert "a1: 100 / 100 → 10 / 100" in resubmit(cli, "a1", START)
    assert exported()["a1"] == ""
    cli("accept", "--yes")
    assert exported()["a1"] == "10"


def test_a_held_typo_can_be_mended_or_removed(exported):
    exported()
    for text, grade in [(MINUS_50, ""), (MINUS_50, ""), ("format = 1", "95"), (MINUS_50, "")]:
        DECISIONS.write_text(text)
        assert exported()["b2"] == grade
    for points in (4, 2):  # Both are above what was exported.
        DECISIONS.write_text(f"students.b2.points.figure = {points}")
        assert (result("b2").score, result("b2").is_final) == (95 + points, True)


def test_a_roster_that_swaps_two_exported_ids_asks_first(graded, cli):
    Path("ids.csv").write_text("Student ID,Login,Name\nS1,a1,Ann Made\nS2,b2,Bob Up\n")
    cli("grade", "--roster", "ids.csv")
    cli("export", "reports")
    Path("ids.csv").write_text("Student ID,Login,Name\nS2,a1,Ann Made\nS1,b2,Bob Up\n")
    outcome = cli("grade", "--roster", "ids.csv")
    assert (outcome.status, "S1: 100 / 100 → 95 / 100" in outcome.err) == (2, True)


def test_taking_back_the_first_roster_takes_its_ids_back(grade_class, cli):
    grade_class(write(Path("class/a1.ipynb"), CORRECT))
    Path("ids.csv").write_text("Student ID,Login\nS1,a1\n")
    grade_class("--roster", "ids.csv")
    cli("forget", "--run", 2)
    assert [one.student for one in grader.current_results().students] == ["a1"]


def test_an_export_names_a_decision_under_a_mistyped_id(exported):
    DECISIONS.write_text("students.b22.points.figure = 5")
    exported()
    assert "not in the class: b22" in exported.printed


def test_a_member_who_changes_groups(grade_class, cli):
    sheet = "Identifier,Full name,ID number,Group\n" + "".join(
        f"Participant {n},N{n} Made,{{0}}{n},Team {{{n}}}\n" for n in (1, 2, 3)
    )
    work = {
        "Team A_7_assignsubmission_file/w.ipynb": as_bytes(CORRECT),
        "Team B_8_assignsubmission_file/w.ipynb": as_bytes(START),
    }
    make_tree(Path("class"), work)
    Path("sheet.csv").write_text(sheet.format("S", "A", "A", "B"))
    grade_class("class", "--roster", "sheet.csv")
    DECISIONS.write_text("students.S1.points.figure = 2")
    cli("term", "grading", "--out", "term")
    Path("sheet.csv").write_text(sheet.format("T", "A", "B", "B"))
    students = grade_class("--roster", "sheet.csv").values()
    assert [(student["score"], student["is_final"]) for student in students] == [(97, True), (10, False), (10, True)]


def test_a_member_who_is_no_longer_listed_leaves_nothing_to_teammates(grade_class, cli):
    rows = [f"Participant {n},N{n} Made,S{n},Team {team}\n" for n, team in enumerate("AABB", 1)]
    header = "Identifier,Full name,ID number,Group\n"
    work = {
        "Team A_7_assignsubmission_file/w.ipynb": as_bytes(CORRECT),
        "Team B_8_assignsubmission_file/w.ipynb": as_bytes(FITTED),
    }
    make_tree(Path("class"), work)
    Path("sheet.csv").write_text(header + "".join(rows))
    grade_class("class", "--roster", "sheet.csv")
    DECISIONS.write_text("students.S4.points.figure = 3")
    cli("export", "reports")
    Path("sheet.csv").write_text(header + "".join(rows[:3]).replace("S2,Team A", "S2,Team B"))
    for _ in range(2):
        students = grade_class("--roster", "sheet.csv")
        assert {name: (one["score"], one["pending"]) for name, one in students.items()} == {
            "S1": (100, 0),
            "S2": (95, 5),
            "S3": (95, 0),
            "S4": (98, 0),
        }
    assert "figure = 3" not in cli("history", "S3").out


def test_an_attempt_that_cannot_be_the_best_is_no_doubt(graded, cli):
    Path("best.toml").write_text(f'{BASE}attempts.counts = "best"')
    cli("grade", "--rubric", "best.toml")
    DECISIONS.write_text("students.b2.points.figure = 4")
    resubmit(cli, "b2", [*FITTED, "1 / 0"])
    assert (result("b2").score, result("b2").is_final) == (99, True)


def test_two_who_turn_out_to_be_one_student(grade_class, cli):
    grade_class(write(Path("first/2026001.ipynb"), CORRECT))
    grade_class(write(Path("late/taro.ipynb"), START))
    cli("export", "reports")
    Path("roster.csv").write_text("Student ID,Username\n2026001,taro\n")
    assert grade_class("--roster", "roster.csv")["2026001"]["unaccepted"]["before"]["score"] == 100


def test_a_student_who_was_graded_by_hand_does_not_go_with_a_new_roster(exported, grade_class):
    DECISIONS.write_text("students.d4.points = { tree = 60, data = 10, figure = 5, metrics = 5, runs = 10, saved = 5 }")
    exported()
    Path("fewer.csv").write_text("Student ID\na1\nb2\nc3\n")
    assert [grade_class("--roster", "fewer.csv")["d4"]["score"] for _ in range(2)] == [95, 95]


def test_points_for_everyone_do_not_lower_exported_grades_unseen(exported):
    exported()
    DECISIONS.write_text("everyone.points.saved = 0")
    assert (exported()["a1"], "a1: 100 / 100 → 95 / 100" in exported.printed) == ("", True)


@pytest.mark.parametrize("has_backups", [True, False])
@pytest.mark.parametrize("content", [None, b"", b"\xef\xbb\xbf\r\n"], ids=["deleted", "emptied", "by Notepad"])
def test_a_lost_decisions_file_is_put_back(exported, content, has_backups):
    DECISIONS.write_text(f"# Mine.\n[everyone]\npoints.saved = 4\n{MINUS_50}extension = 2027-01-20T10:00:00\n")
    assert exported()["b2"] == "44"
    DECISIONS.unlink() if content is None else DECISIONS.write_bytes(content)
    if not has_backups:
        shutil.rmtree("grading/backups")
    assert (exported()["b2"], "was missing or blank" in exported.printed) == ("44", True)
    assert ("Made up." in DECISIONS.read_text(), "# Mine." in DECISIONS.read_text()) == (True, has_backups)


@pytest.mark.parametrize(
    "old", ["format = 1\n", "[students.b2]\n", '[students.b2]\ncomment = "Seen."\n'], ids=["no table", "empty", "older"]
)
def test_a_decision_that_is_gone_from_the_file_holds_its_student(exported, cli, old):
    for text in (old, f'{MINUS_50}comment = "Seen."'):
        DECISIONS.write_text(text)
        assert result("b2").is_final
    DECISIONS.write_text(old)
    assert (exported()["b2"], "b2: 45 / 100 → 95 / 100" in exported.printed) == ("", True)
    assert (result("b2").score, result("b2").pending) == (45, 50)
    shutil.copyfile(exported.printed.partition("as they were: ")[2].split()[0], DECISIONS)
    assert exported()["b2"] == "45"
    DECISIONS.write_text(old)
    cli("accept", "--yes")
    assert exported()["b2"] == "95"


def test_a_decision_that_comes_back_is_still_about_its_own_notebook(exported, cli):
    DECISIONS.write_text(decision := "students.b2.points.tree = 65")
    resubmit(cli, "b2", START)
    DECISIONS.write_text("format = 1")
    exported()
    DECISIONS.write_text(decision)
    assert (exported()["b2"], result("b2").score) == ("", 10)


class TestAFolderThatMoves:
    @pytest.fixture(autouse=True)
    def _with_its_decisions_elsewhere(self, graded, cli):
        Path("marks.toml").write_text(MINUS_50)
        cli("grade", "--decisions", "marks.toml")
        Path("other").mkdir()
        Path("grading").rename("other/grading")

    def test_alone(self, exported):
        assert exported("other/grading")["b2"] == "45"

    @pytest.mark.parametrize("text", ["students.a1.points.tree = 0", MINUS_50.replace("-50", "-40")])
    def test_beside_a_file_of_that_name_with_other_decisions(self, exported, cli, text):
        Path("other/marks.toml").write_text(text)
        outcome = cli("export", "sheet", "sheet.csv", "--results", "other/grading")
        assert (outcome.status, "--decisions FILE" in outcome.err, Path("other/grading/export").exists()) == (
            2,
            True,
            False,
        )
        cli("grade", "--out", "other/grading", "--decisions", "marks.toml")
        assert list(exported("other/grading").values())[:2] == ["100", "45"]

    def test_with_its_file(self, exported):
        Path("marks.toml").rename("other/marks.toml")
        Path("marks.toml").write_text("students.a1.points.tree = 0")
        assert list(exported("other/grading").values())[:2] == ["100", "45"]
        Path("other/marks.toml").write_text(MINUS_50.replace("-50", "-40"))
        assert exported("other/grading")["b2"] == "55"


@pytest.mark.parametrize(("answer", "grade"), [("excused = false", "95"), ("excused = true\nreviewed = true", "")])
def test_an_excused_student_who_hands_in_work(exported, cli, answer, grade):
    DECISIONS.write_text("students.d4.excused = true")
    resubmit(cli, "d4", FITTED)
    assert [notice.code for notice in result("d4").notices_to_look_at] == ["work-after-excuse"]
    report = Path("grading/reports/d4.html").read_text("utf-8")
    assert ("will decide whether" in report, "Fix this first" in report, "−5" in report) == (True, False, False)
    DECISIONS.write_text(f"[students.d4]\n{answer}")
    assert (exported()["d4"], result("d4").is_settled) == (grade, True)
    resubmit(cli, "d4", [*FITTED, markdown("Again.")])
    assert result("d4").is_in_the_queue == (not grade)


def test_taking_back_a_run_asks_before_an_exported_grade_falls_or_goes(exported, cli):
    make_tree(Path("late"), {"b2.ipynb": as_bytes(CORRECT), "e5.ipynb": as_bytes(CORRECT)})
    cli("grade", "late")
    DECISIONS.write_text("students.e5.reviewed = true")
    exported()
    DECISIONS.write_text('students.e5.reviewed = true\nstudents.b2.comment = "This accepts nothing."')
    refused = cli("forget", "--run", 2)
    assert (refused.status, result("b2").score) == (2, 100)
    assert ("b2: 100 / 100 → 95 / 100" in refused.err, "e5: 100 / 100 → removed" in refused.err) == (True, True)
    assert (cli("forget", "--run", 2, "--yes").status, result("b2").score, result("b2").unaccepted) == (0, 95, None)
    assert cli("forget", "e5").status == 0
    assert [path for path in Path("grading").rglob("*.toml") if "e5" in path.read_text()] == []
    assert len(list(Path("grading/backups").glob("*.sqlite"))) == 1


@pytest.mark.parametrize(
    ("lang", "claims"), [("ja", ["減点なし", "の減点はありません。"]), ("en", ["no deduction", "Nothing is deducted"])]
)
@pytest.mark.parametrize("decision", ["points.runs = 0", 'adjustment = { points = -5, reason = "Made up." }'])
def test_no_report_denies_a_deduction_that_the_instructor_made(cli, lang, claims, decision):
    write(Path("class/a1.ipynb"), [*CORRECT, "x = input()"])
    for text, is_claimed in (("", True), (decision, False)):
        Path("marks.toml").write_text(f"[students.a1]\n{text}")
        cli("grade", "class", "--lang", lang, "--decisions", "marks.toml")
        report = Path("grading/reports/a1.html").read_text("utf-8")
        assert [claim in report for claim in claims] == [is_claimed] * 2


def test_the_overview_does_not_say_that_a_missing_package_cost_nothing(grade_class):
    write(Path("class/a1.ipynb"), [*START, "import torch", PREPARE, "torch.zeros(1)"])
    grade_class()
    [note] = [note for note in grade_class.results["notes"] if "torch" in note]
    assert "lost" not in note
