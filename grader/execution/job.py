"""One request to run a notebook: plain data that can cross a pipe or a network."""

import base64
import dataclasses
import json
from dataclasses import dataclass, field
from typing import Annotated, Self

from annotated_types import Gt

MEGABYTE = 2**20
EVIDENCE_BYTES = 24 * MEGABYTE
"""Room for recorded tables, trees and metrics in one run, beside the notebook's output."""


@dataclass(frozen=True)
class Limits:
    cell_seconds: Annotated[float, Gt(0)] = 30
    notebook_seconds: Annotated[float, Gt(0)] = 120
    memory_mb: Annotated[int, Gt(0)] = 2048
    processes: Annotated[int, Gt(0)] = 32
    disk_mb: Annotated[int, Gt(0)] = 256
    output_mb: Annotated[int, Gt(0)] = 10


@dataclass(frozen=True)
class Job:
    cells: list[tuple[int, str]]
    """Each code cell's number and source, in the order to run them."""
    limits: Limits = Limits()
    files: dict[str, bytes] = field(default_factory=dict)
    """Data that the notebook may read, by file name."""
    uploads: dict[int, list[str]] = field(default_factory=dict)
    """For each cell that called `files.upload()` on Colab, the names its files were saved under."""
    skipped: list[int] = field(default_factory=list)
    """Cells that ended the process on an earlier attempt."""
    surveys_data: bool = False

    def to_json(self) -> str:
        files = {name: base64.b64encode(content).decode() for name, content in sorted(self.files.items())}
        limits = {name: float(value) for name, value in dataclasses.asdict(self.limits).items()}
        return json.dumps(vars(self) | {"limits": limits, "files": files})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        raw = json.loads(text)
        limits = {name: int(value) if value.is_integer() else value for name, value in raw["limits"].items()}
        return cls(
            cells=[(number, source) for number, source in raw["cells"]],
            limits=Limits(**limits),
            files={name: base64.b64decode(content) for name, content in raw["files"].items()},
            uploads={int(cell): names for cell, names in raw["uploads"].items()},
            skipped=raw["skipped"],
            surveys_data=raw["surveys_data"],
        )
