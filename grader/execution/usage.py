"""Measures what a notebook's processes use together, which per-process limits cannot see."""

import contextlib
import os
from pathlib import Path

import psutil

from grader.evidence import FailureKind
from grader.execution.job import MEGABYTE, Job

_LIBRARIES_MB = 300
_BLOCK = 4096


def exceeded_limit(pids: list[int], scratch: Path, job: Job) -> FailureKind | None:
    if len(pids) > job.limits.processes:
        return "processes"
    if _memory(pids) > (job.limits.memory_mb + _LIBRARIES_MB) * MEGABYTE:
        return "memory"
    # One megabyte over, so that a single file meets its own limit first and the process lives on.
    room = (job.limits.disk_mb + 1) * MEGABYTE + sum(map(len, job.files.values())) - _deleted_but_open(pids)
    return "disk" if _holds_more_than(scratch, room) else None


def _memory(pids: list[int]) -> int:
    total = 0
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            # Forks share most of their pages; the slower measure counts those once.
            usage = process.memory_full_info() if psutil.LINUX and len(pids) > 1 else process.memory_info()
            total += getattr(usage, "pss", usage.rss)
    return total


def _deleted_but_open(pids: list[int]) -> int:
    sizes = {}
    for pid in pids:
        with contextlib.suppress(OSError):
            for descriptor in os.listdir(f"/proc/{pid}/fd"):
                status = os.stat(f"/proc/{pid}/fd/{descriptor}")
                if not status.st_nlink:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def _holds_more_than(folder: Path, room: int) -> bool:
    folders, seen = [str(folder)], set()
    while folders and room >= 0:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    room -= _BLOCK + (0 if entry.inode() in seen else status.st_size)
                    seen.add(entry.inode())
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # A folder that cannot be measured could hold anything.
    return room < 0
