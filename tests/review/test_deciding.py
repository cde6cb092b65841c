"""Doubts, marks and whole decisions, through the pages."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from grader.pipeline.notebook import places
from grader.scoring.recording import recorded
from tests.families.course import VALUES
from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, PREPARE, ROOT, START, Saved, as_bytes, failing, markdown
from tests.own_fits import course as by_hand
from tests.review.conftest import RUBRIC, SHARED, UNCHECKED, WORK, decisions, moodle_download

pytestmark = pytest.mark.xdist_group("review")


def test_routine_marking_is_no_doubt(visitor):
    assert [standing.result.student for standing in visitor.app_state.gradebook.view().queue] == [
        "S1002",
        "S1003",
        "S1004",
        "S1006",
    ]


def test_the_evidence_has_the_saved_tree_beside_the_rerun(visitor):
    page = visitor.doubt("S1004")
    frame = page.follow("iframe")
    assert "性別_male <= 0.50" in frame.text("main > .marked .saved")
    assert "NameError" in frame.text("main > .marked .rerun")
    assert page.follow(".files a").content == WORK["架空 結衣_4"]["file/chapter11.ipynb"]
    assert visitor.doubt("S1001").follow("iframe").html.select("svg.tree")


@pytest.mark.parametrize(
    ("student", "choice", "shown", "grade"),
    [
        ("S1002", "give", "100, with 15 still to mark", (100, 15)),
        ("S1002", "withhold", "10, with 15 still to mark", (10, 15)),
        ("S1004", "give", "100, with 15 still to mark", (100, 15)),
        ("S1004", "withhold", "10, with 15 still to mark", (10, 15)),
        ("S1006", "leave", "No score", (None, 0)),
        ("S1006", "zero", "0 / 115", (0, 0)),
    ],
)
def test_a_choice_gives_the_score_that_it_shows_and_can_be_undone(visitor, new_visitor, student, choice, shown, grade):
    before, page = visitor.standing(student).result, visitor.doubt(student)
    assert page.text(f".choices [value={choice}] b") == shown
    following = page.submit(choice=choice)
    for reader in (visitor, new_visitor()):
        assert (reader.grade(student), reader.standing(student).doubts) == (grade, [])
    assert student not in following.text("h1")
    assert student in following.undo().text("h1")
    assert (visitor.standing(student).result, decisions()) == (before, {})


def test_own_points_are_needed_for_all_that_is_in_doubt(visitor):
    refused = visitor.doubt("S1002").submit({"points.tree": "６０"}, choice="own", comment="Typed with care.")
    assert (refused.status, refused.text("textarea"), decisions()) == (422, "Typed with care.", {})
    refused.submit({f"points.{name}": "5" for name in ("data", "figure", "metrics", "saved")}, choice="own")
    assert (visitor.grade("S1002"), decisions()["S1002"]["comment"]) == ((90, 15), "Typed with care.")


def test_students_with_one_doubt_are_decided_and_undone_together(visitor):
    page = visitor.doubt("S1002").follow("[data-key=m]")
    assert page.texts("tbody td:nth-child(5)") == ["100, with 15 still to mark"] * 2
    assert page.submit(choice="give", student=[]).status == 422
    after = page.submit(choice="give", comment="Hand in the file too.")
    assert decisions() == {name: {"reviewed": True, "comment": "Hand in the file too."} for name in ("S1002", "S1003")}
    after.undo()
    page.submit(choice="withhold", student=page.html.select("[name=student]")[1]["value"])
    assert (visitor.grade("S1002"), visitor.grade("S1003")) == ((10, 105), (10, 15))


def test_marking_goes_on_to_the_next_unmarked_student_and_reaches_every_file(visitor):
    visitor.marking("S1002").submit(points="0")
    page = visitor.marking("S1001")
    assert page.follow("iframe").text("main") == "Cell 1 S1001架空花子 性別で分かれました。"
    following = page.submit(points="5", comment="=Say <why>.", reuse="on")
    assert (following.text(".who"), following.texts("[data-comment] span")) == ("S1003 架空 葵", ["=Say <why>."])
    visitor.marking("S1001", "link").submit(points="own", own="４。５")
    visitor.app_state.background_reports.update_now()
    report = Path("grading/reports/S1001.html").read_text("utf-8")
    assert ("Describes only the steps" in report, "=Say &lt;why&gt;." in report) == (True, True)
    row = next(csv.DictReader(Path("grading/grades.csv").read_text("utf-8-sig").splitlines()))
    assert (row["score"], row["comment"]) == ("109.5", "Explanation: =Say <why>.")
    assert following.submit(form="#remove-comment", comment="=Say <why>.").texts("[data-comment]") == []


@pytest.mark.parametrize("typed", ["", "11", "-1", "7,5", "nan", "1e1", "five"])
def test_points_that_cannot_be_meant_are_refused_and_the_comment_is_kept(visitor, typed):
    page = visitor.marking("S1001").submit(points="own", own=typed, comment="Kept.")
    assert (page.status, page.text("textarea"), decisions()) == (422, "Kept.", {})


@pytest.mark.parametrize(
    ("student", "links"),
    [
        ("S1001", [f"{SHARED}1?a=1&b=2"]),
        ("S1002", [f"{SHARED}2"]),
        ("S1003", [f"{SHARED}3"]),
        ("S1004", []),
    ],
    ids=["online text", "sheet", "notebook", "none"],
)
def test_links_come_from_wherever_the_student_put_them(visitor, student, links):
    assert [link["href"] for link in visitor.marking(student, "link").html.select(".links a")] == links


def test_a_link_is_found_after_a_large_picture_and_in_broken_markup(new_visitor, cli):
    picture = f"data:image/png;base64,{'A' * 50_000}"
    work = {
        "A_1": {"file/w.ipynb": as_bytes([markdown(f"![]({picture})\n{SHARED}1 {'![](' * 5000}"), *CORRECT])},
        "B_2": {"file/w.ipynb": as_bytes(CORRECT), "onlinetext/t.html": f'<img src="{picture}"><p>{SHARED}2</p>'},
        "C_3": {"file/w.ipynb": as_bytes(CORRECT), "onlinetext/t.html": f"<![bogus[ x ]]> {SHARED}3"},
    }
    cli("grade", moodle_download("other", work), "--out", "out", "--rubric", "rubric")
    visitor = new_visitor(path=Path("out"))
    assert [visitor.marking(name, "link").text(".links a") for name in "123"] == [f"o {SHARED}{name}" for name in "123"]


def test_figures_are_the_saved_ones_or_else_those_of_the_rerun(visitor, cli):
    Path("rubric/rubric.toml").write_text(
        f'{RUBRIC}criteria.look = {{title="L", points=4, manual=true, show="figures"}}'
    )
    cli("grade")
    assert visitor.marking("S1004", "look").texts(".choices b") == ["4 pt", "2 pt", "0 pt"]
    shown = {name: visitor.marking(name, "look").follow("iframe").text("main") for name in ("S1001", "S1004", "S1007")}
    assert shown["S1001"].startswith("Cell 6 The grader's run |--- ")
    assert shown["S1004"] == "Cell 4 Saved by the student |--- 性別_male <= 0.50"
    assert shown["S1007"].startswith("The notebook has nothing of this kind. This is all of it: Cell 1 import")


def test_hidden_names_appear_on_no_page(visitor):
    visitor.get("/").submit(form="nav form", names="hidden")
    pages = [visitor.get(address) for address in ("/", "/doubts", "/marking", "/class", "/copies", "/export")]
    pages.append(pages[4].follow("main a"))
    for student in ("S1001", "S1006"):
        pages += [visitor.doubt(student), visitor.marking(student), visitor.student(student)]
    pages += [visitor.marking("S1001", "link"), visitor.doubt("S1002").follow("[data-key=m]")]
    pages.append(visitor.student("S1001").follow(".entry a"))
    pages += [page.follow("iframe") for page in pages if page.html.select("iframe[src^='/']")]
    for page in pages:
        assert page.status == 200
        assert [word for word in ("架空", "花子", "S100") if word in page.url + page.content.decode()] == [], page.url


@pytest.mark.usefixtures("_with_trials")
def test_hidden_names_are_left_out_of_a_mend_and_its_heading(cli, new_visitor):
    cells = [*START, PREPARE, markdown("# S2001"), FIT.replace("(X, y)", "(x, y)") + "  # S2001", DRAW]
    make_tree(Path("class"), {"S2001.ipynb": as_bytes(cells)})
    cli("grade", "class", "--out", "out", "--lang", "en")
    visitor = new_visitor(path=Path("out"))
    visitor.get("/").submit(form="nav form", names="hidden")
    page = visitor.student("S2001")
    report = page.follow("iframe")
    assert "(X, y) # ■■■" in " ".join(report.html.select_one(".mend").get_text().split())
    assert "S2001" not in (page.content + report.content).decode()


def test_a_students_page_takes_every_kind_of_decision_and_undoes_each_apart(visitor, cli):
    assert visitor.grade("S1007") == (85, 15)
    steps = [
        ({"overrule.no-figure@4": "on"}, 90),
        ({"points.runs": "8", "comments.runs": "Slow."}, 88),
        ({"adjustment": "-3", "reason": "Wrong name."}, 85),
        ({"extension": "2027-01-18T09:00"}, 95),
        ({"waive_late_penalty": "on", "comment": "One.\r\nTwo.", "note": "Private.", "reviewed": "on"}, 95),
        ({"excused": "on"}, 95),
    ]
    page = visitor.student("S1007")
    for typed, score in steps:
        page = page.submit(typed)
        assert (page.status, visitor.grade("S1007")[0]) == (200, score)
    assert (visitor.standing("S1007").result.excused, decisions()["S1007"]["comment"]) == (True, "One.\nTwo.")
    assert "saved=" not in page.submit().url  # Nothing changed, so nothing is written.

    [adjusted] = [entry for entry in page.html.select(".entry") if "Wrong name." in entry.text]
    page.submit(form=".entry form", entries=adjusted.button["value"])
    assert (visitor.grade("S1007")[0], "adjustment" in decisions()["S1007"]) == (98, False)
    assert cli("history", "S1007").out.count("By made-up instructor") == len(steps) + 1


def test_an_adjustment_needs_a_reason(visitor):
    page = visitor.student("S1001").submit(adjustment="-3", note="Kept.")
    assert (page.status, page.text("[name=note]"), decisions()) == (422, "Kept.", {})


def test_the_history_names_whoever_the_browser_says(visitor):
    visitor.get("/").submit(form="main form", marker="架空 助手")
    visitor.marking("S1001").submit(points="5")
    assert "架空 助手" in visitor.student("S1001").text(".entry")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=架空花子", ["S1001"]),
        ("q=ｓ１００３", ["S1003"]),
        ("q=saved-tree", ["S1004"]),
        ("state=reviewed", ["S1002"]),
        ("state=commented", ["S1001"]),
        ("state=final", ["S1001"]),
        ("state=doubt&sort=-student", ["S1006", "S1004", "S1003"]),
        ("state=no-score&page=99&sort=nonsense", ["S1006", "S1008"]),
    ],
)
def test_the_class_table(visitor, query, found):
    visitor.doubt("S1002").submit(choice="give")
    visitor.student("S1001").submit({"points.explanation": "5", "points.link": "5", "comment": "Good."})
    assert visitor.get(f"/class?{query}").texts("tbody td:first-child") == found


def test_a_copy_hint_opens_as_two_notebooks(visitor):
    page = visitor.get("/copies").follow("main a")
    assert page.texts(".two h2") == ["S1001 架空 花子", "S1007 架空 芽衣"]
    left, right = (page.follow(f".two section:nth-child({side}) iframe").text() for side in (1, 2))
    assert ("性別で分かれました" in left, "性別で分かれました" in right, "fit" in right) == (True, False, True)


def test_every_page_is_in_japanese_on_request(visitor):
    visitor.get("/").submit(form="nav form", lang="ja")
    assert "保存された木を再現できない" in visitor.doubt("S1004").text(".doubts")
    assert "実行し直すと" in visitor.student("S1004").text(".doubts")
    assert json.loads(Path("grading/results.json").read_text("utf-8"))["lang"] == "en"


def test_every_offered_choice_settles_its_doubt(new_visitor, cli):
    """One student for each kind of doubt that the others lack."""
    stale = Saved("print('accuracy', t.score(X, y))", text="accuracy 0.5")
    added = "df.loc[20] = [1, 1, 'female', 19, 5.0]"
    notebooks = {
        "added": [*START, added, PREPARE, FIT, DRAW],
        "blocked": [*CORRECT, failing("open('/etc/shadow')")],
        "ran": [*CORRECT, "undefined_name"],
        "stale": [*CORRECT, stale],
        "slipped": FITTED,
        "picked": CORRECT,
    }
    make_tree(Path("other"), {f"{name}.ipynb": as_bytes(cells) for name, cells in notebooks.items()})
    cli("grade", "other", "--out", "out")
    Path("out/decisions.toml").write_text('students.slipped.overrule = ["timeout"]\nstudents.picked.attempt = 9')
    visitor = new_visitor(path=Path("out"))
    queue = [standing.result.student for standing in visitor.app_state.gradebook.view().queue]
    assert {"added", "slipped", "picked", "stale"} <= set(queue)
    for student in queue:
        buttons = visitor.doubt(student).html.select(".choices button")
        assert buttons, student
        for button in buttons:
            following = visitor.doubt(student).submit(choice=button["value"])
            result = visitor.standing(student).result
            assert (visitor.standing(student).doubts, f"{result.score:g} / 100 点") == ([], button.b.text), student
            following.undo()


class TestATeam:
    @pytest.fixture
    def visitor(self, new_visitor, cli):
        """Its decision is from before the worksheet told its members apart."""
        moodle_download("team", {"Team_50": {"file/w.ipynb": as_bytes([markdown("架空花子・架空美咲"), *CORRECT])}})
        cli("grade", "team", "--out", "out", "--rubric", ROOT / "examples/marking.toml", "--lang", "en")
        Path("out/decisions.toml").write_text("[students.50]\npoints.runs = 8\n")
        cli("grade", "--out", "out")
        rows = "Participant 1,架空 花子,Team\nParticipant 2,架空 美咲,Team\n"
        Path("team.csv").write_text(f"Identifier,Full name,Group\n{rows}", "utf-8")
        cli("grade", "--out", "out", "--roster", "team.csv")
        return new_visitor(path=Path("out"))

    def test_one_member_can_get_a_decision_of_their_own(self, visitor, cli):
        visitor.student("1").submit({"points.runs": "6"})
        assert "decisions file" not in cli("grade", "--out", "out").out
        assert (visitor.grade("1"), visitor.grade("2")) == ((96, 15), (98, 15))

    def test_an_undo_on_a_members_page_is_only_about_them(self, visitor):
        page = visitor.student("1")
        page.submit(form=".entry form", entries=page.html.select_one(".entry button")["value"])
        assert (visitor.grade("1"), visitor.grade("2")) == ((100, 15), (98, 15))

    def test_it_is_marked_once(self, visitor):
        assert "2 of 2 marked" in visitor.marking("1").submit(points="5").text(".task")
        visitor.marking("1").submit(points="10", teammate=[])
        visitor.marking("1").submit(points="0")  # A member with a mark of their own is not ticked.
        assert (visitor.grade("1"), visitor.grade("2")) == ((98, 5), (103, 5))

    def test_all_its_names_are_hidden(self, visitor):
        visitor.get("/").submit(form="nav form", names="hidden")
        assert visitor.marking("1").follow("iframe").text("main") == "Cell 1 ■■■・■■■"


def test_giving_the_pending_points_leaves_a_deduction_standing(new_visitor, cli):
    cli("grade", ROOT / "examples/class/demo12.ipynb", "--out", "out", "--lang", "en")
    page = new_visitor(path=Path("out")).doubt("demo12")
    assert page.texts(".choices b") == ["95 / 100", "5 / 100", "100 / 100"]


def test_an_algorithm_by_hand_is_decided_with_its_code_and_figure_in_view(new_visitor, cli):
    make_tree(Path("class"), {"S2001.ipynb": as_bytes([by_hand.IMPORTS, VALUES, by_hand.MIXTURE])})
    cli("grade", "class", "--rubric", "chapter13", "--out", "out", "--lang", "en")
    page = new_visitor(path=Path("out")).doubt("S2001")
    assert page.texts(".choices b")[:2] == ["100 / 100", "10 / 100"]
    frame = page.follow("iframe")
    assert all(part in frame.text("main > .marked") for part in ("Written by hand", "shares", "means: "))
    assert frame.html.select("img")


def test_a_doubt_names_and_opens_the_cell_where_it_showed(cli, monkeypatch, new_visitor):
    monkeypatch.setattr(places, "recorded", lambda found, *rest: recorded(replace(found, seen_in=1), *rest))
    make_tree(Path("class"), {"S2001.ipynb": as_bytes([markdown("$p^2$"), *UNCHECKED])})
    cli("grade", "class", "--out", "other", "--lang", "en")
    page = new_visitor(path=Path("other")).doubt("S2001")
    assert "It shows in cell 1" in page.text(".doubts")
    frame = page.follow("iframe")
    assert "the cell to change is cell" in frame.text("main > #cell-1")
    assert frame.html.select("main > #cell-1 math msup")
