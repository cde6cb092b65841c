"""What the student's own run showed for a value of the rerun. Unseeded work gives other values every time."""

from collections import defaultdict
from functools import cached_property

from grader.analysis.reported.confusion import Value
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.reader import printed_texts
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Evidence
from grader.notebook import Notebook


class SavedValues:
    def __init__(self, evidence: Evidence, notebook: Notebook) -> None:
        self._evidence, self._notebook = evidence, notebook
        self._numbers: dict[int, tuple[list[Number], list[Number]]] = {}

    @cached_property
    def _printed(self) -> dict[int, list[str]]:
        printed = defaultdict(list)
        for cell, _, text in printed_texts(self._evidence):
            printed[cell].append(text)
        return dict(sorted(printed.items()))

    def numbers_of(self, cell: int) -> tuple[list[Number], list[Number]]:
        """In the rerun, and as the cell was saved. Outputs can be long, so only the cells asked for are read."""
        if cell not in self._numbers:
            now, saved = "\n".join(self._printed.get(cell, ())), normalised(self._notebook.cell(cell).saved.text)
            self._numbers[cell] = numbers_in(now), numbers_in(saved)
        return self._numbers[cell]

    def in_place_of(self, value: Value, cell: int) -> str | None:
        """None unless the saved output shows another value. Empty where it cannot be told which of its numbers."""
        counts = [count for row in value for count in row] if isinstance(value, list) else []
        for now, saved in (self.numbers_of(number) for number in self._printed if number >= cell):
            if isinstance(value, list):
                values = [number.value for number in now]
                starts = [at for at in range(len(now)) if values[at : at + len(counts)] == counts]
            else:
                starts = [at for at, number in enumerate(now) if not number.is_whole and number.could_be(value)]
            if not starts:
                continue
            place = slice(starts[0], starts[0] + (len(counts) or 1))
            if len(now) != len(saved):
                return None if not saved or set(now[place]) <= set(saved) else ""
            if now[place] == saved[place] or (not counts and saved[place][0].could_be(now[place][0].value)):
                return None
            texts, side = [number.text for number in saved[place]], round(len(counts) ** 0.5)
            rows = (f"[{', '.join(texts[start : start + side])}]" for start in range(0, len(texts), side or 1))
            return f"[{', '.join(rows)}]" if counts else texts[0]
        return None
