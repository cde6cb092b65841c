"""One request to run a notebook: plain data that can cross a pipe or a network."""

import dataclasses
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, Annotated, Self

from annotated_types import Gt

from grader.storage import digest_of

MEGABYTE = 2**20
EVIDENCE_BYTES = 64 * MEGABYTE
"""Room for recorded tables, models and metrics in one run, beside the notebook's output."""
TABLE_VALUES = 500_000
"""The largest table that is recorded whole."""
MODEL_ROWS = 500_000
"""The most rows that a recorded fit, prediction or metric may have."""
CELL_SECONDS, NOTEBOOK_SECONDS = 30, 120
LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS = 300, 900
"""For cells that are known to finish, and so hold no endless loop."""


@dataclass(frozen=True)
class Limits:
    cell_seconds: Annotated[float, Gt(0)] | None = None
    notebook_seconds: Annotated[float, Gt(0)] | None = None
    """Unless the instructor sets these two, they depend on the saved notebook. See `Job`."""
    memory_mb: Annotated[int, Gt(0)] = 2048
    processes: Annotated[int, Gt(0)] = 32
    disk_mb: Annotated[int, Gt(0)] = 256
    output_mb: Annotated[int, Gt(0)] = 10

    def as_numbers(self) -> dict[str, float]:
        return {name: float(value) for name, value in dataclasses.asdict(self).items() if value is not None}


@dataclass(frozen=True)
class SavedRun:
    """What the saved notebook tells of a cell's run on Colab."""

    was_clean: bool = False
    has_finished: bool = False
    error: str = ""
    stdout: str = ""
    """Given only where it may hold answers to `input()`."""
    uploads: list[str] = field(default_factory=list)
    """The names that `files.upload()` saved files under."""
    downloads: list[str] = field(default_factory=list)
    """Those that gdown saved files under."""


@dataclass(frozen=True)
class TargetSwap:
    """An experiment: pairs of rows exchange their targets at the moment when a table enters the notebook."""

    table: int
    """The number of the table among those that entered."""
    columns: list[str]
    pairs: list[list[int]]


@dataclass(frozen=True)
class Recording:
    """What to record beyond models and their metrics."""

    answers: bool = False
    """Everything that is shown or drawn."""
    contents: bool = False
    functions: dict[str, list[str]] = field(default_factory=dict)
    """By name, the arguments of each call to make. Without any, they are made up from the notebook's own call."""
    files: list[str] = field(default_factory=list)
    """Patterns for the names of written files."""
    values: bool = False
    """The small values that the notebook's own code computes, and the runs of solvers."""
    comparisons: bool = False
    """With those, the classes that it compares."""
    each_degree: bool = True
    """Without it, one statement's polynomials on the same rows are recorded once, which is enough to show its folds."""
    pictures: bool = True
    """Without it, a figure is observed but not drawn. That is enough for a run which no report shows."""


@dataclass(frozen=True)
class Sample:
    """An experiment: the notebook gets only some rows of each table."""

    share: float
    seed: int = 0

    def rows(self, size: int) -> list[int]:
        generator = random.Random(self.seed)
        return [row for row in range(size) if generator.random() < self.share]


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
    rebuilt: dict[str, str] = field(default_factory=dict)
    """By file name, a table as CSV that pandas returns for that file, whatever the notebook says of its format."""
    target: str = ""
    """The assignment's, for a loader that has to pick one from a file."""
    swap: TargetSwap | None = None
    recording: Recording = Recording()
    sample: Sample | None = None
    """For the tables that libraries ship. Files are cut before they are sent."""
    seed: int = 0
    """For the random numbers that the notebook does not seed itself."""

    def saved_run(self, cell: int) -> SavedRun:
        return self.saved.get(cell, SavedRun())

    def cell_seconds(self, cell: int) -> float:
        return self.limits.cell_seconds or (LONG_CELL_SECONDS if self.saved_run(cell).has_finished else CELL_SECONDS)

    @property
    def notebook_seconds(self) -> float:
        usual = LONG_NOTEBOOK_SECONDS if any(run.has_finished for run in self.saved.values()) else NOTEBOOK_SECONDS
        return self.limits.notebook_seconds or max(usual, 2 * (self.limits.cell_seconds or 0))

    def to_json(self) -> str:
        """Equal for equal jobs. It has a digest in place of each file."""
        return self._described({name: digest_of(content) for name, content in sorted(self.files.items())})

    def write(self, stream: IO[bytes]) -> None:
        """A line of JSON, and then the files as they are: they may be too large to encode or copy."""
        names = sorted(self.files, key=lambda name: (name.count("/"), name))
        stream.write(self._described({name: len(self.files[name]) for name in names}).encode() + b"\n")
        stream.writelines(self.files[name] for name in names)

    def _described(self, files: dict[str, str] | dict[str, int]) -> str:
        limits = self.limits.as_numbers()
        saved = {cell: vars(run) for cell, run in self.saved.items()}
        return json.dumps(vars(self) | {"limits": limits, "files": files, "saved": saved}, default=vars)

    @classmethod
    def read(cls, stream: IO[bytes], store: Callable[[str, Iterator[bytes]], None] | None = None) -> Self:
        """`store` gets each file in pieces, the shallowest first. The job then has their names without contents."""
        raw = json.loads(stream.readline())
        files = {}
        for name, size in raw["files"].items():
            pieces = (stream.read(min(MEGABYTE, size - start)) for start in range(0, size, MEGABYTE))
            if store:
                store(name, pieces)
            files[name] = b"".join(pieces)
        limits = {name: int(value) if value.is_integer() else value for name, value in raw["limits"].items()}
        return cls(
            cells=[(number, source) for number, source in raw["cells"]],
            limits=Limits(**limits),
            files=files,
            saved={int(cell): SavedRun(**run) for cell, run in raw["saved"].items()},
            skipped=raw["skipped"],
            surveys_data=raw["surveys_data"],
            rebuilt=raw["rebuilt"],
            target=raw["target"],
            swap=raw["swap"] and TargetSwap(**raw["swap"]),
            recording=Recording(**raw["recording"]),
            sample=raw["sample"] and Sample(**raw["sample"]),
            seed=raw["seed"],
        )
