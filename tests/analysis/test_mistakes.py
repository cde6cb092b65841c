"""A mistake is named, with its cell and a hint, and its cause is charged once."""

import re

import pytest

from tests.notebooks import (
    CORRECT,
    COUNTS,
    DRAW,
    FIT,
    FITTED,
    IMPORTS,
    LECTURE,
    NEW_TREE,
    PREDICT,
    PREPARE,
    SPLIT,
    START,
    TABLE,
    Saved,
    charged,
    codes,
    failing,
    finding,
    markdown,
    silent,
)

BANDS = {
    "no-tree": (0, 25),
    **dict.fromkeys(["wrong-estimator", "wrong-target", "target-leak", "labels-misaligned", "tree-invalid"], (1, 60)),
}


def prepared(change):
    return [*START, f"{PREPARE}\n{change}", FIT, DRAW]


def on_arrays(X="X.values", y="y.values"):
    return [*START, PREPARE, f"t = {NEW_TREE}.fit({X}, {y})", "print(export_text(t))"]


def reported(code):
    return [*CORRECT, code]


INTERPOLATED_ROWS = """X = X_train.astype(float).reset_index(drop=True)
survivors = X[y_train.values == 1].values
between = pd.DataFrame(0.7 * survivors[:2] + 0.3 * survivors[2:4], columns=X.columns)
between[["階級", "性別_male"]] = between[["階級", "性別_male"]].round()
X, y = pd.concat([X, between], ignore_index=True), [*y_train, 1, 1]"""

