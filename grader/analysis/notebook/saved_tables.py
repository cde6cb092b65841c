"""What the saved outputs show of the tables that a notebook read, beside the offered files and a rerun."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from grader.analysis.datasets.dataset import words
from grader.analysis.notebook.previews import Preview, previews_in
from grader.evidence import Evidence
from grader.execution.filenames import MAY_BE_TABLES, extension
from grader.intake.tables import rows_of
from grader.notebook import Cell, Notebook

_OUTPUTS_SEARCHED = 3
"""A table is looked at soon after it is read."""
_SHARE_OF_NAMES, _FEWEST_NAMES, _TELLING_LETTERS = 0.7, 3, 12
_NAMES_OF_A_CUT_TABLE = 12
"""pandas prints at most 20 columns."""


@dataclass(frozen=True)
class SavedTables:
    notebook: Notebook
    files: Mapping[str, bytes]

    @cached_property
    def _saved(self) -> list[Preview]:
        return [preview for preview in previews_in(self.notebook.saved_outputs) if len(preview.names) > 1]

    def _saved_from(self, cell: int) -> list[Preview]:
        return [preview for preview in self._saved if preview.cell >= cell][:_OUTPUTS_SEARCHED]

    def preview_of(self, given: str, cell: int) -> Preview | None:
        previews = self._saved_from(cell) if extension(given) in MAY_BE_TABLES else []
        return next((preview for preview in previews if preview.is_of(rows_of(self.files[given]))), None)

    def likeness(self, evidence: Evidence) -> tuple[int, int]:
        """Greater for a run with fewer failures, and then with more cells that show what they showed when saved."""
        shown = {cell.number: words(cell.saved.text).split() for cell in self.notebook.code_cells if cell.saved.text}
        same = sum(sorted(words(_text_of(evidence, cell)).split()) == sorted(saved) for cell, saved in shown.items())
        tables = list(previews_in(evidence.outputs))
        same += sum(any(one.cell == saved.cell and saved.agrees_with(one) for one in tables) for saved in self._saved)
        return -len(evidence.failures), same

    def agrees(self, given: str, cell: int, evidence: Evidence) -> bool | None:
        """Whether the run shows the file that this cell read as the saved notebook does. None if unknown."""

        def rerun(saved: Preview) -> list[Preview]:
            return list(previews_in(output for output in evidence.outputs if output.cell == saved.cell))

        if any(any(map(first.agrees_with, rerun(first))) for first in self._saved_from(cell)[:1]):
            return True
        if preview := self.preview_of(given, cell):
            could_not_be_read = any(failure.cell == cell and failure.call for failure in evidence.failures)
            if (shown_now := rerun(preview)) or could_not_be_read:
                return any(map(preview.agrees_with, shown_now))
        for shown in self._cells_with_text_from(cell):
            printed = _text_of(evidence, shown.number)
            if _words_in(printed) == _words_in(shown.saved.text) and self._names_shown(given, printed):
                return True
        return None

    def table_shown(self, tables: list[str], cell: int) -> str | None:
        """The one whose rows the saved outputs show first. Failing that, the one whose columns they name."""
        for preview in self._saved_from(cell):
            if shown := [given for given in tables if preview.is_of(rows_of(self.files[given]))]:
                return shown[0]
        text = " ".join(shown.saved.text for shown in self._cells_with_text_from(cell))
        counts = {given: count for given in tables if (count := self._names_shown(given, text))}
        return max(counts, key=counts.__getitem__, default=None)

    def _cells_with_text_from(self, cell: int) -> list[Cell]:
        return [own for own in self.notebook.code_cells if own.number >= cell and own.saved.text][:_OUTPUTS_SEARCHED]

    def _names_shown(self, given: str, text: str) -> int:
        """How many of the table's columns the text names. 0 unless those are most of them."""
        header = rows_of(self.files[given])[:1] if extension(given) in MAY_BE_TABLES else ()
        names, text = [name for row in header for name in row if name], words(text)
        count = sum(words(name) in text for name in names)
        fewest = 2 if len("".join(names)) > _TELLING_LETTERS else _FEWEST_NAMES
        return count if count >= max(fewest, min(_SHARE_OF_NAMES * len(names), _NAMES_OF_A_CUT_TABLE)) else 0


def _text_of(evidence: Evidence, cell: int) -> str:
    return " ".join(output.data.get("text/plain", "") for output in evidence.outputs if output.cell == cell)


def _words_in(text: str) -> set[str]:
    return {word for word in words(text).split() if not word.isdigit()}
