"""A solution shows more than its question asks for. Only what is asked for is required."""

import tomllib

import pytest

from tests.questions.course import LOGISTIC, SPLIT, points, question

GROUPS = "a, b = df.staff[y == 1], df.staff[y == 0]\nfrom scipy import stats"
T_TEST = question(
    "Do closed shops have more staff? Give the p-value.", GROUPS, "print(a.mean(), b.mean())", "stats.ttest_ind(a, b)"
)
GAP = question(
    "By how much is the mean staff of closed shops higher?", GROUPS, "p, q = a.mean(), b.mean()\nprint(p, q)\np - q"
)
SHARES = question(
    "Show the share of closed shops in each town.",
    "pd.crosstab(df.town, y)",
    "pd.crosstab(df.town, y, normalize='index')",
)
BOTH_SCORES = [SPLIT, LOGISTIC, "print(model.score(B, b))\nprint(model.score(A, a))"]
TESTED = question("Fit a logistic regression, and show its test accuracy.", *BOTH_SCORES)
CHECKED = question(
    "Standardise the area, and show the largest value.",
    "z = (df.area - df.area.mean()) / df.area.std()",
    "print(z.std())  # should be 1",
    "z.max()",
)
REUSED = question(
    "Show the skew of the area and of the rent.", "s = df.area.skew()\nprint(s)\ns = df.rent.skew()\nprint(s)"
)
COEFFICIENTS = question(
    "Show the coefficients and the intercept.",
    "m = linear_model.LinearRegression().fit(X, df.sales)",
    "print(pd.Series(m.coef_, index=X.columns))\nprint(m.intercept_)",
)

GAPS = "t = df.assign(area=df.area.mask(df.staff < 4))"
FILL = "t['area'] = t.area.fillna(t.area.mean())"
FILLED = [GAPS, *question("Fill the gaps in the area with its mean.", FILL, "t.isna().sum()")]
DUMMIES = "d = pd.get_dummies(df, columns=['town'])"
ENCODED = question("町の列をダミー変数に変換しなさい。", DUMMIES, "d.columns")
SMALL = "t = df[df.area < 100]"
COUNTED = [GAPS, *question("Count the gaps, and then fill them with the mean.", "t.isna().sum()", FILL, "t.area.std()")]
REPORTED = """\
p = model.predict(B)
print(accuracy_score(b, p), balanced_accuracy_score(b, p))
print(classification_report(b, p))"""
BALANCED = question("Show the balanced accuracy on the test rows.", SPLIT, LOGISTIC, REPORTED)
DRAWN = question("Draw a histogram of the rent.", "print(df.rent.mean())\ndf.rent.hist()")
TOTALS = question("町ごとの売上を求め、棒グラフにせよ。", "s = df.groupby('town').sales.sum()\nprint(s)\ns.plot.bar()")
SWEEP = "ks = range(1, 30, 4)\ns = [cross_val_score(neighbors.KNeighborsClassifier(k), X, y).mean() for k in ks]"
PICK = "k = ks[np.argmax(s)]\nprint('k', k, 'accuracy', max(s))"
BEST = [SWEEP, *question("Show the k with the highest accuracy.", PICK)]
BEST_AND_SCORE = [SWEEP, *question("Show the best k and its accuracy.", PICK)]
FLAGS = "p = model.predict_proba(B)[:, 1]\nprint(p[:5])\nrecall_score(b, p > 0.3)"
FLAGGED = question("Give the recall at a threshold of 0.3.", SPLIT, LOGISTIC, FLAGS)
BY_TOWN = question("町ごとの店の数を求めなさい。", "print(len(df))\ndf.town.value_counts()")
CROSSED = "pd.crosstab(df.town, y)"
CHI = question(
    "町と閉店に関連があるかを検定で調べ、p値を表示しなさい。",
    f"from scipy import stats\nchi2, p, dof, ex = stats.chi2_contingency({CROSSED})\nprint('χ2', chi2, 'p', p)\nex",
)
AFTER = question(
    "Remove the large shops. What is the mean area now?",
    SMALL,
    "print(f'{t.area.mean():.2f}, was {df.area.mean():.2f}')",
)
LARGE = question("How many shops are over 130 square metres?", "t = df[df.area > 130]\nprint(len(t))\nt")
LISTED = question("Which shops are over 140 square metres?", "df[df.area > 140]")
PAIR = "np.corrcoef(df.area, df.sales)[0, 1]"
BOTH_CURVES = """\
ks = range(1, 30, 4)
fits = [neighbors.KNeighborsClassifier(k).fit(A, a) for k in ks]
own, test = [m.score(A, a) for m in fits], [m.score(B, b) for m in fits]"""
CURVES = question("Plot the test accuracy against k.", SPLIT, BOTH_CURVES, "plt.plot(ks, own); plt.plot(ks, test)")
BEST_SO_FAR = """\
top = {1}
for k in range(1, 30, 4):
    score = cross_val_score(neighbors.KNeighborsClassifier(k), X, y).mean()
    if score {0} top:
        top, best = score, k
print('k =', best)"""
EVEN = question("What percentage of the first 50 shops closed?", "y[:50].sum() * 100 / 50")
LISTED_SCORES = question(
    "Try several k. Which is best?", SWEEP, "by_k = dict(zip(ks, s))\nprint(s)\nk = max(by_k, key=by_k.get)\nk, by_k[k]"
)
TREE = "m = ensemble.RandomForestRegressor(5, random_state=0).fit(X, df.area)"
IMPORTANT = question("Which feature matters most?", TREE, "pd.Series(m.feature_importances_, X.columns).idxmax()")
KEPT_FIRST = """\
top = 0
for i in range(3):
    if m.feature_importances_[i] > m.feature_importances_[top]:
        top = i
print(['area', 'staff', 'rent'][top])"""
DATED = "s = df.set_index(pd.date_range('2026', periods=240)).sales"
DAY = [DATED, *question("On which date were sales highest?", "day = s.idxmax()\nprint(day, s[day])")]
SMOOTHED = [DATED, *question("Plot the 7-day moving average.", "plt.plot(s)\nplt.plot(s.rolling(7).mean())")]
SPREADS = question("Show each town's mean rent and its deviation.", "df.groupby('town').rent.agg(['mean', 'std'])")
TOP = question("Which five shops sold most?", "df.sort_values('sales', ascending=False).head()")

