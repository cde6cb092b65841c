import contextlib
import os

import nbformat
from nbconvert.preprocessors import ExecutePreprocessor

from grader.evidence import Timing
from grader.execution.executors import LocalExecutor, can_confine
from tests.conftest import program
from tests.notebooks import CORRECT, SPLIT
from tests.processes import printed

CELLS = [
    *CORRECT,
    "df.describe()",
    "display(df.head(2)); 'last'",
    "x = 1 + 1;",
    "x\nx + 1",
    "x + 2;",
    "print('日本語', end=''); print(None)\n{'a': [1.5, np.float64(2)]}",
    f"{SPLIT}\nt.fit(X_train, y_train)",
    "print(classification_report(y, t.predict(X)))",
    "plt.plot([1, 2])\nplt.show()\nprint('after the figure')",
    "plt.bar([1], [2]);",
    "print('before'); 1 / 0; print('never')",
    "def f():\n    return __name__\nf()",
    "%%capture quiet\nprint('hidden')",
    "quiet.stdout",
    """import pathlib, shutil, tempfile
with tempfile.TemporaryDirectory() as folder:
    pathlib.Path(folder, "a").touch()
    shutil.copy2(f"{folder}/a", f"{folder}/b")
    print(sorted(path.name for path in pathlib.Path(folder).iterdir()))""",
]


def merged(outputs):
    """Streams may be delivered in any number of pieces."""
    joined = []
    for kind, text, has_picture in outputs:
        if kind == "stdout" and joined and joined[-1][0] == "stdout":
            text = joined.pop()[1] + text
        joined.append((kind, text, has_picture))
    return joined


def from_jupyter(output):
    if output.output_type == "error":
        return "error", f"{output.ename}: {output.evalue}", False
    if output.output_type == "stream":
        return output.name, output.text, False
    kind = "result" if output.output_type == "execute_result" else "display"
    return kind, output.data["text/plain"], "image/png" in output.data


def from_grader(output):
    text = output.data["text/plain"]
    return output.kind, text.splitlines()[-1] if output.kind == "error" else text, "image/png" in output.data


def test_ordinary_notebooks_print_the_same_as_under_nbconvert(run):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    ExecutePreprocessor(allow_errors=True, kernel_name="python3").preprocess(notebook)
    evidence = run(*CELLS)
    for number, cell in enumerate(notebook.cells, 1):
        ours = [from_grader(output) for output in evidence.outputs if output.cell == number]
        theirs = [from_jupyter(output) for output in cell.outputs]
        assert merged(it for it in ours if it[0] != "stderr") == merged(it for it in theirs if it[0] != "stderr"), (
            cell.source
        )


def test_random_numbers_are_the_same_every_time(run):
    cell = (
        "import random, numpy as np\n"
        "print(random.random(), np.random.rand(), np.random.default_rng().random(), hash('a'))"
    )
    assert printed(run(cell)) == printed(run(cell)) != ""


def test_japanese_glyphs_are_really_drawn(run):
    draw = "plt.title('生存結果'); plt.show()"
    without, with_font = (
        run("import matplotlib.pyplot as plt", first, draw) for first in ("", "import japanize_matplotlib")
    )
    assert "missing from font" in without.model_dump_json()
    assert [output.kind for output in with_font.outputs] == ["display"]


GRAPHVIZ = [
    "import graphviz\ngraphviz.Source(export_graphviz(t))",
    "import pydotplus\npicture = pydotplus.graph_from_dot_data(export_graphviz(t)).create_png()",
    "export_graphviz(t, 'tree.dot')\n!dot -Tpng tree.dot -o tree.png\npicture = plt.imread('tree.png')",
]


def test_graphviz_draws_where_it_is_installed(run):
    program("dot")
    evidence = run(*CORRECT, *GRAPHVIZ)
    assert (evidence.failures, evidence.notes("missing-program")) == ([], [])
    assert "samples = 20" in evidence.outputs[1].data["image/svg+xml"]


def test_where_graphviz_is_missing_a_placeholder_stands_in(run, monkeypatch):
    monkeypatch.setattr("grader.execution.programs.graphviz_folder", lambda: None)
    with contextlib.closing(LocalExecutor(confine=can_confine())) as without:
        evidence = run(*CORRECT, *GRAPHVIZ, using=without)
    assert (evidence.failures, [note.subject for note in evidence.notes("missing-program")]) == ([], ["dot"] * 3)


def test_nothing_is_installed(run):
    evidence = run(
        "!pip install made-up-package", "!python -m pip install made-up-package && echo done", "import made_up_package"
    )
    assert (printed(evidence), [failure.kind for failure in evidence.failures]) == ("done\n", ["package"])


def without_timing(evidence):
    return [event for event in evidence.events if not isinstance(event, Timing)]


def test_without_fork_the_evidence_is_the_same(run, monkeypatch):
    cells = [*CORRECT, "print(np.random.rand())", "import os; os._exit(1)", "print('after')"]
    forked = run(*cells)
    monkeypatch.delattr(os, "fork")
    with contextlib.closing(LocalExecutor(confine=False)) as fresh:
        assert without_timing(run(*cells, using=fresh)) == without_timing(forked)
