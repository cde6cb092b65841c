"""A shown value is judged by what it was made from. Every student here is made up."""

import pytest

from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import CORRECT, PREDICT, Saved, charged, codes, finding

WAYS_TO_DIVIDE = {
    "plain": "print('正解率:', (pred == y).sum() / N)",
    "variable": "right = sum(pred == y)\nacc = right / N\nprint('accuracy', acc)",
    "loop": "c = 0\nfor p, a in zip(pred, y):\n    if p == a:\n        c += 1\nprint('正解率', c / N)",
    "while": "c = i = 0\nwhile i < len(y):\n    c += pred[i] == y[i]\n    i += 1\nprint('正解率', c / N)",
    "function": "def score(p, a):\n    return np.sum(p == a) / N\nprint('正解率:', score(pred, y))",
    "lambda": "score = lambda p: np.sum(p == y) / N\nprint('正解率:', score(pred))",
    "comprehension": "print('正解率:', len([1 for p, a in zip(pred, y) if p == a]) / N)",
    "matrix": "cm = confusion_matrix(y, pred)\nprint('正解率:', np.trace(cm) / N)",
    "column": "df['予測'] = pred\nprint('正解率:', len(df[df['予測'] == df['生存結果']]) / N)",
    "dictionary": "result = {'accuracy': (pred == y).sum() / N}\nprint(result)",
    "percent": "print(f'正解率: {100 * (pred == y).sum() / N:.1f}%')",
    "format": "print('正解率: {:.3f}'.format((pred == y).sum() / N))",
    "joined": "print('正解率: ' + str(round((pred == y).sum() / N, 3)))",
    "line-above": "print('正解率')\nprint((pred == y).sum() / N)",
    "table": "pd.DataFrame({'正解率': [(pred == y).sum() / N]})",
}
SPLIT = "A, B, a, b = train_test_split(X, y, random_state=1)"
SEPALS = [IMPORTS, "X, y = iris.data[:, :2], iris.target", SPLIT]
NEIGHBOURS = [*SEPALS, "model = KNeighborsClassifier().fit(A, a)\npred = model.predict(B)"]
TESTED = [*NEIGHBOURS, "print('accuracy', accuracy_score(b, pred))"]
LINE = [IMPORTS, "X, y = iris.data[:, :3], iris.data[:, 3]", SPLIT, "pred = LinearRegression().fit(A, a).predict(B)"]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return iris_rubric(tmp_path_factory.mktemp("classes"), "classification", 'requires.metrics = ["accuracy"]')


@pytest.fixture(scope="module")
def amounts(tmp_path_factory):
    return iris_rubric(tmp_path_factory.mktemp("amounts"), "regression")


@pytest.mark.parametrize("code", WAYS_TO_DIVIDE.values(), ids=WAYS_TO_DIVIDE)
def test_an_accuracy_is_right_or_wrong_however_it_is_written(grade, code):
    right, wrong = (grade([*CORRECT, PREDICT, code.replace("N", size)]) for size in ("len(y)", "23"))
    assert (codes(right), {one.name: one.correct for one in right.metrics}["accuracy"]) == ([], True)
    assert (charged(wrong), finding(wrong, "metric-wrong").cell) == (["metric-wrong"], 7)


@pytest.mark.parametrize(
    "code",
    [
        "print('Mean accuracy:', model.score(B, b))",
        "print('近傍数5のときの正解率', (pred == b).mean())",
        "print((pred == b).mean())",
        "report = pd.DataFrame(classification_report(b, pred, output_dict=True))\nprint(f'REPORT:\\n{report}')",
        "wide = {f'a long name for setting {n}': [n / 7] for n in range(9)}\n"
        "print(pd.DataFrame(wide | {'accuracy': [(pred == b).mean()], 'seconds': [0.25]}))",
        "pred = model.predict(B[b < 2])\nprint(precision_score(b[b < 2], pred, average='macro', zero_division=1))\n"
        "print('accuracy', model.score(B, b))",
    ],
)
def test_a_right_value_is_final_under_any_fair_label(grade, classes, code):
    result = grade([*NEIGHBOURS, code], classes)
    assert (result.score, result.needs_review) == (100, False)


def test_the_class_coded_as_one_may_be_the_positive_one(grade):
    start = [*CORRECT[:3], "y = 1 - pd.factorize(y == y.max(), sort=True)[0]", *CORRECT[3:], PREDICT]
    result = grade([*start, "cm = confusion_matrix(y, pred)\nprint('precision', cm[1, 1] / cm[:, 1].sum())"])
    assert codes(result) == []


