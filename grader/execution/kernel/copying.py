"""Copying, linking and moving files, where the scratch folder or the sandbox would differ from Colab."""

import errno
import functools
import os
import shutil
from pathlib import Path
from typing import Any


def install() -> None:
    shutil.copyfile = _even_onto_a_namesake(shutil.copyfile)
    os.rename, os.replace = _even_between_folders(os.rename), _even_between_folders(os.replace)


def link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:  # Landlock 1 allows no link between folders, and some disks none at all.
        shutil.copyfile(source, target)


def _even_onto_a_namesake(copy_file: Any) -> Any:
    """An offered file answers to its name in every folder, so a copy from Drive looks like a copy onto itself."""

    @functools.wraps(copy_file)
    def copied(src: Any, dst: Any, **options: Any) -> Any:
        try:
            return copy_file(src, dst, **options)
        except shutil.SameFileError:
            if os.path.abspath(src) == os.path.abspath(dst):
                raise
            Path(dst).write_bytes(Path(src).read_bytes())
            return dst

    return copied


def _even_between_folders(rename: Any) -> Any:
    """Landlock 1 treats each folder as a disk of its own, so there a file is copied over."""

    @functools.wraps(rename)
    def renamed(src: Any, dst: Any, **options: Any) -> None:
        try:
            rename(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
            if os.path.isdir(src):
                shutil.copytree(src, dst, symlinks=True)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst)
                os.remove(src)

    if rename in os.supports_dir_fd:
        os.supports_dir_fd.add(renamed)
    return renamed
