"""Finds a rubric, and loads it with everything that it extends and refers to."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from grader.analysis.datasets.dataset import Dataset
from grader.analysis.task import Task
from grader.errors import Message, UsageError, with_text
from grader.evidence import ProblemType
from grader.execution.filenames import closest_name
from grader.intake.shared_files import NOTHING_PRIVATE, Private, data_files_below
from grader.resources import DEFAULT_RUBRIC, LANGUAGES, RUBRICS
from grader.rubric.custom_checks import Check, load_check
from grader.rubric.datasets import read_dataset
from grader.rubric.schema import DataTable, RubricFile
from grader.rubric.tasks import task_of
from grader.text import decoded
from grader.toml_files import parse_toml, read_bytes, validated

FILE_NAME, OWN_FOLDER = "rubric.toml", "rubric"
_DATA_TABLES = ("data", "lecture")


class RubricEdit(NamedTuple):
    """What a rubric's file would hold. It is graded with before it is written."""

    path: Path
    text: str


@dataclass(frozen=True, eq=False)
class Rubric:
    path: Path
    file: RubricFile
    task: Task | None
    tables: dict[Path, Path]
    """Where each data table that the rubric names was found."""
    named_files: list[Path]
    """The files and folders that the rubric names."""
    data: list[Path]
    """Those that the caller names."""
    checks: dict[str, Check]
    """By criterion."""
    text: str
    """Its own file's content, or the edit of it that was loaded instead."""

    @property
    def data_files(self) -> list[Path]:
        """What every notebook is offered."""
        return [*self.named_files, *self.data]

    @property
    def assignment(self) -> str:
        return self.file.notebook.removesuffix(".ipynb")

    @property
    def private_paths(self) -> list[Path]:
        return [self.path.parent, *filter(None, [self.file.references]), *self.truth_files]

    @property
    def truth_files(self) -> list[Path]:
        return [part.truth for table in self.file.criteria.values() for part in table.parts if part.truth]


def load_rubric(
    name_or_path: str | PathLike[str] | None = None,
    data: Sequence[Path] = (),
    private: Private = NOTHING_PRIVATE,
    edit: RubricEdit | None = None,
) -> Rubric:
    """`data` is offered to notebooks, and searched for a table that the rubric names but does not hold."""
    path, text = edit or (found := find_rubric(name_or_path), text_of(found))
    file = read_rubric_file(path, text)
    datasets, tables, data_files = {}, {}, list(file.files)
    for key in _DATA_TABLES:
        if isinstance(table := getattr(file, key), DataTable):
            located = tables[table.file] = _locate(table, [*data, *file.files], private, f"{path}: {key}.file")
            data_files += [located, *table.extra_files]
            datasets[key] = _dataset(table, located, file.problem or "classification", f"{path}: {key}")
        elif table:
            data_files += table.extra_files
    named = [("references", file.references), *(("files", one) for one in file.files)]
    named += [("extra_files", extra) for extra in data_files]
    for key, wanted in [*named, *((f"criteria.{name}.parts.truth", part.truth) for name, part in file.parts)]:
        if wanted and not wanted.exists():
            raise UsageError(Message(f"{path}: {key}: {wanted} does not exist.", "rubric-file-missing", file=wanted))
    try:
        task = task_of(file, datasets["data"], datasets.get("lecture")) if file.data else None
    except ValueError as error:
        raise UsageError(Message(f"{path}: {error}", "toml-invalid", file=path, reason=str(error))) from None
    checks = {
        name: load_check(criterion.check, f"{path}: criteria.{name}.check")
        for name, criterion in file.criteria.items()
        if criterion.check
    }
    return Rubric(path, file, task, tables, data_files, list(data), checks, text)


def text_of(path: Path) -> str:
    content = read_bytes(path)
    parse_toml(content, path)  # That refuses a file whose encoding is unclear.
    return decoded(content)[0]


def read_rubric_file(path: Path, text: str | None = None) -> RubricFile:
    """Only its keys, without the files that they name. `text` stands in for the file's content."""
    return validated(RubricFile, read_with_bases(path, text), path)


