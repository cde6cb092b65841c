"""What an instructor hands out: the grader with one rubric and no solution code, and a starter repository."""

import base64
import csv
import hashlib
import importlib.metadata
import io
import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.templating import render, require_empty
from grader.errors import UsageError
from grader.execution.executors import Executor
from grader.intake.data_formats import lists_students
from grader.intake.shared_files import read_shared_files
from grader.pipeline.solutions import SUMMARIES, load_references
from grader.resources import ACTION, DEFAULT_RUBRIC, PACKAGE
from grader.rubric.loading import Rubric
from grader.rubric.packing import as_one_folder
from grader.storage import write_whole

_LEFT_OUT = {"rubrics", "reference", "review", "__pycache__"}
_ONLY_FOR_REVIEW = re.compile(r"^Requires-Dist: (?:flask|waitress)\b.*\n", re.M)
_WHEEL = "Wheel-Version: 1.0\nGenerator: grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_REFERENCES = "references.json"


@dataclass(frozen=True)
class Kit:
    package: Path
    starter: Path
    data_files: list[str]


def build_kit(rubric: Rubric, executor: Executor, out: Path, url: str | None) -> Kit:
    require_empty(out)
    # A folder given as --data is only searched for the rubric's table: students would get whatever else it holds.
    data = read_shared_files([*rubric.named_files, *(path for path in rubric.data if path.is_file())])
    _refuse_class_lists(rubric)
    own = _rubric_files(rubric, data, executor)
    folder = re.sub(r"[^\w.-]|^\W", "_", rubric.file.name)
    files = {f"grader/rubrics/{folder}/{name}": content for name, content in own.items()}
    files[f"grader/rubrics/{DEFAULT_RUBRIC.name}"] = folder.encode()
    wheel = _write_wheel(out, files)
    starter, vendored = out / "starter", Path(".github", "grader")
    (starter / vendored).mkdir(parents=True)
    for file in (wheel, ACTION):
        shutil.copyfile(file, starter / vendored / file.name)
    values = {"rubric": rubric.file, "folder": vendored.as_posix(), "wheel": wheel.name, "url": url and url.rstrip("/")}
    write_whole(starter / ".github" / "workflows" / "check.yml", render("workflow.yml.j2", **values))
    write_whole(starter / "README.md", render("README.ja.md.j2", **values))
    return Kit(wheel, starter, list(data))


def _refuse_class_lists(rubric: Rubric) -> None:
    meant = {path.resolve() for path in (*rubric.tables.values(), *rubric.data)}
    for path in rubric.named_files:
        if path.is_file() and path.resolve() not in meant and lists_students(path):
            raise UsageError(
                f"{path} seems to list students, and every student would get it. Remove it from extra_files, with "
                "anything else that is private. If it is the assignment's data, also name it with --data."
            )


def _rubric_files(rubric: Rubric, shared: dict[str, bytes], executor: Executor) -> dict[str, bytes]:
    """With summaries in place of the solutions."""
    references = load_references(rubric, read_shared_files(rubric.data_files), executor)
    if not rubric.file.feedback.show_reference_in_self_check:
        references = [reference.without_its_answer() for reference in references]
    return as_one_folder(rubric, {_REFERENCES: SUMMARIES.dump_json(references)}, shared)


def _write_wheel(folder: Path, extra: dict[str, bytes]) -> Path:
    """The installed grader with `extra`, as the binary distribution format specifies a wheel."""
    installed = importlib.metadata.distribution("grader")
    name, info = f"grader-{installed.version}-py3-none-any.whl", f"grader-{installed.version}.dist-info"
    files = {
        file.relative_to(PACKAGE.parent).as_posix(): file.read_bytes()
        for file in sorted(PACKAGE.rglob("*"))
        if file.is_file() and not _LEFT_OUT & set(file.relative_to(PACKAGE).parts)
    }
    headers = _ONLY_FOR_REVIEW.sub("", installed.read_text("METADATA") or "").partition("\n\n")[0]
    files |= extra | {
        f"{info}/METADATA": f"{headers}\n".encode(),
        f"{info}/WHEEL": _WHEEL.encode(),
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    files[f"{info}/RECORD"] = _list_of_contents(files, f"{info}/RECORD")
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return folder / name


def _list_of_contents(files: dict[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        table.writerow([path, f"sha256={digest}", len(content)])
    table.writerow([own_path, "", ""])
    return text.getvalue().encode()
