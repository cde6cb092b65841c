"""Mistakes of method, each beside the correct work that looks most like it."""

import pytest

from tests.notebooks import (
    CORRECT,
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
    Saved,
    charged,
    codes,
    finding,
    markdown,
)

FIT_TRAIN = f"t = {NEW_TREE}.fit(X_train, y_train)"
TESTED = [*START, PREPARE, SPLIT, FIT_TRAIN, DRAW]
"""Accuracy is 1 on its 14 training rows, and lower on its 6 test rows."""
TEST_SCORE = "print('テストデータの正解率:', t.score(X_test, y_test))"
BOTH = "a, b = t.score(X_train, y_train), t.score(X_test, y_test)"
SCALED = [*START, PREPARE, SPLIT, "sc = StandardScaler()\nA = sc.fit_transform(X_train)"]
SCALED += [f"t = {NEW_TREE}.fit(A, y_train)", DRAW]
SEARCH = "search = GridSearchCV(DecisionTreeClassifier(random_state=0), {'max_depth': [2, 3]}, cv=2)"
MATRIX = f"{PREDICT}\ncm = confusion_matrix(y, pred)"
"""[[9, 1], [0, 10]]"""
SMALL = "plt.figure(figsize=(2, 2), dpi=30)"
WITH_LECTURE = [IMPORTS, f"{LECTURE}\nacc = t.score(X, y)", TABLE, PREPARE, FIT, DRAW]
EVALUATE = """def evaluate(model, X_test, y_test, title):
    print(f"=== {title} ===")
    print("正解率:", accuracy_score(y_test, model.predict(X_test)))
"""


def heatmap(matrix, names, x, y):
    plot = f"sns.heatmap({matrix}, xticklabels={names}, yticklabels={names}, cbar=False)"
    return f"import seaborn as sns\n{MATRIX}\n{SMALL}\n{plot}\nplt.xlabel({x!r})\nplt.ylabel({y!r})\nplt.show()"


def table_of(matrix, index, columns):
    return f"{MATRIX}\nprint(pd.DataFrame({matrix}, index={index}, columns={columns}))"


def fitted_after(change):
    return [*START, change, PREPARE, FIT, DRAW]


