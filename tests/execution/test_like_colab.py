"""What runs on Colab runs here."""

import ast
import sys
import tempfile
from pathlib import Path

import pytest

from grader.execution import newer_syntax
from grader.resources import PACKAGE
from grader.results import ClassResults
from tests.files import make_tree
from tests.notebooks import (
    CORRECT,
    DRAW,
    FIT,
    FITTED,
    IMPORTS,
    NEW_TREE,
    PREPARE,
    ROOT,
    START,
    TABLE,
    Saved,
    as_bytes,
    charged,
    codes,
    failing,
    finding,
    markdown,
)  # fmt: skip
from tests.processes import printed

INSTALL = "!pip install -U scikit-learn"
GROW = "def grow(depth):\n    return DecisionTreeClassifier(max_depth=depth).fit(X, y)"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGO4CwAA3wDe"

WORKS = {
    "ipython-7-names": [
        "from IPython.core.display import display, HTML, clear_output, update_display, DisplayHandle\n"
        "from IPython.core.display import publish_display_data, set_matplotlib_close\n"
        "from IPython.display import set_matplotlib_formats\nset_matplotlib_formats('retina')",
        *CORRECT,
    ],
    "pasted-prompts": [*START, PREPARE, "t = DecisionTreeClassifier(\n...     max_depth=3).fit(X, y)", DRAW],
    "nested-quotes": [
        *START,
        PREPARE,
        f'{FIT}\nprint(f"{{len(df["年齢"])}} 正解率 {{t.score(X, df["生存結果"])}}")',
        DRAW,
    ],
    "shutdown": [INSTALL, "get_ipython().kernel.do_shutdown(restart=True)", *CORRECT],
    "application-shutdown": [INSTALL, "import IPython\nIPython.Application.instance().kernel.do_shutdown(1)", *CORRECT],
    "kill-itself": [f"{INSTALL}\n{IMPORTS}\nimport os\nos.kill(os.getpid(), 9)", *CORRECT[1:]],
    "exit": ["!apt-get -y install fonts-ipafont", "!rm -f fontlist.json", "exit()", *CORRECT],
    "folder-made-by-hand": [
        *CORRECT,
        "X.to_csv('output/X.csv')\nX.to_excel('/content/sheets/X.xlsx')\nplt.savefig('figures/a/tree.png')",
        "assert len(pd.read_csv('output/X.csv')) == 20",
    ],
    "progress-bar": [*START, PREPARE, f"from tqdm.notebook import tqdm\nfor _ in tqdm([1]):\n    {FIT}", DRAW],
    "interact": [*START, PREPARE, f"from ipywidgets import interact\n@interact\ndef show(n=3):\n    {FIT}\n    {DRAW}"],
    "pool": [
        *START,
        PREPARE,
        GROW,
        "from multiprocessing import Pool\nwith Pool(2) as p:\n    t = p.map(grow, [2])[0]",
        DRAW,
    ],
    "executor": [
        *START,
        PREPARE,
        GROW,
        "from concurrent.futures import *\nwith ProcessPoolExecutor() as p:\n    t = p.submit(grow, 2).result()",
        DRAW,
    ],
}


@pytest.mark.parametrize("name", WORKS)
def test_it_works_without_a_remark(grade, name):
    result = grade(WORKS[name])
    assert (result.score, codes(result)) == (100, [])


def test_ending_the_session_after_the_work_is_no_restart(grade):
    assert charged(grade([INSTALL, *FITTED, "exit()", DRAW])) == ["crashed"]


def test_a_folder_that_colab_lacked_too_is_not_made(grade):
    assert charged(grade([*CORRECT, failing("X.to_csv('output/X.csv')", "OSError")])) == ["cell-error"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("""f"{d["a"]}" """, "1"),
        ("""f'{d['a']:>{d['w']}}|{{x}}' "!" """, "  1|{x}!"),
        ("""f"{d["a"]=} {d["a"] == 1} {d["a"] != 1!r}" """, 'd["a"]=1 True False'),
        (r"""f"{"\n".join(f"{d["a"]}{k}" for k in "xy")}" # f"{ """, "1x\n1y"),
        ("""f"{d[\n"a"] + 1}" """, "2"),
    ],
)
def test_newer_f_strings(code, text):
    module = newer_syntax.parse(f"text = {code}")
    variables = {"d": {"a": 1, "w": 3}}
    exec(compile(module, "cell", "exec"), variables)
    assert variables["text"] == text
    assert isinstance(ast.parse(newer_syntax.unparse(module)).body[0], ast.Assign)