def test_an_earlier_models_result_that_is_shown_again_is_remarked_on(grade, classes):
    other = "second = LogisticRegression().fit(A, a)\nnew = second.predict(B)\nprint('accuracy', accuracy_score(b, {}))"
    assert finding(grade([*TESTED, other.format("pred")], classes), "result-repeated").cell == 6
    assert "result-repeated" not in codes(grade([*TESTED, other.format("new"), TESTED[-1]], classes))


def test_swapped_arguments_are_named_for_a_model_that_is_not_graded(grade, classes):
    swapped = "print(classification_report(LogisticRegression().fit(A, a).predict(B), b))"
    result = grade([*SEPALS, swapped, *TESTED[3:]], classes)
    assert (charged(result), "wrong way round" in finding(result, "experiment-metric").message) == ([], True)


def test_a_swapped_r2_is_named_however_little_it_changes(grade, amounts):
    fit = "pred = ExtraTreeRegressor(max_depth=12, random_state=0).fit(X, y).predict(X)"
    assert charged(grade([*LINE[:2], fit, "print('R2', r2_score(pred, y))"], amounts)) == ["metric-arguments-swapped"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print('Mean Squarred Error is', mean_squared_error(b, pred) * 100)", ["metric-wrong"]),
        ("print('RMSE:', np.sqrt(mean_squared_error(b, pred)) * 100)", ["metric-wrong"]),
        ("print('R2:', r2_score(b, pred) * 100)", []),
        ("print('MAE in tenths of a millimetre:', mean_absolute_error(b, pred) * 100)", []),
    ],
)
def test_an_error_is_no_share_in_per_cent(grade, amounts, code, expected):
    assert charged(grade([*LINE, code], amounts)) == expected


def test_an_r2_that_is_called_accuracy_is_remarked_on(grade, amounts):
    result = grade([*LINE, "print('Accuracy:', r2_score(b, pred))"], amounts)
    assert (codes(result), result.score, result.needs_review) == (["metric-mislabelled"], 100, False)


@pytest.mark.parametrize(
    ("names", "expected"),
    [(["virginica", "setosa", "versicolor"], ["wrong-class-names"]), (["versicolor", "setosa", "virginica"], [])],
)
def test_a_matrixs_names_must_follow_the_students_own_codes(grade, classes, names, expected):
    recoded = [IMPORTS, "X, y = iris.data, np.array([1, 0, 2])[iris.target]", *TESTED[2:]]
    drawn = f"ConfusionMatrixDisplay(confusion_matrix(b, pred), display_labels={names}).plot()"
    assert codes(grade([*recoded, drawn], classes)) == expected


@pytest.mark.parametrize(("names", "expected"), [("SD", ["wrong-class-names"]), ("DS", []), ("SX", [])])
def test_initials_stand_for_the_classes_if_each_has_one(grade, names, expected):
    assert charged(grade([*CORRECT[:4], f"plot_tree(t, class_names={list(names)})"])) == expected


def test_an_answer_that_jupyterlab_saved_is_replayed(grade, classes):
    asked = Saved("k = int(input('k? '))", text="k? 5\n", stream="stdin")
    result = grade([*SEPALS, asked, TESTED[3].replace("()", "(k)", 1), TESTED[4]], classes)
    assert (result.score, result.needs_review) == (100, False)


def test_a_cross_validated_r2_that_is_called_accuracy_is_remarked_on(grade, amounts):
    shown = "print(f'Best accuracy: {round(100 * cross_val_score(Ridge(), A, a).mean())}%')"
    assert codes(grade([*LINE[:3], shown], amounts)) == ["metric-mislabelled"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("MSE = mean_absolute_error(b, pred)\nMSE", ["metric-mislabelled"]),
        ("rmse = mean_squared_error(b, pred)\nprint(rmse)", ["metric-mislabelled"]),
        ("rmse = mean_squared_error(b, pred) ** 0.5\nprint(rmse)", []),
        ("mse = mean_absolute_error(b, pred)\nprint('MAE', mse)", []),
        ("score = r2_score(b, pred)\nscore", []),
    ],
)
def test_a_variables_name_is_the_label_where_there_is_no_other(grade, amounts, code, expected):
    result = grade([*LINE, code], amounts)
    assert (codes(result), result.score, result.needs_review) == (expected, 100, False)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Accuracy of training data KNN model:", ["metric-wrong"]),
        ("Training KNN:", []),
        ("Test accuracy KNN", []),
    ],
)
def test_a_label_may_name_the_model_after_the_rows(grade, classes, label, expected):
    assert charged(grade([*NEIGHBOURS, f"print('{label}', accuracy_score(b, pred))"], classes)) == expected


