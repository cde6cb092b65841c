"""Helpers for tests that run real processes."""

import subprocess
import sys
import time

import psutil

GRADER = [sys.executable, "-m", "grader"]


def printed(evidence):
    return "".join(output.data["text/plain"] for output in evidence.outputs if output.kind == "stdout")


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return outcome


def succeed(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def family_while_a_notebook_sleeps(pid):
    try:
        family = psutil.Process(pid).children(recursive=True)
        return family if any(process.name() == "sleep" for process in family) else None
    except psutil.NoSuchProcess:
        return None


def refusing(system_call):
    """Put before a command, it makes this call fail as a container's own filter may."""
    code = f"""import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.EPERM), {system_call!r})
rules.load()
os.execv(sys.argv[1], sys.argv[1:])"""
    return [sys.executable, "-c", code]
