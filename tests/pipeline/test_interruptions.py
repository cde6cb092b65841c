"""Real processes, stopped midway."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.notebooks import CORRECT, FITTED, write
from tests.processes import GRADER, eventually, family_while_a_notebook_sleeps, succeed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and fork")
STUDENTS = 6


@pytest.fixture
def folder(tmp_path):
    for number in range(STUDENTS):
        write(tmp_path / f"class/s{number}.ipynb", [*(CORRECT if number % 2 else FITTED), f"!sleep 0.6{number}"])
    return tmp_path


def start(folder, *options):
    (folder / "tmp").mkdir(exist_ok=True)
    environment = os.environ | {"TMPDIR": str(folder / "tmp")}
    return subprocess.Popen(
        [*GRADER, "grade", "class", "--jobs", "2", *options], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )


def students(folder, out="grading"):
    return json.loads((folder / out / "results.json").read_text("utf-8"))["students"]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_stopped_run_leaves_nothing_behind_and_the_next_resumes(folder, how):
    with start(folder) as grading:
        assert eventually(lambda: len(list(folder.glob("grading/.grader-cache/evidence/*"))) > 1)
        family = eventually(lambda: family_while_a_notebook_sleeps(grading.pid))
        grading.send_signal(how)
    assert grading.returncode == (130 if how == signal.SIGINT else -how)
    assert eventually(lambda: not any(map(is_running, family)) and not list((folder / "tmp").iterdir()))
    assert not (folder / "grading/results.json").exists()
    done = {path: path.stat().st_mtime_ns for path in folder.glob("grading/.grader-cache/evidence/*/*.json")}
    assert start(folder).wait() == 0
    assert [it["score"] for it in students(folder)] == [95, 100] * 3
    assert len(done) > 3
    assert done == {path: path.stat().st_mtime_ns for path in done}


def test_two_runs_on_one_output_folder(folder):
    assert [run.wait() for run in [start(folder), start(folder)]] == [0, 0]
    assert [it["score"] for it in students(folder)] == [95, 100] * 3


def test_a_dask_cluster_gives_the_same_results_even_when_a_worker_is_killed(folder, cli):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    dask, address = Path(sys.executable).with_name("dask"), f"tcp://127.0.0.1:{port}"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": "/"}
    without_the_grader = "import sys; sys.modules['grader'] = None; from dask.cli import run_cli; run_cli()"
    scheduler = [sys.executable, "-c", without_the_grader, "scheduler", "--port", str(port), *loopback]
    cluster = [subprocess.Popen(scheduler, **quiet)]
    cluster += [
        subprocess.Popen([dask, "worker", address, "--nthreads", "1", "--no-nanny", *loopback], **quiet)
        for _ in range(2)
    ]
    try:
        succeed(sys.executable, "-c", f"import distributed; distributed.Client({address!r}).wait_for_workers(2, 90)")
        with start(folder, "--scheduler", address) as grading:
            family = eventually(lambda: family_while_a_notebook_sleeps(cluster[1].pid))
            cluster[1].kill()
        assert grading.returncode == 0
        assert eventually(lambda: not any(map(is_running, family)))
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    cli("grade", "class", "--out", "local")
    assert students(folder) == students(folder, "local")
