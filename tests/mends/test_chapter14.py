"""Mends that need Kaggle's two tables."""

from tests.mends.cases import right, wrong
from tests.mends.test_proposers import applied, assert_mended
from tests.notebooks import IMPORTS, never_run

LOAD = f"""{IMPORTS}
from sklearn.linear_model import LogisticRegression
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
test.loc[0, "Fare"] = np.nan
names = ["Pclass", "Sex", "Age", "Fare"]"""
CODE = (
    'for d in (train, test):\n    d["Sex"] = d["Sex"].map({"male": 0, "female": 1})\n    d["Age"] = d["Age"].fillna(30)'
)
FILL = '\n    d["Fare"] = d["Fare"].fillna(30)'
FIT = 'model = LogisticRegression(max_iter=500).fit(train[names], train["Survived"])'
PREDICT = 'out = pd.DataFrame({"PassengerId": test["PassengerId"], "Survived": model.predict(test[names])})'


def test_a_gap_that_is_left_is_named_and_filled_as_the_others_are(grade, kaggle_data):
    cells = [LOAD, f"{CODE}<<|{FILL}>>", FIT, PREDICT]
    before = grade(never_run(wrong(cells)), "chapter14", [kaggle_data])
    found = before.findings[0]
    assert (found.code, "column Fare" in found.hint, applied(found.mend, wrong(cells))) == (
        "cell-error",
        True,
        right(cells),
    )
    assert_mended(found, before, grade(never_run(right(cells)), "chapter14", [kaggle_data]))
