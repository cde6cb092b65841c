"""Correct work never loses a point, however it is written."""

import pytest

from tests.notebooks import (
    CORRECT,
    COUNTS,
    DRAW,
    FIT,
    FITTED,
    IMPORTS,
    LECTURE,
    NEW_TREE,
    PREDICT,
    PREPARE,
    SPLIT,
    START,
    TABLE,
    codes,
)  # fmt: skip

COLUMNS = '["階級", "性別", "年齢", "乗船料金"]'
XY = f'X = df[{COLUMNS}]\ny = df["生存結果"]'
BARE_DRAW = "print(export_text(t))"

ENCODINGS = {
    "both-dummies": 'X = pd.get_dummies(df.drop(columns="生存結果")); y = df["生存結果"]',
    "one-two": f'df["性別"] = df["性別"].map({{"male": 1, "female": 2}})\n{XY}',
    "plus-minus": f'df["性別"] = np.where(df["性別"] == "male", 1, -1)\n{XY}',
    "label-encoder": f'df["性別"] = LabelEncoder().fit_transform(df["性別"])\n{XY}',
    "chained-assignment": f'df["性別"][df["性別"] == "male"] = 0\ndf["性別"][df["性別"] == "female"] = 1\n{XY}',
    "digit-strings": f'df["性別"] = df["性別"].replace({{"male": "0", "female": "1"}})\n{XY}',
    "label-encode-everything": f"df = df.apply(LabelEncoder().fit_transform)\n{XY}",
    "standardised": f"{PREPARE}\nX = pd.DataFrame(StandardScaler().fit_transform(X), columns=X.columns)",
    "negated": f"{PREPARE}\nX = -X.astype(float)",
    "log-fare": f'{PREPARE}\nX["乗船料金"] = np.log1p(X["乗船料金"])',
    "rounded-fare": f'{PREPARE}\nX["乗船料金"] = X["乗船料金"].round(1)',
    "all-integers": f"{PREPARE}\nX = X.astype(int)",
    "binned-age": f'{PREPARE}\nX["年齢"] = pd.cut(X["年齢"], [0, 18, 40, 100], labels=False)',
    "decades": f'{PREPARE}\nX["年齢"] = X["年齢"] // 10',
    "dummies-of-everything": f'X = pd.get_dummies(df[{COLUMNS}].astype(str), drop_first=True); y = df["生存結果"]',
    "derived-columns": f'{PREPARE}\nX["子供"] = X["年齢"] < 16\nX["比"] = X["乗船料金"] / X["階級"]',
    "adult-male": f'{PREPARE}\nX["成人男性"] = (X["年齢"] > 18) & X["性別_male"]',
    "constant-column": f'{PREPARE}\nX["c"] = 1',
    "renamed": f'{PREPARE}\nX.columns = ["a", "b", "c", "d"]',
    "reversed-columns": f"{PREPARE}\nX = X[X.columns[::-1]]",
    "shuffled": f"df = df.sample(frac=1, random_state=4)\n{PREPARE}",
    "shuffled-and-renumbered": f"df = df.sample(frac=1).reset_index(drop=True)\n{PREPARE}",
    "sorted-and-renumbered": f'df = df.sort_values("生存結果", ignore_index=True)\n{PREPARE}',
    "index-from-one": f"df.index += 1\n{PREPARE}",
    "lettered-index": f'df.index = list("abcdefghijklmnopqrst")\n{PREPARE}',
    "first-rows": f"{PREPARE}\nX, y = X[:15], y[:15]",
    "oversampled": f"df = pd.concat([df, df.head(6)], ignore_index=True)\n{PREPARE}",
    "boolean-target": f"{PREPARE}\ny = y == 1",
    "inverted-target": f"{PREPARE}\ny = 1 - y",
    "worded-target": f'{PREPARE}\ny = y.map({{0: "死亡", 1: "生存"}})',
    "categorical-target": f'{PREPARE}\ny = y.astype("category")',
    "two-column-target": f"{PREPARE}\ny = pd.get_dummies(y)",
    "frame-target": f'{PREPARE}\ny = df[["生存結果"]]',
    "float-target": f"{PREPARE}\ny = y.astype(float)",
}

