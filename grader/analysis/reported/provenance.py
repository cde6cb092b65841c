"""Finds the statement that printed a figure, and so where the figure came from."""

import ast
import contextlib
import re
from collections.abc import Iterator

from grader.analysis.notebook.calls import comparable_code
from grader.analysis.reported.code_tracing import NOTHING, Pieces, Source, Tracer, union
from grader.analysis.reported.printed_text import Printed, figures_in, has_a_label, names_a_matrix, normalised
from grader.execution.newer_syntax import parse
from grader.notebook import Cell

_NOT_PYTHON = re.compile(r"^([ \t]*)[!%].*$", re.M)


class Provenance:
    def __init__(self, cells_as_run: list[Cell]) -> None:
        tracer = Tracer()
        self._lines: dict[int, list[Pieces]] = {}
        for cell in cells_as_run:
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                module: ast.Module = parse(_NOT_PYTHON.sub(r"\1pass", cell.source).strip())
                self._lines[cell.number] = [
                    line for pieces in tracer.follow_cell(module.body) for line in _lines_of(pieces)
                ]

    def of(self, cell: int, printed: Printed) -> list[Source]:
        """A source for each statement that could have printed the figure. Empty where none is found."""
        lines, label = self._lines.get(cell, []), _squeezed(printed.label)
        if printed.matrix:
            return [_of_matrix(lines)]
        fitting = [at for at, line in enumerate(lines) if _could_print(line, _squeezed(printed.line))]
        labelled = [at for at in fitting if any(label in words for words in _words(lines[at]))]
        if not labelled:  # The label is a value itself, as in a table or a loop over names.
            return [source for at in fitting for source in _values(lines[at]) if source.predictions]
        most_words = max(len("".join(_words(lines[at]))) for at in labelled)
        closest = (at for at in labelled if len("".join(_words(lines[at]))) == most_words)
        return [_after_label(label, lines[at], lines[at + 1] if at + 1 < len(lines) else []) for at in closest]

    def tables_behind(self, cell: int, printed_line: str) -> set[str]:
        """The code for the rows of each prediction that went into a printed line."""
        fitting = [line for line in self._lines.get(cell, []) if _could_print(line, _squeezed(printed_line))]
        most_words = max((len("".join(_words(line))) for line in fitting), default=0)
        closest = (line for line in fitting if len("".join(_words(line))) == most_words)
        sources = [source for line in closest for source in _values(line)]
        if sum(bool(source.predictions) for source in sources) < len(figures_in(printed_line)) and any(
            source.data and not source.predictions for source in sources
        ):
            return set()  # A figure on the line comes from something that is not followed.
        return {comparable_code(rows) for source in sources for _, rows in source.predictions}


def _squeezed(text: str) -> str:
    return "".join(normalised(text).split())


def _words(line: Pieces) -> list[str]:
    return [piece for piece in line if isinstance(piece, str)]


def _lines_of(pieces: Pieces) -> Iterator[Pieces]:
    line: Pieces = []
    for piece in pieces:
        if isinstance(piece, Source):
            line.append(piece)
            continue
        for number, words in enumerate(piece.split("\n")):
            if number and line:
                yield line
                line = []
            line += filter(None, [_squeezed(words).replace("%%", "%")])
    if line:
        yield line


def _could_print(line: Pieces, printed: str) -> bool:
    position = 0
    for words in _words(line):
        position = printed.find(words, position)
        if position < 0:
            return False
        position += len(words)
    return True


def _values(line: Pieces) -> list[Source]:
    return [piece for piece in line if isinstance(piece, Source)]


def _of_matrix(lines: list[Pieces]) -> Source:
    """The values beside the name of a matrix or of its counts. Where a name stands alone, those of the next line."""
    values = []
    for line, next_line in zip(lines, [*lines[1:], []], strict=False):
        if any(map(names_a_matrix, _words(line))):
            values += _values(line) or _values(next_line)
    return union(values)


def _after_label(label: str, line: Pieces, next_line: Pieces) -> Source:
    """The values up to the next label. Where the label stands alone, those of the next line."""
    start = next(at for at, piece in enumerate(line) if isinstance(piece, str) and label in piece)
    values: list[Source] = []
    for piece in line[start + 1 :]:
        if isinstance(piece, Source):
            values.append(piece)
        elif values and has_a_label(piece):
            break
    if values:
        return union(values)
    words = "".join(_words(line[start:])).partition(label)[2]
    return NOTHING if re.search(r"\d", words) else union(_values(next_line))
