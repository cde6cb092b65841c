"""What ran when the notebook was saved costs nothing if a library, a limit or the machine stops it here."""

import pytest

from grader.execution.job import Job, Limits, SavedRun
from grader.intake.notebook_file import parse_notebook
from tests.notebooks import (
    CORRECT,
    DRAW,
    FIT,
    FITTED,
    PREPARE,
    START,
    Saved,
    as_bytes,
    charged,
    codes,
    failing,
    finding,
    never_run,
    pending,
    silent,
)

NO_LONGER_ACCEPTED = "df.describe(datetime_is_numeric=True)"
SLOW = "sum(n for n in range(10**12))"


def uncounted(source, text=None):
    return Saved(source, text=text, was_run=False)


@pytest.mark.parametrize(
    ("cell", "call"),
    [
        (NO_LONGER_ACCEPTED, "df.describe()"),
        ("print(log_loss(y, t.predict_proba(X), eps=0.1))", "log_loss()"),
        ("df['年齢'].between(1, 9, inclusive=True)", "df['年齢'].between()"),
        ("np.array([[1], [1, 2]])", "np.array()"),
        ("from scipy import stats\nstats.mode(y)[0][0]", "stats.mode(y)[0][0]"),
        ("df['性別'].value_counts().reset_index()['index']", "reset_index()['index']"),
        ("def show():\n    return (df\n        .describe(datetime_is_numeric=True))\nshow()", "describe("),
        ("figure, axes, more = plt.subplots()", "plt.subplots()"),
        ("np.random.rand()\npd.Series([1, 2]).sample(3)", "sample()"),
    ],
)
def test_a_librarys_error_is_a_remark_that_names_the_call(grade, cell, call):
    result = grade([*FITTED, f"{cell}\n{DRAW}"])
    assert (result.score, result.needs_review, codes(result)) == (100, False, ["ran-on-colab"])
    assert call in result.findings[0].message
    assert charged(grade([*CORRECT, *never_run([cell])])) == ["cell-error"]


@pytest.mark.parametrize(
    "cell", ["print(oops)", "sizes = [1]\nsizes[len(df)]", "def f(a): pass\nf(df, 1)", "assert df.empty", "1 / 0"]
)
def test_an_error_of_the_notebooks_own_code_is_still_charged(grade, cell):
    assert charged(grade([*CORRECT, cell])) == ["cell-error"]


def test_a_librarys_error_in_a_timed_cell(grade):
    result = grade([*CORRECT, f"%%time\n{NO_LONGER_ACCEPTED}"])
    assert (result.score, result.needs_review, "describe()" in result.findings[0].message) == (100, False, True)


def test_a_librarys_error_waits_only_where_it_blocks_required_work(grade):
    result = grade([*START, PREPARE.replace("drop_first", "first_dropped"), FIT, DRAW])
    assert (result.score, pending(result), charged(result)) == (10, ["tree-unchecked"], [])


OLD_AND_NEW = {
    "statistics": ("df.corr().shape, df.mean().size, df.groupby('階級').mean().shape", "(4, 4), 4, (3, 3)"),
    "axis": ("df.drop('性別', 1).shape, pd.concat([df, df], 1).shape", "(20, 4), (20, 10)"),
    "append": ("len(df.append(df)), df.append({'年齢': 7}, ignore_index=True)['年齢'][20]", "40, 7"),
    "root": ("mean_squared_error([0, 0], [3, 3], squared=False)", "3"),
    "encoder": ("OneHotEncoder(sparse=False).fit_transform(df[['性別']]).tolist()[0]", "[0, 1]"),
    "setting": ("DecisionTreeClassifier(max_features='auto').max_features", "'sqrt'"),
    "folds": ("KFold(4, random_state=1).get_n_splits()", "4"),
    "names": ("OneHotEncoder().fit(df[['階級']]).get_feature_names(['階級'])", "['階級_1', '階級_2', '階級_3']"),
    "imputer": ("sklearn.preprocessing.Imputer(strategy='median').fit_transform([[1], [np.nan]]).sum()", "2"),
    "ix": ("df.ix[0, 3], df.ix[:2, '年齢'].sum(), df.ix[:, 1:3].shape", "22, 86, (20, 2)"),
    "numpy": ("np.int(2.5)", "2"),
    "seaborn": ("sns.scatterplot('年齢', '階級', data=df).get_ylabel()", "'階級'"),
}


