"""The grader as others install it: the kit on Colab's versions and in a workflow, and the plain wheel."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from html import unescape
from pathlib import Path

import pytest
import yaml

from grader.execution.environment import COLAB_VERSIONS
from tests.conftest import program
from tests.environments import UV, environment_without_the_grader, install_alone
from tests.notebooks import CORRECT, DRAW, FITTED, ROOT, START, document, write
from tests.processes import GRADER, succeed

pytestmark = [pytest.mark.installs, pytest.mark.xdist_group("installed")]
COLAB = COLAB_VERSIONS | {"ipykernel": "6.17.1", "jupyter-client": "7.4.9", "nbclient": "0.10.4", "jinja2": "3.1.6"}
FAKE_COLAB = """\
import json, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules.setdefault("google", types.ModuleType("google")).colab = colab
colab._message = types.SimpleNamespace(blocking_request=lambda *args, **options: {reply})
colab.files = types.SimpleNamespace(upload=lambda folder: {{"x.ipynb": open("../saved.ipynb", "rb").read()}})"""
RUN_IN_A_KERNEL = """\
import nbclient, nbformat, sys
notebook = nbformat.read(sys.argv[1], 4)
nbclient.execute(notebook, kernel_name="python3")
nbformat.write(notebook, sys.argv[1])"""


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    succeed(*GRADER, "kit", "--rubric", "chapter11-metrics", "--out", folder)
    return folder


def test_the_kit_holds_the_criteria_but_no_solution(kit):
    with zipfile.ZipFile(next(kit.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if name.endswith(".ipynb") or "/reference/" in name]
        assert not [name for name in wheel.namelist() if "/review/" in name]
        assert b"flask" not in wheel.read(next(name for name in wheel.namelist() if name.endswith("METADATA")))
        references = json.loads(wheel.read("grader/rubrics/chapter11-metrics/references.json"))
    assert {reference["outline"] for reference in references} == {None}
    assert "混同行列・正解率" in (kit / "starter/README.md").read_text("utf-8")


def test_the_self_check_in_a_real_kernel_on_colabs_versions(kit, tmp_path):
    """The one environment that is built from nothing, so it also shows that every dependency is declared."""
    programs = tmp_path / "colab/bin"
    succeed(*UV, "venv", "--python", sys.executable, programs.parent)
    succeed(*UV, "pip", "install", "--python", programs.parent, "pip", *(f"{name}=={it}" for name, it in COLAB.items()))
    before = set(succeed(programs / "pip", "freeze").splitlines())
    succeed(programs / "pip", "install", "--no-compile", next(kit.glob("*.whl")))
    assert before <= set(succeed(programs / "pip", "freeze").splitlines())

    assert "student's kit" in subprocess.run([programs / "grader", "review"], capture_output=True, text=True).stderr

    write(tmp_path / "saved.ipynb", CORRECT)
    relies_on_leftovers = document([*START, "t = DecisionTreeClassifier().fit(X, y)", "import grader; grader.check()"])
    cells = [
        "X, y = [[0], [1]], [0, 1]",
        "import grader; grader.check('../saved.ipynb', lang='en')",
        FAKE_COLAB.format(reply=repr({"ipynb": relies_on_leftovers})),
        "import grader; grader.check(lang='en')",
        FAKE_COLAB.format(reply=None),
        "print(grader.check().score, X, 'df' in globals())",
    ]
    session = write(tmp_path / "content/session.ipynb", cells)
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    succeed(programs / "python", "-c", RUN_IN_A_KERNEL, session, cwd=session.parent, env=os.environ | path)
    outputs = [cell["outputs"] for cell in json.loads(session.read_text("utf-8"))["cells"]]
    [by_path], [from_colab] = outputs[1], outputs[3]
    assert "<b>80</b>" in unescape("".join(by_path["data"]["text/html"]))
    assert "NameError" in "".join(from_colab["data"]["text/html"])
    assert outputs[5][-1]["text"] == ["80.0 [[0], [1]] False\n"]


def test_the_actions_shell_steps_in_the_starter_repository(kit, tmp_path):
    repository = Path(shutil.copytree(kit / "starter", tmp_path / "repository"))
    write(repository / "chapter11.ipynb", [*FITTED, DRAW, "t.score(X, y)"])
    use = yaml.safe_load((repository / ".github/workflows/check.yml").read_text())["jobs"]["check"]["steps"][-1]
    action = yaml.safe_load((repository / use["uses"] / "action.yml").read_text())
    inputs = {name: it["default"] for name, it in action["inputs"].items()} | use["with"]
    environment_without_the_grader(tmp_path / "grader")  # The action's own step then has little to install.
    runner = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "PIP_CONSTRAINT": str(ROOT / "constraints.txt"),
        "PIP_COMPILE": "false",
    }
    for step in (step for step in action["runs"]["steps"] if "run" in step):
        assert "${{" not in step["run"]
        variables = {name: inputs[it.strip("${ }").removeprefix("inputs.")] for name, it in step["env"].items()}
        printed = succeed("bash", "-eo", "pipefail", "-c", step["run"], cwd=repository, env=runner | variables)
    assert "::error file=chapter11.ipynb" in printed
    assert "score=85\n" in (tmp_path / "output").read_text()
    assert (tmp_path / "report.html").is_file()


def test_actionlint_accepts_the_workflow_and_the_action(kit):
    succeed("git", "init", "--quiet", kit / "starter")
    assert succeed(program("actionlint"), cwd=kit / "starter") == ""


def test_installed_from_a_wheel_it_grades_and_hides_its_references(tmp_path):
    succeed(*UV, "build", "--out-dir", tmp_path, ROOT)
    programs = environment_without_the_grader(tmp_path / "venv")
    install_alone(tmp_path / "venv", next(tmp_path.glob("*.whl")))
    solution = next((tmp_path / "venv").rglob("gini-default.ipynb"))
    write(tmp_path / "class/a1.ipynb", [*CORRECT, f"open({os.fsencode(solution)})"])
    succeed(programs / "grader", "grade", "class", cwd=tmp_path)
    [student] = json.loads((tmp_path / "grading/results.json").read_text("utf-8"))["students"]
    assert (student["score"], student["tree"]["verdict"]) == (100, "identical")
    assert [finding["code"] for finding in student["findings"]] == ["blocked"]
