"""Shows a finding's place: the line to mark in its cell, its link into Colab, and what its mend changes."""

import difflib
import re

from markupsafe import Markup, escape

from grader.results import Finding, Mend
from grader.views import Details

_TOKEN = re.compile(r"\w+|\s|[^\w\s]")


def line_number(finding: Finding, details: Details) -> int | None:
    """Counted from 1, within its cell."""
    source = next((cell.source for cell in details.cells or () if cell.number == finding.cell), "")
    start = 0
    if mend := finding.mend:  # The quoted line may also stand above the one that is changed.
        changed = (at for at, (old, new) in enumerate(zip(mend.old_lines, mend.new_lines, strict=False)) if old != new)
        start = source.count("\n", 0, max(0, source.find("\n".join(mend.old_lines)))) + next(changed, 0)
    lines, quoted = [line.strip() for line in source.split("\n")], finding.line.removesuffix("…")
    alike = [at for at, line in enumerate(lines) if quoted and at >= start and quoted in line]
    return min(alike, key=lambda at: lines[at] != quoted) + 1 if alike else None


def colab_link(finding: Finding, details: Details, notebook: str) -> str:
    """Empty unless both the notebook's address and the cell's id are known."""
    cell_id = next((cell.id for cell in details.cells or () if cell.number == finding.cell), "")
    if not (notebook and cell_id):
        return ""
    line = line_number(finding, details)
    return f"{notebook}#scrollTo={cell_id}" + (f"&line={line}" if line else "")


def before_and_after(mend: Mend) -> tuple[Markup, Markup]:
    """Each with the words marked in which it differs from the other. A line that is in both has no mark."""
    kept = {*mend.old_lines} & {*mend.new_lines}
    old, new = (_words(lines, kept) for lines in (mend.old_lines, mend.new_lines))
    before = after = Markup()
    for change, *span in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = escape("".join(old[span[0] : span[1]])), escape("".join(new[span[2] : span[3]]))
        before += Markup("<del>{}</del>").format(removed) if removed and change != "equal" else removed
        after += Markup("<ins>{}</ins>").format(added) if added and change != "equal" else added
    return before, after


def _words(lines: list[str], kept_whole: set[str]) -> list[str]:
    return [word for line in lines for word in (*([line] if line in kept_whole else _TOKEN.findall(line)), "\n")][:-1]
