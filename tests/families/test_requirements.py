"""What a rubric can ask of a model, and of several."""

import pytest

from grader import UsageError
from grader.rubric.loading import load_rubric
from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import charged, codes, finding

START = [IMPORTS, "X_train, X_test, y_train, y_test = train_test_split(iris.data, iris.target, random_state=0)"]
TREE = "t = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train)"
FOREST = "f = RandomForestClassifier(10, random_state=0).fit(X_train, y_train)"
SCORES = ["print('決定木の正解率:', t.score(X_test, y_test))", "print('フォレストの正解率:', f.score(X_test, y_test))"]
INVENTED = ["print('決定木の正解率: 0.991')", "print('フォレストの正解率: 0.991')"]
TWO_MODELS = """\
requires.metrics = ["accuracy"]
models.tree = { title = "Tree", estimators = "tree" }
models.forest = { title = "Forest", estimators = ["RandomForestClassifier"] }
[criteria.tree]
title = "Tree"
model = "tree"
points = 50
[criteria.forest]
title = "Forest"
model = "forest"
points = 50
deduct = { metric-missing = 20, metric-wrong = 20, target-leak = 30 }"""


@pytest.fixture(scope="module")
def two_models(tmp_path_factory):
    folder = iris_rubric(tmp_path_factory.mktemp("two"), "classification", TWO_MODELS)
    path = folder / "rubric.toml"
    path.write_text(
        path.read_text().replace('no-model = "all"\n', "").replace("points = 60", "points = 60\nneeds_model = true")
    )
    return folder


def lost(result):
    return {found.id: found.by_criterion for found in result.findings if found.points}


def test_each_named_model_is_graded_and_pictured(grade, two_models):
    result = grade([*START, TREE, FOREST, *SCORES], two_models)
    assert (result.score, result.max_score, result.needs_review) == (200, 200, False)
    assert [(model.name, model.cell) for model in result.models] == [("tree", 3), ("forest", 4)]
    assert (result.model.name, result.tree.depth) == ("tree", 2)
    assert all(heading in result.to_html() for heading in ("Your model: Tree", "Your model: Forest"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([TREE, SCORES[0]], {"no-model:forest@3": {"forest": 50}}),
        ([TREE, SCORES[0], INVENTED[1]], {"no-model:forest@3": {"forest": 50}}),
        ([TREE, FOREST, *SCORES, INVENTED[1]], {"metric-wrong:forest.accuracy@7": {"forest": 20}}),
        ([TREE, FOREST, *SCORES, INVENTED[0]], {"metric-wrong:tree.accuracy@7": {"results": 5}}),
        ([TREE, SCORES[0], FOREST], {"metric-missing:forest.accuracy@5": {"forest": 20}}),
    ],
    ids=["absent", "invented", "its-figure-invented", "the-others-figure", "never-scored"],
)
def test_a_mistake_costs_only_its_own_model(grade, two_models, cells, expected):
    result = grade([*START, *cells], two_models)
    assert (lost(result), result.pending) == (expected, 0)


def test_shared_points_are_lost_only_without_every_model(grade, two_models):
    assert grade(START, two_models).score == 0


def test_a_slip_in_shared_data_is_named_once(grade, two_models):
    result = grade([*START, "X_train[3, 0] = 5.55", TREE, FOREST, *SCORES], two_models)
    assert (codes(result).count("data-altered"), result.score) == (1, 195)


def test_one_fit_is_not_two_models(grade, tmp_path):
    more = TWO_MODELS.replace('["RandomForestClassifier"]', '"any", settings = { max_depth = 2 }')
    result = grade([*START, TREE, SCORES[0]], iris_rubric(tmp_path, "classification", more))
    assert (len(result.models), len(charged(result))) == (1, 1)


@pytest.mark.parametrize(
    ("requires", "expected"),
    [
        ('estimators = ["SVC", "ensemble"]', []),
        ('estimators = ["SVC", "linear"]', ["wrong-estimator"]),
        ("settings = { n_estimators = [10, 20], max_depth = 'None' }", []),
        ("settings = { n_estimators = 100 }", ["wrong-settings"]),
        ('attributes = ["petal_length", "petal_width"]', ["wrong-features"]),
        ("min_score = { accuracy = 0.9 }", []),
        ("min_score = { accuracy = 0.99 }", ["score-too-low"]),
    ],
)
def test_a_requirement(grade, tmp_path, requires, expected):
    result = grade([*START, FOREST, SCORES[1]], iris_rubric(tmp_path, "classification", f"[requires]\n{requires}"))
    assert (charged(result), result.pending) == (expected, 0)


def test_a_low_score_by_chance_is_pending(grade, tmp_path):
    rubric = iris_rubric(tmp_path, "classification", "requires.min_score = { accuracy = 0.99 }")
    result = grade([*START, FOREST.replace(", random_state=0", ""), SCORES[1]], rubric)
    assert (finding(result, "score-too-low").pending, charged(result)) == (10, [])


@pytest.mark.parametrize(
    ("problem", "more", "message"),
    [
        ("classification", 'requires.estimators = "RandomForestClasifier"', "did you mean 'RandomForestClassifier'"),
        ("clustering", 'requires = { estimators = "KMeans", settings = { n_cluster = 3 } }', "mean 'n_clusters'"),
        ("regression", 'requires.attributes = ["sepal_lenght"]', "did you mean 'sepal_length'"),
        ("regression", 'requires.metrics = ["accuracy"]', "accuracy is no metric for regression"),
        ("regression", "requires.min_score = { mse = 0.5 }", "where more is better"),
        ("regression", 'models.a = { title = "A" }', 'no criterion has model = "a"'),
        ("regression", 'criteria.a = { title = "A", points = 1, model = "a" }', r"there is no \[models.a\]"),
    ],
)
def test_a_rubric_that_nobody_could_meet_is_refused(tmp_path, problem, more, message):
    with pytest.raises(UsageError, match=message):
        load_rubric(iris_rubric(tmp_path, problem, more))
