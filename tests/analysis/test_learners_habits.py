"""What learners' own Titanic notebooks do, one habit each, without a rubric."""

import pytest

from tests.notebooks import IMPORTS, Saved, codes, failing, finding

READ = 'df = pd.read_csv("train.csv")'
PREPARE = """\
df["Age"] = df["Age"].fillna(df["Age"].mean())
df["Sex"] = df["Sex"].map({"male": 0, "female": 1})
X, y = df[["Pclass", "Sex", "Age", "Fare"]], df["Survived"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1)"""
FIT = "model = DecisionTreeClassifier(max_depth=3, random_state=1).fit(X_train, y_train)"
SCORE = "print(accuracy_score(y_test, model.predict(X_test)))"
START = [IMPORTS, READ, PREPARE]

WAYS_TO_READ = {
    "content": 'df = pd.read_csv("/content/train.csv")',
    "drive-never-mounted": 'df = pd.read_csv("/content/drive/My Drive/Colab Notebooks/機械学習/train.csv")',
    "drive-folder": """import os
from google.colab import drive
drive.mount("/content/gdrive")
os.chdir("/content/gdrive/MyDrive/ml")
df = pd.read_csv("./data/train.csv")""",
    "copied-from-drive": '!cp "/content/drive/My Drive/Colab Notebooks/train.csv" a.csv\ndf = pd.read_csv("a.csv")',
    "kaggle": 'df = pd.read_csv("../input/titanic/train.csv")',
    "windows": r'df = pd.read_csv(r"C:\Users\me\Desktop\Train.csv")',
    "url": 'df = pd.read_csv("https://data.invalid/raw/main/train.csv?raw=true")',
    "requests": 'import io, requests\ndf = pd.read_csv(io.StringIO(requests.get("https://data.invalid/train.csv").text))',
    "wget": '!wget -q https://data.invalid/train.csv -O mine.csv\ndf = pd.read_csv("mine.csv")',
    "pathlib": (
        'from pathlib import Path\npath = Path("/content/sample_data") / "train.csv"\n'
        "assert path.exists()\ndf = pd.read_csv(path)"
    ),
    "numpy": 'np.loadtxt("/content/data/train.csv", delimiter=",", skiprows=1, usecols=0)\n' + READ,
    "upload": (
        'import io\nfrom google.colab import files\nup = files.upload()\ndf = pd.read_csv(io.BytesIO(up["train.csv"]))'
    ),
    "second-upload": Saved(
        (
            "import io\nfrom google.colab import files\nup = files.upload()\n"
            'df = pd.read_csv(io.BytesIO(up["train (1).csv"]))'
        ),
        text="Saving train.csv to train (1).csv",
    ),
    "first-of-the-uploads": Saved(
        "from google.colab import files\ndf = pd.read_csv(next(iter(files.upload())))",
        text="Saving train.csv to train.csv",
    ),
    "xlsx": 'df = pd.read_excel("/content/train.xlsx")',
    "seaborn": 'import seaborn as sns\ndf = sns.load_dataset("titanic").rename(columns=str.capitalize)',
    "indented": f"  {READ}\n  df.head()",
}


@pytest.fixture
def look(inspect, kaggle_data):
    return lambda cells, **limits: inspect(cells, [kaggle_data], **limits)


@pytest.mark.parametrize("name", WAYS_TO_READ)
def test_data_is_found_by_its_name(look, name):
    seen = look([IMPORTS, WAYS_TO_READ[name], PREPARE, FIT, SCORE])
    assert codes(seen) == []
    assert [(tree.cell, tree.rows, tree.depth) for tree in seen.trees] == [(4, 668, 3)]
    assert [(metric.name, metric.correct) for metric in seen.metrics] == [("accuracy", True)]


def test_data_that_was_not_handed_in_is_named(look):
    seen = look([IMPORTS, 'df = pd.read_csv("/content/mine.csv")', PREPARE, FIT])
    assert codes(seen) == ["missing-data"]
    assert "/content/mine.csv" in seen.findings[0].message


