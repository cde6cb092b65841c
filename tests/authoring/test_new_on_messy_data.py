"""`grader new` on solutions as instructors write them. The tables are made up."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from grader.authoring import new_rubric
from grader.authoring.data_tables import described
from grader.intake.columns import Column
from grader.rubric.schema import ColumnTable
from tests.authoring.test_new import checked, created, result_of
from tests.authoring.test_new_for_any_model import IMPORTS, SPLIT
from tests.execution.test_learners_data import NUMBERED, showing
from tests.notebooks import Saved, write

READ = "df = pd.read_csv('homes.csv')"
XY = "X, y = pd.get_dummies(df.drop(columns=['moved', 'rating'])), df.moved"
FIT = "model = naive_bayes.GaussianNB().fit(A, a)\nprint('accuracy', model.score(B, b))"
WINE = "X, y = datasets.load_wine(return_X_y=True)"


def homes():
    random, size = np.random.default_rng(0), 160
    table = pd.DataFrame({"age": random.integers(20, 70, size), "rent": random.uniform(30, 150, size).round(1)})
    table["kids"], table["rating"] = random.integers(0, 3, size), random.integers(3, 9, size)
    return table.assign(moved=np.where(table.age + random.normal(0, 10, size) < 40, "yes", "no"))


def with_cells(column, value, rows=(3, 20, 41, 77, 90, 133)):
    table = homes().astype(object)
    table.loc[list(rows), column] = value
    return table


def made(cli, table, cells, *options, **formatting):
    table.to_csv("homes.csv", index=False, **formatting)
    return tomllib.loads(created(cli, [IMPORTS, *cells], "--data", "homes.csv", *options))


def refusal(cli, cells, *options):
    outcome = cli("new", "task", "--reference", write(Path("mine/solution.ipynb"), [IMPORTS, *cells]), *options)
    assert (outcome.status, Path("task").exists()) == (2, False)
    return outcome.err


NUMBERS = "df.rent = pd.to_numeric(df.rent, errors='coerce')\n"
# The table, how the solution cleans it, and how a student does.
MESSY = {
    "three-or-more": (with_cells("kids", "3+"), "df.kids = df.kids.str[0].astype(int)", ""),
    "question-mark": (with_cells("rent", "?"), f"{NUMBERS}df = df.dropna()", f"{NUMBERS}df = df.fillna(55)"),
    "filled": (with_cells("rent", None), "df = df.fillna({'rent': df.rent.median()})", "df = df.ffill()"),
    "rows-dropped": (homes(), "df = df[df.rent < 120].reset_index(drop=True)", ""),
    "no-target": (with_cells("moved", None), "df = df.dropna()", "df = df.dropna().reset_index(drop=True)"),
    "replaced": (with_cells("age", 999, [5]), "df.age = df.age.replace(999, 41)", "df.age = df.age.replace(999, 30)"),
    "amounts": (
        homes().assign(rent=lambda table: (table.rent * 100).map("${:,.0f}".format)),
        "df.rent = df.rent.str.replace('[$,]', '', regex=True).astype(float)",
        "df.rent = df.rent.str[1:].str.replace(',', '').astype(int) / 1000",
    ),
    "two-spellings": (
        with_cells("moved", "Yes"), "df.moved = df.moved.str.lower()", "df.moved = df.moved.str.upper() == 'YES'",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", MESSY)
def test_the_rubric_keeps_the_instructors_file(cli, name):
    table, cleaning, otherwise = MESSY[name]
    rubric = made(cli, table, [f"{READ}\n{cleaning}\n{XY}\n{SPLIT}", FIT])
    assert Path("task", rubric["data"]["file"]).read_bytes() == Path("homes.csv").read_bytes()
    student = result_of(cli, "task", [IMPORTS, READ, otherwise, XY, SPLIT.replace("=0", "=7"), FIT])
    assert (student["score"], student["findings"]) == (100, [])


@pytest.mark.parametrize(
    ("target", "key", "value"),
    [
        ("df.rating >= 7", "thresholds", [7]),
        ("pd.cut(df.rating, [0, 4, 6, 9], labels=['low', 'mid', 'high'])", "thresholds", [5, 7]),
        ("df.rating % 2", "classes", {"0": ["4", "6", "8"], "1": ["3", "5", "7"]}),
    ],
)
def test_classes_that_are_made_from_a_column(cli, target, key, value):
    cells = [READ, f"X, y = df[['age', 'rent', 'kids']], {target}", SPLIT, FIT]
    data = made(cli, homes(), cells)["data"]
    assert (data["file"], data["target"], data[key]) == ("homes.csv", "rating", value)
    assert checked(cli, "task", [IMPORTS, *cells[:2], SPLIT.replace("=0", "=7"), FIT]) == (100, [])


def test_mistakes_with_classes_that_are_made_from_a_column(cli):
    made(cli, homes(), [READ, "X, y = df[['age', 'rent']], df.rating >= 7", SPLIT, FIT])
    leak = "X, y = df[['age', 'rent', 'rating']], df.rating >= 7"
    assert checked(cli, "task", [IMPORTS, READ, leak, SPLIT, FIT]) == (35, ["target-leak"])
    for target in ("df.rating > 7", "df.rating >= 5", "df.rating"):
        result = result_of(cli, "task", [IMPORTS, READ, f"X, y = df[['age', 'rent']], {target}", SPLIT, FIT])
        [found] = result["findings"]
        assert (found["code"], found["cell"], found["pending"]) == ("wrong-target", 3, 65)


def test_a_score_on_rows_outside_the_table_where_classes_are_made_from_a_column(cli):
    cells = [READ, "X, y = df[['age', 'rent']], df.rating >= 7", SPLIT, FIT]
    made(cli, homes(), cells)
    elsewhere = "print('accuracy', model.score(X[:110] + 0.123, y[:110]))"
    assert result_of(cli, "task", [IMPORTS, *cells, elsewhere])["status"] == "graded"


def test_a_target_with_a_currency_sign(cli):
    target = "y = df.rent.str.replace('[$,]', '', regex=True).astype(float)"
    data = made(cli, MESSY["amounts"][0], [READ, target, "KernelRidge().fit(df[['age', 'kids']], y)"])["data"]
    assert (data["file"], data["target"], data["columns"]["rent"]) == ("homes.csv", "rent", {"remove": ["$", ","]})


@pytest.mark.parametrize("seed", [0, 1])
def test_a_student_may_join_the_training_and_test_files(cli, seed):
    homes()[100:].to_csv("test.csv", index=False)
    parts = "A, a, B, b = df[['age', 'rent']], df.moved, test[['age', 'rent']], test.moved"
    made(cli, homes()[:100], [READ, "test = pd.read_csv('test.csv')", parts, FIT], "--data", "test.csv")
    joined = "df = pd.concat([pd.read_csv('homes.csv'), pd.read_csv('test.csv')], ignore_index=True)"
    assert checked(cli, "task", [IMPORTS, joined, XY, SPLIT.replace("=0", f"={seed}"), FIT]) == (100, [])


def test_rows_that_smote_made_up_are_no_slips(cli):
    smote = "from imblearn.over_sampling import SMOTE\nA, a = SMOTE(random_state=0).fit_resample(A, a)"
    assert made(cli, homes(), [READ, XY, SPLIT, smote, FIT])["data"]["file"] == "homes.csv"
    result = result_of(cli, "task", [IMPORTS, READ, XY, SPLIT.replace("=0", "=7"), smote, FIT])
    assert (result["score"], result["needs_review"]) == (100, False)


def test_a_report_with_classes_of_one_letter_is_no_doubt(cli):
    made(cli, homes().assign(moved=lambda table: table.moved.str[0].str.upper()), [READ, XY, SPLIT, FIT])
    result = result_of(
        cli, "task", [IMPORTS, READ, XY, SPLIT, FIT, "print(classification_report(b, model.predict(B)))"]
    )
    assert result["findings"] == []


def test_a_loaders_class_codes_are_given_as_the_words_that_a_student_had(cli):
    created(cli, [IMPORTS, "X, y = datasets.load_iris(return_X_y=True)", SPLIT, FIT])
    read = showing("t = pd.read_csv('Iris.csv')\nt.head()", NUMBERED)
    assert checked(cli, "task", [IMPORTS, read, "X, y = t.iloc[:, 1:5], t.Species.str[5:]", SPLIT, FIT]) == (100, [])


def test_a_file_without_a_header_is_kept_as_pandas_read_it(cli):
    read = f"df = pd.read_csv('homes.csv', sep=' ', names={list(homes())})"
    table = with_cells("rent", "?")
    rubric = made(cli, table, [f"{read}\n{NUMBERS}df = df.dropna()\n{XY}", SPLIT, FIT], sep=" ", header=False)
    assert Path("task", rubric["data"]["file"]).read_text() == table.to_csv(index=False, lineterminator="\n")


def test_files_that_are_only_joined_are_one_raw_table(cli):
    homes()[100:].to_csv("more.csv", index=False)
    cells = ["df = pd.concat([pd.read_csv('homes.csv'), pd.read_csv('more.csv')], ignore_index=True)", XY, SPLIT, FIT]
    rubric = made(cli, homes()[:100], cells, "--data", "more.csv")
    assert pd.read_csv(Path("task", rubric["data"]["file"])).equals(homes())


def test_a_typed_table_is_kept_with_its_gaps(cli):
    typed = f"df = pd.DataFrame({with_cells('rent', None).to_dict('list')})\ndf = df.fillna(50)"
    created(cli, [IMPORTS, f"{typed}\n{XY}\n{SPLIT}\n{FIT}"])
    assert pd.read_csv("task/data.csv").rent.isna().sum() == 6


def test_a_loaders_table_is_kept_whole(cli):
    created(cli, [IMPORTS, "A, B, a, b = train_test_split(*datasets.load_wine(return_X_y=True))", FIT])
    assert pd.read_csv("task/data.csv").shape == (178, 14)


def test_a_fetched_table_is_taken_from_a_data_folder(cli):
    Path("data").mkdir()
    homes().to_csv("data/Homes.csv", index=False)
    homes().to_csv("data/answers.csv", index=False)
    created(cli, [IMPORTS, "df = datasets.fetch_openml('homes').frame", XY, SPLIT, FIT], "--data", "data")
    assert [path.name for path in Path("task").glob("*.csv")] == ["Homes.csv"]


REFUSALS = {
    "download": (["X, y = datasets.fetch_covtype(return_X_y=True)", SPLIT, FIT], "--data covtype.csv"),
    "url": (["df = pd.read_csv('https://data.invalid/a.csv')", XY, SPLIT, FIT], "--data a.csv"),
    "size": (["naive_bayes.GaussianNB().fit(np.random.rand(500_002, 1), [0, 1] * 250_001)"], "500,002 rows"),
    "error": ([READ, XY, SPLIT, "oops", FIT], "NameError"),
    "error-in-the-way": ([READ, XY.replace("df.moved", "df.move"), SPLIT, FIT], "Cell 3"),
    "leak": ([READ, XY, "X['answer'] = y == 'yes'", SPLIT, FIT], "target among its features"),
}  # fmt: skip


@pytest.mark.parametrize("name", REFUSALS)
def test_the_real_cause_is_named_and_nothing_is_written(cli, name):
    homes().to_csv("homes.csv", index=False)
    cells, cause = REFUSALS[name]
    assert cause in refusal(cli, cells, "--data", "homes.csv")


@pytest.mark.parametrize("target", ["df[['rent', 'rating']]", "df.rent / df.rating"])
def test_a_target_that_is_no_column_of_the_table_is_graded_by_its_steps(cli, target):
    homes().to_csv("homes.csv", index=False)
    cells = [IMPORTS, READ, f"KernelRidge().fit(df[['age', 'kids']], {target})"]
    assert "[data]" not in created(cli, cells, "--data", "homes.csv")
    assert (checked(cli, "task", cells), checked(cli, "task", cells[:2])) == ((100, []), (0, ["answer-missing"]))


def test_a_part_of_a_file_that_numpy_read_is_not_taken_for_the_table(cli):
    np.savetxt("raw.txt", homes()[["age", "rent"]])
    cells = ["raw = np.loadtxt('raw.txt')\nraw = raw[raw[:, 0] < 50]", "KernelRidge().fit(raw[:, :1], raw[:, 1])"]
    created(cli, [IMPORTS, *cells], "--data", "raw.txt")
    assert len(pd.read_csv("task/table-as-read.csv")) == 160


def test_a_table_that_the_solution_never_names_is_not_downloaded_into_the_rubric(cli):
    Path("data").mkdir()
    homes().to_csv("data/answers.csv", index=False)
    created(
        cli, [IMPORTS, "import gdown\ngdown.download(id='1', output='more.csv')", WINE, SPLIT, FIT], "--data", "data"
    )
    assert [path.name for path in Path("task").glob("*.csv")] == ["data.csv"]


def test_a_large_prediction_is_no_reason_to_refuse(cli):
    assert "178 rows" in created(cli, [IMPORTS, WINE, SPLIT, FIT, "grid = model.predict(np.zeros((40_000, 13)))"])


def test_a_timeout_is_named_with_its_option(cli):
    assert "--cell-timeout" in refusal(cli, [WINE, SPLIT, f"while True: pass\n{FIT}"], "--cell-timeout", 1)


def test_the_limits_come_from_the_options_or_the_solutions_time(cli):
    assert tomllib.loads(created(cli, [IMPORTS, WINE, SPLIT, FIT], "--cell-timeout", 45))["limits"] == {
        "cell_seconds": 45
    }
    assert new_rubric._time_limits([1, 4]) == {}
    assert new_rubric._time_limits([1, 20]) == {"cell_seconds": 300, "notebook_seconds": 900}
    assert new_rubric._time_limits([100, 200]) == {"cell_seconds": 1020, "notebook_seconds": 1500}


def test_a_slow_solution_sets_the_rubrics_limits(cli, monkeypatch):
    monkeypatch.setattr(new_rubric, "CELL_SECONDS", 1)
    slow = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 0.4: pass"
    assert tomllib.loads(created(cli, [IMPORTS, WINE, SPLIT, slow, FIT]))["limits"]["cell_seconds"] == 300


@pytest.mark.parametrize("model", ["tree.DecisionTreeClassifier(random_state=0)", "naive_bayes.GaussianNB()"])
@pytest.mark.parametrize("options", [(), ("--free", "model")])
def test_a_model_that_is_only_cross_validated(cli, model, options):
    cells = [IMPORTS, WINE, f"print('accuracy', cross_val_score({model}, X, y).mean())"]
    created(cli, cells, *options)
    assert checked(cli, "task", cells) == (100, [])


def test_a_lesser_fault_of_the_solution_is_waived_in_the_open(cli):
    cells = [IMPORTS, WINE, SPLIT, FIT, "print(confusion_matrix(model.predict(B), b))"]
    cells[3] = cells[3].replace("naive_bayes.GaussianNB()", "svm.SVC()")
    outcome = cli("new", "task", "--reference", write(Path("mine/solution.ipynb"), cells))
    assert "metric-arguments-swapped, in cell 5" in outcome.out
    assert cli("validate", "task").status == 0


@pytest.mark.parametrize(("argument", "positive"), [("pos_label='no'", "no"), ("pos_label='yes'", "yes")])
def test_the_positive_class_is_the_solutions(cli, argument, positive):
    cells = [READ, XY, SPLIT, FIT, f"print('recall', recall_score(b, model.predict(B), {argument}))"]
    assert made(cli, homes(), cells)["data"]["positive"] == positive


def test_free_model_accepts_any_one_model(cli):
    start, other = [IMPORTS, WINE, SPLIT], FIT.replace("naive_bayes.GaussianNB()", "{}")
    created(cli, [*start, FIT, other.format("svm.SVC()")], "--free", "model", "--free", "seed")
    assert checked(cli, "task", [*start, other.format("ensemble.BaggingClassifier()")]) == (100, [])
    assert checked(cli, "task", [*start, Saved("print('accuracy', 0.9)")])[0] == 10


@pytest.mark.parametrize(("options", "outcome"), [((), ["wrong-features"]), (("--free", "columns"), [])])
def test_free_columns_accepts_any_columns(cli, options, outcome):
    fit = "cluster.KMeans(3, n_init=1, random_state=0).fit(X[:, {}])"
    created(cli, [IMPORTS, WINE, fit.format(":2")], *options)
    assert [one["code"] for one in result_of(cli, "task", [IMPORTS, WINE, fit.format("2:5")])["findings"]] == outcome


@pytest.mark.parametrize(("form", "remove"), [("{:.1E}", ()), ("{:,} m2", ("m2", ",")), ("¥{}", ("¥",)), ("ID{}", ())])
def test_what_stands_around_a_columns_numbers(form, remove):
    table = described({"size": Column.of([form.format(number) for number in range(1000, 9000, 200)])}, None)
    assert table.columns.get("size", ColumnTable()).remove == remove
