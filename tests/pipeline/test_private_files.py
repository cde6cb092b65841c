"""The instructor's own files reach neither a notebook nor a kit. Every student here is made up."""

import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from grader.intake.shared_files import Private, find_shared_files
from tests.files import make_tree, workbook_bytes, zip_bytes
from tests.notebooks import CORRECT, DRAW, FIT, IMPORTS, PREPARE, ROOT, as_bytes, write

TABLE = "a,b\n1,2\n3,4\n"
PASSENGERS = (ROOT / "rubrics/chapter11/passengers.csv").read_bytes()
LISTS_FILES = "import os\nprint('FILES', sorted(name for name in os.listdir() if os.path.isfile(name)))"
NAMES_THEM_ALL = "# train.csv, roster.csv, midterm.csv, solution.py, notes.txt, last-week.zip, grades.csv"


@pytest.fixture
def desk(cli):
    download = zip_bytes({"a123.ipynb": as_bytes([LISTS_FILES, NAMES_THEM_ALL]), "b456.ipynb": as_bytes(CORRECT)})
    files = {
        "download.zip": download,
        "last-week.zip": download,
        "roster.csv": "ID,Name\na123,架空 花子\nb456,架空 次郎\n",
        "midterm.csv": "a123,80\nb456,65\n",
        "solution.py": "print('the answer')",
        "notes.txt": "Ask b456 about the copied cell.",
        "data/train.csv": TABLE,
    }
    make_tree(Path(), files)


def test_a_data_folder_offers_only_data(desk, grade_class):
    for _ in range(2):  # The second time, the results lie there too.
        grade_class("download.zip", "--roster", "roster.csv", "--data", ".")
        assert "FILES [&#39;events.csv&#39;, &#39;passengers.csv&#39;, &#39;train.csv&#39;]" in Path(
            "grading/reports/a123.html"
        ).read_text("utf-8")
        assert "could read: events.csv, passengers.csv, train.csv" in grade_class.printed


def test_code_and_archives_are_offered_when_named(desk, grade_class):
    grade_class("download.zip", "--data", "solution.py", "--data", "last-week.zip")
    assert grade_class.results["data_files"] == ["events.csv", "last-week.zip", "passengers.csv", "solution.py"]


@pytest.mark.parametrize("name", ["roster.csv", "download.zip"])
def test_the_runs_own_files_are_refused_even_when_named(desk, cli, name):
    outcome = cli("grade", "download.zip", "--roster", "roster.csv", "--data", name)
    assert (outcome.status, f"{name} is private" in outcome.err) == (2, True)


def test_a_students_own_table_is_not_offered_to_the_class(grade_class):
    make_tree(
        Path("class"),
        {"a1/chapter11.ipynb": as_bytes(CORRECT), "b2/report.pdf": "%PDF", "b2/mine.csv": TABLE, "all.csv": TABLE},
    )
    grade_class("class", "--data", "class")
    assert grade_class.results["data_files"] == ["all.csv", "events.csv", "passengers.csv"]


def npy(values):
    content = io.BytesIO()
    np.save(content, values)
    return content.getvalue()


NOT_OFFERED = {
    "名簿.csv": "2026年度 機械学習\n学籍番号,氏名\n".encode("cp932"),
    "worksheet.csv": '\ufeffIdentifier,"Full name",Grade\n',
    "gradebook.tsv": "Student\tID\tSIS User ID\n".encode("utf-16"),
    "list.xlsx": workbook_bytes([["課題"], ["# ユーザID", "# 氏名"]]),
    "names.csv": "架空 花子,A\n架空　次郎,B\n",
    "scores.json": '[{"who": "a123", "points": 1}, {"who": "b456", "points": 2}]',
    "grades.csv": "student,name,status,score\n",
    "attendance.csv": "who,minutes\n1_架空 花子,90\n2_架空 次郎 (guest),85\n",
    "another-class.csv": "番号,名前,点数\n1,架空 三郎,80\n",
    "names.npy": npy(["架空 花子"]),
    "damaged.xlsx": b"PK\x03\x04",
    "kaggle.json": '{"user": "made-up", "key": "secret"}',
    "solution.txt": "import pandas as pd\nt = DecisionTreeClassifier()\nt.fit(X, y)\n",
    "answer.json": as_bytes(CORRECT),
    "README": "Tables for the course.\nAsk if one is missing.\nThanks.\n",
    "class": "氏名,点数\n架空 三郎,80\n架空 四郎,70\n",
    "model.pkl": b"",
    "table.csv.gz": b"",
    "架空 花子_812_assignsubmission_file/mine.csv": TABLE,
}
OFFERED = {
    "train.csv": "PassengerId,Name,Cabin\n1,Made Up,A123\n2,Made Up Too,\n3,,\n4,,\n",
    "iris.data": "5.1,3.5,setosa\n" * 3,
    "Shop Sales": 'a,b\n"1 Made-up Street,\nNowhere",2\nc,3\nd,4\n',
    "points.txt": "1 2\n3 4\n5 6\n",
    "records.json": '[{"a": 1}, {"a": 2}]',
    "sheet.xlsx": workbook_bytes([["a", "b"], [1, 2]]),
    "array.npy": npy([1.5, 2]),
}


