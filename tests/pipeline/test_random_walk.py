"""Whatever an instructor does, in whatever order, no grade falls unseen. Every student here is made up.

The walk keeps its own account of what was decided and exported, and reads only what users can read.
"""

import contextlib
import csv
import random
import re
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomlkit

import grader
from grader.pipeline.classroom.background_reports import BackgroundReports
from grader.pipeline.classroom.open_gradebook import OpenGradebook
from grader.review.visit import AppState
from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, START, as_bytes, markdown
from tests.review.conftest import Visitor

STUDENTS = ["S1001", "S1002", "S1003", "S1004"]
DECISIONS, GRADEBOOK = Path("grading/decisions.toml"), Path("grading/gradebook.sqlite")
READS_ITS_OWN_FILE = [IMPORTS, "df = pd.read_csv('mine.csv')"]
NOTEBOOKS = [
    CORRECT,
    FITTED,
    START,
    [*READS_ITS_OWN_FILE, PREPARE, FIT, DRAW],
    [*READS_ITS_OWN_FILE, PREPARE, FIT],
    None,
]
RUBRICS = [
    "",
    "criteria.figure.deduct.no-figure = 2",
    "criteria.figure.points = 20\ncriteria.figure.deduct.no-figure = 20",
    'attempts.counts = "best"',
]
LINK = 'criteria.link = { title = "Link", points = 10, manual = true }'
ENTRIES = [
    {"reviewed": True},
    {"points": {"tree": 40, "data": 10, "figure": 5, "metrics": 5, "runs": 10, "saved": 5}},
    {"adjustment": {"points": -30, "reason": "Made up."}},
    {"adjustment": {"points": 4, "reason": "Made up."}},
    {"overrule": ["no-figure"]},
    {"comment": "Seen."},
    {"excused": True},
    {"excused": False},
    {"attempt": 1},
]


