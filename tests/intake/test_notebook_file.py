import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UnreadableError
from grader.intake.notebook_file import parse_notebook, read_notebook
from tests.notebooks import as_bytes, document

SOURCE = "print('生存')\nx = 1"
CLEAN = as_bytes([SOURCE])


def with_cell(**changes):
    notebook = document([SOURCE])
    notebook["cells"][0] |= changes
    return json.dumps(notebook).encode()


VERSION_3 = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": SOURCE, "prompt_number": 1}]}]}


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b"\xef\xbb\xbf" + CLEAN, id="bom"),
        pytest.param(CLEAN.decode().encode("utf-16"), id="utf-16"),
        pytest.param(as_bytes([SOURCE], kernelspec={"name": "conda-env-ml"}), id="foreign-kernel"),
        pytest.param(with_cell(source=SOURCE.splitlines(keepends=True)), id="lines"),
        pytest.param(with_cell(source=SOURCE.replace("\n", "\r\n")), id="crlf"),
        pytest.param(with_cell(id="not-allowed-before-4.5", metadata=None), id="cell-id"),
        pytest.param(
            with_cell(outputs=[{"output_type": "error", "errorDetails": {}}, {"metadata": {}}]), id="colab-outputs"
        ),
        pytest.param(as_bytes([SOURCE], widgets={"application/vnd.jupyter.widget-state+json": {}}), id="widgets"),
        pytest.param(json.dumps(VERSION_3).encode(), id="nbformat-3"),
    ],
)
def test_files_as_they_arrive(content):
    assert [(cell.source, cell.saved.count) for cell in parse_notebook(content).code_cells] == [(SOURCE, 1)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (CLEAN[:-20], "damaged"),
        (CLEAN[: CLEAN.index("存".encode()) + 1], "damaged"),
        (CLEAN.decode().encode("cp932"), "encoding"),
        (b"%PDF-1.7\n\xe2\xe3", "pdf"),
        (b"<!DOCTYPE html><html>", "web-page"),
        (b"import pandas", "not-notebook"),
        (b"[1, 2]", "not-notebook"),
        (as_bytes(["1"] * 1001), "too-long"),
        (b'{"cells": ' + b"[" * 100_000, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_has_a_cause(content, reason):
    with pytest.raises(UnreadableError) as raised:
        parse_notebook(content)
    assert raised.value.reason == reason


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.ipynb").open("wb") as file:
        file.truncate(2**36)
    with pytest.raises(UnreadableError, match="too-large"):
        read_notebook(tmp_path / "big.ipynb")


KEYS = st.sampled_from(["cell_type", "source", "outputs", "metadata", "data", "text", "id", "execution_count"])
JSON = st.recursive(
    st.sampled_from([None, 1, "code", "\ud800"]), lambda it: st.lists(it) | st.dictionaries(KEYS, it), max_leaves=8
)


@given(st.lists(st.dictionaries(KEYS, JSON), max_size=3), JSON)
def test_any_cells_can_be_read(cells, metadata):
    notebook = parse_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode())
    assert len([cell.source.encode() for cell in notebook.cells]) == len(cells)
