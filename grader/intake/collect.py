"""From the paths that the instructor names to what each download holds of each student."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader import output_names
from grader.errors import Message, UsageError
from grader.intake.items import Item
from grader.intake.layouts import IsKnown, Layout, holds_late_work, with_id_pattern
from grader.intake.notebook_names import bare_name, names_nobody
from grader.intake.scanner import Scanner
from grader.intake.submissions import Submission
from grader.intake.uploads import Upload, lms_uploads
from grader.lms.directory import Directory, merged
from grader.lms.identity import Identity, id_key
from grader.lms.names import MANABA_LISTS
from grader.lms.roster import read_roster


@dataclass
class Download:
    """One folder or zip of a class. The files and folders of single students, taken together, are also one."""

    submissions: list[Submission]
    origins: dict[Item, Path]
    """For each upload, the path that the instructor named."""
    listed: list[Identity] = field(default_factory=list)
    """Everyone on the class list that came inside it."""
    ignored: list[str] = field(default_factory=list)
    """Files and folders that belong to no student."""


def collect(
    paths: Sequence[Path],
    scanner: Scanner,
    assignment: str,
    id_pattern: str | None,
    is_known: IsKnown,
    canvas_users: Collection[str] = (),
) -> list[Download]:
    """The order of the paths does not matter."""
    pattern = _compiled(id_pattern) if id_pattern else None
    distinct = sorted({path.resolve(): Path(os.path.abspath(path)) for path in paths}.values())
    sources = {_scan(path, scanner, is_alone=len(distinct) == 1): path for path in distinct}
    sources = {source: path for source, path in sources.items() if _without_output(source)}
    downloads = [
        _download(layout, sources, pattern) for layout in _layouts(sources, assignment, is_known, canvas_users)
    ]
    if not any(download.submissions for download in downloads):
        raise UsageError(
            Message(
                f"No submissions were found in {', '.join(map(str, paths))}.",
                "download-empty",
                files=[path.name for path in paths],
            )
        )
    return downloads


def _compiled(id_pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(id_pattern)
    except re.error as error:
        raise UsageError(f"--id-pattern is not a valid regular expression: {error}.") from error


def _scan(path: Path, scanner: Scanner, *, is_alone: bool) -> Item:
    if not path.exists():
        raise UsageError(Message(f"{path} does not exist.", "file-missing", file=path))
    for folder in path.resolve().parents:
        is_inside = path.resolve().relative_to(folder).parts[0] in output_names.ALL
        if is_inside and (folder / output_names.GRADEBOOK).exists():
            raise UsageError(
                Message(
                    f"{path} was written by the grader, so it is not a submission.", "download-is-output", file=path
                )
            )
    item = scanner.scan(path)
    if item.refusal and is_alone:
        if item.refusal.reason == "archive-size":
            most = item.refusal.detail
            text = f"{path} cannot be opened: it unpacks to more than {most} MB, or holds too many files."
            raise UsageError(Message(text, "download-too-large", file=path, most=most))
        raise UsageError(Message(f"{path} cannot be opened: it is damaged.", "download-damaged", file=path))
    return item


def _without_output(item: Item) -> bool:
    """Removes the grader's own output, of any week, from the item. False if nothing else is left of it."""
    if not item.children:
        return True
    names = [child.name for child in item.children]
    if output_names.HISTORY in names:
        return False
    is_output = output_names.is_an_output_folder(names)
    others = [child for child in item.children if not (is_output and child.name in output_names.ALL)]
    item.children = [child for child in others if _without_output(child)]
    return any(map(_holds_work, item.children)) if is_output else bool(item.children)


def _holds_work(item: Item) -> bool:
    return bool(item.notebooks() or lms_uploads([item]))