MISTAKES = {
    "invented-rows": ("no-tree", 2, [IMPORTS, "DecisionTreeClassifier().fit(np.random.rand(20, 4), [0, 1] * 10)"]),
    "nothing-fitted": ("no-tree", 3, [*START, PREPARE]),
    "lecture-only": ("no-tree", None, [IMPORTS, LECTURE, DRAW]),
    "not-refitted": ("no-tree", 5, [IMPORTS, LECTURE, TABLE, PREPARE, DRAW]),
    "other-data": (
        "no-tree",
        2,
        [IMPORTS, "from sklearn.datasets import *\nDecisionTreeClassifier().fit(*load_iris(return_X_y=True))"],
    ),
    "printed-a-tree": ("no-tree", 2, [*START, "print('|--- 性別_male <= 0.50\\n正解率 0.95')"]),
    "forest": (
        "wrong-estimator",
        4,
        [*START, PREPARE, "from sklearn.ensemble import *\nRandomForestClassifier(5).fit(X, y)"],
    ),
    "neighbours": (
        "wrong-estimator",
        4,
        [*START, PREPARE, "from sklearn.neighbors import *\nKNeighborsClassifier().fit(X, y)"],
    ),
    "predicts-sex": ("wrong-target", 3, prepared('X["生存結果"] = y; y = X.pop("性別_male")')),
    "predicts-class": ("wrong-target", 3, prepared('y = X.pop("階級")')),
    "leak": ("target-leak", 3, prepared('X["生存結果"] = y')),
    "leak-inverted": ("target-leak", 3, prepared('X["flag"] = 1 - y')),
    "leak-scaled": ("target-leak", 4, on_arrays("scale(pd.get_dummies(df))")),
    "leak-split": ("target-leak", 3, prepared(f'X["z"] = y\n{SPLIT}\nX, y = X_train, y_train')),
    "sorted-features": ("labels-misaligned", 3, prepared('X = X.sort_values("年齢")')),
    "sorted-labels": ("labels-misaligned", 4, on_arrays(y="np.sort(y)")),
    "shuffled-features": ("labels-misaligned", 4, on_arrays("X.sample(frac=1, random_state=1).values")),
    "split-apart": (
        "labels-misaligned",
        3,
        prepared("X = train_test_split(X, random_state=1)[0]; y = train_test_split(y, random_state=2)[0]"),
    ),
    "edited-threshold": ("tree-invalid", 4, [*FITTED, "t.tree_.threshold[1] = 30", DRAW]),
    "edited-leaf": ("tree-invalid", 4, [*FITTED, "t.tree_.value[2] = [[0, 1]]", DRAW]),
    "cut-by-hand": ("tree-invalid", 4, [*FITTED, "t.tree_.children_left[1] = t.tree_.children_right[1] = -1", DRAW]),
    "regressor": (
        "regression-tree",
        4,
        [*START, PREPARE, "t = tree.DecisionTreeRegressor(max_depth=3).fit(X, y)", DRAW],
    ),
    "age-typo": ("data-altered", 3, prepared('X.loc[3, "年齢"] = 53')),
    "fare-typo": ("data-altered", 3, prepared('X.loc[1, "乗船料金"] = 712.833')),
    "class-typo": ("data-altered", 3, prepared('X.loc[5, "階級"] = 3')),
    "label-typo": ("data-altered", 3, prepared("y = y.copy(); y[4] = 1")),
    "without-sex": ("missing-feature", 3, prepared('X = X.drop(columns="性別_male")')),
    "without-sex-as-arrays": ("missing-feature", 4, on_arrays("X.values[:, :3]")),
    "sex-mapped-to-nothing": ("missing-feature", 3, prepared('X["性別_male"] = df["性別"].map({"男": 0, "女": 1})')),
    "sexes-as-classes": ("wrong-class-names", 5, [*FITTED, "print(export_text(t, class_names=['男性', '女性']))"]),
    "yes-for-died": ("wrong-class-names", 5, [*FITTED, "print(export_text(t, class_names=['Yes', 'No']))"]),
    "not-drawn": ("no-figure", 4, FITTED),
    "drew-the-lecture": (
        "wrong-figure",
        6,
        [IMPORTS, f"{LECTURE}\nold = t", TABLE, PREPARE, FIT, "print(export_text(old))"],
    ),
    "names-in-table-order": (
        "wrong-feature-names",
        5,
        [*FITTED, "print(export_text(t, feature_names=list(df.columns[1:])))"],
    ),
    "lectures-names": (
        "wrong-feature-names",
        5,
        [*FITTED, "print(export_text(t, feature_names=['曜日', '時間帯', '価格', '天気']))"],
    ),
    "english-names-shifted": (
        "wrong-feature-names",
        5,
        [*FITTED, "print(export_text(t, feature_names=['Pclass', 'Sex', 'Age', 'Fare']))"],
    ),
    "classes-reversed": (
        "wrong-class-names",
        5,
        [*FITTED, "print(export_text(t, class_names=['Survived', 'Not survived']))"],
    ),
    "lectures-classes": ("wrong-class-names", 5, [*FITTED, "print(export_text(t, class_names=['多', '少']))"]),
    "worded-classes-unsorted": (
        "wrong-class-names",
        5,
        [
            *START,
            f"{PREPARE}.map({{0: 'dead', 1: 'alive'}})",
            FIT,
            "print(export_text(t, class_names=['dead', 'alive']))",
        ],
    ),
    "wrong-denominator": ("metric-wrong", 6, reported(f"{PREDICT}\nprint('正解率', (pred == y).sum() / 15)")),
    "wrong-formula": ("metric-wrong", 6, reported(f"{COUNTS}\nprint(f'Precision: {{tp / (tp + tn):.1%}}')")),
    "fp-for-fn": (
        "metric-wrong",
        6,
        reported(f"{COUNTS}\nprint('適合率', tp / (tp + fn))\nprint('再現率', tp / (tp + fp))"),
    ),
    "typed-figure": ("metric-wrong", 6, reported("print('正解率: 100%')")),
    "label-of-another-metric": ("metric-wrong", 6, reported(f"{PREDICT}\nprint('再現率', precision_score(y, pred))")),
    "against-itself": ("metric-wrong", 6, reported(f"{PREDICT}\nprint(accuracy_score(y, y))")),
    "predictions-as-labels": ("metric-wrong", 6, reported(f"{PREDICT}\nprint('正解率', t.score(X, pred))")),
    "labels-of-other-rows": ("metric-wrong", 6, reported(f"{PREDICT}\nprint('正解率', accuracy_score(y[::-1], pred))")),
    "wrong-in-a-function": (
        "metric-wrong",
        7,
        [
            *CORRECT,
            "def show(model, rows, labels):\n    print('正解率 %.2f' % (sum(model.predict(rows) == labels) / 25))",
            "show(t, X, y)",
        ],
    ),
    "wrong-in-a-loop": (
        "metric-wrong",
        6,
        reported(f"{PREDICT}\nn = 0\nfor i in range(20):\n    if pred[i] == y[i]: n += 1\nprint('正解率', n / 19)"),
    ),
    "wrong-from-a-column": (
        "metric-wrong",
        6,
        reported("df['予測'] = t.predict(X)\nprint('正解率:', len(df[df['予測'] == df['生存結果']]) / 25)"),
    ),
    "wrong-beside-a-subgroup": (
        "metric-wrong",
        6,
        reported(
            f"{PREDICT}\nmen = X['性別_male']\nprint('男性の正解率', (pred[men] == y[men]).mean())\n"
            "print('正解率', (pred == y).sum() / 25)"
        ),
    ),
    "wrong-after-another-tree": (
        "metric-wrong",
        6,
        reported(
            f"{PREDICT}\nDecisionTreeClassifier(max_depth=1).fit(X, y).predict(X)\n"
            "print('正解率', (pred == y).sum() / 25)"
        ),
    ),
    "off-by-one": (
        "metric-wrong",
        6,
        reported(f"{PREDICT}\nprint('正解率', sum(pred[i] == y[i] for i in range(1, 20)) / 20)"),
    ),
    "wrong-row-by-row": (
        "metric-wrong",
        6,
        reported(
            "df['予測'] = t.predict(X)\nn = 0\nfor _, row in df.iterrows():\n"
            "    n += row['予測'] == row['生存結果']\nprint('正解率', n / 25)"
        ),
    ),
    "wrong-in-a-dictionary": (
        "metric-wrong",
        6,
        reported(f"{COUNTS}\nfor name, value in {{'適合率': tp / (tp + tn)}}.items(): print(f'{{name}}: {{value}}')"),
    ),
    "the-handouts-value-by-chance": ("metric-wrong", 6, reported(f"{COUNTS}\nprint('正解率', (tp + fp) / 20)")),
    "typed-counts-misused": ("metric-wrong", 6, reported("tp, fp, tn = 10, 1, 9\nprint('適合率', tp / (tp + tn))")),
    "missing-argument-after-chance": ("cell-error", 6, reported("np.random.rand()\nlen()")),
    "swapped-matrix": ("metric-arguments-swapped", 6, reported(f"{PREDICT}\nprint(confusion_matrix(pred, y))")),
    "swapped-report": (
        "metric-arguments-swapped",
        6,
        reported(f"{PREDICT}\nprint(classification_report(list(pred), y))"),
    ),
    "stray-error": ("cell-error", 6, reported(failing("print(acuracy)"))),
    "full-width-bracket": ("cell-error", 6, reported(failing("print（1）"))),
    "misspelled-package": ("cell-error", 6, reported(failing("import pandsa", "ModuleNotFoundError"))),
    "drawing-fails": ("cell-error", 5, [*FITTED, failing("plot_tree(t, feature_names=X.colums)")]),
    "exit": ("crashed", 3, [*START, "exit()", PREPARE, FIT, DRAW]),
    "segfault": ("crashed", 3, [*START, "import ctypes; ctypes.string_at(0)", PREPARE, FIT, DRAW]),
    "huge-array": ("out-of-memory", 3, [*START, silent("np.ones(10**10)"), PREPARE, FIT, DRAW]),
    "outputs-omitted": ("outputs-missing", 5, [Saved(cell, text=None) for cell in CORRECT]),
    "fit-above-its-data": (
        "out-of-order",
        3,
        [*START, Saved(FIT, count=9), Saved(PREPARE, count=8), Saved(DRAW, count=10)],
    ),
    "imports-last": (
        "out-of-order",
        1,
        [*(Saved(cell, count=n) for n, cell in enumerate(CORRECT[1:], 2)), Saved(IMPORTS, count=1)],
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_and_charged_once(grade, name):
    code, cell, cells = MISTAKES[name]
    result = grade(cells)
    assert charged(result) == [code], [it.message for it in result.findings]
    lowest, highest = BANDS.get(code, (70, 99))
    assert lowest <= result.score <= highest
    assert finding(result, code).cell == cell
    assert finding(result, code).hint
    assert result.pending == 0
    assert re.findall(r'class="cell noted" id="cell-(\d+)"', result.to_html()).count(str(cell)) == (1 if cell else 0)


def test_text_cells_count_in_cell_numbers(grade):
    assert finding(grade([markdown("# 課題"), *FITTED]), "no-figure").cell == 5


def test_an_endless_loop_costs_only_its_cell(grade):
    result = grade([*START, silent("while True: pass"), PREPARE, FIT, DRAW], cell_seconds=1)
    assert (charged(result), result.tree.verdict) == (["timeout"], "identical")


def test_errors_are_folded_under_their_first_cause(grade):
    result = grade([*CORRECT, failing("p = t.predct(X)"), failing("m = confusion_matrix(y, p)"), failing("print(m)")])
    assert (codes(result), result.score) == (["cell-error"], 95)
    assert "7, 8" in result.findings[0].message


def test_the_error_that_prevents_the_tree_is_not_charged_again(grade):
    result = grade([*START, 'X, y = df.iloc[:, 1:], df["生存結果"]', failing(FIT), failing(DRAW)])
    assert (codes(result), charged(result), result.score) == (["cell-error", "no-tree"], ["no-tree"], 10)
    assert "get_dummies" in finding(result, "cell-error").hint


def test_an_empty_notebook_scores_nothing(grade):
    assert grade([markdown("あとでやる")]).score == 0


def test_following_the_handouts_labels_costs_nothing(grade):
    by_handout = f"{PREDICT}\nfn, tn, fp, tp = confusion_matrix(y, pred).ravel()\nprint('正解率', (tp + tn) / 20)"
    result = grade([*CORRECT, by_handout])
    assert (codes(result), result.score) == (["handout-labels"], 100)


def test_leaving_out_another_attribute_costs_nothing(grade):
    result = grade(prepared('X = X.drop(columns="年齢")'))
    assert (codes(result), result.score) == (["missing-feature"], 100)


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param([*CORRECT, "print('私の木の正解率 0.76')"], id="worded-and-typed"),
        pytest.param([*START, "df.loc[20] = [1, 2, 'female', 19, 12.0]", PREPARE, FIT, DRAW], id="added-row"),
        pytest.param([*START, PREPARE, SPLIT, INTERPOLATED_ROWS, FIT, DRAW], id="oversampled-like-smote"),
        pytest.param([*CORRECT, Saved("print(t.score(X, y))", text="0.85")], id="seeded-but-differs"),
    ],
)
def test_a_doubt_about_an_extra_costs_nothing_and_leaves_nothing_pending(grade, cells):
    result = grade(cells)
    assert (result.score, result.needs_review) == (100, True)


