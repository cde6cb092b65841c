"""A course's pages without a browser or a socket. A job runs at once, in the test's own process."""

import contextlib
import io
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.results import ClassResults
from grader.review.course import jobs, worker
from grader.review.course.app import create_course_app
from grader.review.course.folders import AssignmentFolder
from grader.review.course.open_course import OpenCourse
from tests.files import zip_bytes
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, as_bytes, markdown
from tests.review.conftest import Page, running_server

ROSTER = "学籍番号,氏名\nS1,架空 花子\nS2,架空 美咲\nS3,架空 葵\nS4,架空 結衣\nS5,架空 楓\n"
LINK = "https://colab.research.google.com/drive/made-up-"
READS_ITS_OWN_FILE = [IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW]
CLASS = {
    "S1.ipynb": as_bytes([markdown(f"{LINK}1 {LINK}lecture"), *CORRECT]),
    "S2.ipynb": as_bytes([markdown(f"{LINK}lecture"), *FITTED]),
    "S3.ipynb": as_bytes(FITTED),
}
"""S2 and S3 draw no tree, and only S1 has a link of their own."""
WINE = ROOT / "examples/wine"


def upload(name, content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content), name


def zipped(files, name="download.zip"):
    return upload(name, zip_bytes(files))


def running_course(folder, **options):
    return running_server(folder, command="open", **options)


class Teacher:
    def __init__(self, path):
        self.course = OpenCourse(path, "made-up instructor")
        self.client = create_course_app(self.course).test_client()
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"

    def get(self, address="/", **options):
        return Page(self, self.client.get(address, follow_redirects=True, **options))

    def post(self, address, **fields):
        return Page(self, self.client.post(address, data=fields, follow_redirects=True))

    def page(self, address="", of="week1"):
        return self.get(f"/assignments/{of}/{address}")

    def set_roster(self, text=ROSTER):
        return self.get().press("Save the roster", roster=upload("名簿.csv", text.encode("cp932")))

    def set_built_in(self, name="week1", built_in="chapter11"):
        return self.get("/new").press("Use this assignment", built_in=built_in, name=name)

    def set_wine(self, name="wine", **more):
        solution = upload("solution.ipynb", (WINE / "solution.ipynb").read_bytes())
        return self.get("/new").press("Create from the solution", solution=solution, name=name, **more)

    def grade(self, files, of="week1", **more):
        return self.page("grading", of).press("Grade", download=zipped(files), **more)

    def view(self, of="week1"):
        return self.course.view_of(AssignmentFolder(self.course.path, of))

    def scores(self, of="week1"):
        return {name: one.result.score for name, one in self.view(of).standings.items() if one.result.score is not None}

    def files(self, of="week1"):
        """Returns the results as they stand on disk, once the pages have brought the files up to date."""
        self.course.state_of(AssignmentFolder(self.course.path, of)).background_reports.update_now()
        return ClassResults.load(self.course.path / of)


@pytest.fixture
def new_teacher(cli, monkeypatch):
    """The course is ./course. Reports are updated only when a test asks for that."""

    def run_at_once(command, **options):
        worker.do_the_job(*command[-3:])
        return SimpleNamespace(pid=os.getpid(), poll=lambda: 0)

    monkeypatch.setattr(jobs, "subprocess", SimpleNamespace(Popen=run_at_once, DEVNULL=None))
    monkeypatch.setattr(OpenCourse, "keep_files_up_to_date", lambda *_: None)
    with contextlib.ExitStack() as courses:

        def teacher():
            one = Teacher(Path("course"))
            courses.callback(one.course.close)
            return one

        yield teacher


@pytest.fixture
def teacher(new_teacher):
    return new_teacher()


@pytest.fixture(scope="session")
def kept(tmp_path_factory):
    return tmp_path_factory.mktemp("kept") / "course"


@pytest.fixture
def graded(new_teacher, kept):
    """A teacher whose course has the roster, and week1: chapter 11, with CLASS graded."""
    if kept.exists():
        shutil.copytree(kept, "course")
    else:
        first = new_teacher()
        first.set_roster()
        first.set_built_in()
        first.grade(CLASS)
        first.files()
        first.course.close()
        shutil.copytree("course", kept)
    return new_teacher()
