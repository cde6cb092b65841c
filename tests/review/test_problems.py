"""What the pages say about bad input."""

import ast
import errno
import pickle
import re
import sqlite3
from pathlib import Path

import pytest

from grader.api import grade_class
from grader.authoring.new_rubric import Choices, write_rubric
from grader.errors import GraderError, Message, UsageError, with_text
from grader.execution import executors
from grader.gradebook.decisions.decisions_file import parse_decisions
from grader.intake import scanner, tables
from grader.intake.collect import collect
from grader.lms.roster import read_roster
from grader.pipeline.notebook.answer_key import load_key
from grader.resources import PACKAGE
from grader.review.problems import worded_problem
from grader.rubric.datasets import read_dataset
from grader.rubric.loading import load_rubric, read_rubric_file
from grader.rubric.schema import DataTable
from grader.words import Words
from tests.notebooks import CORRECT, IMPORTS, markdown, write
from tests.reporting.test_words import messages

LOCALES = PACKAGE / "review" / "locales"
EN, JA = Words("en", LOCALES), Words("ja", LOCALES)
KANA = re.compile("[ぁ-ん]")
OPTION = re.compile(r"--[a-z]|`grader |grader (?:grade|new|validate|review)\b")
IRIS = [IMPORTS, "from sklearn.datasets import load_iris\nX, y = load_iris(return_X_y=True)"]
SALES = "id,amount\n" + "".join(f"{row},{row * 37 % 101}\n" for row in range(40))
PREDICTS = [
    markdown("## Question 1\nSave your predictions as out.csv."),
    "import pandas as pd\ndf = pd.read_csv('sales.csv')\n"
    "df.assign(big=(df.amount > 50) * 1)[['id', 'big']].to_csv('out.csv', index=False)",
    markdown("## Question 2"),
    "import math",
]
LABELS = "id,big\n" + "".join(f"{row},{int(row * 37 % 101 > 60)}\n" for row in range(40))


def wordings(lang):
    return {name.removeprefix("problem."): used for name, used in messages(lang).items() if name.startswith("problem.")}


def messages_in_the_source():
    for path in PACKAGE.rglob("*.py"):
        text = path.read_text("utf-8")
        if re.search(r"from grader.errors import (\([^)]*|.*)\bMessage\b", text):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message":
                    yield ast.literal_eval(node.args[1]), {keyword.arg for keyword in node.keywords}


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_message_has_a_wording_that_its_details_fill_in(lang):
    known, used = wordings(lang), list(messages_in_the_source())
    assert len(used) > 80
    assert [name for name, details in used if name not in known or not known[name] <= details] == []


@pytest.mark.parametrize("words", [EN, JA], ids=["en", "ja"])
def test_every_wording_is_one_line_and_names_no_option(words):
    assert not OPTION.search((LOCALES / words.lang / "problems.ftl").read_text("utf-8"))
    for name, variables in wordings(words.lang).items():
        said = words.say(f"problem.{name}", **dict.fromkeys(variables, "x"))
        assert said
        assert not re.search("\n|保留", said), name


def assert_worded(problem, name, *facts):
    message = problem if isinstance(problem, str) else problem.args[0]
    assert message.problem == name
    english, japanese = worded_problem(problem, EN), worded_problem(problem, JA)
    assert KANA.search(japanese)
    assert not KANA.search(english)
    for said in (english, japanese):
        assert [fact for fact in facts if fact not in said] == []
        assert not OPTION.search(said)
        assert not re.search(r"(?<![\w/:])/\w+/", said), "it names a path"


def refusal(function, *arguments, kind=UsageError):
    with pytest.raises(kind) as caught:
        function(*arguments)
    return caught.value


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("content", "name", "fact"),
    [
        ("a,b\n1,2\n", "roster-no-header", "Student ID"),
        ("Student ID,Name\n", "roster-empty", ""),
        ("Student ID,Name\nA1,Ann\nA1,Bob\n", "roster-id-twice", "A1"),
        ("Student ID,Name\nA1,Ann\n,Bob\n", "roster-no-id", "Bob"),
        ("Student ID,Name\nA1,Renée\n".encode("cp1252"), "roster-encoding", "UTF-8"),
        ('Student ID,Name\nA1,"Ann\n', "sheet-invalid-csv", "CSV"),
        (b"PK\x03\x04cut", "sheet-not-xlsx", ".xlsx"),
        (b"\xd0\xcf\x11\xe0locked", "sheet-protected", ".xlsx"),
    ],
)
def test_a_bad_roster(saved, content, name, fact):
    assert_worded(refusal(read_roster, saved("class.csv", content)), name, "class.csv", fact)