def _layouts(
    sources: dict[Item, Path], assignment: str, is_known: IsKnown, canvas_users: Collection[str]
) -> list[Layout]:
    unsure = [source for source in sources if _may_be_one_students(source, assignment, is_known)]
    classes = {source: Layout(assignment, is_known, canvas_users) for source in sources if source not in unsure}
    for source, layout in classes.items():
        layout.add_download(source)
    in_classes = {upload.identity.student.casefold() for layout in classes.values() for upload in layout.uploads}

    def is_a_student(name: str) -> bool:
        return name.casefold() in in_classes or is_known(name)

    singles, loose = Layout(assignment, is_a_student, canvas_users), []
    folder_names = [path.parent.name for path in sources.values()]
    for source, path in sources.items():
        if source in classes:
            continue
        if source.children is None:
            is_told_apart = len(sources) > 1 or is_a_student(path.parent.name)
            has_own_folder = is_told_apart and folder_names.count(path.parent.name) == 1
            if has_own_folder and source.is_notebook and names_nobody(source.stem, assignment):
                singles.uploads.append(Upload(Identity(path.parent.name), source))
            else:
                loose.append(source)
        elif _is_one_students(source, is_a_student, is_alone=len(sources) == 1):
            loose.append(source)
        else:
            classes[source] = Layout(assignment, is_a_student, canvas_users)
            classes[source].add_download(source)
    singles.add_students(loose)
    return [*classes.values(), singles]


def _may_be_one_students(source: Item, assignment: str, is_known: IsKnown) -> bool:
    """A file, a repository, a folder with a student's name, or a folder with one notebook that names nobody."""
    if source.children is None or source.is_repository or lms_uploads([source]):
        return True
    is_a_week_number = source.stem.isdigit() and len(source.stem) <= 2
    if is_known(source.stem) and not is_a_week_number and not lms_uploads(source.children):
        return not any(is_known(child.stem) and child.stem != source.stem for child in source.children)
    notebooks = source.notebooks()
    return len(notebooks) == 1 and names_nobody(notebooks[0].stem, assignment)


def _is_one_students(source: Item, is_a_student: IsKnown, *, is_alone: bool) -> bool:
    """Otherwise it is a download, if only of one late student."""
    if lms_uploads([source]) or is_a_student(source.stem):
        return True
    holds_a_student = any(lms_uploads([folder]) or is_a_student(folder.stem) for folder in _folders_in(source))
    return not is_alone and not holds_late_work(source) and (source.is_repository or not holds_a_student)


def _folders_in(item: Item) -> Iterator[Item]:
    for child in item.children or ():
        if child.children is not None:
            yield child
            yield from _folders_in(child)


def _download(layout: Layout, sources: dict[Item, Path], pattern: re.Pattern[str] | None) -> Download:
    uploads = list(with_id_pattern(layout.uploads, pattern)) if pattern else layout.uploads
    source_of = {
        inner: path for source, path in sources.items() for inner in (source, *_folders_in(source), *source.files())
    }
    download = Download([], {upload.item: source_of[upload.item] for upload in uploads})
    for item in layout.ignored:
        if item.name.casefold() in MANABA_LISTS and item.path:
            download.listed += read_roster(item.path, item.shown).students.values()
        else:
            download.ignored.append(item.shown)
    directory = Directory(download.listed)
    for position, upload in enumerate(uploads):
        if listed := directory.by_id(upload.identity):
            uploads[position] = replace(upload, identity=merged(upload.identity, listed))
    download.submissions = [part for submission in _grouped(uploads) for part in _split_by_time(submission)]
    return download


def _grouped(uploads: Sequence[Upload]) -> list[Submission]:
    groups: dict[tuple[str, ...], Submission] = {}
    for upload in sorted(uploads, key=lambda upload: not upload.item.notebooks()):
        identity = upload.identity
        key: tuple[str, ...] = (id_key(identity.student),)
        if not identity.is_certain:
            # a123.pdf goes with the a123.ipynb beside it, but a second notebook is never assumed to be theirs.
            key += (upload.item.shown.rpartition("/")[0],)
            if key in groups and upload.item.notebooks():
                key += (str(len(groups)),)
        groups.setdefault(key, Submission(identity)).uploads.append(upload)
    return list(groups.values())


def _split_by_time(submission: Submission) -> list[Submission]:
    """Canvas numbers its uploads. A notebook whose name repeats, or that is the first late one, was handed in anew."""
    numbered = [upload for upload in submission.uploads if upload.number and upload.item.notebooks()]
    parts: list[Submission] = []
    for upload in sorted(numbered, key=lambda upload: upload.number):
        names = {_bare_name_of(earlier) for earlier in parts[-1].uploads} if parts else set()
        if not parts or upload.identity.late != parts[-1].identity.late or _bare_name_of(upload) in names:
            parts.append(Submission(upload.identity))
        parts[-1].uploads.append(upload)
    for part in parts:
        part.uploads += [upload for upload in submission.uploads if upload not in numbered]
    return parts or [submission]


def _bare_name_of(upload: Upload) -> str:
    return bare_name(Item(upload.file_name, "").stem)
