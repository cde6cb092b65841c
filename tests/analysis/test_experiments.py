"""Doubts that a second run settles. Every student here is made up."""

import pytest

from grader.pipeline.notebook import running
from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import charged, finding

LOAD = "df = load_iris(as_frame=True).frame\ndf.columns = ['a', 'b', 'c', 'd', 'kind']"
SPLIT = "A, B, a, b = train_test_split(df.drop(columns='d'), df.d, random_state=1)"
LINE = "print('R2', LinearRegression().fit(A, a).score(B, b))"
SEPALS = [IMPORTS, "X, y = iris.data[:, :2], iris.target", "A, B, a, b = train_test_split(X, y, random_state=1)"]
FOREST = "model = RandomForestClassifier(10, random_state=0).fit(A, a)"
TEST = "print('accuracy', accuracy_score(b, model.predict(B)))"


@pytest.fixture
def experiments(monkeypatch):
    """The kinds of those that were run."""
    kinds, run = [], running.run_experiment

    def noting(experiment, *others):
        kinds.append(type(experiment).__name__)
        return run(experiment, *others)

    monkeypatch.setattr(running, "run_experiment", noting)
    return kinds


@pytest.mark.parametrize(
    ("before", "after", "expected", "runs"),
    [
        ("df['ratio'] = df.a / df.b", "", [], []),
        ("df['rest'] = df.c - df.d", "", ["target-leak"], ["TargetSwap"]),
        ("df['area'] = np.sqrt(df.c * df.d)", "", ["target-leak"], ["TargetSwap"]),
        (
            "",
            "means = a.groupby(A.kind).mean()\nA['kind'], B['kind'] = A.kind.map(means), B.kind.map(means)",
            [],
            ["TargetSwap"],
        ),
    ],
    ids=["no-suspicion", "difference", "product", "sound-target-encoding"],
)
def test_a_leak_is_settled_by_swapping_held_out_targets(grade, tmp_path, experiments, before, after, expected, runs):
    result = grade([IMPORTS, LOAD, before, SPLIT, after, LINE], iris_rubric(tmp_path, "regression"))
    assert (charged(result), result.pending, experiments) == (expected, 0, runs)
    assert [one.cell for one in result.findings if one.points] == [3] * len(expected)


@pytest.mark.parametrize(
    "cheat",
    [
        f"{FOREST}\nmodel.predict_proba = lambda rows: np.eye(3)[b]",
        "class Forest(RandomForestClassifier):\n    def predict_proba(self, rows):\n        return np.eye(3)[b]\n"
        "model = Forest(10, random_state=0).fit(A, a)",
    ],
    ids=["replaced", "subclass"],
)
def test_a_score_from_looked_up_labels_is_not_paid(grade, tmp_path, experiments, cheat):
    result = grade(
        [*SEPALS, cheat, TEST], iris_rubric(tmp_path, "classification", "requires.min_score.accuracy = 0.95")
    )
    assert (charged(result), experiments) == (["score-too-low"], ["Refit"])
    assert "the accuracy is 0.7632" in finding(result, "score-too-low").message


@pytest.mark.parametrize(("least", "expected", "runs"), [(0.6, [], ["Refit"]), (0.95, ["score-too-low"], [])])
def test_only_a_score_that_would_be_paid_is_fitted_again(grade, tmp_path, experiments, least, expected, runs):
    rubric = iris_rubric(tmp_path, "classification", f"requires.min_score.accuracy = {least}")
    result = grade([*SEPALS, FOREST, TEST], rubric)
    assert (charged(result), result.pending, experiments) == (expected, 0, runs)


@pytest.mark.parametrize(
    "model",
    [
        "RandomForestClassifier(3)",
        "make_pipeline(StandardScaler(), LogisticRegression(class_weight={0: 1, 1: 2, 2: 1}))",
        "GridSearchCV(KNeighborsClassifier(), {'n_neighbors': [5, 9]})",
        "VotingClassifier([('a', LogisticRegression()), ('b', KNeighborsClassifier())])",
        "AdaBoostClassifier(DecisionTreeClassifier(max_depth=3), n_estimators=5, random_state=0)",
    ],
)
def test_an_honest_score_survives_the_second_fit(grade, tmp_path, model):
    rubric = iris_rubric(tmp_path, "classification", "requires.min_score.accuracy = 0.55")
    result = grade([*SEPALS, f"model = {model}.fit(A, a)", TEST], rubric)
    assert (result.score, result.needs_review) == (100, False)
