import subprocess
import sys

from tests.notebooks import FITTED, write
from tests.processes import succeed


def test_one_test_per_criterion_with_the_feedback(tmp_path):
    write(tmp_path / "chapter11.ipynb", FITTED)
    command = [sys.executable, "-m", "pytest", "--rubric", "chapter11", "chapter11.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    for part in ("1 failed, 5 passed", "chapter11.ipynb::figure", "plot_tree"):
        assert part in done.stdout


def test_without_the_option_it_does_nothing_and_imports_nothing_heavy(tmp_path):
    write(tmp_path / "chapter11.ipynb", FITTED)
    (tmp_path / "test_modules.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    assert {it for it in sys.modules if it.startswith('grader')} == {'grader', 'grader.pytest_plugin'}\n"
        "    assert not {'numpy', 'pandas', 'pydantic', 'sklearn'} & set(sys.modules)\n"
    )
    assert "collected 1 item" in succeed(sys.executable, "-m", "pytest", cwd=tmp_path)
