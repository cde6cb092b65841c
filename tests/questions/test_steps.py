"""A solution without questions is graded by its steps."""

import tomllib

import pytest

from tests.notebooks import charged, markdown
from tests.questions.course import LOGISTIC, SPLIT, points

SVC = "make_pipeline(StandardScaler(), svm.SVC())"
SCORE = "print('accuracy', model.score(B, b))"
CURVE = f"""\
gammas = [0.01, 0.1, 1, 10]
own, test = validation_curve({SVC}, A, a, param_name='svc__gamma', param_range=gammas)"""
LESSON = [SPLIT, CURVE, "plt.semilogx(gammas, test.mean(axis=1))", f"model = {SVC}.fit(A, a)", SCORE]
AUC = "print('AUC', roc_auc_score(b, model.predict_proba(B)[:, 1]))"


def criteria(path):
    return {name: table["points"] for name, table in tomllib.loads(path.read_text("utf-8"))["criteria"].items()}


def test_the_steps_may_be_done_in_another_way(graded):
    by_hand = [
        SPLIT.replace("0.3", "0.25"),
        "mean, sd = A.mean(), A.std()\nA, B = (A - mean) / sd, (B - mean) / sd",
        "tried = {g: cross_val_score(svm.SVC(gamma=g), A, a, cv=3).mean() for g in (0.03, 0.3, 3)}",
        "pd.Series(tried).plot()\nmodel = svm.SVC(gamma=0.3).fit(A, a)",
        SCORE,
    ]
    assert graded(LESSON, by_hand).score == 100


def test_skipping_the_point_costs_most_of_the_score(graded):
    result = graded(LESSON, [SPLIT, "model = svm.SVC().fit(A, a)", SCORE])
    assert result.score <= 40
    assert {name for name, earned in points(result).items() if not earned} >= {"scaling", "sweep", "plot"}


def test_a_sweep_that_is_scored_on_its_training_rows_earns_nothing(graded):
    fit = SVC.replace("SVC()", "SVC(gamma=g)")
    sweep = f"plt.plot([{fit}.fit(A, a).score(A, a) for g in (0.1, 1, 10, 100)])"
    earned = points(graded(LESSON, [SPLIT, sweep, *LESSON[3:]]))
    assert (earned["sweep"], earned["plot"], earned["scaling"] > 0) == (0, 0, True)


def test_a_scaler_that_learns_from_the_test_rows_earns_nothing(graded):
    fit = "model = linear_model.LogisticRegression().fit(A, a)"
    result = graded([SPLIT, LOGISTIC, SCORE], ["X = StandardScaler().fit_transform(X)", SPLIT, fit, SCORE])
    assert (points(result)["scaling"], charged(result)) == (0, ["answer-wrong"])


def test_an_invented_auc_earns_nothing(graded):
    assert points(graded([SPLIT, LOGISTIC, SCORE, AUC], [SPLIT, LOGISTIC, SCORE, "print('AUC: 0.999')"]))["auc"] == 0


def test_the_right_score_typed_in_earns_nothing(graded):
    solution = [SPLIT, "model = linear_model.LinearRegression().fit(A, df.sales[A.index])"]
    score = "print('R2', model.score(B, df.sales[B.index]))"
    shown = graded([*solution, score], [*solution, score]).metrics[0].reported
    typed = [*solution, "model.predict(B);", f"print('R2 = {shown:.4f}')"]
    assert charged(graded([*solution, score], typed)) == ["metric-missing"]


def test_a_network_that_has_not_learned_loses_its_results(grade, rubric_from):
    start = (
        "from sklearn import datasets, model_selection, neural_network\nX, y = datasets.load_digits(return_X_y=True)"
    )
    cells = "A, B, a, b = model_selection.train_test_split(X[:600], y[:600], random_state=0)\n"
    cells += "model = neural_network.MLPClassifier(20, max_iter={}, random_state=0).fit(A, a)\n" + SCORE
    result = grade([start, cells.format(1)], rubric_from([cells.format(100)], start=(start,)))
    assert (charged(result), result.score <= 40) == (["trivial-model"], True)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Fit a model, and show its accuracy and AUC on the test rows. Draw a histogram of the area.", {"auc", "plot"}),
        ("Fit a model, and show its accuracy on the test rows. Everything else in the notebook is up to you.", set()),
    ],
)
def test_the_text_tells_the_assignment_from_the_solutions_extras(rubric_from, text, asked):
    cells = [markdown(f"# Which shops close?\n{text}"), "df.area.hist()", SPLIT, LOGISTIC, SCORE, AUC]
    worth = criteria(rubric_from(cells))
    assert ({name for name in ("auc", "plot") if worth[name]}, sum(worth.values())) == (asked, 100)


def test_no_model_is_needed_and_there_may_be_several_tables(graded):
    towns = "towns = pd.DataFrame({'town': ['north', 'south', 'east'], 'tax': [0.08, 0.1, 0.05]})"
    solution = [towns, "df.head()", "both = df.merge(towns)\n(both.sales * both.tax).sum()", "df.rent.hist()"]
    own = [towns, "print(f'{sum(df.sales * df.town.map(towns.set_index(\"town\").tax)):,.1f}')"]
    assert points(graded(solution, own)) == {"value": 50, "plot": 0}


@pytest.mark.parametrize(("text", "is_required"), [("Use TF-IDF.", True), ("Classify the shops.", False)])
def test_tf_idf_is_a_step_where_the_text_names_it(graded, text, is_required):
    words = "from sklearn.feature_extraction.text import *\nX = df.town + np.where(df.rent > 3200, ' dear', ' cheap')"
    fit = "model = make_pipeline({}Vectorizer(), linear_model.LogisticRegression()).fit(A, a)"
    solution = [markdown(text), words, SPLIT, fit.format("Tfidf"), SCORE]
    result = graded(solution, [words, SPLIT, fit.format("Count"), SCORE])
    assert (result.score < 100) == is_required


def test_scaling_by_hand_counts_behind_a_pca(graded):
    fit = "Z = decomposition.PCA(2).fit_transform({})\nprint(cluster.KMeans(3, random_state=0).fit(Z).inertia_)"
    solution = [fit.format("StandardScaler().fit_transform(X)")]
    earned = [
        points(graded(solution, [fit.format(given)]))["scaling"] > 0 for given in ("(X - X.mean()) / X.std()", "X")
    ]
    assert earned == [True, False]


def test_a_score_for_rows_that_were_never_held_out_earns_nothing(graded):
    on_all_rows = [LOGISTIC.replace("A, a", "X, y"), SCORE.replace("B, b", "X, y")]
    earned = points(graded([SPLIT, LOGISTIC, SCORE], on_all_rows))
    assert (earned["split"], earned["metrics"]) == (0, 0)


def test_without_a_model_the_numbers_on_the_way_are_no_steps(graded):
    text = markdown(
        "Our table lists made-up shops. Using the interquartile range, find the shops with an unusually large area."
    )
    quartiles = "low, high = df.area.quantile(0.25), df.area.quantile(0.75)"
    solution = [text, f"{quartiles}\nlow, high", "limit = high + 1.5 * (high - low)\nlimit", "df[df.area > limit]"]
    assert graded(solution, [f"{quartiles}\nprint(df[df.area > 2.5 * high - 1.5 * low])"]).score == 100
