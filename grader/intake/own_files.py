"""The student's own files, and which of them their notebook is offered beside the instructor's."""

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from grader.execution.filenames import TABLES, file_name, name_key, original_name
from grader.intake.data_formats import lists_students
from grader.intake.notebook_names import is_named_like
from grader.intake.shared_files import LARGEST_MB, files_below
from grader.intake.tables import read_data
from grader.notebook import Notebook
from grader.text import decoded

_OWN_FOLDER_DEPTH = 2
_PACKAGE_DEPTH = 4
_LONGEST_NAME = 80
_CODE = (".py", ".ipynb")
_ASKS_FOR_ANY_FILE = ("upload(", "glob(", "listdir(", "walk(")


def files_in(folder: Path) -> dict[str, Path]:
    """By their paths from the folder. Only packages are searched deeply: a whole Drive may be mounted here."""
    paths = files_below(folder, _OWN_FOLDER_DEPTH)
    packages = {path.parent for path in paths if path.suffix == ".py"} - {folder}
    for package in sorted({*packages, folder / "src"}):
        if not package.is_symlink() and package.is_dir():
            paths += [path for path in files_below(package, _PACKAGE_DEPTH) if path.suffix == ".py"]
    return {path.relative_to(folder).as_posix(): path for path in paths}


def files_beside(notebook: Path, assignment: str = "") -> dict[str, Path]:
    """The folder is the student's own if this is its one notebook with the assignment's name.

    Beside any other lone notebook, only tables are taken. Among several, the files may be classmates'.
    """
    others = [path for path in notebook.parent.iterdir() if path.suffix.casefold() == ".ipynb" and path != notebook]
    if is_named_like(notebook.stem, assignment) and not any(is_named_like(other.stem, assignment) for other in others):
        beside = files_in(notebook.parent)
    elif others:
        beside = {}
    else:
        beside = {name: path for name, path in files_in(notebook.parent).items() if path.suffix.casefold() in TABLES}
    return {name: path for name, path in beside.items() if path != notebook}


def named_without_class_lists(notebook: Notebook, files: Mapping[str, Path]) -> dict[str, Path]:
    """Of the files that the notebook names. They merely lie near it, and that may be the instructor's folder."""
    named = files_named(notebook, files)
    return {
        name: path for name, path in named.items() if path.suffix.casefold() not in TABLES or not lists_students(path)
    }


def files_meant(notebook: Notebook, files: Mapping[str, Path]) -> dict[str, Path]:
    """Of files that were handed in with the notebook: those that it may mean, or a helper that it loads."""
    return _wanted(notebook, files, _is_meant)


def files_named(notebook: Notebook, files: Mapping[str, Path]) -> dict[str, Path]:
    """Without the tables that the notebook could reach only by listing a folder, or names only in part."""

    def is_named(name: str, code: str) -> bool:
        return _is_named(name, code) if name.casefold().endswith(TABLES) else _is_meant(name, code)

    return _wanted(notebook, files, is_named)


def not_named(notebook: Notebook, files: Mapping[str, bytes], among: Collection[str]) -> set[str]:
    """Those among the files whose names stand neither in the notebook, its saved outputs included, nor in a helper."""
    if not among:
        return set()
    helpers = [decoded(content)[0] for name, content in files.items() if name.casefold().endswith(_CODE)]
    saved = [cell.saved.text for cell in notebook.code_cells]
    code = _code_and_uploads(notebook) + _searchable("\n".join(["", *helpers, *saved]))
    return {name for name in among if not _is_named(name, code)}


def _wanted(notebook: Notebook, files: Mapping[str, Path], is_wanted: Callable[[str, str], bool]) -> dict[str, Path]:
    code, wanted = _code_and_uploads(notebook), dict[str, Path]()
    while found := [name for name in files if name not in wanted and is_wanted(name, code)]:
        for name in found:
            wanted[name] = files[name]
            if name.casefold().endswith(_CODE) and os.access(files[name], os.R_OK):
                code += "\n" + _searchable(decoded(files[name].read_bytes())[0])
    return wanted