def test_unseeded_work_may_differ_from_its_saved_output(grade):
    split = SPLIT.replace(", random_state=3", "")
    score = Saved("print('正解率', t.score(X_test, y_test))", text="正解率 0.1234")
    result = grade([*START, PREPARE, split, "t = DecisionTreeClassifier().fit(X_train, y_train)", DRAW, score])
    assert (result.score, result.needs_review) == (100, False)


def test_chapter11_metrics_requires_four_metrics(grade):
    some = grade([*CORRECT, "print(t.score(X, y))"], "chapter11-metrics")
    assert (charged(some), some.score) == (["metric-missing"] * 3, 85)
    every = f"{COUNTS}\nprint('正解率', (tp + tn) / 20, '適合率', tp / (tp + fp), '再現率', tp / (tp + fn))"
    assert grade([*CORRECT, every], "chapter11-metrics").score == 100


def test_rows_that_look_alike_are_told_apart_by_their_ids(grade):
    few_columns = 'X = scale(X.drop(columns="乗船料金").values.astype(float))'
    half = "A, _, a, _ = train_test_split(X, y.values, test_size=0.5, random_state=399)"
    cells = [*START, 'df = df.sort_values("生存結果", ignore_index=True)', PREPARE, few_columns, half]
    result = grade([*cells, "print(export_text(DecisionTreeClassifier().fit(A, a)))"])
    assert (result.score, result.pending) == (100, 0)