def own_rubric(folder: Path) -> Path | None:
    """The rubric that lies in an assignment's folder, if any."""
    return next((path for path in (folder / OWN_FOLDER / FILE_NAME, folder / FILE_NAME) if path.is_file()), None)


def find_rubric(name_or_path: str | PathLike[str] | None, folder: Path = Path()) -> Path:
    if name_or_path is None:
        return RUBRICS / DEFAULT_RUBRIC.read_text("utf-8").strip() / FILE_NAME
    given = folder / name_or_path
    for path in (given, given / FILE_NAME, RUBRICS / name_or_path / FILE_NAME):
        if path.is_file():
            return path.resolve()
    built_in = ", ".join(sorted(path.parent.name for path in RUBRICS.glob(f"*/{FILE_NAME}")))
    raise UsageError(
        f"There is no rubric {str(name_or_path)!r}. Give the path of a {FILE_NAME}, or one of: {built_in}."
    )


def read_with_bases(path: Path, text: str | None = None, extending: Sequence[Path] = ()) -> dict[str, Any]:
    """The rubric's keys laid over those of the rubric it extends, with every path made absolute."""
    if path in extending:
        raise UsageError(f"{path}: extends: the rubric extends itself.")
    content = with_current_spellings(parse_toml(read_bytes(path) if text is None else text.encode(), path))
    content.setdefault("name", path.parent.name if path.name == FILE_NAME else path.stem)
    for table, key in path_keys(content):
        value = table[key]
        table[key] = (
            [str(path.parent / str(entry)) for entry in value] if isinstance(value, list) else str(path.parent / value)
        )
    if (base_name := content.pop("extends", None)) is None:
        return content
    try:
        base_path = find_rubric(str(base_name), path.parent)
    except UsageError as error:
        raise UsageError(f"{path}: extends: {error}") from None
    base = read_with_bases(base_path, None, [*extending, path])
    for key in _DATA_TABLES:
        if isinstance(content.get(key), dict) and {"file", "looks_like"} & content[key].keys():
            base.pop(key, None)  # Another table has other columns.
    return _laid_over(base, content)


def with_current_spellings(content: dict[str, Any]) -> dict[str, Any]:
    """Format 1 also allows `needs_tree` for `needs_model`."""
    criteria = content.get("criteria")
    for criterion in criteria.values() if isinstance(criteria, dict) else ():
        if isinstance(criterion, dict) and "needs_tree" in criterion:
            criterion["needs_model"] = criterion.pop("needs_tree") or criterion.get("needs_model", False)
    return content


def path_keys(content: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Each table and key that holds a path, or a list of them."""
    criteria = content.get("criteria")
    places = [(content, "references"), (content, "files")]
    places += [(content.get(table, {}), key) for table in _DATA_TABLES for key in ("file", "extra_files")]
    for criterion in criteria.values() if isinstance(criteria, dict) else ():
        parts = criterion.get("parts") if isinstance(criterion, dict) else None
        places += [(criterion, "check"), *((part, "truth") for part in (parts if isinstance(parts, list) else ()))]
    return [(table, key) for table, key in places if isinstance(table, dict) and isinstance(table.get(key), str | list)]


def _laid_over(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in own.items():
        is_a_text = isinstance(value, dict) and value and value.keys() <= set(LANGUAGES)
        if isinstance(value, dict) and isinstance(base.get(key), dict) and not is_a_text:
            merged[key] = _laid_over(base[key], value)
        elif value is False and key in base:
            del merged[key]
        else:
            merged[key] = value
    return merged


def _locate(table: DataTable, data: Sequence[Path], private: Private, where: str) -> Path:
    if table.file.is_file():
        return table.file
    offered = [path for path in data if path.is_file()]
    offered += [file for path in data if path.is_dir() for file in data_files_below(path, private)]
    if found := closest_name(table.file.name, map(str, offered)):
        return Path(found)
    text = f"{where}: {table.file.name} was not found. Pass it with --data. {table.source}".strip()
    raise UsageError(Message(text, "table-missing", file=table.file.name, source=table.source))


def _dataset(table: DataTable, path: Path, problem: ProblemType, where: str) -> Dataset:
    try:
        return read_dataset(table, path, problem)
    except ValueError as error:
        raise UsageError(with_text(error, f"{where}.{error}")) from None