def test_a_sheet_error_has_the_export_pages_wording(saved):
    error = refusal(read_roster, saved("class.csv", "ID,Name\nTeilnehmer/in1,Ann\n"))
    assert worded_problem(error, JA) == JA.say("sheet-problem.language")


def test_a_bad_download(saved, tmp_path, monkeypatch):
    def taken_in(content):
        return refusal(collect, [saved("week.zip", content)], scanner.Scanner(tmp_path), "week", None, lambda _: False)

    empty = b"PK\x05\x06" + bytes(18)
    assert_worded(taken_in(b"PK\x03\x04cut"), "download-damaged", "week.zip")
    assert_worded(taken_in(empty), "download-empty", "week.zip")
    monkeypatch.setattr(scanner, "MOST_ARCHIVE_FILES", -1)
    assert_worded(taken_in(empty), "download-too-large", "week.zip", "4096")


def test_bad_data_is_named_although_tables_are_known_by_their_content(saved, monkeypatch):
    assert_worded(refusal(tables.read_table, saved("a.csv", 'x,y\n1,"2\n')), "sheet-invalid-csv", "a.csv")
    assert_worded(refusal(tables.read_table, saved("a.xlsx", b"PK\x03\x04cut")), "sheet-not-xlsx", "a.xlsx")
    path = saved("sales.csv", SALES)
    error = refusal(read_dataset, DataTable(file=path, target="Survived"), path, kind=ValueError)
    assert_worded(error, "table-unfit", "sales.csv", "Survived")
    assert "列「Survived」がありません" in worded_problem(error, JA)
    monkeypatch.setattr(tables, "LARGEST_TABLE_MB", 0)
    assert_worded(refusal(tables.require_within_limits, path), "table-too-large", "sales.csv")


@pytest.mark.parametrize(
    ("content", "name", "fact"),
    [
        ("format = 1\n\ntitle = “A”\n", "toml-syntax", " 3 "),
        ("format = 1\ntitle = [", "toml-syntax", " 2 "),
        ('format = 1\nextends = "chapter11"\ncolour = 1\n', "toml-key", "colour"),
        ('format = 1\nextends = "chapter11"\npass_mark = 500\n', "toml-invalid", "100"),
    ],
)
def test_a_bad_rubric(saved, content, name, fact):
    assert_worded(refusal(read_rubric_file, saved("rubric.toml", content)), name, "rubric.toml", fact)


@pytest.mark.parametrize(
    ("content", "name", "facts"),
    [
        ("[students.A1]\npoints = { tree = 50 }", "decision-too-many-points", ["A1", "tree", "50", "40"]),
        ("[everyone]\npoints = { plot = 5 }", "decision-no-criterion", ["plot"]),
        ("[students.A1]\ncomments = { plot = 'Good.' }", "decision-no-criterion", ["A1", "plot"]),
        ("[students.A1]\n[students.a1]", "decision-twice", ["a1"]),
        ("[students.A1]\nexcused = 'soon'", "toml-key", ["students.A1.excused"]),
    ],
)
def test_bad_decisions(tmp_path, content, name, facts):
    error = refusal(parse_decisions, f"format = 1\n{content}".encode(), tmp_path / "decisions.toml", {"tree": 40})
    assert_worded(error, name, *facts)


def test_a_computer_without_a_sandbox(monkeypatch):
    monkeypatch.setattr(executors, "why_unavailable", lambda: "Set TMPDIR to a folder such as /var/tmp/.")
    assert_worded(refusal(executors.require_confinement), "no-sandbox")


def test_a_full_disk_is_found_behind_another_error():
    database = sqlite3.OperationalError("database or disk is full")
    database.sqlite_errorname = "SQLITE_FULL"
    for cause in (OSError(errno.ENOSPC, "No space left on device", "/some/where"), database):
        error = GraderError("It could not be written.")
        error.__cause__ = cause
        assert worded_problem(error, JA) == worded_problem(cause, JA) == JA.say("problem.full-disk")


def test_what_has_no_wording_stays_english():
    for problem in ("Plain.", UsageError("Plain."), Message("Plain."), Message("Plain.", "no-such-id")):
        assert worded_problem(problem, JA) == "Plain."
    assert with_text(UsageError("Plain."), "Here: Plain.") == "Here: Plain."


def test_a_message_survives_a_prefix_and_pickling():
    error = UsageError(with_text(Message("Gone.", "file-missing", file=Path("/a/b/c.csv")), "Here: Gone."))
    assert str(error) == "Here: Gone."
    assert_worded(pickle.loads(pickle.dumps(error)), "file-missing", "c.csv")