def test_what_counts_as_data(tmp_path):
    students = [["a123", "架空 花子"], ["b456", "架空 次郎"], ["3", ""]]
    shared = find_shared_files([make_tree(tmp_path, NOT_OFFERED | OFFERED)], Private(students=students))
    assert list(shared.paths) == sorted(OFFERED)


def test_a_class_list_beside_a_checked_notebook_is_not_offered(cli):
    make_tree(
        Path("f"), {"chapter11.ipynb": as_bytes(["print(open('list.CSV').read())"]), "list.CSV": "学籍番号\nsecret1"}
    )
    cli("check", "f/chapter11.ipynb", "--report", "report.html")
    assert "secret1" not in Path("report.html").read_text("utf-8")


def test_a_kit_holds_only_files_that_are_named(desk, cli):
    Path("extra.csv").write_text(TABLE)
    outcome = cli("kit", "--data", ".", "--data", "extra.csv")
    with zipfile.ZipFile(next(Path("kit").glob("*.whl"))) as wheel:
        packed = sorted(Path(name).name for name in wheel.namelist() if "/chapter11/data/" in name)
    assert packed == ["events.csv", "extra.csv", "passengers.csv"]
    assert ", ".join(packed) in outcome.out


def test_a_new_rubric_takes_only_the_files_that_its_solution_reads(desk, cli):
    Path("data/mine.csv").write_bytes(PASSENGERS)
    write(Path("answer.ipynb"), [IMPORTS, LISTS_FILES, "df = pd.read_csv('mine.csv')", PREPARE, FIT, DRAW])
    assert cli("new", "next", "--reference", "answer.ipynb", "--data", ".").status == 0
    written = sorted(path.name for path in Path("next").rglob("*.*"))
    assert written == ["answer.ipynb", "handout.ipynb", "mine.csv", "rubric.toml"]


def test_a_kit_refuses_a_class_list_that_its_rubric_names(cli):
    make_tree(
        Path(),
        {"list.csv": "学籍番号\na123", "r.toml": 'format = 1\nextends = "chapter11"\ndata.extra_files = ["list.csv"]'},
    )
    outcome = cli("kit", "--rubric", "r.toml")
    assert (outcome.status, "seems to list students" in outcome.err, Path("kit").exists()) == (2, True, False)


def test_a_withheld_file_that_a_notebook_wanted_is_named(grade_class):
    make_tree(
        Path(), {"data/people.csv": "氏名,年齢\n", "class/a1.ipynb": as_bytes([IMPORTS, "pd.read_csv('people.csv')"])}
    )
    grade_class("class", "--data", "data")
    assert "were not offered: people.csv" in grade_class.printed


MARKS = "id,who,midterm\n1,secret-person,80\n2,Made Up,65\n"
PRINTS_EVERY_TABLE = "import glob\nmarks = 'marks'\nfor name in glob.glob('*.csv'):\n    print(open(name).read())"


@pytest.mark.parametrize(
    "command",
    [
        ["check", "f/chapter11.ipynb", "--report", "grading/reports/f.html"],
        ["check", "f", "--report", "grading/reports/f.html"],
        ["check", "class/f.ipynb", "--data", "f", "--report", "grading/reports/f.html"],
        ["grade", "class", "--data", "f"],
    ],
    ids=["beside", "its folder", "check --data", "grade --data"],
)
@pytest.mark.parametrize(
    ("code", "is_offered"), [(PRINTS_EVERY_TABLE, False), ("print(open('x/marks (1).csv').read())", True)]
)
def test_a_folders_table_is_offered_only_where_the_notebook_names_it(cli, command, code, is_offered):
    notebook = as_bytes([code])
    make_tree(Path(), {"f/chapter11.ipynb": notebook, "class/f.ipynb": notebook, "f/marks.csv": MARKS})
    cli(*command)
    assert ("secret-person" in Path("grading/reports/f.html").read_text("utf-8")) == is_offered


@pytest.mark.parametrize(("asked", "name"), [("data.csv", "marks_data.csv"), ("titanic_data.csv", "data.csv")])
def test_nor_for_a_similar_name_nor_from_the_gradebooks_copy(cli, asked, name):
    notebook = as_bytes([IMPORTS, PRINTS_EVERY_TABLE, f"print(pd.read_csv('{asked}'))"])
    make_tree(Path(), {"class/a1.ipynb": notebook, "f/chapter11.ipynb": notebook, f"f/{name}": MARKS})
    cli("check", "f/chapter11.ipynb", "--report", "report.html")
    assert "secret-person" not in Path("report.html").read_text("utf-8")
    cli("grade", "class", "--data", "f")
    assert "secret-person" not in Path("grading/reports/a1.html").read_text("utf-8")
    shutil.rmtree("f")
    cli("grade", "--force")
    assert "secret-person" not in Path("grading/reports/a1.html").read_text("utf-8")


