"""A change to one cell's source, and the before and after in which it is offered."""

from dataclasses import dataclass
from typing import NamedTuple

_MOST_LINES_APART = 5
_LONGEST_QUOTE, _CONTEXT = 240, 40


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


class Quote(NamedTuple):
    """Replacing the first `old` in the cell with `new` makes the edit."""

    cell: int
    old: str
    new: str

    @property
    def first_line(self) -> str:
        """The first that it changes. Where it only adds a line, the one beside that."""
        old, new = self.old.split("\n"), self.new.split("\n")
        return next((line for line in old if line not in new), old[-1]).strip()


@dataclass(frozen=True)
class Edit:
    replacements: tuple[tuple[int, Replacement], ...] = ()
    """Each with its cell."""

    def __add__(self, other: "Edit") -> "Edit":
        return Edit(tuple(sorted({*self.replacements, *other.replacements})))

    @property
    def cell(self) -> int | None:
        """None unless it changes exactly one."""
        cells = {cell for cell, _ in self.replacements}
        return cells.pop() if len(cells) == 1 else None

    def quoted(self, source: str) -> Quote | None:
        """As whole lines, unless those are long. None for an edit that changes nothing, or is spread too widely."""
        parts = [part for _, part in self.replacements]
        first, last = parts[0].start, max(part.end for part in parts)
        if self.cell is None or source.count("\n", first, last) > _MOST_LINES_APART:
            return None
        start, end = source.rfind("\n", 0, first) + 1, (source + "\n").index("\n", last)
        if end - start > _LONGEST_QUOTE:
            start, end = max(start, first - _CONTEXT), min(end, last + _CONTEXT)
        while source.find(source[start:end]) < start:  # The same text stands further up too.
            start = source.rfind("\n", 0, start - 1) + 1
        new, position = "", start
        for part in parts:
            new, position = new + source[position : part.start] + part.text, part.end
        new += source[position:end]
        return None if new == source[start:end] else Quote(self.cell, source[start:end], new)


def together(edits: list[Edit]) -> Edit:
    return sum(edits, Edit())
