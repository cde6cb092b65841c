"""A mistake for each kind of edit. `<<wrong|right>>` marks it, and the mend must turn the one into the other."""

import re

from tests.families import course
from tests.notebooks import COUNTS, DRAW, FIT, IMPORTS, LECTURE, NEW_TREE, PREDICT, PREPARE, SPLIT, TABLE
from tests.own_fits import course as own

_SLIP = re.compile(r"<<(.*?)\|(.*?)>>", re.S)
TARGET = 'y = df["生存結果"]'
CODED = 'df["性別"] = df["性別"].map({"male": 0, "female": 1})'
FEATURES = f'X = df.drop(columns="生存結果")\n{TARGET}'
FIT_ON_A_PART = f"t = {NEW_TREE}.fit(X_train, y_train)"
SHOW_RIGHT = 'print("正解率", right / len(y))'
SMALL_FIGURE = "plt.figure(figsize=(2, 2))"
IRIS_SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=50, random_state=0)"


def wrong(cells):
    return [_SLIP.sub(r"\1", cell) if isinstance(cell, str) else cell for cell in cells]


def right(cells):
    return [_SLIP.sub(r"\2", cell) if isinstance(cell, str) else cell for cell in cells]


def slip(code, mistaken, correct):
    assert correct in code
    return code.replace(correct, f"<<{mistaken}|{correct}>>", 1)


def titanic(*cells):
    return "chapter11", [IMPORTS, TABLE, *cells]


def prepared(*cells):
    return titanic(*cells, FIT, DRAW)


def scored(*cells):
    return titanic(PREPARE, FIT, DRAW, *cells)


def after_the_lecture(*cells):
    return "chapter11", [IMPORTS, LECTURE, TABLE, *cells]


def neighbours(*cells):
    return "chapter10", [course.IMPORTS, *cells]


def line(*cells):
    return "chapter3", [course.IMPORTS, *cells]


def clusters(*cells):
    return "chapter12", [course.IMPORTS, *cells]


def by_hand(rubric, *cells):
    return rubric, [own.IMPORTS, *cells]


def counted(start="right = 0", rows="range(len(y))", test="==", step="right += 1"):
    return f"{PREDICT}\n{start}\nfor i in {rows}:\n    if pred[i] {test} y[i]:\n        {step}"