@pytest.mark.parametrize(
    "code",
    [
        "name = 'extra'\npd.read_csv(f'{name}.csv')",
        "pd.read_csv('https://example.org/data/%65xtra.csv')",
        "import seaborn\nseaborn.load_dataset('extra')",
        "print(pd.read_csv('Extra.tsv'))",
    ],
)
def test_other_ways_to_name_a_folders_table(grade, tmp_path, code):
    result = grade([*CORRECT, code], data=[make_tree(tmp_path, {"extra.csv": TABLE})])
    assert ({finding.code for finding in result.findings} <= {"file-stood-in"}, result.score) == (True, 100)


@pytest.mark.parametrize(
    ("name", "line", "arguments"),
    [
        ("solution.ipynb", "%run solution.ipynb", ["f/chapter11.ipynb"]),
        ("mine.ipynb", "%run mine.ipynb", ["f/chapter11.ipynb"]),
        ("mine.ipynb", "%run mine.ipynb", ["f"]),
        ("mine.ipynb", "1", ["f"]),
        ("mine.ipynb", "%run mine.ipynb", ["f/chapter11.ipynb", "--data", "f/mine.ipynb"]),
        ("mine.py", "from mine import *", ["f/chapter11.ipynb"]),
    ],
)
def test_a_reference_solution_is_never_offered(cli, name, line, arguments):
    solution = [*CORRECT, "secret = 'only-in-the-solution'"]
    files = {"r.toml": 'format = 1\nextends = "chapter11"\nreferences = "own"', "own/a.ipynb": as_bytes(solution)}
    files[f"f/{name}"] = "\n".join(solution) if name.endswith(".py") else as_bytes([*solution, "edited = True"])
    make_tree(Path(), files | {"f/chapter11.ipynb": as_bytes([line, "print(secret)"])})
    outcome = cli("check", *arguments, "--rubric", "r.toml", "--report", "report.html")
    assert (outcome.status, "only-in-the-solution" in Path("report.html").read_text("utf-8")) == (1, False)


@pytest.mark.parametrize("path", ["f/chapter11.ipynb", "f"])
def test_nor_is_a_notebook_beside_it_that_is_called_one(cli, path):
    make_tree(Path("f"), {"chapter11.ipynb": as_bytes(["%run 模範解答.ipynb"]), "模範解答.ipynb": as_bytes(CORRECT)})
    assert cli("check", path).status == 1


CHECKS = """format = 1
extends = "chapter11"
criteria.answer = {{ title = "Answer", points = 100, check = "secret.py:answer" }}
criteria.text = {{ title = "Text", points = 5, check = "{}:text", check_in_kit = true }}
"""


@pytest.fixture
def checks(cli):
    functions = "def answer(work): return None if 'the-secret-answer' else 1\ndef text(work): return None\n"
    make_tree(Path(), {"secret.py": functions, "open.py": functions.partition("\n")[2]})


def test_a_kit_holds_only_the_checks_that_the_rubric_lets_in(checks, cli):
    Path("r.toml").write_text(CHECKS.format("open.py"))
    assert "students can read: text\nChecks that only you run: answer" in cli("kit", "--rubric", "r.toml").out
    with zipfile.ZipFile(next(Path("kit").glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if b"the-secret-answer" in wheel.read(name)]
        wheel.extractall("installed", [name for name in wheel.namelist() if "/rubrics/" in name])
    outcome = cli("check", write(Path("a.ipynb"), CORRECT), "--rubric", "installed/grader/rubrics/r", "--lang", "en")
    assert (outcome.status, "105 earned and 100 pending" in outcome.out) == (0, True)
    assert "Your instructor checks “Answer”" in outcome.out


def test_a_check_that_is_let_in_brings_no_other_along(checks, cli):
    Path("r.toml").write_text(CHECKS.format("secret.py"))
    outcome = cli("kit", "--rubric", "r.toml")
    assert (outcome.status, "file of its own" in outcome.err, Path("kit").exists()) == (2, True, False)


def test_new_says_why_a_folder_did_not_give_a_table(cli):
    make_tree(Path("data"), {"exam.csv": "student,score\nmade-up,1\nmade-up too,2\n"})
    write(Path("solution.ipynb"), ["import pandas as pd\npd.read_csv('data/exam.csv').score.mean()"])
    refused = cli("new", "task", "--reference", "solution.ipynb", "--data", "data")
    assert "may list students" in refused.err
    assert "--data data/exam.csv" in refused.err
