"""Damage, full disks, read-only folders and other users of the machine. Every student here is made up."""

import errno
import fcntl
import os
import re
import shutil
from pathlib import Path

import pytest

import grader
from grader.gradebook.store.database import Store
from tests.files import make_tree
from tests.notebooks import CORRECT, FITTED, ROOT, as_bytes, write

GRADEBOOK, DECISIONS = Path("grading/gradebook.sqlite"), Path("grading/decisions.toml")


@pytest.fixture
def graded(grade_class):
    make_tree(Path(), {"class/a861.ipynb": as_bytes(CORRECT), "class/a862.ipynb": as_bytes(FITTED)})
    Path("sheet.csv").write_text("Student ID,Grade\na861,\na862,\n")
    grade_class()
    DECISIONS.write_text('[students.a862]\nadjustment = { points = -5, reason = "Made up." }\n')
    grade_class()


def contents(folder="grading"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: b"x" * 999,
        lambda content: None,
    ],
    ids=["empty", "cut", "overwritten", "deleted"],
)
def test_a_damaged_gradebook_names_the_backup_that_restores_it(graded, cli, damage):
    history, content = cli("history", "a862").out, damage(GRADEBOOK.read_bytes())
    GRADEBOOK.unlink() if content is None else GRADEBOOK.write_bytes(content)
    before = contents()
    for command in (["grade", "class"], ["export", "reports"], ["review", "--no-browser"], ["history", "a862"]):
        outcome = cli(*command)
        assert (outcome.status, contents()) == (2, before)
    shutil.copyfile(re.search(r"Copy (\S+)", outcome.err)[1], GRADEBOOK)
    assert cli("history", "a862").out == history


def test_an_empty_gradebook_without_backups_is_not_taken_for_an_older_folder(graded, cli):
    shutil.rmtree("grading/backups")
    GRADEBOOK.write_bytes(b"")
    assert "It has no backup" in cli("export", "reports").err
    GRADEBOOK.unlink()
    assert (cli("grade").status, grader.current_results()["a862"].score) == (0, 90)


def test_backups_rotate_and_only_a_change_makes_one(graded, cli):
    for points in range(7):
        DECISIONS.write_text(f"students.a862.points.figure = {points / 2}")
        cli("grade")
    backups = contents("grading/backups")
    assert [sum(path.suffix == suffix for path in backups) for suffix in (".sqlite", ".toml")] == [3, 9]
    cli("history", "a862")
    grader.current_results()
    assert contents("grading/backups") == backups


@pytest.mark.parametrize(
    "step",
    [
        "grader.pipeline.commands.forget.remove_reports",
        "grader.pipeline.commands.forget.remove_tables",
        "grader.pipeline.commands.forget.write_class_files",
        "grader.gradebook.store.database.Store.save_part",
    ],
)
def test_a_forget_that_is_stopped_can_be_run_again(graded, cli, monkeypatch, step):
    def stop(*arguments):
        raise KeyboardInterrupt

    cli("export", "reports")
    with monkeypatch.context() as patch:
        patch.setattr(step, stop)
        assert cli("forget", "a862").status == 130
    assert cli("forget", "a862").status == 0
    assert [path for path, content in contents().items() if b"a862" in content or "a862" in path.name] == []
    assert len(contents("grading/backups")) == 2
    assert "a861" not in cli("forget", "a862").err


def test_a_forgotten_students_table_elsewhere_does_not_come_back_as_a_backup(graded, cli):
    DECISIONS.rename("marks.toml")
    cli("grade", "--decisions", "marks.toml")
    cli("forget", "a862")
    cli("grade")
    assert [path for path, content in contents().items() if b"a862" in content and "backups" in path.parts] == []


