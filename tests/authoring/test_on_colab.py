"""The student's cell and the instructor's notebook, in a real kernel on Colab's versions."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from html import unescape

import pytest

from grader.execution.environment import COLAB_VERSIONS
from grader.results import ClassResults
from tests.environments import UV
from tests.files import zip_bytes
from tests.notebooks import CORRECT, FITTED, ROOT, START, as_bytes, document, write
from tests.processes import GRADER, refusing, succeed

pytestmark = [pytest.mark.installs, pytest.mark.xdist_group("colab")]
COLAB = COLAB_VERSIONS | {"ipykernel": "6.17.1", "jupyter-client": "7.4.9", "nbclient": "0.10.4", "jinja2": "3.1.6"}
COLAB["ipywidgets"] = "7.7.1"
if sys.version_info >= (3, 14):  # Colab's versions have no build for it, so this stands for a Colab that has upgraded.
    COLAB |= {"numpy": "2.3.2", "pandas": "2.3.3", "scikit-learn": "1.7.2", "matplotlib": "3.10.5"}
GUIDES_CELL = re.search(r"```python\n(.*?)```", (ROOT / "docs/student-guide.ja.md").read_text("utf-8"), re.S)[1]
FAKE_COLAB = """\
import os, shutil, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules.setdefault("google", types.ModuleType("google")).colab = colab
colab._message = types.SimpleNamespace(blocking_request=lambda *args, **options: {reply!r})
picked = iter({uploads!r})
colab.files = types.SimpleNamespace(
    upload=lambda folder: {{shutil.copy(file, folder): open(file, "rb").read() for file in next(picked)}},
    download=lambda file: shutil.copy(file, ".."),
)"""
RUN_IN_A_KERNEL = """\
import nbclient, nbformat, sys
notebook = nbformat.read(sys.argv[1], 4)
nbclient.execute(notebook, kernel_name="python3", allow_errors=True)
nbformat.write(notebook, sys.argv[1])"""


def fake_colab(open_notebook=None, uploads=()):
    return FAKE_COLAB.format(reply=open_notebook and {"ipynb": document(open_notebook)}, uploads=uploads)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """The one environment that is built from nothing, so it also shows that every dependency is declared."""
    programs = tmp_path_factory.mktemp("colab") / "bin"
    succeed(*UV, "venv", "--python", sys.executable, programs.parent)
    succeed(*UV, "pip", "install", "--python", programs.parent, "pip", *(f"{name}=={it}" for name, it in COLAB.items()))
    return programs


def session(colab, folder, cells, before=()):
    """Runs the cells, and returns what each showed."""
    notebook = write(folder / "content/session.ipynb", cells)
    variables = os.environ | {"PATH": f"{colab}{os.pathsep}{os.environ['PATH']}", "PIP_COMPILE": "false"}
    succeed(*before, colab / "python", "-c", RUN_IN_A_KERNEL, notebook, cwd=notebook.parent, env=variables)
    return ["".join(map(shown, cell["outputs"])) for cell in json.loads(notebook.read_text("utf-8"))["cells"]]


def shown(output):
    if output["output_type"] == "error":
        return f"ERROR {output['evalue']}"
    return unescape("".join(output.get("text") or output["data"].get("text/html", "")))


def test_a_student_checks_two_weeks_work_in_one_session(colab, tmp_path):
    for rubric in ("chapter11-metrics", "chapter11"):
        succeed(*GRADER, "kit", "--rubric", rubric, "--out", tmp_path / rubric)
    first, second = (next((tmp_path / rubric).glob("*.whl")) for rubric in ("chapter11-metrics", "chapter11"))
    write(tmp_path / "saved.ipynb", CORRECT)
    before = set(succeed(colab / "pip", "freeze").splitlines())
    cells = {
        "leftovers": "X, y = [[0], [1]], [0, 1]\n" + fake_colab([*CORRECT, "import seaborn", GUIDES_CELL]),
        "first": f"shutil.copy({str(first)!r}, '.')\n{GUIDES_CELL}",
        "second": f"shutil.copy({str(second)!r}, {second.stem + ' (1).whl'!r})\n{GUIDES_CELL}",
        "first again, by pip": f"%pip install -q {first}\ngrader.check('../saved.ipynb', lang='en')",
        "older libraries": "import json; from grader.resources import INSTRUCTORS_LIBRARIES as file\n"
        "file.write_text(json.dumps(json.loads(file.read_text()) | {'pandas': '1.5.3'}))\n"
        + fake_colab([*START, "t = DecisionTreeClassifier().fit(X, y)"])
        + "\ngrader.check(lang='en')",
        "upload": fake_colab(uploads=[["../saved.ipynb"]]) + "\nprint(grader.check().score, X, 'df' in globals())",
    }
    outputs = dict(zip(cells, session(colab, tmp_path, cells.values()), strict=True))
    scores = [re.findall(r"<b>(\d+)</b> / 100", outputs[name]) for name in ("first", "second", "first again, by pip")]
    assert scores == [["80"], ["100"], ["80"]], outputs
    assert "NameError" in outputs["older libraries"]
    assert [name for name, text in outputs.items() if "(your instructor has 1.5.3)" in text] == ["older libraries"]
    assert outputs["upload"].endswith("80.0 [[0], [1]] False\n")
    assert before <= set(succeed(colab / "pip", "freeze").splitlines())
    assert "student's kit" in subprocess.run([colab / "grader", "review"], capture_output=True, text=True).stderr


def test_the_guides_cell_costs_nothing_when_it_is_handed_in(grade):
    result = grade([*CORRECT, GUIDES_CELL])
    assert (result.score, result.findings) == (100, [])


@pytest.fixture
def instructor(tmp_path):
    """The notebook's five cells, with the files to upload in `tmp_path`."""
    parts = ("grader", "reference", "rubrics", "action.yml", "pyproject.toml", "README.md")
    files = [file for part in parts for file in (ROOT / part, *(ROOT / part).rglob("*")) if file.is_file()]
    source = {f"grader-main/{file.relative_to(ROOT)}": file.read_bytes() for file in files if file.suffix != ".pyc"}
    (tmp_path / "grader-main.zip").write_bytes(zip_bytes(source))
    (tmp_path / "提出 1.zip").write_bytes(zip_bytes({"A1.ipynb": as_bytes(CORRECT), "A2.ipynb": as_bytes(FITTED)}))
    (tmp_path / "名簿.csv").write_text("学籍番号,氏名\nA1,架空 一郎\nA2,架空 二郎\nA3,架空 三郎\n", "utf-8")
    write(tmp_path / "A3.ipynb", CORRECT)
    cells = json.loads((ROOT / "colab/grade.ja.ipynb").read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def downloaded_scores(folder):
    """The zip is kept as earlier.zip."""
    [download] = folder.glob("chapter11-*.zip")
    with zipfile.ZipFile(download.replace(folder / "earlier.zip")) as archive:
        archive.extractall(folder / "downloaded")
    results = ClassResults.load(folder / "downloaded/chapter11")
    return {result.name: result.score for result in results.students}


def test_an_instructor_grades_and_adds_late_work_on_a_runtime_without_a_sandbox(colab, tmp_path, instructor):
    install, upload, grade, overview, download = instructor
    uploads = [["../grader-main.zip"], ["../提出 1.zip"], ["../名簿.csv"]]
    outputs = session(colab, tmp_path, [fake_colab(uploads=uploads), *instructor])
    assert not [text for text in outputs if "ERROR" in text]
    assert ("隔離" in outputs[3], "架空 二郎" in outputs[4]) == (False, True)
    assert downloaded_scores(tmp_path) == {"架空 一郎": 100, "架空 二郎": 95, "架空 三郎": None}

    shutil.rmtree(tmp_path / "content")
    uploads = [["../grader-main.zip"], ["../earlier.zip"], ["../A3.ipynb"]]
    upload = upload.replace("前回の続き = False", "前回の続き = True").replace(
        "名簿を使う = True", "名簿を使う = False"
    )
    upload = upload.replace('課題 = "chapter11"', '課題 = "chapter3"')  # The earlier results decide that.
    consenting = grade.replace("採点する = False", "採点する = True")
    cells = [fake_colab(uploads=uploads), install, upload, grade, overview, download, consenting, download]
    outputs = session(colab, tmp_path, cells, before=refusing("landlock_create_ruleset"))
    assert [text.startswith("ERROR") for text in outputs] == [False, False, False, True, True, True, False, False]
    assert all("ほかの学生の提出物" in outputs[cell] for cell in (3, 6))
    assert downloaded_scores(tmp_path) == {"架空 一郎": 100, "架空 二郎": 95, "架空 三郎": 100}