@pytest.mark.parametrize("name", OLD_AND_NEW)
def test_a_dropped_call_works_as_it_did_if_it_ran_when_it_was_saved(grade, name):
    old, value = OLD_AND_NEW[name]
    cell = f"import seaborn as sns, sklearn.preprocessing\nif ({old}) == ({value}):\n    {FIT}"
    result = grade([*START, PREPARE, cell, DRAW])
    assert (result.score, result.needs_review, set(codes(result))) == (100, False, {"removed-api"})


@pytest.mark.parametrize(
    "cell",
    [
        *(f"df[['年齢']].{name}()" for name in ("kurt", "skew", "quantile", "cov")),
        "import pickle\npickle.dumps(make_scorer(mean_squared_error))  # squared=False is gone",
        "import importlib.util\nassert importlib.util.find_spec('kagglehub')",
    ],
)
def test_todays_calls_are_left_as_they_are(grade, cell):
    assert grade([*CORRECT, cell]).findings == []


def test_a_dropped_name_does_not_take_the_rest_of_its_import_with_it(grade):
    imports = "from sklearn.tree import Older, DecisionTreeClassifier as Tree"
    assert grade([*START, PREPARE, imports, "t = Tree().fit(X, y)", DRAW]).score == 100


def test_a_later_star_import_leaves_a_failed_one_excused(grade):
    result = grade([*CORRECT, "from helpers import *", "from math import *", "summarise(df)"])
    assert (result.score, codes(result)) == (100, ["missing-on-grader"])


def test_a_column_that_ix_sets_takes_the_type_of_its_values(grade):
    coded = "df.ix[:, 2] = LabelEncoder().fit_transform(df.ix[:, 2])\nassert df.dtypes.iloc[2] != object"
    result = grade([*START, coded, "X, y = df.iloc[:, 1:], df.iloc[:, 0]", FIT, DRAW])
    assert (result.score, result.needs_review, set(codes(result))) == (100, False, {"removed-api"})


def test_a_samplers_dropped_method_works(grade):
    pytest.importorskip("imblearn")
    result = grade([*CORRECT, "from imblearn.over_sampling import SMOTE\nSMOTE().fit_sample(X, y)[1].sum()"])
    assert (result.score, codes(result)) == (100, ["removed-api"])


def test_a_dropped_module_still_gives_its_members(grade):
    cells = ["from sklearn.externals.six import StringIO", "export_graphviz(t, StringIO())", DRAW]
    result = grade([*FITTED, *cells])
    assert (result.score, codes(result), result.findings[0].cell) == (100, ["removed-api"], 5)


def test_a_dropped_call_that_failed_on_colab_too_is_charged(grade):
    result = grade([*CORRECT, "df.drop('性別', 1)", failing("df.drop('性別', 1)", "TypeError")])
    assert (charged(result), finding(result, "cell-error").cell) == (["cell-error"], 7)


def test_a_librarys_error_is_not_taken_for_the_order_of_the_cells(grade):
    encode = Saved("df['性別'] = df['性別'] == 'male'", count=3)
    beside_the_work = [*START, Saved("df.to_numpy(float)", count=4), encode, PREPARE, FIT, DRAW]
    as_numbers = Saved("X, y = df.drop(columns='生存結果').astype(float), df['生存結果']", count=4)
    in_the_way = [*START, as_numbers, Saved(FIT, count=5), Saved(DRAW, count=6), encode]
    for result in map(grade, (beside_the_work, in_the_way)):
        assert (result.score, result.needs_review, codes(result)) == (100, False, ["ran-on-colab"])


def test_a_variable_that_is_made_further_down_is_still_out_of_order(grade):
    result = grade([*CORRECT, NO_LONGER_ACCEPTED, Saved("print(size)", count=8), Saved("size = 1", count=7)])
    assert (charged(result), finding(result, "out-of-order").cell) == (["out-of-order"], 7)


@pytest.mark.parametrize(
    "cells",
    [
        [f"found = []\ndef note():\n    found.append({NO_LONGER_ACCEPTED})", "note()", "found[0]"],
        [f"def note():\n    global found\n    found = {NO_LONGER_ACCEPTED}", "note()", "found"],
        [f"def note(into):\n    into['a'] = {NO_LONGER_ACCEPTED}", "found = {}\nnote(found)", "found['a']"],
        [f"for name in {NO_LONGER_ACCEPTED}: pass", "name"],
        [f"count = 0\ncount += len({NO_LONGER_ACCEPTED})", "def share(): return 1 / count", "share()"],
    ],
    ids=["list-in-a-function", "global", "argument", "loop", "read-in-a-function"],
)
def test_an_error_that_follows_from_an_excused_one_is_excused(grade, cells):
    result = grade([*CORRECT, *cells])
    assert (result.score, result.needs_review, codes(result)) == (100, False, ["ran-on-colab"])


