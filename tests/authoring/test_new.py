import json
import tomllib
from pathlib import Path

import pytest

from tests.notebooks import CORRECT, IMPORTS, Saved, write

FIT = """\
A, B, a, b = train_test_split(X, y, random_state=0)
t = DecisionTreeClassifier(max_depth=3, random_state=0).fit(A, a)
print("accuracy", t.score(B, b))
print(export_text(t))"""


def result_of(cli, rubric, cells):
    return json.loads(cli("check", write(Path("s/s.ipynb"), cells), "--rubric", rubric, "--format", "json").out)


def checked(cli, rubric, cells):
    result = result_of(cli, rubric, cells)
    return result["score"], [finding["code"] for finding in result["findings"] if finding["points"]]


def created(cli, cells, *options):
    outcome = cli("new", "task", "--reference", write(Path("mine/solution.ipynb"), cells), *options)
    assert outcome.status == 0, outcome.out + outcome.err
    return Path("task/rubric.toml").read_text("utf-8")


@pytest.mark.parametrize(("name", "rows"), [("iris", 150), ("breast_cancer", 569)])
@pytest.mark.parametrize(
    "load",
    [
        "d = load_{}(); X, y = d.data, d.target",
        "X, y = load_{}(return_X_y=True)",
        "f = load_{}(as_frame=True).frame; X, y = f.drop(columns='target'), f.target",
    ],
    ids=["bunch", "arrays", "frame"],
)
def test_a_rubric_for_another_data_set(cli, name, rows, load):
    start = [IMPORTS, "from sklearn.datasets import *", load.format(name)]
    rubric = created(cli, [*start, FIT])
    assert f"# {rows} rows" in rubric
    assert "# settings = { max_depth = 3 }" in rubric
    assert '\nmetrics = ["accuracy"]' in rubric
    assert checked(cli, "task", [*start, FIT]) == (100, [])
    assert checked(cli, "task", [*start, "X = scale(X)", FIT.replace("=0", "=5")]) == (100, [])
    assert checked(cli, "task", [*start, "X = np.column_stack([X, y])", FIT]) == (43, ["target-leak"])


def test_three_classes_in_a_report(cli):
    start = [IMPORTS, "from sklearn.datasets import *\nd = load_iris(); X, y = d.data, d.target", FIT]
    created(cli, start)
    report = "print(classification_report(b, t.predict(B)), confusion_matrix(b, t.predict(B)))"
    cli("grade", write(Path("class/a.ipynb"), [*start, report]), "--rubric", "task", "--lang", "en")
    page = Path("grading/reports/a.html").read_text("utf-8")
    assert ("Actually virginica" in page, "petal width (cm)" in page, "Full marks" in page) == (True, True, True)


@pytest.mark.parametrize("options", ["return_X_y=True", "return_X_y=True, as_frame=True"])
def test_a_test_on_a_class_that_was_never_learnt_is_pointed_out(cli, options):
    start = [IMPORTS, f"from sklearn.datasets import *\nX, y = load_iris({options})"]
    created(cli, [IMPORTS, "from sklearn.datasets import *\nd = load_iris(); X, y = d.data, d.target", FIT])

    def findings(dividing):
        result = result_of(cli, "task", [*start, dividing, FIT.partition("\n")[2]])
        assert result["score"] == 100
        return [(one["code"], one["cell"], one["message"]) for one in result["findings"] if one["code"][:5] == "class"]

    [(code, cell, message)] = findings("A, B, a, b = X[:100], X[100:], y[:100], y[100:]")
    assert (code, cell, "virginica" in message) == ("class-absent", 3, True)
    assert findings("A, B, a, b = train_test_split(X[:100], y[:100], random_state=0)") == []


def test_the_raw_table_is_kept_with_its_words(cli):
    rubric = tomllib.loads(created(cli, CORRECT))
    assert (rubric["data"]["target"], list(rubric["data"]["columns"])) == (
        "生存結果",
        ["階級", "性別", "年齢", "乗船料金"],
    )
    assert "female" in Path("task/data.csv").read_text("utf-8")


def test_a_data_file_goes_into_the_rubric(cli, kaggle_data):
    cells = [IMPORTS, "d = pd.read_csv('train.csv'); X, y = pd.get_dummies(d[['Sex', 'Fare']]), d.Survived", FIT]
    data = tomllib.loads(created(cli, cells, "--data", kaggle_data / "train.csv"))["data"]
    assert (data["file"], data["columns"]["PassengerId"]["role"]) == ("train.csv", "identifier")
    assert checked(cli, "task", cells) == (100, [])


def test_what_the_solution_does_not_do_is_not_required(cli):
    cells = [Saved(cell, text=None) for cell in [*CORRECT[:-1], "t.score(X, y)"]]
    assert list(tomllib.loads(created(cli, cells))["criteria"]) == ["tree", "data", "metrics", "runs"]


def test_nothing_is_overwritten_and_a_solution_needs_a_model(cli):
    assert "fits no model" in cli("new", "task", "--reference", write(Path("a.ipynb"), ["1"])).err
    created(cli, CORRECT)
    assert "not empty" in cli("new", "task", "--reference", "mine/solution.ipynb").err


def test_validate_says_why_a_reference_falls_short(cli):
    created(cli, CORRECT)
    write(Path("task/reference/second.ipynb"), CORRECT[:-1])
    outcome = cli("validate", "task")
    assert (outcome.status, "second.ipynb: 80 / 100" in outcome.out, "never drawn" in outcome.out) == (2, True, True)


@pytest.mark.parametrize("held_out", [0.3, 0.8])
def test_the_solutions_split_can_be_required_by_removing_the_comment_signs(cli, held_out):
    load = [IMPORTS, "from sklearn.datasets import *\nX, y = load_iris(return_X_y=True)"]
    fit = "A, B, a, b = train_test_split(X, y, test_size={}, random_state=0)\nt = DecisionTreeClassifier().fit(A, a)"
    rubric = created(cli, [*load, fit.format(held_out)])
    assert checked(cli, "task", [*load, fit.format(held_out)]) == (100, [])
    Path("task/rubric.toml").write_text(rubric.replace("# held_out", "held_out").replace("# shuf", "shuf"), "utf-8")
    assert checked(cli, "task", [*load, fit.format(held_out)]) == (100, [])
    assert checked(cli, "task", [*load, fit.format(0.5)]) == (95, ["wrong-split"])


def test_only_the_scripts_that_the_solution_imports_go_into_the_rubric(cli):
    Path("mine").mkdir()
    for name in ("fit", "df", "metrics", "prepare", "tools"):
        Path(f"mine/{name}.py").write_text("")
    rubric = tomllib.loads(created(cli, [*CORRECT, "import os, prepare\nfrom tools import *"]))
    assert rubric["data"]["extra_files"] == ["prepare.py", "tools.py"]


def test_a_notebook_that_is_named_like_an_imported_module_stays_out_of_the_rubric(cli):
    write(Path("mine/tree.ipynb"), CORRECT)
    assert "tree.ipynb" not in created(cli, [*CORRECT, "from sklearn import tree"])
    assert not Path("task/tree.ipynb").exists()
