"""What an instructor hands out: the grader with one rubric and no solution code, and a starter repository."""

import json
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from grader.analysis.questions.parts import AskedPart
from grader.authoring.templating import render, require_empty
from grader.authoring.wheel import PINNED, write_wheel
from grader.errors import Message, UsageError
from grader.execution.environment import library_versions
from grader.execution.executors import Executor
from grader.intake.data_formats import lists_students
from grader.intake.shared_files import read_shared_files
from grader.pipeline.notebook.answer_key import KEY, KEY_FILE, load_key
from grader.pipeline.notebook.solution_files import SolutionFiles
from grader.pipeline.notebook.solutions import SUMMARIES, load_references
from grader.resources import ACTION, DEFAULT_RUBRIC, INSTRUCTORS_LIBRARIES
from grader.rubric.custom_checks import check_file
from grader.rubric.loading import Rubric
from grader.rubric.packing import as_one_folder
from grader.storage import write_whole

_REFERENCES = "references.json"


@dataclass(frozen=True)
class Kit:
    package: Path
    starter: Path
    data_files: list[str]
    url: str | None
    checks: dict[str, bool]
    """For each criterion with a custom check, whether the kit holds it."""
    opened: list[str]
    """The criteria whose answers it holds, for practice."""


def build_kit(rubric: Rubric, executor: Executor, out: Path, url: str | None, lang: str) -> Kit:
    require_empty(out)
    # A folder given as --data is only searched for the rubric's table: students would get whatever else it holds.
    data = read_shared_files([*rubric.named_files, *(path for path in rubric.data if path.is_file())])
    _refuse_class_lists(rubric)
    _refuse_answers(rubric, data)
    own = _rubric_files(rubric, data, executor)
    folder = re.sub(r"[^\w.-]|^\W", "_", rubric.file.name)
    files = {f"grader/rubrics/{folder}/{name}": content for name, content in own.items()}
    files[f"grader/rubrics/{DEFAULT_RUBRIC.name}"] = folder.encode()
    files[f"grader/rubrics/{INSTRUCTORS_LIBRARIES.name}"] = json.dumps(library_versions()).encode()
    wheel = write_wheel(out, rubric.file.name if rubric.file.name.isascii() else rubric.assignment, files)
    starter, vendored = out / "starter", Path(".github", "grader")
    (starter / vendored).mkdir(parents=True)
    for file in (wheel, ACTION):
        shutil.copyfile(file, starter / vendored / file.name)
    address = url and f"{url.rstrip('/')}/{quote(wheel.name)}"
    values = {"rubric": rubric.file, "folder": vendored.as_posix(), "wheel": wheel.name, "url": address}
    write_whole(
        starter / ".github" / "workflows" / "check.yml", render("workflow.yml.j2", extra=PINNED, lang=lang, **values)
    )
    write_whole(starter / "README.md", render(f"README.{lang}.md.j2", **values))
    checks = {name: rubric.file.criteria[name].check_in_kit for name in rubric.checks}
    opened = [name for name, table in rubric.file.criteria.items() if table.practice and table.parts]
    return Kit(wheel, starter, list(data), address, checks, opened)


def _refuse_answers(rubric: Rubric, data: dict[str, bytes]) -> None:
    """A file is packed whole, so a solution or a check that is left out must not be in any."""
    solutions = SolutionFiles(rubric)
    for name, content in data.items():
        if solutions.include(name, content):
            raise UsageError(
                Message(
                    f"{name} holds a reference solution or hidden labels, and every student would get it. "
                    "Leave it out of the data.",
                    "kit-holds-answers",
                    file=name,
                )
            )
    checks = {
        name: (check_file(one.check), one.check_in_kit) for name, one in rubric.file.criteria.items() if one.check
    }
    packed = [*data.values(), *(path.read_bytes() for path, is_in_kit in checks.values() if is_in_kit)]
    for name, (path, is_in_kit) in checks.items():
        if not is_in_kit and path.read_bytes() in packed:
            raise UsageError(
                Message(
                    f"{path} would go into the kit, and it holds the check of criteria.{name}, which is not let in. "
                    "Move that check into a file of its own, or set check_in_kit = true.",
                    "kit-holds-check",
                    file=path,
                    criterion=name,
                )
            )


def _refuse_class_lists(rubric: Rubric) -> None:
    meant = {path.resolve() for path in (*rubric.tables.values(), *rubric.data)}
    for path in rubric.named_files:
        if path.is_file() and path.resolve() not in meant and lists_students(path):
            raise UsageError(
                Message(
                    f"{path} seems to list students, and every student would get it. Remove it from extra_files, with "
                    "anything else that is private. If it is the assignment's data, also name it with --data.",
                    "kit-lists-students",
                    file=path,
                )
            )


def _rubric_files(rubric: Rubric, shared: dict[str, bytes], executor: Executor) -> dict[str, bytes]:
    """With summaries in place of the solutions."""
    files = read_shared_files(rubric.data_files)
    key = load_key(rubric, files, executor)
    references = load_references(rubric, key, files, executor)
    if not rubric.file.feedback.show_reference_in_self_check:
        references = [reference.without_its_answer() for reference in references]
    summaries = {_REFERENCES: SUMMARIES.dump_json(references)}
    if key:
        parts = [_for_students(part, is_open=rubric.file.criteria[part.criterion].practice) for part in key.parts]
        summaries[KEY_FILE] = KEY.dump_json(replace(key, parts=parts))
    return as_one_folder(rubric, summaries, shared, for_students=True)


def _for_students(part: AskedPart, *, is_open: bool) -> AskedPart:
    """Even for practice, without the solution's code, and without a file's predictions or labels."""
    if not is_open or part.expected.kind == "file":
        return AskedPart(part.criterion, part.share, part.expected.hidden())
    return replace(
        part, expected=part.expected.without_code(), resampled=part.resampled and part.resampled.without_code()
    )