MODELS = {
    "lists": f"t = {NEW_TREE}.fit(X.values.tolist(), y.tolist())\n{BARE_DRAW}",
    "keywords": f"t = {NEW_TREE}\nt.fit(y=y, X=X)\n{DRAW}",
    "shuffled-arrays": (
        f"order = np.random.permutation(20)\nt = {NEW_TREE}.fit(X.values[order], y.values[order])\n{DRAW}"
    ),
    "sliced-arrays": (
        f"t = {NEW_TREE}.fit(X.values[4:], y.values[4:])\nprint('正解率', t.score(X.values[:4], y.values[:4]))\n{DRAW}"
    ),
    "scaled-after-split": f"""{SPLIT}
s = StandardScaler().fit(X_train)
t = {NEW_TREE}.fit(s.transform(X_train), y_train.values)
print("正解率", accuracy_score(y_test, t.predict(s.transform(X_test))))
{DRAW}""",
    "tiny-training-set": f"""a, b, c, d = train_test_split(X, y, test_size=0.65, random_state=1)
t = {NEW_TREE}.fit(a, c)\nprint(t.score(b, d))\n{DRAW}""",
    "half-as-arrays": f"""a, b, c, d = train_test_split(X.values, y.values, test_size=0.5)
t = DecisionTreeClassifier().fit(a, c)\nprint("accuracy", np.mean(t.predict(b) == d))\n{DRAW}""",
    "last-rows-by-rank": f"t = {NEW_TREE}.fit(X.rank().values[6:], y.values[6:])\n{DRAW}",
    "stump": f"t = DecisionTreeClassifier(max_depth=1).fit(X, y)\n{DRAW}",
    "pruned": f"t = DecisionTreeClassifier(ccp_alpha=0.03, class_weight={{0: 2, 1: 1}}).fit(X, y)\n{DRAW}",
    "random-splits": f"t = DecisionTreeClassifier(splitter='random', max_features=2).fit(X, y)\n{DRAW}",
    "weights": f"t = {NEW_TREE}.fit(X, y, sample_weight=np.arange(20) % 3)\n{DRAW}",
    "sparse": f"from scipy import sparse\nt = {NEW_TREE}.fit(sparse.csr_matrix(X.astype(float)), y)\n{DRAW}",
    "column-transformer": f"""from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
encode = make_column_transformer((OneHotEncoder(), ["性別", "階級"]), remainder=MinMaxScaler())
p = make_pipeline(encode, {NEW_TREE}).fit(df[{COLUMNS}], y)
print("正解率:", p.score(df[{COLUMNS}], y))
print(export_text(p[-1], feature_names=list(p[0].get_feature_names_out())))""",
    "search": f"""g = GridSearchCV(DecisionTreeClassifier(), {{"max_depth": [1, 2, 3]}}, cv=3, n_jobs=-1).fit(X, y)
print("最高の正解率:", g.best_score_)\nt = g.best_estimator_\n{DRAW}""",
    "own-folds-afterwards": f"""{FIT}\n{DRAW}
scores = []
for a, b in KFold(4).split(X):
    scores.append({NEW_TREE}.fit(X.iloc[a], y.iloc[a]).score(X.iloc[b], y.iloc[b]))
print("正解率:", np.mean(scores))""",
    "cross-validated": f"{FIT}\n{DRAW}\nprint('正解率:', cross_val_score(t, X, y, cv=5).mean())",
    "deep-copy": f"import copy\nt = copy.deepcopy({NEW_TREE}.fit(X, y))\n{DRAW}",
    "pickled": f"import pickle\nt = pickle.loads(pickle.dumps({NEW_TREE}.fit(X, y)))\n{DRAW}",
    "joblib": (
        f"import joblib\njoblib.dump({NEW_TREE}.fit(X, y), '/content/t.pkl')\nt = joblib.load('/content/t.pkl')\n{DRAW}"
    ),
    "subclass": f"class Mine(DecisionTreeClassifier): pass\nt = Mine().fit(X, y)\n{DRAW}",
    "subclass-with-an-argument": f"""class Mine(DecisionTreeClassifier):
    def __init__(self, depth=3):
        super().__init__(max_depth=depth)
        self.depth = depth
t = Mine().fit(X, y)\n{DRAW}""",
    "gaps-in-the-data": f"X.loc[[2, 5, 11], '年齢'] = np.nan\nt = DecisionTreeClassifier().fit(X, y)\n{DRAW}",
    "refitted-on-the-lecture": f"{FIT}\n{DRAW}\n{LECTURE}\n{DRAW}",
    "wrong-attempt-drawn-later": f"{FIT}\n{DRAW}\nX['答え'] = y\n{FIT}\n{DRAW}",
    "timed": f"%%time\n{FIT}\n{DRAW}",
    "indented-cell": f"  {FIT}\n  {DRAW}",
}

