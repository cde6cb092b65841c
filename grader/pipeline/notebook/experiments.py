"""Runs the experiments that an analysis asks for, each in a fresh sandbox."""

import json
from dataclasses import replace

from grader.analysis.experiments import Experiment, Refit
from grader.evidence import Evidence
from grader.execution.executors import Executor
from grader.execution.filenames import PLAIN_TEXT, extension
from grader.execution.job import LONG_CELL_SECONDS, Job, Recording, Sample

_FEWEST_TO_SAMPLE = 20
_REFIT = """\
import importlib, json, pathlib
import numpy as np
refit = json.loads(pathlib.Path("refit.json").read_text())
model = getattr(importlib.import_module(refit["module"]), refit["estimator"])(**refit["settings"])
labels = np.array(refit["labels"])
if refit["is_regression"] or all(label.lstrip("-").isdecimal() for label in refit["labels"]):
    labels = labels.astype(float if refit["is_regression"] else int)
predicted = model.fit(np.array(refit["X"]).T, labels).predict(np.array(refit["test"]).T)
"""


def run_experiment(experiment: Experiment, job: Job, executor: Executor) -> Evidence:
    """`job` is the notebook's own. The executor's cache keeps an experiment as it keeps any other run."""
    if isinstance(experiment, Refit):
        limits = replace(job.limits, cell_seconds=max(LONG_CELL_SECONDS, job.limits.cell_seconds or 0))
        return executor.run(Job([(1, _REFIT)], limits, {"refit.json": json.dumps(vars(experiment)).encode()}))
    return executor.run(replace(job, swap=experiment))


def on_a_sample(job: Job, sample: Sample) -> Job:
    files = {
        name: _some_rows(content, sample) if extension(name) in (".csv", ".tsv", *PLAIN_TEXT) else content
        for name, content in job.files.items()
    }
    return replace(job, files=files, sample=sample, recording=Recording(answers=True, pictures=False))


def _some_rows(content: bytes, sample: Sample) -> bytes:
    """The first line stays, since it may be a header. A short table may serve to look things up, so it stays."""
    records, is_in_quotes = list[bytes](), False
    for line in content.splitlines(keepends=True):
        records.append(records.pop() + line if is_in_quotes else line)
        is_in_quotes ^= bool(line.count(b'"') % 2)
    if len(records) < _FEWEST_TO_SAMPLE:
        return content
    return b"".join([records[0], *(records[1 + row] for row in sample.rows(len(records) - 1))])