# The code, the cell to change, whether it costs points, a part of its message or hint, and the notebook.
# A part in backquotes is one of its mend.
MISTAKES = {
    "fitted-before-the-split": ("test-rows-seen", 6, True, "`t.fit(X_train, y_train)`", [*CORRECT, SPLIT, TEST_SCORE]),
    "fitted-on-all": (
        "test-rows-seen",
        5,
        True,
        "`t.fit(X_train, y_train)`",
        [*START, PREPARE, SPLIT, f"t = {NEW_TREE}\nt.fit(X, y)", DRAW, "t.score(X_test, y_test)"],
    ),
    "fitted-on-the-test-part": (
        "test-rows-seen",
        5,
        True,
        "those very rows",
        [*START, PREPARE, SPLIT, f"t = {NEW_TREE}.fit(X_test, y_test)", DRAW, TEST_SCORE],
    ),
    "only-a-matrix-of-seen-rows": (
        "test-rows-seen",
        6,
        True,
        "already fitted on all of it",
        [*CORRECT, SPLIT, "print(confusion_matrix(y_test, t.predict(X_test)))"],
    ),
    "searched-all-rows": (
        "test-rows-seen",
        5,
        True,
        "`search.fit(X_train, y_train)`",
        [*START, PREPARE, SPLIT, f"{SEARCH}\nsearch.fit(X, y)\nt = search.best_estimator_", DRAW, TEST_SCORE],
    ),
    "second-part-under-any-name": (
        "test-rows-seen",
        6,
        True,
        "already fitted on all of it",
        [*CORRECT, "X1, X2, y1, y2 = train_test_split(X, y, random_state=0)", "print('正解率', t.score(X2, y2))"],
    ),
    "copied-before-the-split": (
        "test-rows-seen",
        3,
        True,
        "copy only training rows",
        [*START, "df = pd.concat([df, df], ignore_index=True)", *TESTED[2:], TEST_SCORE],
    ),
    "folds-never-refitted": (
        "test-rows-seen",
        4,
        True,
        "those very rows",
        [
            *CORRECT,
            "for k, (_, part) in enumerate(KFold(4).split(X)):\n"
            "    print(f'{k}回目 | 検証データの正解率 | {t.score(X.iloc[part], y.iloc[part]):.2f}')",
        ],
    ),
    "function-ignores-its-arguments": (
        "test-rows-seen",
        5,
        True,
        "those very rows",
        [
            *TESTED[:4],
            f"def learn(a, b):\n    return {NEW_TREE}.fit(X, y)",
            "t = learn(X_train, y_train)",
            DRAW,
            TEST_SCORE,
        ],
    ),
    "samples-overlap": (
        "test-rows-seen",
        5,
        True,
        "also among the training rows",
        [
            *START,
            PREPARE,
            "a = X.sample(14, random_state=1)",
            "b = X.sample(6, random_state=2)",
            f"t = {NEW_TREE}.fit(a, y[a.index])",
            DRAW,
            "print('Test accuracy', t.score(b, y[b.index]))",
        ],
    ),
    "training-figure-called-test": (
        "test-rows-seen",
        7,
        True,
        "`t.score(X_test, y_test)`",
        [*TESTED, "print('test: %.1f%%' % (100 * t.score(X_train, y_train)))"],
    ),
    "no-test-rows-at-all": (
        "test-rows-seen",
        6,
        True,
        "training figure",
        [*CORRECT, "print('テスト精度', t.score(X, y))"],
    ),
    "labels-exchanged": (
        "test-rows-seen",
        8,
        True,
        "each other's names",
        [
            *TESTED,
            "a, b = t.score(X_train, y_train), t.score(X_test, y_test)",
            "print(f'訓練: {b:.2f} / テスト: {a:.2f}')",
        ],
    ),
    "columns-of-a-table-exchanged": (
        "test-rows-seen",
        7,
        True,
        "each other's names",
        [
            *TESTED,
            "pd.DataFrame([[3, t.score(X_test, y_test), t.score(X_train, y_train)]], columns=['d', 'train', 'test'])",
        ],
    ),
    "under-a-heading": (
        "test-rows-seen",
        8,
        True,
        "used for fitting",
        [*TESTED, EVALUATE, "evaluate(t, X_train, y_train, 'テストデータ')"],
    ),
    "test-figure-called-training": (
        "metric-wrong",
        7,
        True,
        "worked out on the test rows",
        [*TESTED, "print('訓練データの正解率', t.score(X_test, y_test))"],
    ),
    "test-rows-unscaled": (
        "prepared-differently",
        8,
        True,
        "`sc.transform(X_test)`",
        [*SCALED, "print(t.score(X_test, y_test))"],
    ),
    "only-test-rows-scaled": (
        "prepared-differently",
        7,
        True,
        "a different scale",
        [
            *TESTED,
            "B = MinMaxScaler().fit(X_train).transform(X_test)",
            "print('正解率', np.mean(t.predict(B) == y_test))",
        ],
    ),
    "sex-coded-the-other-way": (
        "prepared-differently",
        7,
        True,
        "“性別_male”",
        [*TESTED, "B = X_test.assign(性別_male=~X_test['性別_male'])", "print('正解率', t.score(B, y_test))"],
    ),
    "columns-in-another-order": (
        "prepared-differently",
        6,
        True,
        "階級, 年齢, 乗船料金, 性別_male",
        [*CORRECT, "print('正解率', t.score(X.values[:, ::-1], y))"],
    ),
    "passenger-in-another-order": (
        "prepared-differently",
        6,
        False,
        "a different order",
        [*CORRECT, "t.predict([[1, 0, 38, 71.3]])"],
    ),
    "passenger-unscaled": (
        "prepared-differently",
        8,
        False,
        "a different scale",
        [*SCALED, "t.predict([[1, 30, 50, 0]])"],
    ),
    "passenger-with-a-third-code": (
        "prepared-differently",
        6,
        False,
        "other numbers",
        [*CORRECT, "t.predict([[1, 30, 50, 2]])"],
    ),
    "passenger-of-the-other-sex": (
        "prepared-differently",
        6,
        False,
        "“female”",
        [*CORRECT, "# 1等、30歳の女性\nt.predict([[1, 30, 50, 1]])"],
    ),
    "passengers-mapped-the-other-way": (
        "prepared-differently",
        6,
        False,
        "other numbers",
        [
            *fitted_after("df['性別'] = df['性別'].map({'male': 1, 'female': 0})")[:3],
            f"{PREPARE}\n{FIT}",
            DRAW,
            "new = pd.DataFrame({'階級': [3, 1], '性別': ['male', 'female'], '年齢': [20, 17], '乗船料金': [8, 70]})\n"
            "new['性別'] = new['性別'].map({'male': 0, 'female': 1})",
            "t.predict(new)",
        ],
    ),
    "scaled-before-the-split": (
        "prepared-on-test-rows",
        4,
        False,
        "StandardScaler",
        [
            *START,
            PREPARE,
            "X = StandardScaler().fit_transform(X)",
            SPLIT,
            FIT_TRAIN,
            "print(export_text(t))",
            TEST_SCORE,
        ],
    ),
    "settings-searched-on-all-rows": (
        "prepared-on-test-rows",
        5,
        False,
        "chose the settings",
        [
            *START,
            PREPARE,
            SPLIT,
            f"{SEARCH}.fit(X, y)",
            "t = search.best_estimator_.fit(X_train, y_train)",
            DRAW,
            TEST_SCORE,
        ],
    ),
    "scaler-never-used": (
        "scaler-unused",
        4,
        False,
        "never reaches",
        [*START, PREPARE, "scaled = StandardScaler().fit_transform(X)", FIT, DRAW],
    ),
    "one-leaf": (
        "trivial-model",
        4,
        True,
        "min_samples_split=30",
        [*START, PREPARE, "t = DecisionTreeClassifier(min_samples_split=30)", "t.fit(X, y)", DRAW],
    ),
    "pruned-to-its-root": (
        "trivial-model",
        5,
        True,
        "ccp_alpha",
        [
            *START,
            PREPARE,
            "path = DecisionTreeClassifier().cost_complexity_pruning_path(X, y)",
            "t = DecisionTreeClassifier(ccp_alpha=path.ccp_alphas[-1] + 0.01).fit(X, y)",
            DRAW,
        ],
    ),
    "weighted-into-one-answer": (
        "trivial-model",
        4,
        True,
        "same answer",
        [
            *START,
            PREPARE,
            "t = DecisionTreeClassifier(max_depth=1, class_weight={0: 1, 1: 1000}).fit(X[['性別_male']], y)",
            "print(export_text(t))",
        ],
    ),
    "one-class": ("trivial-model", 3, True, "All 10 rows", fitted_after("df = df[df['生存結果'] == 0]")),
    "labels-all-false": (
        "trivial-model",
        4,
        True,
        "“生存結果”",
        [*START, PREPARE, "y = y == '1'", FIT, DRAW],
    ),
    "one-row": (
        "trivial-model",
        4,
        True,
        "All 1 rows",
        [*START, PREPARE, SPLIT.replace("test_size=0.3", "train_size=1"), FIT_TRAIN, DRAW],
    ),
    "a-handful-of-rows": ("too-few-rows", 3, True, "only 5 of the 20", fitted_after("df = df.head()")),
    "parts-taken-the-wrong-way-round": (
        "too-few-rows",
        4,
        True,
        "returned first",
        [
            *START,
            PREPARE,
            SPLIT.replace("X_train, X_test, y_train, y_test", "X_test, X_train, y_test, y_train"),
            FIT_TRAIN,
            DRAW,
        ],
    ),
    "row-number": ("identifier-feature", 3, False, "“No”", fitted_after("df['No'] = range(1, 21)")),
    "lectures-target": (
        "wrong-target",
        4,
        True,
        "lecture's example",
        [IMPORTS, LECTURE, TABLE, "X = pd.get_dummies(df.iloc[:15, 1:], drop_first=True)", FIT, DRAW],
    ),
    "lectures-target-stretched": (
        "wrong-target",
        5,
        True,
        "lecture's example",
        [
            IMPORTS,
            LECTURE,
            TABLE,
            "X = pd.get_dummies(df.iloc[:, 1:])",
            "y = y.reindex(X.index, fill_value=False)",
            FIT,
            DRAW,
        ],
    ),
    "text-never-printed": ("no-figure", 5, True, "Print it", [*FITTED, "rules = export_text(t)"]),
    "description-never-rendered": (
        "no-figure",
        5,
        True,
        "graphviz.Source",
        [*FITTED, "export_graphviz(t, out_file='tree.dot')", f"{SMALL}\nplt.hist(y)\nplt.show()"],
    ),
    "figure-closed": ("no-figure", 5, True, "plt.show()", [*FITTED, f"{SMALL}\nplot_tree(t)\nplt.close()"]),
    "axes-swapped": (
        "metric-wrong",
        6,
        True,
        "rows are the true",
        [*CORRECT, heatmap("cm", [0, 1], "Actual", "Predicted")],
    ),
    "shares-with-axes-swapped": (
        "metric-wrong",
        6,
        True,
        "rows are the true",
        [*CORRECT, heatmap("cm / 10", ["死亡", "生存"], "正解", "予測")],
    ),
    "classes-swapped": (
        "wrong-class-names",
        6,
        True,
        "(死亡, 生存)",
        [*CORRECT, heatmap("cm", ["生存", "死亡"], "予測", "実際")],
    ),
    "display-labels-swapped": (
        "wrong-class-names",
        6,
        True,
        "confusion matrix",
        [
            *CORRECT,
            f"{SMALL}\nnames = ['Survived', 'Died']\n"
            "ConfusionMatrixDisplay.from_estimator(t, X, y, display_labels=names, ax=plt.gca());",
        ],
    ),
    "printed-axes-swapped": (
        "metric-wrong",
        6,
        True,
        "wrong way round",
        [*CORRECT, table_of("cm", ["予測:死亡", "予測:生存"], ["実際:死亡", "実際:生存"])],
    ),
    "printed-classes-swapped": (
        "wrong-class-names",
        6,
        True,
        "confusion matrix",
        [*CORRECT, table_of("cm", ["Actual 1", "Actual 0"], ["Predicted 1", "Predicted 0"])],
    ),
    "cross-table-misnamed": (
        "metric-wrong",
        6,
        True,
        "rows are the predictions",
        [*CORRECT, f"{PREDICT}\nprint(pd.crosstab(pred, y, rownames=['実際'], colnames=['予測']))"],
    ),
    "report-names": (
        "wrong-class-names",
        6,
        True,
        "`target_names=['死亡', '生存']`",
        [*CORRECT, f"{PREDICT}\nprint(classification_report(y, pred, target_names=['生存', '死亡']))"],
    ),
    "importances-of-the-first-table": (
        "importance-names",
        6,
        False,
        "`X.columns`",
        [*CORRECT, "pd.Series(t.feature_importances_, df.columns[1:])"],
    ),
    "bars-sorted-alone": (
        "importance-names",
        6,
        False,
        "belongs to",
        [*CORRECT, f"{SMALL}\nplt.barh(X.columns, sorted(t.feature_importances_));"],
    ),
    "typed-hundred": ("metric-wrong", 6, True, "instead of typing", [*CORRECT, "print('正解率: 100%')"]),
    "typed-into-a-variable": (
        "metric-wrong",
        6,
        True,
        "as 98%",
        [*CORRECT, f"{SMALL}\nplt.plot([1])\nplt.show()\nacc = 0.98\nprint(f'正解率: {{acc:.0%}}')"],
    ),
    "typed-beside-a-depth": (
        "metric-wrong",
        6,
        True,
        "typed in",
        [*CORRECT, "pd.DataFrame({'正解率': [0.88]}, index=['決定木（深さ3）'])"],
    ),
    "typed-into-a-dictionary": (
        "metric-wrong",
        6,
        True,
        "typed in",
        [*CORRECT, "import json\nprint(json.dumps({'metrics': {'accuracy': 0.8234}}, indent=2))"],
    ),
    "under-the-data-sets-name": (
        "metric-wrong",
        6,
        True,
        "works out to 0.95",
        [*CORRECT, f"{PREDICT}\nprint('タイタニックの正解率', (pred == y).sum() / 25)"],
    ),
    "names-as-verbs": (
        "wrong-class-names",
        6,
        True,
        "(亡くなった, 助かった)",
        [*CORRECT, f"{PREDICT}\nprint(classification_report(y, pred, target_names=['助かった', '亡くなった']))"],
    ),
    "figure-before-its-name": (
        "text-differs",
        6,
        False,
        "0.72",
        [*CORRECT, markdown("木は 0.72 という正解率だった。")],
    ),
    "typed-into-a-row": (
        "metric-wrong",
        6,
        True,
        "typed in",
        [*CORRECT, "pd.DataFrame({'モデル': ['決定木'], 'Accuracy': [0.98]})"],
    ),
    "typed-into-a-column": (
        "metric-wrong",
        6,
        True,
        "typed in",
        [*CORRECT, "pd.DataFrame({'指標': ['正解率', '再現率'], '値': [0.92, 0.9]})"],
    ),
    "r2": (
        "metric-wrong",
        6,
        True,
        "R²",
        [*CORRECT, f"{PREDICT}\nacc = r2_score(y, pred)\nprint(f'Accuracy: {{acc:.1%}}')"],
    ),
    "r2-from-a-scorer": ("metric-wrong", 6, True, "R²", [*CORRECT, "print('正解率', get_scorer('r2')(t, X, y))"]),
    "auc": (
        "metric-wrong",
        6,
        True,
        "AUC",
        [*CORRECT, "print('正解率', roc_auc_score(y, t.predict_proba(X)[:, 1]))"],
    ),
    "auc-beside-other-words": (
        "metric-wrong",
        6,
        True,
        "AUC",
        [*CORRECT, "print(f'depth 3, accuracy {roc_auc_score(y, t.predict_proba(X)[:, 1]):.3f}')"],
    ),
    "auc-cross-validated": (
        "metric-wrong",
        6,
        True,
        "AUC",
        [*CORRECT, "print('交差検証の平均正解率', cross_val_score(t, X, y, cv=7, scoring='roc_auc').mean())"],
    ),
    "indexes-sampled-apart": (
        "test-rows-seen",
        4,
        True,
        "also among the training rows",
        [
            *START,
            PREPARE,
            "a, b = X.sample(14, random_state=1).index, X.sample(6, random_state=2).index",
            f"t = {NEW_TREE}.fit(X.loc[a], y[a])",
            DRAW,
            "print('テスト正解率', t.score(X.loc[b], y[b]))",
        ],
    ),
    "functions-exchanged": (
        "metric-wrong",
        6,
        True,
        "really the recall",
        [*CORRECT, f"{PREDICT}\nprint('適合率', recall_score(y, pred))\nprint('再現率', precision_score(y, pred))"],
    ),
    "errors-counted": (
        "metric-wrong",
        6,
        True,
        "wrong answers",
        [*CORRECT, f"{PREDICT}\nprint('正解率', np.mean(pred != y))"],
    ),
    "lectures-figure": ("metric-wrong", 7, True, "lecture's example", [*WITH_LECTURE, "print('正解率', acc)"]),
    "lectures-figure-named": (
        "metric-wrong",
        7,
        True,
        "lecture's example",
        [*WITH_LECTURE, "print('Titanic accuracy', acc)"],
    ),
    "percent-sign": ("percent-sign", 6, False, "95%", [*CORRECT, "print('正解率は', t.score(X, y), '％です')"]),
    "text": ("text-differs", 6, False, "85%", [*CORRECT, markdown("深さ3の場合、正解率は **85%** でした。")]),
    "table-in-a-text-cell": (
        "text-differs",
        6,
        False,
        "0.75",
        [*CORRECT, markdown("| データ | 正解率 |\n|---|---|\n| 訓練 | 0.75 |")],
    ),
    "column-overwritten": (
        "wrong-feature-names",
        3,
        True,
        "really holds",
        fitted_after("df['年齢'] = df.pop('乗船料金')"),
    ),
    "english-text": ("text-differs", 6, False, "1.0", [*CORRECT, markdown("The tree has an accuracy of 1.0.")]),
    "text-about-the-root": (
        "text-differs",
        6,
        False,
        "“性別”",
        [*CORRECT, markdown("最初の分岐は年齢で、次が性別だった。")],
    ),
}