def offered_files(notebook: Notebook, shared: Mapping[str, bytes], own: Mapping[str, Path]) -> dict[str, bytes]:
    """By path from the notebook's folder. The student's own file replaces the instructor's of the same name."""
    files, room = dict[str, bytes](), LARGEST_MB * 2**20
    for name, path in files_meant(notebook, own).items():
        if os.access(path, os.R_OK) and path.stat().st_size <= room:
            files["/".join(part[-_LONGEST_NAME:] for part in name.split("/"))] = read_data(path)
            room -= path.stat().st_size
    kept = {
        name: content for name, content in shared.items() if not any(_replaces(own, name, notebook) for own in files)
    }
    return kept | files


def _replaces(own: str, shared: str, notebook: Notebook) -> bool:
    if original_name(own) == original_name(shared):
        return True
    return name_key(own) == name_key(shared) and file_name(shared) not in notebook.code


def _code_and_uploads(notebook: Notebook) -> str:
    uploads = [name for names in (*notebook.uploads.values(), *notebook.downloads.values()) for name in names]
    return _searchable("\n".join([notebook.code, *uploads]))


def _searchable(code: str) -> str:
    return re.sub(r" ?\(\d+\)(?=\.\w)", "", unicodedata.normalize("NFC", code)).casefold()


def _has_word(word: str, code: str) -> bool:
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", code))


def _loads_module(module: str, code: str) -> bool:
    """A variable or a method of the same name, as in `model.fit`, does not ask for `model.py` or `fit.py`."""
    # In a notebook's JSON, a line starts after a quote or a written "\n".
    start = r"""(?:^|[;:"]|\\n)[ \t]*(?:%\w+ +)?"""
    ways = [
        rf"{start}(?:from +\.*|import +(?:[\w. ]+, *)*)",
        r"""^[ \t]*(?:%(?:run|load|load_ext|aimport)|!python3? +-m)\b.*[ /'"]""",
    ]
    if re.search(r"import_module|__import__|run_module", code):
        ways.append("['\"]")
    return bool(re.search(rf"(?:{'|'.join(ways)}){re.escape(module)}\b", re.sub(r"\\\n\s*", "", code), re.M))


def _is_named(name: str, code: str) -> bool:
    """A name without its extension may be any word, so it counts only where a loader or the code adds the extension."""
    stem, suffix = os.path.splitext(name_key(name))
    whole = re.compile(rf"(?:(?<![\w-])|(?<=\\n)){re.escape(stem + suffix)}(?![a-z0-9])")
    if whole.search(code) or ("%" in code and whole.search(unquote(code))):
        return True
    bare = re.escape(stem)
    if re.search(rf"""(?:load_dataset|fetch_openml)\([^)]*?(?<![\w-]){bare}(?![\w-])|fetch_{bare}\(""", code):
        return True
    adds_the_extension = re.search(rf"""(?:}}|%s|\+ *["']){re.escape(suffix)}""", code)
    return bool(adds_the_extension and re.search(rf"""["']{bare}["']""", code))


def _is_meant(name: str, code: str) -> bool:
    stem, suffix = os.path.splitext(name_key(name))
    if suffix == ".py":
        modules = [stem, *PurePosixPath(name.casefold()).parts[:-1]]
        return stem + suffix in code or any(_loads_module(module, code) for module in modules)
    if suffix == ".ipynb":
        return bool(re.search(rf"%run\b.*(?<![a-z0-9]){re.escape(stem)}", code)) or _loads_module(stem, code)
    if suffix in TABLES:
        return _has_word(stem, code) or any(call in code for call in _ASKS_FOR_ANY_FILE)
    # A bare name such as "data" is also a common variable, so it counts only where a string ends in it.
    return stem + suffix in code if suffix else bool(re.search(rf"""["'/\n]{re.escape(stem)}(?:["']|$)""", code, re.M))
