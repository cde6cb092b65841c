"""However a notebook gets the assignment's table, and whichever copy of it that is."""

from pathlib import Path

import pandas as pd
import pytest

from grader.resources import RUBRICS
from tests.files import make_tree
from tests.notebooks import Saved, as_bytes, charged, codes, failing, finding, never_run, pending, write
from tests.processes import printed

IRIS = pd.read_csv(RUBRICS / "chapter10/iris.csv")
RENAMED = IRIS.set_axis(["SepalLengthCm", "SepalWidthCm", "PetalLengthCm", "PetalWidthCm", "Species"], axis=1)
NUMBERED = RENAMED.assign(Species="Iris-" + RENAMED.Species).rename_axis("Id").rename(lambda row: row + 1).reset_index()
PETALS = "X, y = t[['petal_length', 'petal_width']], t['species']"
KNN = """from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
A, B, a, b = train_test_split(X, y, test_size=50, random_state={})
print("accuracy:", KNeighborsClassifier(5).fit(A, a).score(B, b))"""


def knn(*cells, seed=3):
    return ["import numpy as np, pandas as pd, os", *cells, KNN.format(seed)]


def showing(source, table):
    data = {"text/plain": repr(table.head()), "text/html": table.head().to_html()}
    output = {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": 2}
    return {"cell_type": "code", "metadata": {}, "source": source, "execution_count": 2, "outputs": [output]}


def is_full(result):
    return (result.score, result.needs_review) == (100, False)


WAYS = {
    "kagglehub": "import kagglehub\nt = pd.read_csv(kagglehub.dataset_download('a/flowers') + '/iris.csv')",
    "kagglehub-listed": "import kagglehub\nat = kagglehub.competition_download('b')\n"
    "t = pd.read_csv(os.path.join(at, os.listdir(at)[0]))",
    "kagglehub-table": "import kagglehub\nfrom kagglehub import KaggleDatasetAdapter\n"
    "t = kagglehub.dataset_load(KaggleDatasetAdapter.PANDAS, 'a/flowers', 'iris.csv')",
    "gdown": "import gdown\nt = pd.read_csv(gdown.download('https://drive.invalid/uc?id=1', 'mine.csv', quiet=True))",
    "gdown-unnamed": "import gdown\nt = pd.read_csv(gdown.download(id='1'))",
    "gdown-command": "!gdown --id 1 -O data/mine.csv\nt = pd.read_csv('data/mine.csv')",
    "gdown-saved-name": Saved("!gdown 1\nt = pd.read_csv('mine.csv')", text="Downloading...\nTo: /content/mine.csv\n"),
    "sample-data": "import glob\nt = pd.read_csv(glob.glob('/content/sample_data/*.csv')[0])",
    "openml": "from sklearn.datasets import fetch_openml\nt = fetch_openml('iris', version=1).frame",
    "similar-name": "t = pd.read_csv('C:/Users/me/iris_x7 (1).csv')",
    "rows-shown": showing("t = pd.read_csv('https://drive.invalid/uc?id=1')\nt.head()", IRIS),
    "names-printed": Saved("t = pd.read_csv('flowers.csv')\nprint(t.head())", text=repr(IRIS.head())),
    "other-format": showing(f"t = pd.read_csv('iris.data', sep=' ', names={list(IRIS)})\nt.head()", IRIS),
    "other-separator": showing("t = pd.read_csv('iris.csv', sep=';')\nt.head()", IRIS),
    "no-header": showing(
        f"t = pd.read_csv('iris.data', header=None)\ndisplay(t.head())\nt = t.rename(columns={dict(enumerate(IRIS))})",
        IRIS.set_axis(range(5), axis=1),
    ),
    "zip": "import zipfile\nt = pd.read_csv(zipfile.ZipFile('archive.zip').open('iris.csv'))",
    "gdown-without-a-name": showing("!gdown 1\nt = pd.read_csv('mine.csv')\nt.head()", IRIS),
    "workbook": showing("t = pd.read_excel('flowers.xlsx')\nt.head()", IRIS),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_offered_table_is_served(grade, way):
    assert is_full(grade(knn(WAYS[way], PETALS), "chapter10"))


def test_california_housing_comes_from_any_file_with_its_columns(run):
    header = "MedInc,HouseAge,AveRooms,AveBedrms,Population,AveOccup,Latitude,Longitude,price\n"
    cells = [
        "from sklearn.datasets import fetch_california_housing as fetch",
        "X, y = fetch(return_X_y=True)\nprint(fetch().data.shape, y, fetch(as_frame=True).frame.columns[-1])",
    ]
    files = {"a.csv": b"x\n1\n", "houses.csv": f"{header}1,2,3,4,5,6,7,8,9\n".encode()}
    assert printed(run(*cells, files=files)) == "(1, 8) [9.] MedHouseVal\n"


def test_boston_comes_from_a_file_if_the_cell_ran_when_it_was_saved(inspect, tmp_path):
    columns = "crim,zn,indus,chas,nox,rm,age,dis,rad,tax,ptratio,b,lstat,medv"
    (tmp_path / "houses.csv").write_text(f"{columns}\n{','.join(map(str, range(14)))}\n")
    cells = ["from sklearn.datasets import load_boston", "assert load_boston().target.tolist() == [13]"]
    assert codes(inspect(cells, [tmp_path / "houses.csv"])) == ["removed-api"]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("import seaborn as sns\nt = sns.load_dataset('penguins')", "penguins.csv"),
        ("from sklearn.datasets import *\nt = fetch_california_housing().frame", "california_housing.csv"),
        ("from sklearn.datasets import *\nt = fetch_openml(data_id=61).frame", "61.csv"),
        ("import kagglehub\nt = pd.read_csv(kagglehub.dataset_download('a/b', path='flowers.csv'))", "flowers.csv"),
        ("t = pd.read_csv('https://data.invalid/a/flowers.csv?raw=1')", "flowers.csv"),
    ],
)
def test_the_instructor_is_told_which_file_to_supply(cli, cell, name):
    write(Path("class/a1.ipynb"), [*knn(cell, PETALS), "pd.read_csv('unimportant.csv')"])
    outcome = cli("grade", "class", "--rubric", "chapter10", "--lang", "en")
    assert f"for want of these files: {name}. Supply" in outcome.out


