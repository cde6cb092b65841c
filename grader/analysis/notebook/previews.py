"""The rows of a table that a cell shows, as `df.head()` does, and which columns of a file they are."""

import csv
import html
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from grader.evidence import Output
from grader.intake.tables import Row, Rows
from grader.notebook import CellOutput
from grader.text import as_number, squeezed

_TABLE = re.compile(r'<table[^<>]*class="dataframe"[^<>]*>(.*?)</table>', re.S)
_CELL = re.compile(r"<t[dh](?: [^<>]*)?>([^<]*)")
_LONGEST_HTML = 200_000
_CUT = "..."
_GAPS = ("", "nan", "na", "none", "<na>", "?")
_FEWEST_TELLING_VALUES = 3
_Rebuilt = Callable[[int, Row], str]  # A column's cell, from a row's number and the file's row.


@dataclass(frozen=True)
class Preview:
    cell: int
    names: list[str]
    rows: dict[int, list[str]]
    """By their index."""

    def agrees_with(self, other: "Preview") -> bool:
        """Only the rows that both show are compared, since `sample` shows others each time."""
        pairs = (zip(self.rows[row], other.rows[row], strict=False) for row in self.rows.keys() & other.rows.keys())
        if _CUT in self.names or _CUT in other.names:
            return (self.names[0], self.names[-1]) == (other.names[0], other.names[-1])
        # 130 and 130.0 differ too: a column is shown with decimals only if it holds nothing but numbers.
        alike = (_is_shown_as(one, two) and ("." in one) == ("." in two) for one, two in itertools.chain(*pairs))
        return self.names == other.names and all(alike)

    def is_of(self, table: Rows) -> bool:
        """Whether most of its columns hold that table's values, under any names."""
        found = [at for at in range(len(self.names)) if self._sources(at, table)]
        shown = (self._column(at) for at in found if self._first_number(at) is None)
        is_telling = any(len(set(values)) >= _FEWEST_TELLING_VALUES for values in shown)
        return is_telling and 2 * len(found) >= max(len(self.names), 3)

    def whole_table(self, table: Rows) -> str | None:
        """As CSV: all of that table's rows, with this one's columns. None if it has nothing for one of them."""
        columns: list[_Rebuilt] = []
        taken: set[int] = set()
        for at, name in enumerate(self.names):
            sources = self._sources(at, table)
            named = [source for source, own_name in enumerate(table[0]) if squeezed(own_name) == squeezed(name)]
            # A few rows fit several columns, such as any two of zeros.
            likeliest = [*(one for one in named if one in sources), *(one for one in sources if one not in taken)]
            if likeliest:
                taken.add(likeliest[0])
                columns.append(_spelled_like(self._column(at), likeliest[0], *sources[likeliest[0]]))
            elif (first := self._first_number(at)) is not None:
                columns.append(partial(lambda first, number, _: str(first + number), first))
            elif named:  # It is coded another way, which does no harm if the notebook leaves it out.
                columns.append(_spelled_like([""], named[0], "", ""))
            else:
                return None
        text, rows = io.StringIO(), enumerate(itertools.islice(table, 1, None))
        csv.writer(text).writerows(itertools.chain([self.names], ([one(*row) for one in columns] for row in rows)))
        return text.getvalue()

    def _column(self, at: int) -> list[str]:
        return [row[at] for row in self.rows.values()]

    def _first_number(self, at: int) -> int | None:
        """For a column that only numbers the rows."""
        starts = {int(row[at]) - index if row[at].isdecimal() else None for index, row in self.rows.items()}
        return starts.pop() if len(starts) == 1 and len(self.rows) > 1 else None

    def _sources(self, at: int, table: Rows) -> dict[int, tuple[str, str]]:
        """The table's columns that hold this one's values, each with the prefix to add and the one to remove."""
        if max(self.rows) >= len(table) - 1:
            return {}
        found, shown = {}, self._column(at)
        for source in range(len(table[0])):
            values = [table[row + 1][source] for row in self.rows]
            added, removed = _prefixes(shown[0], values[0])
            if all(
                _is_shown_as(one, added + value.removeprefix(removed)) for one, value in zip(shown, values, strict=True)
            ):
                found[source] = added, removed
        return found


def previews_in(outputs: Iterable[CellOutput | Output]) -> Iterator[Preview]:
    """Those with plain row numbers, which `describe` and a group's summary do not have."""
    for output in outputs:
        if table := _TABLE.search(output.data.get("text/html", "")[:_LONGEST_HTML]):
            header, *body = ([html.unescape(cell) for cell in _CELL.findall(row)] for row in table[1].split("</tr>"))
            rows = {int(row[0]): row[1:] for row in body if len(row) == len(header) > 1 and row[0].isdecimal()}
            if rows:
                yield Preview(output.cell, header[1:], rows)


def _is_shown_as(shown: str, value: str) -> bool:
    shown, value = (" ".join(text.split()).replace("True", "1").replace("False", "0") for text in (shown, value))
    if (number := as_number(shown)) is not None and (exact := as_number(value)) is not None:
        decimals = len(shown.partition(".")[2])
        return abs(number - exact) <= (0.5 * 10**-decimals if decimals > 1 else 0) + 1e-6 * abs(exact)
    is_cut_short = shown.endswith(_CUT) and shown != _CUT and value.startswith(shown.removesuffix(_CUT))
    return shown == value or is_cut_short or (shown.casefold() in _GAPS and value.casefold() in _GAPS)


def _prefixes(shown: str, value: str) -> tuple[str, str]:
    """What to add and what to remove, where one copy writes "Iris-setosa" for another's "setosa"."""
    longer, shorter = sorted((shown, value), key=len, reverse=True)
    prefix = longer.removesuffix(shorter) if shorter.isalpha() and longer.endswith(shorter) else ""
    if not prefix or prefix[-1].isalnum():
        return "", ""
    return (prefix, "") if longer is shown else ("", prefix)


def _spelled_like(shown: list[str], source: int, added: str, removed: str) -> _Rebuilt:
    """pandas shows decimals only in a column of numbers, so that copy has gaps where this one has a mark like "?"."""
    if not all("." in text and as_number(text) is not None for text in shown):
        return lambda _, row: added + row[source].removeprefix(removed)
    return lambda _, row: "" if (number := as_number(row[source])) is None else str(number)
