"""Runs the experiments that an analysis asks for, each in a fresh sandbox."""

import json
from dataclasses import replace

from grader.analysis.experiments import Experiment, Refit
from grader.evidence import Evidence
from grader.execution.executors import Executor
from grader.execution.job import LONG_CELL_SECONDS, Job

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
