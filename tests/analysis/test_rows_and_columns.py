"""Rows and columns are followed from where they enter, whatever is made of them. Every student here is made up."""

import numpy as np
import pandas as pd
import pytest

from tests.families.course import IMPORTS, iris_rubric
from tests.notebooks import CORRECT, DRAW, FIT, START, charged, codes, finding

SPLIT = "A, B, a, b = train_test_split(X, y, random_state=1)"
TEST = "print('accuracy', model.score(B, b))"
LOGISTIC = "model = LogisticRegression(max_iter=500).fit(A, a)"
IRIS = [IMPORTS, "X, y = iris.data, iris.target"]
READ = f"{IMPORTS}\nfrom sklearn.feature_extraction.text import *\ndf = pd.read_csv('table.csv')"
MISTAKES = ("no-model", "labels-misaligned", "target-leak", "prepared-differently", "test-rows-seen")


def rubric_for(folder, table, problem="classification"):
    table.to_csv(folder / "table.csv", index=False)
    (folder / "rubric.toml").write_text(
        f'format = 1\ntitle = "Table"\nnotebook = "work.ipynb"\nproblem = "{problem}"\n'
        '[data]\nfile = "table.csv"\ntarget = "label"\n[criteria.model]\ntitle = "Model"\npoints = 100\n'
        f"deduct = {{ {', '.join(f'{code} = 10' for code in MISTAKES)} }}\n"
    )
    return {"rubric": folder / "rubric.toml", "data": [folder / "table.csv"]}


