"""The grader as others install it: the kit in a workflow, and the plain wheel."""

import json
import os
import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.metadata import Metadata
from packaging.requirements import Requirement

from grader.execution.environment import COLAB_EXTRA_VERSIONS, COLAB_VERSIONS, installed_version
from tests.conftest import program
from tests.environments import UV, environment_without_the_grader, install_alone
from tests.notebooks import CORRECT, DRAW, FITTED, ROOT, write
from tests.processes import GRADER, succeed

pytestmark = [pytest.mark.installs, pytest.mark.xdist_group("installed")]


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


def requirements(kit, **environment):
    with zipfile.ZipFile(next(kit.glob("*.whl"))) as wheel:
        metadata = Metadata.from_email(wheel.read(next(name for name in wheel.namelist() if name.endswith("METADATA"))))
    return metadata, [it for it in metadata.requires_dist if not it.marker or it.marker.evaluate(environment)]


@pytest.mark.parametrize("python", ["3.13", "3.15"])
def test_the_kit_accepts_whatever_colab_upgrades_to(kit, python):
    metadata, needed = requirements(kit, python_version=python, extra="")
    assert python in metadata.requires_python
    assert {it.name for it in needed if "9999" not in it.specifier} <= {
        "landlockpy",
        "pyseccomp",
    }
    assert {it.name for it in needed} >= set(COLAB_VERSIONS)


def test_its_pinned_extra_gives_ci_colabs_libraries(kit):
    versions = [
        it.specifier for it in requirements(kit, python_version="3.13", extra="pinned")[1] if it.name == "pandas"
    ]
    assert [all(version in it for it in versions) for version in (COLAB_VERSIONS["pandas"], "3.0")] == [True, False]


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
        variables = {name: inputs[it.strip("${ }").removeprefix("inputs.")] for name, it in step.get("env", {}).items()}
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


def test_its_pinned_extra_has_the_colab_packages_that_the_instructor_grades_with(kit):
    pinned = {it.name.removesuffix("-cpu"): it for it in requirements(kit, extra="pinned")[1]}
    assert [
        name for name in COLAB_EXTRA_VERSIONS if str(pinned[name].specifier) != f"=={installed_version(name)}"
    ] == []
    assert COLAB_EXTRA_VERSIONS.keys().isdisjoint(it.name for it in requirements(kit, extra="")[1])


def test_the_colab_extra_asks_for_colabs_versions():
    extra = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]["colab"]
    on_colab = {"python_version": "3.13", "sys_platform": "darwin"}
    needed = {it.name: it.specifier for it in map(Requirement, extra) if not it.marker or it.marker.evaluate(on_colab)}
    assert needed.keys() - COLAB_EXTRA_VERSIONS.keys() == {"setuptools"}
    assert [
        name for name, version in COLAB_EXTRA_VERSIONS.items() if version not in needed[name] or "99" in needed[name]
    ] == []