@pytest.fixture
def new(tmp_path, executor):
    def make(cells, data=(), free=(), progress=lambda step: None, **options):
        solution = cells if isinstance(cells, Path) else write(tmp_path / "mine" / "solution.ipynb", cells)
        return write_rubric(tmp_path / "task", solution, Choices(data, free, {}, **options), executor, progress)

    return make


@pytest.mark.parametrize(
    ("cells", "options", "name", "fact"),
    [
        (["x = 1", "print(x / 0)"], {}, "solution-cell-fails", "ZeroDivisionError"),
        (["import pandas as pd\nprint(pd.read_csv('/content/sales.csv').mean())"], {}, "solution-needs-file", "sales"),
        (["import not_installed\nprint(not_installed.x)"], {}, "solution-needs-package", "not_installed"),
        (["x = 1"], {}, "solution-nothing-to-check", "solution.ipynb"),
        (["x = 1"], {"free": ["q9:model"]}, "free-no-question", "q9"),
        (["x = 1"], {"pass_score": "high"}, "pass-score-invalid", "rmse"),
        (["x = 1"], {"pass_score": "accuracy=0.7"}, "pass-score-needs-truth", ""),
    ],
)
def test_a_solution_that_gives_no_rubric(new, cells, options, name, fact):
    assert_worded(refusal(lambda: new(cells, **options)), name, fact)


def test_a_solution_that_is_no_notebook(new, saved):
    assert_worded(refusal(new, saved("solution.ipynb", "%PDF-1.7")), "solution-unreadable", "solution.ipynb", "PDF")


def test_a_solution_that_fails_its_own_rubric(new):
    fit = "A, B, a, b = train_test_split(X, y, random_state=0)\nt = DecisionTreeClassifier().fit(A, a)"
    error = refusal(new, [*IRIS, fit, "print(t.score(B, b))", "print(undefined)"])
    assert_worded(error, "solution-fails-rubric", " 5", "undefined")


@pytest.mark.parametrize(
    ("labels", "pass_score", "name"),
    [
        (LABELS, "accuracy=1", "pass-score-not-reached"),
        (LABELS.replace("big", "large"), None, "truth-columns"),
        (LABELS.replace("\n7,", "\n77,"), None, "truth-lacks-rows"),
    ],
    ids=["score", "columns", "rows"],
)
def test_hidden_labels_that_do_not_fit(new, saved, labels, pass_score, name):
    data, truth = [saved("sales.csv", SALES)], saved("labels.csv", labels)
    assert_worded(refusal(lambda: new(PREDICTS, data, truth=truth, pass_score=pass_score)), name, "out.csv")


def test_the_steps_and_the_account_of_a_new_rubric(new, saved, executor):
    steps, truth = [], saved("labels.csv", LABELS)
    path, account = new(PREDICTS, [saved("sales.csv", SALES)], (), steps.append, truth=truth, pass_score="accuracy=0.1")
    lines = [*steps, *(line for line in account if isinstance(line, Message))]
    names = ["step-running", "step-grading", "account-hidden-labels-too-easy", "account-not-checked"]
    for line, name in zip(lines, [*names, "account-not-checked-question"], strict=True):
        assert_worded(line, name)
    assert lines[-1] == "  - Question 2: it shows and makes nothing."

    assert_worded(refusal(load_key, load_rubric(path), {}, executor), "solution-fails-now", "Question 1", "sales.csv")
    (path.parent / "truth" / "labels.csv").write_text(LABELS + "1,0\n")
    error = refusal(load_key, load_rubric(path), {"sales.csv": SALES.encode()}, executor)
    assert_worded(error, "truth-id-twice", "labels.csv")


def test_the_guards_of_a_class(cli, saved):
    for week, cells in (("11", CORRECT), ("12", ["x = 1"])):
        for student in ("S1001", "S1002"):
            write(Path(f"week{week}/{student}/chapter{week}.ipynb"), cells)
    grade_class("week11", rubric="chapter11")
    other = saved("other.toml", 'format = 1\nextends = "chapter11"\nname = "chapter12"\n')
    error = refusal(lambda: grade_class(rubric=other))
    assert_worded(error, "another-assignment")
    assert "回や章の番号" in worded_problem(error, JA)

    questions = []
    grade_class("week12", yes=lambda question: questions.append(question) or True)
    named, lowered = questions
    assert_worded(named, "warning-named-otherwise", "chapter11")
    assert_worded(lowered, "warning-lowered", "S1001: 100 → ")
