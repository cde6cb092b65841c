"""A plot is right if it shows the solution's data, by whatever library."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.analysis.questions.shapes import shows_the_same
from grader.evidence import Series
from tests.questions.course import LOGISTIC, SPLIT, outcome, question

HISTOGRAM = question("Draw a histogram of the area.", "plt.hist(df.area, bins=15)")
BARS = question("Draw a bar chart of the towns.", "df.town.value_counts().plot.bar()")
DOTS = question(
    "Plot sales against area, in a colour for each class.",
    "plt.scatter(df.area, df.sales, c=y)\nplt.plot([0, 200], [0, 600])",
)
PROBABILITY = f"{SPLIT}\n{LOGISTIC}\np = model.predict_proba(B)[:, 1]"
ROC = question("Draw the ROC curve.", PROBABILITY, "plt.plot(*roc_curve(b, p)[:2])\nplt.plot([0, 1], [0, 1])")
BOX = question("Draw a box plot of the rent.", "sns.boxplot(df, y='rent')")
HEAT = question("Draw a heat map of the correlations.", "sns.heatmap(X.corr())")
TOTALS = "df.groupby(df.index // 40).sales.sum()"
LINE = question("Plot the sales of each 40 shops.", f"{TOTALS}.plot()")
MEANS = "df.groupby('town')[['area', 'staff']].mean()"
GROUPED = question("Plot the mean area and staff of each town.", f"{MEANS}.plot.barh()")
ROLLING = question(
    "Plot the rolling mean.", "df.set_index(pd.date_range('2026', periods=240)).sales.rolling(7).mean().plot()"
)
TREE = "from scipy.cluster.hierarchy import *\ndendrogram(linkage(X, 'ward'));"
COUNTED = question("Plot the number of shops by staff.", "df.groupby(df.staff // 5).size().plot()")

CASES = {
    "over-positions": (ROLLING, "plt.plot(np.convolve(df.sales, np.ones(7) / 7, 'valid'))", "right"),
    "other-window": (ROLLING, "# Q1\ndf.sales.rolling(5).mean().plot()", "wrong"),
    "positions-are-no-values": (COUNTED, "# Q1\ndf.sales.plot()", "wrong"),
    "lower-triangle": (HEAT, "sns.heatmap(X.corr(), mask=np.triu(np.ones((3, 3))))", "right"),
    "dendrogram": (question("Draw a dendrogram.", TREE), TREE.replace("(X,", "(X.values,"), "right"),
    "any-plot-for-a-dendrogram": (question("Draw a dendrogram.", TREE), "X.plot()", "missing"),
    "a-line-for-each-column": (GROUPED, f"{MEANS}.plot()", "right"),
    "plotly-over-dates": (
        LINE,
        f"import plotly.express as px\npx.line(x=pd.date_range('2026', periods=6), y={TOTALS}).show()",
        "right",
    ),
    "other-bins": (HISTOGRAM, "df.hist('area', bins=7)", "right"),
    "seaborn-density": (HISTOGRAM, "sns.histplot(df, x='area', stat='density', kde=True)", "right"),
    "by-group": (HISTOGRAM, "sns.histplot(df, x='area', hue='town', multiple='stack')", "right"),
    "plotly": (HISTOGRAM, "import plotly.express as px\npx.histogram(df, x='area').show()", "right"),
    "other-column": (HISTOGRAM, "# Q1\ndf.rent.hist()", "wrong"),
    "some-rows": (HISTOGRAM, "# Q1\ndf.area[:100].hist()", "wrong"),
    "no-plot": (HISTOGRAM, "df.area.describe()", "missing"),
    "countplot": (BARS, "sns.countplot(df, y='town')", "right"),
    "pie": (BARS, "plt.pie(df.groupby('town').size())", "right"),
    "typed-bars": (BARS, "# Q1\nplt.bar(['a', 'b', 'c'], [120, 70, 50])", "typed"),
    "a-loop-and-other-axes": (DOTS, "for _, g in df.groupby('closed'):\n    plt.plot(g.sales, g.area, 'o')", "right"),
    "hue": (DOTS, "sns.scatterplot(df, x='area', y='sales', hue='closed')", "right"),
    "one-colour": (DOTS, "plt.scatter(df.area, df.sales)", "wrong"),
    "other-pair": (DOTS, "# Q1\nplt.scatter(df.staff, df.sales, c=y)", "wrong"),
    "display": (ROC, f"{PROBABILITY}\nRocCurveDisplay.from_estimator(model, B, b)", "right"),
    "other-class": (ROC, f"# Q1\n{PROBABILITY}\nplt.plot(*roc_curve(b, 1 - p)[:2])", "wrong"),
    "box": (BOX, "plt.boxplot(df.rent)", "right"),
    "box-of-another-column": (BOX, "plt.boxplot(df.staff)", "missing"),
    "imshow": (HEAT, "plt.imshow(np.corrcoef(X.T))", "right"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_plot(graded, name):
    solution, cell, expected = CASES[name]
    assert outcome(graded(solution, [cell])) == expected


def histogram(values, bins):
    counts, edges = np.histogram(values, bins)
    return Series(kind="histogram", x=edges.tolist(), y=counts.tolist())


@settings(max_examples=60)
@given(st.integers(0, 1000), st.integers(3, 60), st.integers(8, 60))
def test_any_bins_show_the_same_data_and_no_other(seed, bins, other_bins):
    values = np.random.default_rng(seed).gamma(3, size=300)
    assert shows_the_same(histogram(values, bins), histogram(values, other_bins))
    assert not shows_the_same(histogram(values * 2 + 5, bins), histogram(values, other_bins))
