"""A notebook as it was handed in, reduced to what grading needs."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_SELF_CHECK = re.compile(r"\bgrader\s*\.\s*check\s*\(|\bfrom\s+grader\s+import\b|^[ \t]*!.*\bgrader\s+check\b", re.M)
_UPLOADED = re.compile(r"^Saving .+ to (.+)$", re.M)
_DOWNLOADED = re.compile(r"^To: (.+)$", re.M)


class CellOutput(NamedTuple):
    cell: int
    kind: str
    data: Mapping[str, str]
    """Its content by media type."""


@dataclass(frozen=True)
class Saved:
    """What a code cell showed when the student last ran it."""

    count: int | None = None
    text: str = ""
    has_output: bool = False
    has_picture: bool = False
    failed: bool = False
    # Fields without a repr stay out of `Notebook.digest`, which stored decisions rely on.
    stdout: str = field(default="", repr=False)
    error: str = field(default="", repr=False)
    """The name of the exception that the cell failed with."""
    ran_without_a_trace: bool = field(default=False, repr=False)
    """It has no count and no output, but its metadata or the cells around it show that it ran."""

    @property
    def ran_cleanly(self) -> bool:
        return (self.shows_a_run or self.ran_without_a_trace) and not self.failed

    @property
    def shows_a_run(self) -> bool:
        return self.count is not None or self.has_output


@dataclass(frozen=True)
class Cell:
    number: int
    kind: Literal["code", "markdown", "raw"]
    source: str
    saved: Saved = Saved()
    pictures: dict[str, str] = field(default_factory=dict, repr=False)
    """Those pasted into a text cell: data URLs by name."""
    id: str = field(default="", repr=False)
    """By which Colab finds it."""
    line_break: str = field(default="\n", repr=False)
    """The one in the file. The source always has a line feed."""

    @property
    def is_self_check(self) -> bool:
        return bool(_SELF_CHECK.search(self.source))


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    marks: dict[tuple[str, str], int | None] = field(default_factory=dict)
    """Kind and digest of each piece of Colab metadata that a copy would inherit, with the cell that holds it."""
    saved_outputs: list[CellOutput] = field(default_factory=list, repr=False)
    """For showing. Grading needs only `Cell.saved`."""

    @property
    def digest(self) -> str:
        """Changes with the cells and their saved outputs, but not with how the file was written."""
        return hashlib.sha256(ascii(self.cells).encode()).hexdigest()[:12]

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code" and cell.source.strip()]

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.code_cells)

    @property
    def uploads(self) -> dict[int, list[str]]:
        return {cell.number: names for cell in self.code_cells if (names := _UPLOADED.findall(cell.saved.text))}

    @property
    def downloads(self) -> dict[int, list[str]]:
        return {cell.number: names for cell in self.code_cells if (names := _DOWNLOADED.findall(cell.saved.text))}

    @property
    def finished_cells(self) -> set[int]:
        """Those that got to their end when they were saved, going by an output of their own or further down."""
        clean = [cell for cell in self.code_cells if cell.saved.ran_cleanly]
        last_output = max((cell.number for cell in self.code_cells if cell.saved.has_output), default=0)
        return {cell.number for cell in clean if cell.number <= last_output}

    def cell(self, number: int) -> Cell:
        return self.cells[number - 1]

    def in_saved_order(self) -> list[Cell]:
        """The code cells as their execution counts order them. A cell without one follows the cell above it."""
        counts, count = {}, 0
        for cell in self.code_cells:
            counts[cell.number] = count = cell.saved.count or count
        return sorted(self.code_cells, key=lambda cell: counts[cell.number])
