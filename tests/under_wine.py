"""`make test-windows`: Windows' own CPython must give the scores and findings that Linux gives."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from grader.results import ClassResults
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, IMPORTS, PREPARE, ROOT, write

PREFIX = ROOT / ".tools/wine/prefix"
PYTHON = ["wine", "C:/Python/python.exe"]
DLLS = "ucrtbase=n,b;winedbg.exe=d"
"""Microsoft's own C library, since Wine's lacks functions that NumPy calls, and no debugger to wait for."""
URL = "https://example.org/course/passengers.csv"


def reading(code):
    return [IMPORTS, code, PREPARE, FIT, DRAW]


CORRECT_WORK = {
    "plot_tree": [*FITTED, "import japanize_matplotlib\nplot_tree(t, feature_names=X.columns); print(t.score(X, y))"],
    "graphviz": [*FITTED, "import graphviz\ngraphviz.Source(export_graphviz(t, feature_names=X.columns))"],
    "pydotplus": [
        *FITTED,
        "import pydotplus\nfrom IPython.display import Image\n"
        "Image(pydotplus.graph_from_dot_data(export_graphviz(t)).create_png())",
    ],
    "dot": [
        *FITTED,
        "from IPython.display import Image\nexport_graphviz(t, '/content/t.dot')\n"
        "!dot -Tpng /content/t.dot -o t.png\nImage('t.png')",
    ],
    "pathlib": reading(
        "from pathlib import Path\nfile = Path('/content') / 'passengers.csv'\nassert file.exists()\n"
        "pd.read_csv(file).to_csv(file.resolve().with_name('copy.csv'), index=False)\n"
        "df = pd.read_csv(next(Path('/content').glob('copy*')))"
    ),
    "drive": reading(
        "import os\nfrom google.colab import drive\ndrive.mount('/content/drive')\n%cd /content/drive/MyDrive/授業\n"
        "folder = os.path.join('/content', 'drive', 'My Drive', 'データ')\nassert os.path.isdir(folder)\n"
        "df = pd.read_csv(os.path.join(folder, 'passengers.csv'))"
    ),
    "wget": reading(f"!pip install -q x && wget -q '{URL}?a=1&b=%E3' -O /content/got.csv\ndf = pd.read_csv('got.csv')"),
    "curl": reading(f"!curl -sL {URL} > got.csv\n!ls -l\ndf = pd.read_csv('/content/got.csv')"),
    "subprocess": reading(
        f"import subprocess\nsubprocess.run(['wget', '{URL}', '-O', 'a.csv'], check=True)\ndf = pd.read_csv('a.csv')"
    ),
}
OTHER_WORK = {
    "crash": [*CORRECT, "import os; os._exit(1)"],
    "leak": [*CORRECT[:2], 'X, y = pd.get_dummies(df), df["生存結果"]', FIT, DRAW],
}


def on_windows(*arguments, first="pass"):
    """Runs the grader, with a temporary folder that has a space and Japanese in its name, as a student's may."""
    (PREFIX / "drive_c/架空 太郎").mkdir(exist_ok=True)
    code = f"import tempfile; tempfile.tempdir = r'C:\\架空 太郎'; {first}; from grader.cli.main import main; main()"
    variables = os.environ | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": DLLS,
        "LC_ALL": "C.UTF-8",
    }
    return subprocess.run([*PYTHON, "-c", code, *map(str, arguments)], env=variables, input=b"", capture_output=True)


def outcome(result):
    """Wine has no Graphviz and no `ls`, which is a remark."""
    found = [(it["code"], it["cell"]) for it in result["findings"] if it["code"] != "missing-on-grader"]
    return result["score"], result["pending"], found


@pytest.mark.parametrize("name", CORRECT_WORK | OTHER_WORK)
def test_check(cli, name):
    write(Path("課題.ipynb"), (CORRECT_WORK | OTHER_WORK)[name])
    done = on_windows("check", "課題.ipynb", "--format=json", "--report=report.html")
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    assert outcome(result) == outcome(json.loads(cli("check", "課題.ipynb", "--format=json").out)), result
    assert (result["score"] == 100) == (name in CORRECT_WORK)


def test_the_example_class_even_with_a_sheet_open_in_excel(cli):
    arguments = ["grade", ROOT / "examples/class", "--roster", ROOT / "examples/roster.csv", "--out"]
    cli(*arguments, "linux")
    write(Path("first/x.ipynb"), CORRECT)
    assert on_windows("grade", "first", "--out", "windows", "--no-sandbox").returncode == 0
    # Like Excel, Python opens a file without letting others replace it.
    done = on_windows(*arguments, "windows", "--no-sandbox", "--lang=en", first="sheet = open('windows/grades.csv')")
    assert (done.returncode, b"do not use: grades.csv" in done.stdout) == (3, True), done.stderr
    windows = ClassResults.load("windows")
    for result in ClassResults.load("linux").students:
        assert outcome(windows[result.student].model_dump()) == outcome(result.model_dump())