DRAWINGS = {
    "plot": "plot_tree(t, feature_names=X.columns, class_names=['死亡', '生存'], filled=True);",
    "positional-module": "tree.plot_tree(decision_tree=t, class_names=True)\nplt.savefig('/content/tree.png')",
    "english-classes": "print(export_text(t, class_names=['Not Survived', 'Survived']))",
    "negated-classes": "print(export_text(t, class_names=['生存しない', '生存する']))",
    "digit-classes": "print(export_text(t, class_names=['0', '1']))",
    "yes-no": "print(export_text(t, class_names=['No', 'Yes']))",
    "annotated-classes": "print(export_text(t, class_names=['死亡(0)', '生存(1)']))",
    "translated-features": "print(export_text(t, feature_names=['Pclass', 'Age', 'Fare', 'Sex']))",
    "explained-features": (
        "print(export_text(t, feature_names=['客室の等級', '歳', 'チケット代', '性別(0:女性, 1:男性)']))"
    ),
    "graphviz": "import graphviz\ngraphviz.Source(export_graphviz(t, feature_names=X.columns))",
    "pydotplus": """import pydotplus
from IPython.display import Image
from six import StringIO
dot = StringIO()
export_graphviz(t, out_file=dot, feature_names=X.columns)
Image(pydotplus.graph_from_dot_data(dot.getvalue()).create_png())""",
    "dot-command": """export_graphviz(t, out_file='tree.dot')
!dot -Tpng tree.dot -o tree.png
from IPython.display import Image
Image('tree.png')""",
    "corrected": (
        "print(export_text(t, class_names=['生存', '死亡']))\nprint(export_text(t, class_names=['死亡', '生存']))"
    ),
}

CLASS_NAMES = [
    ["class 0", "class 1"],
    ["Class A", "Class B"],
    ["Survived=0", "Survived=1"],
    ["生存結果_0", "生存結果_1"],
    ["生存×", "生存○"],
    ["生存=False", "生存=True"],
    ["非生存", "生存"],
    ["亡くなった", "助かった"],
    ["Didn't survive", "Survived"],
    ["1", "2"],
]