CASES = {
    "counted-and-filled": (COUNTED, [GAPS, "# Q1\nprint(t.isna().sum())\nt = t.fillna(t.area.mean())"], 10),
    "counted-only": (COUNTED, [GAPS, "# Q1\nprint(t.isna().sum())"], 5),
    "no-plain-accuracy": (BALANCED, [SPLIT, LOGISTIC, "balanced_accuracy_score(b, model.predict(B))"], 10),
    "no-size-beside-counts": (BY_TOWN, ["df.groupby('town').size()"], 10),
    "only-the-size": (BY_TOWN, ["len(df)"], 0),
    "no-totals": (question("Tabulate town by closing.", "pd.crosstab(df.town, y, margins=True)"), [CROSSED], 10),
    "no-expected-counts": (CHI, [f"from scipy import stats\nstats.chi2_contingency({CROSSED}).pvalue"], 10),
    "the-new-mean": (AFTER, ["df.area[df.area < 100].mean()"], 10),
    "the-old-mean": (AFTER, ["df.describe()"], 0),
    "one-alternative": (LARGE, ["# Q1\n(df.area > 130).sum()"], 10),
    "the-other-alternative": (LARGE, ["# Q1\ndf[df.area > 130]"], 10),
    "neither-alternative": (LARGE, ["# Q1\n(df.area > 100).sum()"], 0),
    "ids-of-the-rows": (LISTED, ["for number in df.id[df.area > 140]:\n    print('shop', number)"], 10),
    "ids-of-more-rows": (LISTED, ["print(df.id[df.area > 120].tolist())"], 0),
    "one-correlation": (question("How do area and sales correlate?", "df[[*X, 'sales']].corr()"), [PAIR], 10),
    "test-curve-alone": (CURVES, [SPLIT, BOTH_CURVES, "plt.plot(ks, test)"], 10),
    "training-curve-alone": (CURVES, [SPLIT, BOTH_CURVES, "plt.plot(ks, own)"], 0),
    "best-so-far": (BEST, [BEST_SO_FAR.format(">", 0)], 10),
    "worst-so-far": (BEST, [BEST_SO_FAR.format("<", 1)], 0),
    "an-even-percentage": (EVEN, ["# Q1\nprint(f'{y[:50].mean():.1%}')"], 10),
    "no-list-of-scores": (LISTED_SCORES, [SWEEP, "print(ks[s.index(max(s))])"], 10),
    "the-first-stays-best": (IMPORTANT, [TREE, KEPT_FIRST], 10),
    "date-alone": (DAY, [DATED, "print(s.idxmax().strftime('%d %B %Y'))"], 10),
    "other-date": (DAY, [DATED, "# Q1\nprint(s.idxmin().strftime('%d %B %Y'))"], 0),
    "smoothed-alone": (SMOOTHED, [DATED, "s.rolling(7).mean().plot()"], 10),
    "not-smoothed": (SMOOTHED, [DATED, "s.plot()"], 0),
    "other-ddof-in-a-table": (
        SPREADS,
        ["for _, g in df.groupby('town').rent:\n    print(g.mean(), np.std(g.values))"],
        10,
    ),
    "the-top-from-below": (TOP, ["df.sort_values('sales').tail(5)[['id', 'sales']]"], 10),
    "the-bottom": (TOP, ["df.sort_values('sales').head(5)[['id', 'sales']]"], 0),
    "plot-alone": (DRAWN, ["plt.hist(df.rent)"], 10),
    "plot-of-the-values": (TOTALS, ["(df.groupby('town').sales.sum() / 10000).plot.barh()"], 10),
    "values-without-the-plot": (TOTALS, ["df.groupby('town').sales.sum()"], 5),
    "choice-alone": (BEST, [SWEEP, "print(ks[s.index(max(s))])"], 10),
    "position-for-the-choice": (BEST, [SWEEP, "# Q1\nprint(np.argmax(s), max(s))"], 0),
    "choice-and-score": (BEST_AND_SCORE, [SWEEP, "print(max(s))\nprint(ks[s.index(max(s))])"], 10),
    "score-left-out": (BEST_AND_SCORE, [SWEEP, "print(ks[s.index(max(s))])"], 5),
    "no-first-rows": (FLAGGED, [SPLIT, LOGISTIC, "recall_score(b, model.predict_proba(B)[:, 1] >= 0.3)"], 10),
    "filled-unshown": (FILLED, [GAPS, "t = t.fillna({'area': t.area.mean()})"], 10),
    "filled-otherwise": (FILLED, [GAPS, "# Q1\nt = t.fillna(0)\nt.isna().sum()"], 0),
    "encoded-unshown": (ENCODED, ["e = df.join(pd.get_dummies(df.town, dtype=int))"], 10),
    "not-encoded": (ENCODED, ["# Q1\ndf.columns"], 0),
    "removed-unshown": (question("Remove the shops of 100 or more square metres.", SMALL, "t.shape"), [SMALL], 10),
    "count-asked-for": (question("Remove the large shops. How many are left?", SMALL, "t.shape"), [SMALL], 0),
    "p-value-alone": (T_TEST, [GROUPS, "print(f'p = {stats.ttest_ind(b, a).pvalue:.3g}')"], 10),
    "other-test": (T_TEST, [GROUPS, "stats.ttest_ind(a, b, equal_var=False).pvalue"], 0),
    "working-left-out": (GAP, ["df.groupby('closed').staff.mean().diff().iloc[-1]"], 10),
    "working-alone": (GAP, ["df.groupby('closed').staff.mean()"], 6.66),
    "no-counts": (SHARES, ["df.groupby('town').closed.value_counts(normalize=True)"], 10),
    "only-counts": (SHARES, ["pd.crosstab(df.town, y)"], 0),
    "no-training-score": (TESTED, [SPLIT, LOGISTIC, "model.score(B, b)"], 10),
    "training-score-asked-for": (
        question("Show the training and test accuracy.", *BOTH_SCORES),
        [SPLIT, LOGISTIC, "model.score(B, b)"],
        5,
    ),
    "no-check": (CHECKED, ["(df.area.max() - df.area.mean()) / df.area.std()"], 10),
    "a-name-used-twice": (REUSED, ["df.rent.skew()"], 5),
    "no-coefficients": (COEFFICIENTS, ["linear_model.LinearRegression().fit(X, df.sales).intercept_"], 5),
    "a-summary": (
        COEFFICIENTS,
        ["import statsmodels.api as sm\nprint(sm.OLS(df.sales, sm.add_constant(X)).fit().summary())"],
        10,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_what_is_required(graded, name):
    solution, cells, earned = CASES[name]
    assert points(graded(solution, cells)) == {"q1": earned}


def test_a_side_output_can_be_required_by_uncommenting_it(rubric_from):
    text = rubric_from(SHARES).read_text("utf-8")
    counts = [len(tomllib.loads(one)["criteria"]["q1"]["parts"]) for one in (text, text.replace("# { kind", "{ kind"))]
    assert counts == [1, 2]


def test_a_question_about_numbers_of_its_own(graded):
    table = "k = np.arange(1, 8)\nT = k[:, None] * k"
    solution = [
        *question("Show the mean rent.", "df.rent.mean()"),
        *question("Sum the diagonal.", table, "np.trace(T)", number=2),
    ]
    assert points(graded(solution, [f"# Q2\n{table}\nT.diagonal().sum()"]))["q2"] == 10
    assert points(graded(solution, [f"# Q2\n{table}\nT.sum()"]))["q2"] == 0


def test_a_slip_in_an_asked_split_is_charged_there_and_only_there(graded):
    solution = [
        *question("Split the rows, and show the mean rent.", SPLIT, "df.rent.mean()"),
        *question("Test a model.", LOGISTIC, "roc_auc_score(b, model.predict_proba(B)[:, 1])", number=2),
    ]
    cells = [SPLIT.replace("state=0", "state=1"), "df.rent.mean()", *solution[-2:]]
    assert points(graded(solution, cells)) == {"q1": 5, "q2": 10}


def test_a_question_stays_in_the_handout_though_a_result_rounds_to_its_number(rubric_from):
    rubric = rubric_from(question("How large are shops of over 72 square metres on average?", "df.area.mean()"))
    assert "over 72 square" in rubric.with_name("handout.ipynb").read_text("utf-8")
