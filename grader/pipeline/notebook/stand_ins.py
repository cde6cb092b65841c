"""Gives a notebook the table that its saved outputs show, where its own file had another name or other columns.

Each guess is an experiment: the notebook runs again, and its outputs are compared with the saved ones.
"""

import io
import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from grader.analysis.datasets.dataset import words
from grader.analysis.notebook.saved_tables import SavedTables
from grader.analysis.notebook.substitutions import Substitution
from grader.evidence import Evidence, Failure
from grader.execution.executors import Executor
from grader.execution.filenames import TABLES, closest_name, extension, file_name, original_name
from grader.execution.job import Job
from grader.intake.tables import Row, Rows, rows_of
from grader.notebook import Notebook

TABLE_AS_READ = "table-as-read.csv"
"""Where `new` keeps a file's table as pandas read it. Students' code expects the file itself."""
_READS_A_TABLE = re.compile(r"(?:read_(?:csv|table|excel|fwf)|loadtxt|genfromtxt|load_dataset|dataset_load)\(")
_USABLE_NAME = re.compile(r'[^\x00-\x1f<>:"|?*.][^\x00-\x1f<>:"|?*]{0,59}')


@dataclass
class StandIns:
    job: Job
    notebook: Notebook
    executor: Executor
    class_labels: Mapping[str, str]
    """The rubric's word for each value of the target, which another copy may have in place of a code."""
    reserve: Mapping[str, bytes]
    """Files of a data folder that the notebook does not name. They may be private, so one is only ever a stand-in."""
    aliases: dict[str, str] = field(default_factory=dict)
    """For each file that was missing, the offered one that is given under its name."""

    def run(self) -> tuple[Evidence, list[Substitution]]:
        evidence = self.executor.run(self.job)
        self.aliases = self._choose_aliases(evidence)
        if files := {name: self._files[given] for name, given in self.aliases.items()} | self._archives(evidence):
            self.job = replace(self.job, files=self.job.files | files)
            evidence = self.executor.run(self.job)
        found = self._substitutions(evidence)
        if not (rebuilt := self._rebuilt([one for one in found if one.agrees is False])):
            return evidence, found
        again = self.executor.run(replace(self.job, rebuilt=rebuilt))
        if self._saved.likeness(again) > self._saved.likeness(evidence):
            self.job = replace(self.job, rebuilt=rebuilt)
            return again, [replace(one, is_rebuilt=one.asked in rebuilt) for one in self._substitutions(again)]
        if not evidence.failures:  # The saved table misleads, as a `head` does that was run again after a `drop`.
            found = [replace(one, agrees=None) if one.asked in rebuilt else one for one in found]
        return evidence, found

    @property
    def _files(self) -> dict[str, bytes]:
        return {**self.job.files, **self.reserve}

    @cached_property
    def _saved(self) -> SavedTables:
        return SavedTables(self.notebook, self._files)

    def _substitutions(self, evidence: Evidence) -> list[Substitution]:
        found: dict[str, Substitution] = {}
        for note in evidence.reads:
            if note.subject not in found and (offered := closest_name(note.subject, self.job.files)):
                given = self.aliases.get(offered, offered)
                agrees = self._saved.agrees(given, note.cell, evidence)
                found[note.subject] = Substitution(
                    note.cell, note.step, note.subject, given, note.kind == "downloaded", agrees
                )
        return list(found.values())

    def _rebuilt(self, differing: list[Substitution]) -> dict[str, str]:
        tables = {}
        for one in differing:
            preview = self._saved.preview_of(one.given, one.cell)
            if preview and (table := preview.whole_table(self._with_class_labels(one.given))):
                tables[one.asked] = table
        return tables

    def _with_class_labels(self, given: str) -> Rows:
        table = rows_of(self._files[given])
        if self.job.target not in table[0]:
            return table
        return _WithLabels(table, table[0].index(self.job.target), self.class_labels)

    def _archives(self, evidence: Evidence) -> dict[str, bytes]:
        """For each missing zip that the notebook reads from, one that holds the offered tables."""
        causes = {failure.cause for failure in evidence.failures}
        missing = (
            one for one in evidence.failures if one.kind == "file" and "ZipFile" in one.call and one.cell in causes
        )
        names = [name for failure in missing if _USABLE_NAME.fullmatch(name := file_name(failure.subject))]
        if not names:
            return {}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name in (name for name in self.job.files if name.casefold().endswith(TABLES)):
                archive.writestr(zipfile.ZipInfo(name), self.job.files[name])
        return dict.fromkeys(names, content.getvalue())

    def _choose_aliases(self, evidence: Evidence) -> dict[str, str]:
        """An offered table stands in for one file at most, or test rows could turn out to be the training rows."""
        if not (missing := self._missing_tables(evidence)):
            return {}
        read = {closest_name(note.subject, self.job.files) for note in evidence.reads}
        unused = [name for name in self._files if name not in read and extension(name) in (*TABLES, "")]
        unused.sort(key=lambda name: name == TABLE_AS_READ)
        aliases = {}
        for given in unused:
            alike = [name for name in missing if _are_named_alike(name, given)]
            if given in self.reserve:  # Asking for titanic_data.csv does not name data.csv.
                alike = [name for name in alike if _name_words(name).split() == _name_words(given).split()]
            if len(alike) == 1 and sum(_are_named_alike(alike[0], other) for other in unused) == 1:
                aliases[alike[0]] = given
        for name, cell in missing.items():
            left = [given for given in unused if given not in aliases.values()]
            if name not in aliases and (shown := self._saved.table_shown(left, cell)):
                aliases[name] = shown
        return aliases

    def _missing_tables(self, evidence: Evidence) -> Mapping[str, int]:
        """By name, the cell that asked for each. Those that are read come before those that are only downloaded."""

        def is_a_table(failure: Failure) -> bool:
            failed_on_colab = self.notebook.cell(failure.cell).saved.error == failure.name
            may_be_one = _READS_A_TABLE.search(failure.call) or failure.subject.casefold().endswith(TABLES)
            return failure.kind in ("file", "network") and bool(may_be_one) and not failed_on_colab

        missing: dict[str, int] = {}
        for failure in sorted(filter(is_a_table, evidence.failures), key=lambda it: not _READS_A_TABLE.search(it.call)):
            name = original_name(failure.subject)
            if _USABLE_NAME.fullmatch(name) and not closest_name(name, [*self.job.files, *missing]):
                missing[name] = failure.cell
        return missing


@dataclass(frozen=True)
class _WithLabels(Rows):
    """A table with one more column, which has the labels for its target's values. No row is copied in advance."""

    table: Rows
    target: int
    labels: Mapping[str, str]

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, at: Any) -> Any:
        return self._labelled(at, self.table[at])

    def __iter__(self) -> Iterator[Row]:
        return (self._labelled(at, row) for at, row in enumerate(self.table))

    def _labelled(self, at: int, row: Row) -> Row:
        return (*row, self.labels.get(row[self.target], "") if at else "")


def _name_words(name: str) -> str:
    return words(os.path.splitext(file_name(name))[0])


def _are_named_alike(name: str, other: str) -> bool:
    """As auto_mpg.csv and auto-mpg.data are, or train_x7.csv and train.csv."""
    shorter, longer = sorted(map(_name_words, (name, other)), key=len)
    return bool(shorter.strip()) and (shorter in longer or shorter.replace(" ", "") == longer.replace(" ", ""))