def test_every_tree_of_a_sweep_is_listed_with_its_own_score(look):
    sweep = f"for depth in range(1, 6):\n    {FIT.replace('=3', '=depth')}\n    {SCORE}"
    seen = look([*START, sweep])
    assert [tree.depth for tree in seen.trees] == [1, 2, 3, 4, 5]
    assert [metric.correct for metric in seen.metrics] == [True] * 5


def test_own_k_fold(look):
    folds = """for a, b in StratifiedKFold(3, shuffle=True).split(X, y):
    print("Accuracy:", DecisionTreeClassifier().fit(X.iloc[a], y.iloc[a]).score(X.iloc[b], y.iloc[b]))"""
    seen = look([*START, folds])
    assert ([tree.rows for tree in seen.trees], codes(seen)) == ([594] * 3, [])


def test_unseeded_work_gives_the_same_result_every_time(look):
    cells = [
        IMPORTS,
        READ,
        PREPARE.replace(", random_state=1", ""),
        "model = DecisionTreeClassifier().fit(X_train, y_train)",
    ]
    first, second = (look([*cells, Saved(SCORE, text="0.123")]) for _ in range(2))
    assert first == second
    assert codes(first) == []


def test_seeded_work_that_differs_from_its_saved_output_is_reported(look):
    assert codes(look([*START, FIT, Saved(SCORE, text="0.123")])) == ["saved-differs"]


def test_execution_counts_out_of_order(look):
    seen = look([IMPORTS, READ, Saved(FIT, count=8), Saved(PREPARE, count=7), Saved(SCORE, count=9)])
    assert (codes(seen), len(seen.trees)) == (["out-of-order"], 1)


def test_counts_out_of_order_do_not_matter_when_top_to_bottom_works(look):
    assert codes(look([*START, Saved(FIT, count=9), Saved(SCORE, count=7)])) == []


def test_a_variable_reused_for_a_forest(look):
    forest = "from sklearn.ensemble import *\nmodel = RandomForestClassifier(20, n_jobs=-1).fit(X_train, y_train)"
    seen = look([*START, FIT, SCORE, forest, SCORE])
    assert [tree.cell for tree in seen.trees] == [4]
    assert [(metric.cell, metric.estimator) for metric in seen.metrics] == [
        (5, "DecisionTreeClassifier"),
        (7, "RandomForestClassifier"),
    ]


def test_fitting_one_model_and_predicting_with_another(look):
    seen = look([*START, FIT, f"other = DecisionTreeClassifier(max_depth=1).fit(X_train, y_train)\n{SCORE}"])
    assert [(metric.cell, metric.tree_cell) for metric in seen.metrics] == [(5, 4)]


def test_a_search_leaves_only_its_best_tree(look):
    search = """grid = {"max_depth": range(1, 9), "min_samples_leaf": range(1, 6)}
model = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=3, n_jobs=-1).fit(X_train, y_train)"""
    seen = look([*START, search, SCORE])
    assert (len(seen.trees), codes(seen)) == (1, [])
    assert [(metric.rows, metric.tree_cell) for metric in seen.metrics] == [("held-out", 4), ("cross-validated", 4)]


def test_a_search_too_large_to_finish_keeps_the_trees_around_it(look):
    search = """grid = {"max_depth": range(1, 40), "min_samples_leaf": range(1, 46), "min_samples_split": range(2, 32)}
search = GridSearchCV(DecisionTreeClassifier(), grid, cv=5, n_jobs=-1).fit(X_train, y_train)"""
    seen = look([*START, FIT, search, "print(search.best_params_)", FIT], cell_seconds=2)
    assert ([tree.cell for tree in seen.trees], codes(seen)) == ([4, 7], ["timeout"])


