"""Where a notebook marks its questions: by headings, bold lines or comments such as `# 問2`."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.notebook import Cell, Notebook
from grader.text import plain

_WORDS = r"question|q|exercise|ex|problem|task|step|part|challenge|練習問題|演習問題|問題|設問|問|課題|演習|練習|第"
_NUMBER = r"(?P<number>\d{1,3}(?:[.\-_]\d{1,2})*(?:[a-h](?![a-z])|\(\d\)|\([a-h]\))?)(?!\d)"
_MARK = re.compile(
    rf"(?P<lead>[#*_\s>\-=\[【■●◆]*)(?:(?P<word>{_WORDS})[ .:#№\-]{{0,3}}{_NUMBER}|(?P<bare>\d{{1,2}})[.)](?!\d))", re.I
)
_POINTS = re.compile(r"[(\[【]\s*(?:配点:?\s*)?(\d+(?:\.\d+)?)\s*(?:points?|pts?\.?|marks?|点)\s*[)\]】]", re.I)
_HEADING = re.compile(r"\s*(#{1,6})\s")
_HTML_HEADING = re.compile(r"^\s*<h([1-6])[^<>]*>")
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>", re.I)
_BOLD, _COMMENT, _PLAIN = 7, 8, 9
"""Levels below those of Markdown's six headings."""
_A_LIST_OF_QUESTIONS = 3

Place = tuple[int, int]
"""A cell's number, and a line's number in it."""


@dataclass(frozen=True)
class Mark:
    id: str
    """`q` and its number. Empty for a heading that is no question."""
    place: Place
    level: int
    word: str = ""
    title: str = ""
    points: float | None = None


@dataclass(frozen=True)
class Section:
    """A question's mark, and all that follows up to the next."""

    mark: Mark
    end: Place

    def holds(self, cell: int, line: int) -> bool:
        return self.mark.place <= (cell, line) < self.end

    def cells(self, notebook: Notebook) -> list[Cell]:
        """Each cut to its lines in this section."""
        cells = notebook.cells[self.mark.place[0] - 1 : self.end[0]]
        parts = ((cell, [text for at, text in _lines(cell) if self.holds(cell.number, at)]) for cell in cells)
        return [replace(cell, source="\n".join(lines)) for cell, lines in parts if "".join(lines).strip()]


def questions_set_in(solution: Notebook) -> list[Section]:
    """A solution's questions all have one kind of mark. A lone one without points is only a title."""
    marks = list(_marks(solution))
    styles = Counter((mark.word, mark.level > _BOLD) for mark in {(m.id, m.word): m for m in marks if m.id}.values())
    for (word, is_faint), count in sorted(styles.items(), key=lambda pair: (not pair[0][0], pair[0][1], -pair[1])):
        own = [mark for mark in marks if mark.id and (mark.word, mark.level > _BOLD) == (word, is_faint)]
        own = [mark for mark in own if mark.level != _PLAIN or word in ("q", "question", "問", "設問")]
        has_points = any(mark.points is not None for mark in own)
        # Numbered headings such as "1. Load the data" divide a lesson, and so do comments such as "# Step 1".
        asks = any("?" in plain(mark.title) for mark in own) or (bool(word) and not (is_faint and word == "step"))
        if own and (has_points or (count > 1 and asks)):
            return _sections(list(_numbered_apart(own)), [mark for mark in marks if not mark.id], solution)
    return []


def sections_in(notebook: Notebook) -> list[Section]:
    """A student's marks, of any kind. A question may have several sections, or none."""
    marks = [mark for mark in _marks(notebook) if mark.id and (mark.word or mark.level <= _BOLD)]
    asked = [mark for mark in marks if mark.word not in ("", "step", "part")]
    marks = asked if len({mark.id for mark in asked}) > 1 else marks
    in_a_cell = Counter(cell for cell, _ in {(mark.place[0], mark.id) for mark in marks if mark.level != _COMMENT})
    marks = [mark for mark in marks if in_a_cell[mark.place[0]] < _A_LIST_OF_QUESTIONS]
    return _sections(marks, [], notebook)


def question_named(title: str) -> str:
    """Return the id of the question that a title such as `Question 6` names, or "" if it names none."""
    mark = _mark(f"## {title}", (1, 1), "markdown")
    return mark.id if mark else ""


def with_points(heading: str, points: str) -> str:
    """Return a question's heading with these points in place of those that it states."""
    return _POINTS.sub(lambda stated: stated[0].replace(stated[1], points), plain(heading))


def _numbered_apart(marks: Sequence[Mark]) -> Iterator[Mark]:
    """A question's number may stand again above its answer, and a later chapter may start from 1 again."""
    seen: Counter[str] = Counter()
    for name, repeats in itertools.groupby(marks, lambda mark: mark.id):
        seen[name] += 1
        yield replace(next(repeats), id=f"{name}_{seen[name]}" if seen[name] > 1 else name)


def _sections(marks: Sequence[Mark], others: Sequence[Mark], notebook: Notebook) -> list[Section]:
    code = [cell.number for cell in notebook.code_cells]
    ends = [*(mark.place for mark in marks[1:]), (len(notebook.cells) + 1, 0)]
    sections = []
    for mark, end in zip(marks, ends, strict=False):
        # A heading between a question and its code, such as "Hint", belongs to the question.
        answered = next(((cell, 0) for cell in code if mark.place[0] < cell < end[0]), mark.place)
        later = (one.place for one in others if one.place > answered and _ends(one, mark))
        sections.append(Section(mark, min([end, *later])))
    return sections


def _ends(heading: Mark, question: Mark) -> bool:
    is_its_answer = re.search(r"answer|solution|解答|答え|回答", heading.title, re.I)
    return heading.level <= question.level < _COMMENT and not is_its_answer


def _marks(notebook: Notebook) -> Iterator[Mark]:
    for cell in notebook.cells:
        marks = list(filter(None, (_mark(text, (cell.number, at), cell.kind) for at, text in _lines(cell))))
        is_headed = any(mark.id and mark.level < _PLAIN for mark in marks)  # Its text may then mention others.
        yield from (mark for mark in marks if mark.level < _PLAIN or not is_headed)


def _mark(written: str, place: Place, kind: str) -> Mark | None:
    line = plain(_TAG.sub("", _HTML_HEADING.sub(lambda tag: "#" * int(tag[1]) + " ", written[:300])))
    if kind == "code" and not line.startswith("#"):
        return None
    heading, found = _HEADING.match(line), _MARK.match(line)
    level = len(heading[1]) if heading else _BOLD if line.startswith(("**", "__", "【")) else _PLAIN
    level = _COMMENT if kind == "code" else level
    title = " ".join(_POINTS.sub(" ", line).strip("#*_> \t").replace("**", "").split())
    rest = line[found.end() :] if found else ""
    is_mentioned = re.match("[のでとをはに]", rest) or (found and found["word"] == "第" and not rest.startswith("問"))
    if not found or is_mentioned:
        return Mark("", place, level, title=title) if level < _BOLD or (level, place[1]) == (_BOLD, 1) else None
    number = re.sub(r"[.\-(]", "_", (found["number"] or found["bare"]).casefold()).rstrip(")")
    points = float(stated[1]) if (stated := _POINTS.search(line)) else None
    return Mark(f"q{number.lstrip('0') or 0}", place, level, (found["word"] or "").casefold(), title, points)


def _lines(cell: Cell) -> Iterator[tuple[int, str]]:
    """Numbered as in a run, where IPython drops the blank ones at the start."""
    return enumerate(re.sub(r"\A\s*\n", "", cell.source).split("\n"), 1)
