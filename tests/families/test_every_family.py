"""One suite for every family, and for estimators that have none. A new family's estimators join it by themselves."""

import json
from dataclasses import dataclass

import pytest
from sklearn.base import is_classifier, is_regressor
from sklearn.utils import all_estimators

from grader.families.registry import FAMILIES
from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import charged, codes, finding
from tests.test_formats_and_docs import example as example_in

LIBRARY = dict(all_estimators())
WITHOUT_A_FAMILY = ("SVC", "GaussianNB", "SVR", "AgglomerativeClustering")


@dataclass(frozen=True)
class Example:
    name: str
    family: str

    @property
    def problem(self):
        model = LIBRARY[self.name]()
        return "classification" if is_classifier(model) else "regression" if is_regressor(model) else "clustering"

    @property
    def start(self):
        """Three cells, which leave `X`, `y` and a new `model`."""
        kind = LIBRARY[self.name]
        usual = {"n_clusters": 3, "n_components": 3, "n_estimators": 10, "max_depth": 3, "random_state": 0}
        settings = {name: value for name, value in usual.items() if name in kind().get_params()}
        data = "iris.data[:, :3], iris.data[:, 3]" if self.problem == "regression" else "iris.data, iris.target"
        make = f"from {kind.__module__} import {self.name}\nmodel = {self.name}(**{settings})"
        return [IMPORTS, f"X, y = {data}", make]

    @property
    def rest(self):
        if self.problem == "clustering":
            return ["labels = model.fit_predict(X)", "print('silhouette:', silhouette_score(X, labels))"]
        return [f"{SPLIT}\nmodel.fit(X_train, y_train)", "print('test score:', model.score(X_test, y_test))"]

    @property
    def metric(self):
        return {"classification": "accuracy", "regression": "r2", "clustering": "silhouette"}[self.problem]


SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1)"
EXAMPLES = [
    *(
        Example(name, family)
        for family, kind in FAMILIES.items()
        for name in (*kind.kinds, *kind.usual_names)
        if name in LIBRARY
    ),
    *(Example(name, "") for name in WITHOUT_A_FAMILY),
]
every_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
every_predictor = pytest.mark.parametrize(
    "example", [one for one in EXAMPLES if one.problem != "clustering"], ids=lambda example: example.name
)


@pytest.fixture(scope="module")
def rubric(tmp_path_factory):
    root = tmp_path_factory.mktemp("rubrics")

    def for_example(example, folder=None):
        wanted = f'requires = {{ estimators = "{example.family or example.name}", metrics = ["{example.metric}"] }}'
        return iris_rubric(root / (folder or example.name), example.problem, wanted)

    return for_example


def test_every_family_has_an_example():
    assert {example.family for example in EXAMPLES} == {*FAMILIES, ""}


def test_the_family_on_the_development_page_works(grade, rubric, monkeypatch):
    written = {}
    exec(example_in("development.md", "python"), written)
    monkeypatch.setitem(FAMILIES, "bayes", written["Bayes"])
    example = Example("GaussianNB", "bayes")
    result = grade([*example.start, *example.rest], rubric(example, "bayes"), lang="ja")
    assert (result.score, "クラスごとの平均の幅" in result.to_html()) == (100, True)


@every_example
def test_correct_work_is_graded_and_pictured(grade, rubric, example):
    result = grade([*example.start, *example.rest], rubric(example), lang="ja")
    assert (result.score, result.needs_review, charged(result)) == (100, False, [])
    assert (result.model.estimator, result.model.cell, result.model.verdict) == (example.name, 4, "valid")
    assert [(metric.name, metric.correct) for metric in result.metrics] == [(example.metric, True)]
    assert "<svg" in result.to_html()
    assert json.loads(result.model_dump_json())["model"]["problem"] == example.problem


@every_example
def test_an_invented_figure_is_named(grade, rubric, example):
    result = grade([*example.start, *example.rest, f"print('{example.metric}: 0.1234')"], rubric(example))
    assert (charged(result), finding(result, "metric-wrong").cell) == (["metric-wrong"], 6)


@every_example
def test_a_mistyped_value_is_traced_to_its_cell(grade, rubric, example):
    imports, data, make = example.start
    slip = "X = X.copy()\nX[[5, 60, 120], 0] = 5.55, 5.56, 5.57"
    result = grade([imports, data, slip, make, *example.rest], rubric(example))
    assert (charged(result), finding(result, "data-altered").cell) == (["data-altered"], 3)


@every_example
def test_it_is_listed_without_a_rubric(inspect, example):
    seen = inspect([*example.start, *example.rest])
    assert [(model.estimator, model.cell) for model in seen.models] == [(example.name, 4)]
    assert ([(metric.name, metric.correct) for metric in seen.metrics], codes(seen)) == ([(example.metric, True)], [])


@every_predictor
def test_a_leak_is_traced_to_its_cell(grade, rubric, example):
    imports, data, make = example.start
    result = grade([imports, data, "X = np.column_stack([X, y])", make, *example.rest], rubric(example))
    leak = finding(result, "target-leak")
    assert (charged(result), leak.cell, leak.seen_in, result.model.verdict) == (["target-leak"], 3, 5, "invalid")


@every_predictor
def test_a_test_on_training_rows_is_named(grade, rubric, example):
    result = grade([*example.start, f"{SPLIT}\nmodel.fit(X, y)", example.rest[1]], rubric(example))
    assert (charged(result), finding(result, "test-rows-seen").cell) == (["test-rows-seen"], 4)


@every_predictor
def test_scaling_only_the_training_rows_is_named(grade, rubric, example):
    fit = f"{SPLIT}\nmodel.fit(10 * scale(X_train), y_train)"
    assert charged(grade([*example.start, fit, example.rest[1]], rubric(example))) == ["prepared-differently"]


@every_predictor
def test_a_cross_validated_score_is_tied_to_its_model(grade, rubric, example):
    scores = "print(cross_val_score(model, X, y, cv=KFold(3, shuffle=True, random_state=0)).mean())"
    result = grade([*example.start, scores, "model.fit(X, y)"], rubric(example))
    [metric] = result.metrics
    assert (result.score, metric.name, metric.rows, metric.tree_cell) == (100, example.metric, "cross-validated", 5)
    assert result.model.scores["cross-validated"] == {example.metric: metric.reported}
