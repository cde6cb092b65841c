"""How the pages refer to a student, also while names are hidden."""

import re
from collections.abc import Callable
from functools import lru_cache

from grader.gradebook.standing import Standing
from grader.results import Result
from grader.storage import fingerprint
from grader.text import PASTED_PICTURE
from grader.views import Details, ShownCell, ShownOutput

_MASK = "■■■"
_SHORTEST_ID = 4
"""The length of the shortest id to hide. A shorter one would hide numbers that have nothing to do with the student."""
_SHORTEST_NAME_PART = 2
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}


def handle_of(standing: Standing, former_id: str = "") -> str:
    """Return the student's handle for URLs. It is URL-safe, shows no id, and differs between assignments."""
    return _handle(standing.assignment.name, former_id or standing.student.identity.student)


def alias_of(standing: Standing) -> str:
    return f"#{handle_of(standing)[:6]}"


def masking(*standings: Standing) -> Callable[[str], str]:
    """A function that hides these students' names and ids in a text, as far as the gradebook spells them."""
    people = [standing.student.identity for standing in standings]
    people += [hand_in.sender for one in standings for hand_in in one.book.hand_ins_of(one.student)]
    ids = {known for person in people for known in (person.student, *person.ids.values()) if len(known) >= _SHORTEST_ID}
    ids |= {login for known in ids if len(login := known.partition("@")[0]) >= _SHORTEST_ID}
    names = [person.name.replace(",", " ").replace("_", " ").split() for person in people]
    spellings = [[known] for known in ids] + [[known.translate(_FULL_WIDTH)] for known in ids]
    spellings += [order for parts in names if parts for order in (parts, parts[::-1])]
    spellings += [[part] for parts in names for part in parts if len(part) >= _SHORTEST_NAME_PART]
    longest_first = sorted(spellings, key=lambda parts: -len("".join(parts)))
    pattern = re.compile("|".join([f"({PASTED_PICTURE.pattern})", *map(_as_a_pattern, longest_first)]), re.IGNORECASE)
    return lambda text: pattern.sub(lambda found: found[1] or _MASK, text)


def masked_cell(cell: ShownCell, mask: Callable[[str], str]) -> ShownCell:
    def masked(outputs: list[ShownOutput]) -> list[ShownOutput]:
        return [
            output if output.mime.startswith("image/") else output.model_copy(update={"content": mask(output.content)})
            for output in outputs
        ]

    changes = {"source": mask(cell.source), "outputs": masked(cell.outputs), "saved": masked(cell.saved)}
    return cell.model_copy(update=changes)


def masked_report(standing: Standing, mask: Callable[[str], str]) -> tuple[Result, Details]:
    result, details = standing.result.model_copy(deep=True), standing.details
    result.student, result.name, result.comment = alias_of(standing), "", mask(result.comment)
    result.submission.file = mask(result.submission.file or "")
    for attempt in result.attempts:
        attempt.file = mask(attempt.file)
    for finding in result.findings:
        finding.message, finding.hint, finding.line = mask(finding.message), mask(finding.hint), mask(finding.line)
        finding.heading = mask(finding.heading)
        if mend := finding.mend:
            mend.old, mend.new = mask(mend.old), mask(mend.new)
    cells = details.cells and [masked_cell(cell, mask) for cell in details.cells]
    return result, details.model_copy(update={"cells": cells, "imported_html": mask(details.imported_html)})


def _as_a_pattern(parts: list[str]) -> str:
    """Return a regular expression for the parts of a name, with or without spaces between them.

    Latin letters must make a whole word, but Japanese has no gaps between words.
    """
    pattern = r"[\s,_]*".join(map(re.escape, parts))
    return f"(?<![a-z]){pattern}(?![a-z])" if "".join(parts).isascii() else pattern


@lru_cache(maxsize=2**15)
def _handle(assignment: str, student: str) -> str:
    return fingerprint([assignment, student])
