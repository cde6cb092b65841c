"""Records where data enters the notebook: the offered files that it reads, and the tables that libraries ship."""

import functools
import io
import os
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.filenames import closest_name
from grader.execution.job import EVIDENCE_BYTES, TABLE_VALUES, Job, Sample
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab.files import Files
from grader.execution.kernel.probes.hooks import guarded, replace_everywhere, when_imported

_READERS = ("read_csv", "read_table", "read_fwf", "read_excel", "read_json", "read_parquet", "read_feather")
_LOADERS = ("load_iris", "load_wine", "load_breast_cancer", "load_diabetes", "load_digits")
_MOST_VALUES = 2_000_000


class LoaderProbe:
    def __init__(self, channel: Channel, files: Files) -> None:
        self._channel, self._files = channel, files
        self.job = Job([])
        self.loads = 0
        """How often data has entered so far."""
        self._sent: set[int] = set()

    def install(self) -> None:
        for name in _READERS:
            replace_everywhere(getattr(pd, name), self._watched_reader(getattr(pd, name)))
        when_imported("sklearn.datasets", self._watch_loaders)

    def begin(self, job: Job) -> None:
        self.job, self._files.on_read = job, self._note_a_file

    def send(self, table: pd.DataFrame, origin: str, class_names: Any = ()) -> None:
        text = table.to_csv(index=False) if table.size <= _MOST_VALUES else ""
        has_room = self._channel.evidence_bytes + len(text) < EVIDENCE_BYTES // 3
        if text and has_room and hash(text) not in self._sent:
            self._sent.add(hash(text))
            self._channel.send("frame", csv=text, origin=origin, class_names=list(map(str, class_names)))

    def _note_a_file(self, kind: str, name: str) -> None:
        if not name.endswith((".py", ".ipynb")):
            self.loads += 1
            self._channel.note(kind, name)

    def _watched_reader(self, read: Any) -> Any:
        @functools.wraps(read)
        def wrapper(*args: Any, **options: Any) -> Any:
            source = args[0] if args else options.get("filepath_or_buffer", options.get("io"))
            path = str(source) if isinstance(source, str | os.PathLike) else ""
            if name := closest_name(path, self.job.rebuilt):
                self._note_a_file("read", name)
                text = io.StringIO(self.job.rebuilt[name])
                table = pd.read_csv(text, na_values=options.get("na_values"), nrows=options.get("nrows"))
                is_nameless = options.get("header", 0) is None and options.get("names") is None
                return table.set_axis(range(table.shape[1]), axis=1) if is_nameless else table
            loads = self.loads
            table = read(*args, **options)
            if isinstance(table, pd.DataFrame) and self._files.is_a_librarys(path):
                self.loads += 1
                guarded(read.__name__, lambda: self.send(table, "loader"))
            elif isinstance(table, pd.DataFrame) and self.job.surveys_data and self.loads > loads:
                # The grader reads an ordinary CSV file as pandas does, so a large one is not worth sending back.
                is_ordinary = path.casefold().endswith(".csv") and len(args) + len(options) == 1
                if table.size <= (TABLE_VALUES if is_ordinary else _MOST_VALUES):
                    whole = table.reset_index() if table.index.name else table
                    guarded(read.__name__, lambda: self.send(whole, "file"))
            return table

        return wrapper

    def _watch_loaders(self, datasets: ModuleType) -> None:
        for name in _LOADERS:
            replace_everywhere(getattr(datasets, name), self._watched_loader(getattr(datasets, name)))

    def _watched_loader(self, load: Any) -> Any:
        def record(options: dict[str, Any]) -> None:
            bunch = load(**options | {"return_X_y": False, "as_frame": False})
            table = pd.DataFrame(bunch.data, columns=np.array(bunch.feature_names)).assign(target=bunch.target)
            self.send(table, "loader", bunch.get("target_names", ()))

        @functools.wraps(load)
        def wrapper(*args: Any, **options: Any) -> Any:
            result = load(*args, **options)
            self.loads += 1
            guarded(load.__name__, lambda: record(options))
            return _sampled(result, self.job.sample) if self.job.sample else result

        return wrapper


def _sampled(loaded: Any, sample: Sample) -> Any:
    if isinstance(loaded, tuple):
        return tuple(_sampled(member, sample) for member in loaded)
    if isinstance(loaded, dict):
        members = loaded.keys() & {"data", "target", "images", "frame"}
        loaded.update({name: _sampled(loaded[name], sample) for name in members})
    elif isinstance(loaded, pd.DataFrame | pd.Series):
        return loaded.iloc[sample.rows(len(loaded))].reset_index(drop=True)
    return loaded[sample.rows(len(loaded))] if isinstance(loaded, np.ndarray) else loaded
