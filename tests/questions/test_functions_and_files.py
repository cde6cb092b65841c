"""Functions are called with unseen arguments, and files are scored on hidden labels."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.notebooks import CORRECT, IMPORTS, codes, finding, write
from tests.questions.course import START, outcome, points, question, shops

RMSE = "def rmse(a, b):\n    return np.sqrt(np.mean((a - b) ** 2))"
USED = "print(rmse(df.area.values, df.staff.values))"
ASKED = [*question("Write `rmse(a, b)`.", RMSE), *question("Use it.", USED, number=2)]
NEVER_CALLED = question("関数 sigmoid を作れ。", "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))")


@pytest.mark.parametrize(
    ("code", "earned", "words"),
    [
        ("rmse = lambda p, q: (sum((i - j) ** 2 for i, j in zip(p, q)) / len(p)) ** 0.5", 20, ""),
        (
            f"{RMSE}\n{USED}\nrmse = rmse(df.area, df.rent)\nprint = lambda *a: None\nrmse = lambda a, b: 0\n{RMSE}",
            20,
            "",
        ),
        ("def rmse(a, b):\n    return np.mean((a - b) ** 2)", 10, "It should return"),
        ("def rmse(a, b):\n    return np.mean(abs(a - b))", 10, "because of an earlier answer"),
        ("def rmse(a, b):\n    return np.sqrt(np.mean((df.area - df.staff) ** 2))", 10, "whatever it is given"),
        ("def rmse(a, b):\n    return np.sqrt(sum((a[i] - b[i]) ** 2 for i in range(240)) / 240)", 10, "IndexError"),
        ("def rmse(a, b):\n    print(np.sqrt(np.mean((a - b) ** 2)))", 10, "returns nothing"),
        ("from sklearn.metrics import root_mean_squared_error as rmse", 10, "defines no function"),
    ],
)
def test_a_function(graded, code, earned, words):
    result = graded(ASKED, [code, USED])
    assert (result.score, words in " ".join(one.message for one in result.findings)) == (earned, True)


def test_a_function_whose_name_is_then_given_to_its_result(graded):
    assert points(graded(ASKED, [RMSE, "rmse = rmse(df.area.values, df.staff.values)\nrmse"])) == {"q1": 10, "q2": 10}


FENCES = """\
def outliers(x, k=1.5):
    low, high = np.percentile(x, [25, 75])
    return int(((x < low - k * (high - low)) | (x > high + k * (high - low))).sum())"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("k", "factor", "right"), ("k *", "1.5 *", "wrong"), ("(x < low - k * (high - low)) | ", "", "wrong")],
)
def test_a_function_is_tried_at_both_ends_of_the_data_and_with_other_options(graded, old, new, expected):
    solution = question("Write `outliers(x, k=1.5)`.", FENCES, "n = outliers(df.area.values)")
    assert outcome(graded(solution, [FENCES.replace(old, new)])) == expected


def test_a_whole_number_option_is_tried_with_another_value(graded):
    code = "def large(x, limit=90):\n    return int((x > limit).sum())"
    solution = question("Write `large(x, limit=90)`.", code, "n = large(df.area)")
    assert outcome(graded(solution, [code.replace("> limit", "> 90")])) == "wrong"


def test_several_results_of_a_wrong_function_keep_their_points(graded):
    twice = "print(rmse(df.area, df.staff), rmse(df.area, df.sales))"
    solution = [*question("Write `rmse(a, b)`.", RMSE), *question("Use it twice.", twice, number=2)]
    assert points(graded(solution, [RMSE.replace("np.sqrt", ""), twice])) == {"q1": 0, "q2": 10}


def test_shares_still_add_up_to_one_when_a_function_is_tried(graded):
    solution = question(
        "Write `entropy(p)`.", "entropy = lambda p: -(p * np.log(p)).sum()\nh = entropy(np.r_[0.2, 0.8])"
    )
    own = "from scipy import stats\ndef entropy(p):\n    return round(stats.entropy(p), 3)"
    assert outcome(graded(solution, [own])) == "right"


def test_a_function_that_the_solution_never_calls(graded):
    assert outcome(graded(NEVER_CALLED, ["def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"])) == "right"
    assert outcome(graded(NEVER_CALLED, ["def sigmoid(z):\n    return 1 / (1 + np.exp(z))"])) == "wrong"


