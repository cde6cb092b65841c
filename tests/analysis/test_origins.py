"""A finding about data names the statement where the fault first appears, in the student's own names."""

import pytest

from tests.notebooks import DRAW, FIT, IMPORTS, LECTURE, NEW_TREE, PREPARE, ROOT, SPLIT, START, TABLE, charged, finding

CSV = (ROOT / "rubrics/chapter11/passengers.csv").read_text("utf-8")
READ = "import io\ndf = pd.read_csv(io.StringIO(text))"
FIT_TRAIN = f"t = {NEW_TREE}.fit(X_train, y_train)"
BARE_DRAW = "print(export_text(t))"
THEN_SPLIT = [SPLIT, FIT_TRAIN, BARE_DRAW]
ENGLISH = "df.columns = ['alive', 'pclass', 'gender', 'age', 'fare']"
IN_A_FUNCTION = f"""def learn(table):
    X = pd.get_dummies(table, drop_first=True)
    return {NEW_TREE}.fit(X, table['生存結果'])"""

# The code, the cell to change, the cell of the fit, a part of the quoted line, and the notebook.
FAULTS = {
    "typed-slip": ("data-altered", 2, 4, "220", [IMPORTS, TABLE.replace("[22,", "[220,"), PREPARE, FIT, DRAW]),
    "slip-in-a-string": (
        "data-altered",
        2,
        6,
        "350",
        [IMPORTS, f"text = '''{CSV.replace('male,35,8', 'male,350,8')}'''", READ, PREPARE, *THEN_SPLIT],
    ),
    "slip-in-a-written-file": (
        "data-altered",
        2,
        5,
        "380",
        [
            IMPORTS,
            f"%%writefile own.csv\n{CSV.replace(',38,', ',380,')}",
            "df = pd.read_csv('own.csv')",
            PREPARE,
            FIT,
            DRAW,
        ],
    ),
    "slip-in-a-test-row": (
        "data-altered",
        2,
        5,
        "260",
        [IMPORTS, TABLE.replace("38, 26,", "38, 260,"), PREPARE, *THEN_SPLIT],
    ),
    "value-overwritten": ("data-altered", 3, 5, "df.loc", [*START, "df.loc[3, '年齢'] = 5", PREPARE, FIT, DRAW]),
    "column-sorted-alone": (
        "data-altered",
        3,
        5,
        "sorted",
        [*START, "df['年齢'] = sorted(df['年齢'])", PREPARE, FIT, DRAW],
    ),
    "part-overwritten": (
        "data-altered",
        3,
        5,
        "df.loc",
        [*START, "df.loc[df['階級'] == 3, '年齢'] = 30", PREPARE, FIT, DRAW],
    ),
    "rows-not-typed": (
        "data-altered",
        2,
        5,
        "",
        [IMPORTS, f"text = '''{''.join(CSV.splitlines(True)[:18])}'''", READ, PREPARE, FIT, DRAW],
    ),
    "leak-through-a-scaler": (
        "target-leak",
        3,
        6,
        "X = pd.get_dummies(df",
        [
            *START,
            "X = pd.get_dummies(df, drop_first=True)\ny = df['生存結果']",
            "X = MinMaxScaler().fit_transform(X)",
            *THEN_SPLIT,
        ],
    ),
    "leak-in-a-list-of-names": (
        "target-leak",
        3,
        5,
        "names = ",
        [*START, "names = ['生存結果', '性別', '年齢']", "X, y = pd.get_dummies(df[names]), df['生存結果']", FIT, DRAW],
    ),
    "leak-added-later": ("target-leak", 4, 6, "X['死亡']", [*START, PREPARE, "X['死亡'] = 1 - y", *THEN_SPLIT]),
    "leak-made-as-a-feature": (
        "target-leak",
        3,
        5,
        "groupby",
        [*START, "df['傾向'] = df.groupby('乗船料金')['生存結果'].transform('mean')", PREPARE, FIT, DRAW],
    ),
    "leak-in-the-call": (
        "target-leak",
        4,
        None,
        ".fit(df, ",
        [*START, "df = pd.get_dummies(df)", f"t = {NEW_TREE}.fit(df, df['生存結果'])", BARE_DRAW],
    ),
    "other-target": (
        "wrong-target",
        4,
        6,
        "y = df",
        [*START, PREPARE, "y = df['階級']\nX = X.drop(columns='階級')", *THEN_SPLIT],
    ),
    "labels-shuffled-alone": (
        "labels-misaligned",
        4,
        6,
        "sample",
        [*START, PREPARE, "y = y.sample(frac=1, random_state=0).values", *THEN_SPLIT],
    ),
    "table-sorted-after-taking-the-labels": (
        "labels-misaligned",
        4,
        6,
        "sort_values",
        [
            *START,
            "y = df.pop('生存結果')",
            "df = df.sort_values('年齢').reset_index(drop=True)",
            "X = pd.get_dummies(df, drop_first=True)",
            FIT,
            DRAW,
        ],
    ),
    "sex-dropped-in-place": (
        "missing-feature",
        3,
        6,
        "inplace",
        [*START, "df.drop(columns='性別', inplace=True)", PREPARE, *THEN_SPLIT],
    ),
    "sex-mapped-to-nothing": (
        "missing-feature",
        3,
        5,
        ".map(",
        [*START, "df['性別'] = df['性別'].map({'男': 0, '女': 1})", PREPARE, FIT, DRAW],
    ),
    "changed-under-another-name": (
        "missing-feature",
        3,
        5,
        "for table in",
        [*START, "for table in [df]:\n    table['性別'] = 0", PREPARE, FIT, DRAW],
    ),
    "in-a-timed-cell": (
        "missing-feature",
        3,
        5,
        "",
        [*START, "%%time\ndf = df.select_dtypes('number')", PREPARE, FIT, DRAW],
    ),
    "made-in-one-cell-and-fitted-in-another": (
        "regression-tree",
        3,
        5,
        "Regressor",
        [*START, "t = tree.DecisionTreeRegressor()", PREPARE, "t.fit(X, y)", DRAW],
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_where_it_first_appears(grade, name):
    code, cell, seen_in, line, cells = FAULTS[name]
    result = grade(cells)
    assert charged(result) == [code]
    found = finding(result, code)
    assert (found.cell, found.seen_in, "prepared above" in found.message) == (cell, seen_in, False)
    assert line in found.line


def test_an_origin_out_of_sight_is_not_guessed(grade):
    found = finding(grade([*START, IN_A_FUNCTION, "t = learn(df)", BARE_DRAW]), "target-leak")
    assert (found.cell, found.seen_in, found.line) == (4, None, "t = learn(df)")
    assert "used here, and prepared above" in found.message


@pytest.mark.usefixtures("_with_trials")
def test_a_leak_is_called_by_the_students_name_and_mended_in_their_variables(grade):
    cells = [
        *START,
        "df['死亡'] = 1 - df['生存結果']\nprint(df['死亡'].sum())",
        PREPARE.replace("X =", "特徴 ="),
        FIT.replace("X", "特徴"),
        BARE_DRAW,
    ]
    for lang in ("en", "ja"):
        found = finding(grade(cells, lang=lang), "target-leak")
        assert ("死亡" in found.mend.new, found.mended_score) == (True, 100)
        assert not [word for word in ("生存結果", "Survival") if word in found.message + found.hint]


@pytest.mark.parametrize(
    ("renaming", "prepare", "names"),
    [
        ("pass", "X, y = df[['階級', '年齢', '乗船料金']], df['生存結果']", ["“性別”"]),
        (ENGLISH, "X, y = df[['pclass', 'age', 'fare']], df['alive']", ["“gender”"]),
        (ENGLISH, "X, y = pd.get_dummies(df[['gender', 'age', 'fare']]), df['pclass']", ["“pclass”", "“alive”"]),
    ],
)
def test_english_findings_name_the_columns_of_the_students_table(grade, renaming, prepare, names):
    message = grade([*START, renaming, prepare, FIT, DRAW]).findings[0].message
    assert [name for name in names if name in message] == names


@pytest.mark.parametrize(("last", "cell"), [([DRAW], 5), (["print(X)"], 5), ([], 4)])
def test_a_tree_that_was_not_fitted_again_never_points_at_the_lecture(grade, last, cell):
    assert finding(grade([IMPORTS, LECTURE, TABLE, PREPARE, *last]), "no-tree").cell == cell


@pytest.mark.usefixtures("_with_trials")
def test_swapped_arguments_are_shown_the_right_way_round(grade):
    result = grade([*START, PREPARE, FIT, DRAW, "予測 = t.predict(X)\nprint(recall_score(予測, y, zero_division=0))"])
    assert "recall_score(y, 予測, zero_division=0)" in finding(result, "metric-arguments-swapped").mend.new


def test_too_many_tables_end_the_trail_and_cost_nothing(grade):
    many = "\n".join(f"part{number} = df.head(3)" for number in range(1001))
    result = grade([*START, many, "X, y = pd.get_dummies(df), df['生存結果']", FIT, DRAW])
    assert (charged(result), finding(result, "target-leak").cell, result.needs_review) == (["target-leak"], 5, False)


def test_a_popped_column_counts_as_the_labels(grade):
    prepare = 'y = df.pop("生存結果")\nX = pd.get_dummies(df, drop_first=True)'
    result = grade([*START, prepare, FIT, DRAW, 'print("正解率", (t.predict(X) == y).sum() / 15)'])
    assert charged(result) == ["metric-wrong"]