def test_a_name_that_is_assigned_again_excuses_nothing(grade):
    cells = [f"for i in {NO_LONGER_ACCEPTED}: pass", "for i in [0]: 1 / i"]
    assert charged(grade([*CORRECT, *cells])) == ["cell-error"]


def test_a_mistake_on_values_that_an_excused_error_left_stale_is_not_charged(grade):
    drops_the_target = "X = pd.get_dummies(df)\nX = X.drop(columns='生存結果', older=True)\ny = df['生存結果']"
    result = grade([*START, drops_the_target, FIT, DRAW])
    assert (charged(result), pending(result)) == ([], ["target-leak"])


def test_what_follows_from_a_stopped_cell_is_not_charged(grade):
    cells = ["found = []", silent(f"found.append({SLOW})"), "print(found)", "print(found[0])"]
    result = grade([*CORRECT, *cells], cell_seconds=1)
    assert (charged(result), pending(result)) == ([], ["timeout"])
    assert pending(grade([*CORRECT, *cells[:-1]], cell_seconds=1)) == ["timeout"]


@pytest.mark.parametrize(
    ("cells", "ran"),
    [
        (["1", uncounted("a = 1"), "2"], True),
        ([uncounted("1", "1"), uncounted("a = 1"), uncounted("2", "2")], True),
        ([uncounted("1", "1"), uncounted("a = 1")], True),
        (["1", uncounted("a = 1"), Saved("2", count=2)], False),
        (["1", uncounted("a = 1")], False),
        (["1", uncounted("print(1)"), "2"], False),
        (["1", uncounted("t.fit(X, y)"), "2"], False),
        (["1", uncounted("t = Tree().fit(X, y)"), "2"], True),
        ([uncounted("1", "1"), uncounted("a = 1"), uncounted("print(a)")], False),
        (["1", uncounted("a = 1"), failing("a", "NameError")], False),
        (never_run(["1", "a = 1", "2"]), False),
    ],
)
def test_a_cell_without_a_count_is_judged_by_its_neighbours(cells, ran):
    assert parse_notebook(as_bytes(cells)).cell(2).saved.ran_cleanly is ran


def test_an_error_in_a_cell_that_ran_without_a_count_is_excused(grade):
    result = grade([*FITTED, uncounted(f"summary = {NO_LONGER_ACCEPTED}"), DRAW])
    assert (result.score, result.needs_review) == (100, False)


@pytest.mark.parametrize(
    "cell", ["%autosave 60", "!pip install git+https://host.invalid/a/b.git@main\nimport unlike_b"]
)
def test_jupyters_magics_and_installs_from_a_repository(grade, cell):
    result = grade([*CORRECT, *never_run([cell])])
    assert (result.score, result.needs_review) == (100, False)


def test_a_file_or_package_that_blocks_nothing_asks_for_no_look(grade):
    result = grade([*CORRECT, "pd.read_csv('submission.csv')", "import unheard_of"])
    assert (result.score, result.needs_review, codes(result)) == (100, False, ["missing-data", "missing-on-grader"])


@pytest.mark.parametrize(("saved", "found"), [("0.9", []), ("0.85", ["saved-differs"])])
def test_a_saved_score_may_be_a_row_off(grade, saved, found):
    assert codes(grade([*CORRECT, Saved("print(t.score(X, y))", text=saved)])) == found


def test_only_a_cell_that_is_known_to_finish_gets_minutes():
    notebook = parse_notebook(as_bytes([silent("a"), "b", failing("c", "KeyboardInterrupt"), silent("d")]))
    saved = {cell: SavedRun(has_finished=True) for cell in notebook.finished_cells}
    job = Job([], saved=saved)
    assert ([job.cell_seconds(cell) for cell in (1, 2, 3, 4)], job.notebook_seconds) == ([300, 300, 30, 30], 900)
    limited = Job([], Limits(cell_seconds=30, notebook_seconds=60), saved=saved)
    assert (limited.cell_seconds(2), limited.notebook_seconds, Job([]).notebook_seconds) == (30, 60, 120)


def test_a_finished_cell_outlasts_the_usual_limit(grade, monkeypatch):
    monkeypatch.setattr("grader.execution.job.CELL_SECONDS", 0.2)
    computes = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 2.6: pass"
    assert grade([*FITTED, computes, DRAW]).score == 100
