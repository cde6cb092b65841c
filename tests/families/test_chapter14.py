"""Chapter 14: any classifier, on features of the student's own making."""

import pytest

from tests.families.course import ACCURACY, ASSIGNMENT, IMPORTS, LECTURE
from tests.notebooks import charged, codes, finding

TITANIC = """\
df = pd.read_csv("train.csv")
X, y = pd.get_dummies(df[["Pclass", "Sex", "Fare"]]), df.Survived
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)"""
FOREST = "model = RandomForestClassifier(10, max_depth=4, random_state=0).fit(X_train, y_train)"
TREE = "model = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X_train, y_train)"
SHOWN_TREE = [TREE, "print(export_text(model))"]


@pytest.mark.parametrize(
    ("cells", "estimator", "lost"),
    [
        ([FOREST, ACCURACY], "RandomForestClassifier", []),
        ([FOREST, ACCURACY, "print('Kaggle のスコア: 0.77511')"], "RandomForestClassifier", []),
        ([TITANIC.replace("\nX, y", "\ndf.loc[df.Fare == 0, 'Fare'] = 14.5\nX, y"), FOREST, ACCURACY], None, []),
        ([TREE, ACCURACY], "DecisionTreeClassifier", ["no-figure"]),
        ([TREE, ACCURACY, FOREST, ACCURACY], "RandomForestClassifier", []),
        ([*SHOWN_TREE, FOREST, ACCURACY, "print('フォレストの正解率: 0.991')"], None, ["metric-wrong"]),
        ([LECTURE, *SHOWN_TREE, ASSIGNMENT, "X_train['y'] = y_train", FOREST], None, ["target-leak"]),
    ],
)  # fmt: skip
def test_chapter14_takes_any_classifier(grade, kaggle_data, cells, estimator, lost):
    result = grade([IMPORTS, TITANIC, *cells], "chapter14", [kaggle_data])
    assert (charged(result), result.pending) == (lost, 0)
    assert estimator in (None, result.model.estimator)
    assert (result.tree is None) == (result.model.estimator != "DecisionTreeClassifier")


def test_dummy_columns_are_pictured_by_their_values(grade, kaggle_data):
    fit = "model = LogisticRegression(max_iter=500).fit(X_train, y_train)"
    page = grade([IMPORTS, TITANIC, fit, ACCURACY], "chapter14", [kaggle_data]).to_html()
    assert all(label in page for label in ("Sex = female", "Sex = male", "towards “Survived”"))


def with_features(making, columns):
    start = TITANIC.replace('["Pclass", "Sex", "Fare"]', repr(columns))
    return start.replace("\nX, y", f"\n{making}\ndf['Age'] = df.Age.fillna(df.Age.median())\nX, y")


@pytest.mark.parametrize(
    ("making", "columns"),
    [
        ("df['Person'] = np.where(df.Age < 12, 'child', df.Sex)", ["Person", "Pclass", "Fare"]),
        ("df.loc[df.Age < 12, 'Sex'] = 'child'", ["Sex", "Pclass", "Fare"]),
        ("df['Sex'] = np.where(df.Age < 12, 1, df.Sex == 'female')", ["Sex", "Pclass", "Fare"]),
        ("df['女性か子供'] = (df.Sex == 'female') | (df.Age < 10)", ["女性か子供", "Pclass", "Fare"]),
        ("df['Sex_Pclass'] = df.Sex + df.Pclass.astype(str)", ["Sex_Pclass", "Fare"]),
        ("df.loc[df.Age < 5, 'Age'] = 5\ndf.loc[df.Age > 55, 'Age'] = np.nan", ["Sex", "Age", "Fare"]),
        ("df['Fare'] = df.Fare.clip(upper=60).round(1)", ["Sex", "Age", "Fare"]),
    ],
)
def test_a_column_that_is_changed_on_purpose_is_no_slip(grade, kaggle_data, making, columns):
    result = grade([IMPORTS, with_features(making, columns), FOREST, ACCURACY], "chapter14", [kaggle_data])
    assert (result.score, result.needs_review) == (100, False)


def test_a_block_of_rows_that_is_overwritten_is_one(grade, kaggle_data):
    start = with_features("df['Sex'] = (df.Sex == 'male') * 1\ndf.loc[:40, 'Sex'] = 0", ["Sex", "Age", "Fare"])
    assert charged(grade([IMPORTS, start, FOREST, ACCURACY], "chapter14", [kaggle_data])) == ["data-altered"]


OTHER_PASSENGERS = """\
random = np.random.default_rng(0)
others = pd.DataFrame(X.values[random.integers(0, 891, 400)].tolist(), columns=X.columns)
others["Fare"] = random.permutation(others.Fare)"""


def test_rows_from_another_table_are_not_taken_for_test_rows(grade, kaggle_data):
    more = "X_train, y_train = pd.concat([X_train, others]), np.r_[y_train, model.predict(others)]"
    cells = [IMPORTS, TITANIC, FOREST, OTHER_PASSENGERS, more, FOREST, "print(model.score(X_test, y_test))"]
    assert charged(grade(cells, "chapter14", [kaggle_data])) == []


def test_a_score_against_the_sample_file_is_pointed_out(grade, kaggle_data):
    score = "print('正解率:', accuracy_score(others.Sex_female.values * 1, model.predict(others)))"
    result = grade([IMPORTS, TITANIC, FOREST, OTHER_PASSENGERS, score], "chapter14", [kaggle_data])
    assert (result.score, finding(result, "sample-answers").cell) == (100, 5)


def test_a_quoted_leaderboard_is_no_doubt(grade, kaggle_data):
    cells = [IMPORTS, TITANIC, FOREST, ACCURACY, "print('Kaggleでの正解率: 0.78229')"]
    result = grade(cells, "chapter14", [kaggle_data])
    assert (result.score, codes(result)) == (100, [])