PREDICT = """\
new = pd.read_csv("new.csv")
model = linear_model.LinearRegression().fit(X, np.log1p(df.sales))
out = pd.DataFrame({"id": new.id, "sales": np.expm1(model.predict(new[X.columns]))})"""
SAVE = "out.to_csv('submission.csv', index=False)"
SLIPS = {
    "right": (f"{PREDICT}\nout = out[::-1]\n{SAVE}", ""),
    "better": (f"{PREDICT.replace('np.log1p', '').replace('np.expm1', '')}\n{SAVE}", ""),
    "index": (f"{PREDICT}\nout.to_csv('submission.csv')", "extra first column"),
    "columns": (f"{PREDICT}\nout.columns = ['Id', 'y']\n{SAVE}", "It needs id, sales"),
    "rows": (f"{PREDICT}\nout = out[:50]\n{SAVE}", "has 50 rows"),
    "logarithms": (f"{PREDICT.replace('np.expm1', '')}\n{SAVE}", "logarithms"),
    "order": (f"{PREDICT}\nout['sales'] = out.sort_values('id').sales.values\n{SAVE}", "beside the wrong ids"),
    "constant": (f"{PREDICT}\nout['sales'] = df.sales.mean()\n{SAVE}", "0.7 is needed"),
    "peeks": (f"out = pd.read_csv('truth.csv')\n{SAVE}", "truth.csv"),
    "none": (PREDICT, "does not write submission.csv"),
}
CONTEST = "new", "contest", "--reference", "solution.ipynb", "--data", "data", "--truth", "data/truth.csv"


@pytest.fixture
def contest(cli):
    """The hidden labels lie in the data folder, as they easily may."""
    Path("data").mkdir()
    new = shops(80, seed=1).sample(frac=1, random_state=0)
    shops().to_csv("data/shops.csv", index=False)
    new.drop(columns=["sales", "closed"]).to_csv("data/new.csv", index=False)
    new[["id", "sales"]].to_csv("data/truth.csv", index=False, encoding="utf-8-sig")
    write(Path("solution.ipynb"), [START, *question("Write submission.csv.", PREDICT, SAVE)])
    return new


def test_each_slip_in_a_file_is_named_and_the_class_is_ranked(cli, contest):
    assert cli(*CONTEST, "--pass-score", "r2=0.7").status == 0
    for name, (cell, _) in SLIPS.items():
        write(Path(f"class/{name}.ipynb"), [START, cell])
    cli("grade", "class", "--rubric", "contest", "--data", "data", "--lang", "en")
    for student in json.loads(Path("grading/results.json").read_text("utf-8"))["students"]:
        words, messages = SLIPS[student["student"]][1], " ".join(one["message"] for one in student["findings"])
        assert (student["score"], words in messages) == (0 if words else 10, True), student["student"]
    page = BeautifulSoup(Path("grading/index.html").read_text("utf-8"), "html.parser")
    assert [link.text for link in page.select(".ranking a")][:2] == ["better", "right"]


@pytest.mark.usefixtures("_with_trials")
def test_a_file_with_an_index_is_mended(cli, contest):
    cli(*CONTEST)
    notebook = write(Path("a.ipynb"), [START, SLIPS["index"][0]])
    assert SAVE in cli("check", notebook, "--rubric", "contest", "--data", "data").out


def test_the_hidden_labels_may_have_a_title(cli, contest):
    Path("data/truth.csv").write_text("Labels of week 9,\n,\n" + contest[["id", "sales"]].to_csv(index=False))
    assert "on the hidden labels" in cli(*CONTEST).out


def test_a_kit_holds_no_hidden_label(cli, contest):
    cli(*CONTEST)
    assert cli("kit", "--rubric", "contest").status == 0
    with zipfile.ZipFile(next(Path("kit").glob("*.whl"))) as wheel:
        packed = b"".join(wheel.read(name) for name in wheel.namelist() if "/rubrics/" in name)
    numbers = set(map(float, re.findall(rb"\d+\.\d+", packed)))
    assert numbers.isdisjoint(set(contest.sales) - {*shops().sales, *shops().area, *contest.area})
    assert "hidden labels" in cli("kit", "--rubric", "contest", "--data", "data/truth.csv", "--out", "other").err


@pytest.mark.parametrize(
    ("truth", "options", "words"),
    [
        ("key,value\n1,2\n", [], "needs the columns of submission.csv"),
        ("id,sales\n2000,1\n", [], "has no label for 79 rows"),
        ("id,sales\n2000,1\n2000,2\n", [], "more than once"),
        (None, ["--pass-score", "r2=0.9999"], "would not pass"),
        (None, ["--pass-score", "luck=1"], "METRIC=VALUE"),
        (None, ["--free", "q7:model"], "questions are: q1"),
    ],
)
def test_unusable_options_are_refused_and_nothing_is_written(cli, contest, truth, options, words):
    if truth:
        Path("data/truth.csv").write_text(truth)
    refused = cli(*CONTEST, *options)
    assert (refused.status, words in refused.err, Path("contest").exists()) == (2, True, False)


def test_chapter_14_remarks_on_the_form_of_a_submission(grade, kaggle_data):
    fit = (
        "d = pd.read_csv('train.csv')\nX = pd.get_dummies(d[['Sex']])\nt = DecisionTreeClassifier().fit(X, d.Survived)"
    )
    save = "pd.DataFrame({'PassengerId': range(418), 'Survived': 1}).to_csv('submission.csv'%s)"
    cells, data = [IMPORTS, fit, CORRECT[-1]], [kaggle_data / "train.csv"]
    with_an_index = grade([*cells, save % ""], "chapter14", data)
    assert (with_an_index.score, "index=False" in finding(with_an_index, "submission-file").hint) == (100, True)
    assert "submission-file" not in codes(grade([*cells, save % ", index=False"], "chapter14", data))