@pytest.mark.parametrize("folder", ["grading", ROOT / "tests/formats/gradebook-1", ROOT / "tests/formats/2-folder"])
def test_a_read_only_folder_can_be_read(graded, cli, monkeypatch, folder):
    shutil.copytree(folder, "archive")
    student, before = grader.ClassResults.load("archive").students[0].student, contents("archive")
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK or "archive" not in str(path))
    for command in (
        ["history", student, "--results"],
        ["term", "--out", "term"],
        ["export", "reports", "--to", "r.zip", "--results"],
    ):
        assert cli(*command, "archive").status == 0
    for command in (
        ["export", "reports", "--results"],
        ["grade", "--out"],
        ["forget", student, "--results"],
        ["review"],
    ):
        outcome = cli(*command, "archive")
        assert (outcome.status, "read-only" in outcome.err) == (2, True)
    assert (contents("archive"), Path("r.zip").stat().st_size > 1000) == (before, True)


def test_a_read_only_folder_exports_its_latest_decisions(graded, cli, monkeypatch):
    DECISIONS.write_text('[students.a862]\nadjustment = { points = -7, reason = "Made up." }\n')
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK or "grading" not in str(path))
    cli("export", "sheet", "sheet.csv", "--to", "filled.csv")
    assert "a862,88" in Path("filled.csv").read_text()
    assert "<b>88</b>" in grader.current_results()["a862"].to_html()


def test_a_full_disk_gets_the_next_step(graded, cli, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    def as_if_full(self, prepare=Store._prepare):
        prepare(self)
        self._database.execute("PRAGMA max_page_count = 1")

    write(Path("class/a863.ipynb"), [*CORRECT, f"# {os.urandom(100_000).hex()}"])
    for target, replacement in (
        ("pathlib.Path.write_bytes", refuse),
        ("grader.gradebook.store.database.Store._prepare", as_if_full),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(target, replacement)
            outcome = cli("grade", "class")
        assert (outcome.status, "free some space" in outcome.err) == (3, True)
    assert cli("grade", "class").status == 0


def test_a_disk_without_locks_gets_the_next_step(graded, cli, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    outcome = cli("export", "reports")
    assert (outcome.status, "Copy the folder to a local disk" in outcome.err) == (3, True)


def open_to_others(folder):
    """What another user could read, given that they may enter the folder itself."""
    paths = [path for path in Path(folder).iterdir() if path.stat().st_mode & 0o077]
    return sorted(path.name for path in paths)


def test_what_holds_grades_is_private(graded, cli):
    cli("export", "sheet", "sheet.csv")
    cli("term", "grading", "--out", "term")
    cli("history", "a861", "--files", "files")
    assert [Path(folder).stat().st_mode & 0o777 for folder in ("grading", "term", "files")] == [0o700] * 3
    assert [open_to_others(folder) for folder in ("grading", "grading/backups", "term")] == [[]] * 3


def test_in_a_folder_of_the_users_own_only_the_graders_files_are_made_private(cli):
    write(Path("class/a1.ipynb"), CORRECT).chmod(0o644)
    Path("class").chmod(0o755)
    cli("grade", "class", "--out", "class")
    assert (open_to_others("class"), Path("class").stat().st_mode & 0o777) == (["a1.ipynb"], 0o755)


def test_a_folder_that_was_shared_stays_so(graded, cli):
    GRADEBOOK.chmod(0o640)
    cli("grade")
    assert [path.stat().st_mode & 0o777 for path in (GRADEBOOK, Path("grading/grades.csv"))] == [0o640, 0o640]


class TestAGradebookOfFormat1:
    @pytest.fixture(autouse=True)
    def _copied(self, cli):
        shutil.copytree(ROOT / "tests/formats/gradebook-1", "grading")

    def test_becomes_private_and_gets_a_backup(self, cli):
        assert cli("history", "005").status == 0
        assert (open_to_others("grading"), len(contents("grading/backups"))) == ([], 2)

    def test_has_its_final_grades_protected(self, cli):
        with DECISIONS.open("a") as file:
            file.write("\n[everyone]\npoints.runs = 0\n")
        held = [result.student for result in grader.current_results().students if result.unaccepted]
        assert held == ["001", "002", "003", "005"]  # 004 has points of its own for every criterion.

    def test_gets_its_decisions_back_from_the_history(self):
        DECISIONS.unlink()
        stored = grader.ClassResults.load("grading").students
        assert [result.grade for result in grader.current_results().students] == [result.grade for result in stored]
