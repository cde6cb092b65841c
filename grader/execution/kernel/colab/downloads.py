"""Offline stand-ins for kagglehub and gdown, and Colab's `sample_data`. Each delivers the offered files."""

import contextlib
import enum
import importlib
import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from grader.execution.filenames import TABLES, file_name
from grader.execution.job import Job
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab.commands import Commands
from grader.execution.kernel.colab.files import Files, not_offered
from grader.execution.kernel.colab.google_colab import do_nothing, stand_in_module

_GDOWN = re.compile(r"(?:^|[;&|])\s*gdown\s([^;|\n]*)", re.M)
_OUTPUT = re.compile(r"""(?:-O|--output)[ =]+("[^"]+"|'[^']+'|\S+)""")
_READERS = {".xlsx": "excel", ".xls": "excel", ".tsv": "table", ".json": "json", ".parquet": "parquet"}


class KaggleDatasetAdapter(enum.Enum):
    HUGGING_FACE = "hugging_face"
    PANDAS = "pandas"
    POLARS = "polars"


class Downloads:
    def __init__(self, files: Files, channel: Channel, job: Job) -> None:
        self._files, self._channel, self._job = files, channel, job
        self._given_as: dict[str, str] = {}
        """The name under which each offered file was delivered."""

    def install(self, commands: Commands) -> None:
        kaggle: dict[str, Any] = dict.fromkeys(("dataset_download", "competition_download"), self._from_kaggle)
        kaggle |= dict.fromkeys(("dataset_load", "load_dataset"), self._table_from_kaggle)
        stand_in_module("kagglehub", kaggle | {"login": do_nothing, "KaggleDatasetAdapter": KaggleDatasetAdapter})
        stand_in_module("gdown", {"download": self._from_drive, "download_folder": self._folder_from_drive})
        commands.before_command = self._run_gdown
        if any("sample_data" in source for _, source in self._job.cells):
            self._files.filled_folder("/content/sample_data")

    def _from_kaggle(self, handle: str, path: str | None = None, *, output_dir: str | None = None, **_: Any) -> str:
        if not (self._files.download(path) if path else self._files.offered):
            raise not_offered(path or f"kaggle.com/{handle}")
        folder = self._files.filled_folder(output_dir or f"/kaggle/input/{file_name(handle)}")
        return os.path.join(folder, path) if path else folder

    def _table_from_kaggle(
        self, adapter: KaggleDatasetAdapter, handle: str, path: str, *, pandas_kwargs: Any = None, **_: Any
    ) -> Any:
        read = getattr(pd, f"read_{_READERS.get(Path(path).suffix, 'csv')}")
        table = read(self._from_kaggle(handle, path), **pandas_kwargs or {})
        if adapter is KaggleDatasetAdapter.HUGGING_FACE:
            return importlib.import_module("datasets").Dataset.from_pandas(table)
        is_for_polars = adapter is KaggleDatasetAdapter.POLARS
        return importlib.import_module("polars").from_pandas(table).lazy() if is_for_polars else table

    def _from_drive(self, url: str | None = None, output: Any = None, *args: Any, **options: Any) -> str:
        """Imitate `gdown.download`: write the offered file that a Drive link stands for, and return its path.

        A Drive link has no file name, so the name comes from `output` or from the cell's saved output. If no name
        matches and only one table is offered, that table is used.
        """
        output = os.fspath(output or "")
        is_a_folder = not output or output.endswith("/") or os.path.isdir(output)
        saved = self._job.saved_run(self._channel.cell).downloads
        names = [*([] if is_a_folder else [output]), *saved[:1], url or ""]
        source = next(filter(None, map(self._files.download, filter(None, names))), None)
        name = file_name(names[0]) if len(names) > 1 else ""
        if not (source := source or self._lone_table_as(name)):
            raise not_offered(name or url or f"drive.google.com/{options.get('id')}")
        target = os.path.join(output, name or os.path.basename(source)) if is_a_folder else output
        self._given_as.setdefault(os.path.basename(source), name)
        Path(target).write_bytes(self._files.content_of(source))
        del saved[:1]
        return target

    def _lone_table_as(self, name: str) -> str | None:
        tables = {os.path.basename(path): path for path in self._files.offered if path.casefold().endswith(TABLES)}
        # A rubric must not take in a table that its solution never named.
        if len(tables) != 1 or self._job.surveys_data:
            return None
        [(own_name, path)] = tables.items()
        is_free = self._given_as.get(own_name, name) == name
        return (
            self._files.download(path) if is_free and Path(name or own_name).suffix == Path(own_name).suffix else None
        )

    def _folder_from_drive(self, url: str | None = None, id: str | None = None, output: str = "", **_: Any) -> Any:
        folder = self._files.filled_folder(output or "/content/downloads")
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]

    def _run_gdown(self, command: str) -> None:
        for arguments in _GDOWN.findall(command):
            output = "".join(_OUTPUT.findall(arguments)[:1]).strip("'\"")
            with contextlib.suppress(OSError):  # The statement that reads the file will name it.
                if "--folder" in arguments:
                    self._folder_from_drive(output=output)
                elif output or self._job.saved_run(self._channel.cell).downloads:
                    self._from_drive(output=output)
