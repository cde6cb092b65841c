"""The solution's answer to each part of a rubric. It is read off a run, so it follows the data and the libraries."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.analysis.questions.files import as_a_label
from grader.analysis.questions.parts import AnswerKey, AskedPart, Expected, Truth
from grader.analysis.questions.solution import answers_in
from grader.analysis.questions.work import Work
from grader.errors import Message, UnreadableError, UsageError, with_text
from grader.evidence import Evidence
from grader.execution.executors import Executor
from grader.execution.job import LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS, Limits, Recording, Sample
from grader.intake.notebook_file import read_notebook
from grader.intake.tables import read_table
from grader.notebook import Notebook
from grader.part_kinds import SHOWN_KINDS
from grader.pipeline.notebook.running import Runner
from grader.questions import questions_set_in
from grader.rubric.loading import Rubric
from grader.rubric.schema import PartTable
from grader.text import Text, squeezed
from grader.words import worded

SOLUTION_LIMITS = Limits(LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS)
"""A solution is trusted to finish, with or without saved outputs."""
KEY_FILE, KEY = "answers.json", TypeAdapter(AnswerKey)
"""A student's kit holds this, without the answers, instead of the solution."""
WRITTEN_FILES = ["*.csv"]
_BY_NAME = ("function", "file")


def solution_paths(rubric: Rubric) -> list[Path]:
    location = rubric.file.references
    if location is None or location.suffix == ".json":
        return []
    return sorted(location.glob("*.ipynb")) if location.is_dir() else [location]


def read_solution(path: Path, rubric: Rubric) -> Notebook:
    try:
        return read_notebook(path)
    except UnreadableError as error:
        raise unusable_solution(path, error, f"{rubric.path}: references: ") from None


def unusable_solution(path: Path, error: UnreadableError, where: str = "") -> UsageError:
    text = f"{where}{path} is not a usable notebook ({error.reason})."
    reason = worded(f"unreadable--{error.reason}", detail=error.detail)
    return UsageError(Message(text, "solution-unreadable", file=path, reason=reason))


def solution_limits(rubric: Rubric) -> Limits:
    """Limits that are tightened for students must not break the solutions."""
    usual = dataclasses.asdict(SOLUTION_LIMITS)
    wider: dict[str, Any] = {name: max(usual[name], getattr(rubric.file.limits, name) or 0) for name in usual}
    return Limits(**wider)


def runner_for(rubric: Rubric, key: AnswerKey | None, executor: Executor, limits: Limits) -> Runner:
    wanted = rubric.file.feedback.submission_file
    recording = Recording(files=[wanted.name.casefold()] if wanted else [])
    if key:
        expected = [part.expected for part in key.parts]
        calls = {one.name: [call.arguments for call in one.calls] for one in expected if one.calls}
        recording = _recording([one.kind for one in expected], calls, recording.files)
    return Runner(executor, limits, rubric.task, recording=recording, key=key)


def _recording(kinds: Sequence[str], functions: dict[str, list[str]], files: list[str]) -> Recording:
    return Recording(True, "variable" in kinds, functions, files or WRITTEN_FILES * ("file" in kinds))


def work_of(solution: Notebook, evidence: Evidence) -> Work:
    loads_data = bool(evidence.reads) or any(frame.origin == "loader" for frame in evidence.frames)
    return Work(solution, evidence, questions_set_in(solution), counts_own_tables=not loads_data)


def load_key(rubric: Rubric, files: Mapping[str, bytes], executor: Executor) -> AnswerKey | None:
    """None for a rubric without parts. Raises UsageError where the solution does not give a part."""
    tables, location = rubric.file.parts, rubric.file.references
    if not tables or location is None:
        return None
    if location.suffix == ".json":
        return KEY.validate_json(location.with_name(KEY_FILE).read_bytes())
    if not (solutions := [read_solution(path, rubric) for path in solution_paths(rubric)]):
        raise UsageError(Message(f"{rubric.path}: references: {location} holds no notebook.", "solution-missing"))
    solution = max(solutions, key=lambda one: sum(part.line in one.code for _, part in tables))
    functions: dict[str, list[str]] = {part.name: [] for _, part in tables if part.kind == "function"}
    runner = Runner(
        executor, solution_limits(rubric), None, recording=_recording([part.kind for _, part in tables], functions, [])
    )
    work = work_of(solution, runner.plainly(solution, files))
    samples = {Sample(part.sample.rows, part.sample.seed) for _, part in tables if part.sample}
    answers = {
        sample: answers_in(replace(work, evidence=runner.plainly(solution, files, sample))) for sample in samples
    }
    return AnswerKey(list(_parts(rubric, work, answers)), work.counts_own_tables)


