"""What one student handed in at one time, and which of its notebooks could be their answer."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UnreadableError
from grader.execution.filenames import name_key
from grader.intake.items import Item
from grader.intake.notebook_file import read_notebook
from grader.intake.notebook_names import holds_the_name, is_named_for_another_week
from grader.intake.uploads import Upload
from grader.lms.identity import Identity
from grader.lms.links import SHARE_HOSTS
from grader.notebook import Notebook
from grader.text import listing

MOST_NOTEBOOKS = 5
_SHARE_LINK = re.compile("|".join(map(re.escape, SHARE_HOSTS)).encode())
_RUNS_A_NOTEBOOK = re.compile(r"""^\s*%run\s.*?([^\s/'"]+\.ipynb)""", re.M)
_SMALL_FILE = 20_000
_FILES_NAMED = 5


@dataclass(frozen=True)
class Candidate:
    """A notebook, or what arrived in place of one."""

    file: Item
    notebook: Notebook | None = None
    refusal: UnreadableError | None = None
    is_named: bool = True
    """False for a notebook that lies beside one with the assignment's name."""


@dataclass
class Submission:
    identity: Identity
    uploads: list[Upload] = field(default_factory=list)

    @property
    def files(self) -> list[Item]:
        return [file for upload in self.uploads for file in upload.item.files()]

    def files_with(self, notebook: Item) -> dict[str, Path]:
        """The other files, by their paths from the notebook's folder. The shallowest of two with one path wins."""
        folder = notebook.shown.rpartition("/")[0]
        named = [(_path_from(folder, upload, file), file) for upload in self.uploads for file in upload.item.files()]
        named.sort(key=lambda pair: -pair[1].shown.count("/"))
        return {name: file.path for name, file in named if file.path and file is not notebook}

    def candidates(self, assignment: str) -> list[Candidate]:
        """Never empty. Those with the assignment's name come first, and then those with most code.

        Copies, helpers that another notebook runs, and other weeks' notebooks are left out.
        """
        stems = {
            file: Item(upload.own_name(file), "").stem for upload in self.uploads for file in upload.item.notebooks()
        }
        if not stems:
            return [Candidate(self.uploads[0].item, refusal=self._what_arrived())]
        named = {file for file, stem in stems.items() if holds_the_name(stem, assignment)}
        this_weeks = [file for file in stems if not (named and is_named_for_another_week(stems[file], assignment))]
        found = [_read(file, is_named=file in named or not named) for file in this_weeks or stems]
        code = "\n".join(candidate.notebook.code for candidate in found if candidate.notebook)
        helpers = tuple(name_key(name) for name in _RUNS_A_NOTEBOOK.findall(code))
        answers = [one for one in found if one.file in named or not name_key(one.file.name).endswith(helpers)]
        distinct: dict[str, Candidate] = {}
        for candidate in sorted(answers or found, key=_rank):
            distinct.setdefault(candidate.notebook.digest if candidate.notebook else candidate.file.shown, candidate)
        return list(distinct.values())

    def _what_arrived(self) -> UnreadableError:
        files = self.files
        if refusal := next((file.refusal for file in files if file.refusal), None):
            return refusal
        if not files:
            return UnreadableError("nothing")
        names = listing([file.name for file in files], _FILES_NAMED)
        suffixes = {file.suffix for file in files}
        if suffixes & {".pdf", ".py"}:
            return UnreadableError("only-pdf" if ".pdf" in suffixes else "only-script", names)
        small = (file.path for file in files if file.path and file.path.stat().st_size < _SMALL_FILE)
        is_link = any(_SHARE_LINK.search(path.read_bytes()) for path in small)
        return UnreadableError("only-link" if is_link else "no-notebook", names)


def _path_from(folder: str, upload: Upload, file: Item) -> str:
    """An archive counts as unpacked where it lies. A file that an LMS renamed counts as beside the notebook."""
    if file is upload.item:
        return upload.own_name(file)
    around = folder if file.shown.startswith(f"{folder}/") else upload.item.shown
    *folders, name = file.shown.removeprefix(f"{around}/").split("/")
    return "/".join([*(part for part in folders if not part.casefold().endswith(".zip")), name])


def _read(file: Item, *, is_named: bool) -> Candidate:
    if file.refusal or file.path is None:
        return Candidate(file, refusal=file.refusal or UnreadableError("not-notebook"), is_named=is_named)
    try:
        return Candidate(file, read_notebook(file.path), is_named=is_named)
    except UnreadableError as refusal:
        return Candidate(file, refusal=refusal, is_named=is_named)


def _rank(candidate: Candidate) -> tuple[bool, int]:
    return not candidate.is_named, -len(candidate.notebook.code) if candidate.notebook else 1
