"""A made-up class in Moodle's layout, graded once. Each test gets its own copy, as ./grading."""

import contextlib
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from grader.pipeline.classroom.background_reports import BackgroundReports
from grader.pipeline.classroom.open_gradebook import OpenGradebook
from grader.review.app import create_app
from grader.review.names import handle_of
from grader.review.visit import AppState
from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, SAVED_TREE, START, as_bytes, markdown
from tests.processes import GRADER, succeed
from tests.reporting.test_in_a_browser import HOSTILE, MARKUP

SHARED = "https://colab.research.google.com/drive/made-up-"
UNCHECKED = [IMPORTS, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW]
SUSPECTED = [*START, PREPARE, SAVED_TREE]
ONE_AUTHOR = {"colab": {"authorship_tag": "made-up-tag"}}
HOSTILE_SAVED = {
    "cell_type": "code",
    "source": "1",
    "outputs": [
        {"output_type": "display_data", "data": {mime: f'">{MARKUP}'}}
        for mime in ("text/html", "text/markdown", "text/plain", "image/png", "image/svg+xml")
    ],
}
WORK = {
    "架空 花子_1": {
        "file/chapter11.ipynb": as_bytes([markdown("S1001架空花子\n\n性別で分かれました。"), *CORRECT], **ONE_AUTHOR),
        "onlinetext/onlinetext.html": f'<p>架空です。<a href="{SHARED}1?a=1&amp;b=2">here</a></p>',
    },
    "架空 美咲_2": {"file/chapter11.ipynb": as_bytes(UNCHECKED)},
    "架空 葵_3": {"file/chapter11.ipynb": as_bytes([*UNCHECKED, markdown(f"リンク：{SHARED}3。")])},
    "架空 結衣_4": {"file/chapter11.ipynb": as_bytes(SUSPECTED)},
    "架空 陽菜_5": {
        "file/chapter11.ipynb": as_bytes([*HOSTILE, HOSTILE_SAVED]),
        "onlinetext/onlinetext.html": MARKUP,
    },
    "架空 凛_6": {"file/chapter11.pdf": b"%PDF"},
    "架空 芽衣_7": {"file/chapter11.ipynb": as_bytes(FITTED, **ONE_AUTHOR)},
}
WORKSHEET = (
    "Identifier,Full name,ID number,Grade,Maximum grade,Last modified (submission),Online text,Feedback comments\n"
)
for number, person in enumerate([*WORK, "架空 楓_8"], 1):
    link, day = f"{SHARED}2" if number == 2 else "", 17 if number == 7 else 15
    WORKSHEET += f"Participant {number},{person[:-2]},S100{number},,11.50,2027-01-{day} 10:00,{link},\n"
RUBRIC = f"""format = 1
extends = "{ROOT / "examples/marking.toml"}"
deadline = {{ at = 2027-01-15T23:59:00, timezone = "Asia/Tokyo", penalty = 10 }}
"""


def moodle_download(folder, work):
    files = {f"{who}_assignsubmission_{name}": content for who, own in work.items() for name, content in own.items()}
    return make_tree(Path(folder), files)


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    root = make_tree(tmp_path_factory.mktemp("review"), {"worksheet.csv": WORKSHEET, "rubric/rubric.toml": RUBRIC})
    moodle_download(root / "download", WORK)
    succeed(*GRADER, "grade", "download", "--roster", "worksheet.csv", "--rubric", "rubric", "--lang", "en", cwd=root)
    return root


@pytest.fixture
def folder(graded_class, tmp_path, monkeypatch):
    shutil.copytree(graded_class, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "grading"


def decisions():
    tables = tomllib.loads(Path("grading/decisions.toml").read_text("utf-8")).get("students", {})
    return {student: table for student, table in tables.items() if table}


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.status, self.url = visitor, response.status_code, response.request.url
        self.content, self.headers = response.data, response.headers
        self.html = BeautifulSoup(response.data if response.mimetype == "text/html" else "", "html.parser")

    def texts(self, selector):
        return [" ".join(found.get_text(" ").split()) for found in self.html.select(selector)]

    def text(self, selector="body"):
        return " ".join(self.texts(selector))

    def follow(self, selector):
        found = self.html.select_one(selector)
        return self.visitor.get(found.get("href") or found["src"])

    def submit(self, typed=(), form="form[autocomplete=off]", **more):
        """Sends what a browser would, with `typed` in place of the fields of those names."""
        found = self.html.select_one(form)
        return self._send(found, found.get("action", self.url), dict(typed) | more)

    def press(self, label, typed=(), **more):
        """Submits the form of the first button with this label."""
        button = next(one for one in self.html.select("button") if one.get_text().strip("⤓ ") == label)
        form, own = button.find_parent("form"), {button["name"]: button["value"]} if button.get("name") else {}
        return self._send(form, button.get("formaction") or form.get("action", self.url), own | dict(typed) | more)

    def _send(self, found, address, typed):
        fields = MultiDict()
        for field in found.select("input[name]:not([type=file]), textarea[name], select[name]"):
            if field.name == "textarea":
                fields.add(field["name"], field.text.removeprefix("\n").replace("\n", "\r\n"))
            elif field.name == "select":
                option = field.select_one("[selected]") or field.option
                fields.add(field["name"], option.get("value", option.text))
            elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
                fields.add(field["name"], field.get("value", "on" if field.get("type") == "checkbox" else ""))
        for name, value in typed.items():
            fields.setlist(name, value if isinstance(value, list) else [value])
        if found.get("method") != "post":
            return self.visitor.get(address.partition("?")[0], query_string=fields)
        return Page(self.visitor, self.visitor.client.post(address, data=fields, follow_redirects=True))

    def undo(self):
        return self.submit(form="footer form")


class Visitor:
    """Uses the pages without a browser or a socket. Reports are updated only when a test asks for that."""

    def __init__(self, app_state):
        self.app_state, self.client = app_state, create_app(app_state).test_client()

    def get(self, address, **options):
        return Page(self, self.client.get(address, follow_redirects=True, **options))

    def standing(self, student):
        return self.app_state.gradebook.view().standings[student]

    def grade(self, student):
        return self.standing(student).result.score, self.standing(student).result.pending

    def doubt(self, student):
        return self.get(f"/doubts/of/{handle_of(self.standing(student))}")

    def marking(self, student, criterion="explanation"):
        return self.get(f"/marking/{handle_of(self.standing(student))}/{criterion}")

    def student(self, student):
        return self.get(f"/students/{handle_of(self.standing(student))}")


@pytest.fixture
def new_visitor(folder):
    """Each visitor opens the gradebook separately, as if they had started another `grader review`."""
    with contextlib.ExitStack() as gradebooks:

        def visitor(name="made-up instructor", path=folder):
            gradebook = gradebooks.enter_context(contextlib.closing(OpenGradebook(path, name)))
            return Visitor(AppState(gradebook, BackgroundReports(gradebook)))

        yield visitor


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@contextlib.contextmanager
def running_server(folder, *options, command="review", cwd=None):
    # -P, since the installed program does not import from the current folder either.
    arguments = [sys.executable, "-P", "-m", "grader", command, str(folder), "--no-browser", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            process.url = process.stdout.readline().strip()
            assert process.url.startswith("http://127.0.0.1:")
            yield process
        finally:
            process.terminate()


@pytest.fixture
def server(folder):
    with running_server(folder) as process:
        yield process