@pytest.mark.parametrize("code", ['f"{d["a"]', 'f"{d["a"] +}"', 'print(f"{d["a"]}"'])
def test_a_broken_f_string_is_still_a_syntax_error(code):
    with pytest.raises(SyntaxError):
        newer_syntax.parse(code)


@pytest.mark.parametrize(
    ("code", "saved"),
    [
        ("depth = int(input('深さ: '))", "深さ: 2\n"),
        ("print('深さは？')\ndepth = int(input())", "深さは？\n2\n"),
        ("print(np.random.rand())\ndepth = int(input())", "0.25\n2\n"),
        ("print(np.random.rand())\ninput('> ')\ndepth = int(input('> '))", "0.25\n> 名前\n> 2\n"),
        (
            "while not (typed := input('深さ: ')).isdigit(): print('数字で')\ndepth = int(typed)",
            "深さ: 二\n数字で\n深さ: 2\n",
        ),
    ],
)
def test_saved_answers_are_given_again(grade, code, saved):
    result = grade([*START, PREPARE, Saved(code, text=saved), FIT.replace("=3", "=depth"), DRAW])
    assert (result.score, result.tree.depth, codes(result)) == (100, 2, ["needs-input"])


def test_a_mistake_behind_an_input_is_charged(grade):
    cells = [
        *START,
        Saved("depth = int(input())", text="2\n"),
        PREPARE,
        "X['a'] = y",
        FIT.replace("=3", "=depth"),
        DRAW,
    ]
    assert charged(grade(cells)) == ["target-leak"]


@pytest.mark.parametrize(
    ("imports", "other"),
    [
        ("from catboost import CatBoostClassifier", "CatBoostClassifier(verbose=0).fit(X, y).score(X, y)"),
        ("import missingno, math", "missingno.matrix(df).set_title(f'{missingno.count(df):.2f} {math.pi}')"),
        ("import cv2, math", "math.pi"),
    ],
)
def test_a_missing_package_does_not_take_the_tree_with_it(grade, imports, other):
    result = grade([*START, PREPARE, imports, f"for _ in range(2):\n    print({other})\n    {FIT}", DRAW])
    assert (result.score, codes(result)) == (100, ["missing-on-grader"])


def test_a_stand_in_is_no_tree(grade):
    result = grade([*START, PREPARE, "import catboost\ncatboost.CatBoostClassifier().fit(X, y)"])
    assert (charged(result), result.pending) == (["wrong-estimator"], 0)


def test_a_stand_in_that_wraps_the_tree_leaves_it_pending(grade):
    wrapped = f"from mlxtend.classifier import StackingCV\nStackingCV({NEW_TREE}).fit(X, y)"
    assert grade([*START, PREPARE, wrapped]).pending == 90


def test_the_extra_is_named_when_one_of_its_packages_is_missed(grade):
    result = grade([*CORRECT, "raise ModuleNotFoundError(name='polars')"])
    assert "“colab” extra" in finding(result, "missing-on-grader").hint


HELPERS = {
    "package": (
        {
            "tools/__init__.py": "from .table import df",
            "tools/table.py": "from raw import df",
            "raw.py": f"import pandas as pd\n{TABLE}",
        },
        f"from tools import df\n{PREPARE}",
    ),
    "folder-of-modules": (
        {"src/a/table.py": f"import pandas as pd\n{TABLE}", "src/b/table.py": "df = None"},
        f"from src.a.table import df\n{PREPARE}",
    ),
    "named-in-a-variable": (
        {"raw.py": f"import pandas as pd\n{TABLE}"},
        f"import importlib\nname = 'raw'\ndf = importlib.import_module(name).df\n{PREPARE}",
    ),
    "timed-import": ({"raw.py": f"import pandas as pd\n{TABLE}"}, f"%time from raw import df\n{PREPARE}"),
    "notebook": (
        {
            "prepare.ipynb": as_bytes(["df = pd.read_csv('mine.csv')", f"{PREPARE} # {'long ' * 500}"]),
            "mine.csv": (ROOT / "rubrics/chapter11/passengers.csv").read_bytes(),
        },
        "%run ./prepare.ipynb",
    ),
}