METRICS = {
    "formulas-in-words": "print('F値 = 2 * 適合率 * 再現率 / (適合率 + 再現率)')\nprint('精度が1.0に近いほど良い')",
    "more-than-is-recorded": """for seed in range(200):
    a, b, c, d = train_test_split(X, y, random_state=seed)
    print("正解率", DecisionTreeClassifier().fit(a, c).score(b, d))""",
    "column-called-f1": "print(export_text(t, feature_names=['f0', 'f1', 'f2', 'f3']))",
    "leave-one-out": """hits = 0
for i in range(20):
    hits += DecisionTreeClassifier().fit(X.drop(i), y.drop(i)).predict(X.loc[[i]])[0] == y[i]
print("正解率", hits / 20)""",
    "percent": "print(f'正解率：{t.score(X, y) * 100:.1f}％')",
    "sentence": f"{PREDICT}\nprint('このモデルの正解率は', (pred == y).mean(), 'です')",
    "fraction": f"{PREDICT}\nprint(f'正解率 {{(pred == y).sum()}}/{{len(y)}}')",
    "either-word": f"{COUNTS}\nprint('精度', (tp + tn) / 20)\nprint('精度', tp / (tp + fp))",
    "truncated": f"{COUNTS}\nprint('適合率', int(tp / (tp + fp) * 100), '%')",
    "one-line": (
        f"{COUNTS}\nprint(f'accuracy={{(tp + tn) / 20}}, precision={{tp / (tp + fp):.2f}}, recall={{tp / (tp + fn)}}')"
    ),
    "f-measure": f"{COUNTS}\np, r = tp / (tp + fp), tp / (tp + fn)\nprint('F値:', 2 * p * r / (p + r))",
    "counts": f"{COUNTS}\nprint(f'TP={{tp}} TN={{tn}} FP={{fp}} FN={{fn}}')",
    "typed-counts": "print('正解率', (9 + 10) / 20)\nprint('適合率', 10 / 11)",
    "report": f"{PREDICT}\nprint(classification_report(y, pred, target_names=['死亡', '生存']))",
    "report-frame": f"{PREDICT}\npd.DataFrame(classification_report(y, pred, output_dict=True))",
    "macro": f"{PREDICT}\nprint('適合率', precision_score(y, pred, average='macro'))",
    "other-positive": f"{PREDICT}\nprint('再現率', recall_score(y, pred, pos_label=0))",
    "per-class": f"{COUNTS}\nprint('死亡の再現率', tn / (tn + fp))\nprint('生存の再現率', tp / (tp + fn))",
    "specificity": f"{COUNTS}\nprint('特異度', tn / (tn + fp))\nprint('誤分類率', (fp + fn) / 20)",
    "incorrect-rate": f"{COUNTS}\nprint('不正解率', (fp + fn) / 20)",
    "symmetric-swap": f"{PREDICT}\nprint(accuracy_score(pred, y), f1_score(pred, y))",
    "keyword-order": f"{PREDICT}\nprint(precision_score(y_pred=pred, y_true=y))",
    "reordered-matrix": f"{PREDICT}\nprint('混同行列')\nprint(confusion_matrix(y, pred, labels=[1, 0]))",
    "crosstab": f"{PREDICT}\npd.crosstab(pred, y)",
    "display": "ConfusionMatrixDisplay.from_estimator(t, X, y)",
    "frame-column": "df['予測'] = t.predict(X)\nprint('再現率', recall_score(df['生存結果'], df['予測']))",
    "metrics-frame": (
        f"{COUNTS}\npd.DataFrame({{'指標': ['正解率', '適合率'], '値': [(tp + tn) / 20, tp / (tp + fp)]}})"
    ),
    "dictionary": f"{COUNTS}\n{{'accuracy': (tp + tn) / 20, 'recall': tp / (tp + fn)}}",
    "row-by-row": "hits = sum(t.predict(X.iloc[[i]])[0] == y[i] for i in range(20))\nprint('正解率', hits / 20)",
    "sweep": """for depth in range(1, 5):
    print(f"深さ{depth}: 正解率 {DecisionTreeClassifier(max_depth=depth).fit(X, y).score(X, y):.2f}")""",
    "another-model": """from sklearn.linear_model import LogisticRegression
t = LogisticRegression(max_iter=999).fit(X, y)\nprint('正解率', (t.predict(X) == y).mean())""",
    "baseline": "print('全員死亡と予測した場合の正解率', (y == 0).mean())",
    "survival-rate": "print('生存率', y.mean())\nprint(df.groupby('性別')['生存結果'].mean())",
    "women-only": (
        f"{PREDICT}\nwomen = df['性別'] == 'female'\nprint('女性の正解率', accuracy_score(y[women], pred[women]))"
    ),
    "menu": "print('1. 正解率 2. 適合率 3. 再現率')",
    "function-tried-on-lists": f"""def show(a, b):
    print("正解率", sum(p == q for p, q in zip(a, b)) / len(a), np.mean(np.array(a) == np.array(b)))
show([1, 0, 1, 1], [1, 1, 0, 1])
{PREDICT}
show(y, pred)""",
    "under-a-supposition": f"""{COUNTS}
print("正解率", (tp + tn) / 20)
print("ベースライン（全員生存と予測）")
print("正解率", (tp + fn) / 20)
print("ラベルをシャッフルした場合")
print("正解率", accuracy_score(np.random.permutation(y), pred))""",
    "typed-under-another-subject": "print('コインを投げて決めた場合')\nprint('正解率: 50%')",
    "transposed-and-labelled": (
        f"{PREDICT}\npd.DataFrame(confusion_matrix(pred, y), index=['予測0', '予測1'], columns=['実際0', '実際1'])"
    ),
    "swap-demonstrated": f"{PREDICT}\nprint(precision_score(y, pred))\nprint('逆にすると', precision_score(pred, y))",
    "own-rule": "rule = df['性別'] == 'female'\nprint('正解率', (rule == y).mean())",
    "own-rule-in-a-call": "print('正解率', accuracy_score(y, df['性別'] == 'female'))",
    "own-threshold": "p = t.predict_proba(X)[:, 1] > 0.9\nprint('正解率', (p == y).mean())",
    "own-model": """class Rule:
    def predict(self, rows): return rows["年齢"] < 20
rule = Rule()
print("正解率", (rule.predict(X) == y).mean())""",
    "error-rate": "a = t.score(X, y)\nprint('誤分類率 (1 - 正解率):', 1 - a)\nprint('1 - accuracy =', 1 - a)",
    "error-rate-in-words": "print('正解率の残り（誤り）', 1 - t.score(X, y))",
    "prose": "print('正解率100%を目指して木を深くすると、過学習になります')",
    "remark-under-a-condition": "if t.score(X, y) > 0.9:\n    print('正解率 90%')",
    "subgroups-under-headings": f"""{PREDICT}
for male in (True, False):
    rows = X["性別_male"] == male
    print("---", male, "---")
    print("正解率", (pred[rows] == y[rows]).mean())""",
    "subgroups-of-a-frame": """df["正解"] = t.predict(X) == y
for _, group in df.groupby("階級"):
    print("正解率", group["正解"].mean())
print("正解率", df.loc[df["性別"] == "female", "正解"].mean())""",
    "subgroup-in-a-loop": f"""{PREDICT}
hits = rows = 0
for i in range(len(y)):
    if df["性別"][i] == "female":
        rows += 1
        hits += pred[i] == y[i]
print("正解率", hits / rows)""",
    "first-rows": f"{PREDICT}\nprint('正解率', (pred[8:] == y[8:]).mean())",
    "summed-folds": """total = np.zeros((2, 2), int)
for a, b in KFold(4).split(X):
    m = DecisionTreeClassifier(random_state=0).fit(X.iloc[a], y.iloc[a])
    total += confusion_matrix(y.iloc[b], m.predict(X.iloc[b]), labels=[0, 1])
print("混同行列"); print(total)
print("正解率", total.trace() / 20)""",
    "practice-counts": """print("正解率", t.score(X, y))
TP, TN, FP, FN = 40, 30, 20, 10
print(f"TP={TP} TN={TN} FP={FP} FN={FN}")
print("正解率", (TP + TN) / (TP + TN + FP + FN))""",
    "practice-lists": """tn, fp, fn, tp = confusion_matrix([1, 0, 1, 1, 0], [1, 1, 0, 1, 0]).ravel()
print("適合率", tp / (tp + fp))""",
    "crosstab-with-an-attribute": "pd.crosstab(df['性別'], t.predict(X))",
    "two-trees-agree": (
        "s = DecisionTreeClassifier(max_depth=1).fit(X, y)\nprint(accuracy_score(s.predict(X), t.predict(X)))"
    ),
    "agreement-with-a-rule": "print(accuracy_score(np.array(df['年齢'] < 30), t.predict(X)))",
    "labels-against-themselves-as-a-trial": "print('完全に一致すれば', accuracy_score(y, y))",
    "sweep-with-the-depth-after-the-label": """for depth in range(1, 5):
    print("正解率", depth)
    print(DecisionTreeClassifier(max_depth=depth).fit(X, y).score(X, y))""",
    "sweep-over-seeds": """for depth in range(1, 4):
    scores = []
    for seed in range(3):
        a, b, c, d = train_test_split(X, y, random_state=seed)
        scores.append(DecisionTreeClassifier(max_depth=depth).fit(a, c).score(b, d))
    print(f"深さ{depth} 正解率 {np.mean(scores):.3f}")""",
    "validation-curve": """_, scores = validation_curve(t, X, y, param_name="max_depth", param_range=[1, 2], cv=4)
for depth, score in zip([1, 2], scores.mean(axis=1)): print("深さ", depth, "正解率", score)""",
    "new-passenger": "print(t.predict([[1, 30, 50, 0]]), t.predict_proba([[3, 20, 8, 1]]))",
}

