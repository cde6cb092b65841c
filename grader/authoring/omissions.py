"""Grades cut-down copies of a solution, to find what a student could leave out unnoticed."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from grader.analysis.questions.items import statements_in
from grader.analysis.questions.solution import answers_in
from grader.execution.job import Recording
from grader.notebook import Notebook, Saved
from grader.part_kinds import SHOWN_KINDS
from grader.pipeline.notebook.answer_key import WRITTEN_FILES, work_of
from grader.pipeline.notebook.assess import Assessment, assess
from grader.pipeline.notebook.running import Runner
from grader.rubric.loading import Rubric
from grader.text import one_line

_MOST_COPIES = 30


def omissions(solution: Assessment, files: Mapping[str, bytes], rubric: Rubric, runner: Runner) -> Iterator[str]:
    """Each copy lacks one statement that shows, draws or writes something."""
    notebook = solution.run.notebook
    surveyor = replace(runner, recording=Recording(answers=True, files=WRITTEN_FILES))
    answers = answers_in(work_of(notebook, surveyor.plainly(notebook, files)))
    places = {(one.cell, one.position): one.line for one in answers if one.kind in (*SHOWN_KINDS, "plot", "file")}
    places = {place: line for place, line in places.items() if line}
    copies = {place: copy for place in places if (copy := _without(notebook, *place))}
    tried = list(copies)[-_MOST_COPIES:]
    with ThreadPoolExecutor(runner.executor.parallelism) as pool:
        scores = list(pool.map(lambda place: assess(copies[place], files, rubric, runner).tally.earned, tried))
    unnoticed = [place for place, score in zip(tried, scores, strict=True) if score >= solution.tally.earned]
    if tried:
        among = f" (the last of {len(copies)})" if len(tried) < len(copies) else ""
        costly = f"{len(tried) - len(unnoticed)} of its {len(tried)} results{among}"
        yield f"Leaving one out costs points for {costly}." + " These could be left out unnoticed:" * bool(unnoticed)
    yield from (f"  - cell {place[0]}: {one_line(places[place])}" for place in unnoticed)


def _without(notebook: Notebook, number: int, position: int) -> Notebook | None:
    cell = notebook.cell(number)
    lines = cell.source.lstrip("\n").split("\n")
    for statement in statements_in(cell.source):
        if statement.lineno <= position <= (end := statement.end_lineno or 0):
            source = "\n".join([*lines[: statement.lineno - 1], "pass", *lines[end:]])
            cut = replace(cell, source=source, saved=Saved(cell.saved.count, has_output=cell.saved.has_output))
            return replace(notebook, cells=[cut if one is cell else one for one in notebook.cells])
    return None