@pytest.mark.parametrize("name", HELPERS)
@pytest.mark.parametrize("notebook", ["chapter11", "work"])
def test_helpers_that_were_handed_in(cli, name, notebook):
    files, loads = HELPERS[name]
    make_tree(Path("class/a1"), files | {f"{notebook}.ipynb": as_bytes([IMPORTS, loads, FIT, DRAW])})
    make_tree(Path("class/b2"), {"chapter11.ipynb": as_bytes(CORRECT)})
    cli("grade", "class")
    result = ClassResults.load("grading")["a1"]
    assert (result.score, result.findings, result.needs_review) == (100, [], False)
    if notebook == "chapter11":
        assert cli("check", "class/a1/chapter11.ipynb", "--min-score", 100).status == 0


def test_of_names_that_differ_in_case_the_one_asked_for_is_read(run):
    cells = [
        f"print(open('/content/drive/MyDrive/{name}').read())" for name in ("Iris.csv", "iris.csv", "Iris (1).csv")
    ]
    assert printed(run(*cells, files={"Iris.csv": b"upper", "iris.csv": b"lower"})).split() == [
        "upper",
        "lower",
        "upper",
    ]


@pytest.mark.parametrize("attachments", [{}, {"my memo.png": {"image/png": PIXEL}}], ids=["absent", "present"])
def test_a_picture_pasted_into_a_text_cell(grade, attachments):
    text = markdown('![メモ<b>"](attachment:my%20memo.png)\n<img src="attachment:other.png">') | {
        "attachments": attachments
    }
    result = grade([*CORRECT, text])
    assert (result.score, f"base64,{PIXEL}" in result.to_html()) == (100, bool(attachments))


def test_no_report_shows_a_path_of_this_machine(grade):
    cells = [
        failing("from sklearn.tree import oops"),
        "t.predict(X.values)  # Warns, from a file of scikit-learn's.",
        "import os, sys, traceback\nprint(os.getcwd(), pd, sys.path, sys.executable, os.environ)",
        "try: open('/content/none.txt')\nexcept OSError: traceback.print_exc()",
    ]
    page = grade([*CORRECT, *cells]).to_html()
    paths = (sys.prefix, sys.base_prefix, str(PACKAGE.parent), f"{tempfile.gettempdir()}/grader-")
    assert [path for path in paths if path in page and path.count("/") > 1] == []
    assert "validation.py" in page


def test_a_data_file_is_copied_from_drive(run):
    evidence = run(
        "import os, shutil; shutil.copy('/content/drive/MyDrive/a.csv', '/content/a.csv')",
        "os.mkdir('data'); shutil.copy2('a.csv', 'data'); print(os.listdir('data'), open('data/a.csv').read())",
        "shutil.copy('a.csv', './a.csv')",
        "os.mkdir('moved'); shutil.move('/content/drive/MyDrive/a.csv', 'moved'); assert os.listdir('moved')",
        files={"a.csv": b"1"},
    )
    assert (printed(evidence), [failure.cell for failure in evidence.failures]) == ("['a.csv'] 1\n", [3])


def test_pathlib_finds_the_data_in_colabs_folders(run):
    searches = (
        "Path('/content').glob('*.csv')",
        "Path('/content').glob('a.csv')",
        "Path('/content/drive/MyDrive').rglob('a*')",
    )
    evidence = run(
        "from pathlib import Path", *(f"print(next({it}).read_text())" for it in searches), files={"a.csv": b"1"}
    )
    assert printed(evidence) == "1\n" * 3