COLAB_HABITS = [
    "!pip install japanize-matplotlib\n%pip install -q seaborn\n!apt-get -y install fonts-ipafont-gothic",
    "pip install japanize-matplotlib",
    "import japanize_matplotlib\n%matplotlib inline\n%config InlineBackend.figure_format = 'retina'",
    "from google.colab import drive\ndrive.mount('/content/drive')\n%cd /content/drive/MyDrive/授業",
    "df.to_csv('/content/t.csv')\nfrom google.colab import files\nfiles.download('/content/t.csv')",
    "%load_ext google.colab.data_table\ndisplay(df)",
    "#@title 設定\ndepth = 3 #@param {type:'slider'}\n!ls /content",
    "!pip install dtreeviz\nimport dtreeviz\nprint(dtreeviz.__version__)",
    "import plotly.express as px\nfig = px.histogram(df, x='年齢')\nfig.show()",
    "name = input('名前は？')\nprint(name)",
    "while True:\n    try:\n        age = int(input())\n        break\n    except ValueError:\n        pass",
    "df.describe?",
    "df.to_csv('/content/drive/MyDrive/授業/第11回/titanic.csv')",
    "%load_ext autoreload\n%autoreload 2\nimport getpass; getpass.getuser()",
    "from google.colab import sheets\nsheets.InteractiveSheet(df=df)",
    "from tqdm.notebook import tqdm\nfor _ in tqdm(range(3)): pass",
    "import matplotlib.font_manager as fonts\nfonts.fontManager.addfont('/usr/share/fonts/made-up/ipag.ttf')",
    "import asyncio\nawait asyncio.sleep(0)",
    "%pip install -q ./grader-0.1.0-py3-none-any.whl\nimport grader; grader.check()",
    "from grader import check\nresult = check()\nassert result.score >= 80",
]