LOOK_ALIKES = {
    "scorers-by-name": [
        *TESTED,
        "for name in ('accuracy', 'precision', 'recall', 'f1', 'f1_macro', 'roc_auc', 'balanced_accuracy', 'r2'):\n"
        "    print(name, get_scorer(name)(t, X_test, y_test))",
        "print(cross_val_score(t, X, y, scoring='f1', cv=2, n_jobs=2))",
        "GridSearchCV(t, {'max_depth': [1, 2]}, scoring='recall', cv=2).fit(X_train, y_train).score(X_test, y_test)",
    ],
    "both-figures": [
        *TESTED,
        "print(f'訓練: {t.score(X_train, y_train):.2f} / テスト: {t.score(X_test, y_test):.2f}')",
    ],
    "test-figure-first": [*TESTED, f"{BOTH}\nprint(f'テスト: {{b:.2f}} / 学習: {{a:.2f}}')"],
    "training-figure-in-brackets": [*TESTED, f"{BOTH}\nprint(f'テストの正解率 {{b:.2f}}（学習データ {{a:.2f}}）')"],
    "labels-trailing": [*TESTED, f"{BOTH}\nprint(f'accuracy {{b:.2f}} test, {{a:.2f}} train')"],
    "a-short-heading-after-the-tests": [
        *TESTED,
        EVALUATE,
        "evaluate(t, X_test, y_test, 'テストデータ')\nevaluate(t, X_train, y_train, '学習結果')",
    ],
    "a-subgroup-of-the-test-rows": [
        *TESTED,
        f"{BOTH}\nright = t.predict(X_test) == y_test\nprint('当たった人だけのテスト正解率', right[right].mean())",
    ],
    "a-scaler-for-a-chart": [
        *START,
        PREPARE,
        f"z = StandardScaler().fit_transform(X)\n{SMALL}\nplt.plot(z);",
        FIT,
        DRAW,
    ],
    "accuracy-with-doubled-fares": [
        *CORRECT,
        "print('正解率', t.score(X, y))",
        "print('料金を2倍した場合の正解率', t.score(X.assign(乗船料金=X['乗船料金'] * 2), y))",
    ],
    "numbered-experiments-in-a-table": [
        *CORRECT,
        "pd.DataFrame({'正解率': [0.85, 0.9]}, index=['モデル1', 'モデル2'])",
    ],
    "labels-after-the-figures": [
        *TESTED,
        "print(f'正解率 {t.score(X_train, y_train):.2f} (train), {t.score(X_test, y_test):.2f} (test)')",
    ],
    "refitted-on-all-after-the-test": [
        *TESTED,
        "tested = t.score(X_test, y_test)",
        FIT,
        DRAW,
        "print('全データでの正解率', t.score(X, y))\nprint('テストデータの正解率', tested)",
    ],
    "a-function-whose-parameter-says-test": [
        *TESTED,
        EVALUATE,
        "evaluate(t, X_train, y_train, '訓練データ')\nevaluate(t, X_test, y_test, 'テストデータ')",
    ],
    "counts-above-a-training-figure": [
        *TESTED,
        "print('テストデータ:', len(X_test), '件')\nprint('正解率', t.score(X_train, y_train))",
    ],
    "admits-that-there-is-no-test": [*CORRECT, "print('正解率（テストデータなし）', t.score(X, y))"],
    "testing-as-trying-out": [*CORRECT, "print('モデルをテストします')\nprint('正解率', t.score(X, y))"],
    "a-leak-shown-on-purpose": [
        *TESTED,
        TEST_SCORE,
        f"# 悪い例\nbad = {NEW_TREE}.fit(X, y)\nprint('テスト正解率', bad.score(X_test, y_test))",
    ],
    "scores-of-cross-validation": [
        *CORRECT,
        "t.score(X, y)\nscores = cross_validate(t, X, y, cv=4)\nprint('test score', scores['test_score'].max())",
    ],
    "a-sweep": [
        *TESTED,
        "rows = []\nfor depth in (1, 2, 3):\n    m = DecisionTreeClassifier(max_depth=depth).fit(X_train, y_train)\n"
        "    rows.append([depth, m.score(X_train, y_train), m.score(X_test, y_test)])\n"
        "    print(f'depth={depth} train={rows[-1][1]:.2f} test={rows[-1][2]:.2f}')\n"
        "pd.DataFrame(rows, columns=['depth', 'train', 'test'])",
    ],
    "searched-on-training-rows": [
        *START,
        PREPARE,
        SPLIT,
        f"{SEARCH}.fit(X_train, y_train)\nt = search.best_estimator_",
        DRAW,
        TEST_SCORE,
    ],
    "scaled-alike": [
        *SCALED,
        "print(t.score(sc.transform(X_test), y_test), t.predict(sc.transform([[1, 30, 50, 0]])))",
    ],
    "what-if-all-were-women": [*CORRECT, "t.predict(X.assign(性別_male=False)).mean()"],
    "what-if-ten-years-older": [*CORRECT, PREDICT, "(t.predict(X.assign(年齢=X['年齢'] + 10)) != pred).sum()"],
    "a-column-shuffled-to-weigh-it": [
        *CORRECT,
        "B = X.assign(年齢=np.random.default_rng(0).permutation(X['年齢']))",
        "print('低下', t.score(X, y) - t.score(B, y))",
    ],
    "unusual-passengers": [
        *CORRECT,
        "t.predict([[1, 120, 500, 0], [3, 0.5, 0, 1], [4, 30, 10, 1]]), t.predict([X.mean()])",
    ],
    "described-passengers": [
        *CORRECT,
        "# 30歳の女性\nt.predict([[1, 30, 50, 0]])\n# 30歳の男性\nt.predict([[1, 30, 50, 1]])",
    ],
    "accuracy-if-all-were-women": [*CORRECT, "print('正解率', t.score(X.assign(性別_male=0), y))"],
    "how-the-model-was-trained": [*TESTED, "print('訓練データで学習したモデルの正解率:', t.score(X_test, y_test))"],
    "a-selector-only-to-look-at": [
        *TESTED[:3],
        "from sklearn.feature_selection import *\nSelectKBest(k='all').fit(X, y).scores_",
        *TESTED[3:],
        TEST_SCORE,
    ],
    "a-graph-shown-in-the-next-cell": [
        *FITTED,
        "import graphviz\ng = graphviz.Source(export_graphviz(t, feature_names=list(X)))",
        "g",
    ],
    "other-bars-after-importances": [
        *CORRECT,
        f"t.feature_importances_\n{SMALL}\nplt.bar(X.columns, X.notna().mean());",
    ],
    "a-mean-over-shuffles": [
        *CORRECT,
        "for name in X:\n    runs = []\n    for seed in range(3):\n"
        "        B = X.assign(**{name: X[name].sample(frac=1, random_state=seed).values})\n"
        "        runs.append(t.score(B, y))\n    print(f'accuracy with {name} scrambled: {np.mean(runs):.3f}')",
    ],
    "text-about-one-leaf": [
        *CORRECT,
        markdown("3等の女性の葉だけ正解率が80%だった。年齢は最初の分岐には使われなかった。"),
    ],
    "gains-of-the-assignment": [IMPORTS, LECTURE, TABLE, "print('情報利得', 0.397)", PREPARE, FIT, DRAW],
    "death-as-the-positive-class": [
        *CORRECT,
        f"{PREDICT}\ntp, fn, fp, tn = confusion_matrix(y, pred).ravel()\n"
        "print(f'死亡が陽性: TP={tp} FN={fn} FP={fp} TN={tn}')",
    ],
    "a-coins-accuracy": [*CORRECT, "print('コイン投げの正解率', 0.5)"],
    "an-earlier-attempt": [*CORRECT, markdown("はじめは深さ1で、そのときの正解率は85%だった。")],
    "a-title-in-the-corner": [
        *CORRECT,
        f"{MATRIX}\npd.DataFrame({{'実際': ['死亡', '生存'], '死亡': cm[:, 0], '生存': cm[:, 1]}})",
    ],
    "text-shown-as-html": [
        *FITTED,
        "from IPython.display import HTML\nHTML('<pre>' + export_text(t, feature_names=list(X)) + '</pre>')",
    ],
    "a-refit-compared-with-the-tested-tree": [
        *TESTED,
        TEST_SCORE,
        FIT,
        DRAW,
        "print('全データで学び直した木の正解率', t.score(X_test, y_test))",
    ],
    "lectures-figure-under-its-heading": [*WITH_LECTURE, markdown("講義の例の結果"), "print('正解率', acc)"],
    "a-report-of-recoded-classes": [
        *CORRECT,
        f"{PREDICT}\nprint(classification_report(1 - y, 1 - pred, target_names=['生存', '死亡']))",
    ],
    "other-units-on-purpose": [
        *TESTED,
        markdown("料金を円、年齢を月に直しても同じか"),
        "print('正解率', t.score(X_test * [1, 12, 150, 1], y_test))",
    ],
    "new-passengers-joined-for-preparing": [
        *START,
        "new = df.assign(年齢=df['年齢'] + 0.5)",
        "df = pd.concat([df, new], ignore_index=True)",
        PREPARE,
        SPLIT.replace("(X, y", "(X[:20], y[:20]"),
        FIT_TRAIN,
        DRAW,
        TEST_SCORE,
    ],
    "both-cross-validated": [
        *CORRECT,
        "print('交差検証の平均正解率', cross_val_score(t, X, y, cv=7).mean())\n"
        "print('交差検証の平均精度 (AUC)', cross_val_score(t, X, y, cv=7, scoring='roc_auc').mean())",
    ],
    "a-stump": [*START, PREPARE, FIT.replace("=3", "=1"), DRAW],
    "a-third-of-the-rows": [*START, PREPARE, SPLIT.replace("test_size=0.3", "train_size=7"), FIT_TRAIN, DRAW],
    "a-row-dropped-on-purpose": fitted_after("df = df[df['乗船料金'] < 70]"),
    "a-numbering-left-out": fitted_after("df.index = pd.Index(range(1, 21), name='No')"),
    "text-printed-later": [*FITTED, "rules = export_text(t, feature_names=list(X))", "print(rules)"],
    "a-saved-picture-shown-later": [
        *FITTED,
        f"{SMALL}\nplot_tree(t, feature_names=list(X))\nplt.savefig('t.png')\nplt.close()",
        "from IPython.display import Image\nImage('t.png')",
    ],
    "axes-named-rightly": [*CORRECT, heatmap("cm", ["死亡", "生存"], "予測", "実際")],
    "a-transposed-matrix": [*CORRECT, heatmap("cm.T", ["死亡", "生存"], "実際", "予測")],
    "survivors-first": [
        *CORRECT,
        heatmap("confusion_matrix(y, pred, labels=[1, 0])", ["生存", "死亡"], "予測", "実際"),
    ],
    "a-printed-matrix": [*CORRECT, table_of("cm", ["実際:死亡", "実際:生存"], ["予測:死亡", "予測:生存"])],
    "report-with-survivors-first": [
        *CORRECT,
        f"{PREDICT}\nprint(classification_report(y, pred, labels=[1, 0], target_names=['生存', '死亡']))",
    ],
    "importances-sorted-with-names": [
        *CORRECT,
        f"{SMALL}\ns = pd.Series(t.feature_importances_, ['Class', 'Age', 'Fare', 'Sex']).sort_values()\n"
        "print(s)\ns.plot.barh();",
    ],
    "true-figures-typed-into-a-table": [
        *CORRECT,
        "pd.DataFrame({'正解率': [0.95], '適合率': [0.91]}, index=['決定木'])",
    ],
    "earlier-experiments-in-a-table": [*CORRECT, "pd.DataFrame({'深さ': [1, 2, 3], '正解率': [0.85, 0.9, 0.95]})"],
    "auc-under-its-name": [*CORRECT, "print('精度 (AUC)', roc_auc_score(y, t.predict_proba(X)[:, 1]))"],
    "lectures-figure-for-comparison": [
        *WITH_LECTURE,
        "print('講義の例の正解率', acc)\nprint('課題の正解率', t.score(X, y))",
    ],
    "a-small-percentage": [*CORRECT, "print(f'正解率 {t.score(X, y):.0%}, 最安の料金は合計の {7.25 / 500:.2%}')"],
    "true-text": [*CORRECT, markdown("最初の分岐は性別で、正解率は95%、適合率は約0.9だった。女性の生存率は82%。")],
    "suppositions": [*CORRECT, markdown("深さを制限しないと正解率は100%になる。目標の正解率は80%です。")],
    "text-of-another-random-split": [
        *START,
        PREPARE,
        SPLIT.replace(", random_state=3", ""),
        FIT_TRAIN,
        DRAW,
        Saved("print(t.score(X_test, y_test))", text="0.16666"),
        markdown("正解率は16.7%でした。"),
    ],
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_of_method_is_named_at_the_cell_to_change(grade, request, name):
    code, cell, costs, words, cells = MISTAKES[name]
    if words.startswith("`"):
        request.getfixturevalue("_with_trials")
    result = grade(cells)
    assert code in codes(result), [found.message for found in result.findings]
    found = finding(result, code)
    assert (found.cell, charged(result), result.needs_review) == (cell, [code] * costs, False)
    assert words.strip("`") in (found.mend.new if found.mend else f"{found.message} {found.hint}")


@pytest.mark.parametrize(
    "cells",
    [
        [*SCALED, "print('テスト正解率', t.score(A, y_train))"],
        [*START, PREPARE, SPLIT, f"t = {NEW_TREE}\nt.fit(X, y, sample_weight=y + 1)", DRAW, TEST_SCORE],
        [
            *TESTED[:4],
            "sc = StandardScaler()\nX_train[['年齢']] = sc.fit_transform(X_train[['年齢']])",
            *TESTED[4:],
            TEST_SCORE,
        ],
        [*START, PREPARE, "X['死亡'] = 1 - y", "X = X[['死亡', '年齢', '性別_male']]", FIT, DRAW],
    ],
    ids=["scaled-since-the-split", "weights", "one-column-scaled", "column-asked-for-below"],
)
def test_a_mistake_that_spans_several_cells_is_charged_once(grade, cells):
    assert len(charged(grade(cells))) == 1


def test_a_typed_score_for_a_test_that_never_runs_is_no_result(grade):
    possible, impossible = (grade([*TESTED, f"print('Test accuracy: {typed}')"]) for typed in (0.83, 0.9))
    assert (possible.score, codes(possible), charged(impossible)) == (95, ["metric-wrong"], ["metric-wrong"])


def test_a_typed_figure_from_elsewhere_is_only_a_doubt(grade):
    result = grade([*CORRECT, markdown("Kaggle に提出した結果"), "pd.DataFrame({'正解率': [0.77511]})"])
    assert (result.score, codes(result)) == (100, ["metric-unclear"])


def test_a_saved_drawing_that_a_text_cell_may_show_waits_for_a_person(grade):
    saved = f"{SMALL}\nplot_tree(t)\nplt.savefig('tree.png')\nplt.close()"
    result = grade([*FITTED, saved, markdown("![木](tree.png)")])
    assert (charged(result), result.pending) == ([], 5)


def test_each_table_of_metrics_stands_beside_the_matrix_of_its_own_rows(grade):
    page = grade([*CORRECT, SPLIT, TEST_SCORE]).to_html()
    assert ("20 rows" in page, "6 rows" in page) == (True, True)


def test_a_loop_of_predictions_over_a_long_list_leaves_few_stages(run):
    loop = "rows = X.values.tolist() * 200\nfor row in rows[:300]:\n    t.predict([row])"
    evidence = run(*FITTED, loop)
    assert (len(evidence.predictions), len(evidence.stages) < 20) == (300, True)


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_correct_work_that_looks_like_one_has_nothing_said_of_it(grade, name):
    result = grade(LOOK_ALIKES[name])
    assert ([found.message for found in result.findings], result.score) == ([], 100)