def _parts(rubric: Rubric, work: Work, on_samples: Mapping[Sample, list[Expected]]) -> Iterable[AskedPart]:
    answers = answers_in(work)
    for name, table in rubric.file.parts:
        criterion, where = rubric.file.criteria[name], f"{rubric.path}: criteria.{name}.parts"
        in_its_question = [one for one in answers if work.question_at(one.cell, one.position) == name]
        expected = answer_for(table, in_its_question) or answer_for(table, answers)
        if expected is None:
            raise UsageError(_no_answer(table, criterion.title, where, work.evidence))
        sample = Sample(table.sample.rows, table.sample.seed) if table.sample else None
        resampled = (
            answer_for(table, [one for one in on_samples[sample] if one.cell == expected.cell]) if sample else None
        )
        if table.value or (resampled and (resampled.values, resampled.words) == (expected.values, expected.words)):
            resampled = None
        yield AskedPart(
            name, table.weight / sum(part.weight for part in criterion.parts), _with_its_value(expected, table),
            frozenset(criterion.free), table.tolerance, table.colours, table.floor, _truth(table, expected, where),
            sample, resampled, table.picks, table.scored, table.by_chance, table.working, table.either,
        )  # fmt: skip


def _no_answer(table: PartTable, criterion: Text, where: str, evidence: Evidence) -> Message:
    line = table.line or table.name
    text = (
        f"{where}: the solution gives no {table.kind} at `{line}`. If you changed it, "
        "copy its new line into this part, or run `grader new` again."
    )
    for failure in evidence.failures:
        cell, error = str(failure.cell), f"{failure.name} {failure.message}"
        text += f" Its cell {cell} fails: {error}"
        return Message(text, "solution-fails-now", criterion=criterion, cell=cell, error=error)
    return Message(text, "solution-no-answer", criterion=criterion, line=line)


def answer_for(table: PartTable, answers: Sequence[Expected]) -> Expected | None:
    """By its line, so that cells may be added to the solution. Of several such lines, the one nearest to its cell."""
    kinds = SHOWN_KINDS if table.kind in SHOWN_KINDS else (table.kind,)
    alike = [
        one
        for one in answers
        if one.kind in kinds
        and table.name in ("", one.name)
        and (table.kind in _BY_NAME or one.line.split() == table.line.split())
    ]
    return min(
        reversed(alike),
        key=lambda one: (abs(one.cell - table.cell), abs(one.position - table.position) if table.position else 0),
        default=None,
    )


def _with_its_value(expected: Expected, table: PartTable) -> Expected:
    if not table.value:
        return expected
    values, words = ([one for one in table.value if isinstance(one, str) == is_a_word] for is_a_word in (False, True))
    fields = {"values": values, "words": words, "text": ", ".join(map(str, table.value))}
    return expected.model_copy(update=fields | {"decimals": None, "claims": [], "among": [], "labelled": {}})


def _truth(table: PartTable, expected: Expected, where: str) -> Truth | None:
    if table.truth is None:
        return None
    ((metric, least),) = table.pass_score.items()
    try:
        return Truth(labels_in(table.truth, expected), metric, least)
    except UsageError as error:
        raise UsageError(with_text(error, f"{where}.truth: {error}")) from None


def labels_in(truth: Path, file: Expected) -> dict[str, str]:
    """By id, for the rows of the file that the solution writes."""
    lines, wanted = list(read_table(truth)) or [()], file.table[0]
    start = next((at for at, line in enumerate(lines) if squeezed(wanted[0]) in map(squeezed, line)), 0)
    header, *rows = lines[start:]  # A title may stand above it.
    names = list(map(squeezed, header))
    if len(wanted) < 2 or not {squeezed(wanted[0]), squeezed(wanted[-1])} <= set(names):
        raise UsageError(
            Message(
                f"{truth} needs the columns of {file.name}: an id first, and the label last. "
                f"That has {', '.join(wanted)}, and this has {', '.join(header) or 'none'}.",
                "truth-columns",
                file=truth,
                written=file.name,
                wanted=list(wanted),
            )
        )
    id_at, label_at = (names.index(squeezed(wanted[at])) for at in (0, -1))
    labels = {as_a_label(row[id_at]): as_a_label(row[label_at]) for row in rows}
    if len(labels) < len(rows):
        raise UsageError(
            Message(f"{truth} has the same {wanted[0]} more than once.", "truth-id-twice", file=truth, column=wanted[0])
        )
    if lacking := [row[0] for row in file.table[1:] if not labels.get(row[0])]:
        raise UsageError(
            Message(
                f"{truth} has no label for {len(lacking)} rows of {file.name}, such as {wanted[0]} {lacking[0]}.",
                "truth-lacks-rows",
                file=truth,
                written=file.name,
                count=str(len(lacking)),
                column=wanted[0],
                example=lacking[0],
            )
        )
    return {row[0]: labels[row[0]] for row in file.table[1:]}