@pytest.mark.parametrize(
    ("table", "features"),
    [
        (RENAMED, "X, y = t[['PetalLengthCm', 'PetalWidthCm']], t.Species"),
        (
            NUMBERED,
            "X, y = t.iloc[:, 3:5], t.Species.map({'Iris-setosa': 0, 'Iris-versicolor': 1, 'Iris-virginica': 2})",
        ),
        (IRIS.iloc[:, ::-1], "X, y = t.iloc[:, 1:3], t.iloc[:, 0]"),
    ],
    ids=["renamed", "numbered", "reordered"],
)
def test_a_namesake_gets_the_columns_that_the_saved_notebook_shows(grade, table, features):
    result = grade(knn(showing("t = pd.read_csv('Iris.csv')\nt.head()", table), features), "chapter10")
    assert (is_full(result), codes(result)) == (True, ["file-stood-in"])


def test_a_head_that_was_run_again_after_a_drop_changes_nothing(grade):
    read = showing("t = pd.read_csv('iris.csv')\nt.head()", IRIS.iloc[:, 2:])
    result = grade(knn(read, "t = t.drop(columns=['sepal_length', 'sepal_width'])", PETALS), "chapter10")
    assert (is_full(result), codes(result)) == (True, [])


def test_gdown_gives_the_only_table_for_one_file_only(run):
    cells = ["import gdown", "gdown.download(id='1', output='train.csv')", "gdown.download(id='2', output='test.csv')"]
    assert [(it.cell, it.subject) for it in run(*cells, files={"a.csv": b"x"}).failures] == [(3, "test.csv")]


def test_openmls_classes_are_words(run):
    cell = "from sklearn.datasets import fetch_openml\nprint(list(fetch_openml('a').target))"
    assert printed(run(cell, files={"a.csv": b"x;class\n1.5;0\n2.5;1\n"})) == "['0', '1']\n"


def test_a_mistake_on_a_rebuilt_table_is_still_charged(grade):
    cells = knn(showing("t = pd.read_csv('Iris.csv')\nt.head()", NUMBERED), "X, y = t.iloc[:, 2:5], t.Species")
    assert charged(grade(cells, "chapter10")) == ["wrong-features"]


