"""`term`: several output folders as one sheet and one page."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from grader import output_names as names
from grader.errors import UsageError
from grader.gradebook.history import note_export
from grader.gradebook.term import Term, join
from grader.pipeline.classroom.locking import claim_graded
from grader.pipeline.classroom.publishing import refresh
from grader.reporting.grade_tables import as_csv, as_xlsx
from grader.reporting.term import term_page, term_rows
from grader.storage import PRIVATE, write_whole
from grader.words import Words


def write_term(folders: Sequence[Path], out: Path, lang: str | None, by: str) -> Term:
    """Write the term's sheets and page, after applying each folder's decisions.

    The language is the first folder's, unless one is given.
    """
    is_its_own = (out / names.TERM_CSV).exists()
    if (out / names.GRADEBOOK).exists() or ((out / names.OVERVIEW).exists() and not is_its_own):
        raise UsageError(f"{out} has an {names.OVERVIEW} of its own. Choose another folder with --out.")
    # A pattern such as grading/* also fits the term's own folder, the second time.
    distinct = {
        folder.resolve(): folder for folder in folders if not (is_its_own and folder.resolve() == out.resolve())
    }
    if not distinct:
        raise UsageError("Name the folders that `grade` wrote.")
    assignments = []
    for path in distinct.values():
        with claim_graded(path, may_be_read_only=True) as folder:
            assignments.append(refresh(folder, by))
            note_export(folder.book, assignments[-1].students, folder.store, is_a_sheet=False)
    term = join(column_names(list(distinct), [results.rubric for results in assignments]), assignments)
    links = [Path(os.path.relpath(path, out.resolve())).as_posix() for path in distinct]
    write_whole(out / names.TERM_CSV, as_csv(term_rows(term)), PRIVATE)
    write_whole(out / names.TERM_XLSX, as_xlsx(term_rows(term)), PRIVATE)
    write_whole(out / names.OVERVIEW, term_page(term, links, Words(lang or assignments[0].lang)), PRIVATE)
    return term


def column_names(folders: Sequence[Path], rubrics: Sequence[str]) -> list[str]:
    """The rubric's name, with as much of the folder's path as tells two assignments apart."""
    uses, around = Counter(rubrics), os.path.commonpath(folders)
    return [
        rubric if uses[rubric] == 1 else f"{rubric} ({folder.relative_to(around).as_posix()})"
        for folder, rubric in zip(folders, rubrics, strict=True)
    ]
