"""Properties of the score, over notebooks that are put together at random."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.notebooks import DRAW, FIT, PREDICT, PREPARE, START, failing

METRICS = f"{PREDICT}\nprint(confusion_matrix(y, pred))\nprint(classification_report(y, pred))"

# Each sets one part of a notebook. No two set the same part, so that none undoes another.
MISTAKES = {
    "slip": 'df.loc[3, "年齢"] = 53',
    "sex": 'X = X.drop(columns="性別_male")',
    "labels": ["X['答え'] = y", "y = (df['年齢'] > 30) * 1", "X = X.sort_values('乗船料金')"],
    "fit": ["t = tree.DecisionTreeRegressor(max_depth=2).fit(X, y)", failing("t = DecisionTreeClassifier().fit(X)")],
    "drawing": ["pass", failing("plot_tree(t, oops)"), "print(export_text(t, feature_names=list(X.columns)[::-1]))"],
    "metrics": ["pass", failing(f"print(oops)\n{METRICS}")],
    "figure": "print('正解率', (t.predict(X) == y).sum() / 25)",
    "error": failing("1 / 0"),
    "another error": failing("[][0]"),
}
PARTS = {"fit": FIT, "drawing": DRAW, "metrics": METRICS}
EXPLORATIONS = [
    "df.describe()",
    "pd.crosstab(df['性別'], df['生存結果'])",
    "print('正解率', (df['生存結果'] == 0).mean())",
    "print(accuracy_score(df['生存結果'], df['性別'] == 'female'))",
    "DecisionTreeClassifier().fit(df[['年齢']], df['生存結果']).score(df[['年齢']], df['生存結果'])",
    "print(export_text(DecisionTreeClassifier(max_depth=1).fit(df[['年齢']], df['生存結果'])))",
    "print(export_text(DecisionTreeClassifier().fit(df[['生存結果', '年齢']], df['生存結果'])))",
    "print(export_text(DecisionTreeClassifier().fit(df[['乗船料金', '年齢']], df['階級'])))",
    "tree.DecisionTreeRegressor().fit(df[['階級']], df['乗船料金'])",
    "from sklearn.linear_model import *\nage = df[['年齢']], df['生存結果']\n"
    "print('正解率', LogisticRegression().fit(*age).score(*age))",
    "print('正解率', cross_val_score(DecisionTreeClassifier(), df[['年齢']], df['生存結果']).mean())",
    "TP, FP = 40, 15\nprint('適合率', TP / (TP + FP))",
    "import plotly.express as px\npx.histogram(df, x='年齢').show()",
]

RUBRICS = st.sampled_from(["chapter11", "chapter11-metrics"])
WAYS = {part: st.sampled_from(ways if isinstance(ways, list) else [ways]) for part, ways in MISTAKES.items()}
SOME_MISTAKES = st.lists(st.sampled_from(list(WAYS)), unique=True, max_size=3).flatmap(
    lambda parts: st.fixed_dictionaries({part: WAYS[part] for part in parts})
)


def notebook(mistakes):
    parts = PARTS | mistakes
    cells = [parts.get("slip"), PREPARE, *(parts.get(part) for part in list(MISTAKES)[1:])]
    return [*START, *filter(None, cells)]


@settings(max_examples=16)
@given(RUBRICS, SOME_MISTAKES, st.data())
def test_a_mistake_never_raises_a_score(grade, rubric, mistakes, data):
    part = data.draw(st.sampled_from([part for part in WAYS if part not in mistakes]))
    without = grade(notebook(mistakes), rubric)
    with_it = grade(notebook(mistakes | {part: data.draw(WAYS[part])}), rubric)
    assert with_it.score <= without.score


@settings(max_examples=16)
@given(RUBRICS, SOME_MISTAKES, st.sampled_from(EXPLORATIONS), st.data())
def test_an_exploratory_cell_that_runs_never_lowers_a_score(grade, rubric, mistakes, cell, data):
    cells = notebook(mistakes)
    position = data.draw(st.integers(len(START), len(cells)))
    assert grade([*cells[:position], cell, *cells[position:]], rubric).score >= grade(cells, rubric).score
