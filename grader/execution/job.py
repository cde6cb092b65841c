"""One request to run a notebook: plain data that can cross a pipe or a network."""

import base64
import dataclasses
import json
from dataclasses import dataclass, field
from typing import Annotated, Self

from annotated_types import Gt

MEGABYTE = 2**20
EVIDENCE_BYTES = 64 * MEGABYTE
"""Room for recorded tables, models and metrics in one run, beside the notebook's output."""


@dataclass(frozen=True)
class Limits:
    cell_seconds: Annotated[float, Gt(0)] = 30
    notebook_seconds: Annotated[float, Gt(0)] = 120
    memory_mb: Annotated[int, Gt(0)] = 2048
    processes: Annotated[int, Gt(0)] = 32
    disk_mb: Annotated[int, Gt(0)] = 256
    output_mb: Annotated[int, Gt(0)] = 10


@dataclass(frozen=True)
class SavedRun:
    """What the saved notebook tells of a cell's run on Colab."""

    was_clean: bool = False
    error: str = ""
    stdout: str = ""
    """Given only where it may hold answers to `input()`."""
    uploads: list[str] = field(default_factory=list)
    """The names that `files.upload()` saved files under."""


@dataclass(frozen=True)
class Job:
    cells: list[tuple[int, str]]
    """Each code cell's number and source, in the order to run them."""
    limits: Limits = Limits()
    files: dict[str, bytes] = field(default_factory=dict)
    """Data that the notebook may read, by its path from the notebook's folder."""
    saved: dict[int, SavedRun] = field(default_factory=dict)
    """By cell."""
    skipped: list[int] = field(default_factory=list)
    """Cells that ended the process on an earlier attempt."""
    surveys_data: bool = False

    def saved_run(self, cell: int) -> SavedRun:
        return self.saved.get(cell, SavedRun())

    def to_json(self) -> str:
        files = {name: base64.b64encode(content).decode() for name, content in sorted(self.files.items())}
        limits = {name: float(value) for name, value in dataclasses.asdict(self.limits).items()}
        saved = {cell: vars(run) for cell, run in self.saved.items()}
        return json.dumps(vars(self) | {"limits": limits, "files": files, "saved": saved})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        raw = json.loads(text)
        limits = {name: int(value) if value.is_integer() else value for name, value in raw["limits"].items()}
        return cls(
            cells=[(number, source) for number, source in raw["cells"]],
            limits=Limits(**limits),
            files={name: base64.b64decode(content) for name, content in raw["files"].items()},
            saved={int(cell): SavedRun(**run) for cell, run in raw["saved"].items()},
            skipped=raw["skipped"],
            surveys_data=raw["surveys_data"],
        )
