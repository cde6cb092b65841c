"""Each limit ends in a clear finding, and keeps the work around it."""

import sys

import pytest

from tests.notebooks import DRAW, FIT, FITTED, SAVED_TREE, charged, codes, failing, pending, silent
from tests.processes import printed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")
STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
FORKS = (
    "import os, time\nfor _ in range({count}):\n    if not os.fork():\n"
    "        {child}; time.sleep(60); os._exit(0)\ntime.sleep(60)"
)


@pytest.mark.parametrize(
    ("cell", "limits", "code"),
    [
        pytest.param("import time; time.sleep(600)", {"cell_seconds": 0.8}, "timeout", id="sleep"),
        pytest.param(STUBBORN, {"cell_seconds": 1}, "timeout", id="ignores-the-interrupt"),
        pytest.param("sum(range(10**12))", {"cell_seconds": 1}, "timeout", id="inside-c"),
        pytest.param("!sleep 600", {"cell_seconds": 0.8}, "timeout", id="command"),
        pytest.param(
            "big = []\nwhile True: big.append(bytearray(10**7))", {"memory_mb": 200}, "out-of-memory", id="growing"
        ),
        pytest.param(
            FORKS.format(count=5, child="a = np.ones(2 * 10**7)"), {"memory_mb": 200}, "out-of-memory", id="shared-out"
        ),
        pytest.param(FORKS.format(count=12, child="pass"), {"processes": 5}, "process-limit", id="processes"),
        pytest.param("open('big', 'wb').write(bytes(9 * 2**20))", {"disk_mb": 4}, "disk-limit", id="one-file"),
        pytest.param(
            "import time\nfor n in range(20): open(str(n), 'wb').write(bytes(2**20))\ntime.sleep(60)",
            {"disk_mb": 4},
            "disk-limit",
            id="many-files",
        ),
        pytest.param("import os; os._exit(3)", {}, "crashed", id="dead-process"),
    ],
)
def test_a_limit_costs_only_its_cell(grade, cell, limits, code):
    result = grade([*FITTED, silent(cell), DRAW], **limits)
    assert (charged(result), result.findings[0].cell, result.tree.verdict) == ([code], 5, "identical")


def test_the_notebooks_time_limit_keeps_earlier_work(grade):
    result = grade([*FITTED, DRAW, silent("while True: pass"), silent("print(1)")], notebook_seconds=2)
    assert (charged(result), result.tree.verdict, result.pending) == (["timeout"], "identical", 0)


def test_a_limit_in_a_cell_that_finished_on_colab_is_pending(grade):
    result = grade([*FITTED, DRAW, "while True: pass"], cell_seconds=1)
    assert (result.score, result.pending, pending(result)) == (95, 5, ["timeout"])


def test_a_limit_that_blocks_a_tree_which_the_saved_outputs_show_leaves_it_pending(grade):
    slow = silent(f"sum(n for n in range(10**12))\n{FIT}")
    result = grade([*FITTED[:-1], slow, SAVED_TREE], cell_seconds=1)
    assert (result.score, result.pending, pending(result)) == (10, 90, ["tree-unchecked"])
    stopped = grade([*FITTED[:-1], failing(slow.source, "KeyboardInterrupt"), failing(DRAW)], cell_seconds=1)
    assert (stopped.score, stopped.pending, charged(stopped)) == (10, 0, ["no-tree"])


def test_sleeping_has_more_time_than_computing(grade):
    assert grade([*FITTED, DRAW, "import time; time.sleep(2)"], cell_seconds=1).score == 100


def test_output_is_capped_as_it_is_produced(run):
    evidence = run("for _ in range(10**5): print('x' * 1000)", "print('after')", output_mb=1)
    assert len(printed(evidence)) < 2**20
    assert printed(evidence).endswith("after\n")
    assert evidence.notes("output-capped")


def test_much_output_costs_nothing(grade):
    result = grade([*FITTED, "for _ in range(10**4): print('x' * 100)", DRAW])
    assert (codes(result), result.score) == (["output-capped"], 100)