def test_a_huge_loop_does_not_bloat_the_evidence(run):
    loop = """rows = np.arange(200.0)[:, None]
t = DecisionTreeClassifier(max_depth=2).fit(rows, np.arange(200) % 2)
for seed in range(4500):
    t.predict(rows[:2] + seed)
t = DecisionTreeClassifier(max_depth=3).fit(rows, np.arange(200) % 2)
t.predict(rows)
export_text(t)"""
    evidence = run(IMPORTS, loop)
    assert len(evidence.predictions) == 4001
    assert evidence.predictions[-1].fit == evidence.fits[-1].id
    assert evidence.drawings[0].fit == evidence.fits[-1].id


def test_a_pipeline_on_raw_columns(look):
    pipeline = """from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
columns = ColumnTransformer([("n", SimpleImputer(), ["Age"]), ("c", OneHotEncoder(), ["Sex", "Embarked"])])
model = Pipeline([("columns", columns), ("tree", DecisionTreeClassifier(max_depth=2))]).fit(df, df.Survived)
print(model.score(df, df.Survived))"""
    seen = look([IMPORTS, READ, pipeline])
    assert seen.metrics[0].reported == seen.trees[0].training_accuracy


def test_an_error_midway_leaves_later_trees(look):
    seen = look([*START, failing("top = df['Title'].mode()"), failing("print(top)"), FIT, SCORE])
    assert (codes(seen), len(seen.trees)) == (["cell-error"], 1)


@pytest.mark.parametrize(
    ("cell", "replacement"),
    [
        ("from sklearn.cross_validation import train_test_split", "sklearn.model_selection"),
        ("from sklearn.externals.six import StringIO", "io.StringIO"),
        ("from sklearn.metrics import plot_confusion_matrix", "ConfusionMatrixDisplay"),
        ("df.append(df)", "pd.concat"),
        ("df.drop('Name', 1)", "columns="),
        ("df.corr()", "numeric_only"),
        ("import seaborn as sns\nsns.factorplot(x='Sex', data=df)", "catplot"),
        ("import seaborn as sns\nsns.countplot('Sex', data=df)", "x='name'"),
        ("DecisionTreeClassifier(max_features='auto').fit(X, y)", "sqrt"),
    ],
)
def test_a_removed_api_is_named_with_its_replacement(look, cell, replacement):
    assert replacement in finding(look([*START, cell]), "removed-api").message


@pytest.mark.parametrize(
    "encode",
    [
        'df["Sex"] = df["Sex"].replace(["male", "female"], [1, 2])',
        'df["Sex"] = LabelEncoder().fit_transform(df["Sex"])',
        'df["Sex"][df["Sex"] == "male"] = 1\ndf["Sex"][df["Sex"] == "female"] = 0',
        'df["Sex"].replace({"male": "1", "female": "0"}, inplace=True)',
    ],
)
def test_ways_to_code_sex(look, encode):
    seen = look([IMPORTS, READ, encode, 'DecisionTreeClassifier().fit(df[["Sex"]], df.Survived)'])
    assert ([tree.leaves for tree in seen.trees], codes(seen)) == ([2], [])


@pytest.mark.parametrize("draw", ["plot_tree(model);", "export_graphviz(model)", "print(export_text(model))"])
def test_ways_to_draw(look, draw):
    assert look([*START, "import seaborn, six", FIT, draw]).trees[0].drawn


def test_accuracy_under_the_label_precision(look):
    seen = look([*START, FIT, "print('Precision:', accuracy_score(y_test, model.predict(X_test)))"])
    assert codes(seen) == ["metric-mislabelled"]
    assert ("accuracy", True) in [(metric.name, metric.correct) for metric in seen.metrics]


def test_train_and_test_names_swapped(look):
    swapped = "X_test, X_train, y_test, y_train = train_test_split(X, y, random_state=1)"
    seen = look([*START, swapped, FIT, SCORE])
    assert (seen.trees[0].rows, seen.metrics[0].correct) == (223, True)