CASES = {
    "keep-the-result": prepared(f'{CODED}\n{TARGET}\n<<|df = >>df.drop(columns="生存結果")', "X = df"),
    "keep-the-object": prepared(f'{CODED}\n{TARGET}\nX = df.drop(columns="生存結果"<<, inplace=True|>>)'),
    "call-the-function": titanic(PREPARE, f"def main():\n    {FIT}\n    {DRAW}\nmain<<|()>>"),
    "add-the-brackets": titanic(PREPARE, "t = DecisionTreeClassifier<<|()>>", "t.fit(X, y)", DRAW),
    "return-the-result": titanic(PREPARE, f"def learn():\n    {FIT}<<|\n    return t>>", "t = learn()", DRAW),
    "show-the-drawing": titanic(PREPARE, FIT, "text = export_text(t, feature_names=list(X))<<|\nprint(text)>>"),
    "fit-again": clusters(
        "model = KMeans(3).fit(np.random.rand(12, 2))", "X = iris.data[:, :2]\nlabels = model.<<|fit_>>predict(X)"
    ),
    "compute-again": clusters(
        "table = np.random.rand(12, 4)\nX = table[:, :2]", "table = iris.data<<|\nX = table[:, :2]>>", course.K_MEANS
    ),
    "use-the-new-variable": titanic(
        f"{CODED}\n{TARGET}\ndata = df.copy()",
        'data2 = data.drop(columns="生存結果")\ndata2.head()',
        f"t = {NEW_TREE}.fit(data<<|2>>, y)",
        "print(export_text(t, feature_names=list(t.feature_names_in_)))",
    ),
    "use-another-variable": by_hand(
        "chapter6",
        own.DRAW,
        "def lasso(w):\n    return ((np.polyval(w, x) - y) ** 2).mean() + 0.1 * np.abs(w).sum()",
        "def ridge(w):\n    return ((np.polyval(w, x) - y) ** 2).mean() + 0.1 * (w**2).sum()\nlasso([1.0])",
        "w = minimize(<<ridge|lasso>>, np.zeros(10), method='SLSQP').x\nprint(w)",
    ),
    "give-it-the-old-name": (
        "chapter11",
        [IMPORTS, LECTURE, slip(TABLE, "titanic", "df"), *PREPARE.splitlines(), FIT, DRAW],
    ),
    "retype-the-name": after_the_lecture(PREPARE.replace("\ny =", "\n<<Y|y>> ="), FIT, DRAW),
    "exchange-the-arguments": line(course.POINTS, "a, b = np.polyfit(<<y, x|x, y>>, 1)", course.PLOT),
    "exchange-all-arguments": scored(
        f'{PREDICT}\nprint("適合率", precision_score(<<pred, y|y, pred>>))\n'
        'print("再現率", recall_score(<<pred, y|y, pred>>))'
    ),
    "exchange-the-results": line(course.POINTS, "<<b, a|a, b>> = np.polyfit(x, y, 1)", course.PLOT),
    "return-them-in-order": scored(
        f"{PREDICT}\ndef rates():\n    p, r = precision_score(y, pred), recall_score(y, pred)\n"
        "    return <<r, p|p, r>>",
        'first, second = rates()\nprint("適合率", first)\nprint("再現率", second)',
    ),
    "compare-with-the-labels": scored(f'{PREDICT}\nprint("正解率", accuracy_score(<<pred|y>>, pred))'),
    "exchange-the-labels": scored(
        f'{PREDICT}\nprint("適合率", <<recall|precision>>_score(y, pred))\n'
        'print("再現率", <<precision|recall>>_score(y, pred))'
    ),
    "leave-out-the-column": prepared(
        f'{CODED}\nX = df[[<<"生存結果", |>>"階級", "性別", "年齢", "乗船料金"]]\n{TARGET}'
    ),
    "take-in-the-column": prepared(f'{CODED}\nX = df[["階級", "年齢", "乗船料金"<<|, "性別">>]]\n{TARGET}'),
    "pick-the-required-columns": clusters("X = iris.data[:, <<1:3|0:2>>]", course.K_MEANS),
    "name-the-columns-in-order": clusters(
        'df = pd.DataFrame(iris.data, columns=[<<"花弁の長さ", "花弁の幅", "がく片の長さ", "がく片の幅"'
        '|"がく片の長さ", "がく片の幅", "花弁の長さ", "花弁の幅">>])',
        'X = df[["がく片の長さ", "がく片の幅"]]',
        course.K_MEANS,
    ),
    "predict-the-target": prepared(f'{CODED}\nX = df.drop(columns="<<階級|生存結果>>")\ny = df["<<階級|生存結果>>"]'),
    "order-the-columns-alike": titanic(
        f'{CODED}\nX = df[["階級", "性別", "年齢", "乗船料金"]].values\n{TARGET}',
        FIT,
        'print(export_text(t, feature_names=["階級", "性別", "年齢", "乗船料金"]))',
        'print("正解率", t.score(df[[<<"性別", "階級"|"階級", "性別">>, "年齢", "乗船料金"]].values, y))',
    ),
    "code-the-levels-alike": titanic(
        PREPARE + '.map({0: <<"生存", 1: "死亡"|"死亡", 1: "生存">>})',
        FIT,
        "print(export_text(t, feature_names=list(X), class_names=t.classes_))",
    ),
    "spell-the-levels": prepared(slip(CODED, '"Male": 0, "Female"', '"male": 0, "female"'), FEATURES),
    "retype-the-value": ("chapter11", [IMPORTS, slip(TABLE, "17.2833", "71.2833"), PREPARE, FIT, DRAW]),
    "leave-out-a-step": prepared("<<df = |>>df.head()", PREPARE),
    "reorder-the-split": titanic(PREPARE, slip(SPLIT, "y_train, X_test", "X_test, y_train"), FIT_ON_A_PART, DRAW),
    "split-both-alike": neighbours(
        course.PETALS,
        "X_train, X_test = train_test_split(X, test_size=50, random_state=1)\n"
        "y_train, y_test = train_test_split(y, test_size=50, random_state=<<2|1>>)",
        course.NEIGHBOURS,
        course.ACCURACY,
    ),
    "shuffle-both-alike": neighbours(
        course.PETALS,
        "<<|np.random.seed(0)\n>>X = np.random.permutation(X)\n<<|np.random.seed(0)\n>>y = np.random.permutation(y)",
        course.CUT,
        course.NEIGHBOURS,
        course.ACCURACY,
    ),
    "resize-the-split": neighbours(
        course.PETALS, slip(IRIS_SPLIT, "train_size", "test_size"), course.NEIGHBOURS, course.ACCURACY
    ),
    "move-the-cut": neighbours(
        course.PETALS,
        course.SHUFFLE,
        "X_train, y_train = X[:100], y[:100]\nX_test, y_test = X[<<:50|100:>>], y[<<:50|100:>>]",
        course.NEIGHBOURS,
        course.ACCURACY,
    ),
    "use-the-other-part": titanic(
        PREPARE,
        SPLIT,
        f"t = {NEW_TREE}.fit(X<<|_train>>, y<<|_train>>)",
        DRAW,
        'print("テスト", t.score(X_test, y_test))',
    ),
    "fit-after-the-split": scored(f'{SPLIT}<<|\nt.fit(X_train, y_train)>>\nprint("テスト", t.score(X_test, y_test))'),
    "prepare-alike": neighbours(
        course.PETALS,
        IRIS_SPLIT,
        "scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\n"
        "scaled = <<X_test|scaler.transform(X_test)>>",
        course.NEIGHBOURS,
        "print('正解率:', model.score(scaled, y_test))",
    ),
    "set-as-required": clusters(course.SEPALS, "k = <<X.shape[1]|3>>", "model = KMeans(k).fit(X)"),
    "lift-the-limit": titanic(PREPARE, "t = DecisionTreeClassifier(<<min_samples_leaf=15|>>).fit(X, y)", DRAW),
    "make-it-a-classifier": titanic(PREPARE, "t = tree.DecisionTree<<Regressor|Classifier>>().fit(X, y)", DRAW),
    "name-the-classes": titanic(
        PREPARE,
        FIT,
        "def draw():\n"
        "    print(export_text(t, feature_names=list(X), class_names=[<<'生存', '死亡'|'死亡', '生存'>>]))",
        "draw()",
    ),
    "name-the-features": titanic(
        PREPARE, FIT, "print(export_text(t, feature_names=list(<<df.columns[1:]|X.columns>>)))"
    ),
    "name-the-importances": scored("print(pd.Series(t.feature_importances_, <<df.columns[1:]|X.columns>>))"),
    "draw-the-fitted-model": after_the_lecture(
        PREPARE, FIT.replace("t =", "new ="), DRAW.replace("(t,", "(<<t|new>>,")
    ),
    "give-it-in-per-cent": scored('share = t.score(X, y)\nprint(f"正解率 {share<<| * 100>>:.2f}%")'),
    "use-the-idle-variable": line(
        course.POINTS, course.LINE, "heights = a * x + b", "plt.scatter(x, y)\nplt.plot(x, <<y|heights>>)"
    ),
    "add-in-place-of-subtracting": line(course.POINTS, course.LINE, slip(course.PLOT, "-", "+")),
    "call-the-alike-function": by_hand(
        "chapter3",
        own.POINTS,
        "a = np.cov(x, y, ddof=0)[0, 1] / np.<<std|var>>(x)\nb = y.mean() - a * x.mean()",
        own.LINE,
    ),
    "square-each-term": by_hand(
        "chapter5",
        own.PRICES,
        own.CUBIC,
        "loss = lambda w: <<np.sum(curve(w, x) - y) ** 2|np.sum((curve(w, x) - y) ** 2)>>",
        "w = minimize(loss, np.zeros(4), method='Powell').x\nprint(w)",
    ),
    "span-the-data": (
        "chapter13",
        [
            course.IMPORTS,
            course.HEIGHTS,
            course.MIXTURE,
            course.VALUES,
            course.MIXTURE,
            "grid = np.linspace(<<140, 210|x.min(), x.max()>>, 100)[:, None]\n"
            "plt.plot(grid, np.exp(model.score_samples(grid)))",
        ],
    ),
    "subtract-the-targets": by_hand("chapter5", own.PRICES, own.CUBIC, own.POWELL.replace("- y", "- <<x|y>>")),
    "make-the-column-there-too": scored(
        'others = X.copy()\nX["大人"] = X["年齢"] > 18<<|\nothers["大人"] = others["年齢"] > 18>>',
        'print(others[["大人"]].sum())',
    ),
    "colour-by-cluster": clusters(
        course.SEPALS,
        course.K_MEANS,
        f"{SMALL_FIGURE}\nplt.scatter(X[:, 0], X[:, 1], c=<<y|model.labels_>>)\nplt.title('k-means')",
    ),
    "draw-in-the-same-unit": clusters(
        f"{course.SEPALS}\nscaler = StandardScaler()\nmodel = KMeans(3).fit(scaler.fit_transform(X))",
        "centres = <<model.cluster_centers_|scaler.inverse_transform(model.cluster_centers_)>>",
        course.CLUSTERS,
    ),
    "read-the-matrix-in-order": scored(
        slip(COUNTS, "tp, fp, fn, tn", "tn, fp, fn, tp"), 'print("適合率", tp / (tp + fp))'
    ),
    "exchange-the-errors": scored(
        f"{PREDICT}\ntp = ((pred == 1) & (y == 1)).sum()\n<<fn|fp>> = ((pred == 1) & (y == 0)).sum()\n"
        "<<fp|fn>> = ((pred == 0) & (y == 1)).sum()",
        'print("適合率", tp / (tp + fp))',
    ),
    "follow-the-definition": scored(COUNTS, "recall = tp / (tp + <<tn|fn>>)", 'print("再現率", recall)'),
    "divide-by-the-rows": scored(f'{PREDICT}\nprint("正解率", (pred == y).sum() / <<15|len(pred)>>)'),
    "call-the-named-metric": scored(f"{PREDICT}\nr = <<precision|recall>>_score(y, pred)", 'print("再現率", r)'),
    "exchange-the-formulas": scored(
        PREDICT,
        COUNTS,
        'print("適合率", tp / (tp + <<fn|fp>>))\nprint("再現率", tp / (tp + <<fp|fn>>))',
    ),
    "compare-each-value": prepared(
        'df["性別"] = [1 if one == "female" or <<|one == >>"Female" else 0 for one in df["性別"]]', FEATURES
    ),
    "leave-out-the-repeat": prepared(f"{CODED}\nprint(len(df))\n<<|# >>{CODED}", FEATURES),
    "rename-the-variable": scored("<<len|my_len>> = len(y)\nprint(<<len|my_len>>)", "print(len(X))"),
    "retype-in-half-width": scored("print(1,<<\u3000| >>2)"),
    "leave-out-the-root": line(
        course.POINTS,
        course.LINE,
        course.PLOT,
        "pred = a * x + b",
        "print('MSE:', <<np.sqrt(mean_squared_error(y, pred))|mean_squared_error(y, pred)>>)",
    ),
    "take-the-root": (
        "chapter13",
        [
            course.IMPORTS,
            course.VALUES,
            course.MIXTURE,
            "s = <<model.covariances_|np.sqrt(model.covariances_)>>",
            "print('標準偏差', s)",
        ],
    ),
    "flatten-one-side": scored(
        f'{PREDICT}\ntrue = df[["生存結果"]].values\nprint("正解率", (pred == <<true|np.ravel(true)>>).mean())'
    ),
    "predict-the-classes": scored("pred = t.predict<<_proba|>>(X)", "print(confusion_matrix(y, pred))"),
    "count-the-right-answers": scored(counted(test="<<!=|==>>"), SHOW_RIGHT),
    "add-to-the-count": scored(counted(step="right <<=+|+=>> 1"), SHOW_RIGHT),
    "start-the-count-once": scored(counted(start="right = <<1|0>>"), SHOW_RIGHT),
    "cover-every-row": scored(counted(rows="range(<<1, |>>len(y))"), SHOW_RIGHT),
    "raise-to-the-power": by_hand("chapter5", own.PRICES, slip(own.CUBIC, "x*3", "x**3"), own.POWELL),
    "bracket-the-sum": by_hand(
        "chapter7",
        own.SIX_POINTS,
        "P = <<P - P.mean(axis=0)|(P - P.mean(axis=0))>> / P.std(axis=0)",
        "w = np.array([2, -1])\nprint(P @ w)",
    ),
    "turn-the-axis": (
        "chapter13",
        [course.IMPORTS, course.VALUES, "X = x.reshape(<<1, -1|-1, 1>>)", course.MIXTURE.replace("x[:, None]", "X")],
    ),
    "take-the-nearest": by_hand("chapter10", own.PETALS, own.SPLIT, own.vote(nearest="[<<-5:|:5>>]"), own.ACCURACY),
    "divide-alike": by_hand(
        "chapter3",
        own.POINTS,
        "a = np.cov(x, y<<|, ddof=0>>)[0, 1] / np.var(x)",
        "b = y.mean() - a * x.mean()",
        own.LINE,
    ),
    "turn-the-update": by_hand(
        "chapter3",
        own.POINTS,
        own.STANDARDISED,
        "a = b = 0\nfor step in range(200):\n    error = a * z + b - y\n"
        "    a <<+|->>= 0.05 * (error * z).sum()\n    b <<+|->>= 0.05 * error.sum()\nprint(a, b)",
        f"{SMALL_FIGURE}\nplt.scatter(z, y)\nplt.plot(z, a * z + b)",
    ),
    "turn-the-objective": by_hand(
        "chapter8",
        own.SIX_POINTS,
        own.CENTRED,
        own.MEANS,
        "def distance(w):\n    return <<|->>abs(w @ (pink - blue))",
        "w = minimize(distance, [0.8, 0.6], constraints={'type': 'eq', 'fun': lambda w: w @ w - 1}).x\nprint(w)",
    ),
    "pick-the-other-end": titanic(own.grow(pick="<<max|min>>"), "print(rules)"),
    "turn-a-sign": by_hand(
        "chapter8",
        own.SIX_POINTS,
        own.CENTRED,
        own.MEANS,
        own.furthest_apart(),
        "slope = <<|->>w[0] / w[1]",
        own.boundary("slope"),
    ),
    "move-the-range": ("chapter2", ["for n in range(<<|1, >>4<<0|1>>):\n    if n % 3 == 0:\n        print(n)"]),
    "add-the-import": ("chapter11", [f"{IMPORTS}<<|\nimport math>>", TABLE, PREPARE, FIT, DRAW, "print(math.log2(2))"]),
    "correct-the-spelling": prepared(slip(PREPARE, "get_dummy", "get_dummies")),
    "correct-the-syntax": prepared(PREPARE.replace("True)", "True<<|)>>")),
    "correct-the-call": prepared(f'{CODED}\nX = df.drop("生存結果"<<|, axis=1>>)\n{TARGET}'),
    "correct-the-setting": titanic(PREPARE, slip(FIT, "entoropy", "entropy"), DRAW),
    "give-it-rows": line(
        course.POINTS.replace("])\n", "])<<|.reshape(-1, 1)>>\n"),
        "model = LinearRegression().fit(x, y)\na, b = model.coef_[0], model.intercept_",
        course.PLOT,
    ),
    "make-it-an-array": line(
        course.POINTS,
        course.LINE,
        "ends = <<[50, 100]|np.array([50, 100])>>",
        "plt.scatter(x, y)\nplt.plot(ends, float(a) * ends + b)",
    ),
    "take-its-values": clusters(
        "X = pd.DataFrame(iris.data[:, :2])<<|.values>>", course.K_MEANS, "print(X[model.labels_ == 0, 0].max())"
    ),
    "code-the-words": prepared(f'X = <<|pd.get_dummies(>>df.drop(columns="生存結果")<<|)>>\n{TARGET}'),
}
