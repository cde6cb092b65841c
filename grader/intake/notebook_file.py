"""Reads a notebook file. The schema is not enforced, because Colab's own files break it."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.errors import UnreadableError
from grader.notebook import Cell, CellOutput, Notebook, Saved

LARGEST_MB = 50
MOST_CELLS = 1000
MOST_CODE_CHARACTERS = 2_000_000
_SHORTEST_RANDOM_ID = 8
_MOST_OUTPUTS_SHOWN = 1000
_NOTEBOOK_KEYS = re.compile(rb'"(?:nbformat|cells|worksheets)"\s*:')
_PRINTS = re.compile(r"^(?:print|display)\(|^\w+\.fit\(.*\)\s*\Z", re.M)
"""A cell that ends in a bare `fit` shows the model."""
_CELL_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def looks_like_notebook(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(65536)
    return b"{" in start[:16] and bool(_NOTEBOOK_KEYS.search(start))


def read_notebook(path: Path) -> Notebook:
    try:
        if path.stat().st_size > LARGEST_MB * 2**20:
            raise UnreadableError("too-large", str(LARGEST_MB))
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableError("no-access", error.strerror or "") from error
    return parse_notebook(content)


def parse_notebook(content: bytes) -> Notebook:
    document, raw_cells = _document(content)
    cells = [_cell(number, raw) for number, raw in enumerate(raw_cells[: MOST_CELLS + 1], 1)]
    if len(cells) > MOST_CELLS or len(Notebook(cells).code) > MOST_CODE_CHARACTERS:
        raise UnreadableError("too-long", str(MOST_CELLS))
    marks, outputs = dict(_marks(document, raw_cells)), list(_saved_outputs(raw_cells))
    return Notebook(_with_unmarked_runs(cells), marks, outputs)


def _with_unmarked_runs(cells: list[Cell]) -> list[Cell]:
    """Colab drops the counts of an earlier session, so a cell that shows nothing is judged by its neighbours."""
    marked = [cell for cell in cells if cell.saved.shows_a_run]
    lost_counts = any(cell.saved.count is None for cell in marked)

    def ran(cell: Cell) -> bool:
        above = next((other.saved for other in reversed(marked) if other.number < cell.number), None)
        below = next((other.saved for other in marked if other.number > cell.number), None)
        if below is None:
            should_have_printed = any(
                _PRINTS.search(later.source) for later in cells[cell.number :] if later.kind == "code"
            )
            return above is not None and above.count is None and not above.failed and not should_have_printed
        was_passed_over = not lost_counts and below.count == (above.count or 0 if above else 0) + 1
        return not was_passed_over and below.error != "NameError"

    silent = (cell for cell in cells if cell.kind == "code" and not cell.saved.shows_a_run)
    runs = {cell.number for cell in silent if not _PRINTS.search(cell.source) and ran(cell)}
    return [
        replace(cell, saved=replace(cell.saved, ran_without_a_trace=True)) if cell.number in runs else cell
        for cell in cells
    ]


def _saved_outputs(raw_cells: list[dict[str, Any]]) -> Iterator[CellOutput]:
    for number, raw in enumerate(raw_cells, 1):
        for output in _items(raw.get("outputs"))[:_MOST_OUTPUTS_SHOWN]:
            kind, data = _field(output, "output_type"), _field(output, "data")
            if kind in ("error", "pyerr"):
                error = f"{_text(output.get('ename'))}: {_text(output.get('evalue'))}"
                yield CellOutput(number, "error", {"text/plain": error})
            elif isinstance(data, dict):
                forms = {mime: _text(value) for mime, value in data.items() if mime.startswith(("text/", "image/"))}
                yield CellOutput(number, "result", forms)
            elif text := _text(_field(output, "text")):
                yield CellOutput(number, "stderr" if output.get("name") == "stderr" else "stdout", {"text/plain": text})


def _document(content: bytes) -> tuple[Any, list[dict[str, Any]]]:
    """The whole file, and its cells."""
    if not content.strip():
        raise UnreadableError("empty")
    try:
        document = json.loads(content, strict=False)
    except UnicodeDecodeError as error:
        cut_short = error.end == len(error.object)
        raise UnreadableError(_why_not_json(content, "damaged" if cut_short else "encoding")) from error
    except (ValueError, RecursionError) as error:
        raise UnreadableError(_why_not_json(content, "damaged")) from error
    raw_cells = _field(document, "cells")
    if isinstance(worksheets := _field(document, "worksheets"), list):  # nbformat 3
        raw_cells = [cell for worksheet in worksheets for cell in _items(_field(worksheet, "cells"))]
    if not isinstance(raw_cells, list) or not all(isinstance(cell, dict) for cell in raw_cells):
        raise UnreadableError("not-notebook")
    return document, raw_cells


def _why_not_json(content: bytes, otherwise: str) -> str:
    start = content[:1024].lower()
    if start.startswith(b"%pdf"):
        return "pdf"
    if b"<html" in start or b"<!doctype html" in start:
        return "web-page"
    return otherwise if b"{" in start[:16] else "not-notebook"


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _joined(value: Any) -> str:
    return value if isinstance(value, str) else "".join(part for part in _items(value) if isinstance(part, str))


def _text(value: Any) -> str:
    text = _joined(value)
    whole = text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)  # Pictures are long, and ASCII.
    return whole.replace("\r\n", "\n")


def _cell(number: int, raw: dict[str, Any]) -> Cell:
    saved_source = raw.get("source", raw.get("input"))
    kind, source = raw.get("cell_type"), _text(saved_source)
    if kind == "code":
        own_id = _text(_field(raw, "metadata", "id") or raw.get("id"))
        line_break = "\r\n" if "\r\n" in _joined(saved_source) else "\n"
        own_id = own_id if _CELL_ID.fullmatch(own_id) else ""
        return Cell(number, "code", source, _saved(raw), id=own_id, line_break=line_break)
    if kind == "heading":
        return Cell(number, "markdown", f"# {source}")
    return Cell(number, "markdown" if kind == "markdown" else "raw", source, pictures=dict(_pictures(raw)))


def _pictures(raw: dict[str, Any]) -> Iterator[tuple[str, str]]:
    attachments = raw.get("attachments")
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for mime in ("image/png", "image/jpeg", "image/gif"):
            if content := re.sub(r"[^A-Za-z0-9+/=]", "", _text(_field(bundle, mime))):
                yield name, f"data:{mime};base64,{content}"


def _saved(raw: dict[str, Any]) -> Saved:
    outputs = [output for output in _items(raw.get("outputs")) if isinstance(output, dict)]
    # nbformat 3 keeps an output's content beside its type, not under "data".
    bundles = [output["data"] if isinstance(output.get("data"), dict) else output for output in outputs]
    count = raw.get("execution_count", raw.get("prompt_number"))
    errors = [output for output in outputs if output.get("output_type") in ("error", "pyerr")]
    # JupyterLab saves the echo of `input` in a stream of its own.
    printed = [output for output in outputs if output.get("name", output.get("stream")) in ("stdout", "stdin")]
    return Saved(
        count=count if isinstance(count, int) else None,
        text="\n".join(_text(bundle.get("text/plain", bundle.get("text"))) for bundle in bundles),
        has_output=bool(outputs),
        has_picture=any(key.startswith(("image/", "png", "svg", "jpeg")) for bundle in bundles for key in bundle),
        failed=bool(errors),
        stdout="".join(_text(output.get("text")) for output in printed),
        error=(_text(errors[-1].get("ename")) or "Error") if errors else "",
        ran_without_a_trace=_field(raw, "metadata", "executionInfo", "status") == "ok",
    )


def _marks(document: Any, raw_cells: list[Any]) -> Iterator[tuple[tuple[str, str], int | None]]:
    """Only digests are kept, so that no account name or id can reach an output."""
    colab = _field(document, "metadata", "colab")
    found: list[tuple[str, Any, int | None]] = [("author", _field(colab, "authorship_tag"), None)]
    found += [("origin", _field(origin, "file_id"), None) for origin in _items(_field(colab, "provenance"))]
    for number, raw in enumerate(raw_cells, 1):
        metadata = _field(raw, "metadata")
        found += [
            ("cell-id", _field(metadata, "id") or _field(raw, "id"), number),
            ("output-id", _field(metadata, "outputId"), number),
            ("run-time", _field(metadata, "executionInfo", "timestamp"), number),
            ("account", _field(metadata, "executionInfo", "user", "userId"), None),
        ]
    for kind, value, cell in found:
        if isinstance(value, str | int) and len(str(value)) >= _SHORTEST_RANDOM_ID:
            yield (kind, hashlib.sha256(ascii(value).encode()).hexdigest()[:16]), cell