@pytest.mark.parametrize("load", ["t = pd.read_csv('Iris.csv')", "import seaborn\nt = seaborn.load_dataset('iris')"])
@pytest.mark.parametrize("saved", [list, never_run], ids=["with-outputs", "without"])
def test_an_error_on_a_substituted_file_is_the_graders(cli, load, saved):
    write(Path("class/a1.ipynb"), saved(knn(load, "X, y = t[['PetalLengthCm', 'PetalWidthCm']], t['Species']")))
    cli("grade", "class", "--rubric", "chapter10")
    Path("grading/decisions.toml").write_text("format = 1\n[students.a1]\nreviewed = true\n")
    cli("grade")
    [student] = pd.read_json("grading/results.json", typ="series")["students"]
    assert (student["score"], "other-file" in [one["code"] for one in student["findings"]]) == (100, True)


def test_columns_taken_by_position_from_an_unseen_file_wait(grade):
    result = grade(knn("t = pd.read_csv('Iris.csv')", "X, y = t.iloc[:, 1:3], t.iloc[:, -1]"), "chapter10")
    assert (charged(result), pending(result)) == ([], ["wrong-features"])
    assert "Iris.csv" in finding(result, "other-file").message


def test_a_mistyped_column_of_the_courses_own_file_is_the_students(grade):
    cells = knn("t = pd.read_csv('iris.csv')", PETALS)
    assert charged(grade([*cells, failing("t['petals']", "KeyError")], "chapter10")) == ["cell-error"]
    assert charged(grade([*cells, *never_run(["t['petals']"])], "chapter10")) == ["cell-error"]


def test_one_table_never_stands_for_both_training_and_test_rows(grade):
    result = grade(knn("t = pd.read_csv('iris_train.csv')\nu = pd.read_csv('iris_test.csv')", PETALS), "chapter10")
    assert (charged(result), pending(result)) == ([], ["model-unchecked"])


def another_copy():
    copy = IRIS.copy()
    copy.loc[[34, 37, 80], "petal_width"], copy.loc[37, "petal_length"] = [0.1, 0.1, 1.2], 1.5
    return copy


COPIES = {
    "values": another_copy(),
    "shuffled": another_copy().sample(frac=1, random_state=0),
    "shorter": another_copy()[1:],
    "label": IRIS.assign(species=IRIS.species.mask(IRIS.index == 70, "virginica")),
    "longer": pd.concat([another_copy(), pd.DataFrame([[7.0, 2.1, 6.8, 2.7, "virginica"]], columns=IRIS.columns)]),
}


@pytest.mark.parametrize("copy", COPIES)
def test_a_value_from_a_file_is_no_slip(cli, copy):
    notebooks = {
        f"a{seed}/chapter10.ipynb": as_bytes(knn("t = pd.read_csv('mine.csv')", PETALS, seed=seed)) for seed in (0, 3)
    }
    make_tree(Path("class"), notebooks | {f"a{seed}/mine.csv": COPIES[copy].to_csv(index=False) for seed in (0, 3)})
    cli("grade", "class", "--rubric", "chapter10")
    students = pd.read_json("grading/results.json", typ="series")["students"]
    assert [(one["score"], one["findings"]) for one in students] == [(100, [])] * 2


@pytest.mark.parametrize("seed", [0, 3])
def test_a_value_from_a_librarys_loader_is_no_slip(grade, seed):
    result = grade(knn("import plotly.express as px\nt = px.data.iris()", PETALS, seed=seed), "chapter10")
    assert (result.score, codes(result)) == (100, [])


@pytest.mark.parametrize(
    "load",
    [
        "import plotly.express as px\nt = px.data.iris()\nt.loc[[60, 61, 62], 'petal_length'] = [4.1, 3.3, 4.6]",
        f"import io\nt = pd.read_csv(io.StringIO({another_copy().to_csv(index=False)!r}))",
    ],
    ids=["changed-after-loading", "typed"],
)
def test_a_value_that_the_notebook_typed_is_still_its_own(grade, load):
    assert set(charged(grade(knn(load, PETALS), "chapter10"))) == {"data-altered"}


def test_a_huge_figure_does_not_exhaust_the_memory(run):
    evidence = run("import matplotlib.pyplot as plt\nplt.figure(figsize=(200, 200))\nplt.imshow([[0, 1]])\nplt.show()")
    assert (evidence.failures, [list(output.data) for output in evidence.outputs]) == (
        [],
        [["text/plain", "image/png"]],
    )
