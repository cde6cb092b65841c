"""Skips a notebook's restart of its session after an install, since grading installs nothing."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from grader.execution.job import Job
from grader.execution.kernel.shell.interpreter import NotebookShell

_WORK = (np.ndarray, pd.DataFrame, BaseEstimator)


def skip_restarts(shell: NotebookShell, job: Job) -> None:
    """Make `exit()`, `os._exit` and killing oneself do nothing, where a restart is meant."""
    order, process, kill = [number for number, _ in job.cells], os.getpid(), os.kill
    commands = shell.commands

    def is_a_restart() -> bool:
        if os.getpid() != process or commands.installing_cell is None or shell.channel.cell == order[-1]:
            return False
        position = order.index(shell.channel.cell)
        has_work_to_lose = any(isinstance(value, _WORK) for value in shell.user_ns.values())
        return position - order.index(commands.installing_cell) <= 1 or not has_work_to_lose

    def unless_a_restart(end: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args: None if is_a_restart() else end(*args)

    kill_itself = unless_a_restart(kill)
    vars(os).update(
        kill=lambda pid, number: kill_itself(pid, number) if pid == process else kill(pid, number),
        _exit=unless_a_restart(os._exit),
    )
    vars(shell).update(ask_exit=unless_a_restart(shell.ask_exit))
