"""Finds the assignment's values in the notebook's code, where the student typed them in."""

import re
from collections import Counter
from collections.abc import Sequence

from grader.analysis.datasets.dataset import MOST, Attribute, Dataset, Ints
from grader.analysis.datasets.matching import Match
from grader.notebook import Notebook
from grader.text import number_text

_NUMBER = re.compile(r"(?<![\w.])\d{1,12}(?:\.\d+)?")
_BEFORE_THE_CLUE = 50
_ROWS_SAMPLED = 200


def typed_numbers(code: str) -> Counter[str]:
    return Counter(number_text(float(number)) for number in _NUMBER.findall(code))


def _values(attribute: Attribute, rows: Ints | slice = slice(None)) -> Counter[str]:
    return Counter(number_text(abs(value)) for value in attribute.values[rows] if value == value)


def _telling_attribute(dataset: Dataset) -> Attribute | None:
    """The one whose values are the least likely to stand in code by chance."""
    continuous = (known for known in dataset.attributes if not known.is_discrete and known.role != "identifier")
    return max(continuous, key=lambda known: sum(map(len, _values(known, slice(_ROWS_SAMPLED)))), default=None)


def cell_that_types(data: Match, notebook: Notebook, last_cell: int) -> int | None:
    """The last cell, up to that one, whose code holds the values of the model's rows."""
    if len(data.rows) > len(notebook.code) or not (attribute := _telling_attribute(data.dataset)):
        return None
    wanted = _values(attribute, data.rows)
    for cell in reversed(notebook.code_cells):
        if cell.number <= last_cell and (wanted & typed_numbers(cell.source)).total() > MOST * wanted.total():
            return cell.number
    return None


def rows_never_typed(data: Match, notebook: Notebook) -> list[int]:
    """Of a table that is typed in, the rows that the model lacks and that stand nowhere in the code."""
    if not cell_that_types(data, notebook, len(notebook.cells)) or not (attribute := _telling_attribute(data.dataset)):
        return []
    code = "\n".join(line.partition("#")[0] for line in notebook.code.splitlines())
    typed, used = typed_numbers(code), set(data.rows.tolist())
    # A value that is typed twice or rounded belongs to a row that is there.
    if not _values(attribute, data.rows).keys() <= typed.keys():
        return []
    lacking = _values(attribute) - typed
    unused = (row for row in range(data.dataset.size) if row not in used)
    return [row for row in unused if number_text(abs(attribute.values[row])) in lacking]


def line_holding(source: str, clues: Sequence[str]) -> str:
    """The first line with one of them, from shortly before it."""
    for line in (line.strip() for line in source.splitlines() if not line.lstrip().startswith("#")):
        for clue in clues:
            if found := re.search(rf"(?<![\d.]){re.escape(clue)}(?:\.0+)?(?![\d.])", line):
                start = found.start() - _BEFORE_THE_CLUE
                return f"…{line[start:]}" if start > _BEFORE_THE_CLUE // 2 else line
    return ""