class Walk:
    def __init__(self, cli, seed):
        self.cli, self.random, self.log = cli, random.Random(seed), []
        self.link = LINK if seed % 2 else ""
        self.least = {}
        """The share of the maximum below which a student's final grade may not go."""
        self.old_copies, self.exported = [], {}
        files = {"roster.csv": "Student ID,Grade\n" + "".join(f"{student},\n" for student in STUDENTS)}
        make_tree(
            Path(),
            files | {"mine.csv": (ROOT / "rubrics/chapter11/passengers.csv").read_bytes(), "other.csv": "a\n1\n"},
        )
        self.write_rubric("")
        self.run("grade", self.download(STUDENTS[:3]), "--rubric", "r.toml", "--roster", "roster.csv", "--lang", "en")

    def run(self, *arguments):
        outcome = self.cli(*arguments)
        assert outcome.status == 0, (outcome.err, self.log)
        return outcome.out

    def write_rubric(self, changes):
        Path("r.toml").write_text(f'format = 1\nextends = "chapter11"\n{self.link}\n{changes}')

    def download(self, students):
        folder = Path(f"download{len(self.log)}")
        for student in students:
            cells = self.random.choice(NOTEBOOKS)
            name, content = f"{student}.pdf", f"%PDF {len(self.log)}"
            if cells:
                name, content = f"{student}.ipynb", as_bytes([*cells, markdown(str(self.random.randrange(2)))])
            make_tree(folder, {name: content})
        return folder

    def results(self):
        return {result.student: result for result in grader.current_results().students}

    def settle_on(self, result):
        """A person has seen this grade, and has decided, accepted or exported it."""
        if result.is_final and not result.excused:
            self.least[result.student] = result.score / result.max_score
        elif result.excused or (result.score is not None and self.is_lower(result, result.score + result.pending)):
            self.least.pop(result.student, None)

    def note_export(self, result):
        if result.is_final:
            self.exported[result.student] = result.score / result.max_score
        self.settle_on(result)

    def is_lower(self, result, score):
        return score / result.max_score < self.least.get(result.student, 0) - 0.001

    def check(self):
        for result in self.results().values():
            assert not (result.is_final and (result.pending or result.is_in_the_queue)), self.log
            assert result.excused or not (result.is_final and self.is_lower(result, result.score)), (result, self.log)

    # What can happen to a class

    def hand_in(self):
        self.run("grade", self.download(self.random.sample(STUDENTS, self.random.choice([1, 1, 3]))), "--yes")

    def edit_the_rubric(self):
        self.write_rubric(self.random.choice(RUBRICS))
        self.run("grade")

    def change_the_data(self):
        self.run("grade", "--data", self.random.choice(["mine.csv", "other.csv"]))

    def give_everyone_points(self):
        self.edit_decisions(lambda tables: tables.update(everyone={"points": {"saved": self.random.choice([0, 5])}}))

    def save_an_old_copy(self):
        DECISIONS.write_bytes(self.random.choice([b"format = 1\n", *self.old_copies[-3:]]))

    def lose_the_decisions(self):
        before = self.results()
        if self.random.random() < 0.5:
            DECISIONS.unlink()
        else:
            DECISIONS.write_text("")
        for student, result in self.results().items():
            assert result.grade == before[student].grade or before[student].unaccepted, self.log

    def restore_a_backup(self):
        before = self.results()
        GRADEBOOK.write_bytes(b"")
        shutil.copyfile(re.search(r"Copy (\S+)", self.cli("history", "S1001").err)[1], GRADEBOOK)
        assert [result.grade for result in self.results().values()] == [result.grade for result in before.values()]

    def look_at_the_history(self):
        assert "History" in self.run("history", self.random.choice(list(self.results())))

    def forget_a_student(self):
        student = self.random.choice(list(self.results()))
        self.run("forget", student)
        self.least.pop(student, None)
        self.exported.pop(student, None)
        self.run("grade", "--roster", "roster.csv")

    def take_a_run_back(self):
        run = self.random.randint(2, 6)
        if "--yes" in (refusal := self.cli("forget", "--run", run).err):
            self.run("forget", "--run", run, "--yes")
            self.accept_those_in(refusal)
        self.run("grade", "--roster", "roster.csv")  # The run may have brought the last one.

    # What a person decides, accepts and exports

    def edit_decisions(self, change):
        self.old_copies.append(DECISIONS.read_bytes())
        tables = tomllib.loads(DECISIONS.read_text("utf-8"))
        change(tables)
        DECISIONS.write_text(tomlkit.dumps(tables), "utf-8")

    def type_a_decision(self):
        student, entries = self.random.choice(STUDENTS), self.random.choice(ENTRIES)
        before, old = self.results()[student], DECISIONS.read_text("utf-8")
        self.edit_decisions(lambda tables: tables.setdefault("students", {}).setdefault(student, {}).update(entries))
        result = self.results()[student]
        is_new = tomllib.loads(old) != tomllib.loads(DECISIONS.read_text("utf-8")) and entries != {"excused": False}
        may_lower = student not in self.exported and not self.is_lower(before, before.score or 0)
        if is_new and not result.unaccepted and (may_lower or not self.is_lower(result, result.score or 0)):
            self.settle_on(result)

    def accept(self):
        if "--yes" in (refusal := self.cli("accept").err):
            self.run("accept", "--yes")
            self.accept_those_in(refusal)
            assert not any(result.unaccepted for result in self.results().values()), self.log

    def accept_those_in(self, question):
        for student, result in self.results().items():
            if re.search(f"{student}: .+ → .+", question):
                self.settle_on(result)

    def export_the_sheet(self):
        self.run("export", "sheet", "roster.csv")
        results = self.results()
        for row in csv.DictReader(Path("grading/export/roster.csv").read_text().splitlines()):
            result = results[row["Student ID"]]
            assert row["Grade"] == (f"{result.score:g}" if result.is_final and not result.excused else ""), self.log
            if row["Grade"]:
                self.note_export(result)

    def export_the_reports(self):
        self.run("export", "reports")
        with zipfile.ZipFile("grading/export/reports.zip") as archive:
            for name in archive.namelist():
                assert 'class="score open"' not in archive.read(name).decode(), self.log
                if (result := self.results()[name.removesuffix(".html")]).is_final and not result.excused:
                    self.note_export(result)

    def total_the_term(self):
        self.run("term", "grading", "--out", "term")
        results = self.results()
        for row in csv.DictReader(Path("term/term.csv").read_text("utf-8-sig").splitlines()):
            assert results[row["student"]].is_settled or (row["r"], row["total"]) == ("pending", ""), self.log
            if row["r"][0].isdigit():
                self.note_export(results[row["student"]])

    @contextlib.contextmanager
    def reviewing(self):
        with contextlib.closing(OpenGradebook(Path("grading"), "made-up instructor")) as gradebook:
            yield Visitor(AppState(gradebook, BackgroundReports(gradebook)))

    def decide_a_doubt(self):
        with self.reviewing() as visitor:
            if not (queue := visitor.app_state.gradebook.view().queue):
                return False
            student = self.random.choice(queue).result.student
            page, before = visitor.doubt(student), visitor.standing(student).result
            choice = self.random.choice([button["value"] for button in page.html.select(".choices button")])
            self.log.append((student, choice))
            following = page.submit(choice=choice)
            assert following.status == 200, self.log
            result = visitor.standing(student).result
            if choice in ("keep-grade", "review-and-keep"):
                assert not result.unaccepted, self.log
            if self.random.random() < 0.2:
                self.log.append("undo")
                assert following.undo().status == 200, self.log
                assert visitor.standing(student).result.grade == before.grade, self.log
            elif choice != "restore":
                is_a_fall = result.is_final and not result.excused and self.is_lower(result, result.score)
                if is_a_fall and self.is_lower(
                    before, before.score or 0
                ):  # Otherwise the old grade is the present one.
                    assert "→" in page.text(".doubts") or page.text(".at-stake"), self.log
                self.settle_on(result)
        return True

    def lower_everyone_and_undo(self):
        before = self.results()
        with self.reviewing() as visitor:
            preview = visitor.get("/whole-class").submit(form="#for-everyone form", criterion="tree", points="0")
            preview.press("Apply this change").press("Undo").press("Apply this change")
        for student, result in self.results().items():
            if before[student].is_final:
                assert result.grade == before[student].grade, self.log
            elif student in preview.text("#preview"):
                self.least.pop(student, None)

    def mark(self):
        with self.reviewing() as visitor:
            student = self.random.choice(STUDENTS)
            before = visitor.standing(student).result
            if self.link and (page := visitor.marking(student, "link")).html.select("[name=own]"):
                points = self.random.choice(["0", "5", "10"])
                is_new = visitor.standing(student).decision.points.get("link") != float(points)
                page.submit(points=points)
                result = visitor.standing(student).result
                is_lower = self.is_lower(result, result.score + result.pending)
                if student in self.exported and is_lower and result.is_final:
                    assert result.score / result.max_score >= self.exported[student] - 0.001, self.log
                if is_new and not result.unaccepted and not self.is_lower(before, before.score + before.pending):
                    self.settle_on(result)


MISHAPS = """hand_in hand_in hand_in edit_the_rubric edit_the_rubric change_the_data change_the_data
give_everyone_points save_an_old_copy lose_the_decisions restore_a_backup look_at_the_history forget_a_student
take_a_run_back"""
ACTS = """type_a_decision type_a_decision type_a_decision decide_a_doubt decide_a_doubt decide_a_doubt mark mark mark
lower_everyone_and_undo accept export_the_sheet export_the_sheet export_the_reports total_the_term"""


@pytest.mark.parametrize("seed", range(4))
def test_no_grade_falls_unseen_and_every_doubt_has_a_way_out(cli, seed):
    walk = Walk(cli, seed)
    for step in walk.random.choices([*MISHAPS.split(), *ACTS.split()], k=40):
        walk.log.append(step)
        getattr(walk, step)()
        walk.check()
    for _ in range(60):
        if not walk.decide_a_doubt():
            break
        walk.check()
    assert not any(result.is_in_the_queue for result in walk.results().values()), walk.log
