"""One student's files, and which of their notebooks is graded."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UnreadableError
from grader.execution.filenames import name_key
from grader.intake.identity import Identity, Upload, is_named_like
from grader.intake.items import Item
from grader.intake.notebook_file import read_notebook
from grader.intake.own_files import without_class_lists
from grader.notebook import Notebook

_SHARE_LINK = re.compile(rb"(?:colab\.research|drive|docs)\.google\.com")
_RUNS_A_NOTEBOOK = re.compile(r"""^\s*%run\s.*?([^\s/'"]+\.ipynb)""", re.M)
_SMALL_FILE = 20_000
_FILES_NAMED = 5


@dataclass(frozen=True)
class Choice:
    file: Item
    notebook: Notebook
    others: list[Item]
    reason: str
    """Why this one of several: "readable", "name", "latest", "longest" or "same". Empty for the only one."""


@dataclass
class Submission:
    identity: Identity
    uploads: list[Upload] = field(default_factory=list)
    """Empty for a student who is on the roster and handed in nothing."""
    is_unlisted: bool = False
    shares_its_id: bool = False
    files_beside: dict[str, Path] = field(default_factory=dict)
    """The neighbours of a notebook that is checked on its own."""

    @property
    def files(self) -> list[Item]:
        return [file for upload in self.uploads for file in upload.item.files()]

    def files_with(self, choice: Choice) -> dict[str, Path]:
        """The other files, by their paths from the notebook's folder. The shallowest of two with one path wins."""
        folder = choice.file.shown.rpartition("/")[0]
        named = [(_path_from(folder, upload, file), file) for upload in self.uploads for file in upload.item.files()]
        named.sort(key=lambda pair: -pair[1].shown.count("/"))
        handed_in = {name: file.path for name, file in named if file.path and file is not choice.file}
        return without_class_lists(choice.notebook, self.files_beside) | handed_in

    def choose(self, assignment: str) -> Choice:
        """A readable one; then one with the assignment's name; then the latest upload; then the one with most code."""
        ranked, refusals = [], []
        for upload in self.uploads:
            for file in upload.item.notebooks():
                try:
                    notebook = _read(file)
                except UnreadableError as refusal:
                    refusals.append((file, refusal))
                    continue
                stem = Item(_own_name(upload, file), "").stem
                named = 2 * is_named_like(stem, assignment) or assignment.casefold() in stem.casefold()
                ranked.append(((named, upload.number, len(notebook.code)), file, notebook))
        if not ranked:
            raise refusals[0][1] if refusals else self._what_arrived()
        helpers = {name_key(name) for _, _, notebook in ranked for name in _RUNS_A_NOTEBOOK.findall(notebook.code)}
        ranked = [it for it in ranked if it[0][0] or not name_key(it[1].name).endswith(tuple(helpers))] or ranked
        ranked.sort(key=lambda candidate: candidate[0], reverse=True)
        (rank, file, notebook), *rest = ranked
        reason = ""
        if refusals:
            reason = "readable"
        elif rest and all(other.code == notebook.code for _, _, other in rest):
            reason = "same"
        elif rest:
            differing = (why for why, a, b in zip(("name", "latest"), rank, rest[0][0], strict=False) if a != b)
            reason = next(differing, "longest")
        return Choice(file, notebook, [other for _, other, _ in rest] + [other for other, _ in refusals], reason)

    def _what_arrived(self) -> UnreadableError:
        files = self.files
        if refusal := next((file.refusal for file in files if file.refusal), None):
            return refusal
        if not files:
            return UnreadableError("nothing")
        names = ", ".join(file.name for file in files[:_FILES_NAMED]) + ", …" * (len(files) > _FILES_NAMED)
        suffixes = {file.suffix for file in files}
        if suffixes & {".pdf", ".py"}:
            return UnreadableError("only-pdf" if ".pdf" in suffixes else "only-script", names)
        small = (file.path for file in files if file.path and file.path.stat().st_size < _SMALL_FILE)
        is_link = any(_SHARE_LINK.search(path.read_bytes()) for path in small)
        return UnreadableError("only-link" if is_link else "no-notebook", names)


def _own_name(upload: Upload, file: Item) -> str:
    return upload.file_name if file is upload.item and upload.file_name else file.name


def _path_from(folder: str, upload: Upload, file: Item) -> str:
    """An archive counts as unpacked where it lies. A file that an LMS renamed counts as beside the notebook."""
    if file is upload.item:
        return _own_name(upload, file)
    around = folder if file.shown.startswith(f"{folder}/") else upload.item.shown
    *folders, name = file.shown.removeprefix(f"{around}/").split("/")
    return "/".join([*(it for it in folders if not it.casefold().endswith(".zip")), name])


def _read(file: Item) -> Notebook:
    if file.refusal or file.path is None:
        raise file.refusal or UnreadableError("not-notebook")
    return read_notebook(file.path)