def assert_full_marks(result):
    assert (result.score, result.needs_review) == (100, False), [it.message for it in result.findings]
    assert result.tree.verdict != "invalid"
    assert all(metric.correct for metric in result.metrics)


@pytest.mark.parametrize("name", ENCODINGS)
def test_any_encoding(grade, name):
    assert_full_marks(grade([*START, ENCODINGS[name], FIT, DRAW, "print('正解率', t.score(X, y))"]))


@pytest.mark.parametrize("name", [name for name in ENCODINGS if name != "digit-strings"])
def test_any_encoding_without_names_or_index(grade, name):
    assert_full_marks(grade([*START, ENCODINGS[name], f"t = {NEW_TREE}.fit(np.array(X), np.array(y))", BARE_DRAW]))


@pytest.mark.parametrize("name", MODELS)
def test_any_way_to_fit(grade, name):
    assert_full_marks(grade([*START, PREPARE, MODELS[name]]))


@pytest.mark.parametrize(
    "change",
    [
        "df.loc[df['年齢'].between(10, 36), '年齢'] = 25",
        "df.loc[(df['年齢'] < 15) | (df['年齢'] > 38), '年齢'] = 0",
        "df['乗船料金'] = df['乗船料金'] / df['階級']",
    ],
)
def test_a_column_may_be_reworked_under_its_own_name(grade, change):
    assert grade([*START, change, PREPARE, FIT, DRAW]).score == 100