def test_a_regressor_without_metrics_scores_below_a_classifier_without_them(grade):
    regressor = [*START, PREPARE, "t = tree.DecisionTreeRegressor(max_depth=3).fit(X, y)", DRAW]
    assert [grade(cells, "chapter11-metrics").score for cells in (CORRECT, regressor)] == [80, 70]


def test_an_error_does_not_buy_the_metrics_that_it_blocks(grade):
    result = grade(
        [*CORRECT, failing("print(oops)\nprint(classification_report(y, t.predict(X)))")], "chapter11-metrics"
    )
    assert (result.score, result.pending, charged(result)) == (80, 0, ["cell-error", *["metric-missing"] * 3])


def test_a_model_that_takes_words_is_still_the_wrong_estimator(grade):
    dummy = 'from sklearn.dummy import *\nDummyClassifier().fit(df.drop(columns="生存結果"), df["生存結果"])'
    result = grade([*START, dummy])
    assert (codes(result), result.score, result.pending) == (["wrong-estimator"], 30, 0)


def test_a_better_undrawn_tree_is_graded_and_the_drawn_ones_mistake_is_named(grade):
    result = grade([*FITTED, "X['答え'] = y", FIT, DRAW])
    assert (result.score, result.tree.cell, result.needs_review) == (95, 4, True)
    assert (charged(result), finding(result, "target-leak").cell) == (["no-figure"], 5)


@pytest.mark.parametrize(
    "cell",
    [
        "print(confusion_matrix([1, 0], [1, 1]), classification_report([1, 0], [1, 1]))",
        "from sklearn.neighbors import *\np = KNeighborsClassifier().fit(X, y).predict(X)\n"
        "print(confusion_matrix(y, p), classification_report(y, p))",
    ],
)
def test_metrics_of_something_else_are_not_the_required_ones(grade, cell):
    result = grade([*CORRECT, cell], "chapter11-metrics")
    assert (result.score, result.pending) == (80, 0)
