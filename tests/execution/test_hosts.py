"""Machines on which the sandbox is refused or has no effect, and programs in unusual places."""

import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from grader.execution import programs, readiness
from grader.execution.executors import can_confine
from grader.execution.kernel.colab.windows import as_on_colab, for_cmd
from tests.conftest import do_without
from tests.environments import environment_without_the_grader, install_alone
from tests.notebooks import CORRECT, FITTED, ROOT, write
from tests.processes import refusing, succeed

IGNORING_RULES = """import landlockpy
allow = landlockpy.Ruleset.allow_path
landlockpy.Ruleset.allow_path = lambda self, path, rights: str(path).startswith({!r}) or allow(self, path, rights)
"""


@pytest.fixture
def _needs_confinement():
    if not can_confine():
        do_without("Landlock and seccomp")


@pytest.mark.usefixtures("_needs_confinement")
@pytest.mark.parametrize(
    ("folder", "complaint"),
    [(sysconfig.get_path("purelib"), "Install Python and the grader"), (f"{tempfile.gettempdir()}/grader-", "TMPDIR")],
    ids=["libraries", "scratch"],
)
def test_where_rules_have_no_effect_the_mend_is_named_and_nobody_is_graded(cli, monkeypatch, folder, complaint):
    monkeypatch.setattr(readiness, "TRIAL", IGNORING_RULES.format(folder) + readiness.TRIAL)
    write(Path("class/a.ipynb"), CORRECT)
    refusal = cli("grade", "class")
    assert (refusal.status, complaint in refusal.err, Path("grading").exists()) == (2, True, False)
    assert complaint in cli("doctor").out
    assert cli("check", "class/a.ipynb").status == 0


@pytest.mark.usefixtures("_needs_confinement")
@pytest.mark.parametrize("call", ["landlock_create_ruleset", "landlock_restrict_self"])
def test_a_host_that_answers_landlock_with_eperm(tmp_path, call):
    write(tmp_path / "class/a.ipynb", CORRECT)
    grader = [*refusing(call), sys.executable, "-m", "grader"]
    assert "100 / 100" in succeed(*grader, "check", "class/a.ipynb", cwd=tmp_path)
    refusal = subprocess.run([*grader, "grade", "class"], cwd=tmp_path, capture_output=True, text=True)
    assert (refusal.returncode, "Landlock" in refusal.stderr) == (2, True)


@pytest.mark.installs
@pytest.mark.usefixtures("_needs_confinement")
def test_an_environment_behind_a_link_into_tmp(tmp_path):
    with tempfile.TemporaryDirectory(dir="/tmp") as real:
        environment_without_the_grader(Path(real))
        install_alone(real, ROOT)
        (tmp_path / "link").symlink_to(real)
        write(
            tmp_path / "a.ipynb",
            [*FITTED, "import japanize_matplotlib\nplot_tree(t, feature_names=X.columns); plt.savefig('t.pdf')"],
        )
        checked = succeed(
            tmp_path / "link/bin/python", "-m", "grader", "check", "a.ipynb", "--format=json", cwd=tmp_path
        )
    assert (json.loads(checked)["score"], json.loads(checked)["findings"]) == (100, [])


def test_homebrews_dot_is_found_though_it_is_not_on_the_path(monkeypatch, tmp_path):
    (tmp_path / "dot").touch(0o755)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(programs, "_system_folders", list)
    monkeypatch.setattr(programs, "_GRAPHVIZ_ON_A_MAC", [str(tmp_path)])
    monkeypatch.setenv("PATH", ".")
    assert programs.write_stand_ins(tmp_path / "bin") == {"PATH": f"{tmp_path / 'bin'}:{tmp_path}"}
    assert not (tmp_path / "bin/dot").exists()


@pytest.mark.parametrize("path", ["/content/a.csv", r"\content\a.csv", r"C:\content\a.csv", r"/content\a.csv"])
def test_windows_spellings_of_a_colab_path(path):
    assert as_on_colab(path) == "/content/a.csv"


@pytest.mark.parametrize(
    ("script", "line", "missing"),
    [
        ("echo 'https://a/b?c=1&d=2' -O /content/x 2>&1", 'echo "https://a/b?c=1&d=2" -O "C:/a b/x"', []),
        ("echo a > /dev/null; made-up b # why\n\necho c", "echo a > NUL & made-up b & echo c", ["made-up"]),
        ("echo 'never closed", "", []),
    ],
)
def test_commands_are_rewritten_for_cmd(script, line, missing):
    assert for_cmd(script, lambda word: word.replace("/content", "C:/a b")) == (line, missing)