def test_captured_output_may_be_shown_later(grade):
    assert_full_marks(grade([*START, PREPARE, f"%%capture kept\n{FIT}\n{DRAW}", "kept.show()"]))


@pytest.mark.parametrize("name", DRAWINGS)
def test_any_way_to_draw(grade, name):
    assert_full_marks(grade([*FITTED, DRAWINGS[name]]))


@pytest.mark.parametrize("names", CLASS_NAMES, ids=str)
def test_any_truthful_class_names(grade, names):
    assert_full_marks(grade([*FITTED, f"print(export_text(t, class_names={names}))"]))


@pytest.mark.parametrize("name", METRICS)
def test_any_way_to_report(grade, name):
    assert_full_marks(grade([*CORRECT, METRICS[name]]))


@pytest.mark.parametrize(
    "cell",
    [
        "pd.crosstab(df['性別'], df['生存結果'])",
        "pd.crosstab(y, df['階級'])",
        "print(accuracy_score(np.zeros(20, int), y))",
        "print(confusion_matrix(df['性別'] == 'female', y))",
        "print('正解率', recall_score(list(df['年齢'] < 30), list(y)))",
    ],
)
def test_a_perfect_trees_labels_are_not_taken_for_its_predictions(grade, cell):
    result = grade([*START, PREPARE, "t = DecisionTreeClassifier(random_state=0).fit(X, y)", DRAW, PREDICT, cell])
    assert_full_marks(result)
    assert result.metrics == []


@pytest.mark.parametrize("cell", COLAB_HABITS)
def test_colab_habits_cost_nothing(grade, cell):
    assert_full_marks(grade([*START, cell, PREPARE, FIT, DRAW]))


def test_the_lectures_tree_is_not_the_answer(grade):
    result = grade([IMPORTS, LECTURE, DRAW, TABLE, PREPARE, FIT, DRAW])
    assert (result.tree.cell, result.tree.rows, result.tree.depth, result.tree.leaves) == (6, 20, 3, 6)
    assert codes(result) == []


@pytest.mark.parametrize(
    ("prepare", "model", "verdict"),
    [
        (PREPARE, NEW_TREE, "identical"),
        (ENCODINGS["standardised"], NEW_TREE, "identical"),
        (PREPARE, "DecisionTreeClassifier(random_state=0)", "identical"),
        (PREPARE, NEW_TREE.replace("=0", "=1"), "equivalent"),
        (PREPARE, NEW_TREE.replace("=3", "=2"), "valid"),
    ],
)
def test_verdicts(grade, prepare, model, verdict):
    assert grade([*START, prepare, f"t = {model}.fit(X, y)", DRAW]).tree.verdict == verdict


def test_the_latest_of_equally_good_drawn_trees_is_graded(grade):
    result = grade([*CORRECT, FIT.replace("=3", "=2"), DRAW, FIT.replace("=3", "=1")])
    assert (result.tree.cell, result.tree.depth) == (6, 2)


def test_known_values_of_the_lectures_settings(grade):
    result = grade([*CORRECT, f"{COUNTS}\nprint(classification_report(y, pred))"])
    expected = {metric.name: metric.expected for metric in result.metrics}
    assert expected.pop("confusion_matrix") == [[9, 1], [0, 10]]
    assert expected == pytest.approx({"accuracy": 0.95, "precision": 10 / 11, "recall": 1, "f1": 20 / 21})