@pytest.fixture(scope="module")
def irises(tmp_path_factory):
    return iris_rubric(tmp_path_factory.mktemp("irises"), "classification")


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 300)
    written = [" ".join(f"word{at}" for at in random.integers(900 * label, 1500 + 900 * label, 12)) for label in labels]
    table = pd.DataFrame({"text": written, "label": np.array(["ham", "spam"])[labels]})
    return rubric_for(tmp_path_factory.mktemp("texts"), table)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Too large for the evidence to hold whole."""
    values = np.random.default_rng(0).normal(5, 3, (12_000, 14)).round(3)
    table = pd.DataFrame(values).add_prefix("m").assign(label=(values[:, :4].sum(axis=1) > 20).astype(int))
    return rubric_for(tmp_path_factory.mktemp("large"), table)


@pytest.mark.parametrize(
    "cells",
    [
        ["X, y = TfidfVectorizer().fit_transform(df.text), df.label", SPLIT, LOGISTIC],
        ["X, y = df.text, df.label", SPLIT, "model = make_pipeline(CountVectorizer(), SGDClassifier()).fit(A, a)"],
        ["X, y = CountVectorizer().fit_transform([t.lower() for t in df.text]).toarray(), df.label", SPLIT, LOGISTIC],
    ],
    ids=["sparse", "pipeline", "dense"],
)
def test_texts_are_data_like_any_other(grade, texts, cells):
    result = grade([READ, *cells, TEST], **texts)
    assert (result.score, result.needs_review, [one.correct for one in result.metrics]) == (100, False, [True])


def test_noise_beside_the_real_labels_earns_nothing(grade, texts, irises):
    for start, rubric in ((f"{READ}\ny = df.label", texts), (f"{IMPORTS}\ny = iris.target", {"rubric": irises})):
        result = grade([start, "X = np.random.rand(len(y), 4)", SPLIT, LOGISTIC, TEST], **rubric)
        assert (charged(result), result.pending) == (["no-model"], 0)


def test_texts_that_were_shuffled_without_their_labels_are_named(grade, texts):
    shuffled = "X, y = TfidfVectorizer().fit_transform(df.text.sample(frac=1, random_state=0)), df.label"
    assert charged(grade([READ, shuffled, SPLIT, LOGISTIC, TEST], **texts)) == ["labels-misaligned"]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("B = scaler.transform(B)", []),
        ("pass", ["prepared-differently"]),
        (
            "B, b = A[:3000], a[:3000]\nprint('test accuracy', LogisticRegression().fit(A, a).score(B, b))",
            ["test-rows-seen"],
        ),
    ],
)
def test_a_large_table_is_checked_by_ids_and_a_sample(grade, large, step, expected):
    scale = f"scaler = StandardScaler()\nA = scaler.fit_transform(A)\n{step}"
    result = grade([READ, "X, y = df.drop(columns='label'), df.label", SPLIT, scale, LOGISTIC, TEST], **large)
    assert (charged(result), result.pending) == (expected, 0)


def test_the_target_is_not_called_after_a_column_that_it_decides(grade, tmp_path):
    kinds, random = np.arange(60) % 3, np.random.default_rng(0)
    table = pd.DataFrame({"milk": kinds // 2, "size": random.random(60).round(3), "tame": random.integers(0, 2, 60)})
    cells = [READ, "X, y = df.iloc[:, :2], df.iloc[:, 2]", "LogisticRegression().fit(X, y)"]
    result = grade(cells, **rubric_for(tmp_path, table.assign(label=kinds)))
    assert "“tame” instead of “label”" in finding(result, "wrong-target").message


def test_a_dummy_with_a_single_one_is_no_leak(grade, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"size": random.normal(size=80), "town": ["rare", *random.choice(["a", "b"], 79)]})
    rubric = rubric_for(tmp_path, table.assign(label=table["size"] + random.normal(size=80)), "regression")
    cells = [READ, "X, y = pd.get_dummies(df.drop(columns='label')), df.label", "LinearRegression().fit(X, y)"]
    assert codes(grade(cells, **rubric)) == []


@pytest.mark.parametrize(
    ("cells", "variant"),
    [
        (["from sklearn.decomposition import PCA\nX = PCA(2).fit_transform(X)", SPLIT, LOGISTIC], "PCA"),
        (["X = (X - X.mean(axis=0)) / X.std(axis=0)", SPLIT, LOGISTIC], "mean"),
        (
            [
                SPLIT,
                "for k in range(1, 8):\n    print(k, KNeighborsClassifier(k).fit(A, a).score(B, b))",
                "model = KNeighborsClassifier(3).fit(A, a)",
            ],
            "chosen",
        ),
    ],
)
def test_what_learned_from_the_test_rows_is_remarked_on(grade, irises, cells, variant):
    result = grade([*IRIS, *cells, TEST], irises)
    assert (result.score, result.needs_review) == (100, False)
    assert variant in finding(result, "prepared-on-test-rows").message


def test_a_scaler_that_is_fitted_twice_and_never_used_is_remarked_on(grade, irises):
    unused = "scaler = StandardScaler()\nscaler.fit_transform(A)\nscaler.fit_transform(B);"
    assert codes(grade([*IRIS, SPLIT, unused, LOGISTIC, TEST], irises)) == ["scaler-unused"]


def test_a_scaler_that_is_fitted_again_is_named_beside_a_logarithm(grade, irises):
    again = "A = StandardScaler().fit_transform(np.log(A))\nB = StandardScaler().fit_transform(np.log(B))"
    found = codes(grade([*IRIS, SPLIT, again, LOGISTIC, TEST], irises))
    assert found in (["prepared-differently"], ["prepared-on-test-rows"])


def test_a_scaler_inside_a_generator_counts_as_used(grade, irises):
    scale = "scaler = StandardScaler().fit(A)\nA, B = (scaler.transform(part) for part in (A, B))"
    assert codes(grade([*IRIS, SPLIT, scale, LOGISTIC, TEST], irises)) == []


def test_folds_that_are_fitted_on_all_rows_are_named(grade, irises):
    folds = (
        "for train, test in KFold(5, shuffle=True, random_state=0).split(X):\n"
        "    model = KNeighborsClassifier().fit(X, y)\n    print('test accuracy', model.score(X[test], y[test]))"
    )
    assert charged(grade([*IRIS, folds], irises)) == ["test-rows-seen"]


def test_rows_that_were_shuffled_in_place_and_then_scaled_are_found(grade, irises):
    shuffle = "data = np.c_[iris.data, iris.target]\nnp.random.shuffle(data)"
    scale = "X, y = StandardScaler().fit_transform(data[:, :4]), data[:, 4]"
    result = grade([IMPORTS, shuffle, scale, SPLIT, LOGISTIC, TEST], irises)
    assert (result.score, result.needs_review, [one.correct for one in result.metrics]) == (100, False, [True])


def test_rows_that_were_typed_in_another_order_and_then_binned_are_found(grade):
    variables = {"pd": pd}
    exec(START[1], variables)
    typed = f"df = pd.DataFrame({variables['df'].sample(frac=1, random_state=1).to_dict('list')!r})"
    binned = f"df['年齢'], df['乗船料金'] = df['年齢'] > 25, df['乗船料金'] > 15\n{CORRECT[2]}"
    result = grade([START[0], typed, binned, FIT, DRAW])
    assert (result.score, result.needs_review) == (100, False)


def test_oversampling_before_the_split_and_a_choice_on_those_test_rows_are_remarked_on(grade, irises):
    pytest.importorskip("imblearn")
    made_up = "from imblearn.over_sampling import SMOTE\nX, y = SMOTE(random_state=0).fit_resample(X[:120], y[:120])"
    sweep = "for k in range(1, 8):\n    print(k, KNeighborsClassifier(k).fit(A, a).score(B, b))"
    result = grade([*IRIS, made_up, SPLIT, sweep, "model = KNeighborsClassifier(3).fit(A, a)", TEST], irises)
    said = " ".join(one.message for one in result.findings)
    assert (result.score, "oversampling" in said, "is chosen by" in said) == (100, True, True)


def test_clusters_of_capped_and_mixed_columns_are_known_by_their_sources(grade, tmp_path):
    table = "df = load_iris(as_frame=True).data"
    capped = "df = df.clip(df.quantile(0.05), df.quantile(0.95), axis=1)"
    fit = "from sklearn.decomposition import PCA\nKMeans(3, random_state=0).fit(PCA(2).fit_transform({}))"
    rubric = iris_rubric(tmp_path, "clustering")
    result, noise = (grade([IMPORTS, table, capped, fit.format(X)], rubric) for X in ("df", "np.random.rand(150, 4)"))
    assert (result.score, result.needs_review, noise.score < 100) == (100, False, True)


def test_a_second_model_that_gets_unscaled_rows_is_named_at_no_cost(grade, irises):
    scaled = "scaler = StandardScaler().fit(A)\nS, T = scaler.transform(A), scaler.transform(B)"
    sound = "print('accuracy', LogisticRegression().fit(S, a).score(T, b))"
    slip = "print('second try, accuracy', KNeighborsClassifier().fit(S, a).score(B, b))"
    result = grade([*IRIS, SPLIT, scaled, sound, slip], irises)
    assert (finding(result, "prepared-differently").cell, result.score) == (6, 100)


def test_a_column_that_lost_its_values_is_remarked_on_though_it_is_optional(grade, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"size": random.normal(size=60).round(3), "sex": random.choice(["F", "M"], 60)})
    rubric = rubric_for(tmp_path, table.assign(label=(table["size"] > 0).astype(int)))
    rubric["rubric"].write_text(rubric["rubric"].read_text() + '[data.columns.sex]\nrole = "optional"\n')
    emptied = "df['sex'] = df.sex.map({'Female': 0, 'Male': 1}).fillna(0)"
    result = grade([READ, emptied, "LogisticRegression().fit(df[['size', 'sex']], df.label)"], **rubric)
    found = finding(result, "missing-feature")
    assert (found.cell, found.points, "have been lost" in found.message) == (2, 0, True)


@pytest.mark.parametrize(("row", "expected"), [([0.5, 90], []), ([90, 0.5], ["prepared-differently"]), ([3, 90], [])])
def test_a_made_up_row_with_its_measurements_out_of_place_is_remarked_on(grade, tmp_path, row, expected):
    table = pd.DataFrame(np.random.default_rng(0).random((60, 2)).round(3) * [1, 1000], columns=["share", "weight"])
    rubric = rubric_for(tmp_path, table.assign(label=(table.share > 0.5).astype(int)))
    fit = "model = make_pipeline(StandardScaler(), LogisticRegression()).fit(df.values[:, :2], df.label)"
    assert codes(grade([READ, fit, f"model.predict([{row}])"], **rubric)) == expected


@pytest.mark.parametrize(
    ("fill", "expected"),
    [("df.groupby('label').x.transform('mean')", ["target-leak"]), ("df.groupby('group').x.transform('mean')", [])],
)
def test_gaps_that_are_filled_by_class_are_a_leak(grade, tmp_path, fill, expected):
    random, labels = np.random.default_rng(0), np.repeat([0, 1], 150)
    x = np.where(random.random(300) < 0.15, np.nan, random.normal(labels, 2).round(3))
    table = pd.DataFrame(
        {"x": x, "z": random.random(300).round(3), "group": random.integers(0, 3, 300), "label": labels}
    )
    cells = [READ, f"df['x'] = df.x.fillna({fill})", "X, y = df.drop(columns='label'), df.label", SPLIT, LOGISTIC, TEST]
    result = grade(cells, **rubric_for(tmp_path, table))
    assert [(one.code, one.cell) for one in result.findings if one.points] == [(code, 2) for code in expected]


def test_an_importance_under_a_name_whose_value_two_attributes_share_is_remarked_on(grade, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.choice(["high", "normal"], 80) for name in ("pressure", "sugar")})
    table = table.assign(age=random.integers(20, 80, 80))
    rubric = rubric_for(tmp_path, table.assign(label=((table.pressure == "high") & (table.age > 40)).astype(int)))
    fit = "model = RandomForestClassifier(5).fit(pd.get_dummies(df.iloc[:, :3], drop_first=True).values, df.label)"
    bars = "plt.bar(['age', 'sugar_normal', 'pressure_normal'], model.feature_importances_)"
    assert codes(grade([READ, fit, bars], **rubric)) == ["importance-names"]


@pytest.mark.parametrize(("names", "expected"), [(["Click", "No click"], True), (["No click", "Click"], False)])
def test_class_names_that_echo_a_yes_or_no_target_are_checked(grade, tmp_path, names, expected):
    sizes = np.random.default_rng(0).random(60).round(3)
    rubric = rubric_for(tmp_path, pd.DataFrame({"size": sizes, "clicked": (sizes > 0.3).astype(int)}))
    rubric["rubric"].write_text(rubric["rubric"].read_text().replace('"label"', '"clicked"'))
    report = f"print(classification_report(b, model.predict(B), target_names={names}))"
    result = grade([READ, "X, y = df[['size']], df.clicked", SPLIT, LOGISTIC, report], **rubric)
    assert ("wrong-class-names" in codes(result)) == expected


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("A, B = pca.fit_transform(A / 8), pca.transform(B / 8)", []),
        ("A, B = pca.fit_transform(A / 8), pca.transform(B)", ["prepared-differently"]),
        ("A, B = pca.fit_transform(StandardScaler().fit_transform(A)), pca.transform(B)", ["prepared-differently"]),
    ],
)
def test_scaling_one_side_is_named_behind_a_pca(grade, irises, steps, expected):
    cells = [*IRIS, SPLIT, f"from sklearn.decomposition import PCA\npca = PCA(3)\n{steps}", LOGISTIC, TEST]
    assert charged(grade(cells, irises)) == expected


def test_a_pipelines_scaler_counts_as_used_behind_a_pca(grade, irises):
    fit = "from sklearn.decomposition import PCA\nmodel = make_pipeline(StandardScaler(), PCA(2), SGDClassifier())"
    assert codes(grade([*IRIS, SPLIT, f"{fit}.fit(A, a)", TEST], irises)) == []
