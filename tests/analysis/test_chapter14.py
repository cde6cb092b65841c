import os

import pytest

from tests.notebooks import DRAW, IMPORTS, charged, codes

READ = 'df = pd.read_csv("/content/drive/MyDrive/train.csv")'
COLUMNS = '["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]'
XY = f'X, y = pd.get_dummies(df[{COLUMNS}]), df["Survived"]'
FILL = 'df["Age"] = df["Age"].fillna(df["Age"].median())'
FIT = "t = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)"

PREPARATIONS = {
    "filled": f"{FILL}\n{XY}",
    "gaps-left-in": XY,
    "rows-dropped": f'df = df.dropna(subset=["Age", "Embarked"]).reset_index(drop=True)\n{XY}',
    "every-incomplete-row-dropped": f"df = df.dropna()\n{XY}",
    "duplicates-dropped": f'df = df[{COLUMNS} + ["Survived"]].drop_duplicates()\n{FILL}\n{XY}',
    "filled-by-group": f'df["Age"] = df["Age"].fillna(df.groupby(["Sex", "Pclass"])["Age"].transform("mean"))\n{XY}',
    "engineered": f"""{FILL}\n{XY}
X["Family"] = X.pop("SibSp") + X.pop("Parch") + 1
X["Alone"] = X["Family"] == 1
X["HasCabin"] = df["Cabin"].notna()
X["Title"] = LabelEncoder().fit_transform(df["Name"].str.extract(r" (\\w+)\\.")[0])""",
    "binned": f"""{FILL}
df["Age"], df["Fare"] = pd.cut(df["Age"], 5, labels=False), pd.qcut(df["Fare"], 4, labels=False)\n{XY}""",
    "two-columns": 'X, y = pd.get_dummies(df[["Sex", "Pclass"]]), df["Survived"]',
    "scaled": f"{FILL}\n{XY}\nX = pd.DataFrame(scale(X), columns=X.columns)",
    "outliers-removed": f'{FILL}\ndf = df[df["Fare"] < 100]\n{XY}',
    "joined-with-test": f"""df = pd.concat([df, pd.read_csv("test.csv")], ignore_index=True)
{FILL}\n{XY}\nX, y = X[:891], y[:891]""",
}
SPLITS = {
    "whole": "A, a, B, b = X, y, X, y",
    "frames": "A, B, a, b = train_test_split(X, y, stratify=y)",
    "arrays": "A, B, a, b = train_test_split(X.values, y.values, test_size=0.2)",
    "arrays-after-the-split": "A, B, a, b = [part.values for part in train_test_split(X, y)]",
}


@pytest.fixture
def grade14(grade, kaggle_data):
    return lambda *cells: grade([IMPORTS, READ, *cells], "chapter14", [kaggle_data])


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("preparation", PREPARATIONS)
def test_correct_work_gets_full_marks(grade14, preparation, split):
    fit = FIT.replace("(X, y)", "(A, a)")
    result = grade14(PREPARATIONS[preparation], SPLITS[split], fit, DRAW, "print('正解率', t.score(B, b))")
    assert (result.score, result.needs_review) == (100, False), [it.message for it in result.findings]
    assert [metric.correct for metric in result.metrics] == [True]


def test_overfitting_and_the_passenger_number_are_pointed_out(grade14):
    result = grade14(FILL, XY, 'X["PassengerId"] = df["PassengerId"]', FIT.replace("max_depth=3, ", ""), DRAW)
    assert (codes(result), result.score) == (["identifier-feature", "overfitting"], 100)
    assert result.tree.cross_validated_accuracy < 0.85 < result.tree.training_accuracy == 1
    assert "cross-validation" in result.to_html()


def test_held_out_accuracy_is_reported_beside_training_accuracy(grade14):
    result = grade14(FILL, XY, SPLITS["frames"], FIT.replace("(X, y)", "(A, a)"), DRAW, "print(t.score(B, b))")
    assert result.tree.held_out_accuracy == result.metrics[0].reported != result.tree.training_accuracy


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ('X["Survived"] = y', "target-leak"),
        ('y = X.pop("Pclass")', "wrong-target"),
        ('X = X.sort_values("Fare")', "labels-misaligned"),
        ('X = X.drop(columns=["Sex_male", "Sex_female"])', "missing-feature"),
    ],
)
def test_mistakes(grade14, change, code):
    assert charged(grade14(FILL, XY, change, FIT, DRAW)) == [code]


def test_without_the_data_the_message_says_where_to_get_it(cli, tmp_path):
    outcome = cli("grade", tmp_path, "--rubric", "chapter14")
    assert outcome.status == 2
    assert "--data" in outcome.err
    assert "kaggle.com" in outcome.err


def test_the_reference_gets_full_marks_and_on_the_real_table_the_published_accuracy(cli, kaggle_data):
    outcome = cli("validate", "chapter14", "--data", kaggle_data)
    assert (outcome.status, "100 / 100" in outcome.out) == (0, True)
    assert ("0.8226711560044894" in outcome.out) == ("GRADER_TEST_TRAIN_CSV" in os.environ)
