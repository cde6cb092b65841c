"""A file, folder or archive of a download."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.errors import UnreadableError
from grader.intake.notebook_file import looks_like_notebook


@dataclass(eq=False)
class Item:
    """A file, or a folder or archive with its contents."""

    name: str
    shown: str
    """Where it is, as the instructor would look for it."""
    path: Path | None = None
    children: list["Item"] | None = None
    refusal: UnreadableError | None = None
    is_repository: bool = False
    _by_name: dict[str, "Item"] = field(default_factory=dict, repr=False)

    @cached_property
    def suffix(self) -> str:
        suffix = PurePosixPath(self.name).suffix.casefold()
        return suffix if re.fullmatch(r"\.[a-z7][a-z0-9]{0,6}", suffix) else ""

    @cached_property
    def is_notebook(self) -> bool:
        if self.children is not None or self.suffix == ".ipynb":
            return self.children is None
        # Drive drops the extension, and some browsers add one.
        may_be = self.suffix in ("", ".json", ".txt") or ".ipynb" in self.name.casefold()
        return may_be and self.path is not None and os.access(self.path, os.R_OK) and looks_like_notebook(self.path)

    @property
    def stem(self) -> str:
        if self.children is not None:
            return re.sub(r"(?i)\.zip$", "", self.name)
        return re.sub(r"(?i)\.ipynb", "", self.name.removesuffix(self.name[len(self.name) - len(self.suffix) :]))

    def files(self) -> Iterator["Item"]:
        if self.children is None:
            yield self
        for child in self.children or ():
            yield from child.files()

    def notebooks(self) -> list["Item"]:
        return [file for file in self.files() if file.is_notebook]

    def add(self, name: str) -> "Item":
        child = Item(name, f"{self.shown}/{name}")
        self.children = self.children or []
        self.children.append(child)
        return child

    def folder(self, name: str) -> "Item":
        if name not in self._by_name:
            self._by_name[name] = self.add(name)
            self._by_name[name].children = []
        return self._by_name[name]