def test_a_repeated_report_is_remarked_on_beside_the_new_models_accuracy(grade, classes):
    report = "print(classification_report(b, pred))"
    second = "print('accuracy', LogisticRegression().fit(A, a).score(B, b))"
    assert finding(grade([*NEIGHBOURS, report, second, report], classes), "result-repeated").cell == 7


def test_arguments_that_every_experiment_swaps_are_remarked_on_once(grade, classes):
    swapped = "print(classification_report(LogisticRegression(C={}).fit(A, a).predict(B), b))"
    result = grade([*SEPALS, *map(swapped.format, (0.1, 1, 10)), *TESTED[3:]], classes)
    assert [one.cell for one in result.findings if one.code == "experiment-metric"] == [4]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print('accuracy', LogisticRegression().fit(X, y).score(X, y))", ["test-rows-seen"]),
        ("print('training accuracy', LogisticRegression().fit(X, y).score(X, y))", []),
        ("print('accuracy', KNeighborsClassifier().fit(X, y).score(X, y))", []),
    ],
    ids=["untested-rival", "admitted", "final-fit"],
)
def test_an_untested_model_among_tested_ones_is_remarked_on(grade, classes, code, expected):
    result = grade([IMPORTS, "X, y = iris.data, iris.target", *TESTED[2:], code], classes)
    assert (codes(result), result.score, result.needs_review) == (expected, 100, False)


def test_a_fit_on_the_test_rows_that_a_later_model_mends_is_named_at_no_cost(grade, classes):
    split = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1)"
    slip, sound = (f"LogisticRegression().fit(X_{part}, y_{part}).score(X_test, y_test)" for part in ("test", "train"))
    result = grade([*SEPALS[:2], split, slip, sound], classes)
    assert (finding(result, "test-rows-seen").cell, result.score, result.needs_review) == (4, 100, False)


@pytest.mark.parametrize("digits", [1, 2, 3])
@pytest.mark.parametrize("share", ["accuracy_score(b, pred)", "(pred == b).mean()"])
def test_a_share_may_be_rounded_before_it_is_made_a_percentage(grade, classes, share, digits):
    result = grade([*NEIGHBOURS, f"print('Accuracy: ', round({share}, {digits}) * 100, '%')"], classes)
    assert (result.score, result.needs_review) == (100, False)


@pytest.mark.parametrize(
    "code",
    [
        "print(f'Accuracy (25% test): {acc:.3f}')",
        "print(f'Accuracy 95% CI: [{acc - half:.3f}, {acc + half:.3f}]')",
        "print(f'正解率の95%信頼区間: {acc - half:.3f}〜{acc + half:.3f}')",
        "print('Accuracy 95% CI lower', acc - half)",
        "print('正解率', round(acc * 10, 1), '割')",
    ],
)
def test_a_labels_own_numbers_and_units_are_no_mistake(grade, classes, code):
    result = grade([*TESTED, "acc = (pred == b).mean()\nhalf = 2 * (acc * (1 - acc) / len(b)) ** 0.5", code], classes)
    assert (result.score, result.needs_review) == (100, False)


@pytest.mark.parametrize("shown", ["f'RMSE: {rmse / b.mean():.1%} of the mean'", "'RMSE (%):', 100 * rmse / b.mean()"])
def test_an_error_may_be_given_as_a_share_of_the_mean(grade, amounts, shown):
    assert codes(grade([*LINE, f"rmse = np.sqrt(np.mean((b - pred) ** 2))\nprint({shown})"], amounts)) == []


@pytest.mark.parametrize(
    ("given", "is_final"), [("pred.round(1)", True), ("pred.clip(0.3)", True), ("(pred + b) / 2", False)]
)
def test_predictions_may_be_rounded_or_clipped_before_they_are_scored(grade, tmp_path, given, is_final):
    rubric = iris_rubric(tmp_path, "regression", 'requires.metrics = ["r2"]')
    assert (grade([*LINE, f"print('R2', r2_score(b, {given}))"], rubric).score == 100) == is_final


def test_a_target_that_is_divided_by_a_feature_waits_for_the_instructor(grade, tmp_path):
    table = "df = load_iris(as_frame=True).frame.set_axis([*'abc', 'petal_width', 'd'], axis=1)\ndf.to_csv('t.csv')"
    fit = "df = pd.read_csv('t.csv')\nLinearRegression().fit(df[[*'abc']], df.petal_width / df.c)"
    result = grade([IMPORTS, table, fit], iris_rubric(tmp_path, "regression"))
    assert (result.score + result.pending, result.pending > 0) == (100, True)
